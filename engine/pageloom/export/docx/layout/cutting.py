"""Cuts a page into bands, and a band into what stands side by side, as far as possible in reading order."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from itertools import accumulate

from pageloom.document.assembly.placed_words import phrase_starts
from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import box_of
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import plain, sliced
from pageloom.export.docx.layout.items import Item

_GIVE, _TEXT_GIVE = 2.5, 0.2  # points and ems by which neighbours may overlap
_DEEPEST = 3  # tables within tables
_MOST_COLUMNS = 20
_MOST_BANDS = 40  # among which the widest gap is looked for
_SHORT = 80  # characters, of a text that may be laid over another


@dataclass(eq=False)
class Beside:
    columns: list[list["Piece"]]
    items: list[list[Item]]  # of each column


Piece = Item | Beside


def _extent(item: Item, is_down: bool) -> tuple[float, float]:
    box: Box = item.box
    give = _TEXT_GIVE * item.em if item.is_text and is_down else _GIVE / (1 + item.is_text)
    start, end = (box.top, box.bottom) if is_down else (box.left, box.right)
    give = min(give, (end - start) / 3)
    return start + give, end - give


def _gaps(items: list[Item], is_down: bool) -> tuple[list[Item], list[float]]:
    """The items along the axis, and the free room before each but the first. An overlap is negative."""
    placed = sorted(((_extent(item, is_down), item) for item in items), key=lambda pair: pair[0])
    reaches = accumulate((end for (_, end), _ in placed), max)
    return [item for _, item in placed], [
        start - end for ((start, _), _), end in zip(placed[1:], reaches, strict=False)
    ]


def _parts(items: list[Item], is_cut: Callable[[int], bool]) -> list[list[Item]]:
    parts = [[items[0]]]
    for index, item in enumerate(items[1:]):
        if is_cut(index):
            parts.append([])
        parts[-1].append(item)
    return parts


class Cutter:
    def __init__(self) -> None:
        self.overlays: list[Item] = []  # what overlaps its neighbours too far to have a place among them

    def cut(self, items: list[Item], depth: int = 0) -> list[Piece]:
        if len(items) < 2:
            return list(items)
        down, gaps = _gaps(items, is_down=True)
        latest = list(accumulate((item.order for item in down), max))
        earliest = list(accumulate((item.order for item in reversed(down)), min))[::-1]
        bands = _parts(down, lambda n: gaps[n] >= 0 and latest[n] <= earliest[n + 1])
        if len(bands) > 1:
            return [piece for band in bands for piece in self.cut(band, depth)]
        across, gutters = _gaps(items, is_down=False)
        columns = _parts(across, lambda n: gutters[n] >= 0)
        if len(columns) > 1 and ((depth < _DEEPEST and len(columns) <= _MOST_COLUMNS) or max(gaps) < 0):
            return [Beside([self.cut(column, depth + 1) for column in columns], columns)]
        if sum(gap >= 0 for gap in gaps) > _MOST_BANDS:
            return [piece for band in _parts(down, lambda n: gaps[n] >= 0) for piece in self.cut(band, depth)]
        if max(gaps) < 0 and (parted := _with_a_text_parted(items)):
            return self.cut(parted, depth)
        if max(gaps) < 0 and (overlay := _overlay(items)):
            self.overlays.append(overlay)
            return self.cut([item for item in items if item is not overlay], depth)
        if max(gaps) < 0 and max(gutters) > 2 * max(gaps) and depth < _DEEPEST:
            index = gutters.index(max(gutters)) + 1
            columns = [across[:index], across[index:]]
            return [Beside([self.cut(column, depth + 1) for column in columns], columns)]
        index = max(range(len(gaps)), key=lambda n: (round(gaps[n]), -abs(2 * n - len(gaps)))) + 1
        return self.cut(down[:index], depth) + self.cut(down[index:], depth)


def _with_a_text_parted(items: list[Item]) -> list[Item] | None:
    """One that runs round a neighbour, at the line where it passes the neighbour's top or bottom."""
    for item in (item for item in items if item.is_text and item.own_lines > 1 and not item.is_rest):
        lines = [box_of([line]).grown(-_GIVE) for line in item.lines[: item.own_lines]]
        for other in items:
            if (
                other is not item
                and item.box.grown(-_GIVE).share_in(other.box)
                and not any(line.share_in(other.box) for line in lines)
            ):
                is_beside = [line.overlap_y(other.box) > 0 for line in lines]
                place = next((n for n in range(1, len(lines)) if is_beside[n] != is_beside[n - 1]), None)
                if place and (parts := _parted(item, place)):
                    return [each for known in items for each in (parts if known is item else [known])]
    return None


def _parted(item: Item, line: int) -> list[Item]:
    text = plain(item.spans)
    starts = phrase_starts(text, [phrase for own in item.lines for phrase in own])
    cut = starts[sum(map(len, item.lines[:line]))] if starts else 0
    if not (text[:cut].strip() and text[cut:].strip()) or item.node.kind is Kind.HEADING:
        return []
    upper, lower = item.lines[:line], item.lines[line:]
    return [
        replace(
            item,
            box=box_of(upper),
            spans=sliced(item.spans, 0, cut),
            lines=upper,
            own_lines=line,
            goes_on=False,
        ),
        replace(
            item,
            box=box_of(lower[: item.own_lines - line]),
            spans=sliced(item.spans, cut),
            lines=lower,
            own_lines=item.own_lines - line,
            seams=frozenset(seam - line for seam in item.seams),
        ),
    ]


def _overlay(items: list[Item]) -> Item | None:
    """A picture that lies under something else, or else a few words that lie within a text or a table."""
    for item in items:
        others = (other for other in items if other is not item)
        if item.picture and any(item.box.grown(-2 * _GIVE).share_in(other.box) for other in others):
            return item
    short = (i for i in items if i.is_text and len(i.node.text) < _SHORT and not (i.is_rest or i.goes_on))
    inner = (
        item
        for item in sorted(short, key=lambda item: item.box.area)
        if not item.node.level
        and any(other is not item and item.box.share_in(other.box) > 0.5 for other in items)
    )
    return next(inner, None)
