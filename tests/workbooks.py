"""Reads workbooks back, and makes the statements and invoices that go into them."""

import io

import openpyxl

from pageloom.export.formats import Setting, render
from pageloom.export_options import ExportOptions
from printing import draw_table, typeset, write_lines
from readings import structured, table


def workbook(document, rich_text=False, **options):
    data = render(document, "xlsx", Setting(options=ExportOptions(**options)))
    return openpyxl.load_workbook(io.BytesIO(data), rich_text=rich_text)


def cells_of(book, number=1):
    """The rows of one of its tables."""
    ((sheet, area),) = book.defined_names[f"Table_{number}"].destinations
    return book[sheet][area]


def values_of(book, number=1):
    return [[cell.value for cell in row] for row in cells_of(book, number)]


def column_of(texts, head="Value", before=()):
    return structured([*before, table([["Item", head], *(["x", text] for text in texts)])])


def last_column(document, **options):
    return [row[-1] for row in values_of(workbook(document, **options))[1:]]


def marked(sheet):
    """The texts of the cells that have both a colour and a note."""
    return [c.value for row in sheet for c in row if c.comment and c.fill.fgColor.rgb == "FFFFE699"]


def doubts(document):
    return [(f.message.code.name, *f.readings) for f in document.findings if f.kind == "amount_as_text"]


def print_statement(path, month, amounts):
    rows = [[f"2031-{month:02}-{day:02}", f"Entry {day}", text] for day, text in enumerate(amounts, 11)]
    pdf = typeset("<h1>Statement</h1>")
    write_lines(pdf[0], ["Account number: 0044718", f"Statement number: {month}"], y=150)
    draw_table(pdf[0], [["Date", "Details", "Amount"], *rows], (72, 190, 400, 500), y=210)
    pdf.save(path)
    return path
