"""Pairs each input file with the place of its outputs."""

import os
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Self

from pageloom.errors import UsageError
from pageloom.export.formats import FORMATS, PICTURE_FOLDER_SUFFIX, output_paths
from pageloom.jobs.outcomes import REPORT_NAME, Outcome, Status
from pageloom.library.entry import Entry
from pageloom.messages import Code, Message
from pageloom.platform_files import as_typed, reachable, real_path, usable_name
from pageloom.sources.files import SUFFIXES, full_path, is_folder

NO_INPUTS = Code.FOLDER_EMPTY()

_RESULT_ENDING = re.compile(r"_(?:middle|model|content_list|(?:\d+_)?res)$")
_OUR_ENDINGS = (
    *(each.suffix for each in FORMATS.values() if each.suffix not in SUFFIXES),
    REPORT_NAME,
    ".part",
)


@dataclass(frozen=True)
class Job:
    source: Path
    output: Path
    place: Path  # below the output folder, with the stem
    problem: Message | None = None  # why it fails without being tried
    skip_reason: Message | None = None  # why it is skipped
    result: Path | None = None  # another tool's, to import
    entry: int | None = None  # the library's document, where that is what is meant

    @classmethod
    def of(cls, path: Path, output: Path | None = None) -> Self:
        return cls(path, output or Path(), Path(path.stem))

    @classmethod
    def for_entry(
        cls, entry: Entry, output: Path, place: Path | None = None, from_pages: bool = False
    ) -> Self:
        """`from_pages` has one that was imported read from its original instead."""
        result = None if from_pages and entry.has_pages else entry.result
        return cls(entry.path, output, place or entry.place, result=result, entry=entry.id)

    @property
    def passed_over(self) -> Outcome | None:
        reason = self.problem or self.skip_reason
        return (
            Outcome(self.source, Status.FAILED if self.problem else Status.SKIPPED, reason)
            if reason
            else None
        )

    @property
    def base(self) -> Path:
        return self.output / self.place


def plan(inputs: Sequence[Path], output: Path | None) -> list[Job]:
    """Folders are mirrored, and every file in them has a job, if only to be skipped."""
    found = [
        job
        for path in inputs
        for job in (_in_folder(path, output) if is_folder(path) else [Job.of(path, output)])
    ]
    return kept_apart(list({full_path(job.source): job for job in found}.values()))


def import_job(result: Path, original: Path | None, output: Path | None) -> Job:
    stem = original.stem if original else _RESULT_ENDING.sub("", result.stem) or result.stem
    return Job(original or result, output or Path(), usable_name(Path(stem)), result=result)


def check_folders(inputs: Sequence[Path], output: Path, formats: Sequence[str]) -> None:
    if "pdf" in formats and any(real_path(path) == real_path(output) for path in inputs):
        raise UsageError(Code.COPIES_AMONG_ORIGINALS())


def kept_apart(jobs: Sequence[Job]) -> list[Job]:
    """No two files get one name, even where the file system ignores case."""
    jobs = [replace(job, place=usable_name(job.place)) for job in jobs]
    wanted = Counter(_key(job.base) for job in jobs if not job.skip_reason)
    taken = {key for key, count in wanted.items() if count == 1}
    planned = []
    for job in jobs:
        if wanted[_key(job.base)] > 1 and not job.skip_reason:
            place, copy = job.place.parent / usable_name(Path(job.source.name)), 1
            while _key(job.output / place) in taken:
                copy += 1
                place = job.place.parent / usable_name(Path(f"{job.source.name}-{copy}"))
            job = replace(job, place=place)
            taken.add(_key(job.base))
        planned.append(job)
    return planned


def _key(place: Path) -> str:
    return unicodedata.normalize("NFC", str(place)).casefold()


def _in_folder(folder: Path, output: Path | None) -> list[Job]:
    errors: list[OSError] = []
    jobs = list(_walk(folder, output, errors))
    problems = [(as_typed(error.filename), Code.FOLDER_UNLISTED(cause=error.strerror)) for error in errors]
    if not errors and all(job.skip_reason for job in jobs):
        problems.append((folder, NO_INPUTS))
    return jobs + [Job(path, output or Path(), Path(path.name), problem) for path, problem in problems]


def _walk(folder: Path, output: Path | None, errors: list[OSError]) -> Iterator[Job]:
    among_outputs = output is not None and real_path(folder) == real_path(output)
    seen = set()
    for parent, folders, names in os.walk(reachable(folder), onerror=errors.append):
        here = folder / Path(parent).relative_to(reachable(folder))
        seen.add(real_path(here))
        folders[:] = sorted(name for name in folders if not _holds_outputs(here / name, output))
        # A junction on Windows is no link to Python, and can make a loop as well.
        links = [n for n in folders if Path(parent, n).is_symlink() or real_path(here / n) in seen]
        folders[:] = [name for name in folders if name not in links]
        for name in sorted(names + links):
            if not (among_outputs and name.endswith(_OUR_ENDINGS)):
                skip_reason = Code.SKIPPED_LINK() if name in links else reason_to_skip(name)
                yield Job(
                    here / name,
                    output or Path(),
                    here.relative_to(folder) / Path(name).stem,
                    skip_reason=skip_reason,
                )


def reason_to_skip(name: str) -> Message | None:
    if name.startswith(("~$", ".~lock.", "._")):
        return Code.SKIPPED_LOCK_FILE()
    return None if Path(name).suffix.lower() in SUFFIXES else Code.SKIPPED_OTHER_FILE()


def _holds_outputs(folder: Path, output: Path | None) -> bool:
    stem = folder.name.removesuffix(PICTURE_FOLDER_SUFFIX)
    owners = output_paths(
        folder.with_name(stem or "_"), [n for n, each in FORMATS.items() if each.links_pictures]
    )
    has_owner = stem != folder.name and any(reachable(path).exists() for path in owners)
    return has_owner or (output is not None and real_path(folder) == real_path(output))
