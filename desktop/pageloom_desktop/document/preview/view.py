"""The result as it will be exported. Only the nodes in sight are typeset, however long the document."""

from collections import OrderedDict
from collections.abc import Iterator
from typing import NamedTuple

from PySide6.QtCore import QRectF, QSignalBlocker, Qt, Signal
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPaintEvent,
    QResizeEvent,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea, QFrame

from pageloom.document.model.reading import Kind
from pageloom.document.model.tree import Node
from pageloom_desktop.document.preview.typesetting import Markup, SealedDocument, Typesetter
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.plain import shortened

_MARGIN, _GAP = 22, 9
_CELLS = 240  # beyond which a table is long
_ROWS = 20  # of a long table in one piece
_STEPS = 100  # of the scroll bar to one piece
_MOST_KEPT = 150


class _Piece(NamedTuple):
    node: Node
    rows: range | None = None


class Preview(QAbstractScrollArea):
    edit_wanted = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self._pieces: list[Node | _Piece] = []
        self._top, self._hidden = 0, 0.0  # the first piece in sight, and how much of it is scrolled off
        self._shown: list[int] = []
        self._set: dict[int, SealedDocument] = {}  # by piece, for this edition and width
        self._kept: OrderedDict[tuple[Markup, int], SealedDocument] = OrderedDict()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName(self.tr("Preview"))
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.verticalScrollBar().valueChanged.connect(self._follow_bar)
        self.horizontalScrollBar().valueChanged.connect(lambda: self.viewport().update())
        self.horizontalScrollBar().setSingleStep(30)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)
        session.changed.connect(self._refresh)
        session.selected.connect(self._follow_selection)

    def in_sight(self) -> Iterator[tuple[int, QRectF]]:
        y = _GAP - self._hidden
        for index in range(self._top, len(self._pieces)):
            if y > self.viewport().height():
                return
            above, height = self._space_above(index), self._height(index)
            yield index, QRectF(_MARGIN, y + above, self._width, height - above)
            y += height

    def node_at(self, index: int) -> Node:
        return self._piece(index).node

    def typeset(self, index: int) -> SealedDocument:
        if index not in self._set:
            if len(self._set) > _MOST_KEPT:
                self._set.clear()
            (node, rows), document = self._piece(index), self._session.assembled.document
            page = (
                next(page for page in document.pages if page.number == node.blocks[0].page)
                if node.picture
                else document.pages[0]
            )
            key = Typesetter(self.font(), self._width).node(node, rows, document, page), self._width
            if key not in self._kept:
                self._kept[key] = SealedDocument(
                    key[0], document.pictures, self.font(), max(self._width, key[0].width)
                )
            self._kept.move_to_end(key)
            if len(self._kept) > _MOST_KEPT:
                self._kept.popitem(last=False)
            self._set[index] = self._kept[key]
        return self._set[index]

    @property
    def _width(self) -> int:
        return max(self.viewport().width() - 2 * _MARGIN + 8, 60)

    def _piece(self, index: int) -> _Piece:
        piece = self._pieces[index]
        return piece if isinstance(piece, _Piece) else _Piece(piece)

    def _space_above(self, index: int) -> int:
        node, rows = self._piece(index)
        return (
            -1
            if rows and rows.start
            else {Kind.HEADING: 2 * _GAP, Kind.LIST_ITEM: _GAP // 2}.get(node.kind, _GAP)
        )

    def _height(self, index: int) -> float:
        return self._space_above(index) + self.typeset(index).size().height()

    def _index_of(self, node: str) -> int | None:
        """Long tables before it push a node's piece on from its place among the nodes."""
        place = self._session.edition.places.get(node)
        later = range(place, len(self._pieces)) if place is not None else ()
        return next((index for index in later if self._piece(index).node.id == node), None)

    def _refresh(self) -> None:
        first, node = self._piece(self._top) if self._pieces else None, self._session.node
        was_in_sight = node and any(self.node_at(index).id == node.id for index in self._shown)
        nodes = self._session.edition.nodes
        self._pieces = list(nodes)
        long = [
            (n, each, table)
            for n, each in enumerate(nodes)
            if (table := each.table) and len(table.cells) > _CELLS
        ]
        for place, each, table in reversed(long):
            rows = range(table.row_count)
            self._pieces[place : place + 1] = (_Piece(each, rows[row : row + _ROWS]) for row in rows[::_ROWS])
        has_moved = first and (self._top >= len(self._pieces) or self.node_at(self._top).id != first.node.id)
        if first and has_moved and (index := self._index_of(first.node.id)) is not None:
            self._top = index + (first.rows.start // _ROWS if first.rows else 0)
        self._set.clear()
        self.scroll_by(0)
        if was_in_sight and not any(self.node_at(index) is node for index in self._shown):  # an edit moved it
            self._follow_selection(None)

    def scroll_by(self, pixels: float) -> None:
        self._top, self._hidden = max(min(self._top, len(self._pieces) - 1), 0), self._hidden + pixels
        if self._pieces:
            self._settle()
            below = self.viewport().height() - 2 * _GAP - max(area.bottom() for _, area in self.in_sight())
            if below > 0 and max(index for index, _ in self.in_sight()) == len(self._pieces) - 1:
                self._hidden -= below
                self._settle()
        bar = self.verticalScrollBar()
        with QSignalBlocker(bar):
            self._shown = shown = [index for index, _ in self.in_sight()]
            value = (
                round(_STEPS * (self._top + self._hidden / max(self._height(self._top), 1))) if shown else 0
            )
            at_end = not shown or (
                shown[-1] == len(self._pieces) - 1
                and list(self.in_sight())[-1][1].bottom() < self.viewport().height()
            )
            if not bar.isSliderDown():
                bar.setRange(
                    0, value if at_end else max(_STEPS * (len(self._pieces) - len(shown) + 1), value + _STEPS)
                )
                bar.setPageStep(_STEPS * max(len(shown) - 1, 1))
                bar.setValue(value)
        across = self.horizontalScrollBar()
        across.setRange(0, round(max(map(self._excess, shown), default=0)))
        across.setPageStep(self._width)
        self.viewport().update()

    def _excess(self, index: int) -> float:
        """By which a wide table passes the preview's width."""
        return max(self.typeset(index).textWidth() - self._width, 0)

    def follow(self, block: str) -> None:
        """Puts it at the top; of a long table, the rows of its page."""
        assembled = self._session.assembled
        node = assembled.node_of[block]
        if (index := self._index_of(node.id)) is None:
            return
        page = assembled.editable.blocks[block].page
        row = next((cell.row for cell in node.table.cells if cell.page == page), 0) if node.table else 0
        rows = self._piece(index).rows or range(node.table.row_count if node.table else 1)
        self._top = index + row // len(rows)
        self._hidden = self._height(self._top) * (row % len(rows)) / len(rows)
        self.scroll_by(0)

    def _settle(self) -> None:
        while self._hidden < 0 and self._top > 0:
            self._top -= 1
            self._hidden += self._height(self._top)
        while self._hidden > self._height(self._top) and self._top < len(self._pieces) - 1:
            self._hidden -= self._height(self._top)
            self._top += 1
        self._hidden = min(max(self._hidden, 0), self._height(self._top))

    def _follow_bar(self, value: int) -> None:
        if self._pieces:
            is_end = value == self.verticalScrollBar().maximum() > 0
            self._top = len(self._pieces) - 1 if is_end else min(value // _STEPS, len(self._pieces) - 1)
            self._hidden = self._height(self._top) * (1 if is_end else value % _STEPS / _STEPS)
            self.scroll_by(0)

    def _follow_selection(self, by: object) -> None:
        node = self._session.node
        if node and (index := self._index_of(node.id)) is not None:
            self.setAccessibleDescription(shortened(node.blocks[0].all_text, 400))
            room = self.viewport().height() - 30
            if by is not self and not any(
                self.node_at(n) is node and 0 <= area.top() < room for n, area in self.in_sight()
            ):
                self._top, self._hidden = index, 0
                self.scroll_by(-self.viewport().height() / 5)
        self.viewport().update()

    def paintEvent(self, event: QPaintEvent) -> None:
        colors = theme.colors()
        with QPainter(self.viewport()) as painter:
            painter.fillRect(event.rect(), QColor(colors.surface))
            chosen = {node.id for node in self._session.nodes}
            for index, area in self.in_sight():
                if self.node_at(index).id in chosen:
                    painter.fillRect(area.adjusted(-10, -3, 6, 3), theme.faded(colors.selection, 0.7))
                    painter.fillRect(
                        QRectF(area.left() - 12, area.top() - 3, 3, area.height() + 6), QColor(colors.accent)
                    )
                painter.save()
                painter.translate(area.topLeft().toPoint())
                painter.translate(-min(self.horizontalScrollBar().value(), round(self._excess(index))), 0)
                self.typeset(index).paint(painter)
                painter.restore()

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._set.clear()
        self.scroll_by(0)

    def wheelEvent(self, event: QWheelEvent) -> None:
        delta, across = (
            event.pixelDelta() if not event.pixelDelta().isNull() else event.angleDelta(),
            self.horizontalScrollBar(),
        )
        if event.modifiers() & Qt.KeyboardModifier.ShiftModifier or abs(delta.x()) > abs(delta.y()):
            across.setValue(across.value() - (delta.x() or delta.y()))
        else:
            self.scroll_by(-delta.y())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        y = event.position().y()
        under = (
            self.node_at(index).id
            for index, area in self.in_sight()
            if area.top() - 4 <= y <= area.bottom() + 4
        )
        self._session.select(next(under, None), self)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.edit_wanted.emit()

    def keyPressEvent(self, event: QKeyEvent) -> None:
        key, edition, node = Qt.Key(event.key()), self._session.edition, self._session.node
        if key in (Qt.Key.Key_Up, Qt.Key.Key_Down) and self._pieces:
            place = edition.places.get(node.id) if node else None
            wanted = (
                edition.places[self.node_at(self._top).id]
                if place is None
                else place + (1 if key == Qt.Key.Key_Down else -1)
            )
            self._session.select(edition.nodes[min(max(wanted, 0), len(edition.nodes) - 1)].id)
        elif key in (Qt.Key.Key_Left, Qt.Key.Key_Right):
            super().keyPressEvent(event)
        elif key in (Qt.Key.Key_PageUp, Qt.Key.Key_PageDown):
            self.scroll_by(self.viewport().height() * (0.9 if key == Qt.Key.Key_PageDown else -0.9))
        elif key in (Qt.Key.Key_Home, Qt.Key.Key_End):
            self.verticalScrollBar().setValue(self.verticalScrollBar().maximum() * (key == Qt.Key.Key_End))
        elif key in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.edit_wanted.emit()
        else:
            event.ignore()
