"""What a reader found on one page. A reading is never changed once it is stored."""

from dataclasses import dataclass, field
from enum import StrEnum

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import WHOLE_PAGE, Box
from pageloom.document.model.printing import Alignment, Mark, PrintedLine
from pageloom.document.model.table import Table
from pageloom.document.model.text import Spans, plain


class Kind(StrEnum):
    HEADING = "heading"
    PARAGRAPH = "paragraph"
    LIST_ITEM = "list_item"
    CODE = "code"
    FORMULA = "formula"
    TABLE = "table"
    FIGURE = "figure"
    CAPTION = "caption"
    NOTE = "note"
    FOOTNOTE = "footnote"
    CONTENTS_ENTRY = "contents_entry"
    ASIDE = "aside"
    COMMENT = "comment"
    UNREAD = "unread"
    HEADER = "header"
    FOOTER = "footer"
    PAGE_NUMBER = "page_number"
    LINE_NUMBERS = "line_numbers"
    WATERMARK = "watermark"
    LEFT_OUT = "left_out"  # by the user


FURNITURE = frozenset(
    {Kind.HEADER, Kind.FOOTER, Kind.PAGE_NUMBER, Kind.LINE_NUMBERS, Kind.WATERMARK, Kind.LEFT_OUT}
)
VISUALS = frozenset({Kind.TABLE, Kind.FIGURE})
BESIDE_THE_TEXT = frozenset({Kind.FOOTNOTE, Kind.ASIDE, Kind.COMMENT})  # which runs on past them


@dataclass(frozen=True, slots=True)
class BlockStyle:
    """How a block of text is set. Lengths other than `size` are in ems."""

    size: float
    font: str = ""  # empty on scans, where size and weight are estimates
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    color: int = 0
    lines: int = 1
    indent: float = 0.0  # of the first line against the others
    room: float = 0.0  # left free at the end of the last line
    alignment: Alignment | None = None  # None for text that runs from the right or from the top
    generic: str = ""  # on scans: "serif", "sans" or "mono", where that shows


@dataclass(frozen=True, slots=True)
class Block:
    id: str
    page: int
    kind: Kind
    box: Box  # 0 to 1 on the upright page
    reader: str
    spans: Spans = ()
    table: Table | None = None
    picture: str | None = None
    marker: str = ""  # the bullet, number or footnote mark with which the text starts
    style: BlockStyle | None = None
    tagged_level: int | None = None  # from a tagged PDF's H1 to H6
    box_estimated: bool = False
    scanned_lines: tuple[tuple[Box, str], ...] = ()  # where OCR read it, for a searchable copy
    label: str = ""  # with which a paragraph starts whose rest is that label's value
    lines: tuple[PrintedLine, ...] = ()
    bare_picture: str | None = None  # a figure without its labels, where the file states those
    author: str = ""  # of a comment

    @property
    def text(self) -> str:
        return plain(self.spans)

    @property
    def all_text(self) -> str:
        return " ".join(cell.text for cell in self.table.cells if cell.spans) if self.table else self.text

    @property
    def parts(self) -> list[Spans]:
        """The text of each cell of a table, or else the block's own."""
        return [cell.spans for cell in self.table.cells] if self.table else [self.spans]


@dataclass(frozen=True, slots=True)
class Sheet:
    """Where a page lies in the upright photograph from which it was flattened."""

    corners: tuple[tuple[float, float], ...]  # clockwise from the top left, as shares of the photograph
    width: float  # of the photograph, in points
    height: float

    def point(self, x: float, y: float) -> tuple[float, float]:
        """From shares of the page to shares of the photograph, in perspective."""
        a, b, c, d = (complex(*corner) for corner in self.corners)
        # Each corner weighs as much as the triangle of the other three is large.
        sides = ((c - b, d - b), (d - c, a - c), (a - d, b - d), (b - a, c - a))
        shares = ((1 - x) * (1 - y), x * (1 - y), x * y, (1 - x) * y)
        weights = [share * (u.conjugate() * v).imag for share, (u, v) in zip(shares, sides, strict=True)]
        place = sum(weight * corner for weight, corner in zip(weights, (a, b, c, d), strict=True)) / sum(
            weights
        )
        return place.real, place.imag

    def around(self, box: Box) -> Box:
        xs, ys = zip(*(self.point(x, y) for x in box[::2] for y in box[1::2]), strict=True)
        return Box(*(round(side, 4) for side in (min(xs), min(ys), max(xs), max(ys)))).clipped(WHOLE_PAGE)


@dataclass(frozen=True, slots=True)
class Page:
    """A page in points, after turning it `rotation` degrees clockwise to make its text upright."""

    number: int
    width: float
    height: float
    rotation: float = 0.0
    sheet: Sheet | None = None  # with one, the size and all boxes are those of the flattened page
    zoom: float = 1.0  # at which it was read. Sizes of type, lines and marks are that much larger.
    marks: tuple[Mark, ...] = ()  # in painting order

    def on_original(self, box: Box) -> Box:
        return self.sheet.around(box) if self.sheet else box


@dataclass(frozen=True, slots=True)
class PageReading:
    page: Page
    blocks: tuple[Block, ...] = ()
    findings: tuple[Finding, ...] = ()
    pictures: dict[str, bytes] = field(default_factory=dict)

    @property
    def has_failed(self) -> bool:
        return any(finding.kind is FindingKind.PAGE_FAILED for finding in self.findings)

    @property
    def is_sound(self) -> bool:
        """Whether the same reader would make nothing better of it on another try."""
        return not (self.has_failed or any(finding.is_outage for finding in self.findings))


@dataclass(frozen=True, slots=True)
class Bookmark:
    level: int
    title: str
    page: int
