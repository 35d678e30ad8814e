"""A strip with a message, and perhaps something to do about it."""

from collections.abc import Callable

from PySide6.QtCore import QTimer, Signal
from PySide6.QtGui import QAccessible, QAccessibleAnnouncementEvent
from PySide6.QtWidgets import QFrame, QToolButton

from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import button, configured, row
from pageloom_desktop.widgets.plain import label


class Banner(QFrame):
    dismissed = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.message = label(wraps=True)
        self._remedy: Callable[[], object] | None = None
        self.remedy_button = button("", self._take_remedy)
        dismiss = configured(QToolButton(), icon=theme.icon("cancel"), accessibleName=self.tr("Dismiss"))
        dismiss.clicked.connect(self.hide)
        dismiss.clicked.connect(self.dismissed)
        layout = row(self.message, self.remedy_button, dismiss, grows=self.message)
        layout.setContentsMargins(14, 4, 8, 4)
        self.setLayout(layout)
        self._timer = QTimer(self, singleShot=True, interval=10_000)
        self._timer.timeout.connect(self.hide)
        self.hide()

    def tell(self, text: str, verb: str = "", remedy: Callable[[], object] | None = None) -> None:
        self.warn(text, verb, remedy, "notice")
        self._timer.start()

    def warn(
        self, text: str, verb: str = "", remedy: Callable[[], object] | None = None, role: str = "warning"
    ) -> None:
        """It stays until it is dismissed."""
        self._timer.stop()
        is_news = self.isHidden() or text != self.message.text()
        self._remedy = remedy
        self.message.setText(text)
        self.remedy_button.setText(verb)
        self.remedy_button.setVisible(remedy is not None)
        self.setProperty("role", role)
        self.style().polish(self)
        self.show()
        if is_news:
            QAccessible.updateAccessibility(QAccessibleAnnouncementEvent(self, text))

    def _take_remedy(self) -> None:
        if self._remedy:
            self._remedy()
