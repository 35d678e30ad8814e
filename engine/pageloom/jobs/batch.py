"""Converts one file to its outputs. Whatever goes wrong costs only that file."""

import sqlite3
from dataclasses import dataclass

from sqlite_utils import Database

from pageloom.document.findings import Doubt, Finding
from pageloom.errors import InputError, PageloomError
from pageloom.export.formats import output_paths, render_files
from pageloom.jobs import pipeline
from pageloom.jobs.inputs import Job
from pageloom.jobs.options import Options
from pageloom.jobs.publish import check_targets, publish
from pageloom.library.outputs import OutputRecord
from pageloom.sources.source import open_source


@dataclass(frozen=True)
class Outcome:
    pages: int = 0
    findings: tuple[Finding, ...] = ()
    error: str | None = None  # with pages, the outputs were written but are incomplete


def convert_file(
    job: Job, options: Options, db: Database, progress: pipeline.Progress | None = None
) -> Outcome:
    try:
        return _convert(job, options, db, progress)
    except PageloomError as error:
        return Outcome(error=str(error))
    except sqlite3.Error as error:
        return Outcome(error=f"the library cannot be written: {error}")
    except Exception as error:
        return Outcome(error=f"unexpected failure ({type(error).__name__}: {error})")


def _convert(job: Job, options: Options, db: Database, progress: pipeline.Progress | None) -> Outcome:
    if job.problem:
        raise InputError(job.problem)
    source = open_source(job.source, options.password)
    stored, record = pipeline.stored_for(db, source, options), OutputRecord(db, source.origin)
    check_targets(output_paths(job.base, options.formats), record, options.overwrite)
    try:
        document = pipeline.run(source, options, stored, progress)
        publish(render_files(document, job.base, options.formats), record, options.overwrite)
    except Exception:  # but not an interruption, after which the stored pages are resumed
        stored.discard_unless_kept()
        raise
    stored.discard_unless_kept()
    failures = [finding.message for finding in document.findings if finding.kind is Doubt.PAGE_FAILED]
    more = f" {len(failures) - 1} more failed too." if len(failures) > 1 else ""
    return Outcome(len(document.pages), document.findings, failures[0] + more if failures else None)
