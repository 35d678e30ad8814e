"""A page's content stream: its operations, and additions to it."""

import re
import weakref
from collections.abc import Iterator
from typing import NamedTuple
from urllib.parse import unquote

import pymupdf
from pymupdf import mupdf

Operand = float | bytes | str  # a number, a string or a name

_END = rb"(?![^\s\0()<>\[\]{}/%])"
_TOKEN = re.compile(
    rb"%[^\r\n]*|<<|(?P<literal>\()|<(?P<hex>[0-9A-Fa-f\s]*)>|/(?P<name>[^\s\0()<>\[\]{}/%]*)"
    rb"|-*?(?P<number>[+-]?(?:\d+\.?\d*|\.\d+))"
    rb"|ID\s.*?[\s\0]EI" + _END + rb"(?=[\t\n\r -~]{8}|[\t\n\r -~]*\Z)"
    rb"|true|false|null|(?P<operator>[A-Za-z'\"*]+)",
    re.DOTALL,
)
_BRACKET = re.compile(rb"\\.|[()]", re.DOTALL)
_ESCAPE = re.compile(rb"\\(?:([0-7]{1,3})|\r\n|(.))", re.DOTALL)
_ESCAPED = {b"n": b"\n", b"r": b"\r", b"t": b"\t", b"b": b"\b", b"f": b"\f", b"\n": b"", b"\r": b""}


class Operation(NamedTuple):
    name: str
    operands: list[Operand]  # with arrays and dictionaries laid flat
    start: int
    end: int


def operations(content: bytes) -> Iterator[Operation]:
    operands: list[Operand] = []
    start = position = 0
    while token := _TOKEN.search(content, position):
        kind, position = token.lastgroup, token.end()
        if kind == "number":
            operands.append(float(token[kind]))
        elif kind == "name":
            operands.append(unquote(token[kind].decode("latin-1").replace("#", "%")))
        elif kind == "hex":
            digits = b"".join(token[kind].split()).decode()
            operands.append(bytes.fromhex(digits + "0" * (len(digits) % 2)))
        elif kind == "literal":
            position = _end_of_literal(content, position)
            operands.append(_ESCAPE.sub(_unescaped, content[token.end() : position - 1]))
        elif kind == "operator" and token[kind] != b"BI":
            yield Operation(token[kind].decode(), operands, start, position)
            operands, start = [], position
        elif token[0].startswith(b"ID"):  # the data of an inline image, which end it
            yield Operation("BI", operands, start, position)
            operands, start = [], position


def _end_of_literal(content: bytes, start: int) -> int:
    depth = 1
    for bracket in _BRACKET.finditer(content, start):
        depth += {b"(": 1, b")": -1}.get(bracket[0], 0)
        if not depth:
            return bracket.end()
    return len(content)


def _unescaped(escape: re.Match[bytes]) -> bytes:
    return bytes([int(escape[1], 8) % 256]) if escape[1] else _ESCAPED.get(escape[2], escape[2] or b"")


def new_stream(pdf: pymupdf.Document, content: bytes, dictionary: str = "<<>>") -> int:
    xref = int(pdf.get_new_xref())
    pdf.update_object(xref, dictionary)
    pdf.update_stream(xref, content)
    return xref


def contents_of(page: pymupdf.Page) -> bytes:
    return b"\n".join(page.parent.xref_stream(xref) or b"" for xref in page.get_contents())


def resources_of(page: pymupdf.Page) -> mupdf.PdfObj:
    own = mupdf.pdf_page_from_fz_page(page.this)
    resources = own.pdf_page_resources()
    return (
        resources
        if resources.pdf_is_dict()
        else own.obj().pdf_dict_put_dict(pymupdf.PDF_NAME("Resources"), 1)
    )


def name_form(page: pymupdf.Page, resources: mupdf.PdfObj, form: int) -> str:
    """Makes a form known, and gives the operation that draws it."""
    resources.pdf_dict_putp(
        f"XObject/Pageloom{form}", mupdf.pdf_page_from_fz_page(page.this).doc().pdf_new_indirect(form, 0)
    )
    return f" /Pageloom{form} Do "


def append_content(page: pymupdf.Page, commands: str) -> None:
    """In a stream of its own, since the others may be shared."""
    if not page.is_wrapped:
        page.wrap_contents()
    streams = [*page.get_contents(), new_stream(page.parent, f"\n{commands}\n".encode())]
    page.parent.xref_set_key(page.xref, "Contents", f"[{' '.join(f'{xref} 0 R' for xref in streams)}]")


def to_pdf_space(page: pymupdf.Page) -> pymupdf.Matrix:
    """PyMuPDF's own matrix ignores the crop box of a rotated page."""
    from_pdf = mupdf.FzMatrix()
    mupdf.pdf_page_transform(mupdf.pdf_page_from_fz_page(page.this), mupdf.FzRect(), from_pdf)
    return page.rotation_matrix * ~pymupdf.Matrix(*(getattr(from_pdf, name) for name in "abcdef"))


def load_font(entries: mupdf.PdfObj) -> mupdf.PdfFontDesc:
    """Raises for a damaged font, and for one whose encoding is unknown."""
    pdf = entries.pdf_get_bound_document()
    return _owned(mupdf.ll_pdf_load_font(pdf.m_internal, None, entries.m_internal))


def stand_in_font(entries: mupdf.PdfObj) -> mupdf.PdfFontDesc:
    """What MuPDF prints with in place of a font that it cannot load. It has one byte to a character."""
    return _owned(mupdf.ll_pdf_load_hail_mary_font(entries.pdf_get_bound_document().m_internal))


def _owned(loaded: object) -> mupdf.PdfFontDesc:
    font = mupdf.PdfFontDesc(loaded)
    weakref.finalize(font, mupdf.ll_pdf_drop_font, loaded).atexit = False  # the wrapper never lets go of it
    return font
