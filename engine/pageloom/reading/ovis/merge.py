"""One reading from two: the model's pieces, placed and checked by the built-in reader's blocks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from pageloom.document.findings import Doubt, Finding
from pageloom.document.geometry import Box, union
from pageloom.document.labels import LIST_MARKER
from pageloom.document.reading import FURNITURE, Block, Kind
from pageloom.document.table import Table
from pageloom.document.text import join_lines
from pageloom.reading.builtin.lines import TEXT_LAYER
from pageloom.reading.ovis.align import align
from pageloom.reading.ovis.crosscheck import RESTORED, UNSUPPORTED, crosscheck
from pageloom.reading.ovis.dialect import Piece
from pageloom.reading.ovis.terms import Term, terms_of
from pageloom.reading.ovis.witness import Stretch, Witness

OVIS = "ovis"
CONFIRMED = "ovis/text-layer"

# What the model has no way of saying, so that the built-in reader's word for it stands.
_UNMARKED = FURNITURE | {Kind.CAPTION, Kind.FOOTNOTE, Kind.CONTENTS_ENTRY, Kind.ASIDE, Kind.CODE}


@dataclass
class Entry:
    """A block with the doubts about it. One that keeps its id is the built-in reader's, doubts and all."""

    block: Block
    findings: list[Finding] = field(default_factory=list)
    source: int | None = None  # the index of the built-in block in whose place it stands


@dataclass(frozen=True)
class Merged:
    entries: list[Entry]
    support: float  # the share of the model's text that the built-in reader saw too


def merge(pieces: Sequence[Piece], witness: Witness, page: int, area: Box) -> Merged:
    """`area` is the part of the page that the model saw, and picture boxes are already on the page."""
    terms = [terms_of(piece.parts) for piece in pieces]
    seen: dict[int | None, list[int]] = defaultdict(list)
    for number, owner in enumerate(align(pieces, terms, witness)):
        seen[owner].append(number)
    entries: list[Entry] = []
    for index, piece in enumerate(pieces):
        if seen[index]:
            made = _placed(piece, terms[index], seen[index], witness)
        else:
            made = [
                Entry(
                    Block(
                        "",
                        page,
                        piece.kind,
                        piece.box or area,
                        OVIS,
                        piece.spans,
                        piece.table,
                        box_estimated=not piece.box,
                    )
                )
            ]
        if piece.has_broken_formula:
            made[0].findings.append(
                Finding(Doubt.BROKEN_FORMULA, "The braces of a formula here do not match.")
            )
        entries += made
    left = _leftovers(witness, seen[None])
    left = _settle_pictures(entries, left)
    left = _settle_unplaced(entries, left, witness, area)
    for entry in left:
        earlier = [
            n
            for n, other in enumerate(entries)
            if other.source is not None and other.source <= (entry.source or 0)
        ]
        entries.insert(max(earlier, key=lambda n: (entries[n].source, n), default=-1) + 1, entry)
    supported = sum(len(own) for index, own in enumerate(terms) if seen[index])
    return Merged([_with_cells_placed(entry) for entry in entries], supported / max(sum(map(len, terms)), 1))


