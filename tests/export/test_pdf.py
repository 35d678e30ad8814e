from dataclasses import replace

import pymupdf
import pytest

import pageloom
from pageloom.export.formats import Setting, render
from pageloom.sources.signatures import is_signed
from pageloom.sources.visibility.content import append_content, new_stream
from pageloom_resources import GLYPHLESS_FONT, SAMPLE
from printing import findings, photograph, png, read, scanned, typeset, write_lines

LINES = [
    "The invoice for the garden tools",
    "comes to 4,815 euros in total,",
    "and is due before the summer.",
]


def copy_of(document, password=None):
    return pymupdf.open(stream=render(document, "pdf", Setting(password=password)))


def printed():
    write_lines((pdf := pymupdf.open()).new_page(width=400, height=260), LINES, size=14)
    return pdf


def test_bookmarks_lead_to_the_headings_and_the_pages_are_untouched(sample):
    pdf = copy_of(sample)
    assert [mark[:2] for mark in pdf.get_toc()[:3]] == [
        [1, "A Year in the Community Garden"],
        [2, "1 The season"],
        [3, "1.1 Weather"],
    ]
    for _, title, page, target in pdf.get_toc(simple=False):
        assert abs(pdf[page - 1].search_for(title)[-1].y0 - target["to"].y) < 15 or title.startswith("A Year")
    assert [page.get_text() for page in pdf] == [page.get_text() for page in pymupdf.open(SAMPLE)]


@pytest.mark.parametrize(("angle", "flag"), [(0, 0), (90, 0), (90, 90)])
def test_a_scan_can_be_searched_where_it_is_printed(tmp_path, angle, flag):
    scan = scanned(printed(), angle)
    scan[0].set_cropbox(scan[0].rect + (10, 20, -5, -5))  # noqa: RUF005
    scan[0].set_rotation(flag)
    before = photograph(scan[0])
    page = copy_of(read(scan, tmp_path))[0]
    (place,) = page.search_for("4,815 euros")
    source = printed()[0].search_for("4,815 euros")[0]
    expected = (source * pymupdf.Matrix(0, -1, 1, 0, 0, 400) if angle else source) + (-10, -20, -10, -20)
    assert abs((place.tl + place.br) / 2 - (expected.tl + expected.br) / 2) < 12
    assert photograph(page) == before
    assert [page.parent.extract_font(xref)[3] for xref, *_ in page.get_fonts()] == [
        GLYPHLESS_FONT.read_bytes()
    ]


def test_the_corrected_text_replaces_an_earlier_hidden_layer(tmp_path):
    scan = scanned(printed())
    write_lines(scan[0], ["Tlie inv0ice f0r tbe gardcn t00ls"], size=14, render_mode=3)
    document = read(scan, tmp_path)
    node = document.body[0]
    block = replace(
        node.blocks[0], spans=(replace(node.spans[0], text=node.text.replace("4,815", "4,816 欧元")),)
    )
    text = copy_of(replace(document, body=(replace(node, blocks=(block,)),)))[0].get_text()
    assert ("4,816 欧元" in text, "inv0ice" in text) == (True, False)


@pytest.mark.parametrize("password", ["secret", None])
def test_an_encrypted_source_stays_encrypted(tmp_path, password):
    pdf = typeset("<h1>1 Salaries</h1><p>Confidential marmalade.</p>")
    pdf.save(
        tmp_path / "a.pdf",
        encryption=pymupdf.PDF_ENCRYPT_AES_256,
        user_pw=password,
        owner_pw="owner",
        permissions=0,
    )
    data = render(pageloom.convert(tmp_path / "a.pdf", password=password), "pdf", Setting(password=password))
    copy = pymupdf.open(stream=data)
    assert (bool(copy.needs_pass), b"Salaries" in data) == (bool(password), False)
    assert copy.authenticate(password or "")
    assert ("AES" in copy.metadata["encryption"], copy.get_toc()) == (True, [[1, "1 Salaries", 1]])


def test_the_original_is_never_replaced_nor_mistaken(letter):
    document, before = pageloom.convert(letter), letter.read_bytes()
    with pytest.raises(pageloom.OutputError, match="it is the original"):
        pageloom.save(document, letter.parent, ["pdf"], overwrite=True)
    assert letter.read_bytes() == before
    typeset("<p>Another letter.</p>").save(letter)
    with pytest.raises(pageloom.InputError, match="has changed since it was read"):
        copy_of(document)


def test_a_layer_that_is_switched_off_is_not_in_the_copy(tmp_path):
    page = (pdf := printed())[0]
    off, on = pdf.add_ocg("Draft", on=False), pdf.add_ocg("Stamp")
    page.insert_text((72, 200), "Our margin is marmalade", oc=off)
    page.insert_text((72, 220), "Approved", oc=on)
    page.draw_rect((300, 20, 380, 60), fill=(1, 0, 0), oc=off)
    page.insert_image((300, 180, 380, 240), stream=png(photograph(page, 20)), oc=off)
    page.add_freetext_annot((20, 20, 200, 40), "Ask for quince").set_oc(off)
    inline = "/OC /MC0 BDC q 50 0 0 50 9 9 cm BI /W 1 /H 1 /BPC 8 /CS /G ID A EI Q EMC"
    append_content(page, inline)
    seen = photograph(page)
    copy = copy_of(read(pdf, tmp_path))
    assert photograph(copy[0]) == seen
    copy.set_layer(-1, on=[*copy.get_ocgs()], off=[])
    copy = pymupdf.open(stream=copy.tobytes())
    assert photograph(copy[0]) == seen
    assert (copy[0].get_text().split("\n")[:-1], copy[0].get_images()) == ([*LINES, "Approved"], [])
    assert not any("quince" in copy.xref_object(xref) for xref in range(1, copy.xref_length()))


def test_a_font_of_an_unknown_encoding_costs_neither_the_page_nor_the_copy(tmp_path):
    page = (pdf := printed())[0]
    page.insert_text((72, 200), "合同", fontname="china-s")
    page.insert_text((72, 230), "Hidden marmalade", color=(1, 1, 1))
    pdf.xref_set_key(next(f[0] for f in page.get_fonts() if f[4] == "china-s"), "Encoding", "/Unknown-H")
    document = read(pdf, tmp_path)
    text = copy_of(document)[0].get_text()
    assert (LINES[1] in text, "marmalade" in text, "unknown_characters" in findings(document)) == (
        True,
        False,
        True,
    )


def test_the_picture_of_a_signature_stays_in_the_copy(tmp_path):
    pdf = printed()
    look = new_stream(pdf, b"0 0 1 rg 0 0 100 40 re f", "<</Type/XObject/Subtype/Form/BBox[0 0 100 40]>>")
    pdf.update_object(
        field := pdf.get_new_xref(),
        f"<</Type/Annot/Subtype/Widget/FT/Sig/T(Signer)/F 4/Rect[100 20 200 60]/AP<</N {look} 0 R>>"
        "/V<</Type/Sig/ByteRange[0 1 2 3]/Contents<c0ffee>>>>>",
    )
    pdf.xref_set_key(pdf[0].xref, "Annots", f"[{field} 0 R]")
    pdf.xref_set_key(pdf.pdf_catalog(), "AcroForm", f"<</Fields[{field} 0 R]/SigFlags 3>>")
    copy = copy_of(read(pdf, tmp_path))
    assert (copy[0].get_pixmap().pixel(150, 220), is_signed(copy)) == ((0, 0, 255), False)
