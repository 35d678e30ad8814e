"""Groups the pages into Word's sections, with margins, headers and footers that keep the text in place."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import Mark
from pageloom.document.model.reading import FURNITURE
from pageloom.export.docx.elements import Element, Grid, Paper, Paragraph, Section, paragraphs_in
from pageloom.export.docx.layout.breaks import body_bottom, body_top, has_same_paper, room_needed, runs_of
from pageloom.export.docx.layout.items import Item, PrintedPage, bounds_of, top_of
from pageloom.export.docx.layout.margins import Key, key_of
from pageloom.export.docx.layout.pages import PageSetter, are_same_columns
from pageloom.export.docx.layout.paragraphs import Room
from pageloom.export.docx.layout.setting import Setter, drawing_of
from pageloom.export.docx.layout.spacing import Stack, spacer

_USUAL_MARGIN, _WIDEST_TOP, _LEAST_MARGIN = 72.0, 108.0, 2.0  # points
_SPARE, _SOME_ROOM, _AMPLE_ROOM = 4.0, 10.0, 36.0  # points under the text
_OUTLYING = 0.1  # of the items' height, which may stand in the margins
_RAGGED = 0.4  # points beyond the longest line
_TALL, _EDGE = 0.6, 0.15  # of the page's height


@dataclass(eq=False)
class _Kind:
    """The pages of a section that have one header and footer."""

    pages: list[PrintedPage]
    header: Stack | None = None
    footer: Stack | None = None
    footer_top: float = 0.0
    top: float = 0.0  # of the body
    loose: dict[PrintedPage, list[Item]] = field(default_factory=dict)  # what only some of the pages have


def _keys(page: PrintedPage) -> frozenset[Key]:
    return frozenset(key_of(item, page) for item in page.header + page.footer + page.overlays)


class Sectioning:
    def __init__(self, pages: Sequence[PrintedPage], setter: Setter) -> None:
        self._pages, self._setter = pages, setter
        self._keys = {page: _keys(page) for page in pages}
        triples = list(zip(pages, pages[1:], pages[2:], strict=False))
        facing = sum(self._keys[a] == self._keys[c] != self._keys[b] for a, b, c in triples)
        self.has_facing_pages = 2 * facing >= max(len(triples), 1)
        runs = runs_of(pages)
        self._flowed_into = {page for run in runs for page in run[1:]}
        self._needs = {page: room_needed(following) for run in runs for page, following in pairwise(run)}
        self._rooms: dict[PrintedPage, Room] = {}
        for page in pages:
            if page not in self._rooms:
                alike = [other for other in pages if has_same_paper(page, other)]
                self._rooms |= dict.fromkeys(alike, _room(alike))
        self._setters = {page: PageSetter(setter, page, self._rooms[page]) for page in pages}
        # Only the bottom margin ends these.
        self._full = {page for run in runs for page in run[:-1]} | {
            p for p in pages if self._setters[p].ends_in_columns
        }
        self._groups: list[list[PrintedPage]] = []
        for run in runs:
            if self._groups and self._goes_with(self._groups[-1], run):
                self._groups[-1] += run
            else:
                self._groups.append(list(run))

    def _goes_with(self, group: list[PrintedPage], run: list[PrintedPage]) -> bool:
        first, last = run[0], group[-1]
        alike = group[-2:-1] if self.has_facing_pages else [last]
        counts_on = (first.numbered, last.numbered) == (None, None) or (
            last.numbered and first.numbered == (last.numbered[0], last.numbered[1] + 1)
        )
        if first.starts_document or not (counts_on and has_same_paper(first, last)):
            return False
        if (
            any(self._keys[page] != self._keys[first] for page in alike)
            or self._setters[last].ends_in_columns
        ):
            return False
        ours, theirs = (max(map(body_bottom, pages)) for pages in (group, run))
        is_ours_full, is_theirs_full = (not self._full.isdisjoint(pages) for pages in (group, run))
        if is_ours_full and is_theirs_full:
            return abs(ours - theirs) < _SPARE and body_top(first) > min(map(body_top, group)) - _SPARE
        return not (is_ours_full and theirs > ours - _AMPLE_ROOM) and not is_theirs_full

    def sections(self) -> Iterator[Section]:
        number = 1
        for group in self._groups:
            known = next(((i, page.numbered) for i, page in enumerate(group) if page.numbered), None)
            numbering = (known[1][0], max(known[1][1] - known[0], 0)) if known else None
            counts_on = not numbering or numbering[1] == number
            number = numbering[1] if numbering else number
            for index, page in enumerate(group):
                if numbering and page.numbered != (
                    numbering[0],
                    number + index,
                ):  # Word would count otherwise
                    for item in page.header + page.footer + page.overlays + page.body:
                        item.numbers.clear()
            yield from self._sections(
                group, self._kinds(group, number), numbering and (numbering[0], None if counts_on else number)
            )
            number += len(group)

    def _kinds(self, group: list[PrintedPage], number: int) -> dict[str, _Kind]:
        step = 1 + self.has_facing_pages
        pages: dict[str, list[PrintedPage]] = {}
        has_first = bool(group[step:]) and (
            _keys(group[0]) != _keys(group[step]) or body_top(group[0]) < body_top(group[step]) - _SOME_ROOM
        )
        for index, page in enumerate(group):
            is_even = self.has_facing_pages and (number + index) % 2 == 0
            pages.setdefault(
                "first" if has_first and not index else "even" if is_even else "default", []
            ).append(page)
        return {name: _Kind(own) for name, own in pages.items()}

    def _sections(
        self, group: list[PrintedPage], kinds: dict[str, _Kind], numbering: tuple[str, int | None] | None
    ) -> Iterator[Section]:
        first, room = group[0], self._rooms[group[0]]
        header_at, top = self._set_headers(list(kinds.values()), room)
        kind_of = {page: kind for kind in kinds.values() for page in kind.pages}
        sections: list[Section] = []
        paper = Paper(first.width, first.height, Box(room.left, top, room.right, first.height), header_at)
        if first.is_vertical:
            text = bounds_of([item for page in group for item in page.body])
            area = Box(max(text.left - _SOME_ROOM, 0), text.top, text.right + _SPARE, text.bottom + _SPARE)
            paper = paper._replace(text_area=area, is_vertical=True)
        for page in group:
            is_flowed_into, setter = page in self._flowed_into, self._setters[page]
            last = sections[-1].content[-1] if sections and sections[-1].content else None
            if page.is_vertical:
                bands = [setter.vertical_band(paper.text_area, is_flowed_into)]
            else:
                follows_grid = is_flowed_into and isinstance(last, Grid)
                bands = setter.bands(kind_of[page].top, is_flowed_into, follows_grid, page in self._full)
            for band in bands:
                is_first = band is bands[0] and not is_flowed_into
                if not sections or not are_same_columns(sections[-1].columns, band.columns):
                    sections.append(Section(paper, [], band.columns, starts_page=is_first))
                elif is_first:
                    if not isinstance(band.content[0], Paragraph):
                        band.content.insert(0, spacer())
                    next(paragraphs_in(band.content)).starts_page = True
                sections[-1].content += band.content
        sections = sections or [Section(paper, [spacer()])]
        for page in group:
            self._follow(self._setters[page].hang(kind_of[page].loose[page]), sections[-1], room)
        footer_at, bottom = self._fit_footers(list(kinds.values()))
        bottom = paper.text_area.bottom if paper.is_vertical else bottom
        for section in sections:
            section.paper = paper._replace(
                text_area=paper.text_area._replace(bottom=bottom), footer_at=footer_at
            )
        sections[0].numbering = numbering
        for name in {"default", *kinds, *(["even"] * self.has_facing_pages)}:
            kind = kinds.get(name) or next(reversed(kinds.values()))
            sections[0].headers[name] = kind.header.elements if kind.header else []
            sections[0].footers[name] = kind.footer.elements if kind.footer else []
        yield from sections

    def _follow(self, items: list[Item], section: Section, room: Room) -> None:
        """A page within a long table has no paragraph to hang anything on. Its matter follows the table."""
        for item in items:
            if item.node.kind not in FURNITURE and not (item.is_text and item.node.picture):
                stack = Stack(self._setter.spacing, top_of(item))
                self._setter.set(item, stack, room)
                section.content += stack.elements

    def _set_headers(self, kinds: list[_Kind], room: Room) -> tuple[float, float]:
        """And the footers. Returns where the headers start, and the top margin."""
        shared = {kind: _shared(kind) for kind in kinds}
        tops = {
            kind: min(
                (
                    body_top(p)
                    if p in self._flowed_into
                    else min(
                        body_top(p), max(_WIDEST_TOP, *map(body_top, self._flowed_into & set(kind.pages)), 0)
                    )
                )
                for p in kind.pages
            )
            for kind in kinds
        }
        top = max(min(tops.values()), _LEAST_MARGIN)
        header_at = max(min([top / 2, *(top_of(i) for header, _, _ in shared.values() for i in header)]), 0)
        if any(header for header, _, _ in shared.values()):
            header_at = max(min(top - 1, *(top_of(i) for header, _, _ in shared.values() for i in header)), 0)
        for kind in kinds:
            header, footer, overlays = shared[kind]
            kind.header = Stack(self._setter.spacing, header_at)
            kind.footer_top = min(map(top_of, footer), default=kind.pages[0].height)
            kind.footer = Stack(self._setter.spacing, kind.footer_top)
            overlays += self._setter.set_all(header, kind.header, room, "Header") + kind.header.labels
            overlays += self._setter.set_all(footer, kind.footer, room, "Footer") + kind.footer.labels
            drawings = [drawing_of(mark) for mark in _shared_marks(kind, bool(header), bool(footer))]
            drawings += [floating for item in overlays for floating in self._setter.floating(item)]
            is_lower = tops[kind] > top + _SPARE and not self._flowed_into.isdisjoint(kind.pages)
            if header or drawings or is_lower:
                last = _last(kind.header.closed())
                last.floating += drawings
                if is_lower and tops[kind] > kind.header.cursor:
                    last.format = last.format._replace(after=round(tops[kind] - kind.header.cursor, 1))
                    kind.header.cursor = tops[kind]
            if footer:
                kind.footer.closed()
            kind.top = max(top, kind.header.cursor)
        return header_at, top

    def _fit_footers(self, kinds: list[_Kind]) -> tuple[float, float]:
        """Returns how far the footers end from the paper's edge, and where the body must."""
        height, limits = kinds[0].pages[0].height, {}
        for kind in kinds:
            end = max(max(self._setters[p].bottom, body_bottom(p) if p.footnotes else 0) for p in kind.pages)
            if self._full.isdisjoint(kind.pages):
                limit = max(
                    min(max(end + _AMPLE_ROOM, height - _USUAL_MARGIN), kind.footer_top), end + _SOME_ROOM
                )
                limit = (
                    end + _SOME_ROOM
                    if not self._full.isdisjoint(p for k in kinds for p in k.pages)
                    else limit
                )
            else:
                # Halfway to where the next page's first line or row would come back.
                most = min(
                    (
                        self._setters[p].bottom + self._needs[p]
                        for p in kind.pages
                        if p in self._needs and not p.footnotes
                    ),
                    default=end,
                )
                limit = max(min((end + most) / 2, end + _AMPLE_ROOM / 2, kind.footer_top), end + _SPARE)
            limits[kind] = min(limit, height - _LEAST_MARGIN)
        bottom = max(limits.values())
        stacks = {kind: kind.footer for kind in kinds if kind.footer and kind.footer.elements}
        # A footer that would push the last line overleaf moves down.
        ends = {kind: stack.cursor + max(limits[kind] - kind.footer_top, 0) for kind, stack in stacks.items()}
        lowest = min(max(ends.values(), default=(bottom + height) / 2), height)
        for kind in kinds:
            is_higher = limits[kind] < bottom - _SPARE and not self._full.isdisjoint(kind.pages)
            if not kind.footer or not (kind in stacks or is_higher):
                continue
            tall = kind.footer.cursor - kind.footer_top
            last = _last(kind.footer.closed())
            after = max(lowest - ends.get(kind, lowest), 0)
            last.format = last.format._replace(after=round(after, 1))
            if is_higher:
                if not isinstance(kind.footer.elements[0], Paragraph):
                    kind.footer.elements.insert(0, spacer())
                first = next(paragraphs_in(kind.footer.elements))
                first.format = first.format._replace(
                    before=round(max(lowest - after - tall - 1 - limits[kind], 0), 1)
                )
        return height - lowest, bottom


