"""Rectangles, with the origin at the top left."""

from collections.abc import Iterable
from typing import NamedTuple


class Box(NamedTuple):
    left: float
    top: float
    right: float
    bottom: float

    @property
    def width(self) -> float:
        return self.right - self.left

    @property
    def height(self) -> float:
        return self.bottom - self.top

    @property
    def area(self) -> float:
        left, top, right, bottom = self
        return (right - left) * (bottom - top) if right > left and bottom > top else 0.0

    @property
    def center_x(self) -> float:
        return (self.left + self.right) / 2

    @property
    def center_y(self) -> float:
        return (self.top + self.bottom) / 2

    def overlap_x(self, other: "Box") -> float:
        """The shared width; where there is none, the gap as a negative number."""
        return min(self.right, other.right) - max(self.left, other.left)

    def overlap_y(self, other: "Box") -> float:
        """The shared height; where there is none, the gap as a negative number."""
        return min(self.bottom, other.bottom) - max(self.top, other.top)

    def distance(self, other: "Box") -> float:
        return max(-self.overlap_x(other), -self.overlap_y(other), 0)

    def share_in(self, other: "Box") -> float:
        """The part of this box that lies inside the other, from 0 to 1."""
        down = self.overlap_y(other)
        across = self.overlap_x(other) if down > 0 else 0
        return across * down / self.area if across > 0 else 0.0

    def holds_center_of(self, other: "Box") -> bool:
        return self.left <= other.center_x <= self.right and self.top <= other.center_y <= self.bottom

    def holds(self, other: "Box") -> bool:
        left, top, right, bottom = other
        return self.left <= left and self.top <= top and right <= self.right and bottom <= self.bottom

    def widened(self, x: float, y: float) -> "Box":
        return Box(self.left - x, self.top - y, self.right + x, self.bottom + y)

    def grown(self, margin: float) -> "Box":
        return Box(self.left - margin, self.top - margin, self.right + margin, self.bottom + margin)

    def scaled(self, x: float, y: float) -> "Box":
        return Box(self.left * x, self.top * y, self.right * x, self.bottom * y)

    def moved(self, x: float, y: float) -> "Box":
        return Box(self.left + x, self.top + y, self.right + x, self.bottom + y)

    def clipped(self, bounds: "Box") -> "Box":
        left, right = (min(max(x, bounds.left), bounds.right) for x in (self.left, self.right))
        top, bottom = (min(max(y, bounds.top), bounds.bottom) for y in (self.top, self.bottom))
        return Box(left, top, right, bottom)


WHOLE_PAGE = Box(0.0, 0.0, 1.0, 1.0)


def union(boxes: Iterable[Box]) -> Box:
    lefts, tops, rights, bottoms = zip(*boxes, strict=True)
    return Box(min(lefts), min(tops), max(rights), max(bottoms))
