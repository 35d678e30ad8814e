"""Headings that a reader took for text, but that the rest of the document gives away."""

from collections import Counter
from itertools import pairwise

from pageloom.document.model.labels import BULLETS
from pageloom.document.model.numbering import Number, is_bare_label, number_of
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.structure import Relabel
from pageloom.document.model.styles import compare_size, reads_like_title, style_of
from pageloom.structure.context import RULES, Context, style_key
from pageloom.structure.headings.clauses import clause_titles
from pageloom.structure.headings.outline import stated_levels
from pageloom.structure.headings.style import is_strong, stands_out

_ROOM_ABOVE, _LEAST_APART = 0.8, 3  # ems, and such lines in a document
_FLUSH = 0.015  # of the page's width
_TEXT = (Kind.PARAGRAPH, Kind.LIST_ITEM)


def find_overlooked_headings(context: Context) -> list[Relabel]:
    stated, by = stated_levels(context)
    texts = [block for block in context.body if block.kind in _TEXT]
    headings = [block for block in context.body if block.kind is Kind.HEADING]
    as_heading, as_text = Counter(map(style_key, headings)), Counter(map(style_key, texts))
    numbers = [number.parts for block in headings if (number := number_of(block.text))]
    clauses = clause_titles(context)
    parents = {parts[:-1] for parts in numbers if len(parts) > 1}

    apart = _set_apart(context)

    def is_overlooked(block: Block, following: Block) -> bool:
        if block.id in clauses:
            return True
        if is_bare_label(block.text):
            return following.kind is Kind.HEADING or (block.text[0].isalpha() and is_strong(block, context))
        if not _could_head(block, context):
            return False
        key = style_key(block)
        needed = max(0.6 * as_text[key], 1 if is_strong(block, context) else 3)
        if as_heading[key] >= needed and stands_out(block, context):
            return True
        number = number_of(block.text)
        if number and number.is_sectional:
            return _is_numbered_heading(block, number, following, context, number.parts[:-1] in parents)
        return block.id in apart or _is_set_as_heading(block, following, context)

    return [Relabel(block.id, Kind.HEADING, by) for block in texts if block.id in stated] + [
        Relabel(block.id, Kind.HEADING, RULES)
        for block, following in pairwise(context.body)
        if block.kind in _TEXT and block.id not in stated and is_overlooked(block, following)
    ]


def _set_apart(context: Context) -> set[str]:
    """On scans, where a font tells nothing: several lines that each stand alone over their running text."""
    found = set()
    for above, block, below in zip(context.body, context.body[1:], context.body[2:], strict=False):
        style = style_of(block)
        if style.font or not (
            block.kind is below.kind is Kind.PARAGRAPH and style.lines == 1 < style_of(below).lines
        ):
            continue
        gap = (block.box.top - above.box.bottom) * context.pages[block.page].height / style.size
        follows_text = above.kind is Kind.HEADING or style_of(above).lines > 2
        is_apart = follows_text and (gap < 0 or gap > _ROOM_ABOVE) and " " in block.text and style.room > 2
        is_flush = (
            abs(block.box.left - below.box.left) < _FLUSH
            and block.text[0].isupper()
            and below.text[:1].isupper()
        )
        if is_flush and (is_apart or style.italic > style_of(below).italic) and _could_head(block, context):
            found.add(block.id)
    return found if len(found) >= _LEAST_APART else set()


def _could_head(block: Block, context: Context) -> bool:
    if (
        block.label
        or not reads_like_title(block)
        or style_of(block).lines > 2
        or block.marker in (*BULLETS, "-")
    ):
        return False
    return block.text[-1] not in ".:：" or style_of(block).size > 1.2 * context.body_style.size


def _is_numbered_heading(
    block: Block, number: Number, following: Block, context: Context, has_sibling: bool
) -> bool:
    style = style_of(block)
    short = style.lines == 1 and len(block.text) < 50 and style.room > 4
    if has_sibling:
        return short or stands_out(block, context)
    return is_strong(block, context) or (short and number.rank is not None and style_of(following).lines > 1)


def _is_set_as_heading(block: Block, following: Block, context: Context) -> bool:
    style, body, below = style_of(block), context.body_style, style_of(following)
    if not is_strong(block, context):
        return False
    if style.size > 1.3 * body.size and (style.font or style.bold):
        return compare_size(style, below) > 0
    opens_text = style.lines == 1 and following.kind in (*_TEXT, Kind.TABLE) and not below.bold
    doubly_strong = style.bold and compare_size(style, body) > 0
    return opens_text and (doubly_strong or number_of(block.text) is not None)
