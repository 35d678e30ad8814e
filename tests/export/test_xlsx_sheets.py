"""What a document's workbook holds, and where."""

import csv
import shutil
import subprocess
from dataclasses import replace
from datetime import datetime

import pytest

import pageloom
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Table
from pageloom.export.formats import Setting, render
from readings import block, heading, paragraph, structured, table
from workbooks import cells_of, column_of, values_of, workbook

ITEMS = [["Item", "Qty", "Amount"], ["Oak", "2", "80.00"], ["Ash", "1", "20.00"]]
UPPER, UNDER = (0.1, 0.3, 0.9, 0.39), (0.6, 0.41, 0.9, 0.5)


def pair(label, value, **options):
    return replace(paragraph(f"{label}: {value}", lines=1, **options), label=f"{label}:")


def test_a_merged_table_has_one_sheet_with_its_pages(sample):
    listing, sheet = workbook(sample).worksheets
    assert [cell.value for cell in listing[1]] == ["Sheet", "Section", "Caption", "Source pages"]
    assert [cell.value for cell in listing[2]][1:] == ["2.2 Yields", "Table 1: Yield of each plot", "2–3"]
    assert (sheet.title, sheet.parent.active) == ("Table 1 Yield of each plot", sheet)
    assert [[cell.value for cell in sheet[row]] for row in (4, 35)] == [
        ["Plot 1", "Garlic", 7, 77, None, 2],
        ["Plot 32", "Onions", 8, 144, None, 3],
    ]


def test_a_row_is_as_tall_as_its_text():
    sheet = workbook(column_of(["word " * 25, "short"])).worksheets[1]
    assert [sheet.row_dimensions[row].height for row in (2, 3)] == [45, None]


def test_cells_that_span_are_merged():
    made = table([["A", "B"], ["c", "d"]])
    first, _, *rest = made.table.cells
    book = workbook(structured([replace(made, table=Table((replace(first, column_span=2), *rest), 1))]))
    assert [str(area) for area in book.worksheets[1].merged_cells.ranges] == ["A1:B1"]


@pytest.mark.parametrize(
    "below",
    [
        [table([["Subtotal", "100.00"], ["Tax", "6.00"], ["Total", "$106.00"]], 0, UNDER)],
        [pair(label, value, box=(0.6, y, 0.9, y + 0.015)) for label, value, y in (("Subtotal", "100.00", 0.41), ("Tax", "6.00", 0.44), ("Total", "$106.00", 0.47))],
        [paragraph("Subtotal 100.00\nTax ........ 6.00\nTotal: $106.00", box=UNDER)],
    ],
)  # fmt: skip
def test_totals_under_a_table_are_its_rows(below):
    book = workbook(structured([table(ITEMS, box=UPPER), *below]))
    assert values_of(book)[3:] == [["Subtotal", None, 100], ["Tax", None, 6], ["Total", None, 106]]
    assert list(book.defined_names) == ["Table_1"]


@pytest.mark.parametrize(
    "below",
    [
        [pair("Credit limit", "$500.00", box=UNDER)],
        [paragraph("The total of 100.00 is due in May.", box=UNDER)],
        [heading("2 Savings", 14, box=(0.1, 0.4, 0.5, 0.42)), pair("Total", "$9.00", box=(0.6, 0.45, 0.9, 0.47))],
    ],
)  # fmt: skip
def test_what_is_no_total_of_a_table_stays_out_of_it(below):
    assert len(values_of(workbook(structured([table(ITEMS, box=UPPER), *below])))) == len(ITEMS)


def test_a_sheet_says_what_its_table_is_of():
    def page(title, account):
        lines = [
            pair("Account", account),
            pair("Clerk", "B."),
            paragraph("1 May 2031 to 31 May 2031", lines=1),
        ]
        return [heading(title, 14), *lines, paragraph("(in thousands of euros)", lines=1), table(ITEMS, box=(0.1, 0.5, 0.9, 0.6))]  # fmt: skip

    book = workbook(structured(page("1 Current", "0012"), page("2 Savings", "0034")))
    assert book.sheetnames == ["Tables", "1 Current", "2 Savings", "Labels and values"]
    assert [cell.value for cell in book["2 Savings"]["A"][:5]] == [
        "2 Savings",
        "(in thousands of euros)",
        "Account: 0034   ·   Period: 1 May 2031 to 31 May 2031",
        None,
        "Item",
    ]
    assert book["2 Savings"].freeze_panes == "A6"


