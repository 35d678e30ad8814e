"""Footnotes that the layout network took for text: small print at the foot, under a rule or with a mark."""

from heapq import nlargest

from pageloom.document.assembly.footnotes import mark_key, marks_in
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import plain
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.blocks.text_kinds import footnote_mark

_TEXT = (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.FOOTNOTE, Kind.FOOTER)
_HIGHEST = 0.3  # of the page, from the top
_MOST_NOTES = 40
_SMALL_PRINT = 0.94  # of the size of the text above
_SHORTEST = 5  # characters
_RULE_GAP, _RULE_OFFSET = 1.8, 4  # ems from the first note: above it, and to the side
_RULE_LENGTHS = (0.05, 0.45)  # of the page's width


def mark_footnotes(blocks: list[PendingBlock], rules: list[Box], page: Box) -> None:
    texts = [b for b in blocks if b.kind in _TEXT and b.spans and b.box.top >= _HIGHEST * page.height]
    texts = sorted(texts, key=lambda block: block.box.top)[-_MOST_NOTES:]
    for first in texts if any(footnote_mark(block.spans) for block in texts) else ():
        above = [b for b in blocks if b.box.center_y < first.box.top and b.spans and not b.table]
        body = max((block.size for block in nlargest(3, above, key=lambda b: len(b.rows))), default=0)
        if first.size >= _SMALL_PRINT * body:
            continue
        below = [
            block
            for block in blocks
            if block.box.top >= first.box.top
            and block.box.overlap_x(first.box) > 0
            and (block is first or block.kind is not Kind.FOOTER)
        ]
        if not all(block in texts and block.size < _SMALL_PRINT * body for block in below):
            continue
        mark = footnote_mark(first.spans) if len(plain(first.spans)) >= _SHORTEST else ""
        referred_to = bool(mark) and any(mark_key(mark) in marks_in(block.spans) for block in above)
        has_marks = first.kind is not Kind.FOOTER and any(footnote_mark(block.spans) for block in below)
        if referred_to or (has_marks and any(_is_separator(rule, first, blocks, page) for rule in rules)):
            for block in below:
                block.kind, block.marker = Kind.FOOTNOTE, footnote_mark(block.spans)


def _is_separator(rule: Box, first: PendingBlock, blocks: list[PendingBlock], page: Box) -> bool:
    return (
        -1 < first.box.top - rule.center_y < _RULE_GAP * first.size
        and abs(rule.left - first.box.left) < _RULE_OFFSET * first.size
        and _RULE_LENGTHS[0] < rule.width / page.width < _RULE_LENGTHS[1]
        and not any(block.box.distance(rule) < 2 for block in blocks if block is not first)
    )
