"""Plain English words, which the small network reads as well as PP-OCR does in a sixth of the time."""

import re
from itertools import groupby

from pageloom.lexicon import is_english_word
from pageloom.reading.builtin.ocr.engine import Character, recognise
from pageloom.reading.builtin.ocr.line import half_width
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.reading.builtin.ocr.voting import text_of

_PLAIN = re.compile(r"([A-Z]?[a-z]+|[A-Z]{3,})[,.]?")
_SURE = 0.97  # confidence in each letter
_LEAST_SHARE = 0.6  # of a line's characters; below it, little time is saved
_LEAST_WORDS = 4
_SPACE, _REACH = 0.12, 0.35  # heights of the line: between words, and from a letter's middle to its edge


def read_latin(picture: LinePicture) -> list[Character]:
    """PP-OCR reads all the rest: numbers, names, signs, and any word that is in doubt."""
    height, width = picture.pixels.shape[:2]
    words = [
        list(group) for is_space, group in groupby(picture.as_latin, lambda c: c.text == " ") if not is_space
    ]
    are_plain = [_is_plain(word) for word in words]
    plain = sum(len(word) for word, is_plain in zip(words, are_plain, strict=True) if is_plain)
    extents = _extents(picture, words) if sum(are_plain) >= _LEAST_WORDS else None
    if not extents or plain < _LEAST_SHARE * sum(map(len, words)):
        return recognise(picture.pixels)
    line: list[Character] = []
    for is_plain, group in groupby(range(len(words)), are_plain.__getitem__):
        indices = list(group)
        if is_plain:
            line += [
                c
                for n in indices
                for c in (*_spread(words[n], *extents[n], picture), _space(extents[n], width))
            ]
            continue
        left = max(extents[indices[0]][0] - round(_SPACE * height), 0)
        part = picture.pixels[:, left : extents[indices[-1]][1] + round(_SPACE * height)]
        if not (found := recognise(part)):
            return recognise(picture.pixels)
        line += [c._replace(x=(left + c.x * part.shape[1]) / width) for c in found]
        line.append(_space(extents[indices[-1]], width))
    return line[:-1]


def _is_plain(word: list[Character]) -> bool:
    found = _PLAIN.fullmatch(text_of(word))
    is_sure = found and min(c.confidence for c in word) > _SURE
    return bool(found and is_sure and (len(found[1]) > 1 or found[0] == "a") and is_english_word(found[1]))


def _extents(picture: LinePicture, words: list[list[Character]]) -> list[tuple[int, int]] | None:
    """Of each word's ink. None unless the gaps in the ink are just those between the words."""
    height, width = picture.pixels.shape[:2]
    shapes, extents, start = picture.shapes, [], 0
    for word, following in zip(words, [*words[1:], None], strict=True):
        end = len(shapes)
        if following:
            low, high = word[-1].x * width - _SPACE * height, following[0].x * width
            between = [n for n in range(start + 1, end) if shapes[n][0] > low and shapes[n - 1][1] < high]
            end = max(between, key=lambda n: shapes[n][0] - shapes[n - 1][1], default=0)
            if not end or shapes[end][0] - shapes[end - 1][1] < _SPACE * height:
                return None
        left, right = shapes[start][0], shapes[end - 1][1]
        is_covered = (
            word[0].x * width - left < 2 * _REACH * height and right - word[-1].x * width < _REACH * height
        )
        if _is_plain(word) and not is_covered:
            return None
        extents.append((left, right))
        start = end
    return extents


def _spread(word: list[Character], left: int, right: int, picture: LinePicture) -> list[Character]:
    """The small network names a letter when it has passed it. They are put back over the word's ink."""
    halves = [half_width(c.text) for c in word]
    scale, width = (right - left) / (2 * sum(halves)), picture.pixels.shape[1]
    middles = (2 * sum(halves[:n]) + half for n, half in enumerate(halves))
    return [c._replace(x=(left + middle * scale) / width) for c, middle in zip(word, middles, strict=True)]


def _space(before: tuple[int, int], width: int) -> Character:
    return Character(" ", before[1] / width, 1.0)
