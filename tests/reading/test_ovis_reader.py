from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

import pageloom
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import WHOLE_PAGE, Box
from pageloom.document.model.reading import Kind
from pageloom.inference.fallback import FallbackModel
from pageloom.inference.planning import Plan
from pageloom.inference.protocol import Stop
from pageloom.messages import Code
from pageloom.reading.builtin.lines import OCR, TEXT_LAYER
from pageloom.reading.ovis.compare.merge import merge
from pageloom.reading.ovis.compare.reference_text import ReferenceText
from pageloom.reading.ovis.parse.dialect import parse_page
from pageloom.reading.ovis.reader import OvisReader
from pageloom.reading.ovis.requests.regions import Region, regions_in_need
from printing import (
    PROSE,
    draw_table,
    findings,
    grid,
    html_table,
    scanned,
    tables,
    texts,
    typeset,
    write_lines,
)
from readings import block, converted, paged, paragraph, table
from scripted import ScriptedModel, in_turn

TOTAL = "The invoice comes to 4,815 euros, payable within thirty days of delivery."
ROWS = [["Item", "Cost"], ["Gate", "120"], ["Shed", "450"]]
HTML = "<table>" + "".join(f"<tr><td>{a}</td><td>{b}</td></tr>" for a, b in ROWS) + "</table>"
either = pytest.mark.parametrize("reader", [TEXT_LAYER, OCR])


def merged(reply, *blocks, reader=TEXT_LAYER, rows=None):
    (reading,) = paged([replace(each, reader=reader) for each in blocks])
    entries = merge(parse_page(reply), ReferenceText(reading.blocks, rows or {}), 1, WHOLE_PAGE).entries
    return (
        [entry.block for entry in entries],
        [(f.kind, *f.readings) for entry in entries for f in entry.findings],
        reading.blocks,
    )


@either
def test_pieces_take_boxes_and_kinds_in_the_models_order(reader):
    known = (
        block(Kind.HEADER, "Minutes"),
        paragraph(TOTAL),
        paragraph(),
        block(Kind.FOOTNOTE, "1 Net of tax.", marker="1"),
    )
    blocks, findings, (header, total, prose, note) = merged(
        f"{PROSE}\n\n{TOTAL}\n\n1 Net of tax.\n\nMinutes", *known, reader=reader
    )
    assert [(b.kind, b.box, b.marker) for b in blocks] == [
        (b.kind, b.box, b.marker) for b in (prose, total, note, header)
    ]
    assert findings == []


@either
def test_block_that_the_model_divides_is_divided_by_its_lines(reader):
    first, second = WHOLE_PAGE._replace(bottom=0.1), WHOLE_PAGE._replace(top=0.1, bottom=0.2)
    rows = {"p1-b1": [(first, "Payment terms"), (second, TOTAL)]}
    blocks, _, _ = merged(
        f"## Payment terms\n\n{TOTAL}", paragraph(f"Payment terms {TOTAL}"), reader=reader, rows=rows
    )
    assert [(b.kind, b.text, b.box) for b in blocks] == [
        ("heading", "Payment terms", first),
        ("paragraph", TOTAL, second),
    ]


@pytest.mark.parametrize(("wrong", "right"), [("4,315", "4,815"), ("4.815", "4,815"), ("thirteen", "thirty")])
@pytest.mark.parametrize("formula", ["", " Let $n^{2}$ be."])
def test_text_layer_wins(wrong, right, formula):
    (only,), findings, _ = merged(
        TOTAL.replace(right, wrong) + formula, paragraph(TOTAL + (formula and " Let n2 be."))
    )
    assert only.text == TOTAL + formula.replace("$", "")
    assert findings == [("readers_disagree", right, wrong)]


def test_on_a_scan_the_disagreement_holds_both_readings():
    (only,), findings, _ = merged(TOTAL.replace("815", "315"), paragraph(TOTAL), reader=OCR)
    assert ("4,315" in only.text, findings) == (True, [("readers_disagree", "4,315", "4,815")])


