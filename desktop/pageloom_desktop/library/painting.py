"""Paints the library's rows."""

from collections.abc import Sequence

from PySide6.QtCore import QRect, QSize, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QStyledItemDelegate, QStyleOptionViewItem

from pageloom.document.model.tree import printable
from pageloom.library.entry import Entry, State
from pageloom_desktop.library.files import Link
from pageloom_desktop.library.model import Column, Folder, LibraryModel
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.two_lines import Index, paint_row_background, paint_tag, tag_size

_LINK_GAP = 6  # pixels


def _text_area(cell: QRect, indent: int = 6) -> QRect:
    return cell.adjusted(indent, 8, -10, -8)


def _upper_line(area: QRect) -> QRect:
    return QRect(area.topLeft(), QSize(area.width(), area.height() // 2))


def link_areas(font: QFont, cell: QRect, links: Sequence[Link]) -> list[tuple[Link, QRect]]:
    """Of those that fit. The menu has the others."""
    line, areas = _upper_line(_text_area(cell)), []
    left = line.left()
    for link in links:
        area = QRect(left, line.top() - 3, tag_size(font, link.text).width(), line.height() + 6)
        if area.right() <= cell.right():
            areas.append((link, area))
        left = area.right() + _LINK_GAP
    return areas


def paint_folder(painter: QPainter, option: QStyleOptionViewItem, folder: Folder) -> None:
    colors, area = theme.colors(), option.rect.adjusted(14, 0, -10, 0)
    painter.fillRect(option.rect, QColor(colors.window))
    name = printable(folder.path.name or folder.path)
    _paint_text(painter, area, name, _strong(option.font), colors.text)
    area.setLeft(area.left() + painter.fontMetrics().horizontalAdvance(name) + 12)
    _paint_text(painter, area, printable(folder.path), option.font, colors.muted, Qt.TextElideMode.ElideLeft)


def _strong(font: QFont) -> QFont:
    made = QFont(font)
    made.setWeight(QFont.Weight.DemiBold)
    return made


def _paint_text(
    painter: QPainter,
    area: QRect,
    text: str,
    font: QFont,
    color: str,
    mode: Qt.TextElideMode = Qt.TextElideMode.ElideRight,
) -> None:
    painter.setFont(font)
    painter.setPen(QColor(color))
    flags = Qt.AlignmentFlag.AlignVCenter | Qt.TextFlag.TextSingleLine
    painter.drawText(area, flags, painter.fontMetrics().elidedText(text, mode, area.width()))


class RowDelegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        model, line = index.model(), option.fontMetrics.height()
        assert isinstance(model, LibraryModel)
        return QSize(80, line + 12 if isinstance(model.at(index), Folder) else 2 * line + 18)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colors, column = index.model(), theme.colors(), index.column()
        assert isinstance(model, LibraryModel)
        entry = model.at(index)
        assert isinstance(entry, Entry)
        paint_row_background(painter, option)
        painter.fillRect(option.rect.adjusted(0, option.rect.height() - 1, 0, 0), QColor(colors.hover))
        area, detail = (
            _text_area(option.rect, 14 if column == Column.NAME else 6),
            model.detail(entry, column),
        )
        links = model.files.links(entry) if column == Column.FILES else []
        upper = _upper_line(area) if detail or links else area
        lower = upper.translated(0, upper.height() + 1)
        mode = Qt.TextElideMode.ElideMiddle if column == Column.NAME else Qt.TextElideMode.ElideRight
        painter.setFont(option.font)
        if column == Column.STATUS:
            taken = paint_tag(painter, upper, *model.status(entry), at_left=True)
            if (
                entry.queue.pending
                and entry.page_count
                and entry.queue.state in (State.READING, State.PAUSED)
            ):
                self._paint_progress(painter, upper.adjusted(taken + 2, 0, -10, 0), entry)
        elif column == Column.FILES:
            lower = lower if links else area
            for link, place in link_areas(option.font, option.rect, links):
                paint_tag(painter, place, link.text, link.color, at_left=True, is_button=True)
        else:
            font = _strong(option.font) if column == Column.NAME else option.font
            _paint_text(painter, upper, index.data(), font, colors.text, mode)
        _paint_text(painter, lower, detail, option.font, colors.muted, mode)

    def _paint_progress(self, painter: QPainter, area: QRect, entry: Entry) -> None:
        colors, bar = theme.colors(), QRect(area.left(), area.center().y() - 1, area.width(), 5)
        painter.fillRect(bar, QColor(colors.line))
        bar.setWidth(bar.width() * entry.queue.pages_done // entry.page_count)
        painter.fillRect(bar, QColor(colors.accent if entry.queue.state is State.READING else colors.muted))
