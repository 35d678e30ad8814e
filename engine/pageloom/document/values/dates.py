"""Which cells are dates, as far as the document shows the order of day, month and year."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from datetime import datetime, timedelta
from itertools import pairwise
from typing import NamedTuple

from pageloom.document.model.dates import (
    DAY_FIRST,
    MONTH_FIRST,
    YEAR_FIRST,
    PrintedDate,
    date_in,
    dates_within,
)
from pageloom.document.model.table import Form, Table
from pageloom.document.model.text import CJK
from pageloom.document.model.tree import Node
from pageloom.document.values.numbers import Slot
from pageloom.document.values.wording import DATE_LABEL, UNTIL

_ORDERS = {Form.DAY_FIRST: DAY_FIRST, Form.MONTH_FIRST: MONTH_FIRST}
_LEEWAY = timedelta(days=45)  # by which an entry may be older than its statement's period
_YEAR = timedelta(days=365)
_LONGEST_TEXT = 400  # characters, beyond which a paragraph is not searched for dates


class CellDate(NamedTuple):
    printed: PrintedDate
    order: str
    day: datetime


class Calendar(NamedTuple):
    """What a document shows of its dates."""

    orders: frozenset[str]  # that fit all those in digits
    periods: frozenset[tuple[datetime, datetime]]
    has_decimal_point: bool


def calendar_of(nodes: Iterable[Node], point: str | None) -> Calendar:
    texts = [
        text
        for node in nodes
        for text in ([cell.text for cell in node.table.cells] if node.table else [node.text])
        if len(text) < _LONGEST_TEXT and any(map(str.isdecimal, text))
    ]
    found = [(text, dates_within(text)) for text in set(texts)]
    orders = {DAY_FIRST, MONTH_FIRST, *[YEAR_FIRST] * any(map(CJK.search, texts))}
    for date in (date for _, dates in found for *_, date in dates):
        if not date.language and len(date.parts[0]) < 4 and _is_surely_a_date(date):
            orders &= date.readings.keys()
    calendar = Calendar(frozenset(orders), frozenset(), point == ".")
    ranges = (
        (first[2], last[2])
        for text, dates in found
        for first, last in pairwise(dates)
        if last[2].has_year and UNTIL.fullmatch(text, first[1], last[0])
    )
    return calendar._replace(periods=frozenset(filter(None, (_period(*ends, calendar) for ends in ranges))))


def _is_surely_a_date(date: PrintedDate) -> bool:
    """12-03-25 may be a bank's code, and 1.2.10 a clause."""
    return date.has_year and (date.is_spelt_out or date.gaps[0] == "/")


def _period(first: PrintedDate, last: PrintedDate, calendar: Calendar) -> tuple[datetime, datetime] | None:
    if not (end := _decided([last], calendar)):
        return None
    within = calendar._replace(periods=frozenset([(end[0].day - _YEAR + 2 * _LEEWAY, end[0].day)]))
    start = _decided([first], within)
    return (start[0].day, end[0].day) if start and start[0].day <= end[0].day else None


def dates_in(table: Table, calendar: Calendar) -> dict[Slot, CellDate]:
    columns: dict[int, list[tuple[Slot, PrintedDate]]] = defaultdict(list)
    heads: dict[int, str] = defaultdict(str)
    for cell in table.cells:
        is_plain = not any(span.struck or span.superscript or span.math for span in cell.spans)
        if cell.row < table.header_rows:
            heads[cell.column] += f" {cell.text}"
        elif is_plain and cell.form in (None, *_ORDERS) and (date := date_in(cell.text)):
            order = _ORDERS[cell.form] if cell.form else None
            if order and order in date.readings:
                date, heads[cell.column] = replace(date, readings={order: date.readings[order]}), "Date"
            columns[cell.column].append(((cell.row, cell.column), date))
    dates: dict[Slot, CellDate] = {}
    for index, column in columns.items():
        kinds: dict[object, dict[Slot, PrintedDate]] = defaultdict(dict)
        for slot, date in column:
            if DATE_LABEL.search(heads[index]) or _is_surely_a_date(date) or date.language:
                kinds[_form(date)][slot] = date
        for alike in kinds.values():
            dates |= zip(alike, _decided(list(alike.values()), calendar), strict=False)
    return dates


def _form(date: PrintedDate) -> tuple[bool, ...]:
    """Dates of one form in a column have one order."""
    first = date.parts[0]
    return date.has_year, bool(date.language), first.isdecimal(), first.isdecimal() and len(first) == 4


def date_beside(label: str, text: str, calendar: Calendar) -> CellDate | None:
    date = date_in(text)
    if date and date.has_year and (_is_surely_a_date(date) or DATE_LABEL.search(label)):
        return next(iter(_decided([date], calendar)), None)
    return None


def _decided(dates: Sequence[PrintedDate], calendar: Calendar) -> list[CellDate]:
    """All or none of them, so that a column is never half sorted."""
    fitting = [order for order in dates[0].readings if all(order in date.readings for date in dates)]
    if len(fitting) > 1:
        fitting = [order for order in fitting if order in calendar.orders] or fitting
    ways = {order: days for order in fitting if (days := _days(dates, order, calendar))}
    is_dotted = dates[0].gaps[0] == "." and not calendar.has_decimal_point  # where the day comes first
    if len(set(ways.values())) > 1 and is_dotted and YEAR_FIRST not in ways:
        del ways[MONTH_FIRST]
    if len(set(ways.values())) != 1:
        return []
    order, days = next(iter(ways.items()))
    return [CellDate(date, order, day) for date, day in zip(dates, days, strict=True)]


def _days(dates: Sequence[PrintedDate], order: str, calendar: Calendar) -> tuple[datetime, ...] | None:
    """Those without a year get it from the period that the document covers."""
    days = tuple(date.readings[order] for date in dates)
    if dates[0].has_year:
        return days
    fitting = {dated for period in calendar.periods if (dated := _within(days, *period))}
    return fitting.pop() if len(fitting) == 1 else None


def _within(days: Sequence[datetime], start: datetime, end: datetime) -> tuple[datetime, ...] | None:
    dated = []
    for day in days:
        near = [each for each in _every_year(day, start - _LEEWAY, end) if each.date() <= end.date()]
        if len(fits := [each for each in near if each >= start] or near) != 1:
            return None
        dated += fits
    return tuple(dated)


def _every_year(day: datetime, start: datetime, end: datetime) -> Iterator[datetime]:
    for year in range(start.year, end.year + 1):
        with suppress(ValueError):  # the 29th of February
            if (dated := day.replace(year=year)) >= start:
                yield dated
