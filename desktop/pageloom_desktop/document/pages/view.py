"""The pages with their overlays, in which blocks are picked and boxes drawn."""

from collections.abc import Iterator
from contextlib import contextmanager

from PySide6.QtCore import QEvent, QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QColor, QHelpEvent, QKeyEvent, QMouseEvent, QPainter, QPaintEvent
from PySide6.QtWidgets import QToolTip

from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import FURNITURE, Block, Kind
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.pages.overlays import Layer, Overlays, paint_highlight, placed
from pageloom_desktop.document.pages.strip import PageStrip
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.plain import shortened, tooltip
from pageloom_desktop.words import kind_name


class PagesWidget(PageStrip):
    edit_wanted = Signal()
    box_drawn = Signal(int, object)  # the page's number, and the box
    scrolled = Signal(str)  # by the user, to that block
    drawing_changed = Signal(bool)

    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__()
        self._session, self._images = session, images
        self.layers: set[Layer] = set(Layer)
        self._is_drawing = False
        self._band: tuple[int, Box] | None = None  # the page's index, and two corners in any order
        self._spotlight: tuple[int, Box] | None = None  # a page, and the part of it that a search found
        self.setAccessibleName(self.tr("Pages"))
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self._is_following = False
        self.clicked_place: Box | None = None  # on the page of the block that was picked last
        self.verticalScrollBar().valueChanged.connect(self._tell_place)
        session.loaded.connect(self._take_pages)
        session.selected.connect(self._follow_selection)
        for signal in (session.changed, images.arrived):
            signal.connect(self.viewport().update)

    def set_drawing(self, is_drawing: bool) -> None:
        self._is_drawing, self._band = is_drawing, None
        self.viewport().setCursor(Qt.CursorShape.CrossCursor if is_drawing else Qt.CursorShape.ArrowCursor)
        self.viewport().update()
        self.setFocus()
        self.drawing_changed.emit(is_drawing)

    def spotlight(self, page: int, box: Box) -> None:
        self._spotlight = page, box
        with self._following():
            self.bring_into_sight(placed(box, self.sheet(self.index_of(page))))
        self.viewport().update()

    def area_of(self, block: Block) -> QRectF:
        return placed(block.box, self.sheet(self.index_of(block.page)))

    @contextmanager
    def _following(self) -> Iterator[None]:
        self._is_following = True
        yield
        self._is_following = False

    def _tell_place(self) -> None:
        if self.pages and not self._is_following:
            page, share = self.place
            places, node_of = self._session.edition.places, self._session.assembled.node_of
            body = [
                block for block in self._session.edition.blocks_on(page) if node_of[block.id].id in places
            ]
            if block := next((b for b in body if b.box.bottom > share), body[-1] if body else None):
                self.scrolled.emit(block.id)

    def _take_pages(self) -> None:
        self.show_pages(self._session.assembled.document.pages)

    def _follow_selection(self, by: object) -> None:
        self._spotlight = None
        if block := self._session.block:
            self.setAccessibleDescription(self._describe(block))
            if by is not self and self.pages:
                with self._following():
                    self.bring_into_sight(self.area_of(block))
        self.viewport().update()

    def _describe(self, block: Block) -> str:
        return f"{kind_name(block.kind)}: {shortened(block.all_text, 160)}".removesuffix(": ")

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(theme.colors().canvas))
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            sight = self.in_sight()
            for index in (
                sight.stop,
                sight.start - 1,
            ):  # ahead of need, and before those that are wanted first
                if 0 <= index < len(self.pages):
                    self._images.get(self.pages[index], self.sheet(index).width() * self.devicePixelRatio())
            for index in reversed(sight):
                self._paint_page(painter, index)

    def _paint_page(self, painter: QPainter, index: int) -> None:
        page, sheet, session, images = self.pages[index], self.sheet(index), self._session, self._images
        painter.fillRect(sheet.adjusted(-1, -1, 1, 2), theme.faded("black", 0.14))
        painter.fillRect(sheet, Qt.GlobalColor.white)
        overlays = Overlays(painter, session.edition, page.number, sheet)
        if image := images.get(page, sheet.width() * self.devicePixelRatio()):
            painter.drawImage(sheet, image)
        elif images.obstacle or page.number in images.failed or not session.entry.has_pages:
            overlays.paint_text()
        overlays.paint(self.layers)
        marked = [(block.page, block.box) for node in session.nodes for block in node.blocks]
        for number, box in [self._spotlight] if self._spotlight else marked:
            if number == page.number:
                paint_highlight(painter, placed(box, sheet))
        if self._band and self._band[0] == index:
            paint_highlight(painter, placed(self._band[1], sheet).normalized())

    def _block_under(self, point: QPointF) -> Block | None:
        """The smallest, and one that was left out only where no other lies over it."""
        if (index := self.index_under(point)) is None:
            return None
        spot, blocks = self.share_at(index, point), self._session.edition.blocks_on(self.pages[index].number)
        under = (block for block in blocks if block.box.grown(0.004).holds_center_of(spot))
        return min(under, key=lambda block: (block.kind is Kind.LEFT_OUT, block.box.area), default=None)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        index = self.index_under(event.position())
        if not self._is_drawing:
            self._pick(self._block_under(event.position()), event)
        elif index is not None and event.button() == Qt.MouseButton.LeftButton:
            self._band = index, self.share_at(index, event.position())

    def _pick(self, block: Block | None, event: QMouseEvent) -> None:
        """Ctrl adds one or takes it away, and Shift adds all up to it."""
        session, keys = self._session, event.modifiers()
        self.clicked_place = self.share_at(self.index_of(block.page), event.position()) if block else None
        names = [each.id for each in session.blocks]
        if block and names and keys & Qt.KeyboardModifier.ShiftModifier:
            self._select_up_to(block.id)
        elif block and keys & Qt.KeyboardModifier.ControlModifier:
            session.select_several(
                [n for n in names if n != block.id] + [block.id] * (block.id not in names), self
            )
        elif not (block and block.id in names and event.button() == Qt.MouseButton.RightButton):
            session.select(block.id if block else None, self)

    def _select_up_to(self, name: str, by_itself: bool = True) -> None:
        editable = self._session.assembled.editable
        start, end = (editable.order.index(each) for each in (self._session.blocks[0].id, name))
        between = editable.order[min(start, end) : max(start, end) + 1][:: 1 if start <= end else -1]
        kept = [n for n in between if n in (between[0], name) or editable.blocks[n].kind not in FURNITURE]
        self._session.select_several(kept, self if by_itself else None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if self._band:
            index, box = self._band
            self._band = index, Box(*box[:2], *self.share_at(index, event.position())[2:])
            self.viewport().update()

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        if self._band:
            self.mouseMoveEvent(event)
            index, corners = self._band
            (left, right), (top, bottom) = sorted(corners[::2]), sorted(corners[1::2])
            self.set_drawing(False)
            if min(right - left, bottom - top) > 0.004:
                self.box_drawn.emit(
                    self.pages[index].number, Box(*(round(side, 4) for side in (left, top, right, bottom)))
                )

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        if self._session.block and not self._is_drawing:
            self.edit_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key = event.key()
        if key == Qt.Key.Key_Escape:
            self.set_drawing(False)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right) and self.pages:
            self._step(
                1 if key == Qt.Key.Key_Right else -1,
                bool(event.modifiers() & Qt.KeyboardModifier.ShiftModifier),
            )
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End) and self.pages:
            self.go_to(0 if key == Qt.Key.Key_Home else len(self.pages) - 1)
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit_wanted.emit()
        else:
            super().keyPressEvent(event)

    def _step(self, step: int, extends: bool) -> None:
        """Through every block, running lines too, starting on the page in sight."""
        session, editable = self._session, self._session.assembled.editable
        if session.block:
            name = editable.order[
                min(max(editable.order.index(session.block.id) + step, 0), len(editable.order) - 1)
            ]
            if extends:
                self._select_up_to(name, by_itself=False)
            else:
                session.select(name)
        else:
            session.select(
                next((b for page in self.pages[self.current :] for b in editable.on_page[page.number]), None)
            )

    def viewportEvent(self, event: QEvent) -> bool:
        if isinstance(event, QHelpEvent) and event.type() == QEvent.Type.ToolTip:
            block = self._block_under(QPointF(event.pos()))
            QToolTip.showText(event.globalPos(), tooltip(self._describe(block)) if block else "", self)
            return True
        return super().viewportEvent(event)
