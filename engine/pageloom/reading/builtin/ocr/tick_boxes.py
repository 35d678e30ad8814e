"""Tick boxes in a scan's ink, with whether they are ticked."""

from collections.abc import Iterator

import cv2
import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ocr.picture import Mask

_SIDES = (0.4, 1.45)  # heights of the page's usual line
_LEAST_PIXELS = 14  # of a side
_STRAIGHT = 0.72  # of the smallest side: a stroke that may be one
_THICKEST = 0.2  # of a side
_WHOLE = 0.9  # of each side, that is inked from corner to corner
_LEAST_INK = 0.07  # of the inside of a ticked box
_CLEARANCE = 0.14  # of a side, to its left and right
_MOST = 400


def tick_boxes(ink: Mask, height: float) -> list[tuple[Box, bool]]:
    found = list(_found(ink, height))
    return found if len(found) <= _MOST else []


def _found(ink: Mask, height: float) -> Iterator[tuple[Box, bool]]:
    least = max(_SIDES[0] * height, _LEAST_PIXELS)
    length = int(_STRAIGHT * least) | 1
    # A tick may reach out of its box, but has no level or upright strokes.
    strokes = cv2.bitwise_or(
        *(cv2.morphologyEx(ink, cv2.MORPH_OPEN, np.ones(k)) for k in ((1, length), (length, 1)))
    )
    stats = cv2.connectedComponentsWithStats(strokes)[2][1:, :4]
    sides = np.sort(stats[:, 2:], axis=1)
    fits = (sides[:, 0] >= least) & (sides[:, 1] < _SIDES[1] * height) & (sides[:, 1] < 1.25 * sides[:, 0])
    for x, y, wide, tall in stats[fits].tolist():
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
            yield Box(x, y, x + wide, y + tall), bool(inside.mean() > _LEAST_INK)


def _is_side(edge: Mask) -> bool:
    """Straight from corner to corner, as no side of an O or a D is."""
    pairs = edge[1:] | edge[:-1]
    return bool(pairs.mean(axis=1).max() > _WHOLE)
