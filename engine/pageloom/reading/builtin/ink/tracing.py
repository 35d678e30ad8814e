"""A page's ink: from its paths, and from its pixels where it is a picture."""

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ink.marks import Ink
from pageloom.reading.builtin.ink.vectors import vector_ink
from pageloom.reading.builtin.lines import OCR
from pageloom.reading.builtin.visible_page import VisiblePage

_LEAST_READ, _LEAST_TYPED = 4, 25  # lines on a picture that may be a table, or a form that was filled in


def trace(visible_page: VisiblePage) -> Ink:
    view = visible_page.view
    is_picture = visible_page.scanned or view.rotation % 90
    grounds = [] if is_picture else [box for box in visible_page.images if _is_ground(box, visible_page)]
    if not (is_picture or grounds):
        return vector_ink(view)
    from pageloom.reading.builtin.ink.pixels import pixel_ink

    if is_picture:
        return pixel_ink(visible_page, view.bounds)
    ink = vector_ink(view)
    for ground in grounds:
        found = pixel_ink(visible_page, ground)
        ink.across.extend(found.across)
        ink.down.extend(found.down)
    return ink


def _is_ground(image: Box, visible_page: VisiblePage) -> bool:
    lines = [line for line in visible_page.lines if image.holds_center_of(line.box)]
    return len(lines) >= _LEAST_TYPED or sum(line.words[0].reader == OCR for line in lines) >= _LEAST_READ
