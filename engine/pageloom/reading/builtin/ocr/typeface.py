"""Whether a scan is set with serifs, without, or in letters of one width."""

import re
from collections.abc import Sequence
from dataclasses import replace
from heapq import nlargest
from statistics import median, pstdev

from pageloom.reading.builtin.ocr.line import OcrLine
from pageloom.reading.builtin.ocr.type_style import has_serifs, size_and_baseline

_OTHER_SCRIPT = re.compile("[\u0530-\u1dff\u2e80-\uffff]")  # than Latin, Greek and Cyrillic
_SAMPLES = 9  # the longest lines
_SHORTEST_WORD, _LEAST_WORDS = 3, 3  # characters; words in a line
_EVEN = 0.055  # the spread of the words' widths per character, as a share of that width


def mark_typeface(lines: Sequence[OcrLine]) -> None:
    alphabetic = [line for line in lines if not _OTHER_SCRIPT.search(line.text)]
    sample = nlargest(_SAMPLES, alphabetic, key=lambda line: len(line.text))
    spreads = [spread for line in sample if (spread := _spread(line)) is not None]
    inks = [(line.picture.ink, line.text) for line in sample]
    votes = [
        vote
        for ink, text in inks
        if (vote := has_serifs(ink, *size_and_baseline(ink, text, None))) is not None
    ]
    if spreads and median(spreads) < _EVEN:
        generic = "mono"
    elif votes:
        generic = "serif" if 2 * sum(votes) > len(votes) else "sans"
    else:
        return
    styles = {
        style: replace(style, generic=generic)
        for style in {word.style for line in lines for word in line.words}
    }
    for word in (word for line in lines for word in line.words):
        word.style = styles[word.style]


def _spread(line: OcrLine) -> float | None:
    pitches = [
        w.box.width / len(w.text)
        for w in line.words
        if len(w.text) >= _SHORTEST_WORD and not w.text.isdecimal()
    ]
    return pstdev(pitches) / median(pitches) if len(pitches) >= _LEAST_WORDS and min(pitches) > 0 else None