@either
def test_skipped_text_is_restored_in_its_place(reader):
    line = "Every member received a copy within the week, "
    blocks, findings, _ = merged(
        f"{PROSE.replace(line, '')}\n\nThe end.",
        paragraph(),
        paragraph(TOTAL),
        paragraph("The end."),
        reader=reader,
    )
    assert [b.text for b in blocks] == [PROSE, TOTAL, "The end."]
    assert [finding[:2] for finding in findings] == [
        ("text_restored", line.strip()),
        ("text_restored", TOTAL),
    ]


@either
def test_text_without_support_is_kept_with_an_estimated_box_and_flagged(reader):
    blocks, findings, _ = merged(
        f"{PROSE}\n\nKind regards from Zanzibar\n\n{TOTAL}", paragraph(), paragraph(TOTAL), reader=reader
    )
    assert [b.box_estimated for b in blocks] == [False, True, False]
    assert blocks[0].box.bottom <= blocks[1].box.top < blocks[2].box.top
    assert findings == [("unsupported_text", "Kind regards from Zanzibar", "")]


def test_model_reads_what_the_ocr_could_not():
    known = (
        paragraph(),
        block(Kind.UNREAD, (), picture="a.png"),
        block(Kind.FORMULA, "a = b c", picture="b.png"),
    )
    blocks, findings, originals = merged(
        f"{PROSE}\n\nДоговор поставки\n\n$$ a=\\frac{{b}}{{c}} $$", *known, reader=OCR
    )
    assert [(b.kind, b.picture) for b in blocks] == [
        ("paragraph", None),
        ("paragraph", None),
        ("formula", None),
    ]
    assert [b.box for b in blocks] == [b.box for b in originals]
    assert [finding[0] for finding in findings] == ["unsupported_text"]


@pytest.mark.parametrize(("reader", "shown"), [(TEXT_LAYER, "450"), (OCR, "458")])
def test_changed_digit_in_a_table(reader, shown):
    (only,), findings, _ = merged(HTML.replace("450", "458"), table(ROWS), reader=reader)
    assert grid(only.table)[2] == ["Shed", shown]
    assert [(kind, sorted(readings)) for kind, *readings in findings] == [
        ("readers_disagree", ["450", "458"])
    ]


@either
def test_dropped_row_is_restored(reader):
    blocks, findings, _ = merged(
        HTML.replace("<tr><td>Gate</td><td>120</td></tr>", ""), table(ROWS), reader=reader
    )
    assert "Gate 120" in " ".join(b.text or " ".join(cell.text for cell in b.table.cells) for b in blocks)
    assert findings == [("text_restored", "Gate 120", "")]


@pytest.fixture
def read(tmp_path):
    def run(model, pdf=None, every_page=True):
        (pdf or typeset(f"<p>{PROSE}</p><p style='margin-top: 400px'>{TOTAL}</p>")).save(tmp_path / "a.pdf")
        return converted(tmp_path / "a.pdf", OvisReader(model, every_page))

    return run


FAILURES = [
    PROSE + " again and" * 5000,
    (PROSE[:80], Stop.LENGTH),
    "",
    "@@@@ zq xv wk " + "lorem ipsum dolor",
    ("", Stop.ERROR),
]


@pytest.mark.parametrize("failure", FAILURES, ids=["loop", "cut short", "empty", "garbage", "error"])
def test_failure_is_retried_with_more_pixels(read, failure):
    model = ScriptedModel(in_turn(failure, f"{PROSE}\n\n{TOTAL}"))
    document = read(model)
    (first, reply), (second, _) = model.exchanges
    assert second.image.width * second.image.height > 1.9 * first.image.width * first.image.height
    assert len(reply) < 1000  # the loop was stopped while it was being decoded
    assert (texts(document), findings(document)) == ([PROSE, TOTAL], [])


def test_then_by_region_and_last_by_the_built_in_reading(read):
    cut = (PROSE[:80], Stop.LENGTH)
    document = read(ScriptedModel(in_turn(cut, cut, PROSE, cut)))
    assert texts(document) == [PROSE, TOTAL]
    assert [node.blocks[0].reader for node in document.body] == ["ovis/text-layer", "builtin/text-layer"]
    assert [(f.kind, f.block) for f in document.findings] == [("model_fallback", document.body[1].id)]


def test_blank_page_is_not_shown_to_the_model(read):
    model = ScriptedModel(in_turn())
    assert (read(model, typeset("")).body, model.exchanges) == ((), [])


