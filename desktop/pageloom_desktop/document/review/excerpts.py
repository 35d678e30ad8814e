"""Shows what is in doubt within its sentence or row."""

from collections.abc import Sequence

from PySide6.QtGui import QPainter, QPaintEvent, QResizeEvent
from PySide6.QtWidgets import QWidget

from pageloom.document.edits.excerpts import Excerpt
from pageloom.export.html_inline import escape
from pageloom_desktop.document.preview.typesetting import Markup, SealedDocument
from pageloom_desktop.widgets import theme

_MOST = 3


def marked(text: str) -> str:
    colors = theme.colors()
    return f'<span style="background: {colors.warning_fill}; color: {colors.warning}">{escape(text)}</span>'


class Excerpts(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.excerpts: Sequence[Excerpt] = ()

    def show_excerpts(self, excerpts: Sequence[Excerpt]) -> None:
        self.excerpts = excerpts[:_MOST]
        self.setAccessibleName("\n".join("".join(each) for each in self.excerpts))
        self.setVisible(bool(excerpts))
        self._fit()
        self.update()

    def _typeset(self) -> SealedDocument:
        lines = (
            f"<div>{escape(before)}<b>{marked(doubt)}</b>{escape(after)}</div>"
            for before, doubt, after in self.excerpts
        )
        return SealedDocument(Markup("".join(lines), ()), {}, self.font(), self.width())

    def _fit(self) -> None:
        self.setFixedHeight(round(self._typeset().size().height()) + 2)

    def resizeEvent(self, event: QResizeEvent) -> None:
        self._fit()

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self) as painter:
            self._typeset().paint(painter)
