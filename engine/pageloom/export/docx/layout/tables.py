"""A table with the widths, heights, borders, shading and alignment of its print."""

from collections import Counter, defaultdict
from collections.abc import Mapping
from dataclasses import replace
from itertools import pairwise

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.printing import Alignment, box_of, levelled, turned
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import Spans, is_number
from pageloom.export.docx.elements import (
    Element,
    Grid,
    GridCell,
    Paragraph,
    ParagraphFormat,
    Pitch,
    Row,
    paragraphs_in,
)
from pageloom.export.docx.layout.items import Item, PrintedPage
from pageloom.export.docx.layout.paragraphs import Room, Typist
from pageloom.export.docx.layout.ruling import Ruling
from pageloom.export.docx.layout.spacing import Spacing, Stack

TABLE_TEXT, TABLE_HEADING = "Table Text", "Table Heading"
_USUAL_PADDING, _SLACK = 5.4, 2.0  # points
_RIM = 0.5  # points inside a cell's side, which its text never passes
_NARROWEST = 3.0  # points, of a column
_SAME_EDGE, _SAME_MIDDLE = 1.0, 1.6  # points
_TALLEST_WHOLE = 200.0  # points, of a row that is not broken at a page's end
_EMPTY_PITCH = 11.0  # points


class TableSetter:
    """For one table, whose cells are in points."""

    def __init__(
        self, item: Item, pages: Mapping[int, PrintedPage], typist: Typist, spacing: Spacing
    ) -> None:
        assert item.table
        self._item, self._pages, self._typist, self._spacing = item, pages, typist, spacing
        self._table: Table = item.table
        self._right_to_left, self._count = item.table.is_right_to_left, item.table.column_count
        on_page = defaultdict(list)
        for cell in item.table.cells:
            on_page[cell.page].append(cell.box)
        self._bounds = {page: union(boxes) for page, boxes in on_page.items()}
        self._rulings = {page: Ruling(pages[page].marks, box) for page, box in self._bounds.items()}
        first = self._bounds[item.table.cells[0].page]
        # Facing pages have different margins.
        self._shifts = {
            page: first.left - box.left if abs(box.width - first.width) < _USUAL_PADDING else 0.0
            for page, box in self._bounds.items()
        }
        self._texts = {
            (cell.row, cell.column): box_of(cell.lines).moved(self._shifts[cell.page], 0)
            for cell in item.table.cells
            if cell.lines
        }
        self.overlays: list[Item] = []
        self._edges = self._column_edges()
        self._padding = self._side_padding()
        self._shared = self._shared_edges()

    def _sides(self, cell: Cell) -> tuple[int, int]:
        """The numbers of its edges, from the left."""
        start = self._count - cell.column - cell.column_span if self._right_to_left else cell.column
        return start, start + cell.column_span

    def _column_edges(self) -> list[float]:
        """Those of its first page, moved where the text of a later one would cross them."""
        edges: dict[int, float] = {}
        ends: dict[int, float] = {}
        starts: dict[int, float] = {}
        for cell in self._table.cells:
            (left, right), shift = self._sides(cell), self._shifts[cell.page]
            edges.setdefault(left, cell.box.left + shift)
            edges.setdefault(right, cell.box.right + shift)
            if text := self._texts.get((cell.row, cell.column)):
                starts[left] = min(starts.get(left, text.left), text.left)
                ends[right] = max(ends.get(right, text.right), text.right)
        placed: list[float] = []
        for number in range(self._count + 1):
            x = edges.get(number, placed[-1] if placed else 0.0)
            least, most = ends.get(number, -1e9), starts.get(number, 1e9)
            spare = min(_SLACK, (most - least) / 2)
            if least < most:
                x = min(max(x, least + spare), most - spare)
            placed.append(max(x, placed[-1] + _NARROWEST) if placed else x)
        return placed

    def _side_padding(self) -> float:
        """The most that leaves every text its place, and a little to spare."""
        padding = _USUAL_PADDING
        for cell in self._table.cells:
            if text := self._texts.get((cell.row, cell.column)):
                left, right = (self._edges[side] for side in self._sides(cell))
                before, after = text.left - left, right - text.right
                padding = min(padding, before + 0.3, after + 0.3, (before + after - 1) / 2)
        return max(round(padding, 1), 0.0)

    def _shared_edges(self) -> Counter[tuple[tuple[int, int], Alignment, int]]:
        shared: Counter[tuple[tuple[int, int], Alignment, int]] = Counter()
        for cell in self._table.cells:
            if text := self._texts.get((cell.row, cell.column)):
                shared.update((self._sides(cell), alignment, round(x)) for alignment, x in _holds(text))
        return shared

    def _alignment(self, cell: Cell, text: Box, room: Room) -> Alignment:
        """By the edge that most of its column shares, and failing that by the sides of the cell."""
        before, after = text.left - room.left, room.right - text.right
        if abs(before - after) < _SAME_MIDDLE < before:
            usual = Alignment.CENTER
        else:
            usual = Alignment.RIGHT if after < before - _SAME_EDGE or is_number(cell.text) else Alignment.LEFT
        sides = self._sides(cell)
        votes = {
            alignment: sum(self._shared[sides, alignment, round(x) + step] for step in (-1, 0, 1))
            for alignment, x in _holds(text)
        }
        best = max(votes, key=lambda alignment: (votes[alignment], alignment is usual))
        return Alignment.LEFT if votes[best] == 1 and before < _SAME_EDGE else best

    def grid(self, room: Room) -> tuple[Grid, dict[int, float]]:
        """With the height that it takes on each page. The marks that it draws leave their pages."""
        table, starting = self._table, self._table.rows()
        heights = _row_heights(starting)
        rows = [Row([], height, stays_whole=height < _TALLEST_WHOLE) for height in heights]
        taken: dict[int, float] = defaultdict(float)
        for number, cells in enumerate(starting):
            self._fill_row(rows[number : number + max((cell.row_span for cell in cells), default=1)], cells)
            if cells:
                taken[cells[0].page] += heights[number]
        for row in rows[: table.header_rows] if self._repeats_header() else ():
            row.repeats = True
        for page, ruling in self._rulings.items():
            gone = ruling.taken()
            self._pages[page].marks[:] = [mark for mark in self._pages[page].marks if mark not in gone]
        widths = [right - left for left, right in pairwise(self._edges)]
        indent = room.right - self._edges[-1] if self._right_to_left else self._edges[0] - room.left
        widths = widths[::-1] if self._right_to_left else widths
        return Grid(widths, rows, indent, self._padding, self._right_to_left, node=self._item.node), taken

    def _fill_row(self, rows: list[Row], cells: list[Cell]) -> None:
        """The first of the rows, and the others as far as its cells reach into them."""
        row, heights = rows[0], [each.height or 0 for each in rows]
        borders = [self._rulings[cell.page].borders(cell.box) for cell in cells]
        # A border adds its width to the row under it.
        rim = max((top.width * (1 + 2 * top.is_double) for top, *_ in borders if top), default=0)
        fits = {}
        for cell, (top, left, bottom, right) in zip(cells, borders, strict=True):
            left, right = (right, left) if self._right_to_left else (left, right)
            merge, shading = (
                "restart" if cell.row_span > 1 else None,
                self._rulings[cell.page].shading(cell.box),
            )
            made = GridCell(cell.column, [], cell.column_span, merge, (top, left, bottom, right), shading)
            fits[made] = self._fill(made, cell, sum(heights[: cell.row_span]) - rim, rim)
            for lower, height in zip(rows[1 : cell.row_span], heights[1:], strict=False):
                lower.cells.append(
                    replace(made, content=[self._empty(cell, height - _SLACK)], merge="continue")
                )
        level = [made for made in fits if not (made.merge or made.angle)]
        fullest = max(level, key=lambda made: fits[made][0], default=None) if rim else None
        for made, (excess, above, below) in fits.items():
            row.stays_whole &= excess < _EMPTY_PITCH  # or else a page break cut it
            if made is fullest:
                _prop(made, -excess)
            else:
                _align_vertically(made, above, below)
        row.cells = sorted([*row.cells, *fits], key=lambda made: made.column)
        row.height = max(heights[0] - rim, 1)

    def _repeats_header(self) -> bool:
        """Unless the print goes on overleaf without it. A repeated one is no part of the joined cells."""
        later = [b for b in self._item.node.blocks if b.page != self._item.page and b.page in self._bounds]
        return not later or any(
            self._bounds[b.page].top > b.box.top * self._pages[b.page].height + _SLACK for b in later
        )

    def _empty(self, cell: Cell, height: float) -> Paragraph:
        pitch = Pitch(_EMPTY_PITCH if height > _EMPTY_PITCH else max(int(height), 1), True)
        role = TABLE_HEADING if cell.row < self._table.header_rows else TABLE_TEXT
        return Paragraph(role, format=ParagraphFormat(0.0, 0.0, pitch))

    def _fill(self, made: GridCell, cell: Cell, height: float, rim: float) -> tuple[float, float, float]:
        """Returns by how much the paragraphs are taller than the cell, and the white above and below."""
        if not cell.lines:
            made.content = [self._empty(cell, height)]
            return min(_EMPTY_PITCH, int(height)) - height, 0.0, 0.0
        left, right = (self._edges[side] - self._shifts[cell.page] for side in self._sides(cell))
        box = Box(left, cell.box.top + rim, right, cell.box.top + rim + height)
        lines, text = cell.lines, self._texts[cell.row, cell.column]
        room = Room(left + self._padding, right - self._padding, max(self._padding - _RIM, 0))
        if all(phrase.angle in (90, -90) for line in lines for phrase in line):
            if not box.grown(_USUAL_PADDING).holds(ink := box_of(lines)):  # the cell would hide some of it
                self.overlays.append(
                    Item(self._item.node, cell.page, ink, self._item.order, cell.spans, lines, len(lines))
                )
                return self._fill(made, replace(cell, lines=()), height, rim)
            made.angle = lines[0][0].angle
            lines, box = levelled(lines, made.angle), turned(box, made.angle)
            room, lone = Room(box.left, box.right), None
        else:
            shift = self._shifts[cell.page]
            lone = self._alignment(cell, text, Room(room.left + shift, room.right + shift))
        role = TABLE_HEADING if cell.row < self._table.header_rows else TABLE_TEXT
        spans = _without_ground(cell.spans, made.shading)
        placed = self._typist.paragraphs(role, spans, lines, room, lone)
        ink = box_of(lines)
        above, below = ink.top - box.top, box.bottom - ink.bottom
        stack = Stack(self._spacing, box.top, box.bottom if below > -_SLACK else float("inf"))
        for each in placed:
            stack.add_text(each)
        made.content = list[Element](stack.elements)
        return stack.cursor - box.bottom, above, below


