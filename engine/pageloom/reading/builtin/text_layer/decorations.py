"""Underlines, strike-throughs, underscores and bullets, which a PDF may draw apart from its text."""

from bisect import bisect
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise
from typing import Any

from pageloom.document.model.geometry import Box, union
from pageloom.reading.builtin.lines import FontStyle, Word
from pageloom.reading.builtin.text_layer.glyphs import Glyph
from pageloom.sources.page import PageView

_STRIKE, _UNDERLINE = (0.14, 0.5), (-0.26, 0.06)  # ems above the baseline
_THICKEST = 2.0  # points
_PALEST = 0.85  # in its darkest colour, from 0 to 1
_MOST_BULLETS = 80  # more are the points of a chart


class Strokes:
    """The thin level lines of a page."""

    def __init__(self, view: PageView) -> None:
        self.boxes = sorted(_strokes(view), key=lambda stroke: stroke.center_y)
        self._heights = [stroke.center_y for stroke in self.boxes]

    def cross(self, line: Box, baseline: float, size: float) -> bool:
        """Whether one may strike through or underline some of the line."""
        first, end = (bisect(self._heights, baseline - rise * size) for rise in (_STRIKE[1], _UNDERLINE[0]))
        return first < end and any(stroke.overlap_x(line) > 0 for stroke in self.boxes[first:end])

    def mark(self, runs: list[list[Glyph]]) -> None:
        """Strikes through or underlines each glyph that has a stroke of its own."""
        runs = sorted(runs, key=lambda run: run[0].baseline)
        baselines = [run[0].baseline for run in runs]
        for stroke, y in zip(self.boxes, self._heights, strict=True):
            near = [
                glyph
                for run in runs[bisect(baselines, y - 12) : bisect(baselines, y + 20)]
                if -0.7 < (run[0].baseline - y) / run[0].size < 0.9
                for glyph in run
                if _UNDERLINE[0] < (glyph.baseline - y) / glyph.size < _STRIKE[1]
                and stroke.left < (glyph.left + glyph.right) / 2 < stroke.right
            ]
            for glyph in _own(stroke, [g for g in near if _STRIKE[0] < (g.baseline - y) / g.size]):
                glyph.style = replace(glyph.style, struck=True)
            for glyph in _own(stroke, [g for g in near if _is_underline(y, g.baseline, g.size)]):
                glyph.style = replace(glyph.style, underlined=True)


def _is_underline(y: float, baseline: float, size: float) -> bool:
    return _UNDERLINE[0] < (baseline - y) / size < _UNDERLINE[1]


def _own(stroke: Box, glyphs: list[Glyph]) -> list[Glyph]:
    """A table's rule may pass the same way, but does not begin and end with the text."""
    printed = sorted((glyph for glyph in glyphs if glyph.text != " "), key=lambda glyph: glyph.left)
    if not printed:
        return []
    size = printed[0].size
    ends = printed[0].left - stroke.left, stroke.right - printed[-1].right
    widest = max((b.left - a.right for a, b in pairwise(printed)), default=0)
    return printed if max(ends) < 0.7 * size and widest < 2.5 * size else []


def with_drawn_signs(view: PageView, strokes: Strokes, words: list[Word]) -> list[Word]:
    level = sorted((word for word in words if not word.angle), key=lambda word: word.baseline)
    baselines = [word.baseline for word in level]
    underscores = []
    for stroke in (stroke for stroke in strokes.boxes if stroke.width < 12):
        y = stroke.center_y
        near = (
            w
            for w in level[bisect(baselines, y - 8) : bisect(baselines, y + 2)]
            if w.box.overlap_x(stroke) > -3
        )
        under = sorted((w for w in near if _is_underline(y, w.baseline, w.size)), key=lambda w: w.box.left)
        for left, right in pairwise(under):
            if (
                left.box.right - 0.5 < stroke.left
                and stroke.right < right.box.left + 0.5
                and stroke.width < 0.6 * left.size
                and not (left.style.underlined or right.style.underlined)
            ):
                box = left.box._replace(left=left.box.right, right=right.box.left)
                underscores.append(replace(left, text="_", box=box, spaced=False))
                right.spaced = False
    return words + underscores + list(_bullets(view, level, baselines))


def _bullets(view: PageView, words: list[Word], baselines: list[float]) -> Iterator[Word]:
    """As browsers print them: a small dark disc, ring or square, just before the first word of a line."""
    dots = [
        view.place(path["rect"])
        for path in view.drawings
        if 2 < path["rect"][2] - path["rect"][0] < 7
        and max(path.get("fill") or path.get("color") or [1]) < 0.4
    ]
    for dot in dict.fromkeys(dots) if len(dots) < _MOST_BULLETS else ():
        row = words[bisect(baselines, dot.center_y) : bisect(baselines, dot.center_y + 2 * dot.height + 1)]
        near = (word for word in row if word.box.distance(dot) < 1.5 * word.size)
        word = min(near, key=lambda word: word.box.left, default=None)
        is_round = abs(dot.width - dot.height) < 0.3
        if word and is_round and word.box.left > dot.right + 2 and 0.2 < dot.width / word.size < 0.47:
            box = word.box._replace(left=dot.left, right=dot.right)
            yield replace(word, text="•", box=box, style=FontStyle(), spaced=True)


def _strokes(view: PageView) -> list[Box]:
    """Level ones, with the pieces into which some producers cut them put together."""
    pieces = []
    for path in view.drawings:
        if (
            min(path.get("color") or path.get("fill") or [1]) < _PALEST
            and (path.get("width") or 0) < _THICKEST
        ):
            whole = view.place(path["rect"])
            parts = [whole] if whole.height < _THICKEST else _level_parts(view, path["items"])
            pieces += [box for box in parts if box.width > max(2, 2 * box.height)]
    strokes: list[Box] = []
    for piece in sorted(pieces, key=lambda box: (round(box.center_y, 1), box.left)):
        if (
            strokes
            and abs(strokes[-1].center_y - piece.center_y) < 0.1
            and strokes[-1].overlap_x(piece) > -0.3
        ):
            strokes[-1] = union([strokes[-1], piece])
        else:
            strokes.append(piece)
    return strokes


def _level_parts(view: PageView, items: list[tuple[Any, ...]]) -> list[Box]:
    """Of a path that consists of nothing else, such as one that strikes several lines."""
    parts = []
    for kind, *points in items:
        box = (
            view.place(points[0] if kind == "re" else (*points[0], *points[1]))
            if kind in ("re", "l")
            else None
        )
        if box is None or box.height >= _THICKEST:
            return []
        parts.append(box)
    return parts
