"""Compares how blocks are set, without regard to the rest of the document."""

import re

from pageloom.document.model.numbering import without_number
from pageloom.document.model.reading import Block, BlockStyle
from pageloom.document.model.text import CJK


def style_of(block: Block) -> BlockStyle:
    """Readers that know nothing of type give no style; their blocks are then all alike."""
    return block.style or BlockStyle(10.0)


def compare_size(a: BlockStyle, b: BlockStyle) -> int:
    """1 if `a` is clearly the larger, -1 if `b` is, else 0. Sizes measured on scans get more slack."""
    tolerance = 1.035 if a.font and b.font else 1.15
    return (a.size > tolerance * b.size) - (b.size > tolerance * a.size)


def same_style(a: Block, b: Block) -> bool:
    x, y = style_of(a), style_of(b)
    if not (x.font and y.font):  # on scans, weight is too rough a measure to part two headings
        return not compare_size(x, y)
    # Chinese and Latin headings of one level are set in different fonts.
    same_font = x.font == y.font or bool(CJK.search(a.text + b.text))
    return not compare_size(x, y) and same_font and (x.bold, x.italic, x.color) == (y.bold, y.italic, y.color)


def reads_like_title(block: Block) -> bool:
    """Short, with letters, and neither a sentence nor a part of one."""
    text = without_number(block.text)
    length = len(text) + 2 * len(CJK.findall(text))
    if "\n" in text or length > 160 or style_of(block).lines > 3 or sum(map(str.isalpha, text)) < 2:
        return False
    return not re.search(r"[,;，；。]$|^\W*(https?:|www\.)|\w@\w", text) and not (
        text[-1] == "." and length > 70
    )
