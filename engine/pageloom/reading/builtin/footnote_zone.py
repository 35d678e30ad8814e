"""Footnotes that the layout network took for text: small print at the foot, under a rule or with a mark."""

from pageloom.document.footnotes import mark_key, marks_in
from pageloom.document.geometry import Box
from pageloom.document.reading import Kind
from pageloom.document.text import plain
from pageloom.reading.builtin.draft import Draft
from pageloom.reading.builtin.lines import usual_size, words_of
from pageloom.reading.builtin.text_kinds import footnote_mark

_TEXT = (Kind.PARAGRAPH, Kind.LIST_ITEM, Kind.FOOTNOTE)


def mark_footnotes(drafts: list[Draft], rules: list[Box], page: Box) -> None:
    texts = [draft for draft in drafts if draft.kind in (*_TEXT, Kind.FOOTER) and draft.spans]
    for first in sorted(texts, key=lambda draft: draft.box.top):
        above = [
            draft
            for draft in drafts
            if draft.box.center_y < first.box.top and draft.spans and not draft.table
        ]
        if first.box.top < 0.3 * page.height or not above:
            continue
        below = [
            draft
            for draft in drafts
            if draft.box.top >= first.box.top
            and draft.box.overlap_x(first.box) > 0
            and (draft is first or draft.kind is not Kind.FOOTER)
        ]
        body = max(_size(draft) for draft in sorted(above, key=lambda draft: -len(draft.rows))[:3])
        if not all(draft in texts and _size(draft) < 0.94 * body for draft in below):
            continue
        mark = footnote_mark(first.spans) if len(plain(first.spans)) > 4 else ""
        referred_to = bool(mark) and any(mark_key(mark) in marks_in(draft.spans) for draft in above)
        has_marks = first.kind is not Kind.FOOTER and any(footnote_mark(draft.spans) for draft in below)
        if referred_to or (has_marks and any(_is_separator(rule, first, drafts, page) for rule in rules)):
            for draft in below:
                draft.kind, draft.marker = Kind.FOOTNOTE, footnote_mark(draft.spans)


def _size(draft: Draft) -> float:
    return usual_size(words_of(draft.rows))


def _is_separator(rule: Box, first: Draft, drafts: list[Draft], page: Box) -> bool:
    em = _size(first)
    placed = -1 < first.box.top - rule.center_y < 1.8 * em and abs(rule.left - first.box.left) < 4 * em
    alone = not any(draft.box.distance(rule) < 2 for draft in drafts if draft is not first)
    return placed and alone and 0.05 < rule.width / page.width < 0.45
