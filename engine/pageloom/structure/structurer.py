"""What the pipeline asks of any structurer, and the passes that all of them share."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Protocol

from pageloom.document.assembly.editable_blocks import relabelled
from pageloom.document.model.reading import PageReading
from pageloom.document.model.structure import Structure
from pageloom.sources.source import Source
from pageloom.structure.context import Context
from pageloom.structure.headings.overlooked import find_overlooked_headings
from pageloom.structure.passes.contents import find_contents_entries
from pageloom.structure.passes.documents import find_document_starts
from pageloom.structure.passes.footnotes import link_footnotes
from pageloom.structure.passes.furniture import find_furniture
from pageloom.structure.passes.hyphens import find_word_breaks
from pageloom.structure.passes.lists import nest_lists
from pageloom.structure.passes.margins import keep_margin_matter
from pageloom.structure.passes.notes import find_notes


class Structurer(Protocol):
    @property
    def name(self) -> str: ...

    @property
    def settings(self) -> str:
        """All besides its code that decides its answers, such as its model."""

    def decide(self, context: Context, source: Source) -> Structure:
        """Answer the four subtasks: heading levels, text joins, table joins, caption and section links.

        A heading candidate that is no heading gets a relabel instead of a level.
        """


def build_structure(readings: Sequence[PageReading], source: Source, structurer: Structurer) -> Structure:
    blocks = [block for reading in readings for block in reading.blocks]
    as_read = Context(blocks, {reading.page.number: reading.page for reading in readings}, source.bookmarks)
    relabels = {relabel.block: relabel for relabel in find_furniture(as_read)}
    context = replace(as_read, blocks=relabelled(blocks, relabels.values()))
    context = replace(context, document_starts=find_document_starts(context, source.document_starts))
    # Kinds are settled first, since a structurer can reject a heading but not discover one.
    for find in (
        partial(keep_margin_matter, as_read),
        find_contents_entries,
        find_notes,
        find_overlooked_headings,
    ):
        found = find(context)
        relabels |= {relabel.block: relabel for relabel in found}
        context = replace(context, blocks=relabelled(context.blocks, found))
    decided = structurer.decide(context, source)
    relabels |= {relabel.block: relabel for relabel in decided.relabels}
    context = replace(context, blocks=relabelled(context.blocks, decided.relabels))
    word_breaks, doubts = find_word_breaks(context, decided)
    return replace(
        decided,
        relabels=tuple(relabels.values()),
        list_levels=tuple(nest_lists(context, decided.text_joins)),
        footnotes=tuple(link_footnotes(context)),
        document_starts=context.document_starts,
        word_breaks=tuple(word_breaks),
        findings=(*decided.findings, *doubts),
    )
