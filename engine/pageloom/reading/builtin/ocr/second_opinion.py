"""Holds PP-OCR's reading of Latin print against another network's, which errs in other ways."""

import re
import unicodedata
from collections.abc import Iterator
from itertools import groupby, pairwise

import cv2
import numpy as np

from pageloom.document.model.text import CJK
from pageloom.lexicon import is_english_word
from pageloom.reading.builtin.ocr.engine import Character, recognise, sureness
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.reading.builtin.ocr.voting import aligned, text_of

_SURE, _VERY_SURE = 0.85, 0.95  # confidences
_CERTAIN = 0.995  # of PP-OCR, in a letter
_NARROWEST_SPACE = 0.2  # heights of the line's ink
_DISPUTED = 0.75  # the most that a number's confidence can be once two readings of it differ
_CONFIRMATION = 3  # times less likely to be wrong
_REACH, _STRETCH = 0.35, 1.25  # heights of the line beyond a number's outer middles, and times as wide
_WIDE_FORMS = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
_STROKED = str.maketrans(
    {"ı": "i", "ł": "l", "Ł": "L", "đ": "d", "Đ": "D", "ø": "o", "Ø": "O", "þ": "p", "Þ": "P", "ð": "d"}
)
_AS_DIGITS = str.maketrans("OoIl|", "00111")
_CASE_KNOWN = 0.9  # a confidence
_ONE_SHAPE = "ciopsuvwxzвгджзиклмнопстхцчшщъыьэюя"
_FIGURES = re.compile(r"\d(?:[.,]?\d)*")


def with_second_opinion(first: list[Character], picture: LinePicture) -> list[Character]:
    if len(CJK.findall(text_of(first))) > len(first) / 5 or not first:
        return first
    first = [c._replace(text=c.text.translate(_WIDE_FORMS)) for c in first]
    if sureness(second := picture.as_latin) < _SURE - 0.25:
        return first
    line, has_accents = list[Character](), any(c.text.isalpha() and not c.text.isascii() for c in first)
    for ours, theirs in _word_pairs(first, second):
        line += [Character(" ", ours[0].x, 1.0)] * bool(line)
        line += _spaced(
            evenly_cased(_better(ours, [c for c in theirs if c.text != " "], picture, has_accents)),
            theirs,
            picture,
        )
    return line


def evenly_cased(word: list[Character]) -> list[Character]:
    """Some letters differ from their capitals in size alone. In doubt, one follows the rest of its word."""
    even = list(word)
    for run in re.finditer(r"[^\W\d_]{4,}", text_of(word)):
        capitals = sum(map(str.isupper, run[0][1:])) > len(run[0]) / 2
        for n in range(run.start() + (not capitals), run.end()):
            text = word[n].text.upper() if capitals else word[n].text.lower()
            if word[n].confidence < _CASE_KNOWN and text.lower() in _ONE_SHAPE and len(text) == 1:
                even[n] = word[n]._replace(text=text)
    return even


def _word_pairs(
    first: list[Character], second: list[Character]
) -> Iterator[tuple[list[Character], list[Character]]]:
    places = aligned(first, second)
    for is_space, group in groupby(range(len(first)), key=lambda index: first[index].text == " "):
        start, *_, last = (indices := list(group)) + indices[-1:]
        if not is_space:
            yield first[start : last + 1], [c for place in places[2 * start : 2 * last + 3] for c in place]


def confirmed(characters: list[Character]) -> list[Character]:
    """By a second network."""
    return [
        Character(
            c.text,
            c.x,
            1 - (1 - c.confidence) / _CONFIRMATION,
            tuple((t, p / _CONFIRMATION) for t, p in c.rivals),
        )
        for c in characters
    ]


