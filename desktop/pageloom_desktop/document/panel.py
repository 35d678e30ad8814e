"""A view that brings itself up to date only while it can be seen."""

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject
from PySide6.QtWidgets import QWidget

from pageloom_desktop.document.session import Session


class WhenVisible(QObject):
    def __init__(self, view: QWidget, session: Session, refresh: Callable[[], object]) -> None:
        super().__init__(view)
        self._view, self._refresh, self._is_stale = view, refresh, True
        view.installEventFilter(self)
        session.changed.connect(self._outdate)

    def _outdate(self) -> None:
        self._is_stale = not self._view.isVisible()
        if not self._is_stale:
            self._refresh()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Show and self._is_stale:
            self._is_stale = False
            self._refresh()
        return False
