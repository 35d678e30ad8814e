"""What marks a block out as a heading, and what makes two headings alike."""

import re

from pageloom.document.reading import Block, Look
from pageloom.document.text import CJK
from pageloom.structure.context import compare_size, look_of
from pageloom.structure.numbering import without_number


def is_capitals(block: Block) -> bool:
    letters = [character for character in without_number(block.text) if character.isalpha()]
    return len(letters) > 3 and all(map(str.isupper, letters))


def stands_out(block: Block, body: Look) -> bool:
    look = look_of(block)
    if compare_size(look, body) > 0:
        return True
    emphasised = (look.bold and not body.bold) or (look.italic and not body.italic) or look.underlined
    other_face = bool(look.font and body.font) and (look.font != body.font or look.color != body.color)
    return emphasised or other_face or is_capitals(block)


def same_style(a: Block, b: Block) -> bool:
    x, y = look_of(a), look_of(b)
    # Chinese and Latin headings of one level are set in different fonts.
    same_font = x.font == y.font or bool(CJK.search(a.text + b.text))
    return not compare_size(x, y) and same_font and (x.bold, x.italic, x.color) == (y.bold, y.italic, y.color)


def style_key(block: Block) -> tuple[object, ...]:
    look = look_of(block)
    size = round(look.size * 2) if look.font else round(look.size / 2)
    return size, look.font, look.bold, look.italic, look.color, is_capitals(block)


def reads_like_title(block: Block) -> bool:
    """Short, with letters, and neither a sentence nor a part of one."""
    text = without_number(block.text)
    length = len(text) + 2 * len(CJK.findall(text))
    if length > 160 or look_of(block).lines > 3 or sum(map(str.isalpha, text)) < 2:
        return False
    return not re.search(r"[,;，；。]$|^\W*(https?:|www\.)|\w@\w", text) and not (
        text[-1] == "." and length > 70
    )
