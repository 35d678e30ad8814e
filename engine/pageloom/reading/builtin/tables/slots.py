"""A table's slots, and the rectangles into which they are merged."""

from dataclasses import dataclass, field
from itertools import product

from pageloom import limits
from pageloom.document.model.geometry import Box
from pageloom.document.model.table import Cell
from pageloom.messages import Code
from pageloom.reading.builtin.blocks.inline import flowing_text
from pageloom.reading.builtin.blocks.phrases import printed_lines
from pageloom.reading.builtin.lines import Line, group_rows

Slot = tuple[int, int]  # row and column


@dataclass(eq=False, slots=True)
class Area:
    """The ends are exclusive."""

    row: int
    column: int
    row_end: int
    column_end: int
    segments: list[Line] = field(default_factory=list)


class Slots:
    def __init__(self, ys: list[float], xs: list[float]) -> None:
        """The edges of the rows and of the columns, the outer ones too."""
        self.ys, self.xs, self.height, self.width = ys, xs, len(ys) - 1, len(xs) - 1
        limits.check(self.height * self.width, limits.TABLE_CELLS, Code.TABLE_TOO_LARGE)
        slots = product(range(self.height), range(self.width))
        self._areas = {(row, column): Area(row, column, row + 1, column + 1) for row, column in slots}

    def __getitem__(self, slot: Slot) -> Area:
        return self._areas[slot]

    def merge(self, first: Slot, second: Slot) -> None:
        """If their areas make a rectangle, with nothing but empty slots between them."""
        a, b = self[first], self[second]
        same_rows = (a.row, a.row_end) == (b.row, b.row_end)
        same_columns = (a.column, a.column_end) == (b.column, b.column_end)
        if a is b or not (same_rows or same_columns):
            return
        rows = range(min(a.row, b.row), max(a.row_end, b.row_end))
        columns = range(min(a.column, b.column), max(a.column_end, b.column_end))
        between = {self[slot] for slot in product(rows, columns)} - {a, b}
        if any(o.segments or (o.row_end - o.row, o.column_end - o.column) != (1, 1) for o in between):
            return
        a.row, a.row_end, a.column, a.column_end = rows.start, rows.stop, columns.start, columns.stop
        a.segments += b.segments
        for slot in product(rows, columns):
            self._areas[slot] = a

    def spread(self, home: Slot, end: Slot) -> None:
        """Along a row or a column, as far as the slots are empty."""
        slot, step = home, tuple((b > a) - (b < a) for a, b in zip(home, end, strict=True))
        while slot != end:
            slot = slot[0] + step[0], slot[1] + step[1]
            if self[slot] is not self[home] and self[slot].segments:
                return
            self.merge(home, slot)

    def cells(self) -> tuple[Cell, ...]:
        """In the view's units, on page 0. A cut at which no cell starts divides nothing."""
        areas = list(dict.fromkeys(self._areas.values()))
        rows, columns = (
            {start: number for number, start in enumerate(sorted(starts))}
            for starts in ({self.height, *(a.row for a in areas)}, {self.width, *(a.column for a in areas)})
        )
        return tuple(
            Cell(
                rows[area.row],
                columns[area.column],
                flowing_text(lines) if lines else (),
                0,
                Box(self.xs[area.column], self.ys[area.row], self.xs[area.column_end], self.ys[area.row_end]),
                rows[area.row_end] - rows[area.row],
                columns[area.column_end] - columns[area.column],
                printed_lines(lines),
            )
            for area in areas
            for lines in [group_rows(area.segments)]
        )
