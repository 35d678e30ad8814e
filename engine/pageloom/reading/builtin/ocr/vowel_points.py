"""The small marks for vowels in Arabic and Hebrew, which the networks often pass over."""

import re

import cv2
import numpy as np

from pageloom.reading.builtin.ocr.line import OcrLine
from pageloom.reading.builtin.ocr.word_lists import VOWEL_POINTS

_EVERYDAY = re.compile("\u064b\u0627|\u0627\u064b|\u0651")  # which stand in Arabic that is not pointed
_LEAST_POINTS = 3  # in a line; fewer may be dirt
_SMALL = 0.5  # of a letter's height


def is_pointed(line: OcrLine) -> bool:
    if not line.script:
        return False
    was_read = VOWEL_POINTS.search(_EVERYDAY.sub("", line.text))
    return bool(was_read) or (line.script.name == "hebrew" and _marks_beneath(line) >= _LEAST_POINTS)


def _marks_beneath(line: OcrLine) -> int:
    """No Hebrew letter has a part that lies wholly below the baseline."""
    ink = np.asarray(line.picture.isolated < 0, np.uint8)
    shapes = cv2.connectedComponentsWithStats(ink)[2][1:]
    tops, heights = shapes[:, cv2.CC_STAT_TOP], shapes[:, cv2.CC_STAT_HEIGHT]
    if not len(shapes):
        return 0
    is_letter = heights > _SMALL * np.percentile(heights, 75)
    return int((~is_letter & (tops > np.median((tops + heights)[is_letter]))).sum())
