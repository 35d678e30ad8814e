"""What marks a block out as a heading, and what makes two headings alike."""

import re

from pageloom.document.reading import Block
from pageloom.document.text import CJK
from pageloom.structure.context import Context, compare_size, look_of, style_key
from pageloom.structure.numbering import without_number


def is_capitals(block: Block) -> bool:
    letters = [character for character in without_number(block.text) if character.isalpha()]
    return len(letters) > 3 and all(map(str.isupper, letters))


def is_strong(block: Block, context: Context) -> bool:
    """Bolder or larger than the running text."""
    look, body = look_of(block), context.body_look
    stronger = (look.bold and not body.bold) or compare_size(look, body) > 0
    return stronger and style_key(block) not in context.text_styles


def stands_out(block: Block, context: Context) -> bool:
    look, body = look_of(block), context.body_look
    if is_strong(block, context) or look.underlined or is_capitals(block):
        return True
    differs = (look.font, look.italic, look.color) != (body.font, body.italic, body.color)
    return differs and bool(look.font and body.font) and style_key(block) not in context.text_styles


def same_style(a: Block, b: Block) -> bool:
    x, y = look_of(a), look_of(b)
    if not (x.font and y.font):  # on scans, weight is too rough a measure to part two headings
        return not compare_size(x, y)
    # Chinese and Latin headings of one level are set in different fonts.
    same_font = x.font == y.font or bool(CJK.search(a.text + b.text))
    return not compare_size(x, y) and same_font and (x.bold, x.italic, x.color) == (y.bold, y.italic, y.color)


def reads_like_title(block: Block) -> bool:
    """Short, with letters, and neither a sentence nor a part of one."""
    text = without_number(block.text)
    length = len(text) + 2 * len(CJK.findall(text))
    if length > 160 or look_of(block).lines > 3 or sum(map(str.isalpha, text)) < 2:
        return False
    return not re.search(r"[,;，；。]$|^\W*(https?:|www\.)|\w@\w", text) and not (
        text[-1] == "." and length > 70
    )
