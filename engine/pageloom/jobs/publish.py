"""Puts output files in place without ever destroying one, or leaving one half written."""

import os
import secrets
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path

import psutil

from pageloom.errors import InTheWayError, OutputError
from pageloom.library.outputs import OutputRecord


def check_targets(paths: Sequence[Path], record: OutputRecord, overwrite: bool) -> None:
    """Fail now what would fail after all the pages were read."""
    for path in paths:
        with _writing(path):
            path.parent.mkdir(parents=True, exist_ok=True)
            tempfile.TemporaryFile(dir=path.parent).close()
            _check_replaceable(path, record, overwrite)


def publish(files: Mapping[Path, bytes], record: OutputRecord, overwrite: bool) -> None:
    """Write every file beside its target, and rename them only once all are whole."""
    staged: dict[Path, Path] = {}
    try:
        for path, data in files.items():
            with _writing(path):
                _sweep(path.parent)
                if path.is_file() and path.read_bytes() == data:
                    continue
                _check_replaceable(path, record, overwrite)
                path.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = path.with_name(f".pageloom-{os.getpid()}-{secrets.token_hex(6)}.part")
                with staged[path].open("xb") as file:
                    file.write(data)
                    file.flush()
                    os.fsync(file.fileno())
        for path, part in staged.items():
            record.announce(path, files[path])
            with _writing(path):
                part.replace(path)
            record.confirm(path, files[path])
    finally:
        for part in staged.values():
            if part.exists():
                part.unlink()


@cache
def _sweep(folder: Path) -> None:
    """Remove what a process left half written when it was killed."""
    for part in folder.glob(".pageloom-*-*.part"):
        owner = part.name.split("-")[1]
        if owner.isdecimal() and not _is_running(int(owner)):
            part.unlink(missing_ok=True)


def _is_running(process: int) -> bool:
    try:
        return bool(psutil.Process(process).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def _check_replaceable(path: Path, record: OutputRecord, overwrite: bool) -> None:
    if path.is_dir():
        raise OutputError(f"cannot write {path}: it is a folder")
    if path.exists() and Path(record.origin.path).is_file() and path.samefile(record.origin.path):
        raise OutputError(f"cannot write {path}: it is the original; choose another folder")
    if not overwrite and os.path.lexists(path) and (objection := record.objection(path)):
        raise InTheWayError(f"{path} {objection}")


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except FileExistsError as error:
        raise OutputError(f"cannot write {path}: {error.filename} is not a folder") from error
    except OSError as error:
        raise OutputError(f"cannot write {path}: {error.strerror}") from error
