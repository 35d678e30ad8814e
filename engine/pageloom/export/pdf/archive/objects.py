"""Goes through a PDF's objects."""

from collections.abc import Iterator
from typing import TypeAlias

import pymupdf
from pymupdf import mupdf

Object: TypeAlias = mupdf.PdfObj


class UnfitError(Exception):
    """Something that a page draws breaks the standard, or may, and cannot be mended."""


def require(condition: object) -> None:
    if not condition:
        raise UnfitError


def name_at(holder: Object, path: str) -> str:
    return str(holder.pdf_dict_getp(path).pdf_to_name())


def has(holder: Object, key: str) -> bool:
    return not holder.pdf_dict_gets(key).pdf_is_null()


def remove(holder: Object, *keys: str) -> None:
    for key in keys if holder.pdf_is_dict() else ():
        holder.pdf_dict_dels(key)


def members(holder: Object) -> list[Object]:
    """Those of an array, or the values of a dictionary."""
    if holder.pdf_is_array():
        return [holder.pdf_array_get(index) for index in range(holder.pdf_array_len())]
    return [holder.pdf_dict_get_val(index) for index in range(holder.pdf_dict_len())]


def data_of(stream: Object) -> bytes:
    require(stream.pdf_is_stream())
    return bytes(stream.pdf_load_stream().fz_buffer_extract_copy())  # the buffer may be shared


def is_utf8(name: Object) -> bool:
    """The bindings hand over other bytes as lone surrogates."""
    return not any("\ud800" <= character <= "\udfff" for character in name.pdf_to_name())


def reference(pdf: pymupdf.Document, xref: int) -> Object:
    return mupdf.pdf_specifics(pdf.this).pdf_new_indirect(xref, 0)


def reachable(pdf: pymupdf.Document) -> Iterator[Object]:
    """Every object that a saved file would hold. What is removed from one on the way is not followed."""
    seen, waiting = set(), [mupdf.pdf_specifics(pdf.this).pdf_trailer()]
    while waiting:
        each = waiting.pop()
        if number := each.pdf_to_num():
            if number in seen:
                continue
            seen.add(number)
        yield each
        waiting += members(each)
