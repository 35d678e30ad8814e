"""Narrows each subtask to what is worth deciding. Every structurer starts from these."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import pairwise

from pageloom.document.model.labels import CAPTION_LABEL, CONTINUED
from pageloom.document.model.reading import BESIDE_THE_TEXT, VISUALS, Block, Kind
from pageloom.document.model.styles import compare_size
from pageloom.document.model.table import Table
from pageloom.document.model.text import squeeze
from pageloom.structure.context import Context

_SCRAP = 5  # characters
_LOOK_AHEAD = 16
_STEPPED_OVER = VISUALS | BESIDE_THE_TEXT | {Kind.CAPTION, Kind.NOTE}


@dataclass(frozen=True)
class TextPair:
    first: Block
    second: Block
    between: tuple[Block, ...]


@dataclass(frozen=True)
class TablePair:
    upper: Block
    lower: Block
    marked_continued: bool

    @property
    def grids(self) -> tuple[Table, Table]:
        assert self.upper.table and self.lower.table
        return self.upper.table, self.lower.table


def heading_candidates(context: Context) -> list[Block]:
    return [block for block in context.body if block.kind is Kind.HEADING]


def association_candidates(context: Context) -> list[Block]:
    kinds = VISUALS | {Kind.HEADING, Kind.CAPTION, Kind.NOTE}
    return [block for block in context.body if block.kind in kinds]


def continuation_candidates(context: Context) -> Iterator[TextPair]:
    """Each text with the next of its kind and size, past figures, footnotes and notes in the margin."""
    body = context.body
    for index, first in enumerate(body):
        if (
            first.kind not in (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.CODE)
            or not first.text
            or _is_set_by_lines(first)
        ):
            continue
        between: list[Block] = []
        for block in body[index + 1 : index + _LOOK_AHEAD]:
            if not _pages_follow(first, block, context):
                break
            if block.kind in _STEPPED_OVER or _is_set_apart(block, first) or _is_scrap(block, first, between):
                between.append(block)
                continue
            is_alike = block.kind is (Kind.CODE if first.kind is Kind.CODE else Kind.PARAGRAPH)
            if is_alike and block.text and not _is_set_by_lines(block):
                yield TextPair(first, block, tuple(between))
            break
    notes = [block for block in body if block.kind is Kind.FOOTNOTE]
    for first, second in pairwise(notes):
        if not second.marker and second.page - first.page <= 1 and _pages_follow(first, second, context):
            yield TextPair(first, second, ())


def _is_scrap(block: Block, text: Block, between: list[Block]) -> bool:
    """On a scan, what is read beside a figure is mostly its legend or a number from its axis."""
    is_beside = any(other.kind is Kind.FIGURE and other.page == block.page for other in between[-3:])
    is_scanned = text.style is not None and not text.style.font
    return is_scanned and is_beside and (block.kind is Kind.FORMULA or len(block.all_text) < _SCRAP)


def _is_set_by_lines(block: Block) -> bool:
    """An address, or a label with its value."""
    return block.kind is Kind.PARAGRAPH and (bool(block.label) or "\n" in block.text)


def _pages_follow(first: Block, second: Block, context: Context) -> bool:
    return (
        second.page - first.page <= 2
        and all(page in context.pages for page in range(first.page, second.page))
        and context.document_of(first.page) == context.document_of(second.page)
    )


def _is_set_apart(block: Block, text: Block) -> bool:
    """Smaller print that is no part of the text's flow: a sidebar, a credit, an author's address."""
    if not (block.style and text.style):
        return False
    beside = block.box.overlap_x(text.box) < 0 and block.box.width < 0.6 * text.box.width
    smaller = compare_size(block.style, text.style) < 0 and block.style.size < 0.94 * text.style.size
    return smaller and (beside or block.kind is not Kind.HEADING)


def table_candidates(context: Context) -> Iterator[TablePair]:
    """The last table of a page and the first of the next, with nothing of weight between them."""
    for number, blocks in context.body_by_page.items():
        following = context.body_by_page.get(number + 1, [])
        upper = next((block for block in reversed(blocks) if block.table and block.kind is Kind.TABLE), None)
        lower = next((block for block in following if block.table and block.kind is Kind.TABLE), None)
        if not upper or not lower or not _pages_follow(upper, lower, context):
            continue
        before = blocks[max(blocks.index(upper) - 3, 0) : blocks.index(upper)]
        after, above = blocks[blocks.index(upper) + 1 :], following[: following.index(lower)]
        marked = any(CONTINUED.search(block.text) and len(block.text) < 250 for block in after + above)
        trailing = [b for b in after if b.kind not in BESIDE_THE_TEXT and b.box.center_y > upper.box.bottom]
        leading = [b for b in above if b.kind not in BESIDE_THE_TEXT and not _restates(b, before)]
        if marked:
            clear = (
                all(b.kind is Kind.NOTE or len(b.text) < 250 for b in trailing + leading) and len(leading) < 4
            )
        else:
            clear = not leading and all(b.kind is Kind.NOTE and len(above) for b in trailing)
        if clear:
            yield TablePair(upper, lower, marked)


def _restates(block: Block, earlier: list[Block]) -> bool:
    """Whether this is the caption, or the line of units, that the table already had."""
    label = CAPTION_LABEL.match(block.text)
    return block.kind is not Kind.HEADING and any(
        squeeze(block.text) == squeeze(other.text)
        or (label and (found := CAPTION_LABEL.match(other.text)) and found[0] == label[0])
        for other in earlier
    )
