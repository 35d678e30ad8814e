"""Starting the user's other programs."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

_SEARCH_PATH = "LD_LIBRARY_PATH"


def show(path: Path) -> bool:
    """A file or a folder, in the program that the system has for it. False if there is none."""
    # The installed program points that variable at its own libraries, which would break the other.
    ours = os.environ.get(_SEARCH_PATH) if getattr(sys, "frozen", False) else None
    if ours:
        os.environ[_SEARCH_PATH] = os.environ.get(f"{_SEARCH_PATH}_ORIG", "")
    is_shown = QDesktopServices.openUrl(QUrl.fromLocalFile(path))
    if ours:
        os.environ[_SEARCH_PATH] = ours
    return is_shown
