"""What only the whole tree shows: what was left out, joins, and the ranks of headings."""

import re
from bisect import bisect
from collections import defaultdict
from collections.abc import Iterator
from itertools import pairwise

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import union
from pageloom.document.model.numbering import number_of
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.table import Table
from pageloom.document.model.text import is_number, squeeze
from pageloom.document.model.tree import Document, Node
from pageloom.messages import Code

_LONG_NUMBER = re.compile(r"\d+(?:[.,]\d+)+|\d{5,}")
_NUMBERED = re.compile(r"(\D{0,12}?)((?:\d{1,3}\.)*)(\d{1,3})(\.?)\s")
_OTHER_SIZE = 1.12  # times: more than two estimates of one size differ by
_LONGEST_QUOTE = 60  # characters


def left_out_findings(document: Document) -> Iterator[Finding]:
    """A page number or a running title may go, but not an amount or a reference that stands nowhere else."""
    lines = [
        (block, _LONG_NUMBER.findall(block.all_text))
        for node in document.furniture
        if node.kind in (Kind.HEADER, Kind.FOOTER, Kind.PAGE_NUMBER)
        for block in node.blocks
    ]
    said = (
        squeeze(" ".join(block.all_text for node in document.walk() for block in node.blocks))
        if any(numbers for _, numbers in lines)
        else ""
    )
    for block, numbers in lines:
        if lost := [number for number in numbers if squeeze(number) not in said]:
            said += squeeze("".join(lost))
            yield Finding(
                FindingKind.TEXT_MISSING, Code.MARGIN_LEFT_OUT(), block.page, block.id, (block.all_text,)
            )


def join_findings(node: Node) -> Iterator[Finding]:
    """Of a table that was joined from parts."""
    parts = [(block, block.table) for block in node.blocks if block.table]
    if len(parts) < 2 or node.table is None:
        return
    merged = squeeze("".join(cell.text for cell in node.table.cells))
    for (_, upper), (block, lower) in pairwise(parts):
        if any(squeeze(closed) not in merged for cell in lower.rows()[0] for closed in cell.text.split()):
            yield Finding(
                FindingKind.TEXT_MISSING,
                Code.ROW_LEFT_OUT(),
                block.page,
                block.id,
                box=union(cell.box for cell in lower.rows()[0]),
            )
        above, below = _column_kinds(upper), _column_kinds(lower)
        clashes = sum(above[column] != below[column] for column in above.keys() & below.keys())
        if clashes > 1 or (clashes and upper.column_count != lower.column_count):
            yield Finding(FindingKind.DOUBTFUL_STRUCTURE, Code.COLUMNS_SHIFT(), block.page, block.id)


def _column_kinds(table: Table) -> dict[int, bool]:
    """Whether each holds numbers, where that is clear."""
    columns: dict[int, list[bool]] = defaultdict(list)
    for cell in table.cells:
        if cell.row >= max(table.header_rows, 1) and cell.column_span == 1 and len(squeeze(cell.text)) > 0:
            columns[cell.column].append(is_number(cell.text))
    return {column: kinds[0] for column, kinds in columns.items() if len(kinds) > 1 and len(set(kinds)) == 1}


def rank_findings(document: Document) -> Iterator[Finding]:
    for odd, like in unlike_ranks(document):
        message = Code.UNLIKE_RANK(heading=like.text[:_LONGEST_QUOTE])
        yield Finding(FindingKind.DOUBTFUL_STRUCTURE, message, odd.blocks[0].page, odd.id)


def unlike_ranks(document: Document) -> Iterator[tuple[Node, Node]]:
    """Two that are numbered one after the other and set alike should have one rank. The odd one is first."""
    latest: dict[tuple[object, ...], tuple[int, Node]] = {}
    flagged: set[str] = set()
    for node in document.walk():
        block, style = node.blocks[0], node.blocks[0].style
        found = (
            _NUMBERED.match(block.text)
            if node.kind in (Kind.HEADING, Kind.LIST_ITEM, Kind.PARAGRAPH)
            else None
        )
        if not (found and style and style.font and (node.kind is Kind.HEADING or _stands_out(block))):
            continue
        series = (
            *found.group(1, 2, 4),
            style.font,
            round(style.size),
            style.bold,
            style.italic,
            style.underlined,
            style.color,
        )
        number, last = latest.get(series, (-2, node))
        latest[series] = int(found[3]), node
        ranks = [each.level if each.kind is Kind.HEADING else None for each in (last, node)]
        if int(found[3]) == number + 1 and ranks[0] != ranks[1]:
            odd, like = (last, node) if ranks[0] is None else (node, last)
            if flagged.isdisjoint((odd.id, like.id)):
                flagged.add(odd.id)
                yield odd, like


def _stands_out(block: Block) -> bool:
    return bool(block.style and block.style.lines < 3 and (block.style.bold or block.style.underlined))


def scanned_rank_findings(document: Document) -> Iterator[Finding]:
    """A scan's sizes are estimates. Without numbers, two headings of one level should still be of one size.

    The first doubt is enough to have the levels looked at.
    """
    latest: dict[tuple[int | None, int], tuple[Node, float]] = {}  # of each level in each document
    for node in document.walk():
        block = node.blocks[0]
        if node.kind is not Kind.HEADING or not (block.style and block.scanned_lines) or number_of(node.text):
            continue
        place, size = (node.level, bisect(document.document_starts, block.page)), block.style.size
        last, known = latest.get(place, (node, size))
        if max(size, known) > _OTHER_SIZE * min(size, known):
            message = Code.RANK_UNSURE(heading=last.text[:_LONGEST_QUOTE])
            yield Finding(FindingKind.DOUBTFUL_STRUCTURE, message, block.page, node.id)
            return
        latest[place] = node, size