def _placed(piece: Piece, terms: list[Term], seen: list[int], witness: Witness) -> list[Entry]:
    stretches = witness.stretches(seen)
    excerpts = [witness.excerpt(stretch) for stretch in stretches]
    main, source = max(zip(excerpts, stretches, strict=True), key=lambda pair: pair[1].end - pair[1].first)
    trusted = all(block.reader == TEXT_LAYER for block in excerpts)
    verdict = crosscheck(piece.parts, terms, seen, witness, trusted)
    has_maths = any(span.math for part in piece.parts for span in part)
    whole_table = main.table if len(excerpts) == 1 else None
    if trusted and not has_maths and not verdict.has_addition:
        # The layer itself is used where it can be, since it also has the styles, links and punctuation.
        same_grid = (
            piece.table and whole_table and (verdict.missing or _shape(piece.table) == _shape(whole_table))
        )
        if not piece.table or same_grid:
            entries = [
                Entry(
                    _kinded(replace(block, id="", reader=CONFIRMED), piece, len(excerpts) == 1),
                    source=stretch.block,
                )
                for block, stretch in zip(excerpts, stretches, strict=True)
            ]
            entries[0].findings += verdict.findings + [_restoration(verdict.missing, witness)] * bool(
                verdict.missing
            )
            return entries
    block = replace(
        main,
        id="",
        reader=OVIS,
        box=_box_of(excerpts, main),
        picture=None,
        spans=verdict.parts[0],
        table=None,
    )
    if block.look and excerpts[0].look and excerpts[-1].look:
        lines = sum(each.look.lines for each in excerpts if each.look)
        block = replace(
            block,
            look=replace(
                block.look, lines=lines, indent=excerpts[0].look.indent, room=excerpts[-1].look.room
            ),
        )
    if piece.table:
        cells = [
            replace(cell, spans=spans) for cell, spans in zip(piece.table.cells, verdict.parts, strict=True)
        ]
        if whole_table and _shape(piece.table) == _shape(whole_table):
            cells = [
                replace(cell, box=known.box, page=known.page)
                for cell, known in zip(cells, whole_table.cells, strict=True)
            ]
        block = replace(block, spans=(), table=replace(piece.table, cells=tuple(cells)))
    entries = [Entry(_kinded(block, piece, True), verdict.findings, source.block)]
    if verdict.missing:
        rest = replace(
            block,
            kind=Kind.PARAGRAPH,
            reader=main.reader,
            spans=witness.spans(verdict.missing),
            table=None,
            marker="",
        )
        entries.append(Entry(rest, [_restoration(verdict.missing, witness)], source.block))
    return entries


def _restoration(terms: Sequence[int], witness: Witness) -> Finding:
    return Finding(
        Doubt.TEXT_RESTORED, RESTORED, readings=("".join(span.text for span in witness.spans(terms)), "")
    )


def _shape(table: Table) -> list[tuple[int, int, int, int]]:
    return [(cell.row, cell.column, cell.row_span, cell.column_span) for cell in table.cells]


def _box_of(excerpts: list[Block], main: Block) -> Box:
    """Around all of them, unless they lie far apart, as in two columns."""
    around = union(block.box for block in excerpts)
    return around if around.area < 2.5 * sum(block.box.area for block in excerpts) or main.table else main.box


def _kinded(block: Block, piece: Piece, is_whole_piece: bool) -> Block:
    """The kind from whichever reader can know it. `block` comes with the built-in reader's."""
    known = block.kind
    if block.table or (piece.kind in (Kind.FORMULA, Kind.CODE) and block.reader == OVIS):
        kind = piece.kind if piece.table or not block.table else Kind.TABLE
    elif known in _UNMARKED and not (piece.kind is Kind.HEADING and known in (Kind.CODE, Kind.ASIDE)):
        kind = known
    elif known is Kind.FORMULA:  # the model takes some formulas for headings
        kind = Kind.PARAGRAPH
    elif (
        known is Kind.HEADING
        or (known is Kind.LIST_ITEM and piece.kind is Kind.PARAGRAPH)
        or not is_whole_piece
    ):
        kind = known if known not in (Kind.TABLE, Kind.FIGURE) else Kind.PARAGRAPH
    else:
        kind = piece.kind if piece.kind is not Kind.FORMULA else Kind.PARAGRAPH
    found = LIST_MARKER.match(block.text) if kind in (Kind.LIST_ITEM, Kind.HEADING) else None
    marker = found[0] if found else block.marker if block.text.startswith(block.marker) else ""
    return replace(block, kind=kind, marker=marker, picture=None)


def _leftovers(witness: Witness, unclaimed: list[int]) -> list[Entry]:
    """The built-in blocks, or parts of them, for which the model has no text."""
    by_block: dict[int, list[Stretch]] = defaultdict(list)
    for stretch in witness.stretches(unclaimed):
        by_block[stretch.block].append(stretch)
    left = []
    for index, block in enumerate(witness.blocks):
        stretches = by_block[index]
        if block.kind is Kind.FIGURE or witness.starts[index] == witness.starts[index + 1]:
            if block.picture or block.table:
                spans = witness.spans([n for stretch in stretches for n in range(stretch.first, stretch.end)])
                left.append(Entry(replace(block, spans=spans), source=index))
            continue
        for stretch in stretches:
            part = witness.excerpt(stretch)
            if not witness.is_whole(stretch):
                part = replace(
                    part, id="", kind=Kind.PARAGRAPH if block.table or block.picture else block.kind
                )
            findings = (
                [] if block.kind in FURNITURE else [_restoration(range(stretch.first, stretch.end), witness)]
            )
            left.append(Entry(part, findings, index))
    return left


