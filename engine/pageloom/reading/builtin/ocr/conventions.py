"""What one word of a scan leaves open, but the rest of its page tells."""

import re
from collections import Counter
from collections.abc import Sequence

from pageloom.reading.builtin.lines import Word

_AMOUNT = re.compile(r"(\D{0,3}\d{1,3}(?:[.,]?\d{3})*)([.,])(\d\d\D{0,3})")
_LEAST_AMOUNTS, _LEAST_SHARE = 3, 0.65  # that have the usual decimal mark
_CERTAIN = 0.9995  # a confidence
_LEAST_FIGURES, _LEAST_FACTOR = 12, 0.5
_DOUBTED, _USUAL_SHARE = 0.9, 0.25  # a confidence, and the share of numbers below it on a poor scan
_COLUMN_REACH = 6  # ems, up and down


def even_out_cedillas(words: Sequence[Word]) -> None:
    """Romanian has a comma under its letters, and Turkish a cedilla."""
    letters = set("".join(word.text for word in words).lower())
    is_romanian, is_turkish = ("ă" in letters, "ğ" in letters)
    if is_romanian != is_turkish:
        table = str.maketrans(*("şŞţŢ", "șȘțȚ")[:: 1 if is_romanian else -1])
        for word in words:
            word.text = word.text.translate(table)


def even_out_marks(words: Sequence[Word]) -> None:
    """The decimal points and commas of amounts."""
    amounts = {word: found for word in words if (found := _AMOUNT.fullmatch(word.text))}
    sound = {word: found[2] for word, found in amounts.items() if found[2] not in found[1]}
    mark, count = max(Counter(sound.values()).items(), key=lambda pair: pair[1], default=("", 0))
    if count < max(_LEAST_AMOUNTS, _LEAST_SHARE * len(sound)):
        return
    for word, found in amounts.items():
        if sound.get(word) == mark or word.confidence >= _CERTAIN:
            continue
        near = word.box.widened(0, _COLUMN_REACH * word.size)
        column = [own for other, own in sound.items() if other is not word and not near.distance(other.box)]
        if word not in sound or 2 * column.count(mark) > len(column):
            grouping = ",."[mark == ","]
            word.text = re.sub(r"(?<=\d)[.,]", grouping, found[1]) + mark + found[3]


def weigh_by_page(words: Sequence[Word]) -> None:
    """Where strokes have faded, an 8 is read as a 3 with no doubt at all. The other numbers give it away."""
    figures = [word for word in words if any(map(str.isdigit, word.text))]
    if len(figures) >= _LEAST_FIGURES:
        share = sum(word.figures_confidence < _DOUBTED for word in figures) / len(figures)
        factor = max((share / _USUAL_SHARE) ** 2, _LEAST_FACTOR)
        for word in figures:
            word.figures_confidence = max(1 - (1 - word.figures_confidence) * factor, 0)
