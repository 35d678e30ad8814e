"""The Word file that looks like its source."""

import io
from dataclasses import replace
from pathlib import Path

import pymupdf
import pytest
from docx.enum.text import WD_ALIGN_PARAGRAPH
from docx.shared import Pt, RGBColor
from PIL import Image

import pageloom
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Face, Span
from pageloom.export.docx import fonts
from pageloom.export.formats import Setting, render
from printing import PROSE, draw_table, png, read, scanned, typeset, write_lines
from readings import structured, table
from words import PLAIN, WordFile, needs_libreoffice

FAULTS = Path(__file__).parents[1] / "gate" / "cases"
ROWS = [
    ["Item", "Count", "Price"],
    ["Hinges", "12", "30.00"],
    ["Screws", "200", "8.50"],
    ["Glue", "1", "4.25"],
]


def fault(name):
    return WordFile(pageloom.convert(FAULTS / f"{name}.pdf"))


def words_in(pdf):
    return [
        (word[4], page.number, word[0], word[3]) for page in pdf for word in page.get_text("words", sort=True)
    ]


def report(pages=3):
    """Running text that flows over its pages, with a header and numbered footers."""
    parts = "".join(
        f"<h2>Topic {name}</h2>" + f"<p>{PROSE} {PROSE}</p>" * 3 for name in "ABCDEFGHIJKL"[: 3 * pages]
    )
    story = pymupdf.Story(
        parts, user_css="* {font-family: sans-serif} p {font-size: 10.5pt} h2 {font-size: 14pt}"
    )
    writer = pymupdf.DocumentWriter(file := io.BytesIO())
    story.write(writer, lambda *_: (pymupdf.Rect(0, 0, 612, 792), pymupdf.Rect(90, 80, 522, 710), None))
    writer.close()
    pdf = pymupdf.open(stream=file.getvalue())
    for page in pdf:
        write_lines(page, ["Minutes of the harbour trust"], x=98, y=45, size=9)
        write_lines(page, [f"Page {page.number + 1} of {len(pdf)}"], x=280, y=755, size=9)
    return pdf


def test_type_and_alignment_are_held_in_styles(tmp_path):
    html = "".join(
        f"<h2>{name}</h2><p>{PROSE}</p><p>{PROSE}</p>" for name in ("Members", "Meetings", "Money")
    )
    css = "h2 {font-size: 15pt; color: #a02020; text-align: center} p {text-align: justify}"
    file = WordFile(read(typeset(html, css=css), tmp_path))
    title, body = file.paragraph("Meetings"), file.paragraph("The committee")
    assert title.style.name.startswith("Heading")
    assert (title.style.font.size, title.style.font.color.rgb) == (Pt(15), RGBColor(0xA0, 0x20, 0x20))
    assert (title.style.paragraph_format.alignment, title.alignment) == (WD_ALIGN_PARAGRAPH.CENTER, None)
    assert (body.style.font.size, body.style.paragraph_format.alignment) == (
        Pt(11),
        WD_ALIGN_PARAGRAPH.JUSTIFY,
    )
    assert body.text == PROSE
    assert not file.found(
        "//w:r/w:rPr/*[self::w:sz or self::w:color or self::w:rFonts] | //w:br | //w:txbxContent"
    )
    assert len(file.found("//w:style[@w:type='paragraph']", "styles")) < 5


def test_text_flows_between_real_headers_and_footers(tmp_path):
    file = WordFile(read(report(), tmp_path))
    (section,) = file.word.sections
    assert (section.page_width, section.page_height) == (Pt(612), Pt(792))
    assert [p.text for p in section.header.paragraphs] == ["Minutes of the harbour trust"]
    assert [code.strip() for code in file.found("//w:instrText/text()", "footer")] == ["PAGE", "NUMPAGES"]
    assert {p.text for p in file.word.paragraphs if len(p.text) > 20} == {f"{PROSE} {PROSE}"}
    assert not file.found("//w:pageBreakBefore | //w:br")


@needs_libreoffice
def test_words_stand_where_they_were_printed(tmp_path):
    pdf = report()
    page = pdf.new_page(width=792, height=612)
    write_lines(page, ["Marlow Joinery", "14 Tanner Row", "Eastwick"], y=90)
    write_lines(page, ["Wren Halloway", "2 Mill Lane", "Northby"], x=500, y=90)
    draw_table(page, ROWS, [72, 300, 400, 520], y=200)
    printed, shown = words_in(pdf), words_in(WordFile(read(pdf, tmp_path)).laid_out(tmp_path))
    near = [
        any(s[:2] == p[:2] and abs(s[2] - p[2]) < 50 and abs(s[3] - p[3]) < 6 for s in shown) for p in printed
    ]
    assert (shown[-1][1], len(shown)) == (printed[-1][1], len(printed))
    assert sum(near) > 0.95 * len(near)


