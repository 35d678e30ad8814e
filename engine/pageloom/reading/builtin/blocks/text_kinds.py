"""Tells the kinds of text block apart, starting from the layout network's guess."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from pageloom.document.model.geometry import Box
from pageloom.document.model.labels import (
    BULLETS,
    CAPTION_LABEL,
    FOOTNOTE_MARKER,
    LIST_MARKER,
    NOTE_LABEL,
    starts_caption,
)
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Spans, plain
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.lines import Line, share, usual_size, words_of

_CONTENTS_ENTRY = re.compile(r"\S.*?(?:[.·…_‥]\s?){4,}\s*(?:\d{1,4}|[ivxlIVXL]{1,6}|[A-Z]-\d+)\s*")
_NEARLY_ALL = 0.9  # of a text's characters
_LONGEST_ENTRY, _LONGEST_MARK = 600, 4  # characters
_LONGEST_CAPTION = 4  # lines, of one that is set like the text
_SMALLER, _LARGER = 0.97, 1.1  # of the text's size
_FOOT = 0.55  # of the page, from the top
_ENDS_IN_PAGE = re.compile(r"\D{3}.*[\s.](?:\d{1,4}|[ivxl]{1,6})$")


@dataclass(frozen=True)
class PageStyle:
    bounds: Box
    body_size: float
    typewritten: bool  # so a fixed-pitch font does not mean code


def is_code(rows: Sequence[Line]) -> bool:
    words = [word for word in words_of(rows) if word.text.isascii()]
    return share(words, "mono") > _NEARLY_ALL and all(
        row.words[0].style.mono or not row.text[0].isalnum() for row in rows
    )


def is_contents_entry(text: str) -> bool:
    return len(text) < _LONGEST_ENTRY and _CONTENTS_ENTRY.fullmatch(text) is not None


def footnote_mark(spans: Spans) -> str:
    if spans[0].superscript and len(spans[0].text) <= _LONGEST_MARK and len(spans) > 1:
        return spans[0].text
    mark = FOOTNOTE_MARKER.match(plain(spans))
    return mark[0] if mark else ""


def classify(likely: Kind, rows: Sequence[Line], spans: Spans, box: Box, page: PageStyle) -> tuple[Kind, str]:
    """The kind, and the marker with which the text starts."""
    text, size = plain(spans), usual_size(words_of(rows))
    marker = found[0] if (found := LIST_MARKER.match(text)) and found.end() < len(text) else ""
    if is_contents_entry(text) or (likely is Kind.CONTENTS_ENTRY and _ENDS_IN_PAGE.search(text)):
        return Kind.CONTENTS_ENTRY, ""
    if starts_caption(text) and (
        likely is not Kind.PARAGRAPH or len(rows) <= _LONGEST_CAPTION or size < _SMALLER * page.body_size
    ):
        return Kind.CAPTION, ""
    if likely in (Kind.HEADER, Kind.FOOTER):
        return likely, marker
    low = box.top > _FOOT * page.bounds.height
    if likely is Kind.FOOTNOTE and not NOTE_LABEL.match(text.lstrip("*†‡")):
        return likely, footnote_mark(spans)
    if low and spans[0].superscript and (mark := footnote_mark(spans)):
        return Kind.FOOTNOTE, mark
    stands_out = size > _LARGER * page.body_size or share(words_of(rows), "bold") > _NEARLY_ALL
    is_title = likely is Kind.HEADING and len(rows) == 1 and stands_out
    if not page.typewritten and is_code(rows) and not marker and not is_title:
        return Kind.CODE, ""
    ends_a_sentence = not marker and text[0].islower() and text[-1] == "."
    if likely is Kind.HEADING and not (marker and marker in BULLETS) and not ends_a_sentence:
        return likely, marker
    if marker and not (marker[0].isupper() and likely is Kind.PARAGRAPH):  # "A. Smith" is a name
        return Kind.LIST_ITEM, marker
    is_caption = likely is Kind.CAPTION and not CAPTION_LABEL.match(text)  # or else "Table 2 shows"
    return (likely if is_caption else Kind.PARAGRAPH), ""


def with_minus_signs(blocks: list[PendingBlock]) -> list[PendingBlock]:
    """A dash before a number is a bullet only in a list in which it also stands before words."""
    for is_dashed, group in groupby(blocks, key=lambda block: block.marker in ("-", "–", "—")):
        run = list(group)
        if is_dashed and all(plain(block.spans)[1:].lstrip()[:1].isdigit() for block in run):
            for block in run:
                block.kind, block.marker = Kind.PARAGRAPH if block.kind is Kind.LIST_ITEM else block.kind, ""
    return blocks
