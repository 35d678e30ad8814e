"""Finds the tables on a page."""

from collections.abc import Iterator
from heapq import nlargest

import numpy as np

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Kind
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout.table_ends import with_ends_settled
from pageloom.reading.builtin.layout_model.network import Relation, Role
from pageloom.reading.builtin.layout_model.prediction import LIKELY
from pageloom.reading.builtin.tables.grid import build_table
from pageloom.reading.builtin.tables.leaders import without_leaders

_POSSIBLE = 0.1  # a segment's probability of being a cell
_LEAST_CELLS = 3
_FEW = 12  # segments, which may be the words of one line
_MOST_COMPARED = 50  # tables
_FRAME_GAP = 3.0  # ems between a table's text and its frame


def find_tables(page: SegmentedPage) -> Iterator[PendingBlock]:
    chances = page.prediction.roles[:, Role.CELL]
    found = page.grouped(np.flatnonzero(chances > _POSSIBLE), Relation.TABLE)
    found = [group for group in found if chances[group].mean() >= LIKELY and not _is_one_line(page, group)]
    for group in _in_turn(page, found):
        own = [index for index in group if page.is_free[index]]
        if len(own) < len(group) and _is_one_line(page, own):
            continue
        own = with_ends_settled(page, page.free_among(own), found)
        box = _with_its_frame(page, page.box_of(own), page.segments[own[0]].size)
        printed = {index: text for index in own if (text := without_leaders(page.segments[index]))}
        if len(printed) < 2:
            continue
        table = build_table(list(printed.values()), page.prediction.among(list(printed)), box, page.ink)
        if table and len(table.cells) >= _LEAST_CELLS:
            yield PendingBlock(Kind.TABLE, box, page.take(own), table=table, segments=own)


def _is_one_line(page: SegmentedPage, group: list[int]) -> bool:
    return len(group) < _FEW and len(page.grouped(np.array(group, int), Relation.BLOCK)) < 2


def _in_turn(page: SegmentedPage, groups: list[list[int]]) -> list[list[int]]:
    """From the top, except that one within the bounds of a larger one waits for it."""
    largest = [(len(group), page.box_of(group)) for group in nlargest(_MOST_COMPARED, groups, key=len)]

    def is_inner(group: list[int]) -> bool:
        box = page.box_of(group)
        return any(count > len(group) and around.holds_center_of(box) for count, around in largest)

    return sorted(groups, key=is_inner)


def _with_its_frame(page: SegmentedPage, box: Box, em: float) -> Box:
    """A frame that holds nothing else adds its empty rows and columns. Another adds its nearby sides."""
    count, reach = len(page.inside(box)), _FRAME_GAP * em
    for frame in (frame for frame in page.frames if not frame.distance(box)):
        whole = union([box, frame])
        near = [side for side in Box._fields if abs(getattr(frame, side) - getattr(box, side)) < reach]
        is_own = len(near) > 1 and len(page.inside(whole)) == count
        for side in Box._fields if is_own else near:
            wider = box._replace(**{side: getattr(whole, side)})
            box = wider if len(page.inside(wider)) == count else box
    return box
