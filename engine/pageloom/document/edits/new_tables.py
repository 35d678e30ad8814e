"""Says what a box on the page holds: a table, whose lines are guessed from its words, or text."""

import re
from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import groupby, pairwise

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.assembly.placed_words import PlacedWord, in_lines, words_of
from pageloom.document.assembly.regridding import lines_of
from pageloom.document.assembly.reshaping import parts_in
from pageloom.document.edits.blocks import new_block_id
from pageloom.document.edits.grids import NARROWEST
from pageloom.document.model.edits import Change, GridLines, Reshape
from pageloom.document.model.geometry import WHOLE_PAGE, Box, union
from pageloom.document.model.text import is_number

_YEAR = re.compile(r"(?:19|20)\d\d")
_MARGIN = 0.003  # of the page, around the text
_CROSSING = 0.25  # of the lines, which may run across a gap between columns
_MOST_OF_AN_AMOUNT = 3  # words, as in "EUR 1 200,00"


def make_text(assembled: AssembledDocument, page: int, box: Box) -> list[Change]:
    return [Reshape(page, box, None, new_block_id(page))] if parts_in(assembled.editable, page, box) else []


def make_table(assembled: AssembledDocument, page: int, box: Box) -> list[Change]:
    """A table in the box keeps its lines, and the text around it gets rows in its columns."""
    blocks = [
        part.block for parts in parts_in(assembled.editable, page, box) for part in parts if part.is_inside
    ]
    grids = [lines_of(block) for block in blocks if block.table]
    words = [
        word
        for block in blocks
        if not block.table
        for word in words_of(block, assembled.editable.pages[page])
    ]
    if not (grids or words):
        return []
    lines = [list(_phrases(line)) for line in in_lines(words)]
    bounds = union([*(grid.box for grid in grids), *(word.box.grown(_MARGIN) for word in words)]).clipped(
        WHOLE_PAGE
    )
    inner = _gaps(lines) if not grids else _columns_of(grids, [phrase for line in lines for phrase in line])
    xs = _edges(bounds.left, inner, bounds.right)
    ys = _edges(bounds.top, _row_lines(grids, [union(line) for line in lines]), bounds.bottom)
    homes = [(line, _columns_for(line, xs)) for line in lines]
    pinned = tuple((box, column) for line, own in homes for box, column in zip(line, own, strict=True))
    merged = tuple(box for grid in grids for box in grid.merged)
    merged += tuple(box for line, own in homes for box in _spanning(line, own, xs, ys))
    first = min(grids, key=lambda grid: grid.ys[0], default=None)
    if first and not (lines and lines[0][0].center_y < first.ys[0]):
        header_rows = first.header_rows
    else:
        header_rows = int(_is_header(in_lines(words)[0], len(lines[0]), len(xs) - 1))
    return [Reshape(page, box, GridLines(xs, ys, merged, header_rows, pinned=pinned), new_block_id(page))]


def _is_header(words: list[PlacedWord], phrases: int, columns: int) -> bool:
    """Unlike a label with its value, or a row of figures."""
    texts = [word.text for word in words]
    has_figures = any(is_number(text) and not _YEAR.fullmatch(text) for text in texts)
    return (
        columns > 2
        and phrases >= columns - 1
        and not (has_figures or any(text.endswith(":") for text in texts))
    )


def _edges(start: float, inner: Sequence[float], end: float) -> tuple[float, ...]:
    edges = [start]
    for place in sorted(inner):
        if place - edges[-1] >= NARROWEST <= end - place:
            edges.append(place)
    return tuple(round(place, 4) for place in (*edges, max(end, start + NARROWEST)))


def _phrases(line: list[PlacedWord]) -> Iterator[Box]:
    """An amount that ends a line is one of its own, however close it stands to its label."""
    groups = [list(group) for _, group in groupby(line, key=lambda word: (id(word.source), word.phrase))]
    last = groups[-1]
    starts = range(max(len(last) - _MOST_OF_AN_AMOUNT, 0), len(last))
    start = next((n for n in starts if is_number(" ".join(word.text for word in last[n:]))), 0)
    groups[-1:] = filter(None, (last[:start], last[start:]))
    return iter(sorted(union(word.box for word in group) for group in groups))


