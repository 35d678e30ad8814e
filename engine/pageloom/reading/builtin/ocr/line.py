"""Reads one line from its picture, and measures in the ink what the recogniser does not report."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import fmean

import numpy as np

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import ASCENT, DESCENT
from pageloom.document.model.text import CJK, direction
from pageloom.messages import Code
from pageloom.reading.builtin.lines import OCR, FontStyle, Word
from pageloom.reading.builtin.ocr.engine import Character, recognise
from pageloom.reading.builtin.ocr.picture import LinePicture, Mask, stretches
from pageloom.reading.builtin.ocr.strikes import is_struck_space, palely_struck, struck_characters
from pageloom.reading.builtin.ocr.type_style import JOINED, leans, size_and_baseline, underlined_stretches
from pageloom.reading.builtin.ocr.voting import text_of
from pageloom.scripts import Script

_WHOLE_HEIGHT = 0.72  # of a line and its margins
_FIGURES = re.compile(r"[-−]?\d(?:.*\d)?")
_BLOTTED = 0.12  # ems: a stroke at which letters run together, and look struck through
_CRISP = 0.095  # ems: one at which the grey edges of letters do not either
_LOWERED = str.maketrans("⁰¹²³⁴⁵⁶⁷⁸⁹", "0123456789")


@dataclass(eq=False)
class OcrLine:
    box: Box
    words: list[Word]
    text: str
    confidence: float
    marks: int  # letter-sized shapes in the picture
    missed: int  # those to which no character answers
    stroke: float  # pen width, in ems
    picture: LinePicture
    script: Script | None = None  # of the letters in it that PP-OCR does not know


def read_line(picture: LinePicture) -> OcrLine:
    return described(picture, recognise(picture.pixels))


def as_sign(picture: LinePicture, sign: str) -> OcrLine:
    """Of which the shape has told what it is."""
    box, size = picture.box, 0.7 * picture.box.height
    place = box.widened(-0.15 * min(box.height, box.width), -0.15 * box.height)
    word = Word(sign, place, place.top + ASCENT * size, size, reader=OCR, spaced=True, run=picture.run)
    return OcrLine(box, [word], sign, 1.0, 1, 0, 0.0, picture)


def described(picture: LinePicture, characters: list[Character], script: Script | None = None) -> OcrLine:
    box, ink, characters = picture.box, picture.ink, _without_rules(characters, picture)
    printed = [character for character in characters if character.text.strip()]
    text = " ".join(text_of(characters).split())
    size, baseline = size_and_baseline(ink, text, script)
    shapes = stretches(ink)
    letters = [
        (a, b) for a, b in shapes if b - a > 0.25 * size and ink[:, a:b].any(axis=1).sum() > 0.4 * size
    ]
    middles = np.array([character.x * ink.shape[1] for character in printed] or [-1e9])
    reach = (0.8 if script else 0.55 if CJK.search(text) else 0.14) * size
    missed = sum(not ((middles > a - reach) & (middles < b + reach)).any() for a, b in letters)
    missed = missed if script else max(missed, _skipped_letters(printed, ink, size, baseline))
    if missed and text and text == " ".join(text_of(picture.as_latin).split()):  # which skips nothing
        missed = 0
    outline = int(np.count_nonzero(np.diff(ink, axis=0))) + int(np.count_nonzero(np.diff(ink, axis=1)))

    unit_x, unit_y = box.width / ink.shape[1], box.height / ink.shape[0]
    em, base = round(size * unit_y, 2), box.top + baseline * unit_y
    is_italic = not (CJK.search(text) or (script and script.body)) and leans(ink, text)
    is_joined = script and script.name in JOINED
    underlines = [] if is_joined and direction(text) == "R" else underlined_stretches(picture, size, baseline)
    words = []
    stroke = 2 * int(ink.sum()) / max(outline, 1) / size
    indices, marked = set[int](), ink
    if not is_joined and stroke < _BLOTTED:
        indices = struck_characters(ink, characters, size, baseline)
    if not (is_joined or indices) and stroke < _CRISP:
        indices = palely_struck(ink, marked := picture.pale_ink, characters, size, baseline)
    for index in indices:
        if (
            characters[index].text == "-"
            and index + 1 not in indices
            and is_struck_space(marked, characters[index], size)
        ):
            characters[index] = characters[index]._replace(text=" ")
    struck = {id(characters[index]) for index in indices}
    for group, spaced, left, right in _word_extents(
        characters, shapes, ink.shape[1], size, struck, bool(script)
    ):
        place = Box(
            box.left + left * unit_x, base - ASCENT * em, box.left + right * unit_x, base + DESCENT * em
        )
        word = Word(text_of(group), place, base, em, reader=OCR, spaced=spaced, run=picture.run)
        # How many dots a leader has is of no concern.
        meant = group[: len(re.sub(r"(?<=[^\W\d])\.$|[.…]*…[.…]*$|\.{2,}$", "", word.text))]
        word.confidence = min((c.confidence for c in meant if c.text != "…"), default=1.0)
        if figures := _FIGURES.search(word.text):
            word.figures_confidence = _figures_confidence(group[figures.start() : figures.end()])
        if id(group[0]) in struck:
            word.style = FontStyle(struck=True)
            word.finding = Finding(FindingKind.LOW_CONFIDENCE, Code.STRUCK_ON_SCAN(), readings=(word.text,))
        word.style = replace(word.style, italic=True) if is_italic else word.style
        if any(start < left + 0.3 * size and end > right - 0.3 * size for start, end in underlines):
            word.style = replace(word.style, underlined=True)
        words += (
            [word]
            if direction(word.text) == "R"
            else _with_raised_mark(word, group, ink[:, int(left) : int(right) + 1], baseline, size)
        )
    confidence = fmean(character.confidence for character in printed) if printed else 0.0
    return OcrLine(
        box,
        words,
        text,
        confidence,
        max(len(letters), missed),
        missed,
        stroke,
        picture,
        script,
    )


def _without_rules(characters: list[Character], picture: LinePicture) -> list[Character]:
    """A table's upright rule is read as a bar, a bracket or a one."""
    rules = np.flatnonzero(picture.all_ink.mean(axis=0) > _WHOLE_HEIGHT) if picture.margin else np.zeros(0)
    reach, width = round(0.13 * len(picture.pixels)), picture.pixels.shape[1]

    def is_rule(character: Character) -> bool:
        x = round(character.x * width)
        is_bare = character.text == "|" or not picture.ink[:, max(x - reach, 0) : x + reach].any()
        return character.text in "|[]()!Il1" and is_bare and abs(rules - x).min() < 2 * reach

    return [c._replace(text=" ") if len(rules) and is_rule(c) else c for c in characters]


