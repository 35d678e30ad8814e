"""A list whose rows have a title, a smaller line below it, and a tag at the side."""

from collections.abc import Callable, Sequence
from typing import Any, Generic, NamedTuple, TypeVar

from PySide6.QtCore import QAbstractListModel, QModelIndex, QPersistentModelIndex, QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QFont, QFontMetrics, QPainter
from PySide6.QtWidgets import QListView, QStyle, QStyledItemDelegate, QStyleOptionViewItem

from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.plain import shortened

Index = QModelIndex | QPersistentModelIndex
Item = TypeVar("Item")
NO_PARENT = QModelIndex()


class Lines(NamedTuple):
    title: str
    detail: str
    tag: str = ""
    tag_color: str = ""
    is_faded: bool = False


class _Model(QAbstractListModel):
    def __init__(self, describe: Callable[[Any], Lines]) -> None:
        super().__init__()
        self.items: Sequence[Any] = ()
        self.describe = describe

    def rowCount(self, parent: Index = NO_PARENT) -> int:
        return 0 if parent.isValid() else len(self.items)

    def data(self, index: Index, role: int = Qt.ItemDataRole.DisplayRole) -> object:
        if role == Qt.ItemDataRole.AccessibleTextRole:
            return ", ".join(filter(None, self.describe(self.items[index.row()])[:3]))
        return None


class _Delegate(QStyledItemDelegate):
    def sizeHint(self, option: QStyleOptionViewItem, index: Index) -> QSize:
        return QSize(100, 2 * option.fontMetrics.height() + 18)

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Index) -> None:
        model, colors = index.model(), theme.colors()
        assert isinstance(model, _Model)
        lines, area = model.describe(model.items[index.row()]), option.rect.adjusted(14, 8, -12, -8)
        paint_row_background(painter, option)
        upper = QRect(area.left(), area.top(), area.width(), area.height() // 2)
        taken = paint_tag(painter, upper, lines.tag, lines.tag_color or colors.muted) if lines.tag else 0
        strong = QFont(option.font)
        strong.setWeight(QFont.Weight.DemiBold)
        for text, place, font, color in (
            (
                lines.title,
                upper.adjusted(0, 0, -taken, 0),
                strong,
                colors.muted if lines.is_faded else colors.text,
            ),
            (lines.detail, upper.translated(0, upper.height() + 1), option.font, colors.muted),
        ):
            painter.setFont(font)
            painter.setPen(QColor(color))
            elided = QFontMetrics(font).elidedText(
                shortened(text, 400), Qt.TextElideMode.ElideRight, place.width()
            )
            painter.drawText(place, Qt.AlignmentFlag.AlignVCenter, elided)


def paint_row_background(painter: QPainter, option: QStyleOptionViewItem) -> None:
    if option.state & QStyle.StateFlag.State_Selected:
        painter.fillRect(option.rect, QColor(theme.colors().selection))
    if option.state & QStyle.StateFlag.State_HasFocus:
        painter.fillRect(
            QRect(option.rect.topLeft(), QSize(3, option.rect.height())), QColor(theme.colors().accent)
        )


def _tag_font(font: QFont) -> QFont:
    made = QFont(font)
    made.setPointSizeF(font.pointSizeF() * 0.88)
    made.setWeight(QFont.Weight.DemiBold)
    return made


def tag_size(font: QFont, text: str) -> QSize:
    return QFontMetrics(_tag_font(font)).size(0, text) + QSize(12, 2)


def paint_tag(
    painter: QPainter, area: QRect, text: str, color: str, at_left: bool = False, is_button: bool = False
) -> int:
    """At one end of the area. Returns the width that it takes."""
    painter.save()
    size = tag_size(painter.font(), text)
    painter.setFont(_tag_font(painter.font()))
    left = area.left() if at_left else area.right() - size.width()
    place = QRect(left, area.center().y() - size.height() // 2 + 1, size.width(), size.height())
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(theme.faded(color, 0.6 if is_button else 0))
    painter.setBrush(theme.faded(color, 0.04 if is_button else 0.15))
    painter.drawRoundedRect(place, 4, 4)
    painter.setPen(QColor(color))
    painter.drawText(place, Qt.AlignmentFlag.AlignCenter, text)
    painter.restore()
    return size.width() + 8


class TwoLineList(QListView, Generic[Item]):
    moved = Signal()

    def __init__(self, name: str, describe: Callable[[Item], Lines]) -> None:
        super().__init__(uniformItemSizes=True)
        self.setAccessibleName(name)
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self._model = _Model(describe)
        self.setModel(self._model)
        self.setItemDelegate(_Delegate(self))
        self.selectionModel().currentChanged.connect(self.moved)

    @property
    def items(self) -> Sequence[Item]:
        return self._model.items

    @property
    def current(self) -> Item | None:
        return self.items[self.row] if self.row >= 0 else None

    @property
    def row(self) -> int:
        return self.currentIndex().row()

    def go_to(self, row: int) -> None:
        self.setCurrentIndex(self._model.index(min(max(row, 0), len(self.items) - 1)))

    def show_items(self, items: Sequence[Item], row: int | None = None) -> None:
        """The place in the list is kept unless one is given."""
        row, scrolled = self.row if row is None else row, self.verticalScrollBar().value()
        self._model.beginResetModel()
        self._model.items = items
        self._model.endResetModel()
        self.doItemsLayout()
        self.verticalScrollBar().setValue(scrolled)
        self.go_to(row)
