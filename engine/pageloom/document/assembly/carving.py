"""Cuts a block where a box that the user drew ends."""

from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pageloom.document.assembly.placed_words import PlacedWord, in_lines, text_of, words_of
from pageloom.document.assembly.regridding import lines_of, regridded, with_even_boxes
from pageloom.document.model.edits import GridLines
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Block, Kind, Page

_NEVER = (Kind.WATERMARK, Kind.LEFT_OUT, Kind.LINE_NUMBERS, Kind.COMMENT, Kind.UNREAD)
_SOME = 0.3  # of a width or an area


class Part(NamedTuple):
    block: Block
    is_inside: bool


def carved(block: Block, box: Box, page: Page) -> list[Part]:
    """In reading order, and none if the box does not take any of it. Text is cut only between its lines."""
    if block.kind in _NEVER or not (block.table or block.spans) or block.box.overlap_y(box) <= 0:
        return []
    if block.box.overlap_x(box) < _SOME * min(block.box.width, box.width):
        return []
    if block.picture:
        return [Part(block, True)] * (min(block.box.share_in(box), box.share_in(block.box)) > _SOME)
    parts = _of_table(block, box, page) if block.table else _of_text(block, box, page)
    if not any(part.is_inside for part in parts):
        return []
    return parts if parts[1:] else [Part(block, True)]


def _of_text(block: Block, box: Box, page: Page) -> list[Part]:
    groups: tuple[list[PlacedWord], ...] = [], [], []
    for line in in_lines(words_of(block, page)):
        middle = line[0].box.center_y
        groups[(middle > box.top) + (middle > box.bottom)].extend(line)
    parts = []
    for index, words in ((index, words) for index, words in enumerate(groups) if words):
        spans, lines = text_of(words, page)
        place = Box(*(round(side, 4) for side in union(word.box for word in words)))
        parts.append(Part(replace(block, spans=spans, lines=lines, box=place, label=""), index == 1))
    return parts


def _of_table(block: Block, box: Box, page: Page) -> list[Part]:
    """Between its rows, or between its columns if the box holds all the rows."""
    grid = lines_of(block)
    rows, columns = _cuts(grid.ys, box.top, box.bottom), _cuts(grid.xs, box.left, box.right)
    is_across = rows[1:3] != (0, len(grid.ys) - 1) or columns[1] == columns[2]
    cuts, parts = rows if is_across else columns, []
    if cuts[1:3] == (0, cuts[3]):
        return [Part(block, True)]
    for index in (index for index in range(3) if cuts[index] < cuts[index + 1]):
        own = slice(cuts[index], cuts[index + 1] + 1)
        xs, ys = (grid.xs, grid.ys[own]) if is_across else (grid.xs[own], grid.ys)
        header_rows = None if is_across and cuts[index] else grid.header_rows
        place = Box(xs[0], ys[0], xs[-1], ys[-1])
        cells = (cell for cell in with_even_boxes(block).cells if _is_mainly_in(cell.box, place, grid.box))
        table = regridded(
            [replace(block, table=None, spans=c.spans, lines=c.lines, box=c.box) for c in cells],
            GridLines(xs, ys, grid.merged, header_rows),
            page,
        )
        parts.append(Part(replace(block, table=table, box=place), index == 1))
    return parts


def _cuts(edges: tuple[float, ...], start: float, end: float) -> tuple[int, int, int, int]:
    middles = [(a + b) / 2 for a, b in pairwise(edges)]
    return (
        0,
        sum(middle < start for middle in middles),
        sum(middle <= end for middle in middles),
        len(middles),
    )


def _is_mainly_in(cell: Box, part: Box, whole: Box) -> bool:
    """Each cell is in exactly one part."""
    x, y = min(cell.center_x, whole.right - 1e-6), min(cell.center_y, whole.bottom - 1e-6)
    return part.left <= x < part.right and part.top <= y < part.bottom