def _gaps(lines: list[list[Box]]) -> list[float]:
    """The middles of the stretches that hardly any phrase covers."""
    several = [line for line in lines if line[1:]]
    steps = sorted(
        (x, step) for line in several for box in line for x, step in ((box.left, 1), (box.right, -1))
    )
    places, depth, allowed = [], 0, int(_CROSSING * len(several) - 0.5)
    valley: list[tuple[int, float]] = []
    for (x, step), (following, _) in pairwise(steps):
        depth += step
        if depth <= allowed and (step < 0 or valley):
            valley.append((depth, (x + following) / 2))
        elif valley:
            places.append(min(valley)[1])
            valley = []
    if not places and several:  # ragged, as totals that are typed with spaces
        places = [min(line[-1].left for line in several) - NARROWEST]
    return places


def _columns_of(grids: list[GridLines], phrases: list[Box]) -> list[float]:
    """Tables side by side keep all theirs. Text beside them gets a column."""
    widest = max(grids, key=lambda grid: len(grid.xs))
    xs, bounds = list(widest.xs[1:-1]), union(grid.box for grid in grids)
    for grid in (grid for grid in grids if grid.box.overlap_x(widest.box) < NARROWEST):
        xs += grid.xs[:-1] if grid.xs[0] > widest.xs[0] else grid.xs[1:]
    beside = [box for box in phrases if bounds.top < box.center_y < bounds.bottom]
    xs += [bounds.left] * any(box.center_x < bounds.left for box in beside)
    return xs + [bounds.right] * any(box.center_x > bounds.right for box in beside)


def _row_lines(grids: list[GridLines], lines: list[Box]) -> list[float]:
    bands = [band for grid in grids for band in pairwise(grid.ys)]
    bands += [(line.top, line.bottom) for line in lines if not any(a < line.center_y < b for a, b in bands)]
    rows: list[tuple[float, float]] = []
    for top, bottom in sorted(bands):
        if rows and (top + bottom) / 2 < rows[-1][1]:
            rows[-1] = rows[-1][0], max(rows[-1][1], bottom)
        else:
            rows.append((top, bottom))
    # A table's own line stays where it is, so that its cells stay whole.
    own = {y for grid in grids for y in grid.ys}
    return [a[1] if a[1] in own else b[0] if b[0] in own else (a[1] + b[0]) / 2 for a, b in pairwise(rows)]


def _columns_for(line: list[Box], xs: tuple[float, ...]) -> list[int]:
    """Where two phrases would share a column, as in totals typed with spaces, the last takes the last."""
    columns = [bisect(xs[1:-1], box.center_x) for box in line]
    if any(a >= b for a, b in pairwise(columns)) and len(line) < len(xs):
        columns[-1] = len(xs) - 2 if columns[-2] >= columns[-1] else columns[-1]
        for index in reversed(range(len(columns) - 1)):
            columns[index] = max(min(columns[index], columns[index + 1] - 1), index)
    return columns


def _spanning(
    line: list[Box], columns: list[int], xs: tuple[float, ...], ys: tuple[float, ...]
) -> Iterator[Box]:
    """A label that runs over a column's line gets the columns beside it, as far as they are free."""
    row, taken = bisect(ys[1:-1], line[0].center_y), -1
    for box, column, following in zip(line, columns, [*columns[1:], len(xs) - 1], strict=True):
        first, last = (bisect(xs[1:-1], x) for x in (box.left + box.height, box.right - box.height))
        first, last = max(min(first, column), taken + 1), min(max(last, column), following - 1)
        if first < last and following < len(xs) - 1 + (len(line) == 1):
            yield Box(xs[first], ys[row], xs[last + 1], ys[row + 1])
        taken = max(last, column)
