"""Parts what belongs in a page's header and footer from its body, and finds the page numbers there."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pageloom.document.model.edits import USER
from pageloom.document.model.labels import PAGE_NUMBER, PAGE_OF
from pageloom.document.model.reading import FURNITURE, Kind
from pageloom.document.model.text import plain
from pageloom.export.docx.counting import DECIMAL, LOWER_ROMAN, value_of
from pageloom.export.docx.elements import PageNumber
from pageloom.export.docx.layout.items import Item, PrintedPage

PAGE, PAGE_COUNT = "PAGE", "NUMPAGES"
_ZONE = 0.14  # of the page's height, at either edge
_MOST_PAGES = 0.7
_LONG_LINE = 40  # characters
_GIVE = 2.0  # points
_BLEED = 12.0  # points from the paper's edge
_LONE_NUMBER = re.compile(r"(?<![\w.,:/#-])[1-9][0-9]{0,3}(?![\w]|[.,:/-]\d)")

Key = tuple[str, int, bool]


def key_of(item: Item, page: PrintedPage) -> Key:
    """The same for what stands on several pages, whatever their numbers."""
    text = item.picture or plain(item.spans)
    for start, end, field in reversed(_places(text, item)):
        text = text[:start] + field + text[end:]
    return text, int(3 * item.box.center_x / page.width), item.box.center_y < page.height / 2


def page_numbers_in(text: str, item: Item) -> tuple[PageNumber, ...]:
    return tuple(_places(text, item)) if item.numbers else ()


def _places(text: str, item: Item) -> list[PageNumber]:
    """Each number is known by the text from the start of its line up to it."""
    flat, places = re.sub(r"\s", " ", text), []
    for lead, field in item.numbers:
        if (start := flat.find(lead)) >= 0 and (number := re.search(r"(?:\d+|[ivxl]+)$", lead)):
            places.append(PageNumber(start + number.start(), start + len(lead), field))
    return sorted(set(places))


def part_margins(pages: Sequence[PrintedPage]) -> None:
    _find_numbers(pages)
    seen = Counter(
        key for page in pages for key in {key_of(i, page) for i in page.body if _is_at_edge(i, page)}
    )
    running = {key_of(i, page) for page in pages for i in page.body if i.node.kind in FURNITURE}
    for page in pages:
        page.overlays = [item for item in page.body if _lies_apart(item)]
        items = [item for item in page.body if not _lies_apart(item)]
        margin = {
            item
            for item in items
            if item.node.kind in FURNITURE
            or (
                _is_at_edge(item, page)
                and _may_run(
                    item,
                    (seen[key := key_of(item, page)] - 1) / max(len(pages) - 1, 1),
                    _is_among(key, running),
                )
            )
        }
        body = [item for item in items if item not in margin]
        margin |= {
            item
            for item in body
            if item.picture and _is_at_edge(item, page) and any(item.box.overlap_y(m.box) > 0 for m in margin)
        }
        while strays := _strays(
            margin, [i for i in items if i not in margin and i not in page.overlays], page
        ):
            margin -= strays
            # In the body, a running line would travel with the text.
            page.overlays += [
                item
                for item in items
                if item in strays
                and not item.table
                and (item.numbers or seen[key_of(item, page)] > 1)
                and pages[1:]
            ]
        page.overlays += [i for i in items if i not in margin and i not in page.overlays and _bleeds(i, page)]
        page.body = [item for item in items if item not in margin and item not in page.overlays]
        _choose_direction(page)
        page.header = [item for item in items if item in margin and item.box.center_y < page.height / 2]
        page.footer = [item for item in items if item in margin and item.box.center_y >= page.height / 2]


def _choose_direction(page: PrintedPage) -> None:
    """A page flows one way. What runs the other way floats."""
    areas = [sum(item.box.area for item in page.body if item.is_vertical == way) for way in (False, True)]
    page.is_vertical = areas[1] > areas[0] and not any(item.table for item in page.body)
    page.overlays += [item for item in page.body if item.is_vertical != page.is_vertical and not item.is_rest]
    page.body = [item for item in page.body if item.is_vertical == page.is_vertical]


def _lies_apart(item: Item) -> bool:
    return item.node.kind in (Kind.WATERMARK, Kind.LINE_NUMBERS) or (
        item.is_text and bool(item.angle) and not item.is_rest
    )


def _bleeds(item: Item, page: PrintedPage) -> bool:
    """Set in the text, a picture that reaches the paper's lower edge would slip onto the next page."""
    return bool(item.picture) and item.box.top > page.height / 2 and item.box.bottom > page.height - _BLEED


