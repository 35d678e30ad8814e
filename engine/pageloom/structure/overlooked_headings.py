"""Headings that a reader took for text, but that the rest of the document gives away."""

from collections import Counter

from pageloom.document.labels import BULLETS
from pageloom.document.reading import Block, Kind, Look
from pageloom.document.structure import Relabel
from pageloom.structure.context import RULES, Context, compare_size, look_of
from pageloom.structure.heading_style import reads_like_title, stands_out, style_key
from pageloom.structure.numbering import is_bare_label, number_of
from pageloom.structure.outline import stated_levels

_TEXT = (Kind.PARAGRAPH, Kind.LIST_ITEM)


def find_overlooked_headings(context: Context) -> list[Relabel]:
    stated, by = stated_levels(context)
    headings = [block for block in context.body if block.kind is Kind.HEADING]
    as_heading = Counter(map(style_key, headings))
    as_text = Counter(style_key(block) for block in context.body if block.kind in _TEXT)
    numbers = {number.parts for block in headings if (number := number_of(block.text))}
    relabels = []
    for block, following in zip(context.body, [*context.body[1:], None], strict=False):
        if block.kind not in _TEXT:
            continue
        if block.id in stated:
            relabels.append(Relabel(block.id, Kind.HEADING, by))
        elif following and following.kind is Kind.HEADING and is_bare_label(block.text):
            relabels.append(Relabel(block.id, Kind.HEADING, RULES))
        elif following and _could_head(block):
            style = style_key(block)
            usual = as_heading[style] >= max(2, 0.6 * as_text[style]) and stands_out(block, context.body_look)
            if usual or _is_evident(block, following, context.body_look, numbers):
                relabels.append(Relabel(block.id, Kind.HEADING, RULES))
    return relabels


def _could_head(block: Block) -> bool:
    text = block.text
    return (
        reads_like_title(block)
        and look_of(block).lines < 3
        and block.marker not in (*BULLETS, "-", "o")
        and text[-1] not in ".:："
    )


def _is_evident(block: Block, following: Block, body: Look, numbers: set[tuple[str, ...]]) -> bool:
    look, number = look_of(block), number_of(block.text)
    strong = (look.bold and not body.bold) or compare_size(look, body) > 0
    if number and (len(number.parts) > 1 or (number.rank or 9) < 7):
        plain_but_short = look.lines == 1 and len(block.text) < 50 and look.room > 4
        in_sequence = any(parts[:-1] == number.parts[:-1] for parts in numbers if len(parts) > 1)
        return (
            strong
            or (in_sequence and (stands_out(block, body) or plain_but_short))
            or (number.rank is not None and plain_but_short and look_of(following).lines > 1)
        )
    opens_text = following.kind in (*_TEXT, Kind.TABLE) and not look_of(following).bold
    if look.size > 1.3 * body.size and (look.font or look.bold):
        return compare_size(look, look_of(following)) > 0
    if look.bold and not body.bold and compare_size(look, body) > 0 and following.kind in _TEXT:
        return look.lines == 1 and look_of(following).lines > 1
    return bool(number) and strong and opens_text and look.lines == 1