def _align_vertically(made: GridCell, above: float, below: float) -> None:
    first = next(paragraphs_in(made.content))
    is_centred = abs(above - below) < 2 * _SAME_MIDDLE
    if first.format.before and below > -_SLACK and (is_centred or below < min(above, 2 * _SLACK)):
        made.vertical, first.format = "center" if is_centred else "bottom", first.format._replace(before=0.0)


def _prop(made: GridCell, room: float) -> None:
    """Programs differ on whether a row's height includes its border, but not on how tall a full cell is."""
    last = list(paragraphs_in(made.content))[-1]
    last.format = last.format._replace(after=round(max(room, 0), 1))


def _holds(text: Box) -> tuple[tuple[Alignment, float], ...]:
    return (Alignment.LEFT, text.left), (Alignment.RIGHT, text.right), (Alignment.CENTER, text.center_x)


def _row_heights(rows: list[list[Cell]]) -> list[float]:
    heights = []
    for cells, following in zip(rows, [*rows[1:], []], strict=True):
        own = [cell.box.height for cell in cells if cell.row_span == 1]
        if not own and cells and following and following[0].page == cells[0].page:
            own = [following[0].box.top - cells[0].box.top]
        heights.append(max(min(own or [cell.box.height for cell in cells] or [1.0]), 1.0))
    return heights


def _without_ground(spans: Spans, shading: int | None) -> Spans:
    if shading is None:
        return spans
    return tuple(
        replace(s, face=s.face._replace(highlight=None)) if s.face and s.face.highlight == shading else s
        for s in spans
    )
