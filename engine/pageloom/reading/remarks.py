"""What the PDF says beside its print, added to any reading: comments, and that text is hidden."""

from collections.abc import Iterator
from dataclasses import replace
from textwrap import shorten

import pymupdf

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import FURNITURE, Block, Kind, PageReading
from pageloom.document.model.text import Span, squeeze
from pageloom.document.model.tree import printable
from pageloom.messages import Code
from pageloom.reading.reader import block_id
from pageloom.sources.page import PageView

_COMMENTED = (
    pymupdf.PDF_ANNOT_TEXT,
    pymupdf.PDF_ANNOT_HIGHLIGHT,
    pymupdf.PDF_ANNOT_UNDERLINE,
    pymupdf.PDF_ANNOT_SQUIGGLY,
    pymupdf.PDF_ANNOT_STRIKE_OUT,
    pymupdf.PDF_ANNOT_CARET,
    pymupdf.PDF_ANNOT_INK,
    pymupdf.PDF_ANNOT_LINE,
    pymupdf.PDF_ANNOT_SQUARE,
    pymupdf.PDF_ANNOT_CIRCLE,
    pymupdf.PDF_ANNOT_POLYGON,
    pymupdf.PDF_ANNOT_POLY_LINE,
    pymupdf.PDF_ANNOT_STAMP,
)
_UNSEEN = pymupdf.PDF_ANNOT_IS_HIDDEN | pymupdf.PDF_ANNOT_IS_NO_VIEW
_LONGEST_QUOTE = 60  # characters
_READER = "builtin/annotations"


def with_remarks(reading: PageReading, view: PageView) -> PageReading:
    page, blocks, findings = reading.page.number, list(reading.blocks), list(reading.findings)
    for index, (box, text, author) in enumerate(_comments(view), len(blocks)):
        comment = Block(block_id(page, index), page, Kind.COMMENT, box, _READER, (Span(text),), author=author)
        blocks.insert(_place(box, blocks), comment)
    if view.hidden.places:
        box = view.share(union(map(view.place, view.hidden.places)).grown(4))
        findings.append(Finding(FindingKind.HIDDEN_TEXT, Code.HIDDEN_TEXT(), page, box=box))
    for pin in view.page.annots([pymupdf.PDF_ANNOT_FILE_ATTACHMENT]):
        _, name = view.page.parent.xref_get_key(pin.xref, "FS/F")
        message = Code.ATTACHMENTS(names=printable(name))
        findings.append(Finding(FindingKind.ATTACHMENT, message, page, box=view.share(view.place(pin.rect))))
    return replace(reading, blocks=tuple(blocks), findings=tuple(findings))


def _comments(view: PageView) -> Iterator[tuple[Box, str, str]]:
    """Each with its author."""
    for note in view.page.annots(_COMMENTED):
        text, author = (" ".join(printable(note.info[key]).split()) for key in ("content", "title"))
        if not squeeze(text) or note.flags & _UNSEEN or author == "AutoCAD SHX Text":
            continue
        marked = _marked_text(view.page, note)
        # Some programs fill the comment with the marked text, or with the name of the stamp.
        if note.type[0] == pymupdf.PDF_ANNOT_STAMP and squeeze(text) in squeeze(
            note.get_text() + note.info["name"]
        ):
            continue
        if squeeze(text) != squeeze(marked):
            quote = f"“{shorten(marked, _LONGEST_QUOTE, placeholder='…')}” – " if marked else ""
            yield view.share(view.place(note.rect)), quote + (f"{author}: {text}" if author else text), author


def _marked_text(page: pymupdf.Page, note: pymupdf.Annot) -> str:
    if note.type[0] not in _COMMENTED[1:5]:
        return ""
    points = note.vertices or []
    areas = [Box(*pymupdf.Quad(points[n : n + 4]).rect) for n in range(0, len(points) - 3, 4)]
    words = page.get_text("words", clip=note.rect + (-60, 0, 60, 0))  # noqa: RUF005
    return " ".join(word[4] for word in words if any(area.holds_center_of(Box(*word[:4])) for area in areas))


def _place(box: Box, blocks: list[Block]) -> int:
    """After the block that it is nearest to, and after that block's earlier comments."""
    texts = [index for index, block in enumerate(blocks) if block.kind not in FURNITURE | {Kind.COMMENT}]
    nearest = min(
        texts,
        key=lambda n: 4 * max(-box.overlap_y(blocks[n].box), 0) + box.distance(blocks[n].box),
        default=-1,
    )
    return next(
        (n for n in range(nearest + 1, len(blocks)) if blocks[n].kind is not Kind.COMMENT), len(blocks)
    )
