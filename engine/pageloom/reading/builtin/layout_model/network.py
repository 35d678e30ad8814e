"""The network itself. It is written once, for NumPy here and for PyTorch in training."""

from collections.abc import Callable, Mapping
from enum import IntEnum, auto
from typing import Any, NamedTuple

import numpy as np

from pageloom.reading.builtin.layout_model.neighbours import NEAR_SIDES

Array = Any  # of either library


class Role(IntEnum):
    PARAGRAPH = 0
    HEADING = auto()
    LIST_ITEM = auto()
    CAPTION = auto()
    FOOTNOTE = auto()
    RUNNING = auto()  # a header, footer or page number
    FORMULA = auto()
    CODE = auto()
    CONTENTS = auto()
    FIGURE = auto()
    CELL = auto()
    LABEL = auto()
    VALUE = auto()


class CellTrait(IntEnum):
    HEADER = 0
    SPANS_ROWS = auto()
    SPANS_COLUMNS = auto()


class Relation(IntEnum):
    """What two neighbours have in common."""

    BLOCK = 0  # a paragraph, cell or figure; a label and its value
    TABLE = auto()
    ROW = auto()
    COLUMN = auto()
    FLOW = auto()  # a column of text or a panel, which is read to its end
    LINE = auto()  # in a block: no line was ended on purpose between them


class Operations(NamedTuple):
    take: Callable[[Array, Array], Array]  # rows by their indices
    join: Callable[[list[Array]], Array]  # along the last axis
    rectify: Callable[[Array], Array]
    normalise: Callable[[Array], Array]  # to a root mean square of one


NUMPY = Operations(
    lambda rows, indices: rows.take(indices, axis=0),
    lambda parts: np.concatenate(parts, axis=-1),
    lambda values: np.maximum(values, 0, out=values),
    lambda rows: rows / np.sqrt(np.einsum("ij,ij->i", rows, rows) / rows.shape[1] + 1e-6)[:, None],
)


def forward(
    weights: Mapping[str, Array],
    segments: Array,
    links: Array,
    neighbours: Array,
    operations: Operations = NUMPY,
) -> tuple[Array, Array]:
    """Log odds: of each segment's roles and cell traits, and of its relations to each near neighbour.

    In each round a segment hears from its neighbours, as far as the way they lie to it lets them through.
    """
    take, join, rectify, normalise = operations
    count = len(segments)

    def layer(name: str, values: Array) -> Array:
        return values @ weights[name] + weights[f"{name}.bias"]

    state = layer("start", join([segments, links.reshape(count, -1)]))
    ways = rectify(
        layer("ways", links.reshape(-1, links.shape[2])).reshape(count, links.shape[1], -1) + weights["sides"]
    )
    ways = ways.reshape(count * links.shape[1], -1)
    for step in range(sum(name.endswith("say") for name in weights)):
        known = normalise(state)
        heard = take(layer(f"{step}.say", known), neighbours).reshape(count, -1)
        heard = heard * (ways @ weights[f"{step}.gate"]).reshape(count, -1)
        state = state + layer(f"{step}.update", rectify(layer(f"{step}.think", join([known, heard]))))
    known = normalise(state)
    pairs = take(layer("other", known), neighbours[:, :NEAR_SIDES]) + layer("own", known)[:, None]
    pairs = pairs + layer("way", ways).reshape(count, links.shape[1], -1)[:, :NEAR_SIDES]
    pairs = rectify(layer("pair", rectify(pairs).reshape(count * NEAR_SIDES, -1)))
    return layer("roles", known), layer("relations", pairs).reshape(count, NEAR_SIDES, -1)
