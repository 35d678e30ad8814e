"""A whole document as structurers see it."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pageloom.document.reading import FURNITURE, Block, Bookmark, Kind, Look, Page

RULES = "rules"


@dataclass(frozen=True)
class Context:
    blocks: list[Block]  # in reading order
    pages: dict[int, Page]
    bookmarks: tuple[Bookmark, ...] = ()

    @cached_property
    def body(self) -> list[Block]:
        return [block for block in self.blocks if block.kind not in FURNITURE]

    @cached_property
    def body_by_page(self) -> dict[int, list[Block]]:
        pages: dict[int, list[Block]] = {number: [] for number in self.pages}
        for block in self.body:
            pages[block.page].append(block)
        return pages

    @cached_property
    def text_styles(self) -> set[tuple[object, ...]]:
        """The styles in which a fair part of the running text is set."""
        long = [b for b in self.body if b.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM) and look_of(b).lines > 1]
        counts = Counter(map(style_key, long))
        return {style for style, count in counts.items() if count >= max(4, 0.08 * len(long))}

    @cached_property
    def body_look(self) -> Look:
        """How most of the running text is set."""
        looks: Counter[Look] = Counter()
        for block in self.body:
            if (look := block.look) and block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM):
                size = look.size if look.font else round(look.size)
                looks[Look(size, look.font, look.bold, look.italic, color=look.color)] += len(block.text)
        return looks.most_common(1)[0][0] if looks else Look(10.0)


def style_key(block: Block) -> tuple[object, ...]:
    look = look_of(block)
    size = round(look.size * 2) if look.font else round(look.size / 2)
    return size, look.font, look.bold, look.italic, look.color, block.text.isupper()


def look_of(block: Block) -> Look:
    """Readers that know nothing of type give no look; their blocks are then all alike."""
    return block.look or Look(10.0)


def compare_size(a: Look, b: Look) -> int:
    """1 if `a` is clearly the larger, -1 if `b` is, else 0. Sizes measured on scans get more slack."""
    tolerance = 1.035 if a.font and b.font else 1.15
    return (a.size > tolerance * b.size) - (b.size > tolerance * a.size)
