"""Derives the tree from readings, structure and edits. Every block ends up in exactly one node."""

from collections import ChainMap, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import filterfalse

from pageloom.document.assembly.correcting import Corrector
from pageloom.document.assembly.editable_blocks import EditableBlocks, MisfitError
from pageloom.document.assembly.footnotes import with_references
from pageloom.document.assembly.table_merge import merge_tables
from pageloom.document.model.edits import Change, Edit, Settle, page_of, wording_of
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import FURNITURE, Block, Kind, PageReading
from pageloom.document.model.structure import Structure
from pageloom.document.model.table import Table
from pageloom.document.model.text import Span, Spans, closed_up, coalesce, join_lines, sliced
from pageloom.document.model.tree import Document, Node, Origin
from pageloom.messages import Code

_MARKED = (Kind.LIST_ITEM, Kind.FOOTNOTE)

_Content = tuple[Spans, Table | None, str]  # with the marker


def assemble(
    origin: Origin, readings: Sequence[PageReading], structure: Structure, edits: Sequence[Edit] = ()
) -> Document:
    return Assembler(origin, readings, structure).assembled(edits).document


@dataclass(frozen=True)
class AssembledDocument:
    """A document, with what an editor needs to know of its making."""

    document: Document
    editable: EditableBlocks
    node_of: Mapping[str, Node]  # by the id of any of its blocks
    headings: Sequence[Node]  # in reading order
    misfits: Mapping[int, Sequence[Change]]  # by the index of their edit


class Assembler:
    """Keeps what it has worked out, so that the tree after one more edit comes quickly."""

    def __init__(
        self,
        origin: Origin,
        readings: Sequence[PageReading],
        structure: Structure,
        pictures: Mapping[str, bytes] | None = None,
    ) -> None:
        """`pictures` stands in for those of the readings where they are fetched on demand."""
        self._origin, self._structurer, self._pictures = origin, structure.structurer, pictures
        self._starts = structure.document_starts
        self._pages = tuple(reading.page for reading in readings)
        self._unedited = EditableBlocks(readings, structure)
        self._unedited.findings[:0] = origin.findings
        self._edited: tuple[Sequence[Edit], EditableBlocks, dict[int, list[Change]]] = (
            (),
            self._unedited,
            {},
        )
        self._made_from: EditableBlocks | None = None
        self._childless: dict[str, Node] = {}  # by the id of any of its blocks

    def assembled(self, edits: Sequence[Edit]) -> AssembledDocument:
        editable, misfits = self._corrected(edits)
        self._renew_nodes(editable)
        node_of = self._childless.copy()
        body, furniture, headings = _nest(editable, node_of, self._starts)
        findings = editable.findings + _misfit_findings(misfits, edits)
        document = Document(
            origin=self._origin,
            structurer=self._structurer,
            pages=self._pages,
            body=tuple(body),
            furniture=tuple(furniture),
            findings=tuple(sorted(findings, key=lambda finding: finding.page or 0)),
            pictures=editable.pictures
            if self._pictures is None
            else ChainMap(editable.pictures, self._pictures),  # type: ignore[arg-type]
            document_starts=self._starts,
            moved=frozenset(editable.moved),
        )
        return AssembledDocument(document, editable, node_of, headings, misfits)

    def _corrected(self, edits: Sequence[Edit]) -> tuple[EditableBlocks, dict[int, list[Change]]]:
        applied, editable, misfits = self._edited
        if tuple(edits[: len(applied)]) != applied:
            applied, editable, misfits = (), self._unedited, {}
        editable, misfits = editable.copy(), dict(misfits)
        corrector = Corrector(editable)
        for index in range(len(applied), len(edits)):
            for change in edits[index].changes:
                try:
                    # A finding stands until the correction that answers it has been applied.
                    if not (isinstance(change, Settle) and index in misfits):
                        corrector.apply(change)
                except MisfitError:
                    if page_of(change) in editable.on_page:  # else it is on a page that was not converted
                        misfits.setdefault(index, []).append(change)
        self._edited = tuple(edits), editable, misfits
        return editable, misfits

    def _renew_nodes(self, editable: EditableBlocks) -> None:
        """One node of each chain of joined blocks. Those that no edit has touched are shared among trees."""
        marks: dict[str, dict[str, str]] = defaultdict(dict)
        for note, referrers in editable.footnotes.items():
            for referrer in referrers:
                marks[referrer][editable.blocks[note].marker] = note
        stale = editable.differences(self._made_from) if self._made_from else set(editable.blocks)
        for name in [name for name in stale if name not in editable.blocks]:
            del self._childless[name]
            stale.remove(name)
        for first in {editable.chain(name)[0] if name in editable.preceding else name for name in stale}:
            chain = tuple([editable.blocks[name] for name in editable.chain(first)])
            spans, table, marker = _content(chain, marks, editable)
            if (old := self._childless.get(first)) and (old.blocks, old.spans, old.table) == (
                chain,
                spans,
                table,
            ):
                chain = old.blocks  # by which its values are known not to need reading again
            decided_by = editable.deciders.get(first, ())
            for block in chain[1:]:
                decided_by = tuple(sorted({*decided_by, *editable.deciders.get(block.id, ())}))
            node = Node(chain[0].kind, chain, spans, table, editable.levels.get(first), marker, decided_by)
            for block in chain:
                self._childless[block.id] = node
        self._made_from = editable


