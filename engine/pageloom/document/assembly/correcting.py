"""What each kind of correction does to the blocks. None removes a block."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import replace

from pageloom.document.assembly.anchors import find_block, find_cell
from pageloom.document.assembly.editable_blocks import EditableBlocks, MisfitError
from pageloom.document.assembly.kinds import as_kind, marked, rekind
from pageloom.document.assembly.reshaping import reshape
from pageloom.document.assembly.retyping import carried_over, moved_positions, retyped
from pageloom.document.model import edits
from pageloom.document.model.edits import USER, Anchor, Change
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import FURNITURE, VISUALS, Block, Kind
from pageloom.document.model.structure import TableJoin
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import Span, Spans, closed_up, coalesce, plain, sliced


def can_be(block: Block, kind: Kind) -> bool:
    if kind in VISUALS:
        return bool(block.table if kind is Kind.TABLE else block.picture)
    return kind in FURNITURE or bool(block.all_text) or (kind is Kind.FORMULA and bool(block.picture))


def is_running_text(block: Block) -> bool:
    return not (block.table or block.picture or block.kind in FURNITURE or block.kind is Kind.UNREAD)


def is_displaced_by(block: Block, box: Box) -> bool:
    """Whether reading the box again takes the place of the block."""
    return block.box.share_in(box) > 0.6 and block.kind is not Kind.WATERMARK


def is_cut_by(block: Block, box: Box) -> bool:
    """Whether the box holds some of the block's text, but not all."""
    touched = block.box.share_in(box) > 0.15 or box.share_in(block.box) > 0.5
    is_text = bool(block.table) or is_running_text(block)
    return is_text and touched and block.kind not in FURNITURE and block.box.share_in(box) < 0.9


