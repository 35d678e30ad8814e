"""Headings that a reader took for text, but that the rest of the document gives away."""

from collections import Counter
from itertools import pairwise

from pageloom.document.labels import BULLETS
from pageloom.document.reading import Block, Kind
from pageloom.document.structure import Relabel
from pageloom.structure.context import RULES, Context, compare_size, look_of, style_key
from pageloom.structure.heading_style import is_strong, reads_like_title, stands_out
from pageloom.structure.numbering import Number, is_bare_label, number_of
from pageloom.structure.outline import stated_levels

_TEXT = (Kind.PARAGRAPH, Kind.LIST_ITEM)


def find_overlooked_headings(context: Context) -> list[Relabel]:
    stated, by = stated_levels(context)
    texts = [block for block in context.body if block.kind in _TEXT]
    headings = [block for block in context.body if block.kind is Kind.HEADING]
    as_heading, as_text = Counter(map(style_key, headings)), Counter(map(style_key, texts))
    numbers = [number.parts for block in headings if (number := number_of(block.text))]
    parents = {parts[:-1] for parts in numbers if len(parts) > 1}

    def is_overlooked(block: Block, following: Block) -> bool:
        if is_bare_label(block.text):
            return following.kind is Kind.HEADING or (block.text[0].isalpha() and is_strong(block, context))
        if not _could_head(block, context):
            return False
        style = style_key(block)
        needed = max(0.6 * as_text[style], 1 if is_strong(block, context) else 3)
        if as_heading[style] >= needed and stands_out(block, context):
            return True
        number = number_of(block.text)
        if number and number.is_sectional:
            return _is_numbered_heading(block, number, following, context, number.parts[:-1] in parents)
        return _is_set_as_heading(block, following, context)

    return [Relabel(block.id, Kind.HEADING, by) for block in texts if block.id in stated] + [
        Relabel(block.id, Kind.HEADING, RULES)
        for block, following in pairwise(context.body)
        if block.kind in _TEXT and block.id not in stated and is_overlooked(block, following)
    ]


def _could_head(block: Block, context: Context) -> bool:
    if not reads_like_title(block) or look_of(block).lines > 2 or block.marker in (*BULLETS, "-"):
        return False
    return block.text[-1] not in ".:：" or look_of(block).size > 1.2 * context.body_look.size


def _is_numbered_heading(
    block: Block, number: Number, following: Block, context: Context, has_sibling: bool
) -> bool:
    look = look_of(block)
    short = look.lines == 1 and len(block.text) < 50 and look.room > 4
    if has_sibling:
        return short or stands_out(block, context)
    return is_strong(block, context) or (short and number.rank is not None and look_of(following).lines > 1)


def _is_set_as_heading(block: Block, following: Block, context: Context) -> bool:
    look, body, below = look_of(block), context.body_look, look_of(following)
    if not is_strong(block, context):
        return False
    if look.size > 1.3 * body.size and (look.font or look.bold):
        return compare_size(look, below) > 0
    opens_text = look.lines == 1 and following.kind in (*_TEXT, Kind.TABLE) and not below.bold
    doubly_strong = look.bold and compare_size(look, body) > 0
    return opens_text and (doubly_strong or number_of(block.text) is not None)
