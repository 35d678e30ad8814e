"""The tree as JSON. These types are the published format: the schema is generated from them."""

from collections.abc import Callable
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct

from pageloom.audit.arithmetic.checking import check_arithmetic
from pageloom.audit.arithmetic.figures import CheckKind
from pageloom.document.model import findings, geometry, reading, table, text, tree
from pageloom.document.model.findings import FindingKind
from pageloom.document.model.reading import Kind
from pageloom.enrichment.summaries import node_subjects
from pageloom.export.formats import Setting
from pageloom.messages import worded

_Share = Annotated[float, Meta(ge=0, le=1)]
Box = Annotated[
    tuple[_Share, _Share, _Share, _Share],
    Meta(description="Left, top, right and bottom, as shares of the upright page from its top left corner."),
]
Placer = Callable[[int | None, geometry.Box], Box]  # from a page's own box to the published one


class Page(Struct):
    """The size in points after turning the page `rotation` degrees clockwise to make its text upright."""

    number: int
    width: float
    height: float
    rotation: float


class Span(Struct, omit_defaults=True):
    """A run of text in one style; LaTeX if `math`. `footnote` is the id of the node that it refers to."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    underlined: bool = False
    superscript: bool = False
    subscript: bool = False
    math: bool = False
    link: str | None = None
    footnote: str | None = None


class Block(Struct, omit_defaults=True):
    """A part of one page, as its reader found it."""

    id: str
    page: int
    box: Box
    reader: str
    box_estimated: bool = False


class Cell(Struct, omit_defaults=True):
    """Placed by its top left slot, from 0. `spans` is given only where the text has a style."""

    row: int
    column: int
    row_span: int
    column_span: int
    text: str
    page: int
    box: Box
    spans: tuple[Span, ...] = ()


class Table(Struct):
    """Every slot of the grid is covered by exactly one cell."""

    rows: int
    columns: int
    header_rows: int
    cells: list[Cell]


class Pair(Struct):
    """A label, without its colon, and its value. That of a blank is empty."""

    label: str
    value: str


class Summary(Struct):
    """No part of the document's text. `by` is "extractive" or "model"."""

    text: str
    by: str


class Node(Struct, omit_defaults=True):
    """A heading with its section, a list item with its sub-items, a figure or table with its captions
    and notes, or a leaf. It has several blocks where it was joined across a break."""

    id: str
    kind: Kind
    text: str
    blocks: list[Block]
    level: int | None = None
    marker: str = ""
    spans: tuple[Span, ...] = ()
    table: Table | None = None
    pair: Pair | None = None
    picture: Annotated[str, Meta(description="A path relative to the JSON file.")] | None = None
    decided_by: tuple[str, ...] = ()
    summary: Summary | None = None
    children: tuple["Node", ...] = ()


class Finding(Struct):
    """`code` and `parameters` are what `message` says. `readings` holds the texts in question, the one in
    the output first."""

    kind: FindingKind
    message: str
    page: int | None
    block: str | None
    readings: tuple[str, ...]
    code: str = ""
    parameters: dict[str, str | int | float] = {}
    box: Box | None = None


class Check(Struct):
    """Something that adds up, with the place of its result: a total, an amount, a balance or an IBAN."""

    kind: CheckKind
    page: int
    block: str
    box: Box


class Document(Struct):
    """A converted document. `furniture` holds running headers, footers, page numbers, watermarks, and what
    the user left out."""

    format: Literal["pageloom"]
    version: Literal[1]
    source: str
    structurer: str
    pages: list[Page]
    body: list[Node]
    furniture: list[Node]
    findings: list[Finding]
    checks: list[Check] = []
    document_starts: Annotated[
        tuple[int, ...], Meta(description="The pages on which another document begins.")
    ] = ()


def render(document: tree.Document, setting: Setting) -> bytes:
    picture_folder = setting.picture_folder
    summaries = {name: subject.summary(document) for name, subject in node_subjects(document).items()}
    boxes = {b.id: b.box for node in (*document.walk(), *document.furniture) for b in node.blocks}
    pages = {page.number: page for page in document.pages}

    def placed(page: int | None, box: geometry.Box) -> Box:
        return (*(pages[page].on_original(box) if page in pages else box),)

    published = Document(
        format="pageloom",
        version=1,
        source=document.origin.name,
        structurer=document.structurer,
        pages=[
            Page(p.number, (p.sheet or p).width, (p.sheet or p).height, p.rotation) for p in document.pages
        ],
        body=[_node(node, picture_folder, summaries, placed) for node in document.body],
        furniture=[_node(node, picture_folder, {}, placed) for node in document.furniture],
        findings=[_finding(finding, boxes, placed) for finding in document.findings],
        checks=[Check(c.kind, c.page, c.block, placed(c.page, c.box)) for c in check_arithmetic(document)[0]],
        document_starts=document.document_starts,
    )
    return _formatted(published).encode()


def schema_text() -> str:
    dialect = {"$schema": "https://json-schema.org/draft/2020-12/schema"}
    return _formatted(dialect | msgspec.json.schema(Document))


def _formatted(value: Document | dict[str, Any]) -> str:
    return msgspec.json.format(msgspec.json.encode(value), indent=1).decode() + "\n"


def _node(node: tree.Node, picture_folder: str, summaries: dict[str, tree.Summary], placed: Placer) -> Node:
    summary = summaries.get(node.id)
    return Node(
        id=node.id,
        kind=node.kind,
        text=_text(node.spans),
        blocks=[_block(block, placed) for block in node.blocks],
        level=node.level,
        marker=node.marker,
        spans=_styles(node.spans),
        table=_table(node.table, placed) if node.table else None,
        pair=Pair(*pair) if (pair := node.pair) else None,
        picture=f"{picture_folder}/{node.picture}" if node.picture else None,
        decided_by=node.decided_by,
        summary=Summary(summary.text, summary.by) if summary and summary.text else None,
        children=tuple(_node(child, picture_folder, summaries, placed) for child in node.children),
    )


def _finding(found: findings.Finding, boxes: dict[str, geometry.Box], placed: Placer) -> Finding:
    place = found.box or boxes.get(found.block or "")
    box = placed(found.page, place) if place else None
    message, readings = found.message, tuple(map(str, found.readings))
    parameters = {
        n: p if isinstance(p, int | float) else worded(p, str) for n, p in message.parameters.items()
    }
    return Finding(
        found.kind,
        str(message),
        found.page,
        found.block,
        readings,
        message.code.name.lower(),
        parameters,
        box,
    )


def _text(spans: text.Spans) -> str:
    """Or a struck 30 beside a new 90 would read as 3090."""
    return "".join(f"~~{span.text}~~" if span.struck else span.text for span in spans)


def _block(block: reading.Block, placed: Placer) -> Block:
    return Block(block.id, block.page, placed(block.page, block.box), block.reader, block.box_estimated)


def _styles(spans: text.Spans) -> tuple[Span, ...]:
    spans = text.without_faces(spans)
    if all(span == text.Span(span.text) for span in spans):
        return ()
    return msgspec.convert(spans, tuple[Span, ...], from_attributes=True)


def _table(grid: table.Table, placed: Placer) -> Table:
    cells = [
        Cell(
            c.row,
            c.column,
            c.row_span,
            c.column_span,
            _text(c.spans),
            c.page,
            placed(c.page, c.box),
            _styles(c.spans),
        )
        for row in grid.rows()
        for c in row
    ]
    return Table(grid.row_count, grid.column_count, grid.header_rows, cells)
