"""Cuts a document into sections, long sections at paragraph boundaries, and long tables by rows."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from pageloom.document.assembly.flow import caption_of, flow, unread_notice, with_marker
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import VISUALS, Kind
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import flat_text
from pageloom.document.model.tree import Document, Node

_TEXT_SIZE = 500  # characters after which a piece is closed, as in MinerU-Popo
_TABLE_SIZE = 1500


@dataclass(frozen=True)
class Place:
    block: str
    page: int
    box: Box
    text: str


@dataclass(frozen=True)
class Chunk:
    kind: str  # "text", "table" or "figure"
    text: str
    nodes: tuple[Node, ...]
    places: tuple[Place, ...]
    rows: range | None = None  # of a table, below its header


@dataclass(frozen=True)
class Section:
    """A heading with what stands directly under it. What precedes the first heading has none."""

    path: tuple[Node, ...]
    contents: tuple[Node, ...]
    subsections: tuple["Section", ...]

    @property
    def titles(self) -> list[str]:
        return [flat_text(heading.spans) for heading in self.path]

    def walk(self) -> Iterator["Section"]:
        yield self
        for section in self.subsections:
            yield from section.walk()


def sections(nodes: Sequence[Node], path: tuple[Node, ...] = ()) -> Section:
    below = (sections(node.children, (*path, node)) for node in nodes if node.kind is Kind.HEADING)
    return Section(path, tuple(node for node in nodes if node.kind is not Kind.HEADING), tuple(below))


def node_text(node: Node, document: Document) -> str:
    if node.table:  # in a margin
        return "\n".join(" | ".join(flat_text(cell.spans) for cell in row) for row in node.table.rows())
    return unread_notice(node, document) if node.kind is Kind.UNREAD else flat_text(with_marker(node))


def places_of(nodes: Sequence[Node]) -> tuple[Place, ...]:
    return tuple(Place(b.id, b.page, b.box, b.all_text) for node in nodes for b in node.blocks)


def text_chunks(section: Section, document: Document) -> list[Chunk]:
    pieces: list[list[Node]] = []
    size = _TEXT_SIZE + 1
    for node in flow([node for node in section.contents if node.kind not in VISUALS]):
        if size > _TEXT_SIZE:
            pieces.append([])
            size = 0
        pieces[-1].append(node)
        size += len(node.text)
    return [
        Chunk(
            "text", "\n\n".join(node_text(node, document) for node in piece), tuple(piece), places_of(piece)
        )
        for piece in pieces
    ]


def visual_chunks(node: Node) -> list[Chunk]:
    """Every piece of a table starts with its caption and header. The notes come with the last."""
    caption, nodes = caption_of(node), (node, *node.children)
    notes = [flat_text(child.spans) for child in node.children if child.kind is not Kind.CAPTION]
    if node.table is None:
        return [Chunk("figure", _lines(caption, flat_text(node.spans), *notes), nodes, places_of(nodes))]
    table, rows = node.table, _visible_rows(node.table)
    lines = [" | ".join(flat_text(cell.spans) for cell in row) for row in rows]
    chunks: list[Chunk] = []
    for part in _row_ranges(table, lines):
        last = notes if part.stop == len(rows) else []
        text = _lines(caption, *lines[: table.header_rows], *lines[part.start : part.stop], *last)
        cells = [cell for row in rows[part.start if chunks else 0 : part.stop] for cell in row]
        places = _places_of_cells(node, cells) + (() if chunks else places_of(node.children))
        chunks.append(Chunk("table", text, nodes, places, part))
    return chunks


def chunks_of(section: Section, document: Document) -> list[Chunk]:
    """In reading order. A heading with nothing under it is a chunk by itself."""
    chunks = text_chunks(section, document)
    chunks += [chunk for node in section.contents if node.kind in VISUALS for chunk in visual_chunks(node)]
    if section.path and not chunks and not section.subsections:
        return [Chunk("text", section.titles[-1], section.path[-1:], places_of(section.path[-1:]))]
    order = {node.id: index for index, node in enumerate(flow(section.contents))}
    return sorted(
        (chunk for chunk in chunks if chunk.text.strip()), key=lambda chunk: order[chunk.nodes[0].id]
    )


def _lines(*lines: str) -> str:
    return "\n".join(line for line in lines if line)


def _visible_rows(table: Table) -> list[list[Cell]]:
    """A cell that spans rows is in each of them, so that a row makes sense alone."""
    rows: list[list[Cell]] = [[] for _ in range(table.row_count)]
    for cell in sorted(table.cells, key=lambda cell: cell.column):
        for row in range(cell.row, cell.row + cell.row_span):
            rows[row].append(cell)
    return rows


def _row_ranges(table: Table, lines: list[str]) -> Iterator[range]:
    start, size = min(table.header_rows, len(lines)), 0
    for row in range(start, len(lines) - 1):
        if (size := size + len(lines[row])) > _TABLE_SIZE:
            yield range(start, row + 1)
            start, size = row + 1, 0
    yield range(start, len(lines))


def _places_of_cells(node: Node, cells: list[Cell]) -> tuple[Place, ...]:
    return tuple(
        Place(block.id, block.page, union(cell.box for cell in own), " ".join(cell.text for cell in own))
        for block in node.blocks
        if (own := [cell for cell in cells if cell.page == block.page])
    )
