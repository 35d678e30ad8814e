"""Puts segments into a table's slots, and merges the slots that are one cell."""

from bisect import bisect
from collections import defaultdict
from itertools import product

import numpy as np

from pageloom.document.model.text import is_number
from pageloom.reading.builtin.layout_model.facts import Floats
from pageloom.reading.builtin.layout_model.network import CellTrait, Relation
from pageloom.reading.builtin.layout_model.prediction import Prediction
from pageloom.reading.builtin.lines import Line, Word
from pageloom.reading.builtin.tables.cuts import Cut
from pageloom.reading.builtin.tables.slots import Area, Slot, Slots

_OVERHANG = 0.4  # ems by which text may reach into the next column
_DRAWN_SHARE = 0.4  # of a cell's side
_FLUSH, _LEAST_FLUSH = 0.04, 3  # ems between the starts of a column's cells, and how many of them
_LIKELY = 1.0  # log odds


def place_segments(slots: Slots, segments: list[Line], homes: list[Slot], spanning: list[float]) -> None:
    """One that runs across a cut is cut there if it is the text of two cells, and else spans them."""
    xs, crossing = slots.xs[1:-1], []
    starts = np.sort([segment.box.left for segment in segments])
    in_row = np.bincount([row for row, _ in homes])
    for segment, (row, column), odds in zip(segments, homes, spanning, strict=True):
        slack = min(_OVERHANG * segment.size, segment.box.width / 2)
        first, last = bisect(xs, segment.box.left + slack), bisect(xs, segment.box.right - slack)
        pieces = _cut_at(segment, xs) if first < last else {}
        are_numbers = row and all(is_number(piece.text) for piece in list(pieces.values())[1:])
        is_crowded = odds < -_LIKELY and in_row[row] > 1 and not column == first == 0
        are_cells = in_row[row] > 1 and all(_is_flush(piece, starts) for piece in list(pieces.values())[1:])
        if len(pieces) > 1 and (are_numbers or is_crowded or are_cells):
            for own, piece in pieces.items():
                slots[row, own].segments.append(piece)
        else:
            slots[row, column].segments.append(segment)
            crossing += [((row, column), (row, end)) for end in (first, last) if first < last]
    for home, end in crossing:
        slots.spread(home, end)


def _is_flush(piece: Line, starts: Floats) -> bool:
    """With several other cells, as the words of a long note are only by chance."""
    first, end = np.searchsorted(starts, piece.box.left + _FLUSH * piece.size * np.array([-1, 1]))
    return bool(end - first >= _LEAST_FLUSH)


def _cut_at(segment: Line, cuts: list[float]) -> dict[int, Line]:
    pieces: dict[int, list[Word]] = defaultdict(list)
    for word in segment.words:
        slack = min(_OVERHANG * word.size, word.box.width / 2)
        if bisect(cuts, word.box.left + slack) != bisect(cuts, word.box.right - slack):
            return {}
        pieces[bisect(cuts, word.box.center_x)].append(word)
    is_spaced = all(words[0].spaced for words in list(pieces.values())[1:])
    return {column: Line(words) for column, words in pieces.items()} if is_spaced else {}


def join_cut_cells(slots: Slots, homes: list[Slot], prediction: Prediction, rows: list[Cut]) -> None:
    """The lines of a cell that spans rows may fall into several of them."""
    for a, b in prediction.pairs[prediction.odds[:, Relation.BLOCK] > 0].tolist():
        (upper, column), (lower, _) = sorted((homes[a], homes[b]))
        passed = rows[upper:lower]
        if not passed:
            continue
        spans = (
            all(cut.stretches for cut in passed) or prediction.traits[[a, b], CellTrait.SPANS_ROWS].max() > 0
        )
        if spans and all(cut.cover(*slots.xs[column : column + 2]) < _DRAWN_SHARE for cut in passed):
            slots.merge(homes[a], homes[b])


def merge_across_missing_rules(
    slots: Slots, rows: list[Cut], columns: list[Cut], outer: list[Cut], is_header: list[bool]
) -> None:
    """Where a rule that divides other cells is missing, the cells on its two sides are one."""
    xs, ys, sides = slots.xs, slots.ys, [outer[0], *columns, outer[1]]
    ruled = [
        (column, cut) for column, cut in enumerate(columns, 1) if cut.cover(ys[0], ys[-1]) > _DRAWN_SHARE
    ]
    for row, (column, cut) in product(range(slots.height), ruled):
        if cut.cover(ys[row] + 1, ys[row + 1] - 1) < _DRAWN_SHARE:
            left, right = slots[row, column - 1], slots[row, column]
            if not (left.segments and right.segments) or _run_together(left, right):
                slots.merge((row, column - 1), (row, column))
    for (row, cut), column in product(enumerate(rows, 1) if ruled else (), range(slots.width)):
        if cut.stretches and cut.cover(xs[column] + 1, xs[column + 1] - 1) < _DRAWN_SHARE:
            upper, lower = slots[row - 1, column], slots[row, column]
            is_walled = all(
                wall.cover(ys[row - 1], ys[row + 1]) > 2 * _DRAWN_SHARE for wall in sides[column : column + 2]
            )
            # Names or totals that stand outside the grid have no rules between them either.
            both = [area.segments[0] for area in (upper, lower) if area.segments]
            is_crossed = any(
                s.box.top + _OVERHANG * s.size < cut.position < s.box.bottom - _OVERHANG * s.size
                for s in both
            )
            if len(both) < 2 and (is_walled or is_header[row] or is_crossed):
                slots.merge((row - 1, column), (row, column))


def _run_together(left: Area, right: Area) -> bool:
    """As the parts of a note across the whole table do, and two amounts do not."""
    last, first = max(left.segments, key=lambda s: s.box.right), min(right.segments, key=lambda s: s.box.left)
    return first.box.left - last.box.right < _OVERHANG * first.size and not (
        is_number(last.text) and is_number(first.text)
    )


def spread_spanning_cells(
    slots: Slots, homes: list[Slot], prediction: Prediction, rows: list[Cut], columns: list[Cut]
) -> None:
    """As far as the neighbours that the network puts in their rows or columns, unless a rule is between."""
    traits = prediction.traits
    is_inner = np.array([column > 0 for _, column in homes])
    heads_group = (traits[:, CellTrait.SPANS_COLUMNS] > 0) & ((traits[:, CellTrait.HEADER] > 0) | is_inner)
    axes = (
        (1, heads_group, Relation.COLUMN, columns, slots.ys),
        (0, traits[:, CellTrait.SPANS_ROWS] > 0, Relation.ROW, rows, slots.xs),
    )
    for axis, spans, relation, cuts, edges in axes:
        linked = spans[prediction.pairs].any(axis=1) & (prediction.odds[:, relation] > 0)
        for a, b in prediction.pairs[linked].tolist():
            own, other = (a, b) if spans[a] else (b, a)
            home, reach = homes[own], homes[other][axis]
            lane = home[1 - axis]
            passed = cuts[min(home[axis], reach) : max(home[axis], reach)]
            if any(cut.cover(edges[lane] + 1, edges[lane + 1] - 1) > _DRAWN_SHARE for cut in passed):
                continue
            if not spans[other]:
                slots.spread(home, (home[0], reach) if axis else (reach, home[1]))
