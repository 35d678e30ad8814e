"""A whole document as structurers see it."""

from bisect import bisect
from collections import Counter
from dataclasses import dataclass
from functools import cached_property

from pageloom.document.model.reading import FURNITURE, Block, BlockStyle, Bookmark, Kind, Page
from pageloom.document.model.styles import style_of

RULES = "rules"


@dataclass(frozen=True)
class Context:
    blocks: list[Block]  # in reading order
    pages: dict[int, Page]
    bookmarks: tuple[Bookmark, ...] = ()
    document_starts: tuple[int, ...] = ()  # the pages on which another document begins

    def document_of(self, page: int) -> int:
        """Which of the file's documents the page is in, from 0."""
        return bisect(self.document_starts, page)

    @cached_property
    def by_page(self) -> dict[int, list[Block]]:
        pages: dict[int, list[Block]] = {number: [] for number in self.pages}
        for block in self.blocks:
            pages[block.page].append(block)
        return pages

    @cached_property
    def body(self) -> list[Block]:
        return [block for block in self.blocks if block.kind not in FURNITURE]

    @cached_property
    def body_by_page(self) -> dict[int, list[Block]]:
        return {page: [b for b in blocks if b.kind not in FURNITURE] for page, blocks in self.by_page.items()}

    @cached_property
    def uses(self) -> Counter[str]:
        """How many blocks have each text."""
        return Counter(block.text for block in self.body)

    @cached_property
    def text_styles(self) -> set[tuple[object, ...]]:
        """The styles in which a fair part of the running text is set."""
        long = [b for b in self.body if b.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM) and style_of(b).lines > 1]
        counts = Counter(map(style_key, long))
        return {key for key, count in counts.items() if count >= max(4, 0.08 * len(long))}

    @cached_property
    def body_style(self) -> BlockStyle:
        """How most of the running text is set."""
        styles: Counter[BlockStyle] = Counter()
        for block in self.body:
            if (style := block.style) and block.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM):
                size = style.size if style.font else round(style.size)
                styles[BlockStyle(size, style.font, style.bold, style.italic, color=style.color)] += len(
                    block.text
                )
        return styles.most_common(1)[0][0] if styles else BlockStyle(10.0)


def style_key(block: Block) -> tuple[object, ...]:
    style = style_of(block)
    size = round(style.size * 2) if style.font else round(style.size / 2)
    return size, style.font, style.bold, style.italic, style.color, block.text.isupper()
