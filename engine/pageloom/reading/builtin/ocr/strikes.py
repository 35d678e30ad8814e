"""Strokes through the words of a scanned line."""

from itertools import groupby
from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.text import CJK
from pageloom.reading.builtin.ocr.engine import Character
from pageloom.reading.builtin.ocr.picture import Mask

_HEIGHTS = (0.16, 0.42)  # ems above the baseline
_THICKEST = 0.13  # ems
_SHORTEST_IN_WORD, _SHORTEST_IN_NUMBER = 1.15, 0.55  # ems
_LAG = 0.08  # ems by which a character may be placed too far right
_LEAST_PALE = 3  # characters
_LEAST_APART = 0.7  # shapes to a character; where more letters touch, they look struck themselves
_HAVE_BARS = "4AHe+=-–—−~<>*#_€¥£→←÷±"


def struck_characters(ink: Mask, characters: list[Character], size: float, baseline: float) -> set[int]:
    """Their indices."""
    top, bottom = (max(round(baseline - height * size), 0) for height in reversed(_HEIGHTS))
    band = ink[top : bottom + 1]
    if not band.size or size < 14:
        return set()
    kernel = np.ones((1, int(0.9 * _SHORTEST_IN_NUMBER * size) | 1))
    long = cv2.morphologyEx(band, cv2.MORPH_OPEN, kernel, borderValue=0)
    printed = {n: c.x * ink.shape[1] for n, c in enumerate(characters) if c.text.strip()}
    struck: set[int] = set()
    for left, _, width, height, _ in (
        cv2.connectedComponentsWithStats(long)[2][1:].tolist() if long.any() else ()
    ):
        own = [n for n, x in printed.items() if left <= x <= left + width + _LAG * size]
        text, thickness = "".join(characters[n].text for n in own), ink[:, left : left + width].sum(axis=0)
        if (
            height <= 2 * _THICKEST * size
            and not CJK.search(text)
            and _is_stroke(text, thickness, height, size)
        ):
            struck.update(own)
    if struck and cv2.connectedComponents(ink)[0] - 1 < _LEAST_APART * (len(printed) - len(struck)):
        return set()
    return struck


def palely_struck(
    ink: Mask, pale: Mask, characters: list[Character], size: float, baseline: float
) -> set[int]:
    """Whole words, or characters that are pale themselves. Within a dark word, serifs meet in grey."""
    struck, found = set[int](), struck_characters(pale, characters, size, baseline)
    for is_struck, group in groupby(
        range(len(characters)), lambda n: n in found or (n - 1 in found and n + 1 in found)
    ):
        first, *_, last = (indices := list(group)) + indices[-1:]
        beside = characters[max(first - 1, 0) : first] + characters[last + 1 : last + 2]
        is_whole = len(indices) >= _LEAST_PALE and not any(c.text.isalnum() for c in beside)
        own = np.s_[
            :, round(characters[first].x * ink.shape[1]) : round(characters[last].x * ink.shape[1]) + 1
        ]
        if is_struck and (is_whole or ink[own].sum() < pale[own].sum() / 3):
            struck.update(found.intersection(indices))
    return struck


def _is_stroke(text: str, thickness: NDArray[Any], height: int, size: float) -> bool:
    """Between and beside the letters, a stroke has nothing above or below it; a letter's own bar has."""
    is_bare = thickness <= (2 * _THICKEST * size if height > _THICKEST * size else height + 1)
    bare_parts = np.count_nonzero(np.diff(is_bare, prepend=False, append=False)) // 2
    ems = len(thickness) / size
    is_word = ems > _SHORTEST_IN_WORD and len(text.strip(_HAVE_BARS)) > 1 and bare_parts > 1
    is_number = (
        text.isdecimal()
        and "4" not in text
        and is_bare[0]
        and is_bare[-1]
        and ems > _SHORTEST_IN_NUMBER * len(text)
    )
    return bool((is_word or is_number) and 0.02 < is_bare.mean() < 0.75)


def is_struck_space(ink: Mask, dash: Character, size: float) -> bool:
    """The stroke over a space is read as a dash. A real one is thicker than the stroke, or lies beside it."""
    x, thickness = round(dash.x * ink.shape[1]), ink.sum(axis=0)
    before = thickness[max(x - round(2 * size), 0) : x]
    own = thickness[max(x - round(0.08 * size), 0) : x + round(0.08 * size) + 1]
    return bool(
        before.any() and own.size and np.median(own) <= np.percentile(before[before > 0], 10) + 0.02 * size
    )
