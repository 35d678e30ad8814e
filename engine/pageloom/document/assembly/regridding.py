"""Lets text fall into the cells between a table's lines."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from itertools import pairwise, product

from pageloom.document.assembly.placed_words import PlacedWord, placed_words, text_of
from pageloom.document.model.edits import GridLines
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Page
from pageloom.document.model.table import Cell, Table, count_header_rows
from pageloom.document.model.text import is_right_to_left

_SAME_PLACE = 0.0003  # of the page

Area = tuple[int, int, int, int]  # its first row and column, and those after its last


def with_even_boxes(block: Block) -> Table:
    """The boxes that another reader gave its cells need not lie on one grid."""
    assert block.table
    xs, ys = _edges(block.table)
    is_even = (len(xs), len(ys)) == (block.table.column_count + 1, block.table.row_count + 1)
    return block.table if is_even else block.table.spread_over(block.page, block.box)


def _edges(table: Table) -> tuple[tuple[float, ...], tuple[float, ...]]:
    xs, ys = ({round(side, 4) for cell in table.cells for side in cell.box[start::2]} for start in (0, 1))
    return tuple(sorted(xs)), tuple(sorted(ys))


def lines_of(block: Block) -> GridLines:
    table = with_even_boxes(block)
    merged = tuple(cell.box for cell in table.cells if cell.row_span * cell.column_span > 1)
    return GridLines(*_edges(table), merged, table.header_rows)


def _areas(grid: GridLines) -> dict[tuple[int, int], Area]:
    """For each slot. Of two merges that overlap, the later counts."""
    middles = [[(a + b) / 2 for a, b in pairwise(edges)] for edges in (grid.ys, grid.xs)]
    areas: dict[tuple[int, int], Area] = {}
    for box in reversed(grid.merged):
        rows = range(bisect(middles[0], box.top), bisect(middles[0], box.bottom))
        columns = range(bisect(middles[1], box.left), bisect(middles[1], box.right))
        if areas.keys().isdisjoint(slots := list(product(rows, columns))):
            areas |= dict.fromkeys(slots, (rows.start, columns.start, rows.stop, columns.stop))
    slots = list(product(range(len(middles[0])), range(len(middles[1]))))
    return {
        (row, column): areas.get((row, column), (row, column, row + 1, column + 1)) for row, column in slots
    }


def regridded(blocks: Sequence[Block], grid: GridLines, page: Page) -> Table:
    """Only deleted rows and columns lose their words. One outside the lines goes to the nearest cell."""
    areas, xs, ys = _areas(grid), grid.xs[1:-1], grid.ys[1:-1]
    pinned = defaultdict(list)
    for phrase, column in grid.pinned:
        pinned[bisect(ys, phrase.center_y)].append((phrase, column))

    def area_at(box: Box) -> Area:
        row = bisect(ys, box.center_y)
        pins = (column for phrase, column in pinned[row] if phrase.holds_center_of(box))
        return areas[row, next(pins, bisect(xs, box.center_x))]

    def box_of(area: Area) -> Box:
        return Box(grid.xs[area[1]], grid.ys[area[0]], grid.xs[area[3]], grid.ys[area[2]])

    words: dict[Area, list[PlacedWord]] = defaultdict(list)
    kept: dict[Area, list[Cell]] = defaultdict(list)  # the old cells that no line passes through
    forms: dict[int, Cell] = {}
    for block in blocks:
        whole = Cell(0, 0, block.spans, block.page, block.box, lines=block.lines)
        for cell in with_even_boxes(block).cells if block.table else [whole]:
            home = area_at(cell.box)
            if any(box.grown(_SAME_PLACE).holds(cell.box) for box in grid.deleted):
                continue
            if cell.form:
                forms[home[1]] = cell
            is_kept = bool(block.table) and box_of(home).grown(_SAME_PLACE).holds(cell.box)
            kept[home] += [cell] * (is_kept and bool(cell.spans))
            for word in placed_words(cell.spans, cell.lines, cell.box, page):
                is_deleted = any(box.holds_center_of(word.box) for box in grid.deleted)
                if is_kept or not is_deleted or cell.row_span * cell.column_span > 1:
                    words[home if is_kept else area_at(word.box)].append(word)
    cells = []
    for area in dict.fromkeys(areas.values()):
        is_untouched = len(kept[area]) == 1 and all(
            word.source is kept[area][0].spans for word in words[area]
        )
        spans, lines = (
            (kept[area][0].spans, kept[area][0].lines) if is_untouched else text_of(words[area], page)
        )
        form = forms[area[1]].form if area[1] in forms and area[3] == area[1] + 1 else None
        cells.append(
            Cell(
                *area[:2], spans, page.number, box_of(area), area[2] - area[0], area[3] - area[1], lines, form
            )
        )
    table = Table(_numbered(cells, _reads_from_the_right(blocks)))
    wanted = count_header_rows(table) if grid.header_rows is None else grid.header_rows
    return replace(table, header_rows=min(wanted, table.row_count))


def _reads_from_the_right(blocks: Sequence[Block]) -> bool:
    tables = [block.table for block in blocks if block.table and block.table.column_count > 1]
    return (
        tables[0].is_right_to_left
        if tables
        else is_right_to_left(w for b in blocks for w in b.all_text.split())
    )


def _numbered(cells: list[Cell], from_the_right: bool) -> tuple[Cell, ...]:
    """A line at which no cell starts divides nothing."""
    rows = sorted({side for cell in cells for side in (cell.row, cell.row + cell.row_span)})
    columns = sorted({side for cell in cells for side in (cell.column, cell.column + cell.column_span)})
    row_at, column_at = ({side: index for index, side in enumerate(sides)} for sides in (rows, columns))
    numbered = []
    for cell in cells:
        row, start, end = row_at[cell.row], column_at[cell.column], column_at[cell.column + cell.column_span]
        column = len(columns) - 1 - end if from_the_right else start
        numbered.append(
            replace(
                cell,
                row=row,
                column=column,
                row_span=row_at[cell.row + cell.row_span] - row,
                column_span=end - start,
            )
        )
    return tuple(sorted(numbered, key=lambda cell: (cell.row, cell.column)))
