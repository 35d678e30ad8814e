"""The part of a page that is read again when the user draws a box."""

import re
from dataclasses import replace

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.assembly.correcting import is_cut_by, is_displaced_by, is_running_text
from pageloom.document.assembly.placed_words import PlacedWord, placed_words, text_of, words_of
from pageloom.document.model.edits import Reread
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Block, Kind, Page
from pageloom.document.model.text import plain

_SIGNS = [re.compile(pattern) for pattern in ("[☐☑☒□✓✔✗✘]", "[_.…]{3,}", "█+")]  # that OCR passes over
_NEARLY_ALL, _SOME = 0.9, 0.25  # of an area
_NEAR = 3  # ems


def snapped(assembled: AssembledDocument, page: int, box: Box) -> Box:
    """Grown to hold every block of text that it cuts, so that no half of one is lost or doubled."""
    blocks = [assembled.editable.blocks[name] for name in assembled.editable.on_page[page]]
    while (grown := union([box, *(block.box for block in blocks if is_cut_by(block, box))])) != box:
        box = grown
    return box


def with_unread_kept(assembled: AssembledDocument, change: Reread) -> Reread:
    """What has no counterpart in the new reading stays, such as a tick or a line to sign on."""
    if any(block.picture and change.box.share_in(block.box) > _NEARLY_ALL for block in change.blocks):
        return change
    editable, page, blocks = assembled.editable, assembled.editable.pages[change.page], list(change.blocks)
    read = [word for block in blocks for word in words_of(block, page)]
    covered = [
        block.box for block in blocks if block.picture or any(not w.phrase for w in words_of(block, page))
    ]
    present = (editable.blocks[name] for name in editable.on_page[change.page])
    for old in (
        b for b in present if is_displaced_by(b, change.box) and b.kind not in (Kind.LEFT_OUT, Kind.UNREAD)
    ):
        kept = replace(old, id=f"{change.blocks[0].id}-kept-{len(blocks)}", label="", scanned_lines=())
        if old.picture or old.kind is Kind.COMMENT:
            is_read = (
                sum(word.box.area for word in read if old.box.holds_center_of(word.box))
                > _SOME * old.box.area
            )
            is_taken = any(old.box.share_in(box) > _SOME for box in covered) or (
                is_read and bool(old.picture)
            )
            blocks += [kept] * (not is_taken or old.kind is Kind.COMMENT)
            continue
        unread = [word for word in words_of(old, page) if _is_unread(word, read, covered)]
        if alone := [word for word in unread if not _put_back(word, blocks, page)]:
            spans, lines = text_of(alone, page, keeps_lines=True)
            box = union(word.box for word in alone)
            place = sum(block.box.center_y < box.center_y for block in blocks)
            blocks.insert(
                place,
                replace(kept, kind=Kind.PARAGRAPH, spans=spans, lines=lines, table=None, marker="", box=box),
            )
    return Reread(change.page, change.box, tuple(blocks), change.findings, change.pictures)


def _is_unread(word: PlacedWord, read: list[PlacedWord], covered: list[Box]) -> bool:
    if any(box.holds_center_of(word.box) for box in covered):
        return False
    near = word.box.widened(word.box.height, 0)
    if sign := next((pattern for pattern in _SIGNS if pattern.fullmatch(word.text)), None):
        return not any(sign.search(other.text) for other in read if other.box.share_in(near))
    return not any(other.box.share_in(word.box) for other in read)


def _put_back(word: PlacedWord, blocks: list[Block], page: Page) -> bool:
    """Into the cell or the line in which it stands, if there is one."""
    for index, block in enumerate(blocks):
        if block.table and (
            cell := next((c for c in block.table.cells if c.box.holds_center_of(word.box)), None)
        ):
            spans, lines = text_of([*placed_words(cell.spans, cell.lines, cell.box, page), word], page)
            cells = tuple(replace(c, spans=spans, lines=lines) if c is cell else c for c in block.table.cells)
            blocks[index] = replace(block, table=replace(block.table, cells=cells))
            return True
        is_in_line = block.box.top < word.box.center_y < block.box.bottom
        if is_running_text(block) and is_in_line and block.box.distance(word.box) < _NEAR * word.box.height:
            spans, lines = text_of([*words_of(block, page), word], page)
            marker = block.marker * plain(spans).startswith(block.marker)
            blocks[index] = replace(
                block, spans=spans, lines=lines, box=union([block.box, word.box]), marker=marker
            )
            return True
    return False
