"""What is drawn on a page besides text: rules, and the shapes that make up figures.

Both come from the rendered page, so a scan, a stroked border and the edge of a shaded cell look alike.
"""

from dataclasses import dataclass

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.document.geometry import Box
from pageloom.reading.builtin.lines import Word, words_of
from pageloom.reading.builtin.sheet import Sheet

Mask = NDArray[np.uint8]

_SCALE = 2.0
_SHORTEST_ACROSS, _SHORTEST_DOWN = 14.0, 8.0
_THICKEST = 5.0


@dataclass(frozen=True)
class Ink:
    across: list[Box]  # horizontal rules
    down: list[Box]  # vertical rules
    shapes: list[Box]


def trace(sheet: Sheet) -> Ink:
    scale = sheet.view.affordable(_SCALE)
    pixels = sheet.view.render(scale)
    grey = cv2.cvtColor(pixels, cv2.COLOR_RGB2GRAY)
    contrast = 28 if sheet.scanned else 12
    cores, text = np.zeros(grey.shape, np.uint8), np.zeros(grey.shape, np.uint8)
    for word in words_of(sheet.lines):
        if word.angle % 90:
            _paint_diagonal(text, word, scale)
            continue
        _paint(text, word.box.grown(0.2 * word.size), scale)
        core = word.box._replace(top=word.box.top + 0.02 * word.size, bottom=word.baseline + 0.06 * word.size)
        _paint(cores, word.box if word.angle else core, scale)
    for box in sheet.unread:
        _paint(text, box, scale)
        _paint(cores, box, scale)

    steps_down = np.asarray(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 1))) > contrast, np.uint8)
    steps_across = np.asarray(
        cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((1, 3))) > contrast, np.uint8
    )
    across, across_mask = _straight(steps_down & (1 - cores), _SHORTEST_ACROSS, scale, cores)
    down, down_mask = _straight(steps_across.T, _SHORTEST_DOWN, scale, cores.T)
    down = [Box(box.top, box.left, box.bottom, box.right) for box in down]

    known = cv2.dilate(across_mask | down_mask.T, np.ones((5, 5))) + text
    strong = cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones((3, 3))) > 2 * contrast
    rest = np.asarray(strong & (known == 0), np.uint8)
    return Ink(across, down, _shapes(rest, scale))


def _paint(mask: Mask, box: Box, scale: float) -> None:
    left, top, right, bottom = (max(round(value * scale), 0) for value in box)
    mask[top:bottom, left:right] = 1


def _paint_diagonal(mask: Mask, word: Word, scale: float) -> None:
    left, top, right, bottom = (round(value * scale) for value in word.box)
    ends = ((left, top), (right, bottom)) if word.angle % 180 < 90 else ((left, bottom), (right, top))
    cv2.line(mask, *ends, color=1, thickness=min(round(1.6 * word.size * scale) + 1, 2000))


def _straight(steps: Mask, shortest: float, scale: float, text: Mask) -> tuple[list[Box], Mask]:
    """The thin horizontal runs that are not strokes of letters."""
    runs = cv2.morphologyEx(
        np.ascontiguousarray(steps), cv2.MORPH_OPEN, np.ones((1, int(shortest * scale) | 1))
    )
    runs = cv2.morphologyEx(runs, cv2.MORPH_CLOSE, np.ones((1, int(3 * scale) | 1)))
    count, labels, stats, _ = cv2.connectedComponentsWithStats(runs)
    in_text = np.bincount(labels[text > 0], minlength=count)
    length, area = stats[:, 2], stats[:, 4]
    in_letters = (in_text > 0.9 * area) | ((in_text > 0.5 * area) & (length < 60 * scale))
    is_rule = (area < _THICKEST * scale * length) & ~in_letters
    is_rule[0] = False
    boxes = [
        Box(x, y, x + w, y + h).scaled(1 / scale, 1 / scale) for x, y, w, h, _ in stats[is_rule].tolist()
    ]
    return boxes, np.asarray(is_rule[np.asarray(labels, np.int32)], np.uint8)


def _shapes(rest: Mask, scale: float) -> list[Box]:
    joined = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((int(7 * scale) | 1,) * 2))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:]
    large = stats[(np.minimum(stats[:, 2], stats[:, 3]) > 7 * scale) & (stats[:, 4] > 40 * scale**2)]
    return [Box(x, y, x + w, y + h).scaled(1 / scale, 1 / scale) for x, y, w, h, _ in large.tolist()]
