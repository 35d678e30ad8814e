"""Takes out what an archive may not hold: scripts, forms, media, attachments and hidden annotations."""

import pymupdf
from pymupdf import mupdf

from pageloom.export.pdf.archive.objects import Object, has, members, name_at, reference, remove
from pageloom.sources.signatures import catalog_of
from pageloom.sources.visibility.content import new_stream

_ANNOTATIONS = frozenset(
    "Text Link FreeText Line Square Circle Polygon PolyLine Highlight Underline Squiggly StrikeOut Stamp "  # noqa: SIM905
    "Caret Ink Popup Widget PrinterMark TrapNet Watermark".split()
)
_UNSEEN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_INVISIBLE | pymupdf.PDF_ANNOT_IS_NO_VIEW
_WITHOUT_LOOK = ("Link", "Popup")
_FORBIDDEN_ACTIONS = frozenset(
    "Launch Sound Movie ResetForm ImportData Hide SetOCGState Rendition Trans GoTo3DView JavaScript "  # noqa: SIM905
    "SetState NOP SubmitForm RichMediaExecute".split()
)
_PAGE_MOVES = ("NextPage", "PrevPage", "FirstPage", "LastPage")


def make_static(pdf: pymupdf.Document) -> bool:
    """Returns whether there were attachments or media, which are gone."""
    catalog = catalog_of(pdf)
    names = catalog.pdf_dict_gets("Names")
    had_files = bool(pdf.embfile_count()) or has(catalog, "AF")
    for number in range(pdf.page_count):
        had_files |= _keep_what_shows(_page_entries(pdf, number))
    pdf.bake(annots=False, widgets=True)
    for number in range(pdf.page_count):
        _draw_missing_looks(pdf[number])
        remove(page := _page_entries(pdf, number), "AA", "PresSteps")
        for annotation in members(page.pdf_dict_gets("Annots")):
            _fix_look(pdf, annotation)
    remove(names, "EmbeddedFiles", "JavaScript", "AlternatePresentations", "Renditions")
    remove(catalog, "AcroForm", "NeedsRendering", "Perms", "DSS", "Requirements", "Collection", "AA", "AF")
    _fix_layers(catalog.pdf_dict_gets("OCProperties"))
    return had_files


def _page_entries(pdf: pymupdf.Document, number: int) -> Object:
    return reference(pdf, pdf.page_xref(number))


def _keep_what_shows(page: Object) -> bool:
    """Every annotation must be one that shows and prints, so a hidden one has to go."""
    annotations, had_files = page.pdf_dict_gets("Annots"), False
    for index, annotation in reversed(list(enumerate(members(annotations)))):
        kind = name_at(annotation, "Subtype")
        if kind not in _ANNOTATIONS or annotation.pdf_dict_gets("F").pdf_to_int() & _UNSEEN:
            had_files |= bool(kind) and kind not in _ANNOTATIONS
            annotations.pdf_array_delete(index)
            # Something else may still refer to it.
            remove(annotation, "AP", "V", "Contents", "RC", "FS", "Sound", "Movie", "RichMediaContent", "3DD")
    return had_files


def _draw_missing_looks(page: pymupdf.Page) -> None:
    """Viewers make one up for an annotation that has none, such as a line through a word."""
    annotation = mupdf.pdf_page_from_fz_page(page.this).pdf_first_annot()
    while annotation.m_internal:
        if annotation.pdf_annot_obj().pdf_dict_getp("AP/N").pdf_is_null():
            annotation.pdf_annot_request_resynthesis()
            annotation.pdf_update_annot()
        annotation = annotation.pdf_next_annot()


def _fix_look(pdf: pymupdf.Document, annotation: Object) -> None:
    flags = annotation.pdf_dict_gets("F").pdf_to_int() & ~pymupdf.PDF_ANNOT_IS_TOGGLE_NO_VIEW
    annotation.pdf_dict_put_int(pymupdf.PDF_NAME("F"), flags | pymupdf.PDF_ANNOT_IS_PRINT)
    look = annotation.pdf_dict_getp("AP/N")
    if not look.pdf_is_stream():
        look = look.pdf_dict_get(annotation.pdf_dict_gets("AS"))
    remove(annotation, "AP", "AA")
    if look.pdf_is_stream():
        annotation.pdf_dict_putp("AP/N", look)
    else:
        make_blank(pdf, annotation)


def make_blank(pdf: pymupdf.Document, annotation: Object) -> None:
    """It keeps its text, but draws nothing."""
    remove(annotation, "AP")
    if name_at(annotation, "Subtype") not in _WITHOUT_LOOK:
        nothing = new_stream(pdf, b" ", "<</Type/XObject/Subtype/Form/BBox[0 0 1 1]/Resources<<>>>>")
        annotation.pdf_dict_putp("AP/N", reference(pdf, nothing))


def _fix_layers(properties: Object) -> None:
    """Each stays as a viewer shows it at first."""
    usual, layers = properties.pdf_dict_gets("D"), members(properties.pdf_dict_gets("OCGs"))
    if not usual.pdf_is_dict():
        return
    for layer in layers:
        if name_at(layer, "Usage/View/ViewState") == "OFF":
            if not usual.pdf_dict_gets("OFF").pdf_is_array():
                usual.pdf_dict_put_array(pymupdf.PDF_NAME("OFF"), 1)
            usual.pdf_dict_gets("OFF").pdf_array_push(layer)
    remove(properties, "Configs")
    remove(usual, "AS")
    usual.pdf_dict_put_text_string(pymupdf.PDF_NAME("Name"), "Default")
    if has(usual, "Order"):
        usual.pdf_dict_puts("Order", properties.pdf_dict_gets("OCGs").pdf_copy_array())


def remove_actions(holder: Object) -> None:
    """Those that do more than lead somewhere."""
    for key in ("A", "PA", "OpenAction", "Next"):
        target = holder.pdf_dict_gets(key)
        if any(map(_is_forbidden, members(target) if target.pdf_is_array() else [target])):
            remove(holder, key)


def _is_forbidden(action: Object) -> bool:
    kind = name_at(action, "S")
    return kind in _FORBIDDEN_ACTIONS or (kind == "Named" and name_at(action, "N") not in _PAGE_MOVES)
