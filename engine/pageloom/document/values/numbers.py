"""Which cells of a table are numbers that can be read in one way only. Each column is decided by itself."""

import re
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import pairwise
from typing import NamedTuple

from pageloom.document.model.amounts import Amount, Number, amount_in
from pageloom.document.model.table import Cell, Form, Table
from pageloom.document.model.text import flat_text, plain
from pageloom.document.model.tree import Document, Node
from pageloom.document.values.sides import Entry, credit_signs
from pageloom.document.values.wording import FINE_CURRENCY, MONEY_LABEL, QUANTITY_LABEL, UNIT_PRICE_LABEL

_LABELS = re.compile(  # the heads of columns whose digits name something
    r"(?:\w+\W+)?(?:date|datum|fecha|日期|valuta|notes?|anm\w*|refs?|附注|no|nr|序号|version)\W*"
    r"|(?:day|tag|data|pos\w*|item|section|clause|§|time|zeit)\W*",
    re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"(?:0?[1-9]|[12]\d|3[01])\.(?:0[1-9]|1[0-2])")
_OUTLINE = re.compile(r"[1-9]\d?(?:\.[1-9]\d?)?")
_IN_PROSE = re.compile(r"(?<![\w.,])(?:[$€£] ?)?\d[\d.,]*[.,]\d+(?: ?(?:[%€]|EUR\b))?(?![.,]?\w)")
_FRACTION = re.compile(r"[.,]\d")  # far quicker to rule out
_CLEAR_SHARE = 0.7  # of a column's figures that are clearly amounts, above which any code is a misprint

_POINTS = {Form.POINT: ".", Form.COMMA: ","}

Slot = tuple[int, int]  # row and column


class CellNumber(NamedTuple):
    amount: Amount
    number: Number
    credit_sign: int = 0  # with which credits count, for an amount that names its side


class TableNumbers(NamedTuple):
    numbers: dict[Slot, CellNumber]
    without_point: set[Slot]  # amounts such as 1,234
    without_side: set[Slot]  # amounts such as 250.00 CR
    like_dates: set[Slot]  # in a column of such as 28.10


class _Column(NamedTuple):
    head: str
    figures: list[tuple[Cell, Amount]]

    @property
    def set_point(self) -> str | None:
        """By the user."""
        return next((_POINTS[cell.form] for cell, _ in self.figures if cell.form in _POINTS), None)


def decimal_point(document: Document) -> str | None:
    return only(point for node in document.walk() for point in points_shown(node))


def only(shown: Iterable[str]) -> str | None:
    """None if there is nothing to go by, or more than one thing."""
    different = set(shown)
    return different.pop() if len(different) == 1 else None


def points_shown(node: Node) -> set[str]:
    """The decimal points that its amounts have."""
    if not (node.table or _FRACTION.search(node.text)):
        return set()
    in_prose = (amount_in(found[0]) for found in _IN_PROSE.finditer(node.text))
    return (_points_in(_columns(node.table)[0]) if node.table else set()) | {
        each.point
        for each in in_prose
        if each and each.point and (each.before or each.after or each.is_grouped)
    }


def numbers_in(table: Table, document_point: str | None, answer: str | None = None) -> TableNumbers:
    """The user's `answer` counts only where neither the table nor the document shows the point."""
    columns, dated = _columns(table)
    # Where a date is printed without a head, it stands first.
    like_dates = {(c.row, c.column) for each in dated for c, _ in each.figures if each.head or c.column}
    shown = _points_in(columns)
    usual = only(shown) if shown else document_point
    found, entries = TableNumbers({}, set(), set(), like_dates), list[Entry]()
    points = [column.set_point or _point_of(column, usual, table) for column in columns]
    # What one column makes of 1,234 holds for the next, if nothing else shows the point.
    settled = (
        p
        for c, p in zip(columns, points, strict=True)
        if p and not c.set_point and any(a.is_ambiguous for _, a in c.figures)
    )
    shared = None if usual or shown else only(settled)
    for column, own in zip(columns, points, strict=True):
        point = own or shared or answer
        for cell, amount in column.figures:
            if number := amount.read_with(point):
                entries.append(Entry(cell, amount, number.value))
                found.numbers[cell.row, cell.column] = CellNumber(amount, number)
            else:
                found.without_point.add((cell.row, cell.column))
    signs = credit_signs(table, entries)
    for cell, amount, _ in (entry for entry in entries if entry.amount.side):
        number = found.numbers.pop(slot := (cell.row, cell.column)).number
        if sign := signs.get(cell.column):
            found.numbers[slot] = CellNumber(amount, number.times(sign if amount.is_credit else -sign), sign)
        else:
            found.without_side.add(slot)
    return found


def amount_of(cell: Cell) -> Amount | None:
    """A raised mark may follow it, unless that could be a power or the cents."""
    spans = cell.spans
    if any(span.subscript or span.math or span.struck for span in spans):
        return None
    if not (raised := [span for span in spans if span.superscript]):
        return amount_in(cell.text)
    amount = amount_in(plain(spans[: -len(raised)])) if spans[-len(raised) :] == tuple(raised) else None
    if amount and (amount.has_cents or raised[0].footnote or not any(map(str.isdigit, plain(tuple(raised))))):
        return replace(amount, suffix=amount.suffix + flat_text(tuple(raised)))
    return None


def is_clear(amount: Amount) -> bool:
    """That it is an amount, and no code."""
    return bool(amount.readings) and (amount.is_money or amount.is_grouped or amount.has_cents)


