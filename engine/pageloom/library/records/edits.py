"""The user's corrections."""

from collections.abc import Callable
from typing import Any, Self

from pageloom.document.model import edits
from pageloom.document.model.edits import Anchor, Edit
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Form
from pageloom.library.records.base import BoxRecord, Record
from pageloom.library.records.findings import FindingRecord
from pageloom.library.records.pages import BlockRecord


class AnchorRecord(Record, frozen=True):
    block: str
    page: int
    box: BoxRecord
    text: str
    has_picture: bool = False

    def value(self) -> Anchor:
        return Anchor(self.block, self.page, Box(*self.box), self.text, self.has_picture)


def _at(anchor: Anchor) -> AnchorRecord:
    return AnchorRecord(anchor.block, anchor.page, anchor.box, anchor.text, anchor.has_picture)


class SetKindRecord(Record, frozen=True, tag="SetKind"):
    blocks: tuple[AnchorRecord, ...]
    kind: str
    level: int | None = None

    @classmethod
    def of(cls, change: edits.SetKind) -> Self:
        return cls(tuple(map(_at, change.blocks)), change.kind.value, change.level)

    def value(self) -> edits.SetKind:
        return edits.SetKind(tuple(map(AnchorRecord.value, self.blocks)), Kind(self.kind), self.level)


class SetTextRecord(Record, frozen=True, tag="SetText"):
    block: AnchorRecord
    before: str
    after: str

    @classmethod
    def of(cls, change: edits.SetText) -> Self:
        return cls(_at(change.block), change.before, change.after)

    def value(self) -> edits.SetText:
        return edits.SetText(self.block.value(), self.before, self.after)


class SetCellRecord(Record, frozen=True, tag="SetCell"):
    block: AnchorRecord
    row: int
    column: int
    box: BoxRecord
    before: str
    after: str

    @classmethod
    def of(cls, change: edits.SetCell) -> Self:
        return cls(_at(change.block), change.row, change.column, change.box, change.before, change.after)

    def value(self) -> edits.SetCell:
        return edits.SetCell(
            self.block.value(), self.row, self.column, Box(*self.box), self.before, self.after
        )


class DivideRecord(Record, frozen=True, tag="Divide"):
    block: AnchorRecord
    text: str
    offset: int
    new_id: str

    @classmethod
    def of(cls, change: edits.Divide) -> Self:
        return cls(_at(change.block), change.text, change.offset, change.new_id)

    def value(self) -> edits.Divide:
        return edits.Divide(self.block.value(), self.text, self.offset, self.new_id)


class MoveRecord(Record, frozen=True, tag="Move"):
    block: AnchorRecord
    neighbour: AnchorRecord
    after: bool

    @classmethod
    def of(cls, change: edits.Move) -> Self:
        return cls(_at(change.block), _at(change.neighbour), change.after)

    def value(self) -> edits.Move:
        return edits.Move(self.block.value(), self.neighbour.value(), self.after)


class MoveSectionsRecord(Record, frozen=True, tag="MoveSections"):
    headings: tuple[AnchorRecord, ...]
    before: AnchorRecord | None

    @classmethod
    def of(cls, change: edits.MoveSections) -> Self:
        return cls(tuple(map(_at, change.headings)), _at(change.before) if change.before else None)

    def value(self) -> edits.MoveSections:
        headings = tuple(map(AnchorRecord.value, self.headings))
        return edits.MoveSections(headings, self.before.value() if self.before else None)


class JoinTextRecord(Record, frozen=True, tag="JoinText"):
    first: AnchorRecord
    second: AnchorRecord
    joined: bool

    @classmethod
    def of(cls, change: edits.JoinText) -> Self:
        return cls(_at(change.first), _at(change.second), change.joined)

    def value(self) -> edits.JoinText:
        return edits.JoinText(self.first.value(), self.second.value(), self.joined)


class JoinTablesRecord(Record, frozen=True, tag="JoinTables"):
    upper: AnchorRecord
    lower: AnchorRecord
    joined: bool
    repeated_rows: int = 0
    cut_columns: tuple[int, ...] = ()
    lower_shape: tuple[int, int] = (0, 0)
    places: tuple[int, ...] = ()

    @classmethod
    def of(cls, change: edits.JoinTables) -> Self:
        cut = change.repeated_rows, change.cut_columns, change.lower_shape, change.places
        return cls(_at(change.upper), _at(change.lower), change.joined, *cut)

    def value(self) -> edits.JoinTables:
        cut = self.repeated_rows, self.cut_columns, self.lower_shape, self.places
        return edits.JoinTables(self.upper.value(), self.lower.value(), self.joined, *cut)


class AttachRecord(Record, frozen=True, tag="Attach"):
    caption: AnchorRecord
    owner: AnchorRecord | None

    @classmethod
    def of(cls, change: edits.Attach) -> Self:
        return cls(_at(change.caption), _at(change.owner) if change.owner else None)

    def value(self) -> edits.Attach:
        return edits.Attach(self.caption.value(), self.owner.value() if self.owner else None)


