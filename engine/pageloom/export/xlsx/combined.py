"""Many files as one workbook: a row of facts for each document, and a sheet for each kind of table."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from functools import partial
from pathlib import PurePath
from typing import NamedTuple

from pageloom.document.model.text import squeeze
from pageloom.document.model.tree import printable
from pageloom.document.values.numbers import CellNumber
from pageloom.document.values.tables import Doubt
from pageloom.errors import NothingToWriteError
from pageloom.export.xlsx import fact_sheet
from pageloom.export.xlsx.book import Book, pages_in_words, shared_start, workbook_of
from pageloom.export.xlsx.contents import Contents, LabelledValue, Part
from pageloom.export.xlsx.sheet import CELL, WARNING, Sheet
from pageloom.export.xlsx.stacked_sheet import FileTable, add_stacked_sheet, stack_title, stacks
from pageloom.messages import Code

_DOCUMENTS = "Documents"
_OWN_HEADS = ("Source file", "Source pages", "Remark")
_NOT_FOUND = "Most of the documents have an amount with this label, but none was found in this one."
_MOST_LABELS = 100  # that get a column; the commonest are taken
_NUMBER_WORD = re.compile(r"(?:\b(?:no|nr|num|number)|nummer|[#№]|n[°º])\W*$", re.IGNORECASE)


class Input(NamedTuple):
    """Without `contents` if it could not be read."""

    path: PurePath
    contents: Contents | None
    problem: str = ""


class _Row(NamedTuple):
    file: str
    part: Part | None
    remark: str


def render_combined(inputs: Sequence[Input]) -> bytes:
    if not any(each.contents and not each.contents.is_empty for each in inputs):
        raise NothingToWriteError(Code.NO_WORKBOOK())
    return workbook_of(partial(_fill, list(_rows(inputs))))


def _rows(inputs: Sequence[Input]) -> Iterator[_Row]:
    """Every file has one at least, so that none is missing from a sum unnoticed."""
    seen: dict[object, str] = {}
    for name, (_, contents, problem) in zip(_names([each.path for each in inputs]), inputs, strict=True):
        if contents is None:
            yield _Row(name, None, f"⚠ Not in this workbook: {problem}")
            continue
        content = contents.origin.sha256, tuple(part.pages for part in contents.parts)
        if content in seen:
            yield _Row(name, None, f"⚠ Left out, since it is a copy of {seen[content]}")
        elif not contents.parts:
            yield _Row(name, None, "⚠ Nothing was found in it.")
        else:
            yield from (_Row(name, part, _remark(part, contents.unread_pages)) for part in contents.parts)
        seen.setdefault(content, name)


def _remark(part: Part, unread_pages: list[int]) -> str:
    unread = ", ".join(str(page) for page in unread_pages if part.pages[0] <= page <= part.pages[1])
    as_text = sum(isinstance(value, Doubt) for table in part.tables for value in table.values.values())
    remarks = (
        f"Not read in full: page {unread}." * bool(unread),
        "No table was found." * (not part.tables),
        f"Amounts that are still text: {as_text}." * bool(as_text),
    )
    return " ".join(filter(None, ("⚠" * any(remarks), *remarks)))


def _names(paths: Sequence[PurePath]) -> list[str]:
    """With their folders, where the names alone do not tell them apart."""
    counts = Counter(path.name for path in paths)
    shared = shared_start([path.parent.parts for path in paths])
    return [
        printable(path.name if counts[path.name] == 1 else PurePath(*path.parts[shared:])) for path in paths
    ]


def _fill(rows: list[_Row], book: Book) -> None:
    for name in (_DOCUMENTS, fact_sheet.NAME):
        book.free_name(name, name)
    _add_documents(book, rows)
    parts = [(row.file, row.part) for row in rows if row.part]
    tables = [
        FileTable(file, table) for file, part in parts for table in part.tables if not table.is_of_facts
    ]
    for stack in stacks(tables):
        add_stacked_sheet(book, book.free_name(stack_title(stack), "Table"), stack)
    if facts := [(file, fact) for file, part in parts for fact in part.facts]:
        fact_sheet.add_fact_sheet(book, [fact for _, fact in facts], [file for file, _ in facts])


def _by_label(part: Part | None) -> dict[tuple[str, int], LabelledValue]:
    """Invoice No. and Invoice # are one label. One that comes again with another value is counted."""
    facts: dict[tuple[str, int], LabelledValue] = {}
    seen: dict[str, list[str]] = {}
    for fact in (fact for fact in (part.facts if part else ()) if fact.text):
        texts = seen.setdefault(label := squeeze(_NUMBER_WORD.sub("", fact.label)) or fact.label, [])
        if fact.text not in texts:
            texts.append(fact.text)
            facts[label, len(texts)] = fact
    return facts


def _add_documents(book: Book, rows: list[_Row]) -> None:
    facts = [_by_label(row.part) for row in rows]
    keys = [key for key, _ in Counter(key for own in facts for key in own).most_common(_MOST_LABELS)]
    columns = [[own.get(key) for own in facts] for key in keys]
    labels = (next(filter(None, column)).label for column in columns)
    heads = [label + f" ({count})" * (count > 1) for label, (_, count) in zip(labels, keys, strict=True)]
    sheet = book.add_list(_DOCUMENTS, [*_OWN_HEADS, *heads], len(rows))
    for index, row in enumerate(rows, 1):
        sheet.write(index, 0, row.file, CELL)
        sheet.write(index, 1, pages_in_words(row.part.pages) if row.part else "", CELL)
        sheet.write(index, 2, row.remark, CELL | WARNING)
    for at, column in enumerate(columns, len(_OWN_HEADS)):
        _write_facts(sheet, at, column, rows)


def _write_facts(sheet: Sheet, column: int, facts: list[LabelledValue | None], rows: list[_Row]) -> None:
    """Among amounts, what a sum would miss is marked."""
    amounts = sum(isinstance(fact.value, CellNumber) for fact in facts if fact)
    for index, (fact, row) in enumerate(zip(facts, rows, strict=True), 1):
        if fact:
            is_missed = amounts and fact.value is None and any(map(str.isdecimal, fact.text))
            sheet.write(index, column, fact.text, CELL, Doubt.FORM if is_missed else fact.value)
        elif row.part and 2 * amounts > len(rows):
            sheet.write_marked(index, column, "", CELL, _NOT_FOUND)
        else:
            sheet.write(index, column, "", CELL)
