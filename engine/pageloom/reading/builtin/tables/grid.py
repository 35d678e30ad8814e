"""Builds a table's cells, with their spans, from its segments and rules."""

from bisect import bisect
from collections import defaultdict
from dataclasses import replace

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.document.model.table import Table, are_bold, has_cents
from pageloom.document.model.text import is_number, is_right_to_left
from pageloom.reading.builtin.ink.marks import Ink, transposed
from pageloom.reading.builtin.layout_model.facts import Floats, as_array, middles_of
from pageloom.reading.builtin.layout_model.network import CellTrait, Relation
from pageloom.reading.builtin.layout_model.prediction import Prediction
from pageloom.reading.builtin.lines import Line
from pageloom.reading.builtin.tables.cuts import Axis, Cut, cut_along, cuts_of
from pageloom.reading.builtin.tables.slots import Slots
from pageloom.reading.builtin.tables.spans import (
    join_cut_cells,
    merge_across_missing_rules,
    place_segments,
    spread_spanning_cells,
)

_MOST_HEADER_ROWS = 5
_MOST_SLOTS = 5  # for each segment, where no rules are drawn
_SPACE = 0.7  # ems: the widest, in a fixed-pitch font
_LEAST_RULED_ROWS = 3  # of a full grid


def build_table(segments: list[Line], prediction: Prediction, box: Box, ink: Ink) -> Table | None:
    """Cells are in the view's units, on page 0. None for labels that are merely scattered."""
    boxes, em = as_array([each.box for each in segments]), float(np.median([each.size for each in segments]))
    odds, traits, near = prediction.odds.T, prediction.traits.T, box.grown(em)
    across, down = ([rule for rule in rules if not near.distance(rule)] for rules in (ink.across, ink.down))
    upright, level = ([transposed(rule) for rule in rules] for rules in (down, across))
    by_rows = Axis(box, boxes, traits[CellTrait.SPANS_ROWS], odds[Relation.ROW], across, down)
    by_columns = Axis(
        transposed(box),
        boxes[:, [1, 0, 3, 2]],
        traits[CellTrait.SPANS_COLUMNS],
        odds[Relation.COLUMN],
        upright,
        level,
    )
    rows, columns = (cuts_of(axis, prediction.pairs, em) for axis in (by_rows, by_columns))
    columns = _without_idle(columns, rows, boxes)
    columns = _without_spaces(columns, rows, segments)
    rows = _without_wrapped_lines(rows, columns, segments)
    if sum(not cut.stretches for cut in rows) * sum(not cut.stretches for cut in columns) > _MOST_SLOTS * len(
        segments
    ):
        return None
    ys, xs = ([cut.position for cut in cuts] for cuts in (rows, columns))
    slots = Slots([box.top, *ys, box.bottom], [box.left, *xs, box.right])
    homes = [(bisect(ys, each.box.center_y), bisect(xs, each.box.center_x)) for each in segments]
    place_segments(slots, segments, homes, traits[CellTrait.SPANS_COLUMNS].tolist())
    is_header = (np.bincount([row for row, _ in homes], traits[CellTrait.HEADER], slots.height) > 0).tolist()
    outer = [cut_along(x, upright, em) for x in (box.left, box.right)]
    join_cut_cells(slots, homes, prediction, rows)
    merge_across_missing_rules(slots, rows, columns, outer, is_header)
    spread_spanning_cells(slots, homes, prediction, rows, columns)
    cells = slots.cells()
    if is_right_to_left(segment.text for segment in segments):
        width = Table(cells).column_count
        mirrored = (replace(cell, column=width - cell.column - cell.column_span) for cell in cells)
        cells = tuple(sorted(mirrored, key=lambda cell: (cell.row, cell.column)))
    return Table(
        cells,
        _header_rows(Table(cells), boxes[:, 1::2].mean(axis=1).tolist(), traits[CellTrait.HEADER].tolist()),
    )


def _without_idle(columns: list[Cut], rows: list[Cut], boxes: Floats) -> list[Cut]:
    """A drawn cut needs text in the columns on both its sides. Any other needs more than one stray cell."""
    middles = middles_of(boxes).T
    places = (
        np.searchsorted([cut.position for cut in cuts], each).tolist()
        for cuts, each in zip((columns, rows), middles, strict=True)
    )
    filled: dict[int, set[int]] = defaultdict(set)  # the rows of each column
    for column, row in zip(*places, strict=True):
        filled[column].add(row)
    kept, before, last = [], set[int](), max(filled)
    for number, cut in enumerate(columns[:last]):
        before |= filled[number]
        if before and (
            cut.stretches
            or not filled[number + 1]
            or before & filled[number + 1]
            or len(before) > 1 < len(filled[number + 1])
        ):
            kept.append(cut)
            before = set()
    return kept


def _without_spaces(columns: list[Cut], rows: list[Cut], segments: list[Line]) -> list[Cut]:
    """The groups of account numbers line up too, with no header and one typed space before each."""
    xs, first_row = [cut.position for cut in columns], rows[0].position if rows else 0
    headed = {bisect(xs, x) for each in segments if each.box.center_y < first_row for x in each.box[::2]}
    if len(headed) > len(columns):
        return columns
    ends = {(round(each.baseline), bisect(xs, each.box.center_x)): each.box.right for each in segments}
    apart = set()
    for each in segments:
        column = bisect(xs, each.box.center_x)
        gap = each.box.left - ends.get((round(each.baseline), column - 1), -np.inf)
        if each.box.center_y > first_row and not (each.words[0].space_is_typed and gap < _SPACE * each.size):
            apart.add(column)
    return [cut for column, cut in enumerate(columns, 1) if cut.stretches or column in apart]


def _without_wrapped_lines(rows: list[Cut], columns: list[Cut], segments: list[Line]) -> list[Cut]:
    """In a full grid, a line with no rule above it starts a row only with a name or an amount of its own."""
    if sum(bool(cut.stretches) for cut in rows) < _LEAST_RULED_ROWS:
        return rows
    ys, xs = ([cut.position for cut in cuts] for cuts in (rows, columns))
    filled: dict[int, dict[int, str]] = defaultdict(dict)
    for segment in segments:
        filled[bisect(ys, segment.box.center_y)].setdefault(bisect(xs, segment.box.center_x), segment.text)
    kept, above = [], filled[0]
    for row, cut in enumerate(rows, 1):
        below = filled[row]
        is_walled = any(wall.cover(cut.position - 1, cut.position + 1) for wall in columns)
        is_named = min(below, default=0) <= min(above, default=0)
        has_amount = any(
            is_number(text) and is_number(above.get(column, "")) for column, text in below.items()
        )
        if cut.stretches or not is_walled or is_named or has_amount:
            kept.append(cut)
            above = {}
        above = below | above
    return kept


def _header_rows(table: Table, heights: list[float], odds: list[float]) -> int:
    """Down to the first row that the network takes for none. No cell reaches from them into the body."""
    count, rows = 0, table.rows()
    for number, cells in enumerate(rows[: min(_MOST_HEADER_ROWS, len(rows) - 1)], 1):
        top, bottom = cells[0].box.top, min(cell.box.bottom for cell in cells)
        if sum(each for height, each in zip(heights, odds, strict=True) if top <= height < bottom) < 0:
            break
        # As a header, a row of data would be dropped if it recurred overleaf.
        if any(has_cents(cell) and not are_bold([cell]) for cell in cells):
            break
        if all(cell.row + cell.row_span <= number for row in rows[:number] for cell in row):
            count = number
    return count
