"""A fully drawn grid is a table, unless it is a chart's or a form's. Two side by side are two."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ink.marks import transposed
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout_model.facts import Indices, middles_of
from pageloom.reading.builtin.layout_model.network import Relation, Role
from pageloom.reading.builtin.layout_model.prediction import LIKELY, SUREST
from pageloom.reading.builtin.tables.cuts import drawn_cuts

_LONG_SHARE = 0.7  # of a frame that a rule of its grid runs along, and of its rules that do
_INNER = 6.0  # points from its frame
_MOST_FIGURE, _MOST_FORM = 0.35, 0.5  # mean probabilities of its text
_MOST_FRAMES = 200
_OUTVOTING = 4 * SUREST  # log odds against two grids side by side being one table


@dataclass(frozen=True)
class _Grid:
    members: Indices
    rows: Indices  # of each member
    columns: Indices


def heed_grids(page: SegmentedPage) -> None:
    prediction, (first, second) = page.prediction, page.prediction.pairs.T
    odds, owners = prediction.odds.T, np.full(len(page.segments), -1)
    for number, frame in enumerate(sorted(page.frames, key=lambda frame: -frame.area)[:_MOST_FRAMES]):
        if (grid := _grid_in(page, frame)) is None:
            continue
        owners[grid.members] = number
        was_missed = (owners == number) & (prediction.roles[:, Role.CELL] < LIKELY)
        mended = (
            (owners[first] == number) & (owners[second] == number) & (was_missed[first] | was_missed[second])
        )
        prediction.roles[was_missed] = np.eye(len(Role))[Role.CELL]
        odds[Relation.TABLE][mended] = SUREST
        places = np.searchsorted(grid.members, prediction.pairs[mended])
        for relation, bands in ((Relation.ROW, grid.rows), (Relation.COLUMN, grid.columns)):
            odds[relation][mended] = np.where(bands[places[:, 0]] == bands[places[:, 1]], SUREST, -SUREST)
    tops, bottoms = page.boxes[prediction.pairs, 1], page.boxes[prediction.pairs, 3]
    are_apart = (owners[first] != owners[second]) & (owners[first] >= 0) & (owners[second] >= 0)
    odds[Relation.TABLE][are_apart & (tops.max(axis=1) < bottoms.min(axis=1))] = -_OUTVOTING


def _grid_in(page: SegmentedPage, frame: Box) -> _Grid | None:
    """Without a caption or notes that share its frame."""
    if len(page.inside(frame)) < 4:
        return None
    near = frame.grown(1)
    down = [
        rule
        for rule in page.ink.down
        if near.holds(rule) and frame.left + _INNER < rule.center_x < frame.right - _INNER
    ]
    if not down:
        return None
    box = frame._replace(top=min(rule.top for rule in down), bottom=max(rule.bottom for rule in down))
    across = [
        rule
        for rule in page.ink.across
        if near.holds(rule) and box.top + _INNER < rule.center_y < box.bottom - _INNER
    ]
    ys, xs = _long_rules(across, box), _long_rules([transposed(rule) for rule in down], transposed(box))
    members = page.inside(box)
    if not (ys and xs and len(members)):
        return None
    middles = middles_of(page.boxes[members])
    grid = _Grid(members, np.searchsorted(ys, middles[:, 1]), np.searchsorted(xs, middles[:, 0]))
    roles = page.prediction.roles[members]
    is_label = roles[:, Role.LABEL] > LIKELY
    # Labels along one edge only are a header, or the names of rows.
    is_form = (roles[:, Role.LABEL] + roles[:, Role.VALUE]).mean() > _MOST_FORM and _is_spread(grid, is_label)
    is_other = is_form or roles[:, Role.FIGURE].mean() > _MOST_FIGURE
    return grid if _is_spread(grid, np.ones(len(members), bool)) and not is_other else None


def _is_spread(grid: _Grid, chosen: NDArray[np.bool_]) -> bool:
    return len(set(grid.rows[chosen].tolist())) > 1 and len(set(grid.columns[chosen].tolist())) > 1


def _long_rules(rules: list[Box], box: Box) -> list[float]:
    """None if many are short."""
    cuts = drawn_cuts(rules, box)
    long = [cut.position for cut in cuts if cut.cover(box.left, box.right) > _LONG_SHARE]
    return long if len(long) >= _LONG_SHARE * len(cuts) else []
