"""What Windows asks of paths and open files. Elsewhere, none of this changes anything."""

import ntpath
import os
import re
import sys
import time
from pathlib import Path

from pageloom.messages import Code

IS_WINDOWS = sys.platform == "win32"

_DEVICE = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[1-9¹²³]) *(\..*)?", re.IGNORECASE)
_EXTENDED = "\\\\?\\"
_SHARING_VIOLATIONS = (32, 33)
_PAUSES = (0.05, 0.2, 0.5, 1.0)  # seconds


def reachable(path: Path) -> Path:
    """Spelt so that it may be longer than 260 characters."""
    return Path(extended(str(path))) if IS_WINDOWS else path


def extended(path: str) -> str:
    whole = ntpath.abspath(path)
    if whole.startswith((_EXTENDED, "\\\\.\\")):
        return whole
    return _EXTENDED + ("UNC" + whole[1:] if whole.startswith("\\\\") else whole)


def as_typed(path: str) -> Path:
    """The reverse of `reachable`, for the paths in the system's errors."""
    return Path(path.replace(_EXTENDED + "UNC", "\\", 1).removeprefix(_EXTENDED))


def real_path(path: Path) -> Path:
    """Without links, unless its drive cannot tell: those of Cryptomator and rclone, and RAM disks."""
    try:
        return Path(os.path.realpath(path))
    except OSError:
        return Path(os.path.abspath(path))  # noqa: PTH100 (which, unlike Path's, also drops "..")


def usable_name(place: Path) -> Path:
    """Windows takes "nul.md" for a device, and drops a dot or space at the end of a folder's name."""
    if not IS_WINDOWS:
        return place
    return Path(*("_" * bool(_DEVICE.fullmatch(p)) + p + "_" * p.endswith((".", " ")) for p in place.parts))


def replace_file(source: Path, target: Path) -> None:
    """A virus scanner or a search indexer holds each new file for a moment."""
    for pause in _PAUSES if IS_WINDOWS else ():
        try:
            source.replace(target)
        except PermissionError:
            time.sleep(pause)
        else:
            return
    source.replace(target)


def place_new_file(source: Path, target: Path) -> bool:
    """False if a file has appeared there meanwhile. The caller removes what is left of `source`."""
    try:
        target.hardlink_to(source)
    except OSError:  # memory sticks and some shares have no links
        if os.path.lexists(target):
            return False
        replace_file(source, target)
    return True


def cause_of(error: OSError) -> str:
    if getattr(error, "winerror", None) in _SHARING_VIOLATIONS:
        return Code.HELD_OPEN()
    may_be_held = IS_WINDOWS and isinstance(error, PermissionError)
    cause = error.strerror or str(error)
    return Code.PERHAPS_HELD_OPEN(cause=cause) if may_be_held else cause
