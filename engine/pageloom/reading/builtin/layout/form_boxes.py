"""The drawn boxes of a form, each of which holds a label with its value."""

from collections import defaultdict

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout_model.facts import Floats, as_array, middles_of
from pageloom.reading.builtin.layout_model.network import Relation, Role
from pageloom.reading.builtin.layout_model.prediction import CERTAIN
from pageloom.reading.builtin.lines import Line

_LEAST_BOXES = 4  # in one frame
_MOST_SEGMENTS, _MOST_RULES = 8, 600  # in a box, and on a page
_INDENT = 2.0  # ems
_LARGER = 1.08  # of a value's size against its label's


def heed_form_boxes(page: SegmentedPage) -> None:
    """Once the tables are taken. In such a box the value is set otherwise than the label above it."""
    if len(page.ink.across) + len(page.ink.down) > _MOST_RULES:
        return
    owners = np.full(len(page.segments), -1)
    for frame in page.frames:
        fields = [
            (members, count)
            for members in _boxed(page, frame)
            if len(members) <= _MOST_SEGMENTS
            and (count := _label_length([page.segments[n] for n in members]))
        ]
        for members, count in fields if len(fields) >= _LEAST_BOXES else ():
            owners[members] = members[0]
            page.prediction.roles[members[:count]] = np.eye(len(Role))[Role.LABEL]
            page.prediction.roles[members[count:]] = np.eye(len(Role))[Role.VALUE]
    first, second = owners[page.prediction.pairs].T
    asked = (first >= 0) | (second >= 0)
    page.prediction.odds[asked, Relation.BLOCK] = np.where(first == second, CERTAIN, -CERTAIN)[asked]


def _boxed(page: SegmentedPage, frame: Box) -> list[list[int]]:
    """The free segments that have the same rules around them."""
    members = page.inside(frame)
    members = members[page.is_free[members]]
    if len(members) < 2 * _LEAST_BOXES or not page.ink.across:
        return []
    middles = middles_of(page.boxes[members])
    sides = [
        *_nearest_rules(middles, as_array(page.ink.across)),
        *_nearest_rules(middles[:, ::-1], as_array(page.ink.down)[:, [1, 0, 3, 2]]),
    ]
    found = defaultdict(list)
    for member, around in zip(members.tolist(), np.round(sides).T.tolist(), strict=True):
        if np.isfinite(around[:2]).all():
            found[tuple(around)].append(member)
    # A label stands in its box's corner. Blanks to write on, one under the other, make no boxes.
    return [
        own
        for (_, _, left, _), own in found.items()
        if page.boxes[own[0], 0] - max(left, frame.left) < _INDENT * page.segments[own[0]].size
    ]


def _nearest_rules(points: Floats, rules: Floats) -> tuple[Floats, Floats]:
    """The heights of those above and below each point."""
    x, y, heights = points[:, :1], points[:, 1:], middles_of(rules)[:, 1]
    passes = (rules[:, 0] < x) & (x < rules[:, 2])
    return (
        np.where(passes & (heights < y), heights, -np.inf).max(axis=1),
        np.where(passes & (heights > y), heights, np.inf).min(axis=1),
    )


def _label_length(segments: list[Line]) -> int:
    """How many come before the first that is filled in, or 0 if none is."""
    label = max(segments[0].words, key=lambda word: len(word.text))
    for count, segment in enumerate(segments[1:], 1):
        value = segment.words[-1]
        is_larger = value.size > _LARGER * label.size
        is_typed_in = value.style.color != label.style.color or value.style.mono > label.style.mono
        if (is_larger or is_typed_in) and segment.box.center_y > segments[0].box.bottom:
            return count * any(any(map(str.isalpha, each.text)) for each in segments[:count])
    return 0
