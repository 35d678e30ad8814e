"""Redactions that were only marked, and annotations that hold or quote hidden text."""

from functools import reduce
from typing import Any

import numpy as np
import pymupdf
from pymupdf import mupdf

from pageloom.document.model.geometry import Box
from pageloom.document.model.text import squeeze
from pageloom.sources.page import HiddenText
from pageloom.sources.visibility.content import append_content, name_form, resources_of, to_pdf_space
from pageloom.sources.visibility.glyphs import Glyphs, Mask

_SHORTEST_QUOTE = 4  # letters and digits


def carry_out_redactions(page: pymupdf.Page) -> bool:
    """Blacks them out, in pictures too. The text beneath is then hidden like any other."""
    if not any(kind == pymupdf.PDF_ANNOT_REDACT for _, kind, _ in page.annot_xrefs()):
        return False
    areas = [area for mark in page.annots([pymupdf.PDF_ANNOT_REDACT]) for area in _marked_areas(mark)]
    for annotation in annotations_of(page):
        is_mark = annotation.pdf_annot_type() == pymupdf.PDF_ANNOT_REDACT
        if not is_mark and any(area.intersects(_rect(page, annotation)) for area in areas):
            flatten(page, annotation)
    page.apply_redactions(
        pymupdf.PDF_REDACT_IMAGE_PIXELS,
        pymupdf.PDF_REDACT_LINE_ART_REMOVE_IF_COVERED,
        pymupdf.PDF_REDACT_TEXT_NONE,
    )
    boxes = (area * to_pdf_space(page) for area in areas)
    append_content(
        page,
        "q 0 g " + "".join(f"{b.x0:.2f} {b.y0:.2f} {b.width:.2f} {b.height:.2f} re f " for b in boxes) + "Q",
    )
    return True


def _marked_areas(mark: pymupdf.Annot) -> list[pymupdf.Rect]:
    points = mark.vertices or []
    return [pymupdf.Quad(points[n : n + 4]).rect for n in range(0, len(points) - 3, 4)] or [mark.rect]


def flatten_holders(page: pymupdf.Page, glyphs: Glyphs, hidden: Mask) -> bool:
    """Those that hold hidden text become part of the page. What merely overflows a field does not count."""
    found = False
    for annotation in annotations_of(page):
        inside = glyphs.within(tuple(_rect(page, annotation)), 0.9)
        inside = inside[hidden[inside] & glyphs.is_alnum[inside]]
        if len(inside) and _own_glyphs(page, annotation, glyphs)[inside].any():
            flatten(page, annotation)
            found = True
    return found


def held_glyphs(page: pymupdf.Page, glyphs: Glyphs) -> Mask:
    """Those of annotations and fields."""
    owned = (_own_glyphs(page, annotation, glyphs) for annotation in annotations_of(page))
    return reduce(np.logical_or, owned, np.zeros_like(glyphs.is_space))


def _own_glyphs(page: pymupdf.Page, annotation: Any, glyphs: Glyphs) -> Mask:  # noqa: ANN401
    """Of several at one origin, the last: text that was typed over the page's."""
    blocks = pymupdf.TextPage(mupdf.FzStextPage(annotation, mupdf.FzStextOptions())).extractRAWDICT()[
        "blocks"
    ]
    spans = (span for block in blocks for line in block.get("lines", ()) for span in line["spans"])
    own = np.zeros_like(glyphs.is_space)
    for char in (char for span in spans for char in span["chars"]):
        origin = tuple(pymupdf.Point(char["origin"]) * page.derotation_matrix)
        own[np.flatnonzero(np.abs(glyphs.origins - origin).max(axis=1) < 0.05)[-1:]] = True
    return own


def erase_quotes(page: pymupdf.Page, hidden: HiddenText) -> None:
    """Some programs copy the text that is marked into the mark's comment, and a link may spell it out."""
    for annotation in annotations_of(page):
        rect, entries = Box(*_rect(page, annotation)), annotation.pdf_annot_obj()
        said = squeeze(entries.pdf_dict_get_text_string(pymupdf.PDF_NAME("Contents")))
        under = [
            w for w, place in zip(hidden.words, hidden.places, strict=True) if not rect.distance(Box(*place))
        ]
        if any(len(word) >= _SHORTEST_QUOTE and word in said for word in map(squeeze, under)):
            for key in ("Contents", "RC"):
                entries.pdf_dict_dels(key)
    for link in page.get_links():
        if any(
            not Box(*link["from"] * page.derotation_matrix).distance(Box(*place)) for place in hidden.places
        ):
            page.delete_link(link)


def annotations_of(page: pymupdf.Page) -> list[Any]:
    """Fields among them."""
    own, found = mupdf.pdf_page_from_fz_page(page.this), []
    for first, step in (
        (own.pdf_first_annot(), mupdf.pdf_next_annot),
        (own.pdf_first_widget(), mupdf.pdf_next_widget),
    ):
        while first.m_internal:
            found.append(first)
            first = step(first)
    return found


def _rect(page: pymupdf.Page, annotation: Any) -> pymupdf.Rect:  # noqa: ANN401
    return pymupdf.Rect(annotation.pdf_bound_annot()) * page.derotation_matrix


def flatten(page: pymupdf.Page, annotation: Any) -> None:  # noqa: ANN401
    """Its look becomes part of the page."""
    look = annotation.pdf_annot_ap()
    if look.pdf_is_stream() and not annotation.pdf_annot_flags() & pymupdf.PDF_ANNOT_IS_HIDDEN:
        place, form = annotation.pdf_annot_transform(), look.pdf_to_num()
        look.pdf_dict_put_name(pymupdf.PDF_NAME("Subtype"), "Form")
        drawing = name_form(page, resources_of(page), form)
        append_content(page, f"q {' '.join(f'{getattr(place, n):.5f}' for n in 'abcdef')} cm{drawing}Q")
    erase_annotation(page, annotation)


def erase_annotation(page: pymupdf.Page, annotation: Any) -> None:  # noqa: ANN401
    entries = annotation.pdf_annot_obj()
    for holder in (entries, entries.pdf_dict_gets("Parent")):  # the form and the tags may still refer to it
        for key in ("V", "DV", "RV", "AP", "Contents", "RC") if holder.pdf_is_dict() else ():
            holder.pdf_dict_dels(key)
    mupdf.pdf_page_from_fz_page(page.this).pdf_delete_annot(annotation)