def test_sheet_names_are_valid_and_tell_their_tables_apart():
    long = "The Larkmoor Savings Bank Company, statement of"
    titles = [
        "History",
        "tables",
        "[a]:*?/\\'",
        "???",
        f"{long} income",
        f"{long} cash",
        "😀" * 40 + "𠀀" * 40,
    ]
    pages = [
        [block(Kind.HEADING, title, size=14, bold=True, tagged_level=1), table(ITEMS, box=UPPER), paragraph()]
        for title in titles
    ]
    names = workbook(structured(*pages)).sheetnames[1:]
    assert names[:2] + names[4:] == ["History (2)", "tables (2)", "income", "cash", "𠀀" * 15]
    assert not set("".join(names)) & set("[]:*?/\\'")


def test_labelled_values_alone_make_a_workbook_without_a_list():
    facts = [("Invoice no.", "0070412"), ("Due", "14 March 2031"), ("Total", "1,250.50"), ("Code", "12.50")]
    (sheet,) = workbook(structured([pair(*fact) for fact in facts]))
    assert [row[1] for row in sheet.values][1:] == ["0070412", datetime(2031, 3, 14), 1250.5, "12.50"]


def test_no_empty_workbook_is_written(letter, tmp_path, caplog):
    written = pageloom.save(pageloom.convert(letter), tmp_path / "out", "xlsx,md")
    assert written == list((tmp_path / "out").iterdir()) == [tmp_path / "out" / "letter.md"]
    assert "no table" in caplog.text


def test_a_cell_that_is_too_long_costs_only_the_workbook(tmp_path):
    with pytest.raises(pageloom.OutputError, match="XLSX cannot hold"):
        pageloom.save(column_of(["word " * 7000]), tmp_path, "xlsx,md")
    assert [path.name for path in tmp_path.iterdir()] == ["test.md"]


def test_no_text_becomes_a_formula():
    text = '=HYPERLINK("x")'
    blocks = [heading(text, 14), pair("Account", text), table([[text, text], [text, "+1+1"]], box=UPPER)]
    cells = [cell for sheet in workbook(structured(blocks)) for row in sheet for cell in row]
    assert sum(cell.value == text for cell in cells) > 4
    assert "f" not in {cell.data_type for cell in cells}


@pytest.mark.skipif(not shutil.which("soffice"), reason="needs LibreOffice")
def test_libreoffice_shows_the_amounts_as_printed_and_adds_them_up(tmp_path):
    printed = ["($250.00)", "250.00-", "$-15.00", "–75.00", "+20.00", "USD 1,250.00", "12,34,567.00"]
    (tmp_path / "a.xlsx").write_bytes(render(column_of(printed), "xlsx", Setting()))
    book = workbook(column_of(printed))
    cells_of(book)[0][0].parent["A1"] = "=SUM(B:B)"
    book.save(tmp_path / "sum.xlsx")
    as_shown = "csv:Text - txt - csv (StarCalc):44,34,76,1,,1033,false,true,true,false,false,2"
    profile = f"-env:UserInstallation={(tmp_path / 'profile').as_uri()}"
    command = ["soffice", profile, "--headless", "--convert-to", as_shown, "a.xlsx", "sum.xlsx"]
    subprocess.run(command, cwd=tmp_path, check=True, capture_output=True)
    shown, summed = (
        list(csv.reader(next(tmp_path.glob(f"{name}*.csv")).read_text("utf-8").splitlines()))
        for name in ("a", "sum")
    )
    assert [row[1] for row in shown[1:]] == printed
    assert float(summed[0][0].strip("$").replace(",", "")) == 1_235_247
