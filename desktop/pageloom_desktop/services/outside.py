"""Starting the user's other programs."""

import os
import sys
from pathlib import Path

from PySide6.QtCore import QUrl
from PySide6.QtGui import QDesktopServices

_SEARCH_PATH = "LD_LIBRARY_PATH"


def show_folder(folder: Path) -> None:
    """The installed program points that variable at its own libraries, which would break a file manager."""
    ours = os.environ.get(_SEARCH_PATH) if getattr(sys, "frozen", False) else None
    if ours:
        os.environ[_SEARCH_PATH] = os.environ.get(f"{_SEARCH_PATH}_ORIG", "")
    QDesktopServices.openUrl(QUrl.fromLocalFile(folder))
    if ours:
        os.environ[_SEARCH_PATH] = ours