def _figures_confidence(figures: list[Character]) -> float:
    """Before two decimals, a comma for a point changes no amount."""
    has_decimals = re.search(r"\d[.,]\d\d$", text_of(figures))
    marks = {".", ","} if has_decimals else set()
    return min(c.confidence + sum(p for text, p in c.rivals if {text, c.text} == marks) for c in figures)


def _skipped_letters(printed: list[Character], ink: Mask, size: float, baseline: float) -> int:
    """Where letters touch, a skipped one shows as more ink between two others than they account for."""
    inked = np.asarray(ink[max(int(baseline - 0.5 * size), 0) : int(baseline) + 1].any(axis=0))
    count = 0
    for a, b in pairwise(printed):
        if a.text.isalpha() and b.text.isalpha() and not CJK.search(a.text + b.text):
            start, end = (
                a.x * len(inked) + half_width(a.text) * size,
                b.x * len(inked) - half_width(b.text) * size,
            )
            count += bool(inked[int(start) : max(int(end), 0)].sum() > 0.3 * size)
    return count


def half_width(letter: str) -> float:
    """In ems."""
    return (
        0.13
        if letter in ".,"
        else 0.47
        if letter in "mwMW"
        else 0.38
        if letter.isupper()
        else 0.2
        if letter in "fijlrt"
        else 0.29
    )


def _word_extents(
    characters: list[Character],
    shapes: list[tuple[int, int]],
    width: int,
    size: float,
    struck: set[int],
    has_all_spaces: bool,
) -> list[tuple[list[Character], bool, float, float]]:
    groups: list[tuple[list[Character], bool]] = []
    after_space = True
    for character in characters:
        if not character.text.strip():
            after_space = True
            continue
        previous = groups[-1][0][-1] if groups else character
        ideographic = bool(CJK.match(character.text) or CJK.match(previous.text))
        # The recogniser often reads straight across the gap between two table cells.
        apart = (
            not has_all_spaces and (character.x - previous.x) * width > (1.9 if ideographic else 1.35) * size
        )
        if after_space or apart or ideographic or (id(character) in struck) != (id(previous) in struck):
            groups.append(([], after_space or apart))
        groups[-1][0].append(character)
        after_space = False
    extents = []
    for group, spaced in groups:
        first, last = group[0].x * width, group[-1].x * width
        is_square = bool(CJK.match(group[0].text))
        half = (0.5 if is_square or has_all_spaces else 0.4) * size
        # A Korean syllable ends in a stem of its own, far from its middle.
        reach = (0.15 if not has_all_spaces else 0.3 if len(group) > 1 else 0.4) * size
        touched = [(a, b) for a, b in shapes if a < last + reach and b > first - reach]
        left, right = (touched[0][0], touched[-1][1]) if touched and not is_square else (0, width)
        start = min(max(left, first - half, 0), width - 1)
        extents.append((group, spaced, start, max(min(right, last + half, width), start + 1)))
    return extents


def _with_raised_mark(
    word: Word, group: list[Character], ink: Mask, baseline: float, size: float
) -> list[Word]:
    """Split off closing digits that stand clear of the baseline: "10²" must not become "102"."""
    raised = 0
    shapes = stretches(ink)
    for character, (left, right) in zip(reversed(group), reversed(shapes), strict=False):
        rows = np.flatnonzero(ink[:, left:right].any(axis=1))
        if not (character.text.isdigit() and rows[-1] < baseline - 0.25 * size < rows[-1] + len(rows)):
            break
        raised += 1
    if not raised:
        return [word]
    cut = word.box.left + word.box.width * shapes[-raised][0] / ink.shape[1]
    digits = word.text[-raised:].translate(_LOWERED)  # or they would be raised twice
    mark = Word(digits, word.box._replace(left=cut), word.baseline - 0.35 * word.size, 0.65 * word.size)
    mark.style = FontStyle(raised=True)
    mark.reader, mark.run, mark.confidence = OCR, word.run, word.confidence
    word.text, word.box = word.text[:-raised], word.box._replace(right=cut)
    mark.spaced = word.spaced and not word.text
    return [word, mark] if word.text else [mark]
