"""Gives blocks another kind."""

from dataclasses import replace

from pageloom.document.assembly.editable_blocks import EditableBlocks
from pageloom.document.assembly.flow import is_bullet
from pageloom.document.assembly.placed_words import text_of, words_of
from pageloom.document.model.labels import FOOTNOTE_MARKER, LIST_MARKER
from pageloom.document.model.reading import FURNITURE, VISUALS, Block, Kind, Page
from pageloom.document.model.text import Span, coalesce, on_one_line, sliced


def rekind(editable: EditableBlocks, blocks: list[Block], kind: Kind, level: int | None) -> None:
    names = {block.id for block in blocks}
    for block in blocks:
        if editable.preceding.get(block.id) not in names:
            editable.cut_before(block.id)
        if editable.following.get(block.id) not in names:
            editable.cut_after(block.id)
        if block.kind is not kind:
            if not {block.kind, kind} <= {Kind.CAPTION, Kind.NOTE}:
                editable.unlink(block.id)
            if block.table and kind not in FURNITURE and kind is not Kind.TABLE:
                editable.table_joins.pop(block.id, None)
            block = as_kind(block, kind, editable.pages[block.page])
        editable.put(block)
        editable.levels.pop(block.id, None)
        if kind in (Kind.HEADING, Kind.LIST_ITEM):
            editable.levels[block.id] = level or 1


def as_kind(block: Block, kind: Kind, page: Page) -> Block:
    if kind in FURNITURE or kind in VISUALS or not block.all_text:
        return replace(block, kind=kind)
    spans, lines = (Span(block.all_text),) if block.table else block.spans, block.lines
    if block.table and any(cell.lines for cell in block.table.cells):
        spans, lines = text_of(words_of(block, page), page, keeps_lines=kind in (Kind.PARAGRAPH, Kind.CODE))
    if kind is Kind.HEADING and block.marker and is_bullet(block.marker):
        spans = sliced(spans, len(block.text) - len(block.text[len(block.marker) :].lstrip()))
    if kind not in (Kind.PARAGRAPH, Kind.CODE) and block.kind is Kind.PARAGRAPH:
        spans = on_one_line(spans)
    if Kind.CODE in (kind, block.kind):
        spans = coalesce(replace(span, code=kind is Kind.CODE) for span in spans)
    picture = block.picture if kind is Kind.FORMULA else None
    return marked(replace(block, kind=kind, spans=spans, lines=lines, table=None, picture=picture))


def marked(block: Block) -> Block:
    """With the marker that its text starts with now."""
    found = LIST_MARKER.match(block.text) or (
        block.kind is Kind.FOOTNOTE and FOOTNOTE_MARKER.match(block.text)
    )
    kept = block.marker if block.text.startswith(block.marker) else ""
    return replace(block, marker=found[0] if found and len(found[0]) > len(kept) else kept)
