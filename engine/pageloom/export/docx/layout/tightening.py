"""Takes white out of a page that came out taller than its print, as one with overlapping items does."""

from pageloom.export.docx.elements import Element, Grid, Paragraph, Pitch

_UNNOTICED = 2.0  # points
_STEP, _MOST_STEPS = 0.94, 24  # the share of each space that a step leaves
_TIGHTER = 0.99  # likewise, of the lines' pitch


def tighten(elements: list[Element], excess: float) -> float:
    """Returns the height that it saved."""
    if excess < _UNNOTICED:
        return 0.0
    before = now = height_of(elements)
    for _ in range(_MOST_STEPS):
        if before - now >= excess:
            break
        _shrink(elements)
        now = height_of(elements)
    return before - now


def height_of(elements: list[Element]) -> float:
    return sum(map(_height, elements))


def _height(element: Element) -> float:
    if isinstance(element, Paragraph):
        return (element.format.before or 0) + element.height + (element.format.after or 0)
    return sum(
        max(
            [
                row.height or 0,
                *(height_of(cell.content) for cell in row.cells if not (cell.merge or cell.angle)),
            ]
        )
        for row in element.rows
    )


def _shrink(elements: list[Element]) -> None:
    for element in elements:
        if isinstance(element, Grid):
            for row in element.rows:
                row.height = row.height and row.height * _TIGHTER
                for cell in row.cells:
                    _shrink(cell.content)
            continue
        before, after, pitch = element.format[:3]
        if pitch and element.spans:
            pitch, element.height = Pitch(pitch.points * _TIGHTER, True), element.height * _TIGHTER
        element.format = element.format._replace(
            before=before and before * _STEP, after=after and after * _STEP, pitch=pitch
        )
