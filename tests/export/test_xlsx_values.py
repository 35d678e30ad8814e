"""What becomes a number or a date, and that the rest never goes unnoticed."""

from dataclasses import replace
from datetime import datetime
from decimal import Decimal

import pytest
from hypothesis import given
from hypothesis import strategies as st

from pageloom.document.assembly.assemble import Assembler
from pageloom.document.edits.tables import set_cell
from pageloom.document.model.amounts import amount_in
from pageloom.document.model.dates import date_in, dates_within
from pageloom.document.model.edits import Edit, SetDecimalMark, Settle
from pageloom.document.model.text import Span
from pageloom.document.values.findings import with_amount_findings
from pageloom.document.values.reading import ValueReader
from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from readings import ORIGIN, paged, paragraph, structure_of, structured, table
from workbooks import cells_of, column_of, doubts, last_column, marked, values_of, workbook


@pytest.mark.parametrize(
    ("printed", "value", "shown"),
    [
        ("($250.00)", -250, '"$"0.00;"($"0.00")"'),
        ("$ (9.00)", -9, '"$ "0.00;"$ ("0.00")"'),
        ("250.00-", -250, '0.00;0.00"-"'),
        ("250,00 €–", -250, '0.00" €";0.00" €–"'),
        ("$-15.00", -15, '"$"0.00;"$-"0.00'),
        ("–75.00", -75, '0.00;"–"0.00'),
        ("+20.00", 20, '"+"0.00;-0.00'),
        ("20,00+", 20, '0.00"+";-0.00'),
        ("-0.00", 0, '0.00;"-"0.00;"-"0.00'),
        ("USD 250.00", 250, '"USD "0.00'),
        ("CHF 1'212.50", 1212.5, '"CHF "#,##0.00'),
        ("R 1 250,00", 1250, '"R "#,##0.00'),
        ("₹12,34,567.80", 1234567.8, r'"₹"##\,##\,##0.00'),
        ("Rs. 1,00,000/-", 100000, r'"Rs. "##\,##\,##0"/-"'),
        ("(12.5)%", -0.125, '0.0%;"("0.0")"%'),
        ("45.–", 45, '0".–"'),
        ("36.52*", 36.52, '0.00"*"'),
    ],
)
def test_an_amount_is_a_number_that_shows_as_printed(printed, value, shown):
    cell = cells_of(workbook(column_of([printed])))[1][1]
    assert (cell.value, cell.number_format) == (pytest.approx(value), shown)


@pytest.mark.parametrize(
    ("printed", "stored"),
    [
        (["1,234.50", "-7", "(1,200)", "12.5%", "$ 5"], [1234.5, -7, -1200, 0.125, 5]),
        (["1.234,50", "1.234", "0,5"], [1234.5, 1234, 0.5]),
        (["1,234", "5"], ["1,234", 5]),
        (["1.256", "153", "119"], [1256, 153, 119]),
        (["007", "123"], ["007", "123"]),
        (["007", "$93.50"], ["007", 93.5]),
        (["1.2.3", "1.2"], ["1.2.3", "1.2"]),
        (["12345678901234567890"], ["12345678901234567890"]),
        (["(1)", "(2)"], ["(1)", "(2)"]),
        (["65+", "12 C", "RM 101", "1,23,456,78"], ["65+", "12 C", "RM 101", "1,23,456,78"]),
        (["1e5", "n/a", "3"], ["1e5", "n/a", 3]),
    ],
)
def test_a_column_decides_its_numbers(printed, stored):
    assert last_column(column_of(printed)) == stored


@given(st.decimals(-(10**9), 10**9, places=2), st.sampled_from([",.", ".,", "'.", " ,"]), st.integers(0, 3))
def test_any_amount_with_cents_is_read_back(value, marks, form):
    digits = f"{abs(value):,.2f}".translate(str.maketrans(",.", marks))
    text = ("-{} €", "(${})", "{}-", "EUR −{}")[form].format(digits) if value < 0 else digits
    assert amount_in(text).read_with(None).value == Decimal(value)


@pytest.mark.parametrize(
    ("rows", "stored"),
    [
        ([["Item", "Amount"], ["Basic", "100,000"], ["Housing", "25,500"]], [100000, 25500]),
        ([["Item", "March"], ["Basic salary", "100,000"], ["Housing", "25,500"]], [100000, 25500]),
        ([["Item", "Menge"], ["Tax forms", "1,000"], ["Pens", "2,000"]], ["1,000", "2,000"]),
        ([["Item", "Amount (KWD)"], ["Basic", "100.000"], ["Housing", "25.500"]], ["100.000", "25.500"]),
        ([["Item", "Price"], ["Tea", "12.03"], ["Jam", "15.04"], ["Oil", "28.10"]], [12.03, 15.04, 28.1]),
    ],
)
def test_the_words_of_a_table_tell_money_from_other_figures(rows, stored):
    assert last_column(structured([table(rows)])) == stored


