"""Rules, shapes and shading, whichever way they were found."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Mark

SHORTEST_ACROSS, SHORTEST_DOWN = 14.0, 8.0  # points, of a rule
SMALLEST_SHAPE = 7.0  # points
_SAME_RULE = 1.6  # points between pieces that run side by side
_DASH_GAP = 3.2  # points between pieces that follow each other


class Fill(NamedTuple):
    box: Box
    darkness: float  # 0 to 1


class Ink(NamedTuple):
    """The edge of a shaded cell is a rule too, as it is to the eye."""

    across: list[Box]  # horizontal rules
    down: list[Box]  # vertical rules
    shapes: list[Box]  # whatever else is drawn, in connected patches
    fills: list[Fill]  # in painting order; unknown on scans
    painted: Sequence[Mark] = ()  # rules and fills with their colours; likewise


def transposed(box: Box) -> Box:
    return Box(box.top, box.left, box.bottom, box.right)


def whole_rules(pieces: Iterable[tuple[float, float, float]], shortest: float) -> list[Box]:
    """Horizontal rules from pieces, each of which is its height on the page, its start and its end."""
    levels: list[list[tuple[float, float, float]]] = []
    for y, start, end in sorted(set(pieces)):
        if not levels or y - levels[-1][0][2] > _SAME_RULE:
            levels.append([])
        levels[-1].append((start, end, y))
    rules = []
    for level in levels:
        runs: list[list[float]] = []
        for start, end, y in sorted(level):
            if runs and start - runs[-1][1] < _DASH_GAP:
                runs[-1][1] = max(runs[-1][1], end)
            else:
                runs.append([start, end, y])
        rules += [Box(start, y - 0.5, end, y + 0.5) for start, end, y in runs if end - start >= shortest]
    return rules
