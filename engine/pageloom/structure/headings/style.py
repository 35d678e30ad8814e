"""What marks a block out as a heading, and what makes two headings alike."""

from pageloom.document.model.numbering import without_number
from pageloom.document.model.reading import Block
from pageloom.document.model.styles import compare_size, style_of
from pageloom.structure.context import Context, style_key


def is_capitals(block: Block) -> bool:
    letters = [character for character in without_number(block.text) if character.isalpha()]
    return len(letters) > 3 and all(map(str.isupper, letters))


def is_strong(block: Block, context: Context) -> bool:
    """Bolder or larger than the running text."""
    style, body = style_of(block), context.body_style
    stronger = (style.bold and not body.bold) or compare_size(style, body) > 0
    return stronger and style_key(block) not in context.text_styles


def stands_out(block: Block, context: Context) -> bool:
    style, body = style_of(block), context.body_style
    if is_strong(block, context) or style.underlined or is_capitals(block):
        return True
    differs = (style.font, style.italic, style.color) != (body.font, body.italic, body.color)
    return (
        differs
        and bool((style.font and body.font) or style.italic)
        and style_key(block) not in context.text_styles
    )
