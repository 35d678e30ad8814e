"""Weighs the invisible text that other programs lay over scans against our own reading."""

import re
import string
import unicodedata
from dataclasses import replace

from rapidfuzz import fuzz
from rapidfuzz.distance import Levenshtein

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.text import squeeze
from pageloom.lexicon import is_english_word
from pageloom.messages import Code
from pageloom.reading.builtin.lines import FontStyle, Line, Word
from pageloom.reading.builtin.ocr.engine import alphabet
from pageloom.reading.builtin.ocr.legibility import is_legible
from pageloom.reading.builtin.ocr.line import OcrLine

_MOST_MISSED = 0.02  # of the marks on a page whose script the OCR knows
_LEAST_LIKENESS = 50  # per cent; a layer that only adds accents to our reading has more


def reconcile(lines: list[OcrLine], hidden: list[Word]) -> tuple[list[OcrLine], list[Word]]:
    """The OCR lines that stand, and the hidden words that replace the others."""
    kept, adopted = [], []
    unclaimed = set(hidden)
    reads_well = sum(line.missed for line in lines) <= _MOST_MISSED * sum(line.marks for line in lines)
    for line in lines:
        under = sorted(
            (word for word in unclaimed if line.box.holds_center_of(word.box)), key=lambda w: w.box.left
        )
        unclaimed.difference_update(under)
        stated = Line(under).text if under else ""
        is_nonsense = reads_well and fuzz.ratio(_bare(stated), _bare(line.text)) < _LEAST_LIKENESS
        if under and (not is_legible(line) or (_has_letters_beyond_ocr(stated) and not is_nonsense)):
            adopted += under
            continue
        kept.append(line)
        if squeeze(stated) == squeeze(line.text):
            for word in line.words:
                word.confidence = word.figures_confidence = 1.0
            continue
        _borrow_spellings(line, under)
        if under and line.words and not is_nonsense and _digits(stated) != _digits(line.text):
            line.words[0].finding = Finding(
                FindingKind.READERS_DISAGREE, Code.HIDDEN_LAYER_DIFFERS(), readings=(line.text,)
            )
    strays = [word for word in hidden if word in unclaimed]
    if len(adopted) > len(hidden) / 2:  # the layer is in a script that even the detector partly misses
        adopted += strays
    return kept, [replace(word, style=FontStyle(), hidden=False) for word in adopted]


def _borrow_spellings(line: OcrLine, under: list[Word]) -> None:
    """Where the two differ by one letter and only the layer's is a word, the layer is right."""
    for word in line.words:
        ours = word.text.strip(string.punctuation)
        for stated in under:
            theirs = stated.text.strip(string.punctuation)
            alike = (
                len(ours) > 3
                and Levenshtein.distance(ours, theirs) == 1
                and word.box.overlap_x(stated.box) > 0
            )
            if (
                alike
                and ours.isalpha()
                and theirs.isalpha()
                and is_english_word(theirs)
                and not is_english_word(ours)
            ):
                word.text = word.text.replace(ours, theirs)


def _has_letters_beyond_ocr(text: str) -> bool:
    return sum(character.isalpha() and character not in alphabet() for character in text) > 0.08 * len(text)


def _bare(text: str) -> str:
    return squeeze(unicodedata.normalize("NFD", text))


def _digits(text: str) -> str:
    return re.sub(r"\D", "", squeeze(text))
