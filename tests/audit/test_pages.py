import json
import random
from collections import Counter
from dataclasses import replace

import pymupdf
import pytest

from pageloom.audit.document import audit_document
from pageloom.audit.order import order_findings
from pageloom.audit.page import audit_page
from pageloom.audit.printed import PrintedPage
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.sources.source import open_source
from planting import outcomes
from printing import PROSE, draw_table, html_table, photograph, png, read, scanned, write_lines
from readings import converted, heading, paged, paragraph, structured, table

ROWS = [
    ["Item", "Crates", "Amount"],
    ["Apples", "12", "154.00"],
    ["Pears", "7", "51.25"],
    ["Plums", "31", "15.80"],
    ["Total", "50", "221.05"],
]


def order():
    pdf = pymupdf.open()
    (page := pdf.new_page(height=480)).insert_textbox((72, 60, 520, 140), PROSE, fontname="tiro")
    draw_table(page, ROWS, [72, 250, 350, 480])
    write_lines(page, ["Payment is due within 30 days of delivery."], y=310)
    return pdf


def opened(pdf, folder):
    pdf.save(folder / "test.pdf")
    source = open_source(folder / "test.pdf")
    return source, next(BuiltinReader().read(source, [1]))


def codes(findings):
    return [finding.message.code.name for finding in findings]


@pytest.mark.parametrize("as_scan", [False, True])
def test_a_right_reading_has_no_findings_and_every_planted_fault_has(tmp_path, as_scan):
    source, reading = opened(scanned(order()) if as_scan else order(), tmp_path)
    assert audit_page(reading, source.visible_page(1)) == reading
    planted = list(outcomes(source, [reading], random.Random(0)))
    assert len(Counter(fault for fault, _, _ in planted)) == 3
    assert [fault for fault in planted if not fault[1]] == []


@pytest.mark.parametrize(
    ("text", "code", "quoted"),
    [
        ("Payment is due within 80 days of delivery.", "WORDS_MISSING", "30"),
        ("Payment is due within 30 days.", "WORDS_MISSING", "of delivery."),
        ("Payment is not due within 30 days of delivery.", "WORDS_ADDED", "not"),
    ],
)
def test_a_finding_quotes_the_words_and_gives_their_place(tmp_path, text, code, quoted):
    source, reading = opened(order(), tmp_path)
    *others, last = reading.blocks
    changed = replace(reading, blocks=(*others, replace(last, spans=(Span(text),))))
    audited = audit_page(changed, source.visible_page(1))
    (finding,) = audited.findings
    assert (finding.message.code.name, finding.readings, finding.block) == (code, (quoted,), last.id)
    assert (last.box.holds_center_of(finding.box), audited.blocks) == (True, changed.blocks)


def test_a_table_that_was_read_as_a_paragraph_or_a_figure(tmp_path):
    source, reading = opened(order(), tmp_path)
    for kind, code in ((Kind.PARAGRAPH, "CROSSES_GUTTER"), (Kind.FIGURE, "FIGURE_OF_TEXT")):
        blocks = [
            replace(b, kind=kind, table=None, spans=(Span(b.all_text),)) if b.table else b
            for b in reading.blocks
        ]
        assert code in codes(
            audit_page(replace(reading, blocks=tuple(blocks)), source.visible_page(1)).findings
        )


def test_a_pasted_picture_of_a_table_is_read_as_one_or_doubted(tmp_path):
    (page := (pdf := pymupdf.open()).new_page()).insert_textbox((72, 60, 520, 140), PROSE, fontname="tiro")
    page.insert_image((72, 150, 290, 212), stream=png(photograph(order()[0], 200, (66, 144, 486, 266))))
    page.insert_textbox((72, 240, 520, 340), PROSE, fontname="tiro")
    document = read(pdf, tmp_path)
    assert any(node.table for node in document.walk()) or "FIGURE_OF_TEXT" in codes(document.findings)


def test_a_line_that_another_tool_dropped_is_found_on_import(tmp_path):
    order().save(tmp_path / "order.pdf")
    items = [
        {"type": "text", "text": PROSE, "bbox": [118, 120, 876, 250], "page_idx": 0},
        {"type": "table", "table_body": html_table(ROWS), "bbox": [118, 310, 810, 545], "page_idx": 0},
    ]
    (tmp_path / "order_content_list.json").write_text(json.dumps(items))
    document = converted(tmp_path / "order.pdf", result=tmp_path / "order_content_list.json")
    assert [f.readings for f in document.findings] == [("Payment is due within 30 days of delivery.",)]


def test_a_page_that_cannot_be_checked_is_kept_and_says_so(tmp_path, monkeypatch):
    monkeypatch.setattr("pageloom.audit.page.table_findings", lambda page: 1 / 0)
    document = read(order(), tmp_path)
    assert (codes(document.findings), document.body[0].text) == (["PAGE_UNCHECKED"], PROSE)


