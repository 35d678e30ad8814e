"""The glyphs that a page paints, as arrays."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise
from statistics import median_low
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box
from pageloom.sources.page import Paint, Rect

Floats = NDArray[np.float64]
Mask = NDArray[np.bool_]
Indices = NDArray[np.intp]

_STROKED, _UNPAINTED = 1, 3  # kinds of span in PyMuPDF's trace
_CORE = (0.0, 0.55)  # ems above the baseline between which every letter and digit has ink
_WHOLE = (-0.25, 0.85)  # the same for any other sign
_SIDE = 0.12  # of its advance, left out on each side of a glyph so that its neighbours do not count
_WORD_GAP = 0.2  # ems


@dataclass(frozen=True)
class Glyphs:
    """One row for each, in painting order, on the unrotated page. Spaces are among them."""

    text: list[str]
    origins: Floats
    cores: Floats  # left, top, right, bottom of the part in which its ink must show
    sizes: Floats
    pitches: Floats  # the usual step from one glyph to the next in its span
    order: Floats  # its place in the page's log
    colors: Floats
    is_unpainted: Mask
    is_space: Mask
    is_alnum: Mask

    @classmethod
    def of(cls, paint: Paint) -> "Glyphs":
        spans = list(_distinct(paint.text))
        chars = [char for span in spans for char in span["chars"] if char[1] >= 0]  # a ligature counts once
        counts = [sum(char[1] >= 0 for char in span["chars"]) for span in spans]

        def each(values: list[Any], width: int) -> Floats:
            return np.repeat(np.array(values, float).reshape(-1, width), counts, axis=0)

        text = [chr(char[0]) if 0 <= char[0] < 0x110000 else "?" for char in chars]
        origins = np.array([char[2] for char in chars], float).reshape(-1, 2)
        boxes = np.array([char[3] for char in chars], float).reshape(-1, 4)
        along, pitches = each([span["dir"] for span in spans], 2), each(list(map(pitch_of, spans)), 1)[:, 0]
        sizes = each([span["size"] for span in spans], 1)[:, 0]
        sizes = np.where(sizes < 0.5 * pitches, 2 * pitches, sizes)  # a Type 3 font may state any size
        is_alnum = np.array([character.isalnum() for character in text], bool)
        advances = np.abs((boxes[:, 2:] - boxes[:, :2]) * along).max(axis=1, initial=0)
        return cls(
            text,
            origins,
            _cores(origins, along, advances, sizes, is_alnum),
            sizes,
            pitches,
            each([span["seqno"] for span in spans], 1)[:, 0],
            each([rgb(span["color"]) for span in spans], 3) * 255,
            each([span["type"] == _UNPAINTED or not span["opacity"] for span in spans], 1)[:, 0] > 0,
            np.array([character.isspace() for character in text], bool),
            is_alnum,
        )

    def within(self, rect: Rect, share: float = 0.0) -> Indices:
        """Those that have more than that share of their core in the rectangle, in painting order."""
        order, tops, reaches = self._by_height
        near = order[np.searchsorted(reaches, rect[1]) : np.searchsorted(tops, rect[3])]
        left, top, right, bottom = self.cores[near].T
        width = np.minimum(right, rect[2]) - np.maximum(left, rect[0])
        height = np.minimum(bottom, rect[3]) - np.maximum(top, rect[1])
        return np.sort(near[(width > 0) & (width * height > share * (right - left) * (bottom - top))])

    @cached_property
    def _by_height(self) -> tuple[Indices, Floats, Floats]:
        order = self.cores[:, 1].argsort()
        return order, self.cores[order, 1], np.maximum.accumulate(self.cores[order, 3])

    def words(self, chosen: Mask) -> list[list[int]]:
        """The chosen glyphs, cut at spaces and gaps."""
        words: list[list[int]] = []
        for index in np.flatnonzero(chosen & ~self.is_space).tolist():
            last = words[-1][-1] if words else -2
            reach = (_WORD_GAP + 2 * _SIDE) * self.sizes[index]
            if index != last + 1 or Box(*self.cores[index]).distance(Box(*self.cores[last])) > reach:
                words.append([])
            words[-1].append(index)
        return words

    def spelling(self, word: list[int]) -> str:
        return "".join(self.text[index] for index in word)

    def box(self, word: list[int]) -> Box:
        return Box(*self.cores[word, :2].min(axis=0).tolist(), *self.cores[word, 2:].max(axis=0).tolist())


def rgb(color: tuple[float, ...] | None) -> tuple[float, ...]:
    return tuple(color) if color and len(color) == 3 else (color[0] if color else 0.0,) * 3


def pitch_of(span: dict[str, Any]) -> float:
    """From its first few glyphs."""
    chars = span["chars"][:9]
    steps = [math.dist(a[2], b[2]) for a, b in pairwise(chars)]
    left, top, right, bottom = chars[0][3] if chars else (0, 0, 0, 0)
    advance = abs((right - left) * span["dir"][0]) + abs((bottom - top) * span["dir"][1])
    return float(
        max(advance, min(median_low(steps), 2 * span["size"] + advance) if steps else span["size"] / 2)
    )


def _distinct(spans: list[dict[str, Any]]) -> Iterator[dict[str, Any]]:
    """Text that is both filled and stroked is traced twice."""
    filled = {(span["seqno"], span["bbox"]) for span in spans if span["type"] != _STROKED}
    return (s for s in spans if s["type"] != _STROKED or (s["seqno"] - 1, s["bbox"]) not in filled)


def _cores(origins: Floats, along: Floats, advances: Floats, sizes: Floats, is_alnum: Mask) -> Floats:
    up = np.stack([along[:, 1], -along[:, 0]], axis=1) * sizes[:, None]
    is_mark = advances < 0.05 * sizes  # an accent has no advance, and may stand on either side of its origin
    heights = np.where((is_alnum & ~is_mark)[:, None], _CORE, _WHOLE)
    ends = np.where(is_mark[:, None], np.outer(sizes, (-0.5, 0.5)), np.outer(advances, (_SIDE, 1 - _SIDE)))
    corners = np.array(
        [origins + along * ends[:, [x]] + up * heights[:, [y]] for x in (0, 1) for y in (0, 1)]
    )
    return np.concatenate([corners.min(axis=0), corners.max(axis=0)], axis=1)