class RereadRecord(Record, frozen=True, tag="Reread"):
    page: int
    box: BoxRecord
    blocks: tuple[BlockRecord, ...]
    findings: tuple[FindingRecord, ...]
    pictures: dict[str, bytes]

    @classmethod
    def of(cls, change: edits.Reread) -> Self:
        blocks, findings = (
            tuple(map(BlockRecord.of, change.blocks)),
            tuple(map(FindingRecord.of, change.findings)),
        )
        return cls(change.page, change.box, blocks, findings, change.pictures)

    def value(self) -> edits.Reread:
        blocks, findings = (
            tuple(map(BlockRecord.value, self.blocks)),
            tuple(map(FindingRecord.value, self.findings)),
        )
        return edits.Reread(self.page, Box(*self.box), blocks, findings, self.pictures)


class SettleRecord(Record, frozen=True, tag="Settle"):
    finding: FindingRecord
    block: AnchorRecord | None

    @classmethod
    def of(cls, change: edits.Settle) -> Self:
        return cls(FindingRecord.of(change.finding), _at(change.block) if change.block else None)

    def value(self) -> edits.Settle:
        return edits.Settle(self.finding.value(), self.block.value() if self.block else None)


class SetDecimalMarkRecord(Record, frozen=True, tag="SetDecimalMark"):
    mark: str

    @classmethod
    def of(cls, change: edits.SetDecimalMark) -> Self:
        return cls(change.mark)

    def value(self) -> edits.SetDecimalMark:
        return edits.SetDecimalMark(self.mark)


class GridLinesRecord(Record, frozen=True):
    xs: tuple[float, ...]
    ys: tuple[float, ...]
    merged: tuple[BoxRecord, ...] = ()
    header_rows: int | None = None
    deleted: tuple[BoxRecord, ...] = ()
    pinned: tuple[tuple[BoxRecord, int], ...] = ()

    def value(self) -> edits.GridLines:
        merged, deleted = (tuple(Box(*box) for box in boxes) for boxes in (self.merged, self.deleted))
        pinned = tuple((Box(*box), column) for box, column in self.pinned)
        return edits.GridLines(self.xs, self.ys, merged, self.header_rows, deleted, pinned)


class ReshapeRecord(Record, frozen=True, tag="Reshape"):
    page: int
    box: BoxRecord
    grid: GridLinesRecord | None
    new_id: str

    @classmethod
    def of(cls, change: edits.Reshape) -> Self:
        own = change.grid
        grid = (
            GridLinesRecord(own.xs, own.ys, own.merged, own.header_rows, own.deleted, own.pinned)
            if own
            else None
        )
        return cls(change.page, change.box, grid, change.new_id)

    def value(self) -> edits.Reshape:
        return edits.Reshape(self.page, Box(*self.box), self.grid.value() if self.grid else None, self.new_id)


class SetFormRecord(Record, frozen=True, tag="SetForm"):
    block: AnchorRecord
    box: BoxRecord
    form: str | None

    @classmethod
    def of(cls, change: edits.SetForm) -> Self:
        return cls(_at(change.block), change.box, change.form and change.form.value)

    def value(self) -> edits.SetForm:
        return edits.SetForm(self.block.value(), Box(*self.box), Form(self.form) if self.form else None)


class SetEmphasisRecord(Record, frozen=True, tag="SetEmphasis"):
    block: AnchorRecord
    box: BoxRecord | None
    text: str
    start: int
    end: int
    style: str
    is_on: bool

    @classmethod
    def of(cls, change: edits.SetEmphasis) -> Self:
        return cls(
            _at(change.block), change.box, change.text, change.start, change.end, change.style, change.is_on
        )

    def value(self) -> edits.SetEmphasis:
        box = Box(*self.box) if self.box else None
        return edits.SetEmphasis(
            self.block.value(), box, self.text, self.start, self.end, self.style, self.is_on
        )


ChangeRecord = (
    SetKindRecord
    | SetTextRecord
    | SetCellRecord
    | DivideRecord
    | MoveRecord
    | MoveSectionsRecord
    | JoinTextRecord
    | JoinTablesRecord
    | AttachRecord
    | RereadRecord
    | SettleRecord
    | SetDecimalMarkRecord
    | ReshapeRecord
    | SetFormRecord
    | SetEmphasisRecord
)
_RECORD_OF: dict[type, Callable[[Any], ChangeRecord]] = {
    edits.SetKind: SetKindRecord.of,
    edits.SetText: SetTextRecord.of,
    edits.SetCell: SetCellRecord.of,
    edits.Divide: DivideRecord.of,
    edits.Move: MoveRecord.of,
    edits.MoveSections: MoveSectionsRecord.of,
    edits.JoinText: JoinTextRecord.of,
    edits.JoinTables: JoinTablesRecord.of,
    edits.Attach: AttachRecord.of,
    edits.Reread: RereadRecord.of,
    edits.Settle: SettleRecord.of,
    edits.SetDecimalMark: SetDecimalMarkRecord.of,
    edits.Reshape: ReshapeRecord.of,
    edits.SetForm: SetFormRecord.of,
    edits.SetEmphasis: SetEmphasisRecord.of,
}


class EditRecord(Record, frozen=True):
    changes: tuple[ChangeRecord, ...]

    @classmethod
    def of(cls, edit: Edit) -> Self:
        return cls(tuple(_RECORD_OF[type(change)](change) for change in edit.changes))

    def value(self) -> Edit:
        return Edit(tuple(change.value() for change in self.changes))
