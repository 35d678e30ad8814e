"""Feeds the queue from a watched folder, for as long as the window is open."""

from pathlib import Path

from PySide6.QtCore import QObject, QTimer, Signal

from pageloom.jobs.files.watching import Arrivals
from pageloom_desktop.services.filing import Filing
from pageloom_desktop.services.preferences import Delivery, Preferences


class Watcher(QObject):
    changed = Signal()

    def __init__(self, parent: QObject, filing: Filing, preferences: Preferences) -> None:
        super().__init__(parent)
        self._filing, self._preferences = filing, preferences
        self._arrivals: Arrivals | None = None
        self._timer = QTimer(self, interval=1000, singleShot=True)
        self._timer.timeout.connect(self._poll)
        if self.folder:
            self.start(self.folder, preferences.delivery("watch"))

    @property
    def folder(self) -> Path | None:
        stored = self._preferences.text("watch/source")
        return Path(stored) if stored else None

    def start(self, folder: Path, delivery: Delivery) -> None:
        self._preferences.store("watch/source", str(folder))
        self._preferences.set_delivery(delivery, "watch")
        self._arrivals = Arrivals(folder, delivery.folder)
        self._timer.start()
        self.changed.emit()

    def stop(self) -> None:
        self._preferences.store("watch/source", "")
        self._arrivals = None
        self.changed.emit()

    def _poll(self) -> None:
        if arrivals := self._arrivals:
            delivery = self._preferences.delivery("watch")
            self._filing.add(
                lambda db: arrivals.poll(),
                delivery.formats,
                lambda intake: self._timer.start(),
                only_new=True,
                options=delivery.options,
            )
