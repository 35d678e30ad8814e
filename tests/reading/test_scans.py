import pymupdf
import pytest

import pageloom
from printing import PROSE, findings, photograph, png, read, remap, scanned, texts, typeset, write_lines

TOP = (0, 60, 595, 320)  # less paper to search keeps the tests quick
INVOICE = [
    "The total of this invoice is 4,815 euros, payable in thirty days.",
    "Please quote the order number when you pay.",
]


def invoice():
    pdf = pymupdf.open()
    write_lines(pdf.new_page(height=300), INVOICE, size=12, font="helv")
    return pdf


def readers(document):
    return [block.reader for node in document.walk() for block in node.blocks]


@pytest.mark.parametrize("angle", [0, 90, 180, 270, 2, -7])
def test_scan_is_straightened(tmp_path, angle):
    document = read(scanned(typeset(f"<p>{PROSE}</p>"), angle, TOP), tmp_path)
    assert texts(document) == [PROSE]
    assert readers(document) == ["builtin/ocr"]
    assert abs((document.pages[0].rotation - angle + 180) % 360 - 180) < 0.5


def test_scanned_part_of_a_digital_page(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p>")
    pdf[0].insert_image((60, 300, 460, 360), stream=png(photograph(invoice()[0], 200, (60, 95, 460, 155))))
    document = read(pdf, tmp_path)
    assert " ".join(texts(document, "paragraph")) == " ".join([PROSE, *INVOICE])
    assert readers(document)[0] == "builtin/text-layer"
    assert readers(document)[-1] == "builtin/ocr"


def test_garbled_text_layer_is_replaced(tmp_path):
    pdf = invoice()
    remap(pdf, {f"{code:02x}": code + 1 for code in range(0x30, 0x7A)}, "<00> <ff>")
    assert "5,926" in pymupdf.open(stream=pdf.tobytes())[0].get_text()
    document = read(pdf, tmp_path)
    assert " ".join(texts(document)) == " ".join(INVOICE)
    assert "text_layer_replaced" in findings(document)


@pytest.mark.parametrize("hiding", ["invisible", "under the picture"])
def test_wrong_digit_in_a_hidden_layer_is_caught(tmp_path, hiding):
    pdf = pymupdf.open()
    page = pdf.new_page(height=300)
    wrong = [line.replace("4,815", "4,315") for line in INVOICE]
    write_lines(page, wrong, size=12, font="helv", render_mode=3 * (hiding == "invisible"))
    page.insert_image(page.rect, stream=png(photograph(invoice()[0])))
    document = read(pdf, tmp_path)
    assert " ".join(texts(document)) == " ".join(INVOICE)
    assert [(f.kind, f.readings) for f in document.findings] == [
        ("readers_disagree", (INVOICE[0],))
    ]  # not the hidden text


GEORGIAN = "ეს ხელშეკრულება დადებულია მხარეებს შორის და ძალაში შედის ხელმოწერის დღიდან."


def test_unknown_script_is_a_finding_and_a_picture(tmp_path):
    document = read(scanned(typeset(f"<p>{PROSE}</p><p>{GEORGIAN * 2}</p>"), clip=TOP), tmp_path)
    assert texts(document) == [PROSE]
    assert set(findings(document)) == {"unreadable_text"}
    assert document.body[-1].picture in document.pictures
    assert "could not be read" in pageloom.to_markdown(document)


def georgian_font():
    return pymupdf.Font(script=pymupdf.mupdf.UCDN_SCRIPT_GEORGIAN)


def test_hidden_layer_serves_where_the_ocr_does_not_know_the_script(tmp_path):
    pdf = pymupdf.open()
    for render_mode in (0, 3):
        page = pdf.new_page(height=300)
        writer = pymupdf.TextWriter(page.rect)
        writer.append((40, 120), GEORGIAN, georgian_font(), 12)
        writer.write_text(page, render_mode=render_mode)
    pdf[1].insert_image(pdf[1].rect, stream=png(photograph(pdf[0])))
    assert texts(read(pdf, tmp_path, pages="2")) == [GEORGIAN]


def test_poster_sized_scan_is_read(tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page(width=14000, height=7060)
    page.insert_image(page.rect, stream=png(photograph(invoice()[0])))
    document = read(pdf, tmp_path)
    assert " ".join(texts(document)) == " ".join(INVOICE)
    assert document.pages[0].width == pytest.approx(14000, rel=0.01)


def test_garbled_layer_over_an_unknown_script_is_not_passed_on(tmp_path):
    pdf = pymupdf.open()
    writer = pymupdf.TextWriter(pdf.new_page(height=300).rect)
    writer.append((40, 120), GEORGIAN, georgian_font(), 12)
    writer.write_text(pdf[0])
    remap(pdf, {f"{code:04x}": ord("bcdfghjklm"[code % 10]) for code in range(4, 1200)}, "<0000> <ffff>")
    document = read(pdf, tmp_path)
    assert (texts(document), set(findings(document))) == ([], {"text_layer_replaced", "unreadable_text"})


@pytest.mark.parametrize(
    ("text", "is_pointed"),
    [
        ("החוזה נחתם היום בין שני הצדדים. השוכר ישלם בכל חודש למר סֵפֶר ולחברת דָּבָר לפי התנאים שנקבעו.", True),
        ("החוזה נחתם היום בין שני הצדדים. השוכר ישלם בכל חודש, למר ספר ולחברת דבר, לפי התנאים שנקבעו.", False),
        ("تم توقيع العقد اليوم بين الطرفين. يدفع المستأجر إلى السيد مُحَمَّد حسب الشروط التي كُتِبَت في هذا العقد.", True),
        ("تم توقيع العقد اليوم بين الطرفين. يدفع المستأجر الإيجار شهرياً إلى السيد محمد حسب الشروط في هذا العقد.", False),
    ],
)  # fmt: skip
def test_vowel_marks_are_a_finding(tmp_path, text, is_pointed):
    document = read(scanned(typeset(f"<p dir=rtl style='font-size: 13pt'>{text}</p>"), clip=TOP), tmp_path)
    assert any(f.message.code.name == "VOWEL_POINTS" for f in document.findings) == is_pointed
