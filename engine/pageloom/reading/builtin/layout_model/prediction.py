"""What the network says of a page."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np

from pageloom.reading.builtin.layout_model.facts import Floats, Indices, PageFacts
from pageloom.reading.builtin.layout_model.features import graph_of
from pageloom.reading.builtin.layout_model.neighbours import NEAR_SIDES
from pageloom.reading.builtin.layout_model.network import CellTrait, Relation, Role, forward
from pageloom_resources import LAYOUT_WEIGHTS

LIKELY = 0.5  # a probability
SUREST = 7.0  # log odds. Real pages are stranger than those that it learnt from.
CERTAIN = 8 * SUREST  # log odds that outvote all of a segment's other neighbours


@dataclass(frozen=True)
class Prediction:
    roles: Floats  # segment, `Role`: probabilities
    traits: Floats  # segment, `CellTrait`: log odds
    pairs: Indices  # of neighbours, each once and with the earlier first
    odds: Floats  # pair, `Relation`: log odds

    def among(self, members: Sequence[int] | Indices) -> "Prediction":
        """For those segments alone, numbered in their order."""
        numbers = np.full(len(self.roles), -1)
        numbers[members] = np.arange(len(members))
        pairs = numbers[self.pairs]
        inside = (pairs >= 0).all(axis=1)
        return Prediction(self.roles[members], self.traits[members], pairs[inside], self.odds[inside])


NOTHING = Prediction(
    np.zeros((0, len(Role)), np.float32),
    np.zeros((0, len(CellTrait)), np.float32),
    np.zeros((0, 2), np.intp),
    np.zeros((0, len(Relation)), np.float32),
)


@cache
def _weights() -> dict[str, Floats]:
    with np.load(LAYOUT_WEIGHTS) as file:
        return {name: file[name].astype(np.float32) for name in file}


def predict(facts: PageFacts) -> Prediction:
    graph = graph_of(facts)
    own, related = forward(_weights(), *graph)
    roles = np.exp(own[:, : len(Role)] - own[:, : len(Role)].max(axis=1, keepdims=True))
    count, others = len(own), graph.neighbours[:, :NEAR_SIDES]
    segments = np.arange(count)[:, None]
    exists = others != segments
    keys = (np.minimum(segments, others) * count + np.maximum(segments, others))[exists]
    keys, places, times = np.unique(keys, return_inverse=True, return_counts=True)
    sums = np.stack([np.bincount(places, column, len(keys)) for column in related[exists].T], axis=1)
    odds = (sums / times[:, None]).clip(-SUREST, SUREST).astype(np.float32)
    pairs = np.stack(np.divmod(keys, count), axis=1)
    return Prediction(roles / roles.sum(axis=1, keepdims=True), own[:, len(Role) :], pairs, odds)