class Corrector:
    def __init__(self, editable: EditableBlocks) -> None:
        self._editable = editable

    def apply(self, change: Change) -> None:
        match change:
            case edits.SetKind():
                self._set_kind(change)
            case edits.SetText():
                self._set_text(change)
            case edits.SetCell():
                self._set_cell(change)
            case edits.Divide():
                self._divide(change)
            case edits.Move():
                self._move(change)
            case edits.MoveSections():
                self._move_sections(change)
            case edits.JoinText():
                self._join_text(change)
            case edits.JoinTables():
                self._join_tables(change)
            case edits.Attach():
                self._attach(change)
            case edits.Reread():
                self._reread(change)
            case edits.Settle():
                self._settle(change)
            case edits.Reshape():
                reshape(self._editable, change)
            case edits.SetForm():
                self._set_form(change)
            case edits.SetEmphasis():
                self._set_emphasis(change)

    def _find(self, anchor: Anchor) -> Block:
        editable = self._editable
        found = editable.as_read.get(anchor.block)
        if found is None or found.box != anchor.box or found.all_text != anchor.text:
            found = find_block(anchor, (editable.as_read[b] for b in editable.on_page.get(anchor.page, ())))
        if found is None:
            raise MisfitError
        return editable.blocks[found.id]

    def _set_kind(self, change: edits.SetKind) -> None:
        blocks = list({block.id: block for block in map(self._find, change.blocks)}.values())
        if not can_be(blocks[0], change.kind):
            raise MisfitError
        rekind(self._editable, blocks, change.kind, change.level)

    def _set_text(self, change: edits.SetText) -> None:
        block = self._find(change.block)
        if block.table:
            raise MisfitError
        if block.kind is Kind.FORMULA:  # which can be corrected only as a whole
            self._editable.put(replace(block, spans=coalesce([Span(change.after, math=True)]), picture=None))
            return
        spans = self._corrected(block.spans, change.before, change.after)
        if block.kind is Kind.UNREAD:
            block = replace(block, kind=Kind.PARAGRAPH, picture=None)
        (end,) = (
            moved_positions(block.text, plain(spans), [len(block.label.rstrip()) - 1])
            if block.label
            else (-1,)
        )
        self._editable.put(marked(replace(block, spans=spans, label=plain(spans)[: end + 1].strip())))

    def _find_table(self, anchor: Anchor, place: Box) -> tuple[Block, Table]:
        """A table that the user made may, in another reading, have grown out of another block."""
        editable = self._editable
        with suppress(MisfitError):
            if (block := self._find(anchor)).table and block.box.holds_center_of(place):
                return block, block.table
        for block in (editable.blocks[name] for name in editable.on_page.get(anchor.page, ())):
            if (
                block.table
                and block.kind is Kind.TABLE
                and USER in editable.deciders.get(block.id, ())
                and block.box.holds_center_of(place)
            ):
                return block, block.table
        raise MisfitError

    def _put_cells(self, block: Block, table: Table, changed: Mapping[Cell, Cell]) -> None:
        slots = {(old.row, old.column): new for old, new in changed.items()}
        cells = tuple(slots.get((cell.row, cell.column), cell) for cell in table.cells)
        self._editable.put(replace(block, table=replace(table, cells=cells)))

    def _set_cell(self, change: edits.SetCell) -> None:
        block, table = self._find_table(change.block, change.box)
        if (cell := find_cell(change, table)) is None:
            raise MisfitError
        spans = self._corrected(cell.spans, change.before, change.after)
        self._put_cells(block, table, {cell: replace(cell, spans=spans)})

    def _set_form(self, change: edits.SetForm) -> None:
        block, table = self._find_table(change.block, change.box)
        own = (
            c for c in table.cells if c.column_span == 1 and c.box.left <= change.box.center_x < c.box.right
        )
        self._put_cells(block, table, {cell: replace(cell, form=change.form) for cell in own})

    def _set_emphasis(self, change: edits.SetEmphasis) -> None:
        if change.box is None:
            block = self._find(change.block)
            self._editable.put(replace(block, spans=self._emphasised(block.spans, change)))
            return
        block, table = self._find_table(change.block, change.box)
        if (cell := next((c for c in table.cells if c.box.holds_center_of(change.box)), None)) is None:
            raise MisfitError
        self._put_cells(block, table, {cell: replace(cell, spans=self._emphasised(cell.spans, change))})

    def _emphasised(self, spans: Spans, change: edits.SetEmphasis) -> Spans:
        spans = closed_up(spans, self._editable.word_breaks)
        start, end = moved_positions(change.text, plain(spans), [change.start, change.end])
        if not (own := sliced(spans, start * bool(change.start), end)):
            raise MisfitError
        marked_spans = (replace(span, **{change.style: change.is_on}) for span in own)  # type: ignore[arg-type]
        return coalesce((*sliced(spans, 0, start * bool(change.start)), *marked_spans, *sliced(spans, end)))

    def _corrected(self, spans: Spans, before: str, after: str) -> Spans:
        spans = closed_up(spans, self._editable.word_breaks)
        if (text := carried_over(before, after, plain(spans))) is None:
            raise MisfitError
        return retyped(spans, text)

    def _divide(self, change: edits.Divide) -> None:
        editable, block = self._editable, self._find(change.block)
        spans = closed_up(block.spans, editable.word_breaks)
        text = plain(spans)
        (cut,) = moved_positions(change.text, text, [change.offset])
        head, tail = text[:cut].rstrip(), text[cut:].lstrip()
        if not (head and tail and is_running_text(block)) or change.new_id in editable.blocks:
            raise MisfitError
        upper, lower = _divided_box(block, cut / len(text))
        kind = Kind.PARAGRAPH if block.kind is Kind.HEADING else block.kind
        rest = replace(
            block,
            id=change.new_id,
            kind=kind,
            box=lower,
            spans=sliced(spans, len(text) - len(tail)),
            label="",
        )
        editable.add(marked(rest), editable.order.index(block.id) + 1)
        self._editable.put(marked(replace(block, box=upper, spans=sliced(spans, 0, len(head)))))
        editable.credit(rest.id, USER)
        if kind is Kind.LIST_ITEM:
            editable.levels[rest.id] = editable.levels.get(block.id, 1)
        if continuation := editable.following.get(block.id):
            editable.join(rest.id, continuation)
        for note in [note for note, referrer in editable.footnotes.items() if block.id in referrer]:
            editable.footnotes[note] += (rest.id,)

    def _move(self, change: edits.Move) -> None:
        editable = self._editable
        moving = editable.chain(self._find(change.block).id)
        neighbour = editable.chain(self._find(change.neighbour).id)[0]
        if neighbour in moving:
            raise MisfitError
        editable.order.remove(moving[0])  # the rest of a chain follows its first block wherever that is
        editable.order.insert(editable.order.index(neighbour) + change.after, moving[0])
        editable.sections.pop(moving[0], None)
        editable.moved |= {
            moving[0],
            *(caption for caption, owner in editable.owners.items() if owner in moving),
        }
        editable.credit(moving[0], USER)

    def _move_sections(self, change: edits.MoveSections) -> None:
        editable, headings = self._editable, {self._find(heading).id for heading in change.headings}
        before = change.before and self._find(change.before).id
        moving: list[str] = []
        staying: list[str] = []
        open_level = None  # of the moving section that we are in
        for block in editable.order:
            if (level := editable.heading_level(block)) and (open_level is None or level <= open_level):
                open_level = level if block in headings else None
            (moving if open_level else staying).append(block)
        if before in moving or not headings <= set(moving):
            raise MisfitError
        place = staying.index(before) if before else len(staying)
        editable.order = staying[:place] + moving + staying[place:]
        editable.moved.update(moving)
        for heading in headings:
            editable.credit(heading, USER)

    def _pair(self, first: Anchor, second: Anchor, joined: bool) -> tuple[Block, Block]:
        """The two blocks. They may be one in this reading, but a join must not make a ring."""
        a, b = self._find(first), self._find(second)
        chain = self._editable.chain(a.id)
        if b.id in chain[: chain.index(a.id)] if joined else a is b:
            raise MisfitError
        return a, b

    def _join_text(self, change: edits.JoinText) -> None:
        editable, (first, second) = self._editable, self._pair(change.first, change.second, change.joined)
        if change.joined and first is not second:
            if not (is_running_text(first) and is_running_text(second)):
                raise MisfitError
            editable.unlink(second.id)
            editable.join(first.id, second.id)
        elif editable.following.get(first.id) == second.id:
            editable.cut_after(first.id)
        editable.credit(first.id, USER)

    def _join_tables(self, change: edits.JoinTables) -> None:
        editable, (upper, lower) = self._editable, self._pair(change.upper, change.lower, change.joined)
        if change.joined:
            if upper is lower or not (lower.table and upper.kind is lower.kind is Kind.TABLE):
                raise MisfitError
            # In another grid, the rows to drop could be data.
            counts = change.repeated_rows or change.cut_columns or change.places
            if counts and change.lower_shape != (lower.table.row_count, lower.table.column_count):
                raise MisfitError
            editable.join(upper.id, lower.id)
            editable.table_joins[lower.id] = TableJoin(
                upper.id, lower.id, USER, change.repeated_rows, change.cut_columns, change.places
            )
        elif editable.following.get(upper.id) == lower.id:
            editable.cut_after(upper.id)
        editable.credit(upper.id, USER)

    def _attach(self, change: edits.Attach) -> None:
        editable = self._editable
        caption = editable.blocks[editable.chain(self._find(change.caption).id)[0]]
        owner = change.owner and self._find(change.owner)
        if not is_running_text(caption) or (owner and owner.kind not in VISUALS):
            raise MisfitError
        if caption.kind not in (Kind.CAPTION, Kind.NOTE):
            rekind(
                self._editable, [editable.blocks[b] for b in editable.chain(caption.id)], Kind.CAPTION, None
            )
        editable.owners.pop(caption.id, None)
        if owner:
            editable.owners[caption.id] = owner.id
        editable.credit(caption.id, USER)

    def _reread(self, change: edits.Reread) -> None:
        editable = self._editable
        present = [editable.blocks[name] for name in editable.on_page.get(change.page, ())]
        if change.page not in editable.on_page or any(
            is_cut_by(block, change.box) or block.id == change.blocks[0].id for block in present
        ):
            raise MisfitError
        displaced = [block for block in present if is_displaced_by(block, change.box)]
        place = min((editable.order.index(b.id) for b in displaced), default=None)
        place = self._place_on_page(change, present) if place is None else place
        for offset, block in enumerate(change.blocks):
            editable.add(block, place + offset)
            editable.credit(block.id, USER)
        self._inherit_links(displaced, change.blocks)
        for block in displaced:
            rekind(self._editable, [block], Kind.LEFT_OUT, None)
        gone = {block.id for block in displaced}
        editable.findings = [f for f in editable.findings if f.block not in gone] + list(change.findings)
        editable.pictures |= change.pictures

    def _place_on_page(self, change: edits.Reread, present: list[Block]) -> int:
        order, box = self._editable.order, change.box
        above = [b for b in present if b.box.center_y < box.center_y and b.kind not in FURNITURE]
        above = [b for b in above if b.box.overlap_x(box) > 0] or above
        if above:
            return order.index(max(above, key=lambda block: block.box.bottom).id) + 1
        blocks = self._editable.blocks
        return next((n for n, name in enumerate(order) if blocks[name].page >= change.page), len(order))

    def _inherit_links(self, old: list[Block], new: tuple[Block, ...]) -> None:
        """What was known of a block's place in the document holds for its new reading."""
        editable, heirs = self._editable, list(new)
        for block in old:
            if (heir := find_block(edits.anchor_of(block), heirs)) is None or block.kind in FURNITURE:
                continue
            if is_running_text(block) and is_running_text(heir):
                editable.blocks[heir.id] = as_kind(heir, block.kind, editable.pages[heir.page])
            elif block.kind is not heir.kind:
                continue
            editable.succeed(block.id, heir.id)
            heirs.remove(heir)

    def _settle(self, change: edits.Settle) -> None:
        """A finding that another reading does not raise needs no settling, so this always fits."""
        try:
            block = self._find(change.block).id if change.block else None
        except MisfitError:
            return
        settled = replace(change.finding, block=block)
        if settled in self._editable.findings:
            self._editable.findings.remove(settled)


def _divided_box(block: Block, share: float) -> tuple[Box, Box]:
    box, lines = block.box, block.style.lines if block.style else 2
    if lines == 1:
        x = round(box.left + share * box.width, 4)
        return box._replace(right=x), box._replace(left=x)
    y = round(box.top + box.height * min(max(round(share * lines), 1), lines - 1) / lines, 4)
    return box._replace(bottom=y), box._replace(top=y)
