"""Makes blocks of the segments that no table or figure has taken."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import replace
from itertools import pairwise

import numpy as np

from pageloom.document.model.geometry import union
from pageloom.document.model.labels import starts_caption
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span, Spans, coalesce, plain
from pageloom.reading.builtin.blocks.inline import flowing_text, verbatim_text
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.blocks.text_kinds import PageStyle, classify, is_code
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout.stated import SPACE
from pageloom.reading.builtin.layout_model.network import Relation, Role
from pageloom.reading.builtin.layout_model.prediction import LIKELY
from pageloom.reading.builtin.lines import Line, Word, group_rows, words_of

_KINDS = {
    Role.HEADING: Kind.HEADING,
    Role.LIST_ITEM: Kind.LIST_ITEM,
    Role.CAPTION: Kind.CAPTION,
    Role.FOOTNOTE: Kind.FOOTNOTE,
    Role.CODE: Kind.CODE,
    Role.CONTENTS: Kind.CONTENTS_ENTRY,
}
_FORMULA_MARGIN = 8.0  # points within which a bar or a bracket belongs to a formula
_CHART = 60.0  # points, of its shorter side
_MARGIN = 0.08  # of the page's height
_LONGEST_LABEL = 120  # characters

_LineEnds = dict[Word, dict[Word, float]]  # between two segments, by their first words: the log odds of one


def find_formulas(page: SegmentedPage, is_scan: bool) -> Iterator[PendingBlock]:
    """With their fraction bars and large brackets, which are often drawn rather than typed."""
    likely = page.is_free & (page.prediction.roles[:, Role.FORMULA] > LIKELY)
    charts = [shape for shape in page.ink.shapes if min(shape.width, shape.height) > _CHART]
    for group in page.grouped(np.flatnonzero(likely), Relation.BLOCK) if likely.any() else ():
        own = page.free_among(group)
        is_legend = is_scan and own and any(chart.holds_center_of(page.box_of(own)) for chart in charts)
        if own and not is_legend and not is_code([page.segments[index] for index in own]):
            lines, box = page.take(own), page.box_of(own)
            marks = filter(box.grown(_FORMULA_MARGIN).holds, page.ink.across + page.ink.shapes)
            text = Span(plain(flowing_text(group_rows(lines))))
            yield PendingBlock(Kind.FORMULA, union([box, *marks]), lines, (text,), segments=own)


def text_blocks(page: SegmentedPage, style: PageStyle) -> Iterator[PendingBlock]:
    line_ends = _line_ends(page)
    for group in page.grouped(np.flatnonzero(page.is_free), Relation.BLOCK):
        role, lines = page.role_of(group), page.take(group)
        # A line in the margin beside a table looks like its caption. Unless it recurs, it is put back.
        depth = min(lines[-1].box.bottom, style.bounds.height - lines[0].box.top) / style.bounds.height
        if role is Role.RUNNING or (
            role is Role.CAPTION and depth < _MARGIN and not starts_caption(lines[0].text)
        ):
            side = Kind.HEADER if lines[0].box.center_y < style.bounds.center_y else Kind.FOOTER
            for line in _phrases(lines):
                yield _block(side, [line], flowing_text([line]), style, group)
            continue
        rows, label = group_rows(lines), ""
        if role is Role.LABEL and (labels := _labels(page, group)):
            spans, label = _pair(labels, [line for line in lines if line not in labels], line_ends)
        else:
            spans = (
                _with_line_ends(rows, line_ends)
                if role in (Role.PARAGRAPH, Role.LABEL)
                else flowing_text(rows)
            )
        block = _block(_KINDS.get(role, Kind.PARAGRAPH), rows, spans, style, group)
        block.label = label if block.kind is Kind.PARAGRAPH else ""
        yield block


def _phrases(segments: list[Line]) -> list[Line]:
    """Cut at every gap that is more than a space, and so in the same way on every page."""
    found: list[Line] = []
    for segment in sorted(segments, key=lambda segment: segment.box.left):
        near = (
            n
            for n, last in enumerate(found)
            if last.box.overlap_y(segment.box) > segment.size / 2
            and segment.box.left - last.box.right < SPACE * segment.size
        )
        if (index := next(near, None)) is None:
            found.append(segment)
        else:
            found[index] = Line(found[index].words + segment.words)
    return found


def _line_ends(page: SegmentedPage) -> _LineEnds:
    found: _LineEnds = defaultdict(dict)
    pairs, odds = page.prediction.pairs, page.prediction.odds
    asked = (odds[:, Relation.BLOCK] > 0) & page.is_free[pairs[:, 0]]
    for (a, b), same_line in zip(pairs[asked].tolist(), odds[asked, Relation.LINE].tolist(), strict=True):
        found[page.segments[a].words[0]][page.segments[b].words[0]] = -same_line
    return found


def _pair(labels: list[Line], values: list[Line], line_ends: _LineEnds) -> tuple[Spans, str]:
    """Its text, and the label with which that starts. A value of several lines starts on its own."""
    label, value = flowing_text(group_rows(labels)), _with_line_ends(group_rows(values), line_ends)
    spans = coalesce([*label, Span("\n" if "\n" in plain(value) else " " * bool(value)), *value])
    return spans, _label_in(plain(label), has_value=bool(value))


def _labels(page: SegmentedPage, group: list[int]) -> list[Line]:
    """A label is the left part of a field, its upper part, or its last line. Of these, the likeliest."""
    roles, boxes = page.prediction.roles[group], page.boxes[group]
    odds = np.log(roles[:, Role.LABEL] + 1e-4) - np.log(roles[:, Role.VALUE] + 1e-4)
    by_rows = words_of(group_rows(page.segments[n] for n in group))
    ranks = {word: rank for rank, word in enumerate(by_rows)}
    as_read = np.argsort([ranks[page.segments[n].words[0]] for n in group])
    starts = [
        order[: int(odds[order].cumsum().argmax()) + 1]
        for order in (as_read, boxes[:, 0].argsort(kind="stable"))
    ]
    best = max([*starts, as_read[-1:]], key=lambda part: odds[part].sum())
    return [page.segments[group[n]] for n in best] if odds[best].sum() > 0 else []


def _label_in(text: str, has_value: bool) -> str:
    """A value that stands close to its label is in one segment with it."""
    colon = min((place for sign in ":：" if (place := text.find(sign)) > 0), default=-1)
    label = text[: colon + 1] if colon > 0 else text if has_value else ""
    return label if len(label) <= _LONGEST_LABEL and any(map(str.isalpha, label)) else ""


def _with_line_ends(rows: list[Line], ended: _LineEnds) -> Spans:
    """Those of an address, say, stay."""
    runs = [rows[:1]]
    for upper, lower in pairwise(rows):
        odds = sum(
            each
            for word in upper.words
            if word in ended
            for other, each in ended[word].items()
            if other in lower.words
        )
        if odds > 0:
            runs.append([])
        runs[-1].append(lower)
    if len(runs) == 1:
        return flowing_text(rows)
    return coalesce(span for run in runs for span in (Span("\n"), *flowing_text(run))[run is runs[0] :])


def _block(
    likely: Kind, rows: list[Line], spans: Spans, style: PageStyle, segments: list[int]
) -> PendingBlock:
    box = union(row.box for row in rows)
    if style.typewritten:
        spans = coalesce(replace(span, code=False) for span in spans)
    kind, marker = classify(likely, rows, spans, box, style)
    if kind is not Kind.PARAGRAPH and "\n" in plain(spans):
        spans = flowing_text(rows)
    return PendingBlock(
        kind, box, rows, verbatim_text(rows) if kind is Kind.CODE else spans, marker, segments=segments
    )
