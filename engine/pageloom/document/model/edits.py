"""The user's corrections. Each is anchored by place and text, so that it outlives its reading."""

from msgspec import Struct

from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.table import Form

USER = "user"
EMPHASES = ("bold", "italic", "underlined", "struck")  # as a span names them


class Anchor(Struct, frozen=True, gc=False):
    """A block as it was read, by which it can be found in another reading."""

    block: str
    page: int
    box: Box
    text: str
    has_picture: bool = False


class SetKind(Struct, frozen=True):
    blocks: tuple[Anchor, ...]  # those of one node
    kind: Kind
    level: int | None = None


class SetText(Struct, frozen=True):
    block: Anchor
    before: str
    after: str


class SetCell(Struct, frozen=True):
    block: Anchor
    row: int
    column: int
    box: Box
    before: str
    after: str


class Divide(Struct, frozen=True):
    """Makes a second block, named `new_id`, of the text from `offset` on."""

    block: Anchor
    text: str
    offset: int
    new_id: str


class Move(Struct, frozen=True):
    block: Anchor
    neighbour: Anchor
    after: bool


class MoveSections(Struct, frozen=True):
    headings: tuple[Anchor, ...]
    before: Anchor | None  # None is the end of the document


class JoinText(Struct, frozen=True):
    first: Anchor
    second: Anchor
    joined: bool


class JoinTables(Struct, frozen=True):
    upper: Anchor
    lower: Anchor
    joined: bool
    repeated_rows: int = 0
    cut_columns: tuple[int, ...] = ()
    lower_shape: tuple[int, int] = (0, 0)  # the rows and columns that those count in
    places: tuple[int, ...] = ()


class Attach(Struct, frozen=True):
    caption: Anchor
    owner: Anchor | None


class Reread(Struct, frozen=True):
    """New blocks for a part of a page. Those that stood there are left out."""

    page: int
    box: Box
    blocks: tuple[Block, ...]
    findings: tuple[Finding, ...]
    pictures: dict[str, bytes]


class GridLines(Struct, frozen=True):
    """A table's lines on its page, the outer ones too. Text goes to the cell in which it is printed."""

    xs: tuple[float, ...]
    ys: tuple[float, ...]
    merged: tuple[Box, ...] = ()  # the slots whose middles one of these holds are one cell
    header_rows: int | None = None  # None leaves it to their text
    deleted: tuple[Box, ...] = ()  # rows and columns whose text goes with them
    pinned: tuple[tuple[Box, int], ...] = ()  # phrases that stay whole, each with its column from the left

    @property
    def box(self) -> Box:
        return Box(self.xs[0], self.ys[0], self.xs[-1], self.ys[-1])


class Reshape(Struct, frozen=True):
    """Makes one table of the text in a box, or else plain text. What it cuts off becomes new blocks."""

    page: int
    box: Box
    grid: GridLines | None
    new_id: str  # with which the ids of those start


class SetForm(Struct, frozen=True):
    block: Anchor
    box: Box  # of a cell in the column
    form: Form | None


class SetEmphasis(Struct, frozen=True):
    block: Anchor
    box: Box | None  # of a cell
    text: str
    start: int
    end: int
    style: str  # one of EMPHASES
    is_on: bool


class Settle(Struct, frozen=True):
    finding: Finding
    block: Anchor | None


class SetDecimalMark(Struct, frozen=True):
    """For the numbers of which the document cannot tell it."""

    mark: str  # "point" or "comma"


Change = (
    SetKind
    | SetText
    | SetCell
    | Divide
    | Move
    | MoveSections
    | JoinText
    | JoinTables
    | Attach
    | Reread
    | Settle
    | SetDecimalMark
    | Reshape
    | SetForm
    | SetEmphasis
)


class Edit(Struct, frozen=True):
    """One step of undo."""

    changes: tuple[Change, ...]


def anchor_of(block: Block) -> Anchor:
    return Anchor(block.id, block.page, block.box, block.all_text, bool(block.picture))


def anchors_in(change: Change) -> list[Anchor]:
    values = (getattr(change, name) for name in change.__struct_fields__)
    single = (each for value in values for each in (value if isinstance(value, tuple) else (value,)))
    return [value for value in single if isinstance(value, Anchor)]


def page_of(change: Change) -> int | None:
    if isinstance(change, Reread | Reshape):
        return change.page
    if isinstance(change, Settle):
        return change.finding.page
    return next((anchor.page for anchor in anchors_in(change)), None)


def wording_of(change: Change) -> str:
    """What the user typed or had read, or else the text of the block in question."""
    if isinstance(change, SetText | SetCell):
        return change.after
    if isinstance(change, SetEmphasis):
        return change.text[change.start : change.end]
    if isinstance(change, Reread):
        return " ".join(block.all_text for block in change.blocks)
    return next((anchor.text for anchor in anchors_in(change)), "")
