"""Sets items one under another, and those that stand side by side with tabs or in a table without borders."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import pairwise

from pageloom.document.assembly.flow import caption_of
from pageloom.document.assembly.placed_words import phrase_starts
from pageloom.document.model.edits import USER
from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Alignment, Mark, Phrase, box_of, levelled, turned
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Spans, coalesce, is_right_to_left, plain, sliced, space_between
from pageloom.export.docx.elements import (
    Floating,
    Grid,
    GridCell,
    Paragraph,
    ParagraphFormat,
    Picture,
    Pitch,
    Row,
)
from pageloom.export.docx.layout.cutting import Beside, Cutter, Piece
from pageloom.export.docx.layout.items import ABOVE, Item, PrintedPage, bottom_of, bounds_of, top_of
from pageloom.export.docx.layout.margins import page_numbers_in
from pageloom.export.docx.layout.paragraphs import Room, Typist
from pageloom.export.docx.layout.spacing import Spacing, Stack
from pageloom.export.docx.layout.tables import TableSetter
from pageloom.export.docx.layout.tightening import height_of
from pageloom.export.docx.roles import role_of

LABEL = "Label"
_SAME_BASELINE = 0.4  # ems
_SLACK = 4.0  # points beside text, in case its font is a little wider
_WIDE_GUTTER = 30.0  # points
_BOX_SLACK = 0.25  # of a text box's width, likewise
_ONE_PARAGRAPH = (Kind.HEADING, Kind.LIST_ITEM, Kind.CONTENTS_ENTRY, Kind.CODE, Kind.CAPTION)


class Setter:
    def __init__(
        self, pages: Mapping[int, PrintedPage], typist: Typist, spacing: Spacing, moved: frozenset[str]
    ) -> None:
        self._pages, self._typist, self.spacing, self._moved = pages, typist, spacing, moved
        self.places: dict[Paragraph, Item] = {}  # the item from which each came

    def set_all(self, items: Sequence[Item], stack: Stack, room: Room, role: str | None = None) -> list[Item]:
        """Returns those that have to float."""
        cutter = Cutter()
        for piece in cutter.cut(list(items)):
            self.set(piece, stack, room, role)
        return cutter.overlays

    def set(self, piece: Piece, stack: Stack, room: Room, role: str | None = None) -> None:
        if isinstance(piece, Beside):
            if row := self._as_one_line(piece):
                self._text(row, stack, room, role)
            else:
                self._beside(piece, stack, room, role)
        elif piece.is_rest:
            stack.cursor += piece.box.width if piece.is_vertical else bottom_of(piece) - top_of(piece)
            stack.is_at_break = False
            if not piece.lines:  # the rest of a table
                stack.follows_grid = True
        elif piece.table:
            table = TableSetter(piece, self._pages, self._typist, self.spacing)
            grid, heights = table.grid(room)
            stack.labels += table.overlays
            stack.open_grid(piece.box.top)
            # Text that does not fit makes its row taller.
            stack.add_grid(
                grid, heights[piece.page] if piece.goes_on else max(heights[piece.page], height_of([grid]))
            )
            self.places |= {
                p: piece for row in grid.rows[:1] for p in row.cells[0].content if isinstance(p, Paragraph)
            }
        elif piece.picture:
            self._picture(piece, stack, room, role)
        else:
            self._text(piece, stack, room, role)

    def _text(self, item: Item, stack: Stack, room: Room, role: str | None) -> None:
        node = item.node
        placed = self._typist.paragraphs(
            role or role_of(node), item.spans, item.lines, room, None, item.seams, node.kind in _ONE_PARAGRAPH
        )
        left = item.own_lines
        for each in placed:
            paragraph = each.paragraph
            paragraph.node, self.places[paragraph] = node, item
            paragraph.format = paragraph.format._replace(
                keep_with_next=node.kind is Kind.HEADING and not role
            )
            paragraph.page_numbers = page_numbers_in(paragraph.text, item)
            if node.kind is Kind.FORMULA:
                paragraph.formula, paragraph.spans = node.text, ()
            if left > 0:
                stack.add_text(each, min(each.line_count, left))
            else:  # overleaf, where its room is held by another item
                cursor, stack.cursor = stack.cursor, each.baseline - ABOVE * (each.pitch or each.em)
                stack.add_text(each)
                stack.cursor = cursor
                stack.tops.pop()
            left -= each.line_count
        if node.kind in (Kind.HEADING, Kind.LIST_ITEM):
            placed[0].paragraph.marker = node.marker

    def _picture(self, item: Item, stack: Stack, room: Room, role: str | None) -> None:
        box = item.box
        scale = min((room.width + 2 * room.overhang) / max(box.width, 1), 1)
        before, after = box.left - room.left, room.right - box.right
        if abs(before - after) < _SLACK < before:
            alignment, indents = Alignment.CENTER, (0.0, 0.0, 0.0)
        else:
            start = round(max(min(before, room.width + room.overhang - box.width * scale), -room.overhang), 1)
            alignment, indents = Alignment.LEFT, (start, round(min(after - 1, 0), 1), 0.0)
        form = ParagraphFormat(after=0.0, indents=indents, alignment=alignment, right_to_left=False)
        paragraph = Paragraph("Figure", format=form, node=item.node, picture=picture_of(item, scale))
        self.places[paragraph] = item
        stack.add(paragraph, box.top, box.height * scale, Pitch(1.0, False))
        stack.labels += item.labels

    def _as_one_line(self, beside: Beside) -> Item | None:
        """Lone lines on one baseline, unless one of them needs a paragraph to itself."""
        items = [column[0] for column in beside.items if len(column) == 1]
        if len(items) < len(beside.items) or not all(map(self._can_share_a_line, items)):
            return None
        baselines = [item.lines[0][0].baseline for item in items]
        if max(baselines) - min(baselines) > _SAME_BASELINE * max(item.em for item in items):
            return None
        spans = items[0].spans
        for item in items[1:]:
            spans = coalesce(
                (*spans, space_between(spans[-1], replace(item.spans[0], underlined=False)), *item.spans)
            )
        line = tuple(phrase for item in items for phrase in item.lines[0])
        return replace(
            items[0],
            box=bounds_of(items),
            spans=spans,
            lines=(line,),
            numbers=[n for i in items for n in i.numbers],
        )

    def _can_share_a_line(self, item: Item) -> bool:
        node = item.node
        return (
            item.is_text
            and len(item.lines) == 1
            and not item.is_rest
            and node.kind not in (*_ONE_PARAGRAPH, Kind.FORMULA)
            and USER not in node.decided_by
            and node.id not in self._moved
            and all(phrase.text for phrase in item.lines[0])
            and not is_right_to_left(node.text.split())
        )

    def _beside(self, beside: Beside, stack: Stack, room: Room, role: str | None) -> None:
        boxes = [bounds_of(items) for items in beside.items]
        edges = [min(room.left, max(boxes[0].left, room.left - room.overhang))]
        for (left, right), items in zip(pairwise(boxes), beside.items[1:], strict=True):
            # The gutter goes to the text that may need it.
            grows_leftward = any(map(_grows_leftward, items)) or (
                right is boxes[-1] and right.right > room.right - _SLACK
            )
            gap = max(right.left - left.right, 0)
            edges.append(max(right.left - min(gap / 2, _WIDE_GUTTER) * grows_leftward, edges[-1] + _SLACK))
        edges.append(
            max(room.right, min(boxes[-1].right + _SLACK, room.right + room.overhang), edges[-1] + _SLACK)
        )
        top, cells, bottom = stack.open_grid(None), [], stack.cursor
        for number, (pieces, sides) in enumerate(zip(beside.columns, pairwise(edges), strict=True)):
            inner = Stack(self.spacing, top)
            for piece in pieces:
                self.set(piece, inner, Room(*sides), role)
            cells.append(GridCell(number, inner.closed()))
            bottom = max(bottom, inner.cursor)
            stack.labels += inner.labels
        widths = [right - left for left, right in pairwise(edges)]
        stack.add_grid(Grid(widths, [Row(cells)], edges[0] - room.left, 0.0), bottom - top)

    def floating(self, item: Item) -> Iterator[Floating]:
        if item.picture:
            yield Floating(item.box, picture=picture_of(item))
            for labels in item.labels:
                yield from self.floating(labels)
        elif item.node.kind is Kind.WATERMARK:
            color = item.spans[0].face.color if item.spans[0].face else 0
            yield Floating(item.box, color, angle=item.angle, watermark=plain(item.spans))
        elif item.is_vertical:
            stack, box = Stack(self.spacing, -item.box.right - _SLACK), item.box.grown(_SLACK)
            self._text(item, stack, Room(item.box.top, box.bottom), LABEL)
            yield Floating(box, content=stack.closed(), angle=90)
        elif item.node.picture or item.angle:
            for spans, phrase in _phrases(item):
                yield self._text_box(
                    replace(item, box=phrase.box, spans=spans, lines=((phrase,),), own_lines=1)
                )
        else:
            yield self._text_box(item)

    def _text_box(self, item: Item) -> Floating:
        angle = item.angle if item.angle in (90, -90) else 0
        if angle:
            lines = levelled(item.lines, angle)
            item = replace(item, lines=lines, own_lines=len(lines), box=box_of(lines))
        elif item.angle:  # no other angle can be typed in
            middle, em = item.box.center_y, max(span.face.size for span in item.spans if span.face)
            level = Box(
                item.box.left,
                middle - em / 2,
                item.box.left + self._typist.fonts.width(item.spans)[0],
                middle + em / 2,
            )
            item = replace(item, lines=((Phrase("", level),),), box=level)
        slack = _SLACK + _BOX_SLACK * item.box.width * (len(item.lines) == 1)
        box = Box(item.box.left, top_of(item), item.box.right + slack, bottom_of(item) + _SLACK)
        stack = Stack(self.spacing, box.top)
        self._text(item, stack, Room(box.left, box.right), LABEL)
        box = box._replace(bottom=max(box.bottom, stack.cursor + _SLACK))
        return Floating(turned(box, -angle) if angle else box, content=stack.closed(), angle=angle)


def _grows_leftward(item: Item) -> bool:
    style = item.node.blocks[0].style
    return bool(item.table or (style and style.alignment in (Alignment.CENTER, Alignment.RIGHT, None)))


def _phrases(item: Item) -> Iterator[tuple[Spans, Phrase]]:
    """Or all of the text at the first, if it has been rewritten."""
    phrases, text = [phrase for line in item.lines for phrase in line], plain(item.spans)
    starts = phrase_starts(text, phrases) or [0]
    for phrase, (start, end) in zip(phrases, pairwise([*starts, len(text)]), strict=False):
        if spans := sliced(item.spans, start, start + len(text[start:end].rstrip())):
            yield spans, phrase


def picture_of(item: Item, scale: float = 1.0) -> Picture:
    node = item.node
    description = " ".join(filter(None, (caption_of(node), node.text))) or node.kind.capitalize()
    return Picture(item.picture or "", item.box.width * scale, item.box.height * scale, description)


def drawing_of(mark: Mark) -> Floating:
    if mark.picture:
        return Floating(mark.box, picture=Picture(mark.picture, mark.box.width, mark.box.height))
    return Floating(mark.box, mark.color)
