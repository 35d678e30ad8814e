"""The tables as a workbook: a list of them, a sheet for each, and one for labels with their values."""

import io
import re
from datetime import datetime
from functools import cache
from typing import Any

from xlsxwriter import Workbook
from xlsxwriter.worksheet import Worksheet

from pageloom.document.assembly.flow import caption_of
from pageloom.document.assembly.table_numbers import CellNumber, decimal_point, money_in, numbers_in
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Cell, Table, are_bold
from pageloom.document.model.text import CJK, Span, Spans, coalesce, plain
from pageloom.document.model.tree import Document, Node
from pageloom.enrichment.chunks import sections
from pageloom.errors import OutputError
from pageloom.export.formats import Setting
from pageloom.messages import Code

_MOST_CHARACTERS = 32_767
_WIDEST = 50
_LINE_HEIGHT = 15  # points
_CELL = {"border": 1, "border_color": "#BFBFBF", "valign": "top", "text_wrap": True}
_HEADER = _CELL | {"bold": True, "bg_color": "#EEF1F6"}
_ASIDE = {"font_color": "#6B7280", "valign": "top", "align": "right"}


def render(document: Document, setting: Setting) -> bytes:
    tables = [(node, node.table) for node in document.walk() if node.table]
    point = decimal_point(document)
    with Workbook(file := io.BytesIO(), {"in_memory": True}) as workbook:
        workbook.set_properties(
            {"created": datetime(2000, 1, 1)}
        )  # so that the same tree gives the same file
        book = _Book(workbook)
        names = [_sheet_name(number, node) for number, (node, _) in enumerate(tables, 1)]
        book.add_list(document, names, [node for node, _ in tables])
        for name, (node, table) in zip(names, tables, strict=True):
            book.add_table(name, node, table, numbers_in(table, point))
        book.add_pairs(document, point)
    return file.getvalue()


def _sheet_name(number: int, node: Node) -> str:
    words = " ".join(re.findall(r"[\w.,-]+", caption_of(node))) or f"Page {node.blocks[0].page}"
    return f"{number} {words}".encode("utf-16-le")[:62].decode("utf-16-le", "ignore").strip()


def _section_titles(document: Document) -> dict[str, str]:
    return {node.id: s.titles[-1] for s in sections(document.body).walk() if s.path for node in s.contents}


def _pages(node: Node) -> str:
    first, last = node.blocks[0].page, node.blocks[-1].page
    return str(first) if first == last else f"{first}–{last}"


def _stored(found: CellNumber) -> tuple[float, str]:
    """The value, and the format that shows it as it was printed."""
    amount, number = found
    is_share = amount.after.endswith("%")
    before, after = (f'"{side}"' if side else "" for side in (amount.before, amount.after))
    body = ("#,##0" if number.is_grouped else "0") + ("." + "0" * number.decimals) * bool(number.decimals)
    body += "%" if is_share else after
    shown = f"{before}{body};{before}({body})" if amount.in_brackets else before + body
    return float(number.value / 100 if is_share else number.value), shown


def _width(cell: Cell) -> int:
    return len(cell.text) + len(CJK.findall(cell.text))


