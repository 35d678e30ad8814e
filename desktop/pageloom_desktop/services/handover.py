"""One window takes the files of every start. Explorer starts the program once for each selected file.

Each start leaves a note in the home folder, and waits until the window has taken it or there is no window.
"""

import ctypes
import json
import secrets
import sys
import time
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from PySide6.QtCore import QLockFile, QObject, QTimer, Signal

from pageloom.errors import LibraryError
from pageloom.home import home_folder
from pageloom.messages import Code
from pageloom.platform_files import replace_file

PATIENCE = 120  # seconds for the window to take a note; it may be only starting
_POLLING = 200  # milliseconds
_TOGETHER = 700  # milliseconds between notes, within which they count as one selection
_ANY_PROCESS = -1


def _folder() -> Path:
    return home_folder() / "starts"


def hand_over(files: Sequence[Path], converts: bool) -> QLockFile | None:
    """None once the open window has them. Otherwise this process is to be the window, and holds the lock."""
    note = _folder() / f"{time.time_ns()}-{secrets.token_hex(4)}.json"
    if sys.platform == "win32":  # or the window could only blink in the task bar
        ctypes.windll.user32.AllowSetForegroundWindow(_ANY_PROCESS)
    try:
        for folder in (home_folder(), _folder()):
            folder.mkdir(mode=0o700, parents=True, exist_ok=True)
        part = note.with_suffix(".part")
        part.write_text(json.dumps([converts, [str(file.absolute()) for file in files]]), "ascii")
        replace_file(part, note)
    except OSError as error:
        raise LibraryError(Code.LIBRARY_UNCREATED(path=home_folder(), cause=error.strerror)) from error
    lock, deadline = QLockFile(str(home_folder() / "window.lock")), time.monotonic() + PATIENCE
    lock.setStaleLockTime(0)
    while note.exists():
        if lock.tryLock(_POLLING):
            return lock
        if time.monotonic() > deadline:
            note.unlink(missing_ok=True)
            raise LibraryError(Code.WINDOW_SILENT())
    return None


def take_notes() -> Iterator[tuple[bool, list[Path]]]:
    """Whether each start's files are to be converted, and which they are."""
    for note in sorted(_folder().glob("*.json")):
        with suppress(OSError, ValueError):  # a virus scanner may hold it, and a power cut empty it
            text = note.read_bytes()
            note.unlink()
            converts, files = json.loads(text)
            yield converts, [Path(file) for file in files]


class Inbox(QObject):
    called = Signal()
    to_open = Signal(object)
    to_convert = Signal(object)

    def __init__(self, parent: QObject) -> None:
        super().__init__(parent)
        self._files: dict[bool, list[Path]] = {}  # by whether they are to be converted
        self._quiet = QTimer(self, interval=_TOGETHER, singleShot=True)
        self._quiet.timeout.connect(self._deliver)
        self._lookout = QTimer(self, interval=_POLLING)
        self._lookout.timeout.connect(self._look)
        self._lookout.start()

    def _look(self) -> None:
        for converts, files in take_notes():
            self._files.setdefault(converts, []).extend(files)
            self._quiet.start()

    def _deliver(self) -> None:
        self._look()  # the window may have been too busy to
        if self._quiet.isActive():
            return
        gathered, self._files = self._files, {}
        self.called.emit()
        for converts, files in gathered.items():
            (self.to_convert if converts else self.to_open).emit(files)
