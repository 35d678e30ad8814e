"""A table's lines over its page, to be dragged, added and removed."""

from collections.abc import Sequence
from functools import partial
from typing import NamedTuple

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QContextMenuEvent,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QPen,
    QRegion,
    QResizeEvent,
)
from PySide6.QtWidgets import QMenu

from pageloom.document.assembly.regridding import lines_of
from pageloom.document.edits import grids
from pageloom.document.model.edits import GridLines
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.pages.overlays import COLORS, Layer, Overlays, placed
from pageloom_desktop.document.pages.strip import PageStrip
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import action

_RULER, _GRIP, _ROOM = 16, 4, 90  # pixels: the bands that add lines; from a line; around the table
_LARGEST = 1.7  # pixels to a point
_STEP = 0.003  # of the page, by which a key moves a line
_ARROWS = {
    Qt.Key.Key_Left: (False, -1),
    Qt.Key.Key_Right: (False, 1),
    Qt.Key.Key_Up: (True, -1),
    Qt.Key.Key_Down: (True, 1),
}


class Line(NamedTuple):
    of_rows: bool
    number: int


class LinesView(PageStrip):
    picked = Signal(object, bool)  # a place in the table, and whether it extends the selection

    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__()
        self._session, self._images = session, images
        self._block: Block | None = None
        self._grid = self._shown = GridLines((0, 1), (0, 1))  # the latter follows a drag
        self._marked: Sequence[Box] = ()
        self._chosen: Line | None = None
        self._is_dragging, self._pointer = False, QPointF(-1, -1)
        self.setAccessibleName(self.tr("The table's lines on the page"))
        self.viewport().setMouseTracking(True)
        images.arrived.connect(self.viewport().update)

    def show_table(self, block: Block) -> None:
        is_other = self._block is None or self._block.id != block.id
        self._block, self._is_dragging = block, False
        self._grid = self._shown = lines_of(block)
        if is_other or (
            self._chosen and self._chosen.number >= len(grids.edges(self._grid, self._chosen.of_rows))
        ):
            self._chosen = None
        if is_other:
            self.show_pages([self._session.assembled.editable.pages[block.page]])
            self._frame_table()
        self.viewport().update()

    def mark(self, cells: Sequence[Box]) -> None:
        self._marked = cells
        if len(cells) == 1 and not QRectF(self.viewport().rect()).intersects(
            area := placed(cells[0], self.sheet(0))
        ):
            self.bring_into_sight(area)
        self.viewport().update()

    def _frame_table(self) -> None:
        if self.pages:
            box = self._grid.box
            self.set_zoom(
                min((self.viewport().width() - _ROOM) / max(box.width * self.pages[0].width, 1), _LARGEST)
            )
            area, down, across = (
                placed(box, self.sheet(0)),
                self.verticalScrollBar(),
                self.horizontalScrollBar(),
            )
            down.setValue(round(down.value() + area.top() - _ROOM / 2))
            across.setValue(
                round(across.value() + area.center().x() - (self.viewport().width() + _RULER) / 2)
            )

    def resizeEvent(self, event: QResizeEvent) -> None:
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._frame_table()

    def point_of(self, x: float, y: float) -> QPointF:
        return placed(Box(x, y, x, y), self.sheet(0)).topLeft()

    def _ends(self, of_rows: bool, place: float) -> tuple[QPointF, QPointF]:
        left, top, right, bottom = self._shown.box
        ends = ((left, place), (right, place)) if of_rows else ((place, top), (place, bottom))
        return self.point_of(*ends[0]), self.point_of(*ends[1])

    def _place(self, of_rows: bool, point: QPointF) -> float:
        spot = self.share_at(0, point)
        return spot.top if of_rows else spot.left

    def _ruler_under(self, point: QPointF) -> bool | None:
        """True for the one that adds row lines."""
        is_left, is_top = 0 <= point.x() < _RULER, 0 <= point.y() < _RULER
        return is_left if is_left != is_top else None

    def _line_under(self, point: QPointF) -> Line | None:
        if not placed(self._grid.box, self.sheet(0)).adjusted(-_GRIP, -_GRIP, _GRIP, _GRIP).contains(point):
            return None
        distances = [
            (abs((point - start).y() if of_rows else (point - start).x()), Line(of_rows, number))
            for of_rows in (False, True)
            for number, place in enumerate(grids.edges(self._grid, of_rows))
            for start in self._ends(of_rows, place)[:1]
        ]
        distance, line = min(distances)
        return line if distance <= _GRIP else None

    def _apply(self, grid: GridLines) -> None:
        self._shown = self._grid
        if self._block:
            self._session.apply(grids.set_lines(self._block, grid))
        self.viewport().update()

    def _add(self, of_rows: bool, place: float) -> None:
        """One outside the table takes in what is printed up to there."""
        grid = grids.with_lines(self._grid, of_rows, [place])
        self._apply(grid)
        own = grids.edges(self._grid, of_rows)
        self._chosen = Line(of_rows, min(range(len(own)), key=lambda number: abs(own[number] - place)))

    def _remove(self, line: Line) -> None:
        self._apply(grids.without_lines(self._grid, line.of_rows, [line.number]))

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point = event.position()
        if not self._block or event.button() != Qt.MouseButton.LeftButton:
            return
        if (of_rows := self._ruler_under(point)) is not None:
            self._add(of_rows, self._place(of_rows, point))
            return
        self._chosen, self._pointer = self._line_under(point), point
        self._is_dragging = self._chosen is not None
        if not self._chosen and self._grid.box.holds_center_of(spot := self.share_at(0, point)):
            self.picked.emit(spot, bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        self.viewport().update()

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        point, shape = event.position(), Qt.CursorShape
        if not self._block:
            return
        if self._is_dragging and self._chosen:
            if self._shown is not self._grid or (point - self._pointer).manhattanLength() > 2:
                self._shown = grids.with_line_moved(
                    self._grid, *self._chosen, self._place(self._chosen.of_rows, point)
                )
        elif event.buttons() & Qt.MouseButton.LeftButton and self._grid.box.holds_center_of(
            self.share_at(0, point)
        ):
            self.picked.emit(self.share_at(0, point), True)
        else:
            self._pointer, line = point, self._line_under(point)
            near = (
                shape.ArrowCursor
                if line is None
                else shape.SplitVCursor
                if line.of_rows
                else shape.SplitHCursor
            )
            self.viewport().setCursor(near if self._ruler_under(point) is None else shape.PointingHandCursor)
        self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._is_dragging:
            self.mouseMoveEvent(event)
            self._is_dragging = False
            self._apply(self._shown)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if (
            self._block
            and self._ruler_under(event.position()) is None
            and (line := self._line_under(event.position()))
        ):
            self._remove(line)

    def contextMenuEvent(self, event: QContextMenuEvent) -> None:
        if not self._block:
            return
        point, menu = QPointF(event.pos()), QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, of_rows in (
            (self.tr("Add a &Row Line Here"), True),
            (self.tr("Add a &Column Line Here"), False),
        ):
            menu.addAction(action(menu, text, partial(self._add, of_rows, self._place(of_rows, point))))
        if line := self._line_under(point):
            menu.addAction(action(menu, self.tr("Re&move This Line"), partial(self._remove, line)))
        menu.popup(event.globalPos())

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, line = Qt.Key(event.key()), self._chosen
        if key in _ARROWS and self._block:
            self._arrow(*_ARROWS[key], moves=bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier))
        elif key in (Qt.Key.Key_Delete, Qt.Key.Key_Backspace) and line:
            self._remove(line)
        elif key in (Qt.Key.Key_Insert, Qt.Key.Key_Plus) and line:
            own = grids.edges(self._grid, line.of_rows)
            first = min(line.number, len(own) - 2)
            self._add(line.of_rows, (own[first] + own[first + 1]) / 2)
        elif key == Qt.Key.Key_Escape:
            self._shown, self._is_dragging, self._chosen = self._grid, False, None
        else:
            super().keyPressEvent(event)
        self.viewport().update()

    def _arrow(self, of_rows: bool, step: int, moves: bool) -> None:
        own, line = grids.edges(self._grid, of_rows), self._chosen
        if line is None or line.of_rows != of_rows:
            line = Line(of_rows, 1)
        elif moves:
            self._apply(grids.with_line_moved(self._grid, *line, own[line.number] + step * _STEP))
        else:
            line = Line(of_rows, line.number + step)
        own = grids.edges(self._grid, of_rows)
        self._chosen = line = line._replace(number=min(max(line.number, 0), len(own) - 1))
        self.setAccessibleDescription(self.tr("Line {} of {}").format(line.number + 1, len(own)))
        if of_rows:
            self.bring_into_sight(QRectF(*self._ends(True, own[line.number])))

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colors().canvas))
            if not self.pages:
                return
            page, sheet = self.pages[0], self.sheet(0)
            painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
            painter.fillRect(sheet, Qt.GlobalColor.white)
            if image := self._images.get(page, sheet.width() * self.devicePixelRatio()):
                painter.drawImage(sheet, image)
            elif (
                self._images.obstacle
                or page.number in self._images.failed
                or not self._session.entry.has_pages
            ):
                Overlays(painter, self._session.edition, page.number, sheet).paint_text()
            self._paint_lines(painter, sheet)
            self._paint_rulers(painter)

    def _paint_lines(self, painter: QPainter, sheet: QRectF) -> None:
        grid, color = self._shown, COLORS[Layer.TABLES]
        header = grid.box._replace(bottom=grid.ys[min(grid.header_rows or 0, len(grid.ys) - 1)])
        painter.fillRect(placed(header, sheet), theme.faded(color, 0.12))
        for box in self._marked if not self._is_dragging else ():
            painter.fillRect(placed(box, sheet), theme.faded(theme.LIGHT.accent, 0.16))
        open_part = QRegion(self.viewport().rect())
        for box in grid.merged:
            open_part -= QRegion(placed(box, sheet).toRect().adjusted(2, 2, -1, -1))
        for of_rows in (False, True):
            for number, place in enumerate(grids.edges(grid, of_rows)):
                is_chosen = self._chosen == (of_rows, number) and (self.hasFocus() or self._is_dragging)
                painter.setClipRegion(open_part)
                painter.setClipping(not is_chosen)
                painter.setPen(
                    QPen(QColor(theme.LIGHT.accent if is_chosen else color), 3 if is_chosen else 1)
                )
                painter.drawLine(*self._ends(of_rows, place))
        painter.setClipping(False)

    def _paint_rulers(self, painter: QPainter) -> None:
        colors, view = theme.colors(), QRectF(self.viewport().rect())
        for band in (QRectF(0, 0, view.width(), _RULER), QRectF(0, 0, _RULER, view.height())):
            painter.fillRect(band, QColor(colors.hover))
        painter.setPen(QPen(QColor(COLORS[Layer.TABLES]), 2))
        for x in self._shown.xs:
            painter.drawLine(QPointF(at := self.point_of(x, 0).x(), _RULER / 2), QPointF(at, _RULER - 1))
        for y in self._shown.ys:
            painter.drawLine(QPointF(_RULER / 2, at := self.point_of(0, y).y()), QPointF(_RULER - 1, at))
        painter.setPen(QColor(colors.muted))
        painter.drawText(QRectF(0, 0, _RULER, _RULER), Qt.AlignmentFlag.AlignCenter, "+")
        if self.underMouse() and (of_rows := self._ruler_under(self._pointer)) is not None:
            painter.setPen(QPen(QColor(theme.LIGHT.accent), 1, Qt.PenStyle.DashLine))
            x, y = self._pointer.x(), self._pointer.y()
            painter.drawLine(
                *(
                    (QPointF(0, y), QPointF(view.width(), y))
                    if of_rows
                    else (QPointF(x, 0), QPointF(x, view.height()))
                )
            )