def _last(elements: list[Element]) -> Paragraph:
    assert isinstance(elements[-1], Paragraph)
    return elements[-1]


def _shared(kind: _Kind) -> tuple[list[Item], list[Item], list[Item]]:
    """The header, the footer and the overlays that all its pages have. The rest stays with its page."""
    common = frozenset.intersection(*map(_keys, kind.pages))
    first = kind.pages[0]

    def is_shared(item: Item, page: PrintedPage) -> bool:
        is_own = len(kind.pages) == 1 and item in page.overlays and item.node.kind not in FURNITURE
        return key_of(item, page) in common and not is_own

    for page in kind.pages:
        kind.loose[page] = [
            item for item in page.header + page.footer + page.overlays if not is_shared(item, page)
        ]
    header, footer, overlays = (
        [i for i in items if is_shared(i, first)] for items in (first.header, first.footer, first.overlays)
    )
    return header, footer, overlays


def _shared_marks(kind: _Kind, has_header: bool, has_footer: bool) -> list[Mark]:
    """Takes those that all its pages have outside their bodies."""
    first, is_several = kind.pages[0], len(kind.pages) > 1
    top, bottom = min(map(body_top, kind.pages)), max(map(body_bottom, kind.pages))
    common = set(first.marks).intersection(*(page.marks for page in kind.pages[1:]))
    shared = [
        mark
        for mark in first.marks
        if mark in common
        and (
            ((has_header or is_several) and mark.box.bottom <= min(top, _EDGE * first.height))
            or (
                (has_footer or is_several)
                and mark.box.top >= max(bottom + _SPARE, (1 - _EDGE) * first.height)
            )
            or (is_several and mark.box.height > _TALL * first.height and mark.box.top < top - _SOME_ROOM)
        )
    ]
    for page in kind.pages if shared else ():
        page.marks[:] = [mark for mark in page.marks if mark not in shared]
    return shared


def _room(pages: Sequence[PrintedPage]) -> Room:
    """Between the margins that most of the text keeps."""
    width = pages[0].width
    boxes = [item.box for page in pages for item in page.body if item.is_text]
    others = [item.box for page in pages for item in page.body if not item.is_text]
    if sum(box.height for box in boxes) < sum(box.height for box in others) / 4:
        boxes += others
    if not boxes:
        return Room(width / 8, 7 * width / 8, width / 8)
    left = max(_edge([(box.left, box.height) for box in boxes]), _LEAST_MARGIN)
    right = -_edge([(-box.right, box.height * box.width) for box in boxes]) + _RAGGED
    left = left if left < width / 4 else min(max(width - right, _USUAL_MARGIN / 2), width / 4)
    right = width - left if right < width - left < right + _SOME_ROOM or right < 0.7 * width else right
    right = min(right, width - _LEAST_MARGIN)
    return Room(left, right, max(left, width - right))


def _edge(weighted: list[tuple[float, float]]) -> float:
    """The least of the places, but for a few outlying ones."""
    spare = _OUTLYING * sum(weight for _, weight in weighted)
    for place, weight in sorted(weighted):
        if (spare := spare - weight) < 0:
            return place
    return max(weighted)[0]
