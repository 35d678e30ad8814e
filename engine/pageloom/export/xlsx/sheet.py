"""Writes cells, and makes room for them. A document's text always stays text."""

from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence
from math import ceil
from typing import Any

from xlsxwriter.utility import xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from pageloom.document.model.text import CJK, Span, Spans, coalesce, plain
from pageloom.document.values.dates import CellDate
from pageloom.document.values.findings import explanation
from pageloom.document.values.numbers import CellNumber, Slot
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
WIDEST_UPRIGHT = 90  # characters that fit across an upright page

_IN_DOUBT = WARNING | {"bg_color": "#FFE699", "align": "right"}
_MOST_CHARACTERS = 32_767
_NARROWEST, _WIDEST, _MARGIN = 8, 50, 3  # characters
_WIDEST_PRINT = 260  # characters, beyond which a sheet would be illegible on one page
_CAPITAL = 0.25  # by how much of a character one is wider
_LINE_HEIGHT, _TALLEST = 15, 409  # points
_MOST_LISTED = 6  # cells in a warning


def text_warning(slots: Sequence[Slot]) -> str:
    cells = ", ".join(xl_rowcol_to_cell(*slot) for slot in sorted(slots)[:_MOST_LISTED])
    more = f" and {len(slots) - _MOST_LISTED} more" * (len(slots) > _MOST_LISTED)
    return f"⚠ Still text, and so left out of any sum: {cells}{more}"


def _length(line: str) -> float:
    """In the width of a digit."""
    wide = 0 if line.isascii() else len(CJK.findall(line))
    return len(line) + wide + _CAPITAL * sum(map(str.isupper, line))


class Sheet:
    def __init__(self, worksheet: Worksheet, format_of: Callable[[Style], object]) -> None:
        self.worksheet, self._format = worksheet, format_of
        self._widths: dict[int, int] = defaultdict(lambda: _NARROWEST)
        self._wrapped: list[tuple[int, range, list[float]]] = []  # row, columns and the lengths of its lines

    def write_heads(self, heads: Sequence[str], rows: int) -> None:
        """Of a list that many rows long, which can be filtered."""
        for column, head in enumerate(heads):
            self.write(0, column, head, HEADER)
            self._widen(column, _length(head) + _MARGIN)  # for the filter's button
        self.worksheet.autofilter(0, 0, rows, len(heads) - 1)
        self.worksheet.freeze_panes(1, 0)
        self.worksheet.repeat_rows(0)

    def write_page(self, row: int, column: int, page: int, style: Style = ASIDE) -> None:
        self.worksheet.write_number(row, column, page, self._format({**style, "num_format": '"page "0'}))
        self._widen(column, len("Source page"))

    def write_link(self, row: int, column: int, sheet_name: str) -> None:
        link = self._format(CELL | {"font_color": "#1D4ED8"})
        self.worksheet.write_url(row, column, f"internal:'{sheet_name}'!A1", link, sheet_name)
        self._widen(column, _length(sheet_name))

    def write_marked(self, row: int, column: int, text: str | Spans, style: Style, note: str) -> None:
        self.write(row, column, text, {**style, **_IN_DOUBT})
        self.worksheet.write_comment(row, column, note, {"x_scale": 2, "y_scale": 1.3})

    def merge(self, row: int, column: int, rows: int, columns: int, style: Style) -> None:
        if rows * columns > 1:
            self.worksheet.merge_range(
                row, column, row + rows - 1, column + columns - 1, "", self._format(style)
            )

    def write(
        self,
        row: int,
        column: int,
        text: str | Spans,
        style: Style,
        value: Value | None = None,
        columns: int = 1,
    ) -> None:
        """The value if it has one, or else the text. `columns` is how many it spans."""
        spans = (Span(text),) if isinstance(text, str) else text
        if isinstance(value, Doubt):
            self.write_marked(row, column, spans, style, explanation(value))
        elif isinstance(value, CellNumber):
            form = self._format({**style, "num_format": number_format(value)})
            self.worksheet.write_number(row, column, stored_value(value), form)
            self._widen(column, _length(plain(spans)))  # or it would show as ###
        elif isinstance(value, CellDate):
            form = self._format({**style, "num_format": date_format(value), "align": "left"})
            self.worksheet.write_datetime(row, column, value.day, form)
            self._widen(column, _length(plain(spans)) + len(" 2000") * (not value.printed.has_year))
        elif (written := self._write_text(row, column, spans, style)) and style.get("text_wrap"):
            lengths = list(map(_length, written.splitlines()))
            self._wrapped.append((row, range(column, column + columns), lengths))
            self._widen(column, max(lengths) * (columns == 1))

    def _widen(self, column: int, length: float) -> None:
        self._widths[column] = max(self._widths[column], min(ceil(length) + _MARGIN, _WIDEST))

    def finish(self) -> None:
        """LibreOffice does not make a row as tall as its text."""
        lines: dict[int, int] = defaultdict(int)
        for row, columns, lengths in self._wrapped:
            room = sum(self._widths[column] for column in columns) - _MARGIN
            lines[row] = max(lines[row], sum(max(ceil(length / room), 1) for length in lengths))
        for row, count in lines.items():
            if count > 1:
                self.worksheet.set_row(row, min(_LINE_HEIGHT * count, _TALLEST))
        for column, width in self._widths.items():
            self.worksheet.set_column(column, column, width)
        whole = sum(self._widths.values())
        self.worksheet.fit_to_pages(ceil(whole / _WIDEST_PRINT), 0)
        if whole > WIDEST_UPRIGHT:
            self.worksheet.set_landscape()

    def _write_text(self, row: int, column: int, spans: Spans, style: Style) -> str:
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
                for part in (self._format(font | bold), run.text)
            ]
            self.worksheet.write_rich_string(row, column, *parts, self._format(style))
        elif runs:
            self.worksheet.write_string(row, column, text, self._format({**style, **fonts[0]}))
        else:
            self.worksheet.write_blank(row, column, None, self._format(style))
        return text
