"""Reading order: down each column, across the columns, and band by band."""

from pageloom.document.reading import Kind
from pageloom.reading.builtin.draft import Draft

_SLACK = 3.0  # neighbouring boxes may overlap this much
_LAST = {Kind.HEADER: -1, Kind.FOOTNOTE: 1, Kind.ASIDE: 2, Kind.FOOTER: 3, Kind.WATERMARK: 4}


def in_reading_order(drafts: list[Draft], right_to_left: bool) -> list[Draft]:
    ordered = []
    for rank in sorted({_LAST.get(draft.kind, 0) for draft in drafts}):
        ordered += _order([draft for draft in drafts if _LAST.get(draft.kind, 0) == rank], right_to_left)
    return ordered


def _order(drafts: list[Draft], right_to_left: bool) -> list[Draft]:
    if len(drafts) < 2:
        return drafts
    parts = _columns(drafts)
    bands = _bands(drafts)
    if len(parts) > 1 and not (len(bands) > 1 and _reads_across(bands)):
        parts = parts[::-1] if right_to_left else parts
    elif len(bands) > 1:
        parts = bands if len(parts) > 1 else _with_shared_gutters_merged(bands)
    else:
        return _order_overlapping(drafts, right_to_left)
    return [draft for part in parts for draft in _order(part, right_to_left)]


def _columns(drafts: list[Draft]) -> list[list[Draft]]:
    return _parted([(draft.box.left, draft.box.right, draft) for draft in drafts])


def _bands(drafts: list[Draft]) -> list[list[Draft]]:
    return _parted([(draft.box.top, draft.box.bottom, draft) for draft in drafts])


def _parted(stretches: list[tuple[float, float, Draft]]) -> list[list[Draft]]:
    parts: list[list[Draft]] = []
    reached = float("-inf")
    for start, end, draft in sorted(stretches, key=lambda stretch: stretch[0]):
        if start > reached - min(_SLACK, (end - start) / 3):
            parts.append([])
        parts[-1].append(draft)
        reached = max(reached, end)
    return parts


def _reads_across(bands: list[list[Draft]]) -> bool:
    """Labels with their values, or lines set left and right by turns, rather than columns of text."""
    paired = [columns for band in bands if len(columns := _columns(band)) > 1]
    return all(
        len(columns[0]) == 1
        and len(columns[0][0].rows) == 1
        and columns[0][0].kind is Kind.PARAGRAPH
        and abs(columns[0][0].box.top - columns[1][0].box.top) < 4
        for columns in paired
    )


def _with_shared_gutters_merged(bands: list[list[Draft]]) -> list[list[Draft]]:
    """Paragraph breaks that happen to line up in neighbouring columns do not end those columns."""
    merged = [bands[0]]
    for band, below in zip(bands[1:], [*bands[2:], []], strict=True):
        above = merged[-1]
        heads_next = (
            all(draft.kind is Kind.HEADING for draft in band) and len(_columns(above + band + below)) == 1
        )
        together = _columns(above + band)
        if (
            len(together) > 1
            and not heads_next
            and (len(_columns(above)) > 1 or _stands_atop(above, together))
        ):
            merged[-1] = above + band
        else:
            merged.append(band)
    return merged


def _stands_atop(above: list[Draft], columns: list[list[Draft]]) -> bool:
    """Whether blocks that start before the other columns do are the head of their own column."""
    own = next(column for column in columns if above[0] in column)
    return (own is columns[0] and len(own) > len(above)) or any(len(draft.rows) > 2 for draft in above)


def _order_overlapping(drafts: list[Draft], right_to_left: bool) -> list[Draft]:
    """No straight cut divides these, as when text wraps round a figure. Set aside what blocks the cut."""
    for obstacle in sorted(drafts, key=lambda draft: (draft.kind is not Kind.FIGURE, -draft.box.width))[:4]:
        rest = [draft for draft in drafts if draft is not obstacle]
        if len(rest) > 1 and (len(_columns(rest)) > 1 or len(_bands(rest)) > 1):
            ordered = _order(rest, right_to_left)
            below = (
                index
                for index, draft in enumerate(ordered)
                if draft.box.overlap_x(obstacle.box) > 0 and draft.box.top > obstacle.box.top
            )
            ordered.insert(next(below, len(ordered)), obstacle)
            return ordered
    return sorted(drafts, key=lambda draft: (draft.box.top, draft.box.left))
