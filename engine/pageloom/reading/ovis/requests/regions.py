"""Which parts of a page the model is shown."""

from collections.abc import Sequence
from dataclasses import dataclass

from pageloom.document.model.findings import FindingKind
from pageloom.document.model.geometry import WHOLE_PAGE, Box, union
from pageloom.document.model.reading import Block, Kind, PageReading
from pageloom.reading.builtin.lines import OCR
from pageloom.reading.ovis.auditing import FAILURES

_FINDING_KINDS = (
    FindingKind.LOW_CONFIDENCE,
    FindingKind.UNREADABLE_TEXT,
    FindingKind.UNKNOWN_CHARACTERS,
    FindingKind.READERS_DISAGREE,
    *FAILURES,
)
_INTRUDING = 0.3  # of a block, in a region that it is no part of
_MARGIN = 0.004
_MOST_REGIONS = 8  # beyond which the whole page is cheaper


@dataclass(frozen=True)
class Region:
    box: Box
    blocks: tuple[Block, ...]  # in the order of the built-in reading


def regions_in_need(reading: PageReading, whole: Region) -> list[Region]:
    """Formulas, hard tables, what cannot be read, and what the reader or the audit doubts."""
    doubts = [finding for finding in reading.findings if finding.kind in _FINDING_KINDS]
    doubted = {finding.block for finding in doubts}
    needy = [b for b in reading.blocks if b.id in doubted or b.kind is Kind.FORMULA or _is_hard_table(b)]
    places = [_place_of(f.box, f.block, reading.blocks) for f in doubts if f.box and f.kind in FAILURES]
    if not any(block.text or block.table for block in reading.blocks) and (places or not needy):
        return [whole]  # a scan in which the OCR found no text at all may be handwritten
    regions = _united([*(_region([block]) for block in needy), *places], reading.blocks)
    shown = [block for region in regions for block in region.blocks]
    most = sum(block.box.area for block in shown) > 0.5 * sum(block.box.area for block in reading.blocks)
    overlap = any(
        o.box.share_in(r.box) > _INTRUDING
        for r in regions
        for o in reading.blocks
        if o not in r.blocks and o.text
    )
    return [whole] if len(regions) > _MOST_REGIONS or (most and len(shown) > 1) or overlap else regions


def _place_of(box: Box, name: str | None, blocks: Sequence[Block]) -> Region:
    """Print that is in no block is shown with the nearest, so that its reading has a place in the order."""
    within = [block for block in blocks if block.id == name or block.box.share_in(box) > _INTRUDING]
    return _region(within or sorted(blocks, key=lambda block: box.distance(block.box))[:1], box)


def _united(regions: Sequence[Region], blocks: Sequence[Block]) -> list[Region]:
    """So that no block is read twice."""
    apart: list[Region] = []
    for region in regions:
        names = {block.id for block in region.blocks}
        touching = [other for other in apart if any(block.id in names for block in other.blocks)]
        names |= {block.id for other in touching for block in other.blocks}
        box = union(each.box for each in (region, *touching))
        apart = [other for other in apart if other not in touching]
        apart.append(Region(box, tuple(block for block in blocks if block.id in names)))
    return apart


def split(region: Region) -> list[Region]:
    """Smaller regions of whole blocks, each within one column."""
    groups: list[list[Block]] = []
    for block in region.blocks:
        around = union(each.box for each in (*groups[-1], block)) if groups else WHOLE_PAGE
        others = (
            other for other in region.blocks if groups and other is not block and other not in groups[-1]
        )
        if groups and around.height < 0.35 and not any(other.box.share_in(around) > 0.1 for other in others):
            groups[-1].append(block)
        else:
            groups.append([block])
    return [_region(group) for group in groups] if len(groups) > 1 else []


def _region(blocks: Sequence[Block], *also: Box) -> Region:
    box = union([*(block.box for block in blocks), *also])
    return Region(box.grown(_MARGIN).clipped(WHOLE_PAGE), tuple(blocks))


def _is_hard_table(block: Block) -> bool:
    """Spans on a scan, or a grid so sparse and full of spans that it is probably wrong."""
    if block.table is None:
        return False
    cells = block.table.cells
    spanning = sum(cell.row_span * cell.column_span > 1 for cell in cells) / len(cells)
    empty = sum(not cell.spans for cell in cells) / len(cells)
    return spanning > 0 if block.reader == OCR else spanning > 0.15 and empty > 0.3
