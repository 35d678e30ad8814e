"""Where a table's rows or columns divide: by its rules, and then by the network."""

from bisect import bisect
from dataclasses import dataclass

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.layout_model.facts import Floats, Indices
from pageloom.reading.builtin.layout_model.grouping import band_starts

_SAME_PLACE = 3.5  # points between rules that look as one
_DIVIDING_SHARE = 0.6  # of the table along which a rule must run to settle a cut
_THINNEST_BAND = 0.8  # ems between two rules that have an empty row or column between them
_MOST_CROSSING = 0.15  # of a table's segments, that may run across a short rule's line
_SLACK = 0.3  # ems by which text may run over a rule


@dataclass(frozen=True)
class Cut:
    position: float
    stretches: tuple[tuple[float, float], ...] = ()  # along which it is drawn, in order

    def cover(self, start: float, end: float) -> float:
        """The share of that way along which it is drawn."""
        total, reached = 0.0, start
        for low, high in self.stretches:
            if min(high, end) > reached:
                total += max(min(high, end) - max(low, reached), 0)
                reached = min(high, end)
        return total / (end - start) if end > start else 0.0


@dataclass(frozen=True)
class Axis:
    """A table as its rows see it. Its columns see the same transposed."""

    box: Box
    boxes: Floats  # of its segments
    spanning: Floats  # the log odds of each one's being in several rows
    odds: Floats  # of each pair's being in one
    rules: list[Box]
    walls: list[Box]  # the rules of the other direction


def cuts_of(axis: Axis, pairs: Indices, em: float) -> list[Cut]:
    table, boxes, spanning = axis.box, axis.boxes, axis.spanning
    is_plain = spanning < 0 if (spanning < 0).any() else np.ones(len(boxes), bool)
    middles = (boxes[:, 1] + boxes[:, 3]) / 2
    places = np.unique(middles[is_plain].round())
    numbers = np.searchsorted(places, middles.round())
    tops, bottoms = boxes[is_plain, 1], boxes[is_plain, 3]
    drawn = [
        cut
        for cut in drawn_cuts(axis.rules, table)
        if table.top + _THINNEST_BAND * em < cut.position < table.bottom - _THINNEST_BAND * em
    ]

    def crossings(position: float) -> int:
        return int(((tops + _SLACK * em < position) & (position < bottoms - _SLACK * em)).sum())

    settled: list[Cut] = []
    for cut in drawn:
        is_new = not settled or cut.position - settled[-1].position > _THINNEST_BAND * em
        is_new = is_new or bisect(places, cut.position) > bisect(places, settled[-1].position)
        is_long = cut.cover(table.left, table.right) > _DIVIDING_SHARE
        if is_new and (
            is_long
            or (_closes_a_cell(cut, axis, em) and crossings(cut.position) <= _MOST_CROSSING * len(tops))
        ):
            settled.append(cut)
    forced = np.searchsorted(places, [cut.position for cut in settled])
    asked = is_plain[pairs].all(axis=1)
    starts = band_starts(len(places), numbers[pairs[asked]], axis.odds[asked], forced)
    cuts, numbers = list(settled), numbers[is_plain]
    for start in (start for start in starts[1:] if start not in forced):
        before, after = float(places[start - 1]), float(places[start])
        if ruled := [cut for cut in drawn if before < cut.position < after and not crossings(cut.position)]:
            cuts.append(max(ruled, key=lambda cut: cut.cover(table.left, table.right)))
        else:
            cuts.append(Cut(_lane(bottoms[numbers < start], tops[numbers >= start], before, after)))
    return sorted(cuts, key=lambda cut: cut.position)


def _closes_a_cell(cut: Cut, axis: Axis, em: float) -> bool:
    """It runs from one wall to another, and both go on beyond it."""
    walls = [wall.center_x for wall in axis.walls if wall.top + em < cut.position < wall.bottom - em]
    return any(
        all(any(abs(end - x) < _SAME_PLACE for x in walls) for end in stretch) for stretch in cut.stretches
    )


def cut_along(edge: float, rules: list[Box], em: float) -> Cut:
    """The table's own border there, if it has one."""
    return Cut(
        edge, tuple(sorted((rule.left, rule.right) for rule in rules if abs(rule.center_y - edge) < em))
    )


def _lane(ends: Floats, starts: Floats, before: float, after: float) -> float:
    """The middle of the strip between two bands that the fewest of their segments reach into."""
    edges = np.concatenate([ends, starts])
    edges = np.unique([before + 0.5, after - 0.5, *edges[(before + 0.5 < edges) & (edges < after - 0.5)]])
    lanes = (edges[1:] + edges[:-1]) / 2 if len(edges) > 1 else edges
    crossing = np.searchsorted(np.sort(starts), lanes) - np.searchsorted(np.sort(ends), lanes)
    return float(lanes[crossing.argmin()])


def drawn_cuts(rules: list[Box], table: Box) -> list[Cut]:
    levels: list[list[Box]] = []
    for rule in sorted(
        (rule for rule in rules if rule.overlap_x(table) > _SAME_PLACE), key=lambda rule: rule.center_y
    ):
        if not levels or rule.center_y - levels[-1][0].center_y > _SAME_PLACE:
            levels.append([])
        levels[-1].append(rule)
    return [
        Cut(
            max(level, key=lambda rule: rule.width).center_y,
            tuple(sorted((rule.left, rule.right) for rule in level)),
        )
        for level in levels
    ]
