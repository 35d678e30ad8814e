"""The view of the library's entries."""

from itertools import groupby

from PySide6.QtCore import QItemSelection, QItemSelectionModel, QPoint, Qt, Signal
from PySide6.QtGui import QMouseEvent, QPainter, QResizeEvent
from PySide6.QtWidgets import QHeaderView, QStyleOptionViewItem, QTreeView

from pageloom.library.entry import Entry
from pageloom_desktop.library.files import Link
from pageloom_desktop.library.model import Column, Folder, LibraryModel
from pageloom_desktop.library.painting import RowDelegate, link_areas, paint_folder
from pageloom_desktop.widgets.two_lines import Index

_ROOMY = 1300  # pixels, from which the columns have these widths
_WIDTHS = {Column.STATUS: 330, Column.FILES: 310, Column.ADDED: 140, Column.PAGES: 70, Column.FINDINGS: 84}


class LibraryTable(QTreeView):
    link_clicked = Signal(object, object)  # the entry and the link

    def __init__(self, model: LibraryModel) -> None:
        super().__init__(rootIsDecorated=False, allColumnsShowFocus=False)
        self._model, self._remembered = model, list[int]()
        self._current: int | None = None
        self._pressed: tuple[int, Link] | None = None
        self.setAccessibleName(self.tr("Documents"))
        self.setModel(model)
        self.setItemDelegate(RowDelegate(self))
        self.setMouseTracking(True)
        self.setSelectionMode(QTreeView.SelectionMode.ExtendedSelection)
        self.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        header = self.header()
        header.setStretchLastSection(False)
        header.setSectionResizeMode(Column.NAME, QHeaderView.ResizeMode.Stretch)
        for column, width in _WIDTHS.items():
            header.resizeSection(column, width)
        header.setSortIndicator(-1, Qt.SortOrder.AscendingOrder)
        header.setSortIndicatorClearable(True)
        self.setSortingEnabled(True)
        model.modelAboutToBeReset.connect(self._remember)
        model.modelReset.connect(self._restore)
        model.files.changed.connect(self.viewport().update)

    @property
    def chosen(self) -> list[Entry]:
        spans = self.selectionModel().selection().toList()
        rows = (
            self._model.rows[row]
            for row in sorted({r for s in spans for r in range(s.top(), s.bottom() + 1)})
        )
        return [row for row in rows if isinstance(row, Entry)]

    def _remember(self) -> None:
        self._remembered = [entry.id for entry in self.chosen]
        current = self._model.at(self.currentIndex())
        self._current = current.id if isinstance(current, Entry) else None

    def _restore(self) -> None:
        if (index := self._model.index_of(self._current)).isValid():
            self.setAutoScroll(False)
            self.selectionModel().setCurrentIndex(index, QItemSelectionModel.SelectionFlag.NoUpdate)
            self.setAutoScroll(True)
        self.select(self._remembered, scroll=False)

    def select(self, entries: list[int], scroll: bool = True) -> None:
        model, selection = self._model, QItemSelection()
        rows = sorted(model.row_of[entry] for entry in entries if entry in model.row_of)
        for _, pairs in groupby(enumerate(rows), lambda pair: pair[1] - pair[0]):
            run = [row for _, row in pairs]
            selection.select(model.index(run[0], 0), model.index(run[-1], len(Column) - 1))
        if rows and scroll:
            self.scrollTo(model.index(max(rows[0] - 1, 0), 0))  # which may be its folder
            self.setCurrentIndex(model.index(rows[0], 0))
        self.selectionModel().select(selection, QItemSelectionModel.SelectionFlag.ClearAndSelect)

    def resizeEvent(self, event: QResizeEvent) -> None:
        """A narrow window must leave room for the names."""
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            share = min(event.size().width() / _ROOMY, 1)
            for column in (Column.STATUS, Column.FILES):
                self.header().resizeSection(column, round(_WIDTHS[column] * share))

    def drawRow(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        if isinstance(folder := self._model.at(index), Folder):
            paint_folder(painter, option, folder)
        else:
            super().drawRow(painter, option, index)

    def _link_at(self, point: QPoint) -> tuple[int, Link] | None:
        index = self.indexAt(point)
        if index.column() != Column.FILES or not isinstance(entry := self._model.at(index), Entry):
            return None
        areas = link_areas(self.font(), self.visualRect(index), self._model.files.links(entry))
        return next(((entry.id, link) for link, area in areas if area.contains(point)), None)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        is_link = self._link_at(event.position().toPoint())
        self.viewport().setCursor(
            Qt.CursorShape.PointingHandCursor if is_link else Qt.CursorShape.ArrowCursor
        )
        super().mouseMoveEvent(event)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        point, is_left = event.position().toPoint(), event.button() == Qt.MouseButton.LeftButton
        self._pressed = self._link_at(point) if is_left else None
        if isinstance(folder := self._model.at(self.indexAt(point)), Folder):
            adds = bool(event.modifiers() & Qt.KeyboardModifier.ControlModifier)
            self.select([*folder.entries, *(entry.id for entry in self.chosen if adds)], scroll=False)
        elif not self._pressed:
            super().mousePressEvent(event)

    def mouseReleaseEvent(self, event: QMouseEvent) -> None:
        pressed, self._pressed = self._pressed, None
        if pressed is None:
            super().mouseReleaseEvent(event)
        elif pressed == self._link_at(event.position().toPoint()):
            self.link_clicked.emit(self._model.find(pressed[0]), pressed[1])

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        """On a link or a folder, the first click has done all."""
        point = event.position().toPoint()
        if not (self._link_at(point) or isinstance(self._model.at(self.indexAt(point)), Folder)):
            super().mouseDoubleClickEvent(event)
