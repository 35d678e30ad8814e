"""Shows the text detector a page as small as it can read it, and without the blank parts."""

from collections.abc import Iterator
from statistics import median

import cv2
import numpy as np

from pageloom.reading.builtin.ocr.engine import Quad, detect
from pageloom.reading.builtin.ocr.picture import stretches
from pageloom.reading.builtin.ocr.quads import kept_apart, sides
from pageloom.sources.page import Pixels

_SCALE, _PHOTO_SCALE = 1.45, 1.9  # pixels to a unit. Curved lines run together sooner.
_SMALLEST, _ROOMY = 14, 22  # pixels of line height: below which lines are missed, and for a second try
_TILE, _TILE_OVERLAP, _BORDER = 1700, 200, 16  # pixels
_BLANK = 65  # pixels of paper, that are worth leaving out
_CONTRAST = 24  # of 255


def find_lines(pixels: Pixels, scale: float, is_photo: bool) -> list[Quad]:
    """`pixels` has `scale` of them to a unit."""
    shrink = min((_PHOTO_SCALE if is_photo else _SCALE) / scale, 1)
    quads = list(_detected(pixels, shrink))
    if quads and shrink < 1 and (height := median(min(sides(quad)) for quad in quads)) * shrink < _SMALLEST:
        quads = list(_detected(pixels, min(_ROOMY / height, 1)))
    return kept_apart(quads)


def _detected(pixels: Pixels, shrink: float) -> Iterator[Quad]:
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    small = cv2.copyMakeBorder(small, _BORDER, _BORDER, _BORDER, _BORDER, cv2.BORDER_REPLICATE)
    steps = cv2.morphologyEx(cv2.cvtColor(small, cv2.COLOR_RGB2GRAY), cv2.MORPH_GRADIENT, np.ones((3, 3)))
    inked = np.asarray(
        cv2.dilate(np.asarray(steps > _CONTRAST, np.uint8), np.ones((_BLANK, _BLANK))), np.uint8
    )
    for top, bottom in stretches(inked.T):
        columns = stretches(inked[top:bottom])
        left, right = columns[0][0], columns[-1][1]
        for quad in _in_tiles(np.asarray(small[top:bottom, left:right], np.uint8)):
            yield ((quad + np.array([left, top]) - _BORDER) / shrink).astype(np.float32)


def _in_tiles(pixels: Pixels) -> Iterator[Quad]:
    """Long pages are taken in overlapping bands, each of which keeps the lines centred in its own part."""
    band = max(_TILE * _TILE // max(pixels.shape[1], _TILE), 2 * _TILE_OVERLAP)
    for top in range(0, len(pixels), band):
        start = max(top - _TILE_OVERLAP, 0)
        for quad in detect(pixels[start : top + band + _TILE_OVERLAP]):
            if top <= quad[:, 1].mean() + start < top + band:
                yield quad + np.array([0, start], np.float32)
