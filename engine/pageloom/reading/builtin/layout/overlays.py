"""Text that lies across a page rather than in it: watermarks and stamps."""

from collections.abc import Iterator

import pymupdf

from pageloom.document.model.text import squeeze
from pageloom.reading.builtin.lines import Line
from pageloom.reading.builtin.visible_page import VisiblePage

_DIAGONAL = (15, 75)  # degrees
_SHORTEST_DIAGONAL = 0.15  # of the page's width
_DIAGONAL_SIZE, _PALE_SIZE, _DARK_SIZE = 1.2, 2, 3  # times the size of the text: the least for a watermark
_PALE = 0x98  # of 255, in its darkest colour
_SMALLER = 0.6  # of a watermark's size: text that it runs over
_CROSSED_HEIGHT, _CROSSED_WIDTH = 0.9, 2  # a share of such a line, and ems
_STAMPED_SHARE = 0.7  # of a line's area


def is_watermark(line: Line, visible_page: VisiblePage, body_size: float) -> bool:
    word, size = line.words[0], line.size / body_size
    if _DIAGONAL[0] < word.angle % 90 < _DIAGONAL[1]:
        return line.box.width > _SHORTEST_DIAGONAL * visible_page.view.bounds.width and size > _DIAGONAL_SIZE
    is_pale = min((word.style.color >> shift) & 0xFF for shift in (0, 8, 16)) > _PALE
    if size < (_PALE_SIZE if is_pale else _DARK_SIZE):
        return False
    crossed = (
        other.box.overlap_y(line.box) > _CROSSED_HEIGHT * other.box.height
        and other.box.overlap_x(line.box) > _CROSSED_WIDTH * other.size
        for other in visible_page.lines
        if other.size < _SMALLER * line.size
    )
    return sum(crossed) > 1


def stamped(visible_page: VisiblePage, lines: list[Line]) -> Iterator[list[Line]]:
    """The lines of each stamp."""
    for stamp in visible_page.view.page.annots([pymupdf.PDF_ANNOT_STAMP]):
        box, text = visible_page.view.place(stamp.rect), squeeze(stamp.get_text())
        if own := [
            line for line in lines if line.box.share_in(box) > _STAMPED_SHARE and squeeze(line.text) in text
        ]:
            lines = [line for line in lines if line not in own]
            yield own
