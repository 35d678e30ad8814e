"""Running headers, footers, page numbers and watermarks, known by repetition and position."""

import re
from collections import Counter, defaultdict

from rapidfuzz import fuzz

from pageloom.document.model.labels import PAGE_NUMBER
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.structure import Relabel
from pageloom.document.model.styles import compare_size, style_of
from pageloom.document.model.text import plain, squeeze
from pageloom.structure.context import RULES, Context, style_key

_MARGIN = 0.17
_SAME_PLACE = 0.014
_LABEL_GAP = 0.035  # of the page
_NEARBY_PAGES = 4
_GUESSED = (Kind.HEADER, Kind.FOOTER, Kind.PAGE_NUMBER)
_NEVER = (Kind.CAPTION, Kind.UNREAD, Kind.FORMULA, Kind.WATERMARK, Kind.CODE, Kind.LINE_NUMBERS, Kind.COMMENT)


def find_furniture(context: Context) -> list[Relabel]:
    """A reader's guess alone removes nothing from the text."""
    pages: dict[int, list[Block]] = defaultdict(list)
    recurring = _recurring_headings(context)
    for block in context.blocks:
        if block.kind not in _NEVER and _in_margin(block) and block.id not in recurring:
            pages[block.page].append(block)
    kinds = {block.id: Kind.WATERMARK for block in _stamped(context)}
    for block in (block for blocks in pages.values() for block in blocks):
        nearby = [
            other
            for page in _around(block.page)
            for other in pages.get(page, [])
            if page != block.page and _level_with(block, other)
        ]
        if _is_page_number(block, nearby, context):
            kinds[block.id] = Kind.PAGE_NUMBER
        elif _repeats(block, nearby, context):
            kinds[block.id] = _side(block)
    _release_inner(kinds, context)
    confirmed = {page: [block for block in blocks if block.id in kinds] for page, blocks in pages.items()}
    for block in context.blocks:
        if block.id in recurring:
            kinds[block.id] = Kind.HEADING
        if block.id in kinds or block.kind in _NEVER:
            continue
        nearby = [
            b for page in _around(block.page) for b in confirmed.get(page, []) if _shares_line(block, b)
        ]
        if any(_is_made_of(block, confirmed.get(page, [])) for page in _around(block.page)):
            kinds[block.id] = _side(block)
        elif block.kind in _GUESSED:
            kinds[block.id] = (
                _side(block) if nearby or _tops_an_inner_page(block, context) else Kind.PARAGRAPH
            )
        elif (
            block.style
            and block.style.lines == 1
            and not block.table
            and _is_beside_number(block, nearby, kinds)
        ):
            kinds[block.id] = _side(block)
    return [
        Relabel(b.id, kinds[b.id], RULES) for b in context.blocks if kinds.get(b.id, b.kind) is not b.kind
    ]


def _recurring_headings(context: Context) -> set[str]:
    """One that every chapter has may happen to open several pages, but stands lower on others."""
    headings = (block for block in context.blocks if block.kind is Kind.HEADING)
    inner = Counter((block.text, style_key(block)) for block in headings if not _in_margin(block))
    at_top = (block for block in context.blocks if block.box.bottom < _MARGIN and block.text)
    return {block.id for block in at_top if inner[block.text, style_key(block)] > 1}


def _around(page: int) -> range:
    return range(page - _NEARBY_PAGES, page + _NEARBY_PAGES + 1)


def _tops_an_inner_page(block: Block, context: Context) -> bool:
    """An excerpt that opens in mid-sentence has no title: the small line above is its running head."""
    first = next(iter(context.body_by_page[block.page]), None)
    opens_midway = (
        first is not None
        and first.kind is Kind.PARAGRAPH
        and style_of(first).lines > 1
        and first.text[:1].islower()
    )
    is_small = compare_size(style_of(block), context.body_style) <= 0
    return opens_midway and is_small and block.box.bottom < 0.11 and block.page == min(context.pages)


def _is_made_of(block: Block, running: list[Block]) -> bool:
    """A letterhead may be read as several lines on one page and as one block on another."""
    parts = [other.text for other in running if other.box.share_in(block.box.grown(_SAME_PLACE)) > 0.9]
    return len(parts) > 1 and len(block.text) > 10 and squeeze(block.text) in squeeze("".join(parts))


def _is_beside_number(block: Block, running: list[Block], kinds: dict[str, Kind]) -> bool:
    """Only at the top: at the foot, the last line of the text can come down that far."""
    numbers = [other for other in running if other.page == block.page and kinds[other.id] is Kind.PAGE_NUMBER]
    return block.box.bottom < 0.11 and any(compare_size(style_of(block), style_of(n)) <= 0 for n in numbers)


def _in_margin(block: Block) -> bool:
    box = block.box
    return box.bottom < _MARGIN or box.top > 1 - _MARGIN or box.right < 0.12 or box.left > 0.88


def _side(block: Block) -> Kind:
    return Kind.HEADER if block.box.center_y < 0.5 else Kind.FOOTER


def _level_with(a: Block, b: Block) -> bool:
    return abs(a.box.center_y - b.box.center_y) < _SAME_PLACE


