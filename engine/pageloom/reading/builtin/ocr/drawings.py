"""Signatures, logos and specks, which the OCR reads as letters though they are none."""

import re
from collections.abc import Sequence
from statistics import median

import cv2
import numpy as np
from rapidfuzz.distance import Levenshtein

from pageloom.document.model.geometry import Box
from pageloom.document.model.labels import TICK_BOXES
from pageloom.document.model.text import CJK, squeeze
from pageloom.reading.builtin.ocr.line import OcrLine
from pageloom.reading.builtin.ocr.voting import text_of

_IDEOGRAPH = re.compile("[\u3040-\u30ff\u3400-\u9fff]")
_LEAST_IDEOGRAPHS = 3  # in sure lines of two or more, on a page that has any
_SURE = 0.93  # a line's confidence
_TALL = 1.45  # heights of the page's usual line
_LONGEST_SIGNATURE = 9  # of its own heights
_JOINED = 1.1  # likewise: the width of a stroke that runs through several letters
_LEAST_SHAPES = 0.7  # for each letter of print
_MOST_SHAPES = 22
_PEN = 0.06  # ems: a stroke that is thinner than any in print
_LEAST_AGREEMENT = 0.8  # of the two networks, on print
_LOWEST_LETTER = 0.2  # heights of the page's usual line
_MARGIN = 0.07  # of the page, where holes are punched


def without_drawings(lines: Sequence[OcrLine], page: Box) -> tuple[list[OcrLine], list[Box]]:
    """The lines that are print, or writing that may matter, and the places of signatures."""
    sure = [line for line in lines if line.confidence > _SURE and len(line.text) > 1]
    ideographs = sum(count for line in sure if (count := len(_IDEOGRAPH.findall(line.text))) > 1)
    if len(sure) < 3:
        return list(lines), []
    height, kept, signatures = median(line.box.height for line in sure), [], []
    for line in lines:
        is_invented = ideographs < _LEAST_IDEOGRAPHS and bool(_IDEOGRAPH.search(line.text))
        if line.text in TICK_BOXES and line.text:
            kept.append(line)
        elif _is_signature(line, height, is_invented):
            signatures.append(line.box)
        elif is_invented and (len(line.text) > 2 or line.box.width > 2 * line.box.height):
            line.confidence = 0  # it is writing, which stays a picture with a finding
            kept.append(line)
        elif not (is_invented or _is_speck(line, height, page) or _is_broken_rule(line, height)):
            kept.append(line)
    return kept, signatures


def _is_signature(line: OcrLine, height: float, is_invented: bool) -> bool:
    box, is_cjk = line.box, CJK.search(line.text) and not is_invented
    if box.height < _TALL * height or box.width > _LONGEST_SIGNATURE * box.height or is_cjk:
        return False
    if sum(map(str.isdigit, line.text)) > 2 or (line.script and line.confidence > 0.85):
        return False
    ours, theirs = squeeze(line.text), squeeze(text_of(line.picture.as_latin))
    if line.confidence > _SURE and Levenshtein.normalized_similarity(ours, theirs) >= _LEAST_AGREEMENT:
        return False
    ink = np.asarray(line.picture.isolated < 0, np.uint8)
    widths, heights = cv2.connectedComponentsWithStats(ink)[2][1:, 2:4].T
    if len(widths) > _MOST_SHAPES:  # several lines of print that were taken for one
        return False
    is_joined = widths.max(initial=0) > _JOINED * len(line.picture.pixels)
    has_few_shapes = (heights > len(ink) / 4).sum() < _LEAST_SHAPES * len(ours)
    return bool(is_joined or has_few_shapes or line.stroke < _PEN)


def _is_broken_rule(line: OcrLine, height: float) -> bool:
    """A row of dots, dashes or stars that was not read as one."""
    if line.confidence > _SURE or line.box.width < 3 * line.box.height or line.script:
        return False
    tallest = cv2.connectedComponentsWithStats(line.picture.ink)[2][1:, 3].max(initial=0)
    return bool(tallest / len(line.picture.ink) * line.box.height < _LOWEST_LETTER * height)


def _is_speck(line: OcrLine, height: float, page: Box) -> bool:
    """Or a hole, or the edge of the sheet."""
    box, inner = line.box, page.grown(-_MARGIN * min(page.width, page.height))
    if len(line.text) > 1 or line.marks > 1 or any(word.angle for word in line.words):
        return False
    is_round = line.text in "oO0○。" and (box.height > _TALL * height or not inner.holds_center_of(box))
    return is_round or (
        not inner.holds_center_of(box) and not (line.text.isdigit() and line.confidence > _SURE)
    )
