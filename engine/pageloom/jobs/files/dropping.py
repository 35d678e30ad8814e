"""Pairs what the window is given, or exports, with the places of its files."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import chain, count
from pathlib import Path

from sqlite_utils import Database

from pageloom.errors import InputError
from pageloom.jobs.files.inputs import Job, import_job, kept_apart, plan, reason_to_skip
from pageloom.jobs.files.naming import is_tagged
from pageloom.library.entry import Entry
from pageloom.library.outputs import claim_folder, was_written_at, was_written_with
from pageloom.messages import Code
from pageloom.platform_files import real_path, usable_name
from pageloom.sources.files import file_hash, full_path, is_folder


def plan_drop(db: Database, paths: Sequence[Path], destination: Path | None) -> list[Job]:
    """Without a destination, each file's outputs go beside it. A folder keeps its name and shape."""
    if len(paths) == 1 and not is_folder(paths[0]):  # it is meant, whatever its name and whoever wrote it
        return kept_apart([replace(job, skip_reason=None) for job in _jobs_for(db, paths[0], destination)])
    found = {full_path(job.source): job for path in paths for job in _jobs_for(db, path, destination)}
    ours = Code.SKIPPED_OUTPUT()
    return kept_apart([replace(j, skip_reason=ours) if _is_our_output(db, j) else j for j in found.values()])


def _jobs_for(db: Database, path: Path, destination: Path | None) -> list[Job]:
    if is_folder(path):
        folder = real_path(path)
        mirror = _mirror_of(db, folder, destination) if destination else folder
        return [
            replace(job, output=mirror.parent, place=mirror.name / job.place) for job in plan([folder], None)
        ]
    output = destination or full_path(path).parent
    if path.suffix.lower() == ".json":
        return [import_job(path, None, output)]
    return [replace(Job.of(path, output), skip_reason=reason_to_skip(path.name))]


def export_bases(db: Database, entries: Sequence[Entry], destination: Path) -> list[Path]:
    """The folder and stem of each. Those that came in a folder go into one of its name."""
    mirror = cache(lambda folder: _mirror_of(db, folder, destination).name)
    jobs = []
    for entry in entries:
        top, *rest = entry.place.parts
        folder = next((p for p in entry.path.parents[max(len(rest) - 1, 0) :] if p.name), None)
        jobs.append(Job(entry.path, destination, Path(mirror(folder) if rest and folder else top, *rest)))
    return [job.base for job in kept_apart(jobs)]


def _mirror_of(db: Database, folder: Path, destination: Path) -> Path:
    """The folder in `destination` that takes this one's files, and never those of another of its name."""
    name = folder.name or "_"
    names = chain([name, f"{name} ({folder.parent.name or 1})"], (f"{name} ({copy})" for copy in count(2)))
    mirrors = (destination / usable_name(Path(each)) for each in names)
    return next(each for each in mirrors if real_path(each) == folder or claim_folder(db, each, folder))


def _is_our_output(db: Database, job: Job) -> bool:
    """A copy stays ours when it is annotated where it stands, or moved as it is."""
    is_where_written, has_our_name = was_written_at(db, job.source), is_tagged(job.source)
    if job.skip_reason or is_where_written == has_our_name:
        return is_where_written
    try:
        return was_written_with(db, file_hash(job.source))
    except InputError:  # its conversion will say why
        return False
