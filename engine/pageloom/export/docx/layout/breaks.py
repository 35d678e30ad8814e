"""Tells the page breaks that were meant from those at which the text only ran out of room."""

from collections.abc import Sequence
from itertools import pairwise

from pageloom.document.model.reading import Kind
from pageloom.export.docx.layout.items import Item, PrintedPage, bottom_of, pitch_of, top_of

_FULL = 0.8  # of the page's height
_PROSE = 0.45  # of the body's height
_SAME_PAPER, _SAME_TOP = 2.0, 16.0  # points
_RUNNING = (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.HEADING, Kind.CONTENTS_ENTRY, Kind.CODE)
_FOLLOWING_LINES = 2  # that stay with a heading


def has_same_paper(a: PrintedPage, b: PrintedPage) -> bool:
    return (
        a.is_vertical == b.is_vertical
        and abs(a.width - b.width) < _SAME_PAPER
        and abs(a.height - b.height) < _SAME_PAPER
    )


def body_top(page: PrintedPage) -> float:
    return min(map(top_of, page.body), default=page.height / 2)


def body_bottom(page: PrintedPage) -> float:
    return max(map(bottom_of, page.body + page.footnotes), default=0.0)


def runs_of(pages: Sequence[PrintedPage]) -> list[list[PrintedPage]]:
    """The pages through which the text flows without a break."""
    bottoms: dict[int, float] = {}
    tops: dict[int, float] = {}
    for page in pages:
        paper = round(page.height / _SAME_TOP)
        bottoms[paper] = max(bottoms.get(paper, 0), body_bottom(page))
        if page is not pages[0]:
            tops[paper] = min(tops.get(paper, page.height), body_top(page))
    runs = [[pages[0]]]
    for upper, lower in pairwise(pages):
        paper = round(lower.height / _SAME_TOP)
        if not (_is_joined(upper, lower) or _is_full(upper, lower, tops[paper], bottoms[paper])):
            runs.append([])
        runs[-1].append(lower)
    return runs


def _is_joined(upper: PrintedPage, lower: PrintedPage) -> bool:
    going_on = {item.order for item in upper.body if item.goes_on}
    return any(item.is_rest and item.order in going_on for item in lower.body)


def _is_full(upper: PrintedPage, lower: PrintedPage, top: float, bottom: float) -> bool:
    """Whether a page of running text has no room for what starts the next."""
    if (
        upper.is_vertical
        or not (upper.body and lower.body and has_same_paper(upper, lower))
        or lower.starts_document
    ):
        return False
    if lower.number != upper.number + 1 or bottom < _FULL * upper.height or body_top(lower) > top + _SAME_TOP:
        return False
    prose = sum(item.box.height for item in upper.body if _is_prose(item, upper))
    return prose > _PROSE * (body_bottom(upper) - body_top(upper)) and bottom - body_bottom(
        upper
    ) < room_needed(lower)


def _is_prose(item: Item, page: PrintedPage) -> bool:
    is_long = item.own_lines > 1 or item.node.kind is not Kind.PARAGRAPH or item.box.width > page.width / 2
    return item.is_text and item.node.kind in _RUNNING and is_long


def room_needed(page: PrintedPage) -> float:
    """For the least of it that Word would take back to the foot of the page before."""
    item = min(page.body, key=lambda item: item.order)
    if not item.is_text:
        return item.first_row or item.box.height
    lines = 1 if item.is_rest else item.own_lines if item.own_lines < 4 else 2
    return pitch_of(item) * (lines + _FOLLOWING_LINES * (item.node.kind is Kind.HEADING))


def has_lone_lines(pages: Sequence[PrintedPage]) -> bool:
    """Whether the source lets one line of a paragraph stand alone at a page's foot or head."""
    return any(
        i.is_text and (i.is_rest or i.goes_on) and i.own_lines == 1 for page in pages for i in page.body
    )
