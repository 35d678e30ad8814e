"""What the file states outranks the network: spaces, form fields, and tags that the page bears out."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.labels import TICK_BOXES
from pageloom.document.model.text import is_number
from pageloom.reading.builtin.layout_model.facts import Floats, Indices, as_array, middles_of
from pageloom.reading.builtin.layout_model.network import CellTrait, Relation, Role
from pageloom.reading.builtin.layout_model.prediction import CERTAIN, LIKELY, SUREST, Prediction
from pageloom.reading.builtin.lines import Line

_HINT = 2.5  # log odds. A tagged paragraph is often a line, or a whole page.
_LABEL_GAP, _CHOICE_GAP = 14.0, 6.0  # ems: after a colon, and between the choices of one question
_LONGEST_LABEL, _LABEL_PITCH = 32, 2.2  # characters, and ems from one label to the next
_LEAST_LIKENESS = 0.25  # to a table, in the network's eyes. Word tags the grids that only lay out a page too.
SPACE, _LEVEL = 0.55, 0.35  # ems: between words, and between their baselines
_SAME_LINE = 0.6  # ems between the middles of a label and its answer
_OVERLAP = 0.4  # ems by which the texts of two rows may overlap


def heed_what_is_stated(prediction: Prediction, segments: list[Line], answer_places: list[Box]) -> None:
    tags = np.array([segment.words[0].tags[1:] for segment in segments])
    _heed_spaces(prediction, segments)
    _heed_colons(prediction, segments)
    if tags.any():
        _heed_tags(prediction, segments, tags)
    if answer_places or any(segment.text[0] in TICK_BOXES for segment in segments):
        _heed_answers(prediction, segments, as_array(answer_places))


def _heed_spaces(prediction: Prediction, segments: list[Line]) -> None:
    """Outside a table, words with no more than a space between them are read together."""
    left, top, right, bottom = as_array([segment.box for segment in segments])[prediction.pairs].T
    em = (bottom - top).min(axis=0)
    is_close = (left.max(axis=0) - right.min(axis=0) < SPACE * em) & (np.ptp(bottom, axis=0) < _LEVEL * em)
    prediction.odds[is_close, Relation.BLOCK] = CERTAIN


def _heed_colons(prediction: Prediction, segments: list[Line]) -> None:
    """Short labels with colons, one under the other, each go with what is to their right."""
    is_label = np.array([each.text[-1] in ":：" and len(each.text) < _LONGEST_LABEL for each in segments])
    is_label &= prediction.roles[:, Role.CELL] < LIKELY
    if is_label.sum() < 2:
        return
    left, top, right, bottom = as_array([segment.box for segment in segments])[prediction.pairs].T
    em, (first, second) = (bottom - top).min(axis=0), prediction.pairs.T
    is_level = np.ptp(top + bottom, axis=0) / 2 < _SAME_LINE * em
    are_stacked = is_label[first] & is_label[second] & ~is_level & (np.ptp(top, axis=0) < _LABEL_PITCH * em)
    are_stacked &= np.minimum(np.ptp(left, axis=0), np.ptp(right, axis=0)) < SPACE * em
    prediction.odds[are_stacked, Relation.BLOCK] = -CERTAIN
    gaps = left.max(axis=0) - right.min(axis=0)
    on_left = np.where(left[0] < left[1], first, second)
    for label in np.unique(prediction.pairs[are_stacked]).tolist():
        if len(beside := np.flatnonzero(is_level & (on_left == label))):
            number = beside[gaps[beside].argmin()]
            value = first[number] + second[number] - label
            if (
                gaps[number] < _LABEL_GAP * em[number]
                and not is_label[value]
                and prediction.roles[value, Role.CELL] < LIKELY
            ):
                prediction.odds[number, Relation.BLOCK] = CERTAIN
                prediction.roles[[label, value]] = np.eye(len(Role))[[Role.LABEL, Role.VALUE]]


def _heed_tags(prediction: Prediction, segments: list[Line], tags: Indices) -> None:
    blocks, items, tables, rows, cells = tags.T
    first, second = prediction.pairs.T
    odds = prediction.odds.T
    is_tagged = (blocks[first] > 0) & (blocks[second] > 0) & (tables[first] == 0) & (tables[second] == 0)
    odds[Relation.BLOCK] += _HINT * (is_tagged & (blocks[first] == blocks[second]))
    odds[Relation.BLOCK] -= _HINT * (
        (items[first] != items[second]) & (items[first] > 0) & (items[second] > 0)
    )
    odds[Relation.FLOW] += _HINT * (
        is_tagged & (abs(blocks[first] - blocks[second]) == 1) & (odds[Relation.FLOW] > -_HINT)
    )
    is_amount = np.array([is_number(segment.text) for segment in segments])
    for table in np.unique(tables[tables > 0]):
        own = tables == table
        members = np.flatnonzero(own)
        if prediction.roles[own, Role.CELL].mean() < _LEAST_LIKENESS or not _is_borne_out(
            members, segments, rows, cells
        ):
            continue
        prediction.roles[own] = np.eye(len(Role))[Role.CELL]
        inside, is_plain = own[first] & own[second], prediction.traits[:, CellTrait.SPANS_ROWS] < 0
        odds[Relation.TABLE][inside] = SUREST
        same_row, same_cell = rows[first] == rows[second], cells[first] == cells[second]
        # A template may have all its items in one tagged row, with their amounts stacked in a cell.
        stacked = rows[first][inside & same_cell & is_amount[first] & is_amount[second]]
        asked = inside & is_plain[first] & is_plain[second] & ~(same_row & np.isin(rows[first], stacked))
        odds[Relation.ROW][asked] = np.where(same_row, SUREST, -SUREST)[asked]
        odds[Relation.COLUMN][inside & same_row] += (
            np.where(same_cell, SUREST, -SUREST)[inside & same_row] / 2
        )


def _is_borne_out(members: Indices, segments: list[Line], rows: Indices, cells: Indices) -> bool:
    """It has several rows of several cells, and they are printed one under the other."""
    by_row = defaultdict(list)
    for index in members.tolist():
        by_row[rows[index]].append(index)
    tops = [union(segments[index].box for index in own).top for _, own in sorted(by_row.items())]
    in_order = sum(lower > upper - _OVERLAP * segments[members[0]].size for upper, lower in pairwise(tops))
    return sum(len(set(cells[own])) > 1 for own in by_row.values()) > 1 and in_order == len(tops) - 1


def _heed_answers(prediction: Prediction, segments: list[Line], places: Floats) -> None:
    """A segment that starts in a field or a blank, or with a tick box, goes with the label on its left."""
    starts = as_array([segment.words[0].box for segment in segments])
    middles = middles_of(starts)
    lefts = np.full(len(segments), np.nan)  # of the place that each one is in
    for place in places:
        lefts[((place[:2] <= middles) & (middles <= place[2:])).all(axis=1)] = place[0]
    is_cell = prediction.roles[:, Role.CELL] > LIKELY
    ems = (starts[:, 3] - starts[:, 1])[prediction.pairs].max(axis=1)
    level = np.ptp(middles[prediction.pairs, 1], axis=1) < _SAME_LINE * ems
    nearest: dict[int, tuple[float, int, int]] = {}  # for each segment, of those on its left
    for number in np.flatnonzero(level & ~is_cell[prediction.pairs].any(axis=1)).tolist():
        label, answer = sorted(prediction.pairs[number].tolist(), key=lambda index: starts[index, 0])
        nearest[answer] = max(nearest.get(answer, (0, 0, 0)), (segments[label].box.right, label, number))
    for answer, (right, label, number) in nearest.items():
        gap = (np.fmin(segments[answer].box.left, lefts[answer]) - right) / segments[label].size
        if _is_label_of(segments[label], segments[answer], gap, *~np.isnan(lefts[[label, answer]])):
            prediction.odds[number, Relation.BLOCK] = CERTAIN
            prediction.roles[answer] = np.eye(len(Role))[Role.VALUE]
            if (
                not np.isnan(lefts[answer])
                and segments[label].text[0] not in TICK_BOXES
                and prediction.roles[label, Role.LIST_ITEM] < LIKELY
            ):
                prediction.roles[label] = np.eye(len(Role))[Role.LABEL]


def _is_label_of(label: Line, answer: Line, gap: float, label_is_placed: bool, is_placed: bool) -> bool:
    if answer.text[0] in TICK_BOXES:
        return gap < (_LABEL_GAP if label.text[-1] in ":：?？" else _CHOICE_GAP)
    if label.words[-1].text in TICK_BOXES or (not is_placed and label.text[0] in TICK_BOXES):
        return gap < _CHOICE_GAP / 2
    return (
        is_placed
        and not label_is_placed
        and gap < (_LABEL_GAP if label.text[-1] in ":：" else _CHOICE_GAP / 2)
    )
