"""Pairs each input file with the place of its outputs."""

import os
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path

from pageloom.export.formats import FORMATS, PICTURE_FOLDER_SUFFIX, output_paths
from pageloom.sources.source import SUFFIXES


@dataclass(frozen=True)
class Job:
    source: Path
    base: Path  # the output folder and the stem
    problem: str | None = None  # why it cannot be run


def plan(inputs: Sequence[Path], output: Path) -> list[Job]:
    """Folders are mirrored. No two files get one name, even where the file system ignores case."""
    found = [
        job
        for path in inputs
        for job in (_in_folder(path, output) if path.is_dir() else [Job(path, output / path.stem)])
    ]
    jobs = list({os.path.realpath(job.source.parent) + "/" + job.source.name: job for job in found}.values())
    wanted = Counter(_key(job.base) for job in jobs)
    taken = {key for key, count in wanted.items() if count == 1}
    planned = []
    for job in jobs:
        if wanted[_key(job.base)] > 1:
            base, copy = job.base.with_name(job.source.name), 1
            while _key(base) in taken:
                copy += 1
                base = job.base.with_name(f"{job.source.name}-{copy}")
            taken.add(_key(base))
            job = replace(job, base=base)
        planned.append(job)
    return planned


def _key(base: Path) -> str:
    return unicodedata.normalize("NFC", str(base)).casefold()


def _in_folder(folder: Path, output: Path) -> Iterator[Job]:
    errors: list[OSError] = []
    count = 0
    for parent, folders, names in os.walk(folder, onerror=errors.append):
        here = Path(parent)
        folders[:] = sorted(name for name in folders if not _holds_outputs(here / name, output))
        for name in sorted(names):
            if Path(name).suffix.lower() in SUFFIXES and not name.startswith(("._", "~$")):
                count += 1
                yield Job(here / name, output / here.relative_to(folder) / Path(name).stem)
    for error in errors:
        yield Job(
            Path(error.filename), output / Path(error.filename).name, f"cannot be listed: {error.strerror}"
        )
    if not count and not errors:
        yield Job(folder, output / folder.name, "the folder holds no PDF or image")


def _holds_outputs(folder: Path, output: Path) -> bool:
    stem = folder.name.removesuffix(PICTURE_FOLDER_SUFFIX)
    has_owner = stem != folder.name and any(
        path.exists() for path in output_paths(folder.with_name(stem or "_"), list(FORMATS))
    )
    return has_owner or folder.resolve() == output.resolve()
