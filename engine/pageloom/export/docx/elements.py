"""A Word document as values, before it is XML. Lengths are points; None leaves a matter to the style."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, TypeVar

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Alignment
from pageloom.document.model.text import Spans, plain
from pageloom.document.model.tree import Node

LARGEST_PAPER = 1584.0  # points, of any length in Word
SOFT_HYPHEN = "\u00ad"


class TabStop(NamedTuple):
    position: float
    alignment: Alignment = Alignment.LEFT
    is_dotted: bool = False


class Pitch(NamedTuple):
    """From one baseline to the next. Unless it is exact, it grows with the type."""

    points: float
    is_exact: bool


class ParagraphFormat(NamedTuple):
    before: float | None = None
    after: float | None = None
    pitch: Pitch | None = None
    indents: tuple[float, float, float] | None = None  # at the start, at the end, and of the first line
    alignment: Alignment | None = None  # left is the side at which a line starts
    right_to_left: bool | None = None
    keep_with_next: bool | None = None
    tabs: tuple[TabStop, ...] | None = None


class Font(NamedTuple):
    name: str
    east_asian: str


class RunFormat(NamedTuple):
    font: Font | None = None
    size: float | None = None
    bold: bool | None = None
    italic: bool | None = None
    color: int | None = None
    scale: int | None = None  # per cent of the letters' width
    underlined: bool | None = None
    tracking: float | None = None  # added after each letter
    struck: bool | None = None
    highlight: int | None = None
    script: str | None = None  # "superscript" or "subscript"


INHERITED, INHERITED_RUN = ParagraphFormat(), RunFormat()
Format = TypeVar("Format", ParagraphFormat, RunFormat)


def beyond(own: Format, inherited: Format) -> Format:
    """Only what differs."""
    return type(own)(*[None if a == b else a for a, b in zip(own, inherited, strict=True)])  # type: ignore[arg-type]


@dataclass(eq=False)
class Style:
    name: str
    paragraph: ParagraphFormat = INHERITED
    run: RunFormat = INHERITED_RUN

    @property
    def id(self) -> str:
        return self.name.replace(" ", "")


class Picture(NamedTuple):
    name: str
    width: float
    height: float
    description: str = ""


class PageNumber(NamedTuple):
    """Characters of a paragraph that Word counts itself."""

    start: int
    end: int
    field: str


@dataclass(eq=False)
class Floating:
    """A rule, a shaded area, a picture or a text that lies apart from the flow."""

    box: Box  # from the page's left edge, and from the top of the page or of its paragraph
    color: int | None = None
    picture: Picture | None = None
    content: list["Element"] = field(default_factory=list)
    angle: int = 0
    watermark: str = ""
    is_on_page: bool = True


@dataclass(eq=False, slots=True)
class Paragraph:
    role: str  # the name of the style that it calls for
    spans: Spans = ()
    format: ParagraphFormat = INHERITED
    node: Node | None = None
    marker: str = ""  # the bullet or number with which the spans start, where the reader says that it is one
    picture: Picture | None = None
    formula: str = ""
    run: RunFormat = INHERITED_RUN  # that of most of its text, and of its mark
    tracking: float = 0.0  # besides that of its fonts
    condensed: float = 1.0  # the share of their width that its letters keep
    height: float = 0.0  # of its lines or its picture, where that is known
    style: Style | None = None
    starts_page: bool = False
    starts_column: bool = False
    floating: list[Floating] = field(default_factory=list)
    page_numbers: tuple[PageNumber, ...] = ()
    comments: list[Node] = field(default_factory=list)

    @property
    def text(self) -> str:
        return plain(self.spans)

    def fitted(self, form: RunFormat) -> RunFormat:
        if not self.tracking and self.condensed == 1:
            return form
        tracking, scale = (form.tracking or 0) + self.tracking, int((form.scale or 100) * self.condensed)
        return form._replace(tracking=round(tracking, 2), scale=scale)


class Border(NamedTuple):
    width: float
    color: int
    is_double: bool = False


Borders = tuple[Border | None, Border | None, Border | None, Border | None]  # top, start, bottom, end
NO_BORDERS: Borders = (None, None, None, None)


@dataclass(eq=False, slots=True)
class GridCell:
    column: int
    content: list["Element"]
    column_span: int = 1
    merge: str | None = None  # "restart" or "continue", in a cell that spans rows
    borders: Borders = NO_BORDERS
    shading: int | None = None
    vertical: str | None = None  # "center" or "bottom"
    angle: int = 0


@dataclass(eq=False, slots=True)
class Row:
    cells: list[GridCell]
    height: float | None = None  # at least
    repeats: bool = False
    stays_whole: bool = False


@dataclass(eq=False)
class Grid:
    """A table, or blocks that stand side by side."""

    widths: list[float]
    rows: list[Row]
    indent: float = 0.0
    padding: float | None = None  # at the sides of its cells
    right_to_left: bool = False
    style: str | None = None
    node: Node | None = None


Element = Paragraph | Grid


class Paper(NamedTuple):
    width: float
    height: float
    text_area: Box
    header_at: float = 36.0  # from the top edge
    footer_at: float = 36.0  # from the bottom edge
    is_vertical: bool = False  # the lines run down, from the right


@dataclass(eq=False)
class Section:
    paper: Paper
    content: list[Element] = field(default_factory=list)
    columns: tuple[tuple[float, float], ...] = ()  # the left and right edge of each
    starts_page: bool = True
    headers: dict[str, list[Element]] = field(default_factory=dict)  # by "default", "first" and "even"
    footers: dict[str, list[Element]] = field(default_factory=dict)
    numbering: tuple[str, int | None] | None = (
        None  # the form of the page numbers, and the first if they restart
    )


def paragraphs_in(elements: Iterable[Element]) -> Iterator[Paragraph]:
    """In the order in which they are written, without those that float."""
    for element in elements:
        if isinstance(element, Paragraph):
            yield element
        else:
            yield from paragraphs_in(e for row in element.rows for cell in row.cells for e in cell.content)
