"""Rows of words as the printed lines that a block keeps."""

from collections.abc import Sequence
from itertools import pairwise

from pageloom.document.model.geometry import Box
from pageloom.document.model.labels import LIST_MARKER
from pageloom.document.model.numbering import number_of
from pageloom.document.model.printing import ASCENT, DESCENT, Phrase, PrintedLine
from pageloom.document.model.text import is_right_to_left, plain
from pageloom.reading.builtin.blocks.inline import flowing_text
from pageloom.reading.builtin.lines import WORD_GAP, Line, Word

_ALWAYS_A_TAB, _MAY_BE_A_TAB, _AFTER_A_MARKER = 1.6, 0.75, 0.36  # ems
_WIDER, _A_LITTLE_WIDER = 1.7, 1.15  # of a tab against the line's narrowest space


def printed_lines(rows: Sequence[Line]) -> tuple[PrintedLine, ...]:
    return tuple([_line(row) for row in rows])


def _line(row: Line) -> PrintedLine:
    if any(word.angle for word in row.words):
        return tuple(Phrase(w.text, _rounded(*w.box), angle=w.angle) for w in row.words)
    words, size = row.words, row.size
    gaps = [b.box[0] - a.box[2] for a, b in pairwise(words)]
    spaces = [gap for gap in gaps if gap > WORD_GAP * size]
    tab = min(max(_MAY_BE_A_TAB * size, _WIDER * min(spaces, default=0)), _ALWAYS_A_TAB * size)
    cuts = [index for index, gap in enumerate(gaps, 1) if gap > tab]
    if (
        spaces
        and max(_AFTER_A_MARKER * size, _A_LITTLE_WIDER * min(spaces[1:], default=0)) < spaces[0] <= tab
    ):
        end = gaps.index(spaces[0]) + 1
        cuts[:0] = [end] * _is_marker("".join([word.text for word in words[:end]]))
    if not cuts:
        phrases = [_phrase(row, sum(spaces))]
    else:
        phrases = [
            _phrase(
                Line(words[start:end]), sum(gap for gap in gaps[start : end - 1] if gap > WORD_GAP * size)
            )
            for start, end in pairwise([0, *cuts, len(words)])
        ]
    if not is_right_to_left(phrase.text for phrase in phrases):
        return tuple(phrases)
    parts = (Line(words[start:end]) for start, end in pairwise([0, *cuts, len(words)]))
    return tuple(
        p._replace(text=plain(flowing_text([part]))) for p, part in zip(phrases, parts, strict=True)
    )[::-1]


def _is_marker(text: str) -> bool:
    return len(text) < 10 and bool(LIST_MARKER.fullmatch(text) or number_of(f"{text} A") or len(text) == 1)


def _phrase(line: Line, spaces: float) -> Phrase:
    words: list[Word] = line.words
    size, baseline = (line.size, line.baseline) if words[1:] else (words[0].size, words[0].baseline)
    box = _rounded(words[0].box[0], baseline - ASCENT * size, words[-1].box[2], baseline + DESCENT * size)
    return Phrase(line.text, box, round(float(spaces), 1))


def _rounded(*sides: float) -> Box:
    return Box(*[round(float(side), 1) for side in sides])
