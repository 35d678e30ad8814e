"""Holds the characters that a font states against the shapes that it prints."""

import string
from collections import defaultdict
from functools import cache, cached_property, lru_cache
from itertools import islice, zip_longest

import numpy as np

from pageloom.document.model.tree import printable
from pageloom.reading.builtin.ocr.engine import recognise
from pageloom.reading.builtin.text_layer.glyph_pictures import (
    EM,
    Face,
    GlyphPicture,
    Shape,
    faces_on,
    samples_of,
    short_name,
)
from pageloom.reading.builtin.text_layer.glyphs import UNKNOWN
from pageloom.sources.page import Paint, Point, rounded

_LEAST_LIKENESS, _LEAST_LEAD = (
    0.75,
    0.08,
)  # correlations: with another digit, and above that with the stated one
_LETTER_LIKENESS = 0.9  # with a digit, of what is stated to be none
_LIKE_DIGITS = " OoDQlIiJjSsBZzgqbG|!/()[]$§"
_LOWEST_DIGIT = 0.45  # ems
_LOWEST_CAPITAL = 0.6  # ems
_SAME_IN_BOTH_CASES = "cosuvwxz"
_STROKES = "Iilj"  # which are too alike to be told by their shapes
_OTHER_LETTER, _LETTER_LEAD = 0.85, 0.12  # correlations, as for digits
_LEAST_LETTERS = 6  # that a font prints as stated, before one of its letters is doubted
_SAMPLE = 10  # characters of a font
_ALIKE, _ALIKE_SHARE = 0.64, 0.75  # a correlation, and the share of a font's sample that must reach it


class GlyphShapes:
    def __init__(self, paint: Paint) -> None:
        self._paint = paint

    @cached_property
    def _faces(self) -> dict[str, list[Face]]:
        return faces_on(self._paint.page)

    @cached_property
    def _glyphs(self) -> dict[str, dict[tuple[int, int], None]]:
        """For each font: each code with its glyph, in the order of their first use."""
        found: dict[str, dict[tuple[int, int], None]] = defaultdict(dict)
        for span in self._paint.text:
            if span["type"] < 2:
                found[printable(span["font"])].update({char[:2]: None for char in span["chars"]})
        return found

    def prints_as_stated(self, font: str) -> bool:
        """Whether its letters and digits plainly look like themselves. If not, it may still be sound."""
        name = short_name(font)
        used = (pair for own, pairs in self._glyphs.items() if short_name(own) == name for pair in pairs)
        sample = islice(
            ((chr(code), n) for code, n in used if n > 0 and 0 < code < 0x110000 and chr(code).isalnum()),
            _SAMPLE,
        )
        alike = [
            any(_likeness(face.picture(glyph), character) > _ALIKE for face in self._faces.get(name, ()))
            for character, glyph in sample
        ]
        return bool(alike) and sum(alike) >= _ALIKE_SHARE * len(alike)

    def misstated(self) -> dict[Point, str]:
        """By their origins: what is printed, or a space for an unknown character that prints nothing."""
        return self._misstated_letters() | self._misstated_figures()

    def _misstated_letters(self) -> dict[Point, str]:
        """Single Latin ones, in a font that is otherwise sound."""
        wrong = {
            (font, *pair): letter
            for font in self._glyphs
            for pair, letter in self._wrong_letters(font).items()
        }
        return {
            rounded(origin): letter
            for span in (self._paint.text if wrong else ())
            for (code, glyph, origin, _), after in zip_longest(span["chars"], span["chars"][1:])
            # The further letters of a ligature have no glyph of their own.
            if (letter := wrong.get((printable(span["font"]), code, glyph))) and not (after and after[1] < 0)
        }

    def _wrong_letters(self, font: str) -> dict[tuple[int, int], str]:
        faces, wrong, sound = self._faces.get(short_name(font), ()), {}, 0
        for code, glyph in self._glyphs[font]:
            if glyph > 0 and 0 < code < 128 and (stated := chr(code)).isalpha():
                pictures = [picture for face in faces if (picture := face.picture(glyph))]
                likest = {_likest_letter(picture, stated) for picture in pictures}
                sound += stated in likest
                if len(likest) == 1 and stated not in likest:
                    wrong[code, glyph] = pictures[0], likest.pop()
        is_sound = sound >= max(_LEAST_LETTERS, _ALIKE_SHARE * (sound + len(wrong)))
        return {pair: found[1] for pair, found in wrong.items() if is_sound and _is_read_as(*found)}

    def _misstated_figures(self) -> dict[Point, str]:
        places: dict[tuple[str, int, str], list[Point]] = defaultdict(list)
        for span in self._paint.text:
            chars = span["chars"] if span["type"] < 2 else ()
            marked = [
                index
                for index, char in enumerate(chars)
                if (char[0] < 58 and char[0] != 32) or char[0] == 0xFFFD
            ]
            digits = [index for index in marked if 48 <= chars[index][0] <= 57]
            unknown = {index for index in marked if not 32 < chars[index][0] < 58}
            for index in unknown.union(*((at - 1, at, at + 1) for at in digits)) - {-1, len(chars)}:
                code, glyph, origin, _ = chars[index]
                if glyph >= (index not in unknown) and code < 0x110000 and chr(code) not in _LIKE_DIGITS:
                    places[span["font"], glyph, UNKNOWN if index in unknown else chr(code)].append(origin)
        found: dict[Point, str] = {}
        for (name, glyph, stated), origins in places.items():
            faces = self._faces.get(short_name(name), ())
            printed = {_shown_by(picture, stated) for face in faces if (picture := face.picture(glyph))}
            if faces and not printed and stated == UNKNOWN:
                found |= dict.fromkeys(map(rounded, origins), " ")
            elif len(printed) == 1 and (digit := printed.pop()) != stated:
                found |= dict.fromkeys(map(rounded, origins), digit)
        return found


