"""Finds a text's printed lines in it, and tells the line ends that were meant from those that fell so."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from itertools import pairwise

from pageloom.document.assembly.placed_words import phrase_starts
from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Alignment, PrintedLine
from pageloom.document.model.text import CJK, Spans, is_number, plain, sliced
from pageloom.export.docx.fonts import Fonts, half_points

_FIRST_WORD = re.compile(rf"{CJK.pattern}|[^\s-]*-?")
_SCRIPT_CHANGE = re.compile(r"[\u3040-\u9fff](?=[0-9A-Za-z])|[0-9A-Za-z](?=[\u3040-\u9fff])")
_SENTENCE_END = re.compile(r"[a-z0-9)]{2}[.?!:][”\")]? (?=[A-Z“(])")
_PADDING, _PART_OF_A_SPACE = 0.25, 0.35  # of an em; of a space
_SENTENCE = 35  # characters in a line, from which on it may be running text
_FEW_LINES = 3
_SAME_EDGE, _SAME_PITCH, _SPARE, _AMPLE = 0.5, 0.25, 0.6, 4.0  # ems


class End(Enum):
    WRAP = 1
    LINE_BREAK = 2
    PARAGRAPH = 3


@dataclass(slots=True)
class Stretch:
    """Text up to a tab or the end of its line."""

    start: int
    end: int
    left: float
    right: float
    spans: Spans = ()
    width: float = 0.0  # in the Word file's font, with plain spaces
    printed: float = 0.0  # in the source's, likewise
    spaces: float = 0.0  # their printed width together
    doubled: tuple[int, ...] = ()  # the places of those that were typed twice


@dataclass(slots=True)
class Line:
    stretches: list[Stretch]
    baseline: float
    em: float
    is_known: bool  # its place in the text is
    is_hyphenated: bool = False
    next_word: float = 0.0  # the width that would have to be added to take in the next line's first word
    end: End = End.PARAGRAPH

    @property
    def left(self) -> float:
        return self.stretches[0].left

    @property
    def right(self) -> float:
        return self.stretches[-1].right

    @property
    def box(self) -> Box:
        return Box(self.left, self.baseline - self.em, self.right, self.baseline)


def lines_in(spans: Spans, printed: Sequence[PrintedLine], fonts: Fonts, is_justified: bool) -> list[Line]:
    text = plain(spans)
    starts = phrase_starts(text, [phrase for line in printed for phrase in line])
    if starts is None:
        return [
            Line(
                [Stretch(0, len(text), own[0].box.left, own[-1].box.right, spans)],
                own[0].baseline,
                own[0].box.height,
                False,
            )
            for own in printed
        ]
    places, lines = pairwise([*starts, len(text)]), []
    for number, phrases in enumerate(printed):
        stretches: list[Stretch] = []
        # The spaces of a justified line may be as wide as tabs.
        is_spread = is_justified and number < len(printed) - 1 and not any(p.spaces for p in phrases[1:])
        for phrase, (start, end) in zip(phrases, places, strict=False):
            end = start + len(text[start:end].rstrip())
            is_apart = stretches and (
                stretches[-1].end < start < end or (start < end and CJK.match(text[start]))
            )
            if stretches and (not is_apart or (is_spread and len(phrases) > 2)):
                stretches[-1].end, stretches[-1].right = max(end, stretches[-1].end), phrase.box.right
            else:
                stretches.append(Stretch(start, end, phrase.box.left, phrase.box.right))
            stretches[-1].printed += phrase.box.width - phrase.spaces
            stretches[-1].spaces += phrase.spaces
        for stretch in stretches:
            _measure(stretch, spans, text, fonts, is_spread=is_justified and number < len(printed) - 1)
        main = max(phrases, key=lambda phrase: phrase.box.width)
        lines.append(
            Line(stretches, main.baseline, main.box.height, True, phrases[-1].text[-1] in "-‐\u00ad")
        )
    for line, following in pairwise(lines):
        first = following.stretches[0]
        found = _FIRST_WORD.match(text, first.start, first.end)
        if found and first.spans:
            space = fonts.space(first.spans[0]) * text[first.start - 1].isspace()
            line.next_word = space + fonts.width(sliced(first.spans, 0, len(found[0])))[0]
    return lines


def _measure(stretch: Stretch, spans: Spans, text: str, fonts: Fonts, is_spread: bool) -> None:
    is_all = stretch.end - stretch.start == len(text)
    stretch.spans = own = spans if is_all else sliced(spans, stretch.start, stretch.end)
    if not own:
        return
    size = own[0].face.size if own[0].face else 1.0
    white = sum(span.text.count(" ") * fonts.space(span) for span in own)
    space, extra = fonts.space(own[0]), 0.0
    if not text.isascii() and CJK.search(text):  # Word pads Latin text among Chinese
        extra = _PADDING * size * len(_SCRIPT_CHANGE.findall(text, stretch.start, stretch.end))
    elif (
        not is_spread
        and abs((surplus := (stretch.spaces - white) / space) - round(surplus)) < _PART_OF_A_SPACE
    ):
        ends = [found.end() - 1 for found in _SENTENCE_END.finditer(text, stretch.start, stretch.end)]
        stretch.doubled = tuple(ends) if len(ends) == round(surplus) else ()
        extra = space * len(stretch.doubled)
    stretch.printed += white + extra
    width, is_exact = fonts.width(own)
    stretch.width = width + extra if is_exact else stretch.printed * half_points(size) / size


def decide_ends(
    lines: list[Line], text: str, alignment: Alignment, room: float, seams: frozenset[int], is_one: bool
) -> None:
    """`room` is the width that the text had. One that `is_one` paragraph has line breaks at most."""
    first, widest = 0, max(line.right for line in lines) - min(line.left for line in lines)
    is_flush = alignment in (Alignment.LEFT, Alignment.JUSTIFIED)
    edge = max(line.right for line in lines)
    for index, (line, following) in enumerate(pairwise(lines)):
        end, start, em = line.stretches[-1].end, following.stretches[0].start, line.em
        between, own = text[end:start], text[line.stretches[0].start : end]
        can_end = (
            line.is_known
            and 0 < end <= start < len(text)
            and (between or not own[-1:].isalnum() or CJK.match(own[-1:]))
        )
        runs_on = (
            len(own) > _SENTENCE and text[start : start + 1].islower() and not own.endswith((";", ":", "."))
        )
        must_wrap = not can_end or runs_on or index + 1 in seams or (line.is_hyphenated and not between)
        if must_wrap and not (line.is_known and "\n" in between):
            line.end = End.WRAP
            continue
        spare = (edge - line.right if is_flush else widest - line.box.width) - line.next_word
        starts_afresh = (
            len(lines) <= _FEW_LINES and not text[start : start + 1].islower() and not CJK.match(own[-1:])
        )
        is_short = (len(own) + len(CJK.findall(own)) < _SENTENCE or starts_afresh) and (
            room - line.box.width > line.next_word + (_AMPLE if is_flush else 0) * em
        )
        is_short = is_short or (is_number(own) and is_number(text[start : following.stretches[-1].end]))
        has_tabs = len(following.stretches) > 1 or len(line.stretches) > 1 + (index == first)
        pitch = following.baseline - line.baseline
        usual = line.baseline - lines[index - 1].baseline if index > first else pitch
        if index == first and index + 2 < len(lines):
            usual = min(pitch, lines[index + 2].baseline - following.baseline)
        is_shifted = is_flush and abs(following.left - line.left) > _SAME_EDGE * em
        is_other = (is_shifted and index > first) or abs(pitch - usual) > _SAME_PITCH * em
        if not ("\n" in between or spare > _SPARE * em or is_short or has_tabs or is_other):
            line.end = End.WRAP
            continue
        has_wrapped = any(each.end is End.WRAP for each in lines[first:index])
        is_alike = not (is_other or is_shifted or has_wrapped or has_tabs or len(line.stretches) > 1)
        if is_one or (
            is_alike and abs(following.em - em) < _SAME_PITCH * em and alignment is not Alignment.JUSTIFIED
        ):
            line.end = End.LINE_BREAK
        else:
            line.end, first = End.PARAGRAPH, index + 1
