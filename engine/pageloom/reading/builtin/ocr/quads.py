"""The outlines of lines, which may be turned."""

import math

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ocr.engine import Quad

_STEEPEST = 15  # degrees, of a level line
_TALLEST = 2.5  # of its width


def quad_of(box: Box) -> Quad:
    return np.array([box[:2], (box.right, box.top), box[2:], (box.left, box.bottom)], np.float32)


def sides(quad: Quad) -> tuple[float, float]:
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def slope(quad: Quad) -> float:
    """Degrees by which the long side is turned clockwise from the nearest axis."""
    width, height = sides(quad)
    x, y = (
        (quad[1] - quad[0] + quad[2] - quad[3]) if width > height else (quad[3] - quad[0] + quad[2] - quad[1])
    )
    return (math.degrees(math.atan2(y, x)) + 45) % 90 - 45


def is_level(quad: Quad) -> bool:
    width, height = sides(quad)
    return height <= _TALLEST * width and not (abs(slope(quad)) > _STEEPEST and width > 2 * height)
