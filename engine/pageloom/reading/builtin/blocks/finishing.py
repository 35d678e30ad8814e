"""Finishes pending blocks: boxes on the page, type style, cropped pictures and findings."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import groupby

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.labels import TICK_BOXES
from pageloom.document.model.printing import PICTURE_MARGIN, Mark, alignment_of
from pageloom.document.model.reading import FURNITURE, Block, BlockStyle, Kind, Page, PageReading
from pageloom.document.model.text import BLACKOUT, is_right_to_left
from pageloom.messages import Code
from pageloom.reading.builtin.blocks.painting import blank_rule, marks_of
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.blocks.phrases import printed_lines
from pageloom.reading.builtin.blocks.pictures import backdrops, bare_crop, crop
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.lines import LAYOUT, OCR, TEXT_LAYER, share, words_of
from pageloom.reading.builtin.text_layer.glyphs import UNKNOWN
from pageloom.reading.builtin.visible_page import VisiblePage
from pageloom.reading.reader import block_id
from pageloom.sources.page import PageView

_PICTURED = (Kind.FIGURE, Kind.FORMULA, Kind.UNREAD)
_THIN = 6.0  # points, of an image that serves as a rule
_DRAWN_SIGNS = TICK_BOXES + BLACKOUT
_SIGN_MARGIN, _STROKE_OVERHANG = 0.45, 0.7  # ems
# A wrong digit costs more than a wrong letter, so it takes less to doubt one. See benchmarks/digits.py.
_SURE, _SURE_OF_FIGURES = 0.5, 0.98
_NEARBY = 30  # blocks before and after one, among which its column is looked for


def finish(
    number: int, visible_page: VisiblePage, ink: Ink, pending_blocks: list[PendingBlock]
) -> PageReading:
    view = visible_page.view
    blocks, pictures = [], {}
    findings = [replace(finding, page=number) for finding in visible_page.findings]
    text_area = union([each.box for each in pending_blocks if each.kind not in FURNITURE] or [view.bounds])
    for index, pending in enumerate(pending_blocks):
        nearby = pending_blocks[max(index - _NEARBY, 0) : index + _NEARBY]
        block = _block(number, index, pending, nearby, view, text_area)
        if pending.kind in _PICTURED:
            name, data = crop(view, pending.box)
            pictures[name], block = data, replace(block, picture=name)
            if bare := pending.kind is Kind.FIGURE and bare_crop(view, pending.box, words_of(pending.rows)):
                pictures[bare[0]], block = bare[1], replace(block, bare_picture=bare[0])
        blocks.append(block)
        findings += [replace(finding, page=number, block=block.id) for finding in _findings(pending)]
    # One glyph of a font raises the same doubt wherever it stands.
    same = (
        (f.message, frozenset(f.readings)) if f.kind is FindingKind.UNKNOWN_CHARACTERS else f
        for f in findings
    )
    findings = list(dict(reversed(list(zip(same, findings, strict=True)))).values())[::-1]
    width, height = (round(side / view.zoom, 2) for side in view.bounds[2:])
    rotation, sheet = visible_page.photo or (view.rotation, None)
    marks = _painted(visible_page, ink, pending_blocks, pictures)
    page = Page(
        number, width, height, round((rotation + 180.0) % 360 - 180, 2), sheet, float(view.zoom), marks
    )
    return PageReading(page, tuple(blocks), tuple(findings), pictures)


def _block(
    number: int,
    index: int,
    pending: PendingBlock,
    pending_blocks: list[PendingBlock],
    view: PageView,
    text_area: Box,
) -> Block:
    words = words_of(pending.rows)
    readers = {word.reader for word in words}
    levels = {word.tags.level for word in words}
    table = pending.table
    if table:
        table = replace(
            table, cells=tuple(replace(c, page=number, box=view.share(c.box)) for c in table.cells)
        )
    return Block(
        id=block_id(number, index),
        page=number,
        kind=pending.kind,
        box=view.share(pending.box),
        reader=OCR if OCR in readers else TEXT_LAYER if readers else LAYOUT,
        spans=pending.spans,
        table=table,
        marker=pending.marker,
        style=_block_style(pending, pending_blocks, text_area)
        if words and pending.kind not in _PICTURED
        else None,
        tagged_level=max(level or 0 for level in levels) or None if words else None,
        scanned_lines=tuple((view.share(row.box), row.text) for row in pending.rows if OCR in readers),
        label=pending.label,
        lines=() if table else printed_lines(pending.rows),
    )


def _block_style(pending: PendingBlock, pending_blocks: list[PendingBlock], text_area: Box) -> BlockStyle:
    words, rows = words_of(pending.rows), pending.rows
    size = pending.size
    if all(word.text == word.text.upper() for word in words):  # small capitals go by their initials
        size = max((word.size for word in words if word.text.isalpha() and word.reader != OCR), default=size)
    styles: Counter[tuple[str, int]] = Counter()
    for (font, color), run in groupby(words, key=lambda word: (word.style.font, word.style.color)):
        styles[font, color] += sum(map(str.isalpha, "".join([word.text for word in run])))
    font, color = styles.most_common(1)[0][0]
    column = pending.box
    if len(rows) < 3:  # too few lines to show where the column's edges are
        around = [
            d
            for d in pending_blocks
            if len(d.rows) > 1 and d.spans and pending.box.overlap_x(d.box) > 0.8 * pending.box.width
        ]
        nearest = min(
            (d.box for d in around if d is not pending), key=pending.box.distance, default=pending.box
        )
        column = nearest if len(rows) == 1 or nearest.width < 1.3 * column.width else column
    right_to_left = is_right_to_left(word.text for word in words)
    is_aligned = not (pending.table or right_to_left or words[0].angle)
    if len(rows) == 1 and any(
        d is not pending and d.box.overlap_y(pending.box) > size / 2 for d in pending_blocks
    ):
        text_area = pending.box  # its place says nothing, as it shares its line
    if right_to_left:
        indent, room = rows[-1].box.right - rows[0].box.right, rows[-1].box.left - column.left
    else:
        margin = rows[1].box.left if len(rows) > 1 else column.left
        indent, room = rows[0].box.left - margin, column.right - rows[-1].box.right
    return BlockStyle(
        size=round(float(size), 1),
        font=font,
        bold=share(words, "bold") > 0.8,
        italic=share(words, "italic") > 0.8,
        underlined=share(words, "underlined") > 0.7,
        color=color,
        lines=len(rows),
        indent=round(float(indent / size), 1),
        room=round(float(max(room, 0) / size), 1),
        generic="" if font else words[0].style.generic,
        alignment=alignment_of([row.box for row in rows], size, text_area) if is_aligned else None,
    )


def _painted(
    visible_page: VisiblePage, ink: Ink, pending_blocks: list[PendingBlock], pictures: dict[str, bytes]
) -> tuple[Mark, ...]:
    """Adds the pictures of the backdrops."""
    figures = [block.box.grown(PICTURE_MARGIN) for block in pending_blocks if block.kind in _PICTURED]
    words = words_of(visible_page.lines)
    # These stand for what is drawn at them.
    typed = [word.box.grown(_SIGN_MARGIN * word.size) for word in words if word.text[0] in _DRAWN_SIGNS]
    for line in visible_page.lines:
        for is_stroked, run in groupby(line.words, key=lambda w: w.style.underlined or w.style.struck):
            if is_stroked:
                typed.append(union(word.box for word in run).widened(_STROKE_OVERHANG * line.size, 1))
    marks = marks_of(ink, figures + typed, visible_page.view.bounds) + [
        blank_rule(blank) for blank in visible_page.blanks
    ]
    if visible_page.scanned:  # where a crooked rule, once level, could seem to strike a line out
        cores = [line.box.widened(0, -line.box.height / 4) for line in visible_page.lines]
        marks = [
            m for m in marks if m.box.height > m.box.width or not any(m.box.share_in(core) for core in cores)
        ]
    drawn = [box for box in visible_page.images + ink.shapes if not any(sign.holds(box) for sign in typed)]
    drawn += [
        box
        for box in visible_page.view.images
        if min(box.width, box.height) <= _THIN < max(box.width, box.height)
    ]
    under = [] if visible_page.scanned else list(backdrops(visible_page.view, drawn, figures, words))
    pictures |= {mark.picture or "": data for mark, data in under}
    # A backdrop has all that is painted on it, and so goes on top.
    return (*marks, *(mark for mark, _ in under))


def _findings(pending: PendingBlock) -> Iterator[Finding]:
    if pending.doubt:
        yield pending.doubt
    if pending.kind is Kind.UNREAD:
        yield Finding(FindingKind.UNREADABLE_TEXT, Code.TEXT_AS_PICTURE())
    if pending.kind is Kind.FORMULA:
        yield Finding(FindingKind.FORMULA_AS_PICTURE, Code.FORMULA_AS_PICTURE())
    if pending.kind in _PICTURED:
        return
    words = words_of(pending.rows)
    yield from (word.finding for word in words if word.finding)
    if unknown := tuple(word.text for word in words if UNKNOWN in word.text):
        yield Finding(
            FindingKind.UNKNOWN_CHARACTERS,
            Code.CHARACTER_UNKNOWN(sign=UNKNOWN),
            readings=unknown,
        )
    unsure = [w.text for w in words if w.confidence < _SURE or w.figures_confidence < _SURE_OF_FIGURES]
    if unsure:
        yield Finding(FindingKind.LOW_CONFIDENCE, Code.OCR_UNSURE(), readings=tuple(unsure))
