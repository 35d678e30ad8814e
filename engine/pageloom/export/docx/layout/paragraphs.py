"""A text with its printed lines as paragraphs whose indents, tabs and spacing give the same lines."""

import re
from bisect import bisect, insort
from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from math import inf

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Alignment, PrintedLine, alignment_of, box_of
from pageloom.document.model.text import Span, Spans, coalesce, is_number, is_right_to_left, plain, sliced
from pageloom.export.docx.elements import SOFT_HYPHEN, Paragraph, ParagraphFormat, TabStop
from pageloom.export.docx.fonts import Fonts
from pageloom.export.docx.layout.lines import End, Line, decide_ends, lines_in

_SAME_INDENT, _SAME_PITCH, _SPARE = 0.8, 0.12, 0.4  # points
_UNNOTICED = 0.04  # of a line's width
_MOST_CONDENSED, _TIGHTEST, _WIDEST = -0.25, -0.08, 0.6  # ems of tracking
_LONGEST_MARKER = 12  # characters
_LEADER = re.compile(r"\s*(?:[.·…_‥]\s?){4,}\s*(?=\S+$)")


class Snapper:
    """Gives a length that has been used before in place of one that is nearly the same."""

    def __init__(self, tolerance: float) -> None:
        self._tolerance, self._known = tolerance, [0.0]

    def __call__(self, value: float) -> float:
        index = bisect(self._known, value)
        nearest = min(self._known[max(index - 1, 0) : index + 1], key=lambda known: abs(known - value))
        if abs(nearest - value) <= self._tolerance:
            return nearest
        insort(self._known, value := round(value * 20) / 20)
        return value


@dataclass(frozen=True, slots=True)
class Room:
    """Between the margins, or in a column or a cell."""

    left: float
    right: float
    overhang: float = 0.0  # by which text may pass either side

    @property
    def width(self) -> float:
        return self.right - self.left


@dataclass(eq=False, slots=True)
class Placed:
    """A paragraph with its place, from which the space above it follows once its neighbour is known."""

    paragraph: Paragraph
    baseline: float  # of its first line
    em: float
    line_count: int = 1
    pitch: float | None = None  # None for a lone line


class Typist:
    def __init__(self, fonts: Fonts) -> None:
        self.fonts = fonts
        self._indent, self._pitch = Snapper(_SAME_INDENT), Snapper(_SAME_PITCH)

    def paragraphs(
        self,
        role: str,
        spans: Spans,
        printed: Sequence[PrintedLine],
        room: Room,
        lone: Alignment | None = None,
        seams: frozenset[int] = frozenset(),
        is_one: bool = False,
    ) -> list[Placed]:
        """`lone` is how a single line is aligned, where its neighbours tell."""
        text = plain(spans)
        if right_to_left := is_right_to_left(text.split()):
            printed = [tuple(p._replace(box=_mirrored(p.box)) for p in line) for line in printed]
            room = Room(-room.right, -room.left, room.overhang)
            lone = {Alignment.LEFT: Alignment.RIGHT, Alignment.RIGHT: Alignment.LEFT, None: None}.get(
                lone, lone
            )
        area, em = Box(room.left, 0, room.right, 0), printed[0][-1].box.height
        whole = (
            alignment_of([box_of([line]) for line in printed], em, area) if printed[1:] else Alignment.LEFT
        )
        lines = lines_in(spans, printed, self.fonts, whole is Alignment.JUSTIFIED)
        if lines[1:]:
            decide_ends(lines, text, whole, room.width, seams, is_one)
        placed, first = [], 0
        for index, line in enumerate(lines, 1):
            if line.end is End.PARAGRAPH:
                own, first = lines[first:index], index
                if len(own) < len(lines) and whole in (Alignment.CENTER, Alignment.RIGHT):
                    alignment: Alignment = whole
                else:
                    alignment = _alignment(own, area, lone if len(lines) == 1 else None)
                placed.append(
                    self._paragraph(role, _typed(spans, text, own), own, room, alignment, right_to_left)
                )
        return placed

    def _paragraph(
        self,
        role: str,
        spans: Spans,
        lines: list[Line],
        room: Room,
        alignment: Alignment,
        right_to_left: bool,
    ) -> Placed:
        first, em = lines[0], max(line.em for line in lines)
        rest = min((line.left for line in lines[1:]), default=first.left)
        if (
            len(lines) == 1
            and first.stretches[1:]
            and first.stretches[0].end - first.stretches[0].start < _LONGEST_MARKER
        ):
            rest = first.stretches[1].left if first.stretches[1].left - first.left < 5 * em else rest
        left, right = _edges(lines, room, alignment, rest)
        if (
            alignment is Alignment.LEFT
            and abs(left - rest) > _SPARE
            and not any(line.stretches[1:] for line in lines)
        ):
            for stretch in (stretch for line in lines for stretch in line.stretches):
                stretch.left, stretch.right = stretch.left + left - rest, stretch.right + left - rest
            rest = left
        tracking = _tracking(lines, left, right, alignment)
        if alignment is not Alignment.JUSTIFIED and first.is_known:
            left, right = _rewrapped(lines, room, alignment, left, right, tracking)
        start, end = self._indent(left - room.left), self._indent(room.right - right)
        if end > room.right - right + _SPARE:  # the last word would no longer fit
            end = round(room.right - right, 1)
        hanging = (
            self._indent(first.left - rest) if alignment in (Alignment.LEFT, Alignment.JUSTIFIED) else 0.0
        )
        hanging = max(hanging, -start - room.overhang)
        tabs = _tabs(lines, room, rest, right)
        spans, tabs = (
            _with_leader(spans, tabs, lines[-1].right - room.left)
            if role.startswith("TOC")
            else (spans, tabs)
        )
        if tabs and tabs[-1].position > room.width - end:
            end = room.width - tabs[-1].position
        form = ParagraphFormat(
            None, 0.0, None, (start, end, hanging), alignment, right_to_left, tabs=tabs or None
        )
        paragraph = Paragraph(role, spans, form)
        paragraph.tracking, paragraph.condensed = _condensed(tracking, lines)
        pitch = self._pitch((lines[-1].baseline - first.baseline) / (len(lines) - 1)) if lines[1:] else None
        return Placed(paragraph, first.baseline, em, len(lines), pitch and max(pitch, 0.7 * first.em))


