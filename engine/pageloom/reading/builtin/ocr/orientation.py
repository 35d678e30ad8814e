"""Tells which way up lines of text are."""

import numpy as np

from pageloom.document.model.geometry import WHOLE_PAGE
from pageloom.reading.builtin.ocr.detection import script_letters
from pageloom.reading.builtin.ocr.engine import recognise, sureness
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.sources.page import Pixels

_PLAIN = 0.95  # the small Latin network's confidence, which it never has in print that is upside down
_PLAIN_PRINT = 1.4  # sure letters in each height of a line's length
_CLEARLY = 1.3  # times as many


def are_upside_down(crops: list[Pixels]) -> bool:
    pictures = [LinePicture(crop, WHOLE_PAGE, 0) for crop in crops]
    if 2 * sum(sureness(each.as_latin) > _PLAIN for each in pictures) > len(crops):
        return False
    upright = turned = length = 0.0
    for count, crop in enumerate(crops, 1):
        upright, turned = upright + _legibility(crop), turned + _legibility(crop[::-1, ::-1])
        length += crop.shape[1] / len(crop)
        if count > 1 and upright > 3 * turned + 8 and upright > _PLAIN_PRINT * length / 2:
            return False
    if turned < _PLAIN_PRINT * length:
        lines = [each.isolated for each in pictures]
        own, other = script_letters(lines), script_letters([line[::-1, ::-1] for line in lines])
        if max(own, other) > max(upright, turned) / 4:
            return other > _CLEARLY * own
    return turned > _CLEARLY * upright + 2


def _legibility(crop: Pixels) -> float:
    return sum(c.confidence**6 for c in recognise(np.ascontiguousarray(crop)) if c.text.isalnum())
