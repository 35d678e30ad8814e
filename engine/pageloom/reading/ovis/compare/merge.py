"""One reading from two: the model's pieces, placed and checked by the built-in reader's blocks."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.labels import LIST_MARKER
from pageloom.document.model.reading import FURNITURE, Block, Kind
from pageloom.document.model.table import Table
from pageloom.messages import Code
from pageloom.reading.builtin.lines import TEXT_LAYER
from pageloom.reading.builtin.text_layer.glyphs import UNKNOWN
from pageloom.reading.ovis.compare.align import align
from pageloom.reading.ovis.compare.crosscheck import CrossCheck, restoration
from pageloom.reading.ovis.compare.merged_block import MergedBlock
from pageloom.reading.ovis.compare.reference_text import ReferenceText
from pageloom.reading.ovis.compare.terms import Term, terms_of
from pageloom.reading.ovis.compare.unmatched import settle_unmatched
from pageloom.reading.ovis.parse.dialect import Piece

OVIS = "ovis"
CONFIRMED = "ovis/text-layer"

# What the model has no way of saying, so that the built-in reader's word for it stands.
_UNMARKED = FURNITURE | {Kind.CAPTION, Kind.FOOTNOTE, Kind.CONTENTS_ENTRY, Kind.ASIDE, Kind.CODE}


@dataclass(frozen=True)
class Merged:
    entries: list[MergedBlock]
    support: float  # the share of the model's text that the built-in reader saw too


def merge(pieces: Sequence[Piece], reference: ReferenceText, page: int, area: Box) -> Merged:
    """`area` is the part of the page that the model saw, and picture boxes are already on the page."""
    terms = [terms_of(piece.parts) for piece in pieces]
    seen: dict[int | None, list[int]] = defaultdict(list)
    for number, owner in enumerate(align(pieces, terms, reference)):
        seen[owner].append(number)
    entries: list[MergedBlock] = []
    for index, piece in enumerate(pieces):
        if seen[index]:
            made = _placed(piece, terms[index], seen[index], reference)
        else:
            made = [
                MergedBlock(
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
            made[0].findings.append(Finding(FindingKind.BROKEN_FORMULA, Code.BRACES_UNMATCHED()))
        entries += [replace(entry, piece=index) for entry in made]
    settle_unmatched(entries, reference, seen[None], area)
    supported = sum(len(own) for index, own in enumerate(terms) if seen[index])
    return Merged([_with_cells_placed(entry) for entry in entries], supported / max(sum(map(len, terms)), 1))


def _placed(piece: Piece, terms: list[Term], seen: list[int], reference: ReferenceText) -> list[MergedBlock]:
    stretches = reference.stretches(seen)
    excerpts = [reference.excerpt(stretch) for stretch in stretches]
    main, source = max(zip(excerpts, stretches, strict=True), key=lambda pair: pair[1].end - pair[1].first)
    trusted = all(block.reader == TEXT_LAYER and UNKNOWN not in block.text for block in excerpts)
    known_grid = main.table if len(excerpts) == 1 else None
    same_grid = bool(piece.table and known_grid and _shape(piece.table) == _shape(known_grid))
    check = CrossCheck(piece.parts, terms, reference, trusted)
    check.compare(seen, other_grid=bool(piece.table) and not same_grid)
    restored = [restoration(reference.spans(check.missing))] if check.missing else []
    adds_something = check.has_addition or any(span.math for part in piece.parts for span in part)
    if trusted and not adds_something and (not piece.table or same_grid or (known_grid and check.missing)):
        # The layer itself is used where it can be, since it also has the styles, links and punctuation.
        entries = [
            MergedBlock(
                _kinded(replace(block, id="", reader=CONFIRMED), piece, len(excerpts) == 1),
                source=stretch.block,
            )
            for block, stretch in zip(excerpts, stretches, strict=True)
        ]
        entries[0].findings += check.findings + restored
        return entries
    block = replace(
        _spanning(excerpts, main), id="", reader=OVIS, picture=None, spans=check.parts[0], table=None
    )
    if piece.table:
        places = known_grid.cells if known_grid and same_grid else piece.table.cells
        cells = tuple(replace(cell, spans=spans) for cell, spans in zip(places, check.parts, strict=True))
        block = replace(block, spans=(), table=replace(piece.table, cells=cells))
    entries = [MergedBlock(_kinded(block, piece, True), check.findings, source.block)]
    if check.missing:
        rest = Block("", block.page, Kind.PARAGRAPH, block.box, main.reader, reference.spans(check.missing))
        entries.append(MergedBlock(rest, restored, source.block))
    return entries


def _shape(table: Table) -> list[tuple[int, int, int, int]]:
    return [(cell.row, cell.column, cell.row_span, cell.column_span) for cell in table.cells]


def _spanning(excerpts: list[Block], main: Block) -> Block:
    """The main one, with the box and the lines of all unless they lie far apart, as in two columns."""
    around = union(block.box for block in excerpts)
    styles = [block.style for block in excerpts if block.style]
    style = main.style and replace(
        main.style, lines=sum(each.lines for each in styles), indent=styles[0].indent, room=styles[-1].room
    )
    is_compact = around.area < 2.5 * sum(block.box.area for block in excerpts)
    if not (is_compact or main.table):
        return replace(main, style=style)
    return replace(
        main, box=around, style=style, lines=tuple(line for each in excerpts for line in each.lines)
    )


def _kinded(block: Block, piece: Piece, is_whole_piece: bool) -> Block:
    """The kind from whichever reader can know it. `block` comes with the built-in reader's."""
    known = block.kind
    if block.table or (piece.kind in (Kind.FORMULA, Kind.CODE) and block.reader == OVIS):
        kind = Kind.TABLE if block.table else piece.kind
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


def _with_cells_placed(entry: MergedBlock) -> MergedBlock:
    block, table = entry.block, entry.block.table
    if table and not table.cells[0].page:
        entry.block = replace(block, table=table.spread_over(block.page, block.box))
    return entry
