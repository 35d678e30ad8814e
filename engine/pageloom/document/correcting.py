"""What each kind of correction does to a galley. None removes a block."""

from dataclasses import replace

from pageloom.document import edits
from pageloom.document.anchors import find_block, find_cell
from pageloom.document.edits import USER, Anchor, Change
from pageloom.document.flow import is_bullet
from pageloom.document.galley import Galley
from pageloom.document.geometry import Box
from pageloom.document.labels import FOOTNOTE_MARKER, LIST_MARKER
from pageloom.document.reading import FURNITURE, VISUALS, Block, Kind
from pageloom.document.retyping import carried_over, moved_positions, retyped
from pageloom.document.structure import TableJoin
from pageloom.document.text import Span, Spans, closed_up, coalesce, plain, sliced


class MisfitError(Exception):
    """The change has no place in this reading. Nothing was changed."""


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
    def __init__(self, galley: Galley) -> None:
        self._galley = galley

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

    def _find(self, anchor: Anchor) -> Block:
        galley = self._galley
        found = galley.as_read.get(anchor.block)
        if found is None or found.box != anchor.box or found.all_text != anchor.text:
            found = find_block(anchor, (galley.as_read[b] for b in galley.on_page.get(anchor.page, ())))
        if found is None:
            raise MisfitError
        return galley.blocks[found.id]

    def _put(self, block: Block) -> None:
        self._galley.blocks[block.id] = block
        self._galley.credit(block.id, USER)

    def _set_kind(self, change: edits.SetKind) -> None:
        blocks = list({block.id: block for block in map(self._find, change.blocks)}.values())
        if not can_be(blocks[0], change.kind):
            raise MisfitError
        self._rekind(blocks, change.kind, change.level)

    def _rekind(self, blocks: list[Block], kind: Kind, level: int | None) -> None:
        galley, names = self._galley, {block.id for block in blocks}
        for block in blocks:
            if galley.preceding.get(block.id) not in names:
                galley.cut_before(block.id)
            if galley.following.get(block.id) not in names:
                galley.cut_after(block.id)
            if block.kind is not kind:
                if not {block.kind, kind} <= {Kind.CAPTION, Kind.NOTE}:
                    galley.unlink(block.id)
                if block.table and kind not in FURNITURE and kind is not Kind.TABLE:
                    galley.table_joins.pop(block.id, None)
                block = _as_kind(block, kind)
            self._put(block)
            galley.levels.pop(block.id, None)
            if kind in (Kind.HEADING, Kind.LIST_ITEM):
                galley.levels[block.id] = level or 1

    def _set_text(self, change: edits.SetText) -> None:
        block = self._find(change.block)
        if block.table:
            raise MisfitError
        if block.kind is Kind.FORMULA:  # which can be corrected only as a whole
            self._put(replace(block, spans=coalesce([Span(change.after, math=True)]), picture=None))
            return
        spans = self._corrected(block.spans, change.before, change.after)
        if block.kind is Kind.UNREAD:
            block = replace(block, kind=Kind.PARAGRAPH, picture=None)
        self._put(_marked(replace(block, spans=spans)))

    def _set_cell(self, change: edits.SetCell) -> None:
        block = self._find(change.block)
        if not block.table or (cell := find_cell(change, block.table)) is None:
            raise MisfitError
        new = replace(cell, spans=self._corrected(cell.spans, change.before, change.after))
        cells = tuple(new if each is cell else each for each in block.table.cells)
        self._put(replace(block, table=replace(block.table, cells=cells)))

    def _corrected(self, spans: Spans, before: str, after: str) -> Spans:
        spans = closed_up(spans, self._galley.word_breaks)
        if (text := carried_over(before, after, plain(spans))) is None:
            raise MisfitError
        return retyped(spans, text)

    def _divide(self, change: edits.Divide) -> None:
        galley, block = self._galley, self._find(change.block)
        spans = closed_up(block.spans, galley.word_breaks)
        text = plain(spans)
        (cut,) = moved_positions(change.text, text, [change.offset])
        head, tail = text[:cut].rstrip(), text[cut:].lstrip()
        if not (head and tail and is_running_text(block)) or change.new_id in galley.blocks:
            raise MisfitError
        upper, lower = _divided_box(block, cut / len(text))
        kind = Kind.PARAGRAPH if block.kind is Kind.HEADING else block.kind
        rest = replace(
            block, id=change.new_id, kind=kind, box=lower, spans=sliced(spans, len(text) - len(tail))
        )
        galley.add(_marked(rest), galley.order.index(block.id) + 1)
        self._put(_marked(replace(block, box=upper, spans=sliced(spans, 0, len(head)))))
        galley.credit(rest.id, USER)
        if kind is Kind.LIST_ITEM:
            galley.levels[rest.id] = galley.levels.get(block.id, 1)
        if continuation := galley.following.get(block.id):
            galley.join(rest.id, continuation)
        for note in [note for note, referrer in galley.footnotes.items() if block.id in referrer]:
            galley.footnotes[note] += (rest.id,)

    def _move(self, change: edits.Move) -> None:
        galley = self._galley
        moving = galley.chain(self._find(change.block).id)
        neighbour = galley.chain(self._find(change.neighbour).id)[0]
        if neighbour in moving:
            raise MisfitError
        galley.order.remove(moving[0])  # the rest of a chain follows its first block wherever that is
        galley.order.insert(galley.order.index(neighbour) + change.after, moving[0])
        galley.sections.pop(moving[0], None)
        galley.credit(moving[0], USER)

    def _move_sections(self, change: edits.MoveSections) -> None:
        galley, headings = self._galley, {self._find(heading).id for heading in change.headings}
        before = change.before and self._find(change.before).id
        moving: list[str] = []
        staying: list[str] = []
        open_level = None  # of the moving section that we are in
        for block in galley.order:
            if (level := galley.heading_level(block)) and (open_level is None or level <= open_level):
                open_level = level if block in headings else None
            (moving if open_level else staying).append(block)
        if before in moving or not headings <= set(moving):
            raise MisfitError
        place = staying.index(before) if before else len(staying)
        galley.order = staying[:place] + moving + staying[place:]
        for heading in headings:
            galley.credit(heading, USER)

    def _pair(self, first: Anchor, second: Anchor, joined: bool) -> tuple[Block, Block]:
        """The two blocks. They may be one in this reading, but a join must not make a ring."""
        a, b = self._find(first), self._find(second)
        chain = self._galley.chain(a.id)
        if b.id in chain[: chain.index(a.id)] if joined else a is b:
            raise MisfitError
        return a, b

    def _join_text(self, change: edits.JoinText) -> None:
        galley, (first, second) = self._galley, self._pair(change.first, change.second, change.joined)
        if change.joined and first is not second:
            if not (is_running_text(first) and is_running_text(second)):
                raise MisfitError
            galley.unlink(second.id)
            galley.join(first.id, second.id)
        elif galley.following.get(first.id) == second.id:
            galley.cut_after(first.id)
        galley.credit(first.id, USER)

    def _join_tables(self, change: edits.JoinTables) -> None:
        galley, (upper, lower) = self._galley, self._pair(change.upper, change.lower, change.joined)
        if change.joined:
            if upper is lower or not (lower.table and upper.kind is lower.kind is Kind.TABLE):
                raise MisfitError
            # In another grid, the rows to drop could be data.
            counts = change.repeated_rows or change.cut_columns
            if counts and change.lower_shape != (lower.table.row_count, lower.table.column_count):
                raise MisfitError
            galley.join(upper.id, lower.id)
            galley.table_joins[lower.id] = TableJoin(
                upper.id, lower.id, USER, change.repeated_rows, change.cut_columns
            )
        elif galley.following.get(upper.id) == lower.id:
            galley.cut_after(upper.id)
        galley.credit(upper.id, USER)

    def _attach(self, change: edits.Attach) -> None:
        galley = self._galley
        caption = galley.blocks[galley.chain(self._find(change.caption).id)[0]]
        owner = change.owner and self._find(change.owner)
        if not is_running_text(caption) or (owner and owner.kind not in VISUALS):
            raise MisfitError
        if caption.kind not in (Kind.CAPTION, Kind.NOTE):
            self._rekind([galley.blocks[b] for b in galley.chain(caption.id)], Kind.CAPTION, None)
        galley.owners.pop(caption.id, None)
        if owner:
            galley.owners[caption.id] = owner.id
        galley.credit(caption.id, USER)

    def _reread(self, change: edits.Reread) -> None:
        galley = self._galley
        present = [galley.blocks[name] for name in galley.on_page.get(change.page, ())]
        if change.page not in galley.on_page or any(
            is_cut_by(block, change.box) or block.id == change.blocks[0].id for block in present
        ):
            raise MisfitError
        displaced = [block for block in present if is_displaced_by(block, change.box)]
        place = min((galley.order.index(b.id) for b in displaced), default=None)
        place = self._place_on_page(change, present) if place is None else place
        for offset, block in enumerate(change.blocks):
            galley.add(block, place + offset)
            galley.credit(block.id, USER)
        self._inherit_links(displaced, change.blocks)
        for block in displaced:
            self._rekind([block], Kind.LEFT_OUT, None)
        gone = {block.id for block in displaced}
        galley.findings = [f for f in galley.findings if f.block not in gone] + list(change.findings)
        galley.pictures |= change.pictures

    def _place_on_page(self, change: edits.Reread, present: list[Block]) -> int:
        order, box = self._galley.order, change.box
        above = [b for b in present if b.box.center_y < box.center_y and b.kind not in FURNITURE]
        above = [b for b in above if b.box.overlap_x(box) > 0] or above
        if above:
            return order.index(max(above, key=lambda block: block.box.bottom).id) + 1
        blocks = self._galley.blocks
        return next((n for n, name in enumerate(order) if blocks[name].page >= change.page), len(order))

    def _inherit_links(self, old: list[Block], new: tuple[Block, ...]) -> None:
        """What was known of a block's place in the document holds for its new reading."""
        galley, heirs = self._galley, list(new)
        for block in old:
            if (heir := find_block(edits.anchor_of(block), heirs)) is None or block.kind in FURNITURE:
                continue
            if is_running_text(block) and is_running_text(heir):
                galley.blocks[heir.id] = _as_kind(heir, block.kind)
            elif block.kind is not heir.kind:
                continue
            galley.succeed(block.id, heir.id)
            heirs.remove(heir)

    def _settle(self, change: edits.Settle) -> None:
        """A doubt that another reading does not raise needs no settling, so this always fits."""
        try:
            block = self._find(change.block).id if change.block else None
        except MisfitError:
            return
        settled = replace(change.finding, block=block)
        if settled in self._galley.findings:
            self._galley.findings.remove(settled)


