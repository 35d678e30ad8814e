"""What the audit would say of some decisions, before they are taken."""

from collections.abc import Sequence
from pathlib import Path

from pageloom.audit.arithmetic.checking import check_arithmetic
from pageloom.audit.tree import join_findings, unlike_ranks
from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.reading import PageReading
from pageloom.document.model.structure import Structure, TableJoin
from pageloom.document.model.tree import Document, Origin
from pageloom.structure.context import Context
from pageloom.structure.headings.deciding import Headings


def unlike_headings(context: Context, headings: Headings) -> list[tuple[str, str]]:
    """The pairs of blocks that should have one rank, and have not."""
    levels, joins, demoted = tuple(headings.levels), tuple(headings.joins), tuple(headings.demoted)
    document = _tree(context, Structure("", relabels=demoted, heading_levels=levels, text_joins=joins))
    return [(odd.id, like.id) for odd, like in unlike_ranks(document)]


def failing_tables(context: Context, joins: Sequence[TableJoin]) -> set[str]:
    """All parts of each table whose joins or sums do not hold."""
    document = _tree(context, Structure("", table_joins=tuple(joins)))
    wrong_sums = {finding.block for finding in check_arithmetic(document)[1]}
    return {
        part.id
        for node in document.walk()
        if node.table and (any(join_findings(node)) or any(block.id in wrong_sums for block in node.blocks))
        for part in node.blocks
    }


def _tree(context: Context, structure: Structure) -> Document:
    readings = [PageReading(page, tuple(context.by_page[number])) for number, page in context.pages.items()]
    return assemble(Origin(Path(), ""), readings, structure)
