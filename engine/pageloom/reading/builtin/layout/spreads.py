"""Tells two facing pages in one scan from a wide page with columns."""

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.lines import Line
from pageloom.reading.builtin.visible_page import VisiblePage

_LEAST_SHAPE = 1.1  # width over height
_MIDDLE = (0.42, 0.58)  # of the width, within which the fold lies
_NARROWEST = 0.025  # of the width, between the two pages' text
_LEAST_LINES = 5  # on each page
_SHADOW, _SHADOW_LENGTH = 14, 0.8  # of 255, and of the height
_NUMBER_ZONE = 0.12  # of the height, at the head and the foot


def pages_in(visible_page: VisiblePage, ink: Ink) -> list[Box]:
    """From the left. A fold shows as a shadow, or between two page numbers, and no rules run across it."""
    bounds, lines = visible_page.view.bounds, visible_page.lines
    if not visible_page.scanned or bounds.width < _LEAST_SHAPE * bounds.height:
        return [bounds]
    is_free = np.ones(round(bounds.width) + 1, bool)
    for box in [line.box for line in lines if len(line.text) > 2] + visible_page.unread:
        is_free[max(round(box.left), 0) : round(box.right)] = False
    edges = np.flatnonzero(np.diff(is_free, prepend=False, append=False)).reshape(-1, 2).tolist()
    low, high = (share * bounds.width for share in _MIDDLE)
    gaps = [(start, end) for start, end in edges if start < high and end > low]
    start, end = max(gaps, key=lambda gap: gap[1] - gap[0], default=(0, 0))
    if end - start < _NARROWEST * bounds.width:
        return [bounds]
    fold = min(max(bounds.center_x, start + 1), end - 1)
    left, right = ([line for line in lines if (line.box.center_x < fold) == side] for side in (True, False))
    crossing = [
        r for r in ink.across if r.left < start and r.right > end and 0.1 < r.top / bounds.height < 0.9
    ]
    if min(len(left), len(right)) < _LEAST_LINES or crossing:
        return [bounds]
    are_numbered = any(
        abs(a - b) == 1 for a in _page_numbers(left, bounds) for b in _page_numbers(right, bounds)
    )
    if are_numbered or _has_shadow(visible_page, bounds._replace(left=start, right=end)):
        return [bounds._replace(right=fold), bounds._replace(left=fold)]
    return [bounds]


def _page_numbers(lines: list[Line], bounds: Box) -> list[int]:
    outer = (
        line for line in lines if not _NUMBER_ZONE < line.box.center_y / bounds.height < 1 - _NUMBER_ZONE
    )
    texts = (line.text.strip("-–— ") for line in outer)
    return [int(text) for text in texts if text.isdecimal() and len(text) < 5]


def _has_shadow(visible_page: VisiblePage, gap: Box) -> bool:
    grey = visible_page.view.render(1, gap.clipped(visible_page.view.bounds)).mean(axis=2)
    bands = np.array([np.median(band, axis=0) for band in np.array_split(grey, 20)])
    return bool((np.ptp(bands, axis=1) > _SHADOW).mean() >= _SHADOW_LENGTH)
