"""Boxes that touch, found in time that grows with their number alone."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from pageloom.document.model.geometry import Box, union

_FEW = 200  # boxes, each of which is quickly held against all the others
_LONGEST_SIDE = 1500  # cells of the grid on which more are painted


def patches(boxes: Sequence[Box], gap: float) -> list[Box]:
    """The bounds of each set of boxes that lie within `gap` of one another."""
    groups = defaultdict(list)
    for box, patch in zip(boxes, _patch_numbers(boxes, gap) if boxes else (), strict=True):
        groups[patch].append(box)
    return [union(group) for group in groups.values()]


def _patch_numbers(boxes: Sequence[Box], gap: float) -> list[int]:
    grown = np.array(boxes) + gap / 2 * np.array([-1, -1, 1, 1])
    grown[:, 2:] = np.maximum(grown[:, 2:], grown[:, :2])  # a gap below zero asks for overlap
    if len(boxes) <= _FEW:
        reaches = (grown[:, None, :2] <= grown[None, :, 2:]).all(axis=2)
        touches, numbers = reaches & reaches.T, np.arange(len(boxes))
        while ((least := np.where(touches, numbers, len(boxes)).min(axis=1)) != numbers).any():
            numbers = least[least]
        return list(numbers.tolist())
    import cv2

    grown -= np.tile(grown[:, :2].min(axis=0), 2)
    cells = (grown / max(abs(gap) / 3, grown.max() / _LONGEST_SIDE)).astype(int)
    canvas = np.zeros(cells[:, 2:].max(axis=0) + 1, np.uint8)
    for left, top, right, bottom in np.unique(cells, axis=0).tolist():
        canvas[left : right + 1, top : bottom + 1] = 1
    return list(cv2.connectedComponents(canvas)[1][cells[:, 0], cells[:, 1]].tolist())
