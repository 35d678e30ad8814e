"""Derives the tree from readings and structure. Every block ends up in exactly one node."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from functools import reduce

from pageloom.document.footnotes import with_references
from pageloom.document.reading import FURNITURE, Block, Kind, PageReading
from pageloom.document.structure import Relabel, Structure
from pageloom.document.table_merge import merge_tables
from pageloom.document.text import Span, Spans, broken_word, coalesce, join_lines, sliced
from pageloom.document.tree import Document, Node, Origin


def relabelled(blocks: Iterable[Block], relabels: Iterable[Relabel]) -> list[Block]:
    kinds = {relabel.block: relabel.kind for relabel in relabels}
    return [replace(block, kind=kinds[block.id]) if block.id in kinds else block for block in blocks]


def assemble(origin: Origin, readings: Sequence[PageReading], structure: Structure) -> Document:
    blocks = relabelled((block for reading in readings for block in reading.blocks), structure.relabels)
    nodes = list(_NodeMaker(blocks, structure).nodes())
    body = _attach_captions([node for node in nodes if node.kind not in FURNITURE], structure)
    findings = [*origin.findings, *(f for reading in readings for f in reading.findings), *structure.findings]
    return Document(
        origin=origin,
        structurer=structure.structurer,
        pages=tuple(reading.page for reading in readings),
        body=tuple(_nest(body, {link.source: link.target for link in structure.sections})),
        furniture=tuple(node for node in nodes if node.kind in FURNITURE),
        findings=tuple(sorted(findings, key=lambda finding: finding.page or 0)),
        pictures={key: data for reading in readings for key, data in reading.pictures.items()},
    )


class _NodeMaker:
    """Makes one childless node of each chain of joined blocks."""

    def __init__(self, blocks: list[Block], structure: Structure) -> None:
        self.blocks = {block.id: block for block in blocks}
        self.table_joins = {join.lower: join for join in structure.table_joins}
        preceding = {link.target: link.source for link in structure.text_joins}  # at most one each
        self.following = {source: target for target, source in preceding.items()}
        self.following |= {join.upper: join.lower for join in structure.table_joins}
        self.levels = {level.block: level.level for level in structure.heading_levels + structure.list_levels}
        self.word_breaks = frozenset(structure.word_breaks)
        self.footnotes: dict[str, dict[str, str]] = defaultdict(dict)
        for link in structure.footnotes:
            self.footnotes[link.target][self.blocks[link.source].marker] = link.source
        self.deciders: dict[str, set[str]] = defaultdict(set)
        for block, by in (
            *((d.block, d.by) for d in structure.relabels),
            *((d.block, d.by) for d in structure.heading_levels + structure.list_levels),
            *((d.source, d.by) for d in structure.text_joins + structure.attachments + structure.sections),
            *((d.upper, d.by) for d in structure.table_joins),
        ):
            self.deciders[block].add(by)

    def nodes(self) -> Iterator[Node]:
        continuations = set(self.following.values())
        for block in self.blocks.values():
            if block.id not in continuations:
                chain = [block]
                while chain[-1].id in self.following:
                    chain.append(self.blocks[self.following[chain[-1].id]])
                yield self._node(chain)

    def _node(self, chain: list[Block]) -> Node:
        first = chain[0]
        marker = first.marker if first.kind in (Kind.LIST_ITEM, Kind.FOOTNOTE) else ""
        parts = [self._referring(block.spans, block) for block in chain]
        if marker:
            parts[0] = sliced(parts[0], len(first.text) - len(first.text[len(marker) :].lstrip()))
        spans = reduce(_join_code if first.kind is Kind.CODE else join_lines, parts)
        node = Node(first.kind, tuple(chain), self._closed_up(spans), marker=marker)
        node.level = self.levels.get(first.id)
        node.decided_by = tuple(sorted(set().union(*(self.deciders[block.id] for block in chain))))
        grids = [
            replace(table, cells=tuple(replace(c, spans=self._referring(c.spans, b)) for c in table.cells))
            for b in chain
            if (table := b.table)
        ]
        if grids:
            joins = [self.table_joins[block.id] for block in chain[1:]]
            merged = merge_tables(grids[0], list(zip(joins, grids[1:], strict=True)))
            cells = tuple(replace(cell, spans=self._closed_up(cell.spans)) for cell in merged.cells)
            node.table = replace(merged, cells=cells)
        return node

    def _referring(self, spans: Spans, block: Block) -> Spans:
        return with_references(spans, self.footnotes[block.id]) if block.id in self.footnotes else spans

    def _closed_up(self, spans: Spans) -> Spans:
        return coalesce(
            replace(span, line_end_hyphen=False)
            for index, span in enumerate(spans)
            if not (span.line_end_hyphen and broken_word(spans, index) in self.word_breaks)
        )


def _join_code(upper: Spans, lower: Spans) -> Spans:
    return (*upper, Span("\n", code=True), *lower)


def _attach_captions(nodes: list[Node], structure: Structure) -> list[Node]:
    node_of = {block.id: node for node in nodes for block in node.blocks}
    owners = {link.source: link.target for link in structure.attachments}
    for node in nodes:
        if node.id in owners:
            node_of[owners[node.id]].children.append(node)
    return [node for node in nodes if node.id not in owners]


def _nest(nodes: list[Node], sections: dict[str, str]) -> list[Node]:
    top: list[Node] = []
    headings = {node.id: node for node in nodes if node.kind is Kind.HEADING}
    open_headings: list[Node] = []
    open_items: list[Node] = []
    for node in nodes:
        if node.kind is not Kind.LIST_ITEM:
            open_items.clear()
        stack = {Kind.HEADING: open_headings, Kind.LIST_ITEM: open_items}.get(node.kind, [])
        while stack and (stack[-1].level or 1) >= (node.level or 1):
            stack.pop()
        ancestors = open_items or open_headings
        parent = headings.get(sections.get(node.id, "")) or (ancestors[-1] if ancestors else None)
        (parent.children if parent else top).append(node)
        stack.append(node)
    return top
