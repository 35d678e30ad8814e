"""The type and the lines of text for which the reading gives none, as on a scan."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import replace
from math import sqrt
from statistics import median

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Phrase, PrintedLine
from pageloom.document.model.reading import BlockStyle
from pageloom.document.model.text import Face, Span, Spans, coalesce, plain
from pageloom.export.docx.fonts import MONO, SANS, SERIF, half_points, standard_width

Text = tuple[Spans, tuple[PrintedLine, ...]]

_FONTS = {"sans": SANS, "serif": SERIF, "mono": MONO}
_CAPITALS = {SANS: 1.0, SERIF: 0.94, MONO: 0.84}  # the size that OCR takes each for, against its true one
_SHORTEST = 4  # characters, whose width tells their size
_SAME_SIZE = 0.09  # as a share of it
_MOST_OFF = 1.25  # of the size by width against that by height
_LINE_AREA, _LINE_PITCH = 0.62, 1.2  # square ems to a character; ems
_SIZES = (4.0, 12.0)  # points, between which one is guessed from a box


class ScanType:
    """Letters are measured far more exactly by the width of a line than by its height."""

    def __init__(self, texts: Iterable[Text], styles: Iterable[BlockStyle]) -> None:
        read = [
            (spans, lines) for spans, lines in texts if spans and lines and not any(s.face for s in spans)
        ]
        votes: Counter[str] = Counter()
        for style in (style for style in styles if style.generic):
            votes[style.generic] += style.lines
        self.font = _FONTS[max(votes, key=votes.__getitem__, default="sans")]
        weights: Counter[float] = Counter()
        for spans, lines in read:
            weights[half_points(self._measured(spans, lines))] += len(plain(spans))
        self._sizes: list[float] = []
        for size, _ in weights.most_common():
            if all(abs(size - known) > _SAME_SIZE * known for known in self._sizes):
                self._sizes.append(size)

    def _measured(self, spans: Spans, lines: tuple[PrintedLine, ...]) -> float:
        phrases = [phrase for line in lines for phrase in line]
        tall = median(p.box.width if p.angle % 180 else p.box.height for p in phrases) / _CAPITALS[self.font]
        sizes = [size for phrase in phrases if (size := _size_by_width(phrase, self.font, spans[0]))]
        return min(max(median(sizes), tall / _MOST_OFF), tall * _MOST_OFF) if sizes else tall

    def size(self, spans: Spans, lines: tuple[PrintedLine, ...]) -> float:
        size = self._measured(spans, lines)
        return next((known for known in self._sizes if abs(size - known) <= _SAME_SIZE * known), size)


def _size_by_width(phrase: Phrase, font: str, span: Span) -> float | None:
    ems, is_known = standard_width(phrase.text, font, span)
    return phrase.box.width / ems if is_known and len(phrase.text) >= _SHORTEST and not phrase.angle else None


def with_faces(spans: Spans, usual: Face) -> Spans:
    """A span without one takes that of the text before it."""
    if all(span.face for span in spans):
        return spans
    face, faced = next((span.face for span in spans if span.face), usual), []
    for span in spans:
        face = span.face or face._replace(highlight=None)
        faced.append(span if span.face else replace(span, face=face))
    return coalesce(faced)


def guessed_lines(spans: Spans, box: Box, size: float | None) -> tuple[PrintedLine, ...]:
    """Even ones that fill the box. They have no text, so nothing is made of where they end."""
    fitting = sqrt(box.area / (_LINE_AREA * max(len(plain(spans)), 1)))
    size = size or min(max(min(fitting, box.height / _LINE_PITCH), _SIZES[0]), _SIZES[1])
    count = max(round((box.height - size) / (_LINE_PITCH * size)) + 1, 1)
    pitch = (box.height - size) / (count - 1) if count > 1 else 0
    first = box._replace(bottom=box.top + size)
    return tuple((Phrase("", first.moved(0, number * pitch)),) for number in range(count))
