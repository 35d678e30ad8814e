"""Blocks whose place in the reading order does not fit their place on the page."""

from bisect import bisect
from collections.abc import Iterable, Iterator
from itertools import pairwise

from pageloom.audit.printed import PrintedPage
from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import union
from pageloom.document.model.reading import FURNITURE, Block, Kind
from pageloom.messages import Code

_SAME_EDGE = 0.005  # of the page's width
_WIDEST_SIDE_COLUMN = 0.25  # of the page's width
_LEAST_SIDE_BLOCKS = 5
_BESIDE = 2.0  # of a line's height, between a table and a value of its row
_MOST_STRAY_WORDS = 3


def order_findings(page: PrintedPage) -> Iterator[Finding]:
    body = [block for block in page.blocks if block.kind not in FURNITURE and not block.box_estimated]
    yield from _broken_side_column(page, body)
    yield from _strays_beside_tables(page, body)


def _broken_side_column(page: PrintedPage, body: list[Block]) -> Iterator[Finding]:
    """A narrow column that is mostly read downwards, but here and there across into the text beside it."""
    narrow = [
        (n, b) for n, b in enumerate(body) if b.text and not b.picture and b.box.width < _WIDEST_SIDE_COLUMN
    ]
    for edge in _new_edges(block.box.left for _, block in narrow):
        column = [(n, b) for n, b in narrow if abs(b.box.left - edge) < _SAME_EDGE]
        if len(column) < _LEAST_SIDE_BLOCKS:
            continue
        box, gaps = union(b.box for _, b in column), [body[m + 1 : n] for (m, _), (n, _) in pairwise(column)]
        intruders = [block for gap in gaps for block in gap]
        is_beside = all(b.box.overlap_x(box) < 0 < b.box.overlap_y(box) for b in intruders)
        has_text = any(block.box.width > _WIDEST_SIDE_COLUMN and block.text for block in intruders)
        if is_beside and has_text and 2 * sum(map(bool, gaps)) < len(gaps):
            yield page.doubt(Code.CROSSES_GUTTER, page.place(box), intruders[0])
            return


def _new_edges(lefts: Iterable[float]) -> Iterator[float]:
    """Those near no earlier one. They are few, however many blocks a page has."""
    seen: list[float] = []
    for left in lefts:
        place = bisect(seen, left)
        if all(abs(other - left) >= _SAME_EDGE for other in seen[max(place - 1, 0) : place + 1]):
            yield left
        seen.insert(place, left)


def _strays_beside_tables(page: PrintedPage, body: list[Block]) -> Iterator[Finding]:
    """A word or two that go on from a row's last cell, and are read only after the whole table."""
    for block, stray in pairwise(body):
        if not block.table or stray.kind is not Kind.PARAGRAPH or len(stray.text.split()) > _MOST_STRAY_WORDS:
            continue
        table, box = page.place(block.box), page.place(stray.box)
        last_row = max(page.place(cell.box).top for cell in block.table.cells)
        if table.top < box.center_y < last_row and 0 <= box.left - table.right < _BESIDE * box.height:
            yield page.doubt(Code.VALUE_OUTSIDE_TABLE, box, block)
