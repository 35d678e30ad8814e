"""Hands jobs to the pool, and reports on each in the caller's terms."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path
from queue import Empty, SimpleQueue
from threading import Event

from pageloom.document.model.tree import Origin
from pageloom.errors import HangError, InTheWayError, LibraryError, WorkerError, message_of
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.files.publish import publish
from pageloom.jobs.model_host import ModelAccess
from pageloom.jobs.outcomes import Outcome, Status, report_csv
from pageloom.jobs.pool import Pool
from pageloom.jobs.questions import Generate, Opening, Postponed, Progress, WhichModels, Work
from pageloom.jobs.queue import Ended, Started, Ticket
from pageloom.jobs.request import Request
from pageloom.jobs.workers import Deferred
from pageloom.library.conversions import Conversion
from pageloom.library.database import open_library
from pageloom.library.documents import erase_leftovers
from pageloom.library.outputs import OutputRecord
from pageloom.messages import Code

Report = Started | Progress | Postponed | Ended


def conversion(job: Job, request: Request) -> Work[Outcome]:
    """Under the queue, it may instead end in Postponed."""
    return partial(Deferred("pageloom.jobs.tasks.convert"), job, request)


def submit(pool: Pool, job: Job, request: Request, report: Callable[[Report], object]) -> Ticket:
    """`report` is called in the pool's threads."""
    cancel, opened = Event(), list[Opening]()
    models = ModelAccess(pool.host, request.models, request.timeout, cancel)

    def listen(event: object) -> object:
        if isinstance(event, Generate) and not models.has_turn(event.role, ticket.turn):
            return None
        if isinstance(event, WhichModels | Generate):
            return models.answer(event)
        if isinstance(event, Opening):
            opened.append(event)
        elif isinstance(event, Report):
            if isinstance(event, Ended) and isinstance(event.error, WorkerError) and opened:
                _clean_up(opened[0], request.timeout if isinstance(event.error, HangError) else None)
            report(event)
        return None

    key = job.entry or job.source
    ticket = Ticket(conversion(job, request), listen, key, _size(job.source), request.timeout, cancel)
    pool.queue.add(ticket)
    return ticket


def _size(path: Path) -> int:
    with suppress(OSError):  # the worker will say why
        return path.stat().st_size
    return 0


def _clean_up(opening: Opening, hung_after: float | None) -> None:
    """For a worker that was lost. A library that fails here must not hide the first failure."""
    with suppress(LibraryError), open_library() as db:
        erase_leftovers(db, opening.sha256)
        if hung_after:  # or every later run would wait as long for it
            opening.record.remember(db, Conversion(hung_after=hung_after))


class Batch:
    """Jobs that share one request, with their progress and outcomes brought to the caller's thread."""

    def __init__(self, pool: Pool, request: Request) -> None:
        """Raises UsageError if a model that was asked for cannot be used."""
        self._pool, self._request, self.unfinished = pool, request, 0
        self.under_way: dict[Job, Progress] = {}  # oldest first
        self._reports: SimpleQueue[tuple[Job, Report]] = SimpleQueue()
        if request.reads:
            pool.host.select(request.models)

    def add(self, job: Job) -> None:
        self.unfinished += 1
        if passed_over := job.passed_over:
            self._reports.put((job, Ended(passed_over)))
        else:
            submit(self._pool, job, self._request, lambda report: self._reports.put((job, report)))

    def wait(self, seconds: float) -> tuple[Job, Outcome] | None:
        """For the next report. Returns the job that has ended, if that is what it says."""
        try:
            job, report = self._reports.get(timeout=seconds)
        except Empty:
            return None
        if isinstance(report, Progress):
            self.under_way[job] = report
        elif isinstance(report, Postponed):
            self.under_way.pop(job, None)
        if not isinstance(report, Ended):
            return None
        self.unfinished -= 1
        self.under_way.pop(job, None)
        return job, _outcome(job, report)


def _outcome(job: Job, ended: Ended) -> Outcome:
    if ended.error is None:
        assert isinstance(ended.result, Outcome)
        return ended.result
    reason = message_of(ended.error)
    is_in_the_way = isinstance(ended.error, InTheWayError)
    return Outcome(job.source, Status.FAILED, Code.USE_OVERWRITE(cause=reason) if is_in_the_way else reason)


def write_report(outcomes: Sequence[Outcome], path: Path) -> None:
    with open_library() as db:
        publish({path: report_csv(outcomes)}, OutputRecord(db, Origin(Path(), "")), overwrite=True)
