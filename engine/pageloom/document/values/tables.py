"""A table with its totals, its numbers, and the amounts that have to stay text."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from enum import Enum, auto

from pageloom.document.model.amounts import amount_in
from pageloom.document.model.dates import date_in
from pageloom.document.model.table import Cell, Form, Table
from pageloom.document.model.tree import Node
from pageloom.document.values.numbers import CellNumber, Slot, TableNumbers, amount_of, is_clear, numbers_in
from pageloom.document.values.totals import MOST_TOTALS, TotalLine, with_totals
from pageloom.document.values.wording import MONEY_LABEL, OPENING_BALANCE, is_total

_FIGURE = re.compile("[0-9█�]")
_WORD = re.compile(r"[^\W\d_]{3}")
_MONEY_IN_TEXT = re.compile(r"\d[.,]\d\d\b(?![.,]\d| ?%)|[$€£¥₹] ?\d|\d ?€")
_YEARS = re.compile(r"(?:19|20)\d\d ?[-–/] ?(?:19|20)?\d\d")  # as in a header that was not taken for one
_LETTERED = re.compile(r"\d+(?![kKmM]$|bn$)[^\W\d_OoIlSB]{1,2}")  # as line 5e is, but not 5k or a misread 5O
_UNIT = re.compile(r"\D*1[,. ]000\D*")  # as the head of a column


class Doubt(Enum):
    """Why an amount stays text."""

    DECIMAL_MARK = auto()
    SIDE = auto()
    DATE = auto()
    FORM = auto()


@dataclass(frozen=True)
class TypedTable:
    table: Table
    numbers: dict[Slot, CellNumber]
    doubts: dict[Slot, Doubt]
    blocks: dict[Slot, str]  # of the cells in doubt
    taken_in: frozenset[str]  # the nodes that became its totals


def typed_table(node: Node, totals: Sequence[TotalLine], point: str | None, answer: str | None) -> TypedTable:
    assert node.table
    own = _without_amounts_in_header(node.table)
    table = with_totals(own, totals) if totals else own
    added = dict(enumerate(totals, own.row_count)) if table is not own else {}
    found = numbers_in(table, point, answer)
    doubts = dict(_doubts(table, found))
    parts = {block.page: block.id for block in node.blocks}
    blocks = {
        (cell.row, cell.column): added[cell.row].node.id
        if cell.row in added
        else parts.get(cell.page, node.id)
        for cell in table.cells
        if (cell.row, cell.column) in doubts
    }
    return TypedTable(
        table, found.numbers, doubts, blocks, frozenset(line.node.id for line in added.values())
    )


def _without_amounts_in_header(table: Table) -> Table:
    """A bold first row, such as an opening balance, is easily taken for a header."""
    rows = (
        cell.row
        for cell in table.cells
        if cell.row < table.header_rows and cell.column and not _UNIT.fullmatch(cell.text)
        if (amount := amount_of(cell)) and amount.readings and not amount.is_share
        if is_clear(amount) or amount.is_ambiguous
    )
    return replace(table, header_rows=min(rows, default=table.header_rows))


def _doubts(table: Table, found: TableNumbers) -> Iterator[tuple[Slot, Doubt]]:
    """Words and dashes are no amounts that a sum could miss, and nobody sums a column of codes."""
    yield from ((slot, Doubt.DECIMAL_MARK) for slot in sorted(found.without_point))
    yield from ((slot, Doubt.SIDE) for slot in sorted(found.without_side))
    yield from ((slot, Doubt.DATE) for slot in sorted(found.like_dates))
    amounts = found.numbers.keys() | found.without_point | found.without_side | found.like_dates
    others = [
        cell
        for row in table.rows()[table.header_rows :]
        for cell in row
        if (cell.row, cell.column) not in amounts and cell.form is not Form.TEXT and _FIGURE.search(cell.text)
    ]
    counted, uncounted = Counter(column for _, column in amounts), Counter(cell.column for cell in others)
    clear = {
        column for (_, column), each in found.numbers.items() if is_clear(each.amount) or each.number.decimals
    }
    clear |= {column for _, column in found.without_point | found.without_side}
    named = {c.column for c in table.cells if c.row < table.header_rows and MONEY_LABEL.search(c.text)}
    for cell in others:
        numbers, texts = counted[cell.column], uncounted[cell.column]
        is_of_amounts = numbers >= texts if cell.column in clear else numbers > 2 * texts and cell.column > 0
        is_garbled = cell.column in named and _MONEY_IN_TEXT.search(cell.text) and not _WORD.search(cell.text)
        is_code = cell.column not in clear and _LETTERED.fullmatch(cell.text)
        if (is_of_amounts or is_garbled) and not is_code and may_be_amount(cell):
            yield (cell.row, cell.column), Doubt.FORM


def may_be_amount(cell: Cell) -> bool:
    """Of a cell of text among amounts."""
    if not _FIGURE.search(cell.text) or all(span.struck for span in cell.spans if span.text.strip()):
        return False
    if _YEARS.fullmatch(cell.text) or ((date := date_in(cell.text)) and date.has_year):
        return False
    if not _WORD.search(cell.text) or _MONEY_IN_TEXT.search(cell.text):
        return True
    starts_with_figure = _FIGURE.match(cell.text.lstrip("(-–− ")) is not None  # unlike the label "Tax 5%"
    return starts_with_figure and cell.column_span == 1


def total_rows(table: Table) -> set[int]:
    """Those that are no entries: totals, balances, and short rows such as the tax among those at the foot."""
    rows = [[cell.text for cell in row if cell.spans] for row in table.rows()]
    body = range(table.header_rows, len(rows))
    named = {index for index in body if rows[index] and is_total(rows[index][0])}
    foot = range(min((i for i in named if i >= len(rows) - MOST_TOTALS), default=len(rows) - 1), len(rows))
    is_wide = max(map(len, rows)) > 2
    short = {index for index in foot if is_wide and 0 < len(rows[index]) <= (2 if foot[0] in named else 1)}
    balances = {index for index in body if any(map(_names_balance, rows[index][:2]))}
    return named | balances | {index for index in short if amount_in(rows[index][-1]) and index in body}


def _names_balance(text: str) -> bool:
    return OPENING_BALANCE.search(text) is not None or (is_total(text) and "balance" in text.casefold())
