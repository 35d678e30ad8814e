"""A table as a grid in which every slot is covered by exactly one cell."""

from dataclasses import dataclass

from pageloom.document.geometry import Box
from pageloom.document.text import Spans, is_number, plain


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

    @property
    def text(self) -> str:
        return plain(self.spans)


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
        count += 1
    return count
