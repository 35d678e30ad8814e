"""The PDF/A copy. With `verapdf` on the path, each of these files is validated too."""

import shutil
import subprocess
from pathlib import Path

import numpy as np
import pymupdf
import pytest

import pageloom
from pageloom.export.formats import Setting, render
from pageloom.messages import Code
from pageloom.sources.visibility.content import append_content
from pageloom_resources import SAMPLE, STAMP_FONT
from printing import PROSE, photograph, read, scanned, typeset, write_lines

ARCHIVAL = pageloom.ExportOptions(pdf_a=True)


def plain():
    write_lines((pdf := pymupdf.open()).new_page(width=400, height=300), ["The rent comes to 4,815 euros."])
    return pdf


def in_print_colors():
    (pdf := plain())[0].draw_rect((50, 150, 200, 200), fill=(0.9, 0.1, 0, 0))
    return pdf


def with_wrong_widths():
    (pdf := plain())[0].insert_text((72, 200), "1234", fontname="digits", fontfile=STAMP_FONT)
    font = next(xref for xref, _, kind, *_ in pdf[0].get_fonts() if kind == "Type0")
    glyphs = int(pdf.xref_get_key(font, "DescendantFonts")[1].strip("[]").split()[0])
    pdf.xref_set_key(glyphs, "W", "[0 500 700]")
    return pdf


def interactive():
    page = (pdf := plain())[0]
    field = pymupdf.Widget()
    field.field_type, field.field_name = pymupdf.PDF_WIDGET_TYPE_TEXT, "tenant"
    field.rect, field.field_value, field.script_format = (
        pymupdf.Rect(72, 150, 200, 170),
        "Halloway",
        "app.alert(1)",
    )
    page.add_widget(field)
    page.add_text_annot((300, 50), "Ask the owner")
    pdf.xref_set_key(page.add_strikeout_annot(page.search_for("rent")[0]).xref, "AP", "null")
    page.add_freetext_annot((72, 200, 250, 230), "marmalade").set_flags(pymupdf.PDF_ANNOT_IS_HIDDEN)
    page.insert_link({"kind": pymupdf.LINK_URI, "from": pymupdf.Rect(0, 0, 9, 9), "uri": "https://a.invalid"})
    pdf.xref_set_key(pdf.pdf_catalog(), "OpenAction", "<</S/JavaScript/JS(app.alert\\(2\\))>>")
    pdf.embfile_add("prices.csv", b"kedgeree")
    pdf.set_metadata({"title": "Rent & <more>"})
    return pdf


def with_missing_font(rotation=0):
    page = (pdf := plain())[0]
    page.insert_text((72, 200), "marmalade", fontname="helv")
    page.draw_rect((70, 185, 200, 205), fill=(0, 0, 0))
    pdf.xref_set_key(page.get_fonts()[0][0], "BaseFont", "/Garamond")
    page.set_cropbox((10, 20, 390, 290))
    page.set_rotation(rotation)
    return pdf


def with_unknown_operator():
    append_content((pdf := plain())[0], "BX 1 zz EX")
    return pdf


CONFORMING = [
    plain,
    in_print_colors,
    with_wrong_widths,
    lambda: scanned(plain()),
    lambda: pymupdf.open(SAMPLE),
]


def archived(pdf, folder):
    setting = Setting(options=ARCHIVAL)
    data = render(read(pdf, folder), "pdf", setting)
    return pymupdf.open(stream=data), [note.code for note in setting.notes]


def everything_in(pdf):
    objects = range(1, pdf.xref_length())
    return b"".join(pdf.xref_object(n).encode() + (pdf.xref_stream(n) or b"") for n in objects)


def difference(first, second):
    """The share of pixels that are clearly not the same."""
    a, b = (np.asarray(photograph(page, dpi=100), int) for page in (first, second))
    return (abs(a - b).max(axis=2) > 128).mean()


