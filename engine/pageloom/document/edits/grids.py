"""Repairs to a table's grid. Each changes its lines, and the text falls into the new cells."""

from bisect import bisect
from collections.abc import Iterable, Sequence
from itertools import pairwise

from msgspec.structs import replace

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.assembly.placed_words import PlacedWord, in_lines, placed_words
from pageloom.document.assembly.regridding import lines_of
from pageloom.document.edits.blocks import new_block_id
from pageloom.document.model.edits import Change, GridLines, Reshape
from pageloom.document.model.geometry import WHOLE_PAGE, Box, union
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.table import Cell

NARROWEST = 0.0015  # of the page, between two lines
_SAME_SIDES = 0.06  # of the page, by which the sides of like tables may differ
_LIKE_WIDTH = 0.02  # likewise their widths, if one is shifted as on a facing page
_HAIR = 0.0002


def set_lines(block: Block, grid: GridLines) -> list[Change]:
    """An outer line that moves outward takes in the text there. One that moves inward cuts a table off."""
    if grid == lines_of(block):
        return []
    return [Reshape(block.page, union([grid.box, *grid.deleted]), grid, new_block_id(block.page))]


def edges(grid: GridLines, of_rows: bool) -> tuple[float, ...]:
    return grid.ys if of_rows else grid.xs


def _with_edges(grid: GridLines, of_rows: bool, places: Iterable[float]) -> GridLines:
    own = tuple(sorted({round(place, 4) for place in places}))
    if not of_rows:
        return replace(grid, xs=own)
    # The header ends at the line that is nearest to where it did.
    end = grid.ys[grid.header_rows or 0]
    count = min(range(len(own)), key=lambda index: abs(own[index] - end)) if grid.header_rows else 0
    return replace(grid, ys=own, header_rows=count)


def _band(grid: GridLines, of_rows: bool, start: float, end: float) -> Box:
    return grid.box._replace(top=start, bottom=end) if of_rows else grid.box._replace(left=start, right=end)


def with_lines(grid: GridLines, of_rows: bool, places: Iterable[float]) -> GridLines:
    own = list(edges(grid, of_rows))
    for place in places:
        if 0 <= place <= 1 and all(abs(place - known) >= NARROWEST - _HAIR for known in own):
            own.append(place)
    merged = tuple(part for box in grid.merged for part in _parted(grid, of_rows, box, sorted(own)))
    return _with_edges(replace(grid, merged=merged), of_rows, own)


def _parted(grid: GridLines, of_rows: bool, box: Box, places: list[float]) -> list[Box]:
    """A cell that is merged along a new line is parted by it. One that is merged across it stays."""
    first, last = _span(grid, of_rows, box)
    if last > first + 1:
        return [box]
    start, end = edges(grid, of_rows)[first], edges(grid, of_rows)[last]
    bands = pairwise(place for place in places if start <= place <= end)
    return [box._replace(top=a, bottom=b) if of_rows else box._replace(left=a, right=b) for a, b in bands]


def without_lines(grid: GridLines, of_rows: bool, indices: Iterable[int]) -> GridLines:
    """The outer ones stay."""
    own, gone = edges(grid, of_rows), set(indices)
    return _with_edges(
        grid, of_rows, (p for n, p in enumerate(own) if n not in gone or n in (0, len(own) - 1))
    )


def with_line_moved(grid: GridLines, of_rows: bool, index: int, place: float) -> GridLines:
    """An inner one stops at its neighbours. An outer one passes over them, up to the last row or column."""
    own, place = list(edges(grid, of_rows)), min(max(place, 0.0), 1.0)
    old = own.pop(index)
    if index == 0:
        place = min(place, own[-2] if own[1:] else (2 * old + own[0]) / 3)
        own = [each for each in own if each >= place + NARROWEST - _HAIR]
    elif index == len(own):
        place = max(place, own[1] if own[1:] else (2 * old + own[0]) / 3)
        own = [each for each in own if each <= place - NARROWEST + _HAIR]
    else:
        place = min(max(place, own[index - 1] + NARROWEST), own[index] - NARROWEST)
    sides = (1, 3) if of_rows else (0, 2)
    merged = tuple(
        Box(*(place if n in sides and abs(side - old) < _HAIR else side for n, side in enumerate(box)))
        for box in grid.merged
    )
    return _with_edges(replace(grid, merged=merged), of_rows, [*own, place])


def with_merged(grid: GridLines, boxes: Sequence[Box]) -> GridLines:
    """The least rectangle that holds the cells, and any merged one that it cuts."""
    whole = union(boxes)
    while (grown := union([whole, *(box for box in grid.merged if box.share_in(whole) > _HAIR)])) != whole:
        whole = grown
    return replace(grid, merged=(*(box for box in grid.merged if box.share_in(whole) <= _HAIR), whole))


def with_unmerged(grid: GridLines, boxes: Sequence[Box]) -> GridLines:
    return replace(grid, merged=tuple(box for box in grid.merged if not any(map(box.holds_center_of, boxes))))


def with_joined(grid: GridLines, of_rows: bool, boxes: Sequence[Box]) -> GridLines:
    """The rows or columns that the cells lie in become one. A single one takes in the next."""
    first, last = _span(grid, of_rows, union(boxes))
    return without_lines(grid, of_rows, range(first + 1, last) if last > first + 1 else [last])


