"""Sets one page's body: its bands of one column or several, and the drawings that hang on its paragraphs."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from itertools import pairwise
from math import inf

from pageloom.document.model.geometry import Box
from pageloom.export.docx.elements import Element, Floating, Paragraph
from pageloom.export.docx.layout.breaks import body_bottom
from pageloom.export.docx.layout.cutting import Beside, Cutter, Piece
from pageloom.export.docx.layout.items import Item, PrintedPage, bottom_of, bounds_of, top_of
from pageloom.export.docx.layout.paragraphs import Room
from pageloom.export.docx.layout.setting import Setter, drawing_of
from pageloom.export.docx.layout.spacing import Stack
from pageloom.export.docx.layout.tightening import tighten

_EVEN = 0.8  # of the narrowest column of text against the widest
_PROSE, _PROSE_LINES = 0.5, 12  # of the longest column's height; lines in it
_MOST_COLUMNS = 4
_SHORT_COLUMN = 40.0  # points above the longest, at which a column was ended on purpose
_FOOT = 80.0  # points of the page, into which the body reaches only where its print does
_SAME_EDGE = 20.0  # points

Columns = tuple[tuple[float, float], ...]


@dataclass
class Band:
    columns: Columns = ()
    content: list[Element] = field(default_factory=list)


def text_columns(piece: Piece, room: Room) -> Columns:
    """The edges of the columns, if the text flows from one into the next."""
    if not isinstance(piece, Beside) or len(piece.items) > _MOST_COLUMNS:
        return ()
    boxes = [bounds_of(items) for items in piece.items]
    orders = [[item.order for item in items] for items in piece.items]
    if any(max(a) > min(b) for a, b in pairwise(orders)) or any(
        b.left <= a.right for a, b in pairwise(boxes)
    ):
        return ()
    widths = [box.width for box in boxes]
    prose = [
        item for item in piece.items[0] if item.is_text and item.own_lines > 1 and "\n" not in item.node.text
    ]
    is_prose = (
        sum(item.own_lines for item in prose) >= _PROSE_LINES
        and sum(item.box.height for item in prose) > _PROSE * boxes[0].height
        and min(widths) > _EVEN * max(widths)
    )
    if not (is_prose or any(max(a) == min(b) for a, b in pairwise(orders))):
        return ()
    lefts = [room.left, *(box.left for box in boxes[1:])]
    rights = [
        *(min(a.right + 1, b.left - 1) for a, b in pairwise(boxes)),
        max(room.right, lefts[-1] + _SAME_EDGE),
    ]
    return tuple(zip(lefts, rights, strict=True)) if lefts[0] < rights[0] - _SAME_EDGE else ()


def are_same_columns(a: Columns, b: Columns) -> bool:
    return len(a) == len(b) and all(abs(x[0] - y[0]) < _SAME_EDGE for x, y in zip(a, b, strict=True))


class PageSetter:
    def __init__(self, setter: Setter, page: PrintedPage, room: Room) -> None:
        self._setter, self._page, self._room = setter, page, room
        cutter = Cutter()
        self._pieces = [
            (piece, text_columns(piece, room)) for piece in cutter.cut([] if page.is_vertical else page.body)
        ]
        self._overlays = cutter.overlays
        self._anchors: list[tuple[float, Room, Paragraph]] = []
        self.bottom = 0.0

    @property
    def ends_in_columns(self) -> bool:
        """In uneven ones, which Word must not balance."""
        piece, columns = self._pieces[-1] if self._pieces else (None, ())
        if not (columns and isinstance(piece, Beside)):
            return False
        ends = [max(map(bottom_of, items)) for items in piece.items]
        return ends[-1] < ends[0] - _SHORT_COLUMN

    def bands(self, top: float, is_flowed_into: bool, follows_grid: bool, is_full: bool) -> list[Band]:
        bands: list[Band] = []
        stack = Stack(self._setter.spacing, top, is_at_break=is_flowed_into, follows_grid=follows_grid)
        first = self._pieces[0] if self._pieces else None
        is_bare = first and not first[1] and (isinstance(first[0], Beside) or first[0].table)
        if first is None or (is_bare and not is_flowed_into):
            stack.add_spacer()
        for piece, columns in self._pieces:
            if not (columns and isinstance(piece, Beside)):
                self._setter.set(piece, stack, self._room)
                continue
            start = min(top_of(item) for items in piece.items for item in items)
            if stack.elements:
                stack.closed()
            stack.open_grid(start if stack.elements else None)
            self._close(stack, self._room, bands)
            band, bottom = self._columns(piece, columns, stack.cursor, is_flowed_into and not bands)
            bands.append(band)
            stack = Stack(self._setter.spacing, bottom)
        # After it Word balances the columns. After a long table it is there to hang things on.
        if not stack.elements and not is_full:
            stack.add_spacer()
        self._close(stack, self._room, bands)
        self.bottom = stack.cursor
        if not is_full and len(bands) == 1:
            self.bottom -= tighten(bands[0].content, self.bottom - self._lowest_safe_end())
        return bands

    def vertical_band(self, area: Box, is_flowed_into: bool) -> Band:
        """Set as if the page were turned level."""
        stack = Stack(self._setter.spacing, -area.right, is_at_break=is_flowed_into)
        for item in self._page.body:
            self._setter.set(item, stack, Room(area.top, area.bottom))
        self._anchors = [(inf, self._room, paragraph) for _, paragraph in stack.tops]
        self.bottom = area.bottom - 1
        return Band((), stack.elements)

    def _lowest_safe_end(self) -> float:
        """Every cell of a dense form may come out a little taller than foreseen."""
        page = self._page
        edge = min(map(top_of, page.footer), default=page.height - _SAME_EDGE)
        tables = sum(bool(item.table) for item in page.body)
        is_dense = tables > 1 and any(isinstance(piece, Beside) for piece, _ in self._pieces)
        return edge - _SAME_EDGE if is_dense else max(body_bottom(page), min(edge, page.height - _FOOT))

    def _close(self, stack: Stack, room: Room, bands: list[Band] | None = None) -> None:
        self._anchors += [(top, room, paragraph) for top, paragraph in stack.tops]
        self._overlays += stack.labels
        if stack.elements and bands is not None:
            bands.append(Band((), stack.elements))

    def _columns(self, piece: Beside, columns: Columns, top: float, is_at_break: bool) -> tuple[Band, float]:
        band, bottom = Band(columns), top
        ends = [max(map(bottom_of, items)) for items in piece.items]
        for number, (pieces, sides) in enumerate(zip(piece.columns, columns, strict=True)):
            is_meant = number > 0 and ends[number - 1] < max(ends) - _SHORT_COLUMN
            is_meant = is_meant and not any(item.is_rest for item in piece.items[number])
            stack, room = Stack(self._setter.spacing, top), Room(*sides, _SAME_EDGE / 4)
            stack.is_at_break = not is_meant if number else is_at_break
            stack.follows_grid = bool(band.content) and not isinstance(band.content[-1], Paragraph)
            if is_meant:
                stack.add_spacer().starts_column = True
            for each in pieces:
                self._setter.set(each, stack, room)
            self._close(stack, room)
            band.content += stack.elements
            bottom = max(bottom, stack.cursor)
        return band, bottom

    def hang(self, loose: Iterable[Item]) -> list[Item]:
        """Hangs the page's drawings on the paragraphs above them. Returns the items if it has none."""
        items = [*self._overlays, *loose]
        if not self._anchors:
            return items
        drawings = [drawing_of(mark) for mark in self._page.marks]
        for floating in drawings + [each for item in items for each in self._setter.floating(item)]:
            self._hang(floating)
        return []

    def _hang(self, floating: Floating) -> None:
        box = floating.box
        above = [
            (top, paragraph)
            for top, room, paragraph in self._anchors
            if top <= box.top + 1
            and (room is self._room or box.overlap_x(Box(room.left, 0, room.right, 0)) > 0)
        ]
        if above and box.top < self.bottom:
            top, paragraph = max(above, key=lambda anchor: anchor[0])
            floating.box, floating.is_on_page = box.moved(0, -top), False
        else:
            # The first and the last may slip onto a neighbouring page.
            paragraph = self._anchors[
                len(self._anchors) // 2 if above or self._anchors[0][2].format.before is None else 0
            ][2]
        paragraph.floating.append(floating)
