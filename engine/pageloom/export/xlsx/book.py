"""Writes cells. A document's text always stays text in them."""

import io
import re
from collections.abc import Callable, Mapping, Sequence
from datetime import datetime
from functools import cache
from itertools import count, takewhile
from textwrap import shorten
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from pageloom.document.model.text import CJK, Span, Spans, coalesce, plain
from pageloom.document.values.dates import CellDate
from pageloom.document.values.findings import explanation
from pageloom.document.values.numbers import CellNumber
from pageloom.document.values.tables import Doubt
from pageloom.errors import FormatError
from pageloom.export.xlsx.contents import Value
from pageloom.export.xlsx.number_formats import date_format, number_format, stored_value
from pageloom.messages import Code

Style = Mapping[str, Any]

CELL = {"border": 1, "border_color": "#BFBFBF", "valign": "top", "text_wrap": True}
HEADER = CELL | {"bold": True, "bg_color": "#EEF1F6"}
ASIDE = {"font_color": "#6B7280", "valign": "top", "align": "right"}
WARNING = {"font_color": "#9A3412"}
LINE_HEIGHT = 15  # points

_IN_DOUBT = WARNING | {"bg_color": "#FFE699", "align": "right"}
_MOST_CHARACTERS = 32_767
LONGEST_NAME = 31  # UTF-16 units
_NARROWEST, _WIDEST = 8, 50  # characters
_RESERVED_NAME = "history"


def workbook_of(fill: Callable[["Book"], None]) -> bytes:
    workbook = Workbook(file := io.BytesIO(), {"in_memory": True})
    workbook.set_properties({"created": datetime(2000, 1, 1)})  # so that the same tree gives the same file
    fill(Book(workbook))
    workbook.close()
    return file.getvalue()


def width_of(text: str, value: Value | None = None) -> int:
    """Of a column that shows it. A number that does not fit would show as ###."""
    longest = max((len(line) + len(CJK.findall(line)) for line in text.splitlines()), default=0)
    year = len(" 2000") if isinstance(value, CellDate) and not value.printed.has_year else 0
    return min(max(longest + year + 3, _NARROWEST), _WIDEST)


class Book:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._formats = cache(lambda items: workbook.add_format(dict(items)))
        self._names = {_RESERVED_NAME}

    def format(self, style: Style) -> object:
        return self._formats(tuple(style.items()))

    def free_name(self, wanted: str, otherwise: str) -> str:
        """As much of it as a sheet's name can hold."""
        words = " ".join(re.findall(r"[\w.,、&()%-]+", wanted)) or otherwise
        for copy in count(1):
            ending = f" ({copy})" * (copy > 1)
            room = LONGEST_NAME - len(ending)
            whole_words = shorten(words, room, placeholder="", break_long_words=True)
            start = whole_words if len(whole_words) > room // 2 else words
            name = start.encode("utf-16-le")[: 2 * room].decode("utf-16-le", "ignore").strip() + ending
            if name.casefold() not in self._names:
                break
        self._names.add(name.casefold())
        return name

    def add_sheet(self, name: str, rows: int, columns: int) -> Worksheet:
        """The library would leave out what lies beyond a sheet's end without a word."""
        sheet = self._workbook.add_worksheet(name)
        if rows > sheet.xls_rowmax or columns > sheet.xls_colmax:
            raise FormatError(Code.SHEET_TOO_LARGE(rows=sheet.xls_rowmax, columns=sheet.xls_colmax))
        sheet.fit_to_pages(1, 0)
        sheet.set_comments_author("Pageloom")
        return sheet

    def add_list(self, name: str, widths: Mapping[str, int], rows: int) -> Worksheet:
        """A sheet with these heads in its first row."""
        sheet = self.add_sheet(name, rows + 1, len(widths))
        sheet.set_landscape()
        sheet.freeze_panes(1, 0)
        for column, (title, width) in enumerate(widths.items()):
            sheet.set_column(column, column, width)
            self.write(sheet, 0, column, title, HEADER)
        return sheet

    def name_range(self, name: str, sheet: Worksheet, cells: str) -> None:
        self._workbook.define_name(name, f"='{sheet.name}'!{cells}")

    def write_page(self, sheet: Worksheet, row: int, column: int, page: int, style: Style = ASIDE) -> None:
        sheet.write_number(row, column, page, self.format({**style, "num_format": '"page "0'}))

    def write(
        self,
        sheet: Worksheet,
        row: int,
        column: int,
        text: str | Spans,
        style: Style,
        value: Value | None = None,
    ) -> None:
        """The value if it has one, or else the text."""
        if isinstance(value, CellNumber):
            form = self.format({**style, "num_format": number_format(value)})
            sheet.write_number(row, column, stored_value(value), form)
        elif isinstance(value, CellDate):
            form = self.format({**style, "num_format": date_format(value), "align": "left"})
            sheet.write_datetime(row, column, value.day, form)
        else:
            if isinstance(value, Doubt):
                style = {**style, **_IN_DOUBT}
                sheet.write_comment(row, column, explanation(value), {"x_scale": 2, "y_scale": 1.3})
            self._write_text(sheet, row, column, (Span(text),) if isinstance(text, str) else text, style)

    def _write_text(self, sheet: Worksheet, row: int, column: int, spans: Spans, style: Style) -> None:
        """The quote prefix keeps it text when the cell is edited."""
        runs = coalesce(
            Span(
                f"${s.text}$" if s.math else s.text,
                superscript=s.superscript,
                subscript=s.subscript,
                struck=s.struck,
            )
            for s in spans
        )
        text = plain(runs)
        if len(text) > _MOST_CHARACTERS:
            raise FormatError(Code.CELL_TOO_LONG(limit=_MOST_CHARACTERS))
        style = {**style, "quote_prefix": text[:1] in tuple("=+-@0123456789")}
        if text.startswith("<r>"):  # which the library would take for its own markup
            runs = (Span("<"), *coalesce([Span(text[1:])]))
        fonts = [{"font_script": s.superscript + 2 * s.subscript, "font_strikeout": s.struck} for s in runs]
        if len(runs) > 1:
            bold = {"bold": style.get("bold", False)}
            parts = [
                part
                for run, font in zip(runs, fonts, strict=True)
                for part in (self.format(font | bold), run.text)
            ]
            sheet.write_rich_string(row, column, *parts, self.format(style))
        elif runs:
            sheet.write_string(row, column, text, self.format({**style, **fonts[0]}))
        else:
            sheet.write_blank(row, column, None, self.format(style))


def shared_start(sequences: Sequence[Sequence[str]]) -> int:
    """How many items all of them begin with."""
    return sum(1 for _ in takewhile(lambda items: len(set(items)) == 1, zip(*sequences, strict=False)))


def pages_in_words(pages: tuple[int, int]) -> str:
    return "–".join(map(str, dict.fromkeys(pages)))
