"""Makes PDFs and scans for the tests to read."""

import io

import pymupdf
from PIL import Image

import pageloom

PROSE = (
    "The committee met on the first Monday of each month and kept a careful record of what was agreed. "
    "Every member received a copy within the week, and any objection had to be raised in writing before "
    "the next meeting, so that the chair could place it on the agenda in good time."
)


def typeset(*pages, css=""):
    """One A4 page for each piece of HTML."""
    pdf = pymupdf.open()
    for html in pages:
        pdf.new_page().insert_htmlbox(
            (72, 90, 523, 770), html, css="* {font-family: serif} body {font-size: 11pt} " + css
        )
    return pdf


def write_lines(page, lines, x=72, y=120, size=11, font="tiro", **options):
    for index, line in enumerate(lines):
        page.insert_text((x, y + index * size * 1.3), line, fontsize=size, fontname=font, **options)


def draw_table(page, rows, xs, y=150, height=22, ruled=True):
    """A cell given as None is covered by the one on its left, and one given as ... by the one above."""
    for r, row in enumerate(rows):
        for c, text in enumerate(row):
            if text is None or text is ...:
                continue
            wide = 1 + next(
                (n for n, other in enumerate(row[c + 1 :]) if other is not None), len(row) - c - 1
            )
            tall = 1 + next(
                (n for n, other in enumerate(rows[r + 1 :]) if other[c] is not ...), len(rows) - r - 1
            )
            top = y + r * height
            if ruled:
                page.draw_rect((xs[c], top, xs[c + wide], top + tall * height), width=0.7)
            page.insert_text((xs[c] + 6, top + 15), text, fontsize=10, fontname="helv" if r else "hebo")


def html_table(rows):
    return (
        "<table>"
        + "".join(f"<tr>{''.join(f'<td>{text}</td>' for text in row)}</tr>" for row in rows)
        + "</table>"
    )


def photograph(page, dpi=150, clip=None):
    pixmap = page.get_pixmap(dpi=dpi, clip=clip)
    return Image.frombytes("RGB", (pixmap.width, pixmap.height), pixmap.samples)


def png(image):
    image.save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def scanned(pdf, angle=0.0, clip=None):
    """The pages as pictures, turned anticlockwise by the angle."""
    scan = pymupdf.open()
    for page in pdf:
        image = photograph(page, clip=clip).rotate(
            angle, Image.Resampling.BICUBIC, expand=True, fillcolor="white"
        )
        sheet = scan.new_page(width=image.width * 72 / 150, height=image.height * 72 / 150)
        sheet.insert_image(sheet.rect, stream=png(image))
    return scan


def read(pdf, folder, **options):
    pdf.save(folder / "test.pdf")
    document = pageloom.convert(folder / "test.pdf", **options)
    assert not document.failed_pages, document.findings
    return document


def texts(document, kind=None):
    return [node.text for node in document.walk() if node.text and kind in (None, node.kind)]


def grid(table):
    return [[cell.text for cell in row] for row in table.rows()]


def tables(document):
    return [node.table for node in document.walk() if node.table]


def findings(document):
    return [finding.kind for finding in document.findings]


def endless():
    """A small PDF whose nested forms take longer to draw than anyone would wait."""
    pdf = pymupdf.open()
    page, inner = pdf.new_page(), None
    for _ in range(14):
        form = pdf.get_new_xref()
        resources = f"/Resources<</XObject<</F {inner} 0 R>>>>" if inner else "/Resources<<>>"
        pdf.update_object(form, f"<</Type/XObject/Subtype/Form/BBox[0 0 99 99]{resources}>>")
        pdf.update_stream(form, b"/F Do " * 9 if inner else b"q Q")
        inner = form
    page.insert_text((72, 72), "Never finished")
    pdf.xref_set_key(page.xref, "Resources", f"<</XObject<</F {inner} 0 R>>>>")
    pdf.update_stream(page.get_contents()[0], b"/F Do")
    return pdf


def remap(pdf, characters, codes):
    """Make the page's font claim other characters than it prints."""
    pairs = "".join(
        f"1 beginbfchar <{code}> <{character:04x}> endbfchar\n" for code, character in characters.items()
    )
    pdf.update_object(xref := pdf.get_new_xref(), "<<>>")
    pdf.update_stream(xref, f"1 begincodespacerange {codes} endcodespacerange\n{pairs}".encode())
    pdf.xref_set_key(pdf[0].get_fonts()[0][0], "ToUnicode", f"{xref} 0 R")
