"""The ink of a digital page, from its paths."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import THICKEST_RULE, WHITE, Mark
from pageloom.reading.builtin.ink.marks import (
    SHORTEST_ACROSS,
    SHORTEST_DOWN,
    SMALLEST_SHAPE,
    Fill,
    Ink,
    transposed,
    whole_rules,
)
from pageloom.reading.builtin.patches import patches
from pageloom.sources.page import PageView, Point

_LEVEL = 0.6  # points by which the ends of a level line may differ
_FAINTEST = 0.025  # of darkness: a smaller step does not show
_BOXY_SHARE = 0.75  # of an outline that runs level or upright, as that of a rounded box does
_DOT_SIDES = (1.2, 9.0)  # points, of the squares of a QR code or the points of a chart
_LEAST_DOTS = 40
_SHAPE_GAP = 6.0  # points between the parts of one shape
_MOST_FILLS = 3000  # more are a picture
_MOST_ITEMS = 60  # in an outline that may be a box
_MOST_HOLES = 8  # in one path
_SEAM = 0.35  # points between fills that look as one

_Piece = tuple[float, float, float]


@dataclass
class _Marks:
    across: list[_Piece] = field(default_factory=list)
    down: list[_Piece] = field(default_factory=list)
    parts: list[Box] = field(default_factory=list)  # of shapes
    dots: list[Box] = field(default_factory=list)
    fills: list[Fill] = field(default_factory=list)
    painted: list[Mark] = field(default_factory=list)
    color: int = 0  # with which the path in hand paints
    pen: float = 0.0  # its width, if it is stroked

    def add_fill(self, box: Box, darkness: float) -> None:
        self.fills.append(Fill(box, darkness))
        self.painted.append(Mark(box, self.color))

    def cut_holes(self, first: int) -> None:
        """Of the last fill and another that its path painted, from `first` on, the inner one is a hole."""
        last = self.painted[-1]
        for index in range(max(first, len(self.painted) - _MOST_HOLES), len(self.painted) - 1):
            other = self.painted[index]
            if other.color == last.color and other.box != last.box and not other.is_rule:
                if other.box.holds(last.box):
                    self.painted[-1] = Mark(last.box, WHITE)
                elif last.box.holds(other.box):
                    self.painted.append(Mark(other.box, WHITE))

    def _paint_rule(self, box: Box) -> None:
        half = self.pen / 2
        self.painted.append(
            Mark(box.widened(0, half) if box.width > box.height else box.widened(half, 0), self.color)
        )

    def add_rule(self, box: Box) -> None:
        """A dot may belong to a dotted rule of either direction."""
        left, top, right, bottom = box
        self._paint_rule(box)
        if bottom - top < THICKEST_RULE and 2 * (right - left) > bottom - top:
            self.across.append(((top + bottom) / 2, left, right))
        if right - left < THICKEST_RULE and 2 * (bottom - top) > right - left:
            self.down.append(((left + right) / 2, top, bottom))

    def add_frame(self, box: Box, thickness: float) -> None:
        """In place of the last fill."""
        del self.fills[-1], self.painted[-1]
        left, top, right, bottom = box
        self.painted += [
            Mark(side, self.color)
            for side in (
                Box(left, top, right, top + thickness),
                Box(left, bottom - thickness, right, bottom),
                Box(left, top, left + thickness, bottom),
                Box(right - thickness, top, right, bottom),
            )
        ]
        self.across += [(y, box.left, box.right) for y in (box.top, box.bottom)]
        self.down += [(x, box.top, box.bottom) for x in (box.left, box.right)]


def vector_ink(view: PageView) -> Ink:
    marks = _Marks()
    for path in view.drawings:
        _add_path(marks, path, view)
    if len(marks.fills) > _MOST_FILLS:
        marks.parts, marks.fills = marks.parts + [fill.box for fill in marks.fills], []
        marks.painted = []
    _add_edges_of_fills(marks)
    parts = marks.parts + (marks.dots if len(marks.dots) >= _LEAST_DOTS else [])
    return Ink(
        whole_rules(marks.across, SHORTEST_ACROSS),
        [transposed(rule) for rule in whole_rules(marks.down, SHORTEST_DOWN)],
        [box for box in patches(parts, _SHAPE_GAP) if min(box.width, box.height) > SMALLEST_SHAPE],
        marks.fills,
        marks.painted,
    )


def _darkness(color: Sequence[float] | None, opacity: float | None) -> float | None:
    if color is None or opacity == 0:
        return None
    # The darkest colour counts for half, or yellow would be paper.
    return (1 - (sum(color) / len(color) + min(color)) / 2) * (opacity or 1) if color else 0.5


def _color(channels: Sequence[float] | None, opacity: float | None) -> int:
    """As it shows on white."""
    red, green, blue = channels if channels and len(channels) == 3 else (0, 0, 0)
    cover = 255 * (opacity or 1)
    return (
        round(255 - cover * (1 - red)) << 16
        | round(255 - cover * (1 - green)) << 8
        | round(255 - cover * (1 - blue))
    )


def _add_path(marks: _Marks, path: dict[str, Any], view: PageView) -> None:
    fill = _darkness(path.get("fill"), path.get("fill_opacity"))
    stroke = _darkness(path.get("color"), path.get("stroke_opacity"))
    # White shows only on a fill.
    is_filled, is_stroked = (d is not None and (d > _FAINTEST or bool(marks.fills)) for d in (fill, stroke))
    window = view.place(path["scissor"]).clipped(view.bounds) if path["scissor"] else view.bounds
    outer: Box | None = None
    first = len(marks.painted)
    fill_color = _color(path.get("fill"), path.get("fill_opacity")) if is_filled else 0
    pen_color = _color(path.get("color"), path.get("stroke_opacity")) if is_stroked else fill_color
    marks.pen = (path.get("width") or 0) * view.zoom if stroke and is_stroked else 0
    for points, is_curved in _outlines(path["items"]) if is_filled or is_stroked else ():
        xs, ys = zip(*points, strict=True)
        whole = view.place((min(xs), min(ys), max(xs), max(ys)))
        box = whole if window.holds(whole) else whole.clipped(window)
        if box is not whole and whole.distance(window):
            continue
        width, height, marks.color = box.width, box.height, pen_color
        if _DOT_SIDES[0] < min(width, height) and max(width, height) < _DOT_SIDES[1]:
            (marks.parts if is_curved else marks.dots).append(box)
        elif min(whole.width, whole.height) < THICKEST_RULE and not (
            is_curved and max(width, height) < _DOT_SIDES[1]
        ):
            if marks.pen > THICKEST_RULE and stroke:
                across = (0, marks.pen / 2) if width > height else (marks.pen / 2, 0)
                marks.add_fill(box.widened(*across), stroke)
            elif min(width, height) < _LEVEL or is_filled or len(points) > 2:
                marks.add_rule(box)
            else:
                marks.parts.append(box)
        elif not _is_boxy(points):
            marks.parts += [box] * (max(fill or 0, stroke or 0) > _FAINTEST)
        elif outer and outer.grown(0.1).holds(box) and outer.width - width < 2 * THICKEST_RULE:
            marks.add_frame(outer, (outer.width - width) / 2)  # one box less another is a frame
            outer = None
        else:
            if is_filled and fill is not None:
                marks.color = fill_color
                marks.add_fill(outer := box, fill)
                marks.cut_holes(first)
                marks.color = pen_color
            if is_stroked and stroke != fill:
                _add_sides(marks, points, view, window)


def _add_sides(marks: _Marks, points: list[Point], view: PageView, window: Box) -> None:
    for start, end in pairwise(points):
        side = view.place((*start, *end))
        if min(side.width, side.height) < _LEVEL and not side.distance(window):
            marks.add_rule(side if window.holds(side) else side.clipped(window))


def _outlines(items: list[tuple[Any, ...]]) -> Iterator[tuple[list[Point], bool]]:
    """Each connected part of a path as its corners, and whether it has curves."""
    points: list[Point] = []
    is_curved = False
    for item in items:
        kind = item[0]
        if points and (kind in ("re", "qu") or item[1] != points[-1]):
            yield points, is_curved
            points, is_curved = [], False
        if kind == "re":
            left, top, right, bottom = item[1]
            yield [(left, top), (right, top), (right, bottom), (left, bottom), (left, top)], False
        elif kind == "qu":
            first, second, fourth, third = item[1]
            yield [first, second, third, fourth, first], False
        else:
            points += [item[-1]] if points else [item[1], item[-1]]
            is_curved |= kind == "c"
    if points:
        yield points, is_curved


def _is_boxy(points: list[Point]) -> bool:
    if len(points) > _MOST_ITEMS:
        return False
    steps = [(abs(b[0] - a[0]), abs(b[1] - a[1])) for a, b in pairwise(points)]
    return sum(x + y for x, y in steps if min(x, y) < _LEVEL) > _BOXY_SHARE * sum(x + y for x, y in steps)


def _add_edges_of_fills(marks: _Marks) -> None:
    """Only those that show once all are painted: a cell may be shaded line by line."""
    if not any(fill.darkness > _FAINTEST for fill in marks.fills):
        return
    boxes = (
        np.round((np.array([fill.box for fill in marks.fills]) + _SEAM * np.array([-1, -1, 1, 1])) * 2) / 2
    )
    xs, columns = np.unique(boxes[:, ::2], return_inverse=True)
    ys, rows = np.unique(boxes[:, 1::2], return_inverse=True)
    canvas = np.zeros((len(ys) + 1, len(xs) + 1), np.float32)
    for (left, right), (top, bottom), fill in zip(
        (columns + 1).tolist(), (rows + 1).tolist(), marks.fills, strict=True
    ):
        canvas[top:bottom, left:right] = fill.darkness
    marks.across += _steps(canvas, ys, xs)
    marks.down += _steps(canvas.T, xs, ys)


def _steps(canvas: NDArray[np.float32], ys: NDArray[np.float64], xs: NDArray[np.float64]) -> Iterator[_Piece]:
    is_edge = np.abs(canvas[1:] - canvas[:-1]) > _FAINTEST
    rows, ends = np.nonzero(is_edge[:, 1:] != is_edge[:, :-1])
    return zip(ys[rows[::2]].tolist(), xs[ends[::2]].tolist(), xs[ends[1::2]].tolist(), strict=True)
