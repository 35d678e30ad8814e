"""The names of a library document's files, which often stand among the user's own."""

import re
from collections.abc import Iterator, Sequence
from itertools import count
from pathlib import Path

from pageloom.export.formats import FORMATS, output_paths
from pageloom.export_options import ExportOptions
from pageloom.library.entry import Entry, Output, OutputState, Writes
from pageloom.platform_files import reachable
from pageloom.sources.files import full_path

# A plain number would pass one scan's file off as the next scan's.
_TAG = re.compile(r" \((converted|searchable)(?: \d+)?\)$")


def planned_outputs(
    original: Path, base: Path, formats: Sequence[str], options: ExportOptions
) -> list[Output]:
    """`base` is the folder and the stem. The PDF copy cannot have that stem beside its original."""
    base = full_path(base)
    is_beside = base.parent == original.parent and base.name.casefold() in (
        original.stem.casefold(),
        original.name.casefold(),
    )
    bases = {"pdf": base.with_name(f"{base.name} (searchable)")} if is_beside else {}
    return [Output(name, output_paths(bases.get(name, base), [name])[0], options) for name in formats]


def due_outputs(entry: Entry) -> list[Output]:
    """What the queue is to write of it. A file that is there and up to date stays, edited or not."""
    if entry.queue.writes is Writes.UPDATE:
        return [Output(old.format, old.path, old.options) for old in entry.outputs if not _stands(entry, old)]
    if entry.queue.writes is Writes.NOTHING or (export := entry.auto_export) is None:
        return []
    due = []
    for new in planned_outputs(entry.path, export.base, export.formats, export.options):
        old = entry.output(new.format)
        if old is None or old.path.parent != new.path.parent:
            due.append(new)
        elif old.options != new.options or not _stands(entry, old):
            due.append(Output(new.format, old.path, new.options))
    return due


def drop_folder(entry: Entry) -> Path | None:
    return full_path(entry.auto_export.base).parent if entry.auto_export else None


def dropped_outputs(entry: Entry) -> list[Output]:
    """Those of a drop that are still there and up to date, which a better reading may replace."""
    folder = drop_folder(entry)
    standing = (old for old in entry.outputs if old.path.parent == folder and _stands(entry, old))
    return [Output(old.format, old.path, old.options) for old in standing]


def _stands(entry: Entry, output: Output) -> bool:
    if entry.will_change or output.is_stale:
        return False
    if output.state is OutputState.WITHHELD:
        return not entry.allows_unprotected
    return output.state is OutputState.EMPTY or is_there(output.path)


def is_there(path: Path) -> bool:
    try:
        return reachable(path).is_file()
    except OSError:
        return False


def base_of(output: Output) -> Path:
    return output.path.with_name(output.path.name.removesuffix(FORMATS[output.format].suffix))


def other_bases(output: Output) -> Iterator[Path]:
    """Those to try in turn when its own is taken."""
    base = base_of(output)
    found = _TAG.search(base.name)
    stem, tag = _TAG.sub("", base.name), found[1] if found else "converted"
    for copy in count(1):
        yield base.with_name(f"{stem} ({tag} {copy})" if copy > 1 else f"{stem} ({tag})")


def is_tagged(path: Path) -> bool:
    return bool(_TAG.search(path.stem))
