"""The outlines of lines, which may be turned."""

import math

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ocr.engine import Quad

_STEEPEST = 15  # degrees, of a level line
_ROOMIEST = 1.3  # times the distance to the next line
_CLOSEST, _ALIKE = 0.38, 0.7  # of its height: that distance, and that line's height
_MOST = 5000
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


def kept_apart(quads: list[Quad]) -> list[Quad]:
    """In closely set type the detector's margins take in the lines above and below."""
    level = [quad for quad in quads if sides(quad)[0] > sides(quad)[1] and is_level(quad)]
    if not 1 < len(level) <= _MOST:
        return quads
    starts, ends = (np.array([quad[side].mean(axis=0) for quad in level]) for side in ([0, 3], [1, 2]))
    slopes = (ends[:, 1] - starts[:, 1]) / (ends[:, 0] - starts[:, 0])
    heights = np.array([sides(quad)[1] for quad in level])
    for index, quad in enumerate(level):
        left, right = np.maximum(starts[:, 0], starts[index, 0]), np.minimum(ends[:, 0], ends[index, 0])
        ys = starts[:, 1] + slopes * ((left + right) / 2 - starts[:, 0])
        pitches = abs(ys - starts[index, 1] - slopes[index] * ((left + right) / 2 - starts[index, 0]))
        is_next = (right - left > heights[index]) & (pitches > _CLOSEST * heights[index])
        pitch = pitches[is_next & (heights > _ALIKE * heights[index])].min(initial=np.inf)
        if heights[index] > _ROOMIEST * pitch:
            down = (quad[3] - quad[0]) * (1 - _ROOMIEST * pitch / heights[index]) / 2
            quad += np.array([down, down, -down, -down], np.float32)
    return quads
