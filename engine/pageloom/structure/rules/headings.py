"""Which candidates are headings, and which of them is the document's title."""

from pageloom.document.labels import CONTENTS_TITLE
from pageloom.document.reading import Block, Kind
from pageloom.document.structure import Level, Relabel
from pageloom.structure.candidates import heading_candidates
from pageloom.structure.context import RULES, Context, compare_size, look_of
from pageloom.structure.heading_style import reads_like_title, same_style, stands_out
from pageloom.structure.numbering import number_of
from pageloom.structure.outline import stated_levels
from pageloom.structure.rules.levels import nest


def decide_headings(context: Context) -> tuple[list[Level], list[Relabel]]:
    stated, by = stated_levels(context)
    candidates = heading_candidates(context)
    headings = [block for block in candidates if block.id in stated or _is_heading(block, context)]
    title = _title(headings, context)
    if title:
        headings = [
            b
            for b in headings
            if b is title or b.id in stated or not _is_cover_text(b, title, headings, context)
        ]
    if title and title.id not in stated:
        levels = {title.id: 1}
        levels |= {
            block: level + 1 for block, level in nest([b for b in headings if b is not title], stated).items()
        }
    else:
        levels = nest(headings, stated)
    return (
        [Level(block.id, levels[block.id], by if block.id in stated else RULES) for block in headings],
        [
            Relabel(b.id, Kind.LIST_ITEM if b.marker else Kind.PARAGRAPH, RULES)
            for b in candidates
            if b.id not in levels
        ],
    )


def _is_heading(block: Block, context: Context) -> bool:
    look, body, number = look_of(block), context.body_look, number_of(block.text)
    if compare_size(look, body) > 0 and look.size > 1.25 * body.size:
        return any(map(str.isalpha, block.text)) and len(block.text) < 300
    if not reads_like_title(block):
        return False
    if not look.font or (number and (number.rank or len(number.parts) > 1)):
        return True
    if block.text[-1] in ":：" and not number and compare_size(look, body) <= 0:
        return False
    return stands_out(block, body) and (look.size > 0.85 * body.size or look.bold)


def _title(headings: list[Block], context: Context) -> Block | None:
    """The largest heading on the first page, if nothing later is set like it."""
    first_page = min(context.pages, default=1)
    opening = [block for block in headings if block.page == first_page]
    if first_page != 1 or not opening:
        return None
    title = max(opening, key=lambda block: look_of(block).size)
    number = number_of(title.text)
    others = [block for block in headings if block.page != first_page or number_of(block.text)]
    rivals = [
        b
        for b in others
        if b is not title and (same_style(b, title) or look_of(b).size > look_of(title).size)
    ]
    echoes = all(block.text == title.text for block in rivals)
    alone = sum(same_style(block, title) and not _are_close(block, title) for block in opening) == 0
    return (
        title
        if echoes and alone and not (number and number.parts) and not CONTENTS_TITLE.fullmatch(title.text)
        else None
    )


def _are_close(a: Block, b: Block) -> bool:
    return a.box.distance(b.box) < 0.03


def _is_cover_text(block: Block, title: Block, headings: list[Block], context: Context) -> bool:
    """Subtitles, authors and mastheads: on the title's page, in a style of their own, heading no text."""
    if block.page != title.page or number_of(block.text):
        return False
    page = context.body_by_page[block.page]
    if page.index(block) < page.index(title):
        return True
    following = page[page.index(block) + 1 :][:1]
    heads_text = any(
        other.kind in (Kind.TABLE, Kind.LIST_ITEM, Kind.CONTENTS_ENTRY)
        or (other.kind is Kind.PARAGRAPH and len(other.text) > 100)
        for other in following
    )
    return not heads_text and not any(
        same_style(block, other) for other in headings if other not in (block, title)
    )
