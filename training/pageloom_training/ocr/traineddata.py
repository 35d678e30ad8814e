"""Reads the line recogniser and the word list out of one of Tesseract's language files."""

import struct
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

_NETWORK, _WORDS, _CHARACTERS, _CODES = 17, 19, 21, 22  # the numbers of the file's parts
_HOLDERS = ("Series", "RTLReversed", "XYTranspose")
_HAS_OWN_RATES, _IS_INTEGER = 64, 1  # flags of a holder, and of a matrix
_IS_LAST, _ENDS_WORD, _FLAG_BITS = 1, 4, 3  # flags of an edge in the graph of words
_FIRST_CHARACTER = 3  # after the space and two that are never printed


@dataclass(frozen=True)
class Matrix:
    """A row for each output, with the bias in the last column."""

    whole: NDArray[np.int8]
    scales: NDArray[np.float32]  # of each row


@dataclass(frozen=True)
class Layer:
    kind: str
    numbers: tuple[int, ...] = ()  # the input's shape, or a window's
    matrices: list[Matrix] = field(default_factory=list)
    inner: list["Layer"] = field(default_factory=list)


class _Stream:
    def __init__(self, data: bytes, at: int = 0) -> None:
        self._data, self._at = data, at

    def take(self, form: str) -> tuple[Any, ...]:
        values = struct.unpack_from(f"<{form}", self._data, self._at)
        self._at += struct.calcsize(f"<{form}")
        return values

    def counted(self, form: str) -> tuple[Any, ...]:
        return self.take(f"{self.take('I')[0]}{form}")


class Recogniser(NamedTuple):
    layers: Layer
    classes: list[str]  # the text of each output
    blank: int  # the output that stands between characters


def read_recogniser(path: Path) -> Recogniser:
    data, starts, characters = _opened(path)
    layers = _layer(stream := _Stream(data, starts[_NETWORK]))
    stream.counted("s")
    blank = stream.take("4i")[3]
    classes = _classes(characters, _Stream(data, starts[_CODES]))
    count = len(layers.inner[-1].matrices[0].whole)
    return Recogniser(
        layers, ["" if code == blank else classes.get(code, "") for code in range(count)], blank
    )


def read_words(path: Path) -> Iterator[str]:
    data, starts, characters = _opened(path)
    bits = (stream := _Stream(data, starts[_WORDS])).take("hi")[1].bit_length()
    edges, waiting = stream.counted("Q"), [(0, "")]
    while waiting:
        index, start = waiting.pop()
        for edge in map(edges.__getitem__, range(index, len(edges))):
            word, flags = start + characters[edge % (1 << bits)], edge >> bits
            if flags & _ENDS_WORD:
                yield word
            if flags >> _FLAG_BITS:
                waiting.append((flags >> _FLAG_BITS, word))
            if flags & _IS_LAST:
                break


def _opened(path: Path) -> tuple[bytes, tuple[int, ...], list[str]]:
    starts = _Stream(data := path.read_bytes()).counted("q")
    lines = data[starts[_CHARACTERS] : starts[_CODES]].decode().split("\n")[1:]
    return data, starts, [line.split(" ")[0] for line in lines]


def _layer(stream: _Stream) -> Layer:
    stream.take("b")
    kind = stream.counted("s")[0].decode()
    flags = stream.take("2b4i")[2]
    stream.counted("s")
    if kind in _HOLDERS:
        inner = [_layer(stream) for _ in range(stream.take("I")[0])]
        if flags & _HAS_OWN_RATES:
            stream.counted("f")
        return Layer(kind, inner=inner)
    if kind in ("Input", "Convolve", "Maxpool"):
        return Layer(kind, stream.take("5i" if kind == "Input" else "2i"))
    if kind in ("LSTM", "SummLSTM"):
        return Layer(kind, stream.take("i"), [_matrix(stream) for _ in range(4)])
    if kind in ("Tanh", "Softmax"):
        return Layer(kind, matrices=[_matrix(stream)])
    raise ValueError(f"A layer of the kind {kind} cannot be converted")


def _matrix(stream: _Stream) -> Matrix:
    if not stream.take("B")[0] & _IS_INTEGER:
        raise ValueError('Only the "fast" language files, whose weights are integers, can be converted')
    rows, columns, _ = stream.take("2ib")
    whole = np.frombuffer(stream.take(f"{rows * columns}s")[0], np.int8).reshape(rows, columns)
    return Matrix(whole, np.array(stream.counted("d")[:rows], np.float32))


def _classes(characters: list[str], stream: _Stream) -> dict[int, str]:
    """A Korean syllable takes three outputs, one for each of its letters. Look-alikes share one."""
    classes = {0: " "}
    for index in range(stream.take("I")[0]):
        stream.take("b")
        codes, text = stream.counted("i"), characters[index]
        parts = unicodedata.normalize("NFD", text) if len(codes) > len(text) else text
        if index >= _FIRST_CHARACTER and (len(codes) > 1 or len(text) == 1):
            for code, part in zip(codes, parts, strict=False):
                classes[code] = min(classes.get(code, part), part)
    return classes
