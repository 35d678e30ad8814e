"""The totals that are printed under a table, but were read apart from it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import takewhile
from typing import NamedTuple

from pageloom.document.model.amounts import amount_in
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import Span, flat_text
from pageloom.document.model.tree import Node
from pageloom.document.values.numbers import amount_of, is_clear
from pageloom.document.values.wording import is_total

MOST_TOTALS = 8  # lines under a table
_MOST_BETWEEN = 3  # other blocks before them, such as the terms of payment beside them
_LONGEST_LABEL = 60  # characters
_MOST_WORDS = 4  # of an amount, as in "EUR 1 250,00 CR"
_OFF_EDGE = 0.03  # of the page's width, by which a total may miss its column
_TEXT = (Kind.PARAGRAPH, Kind.HEADING, Kind.NOTE, Kind.CAPTION)


class TotalLine(NamedTuple):
    label: Cell
    amounts: tuple[Cell, ...]
    node: Node


def totals_under(node: Node, following: Sequence[Node]) -> list[TotalLine]:
    """The first run of labelled amounts beneath it on its page, if one of them is called a total."""
    last, lines, passed = node.blocks[-1], list[TotalLine](), 0
    for other in takewhile(lambda other: other.blocks[0].page == last.page, following):
        box = other.blocks[0].box
        is_under = box.center_y > last.box.bottom and box.overlap_x(last.box) > 0
        if is_under and (own := _lines(other)) and len(lines + own) <= MOST_TOTALS:
            lines += own
        elif (
            other.table
            or other.kind is Kind.HEADING
            or (lines and is_under and box.right > last.box.center_x)
            or (passed := passed + 1) > _MOST_BETWEEN
        ):
            break
    return lines if any(is_total(line.label.text) for line in lines) else []


def _lines(node: Node) -> list[TotalLine]:
    """None unless all of it is labelled amounts."""
    if node.table:
        rows = [[cell for cell in row if cell.spans] for row in node.table.rows()]
        is_own_table = any(child.kind is Kind.CAPTION for child in node.children)
    else:
        rows, is_own_table = list(_cut_up(node)), node.kind not in _TEXT
    lines = [TotalLine(row[0], tuple(row[1:]), node) for row in rows if row]
    return lines if not is_own_table and all(map(_is_labelled_amount, lines)) else []


def _is_labelled_amount(line: TotalLine) -> bool:
    amounts, label = list(map(amount_of, line.amounts)), line.label.text
    is_label = len(label) <= _LONGEST_LABEL and any(map(str.isalpha, label)) and not amount_in(label)
    return (
        is_label
        and bool(amounts)
        and all(
            each
            and each.readings
            and (is_clear(each) or each.is_share or "," in each.digits or is_total(label))
            for each in amounts
        )
    )


def _cut_up(node: Node) -> Iterator[list[Cell]]:
    """Each line of a paragraph as a label and the amount that ends it."""
    block = node.blocks[0]
    pair = node.pair if node.pair and "\n" not in node.pair.value else None
    for texts in [tuple(pair)] if pair else map(_label_and_amount, flat_text(node.spans).splitlines()):
        yield [Cell(0, 0, (Span(text),), block.page, block.box) for text in texts]


def _label_and_amount(line: str) -> tuple[str, ...]:
    for gap in list(re.finditer(r"(?:\s|\.{3,})+|[:：]\s*", line))[-_MOST_WORDS:]:
        if amount_in(rest := line[gap.end() :]):
            return line[: gap.start()], rest
    return (line,)


def with_totals(table: Table, lines: Sequence[TotalLine]) -> Table:
    """Each amount goes in the column above it. If there is no such place, the table stays as it is."""
    edges: dict[int, float] = {}  # on the right of each column of amounts
    for cell in table.cells:
        if cell.row >= table.header_rows and cell.column and cell.column_span == 1 and amount_of(cell):
            edges[cell.column] = cell.box.right
    cells, width = list(table.cells), table.column_count
    for row, line in enumerate(lines, table.row_count):
        columns = [_column_above(cell, edges, is_alone=len(line.amounts) == 1) for cell in line.amounts]
        placed = {column: cell for column, cell in zip(columns, line.amounts, strict=True) if column}
        if len(placed) < len(columns):
            return table
        start = min(placed)
        cells.append(replace(line.label, row=row, column=0, row_span=1, column_span=start))
        blank = replace(line.label, spans=())
        cells += [
            replace(placed.get(column, blank), row=row, column=column, row_span=1, column_span=1)
            for column in range(start, width)
        ]
    return replace(table, cells=tuple(cells))


def _column_above(cell: Cell, edges: dict[int, float], is_alone: bool) -> int | None:
    nearest = min(edges, key=lambda column: abs(edges[column] - cell.box.right), default=None)
    if nearest and abs(edges[nearest] - cell.box.right) < _OFF_EDGE:
        return nearest
    return max(edges, default=None) if is_alone else None
