"""A document as both a browser and an office program can set it. Lengths are in points."""

from dataclasses import dataclass, field

from pageloom.reading.builtin.layout_model.network import Role

BLACK, WHITE = 0x000000, 0xFFFFFF
MATHS = "Latin Modern Math"  # the family of a run whose text is LaTeX


@dataclass(frozen=True)
class Truth:
    role: Role
    block: int
    flow: int
    line: int = 0  # counts the lines that were ended on purpose
    table: int = 0
    rows: tuple[int, int] = (0, 0)  # the end is exclusive
    columns: tuple[int, int] = (0, 0)
    is_header: bool = False
    in_columns: bool = False  # of the page, where it has several


@dataclass(frozen=True)
class Font:
    family: str
    size: float
    bold: bool = False
    italic: bool = False
    underlined: bool = False
    raised: bool = False
    color: int = BLACK


@dataclass(frozen=True)
class Run:
    text: str
    font: Font
    truth: int  # its place in the document's list, from 1

    @property
    def color(self) -> int:
        """The low five bits of each channel hold the number, which so comes through any PDF writer."""
        number = self.truth
        return self.font.color & 0xE0E0E0 | (number >> 10) << 16 | (number >> 5 & 31) << 8 | number & 31


def truth_in(color: int) -> int:
    return (color >> 16 & 31) << 10 | (color >> 8 & 31) << 5 | color & 31


@dataclass(frozen=True)
class Border:
    width: float = 0.5
    color: int = BLACK
    style: str = "solid"


Borders = tuple[Border | None, Border | None, Border | None, Border | None]  # clockwise from the top
NO_BORDERS: Borders = (None, None, None, None)


@dataclass
class Paragraph:
    runs: list[Run]
    align: str = "left"
    indent: float = 0
    first: float = 0  # the first line's own indent; with a marker, it hangs
    before: float = 0
    after: float = 0
    leading: float = 1.2  # ems
    marker: Run | None = None
    tail: Run | None = None  # set flush right
    leader: str = ""  # which fills the way to the tail
    fill: int | None = None
    rule: Border | None = None  # beneath


@dataclass
class Cell:
    parts: list["Part"] = field(default_factory=list)
    wide: int = 1
    tall: int = 1
    borders: Borders = NO_BORDERS
    fill: int | None = None
    valign: str = "top"
    padding: tuple[float, float] = (0, 0)  # to the side, and above and below
    height: float = 0
    unbroken: bool = False
    turned: bool = False


@dataclass
class Grid:
    """A table, or anything else that is set side by side."""

    rows: list[list[Cell]]
    widths: list[float]
    is_fixed: bool = True  # or else a browser may share out the width, of which it takes as much as it needs
    is_stretched: bool = False
    indent: float = 0
    before: float = 0
    after: float = 0
    header_rows: int = 0
    spacing: float = 0  # between cells
    ground: str = ""  # in CSS: a picture behind it, or round corners


@dataclass
class Drawing:
    """What only a browser can set."""

    html: str
    height: float


Part = Paragraph | Grid | Drawing


@dataclass
class Document:
    paper: tuple[float, float]
    margins: tuple[float, float]  # to the side, and above and below
    truths: list[Truth]
    body: list[tuple[Part, bool]] = field(default_factory=list)  # and whether it runs across the columns
    header: list[Part] = field(default_factory=list)
    footer: list[Part] = field(default_factory=list)
    notes: list[Part] = field(default_factory=list)
    columns: int = 1
    gutter: float = 18
    has_column_rule: bool = False
    starts_overleaf: bool = False  # so that the page begins in the middle of something
    ground: str = ""

    @property
    def width(self) -> float:
        return self.paper[0] - 2 * self.margins[0]

    @property
    def column_width(self) -> float:
        return (self.width + self.gutter) / self.columns - self.gutter


def text_width(text: str, font: Font) -> float:
    """Roughly."""
    wide = 0.6 if "Mono" in font.family else 0.53
    return font.size * sum(1 if character > "\u2e7f" else wide for character in text)


def height_of(part: Part, width: float) -> float:
    """Roughly."""
    if isinstance(part, Drawing):
        return part.height
    if isinstance(part, Paragraph):
        length = 0.9 * sum(text_width(run.text, run.font) for run in part.runs)
        lines = length // max(width - part.indent, 20) + 1
        return part.before + part.after + lines * part.leading * part.runs[0].font.size
    rows = (
        max(
            (
                max(
                    cell.height, 2 * cell.padding[1] + sum(height_of(p, room * cell.wide) for p in cell.parts)
                )
                for cell, room in zip(row, part.widths, strict=False)
            ),
            default=0,
        )
        for row in part.rows
    )
    return part.before + part.after + sum(rows)
