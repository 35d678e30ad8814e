"""What a page paints besides its text and figures, for the formats that set it again."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.printing import WHITE, Mark
from pageloom.document.model.text import BLACKOUT
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.layout_model.facts import as_array, middles_of
from pageloom.reading.builtin.lines import Word

_HAIRLINE, _PEN = 0.25, 0.75  # points; the latter of a rule on a scan
_RIM = 0.03  # of the page
_PIECE_GAP = 3.2  # points between the dashes of one rule
_SHORTEST = 6.0  # points, of a rule
_HIGHLIGHT_HEIGHTS, _HIGHLIGHT_OVERHANG = (0.7, 1.7), 0.45  # ems
_UNDERSCORE = 0.11  # of a blank's height, above its bottom
_MOST_MARKS = 4000


def highlight(words: Sequence[Word], ink: Ink) -> Ink:
    """Gives each fill that fits closely round some words to those words, and returns the ink without it."""
    fills = [mark for mark in ink.painted if not mark.is_rule]
    level = [word for word in words if not word.angle and word.text != BLACKOUT] if fills else []
    if not level:
        return ink
    xs, ys = middles_of(as_array([word.box for word in level])).T
    tallest, used = _HIGHLIGHT_HEIGHTS[1] * max(word.size for word in level), set()
    for index, mark in enumerate(fills):
        box = mark.box
        if box.height > tallest or mark.color == WHITE:
            continue
        inside = np.flatnonzero((box.top < ys) & (ys < box.bottom) & (box.left < xs) & (xs < box.right))
        own = [level[number] for number in inside.tolist()]
        if (
            own
            and _hugs(box, own)
            and not any(o.color == mark.color and o.box.holds(box) for o in fills[:index])
        ):
            used.add(mark)
            for word in own:
                word.style = replace(word.style, highlight=mark.color)
    return ink._replace(painted=[mark for mark in ink.painted if mark not in used])


def _hugs(box: Box, words: list[Word]) -> bool:
    em, text = max(word.size for word in words), union(word.box for word in words)
    return (
        _HIGHLIGHT_HEIGHTS[0] < box.height / em < _HIGHLIGHT_HEIGHTS[1]
        and max(abs(text.left - box.left), abs(box.right - text.right)) < _HIGHLIGHT_OVERHANG * em
        and sum(word.box.width for word in words) > text.width / 2
    )


def marks_of(ink: Ink, taken: Sequence[Box], page: Box) -> list[Mark]:
    """Fills and then whole rules, but for those in `taken`. A scan's rules are black."""
    if not ink.painted and not ink.fills:
        inner = page.grown(-_RIM * min(page.width, page.height))  # outside which the paper's edge shows
        across = [
            r.widened(0, (_PEN - r.height) / 2)
            for r in ink.across
            if inner.top < r.top < r.bottom < inner.bottom
        ]
        down = [
            r.widened((_PEN - r.width) / 2, 0)
            for r in ink.down
            if inner.left < r.left < r.right < inner.right
        ]
        return _outside([Mark(rule) for rule in across + down], taken)
    fills: list[Mark] = []
    for mark in (mark for mark in ink.painted if not mark.is_rule):
        is_shown = mark.color != WHITE or any(other.box.share_in(mark.box) for other in fills)
        if is_shown and not (
            fills and fills[-1].color == mark.color and fills[-1].box.grown(1).holds(mark.box)
        ):
            fills.append(mark)
    rules = _whole(mark for mark in _uncovered_rules(ink.painted) if fills or mark.color != WHITE)
    return _outside(fills + rules, taken)[:_MOST_MARKS]


def blank_rule(blank: Box) -> Mark:
    """For the underscores that stood in it."""
    y = blank.bottom - _UNDERSCORE * blank.height
    return Mark(Box(*(round(side, 2) for side in (blank.left, y - _HAIRLINE, blank.right, y + _HAIRLINE))))


def _uncovered_rules(painted: Sequence[Mark]) -> list[Mark]:
    rules, fills = (
        [n for n, mark in enumerate(painted) if mark.is_rule == wanted] for wanted in (True, False)
    )
    covers = [painted[n].box.grown(-_HAIRLINE) for n in fills]
    is_covered = _holding([painted[n].box for n in rules], covers) & np.less.outer(rules, fills)
    return [painted[rules[n]] for n in np.flatnonzero(~is_covered.any(axis=1))]


def _holding(boxes: Sequence[Box], holders: Sequence[Box]) -> NDArray[np.bool_]:
    """A row for each box and a column for each holder."""
    (left, top, right, bottom), outer = as_array(boxes).T[..., None], as_array(holders).T
    return np.asarray((outer[0] <= left) & (outer[1] <= top) & (right <= outer[2]) & (bottom <= outer[3]))


def _whole(pieces: Iterable[Mark]) -> list[Mark]:
    lanes: dict[tuple[bool, int, int], list[Box]] = defaultdict(list)
    for box, color, _ in pieces:
        is_level = box.width >= box.height
        lanes[is_level, round(2 * (box.center_y if is_level else box.center_x)), color].append(box)
    rules = []
    for (is_level, _, color), boxes in lanes.items():
        runs: list[Box] = []
        for box in sorted(boxes, key=lambda box: box.left if is_level else box.top):
            if runs and runs[-1].distance(box) < _PIECE_GAP:
                runs[-1] = union([runs[-1], box])
            else:
                runs.append(box)
        rules += [
            Mark(run.widened(max(_HAIRLINE - run.width, 0) / 2, max(_HAIRLINE - run.height, 0) / 2), color)
            for run in runs
            if max(run.width, run.height) >= _SHORTEST
        ]
    return rules


def _outside(marks: list[Mark], taken: Sequence[Box]) -> list[Mark]:
    if marks and taken:
        marks = [marks[n] for n in np.flatnonzero(~_holding([m.box for m in marks], taken).any(axis=1))]
    return [mark._replace(box=Box(*[round(float(side), 2) for side in mark.box])) for mark in marks]
