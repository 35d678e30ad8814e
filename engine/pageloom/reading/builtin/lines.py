"""Words and printed lines, in the units of the page view, whichever way they were read."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from math import inf
from operator import attrgetter
from statistics import median
from typing import NamedTuple

from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.text import CJK

TEXT_LAYER = "builtin/text-layer"
OCR = "builtin/ocr"
LAYOUT = "builtin/layout"

WORD_GAP = 0.15  # ems
PROSE_WIDTH = 14  # ems, from which a line is running text rather than a label
_BAND = 8  # points of height in which lines are looked up
_WIDEST_SPACE, _MOST_LARGER = 1.3, 2.2  # ems; and the ratio of two sizes in one line
_SIZE = attrgetter("size")


@dataclass(frozen=True, slots=True)
class FontStyle:
    font: str = ""
    bold: bool = False
    italic: bool = False
    mono: bool = False
    underlined: bool = False
    struck: bool = False
    raised: bool = False  # on scans, where sizes and baselines are too rough to tell
    color: int = 0
    link: str | None = None
    highlight: int | None = None
    generic: str = ""  # "serif", "sans" or "mono", where known


class Tags(NamedTuple):
    """Where a tagged PDF puts a word. All but the level are numbers of elements, or 0."""

    level: int | None = None  # of its heading
    block: int = 0
    item: int = 0
    table: int = 0
    row: int = 0
    cell: int = 0


UNTAGGED = Tags()


@dataclass(slots=True, eq=False)
class Word:
    """Characters of one style with no space between them. Each CJK character is a word."""

    text: str
    box: Box
    baseline: float
    size: float
    style: FontStyle = FontStyle()
    reader: str = TEXT_LAYER
    spaced: bool = False  # a space is printed to its left
    space_is_typed: bool = False  # the file has a character for it
    run: int = -1  # neighbours in the file, or words of one OCR line, have close numbers
    angle: int = 0  # of text that does not run along the page; such a word is a whole line
    upright: bool = False  # with that angle: a column of Chinese or Japanese
    hidden: bool = False
    confidence: float = 1.0
    figures_confidence: float = 1.0  # in its digits and the signs between them
    tags: Tags = UNTAGGED
    finding: Finding | None = None


@dataclass(eq=False)
class Line:
    """Words on one baseline, from left to right."""

    words: list[Word] = field(default_factory=list)

    @cached_property
    def box(self) -> Box:
        return union(word.box for word in self.words)

    @cached_property
    def size(self) -> float:
        return usual_size(self.words)

    @cached_property
    def baseline(self) -> float:
        return median(word.baseline for word in self.words if word.size >= self.size * 0.95)

    @cached_property
    def text(self) -> str:
        """As printed from left to right, without reordering."""
        gaps = [" " * are_spaced(a, b) for a, b in zip(self.words, self.words[1:], strict=False)]
        return "".join(word.text + gap for word, gap in zip(self.words, [*gaps, ""], strict=True))


def are_spaced(left: Word, right: Word) -> bool:
    if right.spaced:
        return True
    gap = (right.box.left - left.box.right) / max(left.size, right.size)
    if right.reader == OCR and left.run == right.run:
        return gap > 0.7
    # Word processors pad Latin text in Chinese without there being a space.
    return gap > (0.45 if CJK.match(left.text[-1]) or CJK.match(right.text) else WORD_GAP)


def words_of(lines: Iterable[Line]) -> list[Word]:
    return [word for line in lines for word in line.words]


def usual_size(words: Iterable[Word]) -> float:
    """The median over their characters."""
    counts: dict[float, int] = {}
    for word in words:
        counts[word.size] = counts.get(word.size, 0) + len(word.text)
    left = sum(counts.values()) // 2
    for size in sorted(counts):
        if (left := left - counts[size]) < 0:
            return size
    return 10.0


def share(words: Sequence[Word], trait: str) -> float:
    """The share of the letters and digits whose style has the trait."""
    if not any(getattr(word.style, trait) for word in words):
        return 0.0
    counts = [(sum(map(str.isalnum, word.text)), getattr(word.style, trait)) for word in words]
    return sum(count for count, has in counts if has) / max(sum(count for count, _ in counts), 1)


def chain_words(words: Iterable[Word]) -> list[Line]:
    """String words into lines, which end at column gutters and other wide gaps."""
    lines: list[Line] = []
    anchors: dict[Line, Word] = {}
    reaches: dict[Line, float] = {}  # beyond which no word goes on with it
    by_height: dict[int, list[Line]] = defaultdict(list)  # those that may still go on
    for word in sorted(words, key=lambda word: word.box[0]):
        if word.angle:
            lines.append(Line([word]))
            continue
        left, top, _, bottom = word.box
        bands = range(int(top // _BAND), int(bottom // _BAND) + 1)
        line, least = None, inf
        for band in bands:
            by_height[band] = near = [other for other in by_height[band] if reaches[other] > left]
            for other in near:
                anchor = anchors[other]
                offset = abs(anchor.baseline - word.baseline)
                if offset < least and _continues(other.words[-1], anchor, word):
                    line, least = other, offset
        if line is None:
            lines.append(line := Line())
            for band in bands:
                by_height[band].append(line)
        line.words.append(word)
        # The latest word of full size, so that a raised mark does not lead the line astray.
        anchor = anchors.get(line, word)
        anchors[line] = word if word.size >= anchor.size else max(reversed(line.words[-3:]), key=_SIZE)
        reaches[line] = word.box[2] + _WIDEST_SPACE * _MOST_LARGER * anchors[line].size
    return sorted(lines, key=lambda line: (line.box.top, line.box.left))


def _continues(last: Word, anchor: Word, word: Word) -> bool:
    small, large = (anchor.size, word.size) if anchor.size < word.size else (word.size, anchor.size)
    if (
        large > _MOST_LARGER * small
        or abs(anchor.baseline - word.baseline) > (0.55 if small < 0.9 * large else 0.4) * large
    ):
        return False
    gap = (word.box.left - last.box.right) / large
    in_sequence = word.run == last.run or (word.reader == TEXT_LAYER and abs(word.run - last.run) == 1)
    overprinted = word.box.left < last.box.center_x and len(last.text) > 2 and not in_sequence
    return not overprinted and gap < (_WIDEST_SPACE if in_sequence else 0.55)


def group_rows(lines: Iterable[Line]) -> list[Line]:
    """Merge the pieces that share a baseline, and order the rows from the top."""
    rows: list[list[Line]] = []
    for line in sorted(lines, key=lambda line: line.box.center_y):
        if rows and _same_row(max(rows[-1], key=lambda piece: piece.box.width), line):
            rows[-1].append(line)
        else:
            rows.append([line])
    return [
        row[0] if len(row) == 1 else Line(sorted(words_of(row), key=lambda word: word.box.left))
        for row in rows
    ]


def _same_row(a: Line, b: Line) -> bool:
    lower = min(a.box.height, b.box.height)
    stacked = a.box.overlap_x(b.box) > 0.5 * min(a.box.width, b.box.width) > a.size
    return a.box.overlap_y(b.box) > (0.85 if stacked else 0.5) * lower
