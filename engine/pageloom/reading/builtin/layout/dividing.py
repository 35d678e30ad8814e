"""Divides a page into blocks. Every word ends up in exactly one."""

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import FURNITURE, Kind
from pageloom.document.model.text import is_right_to_left
from pageloom.reading.builtin.blocks.columns import column_blocks
from pageloom.reading.builtin.blocks.inline import flowing_text, verbatim_text
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.blocks.text_kinds import PageStyle, with_minus_signs
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.layout.doubts import note_doubts
from pageloom.reading.builtin.layout.figures import find_figures
from pageloom.reading.builtin.layout.footnote_zone import mark_footnotes
from pageloom.reading.builtin.layout.form_boxes import heed_form_boxes
from pageloom.reading.builtin.layout.grids import heed_grids
from pageloom.reading.builtin.layout.order import in_reading_order
from pageloom.reading.builtin.layout.overlays import is_watermark, stamped
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout.segments import segments_of
from pageloom.reading.builtin.layout.spreads import pages_in
from pageloom.reading.builtin.layout.stated import heed_what_is_stated
from pageloom.reading.builtin.layout.tables import find_tables
from pageloom.reading.builtin.layout.texts import find_formulas, text_blocks
from pageloom.reading.builtin.layout_model.facts import facts_of
from pageloom.reading.builtin.layout_model.network import Role
from pageloom.reading.builtin.layout_model.prediction import NOTHING, predict
from pageloom.reading.builtin.lines import OCR, Line, group_rows, share, usual_size, words_of
from pageloom.reading.builtin.tables.leaders import is_typed_rule
from pageloom.reading.builtin.visible_page import VisiblePage

_ALL = 0.97  # of a page's characters
_LISTING_GAP = 3  # ems


def lay_out(visible_page: VisiblePage, ink: Ink) -> list[PendingBlock]:
    if len(sides := pages_in(visible_page, ink)) == 1:
        return _lay_out(visible_page, ink, *sides)
    blocks = []
    for side in sides[:: -1 if is_right_to_left(line.text for line in visible_page.lines) else 1]:
        across, down, shapes = ([box for box in boxes if side.holds_center_of(box)] for boxes in ink[:3])
        blocks += _lay_out(visible_page.part(side), Ink(across, down, shapes, []), side)
    return blocks


def _lay_out(visible_page: VisiblePage, ink: Ink, bounds: Box) -> list[PendingBlock]:
    lines, words = visible_page.lines, words_of(visible_page.lines)
    body_size = usual_size(words)
    blocks = [_whole(Kind.WATERMARK, [line]) for line in lines if is_watermark(line, visible_page, body_size)]
    blocks += [_whole(Kind.ASIDE, own) for own in stamped(visible_page, _without(lines, blocks))]
    columns = column_blocks([line for line in _without(lines, blocks) if line.words[0].upright])
    typed_rules = [_whole(Kind.PARAGRAPH, [line]) for line in _without(lines, blocks) if is_typed_rule(line)]
    page = _segmented(visible_page, _without(lines, blocks + columns + typed_rules), typed_rules, ink, bounds)
    blocks += [PendingBlock(Kind.UNREAD, box) for box in visible_page.unread]
    if visible_page.line_numbers:
        blocks.append(_whole(Kind.LINE_NUMBERS, [Line([word]) for word in visible_page.line_numbers]))
    blocks += find_tables(page)
    tables = [block.box for block in blocks if block.table]
    blocks += [
        rule for rule in typed_rules if all(rule.box.distance(box) > rule.box.height for box in tables)
    ]
    heed_form_boxes(page)
    blocks += find_formulas(page, visible_page.scanned)
    solid = [block.box for block in blocks if block.kind not in FURNITURE and block.kind is not Kind.ASIDE]
    blocks += find_figures(page, visible_page, solid)
    turned = [n for n, segment in enumerate(page.segments) if segment.words[0].angle and page.is_free[n]]
    blocks += [_whole(Kind.ASIDE, [segment]) for segment in page.take(turned)]
    is_program = 2 * page.prediction.roles[:, Role.CODE].sum() > len(page.segments)
    style = PageStyle(bounds, body_size, share(words, "mono") > _ALL and not is_program)
    blocks += text_blocks(page, style)
    note_doubts(page, blocks)
    mark_footnotes(blocks, page.ink.across, style.bounds)
    right_to_left = is_right_to_left(line.text for line in lines)
    ordered = _with_listings_whole(in_reading_order(blocks, page.prediction, right_to_left))
    above = sum(block.kind is Kind.HEADER for block in ordered)
    return with_minus_signs(ordered[:above] + columns + ordered[above:])


def _without(lines: list[Line], blocks: list[PendingBlock]) -> list[Line]:
    taken = {line for block in blocks for line in block.rows}
    return [line for line in lines if line not in taken]


def _segmented(
    visible_page: VisiblePage, lines: list[Line], typed_rules: list[PendingBlock], ink: Ink, bounds: Box
) -> SegmentedPage:
    ink.across.extend(rule.box.widened(0, 0.5 - rule.box.height / 2) for rule in typed_rules)
    segments = segments_of(lines, ink)
    if not segments:
        return SegmentedPage([], ink, NOTHING)
    is_scan = 2 * sum(segment.words[0].reader == OCR for segment in segments) > len(segments)
    facts = facts_of(segments, ink, visible_page.images, bounds, is_scan)
    page = SegmentedPage(segments, ink, predict(facts))
    heed_what_is_stated(page.prediction, segments, visible_page.answer_places)
    heed_grids(page)
    return page


def _with_listings_whole(blocks: list[PendingBlock]) -> list[PendingBlock]:
    """Blank lines do not end a listing, and its indentation counts from one margin."""
    merged = blocks[:1]
    for block in blocks[1:]:
        last = merged[-1]
        if (
            last.kind is block.kind is Kind.CODE
            and 0 < block.box.top - last.box.top < last.box.height + _LISTING_GAP * block.rows[0].size
        ):
            rows = last.rows + block.rows
            merged[-1] = PendingBlock(Kind.CODE, union([last.box, block.box]), rows, verbatim_text(rows))
        else:
            merged.append(block)
    return merged


def _whole(kind: Kind, lines: list[Line]) -> PendingBlock:
    return PendingBlock(kind, union(line.box for line in lines), lines, flowing_text(group_rows(lines)))