def _content(
    chain: Sequence[Block], marks: Mapping[str, Mapping[str, str]], editable: EditableBlocks
) -> _Content:
    def referring(spans: Spans, block: Block) -> Spans:
        return with_references(spans, marks[block.id]) if block.id in marks else spans

    first = chain[0]
    marker = first.marker if first.kind in _MARKED else ""
    if len(chain) == 1 and not (marker or first.table or first.id in marks):
        return closed_up(first.spans, editable.word_breaks), None, ""
    parts = [referring(block.spans, block) for block in chain]
    if marker:
        parts[0] = sliced(parts[0], len(first.text) - len(first.text[len(marker) :].lstrip()))
    spans = closed_up(
        reduce(_join_code if first.kind is Kind.CODE else join_lines, parts), editable.word_breaks
    )
    if first.table is None:
        return spans, None, marker
    grids = [block.table.with_text(lambda cell: referring(cell, block)) for block in chain if block.table]  # noqa: B023
    merged = merge_tables(
        grids[0], [(editable.table_joins[b.id], g) for b, g in zip(chain[1:], grids[1:], strict=True)]
    )
    return spans, merged.with_text(lambda cell: closed_up(cell, editable.word_breaks)), marker


def _join_code(upper: Spans, lower: Spans) -> Spans:
    return coalesce((*upper, Span("\n", code=True), *lower))


def _misfit_findings(misfits: Mapping[int, Sequence[Change]], edits: Sequence[Edit]) -> list[Finding]:
    if not misfits:
        return []
    seen = [change.finding for edit in edits for change in edit.changes if isinstance(change, Settle)]
    findings = (
        Finding(
            FindingKind.EDIT_NOT_APPLIED,
            Code.EDIT_NOT_APPLIED(),
            page_of(change),
            readings=(wording_of(change),),
        )
        for changes in misfits.values()
        for change in changes
    )
    return [finding for finding in findings if finding not in seen]


def _nest(
    editable: EditableBlocks, node_of: dict[str, Node], document_starts: Sequence[int]
) -> tuple[list[Node], list[Node], list[Node]]:
    """The body, the furniture and every heading. Parents are replaced in `node_of` by copies."""

    def as_parent(node: Node) -> Node:
        copy = Node(
            node.kind, node.blocks, node.spans, node.table, node.level, node.marker, node.decided_by, []
        )
        for block in node.blocks:
            node_of[block.id] = copy
        return copy

    owners, heading, item = editable.owners, Kind.HEADING, Kind.LIST_ITEM
    sections = {name: title for name, title in editable.sections.items() if node_of[title].kind is heading}
    early = {node_of[name].id for name in (*owners.values(), *sections.values())}
    for name in early:
        as_parent(node_of[name])
    body: list[Node] = []
    furniture: list[Node] = []
    headings: list[Node] = []
    open_headings: list[Node] = []
    open_items: list[Node] = []
    siblings, special, ahead = body, owners.keys() | sections.keys(), sorted(document_starts, reverse=True)
    for name in filterfalse(editable.preceding.__contains__, editable.order):
        node = node_of[name]
        kind = node.kind
        while ahead and node.blocks[0].page >= ahead[-1]:  # another document is under no heading of this one
            ahead.pop()
            siblings, open_headings, open_items = body, [], []
        if kind in FURNITURE:
            furniture.append(node)
        elif name in special:
            node_of[owners.get(name) or sections[name]].children.append(node)
        elif kind is heading or kind is item:
            stack = open_headings if kind is heading else open_items
            while stack and (stack[-1].level or 1) >= (node.level or 1):
                stack.pop()
            node = node if name in early else as_parent(node)
            (stack[-1].children if stack else body if kind is heading else siblings).append(node)
            stack.append(node)
            if kind is heading:
                headings.append(node)
                siblings, open_items = node.children, []
        else:
            siblings.append(node)
            open_items.clear()
    return body, furniture, headings
