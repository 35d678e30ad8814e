"""What the network should answer for a page, and batches of such pages."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from pageloom.reading.builtin.layout_model.facts import Floats, Indices
from pageloom.reading.builtin.layout_model.features import graph_of
from pageloom.reading.builtin.layout_model.neighbours import NEAR_SIDES
from pageloom.reading.builtin.layout_model.network import Relation, Role
from pageloom_training.layout.example import Example, Fact

UNASKED = -1
_USUAL_TABLE = 40  # segments; those of a larger one each count for less


class Batch(NamedTuple):
    """Pages as one graph, without links between them."""

    segments: Floats
    links: Floats
    neighbours: Indices
    roles: Indices
    traits: NDArray[np.int8]  # 1, 0 or UNASKED
    relations: NDArray[np.int8]  # likewise
    weights: Floats


def batch_of(examples: Sequence[Example]) -> Batch:
    pages, offset = [], 0
    for example in examples:
        segments, links, neighbours = graph_of(example.facts)
        truth = example.truth.astype(np.intp)
        roles, traits = truth[:, Fact.ROLE], _traits(truth)
        relations = _relations(truth, neighbours[:, :NEAR_SIDES])
        pages.append((segments, links, neighbours + offset, roles, traits, relations, _weights(truth)))
        offset += len(truth)
    return Batch(*map(np.concatenate, zip(*pages, strict=True)))


def _weights(truth: Indices) -> Floats:
    tables = truth[:, Fact.TABLE]
    share = np.minimum(_USUAL_TABLE / np.bincount(tables)[tables], 1) ** 0.5
    is_inner = (tables > 0) & (truth[:, Fact.IS_HEADER] == 0)
    weights = np.where(is_inner, share, 1) * np.where(truth[:, Fact.ROLE] == Role.HEADING, 2, 1)
    return np.asarray(weights, np.float32)


def _traits(truth: Indices) -> NDArray[np.int8]:
    spans = [truth[:, start + 1] - truth[:, start] > 1 for start in (Fact.ROW, Fact.COLUMN)]
    traits = np.stack([truth[:, Fact.IS_HEADER], *spans], axis=1)
    return np.where(truth[:, [Fact.TABLE]] > 0, traits, UNASKED).astype(np.int8)


def _relations(truth: Indices, neighbours: Indices) -> NDArray[np.int8]:
    own, other = truth.T[:, :, None], truth.T[:, neighbours]
    same = own == other
    exists = neighbours != np.arange(len(truth))[:, None]
    is_sure, in_table = (
        (own[Fact.IS_SURE] & other[Fact.IS_SURE]) > 0,
        same[Fact.TABLE] & (own[Fact.TABLE] > 0),
    )

    def overlap(start: Fact) -> NDArray[np.bool_]:
        return np.asarray((own[start] < other[start + 1]) & (other[start] < own[start + 1]))

    answers = {  # each with where it is asked
        Relation.BLOCK: (same[Fact.BLOCK], is_sure),
        Relation.TABLE: (in_table, True),
        Relation.ROW: (overlap(Fact.ROW), in_table),
        Relation.COLUMN: (overlap(Fact.COLUMN), in_table & is_sure),
        Relation.FLOW: (same[Fact.FLOW], True),
        Relation.LINE: (same[Fact.LINE], same[Fact.BLOCK] & same[Fact.ROLE]),
    }
    stack = [np.where(exists & answers[relation][1], answers[relation][0], UNASKED) for relation in Relation]
    return np.stack(stack, axis=2).astype(np.int8)
