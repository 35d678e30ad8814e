"""Many documents in one workbook."""

from dataclasses import replace
from datetime import datetime
from pathlib import Path

import openpyxl
import pytest

import pageloom
from pageloom.document.model.tree import Origin
from readings import heading, paragraph, structured, table
from workbooks import marked

HEADS = ["Date", "Details", "Amount"]


def named(path, *blocks, content=None):
    return replace(structured(blocks), origin=Origin(Path(path), content or path))


def statement(path, *rows, heads=HEADS, unit=(), **how):
    return named(
        path, heading("Transactions", 14), *unit, table([heads, *rows], box=(0.1, 0.4, 0.9, 0.6)), **how
    )


def combined(tmp_path, *documents):
    return openpyxl.load_workbook(pageloom.save_workbook(documents, tmp_path / "all.xlsx"))


def test_twelve_statements_give_one_sheet(tmp_path):
    rows = [[[f"2031-{n:02}-05", "Rent", f"-{n}.50"], ["", "Total", f"-{n}.50"]] for n in range(1, 13)]
    book = combined(tmp_path, *(statement(f"/in/{n}.pdf", *own) for n, own in enumerate(rows, 1)))
    heads, *values = book["Transactions"].values
    assert book.sheetnames == ["Documents", "Transactions", "Labels and values"]
    assert heads == (*HEADS, "Source file", "Source page", "Table", "Kind of row")
    assert values[22] == (datetime(2031, 12, 5), "Rent", -12.5, "12.pdf", 1, "Transactions", "entry")
    assert sum(row[2] for row in values if row[-1] == "entry") == -84


def test_other_columns_or_units_get_another_sheet(tmp_path):
    row = ["2031-01-05", "Rent", "5.00"]
    book = combined(
        tmp_path,
        statement("a.pdf", row),
        statement("b.pdf", row, heads=["DATE", "Details:", "amount"]),
        statement("c.pdf", row, heads=["Date", "Details", "Amount (€)"]),
        statement("d.pdf", row, unit=[paragraph("In thousands", lines=1)]),
    )
    files = [[row[3] for row in sheet.values][1:] for sheet in book.worksheets[1:4]]
    assert files == [["a.pdf", "b.pdf"], ["c.pdf"], ["d.pdf"]]


def test_an_amount_that_is_text_is_marked_among_those_of_other_files(tmp_path):
    amounts = ("5.00", "6.00", "7.00", "8O", "1,234")
    book = combined(tmp_path, *(statement(f"{text}.pdf", ["", "Rent", text]) for text in amounts))
    assert marked(book["Transactions"]) == ["8O", "1,234"]
    assert book["Transactions"]["I1"].value.endswith("C5, C6")


def test_each_invoice_has_a_row_of_its_facts(tmp_path):
    def invoice(path, label, number, total):
        facts = table([[label, number], ["Invoice date", "14 March 2031"]], 0, (0.5, 0.1, 0.9, 0.16))
        items = [["Item", "Qty", "Amount"], ["Oak", "1", "5.00"], ["", "Total", total]]
        return named(path, facts, table(items, box=(0.1, 0.4, 0.9, 0.5)))

    book = combined(
        tmp_path,
        invoice("/in/a/1.pdf", "Invoice No.", "0012", "$5.00"),
        invoice("/in/b/1.pdf", "INVOICE #", "A-7", "7.50"),
        invoice("/in/2.pdf", "Invoice number", "9", "7.5O"),
    )
    assert [(row[0], *row[3:]) for row in book["Documents"].values] == [
        ("Source file", "Invoice No.", "Invoice date", "Total"),
        (str(Path("a/1.pdf")), "0012", datetime(2031, 3, 14), 5),
        (str(Path("b/1.pdf")), "A-7", datetime(2031, 3, 14), 7.5),
        ("2.pdf", "9", datetime(2031, 3, 14), "7.5O"),
    ]
    assert marked(book["Documents"]) == ["7.5O"]


def test_a_total_that_most_invoices_have_is_missed_visibly(tmp_path):
    labels = ("Total", "Total", "Amount due")
    invoices = (
        statement(f"{n}.pdf", ["", "Oak", "5.00"], ["", label, "5.00"]) for n, label in enumerate(labels)
    )
    sheet = combined(tmp_path, *invoices)["Documents"]
    assert ([cell.value for cell in sheet["D"]], marked(sheet)) == (["Total", 5, 5, None], [None])


def test_a_copy_is_not_counted_twice(tmp_path):
    row = ["", "Rent", "5.00"]
    book = combined(tmp_path, statement("=a.pdf", row, content="x"), statement("b.pdf", row, content="x"))
    assert [(cell.value, cell.data_type) for cell in book["Transactions"]["D"][1:]] == [("=a.pdf", "s")]
    assert "copy of =a.pdf" in book["Documents"]["C3"].value


def test_it_replaces_only_its_own_earlier_self(tmp_path):
    first, second = (statement(name, ["", "Rent", "5.00"]) for name in ("a.pdf", "b.pdf"))
    paths = [pageloom.save_workbook([each], tmp_path / "all").name for each in (first, first, second)]
    assert paths == ["all.xlsx", "all.xlsx", "all-2.xlsx"]
    (tmp_path / "mine.xlsx").write_text("mine")
    with pytest.raises(pageloom.OutputError, match="not written by Pageloom"):
        pageloom.save_workbook([first], tmp_path / "mine.xlsx")
    assert (tmp_path / "mine.xlsx").read_text() == "mine"


def test_wrong_use_and_nothing_to_write_are_clear_errors(tmp_path):
    letter = named("a.pdf", paragraph())
    with pytest.raises(pageloom.OutputError, match="no table"):
        pageloom.save_workbook([letter], tmp_path / "all.xlsx")
    for documents, path in (
        ("a.pdf", tmp_path / "all.xlsx"),
        (letter, tmp_path / "all.xlsx"),
        ([letter], ""),
    ):
        with pytest.raises(pageloom.UsageError):
            pageloom.save_workbook(documents, path)
    assert not list(tmp_path.iterdir())
