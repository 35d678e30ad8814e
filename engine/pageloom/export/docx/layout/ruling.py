"""Which of a page's rules and shaded areas are the borders and the shading of a table's cells."""

from bisect import bisect
from collections import defaultdict

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import WHITE, Mark
from pageloom.export.docx.elements import Border, Borders

_REACH = 3.5  # points from a cell's side
_ALONG, _COVERED = 0.6, 0.55  # shares of a side and of a cell
_DOUBLE = 0.7  # points of paper between the lines of a double rule
_BAND = 16  # points of height in which shaded areas are looked up
_OVERSHOOT = 14.0  # points by which a table's own marks may pass its text


class Ruling:
    def __init__(self, marks: list[Mark], table: Box) -> None:
        self._table = table
        near = [mark for mark in marks if not mark.picture and mark.box.distance(table) < _REACH]
        self._level = sorted(
            (m for m in near if m.is_rule and m.box.width > m.box.height), key=lambda m: m.box.center_y
        )
        self._upright = sorted(
            (m for m in near if m.is_rule and m.box.width <= m.box.height), key=lambda m: m.box.center_x
        )
        self._ys, self._xs = [m.box.center_y for m in self._level], [m.box.center_x for m in self._upright]
        self._fills: dict[int, list[Mark]] = defaultdict(list)
        for mark in (mark for mark in near if not mark.is_rule):
            for band in range(int(mark.box.top // _BAND), int(mark.box.bottom // _BAND) + 1):
                self._fills[band].append(mark)
        self._used: set[Mark] = set()

    def borders(self, cell: Box) -> Borders:
        """Top, left, bottom and right."""
        top, bottom = (self._side(cell, y, is_level=True) for y in (cell.top, cell.bottom))
        left, right = (self._side(cell, x, is_level=False) for x in (cell.left, cell.right))
        return top, left, bottom, right

    def _side(self, cell: Box, place: float, is_level: bool) -> Border | None:
        rules, places = (self._level, self._ys) if is_level else (self._upright, self._xs)
        reach = min(_REACH, (cell.height if is_level else cell.width) / 2)
        near = rules[bisect(places, place - reach) : bisect(places, place + reach)]
        if is_level:
            own = [m for m in near if m.box.overlap_x(cell) > _ALONG * cell.width]
        else:
            own = [m for m in near if m.box.overlap_y(cell) > _ALONG * cell.height]
        if not own:
            return None
        self._used.update(own)
        first, last = own[0].box, own[-1].box
        is_double = -(first.overlap_y(last) if is_level else first.overlap_x(last)) > _DOUBLE
        shown = min(own, key=lambda mark: mark.color == WHITE)
        width = min(shown.box.width, shown.box.height)
        return Border(max(round(4 * width) / 4, 0.25), shown.color, is_double)

    def shading(self, cell: Box) -> int | None:
        near = self._fills.get(int(cell.center_y // _BAND), ())
        over = [mark for mark in near if cell.share_in(mark.box) > _COVERED]
        if not over:
            return None
        self._used.update(over)
        self._used.update(m for m in near if m.color == over[-1].color and cell.grown(1).holds(m.box))
        return None if over[-1].color == WHITE else over[-1].color

    def taken(self) -> set[Mark]:
        """What the cells now draw themselves. A mark that goes on beyond the table stays a drawing too."""
        bounds = self._table.widened(_OVERSHOOT, _REACH + 1)
        return {mark for mark in self._used if bounds.holds(mark.box)}
