"""How much of a page the model is shown, and how large. Its encoder's cost grows faster than the area."""

from collections.abc import Sequence

import numpy as np

from pageloom.document.model.geometry import WHOLE_PAGE, Box, union
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.text import CJK
from pageloom.sources.page import PageView

_MARGIN = 0.02  # of the page, left around its print
_LEAST_GAIN = 0.1
_BODY_PIXELS, _SMALL_PIXELS = 21, 16  # to the em: 10 and 7.5 point type at 150 dpi
_LEAST_DPI, _USUAL_DPI, _MOST_DPI = 120, 150, 300
_FAST_BONUS = 4 / 3  # where pixels are cheap


def printed_area(view: PageView, blocks: Sequence[Block]) -> Box | None:
    """By its ink, since the built-in reader may not have seen handwriting. None for a blank page."""
    grey = np.asarray(view.image(1).convert("L"), np.int16)
    contrast = np.abs(grey - np.median(grey))
    if not blocks and np.count_nonzero(contrast > 60) < 0.0003 * grey.size:
        return None
    rows, columns = (np.flatnonzero((contrast > 25).any(axis=axis)).tolist() for axis in (1, 0))
    if not rows:
        return WHOLE_PAGE
    inked = Box(columns[0], rows[0], columns[-1] + 1, rows[-1] + 1).scaled(1 / grey.shape[1], 1 / len(grey))
    area = union([inked, *(block.box for block in blocks)]).grown(_MARGIN).clipped(WHOLE_PAGE)
    return area if area.area < 1 - _LEAST_GAIN else WHOLE_PAGE


def scale_for(blocks: Sequence[Block], is_fast: bool, zoom: float) -> float:
    """Pixels to a unit of the view: enough for the usual print, and for the smallest.

    A small scan is read at a `zoom`, and need not be enlarged a second time.
    """
    sizes = sorted(
        (block.style.size / (1.2 if CJK.search(block.all_text) else 1), len(block.all_text))
        for block in blocks
        if block.style and len(block.all_text) > 3
    )
    of_unknown_size = not sizes or any(block.kind in (Kind.FORMULA, Kind.UNREAD) for block in blocks)
    wanted = [(_USUAL_DPI if of_unknown_size else _LEAST_DPI / max(zoom, 1)) / 72]
    if sizes:
        usual = float(np.median(np.repeat([size for size, _ in sizes], [count for _, count in sizes])))
        wanted += [_BODY_PIXELS / usual, _SMALL_PIXELS / sizes[0][0]]
    return min(max(wanted) * (_FAST_BONUS if is_fast else 1), _MOST_DPI / 72)
