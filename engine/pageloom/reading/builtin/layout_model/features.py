"""The network's input. A change here needs a network that was trained with it."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from pageloom.reading.builtin.layout_model.facts import Floats, Indices, PageFacts, Trait, middles_of
from pageloom.reading.builtin.layout_model.neighbours import Side, batches, neighbours_of
from pageloom.reading.builtin.layout_model.wording import wording

_FAR = np.float32(1e4)  # points: as far as a rule or a picture that is not there


class Graph(NamedTuple):
    segments: Floats  # segment, feature
    links: Floats  # segment, side, feature
    neighbours: Indices  # segment, side


def graph_of(facts: PageFacts) -> Graph:
    neighbours, aligned = neighbours_of(facts)
    worded, first_words = wording(facts.texts)
    walls = [
        *_walls(facts.boxes, facts.across),
        *_walls(facts.boxes[:, [1, 0, 3, 2]], facts.down[:, [1, 0, 3, 2]]),
        *_walls(facts.boxes, facts.pictures),
        *_walls(facts.boxes[:, [1, 0, 3, 2]], facts.pictures[:, [1, 0, 3, 2]]),
    ]
    em = facts.sizes[:, None]
    around = [np.where(wall[:, :1] < _FAR, _lengths(wall / em), 0) for wall in walls]
    around += [wall[:, :1] < _FAR for wall in walls]
    own = np.stack([*_place(facts), *_type(facts), *_in_picture(facts)], axis=1)
    segments = np.concatenate(
        [worded, facts.traits, np.log(np.maximum(aligned, 1)) / 2, own, *around], axis=1
    )
    links = _links(facts, neighbours, [wall[:, :1] for wall in walls], first_words)
    return Graph(segments.astype(np.float32), links, neighbours)


def _lengths(ems: NDArray[Any]) -> Floats:
    """Fine near zero, and coarse far from it."""
    return np.asarray(np.arcsinh(2 * ems) / 2.5, np.float32)


def _walls(boxes: Floats, marks: Floats) -> list[Floats]:
    """The nearest mark above and below: how far it is from the middle, and juts out on each side."""
    found = [np.full((len(boxes), 3), _FAR) for _ in range(2)]
    for batch in batches(len(boxes)) if len(marks) else ():
        left, top, right, bottom = boxes[batch].T[:, :, None]
        shared = np.minimum(right, marks[:, 2]) - np.maximum(left, marks[:, 0])
        is_over, middle = shared > 0.4 * np.minimum(right - left, 3 * (bottom - top)), (top + bottom) / 2
        for wall, distance in zip(found, (middle - marks[:, 3], marks[:, 1] - middle), strict=True):
            distances = np.where(is_over & (distance > 0), distance, _FAR)
            nearest = marks[distances.argmin(axis=1)]
            wall[batch, 0] = distances.min(axis=1)
            wall[batch, 1], wall[batch, 2] = left[:, 0] - nearest[:, 0], nearest[:, 2] - right[:, 0]
    return found


def _place(facts: PageFacts) -> list[NDArray[Any]]:
    left, top, right, bottom = facts.boxes.T
    em, width, height = facts.sizes, facts.width, facts.height
    to_text = (left - left.min(), right.max() - right, top - top.min(), bottom.max() - bottom)
    return [
        *(left / width, right / width, top / height),
        *(_lengths(length / em) for length in (*to_text, right - left)),
        _lengths(top / height * 20),
        _lengths((height - bottom) / height * 20),
        _lengths((left + right - left.min() - right.max()) / 2 / em),
        _lengths((left + right - width) / 2 / em),
        np.full(len(em), width > height),
        np.full(len(em), facts.ranks is None),
        np.full(len(em), np.log(len(em)) / 5),
    ]


def _type(facts: PageFacts) -> list[NDArray[Any]]:
    """How a segment is set, against the rest of the page."""
    sizes, weights = facts.sizes, (facts.boxes[:, 2] - facts.boxes[:, 0]) / facts.sizes + 0.1
    weights /= weights.sum()
    order = np.argsort(sizes, kind="stable")
    body = sizes[order[np.searchsorted(weights[order].cumsum(), 0.5)]]
    is_bold = facts.traits[:, Trait.BOLD] > 0.5

    def share(keys: NDArray[Any]) -> NDArray[Any]:
        groups = np.unique(keys, return_inverse=True)[1]
        return np.sqrt(np.bincount(groups, weights)[groups])

    channels = np.stack([(facts.colors >> shift) & 0xFF for shift in (0, 8, 16)]) / 255
    size_class = np.round(np.log(sizes / body) * 14)
    return [
        2 * np.log(sizes / body),
        np.tanh(10 * np.log(sizes / body)),
        np.log(sizes / sizes.max()),
        np.log(sizes / min(facts.width, facts.height) * 60),
        *(share(keys) for keys in (size_class, is_bold, facts.fonts, facts.colors)),
        share(((size_class * 2 + is_bold) * 64 + facts.fonts) * 2**24 + facts.colors),
        channels.min(axis=0),
        np.ptp(channels, axis=0),
        np.full(len(sizes), weights @ facts.traits[:, Trait.MONO]),
    ]


def _in_picture(facts: PageFacts) -> list[NDArray[Any]]:
    """Of the smallest picture that a segment lies on: its size, and how much of it is text."""
    found = np.zeros((3, len(facts.boxes)), np.float32)
    middles = middles_of(facts.boxes)
    areas = (facts.boxes[:, 2:] - facts.boxes[:, :2]).prod(axis=1)
    for picture in facts.pictures:  # the largest first
        inside = ((picture[:2] < middles) & (middles < picture[2:])).all(axis=1)
        if inside.any():
            area = (picture[2:] - picture[:2]).prod()
            found[:, inside] = [
                [1],
                [np.sqrt(area / facts.width / facts.height)],
                [min(3 * areas[inside].sum() / area, 2)],
            ]
    return list(found)


def _links(facts: PageFacts, neighbours: Indices, walls: list[Floats], first_words: Floats) -> Floats:
    exists = neighbours != np.arange(len(neighbours))[:, None]
    left, top, right, bottom = facts.boxes.T[:, :, None]
    lefts, tops, rights, bottoms = facts.boxes.T[:, neighbours]
    sizes = facts.sizes[neighbours]
    em = np.minimum(sizes, facts.sizes[:, None])
    shift_x, shift_y = (lefts + rights - left - right) / 2, (tops + bottoms - top - bottom) / 2
    offsets = np.stack([lefts - left, rights - right, shift_x, shift_y, bottoms - bottom]) / em
    gaps = np.stack([np.maximum(lefts - right, left - rights), np.maximum(tops - bottom, top - bottoms)]) / em
    steps = np.abs(offsets[3])
    stacked = steps[:, Side.DOWN][exists[:, Side.DOWN]]
    leading = np.partition(stacked, len(stacked) // 4)[len(stacked) // 4] if len(stacked) else 1.2
    # Whether the first word below would have had room on this line.
    edge = np.maximum(np.maximum(rights, right), rights[:, [Side.UP]])
    room = (edge - right - (first_words * (right - left)[:, 0])[neighbours]) / em

    def parted(before: Floats, after: Floats, shift: Floats) -> NDArray[np.bool_]:
        return np.where(shift < 0, before, after) < np.abs(shift)

    def same(values: NDArray[Any]) -> NDArray[np.bool_]:
        return np.asarray(values[neighbours] == values[:, None])

    ranks = np.zeros(len(left)) if facts.ranks is None else facts.ranks
    later = ranks[neighbours] - ranks[:, None]
    shades = facts.traits[:, Trait.DARKNESS]
    features = [
        exists,
        *_lengths(offsets),
        *np.exp(-6 * np.abs(offsets)),
        *_lengths(gaps),
        _lengths(room),
        np.tanh(2 * (steps - leading)),
        np.tanh(3 * (steps - steps[:, [Side.UP]])) * exists[:, [Side.UP]],
        np.tanh(6 * np.log(sizes / facts.sizes[:, None])),
        same(facts.fonts),
        same(facts.colors),
        same(facts.traits[:, Trait.BOLD] > 0.5),
        np.tanh(30 * np.abs(shades[neighbours] - shades[:, None])),
        parted(walls[0], walls[1], shift_y),
        parted(walls[1][neighbours, 0], walls[0][neighbours, 0], shift_y),
        parted(walls[2], walls[3], shift_x),
        parted(walls[3][neighbours, 0], walls[2][neighbours, 0], shift_x),
        parted(walls[4], walls[5], shift_y) | parted(walls[6], walls[7], shift_x),
        _lengths(later),
        np.abs(later) == 1,
    ]
    stack = np.array(features, np.float32) * exists
    return np.ascontiguousarray(stack.transpose(1, 2, 0))
