"""Tables of the same columns, from any number of files, one under another on one sheet."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from pageloom.document.model.labels import CONTINUED
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import flat_text, squeeze
from pageloom.document.values.numbers import CellNumber, Slot
from pageloom.document.values.tables import Doubt, may_be_amount
from pageloom.export.xlsx.book import Book
from pageloom.export.xlsx.contents import SheetTable, Value
from pageloom.export.xlsx.sheet import CELL, WARNING, text_warning
from pageloom.export.xlsx.table_sheet import cell_style

_MOST_NAMING_HEADS = 3  # in the name of a sheet whose tables have no title in common


class FileTable(NamedTuple):
    file: str
    content: SheetTable


class _Row(NamedTuple):
    source: FileTable
    is_total: bool
    cells: dict[int, tuple[Cell, Value | None]]  # by column; those that are not empty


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
    is_shared = title and 2 * count > len(stack) and not CONTINUED.search(title)
    return title if is_shared or not heads else ", ".join(heads[:_MOST_NAMING_HEADS])


def _rows(source: FileTable) -> Iterator[_Row]:
    """A filter needs each row whole, so text is repeated down the rows that it spans. A number is not."""
    content = source.content
    rows: dict[int, dict[int, tuple[Cell, Value | None]]] = defaultdict(dict)
    for cell in (c for c in content.table.cells if c.spans and c.row >= content.table.header_rows):
        value = content.values.get((cell.row, cell.column))
        for offset in range(1 if isinstance(value, CellNumber | Doubt) else cell.row_span):
            rows[cell.row + offset][cell.column] = cell, value
    return (_Row(source, row in content.total_rows, rows[row]) for row in sorted(rows))


def _mark_missed_amounts(rows: Sequence[_Row]) -> None:
    """Their own tables may have had no amounts to set them against."""
    kinds = Counter((n, isinstance(v, CellNumber)) for row in rows for n, (_, v) in row.cells.items())
    for row in rows:
        for column, (cell, value) in row.cells.items():
            if (
                column
                and value is None
                and kinds[column, True] > kinds[column, False]
                and may_be_amount(cell)
            ):
                row.cells[column] = cell, Doubt.FORM


def add_stacked_sheet(book: Book, name: str, stack: Sequence[FileTable]) -> None:
    first, rows = stack[0].content, [row for source in stack for row in _rows(source)]
    _mark_missed_amounts(rows)
    own = [head or f"Column {column}" for column, head in enumerate(_heads(first.table), 1)]
    heads = [*own, "Source file", "Source page", "Table", "Kind of row", *["Unit"] * bool(first.unit)]
    sheet, doubts = book.add_list(name, heads, len(rows)), list[Slot]()
    for row, ((file, content), is_total, cells) in enumerate(rows, 1):
        for column in range(len(own)):
            cell, value = cells.get(column, (None, None))
            sheet.write(row, column, cell.spans if cell else (), cell_style(cell) if cell else CELL, value)
            doubts += [(row, column)] * isinstance(value, Doubt)
        sheet.write(row, len(own), file, CELL)
        sheet.write_page(row, len(own) + 1, max(cell.page for cell, _ in cells.values()), CELL)
        about = (content.title, "total" if is_total else "entry", *[content.unit] * bool(first.unit))
        for column, text in enumerate(about, len(own) + 2):
            sheet.write(row, column, text, CELL)
    if doubts:
        sheet.write(0, len(heads) + 1, text_warning(doubts), WARNING)
    if first.table.is_right_to_left:
        sheet.worksheet.right_to_left()
