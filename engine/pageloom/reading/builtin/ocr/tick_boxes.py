"""Tick boxes in a scan's ink, with whether they are ticked."""

from collections.abc import Iterator
from typing import NamedTuple

import cv2
import numpy as np

from pageloom.document.model.geometry import Box, union
from pageloom.reading.builtin.ocr.picture import Mask

_SIDES = (0.4, 1.45)  # heights of the page's usual line
_LEAST_PIXELS = 14  # of a side
_OBLONG = 0.22  # of a side, by which another may differ
_THICKEST = 0.2  # of a side
_WHOLE = 0.9  # of each side, that is inked from corner to corner
_LEAST_INK = 0.07  # of the inside of a ticked box
_CLEARANCE = 0.14  # of a side, to its left and right
_TICK_REACH = 0.6  # of a side
_MOST = 400


class TickBox(NamedTuple):
    box: Box
    is_ticked: bool
    extent: Box  # with what reaches out of it


def tick_boxes(ink: Mask, height: float) -> list[TickBox]:
    found = list(_found(ink, height))
    return found if len(found) <= _MOST else []


def _squares(ink: Mask, height: float) -> Iterator[tuple[int, int, int, int]]:
    """Between two level strokes, one above the other. A tick may reach out of its box, but has none."""
    least = max(_SIDES[0] * height, _LEAST_PIXELS)
    strokes = cv2.morphologyEx(cv2.dilate(ink, np.ones((2, 1))), cv2.MORPH_OPEN, np.ones((1, int(least) | 1)))
    stats = cv2.connectedComponentsWithStats(strokes)[2][1:, :4]
    stats = stats[(stats[:, 2] < _SIDES[1] * height) & (stats[:, 3] < 1.5 * _THICKEST * stats[:, 2])][
        : 8 * _MOST
    ]
    lefts, tops, widths, _ = stats.T
    for x, y, wide, thick in stats.tolist():
        is_above = (abs(y + thick - tops - wide) < _OBLONG * wide) & (abs(lefts - x) < _OBLONG * wide)
        for top in tops[is_above & (abs(widths - wide) < 1.5 * _OBLONG * wide)][:1].tolist():
            yield x, top, wide, y + thick - 1 - top


def _found(ink: Mask, height: float) -> Iterator[TickBox]:
    for x, y, wide, tall in _squares(ink, height):
        own, rim = ink[y : y + tall, x : x + wide], max(round(_THICKEST * min(wide, tall)), 2)
        edges = (own[:rim], own[-rim:], own[:, :rim].T, own[:, -rim:].T)
        if not all(_is_side(edge) for edge in edges):
            continue
        gap = round(_CLEARANCE * wide) + 1
        beside = (
            ink[y : y + tall, max(x - gap, 0) : max(x - 1, 0)],
            ink[y : y + tall, x + wide + 1 : x + wide + gap],
        )
        inside = own[rim + 1 : -rim - 1, rim + 1 : -rim - 1]
        is_barred = inside.all(axis=0).any() != inside.all(axis=1).any()  # as B and 8 are in a square face
        if all(part.sum() < 0.15 * part.size for part in beside) and not is_barred and own.mean() < 0.75:
            box, is_ticked = Box(x, y, x + wide, y + tall), bool(inside.mean() > _LEAST_INK)
            yield TickBox(box, is_ticked, _with_its_tick(ink, box) if is_ticked else box)


def _with_its_tick(ink: Mask, box: Box) -> Box:
    left, top, right, bottom = (max(round(side), 0) for side in box.grown(_TICK_REACH * box.height))
    stats = cv2.connectedComponentsWithStats(ink[top:bottom, left:right])[2][1:].tolist()
    shapes = (Box(x, y, x + wide, y + tall).moved(left, top) for x, y, wide, tall, _ in stats)
    return union([box, *(shape for shape in shapes if not shape.distance(box))])


def _is_side(edge: Mask) -> bool:
    """Straight from corner to corner, as no side of an O or a D is."""
    pairs = edge[1:] | edge[:-1]
    return bool(pairs.mean(axis=1).max() > _WHOLE)
