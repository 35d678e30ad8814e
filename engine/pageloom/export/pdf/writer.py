"""A copy of the original, with the heading tree as bookmarks and a text layer where it had none."""

from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

import pymupdf

from pageloom.document.model.reading import Block, Kind, Page
from pageloom.document.model.text import flat_text
from pageloom.document.model.tree import Document, Node
from pageloom.errors import FormatError, InputError
from pageloom.export.formats import Setting
from pageloom.export.pdf.archive.conversion import make_archival
from pageloom.export.pdf.pruning import drop_claims, drop_unused_forms, erase_mentions, keep_only
from pageloom.export.pdf.text_layer import InvisibleText
from pageloom.messages import Code
from pageloom.sources.images import ImageFile
from pageloom.sources.page import PageView
from pageloom.sources.signatures import remove_signatures
from pageloom.sources.source import Source, reopen
from pageloom.sources.visibility.annotations import carry_out_redactions
from pageloom.sources.visibility.cleaning import without_hidden_text
from pageloom.sources.visibility.removal import remove_layers


def render(document: Document, setting: Setting) -> bytes:
    origin = document.origin
    if not origin.has_pages:
        raise InputError(Code.COPY_NEEDS_PAGES())
    source = reopen(Path(origin.path), origin.sha256, setting.password)
    if setting.options.pdf_a and source.is_protected:
        raise FormatError(Code.NO_ARCHIVE(cause=Code.ARCHIVE_ENCRYPTED()))
    pdf = source.content.as_one_pdf() if isinstance(source.content, ImageFile) else source.content
    blocks: dict[int, list[Block]] = defaultdict(list)
    for node in (*document.walk(), *document.furniture):
        for block in node.blocks if node.kind not in (Kind.LEFT_OUT, Kind.COMMENT) else ():
            blocks[block.page].append(block)
    was_signed = remove_signatures(pdf)
    layer, hidden = InvisibleText(pdf), list[str]()
    has_layers, lost_layers = bool(pdf.get_ocgs()), False
    for page in document.pages:
        lost_layers |= has_layers and remove_layers(pdf[page.number - 1])
        carry_out_redactions(pdf[page.number - 1])
        view = without_hidden_text(PageView.of(pdf[page.number - 1]), for_copy=True)
        hidden += view.hidden.words
        layer.complete(replace(view, rotation=page.rotation), blocks[page.number], page.sheet)
    layer.finish()
    if was_signed:
        note = pdf[document.pages[0].number - 1].add_text_annot((12, 12), Code.SIGNATURE_GONE())
        pdf.xref_set_key(note.xref, "M", "null")  # so that the same tree gives the same file
    if hidden or lost_layers:
        erase_mentions(pdf, hidden)
    bookmarks = list(_bookmarks(pdf, {page.number: page for page in document.pages}, document.body, 1))
    numbers = [page.number for page in document.pages]
    if len(numbers) < pdf.page_count:
        keep_only(pdf, numbers)
    if bookmarks:
        pdf.set_toc(
            [[depth, title, bisect(numbers, page), target] for depth, title, page, target in bookmarks]
        )
    if hidden or lost_layers or len(numbers) < source.page_count:
        drop_unused_forms(pdf)
    if setting.options.pdf_a:
        setting.notes.extend(make_archival(pdf, numbers, origin.sha256))
    else:
        drop_claims(pdf)
    return bytes(pdf.tobytes(garbage=1, deflate=True, no_new_id=True, **_encryption(source, pdf)))


def _encryption(source: Source, pdf: pymupdf.Document) -> dict[str, object]:
    """The pages of a portfolio or an XFA form are a new file, which has none to keep."""
    if source.is_protected and source.password and not pdf.metadata.get("encryption"):
        return {
            "encryption": pymupdf.PDF_ENCRYPT_AES_256,
            "user_pw": source.password,
            "owner_pw": source.password,
        }
    return {"encryption": pymupdf.PDF_ENCRYPT_KEEP}


def _bookmarks(
    pdf: pymupdf.Document, pages: dict[int, Page], nodes: Sequence[Node], depth: int
) -> Iterator[list[Any]]:
    for node in nodes:
        if node.kind is Kind.HEADING:
            block = node.blocks[0]
            view = PageView.of(pdf[block.page - 1], pages[block.page].rotation)
            box = pages[block.page].on_original(block.box)
            corner = pymupdf.Point(box.left * view.bounds.width, box.top * view.bounds.height - 4)
            target = corner * ~view.matrix * view.page.rotation_matrix
            yield [depth, flat_text(node.spans), block.page, {"kind": pymupdf.LINK_GOTO, "to": target}]
            yield from _bookmarks(pdf, pages, node.children, depth + 1)
