import math
from dataclasses import replace

import pymupdf
import pytest

import pageloom
from pageloom.audit.page import audit_page
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box
from pageloom.messages import Code
from pageloom.reading.builtin.lines import Word
from pageloom.reading.builtin.ocr.conventions import even_out_marks
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.sources.source import open_source
from printing import draw_table, read, scanned, texts, write_lines

LETTER = [
    "We have received your letter of the third of May.",
    "The goods will leave our works by the end of the week.",
    "Please tell us if the address has changed.",
]


def letter():
    pdf = pymupdf.open()
    write_lines(pdf.new_page(height=330), LETTER, y=60, size=12)
    return pdf


def signed_letter():
    pdf = letter()
    write_lines(pdf[0], ["Yours faithfully,"], y=150, size=12)
    write_lines(pdf[0], ["Isolde Harrowgate"], y=235, size=12)
    turns = [n / 6 for n in range(260)]
    loops = [(80 + 3 * t + 7 * math.cos(t), 190 + (9 + 7 * math.sin(t / 2.3)) * math.sin(t)) for t in turns]
    pdf[0].draw_polyline(loops, width=1.1, color=(0, 0, 0.4), closePath=False)
    return pdf


def test_signature_in_a_scan_that_is_pasted_on_a_digital_page_is_kept(tmp_path):
    pdf = pymupdf.open()
    write_lines(pdf.new_page(), ["Their reply is copied below."], y=60, size=12)
    clip = signed_letter()[0].get_pixmap(dpi=200, clip=(50, 40, 450, 260))
    pdf[0].insert_image((50, 300, 450, 520), pixmap=clip)
    document = read(pdf, tmp_path)
    assert "Isolde Harrowgate" in " ".join(texts(document))
    (figure,) = (node for node in document.walk() if node.picture)
    assert figure.blocks[0].box.height < 0.1


def test_signature_is_a_picture_and_no_words(tmp_path):
    document = read(scanned(signed_letter()), tmp_path)
    assert " ".join(texts(document)).split() == [
        *" ".join(LETTER).split(),
        "Yours",
        "faithfully,",
        "Isolde",
        "Harrowgate",
    ]
    assert [node.kind for node in document.walk() if node.picture] == ["figure"]


def test_tick_boxes_on_a_scan(tmp_path):
    pdf = letter()
    for x, label, is_ticked in ((72, "By post", False), (200, "By courier", True), (340, "Collected", False)):
        pdf[0].draw_rect((x, 140, x + 10, 150), width=0.7)
        write_lines(pdf[0], [label], x=x + 16, y=149, size=12)
        if is_ticked:
            pdf[0].draw_polyline([(x + 2, 145), (x + 4.5, 148.5), (x + 12, 137)], width=1.2, closePath=False)
    found = pageloom.to_markdown(read(scanned(pdf, 0.6), tmp_path))
    assert all(choice in found for choice in ("☐ By post", "☑ By courier", "☐ Collected"))


@pytest.mark.parametrize(
    ("height", "color", "marked"),
    [(1.6, (0, 0, 0), "<u>leave our works</u>"), (-3.2, (1, 0.45, 0.45), "<del>leave our works</del>")],
)
def test_underline_and_pale_strike_on_a_scan(tmp_path, height, color, marked):
    pdf = letter()
    (place,) = pdf[0].search_for("leave our works")
    y = 60 + 12 * 1.3 + height
    pdf[0].draw_line((place.x0, y), (place.x1, y), width=0.7, color=color)
    assert marked in pageloom.to_markdown(read(scanned(pdf), tmp_path))


def test_italics_on_a_scan(tmp_path):
    pdf = letter()
    write_lines(pdf[0], ["Nothing in this letter admits any liability."], y=160, size=12, font="tiit")
    italic = [span.text for node in read(scanned(pdf), tmp_path).walk() for span in node.spans if span.italic]
    assert italic == ["Nothing in this letter admits any liability."]


def test_punched_holes_are_no_letters(tmp_path):
    pdf = letter()
    for y in (70, 250):
        pdf[0].draw_circle((14, y), 7, width=1.5)
    document = read(scanned(pdf), tmp_path)
    assert (
        " ".join(
            block.text for node in (*document.body, *document.furniture) for block in node.blocks
        ).split()
        == " ".join(LETTER).split()
    )


def test_faint_comma_follows_its_column():
    printed = ["2.500,00", "3800.00", "12,40", "1,250,75", "7,00", "9,10"]
    words = [
        Word(text, Box(0, 12 * n, 40, 12 * n + 10), 0, 10, confidence=0.9) for n, text in enumerate(printed)
    ]
    words.append(Word("14.30", Box(300, 0, 340, 10), 0, 10, confidence=0.9))
    even_out_marks(words)
    assert [word.text for word in words] == [
        "2.500,00",
        "3800,00",
        "12,40",
        "1.250,75",
        "7,00",
        "9,10",
        "14.30",
    ]


@pytest.mark.parametrize(("total", "left"), [("61.75", ("No",)), ("61.25", ("38.50", "No"))])
def test_number_that_adds_up_is_not_doubted(tmp_path, total, left):
    pdf = pymupdf.open()
    rows = [["No", "Amount"], ["Boards", "38.50"], ["Screws", "15.80"], ["Oil", "7.45"], ["Total", total]]
    draw_table(pdf.new_page(), rows, (72, 250, 350))
    pdf.save(tmp_path / "bill.pdf")
    source = open_source(tmp_path / "bill.pdf")
    (reading,) = BuiltinReader().read(source, [1])
    doubt = Finding(FindingKind.LOW_CONFIDENCE, Code.OCR_UNSURE(), 1, reading.blocks[0].id, ("38.50", "No"))
    audited = audit_page(replace(reading, findings=(doubt,)), source.visible_page(1))
    assert [finding.readings for finding in audited.findings] == [left]
