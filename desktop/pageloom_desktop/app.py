"""The application: the window, and what it is told from outside."""

import signal
import sys
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication, QEvent, QObject, Qt
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from pageloom.errors import PageloomError
from pageloom.library.database import open_library
from pageloom_desktop.services.handover import Inbox, take_notes
from pageloom_desktop.services.language import Language
from pageloom_desktop.services.preferences import Preferences
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.plain import message_box
from pageloom_desktop.window import MainWindow
from pageloom_desktop.words import sentence
from pageloom_resources import ICONS


class Desktop:
    """The window with all that stands behind it. The window is made anew when its look changes."""

    def __init__(self) -> None:
        self._owned = ExitStack()
        self.workspace = Workspace(self._owned.enter_context(open_library()))
        self._language = Language()
        self._owned.callback(self._language.remove)
        self._owned.callback(self.workspace.close)
        self.window = self._new_window()
        inbox = Inbox(self.workspace)
        inbox.called.connect(self._come_forward)
        inbox.to_open.connect(lambda files: self.window.open_paths(files))
        inbox.to_convert.connect(lambda files: self.window.adding.add(files))
        self.workspace.look_changed.connect(self._renew_window)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._owned.callback(QApplication.styleHints().colorSchemeChanged.disconnect, self._follow_system)

    def _new_window(self) -> MainWindow:
        self._language.install(self.workspace.preferences.language)
        theme.apply(self.workspace.preferences.theme)
        window = MainWindow(self.workspace)
        window.show()
        return window

    def _come_forward(self) -> None:
        self.window.setWindowState(self.window.windowState() & ~Qt.WindowState.WindowMinimized)
        self.window.raise_()
        self.window.activateWindow()

    def _follow_system(self) -> None:
        if theme.is_outdated(self.workspace.preferences.theme):
            self._renew_window()

    def _renew_window(self) -> None:
        old, entry = self.window, self.window.open_entry
        old.save_layout()
        self.window = self._new_window()
        old.close()
        old.deleteLater()
        if entry is not None:
            self.window.open_document(entry)

    def close(self) -> None:
        self.window.close()
        self.window.deleteLater()
        # Now, or its timers could still reach for the library.
        QCoreApplication.sendPostedEvents(self.window, QEvent.Type.DeferredDelete)
        self._owned.close()


class _FileOpener(QObject):
    """macOS hands over the files of "Open With" as events, not as arguments."""

    def __init__(self, parent: QObject, desktop: Desktop) -> None:
        super().__init__(parent)
        self._desktop = desktop

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if isinstance(event, QFileOpenEvent):
            self._desktop.window.open_paths([Path(event.file())])
        return False


def _report_failure(
    workspace: Workspace, kind: type[BaseException], error: BaseException, trace: TracebackType | None
) -> None:
    """Qt carries on after an exception, and there may be no terminal to show it."""
    sys.__excepthook__(kind, error, trace)
    workspace.trouble.emit(error if isinstance(error, Exception) else kind.__name__)


def _application() -> QCoreApplication:
    application = QApplication.instance() or QApplication(sys.argv[:1])
    QApplication.setApplicationName("Pageloom")
    QApplication.setDesktopFileName("pageloom")
    QApplication.setWindowIcon(QIcon(str(ICONS / "pageloom.svg")))
    return application


def show_refusal(error: PageloomError) -> None:
    """Why the window cannot open."""
    _application()
    (language := Language()).install(Preferences().language)
    message_box(None, sentence(error), QMessageBox.Icon.Critical).exec()
    language.remove()


def run() -> int:
    application = _application()
    try:
        desktop = Desktop()
    except PageloomError as error:
        show_refusal(error)
        list(take_notes())  # or each of the other starts would say the same
        raise
    if sys.platform == "darwin":
        application.installEventFilter(_FileOpener(application, desktop))
    sys.excepthook = partial(_report_failure, desktop.workspace)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: application.exit())
    status = application.exec()
    desktop.close()
    return status