def _mirrored(box: Box) -> Box:
    return Box(-box.right, box.top, -box.left, box.bottom)


def _alignment(lines: list[Line], area: Box, lone: Alignment | None) -> Alignment:
    first = lines[0]
    if len(lines) == 1 and lone and len(first.stretches) == 1:
        return lone
    alignment = alignment_of([line.box for line in lines], first.em, area)
    has_tabs = any(line.stretches[1:] for line in lines)
    wraps = all(line.end is End.WRAP for line in lines[:-1])
    if not first.is_known or (has_tabs and alignment is not Alignment.JUSTIFIED):
        return Alignment.LEFT
    if alignment is Alignment.LEFT and len(lines) == 2 and wraps:
        last = first.stretches[-1]
        is_spread = last.right - last.left > last.printed + 2 * _SAME_INDENT
        return Alignment.JUSTIFIED if is_spread and abs(area.right - first.right) < first.em else alignment
    return Alignment.LEFT if alignment is Alignment.JUSTIFIED and not wraps else alignment


def _typed(spans: Spans, text: str, lines: list[Line]) -> Spans:
    """The lines' part of the text, with tabs, line breaks, and optional hyphens where words were broken."""
    if not lines[0].is_known:
        return spans
    start, end = lines[0].stretches[0].start, lines[-1].stretches[-1].end
    changes = [(a.end, b.start, "\t") for line in lines for a, b in pairwise(line.stretches)]
    changes += [(place, place + 1, "  ") for line in lines for own in line.stretches for place in own.doubled]
    for line, following in pairwise(lines):
        upper, lower = line.stretches[-1].end, following.stretches[0].start
        if line.end is End.LINE_BREAK:
            changes.append((upper, lower, "\n"))
        elif line.is_hyphenated and 0 < upper == lower < len(text) and text[upper - 1 : upper + 1].isalpha():
            changes.append((upper, lower, SOFT_HYPHEN))
    if not changes:
        return spans if (start, end) == (0, len(text)) else sliced(spans, start, end)
    pieces: list[Span] = []
    for upper, lower, sign in sorted(changes):
        pieces += sliced(spans, start, upper)
        if model := sliced(spans, upper, lower) or pieces[-1:]:
            pieces.append(replace(model[0], text=sign, footnote=None, math=False))
        start = max(lower, start)
    return coalesce((*pieces, *sliced(spans, start, end)))


def _edges(lines: list[Line], room: Room, alignment: Alignment, rest: float) -> tuple[float, float]:
    """The furthest that the paragraph may reach."""
    left, right = min(line.left for line in lines), max(line.right for line in lines)
    least, most = room.left - room.overhang, room.right + room.overhang
    if alignment is Alignment.JUSTIFIED:
        return max(rest, least), min(right, most)
    # Rather out of its place than broken, or squeezed.
    widest = max(line.stretches[-1].width if len(line.stretches) == 1 else 0 for line in lines) + _SPARE
    if alignment is Alignment.LEFT:
        return max(min(rest, most - widest), least), most if lines[0].is_known else max(
            min(right, most), room.right
        )
    if alignment is Alignment.RIGHT:
        return least, min(max(right, least + widest), most)
    middle = min(max((left + right) / 2, least + widest / 2), most - widest / 2)
    if widest > most - least or abs(2 * middle - room.left - room.right) < 1.2 * lines[0].em:
        return least, most
    half = min(middle - least, most - middle)
    return middle - half, middle + half


