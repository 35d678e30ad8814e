"""Tells that a file would come out just as it did last time."""

from collections.abc import Sequence
from pathlib import Path

from sqlite_utils import Database

from pageloom.document.model.edits import Edit
from pageloom.errors import InputError
from pageloom.export.formats import FORMATS, Rendered, output_paths, picture_folder
from pageloom.fingerprint import fingerprint
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.outcomes import Outcome, Status
from pageloom.jobs.request import Request
from pageloom.jobs.tools import Tools
from pageloom.library.conversions import Conversion, ConversionRecord
from pageloom.library.outputs import content_hash
from pageloom.library.records.base import encode
from pageloom.library.records.edits import EditRecord
from pageloom.library.records.findings import MessageRecord
from pageloom.messages import Code
from pageloom.platform_files import reachable
from pageloom.sources.files import file_hash


def record_for(
    job: Job, request: Request, tools: Tools, sha256: str, edits: Sequence[Edit], kept: str | None
) -> ConversionRecord:
    """`kept` is the library's reading of the file, with which the result is compared."""
    code = fingerprint("pageloom.jobs.pipeline", *(FORMATS[name].module for name in request.formats))
    writer = tools.summary_writer.model.identity if tools.summary_writer and request.wants_summaries else ""
    corrections = encode([EditRecord.of(edit) for edit in edits])
    facts = (code, sha256, tools.provenance, writer, request.formats, request.pages, corrections, kept)
    return ConversionRecord(job.source, job.base, content_hash(repr((*facts, request.options)).encode()))


def remember(
    db: Database,
    record: ConversionRecord,
    outcome: Outcome,
    rendered: Rendered,
    ending: str,
    differs: bool,
) -> None:
    files = rendered.files
    hashes = tuple(content_hash(files[path]) for path in outcome.outputs)
    pictures = tuple(path.name for path in files if path not in outcome.outputs)
    conversion = Conversion(
        outcome.pages,
        outcome.findings,
        hashes,
        pictures,
        differs=differs,
        ending=ending,
        formats=tuple(rendered.formats),
        notes=tuple(map(MessageRecord.of, rendered.notes)),
    )
    record.remember(db, conversion)


def unchanged(db: Database, record: ConversionRecord, job: Job, request: Request) -> Outcome | None:
    if (earlier := record.recall(db)) is None:
        return None
    if earlier.hung_after:
        reason = Code.HUNG_BEFORE(cause=Code.NO_PROGRESS(seconds=earlier.hung_after))
        return Outcome(job.source, Status.FAILED, reason) if earlier.hung_after >= request.timeout else None
    if earlier.ending and request.overwrite:  # the usual name is wanted after all
        return None
    base = job.base.with_name(job.base.name + earlier.ending)
    paths, folder = output_paths(base, earlier.formats), base.parent / picture_folder(base.name)
    has_pictures = all(reachable(folder / name).is_file() for name in earlier.pictures)
    if (
        not has_pictures
        or tuple(map(_hash_if_there, paths)) != earlier.files
        or (earlier.differs and request.keep)
    ):
        return None
    outcome = Outcome(
        job.source, Status.SKIPPED, Code.UNCHANGED(), earlier.pages, earlier.findings, tuple(paths)
    )
    outcome = outcome.noting_formats(*(note.value() for note in earlier.notes))
    return outcome.noting(Code.DIFFERS_FROM_LIBRARY()) if earlier.differs else outcome


def _hash_if_there(path: Path) -> str | None:
    try:
        return file_hash(path)
    except InputError:
        return None
