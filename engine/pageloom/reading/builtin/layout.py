"""Divides a sheet into blocks. Every line ends up in exactly one."""

import re
from collections import defaultdict

from pageloom.document.geometry import Box, union
from pageloom.document.labels import LIST_MARKER
from pageloom.document.reading import Kind
from pageloom.document.text import Span, is_right_to_left, plain
from pageloom.reading.builtin.clusters import cluster
from pageloom.reading.builtin.draft import Draft
from pageloom.reading.builtin.figures import find_figures
from pageloom.reading.builtin.footnote_zone import mark_footnotes
from pageloom.reading.builtin.guess import Guess
from pageloom.reading.builtin.ink import Ink, trace
from pageloom.reading.builtin.inline import flowing_text, verbatim_text
from pageloom.reading.builtin.lines import OCR, Line, group_rows, share, usual_size, words_of
from pageloom.reading.builtin.network import guess_layout
from pageloom.reading.builtin.order import in_reading_order
from pageloom.reading.builtin.paragraphs import text_drafts
from pageloom.reading.builtin.plainness import is_fully_ruled, plain_rows
from pageloom.reading.builtin.sheet import Sheet
from pageloom.reading.builtin.sketch import sketch_layout
from pageloom.reading.builtin.tables.finder import find_ruled_tables, find_tables
from pageloom.reading.builtin.text_kinds import PageStyle, is_code

_Outline = tuple[list[Draft], dict[Line, Guess]]  # the tables, and a guess for each line

_FOOTNOTE_MARK = re.compile(r"\d{1,3}|[*†‡]+")
_SECTION_NUMBER = re.compile(r"(\d+\.)+\d*|[IVX]+\.")


def lay_out(sheet: Sheet) -> list[Draft]:
    words = words_of(sheet.lines)
    prose_rows = [
        line for line in sheet.lines if len(line.words) > 7 and line.text.replace(" ", "").isalpha()
    ]
    typewritten = share(words, "mono") > 0.97 and bool(prose_rows)
    style = PageStyle(sheet.view.bounds, usual_size(words), typewritten)
    drafts = [_whole(Kind.WATERMARK, [line]) for line in sheet.lines if _is_watermark(line, sheet, style)]
    drafts += [Draft(Kind.UNREAD, box) for box in sheet.unread]

    def free() -> list[Line]:
        taken = {line for draft in drafts for line in draft.rows}
        return [line for line in sheet.lines if line not in taken]

    ink = trace(sheet)
    tables, guesses = _sketched(sheet, free(), ink, style) or _by_network(sheet, free(), ink)
    drafts += tables
    for guess, lines in _by_guess(free(), guesses).items():
        if guess.kind is Kind.FORMULA and not is_code(lines):
            drafts.append(_formula(lines, ink.across + ink.shapes))
    solid = [draft.box for draft in drafts if draft.kind is not Kind.WATERMARK]
    drafts += find_figures(sheet, free(), guesses, ink, solid)
    drafts += [_whole(Kind.ASIDE, [line]) for line in free() if line.words[0].angle]
    for kind, lines in _text_areas(free(), guesses):
        drafts += text_drafts(kind, lines, style)
    mark_footnotes(drafts, ink.across, style.bounds)
    return _with_listings_whole(in_reading_order(drafts, is_right_to_left(word.text for word in words)))


def _sketched(sheet: Sheet, lines: list[Line], ink: Ink, style: PageStyle) -> _Outline | None:
    """For a plain page, on which the network would take most of the time and add nothing."""
    if sheet.scanned or sheet.fields:
        return None
    tables = find_ruled_tables(sheet, lines, ink)
    if not all(is_fully_ruled(table, ink) for table in tables):
        return None
    taken, frames = {line for table in tables for line in table.rows}, [table.box for table in tables]
    text = [
        line for line in lines if not (line in taken or line.words[0].angle or line.words[0].reader == OCR)
    ]
    down = [rule for rule in ink.down if all(rule.distance(frame) > 3 for frame in frames)]
    rows = plain_rows(text, ink._replace(down=down), sheet.images, style)
    if rows is None:
        return None
    return tables, _assign(text, sketch_layout(rows, sheet.images + ink.shapes + frames, style))


def _by_network(sheet: Sheet, lines: list[Line], ink: Ink) -> _Outline:
    guesses = _assign(lines, guess_layout(sheet, lines, ink))
    return find_tables(sheet, lines, guesses, ink), guesses


