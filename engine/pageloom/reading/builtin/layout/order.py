"""Reading order: the page is cut again and again, each time where the least of what reads on is parted."""

from collections import defaultdict
from typing import NamedTuple

import numpy as np

from pageloom.document.model.reading import Kind
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.layout_model.network import Relation
from pageloom.reading.builtin.layout_model.prediction import LIKELY, Prediction
from pageloom.reading.builtin.lines import PROSE_WIDTH

_SLACK = 3.0  # points by which neighbouring boxes may overlap
_UNKNOWN = 0.25  # the probability that something reads on across a cut that parts no neighbours
_ALIKE = 0.15  # probabilities that differ less are equal
_RAGGED, _PARAGRAPH_GAP = 3, 2  # ems; the second between the edges of two in one column
_MOST_OBSTACLES = 4
_DEEPEST = 60  # cuts within cuts
_LAST = {
    Kind.HEADER: -1,
    Kind.FOOTNOTE: 1,
    Kind.ASIDE: 2,
    Kind.FOOTER: 3,
    Kind.WATERMARK: 4,
    Kind.LINE_NUMBERS: 5,
}

_Blocks = list[PendingBlock]
_Links = dict[PendingBlock, dict[PendingBlock, float]]  # the probability that two are in one flow


class _Division(NamedTuple):
    parts: list[_Blocks]
    costs: list[float]  # of the cut after each but the last

    def at_cheapest(self) -> list[_Blocks]:
        most, merged = min(self.costs) + _ALIKE, [list(self.parts[0])]
        for part, cost in zip(self.parts[1:], self.costs, strict=True):
            if cost <= most:
                merged.append([])
            merged[-1] += part
        return merged


def in_reading_order(blocks: _Blocks, prediction: Prediction, right_to_left: bool) -> _Blocks:
    links, ordered = _links(blocks, prediction), []
    for rank in sorted({_LAST.get(block.kind, 0) for block in blocks}):
        own = [block for block in blocks if _LAST.get(block.kind, 0) == rank]
        ordered += _order(own, links, right_to_left, 0)
    return ordered


def _links(blocks: _Blocks, prediction: Prediction) -> _Links:
    owners = np.full(len(prediction.roles), -1)
    for number, block in enumerate(blocks):
        owners[block.segments] = number
    ends = np.sort(owners[prediction.pairs], axis=1)
    between = (ends[:, 0] != ends[:, 1]) & (ends[:, 0] >= 0)
    keys, places, counts = np.unique(
        ends[between] @ [len(blocks), 1], return_inverse=True, return_counts=True
    )
    chances = np.bincount(places, 1 / (1 + np.exp(-prediction.odds[between, Relation.FLOW]))) / counts
    links: _Links = defaultdict(dict)
    for key, chance in zip(keys.tolist(), chances.tolist(), strict=True):
        a, b = blocks[key // len(blocks)], blocks[key % len(blocks)]
        if _is_running_text(a) and _is_running_text(b):  # which stands in columns, however its breaks line up
            is_in_line = abs(a.box.left - b.box.left) + abs(a.box.right - b.box.right) < _RAGGED * a.size
            chance = (
                0
                if a.box.overlap_x(b.box) < 0
                else max(chance, is_in_line and a.box.distance(b.box) < _PARAGRAPH_GAP * a.size)
            )
        links[a][b] = chance
    return links


def _is_running_text(block: PendingBlock) -> bool:
    is_prose = (
        block.kind is Kind.PARAGRAPH
        and len(block.rows) > 1
        and not any("\n" in span.text for span in block.spans)
    )
    return is_prose and not block.label and block.box.width > PROSE_WIDTH * block.rows[0].size


def _order(blocks: _Blocks, links: _Links, right_to_left: bool, depth: int) -> _Blocks:
    if len(blocks) < 2 or depth > _DEEPEST:
        return sorted(blocks, key=lambda block: (block.box.top, block.box.left))
    columns, bands = _divided(blocks, links, 0), _divided(blocks, links, 1)
    down, across = min(columns.costs, default=2.0), min(bands.costs, default=2.0)
    if columns.costs and (not bands.costs or down < min(LIKELY, across - _ALIKE)):
        parts = columns.at_cheapest()[:: -1 if right_to_left else 1]
    elif bands.costs:
        parts = bands.at_cheapest()
    else:
        return _order_overlapping(blocks, links, right_to_left, depth + 1)
    return [block for part in parts for block in _order(part, links, right_to_left, depth + 1)]


def _parted(blocks: _Blocks, axis: int) -> list[_Blocks]:
    parts: list[_Blocks] = []
    reached = float("-inf")
    for block in sorted(blocks, key=lambda block: block.box[axis]):
        start, end = block.box[axis], block.box[axis + 2]
        if start > reached - min(_SLACK, (end - start) / 3):
            parts.append([])
        parts[-1].append(block)
        reached = max(reached, end)
    return parts


def _divided(blocks: _Blocks, links: _Links, axis: int) -> _Division:
    parts = _parted(blocks, axis)
    if len(parts) < 2:
        return _Division(parts, [])
    numbers = {block: number for number, part in enumerate(parts) for block in part}
    sums, counts = [0.0] * len(parts), [0] * len(parts)
    for block, number in numbers.items():
        for other, chance in links[block].items():
            if other not in numbers or (block.box.overlap_x if axis else block.box.overlap_y)(other.box) < 0:
                continue  # what lies diagonally says little
            first, last = sorted((number, numbers[other]))
            sums[first], counts[first] = sums[first] + chance, counts[first] + 1
            sums[last], counts[last] = sums[last] - chance, counts[last] - 1
    severed = zip(np.cumsum(sums[:-1]).tolist(), np.cumsum(counts[:-1]).tolist(), strict=True)
    return _Division(parts, [total / count if count else _UNKNOWN for total, count in severed])


def _order_overlapping(blocks: _Blocks, links: _Links, right_to_left: bool, depth: int) -> _Blocks:
    """No straight cut divides these, as when text wraps round a figure. Set aside what blocks the cut."""
    for obstacle in sorted(blocks, key=lambda b: (b.kind is not Kind.FIGURE, -b.box.width))[:_MOST_OBSTACLES]:
        rest = [block for block in blocks if block is not obstacle]
        if len(_parted(rest, 0)) > 1 or len(_parted(rest, 1)) > 1:
            ordered = _order(rest, links, right_to_left, depth)
            below = (
                index
                for index, block in enumerate(ordered)
                if block.box.overlap_x(obstacle.box) > 0 and block.box.top > obstacle.box.top
            )
            ordered.insert(next(below, len(ordered)), obstacle)
            return ordered
    return _order(blocks, links, right_to_left, _DEEPEST + 1)
