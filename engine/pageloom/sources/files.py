"""Input files, before any library looks into them."""

import hashlib
import os
import stat
from pathlib import Path

from pageloom.errors import InputError

SUFFIXES = frozenset({".pdf", ".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".tif", ".tiff"})


def full_path(path: Path) -> Path:
    """The same however the file's folder was spelt."""
    return Path(os.path.realpath(path.parent)) / path.name


def read_file(path: Path) -> bytes:
    try:
        if not stat.S_ISREG(path.stat().st_mode):  # a pipe or a device could keep us waiting for ever
            raise InputError("not a regular file")
        data = path.read_bytes()
    except OSError as error:
        raise InputError(f"cannot be opened: {error.strerror}") from error
    if not data:
        raise InputError("the file is empty")
    return data


def file_hash(path: Path) -> str:
    return hashlib.sha256(read_file(path)).hexdigest()
