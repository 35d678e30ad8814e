"""Collects reference cycles in the window's thread only, and in short steps.

Left to itself, Python could destroy a widget from another thread, or stall it to examine a whole document.
"""

import gc

from PySide6.QtCore import QObject, QTimer

_MOST_EXAMINED = 40_000


class Collector(QObject):
    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        gc.disable()
        self._dropped: list[object] = []
        self._timer = QTimer(self, interval=250)
        self._timer.timeout.connect(self._collect_young)
        self._timer.start()

    def drop_later(self, garbage: object) -> None:
        """Freeing a long document's tree takes a while, and the new one should show first."""
        self._dropped = [*self._dropped[-2:], garbage]
        self._timer.start()

    def _collect_young(self) -> None:
        if self._dropped:
            self._dropped.clear()
        elif gc.get_count()[0] > _MOST_EXAMINED:  # a document has been loaded
            gc.freeze()
        else:
            gc.collect(1)

    def collect_all_soon(self) -> None:
        QTimer.singleShot(200, self, self._collect_all)

    def _collect_all(self) -> None:
        gc.unfreeze()
        gc.collect()

    def close(self) -> None:
        gc.unfreeze()
        gc.enable()
