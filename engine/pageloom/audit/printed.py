"""What is printed on a page, found without any reader, and which block stands on each word."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cached_property
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import pymupdf

from pageloom.audit.ink import ink_words
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Block, Kind, PageReading
from pageloom.messages import Code, Message
from pageloom.sources.page import PageView

_SAME_LINE = 0.45  # of a word's height
_BAND = 4  # points
_TWIN_SHARE = 0.6  # of a word's area
WIDE_GAP = 1.3  # of a word's height: more than any space, even in justified text


class PrintedWord(NamedTuple):
    box: Box
    text: str  # empty where only its ink is known


Row = list[PrintedWord]  # from left to right


class PrintedPage:
    """Boxes are in the view's units."""

    def __init__(self, view: PageView, reading: PageReading) -> None:
        self.view, self.reading = view, reading
        self.blocks = [block for block in reading.blocks if block.kind is not Kind.COMMENT]
        self.stated = [] if view.hidden.layer else _stated_words(view)
        self.inked = [PrintedWord(box, "") for box in ink_words(view)]

    def place(self, share: Box) -> Box:
        return share.scaled(self.view.bounds.width, self.view.bounds.height)

    @cached_property
    def rules(self) -> list[Box]:
        """The level ones that are drawn by themselves."""
        thin = (
            path["rect"]
            for path in self.view.drawings
            if min(Box(*path["rect"]).width, Box(*path["rect"]).height) < 2
        )
        return [rule for rule in map(self.view.place, thin) if rule.width > 4 * rule.height + 4]

    @cached_property
    def words_in(self) -> dict[str | None, list[PrintedWord]]:
        """By the id of the smallest block that holds them."""
        placed = [b for b in self.blocks if not b.box_estimated and b.kind is not Kind.WATERMARK]
        words = self.stated + self.inked
        return defaultdict(
            list,
            {
                None if index < 0 else placed[index].id: own
                for index, own in grouped(words, [self.place(block.box).grown(1) for block in placed]).items()
            },
        )

    def finding(
        self, kind: FindingKind, message: Message, box: Box, block: Block | None, readings: Iterable[str] = ()
    ) -> Finding:
        page = self.reading.page.number
        return Finding(
            kind, message, page, block.id if block else None, tuple(readings), box=self.view.share(box)
        )

    def doubt(self, code: Code, box: Box, block: Block | None) -> Finding:
        return self.finding(FindingKind.DOUBTFUL_STRUCTURE, code(), box, block)


def grouped(words: list[PrintedWord], boxes: list[Box]) -> dict[int, list[PrintedWord]]:
    """By the index of the smallest box that holds each one's middle, or else by -1."""
    middles = np.array([(word.box.center_x, word.box.center_y) for word in words]).reshape(-1, 2)
    order = middles[:, 1].argsort()
    (xs, ys), owners = middles[order].T.copy(), np.full(len(words), -1)
    for index in sorted(range(len(boxes)), key=lambda index: -boxes[index].area):
        left, top, right, bottom = boxes[index]
        level = slice(ys.searchsorted(top), ys.searchsorted(bottom, "right"))
        owners[order[level][(xs[level] >= left) & (xs[level] <= right)]] = index
    groups = defaultdict(list)
    for word, owner in zip(words, owners.tolist(), strict=True):
        groups[owner].append(word)
    return groups


def _stated_words(view: PageView) -> list[PrintedWord]:
    """Each once, though it may be printed twice to look bold."""
    found: dict[tuple[str, int], list[PrintedWord]] = defaultdict(list)  # by text and height on the page
    stated = view.paint.display_list.get_textpage(pymupdf.TEXT_CLIP)
    to_view = ~view.page.rotation_matrix if view.page.rotation else None
    for *corners, text, _, _, _ in pymupdf.TextPage(stated).extractWORDS():
        box = view.place(tuple(pymupdf.Rect(corners) * to_view) if to_view else corners)
        band = int(box.top // _BAND)
        twins = (twin for near in (band - 1, band, band + 1) for twin in found.get((text, near), ()))
        if view.bounds.holds_center_of(box) and not any(box.share_in(t.box) > _TWIN_SHARE for t in twins):
            found[text, band].append(PrintedWord(box, text))
    return [word for same in found.values() for word in same]


def rows_of(words: Iterable[PrintedWord]) -> list[Row]:
    rows: list[Row] = []
    for word in sorted(words, key=lambda word: word.box.center_y):
        if not rows or word.box.center_y - rows[-1][0].box.center_y > _SAME_LINE * max(
            word.box.height, rows[-1][0].box.height
        ):
            rows.append([])
        rows[-1].append(word)
    return [sorted(row, key=lambda word: word.box.left) for row in rows]


def phrases_of(row: Row, gap: float = WIDE_GAP) -> list[PrintedWord]:
    """The row, cut at its wide gaps."""
    height, parts = max(word.box.height for word in row), [[row[0]]]
    for last, word in pairwise(row):
        if word.box.left - last.box.right > gap * height:
            parts.append([])
        parts[-1].append(word)
    return [PrintedWord(box_of(part), " ".join(word.text for word in part).strip()) for part in parts]


def box_of(words: Iterable[PrintedWord]) -> Box:
    return union(word.box for word in words)
