"""Opens the window, or hands files to the one that is open. Only the first loads the application."""

import os
import sys
from collections.abc import Sequence
from pathlib import Path

from pageloom.errors import PageloomError, UsageError
from pageloom.messages import Code
from pageloom_desktop.services.handover import hand_over


def start(files: Sequence[Path], converts: bool) -> int:
    if sys.platform == "linux" and not {"DISPLAY", "WAYLAND_DISPLAY", "QT_QPA_PLATFORM"} & os.environ.keys():
        raise UsageError(Code.NO_SCREEN())
    try:
        if (lock := hand_over(files, converts)) is None:
            return 0
    except PageloomError as error:
        from pageloom_desktop.app import show_refusal

        show_refusal(error)
        raise
    from pageloom_desktop.app import run

    try:
        return run()
    finally:
        lock.unlock()