def test_an_amount_in_a_row_that_was_taken_for_the_header_counts():
    book = workbook(structured([table([["Opening balance", "$1,000.00"], ["Fee", "$5.00"]])]))
    assert values_of(book) == [["Opening balance", 1000], ["Fee", 5]]
    assert values_of(workbook(column_of(["$5.00"], head="2031")))[0] == ["Item", "2031"]


def test_a_raised_digit_is_a_mark_after_cents_and_may_be_a_power_otherwise():
    made = table([["Item", "Value"], ["a", "10"], ["b", "7.50"], ["c", "1.25"]])
    raised = [
        replace(c, spans=(*c.spans, Span("2", superscript=True))) if c.text in ("10", "7.50") else c
        for c in made.table.cells
    ]
    book = workbook(
        structured([replace(made, table=replace(made.table, cells=tuple(raised)))]), rich_text=True
    )
    power, noted, _ = (row[1] for row in cells_of(book)[1:])
    assert (power.value[1].font.vertAlign, bool(power.comment)) == ("superscript", True)
    assert (noted.value, noted.number_format) == (7.5, '0.00"²"')


@pytest.mark.parametrize(
    ("rows", "stored"),
    [
        ([["Pay", "900.00 CR"], ["Rent", "400.00 DR"]], [900, -400]),
        ([["Lohn", "900,00 H"], ["Miete", "400,00 S"]], [900, -400]),
        ([["Books", "80.00"], ["Payment, thank you", "30.00 CR"]], [80, -30]),
        ([["Books", "80.00"], ["Oak", "30.00 CR"], ["Total", "50.00"]], [80, -30, 50]),
        ([["Books", "80.00"], ["Refund", "30.00 CR"], ["Total", "110.00"]], [80, 30, 110]),
        ([["Books", "80.00"], ["Oak", "30.00 CR"]], [80, "30.00 CR"]),
        ([["Books", "80.00"], ["Fee", "-5.00"], ["Refund", "30.00 CR"]], [80, -5, "30.00 CR"]),
    ],
)
def test_credits_and_debits_count_as_the_table_shows(rows, stored):
    assert last_column(structured([table([["Item", "Amount"], *rows])])) == stored


@pytest.mark.parametrize("latest_first", [False, True])
def test_a_running_balance_shows_that_debits_add(latest_first):
    rows = [["a", "100.00 Dr", "100.00"], ["b", "40.00 Cr", "60.00"], ["c", "15.00 Dr", "75.00"]]
    step = -1 if latest_first else 1
    book = workbook(structured([table([["Item", "Amount", "Balance"], *rows[::step]])]))
    cells = [row[1] for row in cells_of(book)[1:]][::step]
    assert [cell.value for cell in cells] == [100, -40, 15]
    assert cells[0].number_format == '0.00" Dr";0.00" Cr"'


def test_a_balance_is_overdrawn_where_its_entries_lead_there():
    rows = [["a", "", "50.00"], ["b", "80.00", "30.00 OD"], ["c", "5.00", "35.00 OD"]]
    assert last_column(structured([table([["Item", "Out", "Left"], *rows])])) == [50, -30, -35]


@pytest.mark.parametrize(
    ("printed", "head", "code", "texts"),
    [
        (["1,234", "2,345"], "Value", "DECIMAL_MARK_OPEN", ["1,234", "2,345"]),
        (["5.00", "-2.00", "60.00 CR"], "Value", "SIDE_OPEN", ["60.00 CR"]),
        (["12.03", "15.03", "28.10"], "Value", "DATE_OR_NUMBER", ["12.03", "15.03", "28.10"]),
        (["1.50", "2.50", "3.50", "34,594,76", "4.00 5.00", "█████"], "Value", "NOT_ONE_NUMBER", ["34,594,76", "4.00 5.00", "█████"]),
        (["30", "40", "60", "5O"], "Count", "NOT_ONE_NUMBER", ["5O"]),
        (["1O0.00"], "Amount", "NOT_ONE_NUMBER", ["1O0.00"]),
    ],
)  # fmt: skip
def test_an_amount_that_stays_text_is_marked_and_found(printed, head, code, texts):
    document = column_of(printed, head)
    sheet = workbook(document).worksheets[1]
    assert marked(sheet) == texts
    assert sheet["A1"].value.startswith("⚠") and cells_of(sheet.parent)[-1][1].coordinate in sheet["A1"].value
    assert doubts(with_amount_findings(document, USUAL_OPTIONS)) == [(code, *texts)]