def _with_listings_whole(drafts: list[Draft]) -> list[Draft]:
    """Blank lines do not end a listing, and its indentation counts from one margin."""
    merged = drafts[:1]
    for draft in drafts[1:]:
        last = merged[-1]
        if (
            last.kind is draft.kind is Kind.CODE
            and 0 < draft.box.top - last.box.top < last.box.height + 3 * draft.rows[0].size
        ):
            rows = last.rows + draft.rows
            merged[-1] = Draft(Kind.CODE, union([last.box, draft.box]), rows, verbatim_text(rows))
        else:
            merged.append(draft)
    return merged


def _whole(kind: Kind, lines: list[Line]) -> Draft:
    return Draft(kind, union(line.box for line in lines), lines, flowing_text(group_rows(lines)))


def _formula(lines: list[Line], marks: list[Box]) -> Draft:
    """With its fraction bars and large brackets, which are often drawn rather than typed."""
    draft = _whole(Kind.FORMULA, lines)
    draft.box = union([draft.box, *(mark for mark in marks if mark.share_in(draft.box.grown(8)) > 0.9)])
    draft.spans = (Span(plain(draft.spans)),)
    return draft


def _is_watermark(line: Line, sheet: Sheet, style: PageStyle) -> bool:
    word = line.words[0]
    if 15 < word.angle % 90 < 75:
        return line.box.width > 0.15 * style.bounds.width and line.size > 1.2 * style.body_size
    pale = min((word.face.color >> shift) & 0xFF for shift in (0, 8, 16)) > 0x98
    if not (pale or line.size > 3 * style.body_size) or line.size < 2 * style.body_size:
        return False
    return (
        sum(
            other.box.overlap_y(line.box) > 0.9 * other.box.height
            and other.box.overlap_x(line.box) > 2 * other.size
            for other in sheet.lines
            if other.size < 0.6 * line.size
        )
        > 1
    )


def _assign(lines: list[Line], guesses: list[Guess]) -> dict[Line, Guess]:
    assigned = {}
    for line in lines:
        box = line.box
        near = [g for g in guesses if g.box.top <= box.bottom and box.top <= g.box.bottom]
        cover = {
            guess: sum(box.share_in(p) for p in guess.parts if p.top < box.bottom and box.top < p.bottom)
            for guess in near
        }
        if any(cover.values()):
            assigned[line] = max(cover, key=cover.__getitem__)
    return assigned


def _by_guess(lines: list[Line], guesses: dict[Line, Guess]) -> dict[Guess, list[Line]]:
    groups = defaultdict(list)
    for line in lines:
        if line in guesses:
            groups[guesses[line]].append(line)
    return groups


def _text_areas(lines: list[Line], guesses: dict[Line, Guess]) -> list[tuple[Kind, list[Line]]]:
    """The network's groups, mended where they part a row or straddle a gutter."""
    guesses = guesses | _rejoined_rows(lines, guesses)
    areas: list[tuple[Kind, list[Line]]] = []
    loose = [line for line in lines if line not in guesses]
    for guess, own in _by_guess(lines, guesses).items():
        kind = Kind.PARAGRAPH if guess.kind in (Kind.TABLE, Kind.FIGURE, Kind.FORMULA) else guess.kind
        areas += [(kind, part) for part in _split_at_gutter(own)]
    return areas + [(Kind.PARAGRAPH, group) for group in cluster(loose, _are_stacked)]


def _rejoined_rows(lines: list[Line], guesses: dict[Line, Guess]) -> dict[Line, Guess]:
    """A bullet, a section number or a footnote mark that stands apart goes with the text on its right."""
    moved = {}
    for line in lines:
        marker = LIST_MARKER.match(line.text + " ")
        is_label = (marker and marker[0] == line.text) or _SECTION_NUMBER.fullmatch(line.text)
        if is_label or _FOOTNOTE_MARK.fullmatch(line.text):
            beside = [
                other
                for other in lines
                if other in guesses
                and other.box.overlap_y(line.box) > 0.4 * min(line.box.height, other.box.height)
                and 0 < other.box.left - line.box.right < 4.5 * other.size
            ]
            text = min(beside, key=lambda other: other.box.left, default=None)
            if text and (is_label or line.size < 0.9 * text.size):
                moved[line] = guesses[text]
    return moved


def _split_at_gutter(lines: list[Line]) -> list[list[Line]]:
    columns = cluster(lines, lambda a, b: a.box.overlap_x(b.box) > 0)
    wide = [
        column
        for column in columns
        if len(column) > 2 and union(line.box for line in column).width > 12 * column[0].size
    ]
    return columns if len(wide) > 1 else [lines]


def _are_stacked(a: Line, b: Line) -> bool:
    return a.box.overlap_x(b.box) > 0 and a.box.overlap_y(b.box) > -0.7 * min(a.size, b.size)
