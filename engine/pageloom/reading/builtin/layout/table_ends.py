"""Where a table starts and ends. The network sees a few lines at a time, and so is least sure of this."""

from collections import defaultdict
from itertools import pairwise

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.document.model.text import is_number
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout_model.network import CellTrait, Role
from pageloom.reading.builtin.layout_model.prediction import LIKELY
from pageloom.reading.builtin.lines import share

_TITLE_SIZE = 1.25  # of the table's type
_ROW_GAP, _TITLE_GAP = 2.2, 1.0  # ems: above a row that still belongs, and above the next section's title
_ALIGNED = 0.6  # ems between the right ends of a column's amounts
_LEAST_ALIGNED = 2  # amounts that make a column
_SLACK = 1.5  # ems by which a row may be wider than the table
_MOST_ADDED = 200  # rows


def with_ends_settled(page: SegmentedPage, members: list[int], others: list[list[int]]) -> list[int]:
    """`others` are the page's tables, which are taken in whole if they go on with this one."""
    em = float(np.median([page.segments[index].size for index in members]))
    for _ in range(_MOST_ADDED):
        if not (row := _next_row(page, members, em)):
            break
        lower = next((other for other in others if row[0] in other and row[0] not in members), None)
        if not (_goes_on(page, members, lower, row, em) if lower else _is_row(page, members, row, em)):
            break
        members = sorted({*members, *page.free_among(lower or row)})
    rows = _rows(page, members)
    if len(rows) > 2 and _is_title(page, rows[0], em):
        rows = rows[1:]
    if len(rows) > 2 and _starts_a_section(page, rows[-1], rows[-2], em):
        rows = rows[:-1]
    return sorted(index for row in rows for index in row)


def _rows(page: SegmentedPage, members: list[int]) -> list[list[int]]:
    rows = [members[:1]]
    for last, index in pairwise(members):
        if page.boxes[index, 1] > page.segments[last].box.center_y:
            rows.append([])
        rows[-1].append(index)
    return rows


def _next_row(page: SegmentedPage, members: list[int], em: float) -> list[int]:
    left, top, right, bottom = page.boxes[members].T
    box = Box(left.min(), top.min(), right.max(), bottom.max()).widened(_SLACK * em, 0)
    below = page.inside(box._replace(top=box.bottom, bottom=box.bottom + (_ROW_GAP + 1) * em)).tolist()
    row = _rows(page, below)[0]
    fits = row and page.is_free[row].all() and page.box_of(row).top < box.bottom + _ROW_GAP * em
    return row if fits and box.left < page.box_of(row).left and page.box_of(row).right < box.right else []


def _amount_ends(page: SegmentedPage, members: list[int]) -> list[float]:
    return [page.segments[index].box.right for index in members if is_number(page.segments[index].text)]


def _is_row(page: SegmentedPage, members: list[int], row: list[int], em: float) -> bool:
    """A name, and amounts that stand under the table's."""
    ends, own = np.array(_amount_ends(page, members)), _amount_ends(page, row)
    is_text = page.prediction.roles[row][:, [Role.RUNNING, Role.FIGURE, Role.FORMULA]].sum(axis=1) < LIKELY
    return (
        0 < len(own) == len(row) - 1
        and bool(is_text.all())
        and all((abs(ends - end) < _ALIGNED * em).sum() >= _LEAST_ALIGNED for end in own)
    )


def _goes_on(page: SegmentedPage, upper: list[int], lower: list[int], row: list[int], em: float) -> bool:
    """It has no header of its own, and its names and amounts are in the same columns."""
    has_header = len(row) > 1 and page.prediction.traits[row, CellTrait.HEADER].mean() > 0
    columns = [_amount_columns(page, members, em) for members in (upper, lower)]
    lefts = [page.boxes[members, 0].min() for members in (upper, lower)]
    widths = [max(map(len, _rows(page, members))) for members in (upper, lower)]
    return (
        not has_header
        and 0 < len(columns[0]) == len(columns[1]) == widths[0] - 1 == widths[1] - 1
        and all(abs(a - b) < _ALIGNED * em for a, b in zip(*columns, strict=True))
        and abs(lefts[0] - lefts[1]) < _SLACK * em
    )


def _amount_columns(page: SegmentedPage, members: list[int], em: float) -> list[float]:
    columns: dict[float, int] = defaultdict(int)
    for end in sorted(_amount_ends(page, members)):
        columns[next((x for x in columns if end - x < _ALIGNED * em), end)] += 1
    return [end for end, count in columns.items() if count >= _LEAST_ALIGNED]


def _is_title(page: SegmentedPage, row: list[int], em: float) -> bool:
    if is_title := len(row) == 1 and page.segments[row[0]].size > _TITLE_SIZE * em:
        page.prediction.roles[row] = np.eye(len(Role))[Role.HEADING]
    return is_title and not is_number(page.segments[row[0]].text)


def _starts_a_section(page: SegmentedPage, row: list[int], above: list[int], em: float) -> bool:
    """Bold words alone on their line, well below the last row."""
    segment = page.segments[row[0]]
    is_apart = len(row) == 1 and segment.box.top - page.box_of(above).bottom > _TITLE_GAP * em
    if (
        is_title := is_apart
        and share(segment.words, "bold") > LIKELY
        and not any(map(str.isdigit, segment.text))
    ):
        page.prediction.roles[row] = np.eye(len(Role))[Role.HEADING]
    return is_title