@pytest.mark.parametrize(
    ("printed", "head"),
    [
        (["1.50", "–", "n/a", "2.50", "Tax 5%"], "Amount"),
        (["007", "123", "A-12"], "Item code"),
        (["3", "4", "5e", "6"], "Line"),
        (["12.03", "15.03", "28.10"], "Datum"),
        (["2030–31", "1.50", "2.50"], "Value"),
    ],
)
def test_what_no_sum_would_miss_is_left_in_peace(printed, head):
    document = column_of(printed, head)
    assert (
        marked(workbook(document).worksheets[1])
        == doubts(with_amount_findings(document, USUAL_OPTIONS))
        == []
    )


def test_the_users_decimal_mark_counts_only_where_the_document_cannot_tell():
    document = column_of(["1,234", "2,345"])
    assert last_column(document, decimal_mark="point") == [1234, 2345]
    assert last_column(document, decimal_mark="comma") == [1.234, 2.345]
    telling = column_of(["1,234", "2,345"], before=[paragraph("The fee is $1,250.50 in all.")])
    assert last_column(telling, decimal_mark="comma") == [1234, 2345]


def test_an_answer_or_a_look_ends_a_finding():
    document = with_amount_findings(column_of(["1,234"]), USUAL_OPTIONS)
    (finding,) = document.findings
    assert not with_amount_findings(document, ExportOptions(decimal_mark="comma")).findings
    for change in (SetDecimalMark("point"), Settle(finding, None)):
        assert not with_amount_findings(document, USUAL_OPTIONS, [Edit((change,))]).findings


def day(year, month, number):
    return datetime(year, month, number)


@pytest.mark.parametrize(
    ("printed", "said", "stored"),
    [
        (["2031-03-04", "2031年3月5日"], "", [day(2031, 3, 4), day(2031, 3, 5)]),
        (["4 March 2031", "Mar 5, 2031", "6. März 2031", "07-Mar-31"], "", [day(2031, 3, n) for n in (4, 5, 6, 7)]),
        (["03/04/2031", "25/04/2031"], "", [day(2031, 4, 3), day(2031, 4, 25)]),
        (["03/04/2031", "05/04/2031"], "", ["03/04/2031", "05/04/2031"]),
        (["03/04/2031"], "Please pay by 4/28/2031.", [day(2031, 3, 4)]),
        (["03/04/2031"], "Sent 28/4/2031, due 5/28/2031.", ["03/04/2031"]),
        (["03.04.2031"], "", [day(2031, 4, 3)]),
        (["13/04/2031", "04/13/2031"], "", ["13/04/2031", "04/13/2031"]),
        (["12/28", "01/03"], "December 15, 2030 through January 14, 2031", [day(2030, 12, 28), day(2031, 1, 3)]),
        (["28 Dec", "3 Jan"], "From 15 December to 14 January 2031", [day(2030, 12, 28), day(2031, 1, 3)]),
        (["28 Jun"], "From 15 December to 14 January 2031", ["28 Jun"]),
        (["28 Dec", "3 Jan"], "", ["28 Dec", "3 Jan"]),
        (["25/12/55", "31/02/2031"], "", ["25/12/55", "31/02/2031"]),
        (["2031-03-04 14:22"], "", [datetime(2031, 3, 4, 14, 22)]),
    ],
)  # fmt: skip
def test_dates_whose_order_shows_are_dates(printed, said, stored):
    assert last_column(column_of(printed, "Date", [paragraph(said)] * bool(said))) == stored


def test_a_code_that_looks_like_a_date_is_none():
    assert last_column(column_of(["20-03-25", "1.2.10"], "Sort code")) == ["20-03-25", "1.2.10"]


def test_a_date_shows_as_printed():
    cells = cells_of(workbook(column_of(["25/4/2031", "Mar 05, 2031", "6. März 2031"], "Date")))[1:]
    assert [row[1].number_format for row in cells] == [
        'dd"/"m"/"yyyy',
        '[$-409]mmm" "dd", "yyyy',
        '[$-407]d". "mmmm" "yyyy',
    ]


@given(st.text("0123456789 ./-,:年月日MarJunth²٣", max_size=14))
def test_any_text_is_read_or_left_without_a_failure(text):
    assert all(date_in(text[start:end]) == date for start, end, date in dates_within(text))
    assert len(last_column(column_of([text, "1.50"], "Date"))) == 2


def test_a_corrected_cell_ends_its_finding_and_undo_brings_it_back():
    readings = paged([table([["Item", "Amount"], ["a", "1.50"], ["b", "2.5O"]])])
    assembler, reader = Assembler(ORIGIN, readings, structure_of(readings)), ValueReader()
    (made,) = readings[0].blocks
    fix = Edit(tuple(set_cell(assembler.assembled([]), [(made, made.table.cells[-1])], "2.50")))
    trees = ((assembler.assembled(edits).document, edits) for edits in ([], [fix], []))
    found = [len(with_amount_findings(tree, USUAL_OPTIONS, edits, reader).findings) for tree, edits in trees]
    assert found == [1, 0, 1]
