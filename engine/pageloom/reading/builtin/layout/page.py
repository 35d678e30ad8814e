"""A page's segments with what is known of them, from which each kind of block takes its own in turn."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from pageloom.document.model.geometry import Box, union
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.layout_model.facts import Indices, as_array, middles_of
from pageloom.reading.builtin.layout_model.grouping import groups
from pageloom.reading.builtin.layout_model.network import Relation, Role
from pageloom.reading.builtin.layout_model.prediction import Prediction
from pageloom.reading.builtin.lines import Line
from pageloom.reading.builtin.patches import patches

_TOUCHING = 3.0  # points between the rules of one frame


class SegmentedPage:
    """Segments go by their indices, which follow the height of their middles."""

    def __init__(self, segments: list[Line], ink: Ink, prediction: Prediction) -> None:
        self.segments, self.ink, self.prediction = segments, ink, prediction
        self.boxes = as_array([segment.box for segment in segments])
        self._xs, self._ys = np.ascontiguousarray(middles_of(self.boxes).T)
        self.is_free = np.ones(len(segments), bool)

    @cached_property
    def frames(self) -> list[Box]:
        """The bounds of each set of rules that meet."""
        found = patches(self.ink.across + self.ink.down, _TOUCHING) if self.ink.down else []
        return [box for box in found if min(box.width, box.height) > 2 * _TOUCHING]

    def inside(self, box: Box) -> Indices:
        """Those whose middles it holds."""
        first, end = np.searchsorted(self._ys, (box.top, box.bottom))
        xs = self._xs[first:end]
        return np.flatnonzero((box.left <= xs) & (xs <= box.right)) + int(first)

    def free_among(self, members: Sequence[int]) -> list[int]:
        """Those and any others within their bounds, unless they are taken."""
        inside = self.inside(self.box_of(members))
        return list(inside[self.is_free[inside]].tolist())

    def box_of(self, members: Sequence[int]) -> Box:
        return union(self.segments[index].box for index in members)

    def grouped(self, members: Indices, relation: Relation) -> list[list[int]]:
        among, numbers = self.prediction.among(members), members.tolist()
        found = groups(len(numbers), among.pairs, among.odds[:, relation])
        return [[numbers[index] for index in group] for group in found]

    def role_of(self, members: Sequence[int]) -> Role:
        """A field is a `LABEL`."""
        votes = self.prediction.roles[members].sum(axis=0)
        votes[Role.LABEL], votes[Role.VALUE] = votes[Role.LABEL] + votes[Role.VALUE], 0
        return Role(votes.argmax())

    def take(self, members: Sequence[int]) -> list[Line]:
        self.is_free[members] = False
        return [self.segments[index] for index in members]
