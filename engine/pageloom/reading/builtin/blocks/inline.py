"""Rows of words as styled text in reading order."""

import re
from collections.abc import Sequence
from dataclasses import replace
from functools import lru_cache
from itertools import pairwise
from statistics import median

from pageloom.document.model.text import (
    CJK,
    MIRRORED,
    Face,
    Span,
    Spans,
    coalesce,
    direction,
    is_right_to_left,
    joined_lines,
    plain,
    space_between,
)
from pageloom.reading.builtin.blocks.bidi import has_mirrored_brackets, reading_order
from pageloom.reading.builtin.lines import OCR, FontStyle, Line, Word, are_spaced, words_of

_CHINESE_LABEL = re.compile(r"第.+[章节節条條编篇分]")


def flowing_text(rows: Sequence[Line]) -> Spans:
    words = words_of(rows)
    right_to_left = is_right_to_left(word.text for word in words)
    spans = joined_lines(_row_spans(row, right_to_left) for row in rows)
    if right_to_left and has_mirrored_brackets(plain(spans)):
        spans = tuple(replace(span, text=span.text.translate(MIRRORED)) for span in spans)
    return spans


def verbatim_text(rows: Sequence[Line]) -> Spans:
    """Code, with its indentation, alignment and blank lines."""
    words = words_of(rows)
    pitch = max(median([w.box.width / len(w.text) for w in words if w.text.isascii()] or [rows[0].size]), 1)
    margin = min(row.box.left for row in rows)
    leading = min((b.baseline - a.baseline for a, b in pairwise(rows)), default=0)
    text = ""
    for above, row in zip([None, *rows], rows, strict=False):
        if above:
            text += "\n\n" if row.baseline - above.baseline > 1.6 * max(leading, row.size) else "\n"
        edge = margin
        for word in row.words:
            text += (
                " " * max(round((word.box.left - edge) / pitch), word.spaced and edge > margin) + word.text
            )
            edge = word.box.right
    return (Span(text, code=True, face=_style(words[0], rows[0]).face),)


def _row_spans(row: Line, right_to_left: bool) -> Spans:
    words = _closed_up(row.words)
    order: Sequence[int] = range(len(words))
    if right_to_left or any(direction(word.text) == "R" for word in words):
        words = [piece for word in words for piece in _punctuation_apart(word)]
        order = reading_order([word.text for word in words], right_to_left)
    runs: list[tuple[Span, list[str]]] = []  # a style, and the texts in it
    previous = None
    for index in order:
        word, style = words[index], _style(words[index], row)
        if previous is not None and _space_before(words, previous, index, right_to_left, order):
            if style is runs[-1][0]:
                runs[-1][1].append(" ")
            else:
                runs.append((space_between(runs[-1][0], style), [" "]))
        if not runs or style is not runs[-1][0]:
            runs.append((style, []))
        runs[-1][1].append(word.text[:-1].replace("\u00ad", "") + word.text[-1])
        previous = index
    return coalesce(replace(style, text="".join(texts)) for style, texts in runs)


def _closed_up(words: list[Word]) -> list[Word]:
    """ "A B S T R A C T" is one letter-spaced word."""
    if len(words) < 5 or not all(
        len(w.text) == 1 and w.text.isalpha() and not CJK.match(w.text) for w in words
    ):
        return words
    gaps = [b.box.left - a.box.right for a, b in pairwise(words)]
    usual = median(gaps)
    if usual > 0.6 * words[0].size:
        return words
    text = words[0].text + "".join(
        " " * (gap > usual + 0.15 * w.size) + w.text for gap, w in zip(gaps, words[1:], strict=True)
    )
    return [replace(words[0], text=text)]


def _space_before(
    words: list[Word], previous: int, index: int, right_to_left: bool, order: Sequence[int]
) -> bool:
    if abs(index - previous) == 1:
        seam = max(index, previous)
    else:  # into or out of a stretch in the other direction: the seam is where all read so far ends
        done = order[: order.index(index)]
        seam = min(done) if right_to_left else max(done) + 1
    left, right = words[seam - 1], words[seam]
    if left.style.struck and not right.style.struck and (left.text[-1] + right.text[0]).isdigit():
        # A deleted number must not fuse with its replacement, but a deleted digit stays within its number.
        start = max((n for n in range(seam) if not words[n].style.struck), default=None)
        if (
            start is None
            or words[start].text[-1] not in "0123456789.,"
            or are_spaced(*words[start : start + 2])
        ):
            return True
    if (
        CJK.match(left.text[-1])
        and CJK.match(right.text)
        and right.box.left - left.box.right < 0.8 * right.size
    ):
        ends_label = seam < 9 and _CHINESE_LABEL.fullmatch("".join(word.text for word in words[:seam]))
        return bool(ends_label) and are_spaced(left, right)
    return are_spaced(left, right)


def _punctuation_apart(word: Word) -> list[Word]:
    """Beside right-to-left text, the punctuation around a Latin word or a number follows the line."""
    # A file's space characters end up on either side of a change of direction, so only gaps count.
    word = replace(word, spaced=word.spaced and word.reader == OCR)
    parts = re.fullmatch(r"([^\w$€£]*)(.*?[\w%])?(\W*)", word.text)
    if direction(word.text) == "R" or word.angle or parts is None:
        return [word]
    texts = [*parts[1], *([parts[2]] if parts[2] else []), *parts[3]]
    return [replace(word, text=text, spaced=word.spaced and not n) for n, text in enumerate(texts)]


def _style(word: Word, row: Line) -> Span:
    rise = (row.baseline - word.baseline) / row.size if word.size < 0.9 * row.size and not word.angle else 0
    font = word.style
    rise = font.raised if word.reader == OCR else rise
    lowered = rise < (-0.03 if word.size < 0.75 * row.size else -0.1)
    return _empty_span(font, 0 if word.reader == OCR else word.size, rise > 0.18, lowered)


@lru_cache(maxsize=1024)
def _empty_span(font: FontStyle, size: float, raised: bool, lowered: bool) -> Span:
    face = Face(font.font, round(size, 1), font.color, font.highlight, font.generic) if size else None
    underlined = font.underlined and not font.link
    return Span(
        "",
        font.bold,
        font.italic,
        font.mono,
        font.struck,
        underlined,
        raised,
        lowered,
        link=font.link,
        face=face,
    )
