"""What the text detector passed over: the ends of lines, words, single digits, dashes and bullets."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import cv2
import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ocr.engine import Quad
from pageloom.reading.builtin.ocr.picture import Mask
from pageloom.reading.builtin.patches import patches

# All lengths are in heights of the page's usual line.
_SMALLEST, _LETTER = 0.13, (0.3, 1.1)  # a mark's longer side, and a letter's height
_WIDEST_LETTER = 3.0  # several may touch
_WORD_GAP, _END_GAP = 0.6, 0.35
_STROKE = 0.45  # of its height: the width of a 1
_CLEARANCE = 0.15
_COLUMN_REACH, _WIDEST_CELL = 5, 10  # up and down, within which a value has others; and their width
_MOST_MARKS, _MOST_WORDS = 1500, 150  # more are a picture


class Leftover(NamedTuple):
    box: Box  # in pixels, as the detector would have drawn it
    sign: str | None  # if its shape tells


def leftovers(ink: Mask, quads: list[Quad], height: float) -> Iterator[Leftover]:
    """What goes on from the end of a line is added to that line's outline instead."""
    taken = np.zeros_like(ink)
    for quad in quads:
        cv2.fillConvexPoly(taken, quad.round().astype(np.int32), 1)
    x, y, wide, tall, area = cv2.connectedComponentsWithStats(ink)[2][1:].T
    fits = (np.maximum(wide, tall) > _SMALLEST * height) & (tall < _LETTER[1] * height)
    fits &= (wide < _WIDEST_LETTER * height) & (taken[y + tall // 2, x + wide // 2] == 0)
    marks = [Box(*sides) for sides in np.stack([x, y, x + wide, y + tall], axis=1)[fits].tolist()]
    if len(marks) > _MOST_MARKS:
        return
    lines = [Box(*quad.min(axis=0).tolist(), *quad.max(axis=0).tolist()) for quad in quads]
    reach = _WORD_GAP * height / 2
    letters = [mark.widened(reach, 0) for mark in marks if mark.height > _LETTER[0] * height]
    words = [word.widened(-reach, 0) for word in patches(letters, -1)]
    for word in words if len(words) <= _MOST_WORDS else ():
        if word.height < _LETTER[1] * height and not _lengthens(word, quads, lines, height):
            is_stroke = word.width < _STROKE * word.height  # a scratch, unless it stands in a table
            if _is_clear(ink, word, height) and (not is_stroke or _is_tabled(word, lines, height)):
                yield Leftover(word.grown(0.3 * word.height), None)
    for mark, count in zip(marks, area[fits].tolist(), strict=True):
        if count > 0.7 * mark.area and mark.height < 0.5 * height and _is_clear(ink, mark, height):
            yield from _sign(mark, lines, height)


def _is_clear(ink: Mask, box: Box, height: float) -> bool:
    def count(part: Box) -> int:
        left, top, right, bottom = (max(round(side), 0) for side in part)
        return int(np.count_nonzero(ink[top:bottom, left:right]))

    return count(box.grown(max(_CLEARANCE * height, 2))) < 1.3 * count(box)


def _lengthens(word: Box, quads: list[Quad], lines: Sequence[Box], height: float) -> bool:
    for quad, line in zip(quads, lines, strict=True):
        is_level = (
            line.height < 1.6 * height < line.width and line.top <= word.top < word.bottom <= line.bottom
        )
        if is_level and line.distance(word) < _END_GAP * height and word.width > _SMALLEST * height:
            quad[[0, 3], 0] = quad[[0, 3], 0].clip(max=word.left - _CLEARANCE * height)
            quad[[1, 2], 0] = quad[[1, 2], 0].clip(min=word.right + _CLEARANCE * height)
            return True
    return False


def _row(mark: Box, lines: Sequence[Box], height: float) -> list[Box]:
    row = [line for line in lines if abs(line.center_y - mark.center_y) < 0.25 * line.height < 0.4 * height]
    return row if all(line.distance(mark) for line in row) else []


def _is_tabled(mark: Box, lines: Sequence[Box], height: float) -> bool:
    row, near = _row(mark, lines, height), mark.widened(height, _COLUMN_REACH * height)
    has_column = any(
        not near.distance(line) and line.width < _WIDEST_CELL * height for line in lines if line not in row
    )
    return len(row) > 1 or bool(row and has_column)


def _sign(mark: Box, lines: Sequence[Box], height: float) -> Iterator[Leftover]:
    if not (row := _row(mark, lines, height)):
        return
    box = Box(
        mark.left - 2 * _CLEARANCE * height, row[0].top, mark.right + 2 * _CLEARANCE * height, row[0].bottom
    )
    leads = any(0 < line.left - mark.right < 2 * height for line in row)
    if 1.9 * mark.height < mark.width < 1.2 * height and (leads or _is_tabled(mark, lines, height)):
        yield Leftover(box, "—" if mark.width > 0.55 * height else "-")
    elif leads and mark.height > 0.2 * height and 0.75 < mark.width / mark.height < 1.33:
        yield Leftover(box, "•")
