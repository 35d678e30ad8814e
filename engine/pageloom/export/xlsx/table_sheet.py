"""One table on a sheet of its own, under the lines that say what it is of."""

from collections.abc import Iterator, Sequence

from xlsxwriter.utility import xl_range_abs, xl_rowcol_to_cell
from xlsxwriter.worksheet import Worksheet

from pageloom.document.model.table import Cell, are_bold
from pageloom.document.values.numbers import Slot
from pageloom.document.values.tables import Doubt
from pageloom.export.xlsx.book import ASIDE, CELL, HEADER, WARNING, Book, Style, width_of
from pageloom.export.xlsx.contents import SheetTable

_WIDEST_UPRIGHT = 90  # characters that fit across an upright page
_MOST_LISTED = 6  # cells in a warning
_GAP_WIDTH, _PAGE_WIDTH = 2, 12  # characters


def cell_style(cell: Cell) -> Style:
    return CELL | {"bold": bool(cell.spans) and are_bold([cell])}


def text_warning(slots: Sequence[Slot]) -> str:
    cells = ", ".join(xl_rowcol_to_cell(*slot) for slot in sorted(slots)[:_MOST_LISTED])
    more = f" and {len(slots) - _MOST_LISTED} more" * (len(slots) > _MOST_LISTED)
    return f"⚠ Still text, and so left out of any sum: {cells}{more}"


def add_table_sheet(book: Book, name: str, number: int, content: SheetTable) -> Worksheet:
    table, widths = content.table, _widths(content)
    lines = list(_lines_above(content, max(sum(widths), _WIDEST_UPRIGHT)))
    doubts = [slot for slot, value in content.values.items() if isinstance(value, Doubt)]
    top = len(lines) + bool(doubts) + bool(lines or doubts)
    page_column, end = table.column_count + 1, top + table.row_count
    sheet = book.add_sheet(name, end + 1 + len(content.notes), page_column + 1)
    if doubts:
        lines.append((text_warning([(top + row, column) for row, column in doubts]), WARNING))
    for row, (text, style) in enumerate(lines):
        book.write(sheet, row, 0, text, style)
    for cell in table.cells:
        row, style = top + cell.row, HEADER if cell.row < table.header_rows else cell_style(cell)
        if cell.row_span * cell.column_span > 1:
            last = row + cell.row_span - 1, cell.column + cell.column_span - 1
            sheet.merge_range(row, cell.column, *last, "", book.format(style))
        book.write(sheet, row, cell.column, cell.spans, style, content.values.get((cell.row, cell.column)))
    for row, cells in enumerate(table.rows()):
        if row == 0 and table.header_rows:
            book.write(sheet, top, page_column, "Source page", ASIDE)
        elif cells and row >= table.header_rows:
            book.write_page(sheet, top + row, page_column, cells[0].page)
    for row, note in enumerate(content.notes, end + 1):
        book.write(sheet, row, 0, note, {"italic": True})
    book.name_range(f"Table_{number}", sheet, xl_range_abs(top, 0, end - 1, table.column_count - 1))
    _lay_out(sheet, content, widths, top)
    return sheet


def _widths(content: SheetTable) -> list[int]:
    widths = [width_of("")] * content.table.column_count
    for cell in content.table.cells:
        value = content.values.get((cell.row, cell.column))
        if cell.column_span == 1 or value:
            widths[cell.column] = max(widths[cell.column], width_of(cell.text, value))
    return widths


def _lines_above(content: SheetTable, width: int) -> Iterator[tuple[str, Style]]:
    """They are text, so that a sum over a whole column takes nothing from them."""
    if content.title:
        yield content.title, {"bold": True, "font_size": 12}
    if content.unit and content.unit != content.title:
        yield content.unit, {"italic": True}
    lines: list[str] = []
    for fact in (f"{fact.label}: {fact.text}" for fact in content.naming):
        if lines and len(longer := f"{lines[-1]}   ·   {fact}") <= width:
            lines[-1] = longer
        else:
            lines.append(fact)
    yield from ((line, {"font_color": ASIDE["font_color"]}) for line in lines)


def _lay_out(sheet: Worksheet, content: SheetTable, widths: list[int], top: int) -> None:
    for column, width in enumerate([*widths, _GAP_WIDTH, _PAGE_WIDTH]):
        sheet.set_column(column, column, width)
    if content.table.is_right_to_left:
        sheet.right_to_left()
    if sum(widths) > _WIDEST_UPRIGHT:
        sheet.set_landscape()
    if header_rows := content.table.header_rows:
        sheet.freeze_panes(top + header_rows, 0)
        sheet.repeat_rows(top, top + header_rows - 1)