def _span(grid: GridLines, of_rows: bool, box: Box) -> tuple[int, int]:
    """The indices of the lines before and after it."""
    own, (start, end) = edges(grid, of_rows), box[1::2] if of_rows else box[::2]
    return max(bisect(own, start + _HAIR) - 1, 0), min(bisect(own, end - _HAIR), len(own) - 1)


def with_empty(grid: GridLines, of_rows: bool, cell: Box, after: bool) -> GridLines:
    """A thin row or column at the cell's side, where no text is printed."""
    own, (first, last) = edges(grid, of_rows), _span(grid, of_rows, cell)
    added = with_lines(grid, of_rows, [own[last] - NARROWEST if after else own[first] + NARROWEST])
    if of_rows and after and last == grid.header_rows:
        return replace(added, header_rows=last)
    return added


def with_deleted(grid: GridLines, of_rows: bool, boxes: Sequence[Box]) -> GridLines:
    """Not all of them. Their room goes to a neighbour."""
    own = edges(grid, of_rows)
    gone = {index for box in boxes for index in range(*_span(grid, of_rows, box))}
    left = [index for index in range(len(own) - 1) if index not in gone]
    if not left:
        return grid
    deleted = tuple(_band(grid, of_rows, own[index], own[index + 1]) for index in sorted(gone))
    header_rows = sum(index < (grid.header_rows or 0) for index in left) if of_rows else grid.header_rows
    made = _with_edges(grid, of_rows, [*(own[index] for index in left), own[left[-1] + 1]])
    return replace(made, deleted=deleted, header_rows=header_rows)


def with_header(grid: GridLines, boxes: Sequence[Box]) -> GridLines:
    """Down to the last of the cells, or none if it ends there already."""
    last = _span(grid, True, union(boxes))[1]
    return replace(grid, header_rows=0 if last == grid.header_rows else last)


def _words(assembled: AssembledDocument, cell: Cell) -> list[PlacedWord]:
    return placed_words(cell.spans, cell.lines, cell.box, assembled.editable.pages[cell.page])


def with_rows_split(assembled: AssembledDocument, block: Block, cells: Sequence[Cell]) -> GridLines:
    """Above each further printed line of the cells, or of their rows if they have none."""
    assert block.table
    rows = {cell.row for cell in cells}
    for chosen in (cells, [cell for cell in block.table.cells if cell.row in rows]):
        places = []
        for row in sorted(rows):
            words = [
                word
                for cell in chosen
                if cell.row == row and cell.row_span == 1
                for word in _words(assembled, cell)
            ]
            for upper, lower in pairwise(union(word.box for word in line) for line in in_lines(words)):
                places.append(lower.top - min(max(lower.top - upper.bottom, 0) / 2, lower.height / 4))
        if places:
            break
    return with_lines(lines_of(block), True, places)


def with_column_split(assembled: AssembledDocument, block: Block, cells: Sequence[Cell]) -> GridLines:
    """At the gap that parts the words of most of the column's lines, and cuts through fewest."""
    assert block.table
    own = [
        c for c in block.table.cells if c.column == cells[0].column and c.column_span == cells[0].column_span
    ]
    lines = [sorted(word.box for word in line) for cell in own for line in in_lines(_words(assembled, cell))]
    gaps = [(a.right, b.left) for line in lines for a, b in pairwise(line)]
    boxes = [box for line in lines for box in line]

    def merit(x: float) -> float:
        return sum(end - start for start, end in gaps if start <= x <= end) - sum(
            b.height for b in boxes if b.left < x < b.right
        )

    places = {
        round(x, 4)
        for start, end in gaps
        for x in ((start + end) / 2, end - min(NARROWEST, (end - start) / 2))
    }
    return with_lines(lines_of(block), False, [max(sorted(places), key=merit)] if places else [])


def like_tables(assembled: AssembledDocument, block: Block) -> list[Block]:
    """Those on other pages that are joined with it, or have the same sides and no other heads."""
    chain, heads = assembled.editable.chain(block.id), _heads(block)
    return [
        other
        for other in assembled.editable.blocks.values()
        if other.kind is Kind.TABLE and other.table and other.page != block.page
        if other.id in chain
        or (
            max(abs(a - b) for a, b in zip(other.box[::2], block.box[::2], strict=True)) < _SAME_SIDES
            and (not heads or not _heads(other) or 2 * len(heads & _heads(other)) >= len(heads))
        )
    ]


def _heads(block: Block) -> set[str]:
    assert block.table
    return {
        word for cell in block.table.cells if cell.row < block.table.header_rows for word in cell.text.split()
    }


def copy_columns(block: Block, others: Sequence[Block]) -> list[Change]:
    model, changes = lines_of(block), []
    for other in others:
        grid = lines_of(other)
        shift = grid.xs[0] - model.xs[0] if abs(grid.box.width - model.box.width) < _LIKE_WIDTH else 0
        inner = [x + shift for x in model.xs[1:-1]]
        left, right = min(grid.xs[0], model.xs[0] + shift), max(grid.xs[-1], model.xs[-1] + shift)
        xs = (min(max(x, WHOLE_PAGE.left), WHOLE_PAGE.right) for x in (left, *inner, right))
        merged = tuple(box for box in grid.merged if box.width > grid.box.width - _HAIR)  # titles across it
        changes += set_lines(other, _with_edges(replace(grid, merged=merged), False, xs))
    return changes
