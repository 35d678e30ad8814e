"""Each segment's nearest neighbours on every side, in time that grows with their number alone."""

from collections.abc import Iterator
from enum import IntEnum, auto

import numpy as np

from pageloom.reading.builtin.layout_model.facts import Floats, Indices, PageFacts

_BATCH, _REACH = 96, 160  # segments: looked at together, and searched above and below those
_LEVEL_SHARE = 0.35  # of the lower one's height that two segments on one line have in common
_NOWHERE = np.float32(1e6)
_STEEPNESS = 3  # a step up or down counts as this many to the side
_TIE_BREAK = 0.006  # likewise, in choosing the first or last of the segments on one line
_ALIGNED = 0.12  # ems


class Side(IntEnum):
    LEFT = 0
    RIGHT = auto()
    UP = auto()  # the leftmost, where several stand straight above
    UP_LAST = auto()
    DOWN = auto()
    DOWN_LAST = auto()
    UP_LEFT = auto()
    UP_RIGHT = auto()
    DOWN_LEFT = auto()
    DOWN_RIGHT = auto()
    BEFORE = auto()  # in the file
    AFTER = auto()
    FAR_LEFT = auto()  # three steps away
    FAR_RIGHT = auto()
    FAR_UP = auto()
    FAR_DOWN = auto()


NEAR_SIDES = Side.FAR_LEFT.value  # how many of them the network judges


def batches(count: int) -> Iterator[slice]:
    return (slice(start, min(start + _BATCH, count)) for start in range(0, count, _BATCH))


def neighbours_of(facts: PageFacts) -> tuple[Indices, Floats]:
    """On each side the neighbour, or else the segment itself; and how many line up with it in each way."""
    count = len(facts.boxes)
    own = np.arange(count)
    found, aligned = np.repeat(own[:, None], len(Side), axis=1), np.zeros((count, 4), np.float32)
    for batch in batches(count):
        start = max(batch.start - _REACH, 0)
        left, top, right, bottom = facts.boxes[batch].T[:, :, None]
        lefts, tops, rights, bottoms = np.ascontiguousarray(facts.boxes[start : batch.stop + _REACH].T)
        gap_x = np.maximum(lefts - right, left - rights)
        gap_y = np.maximum(tops - bottom, top - bottoms)
        shift_x, shift_y = (lefts + rights) - (left + right), (tops + bottoms) - (top + bottom)
        is_level = gap_y < -_LEVEL_SHARE * np.minimum(bottoms - tops, bottom - top)
        is_over, is_right, is_left = gap_x < 0, shift_x > 0, shift_x < 0
        is_up, is_down = ~is_level & (shift_y < 0), ~is_level & (shift_y > 0)
        beside = gap_x + np.abs(shift_y) * _STEEPNESS
        first, last = gap_y + _TIE_BREAK * lefts, gap_y - _TIE_BREAK * rights
        slanted = np.where(is_over, _NOWHERE, gap_x + _STEEPNESS * gap_y)
        above, below = is_over & is_up, is_over & is_down
        searches = (
            (is_level & is_left, beside),
            (is_level & is_right, beside),
            *((side, distance) for side in (above, below) for distance in (first, last)),
            *((height & side, slanted) for height in (is_up, is_down) for side in (is_left, is_right)),
        )
        rows = np.arange(len(left))
        for side, (allowed, distance) in enumerate(searches):
            distances = np.where(allowed, distance, _NOWHERE)
            nearest = distances.argmin(axis=1)
            found[batch, side] = np.where(distances[rows, nearest] < _NOWHERE, nearest + start, own[batch])
        slack = _ALIGNED * facts.sizes[batch, None]
        for column, offset in enumerate((lefts - left, rights - right, shift_x / 2)):
            aligned[batch, column] = (np.abs(offset) < slack).sum(axis=1)
        aligned[batch, 3] = is_level.sum(axis=1)
    if facts.ranks is not None:
        order = np.argsort(facts.ranks)
        found[order[1:], Side.BEFORE], found[order[:-1], Side.AFTER] = order[:-1], order[1:]
    for far, side in enumerate((Side.LEFT, Side.RIGHT, Side.UP, Side.DOWN), NEAR_SIDES):
        step = found[:, side]
        found[:, far] = step[step[step]]
    return found, aligned
