"""Starts the application."""

import os
import signal
import sys
from collections.abc import Sequence
from contextlib import ExitStack
from functools import partial
from pathlib import Path
from types import TracebackType

from PySide6.QtCore import QCoreApplication, QEvent, QLockFile, QObject
from PySide6.QtGui import QFileOpenEvent, QIcon
from PySide6.QtWidgets import QApplication, QMessageBox

from pageloom.errors import PageloomError, UsageError
from pageloom.home import home_folder
from pageloom.jobs.files.dropping import plan_drop
from pageloom.jobs.intake import enqueue
from pageloom.library.database import open_library
from pageloom.library.entries import Entries
from pageloom.messages import Code
from pageloom_desktop.services.language import Language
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
        self.workspace.look_changed.connect(self._renew_window)
        QApplication.styleHints().colorSchemeChanged.connect(self._follow_system)
        self._owned.callback(QApplication.styleHints().colorSchemeChanged.disconnect, self._follow_system)

    def _new_window(self) -> MainWindow:
        self._language.install(self.workspace.preferences.language)
        theme.apply(self.workspace.preferences.theme)
        window = MainWindow(self.workspace)
        window.show()
        return window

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


def run(files: Sequence[Path]) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        raise UsageError(Code.NO_SCREEN())
    application = QApplication(sys.argv[:1])
    application.setApplicationName("Pageloom")
    application.setDesktopFileName("pageloom")
    application.setWindowIcon(QIcon(str(ICONS / "pageloom.svg")))
    lock = QLockFile(str(home_folder() / "window.lock"))
    lock.setStaleLockTime(0)
    try:
        with open_library() as db:
            if not lock.tryLock(0):
                enqueue(Entries(db), plan_drop(db, files, None))  # the open window will see them
                if not files:
                    message_box(
                        None, QCoreApplication.translate("Desktop", "Pageloom is already open.")
                    ).exec()
                return 0
        desktop = Desktop()
    except PageloomError as error:
        message_box(None, sentence(error), QMessageBox.Icon.Critical).exec()
        raise
    desktop.window.open_paths(files)
    if sys.platform == "darwin":
        application.installEventFilter(_FileOpener(application, desktop))
    sys.excepthook = partial(_report_failure, desktop.workspace)
    for stop in (signal.SIGINT, signal.SIGTERM):
        signal.signal(stop, lambda *_: application.exit())
    status = application.exec()
    desktop.close()
    return status