def _settle_pictures(entries: list[Entry], left: list[Entry]) -> list[Entry]:
    """The model's pictures replace the built-in reader's, and hold the labels that it rightly left out."""
    pictures = [entry for entry in entries if entry.block.kind is Kind.FIGURE]
    remaining = []
    for entry in left:
        box = entry.block.box
        covered = sum(box.share_in(picture.block.box.grown(0.01)) for picture in pictures)
        is_label = (
            entry.block.kind not in (Kind.TABLE, Kind.CAPTION, Kind.UNREAD) and len(entry.block.text) < 80
        )
        if covered > 0.6 and (entry.block.kind is Kind.FIGURE or is_label):
            owner = max(pictures, key=lambda picture: box.share_in(picture.block.box))
            owner.block = replace(owner.block, spans=join_lines(owner.block.spans, entry.block.spans))
            owner.source = entry.source
        else:
            remaining.append(entry)
    return remaining


def _settle_unplaced(entries: list[Entry], left: list[Entry], witness: Witness, area: Box) -> list[Entry]:
    """Give a box to each run of pieces that matched nothing, from what lies between their neighbours."""
    for is_unplaced, group in groupby(enumerate(entries), key=lambda pair: pair[1].block.box_estimated):
        numbers = [number for number, _ in group]
        if not is_unplaced:
            continue
        run, above, below = (
            entries[numbers[0] : numbers[-1] + 1],
            entries[: numbers[0]],
            entries[numbers[-1] + 1 :],
        )
        after = next((e.source for e in reversed(above) if e.source is not None), -1)
        before = next(
            (e.source for e in below if e.source is not None and e.source > after), len(witness.blocks)
        )
        # Where the built-in reader saw something that it could not read, this is its reading.
        hidden = [
            e
            for e in left
            if after < (e.source or 0) < before and e.block.kind in (Kind.UNREAD, Kind.FORMULA)
        ]
        if hidden:
            box = union(entry.block.box for entry in hidden)
            left = [entry for entry in left if not any(entry is other for other in hidden)]
        else:
            box = _gap(above[-1].block.box if above else None, below[0].block.box if below else None, area)
        for number, entry in enumerate(run):
            top, bottom = (box.top + box.height * share / len(run) for share in (number, number + 1))
            exact = len(hidden) == len(run)
            place = hidden[number].block.box if exact else box._replace(top=top, bottom=bottom)
            entry.block = replace(entry.block, box=place, box_estimated=not exact)
            entry.source = hidden[0].source if hidden else None
            if any(map(str.isalnum, entry.block.text)) or entry.block.table:
                message = (
                    "Only the model could read this, so it was not cross-checked." if hidden else UNSUPPORTED
                )
                entry.findings.append(
                    Finding(Doubt.UNSUPPORTED_TEXT, message, readings=(entry.block.text, ""))
                )
    return left


def _gap(above: Box | None, below: Box | None, area: Box) -> Box:
    beside = above or below or area
    top = min(above.bottom if above else area.top, 0.98)
    bottom = below.top if below and below.top > top else area.bottom if not below else top
    return Box(beside.left, top, beside.right, max(bottom, top + 0.02))


def _with_cells_placed(entry: Entry) -> Entry:
    """Cells that have no box of their own get an even share of the table's."""
    block, table = entry.block, entry.block.table
    if table and not table.cells[0].page:
        x, y = block.box.left, block.box.top
        width, height = block.box.width / table.column_count, block.box.height / table.row_count
        cells = tuple(
            replace(
                c,
                page=block.page,
                box=Box(
                    x + c.column * width,
                    y + c.row * height,
                    x + (c.column + c.column_span) * width,
                    y + (c.row + c.row_span) * height,
                ).clipped(block.box),
            )
            for c in table.cells
        )
        entry.block = replace(block, table=replace(table, cells=cells))
    return entry
