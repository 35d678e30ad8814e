"""Input files, before any library looks into them."""

import hashlib
import os
import stat
from collections.abc import Iterator
from contextlib import contextmanager
from io import BufferedReader
from pathlib import Path

from pageloom import limits
from pageloom.errors import InputError
from pageloom.messages import Code
from pageloom.platform_files import cause_of, reachable, real_path

SUFFIXES = frozenset({".pdf", ".png", ".jpg", ".jpeg", ".webp", ".heic", ".heif", ".tif", ".tiff"})


def full_path(path: Path) -> Path:
    """The same however the file's folder was spelt."""
    return real_path(path.parent) / path.name


def is_folder(path: Path) -> bool:
    return os.path.isdir(reachable(path))  # noqa: PTH112 (which, unlike Path's, never raises)


def read_file(path: Path, limit: int = limits.FILE_BYTES) -> bytes:
    with _opened(path, limit) as file:
        return file.read()


def file_hash(path: Path) -> str:
    with _opened(path, limits.FILE_BYTES) as file:
        return hashlib.file_digest(file, "sha256").hexdigest()


@contextmanager
def _opened(path: Path, limit: int) -> Iterator[BufferedReader]:
    try:
        status = reachable(path).stat()
        if not stat.S_ISREG(status.st_mode):  # a pipe or a device could keep us waiting for ever
            raise InputError(Code.FILE_IRREGULAR())
        if not status.st_size:
            raise InputError(Code.FILE_EMPTY())
        limits.check(status.st_size, limit, Code.TOO_MANY_BYTES)
        with reachable(path).open("rb") as file:
            yield file
    except OSError as error:
        raise InputError(Code.FILE_UNOPENED(cause=cause_of(error))) from error
