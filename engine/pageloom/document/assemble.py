"""Derives the tree from readings, structure and edits. Every block ends up in exactly one node."""

from collections import ChainMap, defaultdict
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import reduce

from pageloom.document.correcting import Corrector, MisfitError
from pageloom.document.edits import Change, Edit, Settle, page_of, wording_of
from pageloom.document.findings import Doubt, Finding
from pageloom.document.footnotes import with_references
from pageloom.document.galley import Galley
from pageloom.document.reading import FURNITURE, Block, Kind, PageReading
from pageloom.document.structure import Structure
from pageloom.document.table import Table
from pageloom.document.table_merge import merge_tables
from pageloom.document.text import Span, Spans, closed_up, join_lines, sliced
from pageloom.document.tree import Document, Node, Origin

_MISFIT = "A correction of yours has no place in this reading of the page, and was not applied."

_Content = tuple[Spans, Table | None, str]  # with the marker


def assemble(
    origin: Origin, readings: Sequence[PageReading], structure: Structure, edits: Sequence[Edit] = ()
) -> Document:
    return Assembler(origin, readings, structure).proof(edits).document


@dataclass(frozen=True)
class Proof:
    """A document, with what an editor needs to know of its making."""

    document: Document
    galley: Galley
    node_of: Mapping[str, Node]  # by the id of any of its blocks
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
        self._pages = tuple(reading.page for reading in readings)
        self._unedited = Galley(readings, structure)
        self._unedited.findings[:0] = origin.findings
        self._edited: tuple[Sequence[Edit], Galley, dict[int, list[Change]]] = ((), self._unedited, {})
        self._contents: dict[str, tuple[object, _Content]] = {}

    def proof(self, edits: Sequence[Edit]) -> Proof:
        galley, misfits = self._corrected(edits)
        nodes = list(self._nodes(galley))
        node_of = {block.id: node for node in nodes for block in node.blocks}
        findings = galley.findings + _misfit_findings(misfits, edits)
        document = Document(
            origin=self._origin,
            structurer=self._structurer,
            pages=self._pages,
            body=tuple(_nest([node for node in nodes if node.kind not in FURNITURE], node_of, galley)),
            furniture=tuple(node for node in nodes if node.kind in FURNITURE),
            findings=tuple(sorted(findings, key=lambda finding: finding.page or 0)),
            pictures=galley.pictures if self._pictures is None else ChainMap(galley.pictures, self._pictures),  # type: ignore[arg-type]
        )
        return Proof(document, galley, node_of, misfits)

    def _corrected(self, edits: Sequence[Edit]) -> tuple[Galley, dict[int, list[Change]]]:
        applied, galley, misfits = self._edited
        if tuple(edits[: len(applied)]) != applied:
            applied, galley, misfits = (), self._unedited, {}
        galley, misfits = galley.copy(), dict(misfits)
        corrector = Corrector(galley)
        for index in range(len(applied), len(edits)):
            for change in edits[index].changes:
                try:
                    # A doubt stands until the correction that answers it has been applied.
                    if not (isinstance(change, Settle) and index in misfits):
                        corrector.apply(change)
                except MisfitError:
                    if page_of(change) in galley.on_page:  # else it is on a page that was not converted
                        misfits.setdefault(index, []).append(change)
        self._edited = tuple(edits), galley, misfits
        return galley, misfits

    def _nodes(self, galley: Galley) -> Iterator[Node]:
        """One childless node of each chain of joined blocks."""
        marks: dict[str, dict[str, str]] = defaultdict(dict)
        for note, referrers in galley.footnotes.items():
            for referrer in referrers:
                marks[referrer][galley.blocks[note].marker] = note
        blocks, deciders = galley.blocks, galley.deciders
        for name in galley.order:
            if name in galley.preceding:
                continue
            chain: tuple[Block, ...] = (blocks[name],)
            decided_by = deciders.get(name, ())
            makings: object = chain
            if name in galley.following or name in marks:
                chain = tuple(blocks[each] for each in galley.chain(name))
                decided_by = tuple(sorted({by for block in chain for by in deciders.get(block.id, ())}))
                makings = [(block, marks.get(block.id), galley.table_joins.get(block.id)) for block in chain]
            known = self._contents.get(name)
            if known is None or known[0] != makings:
                known = self._contents[name] = makings, _content(chain, marks, galley)
            spans, table, marker = known[1]
            yield Node(chain[0].kind, chain, spans, table, galley.levels.get(name), marker, decided_by, [])


def _content(chain: Sequence[Block], marks: Mapping[str, Mapping[str, str]], galley: Galley) -> _Content:
    def referring(spans: Spans, block: Block) -> Spans:
        return with_references(spans, marks[block.id]) if block.id in marks else spans

    first = chain[0]
    marker = first.marker if first.kind in (Kind.LIST_ITEM, Kind.FOOTNOTE) else ""
    parts = [referring(block.spans, block) for block in chain]
    if marker:
        parts[0] = sliced(parts[0], len(first.text) - len(first.text[len(marker) :].lstrip()))
    spans = closed_up(
        reduce(_join_code if first.kind is Kind.CODE else join_lines, parts), galley.word_breaks
    )
    if first.table is None:
        return spans, None, marker
    grids = [block.table.with_text(lambda cell: referring(cell, block)) for block in chain if block.table]  # noqa: B023
    merged = merge_tables(
        grids[0], [(galley.table_joins[b.id], g) for b, g in zip(chain[1:], grids[1:], strict=True)]
    )
    return spans, merged.with_text(lambda cell: closed_up(cell, galley.word_breaks)), marker


def _join_code(upper: Spans, lower: Spans) -> Spans:
    return (*upper, Span("\n", code=True), *lower)


def _misfit_findings(misfits: Mapping[int, Sequence[Change]], edits: Sequence[Edit]) -> list[Finding]:
    if not misfits:
        return []
    seen = [change.finding for edit in edits for change in edit.changes if isinstance(change, Settle)]
    findings = (
        Finding(Doubt.EDIT_NOT_APPLIED, _MISFIT, page_of(change), readings=(wording_of(change),))
        for changes in misfits.values()
        for change in changes
    )
    return [finding for finding in findings if finding not in seen]


def _nest(nodes: list[Node], node_of: Mapping[str, Node], galley: Galley) -> list[Node]:
    top: list[Node] = []
    open_headings: list[Node] = []
    open_items: list[Node] = []
    owners, sections, heading, item = galley.owners, galley.sections, Kind.HEADING, Kind.LIST_ITEM
    for node in nodes:
        name = node.blocks[0].id
        if name in owners:
            node_of[owners[name]].children.append(node)
            continue
        if open_items and node.kind is not item:
            open_items.clear()
        stack = open_headings if node.kind is heading else open_items if node.kind is item else None
        while stack and (stack[-1].level or 1) >= (node.level or 1):
            stack.pop()
        ancestors = open_items or open_headings
        if name in sections and node_of[sections[name]].kind is heading:
            node_of[sections[name]].children.append(node)
        else:
            (ancestors[-1].children if ancestors else top).append(node)
        if stack is not None:
            stack.append(node)
    return top
