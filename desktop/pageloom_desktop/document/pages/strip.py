"""Pages in one scrolling, zooming strip. Only those in sight are painted."""

from bisect import bisect_right
from collections.abc import Sequence
from itertools import accumulate

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QResizeEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from pageloom.document.model.geometry import WHOLE_PAGE, Box
from pageloom.document.model.reading import Page

_GAP = 14
_ZOOMS = (0.1, 6.0)
ACTUAL_SIZE = 96 / 72


class PageStrip(QAbstractScrollArea):
    moved = Signal()  # scrolled or zoomed

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.pages: Sequence[Page] = ()
        self._zoom: float | None = None  # pixels to a point; None fits each page to the width
        self._tops: list[float] = [_GAP]
        self._widest = 0.0
        for bar in (self.verticalScrollBar(), self.horizontalScrollBar()):
            bar.setSingleStep(40)
            bar.valueChanged.connect(self.moved)

    def show_pages(self, pages: Sequence[Page]) -> None:
        place = self.place
        self.pages = pages
        self.lay_out(place)

    @property
    def current(self) -> int:
        """The index of the page that is being read."""
        bar = self.verticalScrollBar()
        return self._index_at(
            bar.value() + self.viewport().height() * (0.9 if bar.value() == bar.maximum() > 0 else 0.3)
        )

    @property
    def zoom(self) -> float:
        return self._scale(self.pages[self.current]) if self.pages else ACTUAL_SIZE

    def set_zoom(self, zoom: float | None) -> None:
        place = self.place
        self._zoom = zoom and min(max(zoom, _ZOOMS[0]), _ZOOMS[1])
        self.lay_out(place)
        self.horizontalScrollBar().setValue(self.horizontalScrollBar().maximum() // 2)

    def index_of(self, page: int) -> int:
        return max(bisect_right(self.pages, page, key=lambda each: each.number) - 1, 0)

    def go_to(self, index: int) -> None:
        self.verticalScrollBar().setValue(round(self._tops[index] - _GAP))

    def share_at(self, index: int, point: QPointF) -> Box:
        """The point in shares of the page."""
        sheet = self.sheet(index)
        x, y = (point.x() - sheet.left()) / sheet.width(), (point.y() - sheet.top()) / sheet.height()
        return Box(x, y, x, y).clipped(WHOLE_PAGE)

    def sheet(self, index: int) -> QRectF:
        """Where the page is in the viewport."""
        page = self.pages[index]
        width, room = page.width * self._scale(page), max(self.viewport().width(), self._widest)
        corner = (
            (room - width) / 2 - self.horizontalScrollBar().value(),
            self._tops[index] - self.verticalScrollBar().value(),
        )
        return QRectF(*map(round, (*corner, width, page.height * self._scale(page))))

    def in_sight(self) -> range:
        top = self.verticalScrollBar().value()
        return (
            range(self._index_at(top), self._index_at(top + self.viewport().height()) + 1)
            if self.pages
            else range(0)
        )

    def index_under(self, point: QPointF) -> int | None:
        return next((index for index in self.in_sight() if self.sheet(index).contains(point)), None)

    def bring_into_sight(self, area: QRectF) -> None:
        view, down, across = (
            QRectF(self.viewport().rect()),
            self.verticalScrollBar(),
            self.horizontalScrollBar(),
        )
        if area.top() < 0 or min(area.bottom(), area.top() + 0.7 * view.height()) > view.bottom():
            down.setValue(round(down.value() + area.top() - view.height() / 5))
        if not view.left() < area.center().x() < view.right():
            across.setValue(round(across.value() + area.center().x() - view.center().x()))

    def _scale(self, page: Page) -> float:
        return self._zoom or max(self.viewport().width() - 2 * _GAP, 50) / page.width

    def _index_at(self, y: float) -> int:
        return max(min(bisect_right(self._tops, y) - 1, len(self.pages) - 1), 0)

    @property
    def place(self) -> tuple[int, float]:
        """A page, and how far down it the view starts."""
        if not self.pages:
            return 0, 0
        top = self.verticalScrollBar().value() + _GAP
        index = self._index_at(top)
        return self.pages[index].number, (top - self._tops[index]) / (
            self._tops[index + 1] - self._tops[index]
        )

    def lay_out(self, place: tuple[int, float]) -> None:
        view, room = self.viewport().size(), max(self.viewport().width() - 2 * _GAP, 50)
        self._tops = list(
            accumulate((p.height * (self._zoom or room / p.width) + _GAP for p in self.pages), initial=_GAP)
        )
        self._widest = max((page.width for page in self.pages), default=0) * (self._zoom or 0) + 2 * _GAP
        for bar, whole, seen in (
            (self.verticalScrollBar(), self._tops[-1], view.height()),
            (self.horizontalScrollBar(), self._widest, view.width()),
        ):
            bar.setRange(0, max(round(whole - seen), 0))
            bar.setPageStep(seen)
        if self.pages:
            top, bottom = self._tops[self.index_of(place[0]) :][:2]
            self.verticalScrollBar().setValue(round(top + place[1] * (bottom - top) - _GAP))
        self.viewport().update()
        self.moved.emit()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self.lay_out(self.place)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            self.set_zoom(self.zoom * 1.0015 ** event.angleDelta().y())
        else:
            super().wheelEvent(event)
