"""The sheet that lists labels with their values."""

from collections.abc import Sequence

from pageloom.export.xlsx.book import CELL, LINE_HEIGHT, Book
from pageloom.export.xlsx.contents import LabelledValue

NAME = "Labels and values"


def add_fact_sheet(book: Book, facts: Sequence[LabelledValue], files: Sequence[str] = ()) -> None:
    """`files` names the source of each, if there are several."""
    heads = {"Label": 34, "Value": 45, "Section": 45, "Source page": 14} | (
        {"Source file": 34} if files else {}
    )
    sheet = book.add_list(NAME, heads, len(facts))
    for row, fact in enumerate(facts, 1):
        book.write(sheet, row, 0, fact.label, CELL)
        book.write(sheet, row, 1, fact.text, CELL, fact.value)
        book.write(sheet, row, 2, fact.section, CELL)
        book.write_page(sheet, row, 3, fact.page, CELL)
        if files:
            book.write(sheet, row, 4, files[row - 1], CELL)
        if "\n" in fact.text:  # LibreOffice would not make room
            sheet.set_row(row, LINE_HEIGHT * (fact.text.count("\n") + 1))
