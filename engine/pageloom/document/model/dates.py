"""A date as it is printed, and the days that it can mean."""

import re
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime
from functools import lru_cache

DAY_FIRST, MONTH_FIRST, YEAR_FIRST = "dmy", "mdy", "ymd"
NO_YEAR = 1904  # stands in where none is printed. It is a leap year, so that every day exists.

_MONTHS = {
    "en": "january february march april may june july august september october november december",
    "de": "januar februar märz april mai juni juli august september oktober november dezember",
    "fr": "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
    "es": "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
    "it": "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
    "nl": "januari februari maart april mei juni juli augustus september oktober november december",
    "pt": "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
    "ru": "января февраля марта апреля мая июня июля августа сентября октября ноября декабря",
}
_SHORTEST_NAME = 3  # letters
_NAME, _GAP, _YEAR = r"[^\W\d_]{3,10}", r"(?:\.? ?[-‐/,]? ?| de )", r"(?:\d{4}|\d\d)"
_FORMS = (
    r"(\d{4})([-‐/.]|年 ?|년 ?)(\d\d?)([-‐/.]|月 ?|월 ?)(\d\d?)",
    rf"(\d\d?)([-‐/.])(\d\d?)(?:([-‐/.])({_YEAR}))?",
    rf"(\d\d?)((?:st|nd|rd|th|er)?{_GAP})({_NAME})(?:({_GAP})({_YEAR}))?",
    rf"({_NAME})({_GAP})(\d\d?)(?:((?:st|nd|rd|th)?(?:, ?|[-‐/ ]))({_YEAR}))?",
)
_ENDING = r"(?P<ending>[日일.]| ?г\.)?(?:(?P<gap>[ T]|, )(?P<time>\d\d?:\d\d(?::\d\d)?))?"
_WHOLE = tuple(re.compile(form + _ENDING) for form in _FORMS)
_IN_TEXT = re.compile(rf"(?<![\w/.-])(?=((?:{'|'.join(_FORMS)})日?)(?![\w/]|[-.]\d))")
_CENTURIES = {2000: range(40), 1900: range(70, 100)}  # of a year of two digits; between these it is open
_YEARS = range(1901, 2200)
_LONGEST = 40  # characters


@dataclass(frozen=True, slots=True)
class PrintedDate:
    parts: tuple[str, ...]  # day, month and any year, as and in the order in which they are printed
    gaps: tuple[str, ...]  # what follows each part
    time: str
    readings: dict[str, datetime]  # by the order assumed
    language: str | None  # of the month's name

    @property
    def has_year(self) -> bool:
        return len(self.parts) == len(DAY_FIRST)

    @property
    def is_spelt_out(self) -> bool:
        """With a month's name or a whole year, so that it is no code that merely looks like a date."""
        return bool(self.language) or any(len(part) == 4 for part in self.parts)


@lru_cache(maxsize=65536)
def date_in(text: str) -> PrintedDate | None:
    text = " ".join(text.split()) if len(text) < _LONGEST else ""
    if not (found := next(filter(None, (form.fullmatch(text) for form in _WHOLE)), None)):
        return None
    pieces = [piece for piece in found.groups()[:5] if piece is not None]
    parts, gaps = tuple(pieces[::2]), (*pieces[1::2], (found["ending"] or "") + (found["gap"] or ""))
    name = next((part for part in parts if not part.isdecimal()), None)
    month, language = _month(name) if name else (0, None)
    if name:
        orders = [MONTH_FIRST if name == parts[0] else DAY_FIRST] * bool(month)
    elif len(parts[0]) == 4:
        orders = [YEAR_FIRST]
    else:
        orders = [DAY_FIRST, MONTH_FIRST, *[YEAR_FIRST] * (len(parts) == 3 and len(parts[0]) == 2)]
    is_uneven = not name and len(parts) == 3 and gaps[0] != gaps[1] and gaps[0].isascii()
    days = {order: _day(dict(zip(order, parts, strict=False)), month, found["time"]) for order in orders}
    readings = {order: day for order, day in days.items() if day}
    return (
        PrintedDate(parts, gaps, found["time"] or "", readings, language)
        if readings and not is_uneven
        else None
    )


def dates_within(text: str) -> list[tuple[int, int, PrintedDate]]:
    """Each with its start and end."""
    dates: list[tuple[int, int, PrintedDate]] = []
    for found in _IN_TEXT.finditer(text):
        if (not dates or found.start() >= dates[-1][1]) and (date := date_in(found[1])):
            dates.append((*found.span(1), date))
    return dates


def is_whole_name(name: str, language: str) -> bool:
    return name.casefold() in _MONTHS[language].split()


@lru_cache(maxsize=4096)
def _month(name: str) -> tuple[int, str | None]:
    """A name may be cut short, as long as it fits one month only."""
    fits = [
        (each != name.casefold(), number, language)
        for language, names in _MONTHS.items()
        for number, each in enumerate(names.split(), 1)
        if each == name.casefold() or (each.startswith(name.casefold()) and len(name) <= _SHORTEST_NAME + 2)
    ]
    if len({number for _, number, _ in fits}) != 1:
        return 0, None
    return min(fits, key=lambda fit: fit[0])[1:]


def _day(parts: dict[str, str], month: int, time: str | None) -> datetime | None:
    year = int(parts.get("y", NO_YEAR))
    year += next((century for century, years in _CENTURIES.items() if year in years), 0)
    clock = [*map(int, time.split(":") if time else ()), 0, 0, 0]
    with suppress(ValueError):
        if year in _YEARS:
            return datetime(year, month or int(parts["m"]), int(parts["d"]), clock[0], clock[1], clock[2])
    return None