def test_on_a_cpu_auto_shows_only_what_needs_the_model(read):
    georgian = "ეს ხელშეკრულება დადებულია მხარეებს შორის და ძალაში შედის."
    pdf = typeset(f"<p>{PROSE}</p>")
    pdf.insert_pdf(scanned(typeset(f"<p>{PROSE}</p><p>{georgian}</p>"), clip=(0, 60, 595, 320)))
    model = ScriptedModel(in_turn(georgian), is_fast=False)
    assert texts(read(model, pdf, every_page=False)) == [PROSE, PROSE, georgian]
    ((request, _),) = model.exchanges
    assert request.image.width * request.image.height < 300_000


def test_model_that_cannot_run_is_an_error_only_if_it_was_asked_for(read):
    def load():
        raise pageloom.ModelError("no way left")

    with pytest.raises(pageloom.ModelError, match="no way left"):
        read(FallbackModel("OvisOCR2", [Plan("the CPU", load)], required=True))
    document = read(FallbackModel("OvisOCR2", [Plan("the CPU", load)], required=False))
    assert (texts(document), findings(document)) == ([PROSE, TOTAL], ["model_fallback"])


def test_number_in_a_formula_is_corrected_by_the_text_layer():
    (only,), findings, _ = merged(
        "The rate was $12.6\\%$ in that year.", paragraph("The rate was 12.5% in that year.")
    )
    assert [span.text for span in only.spans if span.math] == ["12.5\\%"]
    assert [finding[0] for finding in findings] == ["readers_disagree"]


WORDS = [
    "The",
    "invoice",
    "4,815",
    "7",
    "Gate",
    "120",
    "文",
    "$x_1$",
    "\n\n",
    "\n\n# ",
    HTML,
    "$$ a=7 $$",
    '<img src="bbox_1_1_900_400" />',
]


@either
@given(st.lists(st.sampled_from(WORDS), max_size=25).map(" ".join))
def test_whatever_the_reply_no_printed_number_goes_unaccounted(reader, reply):
    blocks, findings, _ = merged(
        reply, paragraph(TOTAL), table(ROWS), block(Kind.FORMULA, "a = 39", picture="a.png"), reader=reader
    )
    output = " ".join(part.text for b in blocks for part in (b.table.cells if b.table else [b])) + str(
        findings
    )
    assert [number for number in ("4,815", "120", "450", "39") if number not in output] == []


def test_formula_cannot_smuggle_markup(read):
    markdown = pageloom.to_markdown(
        read(ScriptedModel(in_turn(f"{PROSE}\n\n$$ a<script>|b|![x](//y) $$\n\n{TOTAL}")))
    )
    assert "$$ a\\lt script>\\vert b\\vert ![x] (//y) $$" in markdown


def test_model_supplies_a_character_that_the_layer_lacks():
    (only,), _, _ = merged(
        "A dose of 25 μg was given daily.", paragraph("A dose of 25 \ufffdg was given daily.")
    )
    assert only.text == "A dose of 25 μg was given daily."


def test_a_few_words_do_not_replace_half_a_page_that_was_unread():
    blocks, _, _ = merged(
        "Договор", block(Kind.UNREAD, (), (0.1, 0.2, 0.9, 0.8), picture="a.png"), reader=OCR
    )
    assert sorted(b.kind for b in blocks) == ["paragraph", "unread"]


@pytest.mark.parametrize(("reply", "restored"), [(TOTAL, ["☑"]), (f"{TOTAL}\n\n☑", [])])
def test_block_of_signs_alone_is_restored_if_the_model_skipped_it(reply, restored):
    blocks, findings, _ = merged(reply, paragraph(TOTAL), paragraph("☑"))
    assert [b.text for b in blocks] == [TOTAL, "☑"]
    assert [finding[1] for finding in findings if finding[0] == "text_restored"] == restored


def requests_for(pdf, folder):
    pdf.save(folder / "test.pdf")
    model = ScriptedModel(lambda request: request.draft, is_fast=False)
    converted(folder / "test.pdf", OvisReader(model, every_page=True))
    return [request for request, _ in model.exchanges]


