"""The places in the text that are blacked out, each as a word that marks it."""

import cv2
import numpy as np

from pageloom.document.model.clusters import cluster
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.printing import ASCENT
from pageloom.document.model.text import BLACKOUT
from pageloom.reading.builtin.lines import Word
from pageloom.sources.page import PageView

_SCALE = 2.0
_DARK = 80  # of 255
_HEIGHTS = (5.5, 32.0)  # points
_SHORTEST = 11.0  # points
_SOLID = 0.88  # of its box


def solid_bars(view: PageView, is_scan: bool) -> list[Box]:
    """Black, and about as high as a line."""
    areas = [view.bounds] if is_scan else _dark_paint(view)
    if not areas or not (area := union(areas).grown(_SHORTEST).clipped(view.bounds)).area:
        return []
    scale = view.affordable(_SCALE, area)
    dark = cv2.inRange(view.render(scale, area), (0, 0, 0), (_DARK,) * 3)
    solid = cv2.morphologyEx(
        dark, cv2.MORPH_OPEN, np.ones((int(_HEIGHTS[0] * scale) | 1, int(_SHORTEST * scale) | 1))
    )
    bars = []
    for x, y, width, height, count in (
        cv2.connectedComponentsWithStats(solid)[2][1:].tolist() if solid.any() else ()
    ):
        reach = int(_SHORTEST * scale)
        sides = (
            dark[y : y + height, max(x - reach, 0) : x],
            dark[y : y + height, x + width : x + width + reach],
        )
        # Beside white letters on a black band, the band goes on above and below them.
        is_band = any(
            side.size and (side.all(axis=1).mean() > 0.15 and side[:2].all() + side[-2:].all())
            for side in sides
        )
        if (
            count > _SOLID * width * height
            and width > 1.2 * height < 1.2 * _HEIGHTS[1] * scale
            and not is_band
        ):
            bars.append(
                Box(x, y, x + width, y + height).scaled(1 / scale, 1 / scale).moved(area.left, area.top)
            )
    return bars


def _dark_paint(view: PageView) -> list[Box]:
    boxes = [box for box in view.images if box.height < _HEIGHTS[1]]
    for path in view.drawings:
        width = path.get("width") or 0
        if (
            max(path.get("fill") or (width > _HEIGHTS[0] and path.get("color")) or [1]) < _DARK / 255
            and len(path["items"]) < 40
        ):
            boxes.append(view.place(path["rect"]).grown(width / 2))
    return [box for box in boxes if box.height >= _HEIGHTS[0] and box.width >= _SHORTEST]


def blackout_marks(view: PageView, bars: list[Box], words: list[Word]) -> list[Word]:
    """A bar counts if it hides text, or stands among the lines like a word."""
    covered = [view.place(rect) for rect in view.hidden.blacked_out]
    runs = cluster(covered, lambda a, b: a.overlap_y(b) > 0 and a.distance(b) < 2 * max(a.height, b.height))
    unbarred = (union(run) for run in runs if not any(bar.holds_center_of(run[0]) for bar in bars))
    marks = []
    for box in [
        *bars,
        *(
            box._replace(top=box.top - 0.4 * box.height, bottom=box.bottom + 0.4 * box.height)
            for box in unbarred
        ),
    ]:
        near = [word for word in words if word.box.overlap_y(box) > -word.size and not word.angle]
        fitting = [word for word in near if 0.6 < box.height / word.size < 2.4]
        hides = any(box.holds_center_of(place) for place in covered) or box not in bars
        if (hides or fitting) and not any(word.box.share_in(box) > 0.8 for word in near):
            marks.append(_mark(box, [word for word in near if box.top < word.box.center_y < box.bottom]))
    return marks


def _mark(box: Box, row: list[Word]) -> Word:
    if beside := min(row, key=lambda word: word.box.distance(box), default=None):
        place = beside.box._replace(left=box.left, right=box.right)
        return Word(
            BLACKOUT, place, beside.baseline, beside.size, reader=beside.reader, spaced=True, run=beside.run
        )
    size = min(box.height, 11.0)
    top = box.center_y - size / 2
    return Word(BLACKOUT, box._replace(top=top, bottom=top + size), top + ASCENT * size, size, spaced=True)
