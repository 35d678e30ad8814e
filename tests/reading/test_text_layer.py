import pymupdf
import pytest

import pageloom
from printing import PROSE, findings, read, remap, tables, texts, typeset, write_lines


def test_columns_are_read_down_then_across(tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page()
    # Printed right column first, with paragraph breaks that line up across the gutter.
    for name, x, y in (("Third", 310, 120), ("Fourth", 310, 260), ("Second", 72, 260), ("First", 72, 120)):
        page.insert_textbox((x, y, x + 215, y + 130), f"{name}. {PROSE}", fontsize=11, fontname="tiro")
    page.insert_textbox((72, 400, 525, 500), f"Last. {PROSE}", fontsize=11, fontname="tiro")
    assert [text.split(".")[0] for text in texts(read(pdf, tmp_path))] == [
        "First",
        "Second",
        "Third",
        "Fourth",
        "Last",
    ]


def test_inline_styles_and_links(tmp_path):
    html = (
        f"<p>{PROSE} It was <b>very firm</b> and <i>quite fair</i>, cost <s>500</s> 450, covered 10<sup>3</sup> acres "
        'and is on <a href="https://example.com/minutes">our own site</a> or <a href="javascript:x()">here</a>.</p>'
    )
    markdown = pageloom.to_markdown(read(typeset(html), tmp_path))
    assert (
        "It was **very firm** and *quite fair*, cost <del>500</del> 450, covered 10<sup>3</sup> acres"
        in markdown
    )
    assert "[our own site](https://example.com/minutes) or <u>here</u>." in markdown


def test_nested_list(tmp_path):
    html = f"<p>{PROSE}</p><ol><li>Prepare the room<ul><li>chairs</li><li>water</li></ul></li><li>Open the doors</li></ol>"
    markdown = pageloom.to_markdown(read(typeset(html), tmp_path))
    assert markdown.endswith("1. Prepare the room\n   - chairs\n   - water\n2. Open the doors\n")


def test_code_keeps_its_indentation_and_blank_lines(tmp_path):
    code = ["def total(rows):", "    amounts = [row.cost for row in rows]", "", "    return sum(amounts)"]
    pdf = typeset(f"<p>{PROSE}</p>")
    write_lines(pdf[0], code, y=200, size=10, font="cour")
    assert texts(read(pdf, tmp_path), "code") == ["\n".join(code)]


def test_footnote_becomes_a_reference(tmp_path):
    pdf = typeset(f"<p>{PROSE}<sup>1</sup> {PROSE}</p>")
    pdf[0].draw_line((72, 730), (200, 730), width=0.5)
    pdf[0].insert_htmlbox((72, 734, 523, 770), "<sup>1</sup> Except in August.", css="body {font-size: 8pt}")
    markdown = pageloom.to_markdown(read(pdf, tmp_path))
    assert "in good time.[^1] The committee" in markdown
    assert markdown.endswith("[^1]: Except in August.\n")


def test_ligatures_are_spelled_out(tmp_path):
    assert texts(read(typeset("<p>The oﬃce ﬁled a diﬀerent ﬂyer.</p>"), tmp_path)) == [
        "The office filed a different flyer."
    ]


@pytest.mark.parametrize("how", ["overprinted", "outlined"])
def test_fake_bold_is_read_once_as_bold(tmp_path, how):
    pdf = pymupdf.open()
    page = pdf.new_page()
    for shift in (0, 0.3, 0.6) if how == "overprinted" else (0,):
        write_lines(
            page,
            ["Balance 1100 in full"],
            x=72 + shift,
            render_mode=2 * (how == "outlined"),
            border_width=0.03,
        )
    (node,) = read(pdf, tmp_path).walk()
    assert [(span.text, span.bold) for span in node.spans] == [("Balance 1100 in full", True)]


def test_line_end_hyphens_go_unless_they_are_real(tmp_path):
    pdf = pymupdf.open()
    lines = [
        "The council said that all of the residents of the town had been con-",
        "sulted about the plan, which was drawn up by one of the best, well-",
        "known firms in the county, and that the costs for the years 2019-",
        "2021 would be met by the fund.",
    ]
    write_lines(pdf.new_page(), lines)
    (text,) = texts(read(pdf, tmp_path))
    assert all(word in text.split() for word in ("consulted", "well-known", "2019-2021"))


def test_chinese_has_no_stray_spaces(tmp_path):
    text = "为加强公司内部管理，规范各部门的工作流程，根据国家有关法律法规制定本办法。" * 3
    assert texts(read(typeset(f"<p>{text}</p>"), tmp_path)) == [text]


def test_right_to_left_text_is_in_reading_order(tmp_path):
    text = "הסכם זה (כולל נספחים) נחתם ביום 15 במרץ על ידי Example Ltd ושני הצדדים."
    assert texts(read(typeset(f'<p dir="rtl">{text}</p>'), tmp_path)) == [text]


@pytest.mark.parametrize("flag", [90, 180, 270])
def test_rotated_page_is_read_upright(tmp_path, flag):
    pdf = typeset(f"<p>{PROSE}</p>")
    pdf[0].set_rotation(flag)
    document = read(pdf, tmp_path)
    assert texts(document) == [PROSE]
    assert (document.pages[0].rotation + flag) % 360 == 0
    assert document.body[0].blocks[0].box.bottom < 0.25


def test_what_is_cropped_away_is_not_read(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p>")
    write_lines(pdf[0], ["Printer's proof mark"], y=800)
    pdf[0].set_cropbox((40, 60, 560, 600))
    assert texts(read(pdf, tmp_path)) == [PROSE]


def test_form_values_and_ticks(tmp_path):
    pdf = pymupdf.open()
    page = pdf.new_page()
    fields = (
        ("Name:", pymupdf.PDF_WIDGET_TYPE_TEXT, "Example Trading Company of the Northern Isles", 60),
        ("Insured:", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, True, 14),
        ("Urgent:", pymupdf.PDF_WIDGET_TYPE_CHECKBOX, False, 14),
    )
    for index, (label, kind, value, width) in enumerate(fields):
        y = 200 + 40 * index
        write_lines(page, [label], y=y)
        widget = pymupdf.Widget()
        widget.field_name, widget.field_type, widget.field_value = label, kind, value
        widget.rect, widget.text_fontsize = pymupdf.Rect(115, y - 11, 115 + width, y + 3), 11
        page.add_widget(widget)
    document = read(pdf, tmp_path)
    found = texts(document) + [cell.text for table in tables(document) for cell in table.cells]
    assert " ".join(found) == "Name: Example Trading Company of the Northern Isles Insured: ☑ Urgent: ☐"


def test_diagonal_watermark_is_labelled(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p>" * 6)
    turn = (pymupdf.Point(150, 400), pymupdf.Matrix(40))
    pdf[0].insert_text((150, 400), "DRAFT COPY", fontsize=60, color=(0.8, 0.8, 0.8), morph=turn)
    document = read(pdf, tmp_path)
    assert [(node.kind, node.text) for node in document.furniture] == [("watermark", "DRAFT COPY")]
    assert [node.text for node in document.walk()] == [PROSE] * 6


def test_display_formula_is_kept_as_a_picture(tmp_path):
    pdf = typeset(f"<p>{PROSE}</p><p>The rate follows from</p>")
    page = pdf[0]
    page.insert_htmlbox((230, 196, 300, 220), "<i>y</i><sub>i</sub> = α +", css="body {font-size: 11pt}")
    page.insert_htmlbox(
        (280, 186, 360, 210), "β<i>x</i><sup>2</sup> − 4<i>ac</i>", css="body {font-size: 11pt}"
    )
    page.draw_line((278, 205), (335, 205), width=0.5)
    page.insert_htmlbox((295, 206, 360, 230), "2<i>a</i>σ", css="body {font-size: 11pt}")
    write_lines(page, ["(1)"], x=508, y=208)
    page.insert_htmlbox(
        (72, 235, 523, 400), f"<p>where {PROSE}</p>", css="* {font-family: serif; font-size: 11pt}"
    )
    document = read(pdf, tmp_path)
    (formula,) = [node for node in document.walk() if node.kind == "formula"]
    assert formula.picture in document.pictures
    assert findings(document) == ["formula_as_picture"]
    assert document.findings[0].block == formula.id


def test_blank_page_is_accounted_for(tmp_path):
    document = read(typeset("", f"<p>{PROSE}</p>"), tmp_path)
    assert [page.number for page in document.pages] == [1, 2]
    assert (texts(document), findings(document)) == ([PROSE], [])


def test_a_printed_hyphen_that_the_font_calls_soft_is_kept(tmp_path):
    pdf = pymupdf.open()
    write_lines(pdf.new_page(), ["Code CO-45 for 05/18-05/19 leaves -56.33 to pay"], font="helv")
    remap(pdf, {"2d": 0xAD}, "<00> <ff>")
    assert texts(read(pdf, tmp_path)) == ["Code CO-45 for 05/18-05/19 leaves -56.33 to pay"]


def test_a_single_letter_that_the_font_misstates_is_taken_from_the_print(tmp_path):
    line = "Pay the sum to Kovacs and Baker before the summer, at their office in Kelso."
    write_lines((pdf := pymupdf.open()).new_page(), [line], font="helv")
    remap(pdf, {"4b": ord("R")}, "<00> <ff>")
    assert "Rovacs" in pymupdf.open(stream=pdf.tobytes())[0].get_text()
    document = read(pdf, tmp_path)
    assert (texts(document), findings(document)) == ([line], ["text_layer_replaced"])


def test_small_capitals_and_ligatures_are_no_misstated_letters(tmp_path):
    write_lines((pdf := pymupdf.open()).new_page(), ["The keys are kept with the porter of the GRAND hotel."])
    remap(pdf, {f"{ord(letter):02x}": ord(letter.lower()) for letter in "RAND"}, "<00> <ff>")
    assert findings(read(pdf, tmp_path)) == []
    assert findings(read(typeset(f"<p>{PROSE} The office staff find the flat.</p>"), tmp_path)) == []


def test_a_large_title_in_a_typewriter_font_is_a_heading(tmp_path):
    page, titles = (pdf := pymupdf.open()).new_page(), ["Opening hours", "Payment terms"]
    for top, title in zip((120, 250), titles, strict=True):
        write_lines(page, [title], y=top, size=16, font="cour")
        page.insert_textbox((72, top + 15, 520, top + 110), PROSE, fontname="tiro", fontsize=11)
    write_lines(page, ["make install"], y=380, font="cour")
    document = read(pdf, tmp_path)
    assert (texts(document, "heading"), texts(document, "code")) == (titles, ["make install"])
