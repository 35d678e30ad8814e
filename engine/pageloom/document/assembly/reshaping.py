"""Makes one table, or plain text, of what stands in a box."""

from dataclasses import replace

from pageloom.document.assembly.carving import Part, carved
from pageloom.document.assembly.editable_blocks import EditableBlocks, MisfitError
from pageloom.document.assembly.kinds import marked, rekind
from pageloom.document.assembly.regridding import regridded
from pageloom.document.model.edits import USER, GridLines, Reshape
from pageloom.document.model.findings import FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.structure import TableJoin
from pageloom.document.model.table import Table, repeated_rows


def parts_in(editable: EditableBlocks, page: int, box: Box) -> list[list[Part]]:
    """For each block that the box takes some of."""
    blocks = (editable.blocks[name] for name in editable.on_page.get(page, ()))
    return [parts for block in blocks if (parts := carved(block, box, editable.pages[page]))]


def reshape(editable: EditableBlocks, change: Reshape) -> None:
    found = parts_in(editable, change.page, change.box)
    if not found or any(name.startswith(change.new_id) for name in editable.on_page[change.page]):
        raise MisfitError
    touched, inside = {parts[0].block.id for parts in found}, list[Block]()
    for number, parts in enumerate(found):
        names = _divide(editable, [part.block for part in parts], f"{change.new_id}-{number}")
        inside += [editable.blocks[name] for name, part in zip(names, parts, strict=True) if part.is_inside]
    editable.findings = [
        finding
        for finding in editable.findings
        if not (
            finding.kind is FindingKind.DOUBTFUL_STRUCTURE
            and finding.block in touched
            and _is_answered(finding.box, change.box)
        )
    ]
    if change.grid:
        _make_table(editable, sorted(inside, key=lambda block: editable.order.index(block.id)), change.grid)
    else:
        for block in inside:
            rekind(editable, [block], Kind.PARAGRAPH, None)


def _is_answered(doubt: Box | None, reshaped: Box) -> bool:
    return doubt is None or reshaped.holds_center_of(doubt)


def _divide(editable: EditableBlocks, parts: list[Block], stem: str) -> list[str]:
    """The first keeps the block's id, and the last takes over what follows it. Returns their ids."""
    first = parts[0].id
    names = [first, *(f"{stem}-{number}" for number in range(1, len(parts)))]
    following, place = editable.following.get(first), editable.order.index(first)
    join = editable.table_joins.get(following or "")
    editable.put(parts[0])
    for offset, (name, part) in enumerate(zip(names[1:], parts[1:], strict=True), 1):
        editable.add(
            marked(replace(part, id=name, kind=Kind.PARAGRAPH if part.kind is Kind.HEADING else part.kind)),
            place + offset,
        )
        editable.credit(name, USER)
        _share_footnotes(editable, first, name)
    if following and names[1:]:
        _go_on(editable, names[-1], following, join)
    if names[1:]:
        _renew_join(editable, first)
    return names


def _go_on(editable: EditableBlocks, upper: str, lower: str, join: TableJoin | None) -> None:
    editable.join(upper, lower)
    if join:
        editable.table_joins[lower] = replace(join, upper=upper, cut_columns=(), places=())
        _renew_join(editable, lower)


def _share_footnotes(editable: EditableBlocks, old: str, new: str) -> None:
    for note in [
        note for note, referrers in editable.footnotes.items() if old in referrers and new not in referrers
    ]:
        editable.footnotes[note] += (new,)


def _make_table(editable: EditableBlocks, blocks: list[Block], grid: GridLines) -> None:
    host = next((block for block in blocks if block.table), blocks[0])
    table, last = regridded(blocks, grid, editable.pages[host.page]), [b for b in blocks if b.table][-1:]
    following = editable.following.get(last[0].id) if last else None
    join = editable.table_joins.get(following or "")
    if host.kind is not Kind.TABLE:
        editable.cut_before(host.id)
        editable.cut_after(host.id)
        editable.unlink(host.id)
        editable.levels.pop(host.id, None)
    for block in (block for block in blocks if block is not host):
        editable.owners = {
            caption: host.id if owner == block.id else owner for caption, owner in editable.owners.items()
        }
        editable.findings = [
            replace(f, block=host.id) if f.block == block.id else f for f in editable.findings
        ]
        _share_footnotes(editable, block.id, host.id)
        rekind(editable, [_emptied(block)], Kind.LEFT_OUT, None)
    scanned = tuple(line for block in blocks for line in block.scanned_lines)
    editable.put(replace(_emptied(host), kind=Kind.TABLE, table=table, box=grid.box, scanned_lines=scanned))
    if join and following and editable.blocks[following].kind is Kind.TABLE and following != host.id:
        is_same = last[0] is host and host.table and _shape(host.table)[1] == table.column_count
        editable.join(host.id, following)
        editable.table_joins[following] = (
            join if is_same else replace(join, upper=host.id, cut_columns=(), places=())
        )
    if host.table and _shape(host.table) != _shape(table) and (own := editable.table_joins.get(host.id)):
        places = own.places if host.table.column_count == table.column_count else ()
        editable.table_joins[host.id] = replace(
            own,
            cut_columns=own.cut_columns if host.table.column_count == table.column_count else (),
            places=places,
        )
    _renew_join(editable, host.id)


def _shape(table: Table) -> tuple[int, int]:
    return table.row_count, table.column_count


def _emptied(block: Block) -> Block:
    return replace(
        block,
        spans=(),
        table=None,
        picture=None,
        bare_picture=None,
        marker="",
        label="",
        lines=(),
        scanned_lines=(),
    )


def _renew_join(editable: EditableBlocks, lower: str) -> None:
    """The rows that were dropped as a repeated header may be others now, and must not be data."""
    join = editable.table_joins.get(lower)
    head, table = (editable.blocks[name].table for name in (editable.chain(lower)[0], lower))
    if join and join.repeated_rows and head and table:
        editable.table_joins[lower] = replace(join, repeated_rows=repeated_rows(head, table))
