"""Sets text in bold or italics, underlines it or strikes it through."""

from collections.abc import Sequence
from itertools import groupby

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.edits.blocks import anchor
from pageloom.document.model.edits import EMPHASES, Change, SetEmphasis
from pageloom.document.model.reading import Block
from pageloom.document.model.table import Cell
from pageloom.document.model.text import Spans, closed_up, plain


def toggle(
    assembled: AssembledDocument, texts: Sequence[tuple[Block, Cell | None]], style: str
) -> list[Change]:
    """On for all of them, unless they all have it. A table without a cell stands for all its cells."""
    holders = [
        (block, own, closed_up((own or block).spans, assembled.editable.word_breaks))
        for block, cell in texts
        for own in (block.table.cells if block.table and not cell else [cell])
        if (own or block).spans and not block.picture
    ]
    is_on = not all(getattr(span, style) for _, _, spans in holders for span in spans if span.text.strip())
    return [
        SetEmphasis(anchor(assembled, block.id), cell.box if cell else None, text, 0, len(text), style, is_on)
        for block, cell, spans in holders
        if (text := plain(spans))
    ]


def restyle(assembled: AssembledDocument, block: Block, had: Spans, wanted: Spans) -> list[Change]:
    """From one styling of the block's text to another of the same text."""
    changes: list[Change] = []
    for style in EMPHASES:
        before, after = (
            [getattr(span, style) for span in spans for _ in span.text] for spans in (had, wanted)
        )
        start = 0
        for (was, is_on), run in groupby(zip(before, after, strict=True)):
            end = start + len(list(run))
            if was != is_on:
                changes.append(
                    SetEmphasis(anchor(assembled, block.id), None, plain(wanted), start, end, style, is_on)
                )
            start = end
    return changes