def test_a_page_that_was_ended_early_stays_ended(tmp_path):
    file = WordFile(read(typeset(f"<p>{PROSE}</p>", f"<p>Afterwards. {PROSE}</p>"), tmp_path))
    assert [bool(p.paragraph_format.page_break_before) for p in file.word.paragraphs] == [False, True]


def test_columns_of_text_are_a_sections_columns(tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page()
    for left in (60, 310):
        page.insert_htmlbox((left, 80, left + 225, 760), f"<p>{PROSE}</p>" * 6, css="p {font-size: 10pt}")
    file = WordFile(read(pdf, tmp_path))
    assert (file.found("//w:cols/@w:num"), file.found("//w:tbl")) == (["2"], [])


@pytest.mark.parametrize("ruled", [True, False])
def test_a_table_has_its_own_widths_shading_and_rules(ruled, tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page()
    page.draw_rect((72, 150, 520, 172), fill=(0.8, 0.9, 1), color=None)
    draw_table(page, ROWS, [72, 300, 400, 520], ruled=ruled)
    file = WordFile(read(pdf, tmp_path))
    assert bool(file.found("//w:tblBorders | //w:tcBorders")) == ruled
    assert file.found("//w:tcPr/w:shd/@w:fill") == ["CCE5FF"] * 3
    if ruled:
        assert [column.width.pt for column in file.word.tables[0].columns] == pytest.approx(
            [228, 100, 120], abs=1
        )
        assert not file.found("//w:pict")


def test_a_joined_table_is_one_unless_its_pages_carry_their_own_balances():
    assert [len(fault(name).word.tables) for name in ("guard-ledger-page-break", "statement-margins")] == [
        1,
        3,
    ]


def test_underline_highlight_and_pale_text(tmp_path):
    pdf = typeset(f"<p>Pay <u>within ten days</u> of the date above. {PROSE}</p>")
    pdf[0].add_highlight_annot(pdf[0].search_for("careful record"))
    pdf[0].draw_rect((60, 300, 530, 340), fill=(0, 0, 0.5), color=None)
    write_lines(pdf[0], ["Please keep this notice"], y=325, color=(1, 1, 1))
    document = read(pdf, tmp_path)
    file = WordFile(document)
    assert file.found("//w:r[w:rPr/w:u[@w:val='single']]/w:t/text()") == ["within ten days"]
    assert file.found("//w:r[w:rPr/w:highlight[@w:val='yellow']]/w:t/text()") == ["careful record"]
    assert file.found("//w:r[w:rPr/w:shd[@w:fill='000080']]/w:t/text()") == ["Please keep this notice"]
    html = render(document, "html", Setting()).decode()
    assert 'background-color: #ffff00">careful record<' in html
    assert "#ffffff" not in html


def test_comments_are_comments_on_their_words():
    file = fault("review-comments")
    comments = list(file.word.comments)
    assert len(comments) == len(file.found("//w:commentReference")) > 1
    assert all(comment.text not in file.text() for comment in comments)
    assert file.found("//w:commentRangeStart/following-sibling::w:r[1]/w:t/text()")[0] == "two days"


def test_a_contents_page_is_a_field_that_leads_to_the_headings(tmp_path):
    titles = ["Purpose", "The north wall", "Costs"]
    pdf = typeset("<h1>Contents</h1>", *(f"<h1>{title}</h1><p>{PROSE}</p>" for title in titles))
    write_lines(pdf[0], [f"{title} {'.' * 90} {number}" for number, title in enumerate(titles, 2)], y=180)
    file = WordFile(read(pdf, tmp_path))
    assert [code.split()[0] for code in file.found("//w:instrText/text()")] == ["TOC"]
    assert file.found("//w:hyperlink/@w:anchor") == file.found("//w:bookmarkStart/@w:name") != []
    assert (file.paragraph("The north wall").text, set(file.found("//w:tab/@w:leader"))) == (
        "The north wall\t3",
        {"dot"},
    )


def test_document_text_never_becomes_a_field(tmp_path):
    pdf = typeset("<p>{ INCLUDETEXT secret.txt } and %1 and &lt;w:fldChar/&gt;</p>", f"<p>{PROSE}</p>")
    for page in pdf:
        write_lines(page, [f'Page {page.number + 1} " DDE cmd'], y=815, size=9)
    file = WordFile(read(pdf, tmp_path))
    assert "{ INCLUDETEXT secret.txt } and %1 and <w:fldChar/>" in file.text()
    assert {code.strip() for code in file.found("//w:instrText/text()", "")} <= {"PAGE"}


@pytest.mark.parametrize(
    ("name", "language", "mark"),
    [
        ("chinese-tick-answers", "zh-CN", "//w:rFonts[@w:hint]"),
        ("vertical-japanese", "ja-JP", "//w:sectPr/w:textDirection"),
    ],
)
def test_east_asian_text_has_its_language(name, language, mark):
    file = fault(name)
    assert (file.found("//w:docDefaults//w:lang/@w:eastAsia", "styles"), bool(file.found(mark))) == (
        [language],
        True,
    )
    assert not file.found("//w:txbxContent")


def test_right_to_left_paragraphs_and_tables():
    file = fault("rtl-table-order")
    assert file.found("//w:style[@w:default]/w:pPr/w:bidi[not(@w:val)]", "styles")
    assert len(file.found("//w:bidiVisual")) == 1


@pytest.mark.parametrize(
    ("font", "generic", "named"),
    [
        ("ABCDEF+Georgia-BoldItalic", "serif", "Georgia"),
        ("Helvetica-Bold", "", "Arial"),
        ("TimesNewRomanPSMT", "", "Times New Roman"),
        ("HouseSerifPro", "", "Times New Roman"),
        ("CIDFont+F2", "sans", "Arial"),
        ("Wingdings", "", "Arial"),
    ],
)
def test_a_font_goes_by_its_family_or_has_a_stand_in(font, generic, named, monkeypatch):
    monkeypatch.setattr(fonts, "installed_families", lambda: {"georgia": "Georgia", "wingdings": "Wingdings"})
    face = Face(font, 10, generic=generic)
    assert fonts.Fonts([((Span("x", face=face),), ())], "zh-CN", fonts.SANS).family(face).font.name == named


@pytest.mark.parametrize(
    ("font", "named"), [("tiro", "Times New Roman"), ("helv", "Arial"), ("cour", "Courier New")]
)
def test_a_scan_gets_the_nearest_font_and_size(font, named, tmp_path):
    pdf = pymupdf.open()
    pdf.new_page().insert_textbox((72, 100, 520, 400), f"{PROSE}\n\n{PROSE}", fontsize=12, fontname=font)
    normal = WordFile(read(scanned(pdf), tmp_path)).word.styles["Normal"].font
    assert (normal.name, normal.size) == (named, Pt(12))


def test_a_figure_that_was_left_out_is_not_in_the_picture_under_the_text(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p>" * 4)
    pdf[0].insert_image(pdf[0].rect, stream=png(Image.new("RGB", (60, 85), (250, 245, 220))), overlay=False)
    pdf[0].insert_image((200, 500, 320, 620), stream=png(Image.new("RGB", (40, 40), (200, 0, 0))))
    document = read(pdf, tmp_path)
    without = replace(document, body=tuple(node for node in document.body if node.kind is not Kind.FIGURE))
    (part,) = (
        own.target_part for own in WordFile(without).word.part.rels.values() if own.reltype.endswith("image")
    )
    assert Image.open(io.BytesIO(part.blob)).convert("RGB").getextrema()[1][0] > 200


def test_a_picture_at_the_lower_edge_of_the_paper_floats(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p>" * 4)
    place = (0, pdf[0].rect.height - 150, 300, pdf[0].rect.height)
    pdf[0].insert_image(place, stream=png(Image.new("RGB", (40, 20), (200, 0, 0))), keep_proportion=False)
    file = WordFile(read(pdf, tmp_path))
    assert (len(file.found("//wp:anchor")), len(file.found("//wp:inline"))) == (1, 0)


def test_a_table_of_more_columns_than_word_allows_is_parted():
    heads = [f"C{number}" for number in range(70)]
    tables = WordFile(structured([table([heads, heads[::-1]])]), PLAIN).word.tables
    assert [len(each.columns) for each in tables] == [63, 7]
    assert [cell.text for each in tables for cell in each.rows[0].cells] == heads
