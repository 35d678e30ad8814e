"""A table as a grid in which every slot is covered by exactly one cell."""

from dataclasses import dataclass

from pageloom.document.geometry import Box
from pageloom.document.text import Spans, plain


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
