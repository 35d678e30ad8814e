"""Finds the figures on a page: images, drawings, and the labels that belong to them."""

from collections.abc import Iterator

import numpy as np

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Kind
from pageloom.reading.builtin.blocks.inline import flowing_text
from pageloom.reading.builtin.blocks.pending import PendingBlock
from pageloom.reading.builtin.layout.page import SegmentedPage
from pageloom.reading.builtin.layout_model.network import Relation, Role
from pageloom.reading.builtin.layout_model.prediction import LIKELY
from pageloom.reading.builtin.lines import OCR, PROSE_WIDTH, group_rows
from pageloom.reading.builtin.patches import patches
from pageloom.reading.builtin.visible_page import VisiblePage

_SMALLEST = 22.0  # points, of a figure's shorter side
_SMALLEST_LOGO = (33.0, 11.0)  # points
_LOGO_ZONE = 0.2  # of the page, from the top
_PART_GAP, _LABEL_GAP = 10.0, 4.0  # points
_LABEL_WIDTH = 6  # ems
_PROSE_SHARE = 0.03  # of a picture that running text may cover; with more it is a ground or a frame
_LEAST_RULES = 3  # that make a chart of labels without any shape
_LARGEST_MARK = 15_000  # square points, of a signature or a stamp
_MOST_CROSSED = 3  # lines, that it runs over
_MOST_PARTS = 500
_MOSTLY = 0.5  # of a box's area
_UNDER = 0.15  # likewise
_LARGEST_FRAME = 4  # times the area of what is drawn
_SMALLEST_STRIP = 88.0  # points of width, of a picture that is lower than a figure


def find_figures(page: SegmentedPage, visible_page: VisiblePage, taken: list[Box]) -> Iterator[PendingBlock]:
    """`taken` is what tables and formulas cover."""
    is_label = page.is_free & (page.prediction.roles[:, Role.FIGURE] > LIKELY)
    if not (visible_page.images or page.ink.shapes or is_label.any()):
        return
    is_read = np.array(
        [each.words[0].reader == OCR and not visible_page.scanned for each in page.segments], bool
    )
    sizes = np.array([each.size for each in page.segments])
    widths, heights = (page.boxes[:, 2:] - page.boxes[:, :2]).T
    roles = page.prediction.roles.argmax(axis=1)
    stands_alone = np.isin(roles, (Role.HEADING, Role.CAPTION, Role.LABEL, Role.VALUE, Role.RUNNING))
    if visible_page.scanned:  # where a chart's labels pass for all of those
        stands_alone &= (roles == Role.CAPTION) | (widths > _LABEL_WIDTH * sizes)
    is_prose = page.is_free & ~is_label & ~is_read & (stands_alone | (widths > PROSE_WIDTH * sizes))
    prose_areas = is_prose * widths * heights

    def is_clear(box: Box) -> bool:
        is_apart = not any(other.share_in(box) > _MOSTLY for other in taken)
        return is_apart and prose_areas[page.inside(box)].sum() < _PROSE_SHARE * box.area

    def is_loose(box: Box) -> bool:
        return is_clear(box) and not any(box.share_in(other) > _MOSTLY for other in taken)

    # An image that lies under part of a table is the stationery.
    images = [
        b
        for b in visible_page.images
        if is_clear(b) and all(b.share_in(t) < _UNDER or b.share_in(t) > _MOSTLY for t in taken)
    ]
    shapes = sorted(filter(is_loose, page.ink.shapes), key=lambda box: -box.area)[:_MOST_PARTS]
    drawn, rules = images + shapes, page.ink.across + page.ink.down
    for labels in page.grouped(np.flatnonzero(is_label), Relation.BLOCK)[:_MOST_PARTS]:
        box = page.box_of(labels)
        is_drawn = any(box.distance(other) < _PART_GAP for other in images + shapes)
        if is_drawn or sum(not box.distance(rule) for rule in rules) >= _LEAST_RULES:
            drawn.append(box)
    frames = [
        f
        for f in page.frames
        if any(not f.distance(box) for box in drawn)
        and is_loose(f)
        and f.area < _LARGEST_FRAME * sum(b.area for b in drawn)
    ]
    for whole in patches(patches(drawn + frames, _PART_GAP), -_LABEL_GAP):
        parts = [whole] if is_clear(whole) else patches(list(filter(whole.holds, drawn)), -_LABEL_GAP)
        for box in parts:
            near = page.inside(box.grown(_LABEL_GAP))
            if _is_large_enough(box, box in images, bool(len(near)), visible_page):
                is_mark = (
                    len(near) <= _MOST_CROSSED and visible_page.scanned and box.area < _LARGEST_MARK
                )  # over print, as a signature is
                own = near[page.is_free[near] & ~is_prose[near] & (is_label[near] | (not is_mark))].tolist()
                lines = page.take(own)
                box = union([box, *(line.box for line in lines)])
                yield PendingBlock(Kind.FIGURE, box, lines, flowing_text(group_rows(lines)), segments=own)


def _is_large_enough(box: Box, is_image: bool, has_text: bool, visible_page: VisiblePage) -> bool:
    is_logo = (
        box.width > _SMALLEST_LOGO[0]
        and box.height > _SMALLEST_LOGO[1]
        and not (has_text or visible_page.scanned)
    )
    is_logo = is_logo and box.bottom < _LOGO_ZONE * visible_page.view.bounds.height
    return (
        min(box.width, box.height) >= _SMALLEST
        or is_logo
        or (is_image and (box.width > _SMALLEST_STRIP or visible_page.scanned))
    )
