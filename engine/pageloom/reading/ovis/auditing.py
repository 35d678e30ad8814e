"""What the audit says of a reading decides where the model is asked, and whether it is believed."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from pageloom.audit.arithmetic.checking import check_arithmetic
from pageloom.audit.page import audit_page
from pageloom.audit.tree import unlike_ranks
from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import Block, Kind, PageReading
from pageloom.document.model.structure import Level, Structure
from pageloom.document.model.table import Table
from pageloom.document.model.tree import Document, Origin
from pageloom.messages import Code
from pageloom.reading.builtin.lines import OCR
from pageloom.sources.page import PageView

FAILURES = (
    FindingKind.TEXT_MISSING,
    FindingKind.TEXT_ADDED,
    FindingKind.DOUBTFUL_STRUCTURE,
    FindingKind.WRONG_ARITHMETIC,
)
_COVERED = 0.5  # of a box


def with_audit(reading: PageReading, view: PageView) -> PageReading:
    """A sum in a text layer is left out: no reader may change its digits."""
    audited, scanned = audit_page(reading, view), {b.id for b in reading.blocks if b.reader == OCR}
    sums = check_arithmetic(_alone(reading))[1] if scanned else []
    return replace(audited, findings=(*audited.findings, *(each for each in sums if each.block in scanned)))


def worse_blocks(
    suspects: Sequence[Block], merged: PageReading, builtin: PageReading, view: PageView
) -> set[str]:
    """Those of the model's tables and headings that fail where the built-in reader's text passes."""
    failing = _failing(suspects, merged, view)
    excused = _failing(builtin.blocks, builtin, view) if failing else set()
    return {
        block.id
        for block in suspects
        if block.id in failing
        and (rivals := blocks_under(block, builtin.blocks))
        and not any(rival.id in excused or rival.picture for rival in rivals)
    }


def grid_findings(suspects: Sequence[Block], builtin: PageReading, view: PageView) -> list[Finding]:
    """The model's cells have no boxes, so the audit misses some faults. Two sound grids should agree."""
    pairs = [
        (block, rival)
        for block in suspects
        for rival in blocks_under(block, builtin.blocks)
        if block.table and rival.table and _filled_cells(block.table) != _filled_cells(rival.table)
    ]
    excused = _failing(builtin.blocks, builtin, view) if pairs else set()
    differing = dict.fromkeys(block.id for block, rival in pairs if rival.id not in excused)
    return [
        Finding(FindingKind.DOUBTFUL_STRUCTURE, Code.GRIDS_DIFFER(), builtin.page.number, name)
        for name in differing
    ]


def _filled_cells(table: Table) -> list[int]:
    """How many in each row that has any."""
    return list(filter(None, (sum(bool(cell.text) for cell in row) for row in table.rows())))


def blocks_under(block: Block, others: Sequence[Block]) -> list[Block]:
    return [o for o in others if max(o.box.share_in(block.box), block.box.share_in(o.box)) > _COVERED]


def _failing(blocks: Sequence[Block], reading: PageReading, view: PageView) -> set[str]:
    document = _alone(reading)
    findings = [*audit_page(reading, view).findings, *check_arithmetic(document)[1]]
    unlike = {node.id for pair in unlike_ranks(document) for node in pair}
    failures = [finding for finding in findings if finding.kind in FAILURES]
    return {b.id for b in blocks if b.id in unlike or any(_concerns(finding, b) for finding in failures)}


def _concerns(finding: Finding, block: Block) -> bool:
    return finding.block == block.id or bool(finding.box and block.box.share_in(finding.box) > _COVERED)


def _alone(reading: PageReading) -> Document:
    levels = tuple(Level(block.id, 1, "") for block in reading.blocks if block.kind is Kind.HEADING)
    return assemble(Origin(Path(), ""), [reading], Structure("", heading_levels=levels))
