"""Finds text in a document, in its tables and margins too, and replaces it."""

import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.assembly.placed_words import placed_words
from pageloom.document.assembly.retyping import moved_positions
from pageloom.document.edits import blocks, tables
from pageloom.document.model.edits import Change, SetCell, SetText
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.table import Cell
from pageloom.document.model.text import CJK, closed_up
from pageloom.document.model.tree import Node

_ALIKE = {"'": "['’]", "’": "['’]", '"': '["“”„]', "-": "[-‐‑]"}


@dataclass(frozen=True, slots=True)
class Stretch:
    """Of a block's or a cell's text, as it is offered for editing."""

    block: Block
    cell: Cell | None
    text: str
    start: int
    end: int


Match = tuple[Stretch, ...]  # several where it runs over a page break


def pattern_for(wanted: str, matches_case: bool, whole_words: bool) -> re.Pattern[str] | None:
    """Any space stands for any other, and a plain quote or hyphen for a typographic one."""
    if not wanted.strip():
        return None
    core = r"\s+".join(
        "".join(_ALIKE.get(c, re.escape(c)) for c in word) for word in wanted.split(" ") if word
    )
    core = r"\s" * wanted.startswith(" ") + core + r"\s" * wanted.endswith(" ")
    if whole_words and not CJK.search(wanted):
        core = rf"(?<!\w){core}(?!\w)"
    return re.compile(core, 0 if matches_case else re.IGNORECASE)


def find(assembled: AssembledDocument, pattern: re.Pattern[str]) -> list[Match]:
    """By page. What the user left out is passed over."""
    document = assembled.document
    nodes = (node for node in (*document.walk(), *document.furniture) if node.kind is not Kind.LEFT_OUT)
    matches = [match for node in nodes for match in _in_node(assembled, node, pattern)]
    return sorted(matches, key=lambda match: match[0].block.page)


def _in_node(assembled: AssembledDocument, node: Node, pattern: re.Pattern[str]) -> Iterator[Match]:
    if not node.table:
        whole = f"{node.marker} {node.text}" if node.marker else node.text
        if pattern.search(whole):
            yield from _in_parts(
                [(b, None, blocks.text_of(assembled, b)) for b in node.blocks], whole, pattern
            )
    elif any(pattern.search(cell.text) for cell in node.table.cells):
        for cell in tables.traced(assembled, node.blocks).cells:
            if isinstance(cell, tables.TracedCell) and pattern.search(cell.text):
                parts = [
                    (block, own, tables.cell_text(assembled, own)) for block, own in cell.sources if own.spans
                ]
                yield from _in_parts(list(parts), cell.text, pattern)


def _in_parts(
    parts: list[tuple[Block, Cell | None, str]], whole: str, pattern: re.Pattern[str]
) -> Iterator[Match]:
    joined = " ".join(text for _, _, text in parts)
    whole = whole if parts[1:] else joined
    offsets = list(accumulate((len(text) + 1 for _, _, text in parts), initial=0))
    for found in pattern.finditer(whole):
        start, last = found.start(), found.end() - 1
        start, last = (start, last) if whole == joined else moved_positions(whole, joined, [start, last])
        stretches = (
            Stretch(block, cell, text, max(start - offset, 0), min(last + 1 - offset, len(text)))
            for (block, cell, text), offset in zip(parts, offsets, strict=False)
        )
        if match := tuple(stretch for stretch in stretches if stretch.start < stretch.end):
            yield match


def replace(assembled: AssembledDocument, matches: Sequence[Match], new: str) -> list[Change]:
    """The first part of a match gets the new text."""
    places: dict[tuple[str, object], list[tuple[Stretch, str]]] = defaultdict(list)
    for match in matches:
        for index, stretch in enumerate(match):
            slot = stretch.cell and (stretch.cell.row, stretch.cell.column)
            places[stretch.block.id, slot].append((stretch, "" if index else new))
    changes: list[Change] = []
    for own in places.values():
        first = own[0][0]
        text, cell, anchor = first.text, first.cell, blocks.anchor(assembled, first.block.id)
        for stretch, typed in reversed(own):
            text = text[: stretch.start] + typed + text[stretch.end :]
        if (text := text if first.block.kind is Kind.CODE else text.strip()) != first.text:
            changes.append(
                SetCell(anchor, cell.row, cell.column, cell.box, first.text, text)
                if cell
                else SetText(anchor, first.text, text)
            )
    return changes


def place_of(assembled: AssembledDocument, stretch: Stretch) -> Box:
    holder, editable = stretch.cell or stretch.block, assembled.editable
    words = placed_words(
        closed_up(holder.spans, editable.word_breaks), holder.lines, holder.box, editable.pages[holder.page]
    )
    boxes = [
        word.box for word in words if word.phrase and word.start < stretch.end and stretch.start < word.end
    ]
    return union(boxes or [holder.box])
