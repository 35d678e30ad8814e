"""Which cells of a table are numbers that can be read in one way only. Each column is decided by itself."""

import re
from collections import defaultdict
from itertools import pairwise
from typing import NamedTuple

from pageloom.document.model.amounts import Amount, Number, amount_in
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.tree import Document

_LABELS = re.compile(  # the heads of columns whose digits name something
    r"(?:\w+\W+)?(?:date|datum|fecha|日期|valuta|notes?|anm\w*|refs?|附注|no|nr|序号|version)\W*"
    r"|(?:day|tag|data|pos\w*|item|section|clause|§|time|zeit)\W*",
    re.IGNORECASE,
)
_DAY_AND_MONTH = re.compile(r"(?:0?[1-9]|[12]\d|3[01])\.(?:0[1-9]|1[0-2])")
_OUTLINE = re.compile(r"[1-9]\d?(?:\.[1-9]\d?)?")
_IN_PROSE = re.compile(r"(?<![\w.,])(?:[$€£] ?)?\d[\d.,]*[.,]\d+(?: ?(?:[%€]|EUR\b))?(?![.,]?\w)")

_Column = list[tuple[Cell, Amount]]


class CellNumber(NamedTuple):
    amount: Amount
    number: Number


def decimal_point(document: Document) -> str | None:
    """The one that its amounts show, unless they show both."""
    points: set[str | None] = set()
    for node in document.walk():
        points |= _shown_points(_columns(node.table)) if node.table else set()
        in_prose = (amount_in(found[0]) for found in _IN_PROSE.finditer(node.text))
        points |= {
            each.point for each in in_prose if each and (each.before or each.after or _is_grouped(each))
        }
    points -= {None}
    return points.pop() if len(points) == 1 else None


def numbers_in(table: Table, document_point: str | None) -> dict[tuple[int, int], CellNumber]:
    """By row and column."""
    columns = _columns(table)
    shown = _shown_points(columns)
    usual = document_point if not shown else shown.pop() if len(shown) == 1 else None
    numbers = {}
    for column in columns:
        amounts = [amount for _, amount in column]
        point = _point_of(amounts, usual)
        if point or not any(amount.is_ambiguous for amount in amounts):
            for cell, amount in column:
                number = amount.readings.get(point or "") or next(iter(amount.readings.values()))
                numbers[cell.row, cell.column] = CellNumber(amount, number)
    return numbers


def money_in(text: str, document_point: str | None) -> CellNumber | None:
    """Outside a table no column tells an amount from an invoice's number, so only its currency can."""
    amount = amount_in(text)
    if amount is None or not (amount.is_money and amount.readings):
        return None
    number = (
        amount.readings.get(document_point or "")
        if amount.is_ambiguous
        else next(iter(amount.readings.values()))
    )
    return CellNumber(amount, number) if number else None


def _columns(table: Table) -> list[_Column]:
    """Those that hold quantities. One with a code in it, such as 007 or 1.2.3, does not."""
    columns: dict[int, _Column] = defaultdict(list)
    heads = {}
    for cell in table.cells:
        is_plain = not any(s.superscript or s.subscript or s.math or s.struck for s in cell.spans)
        if cell.row >= table.header_rows and is_plain and (amount := amount_in(cell.text)):
            columns[cell.column].append((cell, amount))
        elif cell.row < max(table.header_rows, 1):
            heads[cell.column] = cell.text
    sound = {index: _without_misprints(column) for index, column in columns.items()}
    return [column for index, column in sound.items() if _holds_quantities(column, heads.get(index, ""))]


def _without_misprints(column: _Column) -> _Column:
    """Among clear amounts, one such as 34,594,76 stays text by itself."""
    clear = sum(
        bool(amount.readings)
        and (amount.is_money or _is_grouped(amount) or amount.digits[-3:-2] in (".", ","))
        for _, amount in column
    )
    return (
        [(cell, amount) for cell, amount in column if amount.readings]
        if clear > max(2, 0.7 * len(column))
        else column
    )


def _holds_quantities(column: _Column, head: str) -> bool:
    texts = [cell.text.strip() for cell, _ in column]
    if not all(amount.readings for _, amount in column) or all(
        re.fullmatch(r"\(\d{1,3}\)", text) for text in texts
    ):
        return False
    if all(text.isdecimal() for text in texts) or any(
        a.before or a.after or len(a.digits) > 5 for _, a in column
    ):
        return True
    is_dated = len(texts) > 2 and all(map(_DAY_AND_MONTH.fullmatch, texts))
    is_outline = (
        column[0][0].column == 0
        and len(texts) > 1
        and all(map(_OUTLINE.fullmatch, texts))
        and _counts_up(texts)
    )
    return not (_LABELS.fullmatch(head) or is_dated or is_outline)


def _counts_up(texts: list[str]) -> bool:
    """As 1.1, 1.2, 2.1 does."""
    parts = [(*map(int, text.split(".")), 0)[:2] for text in texts]
    return all(b in ((a[0], a[1] + 1), (a[0] + 1, 0), (a[0] + 1, 1)) for a, b in pairwise(parts))


def _is_grouped(amount: Amount) -> bool:
    return all(number.is_grouped for number in amount.readings.values())


def _shown_points(columns: list[_Column]) -> set[str | None]:
    """A bare 1.1 or 1,2 may be anything, and so says nothing about other columns."""
    return {
        amount.point
        for column in columns
        for _, amount in column
        if amount.point
        and (
            amount.before
            or amount.after
            or _is_grouped(amount)
            or amount.readings[amount.point].decimals > 1
            or amount.digits[0] == "0"
        )
    }


def _point_of(amounts: list[Amount], usual: str | None) -> str | None:
    if own := {amount.point for amount in amounts if amount.point}:
        return own.pop() if len(own) == 1 else None
    doubtful = [amount for amount in amounts if amount.is_ambiguous]
    marks = {amount.digits[-4] for amount in doubtful}
    if len(marks) != 1:
        return None if marks else usual
    as_thousands = "." if marks == {","} else ","
    # Nobody prints 12.500 for twelve and a half beside a plain 850, or with a currency.
    has_plain = any(
        amount.digits.isdecimal() and len(amount.digits) < 4 and amount.digits != "0" for amount in amounts
    )
    has_hundreds = len(doubtful) > 1 and any(
        len(amount.digits) == 3 and amount.digits.isdecimal() for amount in amounts
    )
    is_money = all(amount.is_money for amount in doubtful)
    is_round = any(amount.digits.endswith("00") for amount in doubtful)
    if (
        has_plain and (is_money or has_hundreds or any(amount.digits.endswith("0") for amount in doubtful))
    ) or (is_money and is_round):
        return as_thousands if usual in (None, as_thousands) or has_plain else None
    return usual or (
        as_thousands
        if is_money
        and marks == {","}
        and all(a.before[-2:].strip()[-1:] in ("$", "£", "¥") for a in doubtful)
        else None
    )
