"""A merged table whose cells can be edited, each knowing its page."""

from collections.abc import Sequence
from itertools import product

from PySide6.QtCore import QAbstractTableModel, QItemSelection, QItemSelectionModel, QModelIndex, Qt, QTimer
from PySide6.QtGui import QColor, QFont, QPainter, QPaintEvent, QPen
from PySide6.QtWidgets import QTableView

from pageloom.document.edits import review, tables
from pageloom.document.edits.tables import TracedCell
from pageloom.document.model.edits import EMPHASES
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block
from pageloom.document.model.table import Table
from pageloom.document.model.text import CJK, is_number
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.plain import tooltip
from pageloom_desktop.widgets.two_lines import NO_PARENT, Index

_Role = Qt.ItemDataRole


def column_name(column: int) -> str:
    return (column_name(column // 26 - 1) if column >= 26 else "") + chr(ord("A") + column % 26)


class GridModel(QAbstractTableModel):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session = session
        self.cells: dict[tuple[int, int], TracedCell] = {}
        self.covering: dict[tuple[int, int], TracedCell] = {}  # for every slot
        self.row_pages: list[list[int]] = []
        self._columns = self._header_rows = 0

    def show(self, table: Table | None) -> None:
        self.beginResetModel()
        self.cells = {
            (c.row, c.column): c for c in (table.cells if table else ()) if isinstance(c, TracedCell)
        }
        self.covering = self.cells | {
            slot: c
            for c in self.cells.values()
            if c.row_span * c.column_span > 1
            for slot in product(range(c.row, c.row + c.row_span), range(c.column, c.column + c.column_span))
        }
        pages: list[set[int]] = [set() for _ in range(table.row_count if table else 0)]
        for cell in self.cells.values():
            pages[cell.row].update(cell.pages if cell.row_span == 1 else [cell.page])
        self.row_pages = list(map(sorted, pages))
        self._columns, self._header_rows = (table.column_count, table.header_rows) if table else (0, 0)
        self.endResetModel()

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return len(self.row_pages)

    def columnCount(self, parent: Index = NO_PARENT) -> int:
        return self._columns

    def headerData(self, section: int, orientation: Qt.Orientation, role: int = _Role.DisplayRole) -> object:
        if role != _Role.DisplayRole:
            return None
        return (
            column_name(section)
            if orientation == Qt.Orientation.Horizontal
            else self._pages(self.row_pages[section])
        )

    def _pages(self, pages: list[int]) -> str:
        return self.tr("p. {}").format("–".join(map(str, pages))) if pages else ""

    def flags(self, index: Index) -> Qt.ItemFlag:
        flags = super().flags(index)
        return flags | Qt.ItemFlag.ItemIsEditable if (index.row(), index.column()) in self.cells else flags

    def data(self, index: Index, role: int = _Role.DisplayRole) -> object:
        if (cell := self.cells.get((index.row(), index.column()))) is None:
            return None
        is_header = cell.row < self._header_rows
        if role in (_Role.DisplayRole, _Role.EditRole):
            return cell.text
        if role == _Role.ToolTipRole:
            return tooltip(f"{self._pages(cell.pages)}\n{cell.text}")
        if role == _Role.AccessibleDescriptionRole:
            return self._pages(cell.pages)
        if role == _Role.BackgroundRole and (is_header or len(cell.pages) > 1):
            return QColor(theme.colors().hover if is_header else theme.colors().warning_fill)
        if role == _Role.FontRole and cell.spans:
            font = QFont()
            bold, italic, underlined, _ = (
                all(getattr(s, style) for s in cell.spans if s.text.strip()) for style in EMPHASES
            )
            font.setWeight(QFont.Weight.DemiBold if is_header or bold else QFont.Weight.Normal)
            font.setItalic(italic)
            font.setUnderline(underlined)
            font.setStrikeOut(any(span.struck for span in cell.spans))
            return font
        if role == _Role.TextAlignmentRole and cell.column and is_number(cell.text):
            return Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        return None

    def setData(self, index: Index, value: object, role: int = _Role.EditRole) -> bool:
        """Once the editor has closed, since the edit resets the model."""
        cell, session = self.cells[index.row(), index.column()], self._session
        if value != cell.text:
            changes = review.retype_cell(session.assembled, cell, str(value))
            QTimer.singleShot(0, session, lambda: session.apply(changes))
        return True


class Grid(QTableView):
    def __init__(self, session: Session) -> None:
        super().__init__()
        self.setTabKeyNavigation(False)
        self._session, self.cells = session, GridModel(session)
        self.setAccessibleName(self.tr("Table"))
        self.setModel(self.cells)
        self.setHorizontalScrollMode(QTableView.ScrollMode.ScrollPerPixel)
        self.setSelectionMode(QTableView.SelectionMode.ContiguousSelection)
        self.verticalHeader().setDefaultSectionSize(self.fontMetrics().height() + 10)

    def show_blocks(self, blocks: Sequence[Block]) -> None:
        """Those of one table. The place in the grid is kept."""
        slot, scrolled = (
            (self.currentIndex().row(), self.currentIndex().column()),
            self.verticalScrollBar().value(),
        )
        chosen = self._ranges()
        self.clearSpans()
        self.cells.show(
            tables.traced(self._session.assembled, blocks) if blocks and blocks[0].table else None
        )
        lengths = [6] * self.cells.columnCount()
        for cell in self.cells.cells.values():
            if cell.row_span * cell.column_span > 1:
                self.setSpan(cell.row, cell.column, cell.row_span, cell.column_span)
            if cell.column_span == 1 and len(text := cell.text) * 2 > lengths[cell.column]:
                lengths[cell.column] = min(max(lengths[cell.column], len(text) + len(CJK.findall(text))), 44)
        for column, length in enumerate(lengths):
            self.setColumnWidth(column, round(self.fontMetrics().horizontalAdvance("0") * 0.98 * length) + 20)
        self.setCurrentIndex(self._nearest(*slot))
        for top, left, bottom, right in chosen:
            corners = QItemSelection(self._nearest(top, left), self._nearest(bottom, right))
            self.selectionModel().select(corners, QItemSelectionModel.SelectionFlag.Select)
        self.updateGeometries()
        self.verticalScrollBar().setValue(scrolled)

    def _ranges(self) -> list[tuple[int, int, int, int]]:
        selection = self.selectionModel().selection()
        return [
            (r.top(), r.left(), r.bottom(), r.right()) for r in map(selection.at, range(selection.count()))
        ]

    def _nearest(self, row: int, column: int) -> QModelIndex:
        return self.cells.index(
            min(row, self.cells.rowCount() - 1), min(column, self.cells.columnCount() - 1)
        )

    @property
    def current(self) -> TracedCell | None:
        return self.cells.covering.get((self.currentIndex().row(), self.currentIndex().column()))

    @property
    def chosen(self) -> list[TracedCell]:
        """By rows."""
        slots = (
            slot
            for top, left, bottom, right in self._ranges()
            for slot in product(range(top, bottom + 1), range(left, right + 1))
        )
        cells = {(cell.row, cell.column): cell for slot in slots if (cell := self.cells.covering.get(slot))}
        return [cells[slot] for slot in sorted(cells)] or ([self.current] if self.current else [])

    def go_to(self, page: int, place: Box, extends: bool = False) -> None:
        """The cell that is printed there, or else the page's first."""
        own = [
            (cell, part.box)
            for cell in self.cells.cells.values()
            for _, part in cell.sources
            if part.page == page
        ]
        if own:
            cell = next((cell for cell, box in own if box.holds_center_of(place)), own[0][0])
            index, flags = self.cells.index(cell.row, cell.column), QItemSelectionModel.SelectionFlag
            if extends and self.currentIndex().isValid():
                self.selectionModel().select(QItemSelection(self.currentIndex(), index), flags.ClearAndSelect)
            else:
                self.selectionModel().setCurrentIndex(index, flags.ClearAndSelect)
            self.scrollTo(index)

    def paintEvent(self, event: QPaintEvent) -> None:
        """With a line where each page ends."""
        super().paintEvent(event)
        pages, first = self.cells.row_pages, max(self.rowAt(0), 1)
        with QPainter(self.viewport()) as painter:
            painter.setPen(QPen(QColor(theme.colors().accent), 2, Qt.PenStyle.DashLine))
            for row in range(first, min(first + 100, len(pages))):
                if pages[row - 1] and pages[row] and pages[row - 1][-1] < pages[row][0]:
                    y = self.rowViewportPosition(row)
                    painter.drawLine(0, y, self.viewport().width(), y)