def _likeness(picture: GlyphPicture | None, character: str) -> float:
    return float((samples_of(character) @ picture.shape).max(initial=0)) if picture else 0.0


@cache
def _digits() -> Shape:
    return np.array([samples_of(digit) for digit in string.digits])


@lru_cache(maxsize=2048)  # every page has the same digits
def _shown_by(picture: GlyphPicture, stated: str) -> str:
    """Only where shape and OCR agree is it other than stated."""
    if len(picture.pixels) < _LOWEST_DIGIT * EM:
        return stated
    likeness = (_digits() @ picture.shape).max(axis=1)
    best, own = int(likeness.argmax()), likeness[int(stated)] if stated in string.digits else 0
    if (
        likeness[best] < (_LEAST_LIKENESS if stated in string.digits else _LETTER_LIKENESS)
        or likeness[best] - own < _LEAST_LEAD
    ):
        return stated
    return str(best) if _is_read_as(picture, str(best)) else stated


@lru_cache(maxsize=4096)
def _likest_letter(picture: GlyphPicture, stated: str) -> str:
    """The stated one, unless it plainly has another's shape. Small capitals have that of the other case."""
    own = _likeness(picture, stated)
    if own > _OTHER_LETTER or stated in _STROKES:
        return stated
    own = max(own, _likeness(picture, stated.swapcase()))
    likeness, best = max((_likeness(picture, letter), letter) for letter in string.ascii_letters)
    if likeness < max(_OTHER_LETTER, own + _LETTER_LEAD) or best in _STROKES:
        return stated
    if best.lower() in _SAME_IN_BOTH_CASES:
        return best.upper() if len(picture.pixels) > _LOWEST_CAPITAL * EM else best.lower()
    return best


@lru_cache(maxsize=256)
def _is_read_as(picture: GlyphPicture, character: str) -> bool:
    row = np.pad(np.tile(np.pad(picture.pixels, ((0, 0), (3, 3))), 3), EM // 3)
    seen = [c for c in recognise(np.dstack([255 - row] * 3)) if c.text.strip()]
    return [c.text.lower() for c in seen] == [character.lower()] * 3 and min(c.confidence for c in seen) > 0.9
