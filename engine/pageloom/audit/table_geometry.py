"""Tables whose grid does not fit what is printed in them, or around them."""

import re
from collections.abc import Iterator
from itertools import pairwise
from statistics import median_low
from typing import NamedTuple

from pageloom.audit.printed import PrintedPage, PrintedWord, Row, box_of, grouped, phrases_of, rows_of
from pageloom.audit.text_geometry import gutters, is_figure
from pageloom.document.model.amounts import amount_in
from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.table import Cell, Table, are_bold
from pageloom.document.model.text import is_number, squeeze
from pageloom.messages import Code

_COLUMN_GAP = 2.0  # of a line's height
_NAME_GAP = 1.0  # of a line's height
_LEAST_ROWS = 3
_LEAST_HOLLOW_COLUMNS = 2
_BARE_LABELS = re.compile(r"(?:[^:\d]{2,30}: ?){2,}")


def table_findings(page: PrintedPage) -> Iterator[Finding]:
    """The first doubt of each kind, for each table."""
    for block in page.blocks:
        if table := block.table:
            doubts = [*_crowded_cells(table), *_whole_rows_in_cells(table), *_rest_rows(table)]
            found = {code: page.place(cell.box) for code, cell in reversed(doubts)}
            if _has_hollow_columns(table):
                found[Code.EMPTY_COLUMNS] = page.place(block.box)
            if not block.box_estimated:
                found |= dict(reversed([*_misfits(page, block, table), *_names_outside(page, block, table)]))
            yield from (page.doubt(code, box, block) for code, box in found.items())


def _has_hollow_columns(table: Table) -> bool:
    """With neither a name nor a value, as where the boxes of a form were forced into one grid."""
    used = {cell.column for cell in table.cells if cell.spans}
    is_sparse = 2 * sum(bool(cell.spans) for cell in table.cells) < len(table.cells)
    return is_sparse and table.column_count - len(used) >= _LEAST_HOLLOW_COLUMNS and len(used) > 1


def _crowded_cells(table: Table) -> Iterator[tuple[Code, Cell]]:
    """Several figures in one cell, where the column has one to a cell or none alone at all."""
    for row in table.rows()[table.header_rows :]:
        for cell in row:
            parts = re.sub(r"(?<=[$€£(]) | (?=[%€])", "", cell.text).split()
            is_run = (
                len(parts) > 1
                and not ((whole := amount_in(cell.text)) and whole.readings)
                and all(amount_in(part) and part[0] != "(" for part in parts)
            )
            if is_run and any(map(is_figure, parts)) and all(part[-1] != "," for part in parts):
                several = sum(len(other.text.split()) >= len(parts) for other in row) == sum(
                    bool(other.spans) for other in row
                )
                yield Code.CELL_OF_ROWS if several else Code.CELL_OF_COLUMNS, cell


def _whole_rows_in_cells(table: Table) -> Iterator[tuple[Code, Cell]]:
    """Rows of one cell that end in several figures, and labels that follow each other with no values."""
    lone = [row[0] for row in table.rows() if len(row) == 1 and _ends_in_figures(row[0].text)]
    if len(lone) >= _LEAST_ROWS:
        yield Code.CELL_OF_COLUMNS, lone[0]
    for row in table.rows():
        for cell, beside in pairwise(row):
            if _BARE_LABELS.fullmatch(cell.text) and any(map(str.isdigit, beside.text)):
                yield Code.CELL_OF_ROWS, cell


def _ends_in_figures(text: str) -> bool:
    return sum(map(is_figure, text.split()[-3:])) > 1


def _rest_rows(table: Table) -> Iterator[tuple[Code, Cell]]:
    """A row with nothing but words, under words, among rows that have a key and a figure."""
    body = [[cell for cell in row if cell.spans] for row in table.rows()[table.header_rows :]]
    entries = [
        row
        for row in body
        if len(row) > 2 and row[0].column == 0 and any(is_figure(cell.text) for cell in row)
    ]
    for above, row in pairwise(body) if 2 * len(entries) > len(body) else ():
        if len(row) == 1 and row[0].column and above in entries and not is_number(row[0].text):
            over = next((cell for cell in above if cell.column == row[0].column), None)
            if (
                over
                and over.row_span == 1
                and any(map(str.isalpha, over.text))
                and not (are_bold(row) and not are_bold([over]))
            ):
                yield Code.ROW_IS_REST, row[0]


def _misfits(page: PrintedPage, block: Block, table: Table) -> Iterator[tuple[Code, Box]]:
    if len(
        {round(cell.box.width / cell.column_span, 3) for cell in table.cells}
    ) == 1 and not block.reader.startswith("builtin"):
        return  # its cells have no boxes of their own
    words, boxes = page.words_in[block.id], [page.place(cell.box) for cell in table.cells]
    lines = {table.cells[index]: rows_of(own) for index, own in grouped(words, boxes).items() if index >= 0}
    for cell, rows in lines.items():
        if _holds_columns(rows):
            yield Code.CELL_OF_COLUMNS, page.place(cell.box)
        elif cell.row >= table.header_rows and _holds_spanned_rows(page, table, cell, rows):
            yield Code.CELL_OF_ROWS, page.place(cell.box)
    yield from ((Code.CELL_OF_ROWS, box) for box in _fused_rows(page, table, lines))
    long = (
        word for word in words if word.box.width > 6 * word.box.height and any(map(str.isalpha, word.text))
    )
    for word in long:
        crossed = [
            box
            for box in boxes
            if box.top < word.box.center_y < box.bottom and box.overlap_x(word.box) > 2 * word.box.height
        ]
        if len(crossed) > 1 and not re.search(r"[._]{4}", word.text):
            yield Code.LINE_CUT_BY_COLUMN, word.box


