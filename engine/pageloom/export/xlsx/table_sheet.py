"""One table on a sheet of its own, under the lines that say what it is of."""

from collections.abc import Iterator

from xlsxwriter.utility import xl_range_abs

from pageloom.document.model.table import Cell, are_bold
from pageloom.document.values.tables import Doubt
from pageloom.export.xlsx.book import Book
from pageloom.export.xlsx.contents import SheetTable
from pageloom.export.xlsx.sheet import (
    ASIDE,
    CELL,
    HEADER,
    WARNING,
    WIDEST_UPRIGHT,
    Sheet,
    Style,
    text_warning,
)


def cell_style(cell: Cell) -> Style:
    is_nil = cell.text in ("-", "–", "—") and cell.column > 0  # which stands where a number would
    return CELL | {"bold": bool(cell.spans) and are_bold([cell])} | ({"align": "right"} if is_nil else {})


def add_table_sheet(book: Book, name: str, number: int, content: SheetTable) -> Sheet:
    table, lines = content.table, list(_lines_above(content))
    doubts = [slot for slot, value in content.values.items() if isinstance(value, Doubt)]
    top = len(lines) + bool(doubts) + bool(lines or doubts)
    end = top + table.row_count
    sheet = book.add_sheet(name, end + 1 + len(content.notes), table.column_count + 2)
    if doubts:
        lines.append((text_warning([(top + row, column) for row, column in doubts]), WARNING))
    for row, (text, style) in enumerate(lines):
        sheet.write(row, 0, text, style)
    _write_table(sheet, content, top)
    for row, note in enumerate(content.notes, end + 1):
        sheet.write(row, 0, note, {"italic": True})
    book.name_range(f"Table_{number}", name, xl_range_abs(top, 0, end - 1, table.column_count - 1))
    return sheet


def _write_table(sheet: Sheet, content: SheetTable, top: int) -> None:
    table, page_column = content.table, content.table.column_count + 1
    for cell in table.cells:
        style = HEADER if cell.row < table.header_rows else cell_style(cell)
        value = content.values.get((cell.row, cell.column))
        sheet.merge(top + cell.row, cell.column, cell.row_span, cell.column_span, style)
        sheet.write(top + cell.row, cell.column, cell.spans, style, value, cell.column_span)
    for row, cells in enumerate(table.rows()):
        if cells and row >= table.header_rows:
            sheet.write_page(top + row, page_column, cells[0].page)
    if table.header_rows:
        sheet.write(top, page_column, "Source page", ASIDE)
        sheet.worksheet.freeze_panes(top + table.header_rows, 0)
        sheet.worksheet.repeat_rows(top, top + table.header_rows - 1)
    if table.is_right_to_left:
        sheet.worksheet.right_to_left()


def _lines_above(content: SheetTable) -> Iterator[tuple[str, Style]]:
    """They are text, so that a sum over a whole column takes nothing from them."""
    if content.title:
        yield content.title, {"bold": True, "font_size": 12}
    if content.unit and content.unit != content.title:
        yield content.unit, {"italic": True}
    lines: list[str] = []
    for fact in (f"{fact.label}: {fact.text}" for fact in content.naming):
        if lines and len(longer := f"{lines[-1]}   ·   {fact}") <= WIDEST_UPRIGHT:
            lines[-1] = longer
        else:
            lines.append(fact)
    yield from ((line, {"font_color": ASIDE["font_color"]}) for line in lines)
