"""The ink of a scan, or of a picture, from its pixels."""

from typing import Any

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ink.marks import SHORTEST_ACROSS, SHORTEST_DOWN, SMALLEST_SHAPE, Ink, transposed
from pageloom.reading.builtin.lines import Word, words_of
from pageloom.reading.builtin.ocr.picture import Mask
from pageloom.reading.builtin.visible_page import VisiblePage

_SCALE = 2.0  # pixels to a point
_THICKEST = 5.0  # points, of a rule
_DASH, _DASH_GAP, _SHORTEST_DASHED = 3.0, 3.5, 80  # points
_LONGEST_STEM, _MEETING = 22.0, 2.0  # points
_BLUR = 0.05  # ems by which the edge of a word's last stem lies outside its box
_RIM = 0.015  # of the shorter side
_LEAST_FILL = 0.2  # of its bounds, for a figure that reaches the rim
_CONTRAST = 28  # of 255


def pixel_ink(visible_page: VisiblePage, area: Box) -> Ink:
    view = visible_page.view
    scale = view.affordable(_SCALE, area)
    grey = cv2.cvtColor(view.render(scale, None if area == view.bounds else area), cv2.COLOR_RGB2GRAY)
    cores, text = np.zeros(grey.shape, np.uint8), np.zeros(grey.shape, np.uint8)
    for word in words_of(visible_page.lines) + visible_page.line_numbers:
        left, top, right, bottom = box = word.box.moved(-area.left, -area.top)
        if word.angle % 90:
            _paint_diagonal(text, word, box, scale)
            continue
        _paint(text, box.grown(0.2 * word.size), scale)
        if not word.angle:
            top, bottom = top + 0.02 * word.size, word.baseline - area.top + 0.06 * word.size
        _paint(cores, Box(left, top, right, bottom).widened(_BLUR * word.size, 0), scale)
    for box in visible_page.unread:
        _paint(text, box.moved(-area.left, -area.top), scale)
        _paint(cores, box.moved(-area.left, -area.top), scale)

    level = _steps(grey, (3, 1), _CONTRAST) & (1 - cores)
    across, across_mask = _straight(level | _dashed(level, scale), SHORTEST_ACROSS, scale, cores)
    upright = np.asarray(cv2.transpose(_steps(grey, (1, 3), _CONTRAST)), np.uint8)
    down, down_mask = _straight(upright, SHORTEST_DOWN, scale, cores.T)
    known = cv2.dilate(cv2.add(across_mask, cv2.transpose(down_mask)), np.ones((5, 5))) + text
    shapes = _shapes(_steps(grey, (3, 3), 2 * _CONTRAST) & (known == 0), scale)
    # A short one that meets no other is the stem of a letter.
    ends = cv2.transpose(cv2.dilate(across_mask, np.ones((2 * round(_MEETING * scale) + 1,) * 2)))
    down = [rule for rule in down if rule.width > _LONGEST_STEM or _covers_any(ends, rule, scale)]
    found = across, [transposed(rule) for rule in down], shapes
    across, down, shapes = ([box.moved(area.left, area.top) for box in boxes] for boxes in found)
    return Ink(across, down, shapes, [])


def _steps(grey: NDArray[Any], reach: tuple[int, int], contrast: int) -> Mask:
    return np.asarray(cv2.morphologyEx(grey, cv2.MORPH_GRADIENT, np.ones(reach)) > contrast).view(np.uint8)


def _paint(mask: Mask, box: Box, scale: float) -> None:
    left, top, right, bottom = [round(value * scale) if value > 0 else 0 for value in box]
    mask[top:bottom, left:right] = 1


def _covers_any(mask: NDArray[Any], box: Box, scale: float) -> bool:
    left, top, right, bottom = (round(value * scale) for value in box)
    return bool(mask[top:bottom, left:right].any())


def _paint_diagonal(mask: Mask, word: Word, box: Box, scale: float) -> None:
    left, top, right, bottom = (round(value * scale) for value in box)
    ends = ((left, top), (right, bottom)) if word.angle % 180 < 90 else ((left, bottom), (right, top))
    cv2.line(mask, *ends, color=1, thickness=min(round(1.6 * word.size * scale) + 1, 2000))


def _dashed(steps: Mask, scale: float) -> Mask:
    """Rules of dashes, as a typewriter or a till prints them. The dots that lead to a number are shorter."""
    dashes = cv2.morphologyEx(steps, cv2.MORPH_OPEN, np.ones((1, int(_DASH * scale) | 1)))
    joined = cv2.morphologyEx(dashes, cv2.MORPH_CLOSE, np.ones((1, int(_DASH_GAP * scale) | 1)))
    return np.asarray(
        cv2.morphologyEx(joined, cv2.MORPH_OPEN, np.ones((1, int(_SHORTEST_DASHED * scale) | 1))), np.uint8
    )


def _straight(steps: Mask, shortest: float, scale: float, text: Mask) -> tuple[list[Box], Mask]:
    """The thin horizontal runs that are not strokes of letters."""
    long = cv2.morphologyEx(steps, cv2.MORPH_OPEN, np.ones((1, int(shortest * scale) | 1)))
    runs = np.asarray(cv2.morphologyEx(long, cv2.MORPH_CLOSE, np.ones((1, int(3 * scale) | 1))), np.uint8)
    boxes, mask = [], np.zeros(runs.shape, np.uint8)
    for contour in cv2.findContours(runs, cv2.RETR_EXTERNAL, cv2.CHAIN_APPROX_SIMPLE)[0]:
        x, y, length, height = cv2.boundingRect(contour)
        part = np.s_[y : y + height, x : x + length]
        area, in_text = np.count_nonzero(runs[part]), np.count_nonzero(runs[part] & text[part])
        if area < _THICKEST * scale * length and in_text <= (0.5 if length < 60 * scale else 0.9) * area:
            mask[part] |= runs[part]
            boxes.append(Box(x, y, x + length, y + height).scaled(1 / scale, 1 / scale))
    return boxes[::-1], mask


def _shapes(rest: Mask, scale: float) -> list[Box]:
    if np.count_nonzero(rest) < 20:
        return []
    joined = cv2.morphologyEx(rest, cv2.MORPH_CLOSE, np.ones((int(7 * scale) | 1,) * 2))
    stats = cv2.connectedComponentsWithStats(joined)[2][1:]
    starts, sides, areas = stats[:, :2], stats[:, 2:4], stats[:, 4]
    # The edge of the sheet, and what the scanner or the camera saw beyond it, is no figure.
    rim = _RIM * min(rest.shape)
    is_outer = ((starts < rim) | (starts + sides > np.array(rest.shape[::-1]) - rim)).any(axis=1)
    is_edge = is_outer & ((sides.min(axis=1) < 3 * rim) | (areas < _LEAST_FILL * sides.prod(axis=1)))
    large = stats[(sides.min(axis=1) > SMALLEST_SHAPE * scale) & (areas > 40 * scale**2) & ~is_edge]
    return [Box(x, y, x + w, y + h).scaled(1 / scale, 1 / scale) for x, y, w, h, _ in large.tolist()]