def _holds_columns(rows: list[Row]) -> bool:
    """A currency sign or a bullet may stand apart from what it belongs to, and a label from its value."""
    if len(rows) > 1:
        return any(
            len(left) > 1
            and len(right) > 1
            and all(map(_is_content, left + right))
            and not all(p.text.endswith(":") for p in left)
            for left, right in gutters(rows)
        )
    parts = [phrase for phrase in phrases_of(rows[0], _COLUMN_GAP) if _is_content(phrase)]
    return len(parts) > 1 and not parts[0].text.endswith((":", "：")) and is_figure(parts[-1].text)


def _is_content(phrase: PrintedWord) -> bool:
    is_long = phrase.box.width > 2.2 * phrase.box.height
    return (is_long and not phrase.text) or (len(squeeze(phrase.text)) > 3 or is_figure(phrase.text))


def _holds_spanned_rows(page: PrintedPage, table: Table, cell: Cell, rows: list[Row]) -> bool:
    """A cell that truly spans rows does not have text level with each of them, from the first to the last."""
    if cell.row_span < 3 or len(rows) < cell.row_span:
        return False
    beside = [
        other
        for other in table.cells
        if other.spans and other.row_span == 1 and 0 <= other.row - cell.row < cell.row_span
    ]
    level = {
        other.row
        for other in beside
        for row in rows
        if page.place(other.box).top < row[0].box.center_y < page.place(other.box).bottom
    }
    return len(level) == cell.row_span


def _fused_rows(page: PrintedPage, table: Table, lines: dict[Cell, list[Row]]) -> Iterator[Box]:
    """Rows in which several cells start anew at one height, as far below as the next row would."""
    rows = [
        {cell: lines[cell] for cell in row if cell in lines and cell.row_span == 1} for row in table.rows()
    ]
    middles = [[line[0].box.center_y for own in row.values() for line in own] for row in rows if row]
    step = median_low([min(lower) - max(upper) for upper, lower in pairwise(middles)] or [0])
    body, unsure = [row for row in rows[table.header_rows :] if len(row) > 1], []
    for row in body:
        box = page.place(union(cell.box for cell in row))
        for breaks in _breaks(row):
            rules = [
                rule
                for rule in page.rules
                if all(each.upper.bottom - 4 < rule.center_y < each.lower.top + 4 for each in breaks)
            ]
            is_ruled = sum(max(rule.overlap_x(box), 0) for rule in rules) > 0.7 * box.width
            is_far = min(each.lower.center_y - each.upper.center_y for each in breaks) > 0.8 * step
            if is_ruled or any(each.stacks_numbers for each in breaks):
                yield box
            elif (
                is_far and sum(each.is_fresh for each in breaks) > 1 and any(each.had_room for each in breaks)
            ):
                unsure.append(box)
    # Where most rows are so, each cell has two lines by design.
    yield from unsure if 2 * len(set(unsure)) <= len(body) + 1 else ()


class _Break(NamedTuple):
    """Between two lines of a cell."""

    upper: Box
    lower: Box
    is_fresh: bool
    had_room: bool  # for the first word of the lower line
    stacks_numbers: bool


def _breaks(row: dict[Cell, list[Row]]) -> Iterator[list[_Break]]:
    """For each height at which two or more cells have one."""
    found = []
    for own in (own for own in row.values() if len(own) > 1):
        width = max(box_of(line).width for line in own)
        for upper, lower in pairwise(own):
            above, below = (" ".join(word.text for word in line).strip() for line in (upper, lower))
            had_room = (
                box_of(upper).width + lower[0].box.width < width
                or len(upper) == len(lower) == 1
                or above[:4] == below[:4]
            )
            is_fresh = not (
                below[:1].islower() or below.startswith("(") or above.endswith((",", "-", "/", ":"))
            )
            stacks = bool(amount_in(above) and amount_in(below)) and (
                below[0] != "(" or above[-1] == ")" or below[1] in "$€£"
            )
            found.append(_Break(box_of(upper), box_of(lower), is_fresh, had_room, stacks))
    for first in found:
        level = (first.upper.center_y + first.lower.center_y) / 2
        if len(same := [each for each in found if each.upper.center_y < level < each.lower.center_y]) > 1:
            yield same


def _names_outside(page: PrintedPage, block: Block, table: Table) -> Iterator[tuple[Code, Box]]:
    """Short texts level with its rows on the left, or over its columns where it has no header."""
    box = page.place(block.box)
    texts = [
        other
        for other in page.blocks
        if other.kind in (Kind.PARAGRAPH, Kind.HEADING) and other.box.distance(block.box) < 0.12
    ]
    rows = rows_of(word for other in texts for word in page.words_in[other.id])
    phrases = [phrase for row in rows for phrase in phrases_of(row, _NAME_GAP)]
    keys = [cell for cell in table.cells if cell.column == 0 and cell.row >= table.header_rows and cell.spans]
    left = [p for p in phrases if p.box.right < box.left + 2 and box.top < p.box.center_y < box.bottom]
    named = grouped(left, [page.place(cell.box)._replace(left=0) for cell in keys])
    if len(keys) > 1 and all(
        is_number(cell.text) and len(named.get(index, ())) in (1, 2) for index, cell in enumerate(keys)
    ):
        yield Code.NAMES_OUTSIDE_TABLE, box_of(left)
    above = [
        p for p in phrases if -2 < box.top - p.box.bottom < 1.5 * p.box.height and p.box.overlap_x(box) > 0
    ]
    heads = grouped(above, [page.place(cell.box)._replace(top=0) for cell in table.visible_in(0)])
    if not table.header_rows and len(heads.keys() - {-1}) >= max(2, 0.6 * table.column_count):
        yield Code.NAMES_OUTSIDE_TABLE, box_of(above)
