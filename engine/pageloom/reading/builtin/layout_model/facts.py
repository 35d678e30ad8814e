"""All that the network may know of a page, as arrays with a row for each segment."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box
from pageloom.document.model.text import is_right_to_left
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.lines import OCR, Line

Floats = NDArray[np.float32]
Indices = NDArray[np.intp]

_COLOR_BITS = 0xE0E0E0  # colours that differ less look alike
_MOST_MARKS = 1000  # of each kind; the largest count


class Trait(IntEnum):
    """The columns of `PageFacts.traits`. The first four are shares of a segment's characters."""

    BOLD = 0
    ITALIC = auto()
    UNDERLINED = auto()
    MONO = auto()
    STARTS_BOLD = auto()
    ENDS_BOLD = auto()
    STARTS_SMALL = auto()  # with a footnote's mark
    TURNED = auto()
    FROM_OCR = auto()
    DARKNESS = auto()  # of its ground


@dataclass(frozen=True)
class PageFacts:
    """Segments are ordered by the height of their middles. Lengths are in the view's units."""

    width: float
    height: float
    texts: list[str]
    boxes: Floats
    sizes: Floats
    traits: Floats
    fonts: Indices
    colors: Indices
    ranks: Indices | None  # the order in the file, which a scan has not
    across: Floats
    down: Floats
    pictures: Floats

    def mirrored(self) -> "PageFacts":
        def flipped(boxes: Floats) -> Floats:
            return np.asarray(boxes[:, [2, 1, 0, 3]] * [-1, 1, -1, 1] + [self.width, 0] * 2, np.float32)

        sets = {name: flipped(getattr(self, name)) for name in ("boxes", "across", "down", "pictures")}
        return replace(self, texts=[" ".join(text.split()[::-1]) for text in self.texts], **sets)  # type: ignore[arg-type]


def as_array(boxes: Sequence[Box]) -> Floats:
    return np.array(boxes, np.float32).reshape(-1, 4)


def middles_of(boxes: Floats) -> Floats:
    return np.asarray((boxes[:, :2] + boxes[:, 2:]) / 2, np.float32)


def facts_of(segments: list[Line], ink: Ink, images: list[Box], page: Box, is_scan: bool) -> PageFacts:
    """A page that reads from the right is told as its mirror image."""
    boxes, fonts = as_array([segment.box for segment in segments]), dict[str, int]()
    traits = np.array([_traits(segment) for segment in segments], np.float32)
    middles = middles_of(boxes)
    for (left, top, right, bottom), darkness in ink.fills:
        first, end = np.searchsorted(middles[:, 1], (top, bottom))
        if first < end:
            xs = middles[first:end, 0]
            traits[first:end, Trait.DARKNESS][(left < xs) & (xs < right)] = darkness
    styles = [max(segment.words, key=lambda word: len(word.text)).style for segment in segments]
    order = np.lexsort((boxes[:, 0], np.array([segment.words[0].run for segment in segments])))
    origin = as_array([Box(page.left, 0, page.left, 0)])
    facts = PageFacts(
        page.width,
        page.height,
        [segment.text for segment in segments],
        boxes - origin,
        np.array([segment.size for segment in segments], np.float32),
        traits,
        np.array([fonts.setdefault(style.font, len(fonts)) for style in styles]),
        np.array([style.color & _COLOR_BITS for style in styles]),
        None if is_scan else np.argsort(order),
        *(_largest(marks) - origin for marks in (ink.across, ink.down, images + ink.shapes)),
    )
    return facts.mirrored() if is_right_to_left(facts.texts) else facts


def _largest(boxes: list[Box]) -> Floats:
    return as_array(sorted(boxes, key=lambda box: -box.width - box.height)[:_MOST_MARKS])


def _traits(segment: Line) -> tuple[float, ...]:
    bold = italic = underlined = mono = total = 0
    for word in segment.words:
        style, count = word.style, len(word.text)
        total += count
        bold += count * style.bold
        italic += count * style.italic
        underlined += count * style.underlined
        mono += count * style.mono
    first, last = segment.words[0], segment.words[-1]
    return (
        *(count / total for count in (bold, italic, underlined, mono)),
        first.style.bold,
        last.style.bold,
        first.size < 0.9 * segment.size or first.style.raised,
        bool(first.angle),
        first.reader == OCR,
        0,
    )
