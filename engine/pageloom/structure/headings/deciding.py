"""Which candidates are headings, which of them make one heading together, and which is the title."""

import re
from dataclasses import dataclass, replace
from itertools import pairwise

from pageloom.document.model.geometry import union
from pageloom.document.model.labels import CONTENTS_TITLE
from pageloom.document.model.numbering import is_bare_label, number_of
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.structure import Level, Link, Relabel
from pageloom.document.model.styles import compare_size, reads_like_title, same_style, style_of
from pageloom.document.model.text import join_lines
from pageloom.structure.candidates import heading_candidates
from pageloom.structure.context import RULES, Context
from pageloom.structure.headings.clauses import clause_titles
from pageloom.structure.headings.levels import nest
from pageloom.structure.headings.outline import stated_levels
from pageloom.structure.headings.style import is_strong, stands_out

_MATHEMATICS = re.compile("[=∑∫≤≥]")
_RUNNING_TEXT = 150  # characters
_LARGE = 1.35  # of the running text's size
_STOCK_LABEL = 3  # uses of one text, such as "Example:"


@dataclass(frozen=True)
class Headings:
    levels: list[Level]
    joins: list[Link]
    demoted: list[Relabel]


def decide_headings(context: Context) -> Headings:
    stated, by = stated_levels(context)
    candidates = heading_candidates(context)
    settled = stated.keys() | clause_titles(context)
    accepted = [block for block in candidates if block.id in settled or _is_heading(block, context)]
    chains = _chains(accepted, context, stated)
    stated = {chain[0].id: stated[b.id] for chain in chains for b in chain if b.id in stated}
    headings = [_as_one(chain) for chain in chains]
    title = _title(headings, context)
    if title:
        headings = [
            b
            for b in headings
            if b is title or b.id in stated or not _is_cover_text(b, title, headings, context)
        ]
    if title and title.id not in stated:
        below = nest([block for block in headings if block is not title], stated)
        levels = {title.id: 1} | {block: level + 1 for block, level in below.items()}
    else:
        levels = nest(headings, stated)
    chains = [chain for chain in chains if chain[0].id in levels]
    kept = {block.id for chain in chains for block in chain}
    return Headings(
        [Level(block.id, levels[block.id], by if block.id in stated else RULES) for block in headings],
        [Link(a.id, b.id, RULES) for chain in chains for a, b in pairwise(chain)],
        [demotion(b, RULES) for b in candidates if b.id not in kept],
    )


def demotion(block: Block, by: str) -> Relabel:
    return Relabel(block.id, Kind.LIST_ITEM if block.marker else Kind.PARAGRAPH, by)


def _is_heading(block: Block, context: Context) -> bool:
    style, body, number = style_of(block), context.body_style, number_of(block.text)
    if is_bare_label(block.text):
        return True
    if not style.font and _MATHEMATICS.search(block.text):  # which measures large on a scan
        return False
    if style.size > 1.25 * body.size and is_strong(block, context):
        return sum(map(str.isalpha, block.text)) > 1 and len(block.text) < 300
    if not reads_like_title(block):
        return False
    if number and number.is_sectional:
        return True
    is_set_off = style.bold or style.underlined or style.color != body.color
    introduces = block.text[-1] in ":：" and not (is_set_off and context.uses[block.text] < _STOCK_LABEL)
    if compare_size(style, body) <= 0 and (introduces or (block.text.islower() and not number)):
        return False
    large_enough = style.size > 0.82 * body.size or style.bold
    return large_enough and (not style.font or stands_out(block, context))


def _chains(headings: list[Block], context: Context, stated: dict[str, int]) -> list[list[Block]]:
    """ "Chapter 2" and the name under it are one heading, as are the lines of a long one."""
    following = {a.id: b.id for a, b in pairwise(context.body) if a.page == b.page}
    chains: list[list[Block]] = []
    for block in headings:
        last = chains[-1][-1] if chains else block
        both_stated = block.id in stated and last.id in stated
        if following.get(last.id) == block.id and not both_stated and _goes_on(last, block, context):
            chains[-1].append(block)
        else:
            chains.append([block])
    return [chain for chain in chains if any(map(str.isalpha, "".join(block.text for block in chain)))]


