"""One grid from the parts of a table that page breaks divided."""

from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise

from pageloom.document.model.geometry import Box
from pageloom.document.model.structure import TableJoin
from pageloom.document.model.table import Cell, Table


def merge_tables(first: Table, parts: Sequence[tuple[TableJoin, Table]]) -> Table:
    if not parts:
        return first
    widest = max((first, *(table for _, table in parts)), key=lambda table: table.column_count)
    by_hand = max((max(join.places) + 1 for join, _ in parts if join.places), default=0)
    if by_hand:  # its columns were counted in the first part
        widest = replace(
            first,
            cells=tuple(_moved_to(first, list(range(first.column_count)), max(by_hand, widest.column_count))),
        )
    cells, height = _in_step(widest if by_hand else first, widest), first.row_count
    for join, table in parts:
        own = (
            _moved_to(table, list(join.places), widest.column_count)
            if join.places
            else _in_step(table, widest)
        )
        lower = _without_rows(own, join.repeated_rows)
        if not lower:
            continue
        if join.cut_columns:
            lower = _rejoin_cut_cells(cells, height, lower, join.cut_columns)
        cells += [replace(cell, row=cell.row + height) for cell in lower]
        height = max(cell.row + cell.row_span for cell in cells)
    return Table(tuple(cells), first.header_rows)


def _in_step(table: Table, widest: Table) -> list[Cell]:
    """A column that is empty all down one page is not found there, so the others go by their places."""
    width = widest.column_count
    if table.column_count == width:
        return list(table.cells)
    ours, theirs = _extents(table), _extents(widest)
    left, their_left = (min(cell.box.left for cell in each.cells) for each in (table, widest))
    shifts = (0, their_left - left)  # facing pages have different margins
    for shift in shifts if len(ours) == table.column_count and theirs else ():
        places = [
            max(theirs, key=lambda n: theirs[n].overlap_x(box.moved(shift, 0)))
            for _, box in sorted(ours.items())
        ]
        if all(a < b for a, b in pairwise(places)):
            return _moved_to(table, places, width)
    return _widened(table, width)


def _extents(table: Table) -> dict[int, Box]:
    return {cell.column: cell.box for cell in table.cells if cell.column_span == 1}


def _moved_to(table: Table, places: list[int], width: int) -> list[Cell]:
    cells = [
        replace(
            c,
            column=places[c.column],
            column_span=places[c.column + c.column_span - 1] - places[c.column] + 1,
        )
        for c in table.cells
    ]
    covered = {
        (c.row + down, c.column + across)
        for c in cells
        for down in range(c.row_span)
        for across in range(c.column_span)
    }
    beside = {cell.row + down: cell for cell in reversed(cells) for down in range(cell.row_span)}
    blanks = (
        Cell(row, column, (), cell.page, cell.box)
        for row, cell in beside.items()
        for column in range(width)
        if (row, column) not in covered
    )
    return sorted([*cells, *blanks], key=lambda cell: (cell.row, cell.column))


def _widened(table: Table, width: int) -> list[Cell]:
    own = table.column_count
    return [
        replace(cell, column_span=width - cell.column) if cell.column + cell.column_span == own else cell
        for cell in table.cells
    ]


def _without_rows(cells: list[Cell], count: int) -> list[Cell]:
    return [
        replace(cell, row=max(cell.row - count, 0), row_span=min(cell.row_span, end))
        for cell in cells
        if (end := cell.row + cell.row_span - count) > 0
    ]


def _rejoin_cut_cells(upper: list[Cell], height: int, lower: list[Cell], cut: tuple[int, ...]) -> list[Cell]:
    """Extend the cut cells of `upper` in place, and return what is left of `lower`."""
    above = {
        (cell.column, cell.column_span): index
        for index, cell in enumerate(upper)
        if cell.row + cell.row_span == height
    }
    first_row = [cell for cell in lower if cell.row == 0]
    fitting = [cell for cell in first_row if (cell.column, cell.column_span) in above]
    # When nothing else stands in the lower row, it was only the rest of the upper one.
    same_row = fitting == first_row and all(cell.column in cut or not cell.spans for cell in first_row)
    absorbed = [cell for cell in fitting if same_row or cell.column in cut]
    for cell in absorbed:
        index = above[cell.column, cell.column_span]
        upper[index] = upper[index].continued_by(cell, cell.row_span - same_row)
    return [replace(cell, row=cell.row - same_row) for cell in lower if cell.row or cell not in absorbed]
