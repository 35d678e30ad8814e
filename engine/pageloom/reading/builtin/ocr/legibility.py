"""Tells text from nonsense in OCR results.

The recogniser skips the letters of scripts that it does not know and stays sure of the rest, so its
confidence alone says little. What gives it away is ink to which no character answers.
"""

from collections.abc import Sequence

from pageloom.document.model.clusters import cluster
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box, union
from pageloom.messages import Code
from pageloom.reading.builtin.lines import Word
from pageloom.reading.builtin.ocr.conventions import even_out_cedillas, even_out_marks, weigh_by_page
from pageloom.reading.builtin.ocr.line import OcrLine
from pageloom.reading.builtin.ocr.vowel_points import is_pointed


def is_legible(line: OcrLine) -> bool:
    return line.confidence > 0.72 and (line.missed < 2 or line.missed < 0.13 * line.marks)


def sift(lines: Sequence[OcrLine]) -> tuple[list[Word], list[Box]]:
    """The words that can be used, and the areas that hold text which could not be read."""
    words: list[Word] = []
    unread: list[Box] = []
    is_foreign = bool(lines) and sum(line.missed for line in lines) > 0.15 * sum(line.marks for line in lines)
    for line in lines:
        if is_legible(line) and not (is_foreign and line.missed):
            words += line.words
            if line.words and line.missed >= 2:
                line.words[0].finding = Finding(
                    FindingKind.UNREADABLE_TEXT, Code.LETTERS_MISSED(), readings=(line.text,)
                )
        elif line.marks >= 2 or line.box.width > 2.5 * line.box.height:
            unread.append(line.box)
        elif line.confidence > 0.5:  # a lone digit or sign, which its low confidence will flag
            words += line.words
    pointed = (line.words[0] for line in lines if line.words and is_legible(line) and is_pointed(line))
    for word in pointed:
        word.finding = word.finding or Finding(FindingKind.LOW_CONFIDENCE, Code.VOWEL_POINTS())
    even_out_marks(words)
    even_out_cedillas(words)
    weigh_by_page(words)
    areas = cluster(unread, lambda a, b: a.distance(b) < min(a.height, b.height))
    return words, [union(area) for area in areas]
