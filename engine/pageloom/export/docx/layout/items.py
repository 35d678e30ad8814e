"""The tree's nodes as items on their pages, in the points of the Word file."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from functools import reduce
from itertools import accumulate, pairwise
from statistics import median

from pageloom.document.assembly.flow import flow, referred_footnotes, unread_notice
from pageloom.document.model.edits import USER
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.printing import (
    PICTURE_MARGIN,
    Mark,
    Phrase,
    PrintedLine,
    box_of,
    continued,
    levelled,
    lightness,
)
from pageloom.document.model.reading import FURNITURE, Block, Kind, Page
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import CJK, Face, Span, Spans, coalesce, plain, sliced
from pageloom.document.model.tree import Document, Node
from pageloom.export.docx.elements import LARGEST_PAPER
from pageloom.export.docx.layout.estimates import ScanType, Text, guessed_lines, with_faces

ABOVE = 0.8  # of a line's height lies above its baseline
_SINGLE = 1.2  # ems from line to line
_STRIP = 2.0  # times as high as wide: a page that runs on over several rather than shrink
_READABLE, _USUAL_SIZE = (5.0, 16.0), 10.5  # points, of the text on a scan
_PALE = 0.85  # of lightness: text that does not show on white paper


@dataclass(eq=False)
class Item:
    node: Node
    page: int
    box: Box
    order: int
    spans: Spans = ()
    lines: tuple[PrintedLine, ...] = ()  # with those of its continuations, as if they followed at once
    own_lines: int = 0  # how many of them stand on its page
    seams: frozenset[int] = frozenset()  # the lines with which those start
    table: Table | None = None
    picture: str | None = None
    labels: list["Item"] = field(default_factory=list)  # to be typed over the picture
    is_rest: bool = False  # it only holds the place of a continuation, which the first item has
    goes_on: bool = False
    is_vertical: bool = False  # in columns of Chinese or Japanese. Its lines are given turned level.
    first_row: float = 0.0  # the height of a table's first on this page, under any repeated header
    numbers: list[tuple[str, str]] = field(default_factory=list)  # page numbers in it, and their fields

    @property
    def angle(self) -> int:
        return self.lines[0][0].angle if self.lines else 0

    @property
    def is_text(self) -> bool:
        """Level text."""
        return bool(self.lines) and not (self.table or self.picture or self.is_vertical)

    @property
    def em(self) -> float:
        return self.lines[0][-1].box.height if self.is_text else 0.0


@dataclass(eq=False)
class PrintedPage:
    number: int
    width: float
    height: float
    marks: list[Mark]
    body: list[Item] = field(default_factory=list)
    header: list[Item] = field(default_factory=list)
    footer: list[Item] = field(default_factory=list)
    overlays: list[Item] = field(default_factory=list)  # what lies beside or across the body
    footnotes: list[Item] = field(default_factory=list)  # those that Word places itself
    comments: list[Item] = field(default_factory=list)
    starts_document: bool = False
    is_vertical: bool = False
    numbered: tuple[str, int] | None = None  # the form and the value of its printed number


def texts_of(document: Document) -> Iterator[Text]:
    for node in (*document.walk(), *document.furniture):
        for block in node.blocks:
            if block.table:
                yield from ((cell.spans, cell.lines) for cell in block.table.cells)
            else:
                yield block.spans, block.lines


class Paging:
    """Makes the pages. All items are in their `body` at first."""

    def __init__(self, document: Document, scan_type: ScanType) -> None:
        self._document, self._scan_type = document, scan_type
        self._scales = _scales(document)
        self.pages = {page.number: self._page(page) for page in document.pages}
        referred = {node.id for node in referred_footnotes(document)}
        nodes = [*flow(document.body), *(n for n in document.furniture if n.kind is not Kind.LEFT_OUT)]
        self._nodes_on: dict[int, list[Node]] = {number: [] for number in self.pages}
        for node in nodes:
            self._nodes_on[node.blocks[0].page].append(node)
        for order, node in enumerate(nodes):
            for item in self._items(node, order):
                page = self.pages[item.page]
                is_note, is_comment = node.id in referred, node.kind is Kind.COMMENT
                (page.footnotes if is_note else page.comments if is_comment else page.body).append(item)

    def _page(self, page: Page) -> PrintedPage:
        scale = self._scales[page.number]
        marks = [m._replace(box=m.box.scaled(scale, scale)) for m in page.marks] if scale != 1 else page.marks
        width, height = (side * page.zoom * scale for side in (page.width, page.height))
        starts = page.number in self._document.document_starts
        return PrintedPage(page.number, width, height, list(marks), starts_document=starts)

    def _placed(self, box: Box, page: int) -> Box:
        return box.scaled(self.pages[page].width, self.pages[page].height)

    def _items(self, node: Node, order: int) -> Iterator[Item]:
        first = node.blocks[0]
        box = self._placed(first.box, first.page)
        if node.table:
            yield from self._tables(node, order)
        elif node.picture:
            yield from self._pictured(node, order, box)
        elif node.kind is Kind.UNREAD:
            yield self._notice(node, order, box)
        elif node.spans:
            yield from self._texts(node, order)

    def _notice(self, node: Node, order: int, box: Box) -> Item:
        spans = (Span(unread_notice(node, self._document), bold=True, face=Face("", _USUAL_SIZE)),)
        page = self.pages[node.blocks[0].page]
        area = box.clipped(Box(0, 0, page.width, page.height).grown(-page.width / 10))
        area = area._replace(bottom=area.top + _USUAL_SIZE)
        return Item(node, page.number, area, order, spans, guessed_lines(spans, area, _USUAL_SIZE), 1)

    def _pictured(self, node: Node, order: int, box: Box) -> Iterator[Item]:
        block, page = node.blocks[0], self.pages[node.blocks[0].page]
        shown = box.grown(PICTURE_MARGIN * self._scales[block.page]).clipped(
            Box(0, 0, page.width, page.height)
        )
        item = Item(node, block.page, shown, order, picture=node.picture)
        if block.bare_picture and node.kind is Kind.FIGURE and node.spans and block.lines:
            lines = self._lines(block.lines, node.spans, box, block)
            item.picture, item.spans = block.bare_picture, self._faced(node.spans, lines, block)
            item.labels = [Item(node, block.page, box_of(lines), order, item.spans, lines, len(lines))]
        yield item

    def _texts(self, node: Node, order: int) -> Iterator[Item]:
        first = node.blocks[0]
        parts = [self._lines(b.lines, b.spans, self._placed(b.box, b.page), b) for b in node.blocks]
        boxes = [box_of(own) for own in parts]
        if is_vertical := _is_vertical(node, parts[0]):
            parts = [levelled(own, 90) for own in parts]
        if node.kind is Kind.CODE:
            parts = [_listed(block, own) for block, own in zip(node.blocks, parts, strict=True)]
        marker = sliced(first.spans, 0, len(node.marker)) if node.marker else ()
        spans = coalesce((*marker, Span(" " * bool(marker)), *node.spans))
        lines = reduce(continued, parts)
        spans = _as_printed(spans, lines) if first.label else spans
        spans = self._showing(self._faced(spans, lines, first), box_of(parts[0]), first.page)
        seams = frozenset(accumulate(map(len, parts[:-1])))
        for index, (block, own, box) in enumerate(zip(node.blocks, parts, boxes, strict=True)):
            item = Item(node, block.page, box, order, lines=own, own_lines=len(own), is_rest=index > 0)
            item.goes_on, item.is_vertical = index < len(parts) - 1, is_vertical
            yield item if index else replace(item, spans=spans, lines=lines, seams=seams)

    def _tables(self, node: Node, order: int) -> Iterator[Item]:
        """One table, unless other matter is printed between its parts."""
        blocks = [block for block in node.blocks if block.table]
        is_whole = USER in node.decided_by or not any(
            self._is_parted(node, *pair) for pair in pairwise(blocks)
        )
        is_whole = is_whole and not any(self._has_matter_of_its_own(block.page) for block in blocks[1:-1])
        on_page = {block.page: block for block in blocks}
        for index, block in enumerate(blocks):
            item = Item(node, block.page, self._placed(block.box, block.page), order)
            table = node.table if is_whole else block.table
            assert table
            if is_whole and index:
                item.is_rest = True
            else:
                item.table = replace(
                    table, cells=tuple(self._cell(c, on_page.get(c.page, block)) for c in table.cells)
                )
            rows = (cell.box.height for cell in table.cells if cell.page == block.page)
            item.first_row = next(rows, 0) * self.pages[block.page].height
            item.goes_on = is_whole and index < len(blocks) - 1
            yield item

    def _has_matter_of_its_own(self, page: int) -> bool:
        """Such as a balance carried forward, which holds only while the page ends where it did."""
        asides = {node.text for node in self._nodes_on[page] if node.kind is Kind.ASIDE}
        return bool(asides - {node.text for node in self._document.furniture})

    def _is_parted(self, node: Node, upper: Block, lower: Block) -> bool:
        if upper.page == lower.page:
            return upper.box.overlap_x(lower.box) < 0
        others = [
            other.blocks[0]
            for other in (*self._nodes_on[upper.page], *self._nodes_on[lower.page])
            if other is not node
            and other.kind in (Kind.PARAGRAPH, Kind.HEADING, Kind.TABLE, Kind.CAPTION, Kind.NOTE)
        ]
        return any(
            b.box.center_y > upper.box.bottom if b.page == upper.page else b.box.center_y < lower.box.top
            for b in others
        )

    def _cell(self, cell: Cell, block: Block) -> Cell:
        box = self._placed(cell.box, block.page)
        if not cell.spans:
            return Cell(cell.row, cell.column, (), block.page, box, cell.row_span, cell.column_span)
        lines = self._lines(cell.lines, cell.spans, box, block, may_go_on=True)
        spans = self._showing(self._faced(cell.spans, lines, block), box_of(lines[:1]), block.page)
        return Cell(cell.row, cell.column, spans, block.page, box, cell.row_span, cell.column_span, lines)

    def _lines(
        self, lines: tuple[PrintedLine, ...], spans: Spans, box: Box, block: Block, may_go_on: bool = False
    ) -> tuple[PrintedLine, ...]:
        """Those in the box: a block that was divided still has all the lines of the whole."""
        if (scale := self._scales[block.page]) != 1:
            lines = tuple(
                tuple(p._replace(box=p.box.scaled(scale, scale), spaces=p.spaces * scale) for p in line)
                for line in lines
            )
        if may_go_on and lines and box.distance(lines[0][0].box) < 1:
            return lines
        near = box.grown(1)
        own = (tuple(_within(line, near)) for line in lines)
        size = (
            block.style.size * scale
            if block.style and (block.table or block.style.size < box.height + 1)
            else None
        )
        return tuple(filter(None, own)) or guessed_lines(spans, box, size)

    def _faced(self, spans: Spans, lines: tuple[PrintedLine, ...], block: Block) -> Spans:
        if (scale := self._scales[block.page]) != 1:
            spans = tuple(
                replace(s, face=s.face and s.face._replace(size=s.face.size * scale)) for s in spans
            )
        if any(span.face for span in spans):
            return with_faces(spans, Face("", _USUAL_SIZE))
        if block.style and block.style.font:
            return with_faces(spans, Face(block.style.font, block.style.size * scale, block.style.color))
        as_read = tuple(
            tuple(p._replace(box=p.box.scaled(1 / scale, 1 / scale)) for p in line) for line in lines
        )
        return with_faces(spans, Face("", self._scan_type.size(spans, as_read) * scale))

    def _showing(self, spans: Spans, box: Box, page: int) -> Spans:
        """Pale text takes its ground along, as it may come to stand elsewhere. With none it turns black."""
        if not any(_is_pale(span) for span in spans):
            return spans
        under = [m for m in self.pages[page].marks if not m.is_rule and m.box.holds_center_of(box)]
        figures = (self._placed(n.blocks[0].box, page) for n in self._nodes_on[page] if n.picture)
        if (under and under[-1].picture) or any(figure.holds_center_of(box) for figure in figures):
            return spans

        def shown(face: Face) -> Face:
            if under and lightness(under[-1].color) < _PALE:
                return face._replace(highlight=under[-1].color)
            return face._replace(color=0)

        return tuple(replace(s, face=shown(s.face)) if s.face and _is_pale(s) else s for s in spans)


def _is_pale(span: Span) -> bool:
    face = span.face
    return bool(face and face.color and face.highlight is None and lightness(face.color) > _PALE)


def _is_vertical(node: Node, lines: tuple[PrintedLine, ...]) -> bool:
    is_turned = all(phrase.angle == 90 for line in lines for phrase in line)
    return is_turned and node.kind not in FURNITURE and 2 * len(CJK.findall(node.text)) > len(node.text)


def _listed(block: Block, lines: tuple[PrintedLine, ...]) -> tuple[PrintedLine, ...]:
    """Code has its own spaces and blank lines."""
    box, count = box_of(lines), block.text.count("\n") + 1
    first = box._replace(bottom=box.top + lines[0][0].box.height)
    pitch = (box.height - first.height) / max(count - 1, 1)
    return tuple((Phrase("", first.moved(0, number * pitch)),) for number in range(count))


def _as_printed(spans: Spans, lines: tuple[PrintedLine, ...]) -> Spans:
    """The tree puts a label first, even where its value or tick is printed before it."""
    text, words = plain(spans), [word for line in lines for phrase in line for word in phrase.text.split()]
    places: dict[str, list[tuple[int, int]]] = {}
    for found in re.finditer(r"\S+", text):
        places.setdefault(found[0], []).append(found.span())
    if words == text.split() or sorted(words) != sorted(text.split()):
        return spans
    return sliced(tuple(s for word in words for s in (Span(" "), *sliced(spans, *places[word].pop(0)))), 1)


def _within(line: PrintedLine, box: Box) -> Iterator[Phrase]:
    for phrase in line:
        own = phrase.box
        if box.top <= own.center_y <= box.bottom and box.overlap_x(own) > min(2, own.width / 2):
            if box.left <= own.left and own.right <= box.right:
                yield phrase
            else:
                yield phrase._replace(
                    text="", box=own._replace(left=max(own.left, box.left), right=min(own.right, box.right))
                )


def _scales(document: Document) -> dict[int, float]:
    """From the points in which each page was read. A photograph's stated size may be anything."""
    sizes: dict[int, list[float]] = {page.number: [] for page in document.pages}
    for node in document.walk():
        for block in node.blocks:
            if block.style and not block.style.font:
                sizes[block.page] += [block.style.size] * block.style.lines
    scales = {}
    for page in document.pages:
        scale, size = 1 / page.zoom, median(sizes[page.number] or [0])
        if page.zoom != 1 and size and not _READABLE[0] < size * scale < _READABLE[1]:
            scale = _USUAL_SIZE / size
        longest = page.width if page.height > _STRIP * page.width else max(page.width, page.height)
        scales[page.number] = min(scale, LARGEST_PAPER / page.zoom / longest)
    return scales


def bounds_of(items: list[Item]) -> Box:
    return union(item.box for item in items)


def pitch_of(item: Item) -> float:
    lines = item.lines[: max(item.own_lines, 2)]
    return (
        (lines[-1][-1].baseline - lines[0][-1].baseline) / (len(lines) - 1)
        if lines[1:]
        else _SINGLE * item.em
    )


def top_of(item: Item) -> float:
    """With the white of its first line."""
    return item.lines[0][-1].baseline - ABOVE * pitch_of(item) if item.is_text else item.box.top


def bottom_of(item: Item) -> float:
    if not item.is_text:
        return item.box.bottom
    return item.lines[item.own_lines - 1][-1].baseline + (1 - ABOVE) * pitch_of(item)
