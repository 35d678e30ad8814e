"""Tables of the same columns, from any number of files, one under another on one sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import flat_text, squeeze
from pageloom.document.values.numbers import CellNumber, Slot
from pageloom.document.values.tables import Doubt, may_be_amount
from pageloom.export.xlsx.book import CELL, HEADER, WARNING, Book, width_of
from pageloom.export.xlsx.contents import SheetTable, Value
from pageloom.export.xlsx.table_sheet import cell_style, text_warning

_MOST_NAMING_HEADS = 3  # in the name of a sheet whose tables have no title in common


class FileTable(NamedTuple):
    file: str
    content: SheetTable


def stacks(tables: Sequence[FileTable]) -> list[list[FileTable]]:
    """The one with most rows comes first."""
    alike: dict[object, list[FileTable]] = defaultdict(list)
    for each in tables:
        alike[_kind(each.content)].append(each)
    return sorted(alike.values(), key=lambda stack: -sum(each.content.table.row_count for each in stack))


def _kind(content: SheetTable) -> object:
    """Thousands are not stacked on millions, nor dollars on euros. Without heads, the title must do."""
    heads = tuple("".join(head.casefold().split()).rstrip(".:") for head in _heads(content.table))
    unit = "".join(content.unit.casefold().split())
    if any(heads):
        return heads, unit
    figures = {
        column for (_, column), value in content.values.items() if isinstance(value, CellNumber | Doubt)
    }
    return len(heads), frozenset(figures), squeeze(content.title), unit


def _heads(table: Table) -> list[str]:
    """One for each column, of all the header cells above it."""
    heads: list[list[str]] = [[] for _ in range(table.column_count)]
    for cell in (cell for row in table.rows()[: table.header_rows] for cell in row if cell.spans):
        for column in range(cell.column, cell.column + cell.column_span):
            heads[column].append(" ".join(flat_text(cell.spans).split()))
    return [" ".join(words) for words in heads]


def stack_title(stack: Sequence[FileTable]) -> str:
    title, count = Counter(each.content.title for each in stack).most_common(1)[0]
    heads = [head for head in _heads(stack[0].content.table) if head]
    return title if (title and 2 * count > len(stack)) or not heads else ", ".join(heads[:_MOST_NAMING_HEADS])


def _rows(content: SheetTable) -> Iterator[tuple[int, dict[int, tuple[Cell, Value | None]]]]:
    """A filter needs each row whole, so text is repeated down the rows that it spans. A number is not."""
    table = content.table
    rows: dict[int, dict[int, tuple[Cell, Value | None]]] = defaultdict(dict)
    for cell in (cell for cell in table.cells if cell.spans and cell.row >= table.header_rows):
        value = content.values.get((cell.row, cell.column))
        for row in range(
            cell.row, cell.row + (1 if isinstance(value, CellNumber | Doubt) else cell.row_span)
        ):
            rows[row][cell.column] = cell, value
    yield from sorted(rows.items())


def add_stacked_sheet(book: Book, name: str, stack: Sequence[FileTable]) -> None:
    first = stack[0].content
    own = [head or f"Column {column}" for column, head in enumerate(_heads(first.table), 1)]
    heads = [*own, "Source file", "Source page", "Table", "Kind of row", *["Unit"] * bool(first.unit)]
    rows = [(each, *row) for each in stack for row in _rows(each.content)]
    kinds = Counter(
        (n, isinstance(value, CellNumber)) for *_, cells in rows for n, (_, value) in cells.items()
    )
    summed = {column for column in range(1, len(own)) if kinds[column, True] > kinds[column, False]}
    sheet = book.add_sheet(name, len(rows) + 1, len(heads) + 2)
    widths, doubts = [width_of(f"{head} ▼") for head in heads], list[Slot]()
    for column, head in enumerate(heads):
        book.write(sheet, 0, column, head, HEADER)
    for row, ((file, content), index, cells) in enumerate(rows, 1):
        for column in range(len(own)):
            cell, value = cells.get(column, (None, None))
            if cell and value is None and column in summed and may_be_amount(cell):
                value = Doubt.FORM  # its own table may have had no amounts to set it against
            book.write(
                sheet, row, column, cell.spans if cell else (), cell_style(cell) if cell else CELL, value
            )
            widths[column] = max(widths[column], width_of(cell.text if cell else "", value))
            doubts += [(row, column)] * isinstance(value, Doubt)
        kind = "total" if index in content.total_rows else "entry"
        for column, text in zip(
            range(len(own), len(heads)), (file, "", content.title, kind, content.unit), strict=False
        ):
            book.write(sheet, row, column, text, CELL)
            widths[column] = max(widths[column], width_of(text))
        book.write_page(sheet, row, len(own) + 1, max(cell.page for cell, _ in cells.values()), CELL)
    if doubts:
        book.write(sheet, 0, len(heads) + 1, text_warning(doubts), WARNING)
    for column, width in enumerate(widths):
        sheet.set_column(column, column, width)
    if first.table.is_right_to_left:
        sheet.right_to_left()
    sheet.autofilter(0, 0, len(rows), len(heads) - 1)
    sheet.freeze_panes(1, 0)
    sheet.repeat_rows(0)
    sheet.set_landscape()
