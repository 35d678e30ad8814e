"""Which way the amounts count that are marked as credit or debit."""

import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from decimal import Decimal
from itertools import pairwise
from typing import NamedTuple

from pageloom.document.model.amounts import Amount
from pageloom.document.model.table import Cell, Table
from pageloom.document.values.wording import is_total

_BALANCE = re.compile(r"balance|saldo|solde|余额", re.IGNORECASE)
_GIVEN_BACK = re.compile(r"payment|refund|return|revers|cash ?back|credit|gutschrift|rembours", re.IGNORECASE)

_Values = Mapping[int, Decimal]  # of a column, by row


class Entry(NamedTuple):
    cell: Cell
    amount: Amount
    value: Decimal  # whatever its side


def credit_signs(table: Table, entries: Sequence[Entry]) -> dict[int, int]:
    """For each column that shows it, the sign of its credits. Debits have the other."""
    if not any(entry.amount.side for entry in entries):
        return {}
    columns: dict[int, list[Entry]] = defaultdict(list)
    for entry in entries:
        columns[entry.cell.column].append(entry)
    labels = [" ".join(cell.text for cell in row) for row in table.rows()]
    totals = {row for row, label in enumerate(labels) if is_total(label)}
    known = {n: _values(own, 1) for n, own in columns.items() if not any(e.amount.side for e in own)}
    signs = {}
    for index in sorted(columns.keys() - known.keys(), reverse=True):  # a balance stands after its entries
        own = columns[index]
        plus, minus = (_support(own, sign, index, columns, known, totals) for sign in (1, -1))
        head = " ".join(c.text for c in table.cells if c.column == index and c.row < table.header_rows)
        if sign := (plus > minus) - (plus < minus) or _by_custom(own, head, labels):
            signs[index], known[index] = sign, _values(own, sign)
    return signs


def _values(entries: Sequence[Entry], credit_sign: int) -> _Values:
    signs = {True: credit_sign, False: -credit_sign}
    return {
        cell.row: value * (signs[amount.is_credit] if amount.side else 1)
        for cell, amount, value in sorted(entries, key=lambda entry: entry.cell.row)
    }


def _are_all_marked(entries: Sequence[Entry]) -> bool:
    return all(entry.amount.side or not entry.value for entry in entries)


def _support(
    own: Sequence[Entry],
    sign: int,
    index: int,
    columns: Mapping[int, Sequence[Entry]],
    known: Mapping[int, _Values],
    totals: set[int],
) -> int:
    """How many totals and balances hold if credits have this sign."""
    values = _values(own, sign)
    # Entries without a mark may be the ones that lower the balance.
    ways = (1,) if _are_all_marked(own) else (1, -1)
    beside = (
        _balances_led_to(balance, values, way) for n, balance in known.items() if n > index for way in ways
    )
    moves = {(e.cell.row, abs(e.value)) for n, others in columns.items() if n < index for e in others}
    as_balance = sum(
        not moves.isdisjoint((row, abs(values[upper] - values[lower])) for row in (upper, lower))
        for upper, lower in pairwise(values)
    )
    return _totals_held(values, totals) + max(beside, default=0) + as_balance


def _totals_held(values: _Values, totals: set[int]) -> int:
    """A total may take in the one before it."""
    held, last, since, foot = 0, Decimal(), Decimal(), max(values)
    for row, value in values.items():
        if row in totals or row == foot:
            held += bool(value) and value in (since, last + since)
            last, since = value, Decimal()
        else:
            since += value
    return held


def _balances_led_to(balance: _Values, entries: _Values, way: int) -> int:
    """With the latest at the foot, or at the top."""
    down = up = 0
    for upper, lower in pairwise(balance):
        if change := way * (balance[lower] - balance[upper]):
            down += change == sum(entries.get(row, 0) for row in range(upper + 1, lower + 1))
            up += -change == sum(entries.get(row, 0) for row in range(upper, lower))
    return max(down, up)


def _by_custom(entries: Sequence[Entry], head: str, labels: Sequence[str]) -> int:
    """Where no arithmetic decides. It is 0 if nothing else does."""
    if _are_all_marked(entries):
        return 1  # as a bank counts them
    marked = [entry for entry in entries if entry.amount.side]
    if any(entry.amount.sign for entry in entries) or len({e.amount.is_credit for e in marked}) > 1:
        return 0
    if _BALANCE.search(head):
        return 0 if marked[0].amount.is_credit else 1  # overdrawn
    is_given_back = any(_GIVEN_BACK.search(labels[entry.cell.row]) for entry in marked)
    return -1 if marked[0].amount.is_credit and is_given_back else 0  # among the charges on a card
