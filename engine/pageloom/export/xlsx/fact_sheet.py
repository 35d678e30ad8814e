"""The sheet that lists labels with their values."""

from collections.abc import Sequence

from pageloom.export.xlsx.book import Book
from pageloom.export.xlsx.contents import LabelledValue
from pageloom.export.xlsx.sheet import CELL

NAME = "Labels and values"


def add_fact_sheet(book: Book, facts: Sequence[LabelledValue], files: Sequence[str] = ()) -> None:
    """`files` names the source of each, if there are several."""
    sheet = book.add_list(
        NAME, ["Label", "Value", "Section", "Source page", *["Source file"] * bool(files)], len(facts)
    )
    for row, fact in enumerate(facts, 1):
        sheet.write(row, 0, fact.label, CELL)
        sheet.write(row, 1, fact.text, CELL, fact.value)
        sheet.write(row, 2, fact.section, CELL)
        sheet.write_page(row, 3, fact.page, CELL)
        if files:
            sheet.write(row, 4, files[row - 1], CELL)
