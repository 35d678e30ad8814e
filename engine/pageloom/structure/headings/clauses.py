"""Numbered titles that count on from one another and are set alike have one rank."""

from collections.abc import Iterator

from pageloom.document.model.numbering import number_of, ordinal, without_number
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.styles import reads_like_title, style_of
from pageloom.structure.context import Context, style_key
from pageloom.structure.headings.style import stands_out

_TEXT = (Kind.HEADING, Kind.PARAGRAPH, Kind.LIST_ITEM)
_MOST_LINES, _LONGEST = 3, 220  # of a title; the second in characters


def clause_titles(context: Context) -> set[str]:
    """All of a series, where a third of it was read as headings or each has text of its own under it."""
    found: set[str] = set()
    for series in _series(context):
        titles = [context.body[index] for index in series]
        if 2 * sum(map(reads_like_title, titles)) <= len(titles):
            continue
        has_text = all(_opens_text(context, index) for index in series)
        if 3 * sum(title.kind is Kind.HEADING for title in titles) >= len(titles) or (
            has_text and len(series) > 2
        ):
            found.update(title.id for title in titles)
    return found


def _series(context: Context) -> Iterator[list[int]]:
    """By their places in the body."""
    open_series: dict[tuple[object, ...], tuple[int, list[int]]] = {}
    for index, block in enumerate(context.body):
        number = number_of(block.text[:40]) if block.kind in _TEXT and _may_be_title(block, context) else None
        if number is None or (place := ordinal(number)) is None:
            continue
        key = (number.scheme, number.parts[:-1], style_key(block)[:-1], style_of(block).underlined)
        last, series = open_series.get(key, (place, []))
        if place != last + 1:
            yield from [series] * (len(series) > 1)
            series = []
        open_series[key] = place, [*series, index]
    yield from (series for _, series in open_series.values() if len(series) > 1)


def _may_be_title(block: Block, context: Context) -> bool:
    is_short = style_of(block).lines <= _MOST_LINES and len(block.text) <= _LONGEST and "\n" not in block.text
    return (
        is_short
        and bool(block.style and block.style.font)
        and stands_out(block, context)
        and any(map(str.isalpha, without_number(block.text)))
    )


def _opens_text(context: Context, index: int) -> bool:
    title, below = context.body[index], context.body[index + 1 : index + 2]
    return (
        any(b.kind is Kind.PARAGRAPH and b.text[-1:] in ".。:;" and not stands_out(b, context) for b in below)
        and title.text[-1] not in "?？:："
    )
