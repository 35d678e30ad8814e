"""The words of a text, corrected or not, at their places on the page; and a text made of such words."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import accumulate, groupby, pairwise

from rapidfuzz import fuzz

from pageloom.document.assembly.retyping import moved_positions
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.printing import Phrase, PrintedLine
from pageloom.document.model.reading import Block, Page
from pageloom.document.model.text import (
    CJK,
    Span,
    Spans,
    coalesce,
    is_right_to_left,
    join_lines,
    plain,
    sliced,
    space_between,
)

_LEAST_LIKENESS = 60  # per cent, of a corrected text to its print
_WORD = re.compile(rf"{CJK.pattern}|(?:(?!{CJK.pattern})\S)+")
_WIDTHS = dict.fromkeys(" .,:;'|!iljtfI()", 0.55) | dict.fromkeys("mwMW%", 1.5)  # against a digit's
_SAME_LINE = 0.5  # of a word's height
_SPACE = 0.27  # ems


@dataclass(frozen=True, slots=True)
class PlacedWord:
    source: Spans
    start: int
    end: int
    box: Box  # in shares of the page
    phrase: Phrase | None  # None where only the place of the whole text is known

    @property
    def text(self) -> str:
        return plain(self.source)[self.start : self.end]


def phrase_starts(text: str, phrases: Sequence[Phrase]) -> list[int] | None:
    """Unless the text has been rewritten."""
    printed = " ".join([phrase.text for phrase in phrases])
    starts = list(accumulate([len(phrase.text) + 1 for phrase in phrases[:-1]], initial=0))
    if printed == text:
        return starts
    if not all(phrase.text for phrase in phrases) or fuzz.ratio(printed, text) < _LEAST_LIKENESS:
        return None
    moved = moved_positions(printed, text, starts)
    return [0, *(start + (text[start : start + 1].isspace()) for start in moved[1:])]


def size_as_read(page: Page) -> tuple[float, float]:
    return page.width * page.zoom, page.height * page.zoom


def placed_words(spans: Spans, lines: Sequence[PrintedLine], box: Box, page: Page) -> list[PlacedWord]:
    """A text that has no lines in its box, or was rewritten, is one lump in the middle of it."""
    text, (width, height) = plain(spans), size_as_read(page)
    near = box.scaled(width, height).grown(1)
    phrases = [phrase for line in lines for phrase in line if not phrase.box.distance(near)]
    starts = phrase_starts(text, phrases) if phrases else None
    if starts is None:
        middle = box.widened(-box.width / 4, -box.height / 4)
        return [PlacedWord(spans, 0, len(text), middle, None)] if text.strip() else []
    words = []
    for phrase, (start, end) in zip(phrases, pairwise([*starts, len(text)]), strict=True):
        own = text[start:end].rstrip()
        edges = list(accumulate((_WIDTHS.get(c, 1.8 if CJK.match(c) else 1.0) for c in own), initial=0.0))
        place, is_backward = phrase.box.scaled(1 / width, 1 / height), is_right_to_left(own.split())
        for found in _WORD.finditer(own):
            shares = [edges[side] / edges[-1] for side in found.span()]
            left, right = sorted(place.left + place.width * (1 - s if is_backward else s) for s in shares)
            at = place if phrase.angle else place._replace(left=left, right=right)
            words.append(PlacedWord(spans, start + found.start(), start + found.end(), at, phrase))
    return words


def words_of(block: Block, page: Page) -> list[PlacedWord]:
    if block.table:
        return [
            word
            for cell in block.table.cells
            for word in placed_words(cell.spans, cell.lines, cell.box, page)
        ]
    return placed_words(block.spans, block.lines, block.box, page)


def in_lines(words: Sequence[PlacedWord]) -> list[list[PlacedWord]]:
    """From the top, each in the order in which it is read."""
    lines: list[list[PlacedWord]] = []
    for word in sorted(words, key=lambda word: word.box.center_y):
        first = lines[-1][0].box if lines else None
        if first is None or first.overlap_y(word.box) < _SAME_LINE * min(first.height, word.box.height):
            lines.append([])
        lines[-1].append(word)
    side = -1 if is_right_to_left(word.text for word in words) else 1
    return [sorted(line, key=lambda word: side * word.box.center_x) for line in lines]


def text_of(
    words: Sequence[PlacedWord], page: Page, keeps_lines: bool = False
) -> tuple[Spans, tuple[PrintedLine, ...]]:
    """With its lines, unless the place of some word is not known."""
    lines, spans = in_lines(words), list[Span]()
    order = [(word, index == 0) for line in lines for index, word in enumerate(line)]
    for run, starts_line in _runs(order, keeps_lines):
        piece = sliced(run[0].source, run[0].start, run[-1].end)
        if spans and starts_line and keeps_lines:
            spans += (Span("\n"), *piece)
        elif spans and starts_line:
            spans[-3:] = join_lines(tuple(spans[-3:]), piece)
        else:
            spans += (*([space_between(spans[-1], piece[0])] if spans else []), *piece)
    is_placed = all(word.phrase for word in words)
    return coalesce(spans), tuple(tuple(_phrases(line, page)) for line in lines) if is_placed else ()


def _runs(order: list[tuple[PlacedWord, bool]], by_line: bool) -> Iterator[tuple[list[PlacedWord], bool]]:
    """Words that followed each other stay joined as they were."""
    run, starts_line = list[PlacedWord](), False
    for word, is_first in order:
        last = run[-1] if run else None
        follows = last and last.source is word.source and last.end <= word.start
        if last and not (
            follows
            and not plain(word.source)[last.end : word.start].strip(" ")
            and not (by_line and is_first)
        ):
            yield run, starts_line
            run = []
        starts_line = starts_line if run else is_first
        run.append(word)
    if run:
        yield run, starts_line


def _phrases(line: list[PlacedWord], page: Page) -> Iterator[Phrase]:
    for phrase, group in groupby(line, key=lambda word: word.phrase):
        own = list(group)
        text = plain(own[0].source)[min(word.start for word in own) : max(word.end for word in own)]
        if phrase and text == phrase.text:
            yield phrase
        else:
            box = Box(*(round(side, 1) for side in union(w.box for w in own).scaled(*size_as_read(page))))
            yield Phrase(
                text, box, round(_SPACE * box.height * text.count(" "), 1), phrase.angle if phrase else 0
            )