def _as_kind(block: Block, kind: Kind) -> Block:
    if kind in FURNITURE or kind in VISUALS or not block.all_text:
        return replace(block, kind=kind)
    spans = (Span(block.all_text),) if block.table else block.spans
    if kind is Kind.HEADING and block.marker and is_bullet(block.marker):
        spans = sliced(spans, len(block.text) - len(block.text[len(block.marker) :].lstrip()))
    if Kind.CODE in (kind, block.kind):
        spans = coalesce(replace(span, code=kind is Kind.CODE) for span in spans)
    picture = block.picture if kind is Kind.FORMULA else None
    return _marked(replace(block, kind=kind, spans=spans, table=None, picture=picture))


def _marked(block: Block) -> Block:
    """With the marker that its text starts with now."""
    found = LIST_MARKER.match(block.text) or (
        block.kind is Kind.FOOTNOTE and FOOTNOTE_MARKER.match(block.text)
    )
    kept = block.marker if block.text.startswith(block.marker) else ""
    return replace(block, marker=found[0] if found and len(found[0]) > len(kept) else kept)


def _divided_box(block: Block, share: float) -> tuple[Box, Box]:
    box, lines = block.box, block.look.lines if block.look else 2
    if lines == 1:
        x = round(box.left + share * box.width, 4)
        return box._replace(right=x), box._replace(left=x)
    y = round(box.top + box.height * min(max(round(share * lines), 1), lines - 1) / lines, 4)
    return box._replace(bottom=y), box._replace(top=y)