def _columns(table: Table) -> tuple[list[_Column], list[_Column]]:
    """Those that hold quantities, and those that may hold days and months instead."""
    figures: dict[int, list[tuple[Cell, Amount]]] = defaultdict(list)
    heads = {}
    for cell in table.cells:
        if cell.row >= table.header_rows and cell.form in (None, *_POINTS) and (amount := amount_of(cell)):
            figures[cell.column].append((cell, amount))
        elif cell.row < max(table.header_rows, 1):
            heads[cell.column] = cell.text
    found: tuple[list[_Column], list[_Column]] = [], []
    for index, own in figures.items():
        column = _Column(heads.get(index, ""), [(cell, amount) for cell, amount in own if amount.readings])
        if column.set_point:
            found[0].append(column)
        elif (column := column._replace(figures=_without_codes(own))).figures and _holds_quantities(column):
            found[_is_like_dates(column)].append(column)
    return found


def _is_like_dates(column: _Column) -> bool:
    is_named = any(words.search(column.head) for words in (MONEY_LABEL, UNIT_PRICE_LABEL, QUANTITY_LABEL))
    fits = (_DAY_AND_MONTH.fullmatch(cell.text.strip()) for cell, _ in column.figures)
    return len(column.figures) > 2 and all(fits) and not is_named


def _without_codes(figures: list[tuple[Cell, Amount]]) -> list[tuple[Cell, Amount]]:
    """Beside a code such as 007, 123 is one too. Among clear amounts, 34,594,76 is a misprint."""
    sound = [(cell, amount) for cell, amount in figures if amount.readings]
    clear = sum(is_clear(amount) for _, amount in sound)
    if len(sound) == len(figures) or clear > max(2, _CLEAR_SHARE * len(figures)):
        return sound
    is_mostly_clear = 2 * clear > len(figures)
    return [
        (cell, amount)
        for cell, amount in sound
        if amount.is_money or (amount.has_cents and (amount.is_grouped or is_mostly_clear))
    ]


def _holds_quantities(column: _Column) -> bool:
    texts = [cell.text.strip() for cell, _ in column.figures]
    if all(re.fullmatch(r"\(\d{1,3}\)", text) for text in texts):
        return False
    if all(text.isdecimal() for text in texts) or any(
        a.before or a.after or len(a.digits) > 5 for _, a in column.figures
    ):
        return True
    is_outline = (
        column.figures[0][0].column == 0
        and len(texts) > 1
        and all(map(_OUTLINE.fullmatch, texts))
        and _counts_up(texts)
    )
    return not (_LABELS.fullmatch(column.head) or is_outline)


def _counts_up(texts: list[str]) -> bool:
    """As 1.1, 1.2, 2.1 does."""
    parts = [(*map(int, text.split(".")), 0)[:2] for text in texts]
    return all(b in ((a[0], a[1] + 1), (a[0] + 1, 0), (a[0] + 1, 1)) for a, b in pairwise(parts))


def _points_in(columns: list[_Column]) -> set[str]:
    """A bare 1.1 or 1,2 may be anything, and so says nothing about other columns."""
    return {
        amount.point
        for column in columns
        for _, amount in column.figures
        if amount.point
        and (
            amount.before
            or amount.after
            or amount.is_grouped
            or amount.readings[amount.point].decimals > 1
            or amount.digits[0] == "0"
        )
    }


def _names_money(words: str) -> bool:
    return MONEY_LABEL.search(words) is not None and not UNIT_PRICE_LABEL.search(words)


def _point_of(column: _Column, usual: str | None, table: Table) -> str | None:
    amounts = [amount for _, amount in column.figures]
    if own := {amount.point for amount in amounts if amount.point}:
        return only(own)
    doubtful = [amount for amount in amounts if amount.is_ambiguous]
    if not (mark := only(amount.digits[-4] for amount in doubtful)):
        return None if doubtful else usual
    as_thousands = "." if mark == "," else ","
    # Nobody prints 12.500 for twelve and a half beside a plain 850, or for a sum of money.
    plain_digits = [len(a.digits) for a in amounts if a.digits.isdecimal() and a.digits != "0"]
    is_money = all(
        amount.is_money and not FINE_CURRENCY.search(amount.before + amount.after) for amount in doubtful
    )
    if any(count < 4 for count in plain_digits) and (
        is_money
        or (3 in plain_digits and len(doubtful) + plain_digits.count(3) > 2)
        or any(amount.digits.endswith("0") for amount in doubtful)
    ):
        return as_thousands
    is_round = any(amount.digits.endswith("00") for amount in doubtful)
    if is_money and is_round:
        return as_thousands if usual in (None, as_thousands) else None
    if usual:
        return usual
    if is_round and _is_of_money(column, table):
        return as_thousands
    return "." if all(map(is_in_dollars_or_the_like, doubtful)) else None


def is_in_dollars_or_the_like(amount: Amount) -> bool:
    """Where such a sign comes first, a comma parts the thousands."""
    return amount.before.strip()[-1:] in ("$", "£", "¥", "￥", "₹") and "," in amount.digits


def _is_of_money(column: _Column, table: Table) -> bool:
    """Going by its head, or else by the words just before its figures."""
    if any(FINE_CURRENCY.search(cell.text) for cell in table.cells) or QUANTITY_LABEL.search(column.head):
        return False
    before = column.figures[0][0].column - 1
    labels = (cell.text for cell in table.cells if cell.column == before and cell.row >= table.header_rows)
    return _names_money(column.head) or _names_money(" ".join((column.head, *labels)))