def test_margins_are_trimmed_and_small_print_gets_more_pixels(tmp_path):
    pages = (
        f"<p style='font-size: 13pt'>{PROSE * 3}</p><p style='font-size: {size}pt'>{PROSE}</p>"
        for size in (13, 5)
    )
    large, small = requests_for(typeset(*pages), tmp_path)
    assert large.image.height < large.image.width < 900
    assert small.image.width > 1.7 * large.image.width
    assert PROSE in small.draft


INVOICE = [["Item", "Cost"], ["Gate", "120.00"], ["Shed", "450.00"], ["Pump", "30.00"], ["Total", "600.00"]]


def invoice(rows=INVOICE):
    pdf = typeset(f"<p>{PROSE}</p>")
    draw_table(pdf[0], rows, [72, 250, 400], y=200)
    write_lines(pdf[0], [TOTAL], y=360)
    return pdf


@pytest.mark.parametrize(
    ("is_scan", "rows"),
    [
        (True, [*INVOICE[:2], ["Shed", "458.00"], *INVOICE[3:]]),
        (False, [INVOICE[0], ["Gate Shed", "120.00 450.00"], *INVOICE[3:]]),
    ],
    ids=["changed digit", "fused rows"],
)
def test_a_table_that_fails_the_audit_gives_way_and_the_rest_of_the_reply_stands(read, is_scan, rows):
    model = ScriptedModel(in_turn(f"{PROSE}\n\n{html_table(rows)}\n\n{TOTAL}"))
    document = read(model, scanned(invoice()) if is_scan else invoice())
    assert ([grid(each) for each in tables(document)], findings(document)) == ([INVOICE], ["model_fallback"])
    assert [node.blocks[0].reader.partition("/")[0] for node in document.body] == ["ovis", "builtin", "ovis"]


def test_a_heading_that_fails_the_audit_stays_text(read):
    clauses = ["1. The rent is due monthly", "2. The deposit is held in trust"]
    pdf = typeset(
        "".join(
            f"<p><b>{each} and will be until the lease ends or is renewed by both.</b></p><p>{PROSE}</p>"
            for each in clauses
        )
    )
    model = ScriptedModel(lambda request: request.draft.replace("## ", "").replace("2. The", "## 2. The"))
    assert [node.kind for node in read(model, pdf).walk()].count("heading") == 0


def test_on_a_cpu_auto_shows_the_model_what_the_audit_flags(read):
    wrong = [*INVOICE[:2], ["Shed", "458.00"], *INVOICE[3:]]
    model = ScriptedModel(lambda request: request.draft.replace("458", "450"), is_fast=False)
    read(model, scanned(invoice()), every_page=False)
    read(model, invoice(wrong), every_page=False)
    assert model.exchanges == []
    document = read(model, scanned(invoice(wrong)), every_page=False)
    assert [request.draft for request, _ in model.exchanges] == [html_table(wrong)]
    assert ([grid(each) for each in tables(document)], findings(document)) == (
        [INVOICE],
        ["readers_disagree"],
    )


def test_print_in_no_block_is_shown_with_the_nearest_and_no_block_twice():
    (reading,) = paged([paragraph(box=(0.1, top, 0.9, top + 0.05)) for top in (0.1, 0.3, 0.5, 0.7, 0.9)])
    doubts = (
        Finding(FindingKind.TEXT_MISSING, Code.PRINT_UNREAD(), 1, box=Box(0.1, 0.36, 0.5, 0.38)),
        Finding(FindingKind.LOW_CONFIDENCE, Code.OCR_UNSURE(), 1, "p1-b2"),
    )
    (region,) = regions_in_need(replace(reading, findings=doubts), Region(WHOLE_PAGE, reading.blocks))
    assert (region.blocks, round(region.box.bottom, 2)) == (reading.blocks[1:2], 0.38)


def test_a_table_that_the_model_divides_otherwise_has_a_finding(read):
    rows = [["Name", "Town"], ["Ann", "Leeds"], ["Bob", "York"], ["Cy", "Hull"]]
    fused = [rows[0], ["Ann Bob", "Leeds York"], rows[3]]
    for reply, kinds in ((rows, []), (fused, ["doubtful_structure"])):
        document = read(ScriptedModel(in_turn(f"{PROSE}\n\n{html_table(reply)}\n\n{TOTAL}")), invoice(rows))
        assert ([grid(each) for each in tables(document)], findings(document)) == ([reply], kinds)
