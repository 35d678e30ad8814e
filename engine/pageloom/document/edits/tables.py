"""Tables at page breaks, and corrections to their joins and cells."""

from collections.abc import Sequence
from dataclasses import dataclass, fields, replace

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.assembly.retyping import moved_positions
from pageloom.document.assembly.table_merge import merge_tables
from pageloom.document.edits.blocks import anchor, settle
from pageloom.document.model import edits
from pageloom.document.model.edits import Change
from pageloom.document.model.findings import FindingKind
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.structure import TableJoin
from pageloom.document.model.table import Cell, Form, Table, repeated_rows
from pageloom.document.model.text import closed_up, plain


@dataclass(frozen=True)
class TableBreak:
    upper: Block
    lower: Block
    join: TableJoin | None


@dataclass(frozen=True, slots=True)
class TracedCell(Cell):
    """A cell of a merged grid, with the cells of the pages that it was made of."""

    sources: tuple[tuple[Block, Cell], ...] = ()

    def continued_by(self, rest: Cell, rows: int) -> Cell:
        assert isinstance(rest, TracedCell)
        whole = Cell.continued_by(self, rest, rows)
        assert isinstance(whole, TracedCell)
        return replace(whole, sources=self.sources + rest.sources)

    @property
    def pages(self) -> list[int]:
        return sorted({cell.page for _, cell in self.sources if cell.spans} or {self.page})


def table_parts(assembled: AssembledDocument) -> list[Block]:
    """Each table's part on each page, by page."""
    blocks, table = assembled.editable.blocks, Kind.TABLE
    parts = [
        block for name in assembled.editable.order if (block := blocks[name]).kind is table and block.table
    ]
    return sorted(parts, key=lambda block: block.page)


def table_breaks(assembled: AssembledDocument) -> list[TableBreak]:
    """The last table of each page with the first of the next, and every other join."""
    editable, table = assembled.editable, Kind.TABLE
    on_page: dict[int, list[str]] = {}
    for block in table_parts(assembled):
        on_page.setdefault(block.page, []).append(block.id)
    uppers = {on_page[page + 1][0]: names[-1] for page, names in on_page.items() if page + 1 in on_page}
    uppers |= {
        lower: join.upper
        for lower, join in editable.table_joins.items()
        if editable.blocks[lower].kind is table
    }
    breaks = (
        TableBreak(editable.blocks[u], editable.blocks[n], editable.table_joins.get(n))
        for n, u in uppers.items()
    )
    return sorted(breaks, key=lambda each: each.lower.page)


def join(
    assembled: AssembledDocument,
    at: TableBreak,
    repeated: int | None = None,
    cut_columns: Sequence[int] = (),
    places: Sequence[int] = (),
) -> list[Change]:
    """Without `repeated`, the rows that repeat the header word for word are dropped."""
    head, lower = assembled.node_of[at.upper.id].blocks[0].table, at.lower.table
    assert head and lower
    repeated = repeated_rows(head, lower) if repeated is None else repeated
    pair, shape = (
        (anchor(assembled, at.upper.id), anchor(assembled, at.lower.id)),
        (lower.row_count, lower.column_count),
    )
    return [
        edits.JoinTables(*pair, True, repeated, tuple(cut_columns), shape, tuple(places)),
        *_settled(assembled, at),
    ]


def split(assembled: AssembledDocument, at: TableBreak) -> list[Change]:
    return [
        edits.JoinTables(anchor(assembled, at.upper.id), anchor(assembled, at.lower.id), False),
        *_settled(assembled, at),
    ]


def _settled(assembled: AssembledDocument, at: TableBreak) -> list[Change]:
    kinds = (FindingKind.UNCERTAIN_JOIN, FindingKind.STRUCTURERS_DISAGREE)
    findings = [f for f in assembled.document.findings if f.block == at.lower.id and f.kind in kinds]
    return [change for finding in findings for change in settle(assembled, finding)]


def traced(assembled: AssembledDocument, blocks: Sequence[Block]) -> Table:
    """The grid of consecutive blocks of one table, made of `TracedCell`s."""
    grids = [
        Table(tuple(_traced(block, cell) for cell in block.table.cells), block.table.header_rows)
        for block in blocks
        if block.table
    ]
    joins = [assembled.editable.table_joins[block.id] for block in blocks[1:]]
    merged = merge_tables(grids[0], list(zip(joins, grids[1:], strict=True)))
    return merged.with_text(lambda spans: closed_up(spans, assembled.editable.word_breaks))


def _traced(block: Block, cell: Cell) -> TracedCell:
    return TracedCell(
        **{field.name: getattr(cell, field.name) for field in fields(Cell)}, sources=((block, cell),)
    )


def cell_text(assembled: AssembledDocument, cell: Cell) -> str:
    return plain(closed_up(cell.spans, assembled.editable.word_breaks))


def set_cell(assembled: AssembledDocument, sources: Sequence[tuple[Block, Cell]], text: str) -> list[Change]:
    """A cell that a page break cut has its new text shared out over its parts."""
    sources = [source for source in sources if source[1].spans] or sources[:1]
    parts, text = [cell_text(assembled, cell) for _, cell in sources], " ".join(text.split())
    ends = [len(" ".join(parts[: index + 1])) for index in range(len(parts))]
    cuts = [0, *moved_positions(" ".join(parts), text, ends)]
    return [
        edits.SetCell(anchor(assembled, block.id), cell.row, cell.column, cell.box, before, after)
        for index, ((block, cell), before) in enumerate(zip(sources, parts, strict=True))
        if (after := text[cuts[index] : cuts[index + 1]].strip()) != before
    ]


def set_form(assembled: AssembledDocument, cells: Sequence[TracedCell], form: Form | None) -> list[Change]:
    """`cells` are those of the columns in question, on all their pages."""
    sources = {
        (block.id, cell.column): cell
        for each in cells
        if each.column_span == 1
        for block, cell in each.sources
    }
    return [
        edits.SetForm(anchor(assembled, name), cell.box, form)
        for (name, _), cell in sources.items()
        if cell.form is not form
    ]


def places_of(assembled: AssembledDocument, at: TableBreak) -> list[int]:
    """For each column below the break, the one of the joined table in which it stands now."""
    assert at.lower.table
    cells = traced(assembled, assembled.node_of[at.lower.id].blocks).cells
    sources = ((cell, *source) for cell in cells if isinstance(cell, TracedCell) for source in cell.sources)
    places = {own.column: cell.column for cell, block, own in sources if block.id == at.lower.id}
    return [places.get(column, column) for column in range(at.lower.table.column_count)]


def cuttable_columns(at: TableBreak, repeated: int) -> set[int]:
    """Those in which the last cell above and the first below are equally wide."""
    upper, lower = at.upper.table, at.lower.table
    assert upper and lower
    above = {(cell.column, cell.column_span) for cell in upper.visible_in(upper.row_count - 1)}
    return {cell.column for cell in lower.visible_in(repeated) if (cell.column, cell.column_span) in above}