class _Book:
    def __init__(self, workbook: Workbook) -> None:
        self._workbook = workbook
        self._formats = cache(lambda items: workbook.add_format(dict(items)))

    def _format(self, properties: dict[str, Any]) -> object:
        return self._formats(tuple(properties.items()))

    def _list_sheet(self, name: str, widths: dict[str, int]) -> Worksheet:
        sheet = self._workbook.add_worksheet(name)
        sheet.set_landscape()
        sheet.fit_to_pages(1, 0)
        for column, (title, width) in enumerate(widths.items()):
            sheet.set_column(column, column, width)
            sheet.write_string(0, column, title, self._format(_HEADER))
        return sheet

    def add_pairs(self, document: Document, point: str | None) -> None:
        pairs = [(node, pair) for node in document.walk() if (pair := node.pair)]
        if not pairs:
            return
        sheet = self._list_sheet(
            "Labels and values", {"Label": 34, "Value": 45, "Section": 45, "Source page": 14}
        )
        sheet.freeze_panes(1, 0)
        titles = _section_titles(document)
        for row, (node, pair) in enumerate(pairs, 1):
            for column, text in enumerate((*pair, titles.get(node.id, ""))):
                self._write(sheet, row, column, (Span(text),), _CELL)
            if "\n" in pair.value:  # LibreOffice would not make room
                sheet.set_row(row, _LINE_HEIGHT * (pair.value.count("\n") + 1))
            if number := money_in(pair.value, point):
                self._write_number(sheet, row, 1, number, _CELL)
            sheet.write_number(row, 3, node.blocks[0].page, self._format(_ASIDE | {"num_format": '"page "0'}))

    def _write_number(
        self, sheet: Worksheet, row: int, column: int, number: CellNumber, style: dict[str, Any]
    ) -> None:
        value, shown = _stored(number)
        sheet.write_number(row, column, value, self._format(style | {"num_format": shown}))

    def add_list(self, document: Document, names: list[str], nodes: list[Node]) -> None:
        sheet = self._list_sheet("Tables", {"Sheet": 34, "Section": 45, "Caption": 45, "Source pages": 14})
        titles = _section_titles(document)
        for row, (name, node) in enumerate(zip(names, nodes, strict=True), 1):
            sheet.write_url(
                row, 0, f"internal:'{name}'!A1", self._format(_CELL | {"font_color": "#1D4ED8"}), name
            )
            for column, text in enumerate((titles.get(node.id, ""), caption_of(node), _pages(node)), 1):
                self._write(sheet, row, column, (Span(text),), _CELL)
        remarks = [] if nodes else [f"No table was found in {document.origin.name}."]
        unread = sorted({node.blocks[0].page for node in document.walk() if node.kind is Kind.UNREAD})
        remarks += [
            f"⚠ Page {page} could not be read in full, and may hold another table." for page in unread
        ]
        for row, remark in enumerate(remarks, len(nodes) + 2):
            self._write(sheet, row, 0, (Span(remark),), {})

    def add_table(
        self, name: str, node: Node, table: Table, numbers: dict[tuple[int, int], CellNumber]
    ) -> None:
        sheet, page_column = self._workbook.add_worksheet(name), table.column_count + 1
        if table.is_right_to_left:
            sheet.right_to_left()
        widths = [8] * table.column_count
        for cell in table.cells:
            is_header = cell.row < table.header_rows
            style = _HEADER if is_header else _CELL | {"bold": bool(cell.spans) and are_bold([cell])}
            if cell.row_span * cell.column_span > 1:
                last = cell.row + cell.row_span - 1, cell.column + cell.column_span - 1
                sheet.merge_range(cell.row, cell.column, *last, "", self._format(style))
            if number := numbers.get((cell.row, cell.column)):
                self._write_number(sheet, cell.row, cell.column, number, style)
            else:
                self._write(sheet, cell.row, cell.column, cell.spans, style)
            if cell.column_span == 1:
                widths[cell.column] = min(max(widths[cell.column], _width(cell) + 3), _WIDEST)
        for column, width in enumerate([*widths, 2, 12]):
            sheet.set_column(column, column, width)
        for row, cells in enumerate(table.rows()):
            if row == 0 and table.header_rows:
                sheet.write_string(0, page_column, "Source page", self._format(_ASIDE))
            elif cells and row >= table.header_rows:
                sheet.write_number(
                    row, page_column, cells[0].page, self._format(_ASIDE | {"num_format": '"page "0'})
                )
        for row, child in enumerate(node.children, table.row_count + 1):
            self._write(sheet, row, 0, child.spans, {"italic": True})
        sheet.fit_to_pages(1, 0)
        if sum(widths) > 90:
            sheet.set_landscape()
        if table.header_rows:
            sheet.freeze_panes(table.header_rows, 0)
            sheet.repeat_rows(0, table.header_rows - 1)

    def _write(self, sheet: Worksheet, row: int, column: int, spans: Spans, style: dict[str, Any]) -> None:
        """Always as text. The quote prefix keeps it text when the cell is edited."""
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
            raise OutputError(Code.CELL_TOO_LONG(limit=_MOST_CHARACTERS))
        form = self._format(style | {"quote_prefix": text[:1] in tuple("=+-@0123456789")})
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
            sheet.write_rich_string(row, column, *parts, form)
        elif runs:
            sheet.write_string(
                row, column, text, self._format(style | fonts[0]) if any(fonts[0].values()) else form
            )
        else:
            sheet.write_blank(row, column, None, form)
