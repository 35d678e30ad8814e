"""Puts files into the library's queue."""

from collections.abc import Sequence
from dataclasses import dataclass, field

from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.outcomes import Outcome
from pageloom.library.database import writing
from pageloom.library.entries import Entries
from pageloom.library.entry import UNFINISHED, AutoExport, Due, Entry, State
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
    intake = Intake()
    for job in jobs:
        if passed_over := job.passed_over:
            intake.passed_over.append(passed_over)
            continue
        export = AutoExport(job.base.absolute(), tuple(formats), options) if formats else None
        path, result = full_path(job.source), job.result and full_path(job.result)
        with writing(entries.db):
            known = entries.for_file(path, result)
            number = known.id if known else entries.add(path, job.place, result)
            if known and (not only_new or known.auto_export != export):
                _queue_again(entries, known, export is not None)
            if export and not (known and known.auto_export == export):
                entries.set_auto_export(number, export)
        intake.entries.append(number)
    return intake


def _queue_again(entries: Entries, entry: Entry, exports: bool) -> None:
    state, had_outage = entry.queue.state, entry.reading and entry.reading.had_outage
    if state is State.DONE and had_outage:
        entries.set_due(entry.id, Due.GAPS, entry.queue.reader)
    if state not in UNFINISHED and (state is not State.DONE or exports or had_outage):
        entries.set_state(entry.id, State.QUEUED)