@pytest.mark.parametrize("make", CONFORMING)
def test_pages_stay_as_they_are_with_their_fonts_embedded(make, tmp_path):
    copy, notes = archived(make(), tmp_path)
    assert (notes, difference(copy[0], make()[0])) == ([], 0)
    assert {bool(copy.extract_font(xref)[3]) for page in copy for xref, *_ in page.get_fonts()} == {True}
    assert "<pdfaid:part>2</pdfaid:part>" in copy.get_xml_metadata()
    assert b"GTS_PDFA1" in everything_in(copy)
    assert (b"DefaultCMYK" in everything_in(copy)) == (make is in_print_colors)


def test_forms_become_print_and_what_acts_or_hides_is_gone(tmp_path):
    copy, notes = archived(interactive(), tmp_path)
    page, everything = copy[0], everything_in(copy)
    assert (notes, copy.is_form_pdf, "Halloway" in page.get_text()) == (
        [Code.ARCHIVE_WITHOUT_FILES],
        False,
        True,
    )
    assert [word for word in (b"app.alert", b"kedgeree", b"marmalade") if word in everything] == []
    assert [each.info["content"] for each in page.annots([pymupdf.PDF_ANNOT_TEXT])] == ["Ask the owner"]
    assert [link["uri"] for link in page.get_links()] == ["https://a.invalid"]
    assert difference(page, pymupdf.open(tmp_path / "test.pdf")[0]) == 0
    assert "Rent &amp; &lt;more&gt;" in copy.get_xml_metadata()


@pytest.mark.parametrize("rotation", [0, 90])
def test_a_page_that_cannot_conform_is_a_searchable_picture_without_its_hidden_text(tmp_path, rotation):
    copy, notes = archived(source := with_missing_font(rotation), tmp_path)
    (place,), (expected,) = (pdf[0].search_for("4,815 euros") for pdf in (copy, source))
    assert (notes, [font[3] for font in copy[0].get_fonts()]) == ([Code.ARCHIVE_PICTURES], ["PageloomText"])
    assert abs(place.tl - expected.tl) < 8 and difference(copy[0], source[0]) < 0.003
    assert "marmalade" not in copy[0].get_text()


def test_a_layer_that_is_off_stays_off(tmp_path):
    pdf = plain()
    pdf[0].insert_text((72, 200), "marmalade", oc=(layer := pdf.add_ocg("Draft")))
    pdf.xref_set_key(layer, "Usage", "<</View<</ViewState/OFF>>>>")
    pdf.xref_set_key(
        pdf.pdf_catalog(), "OCProperties/D/AS", f"[<</Event/View/Category[/View]/OCGs[{layer} 0 R]>>]"
    )
    copy, _ = archived(pdf, tmp_path)
    assert (copy.get_layer()["off"], b"/AS" in everything_in(copy)) == ([*copy.get_ocgs()], False)


def test_a_page_beyond_the_standards_size_is_refused(tmp_path):
    (pdf := plain())[0].set_mediabox((0, 0, 15_000, 300))
    with pytest.raises(pageloom.OutputError, match="no PDF/A copy was written, since a page is larger"):
        archived(pdf, tmp_path)


def test_the_same_tree_gives_the_same_file_and_an_ordinary_copy_claims_nothing(tmp_path):
    document = read(typeset(f"<p>{PROSE}</p>"), tmp_path)
    (path,) = pageloom.save(document, tmp_path / "out", "pdf", options=ARCHIVAL)
    assert path.read_bytes() == render(document, "pdf", Setting(options=ARCHIVAL))
    copy = pymupdf.open(stream=render(pageloom.convert(path), "pdf", Setting()))
    assert "pdfaid:part" not in copy.get_xml_metadata() and "rdf:RDF" in copy.get_xml_metadata()


@pytest.mark.skipif(not shutil.which("verapdf"), reason="needs veraPDF")
def test_verapdf_finds_them_all_valid(tmp_path):
    makers = [*CONFORMING, interactive, with_missing_font, with_unknown_operator]
    for index, make in enumerate(makers):
        Path(tmp_path, f"copy-{index}.pdf").write_bytes(archived(make(), tmp_path)[0].stream)
    command = ["verapdf", "--flavour", "2b", "--format", "text", *tmp_path.glob("copy-*.pdf")]
    lines = subprocess.run(command, capture_output=True, text=True, check=False).stdout.splitlines()
    assert [line.split()[0] for line in lines] == ["PASS"] * len(makers)