def _is_among(key: Key, running: set[Key]) -> bool:
    """Also where it was read as one with its neighbour."""
    return key in running or any(len(text) > _LONG_LINE and text in key[0] for text, _, _ in running)


def _is_at_edge(item: Item, page: PrintedPage) -> bool:
    return item.box.bottom < _ZONE * page.height or item.box.top > (1 - _ZONE) * page.height


def _may_run(item: Item, share: float, is_running_elsewhere: bool) -> bool:
    """`share` is that of the other pages that have it too. The tree keeps a copy of a line that matters."""
    node = item.node
    if item.is_rest or item.goes_on or node.children or node.kind is Kind.HEADING or USER in node.decided_by:
        return False
    if any(span.footnote for span in item.spans):
        return False
    return (
        node.kind is Kind.ASIDE
        or is_running_elsewhere
        or (not item.table and share > (0 if item.picture else _MOST_PAGES))
    )


def _strays(margin: set[Item], body: list[Item], page: PrintedPage) -> set[Item]:
    """Those that are neither above nor below all of the body."""
    top = min((item.box.top for item in body), default=page.height)
    bottom = max((item.box.bottom for item in body + page.footnotes), default=0)
    return {
        item
        for item in margin
        if (
            item.box.bottom > top + _GIVE
            if item.box.center_y < page.height / 2
            else item.box.top < bottom - _GIVE
        )
    }


def _find_numbers(pages: Sequence[PrintedPage]) -> None:
    """Those that are called so, and those that keep step with the pages."""
    offsets: dict[tuple[str, int], set[int]] = defaultdict(set)
    found = {page: list(_numbers_on(page)) for page in pages}
    for index, page in enumerate(pages):
        for _, _, form, value, _ in found[page]:
            offsets[form, value - index].add(index)
    for index, page in enumerate(pages):
        likely = [
            (is_named, len(offsets[form, value - index]), form, value)
            for _, _, form, value, is_named in found[page]
            if is_named or len(offsets[form, value - index]) > 1
        ]
        if not likely:
            continue
        page.numbered = max(likely)[2:]
        for item, lead, form, value, is_named in found[page]:
            if (form, value) == page.numbered and not item.numbers and (is_named or not max(likely)[0]):
                item.numbers.append((lead, PAGE))
                text = re.sub(r"\s", " ", plain(item.spans))
                total = re.match(r"\s*[页頁]?[,，\s]*(?:\w{2,3}|/|共)\s*(\d+)", text[len(lead) :])
                if total and int(total[1]) == len(pages) and value == index + 1:
                    item.numbers.append((lead + total[0], PAGE_COUNT))


def _numbers_on(page: PrintedPage) -> Iterator[tuple[Item, str, str, int, bool]]:
    """The item, its text up to the number's end, the form, the value, and whether it is called a page's."""
    for item in page.body:
        kind = item.node.kind
        if kind in (Kind.HEADER, Kind.FOOTER, Kind.PAGE_NUMBER) or (
            kind is Kind.ASIDE and _is_at_edge(item, page)
        ):
            text = re.sub(r"\s", " ", plain(item.spans))
            named = PAGE_OF.search(text) or (
                PAGE_NUMBER.fullmatch(text) if kind is Kind.PAGE_NUMBER else None
            )
            places = (
                [named.span("number")] if named else [found.span() for found in _LONE_NUMBER.finditer(text)]
            )
            for start, end in places:
                for form in (DECIMAL, LOWER_ROMAN):
                    if value := value_of(text[start:end], form):
                        yield item, text[:end], form, value, bool(named)
