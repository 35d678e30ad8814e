"""Puts a picture in the place of a page that cannot be made to conform, with its text invisibly over it."""

import io

import pymupdf
from PIL import Image
from pymupdf import mupdf

from pageloom.export.pdf.archive.interaction import make_blank
from pageloom.export.pdf.archive.objects import members, reference, remove
from pageloom.export.pdf.text_layer import InvisibleText
from pageloom.sources.page import PageView
from pageloom.sources.visibility.content import new_stream, to_pdf_space

_SCALE = 300 / 72  # pixels to a point
_QUALITY = 90  # of a JPEG, out of 100


def replace_by_picture(page: pymupdf.Page, layer: InvisibleText) -> None:
    pdf, own = page.parent, mupdf.pdf_page_from_fz_page(page.this).obj()
    view, to_pdf = PageView.of(page), to_pdf_space(page)
    image = _add_picture(pdf, view)
    blocks = page.get_text("dict", flags=pymupdf.TEXTFLAGS_TEXT)["blocks"]
    lines = [
        ("".join(span["text"] for span in line["spans"]).replace("\0", " "), _filling(line) * to_pdf)
        for block in blocks
        for line in block["lines"]
    ]
    shown = pymupdf.Matrix(page.rect.width, 0, 0, -page.rect.height, 0, page.rect.height)
    place = " ".join(f"{value:.4f}" for value in shown * page.derotation_matrix * to_pdf)
    remove(own, "Group", "Resources", "StructParents")
    own.pdf_dict_putp("Resources/XObject/Picture", reference(pdf, image))
    page.set_contents(new_stream(pdf, f"q {place} cm /Picture Do Q".encode()))
    for annotation in members(own.pdf_dict_gets("Annots")):  # they are in the picture
        make_blank(pdf, annotation)
    layer.add(page, lines)


def _add_picture(pdf: pymupdf.Document, view: PageView) -> int:
    """Without loss, unless the page is mostly a scan or photograph, which would be many times its size."""
    pixels = view.render(view.affordable(_SCALE))
    is_grey = bool((pixels == pixels[..., :1]).all())
    picture = Image.fromarray(pixels[..., 0] if is_grey else pixels)
    entries = (
        f"<</Type/XObject/Subtype/Image/Width {picture.width}/Height {picture.height}/BitsPerComponent 8"
        f"/ColorSpace/Device{'Gray' if is_grey else 'RGB'}>>"
    )
    if 2 * sum(box.area for box in view.images) < view.bounds.area:
        return new_stream(pdf, picture.tobytes(), entries)
    picture.save(file := io.BytesIO(), "JPEG", quality=_QUALITY)
    pdf.update_stream(image := new_stream(pdf, b" ", entries), file.getvalue(), compress=False)
    pdf.xref_set_key(image, "Filter", "/DCTDecode")
    return image


def _filling(line: dict[str, tuple[float, ...]]) -> pymupdf.Matrix:
    """From a square, whose origin is at the bottom left, to the line."""
    quad = pymupdf.recover_line_quad(line)
    return pymupdf.Matrix(*(quad.lr - quad.ll), *(quad.ul - quad.ll), *quad.ll)
