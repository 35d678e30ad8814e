"""Takes out of a PDF copy what must not travel with it."""

import re

import pymupdf
from pymupdf import mupdf

from pageloom.document.model.text import squeeze
from pageloom.sources.signatures import catalog_of
from pageloom.sources.visibility.content import contents_of, operations, resources_of

_SHORTEST_MENTION = 4  # letters and digits
_ARCHIVAL_CLAIM = re.compile(rb"""<(pdfaid:\w+)\b[^>]*>[^<]*</\1>|\spdfaid:\w+\s*=\s*(?:"[^"]*"|'[^']*')""")


def drop_claims(pdf: pymupdf.Document) -> None:
    """An original may say that it is PDF/A. Nothing has checked that of its copy."""
    metadata = catalog_of(pdf).pdf_dict_gets("Metadata")
    if metadata.pdf_is_stream():
        rest, count = _ARCHIVAL_CLAIM.subn(b"", pdf.xref_stream(metadata.pdf_to_num()) or b"")
        if count:
            pdf.update_stream(metadata.pdf_to_num(), rest, compress=False)


def erase_mentions(pdf: pymupdf.Document, hidden: list[str]) -> None:
    """Hidden words may also stand in the tags, a form's data, the bookmarks and the title."""
    words = {word for word in map(squeeze, hidden) if len(word) >= _SHORTEST_MENTION}

    def mentions(text: str | None) -> bool:
        return not words.isdisjoint(map(squeeze, (text or "").split()))

    drop_copies_of_the_text(pdf)
    if any(mentions(title) for _, title, _ in pdf.get_toc()):
        pdf.set_toc([])
    if keys := [key for key in ("title", "subject", "keywords", "author") if mentions(pdf.metadata.get(key))]:
        pdf.set_metadata(dict.fromkeys(keys, ""))
        pdf.del_xml_metadata()
    for page in pdf:
        pdf.xref_set_key(page.xref, "Thumb", "null")


def keep_only(pdf: pymupdf.Document, numbers: list[int]) -> None:
    """The other pages are emptied first, since a link or a field may still lead to them."""
    kept = set(numbers)
    for page in (page for page in pdf if page.number + 1 not in kept):
        for xref, *_ in page.annot_xrefs():
            kind, parent = pdf.xref_get_key(xref, "Parent")
            if kind == "xref" and pdf.xref_get_key(int(parent.split()[0]), "Kids")[1].count("R") == 1:
                pdf.xref_set_key(int(parent.split()[0]), "V", "null")
            pdf.update_object(xref, "<<>>")
        for key in ("Contents", "Resources", "Annots", "Thumb", "PieceInfo"):
            pdf.xref_set_key(page.xref, key, "null")
    drop_copies_of_the_text(pdf)
    if (names := catalog_of(pdf).pdf_dict_gets("Names")).pdf_is_dict():
        names.pdf_dict_dels("EmbeddedFiles")
    catalog_of(pdf).pdf_dict_dels("AF")
    pdf.select([number - 1 for number in numbers])


def drop_unused_forms(pdf: pymupdf.Document) -> None:
    """And pictures: pages often share one list of all that any of them draws."""
    used: set[int] = set()
    listed: list[mupdf.PdfObj] = []

    def visit(content: bytes, resources: mupdf.PdfObj) -> None:
        listed.append(objects := resources.pdf_dict_gets("XObject"))
        for name in {
            str(each.operands[-1]) for each in operations(content) if each.name == "Do" and each.operands
        }:
            drawn = objects.pdf_dict_gets(name)
            if drawn.pdf_is_stream() and drawn.pdf_to_num() not in used:
                used.add(drawn.pdf_to_num())
                if drawn.pdf_dict_gets("Subtype").pdf_to_name() == "Form":
                    own = drawn.pdf_dict_gets("Resources")
                    visit(pdf.xref_stream(drawn.pdf_to_num()), own if own.pdf_is_dict() else resources)

    for page in pdf:
        visit(contents_of(page), resources_of(page))
    for objects in listed:
        keys = [objects.pdf_dict_get_key(index) for index in range(objects.pdf_dict_len())]
        for name in [key.pdf_to_name() for key in keys if objects.pdf_dict_get(key).pdf_to_num() not in used]:
            objects.pdf_dict_dels(name)


def drop_copies_of_the_text(pdf: pymupdf.Document) -> None:
    catalog = catalog_of(pdf)
    for key in ("StructTreeRoot", "MarkInfo", "PieceInfo"):
        catalog.pdf_dict_dels(key)
    if (form := catalog.pdf_dict_gets("AcroForm")).pdf_is_dict():
        form.pdf_dict_dels("XFA")