def test_type_that_is_printed_twice_in_other_pieces_is_not_missed(tmp_path):
    page = (pdf := order())[0]
    for pieces in (["Discounts and sur", "charges"], ["Disco", "unts and surcharges"]):
        left = 72
        for piece in pieces:
            page.insert_text((left, 350), piece, fontname="cour", fontsize=10)
            left += 6 * len(piece)
    document = read(pdf, tmp_path)
    assert (document.findings, document.body[-1].text) == ((), "Discounts and surcharges")


def with_damaged_field(pdf):
    page, field = pdf[0], pymupdf.Widget()
    field.field_type, field.field_name = pymupdf.PDF_WIDGET_TYPE_TEXT, "Buyer"
    field.field_value, field.rect = "Wren Halloway", pymupdf.Rect(72, 340, 250, 356)
    pdf.xref_set_key(page.add_widget(field).xref, "DA", "(/Helv 9 Tf f g)")
    return pdf


def test_a_field_with_damaged_settings_costs_nothing(tmp_path):
    document = read(with_damaged_field(order()), tmp_path)
    assert (document.findings, document.body[-1].text) == ((), "Wren Halloway")


def test_nor_beside_a_table_without_rules(tmp_path):
    draw_table((pdf := pymupdf.open()).new_page(), ROWS, [72, 250, 350, 480], ruled=False)
    assert read(with_damaged_field(pdf), tmp_path).body[-1].text == "Wren Halloway"


@pytest.mark.parametrize(
    ("prose", "days", "expected"),
    [
        (PROSE, 30, []),
        (PROSE, 80, [("IMPORT_DIFFERS", ("80", "30"))]),
        (PROSE[:100], 30, [("WORDS_MISSING", ...), ("WORDS_MISSING", ...)]),
    ],
)
def test_an_import_of_a_scan_is_held_against_our_own_reading(tmp_path, prose, days, expected):
    scanned(order()).save(tmp_path / "scan.pdf")
    terms = f"Payment is due within {days} days of delivery."
    items = [
        {"type": "text", "text": prose, "bbox": [118, 120, 876, 250], "page_idx": 0},
        {"type": "table", "table_body": html_table(ROWS), "bbox": [118, 310, 810, 545], "page_idx": 0},
        {"type": "text", "text": terms, "bbox": [118, 620, 500, 660], "page_idx": 0},
    ]
    (tmp_path / "scan_content_list.json").write_text(json.dumps(items))
    found = converted(tmp_path / "scan.pdf", result=tmp_path / "scan_content_list.json").findings
    assert [(f.message.code.name, f.readings if len(f.readings) > 1 else ...) for f in found] == expected


@pytest.mark.parametrize(("sizes", "expected"), [((14, 14.6), []), ((13.4, 15.4), ["RANK_UNSURE"])])
def test_scanned_headings_of_one_level_and_unlike_sizes_are_a_finding(sizes, expected):
    tree = structured([heading("Delivery", 14), paragraph(), heading("Special terms", 14), paragraph()])
    body = [
        replace(
            node, blocks=(replace(b, scanned_lines=((b.box, b.text),), style=replace(b.style, size=size)),)
        )
        for node, size in zip(tree.body, sizes, strict=True)
        for b in node.blocks
    ]
    assert codes(audit_document(replace(tree, body=tuple(body)))) == expected


def order_codes(tmp_path, *blocks):
    source, _ = opened(order(), tmp_path)
    return codes(order_findings(PrintedPage(source.visible_page(1), *paged(blocks))))


@pytest.mark.parametrize(
    ("places", "found"), [((1, 2), ["CROSSES_GUTTER"]), ((6, 6), []), ((1, 2, 3, 4, 5), [])]
)
def test_a_side_column_is_read_wholly_down_or_wholly_across(tmp_path, places, found):
    blocks = [paragraph(f"Partner {n}", box=(0.05, 0.2 + n / 10, 0.2, 0.23 + n / 10)) for n in range(6)]
    for place in reversed(places):
        blocks.insert(place, paragraph(box=(0.3, 0.1 + place / 10, 0.9, 0.15 + place / 10)))
    assert order_codes(tmp_path, *blocks) == found


@pytest.mark.parametrize(
    ("left", "top", "found"), [(0.71, 0.235, ["VALUE_OUTSIDE_TABLE"]), (0.85, 0.235, []), (0.71, 0.33, [])]
)
def test_a_value_just_beside_a_row_belongs_to_it(tmp_path, left, top, found):
    stray = paragraph("12.50", box=(left, top, left + 0.05, top + 0.02))
    assert order_codes(tmp_path, table(ROWS, box=(0.1, 0.2, 0.7, 0.35)), stray) == found
