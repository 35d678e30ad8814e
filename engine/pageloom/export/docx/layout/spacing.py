"""Turns the places of paragraphs and tables into the space between them."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pageloom.document.model.printing import PrintedLine
from pageloom.export.docx.elements import Element, Grid, Paragraph, ParagraphFormat, Pitch
from pageloom.export.docx.fonts import Fonts, half_points
from pageloom.export.docx.layout.items import ABOVE, Item
from pageloom.export.docx.layout.paragraphs import Placed, Snapper

SPACER = "Spacer"
_THINNEST = 1.0  # points, of an empty paragraph
_SINGLE, _TIGHTEST, _LOOSEST = 1.2, 0.9, 1.6  # ems, of the pitch of a lone line
_SAME_GAP, _SAME_PITCH, _MOST_DRIFT = 0.6, 0.06, 1.5  # points


def spacer() -> Paragraph:
    """Word needs a paragraph between two tables, after one, and to hang a page break or a drawing on."""
    return Paragraph(SPACER, format=ParagraphFormat(0.0, 0.0, Pitch(_THINNEST, True)))


class Spacing:
    """What the whole document shares, so that equal spaces come out equal."""

    def __init__(self, texts: Iterable[Sequence[PrintedLine]], fonts: Fonts) -> None:
        self.gap, self._fonts = Snapper(_SAME_GAP), fonts
        self._usual: dict[float, Counter[float]] = defaultdict(Counter)
        for lines in texts:
            for upper, lower in pairwise(lines):
                em, pitch = upper[-1].box.height, lower[-1].baseline - upper[-1].baseline
                if em < pitch < _LOOSEST * em:
                    self._usual[half_points(em)][round(pitch, 1)] += 1

    def lone_pitch(self, placed: Placed) -> float:
        """That of longer paragraphs of its size."""
        known = self._usual.get(half_points(placed.em))
        if known:
            return known.most_common(1)[0][0]
        return round(self._fonts.natural_pitch(placed.paragraph.spans) or _SINGLE * placed.em, 1)

    def pitch(self, paragraph: Paragraph, points: float) -> Pitch:
        """Exact only where the lines would otherwise stand further apart, or might."""
        natural = self._fonts.natural_pitch(paragraph.spans)
        has_formula = any(span.math for span in paragraph.spans)
        return Pitch(points, not has_formula and (natural is None or natural > points + _SAME_PITCH))


@dataclass(eq=False)
class Stack:
    """Elements one under another. `cursor` is where the last of them ends, so no error adds up."""

    spacing: Spacing
    cursor: float
    floor: float = float("inf")  # below which a lone line should not reach
    elements: list[Element] = field(default_factory=list)
    tops: list[tuple[float, Paragraph]] = field(default_factory=list)  # each paragraph's, with its space
    is_at_break: bool = False  # where a page or column ended by itself, and Word drops the space
    follows_grid: bool = False  # one that began on an earlier page
    _drift: float = 0.0  # by which the last paragraph stands too low
    labels: list[Item] = field(default_factory=list)  # of its pictures

    def add_text(self, placed: Placed, lines_here: int | None = None) -> None:
        pitch = placed.pitch or self.spacing.lone_pitch(placed)
        if not placed.pitch:
            room = min((placed.baseline - self.cursor + _SAME_GAP) / ABOVE, self.floor - self.cursor)
            pitch = pitch if pitch <= room else max(int(4 * room) / 4, round(_TIGHTEST * placed.em, 1))
        height = pitch * (placed.line_count if lines_here is None else lines_here)
        top = min(placed.baseline - ABOVE * pitch, self.floor - height)
        self.add(placed.paragraph, top, height, self.spacing.pitch(placed.paragraph, pitch))

    def add(self, paragraph: Paragraph, top: float, height: float, pitch: Pitch) -> None:
        before = None if self.is_at_break else self._gap_to(top)
        if before and self.cursor + before + height > self.floor:
            before = max(int(10 * (self.floor - height - self.cursor)) / 10, 0)
        paragraph.format = paragraph.format._replace(before=before, pitch=pitch)
        paragraph.height = height
        self.tops.append((self.cursor, paragraph))
        self.elements.append(paragraph)
        self._drift = self.cursor + (before or 0) - top
        self.cursor += (before or 0) + height
        self.is_at_break = False

    def _gap_to(self, top: float) -> float:
        """As printed, unless that lets the text drift too far from its place."""
        drift = self._drift if abs(self._drift) < _MOST_DRIFT else 0.0
        return self.spacing.gap(max(top - self.cursor + drift, 0))

    def add_spacer(self) -> Paragraph:
        self.is_at_break = False
        self.add(paragraph := spacer(), self.cursor, _THINNEST, Pitch(_THINNEST, True))
        return paragraph

    def open_grid(self, top: float | None) -> float:
        """Makes ready for a table, which has no space of its own above it. Returns where it will start."""
        last = self.elements[-1] if self.elements else None
        gap = 0.0 if top is None else top - self.cursor
        if isinstance(last, Grid) or (last is None and (gap > _THINNEST or self.follows_grid)):
            last = self.add_spacer()
            gap -= _THINNEST
        if isinstance(last, Paragraph) and gap > 0:
            last.format = last.format._replace(after=(after := self.spacing.gap(gap)))
            self.cursor += after
        self.is_at_break = False
        return self.cursor

    def add_grid(self, grid: Grid, height: float) -> None:
        self.elements.append(grid)
        self.cursor += height

    def closed(self) -> list[Element]:
        """As a cell or a header needs them: with a paragraph last."""
        if not self.elements or isinstance(self.elements[-1], Grid):
            self.add_spacer()
        return self.elements
