"""A table as a grid in which every slot is covered by exactly one cell."""

import re
from collections.abc import Callable
from dataclasses import dataclass, replace
from enum import StrEnum

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import PrintedLine, continued
from pageloom.document.model.text import Spans, is_number, join_lines, plain, squeeze

_MOST_HEADER_ROWS = 5


class Form(StrEnum):
    """How a column's figures are meant."""

    TEXT = "text"
    POINT = "point"  # numbers with that decimal mark
    COMMA = "comma"
    DAY_FIRST = "day_first"  # dates
    MONTH_FIRST = "month_first"


@dataclass(frozen=True, slots=True)
class Cell:
    """A cell, placed by its top left slot. One cut by a page break has the place of its first part."""

    row: int
    column: int
    spans: Spans
    page: int
    box: Box
    row_span: int = 1
    column_span: int = 1
    lines: tuple[PrintedLine, ...] = ()
    form: Form | None = None  # as the user set it for its column

    @property
    def text(self) -> str:
        return plain(self.spans)

    def continued_by(self, rest: "Cell", rows: int) -> "Cell":
        spans, lines = join_lines(self.spans, rest.spans), continued(self.lines, rest.lines)
        return replace(self, spans=spans, lines=lines, row_span=self.row_span + rows)


@dataclass(frozen=True, slots=True)
class Table:
    cells: tuple[Cell, ...]
    header_rows: int = 0

    @property
    def row_count(self) -> int:
        return max(cell.row + cell.row_span for cell in self.cells)

    @property
    def column_count(self) -> int:
        return max(cell.column + cell.column_span for cell in self.cells)

    @property
    def is_right_to_left(self) -> bool:
        """Whether its first column is printed on the right."""
        first = self.visible_in(0)
        return first[0].box.left > first[-1].box.left

    def with_text(self, change: Callable[[Spans], Spans]) -> "Table":
        cells = (c if (spans := change(c.spans)) is c.spans else replace(c, spans=spans) for c in self.cells)
        return Table(tuple(cells), self.header_rows)

    def spread_over(self, page: int, box: Box) -> "Table":
        """For cells that have no box of their own: each gets an even share of the table's."""
        width, height = box.width / self.column_count, box.height / self.row_count
        slots = (Box(c.column, c.row, c.column + c.column_span, c.row + c.row_span) for c in self.cells)
        boxes = (slot.scaled(width, height).moved(box.left, box.top).clipped(box) for slot in slots)
        cells = (replace(cell, page=page, box=place) for cell, place in zip(self.cells, boxes, strict=True))
        return Table(tuple(cells), self.header_rows)

    def excerpt(self, rows: range, with_header: bool = True) -> "Table":
        """Those rows as a table of their own. A cell that reaches into them is cut to fit."""
        header = range(min(self.header_rows, rows.start) if with_header else 0)
        cells = [
            replace(cell, row=first - part.start + offset, row_span=end - first)
            for part, offset in ((header, 0), (rows, len(header)))
            for cell in self.cells
            if (first := max(cell.row, part.start)) < (end := min(cell.row + cell.row_span, part.stop))
        ]
        return Table(tuple(cells), len(header) + max(min(self.header_rows, rows.stop) - rows.start, 0))

    def rows(self) -> list[list[Cell]]:
        """For each row, the cells that start in it."""
        rows: list[list[Cell]] = [[] for _ in range(self.row_count)]
        for cell in sorted(self.cells, key=lambda cell: cell.column):
            rows[cell.row].append(cell)
        return rows

    def visible_in(self, row: int) -> list[Cell]:
        """The cells seen along a row, with those that reach in from above."""
        cells = (cell for cell in self.cells if cell.row <= row < cell.row + cell.row_span)
        return sorted(cells, key=lambda cell: cell.column)


def are_bold(cells: list[Cell]) -> bool:
    return all(span.bold for cell in cells for span in cell.spans if span.text.strip())


def has_cents(cell: Cell) -> bool:
    return is_number(cell.text) and re.search(r"[.,]\d\d\b", cell.text) is not None


def count_header_rows(table: Table) -> int:
    """The first row, unless it holds amounts, and any further rows under its spans."""
    rows = table.rows()
    amounts = [cell.text for cell in rows[0][1:] if is_number(cell.text)]
    only_years = all(text.isdecimal() and 1900 <= int(text) <= 2100 for text in amounts)
    if len(rows) == 1 or not (only_years or are_bold(rows[0])):
        return 0
    count = 1
    while count < min(len(rows) - 1, 4) and any(
        cell.row + cell.row_span > count or (cell.column and cell.column_span > 1 and cell.spans)
        for cell in table.visible_in(count - 1)
    ):
        if any(has_cents(cell) for cell in rows[count]):
            break
        count += 1
    return count


def repeated_rows(upper: Table, lower: Table) -> int:
    count = 0
    for above, below in zip(upper.rows()[:_MOST_HEADER_ROWS], lower.rows(), strict=False):
        ours, theirs = ([squeeze(cell.text) for cell in row if cell.spans] for row in (above, below))
        # Equal rows of data are no header, and must not be dropped.
        if (
            "".join(ours) != "".join(theirs)
            or not ours
            or (count >= upper.header_rows and has_amounts(below))
        ):
            break
        count += 1
    return count


def has_amounts(row: list[Cell]) -> bool:
    return any(is_number(cell.text) for cell in row)
