"""Puts files into the library's queue."""

import time
from collections.abc import Sequence
from dataclasses import dataclass, field

from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.files.naming import due_outputs
from pageloom.jobs.outcomes import Outcome
from pageloom.library.database import writing
from pageloom.library.entries import Entries
from pageloom.library.entry import UNFINISHED, AutoExport, Due, Entry, State, Writes
from pageloom.sources.files import full_path


@dataclass
class Intake:
    entries: list[int] = field(default_factory=list)
    passed_over: list[Outcome] = field(default_factory=list)


def enqueue(
    entries: Entries,
    jobs: Sequence[Job],
    formats: Sequence[str] = (),
    only_new: bool = False,
    options: ExportOptions = USUAL_OPTIONS,
) -> Intake:
    """With `formats`, each is exported once it is read. A file that is there already is not added twice."""
    intake, now = Intake(), time.time()
    for job in jobs:
        if passed_over := job.passed_over:
            intake.passed_over.append(passed_over)
            continue
        export = AutoExport(job.base.absolute(), tuple(formats), options) if formats else None
        path, result = full_path(job.source), job.result and full_path(job.result)
        with writing(entries.db):
            known = entries.for_file(path, result)
            number = known.id if known else entries.add(path, job.place, result, added=now)
            is_asked_for = not (known and only_new and known.auto_export == export)
            if export and is_asked_for:
                entries.set_auto_export(number, export)
                entries.set_writes(number, Writes.EXPORT)
            if known and len(job.place.parts) > len(known.place.parts):
                entries.set_place(number, job.place)
            if known and is_asked_for:
                _queue_again(entries, entries.get(number), export is not None)
        intake.entries.append(number)
    return intake


def _queue_again(entries: Entries, entry: Entry, exports: bool) -> None:
    state, had_outage = entry.queue.state, entry.reading and entry.reading.had_outage
    if state in UNFINISHED:
        return
    if state is State.DONE and had_outage:
        entries.set_due(entry.id, Due.GAPS, entry.queue.reader)
    if state is State.DONE and not had_outage and not (exports and due_outputs(entry)):
        exports = False
    else:
        entries.set_state(entry.id, State.QUEUED)
    if not exports:
        entries.set_writes(entry.id, Writes.NOTHING)