def _count(line: Line) -> int:
    return max(line.stretches[-1].end - line.stretches[-1].start, 1)


def _needed(line: Line, left: float, alignment: Alignment, tracking: float) -> float:
    """The width from the paragraph's edge, if its last stretch starts where it did."""
    last = line.stretches[-1]
    is_flush = alignment in (Alignment.LEFT, Alignment.JUSTIFIED)
    return (last.left - left if is_flush else 0) + last.width + tracking * _count(line)


def _tracking(lines: list[Line], left: float, right: float, alignment: Alignment) -> float:
    """What makes the text as wide as its print if it is far off, and in any case makes it fit."""
    if not lines[0].is_known:
        return 0.0
    stretches = [stretch for line in lines for stretch in line.stretches]
    printed, width = sum(s.printed for s in stretches), sum(s.width for s in stretches)
    count, em = max(sum(s.end - s.start for s in stretches), 1), lines[0].em
    is_off = count > 3 and abs(printed - width) > _UNNOTICED * width
    is_plain = not any(span.superscript or span.subscript for s in stretches for span in s.spans)
    tracking = min((printed - width) / count, _WIDEST * em) if is_off and is_plain else 0.0
    for line in lines:
        tracking = min(
            tracking, max((right - left - _SPARE - _needed(line, left, alignment, 0)) / _count(line), -em)
        )
        for a, b in pairwise(line.stretches):
            tracking = min(tracking, (b.left - a.left - a.width - _SPARE) / max(a.end - a.start, 1))
    return 0.0 if abs(tracking) < 0.004 else max(tracking, _MOST_CONDENSED * em) // 0.05 / 20


def _condensed(tracking: float, lines: list[Line]) -> tuple[float, float]:
    """The tracking, and the share of their width that is left to letters which would otherwise touch."""
    tightest = _TIGHTEST * lines[0].em // 0.05 / 20
    if tracking >= tightest:
        return tracking, 1.0
    letter = min(line.stretches[-1].width / _count(line) for line in lines)
    return tightest, max(1 + (tracking - tightest) / max(letter, 0.1), 0.5) // 0.01 / 100


def _rewrapped(
    lines: list[Line], room: Room, alignment: Alignment, left: float, right: float, tracking: float
) -> tuple[float, float]:
    """The room's own edges if the lines break between them as they did, or else such edges."""
    needs = [_needed(line, left, alignment, tracking) for line in lines]
    least = max(needs) + _SPARE
    wrapped = (need + line.next_word for need, line in zip(needs, lines, strict=True) if line.end is End.WRAP)
    most = min(wrapped, default=inf)
    if alignment is Alignment.LEFT:
        usual = room.right - left
    elif alignment is Alignment.RIGHT:
        usual = right - room.left
    else:
        usual = right - left - 2 * room.overhang
    width = usual
    if not least <= usual < max(most, least + _SPARE):
        width = min(least + min(max(most - least, 0) / 2, lines[0].em), right - left)
    if alignment is Alignment.CENTER:
        return (left + right - width) / 2, (left + right + width) / 2
    return (left, left + width) if alignment is Alignment.LEFT else (right - width, right)


def _tabs(lines: list[Line], room: Room, indent: float, right: float) -> tuple[TabStop, ...]:
    """Amounts, and what ends at the margin, are held by their right ends. A hanging indent is a stop too."""
    stops = set()
    for line in lines:
        for stretch in line.stretches[1:]:
            is_last = stretch is line.stretches[-1] and line.end is not End.WRAP
            if abs(stretch.left - indent) < _SAME_INDENT:
                continue
            if is_last and (
                is_number(plain(stretch.spans)) or stretch.right > min(right, room.right) - line.em
            ):
                reach = min(stretch.right, room.right + room.overhang)
                stops.add(TabStop(round(reach - room.left, 1), Alignment.RIGHT))
            else:
                stops.add(TabStop(round(stretch.left - room.left, 1)))
    return tuple(sorted(stops))


def _with_leader(spans: Spans, tabs: tuple[TabStop, ...], end: float) -> tuple[Spans, tuple[TabStop, ...]]:
    """A contents entry's dots are drawn by its last tab."""
    if not (found := _LEADER.search(plain(spans))):
        return spans, tabs
    tab = replace(sliced(spans, found.start())[0], text="\t")
    typed = coalesce((*sliced(spans, 0, found.start()), tab, *sliced(spans, found.end())))
    return typed, (*tabs[: plain(typed).count("\t") - 1], TabStop(round(end, 1), Alignment.RIGHT, True))
