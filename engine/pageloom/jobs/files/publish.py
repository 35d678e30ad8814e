"""Puts output files in place without ever destroying one, or leaving one half written."""

import os
import secrets
import stat
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from functools import cache
from itertools import chain, count
from pathlib import Path

import psutil

from pageloom.errors import InTheWayError, OutputError
from pageloom.export.formats import FORMATS, output_paths
from pageloom.library.outputs import OutputRecord
from pageloom.messages import Code
from pageloom.platform_files import as_typed, cause_of, place_new_file, reachable, replace_file

_LONGEST_RANGES = 40  # characters in a name


def free_base(base: Path, record: OutputRecord, overwrite: bool) -> Path:
    """The usual place, or one beside it if that holds the outputs of another document or of other pages."""
    if overwrite or not _is_taken(base, record):
        return base
    stem = f"{base.name}-pages-{record.excerpt[:_LONGEST_RANGES]}" if record.excerpt else base.name
    names = chain([stem], (f"{stem}-{copy}" for copy in count(2)))
    return next(
        free for name in names if not _is_taken(free := base.with_name(name), record, is_invented=True)
    )


def _is_taken(base: Path, record: OutputRecord, is_invented: bool = False) -> bool:
    """A name of our own making also gives way to the user's files."""
    paths = output_paths(base, tuple(FORMATS))
    return any(
        record.belongs_to_another(path)
        or (is_invented and os.path.lexists(reachable(path)) and record.objection(path))
        for path in paths
    )


def check_targets(paths: Sequence[Path], record: OutputRecord, overwrite: bool) -> None:
    """Fail now what would fail after all the pages were read."""
    for path in paths:
        with _writing(path) as target:
            target.parent.mkdir(parents=True, exist_ok=True)
            # Not with tempfile, which on Windows tries a forbidden folder two thousand million times.
            (trial := _part_beside(target)).touch(exist_ok=False)
            _discard(trial)
            _check_replaceable(path, record, overwrite)


def publish(
    files: Mapping[Path, bytes], record: OutputRecord, overwrite: bool, only_new: bool = False
) -> None:
    """Write every file beside its target, and rename them only once all are whole.

    With `only_new`, not even a file of ours is replaced.
    """
    staged: dict[Path, Path] = {}
    modes: dict[Path, int] = {}
    try:
        for path, data in files.items():
            with _writing(path) as target:
                _sweep(target.parent)
                if target.is_file() and target.read_bytes() == data:
                    continue
                _check_replaceable(path, record, overwrite)
                if only_new and os.path.lexists(target):
                    raise InTheWayError(Code.ALREADY_THERE(path=path))
                target.parent.mkdir(parents=True, exist_ok=True)
                staged[path] = _part_beside(target)
                modes[path] = _write_privately(staged[path], data)
        for path, part in staged.items():
            record.announce(path, files[path])
            with _writing(path) as target:
                _set_mode(part, target.stat().st_mode if target.exists() else modes[path])
                if not only_new:
                    replace_file(part, target)
                elif not place_new_file(part, target):
                    raise InTheWayError(Code.ALREADY_THERE(path=path))
            record.confirm(path, files[path])
    finally:
        for part in staged.values():
            _discard(part)


def _part_beside(target: Path) -> Path:
    return target.with_name(f".pageloom-{os.getpid()}-{secrets.token_hex(6)}.part")


def _discard(part: Path) -> None:
    with suppress(OSError):  # a virus scanner may hold it; a later run sweeps it away
        part.unlink()


def _write_privately(part: Path, data: bytes) -> int:
    """Returns the mode that a new file would have had there."""
    with part.open("xb") as file:
        usual = os.fstat(file.fileno()).st_mode
        _set_mode(part, 0o600)
        file.write(data)
        file.flush()
        os.fsync(file.fileno())
    return usual


def _set_mode(path: Path, mode: int) -> None:
    with suppress(OSError):  # memory sticks and some shares have no modes
        path.chmod(stat.S_IMODE(mode) | stat.S_IWUSR)


@cache
def _sweep(folder: Path) -> None:
    """Remove what a process left half written when it was killed."""
    for part in folder.glob(".pageloom-*-*.part"):
        owner = part.name.split("-")[1]
        if owner.isdecimal() and not _is_running(int(owner)):
            _discard(part)


def _is_running(process: int) -> bool:
    try:
        return bool(psutil.Process(process).status() != psutil.STATUS_ZOMBIE)
    except psutil.Error as error:
        return not isinstance(error, psutil.NoSuchProcess)


def _check_replaceable(path: Path, record: OutputRecord, overwrite: bool) -> None:
    target, original = reachable(path), reachable(Path(record.origin.path))
    if target.is_dir():
        raise OutputError(Code.CANNOT_WRITE(path=path, cause=Code.IS_FOLDER()))
    if target.exists() and original.is_file() and target.samefile(original):
        raise OutputError(Code.CANNOT_WRITE(path=path, cause=Code.IS_ORIGINAL()))
    if not overwrite and os.path.lexists(target) and (objection := record.objection(path)):
        raise InTheWayError(objection)


@contextmanager
def _writing(path: Path) -> Iterator[Path]:
    try:
        yield reachable(path)
    except FileExistsError as error:
        raise OutputError(
            Code.CANNOT_WRITE(path=path, cause=Code.NOT_A_FOLDER(path=as_typed(error.filename)))
        ) from error
    except OSError as error:
        raise OutputError(Code.CANNOT_WRITE(path=path, cause=cause_of(error))) from error
