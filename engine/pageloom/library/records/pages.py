"""The reading of a page. Its pictures are stored apart."""

from functools import lru_cache
from typing import Self

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Alignment, Mark, Phrase, PrintedLine
from pageloom.document.model.reading import Block, BlockStyle, Kind, Page, PageReading, Sheet
from pageloom.document.model.table import Cell, Form, Table
from pageloom.document.model.text import Face, Span
from pageloom.library.records.base import BoxRecord, Record
from pageloom.library.records.findings import FindingRecord

FaceRecord = tuple[str, float, int, int | None, str]  # font, size, colour, highlight, generic family
PhraseRecord = tuple[str, BoxRecord, float, int]  # text, box, width of its spaces, angle
LinesRecord = tuple[tuple[PhraseRecord, ...], ...]
MarkRecord = tuple[BoxRecord, int, str | None]  # box, colour, picture


@lru_cache(maxsize=1024)
def _face(record: FaceRecord) -> Face:
    """A document has few, which its spans share."""
    return Face(*record)


def _lines(record: LinesRecord) -> tuple[PrintedLine, ...]:
    return tuple(
        [
            tuple([Phrase(text, Box(*box), spaces, angle) for text, box, spaces, angle in line])
            for line in record
        ]
    )


class SpanRecord(Record, frozen=True):
    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    superscript: bool = False
    subscript: bool = False
    math: bool = False
    link: str | None = None
    line_end_hyphen: bool = False
    underlined: bool = False
    face: FaceRecord | None = None

    @classmethod
    def of(cls, s: Span) -> Self:
        return cls(
            s.text, s.bold, s.italic, s.code, s.struck, s.superscript, s.subscript, s.math, s.link,
            s.line_end_hyphen, s.underlined, s.face,
        )  # fmt: skip

    def value(self) -> Span:
        return Span(
            self.text, self.bold, self.italic, self.code, self.struck, self.underlined, self.superscript,
            self.subscript, self.math, self.link, self.line_end_hyphen, None, self.face and _face(self.face),
        )  # fmt: skip


class CellRecord(Record, frozen=True):
    row: int
    column: int
    spans: tuple[SpanRecord, ...]
    page: int
    box: BoxRecord
    row_span: int = 1
    column_span: int = 1
    lines: LinesRecord = ()
    form: str | None = None

    @classmethod
    def of(cls, cell: Cell) -> Self:
        spans = tuple(map(SpanRecord.of, cell.spans))
        return cls(
            cell.row,
            cell.column,
            spans,
            cell.page,
            cell.box,
            cell.row_span,
            cell.column_span,
            cell.lines,
            cell.form and cell.form.value,
        )

    def value(self) -> Cell:
        spans = tuple(map(SpanRecord.value, self.spans))
        return Cell(
            self.row,
            self.column,
            spans,
            self.page,
            Box(*self.box),
            self.row_span,
            self.column_span,
            _lines(self.lines),
            Form(self.form) if self.form else None,
        )


class TableRecord(Record, frozen=True):
    cells: tuple[CellRecord, ...]
    header_rows: int = 0

    @classmethod
    def of(cls, table: Table) -> Self:
        return cls(tuple(map(CellRecord.of, table.cells)), table.header_rows)

    def value(self) -> Table:
        return Table(tuple(map(CellRecord.value, self.cells)), self.header_rows)


class StyleRecord(Record, frozen=True):
    size: float
    font: str = ""
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    color: int = 0
    lines: int = 1
    indent: float = 0.0
    room: float = 0.0
    alignment: str | None = None
    generic: str = ""

    @classmethod
    def of(cls, s: BlockStyle) -> Self:
        return cls(
            s.size,
            s.font,
            s.bold,
            s.italic,
            s.underlined,
            s.color,
            s.lines,
            s.indent,
            s.room,
            s.alignment and s.alignment.value,
            s.generic,
        )

    def value(self) -> BlockStyle:
        return BlockStyle(
            self.size, self.font, self.bold, self.italic, self.underlined, self.color, self.lines,
            self.indent, self.room, Alignment(self.alignment) if self.alignment else None,
            self.generic,
        )  # fmt: skip


class BlockRecord(Record, frozen=True, rename={"style": "look"}):
    id: str
    page: int
    kind: str
    box: BoxRecord
    reader: str
    spans: tuple[SpanRecord, ...] = ()
    table: TableRecord | None = None
    picture: str | None = None
    marker: str = ""
    style: StyleRecord | None = None
    tagged_level: int | None = None
    box_estimated: bool = False
    scanned_lines: tuple[tuple[BoxRecord, str], ...] = ()
    label: str = ""
    lines: LinesRecord = ()
    bare_picture: str | None = None
    author: str = ""

    @classmethod
    def of(cls, block: Block) -> Self:
        return cls(
            block.id,
            block.page,
            block.kind.value,
            block.box,
            block.reader,
            tuple(map(SpanRecord.of, block.spans)),
            TableRecord.of(block.table) if block.table else None,
            block.picture,
            block.marker,
            StyleRecord.of(block.style) if block.style else None,
            block.tagged_level,
            block.box_estimated,
            block.scanned_lines,
            block.label,
            block.lines,
            block.bare_picture,
            block.author,
        )

    def value(self) -> Block:
        return Block(
            self.id,
            self.page,
            Kind(self.kind),
            Box(*self.box),
            self.reader,
            tuple(map(SpanRecord.value, self.spans)),
            self.table.value() if self.table else None,
            self.picture,
            self.marker,
            self.style.value() if self.style else None,
            self.tagged_level,
            self.box_estimated,
            tuple((Box(*box), text) for box, text in self.scanned_lines),
            self.label,
            _lines(self.lines),
            self.bare_picture,
            self.author,
        )


class SheetRecord(Record, frozen=True):
    corners: tuple[tuple[float, float], ...]
    width: float
    height: float


class SizeRecord(Record, frozen=True):
    number: int
    width: float
    height: float
    rotation: float = 0.0
    sheet: SheetRecord | None = None
    zoom: float = 1.0
    marks: tuple[MarkRecord, ...] = ()

    @classmethod
    def of(cls, page: Page) -> Self:
        sheet = SheetRecord(own.corners, own.width, own.height) if (own := page.sheet) else None
        return cls(page.number, page.width, page.height, page.rotation, sheet, page.zoom, page.marks)

    def value(self) -> Page:
        sheet = Sheet(own.corners, own.width, own.height) if (own := self.sheet) else None
        marks = tuple(Mark(Box(*box), color, picture) for box, color, picture in self.marks)
        return Page(self.number, self.width, self.height, self.rotation, sheet, self.zoom, marks)


class PageRecord(Record, frozen=True):
    page: SizeRecord
    blocks: tuple[BlockRecord, ...] = ()
    findings: tuple[FindingRecord, ...] = ()

    @classmethod
    def of(cls, reading: PageReading) -> Self:
        page = reading.page
        return cls(
            SizeRecord.of(page),
            tuple(map(BlockRecord.of, reading.blocks)),
            tuple(map(FindingRecord.of, reading.findings)),
        )

    def value(self) -> PageReading:
        page = self.page
        return PageReading(
            page.value(),
            tuple(map(BlockRecord.value, self.blocks)),
            tuple(map(FindingRecord.value, self.findings)),
        )