def _shares_line(block: Block, running: Block) -> bool:
    """A chapter's name changes, but stands where the running line does."""
    level = _level_with(block, running) or (block.box.overlap_y(running.box) > 0 and block.kind in _GUESSED)
    return (
        level
        and _in_margin(block)
        and running.style is not None
        and style_of(block).size < 1.35 * running.style.size
    )


def _text(block: Block) -> str:
    return " ".join(map(plain, block.parts))


def _is_page_number(block: Block, nearby: list[Block], context: Context) -> bool:
    found = PAGE_NUMBER.fullmatch(block.text)
    if not found or block.picture:
        return False
    if found["number"].isdigit() and any(_advances(block, other) for other in nearby):
        return True
    looks_like_year = re.fullmatch(r"(19|20)\d\d", block.text) is not None
    spelled_out = any(map(str.isalpha, block.text.replace(found["number"], "")))
    if spelled_out or block.kind not in _GUESSED:
        return spelled_out
    numbers = [int(digits) for digits in re.findall(r"\d+", block.text)]
    if numbers in ([], [block.page]) or (len(numbers) == 2 and numbers[0] <= numbers[1] < 1000):
        return True
    # Any other is an amount or a count if it has a label, or if those on the pages around do not count up.
    rivals = (other.text for other in nearby if other.text.isdecimal() and other.box.overlap_x(block.box) > 0)
    is_labelled = any(
        other.text.endswith((":", "：", "="))
        and (_level_with(block, other) or other.box.distance(block.box) < _LABEL_GAP)
        for other in context.by_page[block.page]
    )
    return len(numbers) == 1 and not (
        looks_like_year or is_labelled or any(int(rival) > 1 for rival in rivals)
    )


def _advances(block: Block, other: Block) -> bool:
    """Whether the two differ only in a number that goes up with the page."""
    ours, theirs = (re.findall(r"\d{1,9}", _text(each)) for each in (block, other))
    steps = {int(b) - int(a) for a, b in zip(ours, theirs, strict=False)} - {0}
    return (
        len(ours) == len(theirs) and steps == {other.page - block.page} and _wording(block) == _wording(other)
    )


def _wording(block: Block) -> str:
    return re.sub(r"\d+", "", squeeze(_text(block)))


def _is_copy(block: Block, other: Block) -> bool:
    if block.picture or other.picture:
        return block.picture == other.picture or (
            bool(block.picture and other.picture) and _same_spot(block, other)
        )
    ours, theirs = squeeze(_text(block)), squeeze(_text(other))
    if ours == theirs:
        return bool(ours)
    # A title may count up with the pages too, as "Step 3" does.
    is_title = block.kind is Kind.HEADING and not re.match(r"\d{2,} .{24,}|.{24,} \d{2,}$", block.text)
    if not is_title and len(_wording(block)) > 3 and _advances(block, other):
        return block.kind in _GUESSED or style_of(block).lines < 3
    misread = not style_of(block).font and re.findall(r"\d+", ours) == re.findall(r"\d+", theirs)
    return misread and fuzz.ratio(ours, theirs) > 90


def _same_spot(a: Block, b: Block) -> bool:
    return all(abs(x - y) < 0.01 for x, y in zip(a.box, b.box, strict=True))


def _repeats(block: Block, nearby: list[Block], context: Context) -> bool:
    copies = {other.page for other in nearby if _is_copy(block, other)}
    if block.kind is Kind.HEADING and compare_size(style_of(block), context.body_style) > 0:
        # A banner heads its section once, and after that only reminds.
        return block.page - 1 in copies or (block.page - 2 in copies and len(copies) > 1)
    if block.kind in _GUESSED or block.picture:
        return bool(copies)
    others = sum(0 < abs(page - block.page) <= _NEARBY_PAGES for page in context.pages)
    return bool(copies) and len(copies) >= min(others, max(2, 0.4 * others))


def _release_inner(kinds: dict[str, Kind], context: Context) -> None:
    """What has body text between it and the edge of the page is body text too."""
    pages: dict[int, list[Block]] = defaultdict(list)
    for block in context.blocks:
        if block.id not in kinds and block.kind not in (*_GUESSED, Kind.FIGURE, Kind.ASIDE, Kind.WATERMARK):
            pages[block.page].append(block)
    for block in context.blocks:
        if kinds.get(block.id, Kind.WATERMARK) is Kind.WATERMARK:
            continue
        box = block.box
        in_line = [other for other in pages[block.page] if other.box.overlap_x(box) > 0]
        if box.bottom < _MARGIN:
            in_line = [other for other in in_line if other.box.bottom < box.top]
        elif box.top > 1 - _MARGIN:
            in_line = [other for other in in_line if other.box.top > box.bottom]
        if in_line and not (block.kind in _GUESSED and all(map(_in_margin, in_line))):
            del kinds[block.id]


def _stamped(context: Context) -> list[Block]:
    """Large words or pictures in one spot in the middle of most pages."""
    copies: dict[str, list[Block]] = defaultdict(list)
    for block in context.blocks:
        large = style_of(block).size > 2 * context.body_style.size and block.box.top > 0.25
        if not _in_margin(block) and (block.kind is Kind.FIGURE or large):
            copies[block.picture or block.text].append(block)
    needed = max(3, 0.6 * len(context.pages))
    stamps = (same for same in copies.values() if len({block.page for block in same}) >= needed)
    return [block for same in stamps if all(_same_spot(same[0], other) for other in same) for block in same]