def _goes_on(upper: Block, lower: Block, context: Context) -> bool:
    if number_of(lower.text) or CONTENTS_TITLE.fullmatch(upper.text):
        return False
    gap = upper.box.distance(lower.box) * context.pages[upper.page].height / style_of(upper).size
    if is_bare_label(upper.text):
        return gap < 4 and style_of(lower).size > 0.8 * style_of(upper).size
    large = style_of(upper).size > 1.6 * context.body_style.size
    wraps = upper.box.width > 0.55 and style_of(upper).room < 0.7 * len(lower.text.split()[0]) + 1
    return (gap < (1.6 if wraps else 0.6) and same_style(upper, lower)) or (
        gap < 1 and large and upper.text[-1] in ":："
    )


def _as_one(chain: list[Block]) -> Block:
    spans = chain[0].spans
    for block in chain[1:]:
        spans = join_lines(spans, block.spans)
    style = max((block.style for block in chain if block.style), key=lambda style: style.size, default=None)
    return replace(chain[0], spans=spans, style=style, box=union(block.box for block in chain))


def _opening(context: Context) -> set[str]:
    """The first page's blocks, down to its first running text."""
    blocks = context.body_by_page.get(1, [])
    text_top = min(
        (
            b.box.top
            for b in blocks
            if b.kind is Kind.PARAGRAPH and len(b.text) > _RUNNING_TEXT and b.box.top > 0.1
        ),
        default=1.0,
    )
    return {block.id for block in blocks if block.box.top < text_top}


def _title(headings: list[Block], context: Context) -> Block | None:
    """The largest heading of the opening, if nothing later is set like it."""
    ids = _opening(context)
    title = max(
        (block for block in headings if block.id in ids), key=lambda b: style_of(b).size, default=None
    )
    if (
        title is None
        or CONTENTS_TITLE.fullmatch(title.text)
        or compare_size(style_of(title), context.body_style) <= 0
    ):
        return None
    number = number_of(title.text)
    rivals = (
        block
        for block in headings
        if block.text != title.text
        and (block.id not in ids or _heads_text(block, context))
        and (same_style(block, title) or compare_size(style_of(block), style_of(title)) > 0)
    )
    return None if (number and number.parts) or any(rivals) else title


def _heads_text(block: Block, context: Context) -> bool:
    below = [
        o
        for o in context.body_by_page[block.page]
        if o.box.top > block.box.bottom - 0.005 and o.box.overlap_x(block.box) > 0
    ]
    first = min(below, key=lambda other: other.box.top, default=block)
    return first.kind in (Kind.TABLE, Kind.LIST_ITEM, Kind.CONTENTS_ENTRY) or (
        first.kind is Kind.PARAGRAPH and len(first.text) > _RUNNING_TEXT
    )


def _is_cover_text(block: Block, title: Block, headings: list[Block], context: Context) -> bool:
    """Subtitles, authors and mastheads: around the title, heading no text, in a style of their own."""
    if block.page != title.page or number_of(block.text) or block.id not in _opening(context):
        return False
    # An invoice or a form has no cover: its sender and its kind both head it.
    is_office_page = any(other.table or other.label for other in context.body_by_page[1])
    if is_office_page and style_of(block).size > _LARGE * context.body_style.size:
        return False
    peers = (
        other for other in headings if other is not block and other is not title and same_style(block, other)
    )
    is_centred = abs(block.box.center_x - 0.5) < 0.05 and not context.body_by_page[1][-1].table
    return block.box.bottom < title.box.top or not (
        _heads_text(block, context) or (any(peers) and not is_centred)
    )
