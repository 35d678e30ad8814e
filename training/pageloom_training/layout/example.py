"""A page with its truth, and the files in which such pages are kept."""

import io
import lzma
from collections.abc import Sequence
from dataclasses import dataclass
from enum import IntEnum, auto
from pathlib import Path
from typing import Any

import numpy as np

from pageloom.reading.builtin.layout_model.facts import Indices, PageFacts

_STEPS = 8  # to a point, in a file
_LENGTHS = ("boxes", "sizes", "across", "down", "pictures")
_PER_SEGMENT = ("boxes", "sizes", "traits", "fonts", "colors", "ranks")


class Fact(IntEnum):
    """The columns of `Example.truth`."""

    ROLE = 0
    BLOCK = auto()
    FLOW = auto()
    LINE = auto()
    TABLE = auto()
    ROW = auto()
    ROW_END = auto()
    COLUMN = auto()
    COLUMN_END = auto()
    IS_HEADER = auto()
    IS_SURE = auto()  # not so where one segment has the words of two blocks


@dataclass(frozen=True)
class Example:
    facts: PageFacts
    truth: Indices


def save_examples(examples: Sequence[Example], path: Path) -> None:
    pages = [example.facts for example in examples]
    arrays = {
        name: np.concatenate([getattr(page, name) for page in pages]) for name in {*_LENGTHS, *_PER_SEGMENT}
    }
    arrays |= {name: np.round(arrays[name] * _STEPS).astype(np.int16) for name in _LENGTHS}
    arrays["traits"] = np.round(arrays["traits"] * 100).astype(np.uint8)
    arrays["truth"] = np.concatenate([example.truth for example in examples]).astype(np.int16)
    arrays["counts"] = np.array([[len(getattr(page, name)) for name in _LENGTHS] for page in pages])
    arrays["papers"] = np.array([(page.width, page.height) for page in pages])
    arrays["texts"] = np.frombuffer(
        "\n".join(text for page in pages for text in page.texts).encode(), np.uint8
    )
    file, partial = io.BytesIO(), path.with_suffix(".part")
    for name in sorted(arrays):
        np.save(file, np.asfortranarray(arrays[name]))
    partial.write_bytes(lzma.compress(file.getvalue(), preset=3))
    partial.replace(path)


def load_examples(path: Path) -> list[Example]:
    names = sorted({*_LENGTHS, *_PER_SEGMENT, "truth", "counts", "papers", "texts"})
    file = io.BytesIO(lzma.decompress(path.read_bytes()))
    arrays = {name: np.ascontiguousarray(np.load(file)) for name in names}
    arrays |= {name: arrays[name].astype(np.float32) / _STEPS for name in _LENGTHS}
    arrays["traits"] = arrays["traits"].astype(np.float32) / 100
    arrays["texts"] = np.array(arrays["texts"].tobytes().decode().split("\n"), object)
    ends = dict(zip(_LENGTHS, arrays.pop("counts").cumsum(axis=0)[:-1].T, strict=True))
    papers = arrays.pop("papers").tolist()
    parts = {name: np.split(array, ends.get(name, ends["boxes"])) for name, array in arrays.items()}
    truths, texts = parts.pop("truth"), parts.pop("texts")
    pages: list[dict[str, Any]] = [
        dict(zip(parts, own, strict=True)) for own in zip(*parts.values(), strict=True)
    ]
    return [
        Example(PageFacts(width, height, own.tolist(), **page), truth)
        for (width, height), own, page, truth in zip(papers, texts, pages, truths, strict=True)
    ]
