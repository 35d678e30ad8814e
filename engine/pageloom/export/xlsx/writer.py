"""A document as a workbook: a list of its tables, a sheet for each, and one for labels with their values."""

from collections import defaultdict
from functools import partial

from pageloom.document.model.tree import Document
from pageloom.errors import NothingToWriteError
from pageloom.export.formats import Setting
from pageloom.export.xlsx import fact_sheet
from pageloom.export.xlsx.book import (
    LONGEST_NAME,
    Book,
    pages_in_words,
    shared_start,
    workbook_of,
)
from pageloom.export.xlsx.contents import Contents, contents_of
from pageloom.export.xlsx.sheet import CELL, WARNING
from pageloom.export.xlsx.table_sheet import add_table_sheet
from pageloom.messages import Code

_LIST = "Tables"


def render(document: Document, setting: Setting) -> bytes:
    contents = contents_of(document, setting.options)
    if contents.is_empty:
        raise NothingToWriteError(Code.NO_WORKBOOK())
    return workbook_of(partial(_fill, contents))


def _fill(contents: Contents, book: Book) -> None:
    for name in (_LIST, fact_sheet.NAME):
        book.free_name(name, name)
    tables = contents.tables
    titles = _told_apart([table.title for table in tables])
    names = [book.free_name(title, f"Page {t.pages[0]}") for title, t in zip(titles, tables, strict=True)]
    if tables or contents.unread_pages:
        _add_list(book, contents, names)
    for number, (name, table) in enumerate(zip(names, tables, strict=True), 1):
        sheet = add_table_sheet(book, name, number, table)
        if len(tables) == 1 and not contents.unread_pages:  # a list of one is not worth opening on
            sheet.worksheet.activate()
    if facts := [fact for part in contents.parts for fact in part.facts if not fact.is_in_table]:
        fact_sheet.add_fact_sheet(book, facts)


def _told_apart(titles: list[str]) -> list[str]:
    """Titles that differ only beyond the end of a sheet's name lose the words with which they all begin."""
    alike: dict[str, list[list[str]]] = defaultdict(list)
    for title in dict.fromkeys(titles):
        alike[title[:LONGEST_NAME]].append(title.split())
    shared = {
        start: min(shared_start(words), *(len(each) - 1 for each in words)) if words[1:] else 0
        for start, words in alike.items()
    }
    return [" ".join(title.split()[shared[title[:LONGEST_NAME]] :]) for title in titles]


def _add_list(book: Book, contents: Contents, names: list[str]) -> None:
    sheet = book.add_list(_LIST, ["Sheet", "Section", "Caption", "Source pages"], len(names))
    for row, (name, table) in enumerate(zip(names, contents.tables, strict=True), 1):
        sheet.write_link(row, 0, name)
        for column, text in enumerate((table.section, table.caption, pages_in_words(table.pages)), 1):
            sheet.write(row, column, text, CELL)
    for row, page in enumerate(contents.unread_pages, len(names) + 2):
        sheet.write(row, 0, f"⚠ Page {page} could not be read in full, and may hold another table.", WARNING)
