"""Digital signatures, which hold only for the very bytes that were signed."""

import pymupdf
from pymupdf import mupdf

from pageloom.sources.visibility.annotations import annotations_of, flatten


def is_signed(pdf: pymupdf.Document) -> bool:
    return any(pdf.xref_get_key(field, "V/ByteRange")[0] != "null" for field in _fields(pdf))


def remove_signatures(pdf: pymupdf.Document) -> bool:
    """A viewer would call them broken. Their pictures become part of the page."""
    if not is_signed(pdf):
        return False
    for page in pdf:
        for annotation in annotations_of(page):
            value = annotation.pdf_annot_obj().pdf_dict_gets_inheritable("V")
            if value.pdf_dict_gets("ByteRange").pdf_is_array():
                flatten(page, annotation)
    for field in _fields(pdf):
        if pdf.xref_get_key(field, "V/ByteRange")[0] != "null":
            pdf.xref_set_key(field, "V", "null")
    catalog_of(pdf).pdf_dict_gets("AcroForm").pdf_dict_dels("SigFlags")
    for key in ("Perms", "DSS"):
        catalog_of(pdf).pdf_dict_dels(key)
    return True


def catalog_of(pdf: pymupdf.Document) -> mupdf.PdfObj:
    return mupdf.pdf_specifics(pdf.this).pdf_trailer().pdf_dict_gets("Root")


def _fields(pdf: pymupdf.Document) -> set[int]:
    found, waiting = set(), [catalog_of(pdf).pdf_dict_getp("AcroForm/Fields")]
    while waiting:
        fields = waiting.pop()
        for field in map(fields.pdf_array_get, range(fields.pdf_array_len())):
            if field.pdf_is_dict() and field.pdf_to_num() and field.pdf_to_num() not in found:
                found.add(field.pdf_to_num())
                waiting.append(field.pdf_dict_gets("Kids"))
    return found
