"""The paper and the styles of a plain Word file."""

from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE
from docx.oxml.ns import qn
from docx.shared import Pt, RGBColor

from pageloom.document.model.geometry import Box
from pageloom.document.model.tree import Document
from pageloom.export.docx.elements import Paper

_A4, _LETTER = (595.3, 841.9), (612, 792)
_MARGIN = 62.4  # points
_HEADING_SIZES = (20, 16, 13.5, 12, 11, 11, 11, 11, 11)


def paper_for(document: Document) -> Paper:
    first = document.pages[0]
    short, long = _LETTER if abs(min(first.width, first.height) - _LETTER[0]) < 3 else _A4
    is_wide = 2 * sum(page.width > page.height for page in document.pages) > len(document.pages)
    width, height = (long, short) if is_wide else (short, long)
    return Paper(width, height, Box(0, 0, width, height).grown(-_MARGIN))


def define_styles(word: WordDocument) -> None:
    styles = word.styles
    for numbering in list(styles.element.iter(qn("w:numPr"))):  # the template's lists are gone
        numbering.getparent().remove(numbering)
    styles["Normal"].font.name = "Calibri"
    styles["Normal"].paragraph_format.space_after = Pt(7)
    styles["Normal"].paragraph_format.line_spacing = 1.1
    for level, size in enumerate(_HEADING_SIZES, 1):
        heading = styles[f"Heading {level}"]
        heading.font.size, heading.font.color.rgb = Pt(size), RGBColor(0x1F, 0x2F, 0x4F)
        heading.paragraph_format.space_after = Pt(4)
    styles["Caption"].font.color.rgb = RGBColor(0x44, 0x4B, 0x57)
    styles["Caption"].paragraph_format.space_before = Pt(6)
    for name, size, after in (
        ("Footnote Text", 9, 2),
        ("Note", 9, 6),
        ("Code", 9, 7),
        ("Table Text", 10, 1),
        ("Table Heading", 10, 1),
    ):
        style = styles.add_style(name, WD_STYLE_TYPE.PARAGRAPH, builtin=name == "Footnote Text")
        style.base_style, style.font.size = styles["Normal"], Pt(size)
        style.paragraph_format.space_after, style.paragraph_format.line_spacing = Pt(after), 1
    styles["Code"].font.name = "Consolas"
    styles["Table Heading"].font.bold = True
    link = styles.add_style("Hyperlink", WD_STYLE_TYPE.CHARACTER, builtin=True).font
    link.underline, link.color.rgb = True, RGBColor(0x1D, 0x4E, 0xD8)