def _better(
    ours: list[Character], theirs: list[Character], picture: LinePicture, has_accents: bool
) -> list[Character]:
    our_text, their_text = text_of(ours), text_of(theirs)
    if our_text == their_text:
        return confirmed(ours)
    least, their_least = (min((c.confidence for c in each), default=0) for each in (ours, theirs))
    is_sure = their_least > _SURE
    if any(map(str.isdigit, our_text)):
        if _FIGURES.findall(our_text) == _FIGURES.findall(their_text):
            is_amount = re.search(r"\$[\d,]+\.\d\d", their_text) and our_text == their_text.replace("$", "S")
            return confirmed(_in_place_of(ours, theirs) if is_amount and is_sure else ours)
        if is_sure and our_text.translate(_AS_DIGITS) == their_text and not any(map(str.isalpha, their_text)):
            return _in_place_of(ours, theirs)
        return _settled(ours, theirs, picture)
    letters = [text.strip(".,;:!?()\"'“”‘’") for text in (our_text, their_text)]
    if has_accents and _bare(our_text) == _bare(their_text) and not their_text.isascii():
        return ours if _is_spelt_well(letters[0]) and len(letters[0]) > 3 else _with_accents(ours, theirs)
    if has_accents and least < _SURE and their_least > _VERY_SURE and abs(len(ours) - len(theirs)) < 2:
        return _in_place_of(ours, theirs)
    is_near = len(letters[1]) > 2 and abs(len(ours) - len(theirs)) < 2 and letters[1].isascii()
    is_open = least < (_CERTAIN if letters[0].isascii() else _SURE)
    if is_sure and is_near and is_open and _is_spelt_well(letters[1]) and not _is_spelt_well(letters[0]):
        return _in_place_of(ours, theirs)
    return ours


def _is_spelt_well(word: str) -> bool:
    return (word[1:].islower() or word.isupper()) and all(map(is_english_word, word.split("-")))


def _bare(text: str) -> str:
    text = re.sub("(?<=[tdlL])['’]", "", text)  # as the caron looks on these
    return "".join(
        c for c in unicodedata.normalize("NFD", text.translate(_STROKED)) if not unicodedata.combining(c)
    ).lower()


def _with_accents(ours: list[Character], theirs: list[Character]) -> list[Character]:
    """PP-OCR drops them far more often than the other makes them up."""
    if len(ours) != len(theirs):
        has_caron = len(ours) > len(theirs) and re.search("[ťďľĽ]", text_of(theirs))
        return _in_place_of(ours, theirs) if has_caron else ours
    return [
        b._replace(x=a.x)
        if not b.text.isascii()
        and b.text.isalpha()
        and b.confidence > (_SURE if a.text.isascii() else a.confidence)
        else a
        for a, b in zip(ours, theirs, strict=True)
    ]


def _settled(ours: list[Character], theirs: list[Character], picture: LinePicture) -> list[Character]:
    """A number that the other network is sure is another is read once more, alone and larger."""
    figures = [c.confidence for c in theirs if c.text.isdigit()]
    if min(figures, default=0) < _SURE:
        return ours
    height, width = picture.pixels.shape[:2]
    start, end = ours[0].x * width - _REACH * height, ours[-1].x * width + _REACH * height
    part = picture.part(max(round(start), 0), round(end))
    again = [
        c for c in recognise(np.asarray(cv2.resize(part, None, fx=_STRETCH, fy=1), np.uint8)) if c.text != " "
    ]
    first, second, third = (_FIGURES.findall(text_of(each)) for each in (ours, theirs, again))
    if third == first and min(c.confidence for c in ours + again) > _CERTAIN:
        return ours
    chosen = _in_place_of(ours, again) if third == second and len(again) >= len(ours) - 1 else ours
    return [c._replace(confidence=min(c.confidence, _DISPUTED)) for c in chosen]


def _in_place_of(ours: list[Character], theirs: list[Character]) -> list[Character]:
    step = (ours[-1].x - ours[0].x) / max(len(theirs) - 1, 1)
    return [c._replace(x=ours[0].x + n * step) for n, c in enumerate(theirs)]


def _spaced(word: list[Character], theirs: list[Character], picture: LinePicture) -> list[Character]:
    """With the spaces that PP-OCR read across, except within a number."""
    if " " not in text_of(theirs).strip():
        return word
    height, width = picture.isolated.shape
    gaps = [
        (a[1] + b[0]) / 2 / width
        for a, b in pairwise(picture.shapes)
        if b[0] - a[1] > _NARROWEST_SPACE * height
    ]
    spaced = word[:1]
    for (a, b), between in zip(pairwise(word), aligned(word, theirs)[2::2], strict=False):
        stated = between[0].confidence if text_of(between) == " " and b.text not in ".,)" else 0
        is_within_number = b.text.isdigit() and a.text in "0123456789.,"
        if stated > (0.5 if any(a.x < gap < b.x for gap in gaps) else _VERY_SURE) and not is_within_number:
            spaced.append(Character(" ", (a.x + b.x) / 2, 1.0))
        spaced.append(b)
    return spaced
