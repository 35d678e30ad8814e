"""Where the network was of two minds, or was overruled."""

import numpy as np

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import Kind
from pageloom.messages import Code
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout_model.facts import as_array
from pageloom.reading.builtin.layout_model.network import CellTrait, Relation, Role
from pageloom.reading.builtin.layout_model.prediction import LIKELY

_LEAST_OVERRULED, _LEAST_OVERRULED_SHARE = 8, 0.01  # of the links in a table
_OPEN = 1.0  # log odds, either way
_LEAST_OPEN = 2  # links between labels and values


def note_doubts(page: SegmentedPage, blocks: list[PendingBlock]) -> None:
    """One for each table, and one for all the labels of the page."""
    is_text = np.zeros(len(page.segments), bool)
    for block in blocks:
        if block.table and _is_unsure_table(page, block):
            block.doubt = Finding(FindingKind.DOUBTFUL_STRUCTURE, Code.TABLE_UNSURE())
        is_text[block.segments] = block.kind is Kind.PARAGRAPH
    roles, pairs = page.prediction.roles, page.prediction.pairs
    is_field = roles[:, Role.LABEL] + roles[:, Role.VALUE] > LIKELY
    is_open = np.abs(page.prediction.odds[:, Relation.BLOCK]) < _OPEN
    loose = pairs[is_open & is_text[pairs].all(axis=1) & is_field[pairs].any(axis=1), 0]
    if len(loose) >= _LEAST_OPEN:
        first = next(block for block in blocks if loose[0] in block.segments)
        first.doubt = Finding(FindingKind.DOUBTFUL_STRUCTURE, Code.PAIRS_UNSURE())


def _is_unsure_table(page: SegmentedPage, block: PendingBlock) -> bool:
    assert block.table
    own, boxes = page.prediction.among(block.segments), page.boxes[block.segments]
    cells, overruled = as_array([cell.box for cell in block.table.cells]), 0
    axes = ((1, Relation.ROW, CellTrait.SPANS_ROWS), (0, Relation.COLUMN, CellTrait.SPANS_COLUMNS))
    for axis, relation, spanning in axes:
        bands = np.searchsorted(np.unique(cells[:, axis]), boxes[:, axis::2].mean(axis=1))[own.pairs]
        differs = (bands[:, 0] == bands[:, 1]) != (own.odds[:, relation] > 0)
        overruled += int((differs & (own.traits[own.pairs, spanning] < 0).all(axis=1)).sum())
    return overruled >= max(_LEAST_OVERRULED, _LEAST_OVERRULED_SHARE * len(own.pairs))
