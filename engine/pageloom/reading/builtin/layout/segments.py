"""Cuts lines into segments: runs of words that are too close together to be in different cells."""

import re
from bisect import bisect
from itertools import pairwise

from pageloom.document.model.labels import TICK_BOXES
from pageloom.document.model.text import CJK, is_number
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.lines import OCR, Line, Word

_GAP, _FIXED_PITCH_GAP = 0.72, 0.95  # ems; the second also where OCR has placed the words
_NUMBER_GAP, _THOUSANDS_GAP = 0.36, 0.7  # ems between two numbers
_UNTYPED_GAP = 0.16  # ems, where the page has a space character between its other words
_LEADER_GAP = 2.5  # ems between the dots that lead to a number
_CHOICE_GAP = 1.6  # ems between a tick box and what it stands for
_FEW_WORDS = 6
_TYPED_SHARE = 0.75  # of a page's spaces
_CURRENCY = re.compile(r"[A-Z]{0,3}[$€£¥₹￥]\(?")
_GROUP, _GROUPED = re.compile(r"\d{3}([.,]\d+)?\W?"), re.compile(r"(?<![\d.,])\d{1,3}$")
_DOTS = ".·…_"


def segments_of(lines: list[Line], ink: Ink) -> list[Line]:
    spaced = [word for line in lines for word in line.words[1:] if word.spaced]
    types_spaces = sum(word.space_is_typed for word in spaced) > _TYPED_SHARE * len(spaced)
    down = sorted(ink.down, key=lambda rule: rule.left)
    offsets = [rule.center_x for rule in down]
    segments = []
    for line in lines:
        box, starts = line.box, [0]
        near = down[bisect(offsets, box.left) : bisect(offsets, box.right)]
        dividers = [rule.center_x for rule in near if rule.top < box.center_y < rule.bottom]
        for index, (last, word) in enumerate(pairwise(line.words), 1):
            if _are_apart(last, word, types_spaces or _may_be_cells(last, word, line)) or (
                dividers and any(last.box.center_x < x < word.box.center_x for x in dividers)
            ):
                starts.append(index)
        ends = [*starts, len(line.words)]
        segments += [Line(line.words[a:b]) for a, b in pairwise(ends)] if len(starts) > 1 else [line]
    return sorted(segments, key=lambda segment: (segment.box.center_y, segment.box.left))


def _may_be_cells(last: Word, word: Word, line: Line) -> bool:
    """A spreadsheet prints a number flush right, and so hard against the text in the next cell."""
    return len(line.words) <= _FEW_WORDS and last.text[-1].isdigit() and word.text[0].isupper()


def _are_apart(last: Word, word: Word, types_spaces: bool) -> bool:
    gap = (word.box.left - last.box.right) / (word.size if word.size > last.size else last.size)
    if word.text[0] in _DOTS and not word.text.strip(_DOTS):
        return gap > _LEADER_GAP
    if last.text.endswith(("....", "……")) and gap > 0:
        return True
    if gap < _UNTYPED_GAP or (last.text in TICK_BOXES and gap < _CHOICE_GAP and word.text[0].isalpha()):
        return False
    if (
        gap > _NUMBER_GAP
        and is_number(last.text)
        and (is_number(word.text) or _CURRENCY.fullmatch(word.text))
    ):
        return gap > _THOUSANDS_GAP or not (_GROUP.fullmatch(word.text) and _GROUPED.search(last.text))
    if word.reader == OCR:
        are_words = last.text[-1].isalpha() and word.text[0].isalpha() and not word.text[0].isupper()
        return gap > (_FIXED_PITCH_GAP if word.run == last.run else _GAP if are_words else _NUMBER_GAP)
    if types_spaces and not word.space_is_typed and not (CJK.match(word.text) or CJK.match(last.text[-1])):
        return True
    return gap > (_FIXED_PITCH_GAP if word.style.mono else _GAP)
