"""The user's corrections. Each is anchored by place and text, so that it outlives its reading."""

from msgspec import Struct

from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Kind

USER = "user"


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
    lower_shape: tuple[int, int] = (0, 0)  # the rows and columns that those two count in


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
    if isinstance(change, Reread):
        return change.page
    if isinstance(change, Settle):
        return change.finding.page
    return next((anchor.page for anchor in anchors_in(change)), None)


def wording_of(change: Change) -> str:
    """What the user typed or had read, or else the text of the block in question."""
    if isinstance(change, SetText | SetCell):
        return change.after
    if isinstance(change, Reread):
        return " ".join(block.all_text for block in change.blocks)
    return next((anchor.text for anchor in anchors_in(change)), "")
