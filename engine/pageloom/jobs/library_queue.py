"""Feeds the library's waiting entries to the pool, and keeps their states. It outlasts the program."""

import time
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Protocol

from pageloom.errors import (
    CancelledError,
    ModelError,
    OutputError,
    PasswordError,
    UsageError,
    WorkerError,
    message_of,
)
from pageloom.export_options import ExportOptions
from pageloom.jobs.batch import Report, submit
from pageloom.jobs.entry_requests import leaves_models, next_request
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.outcomes import Outcome
from pageloom.jobs.pool import Pool
from pageloom.jobs.questions import Postponed, Progress
from pageloom.jobs.queue import Ended, Ticket
from pageloom.jobs.request import Models
from pageloom.library.database import writing
from pageloom.library.documents import erase_leftovers
from pageloom.library.entries import Entries
from pageloom.library.entry import UNFINISHED, Due, Entry, State, Writes
from pageloom.messages import Code


class Observer(Protocol):
    def later(self, call: Callable[[], None]) -> None:
        """Called in any thread, to have `call` made in the one that owns the queue."""

    def entries_changed(self, entries: Sequence[int]) -> None: ...

    def entry_ended(self, entry: int, needs_password: bool) -> None: ...

    def list_changed(self) -> None:
        """Entries have come or gone."""


class Settings(Protocol):
    """The user's, as they are at the moment."""

    @property
    def models(self) -> Models: ...

    @property
    def options(self) -> ExportOptions: ...


@dataclass
class _Run:
    ticket: Ticket
    wishes: object  # what was to be written when it began
    leaves_models: bool = False  # for a second look, so that the built-in result comes at once
    is_second_look: bool = False
    is_postponed: bool = False
    first: tuple[float, int] | None = None  # the time of the first report, and the pages done by then
    seconds_left: float | None = None
    sequels: list[Callable[[], None]] = field(default_factory=list)  # once its worker has let go of it


def can_cancel(entry: Entry) -> bool:
    state = entry.queue.state
    return state in UNFINISHED or entry.awaits_models or (state is State.FAILED and entry.reading is not None)


def _wishes(entry: Entry) -> object:
    return entry.auto_export, entry.queue.writes, entry.allows_unprotected


class LibraryQueue:
    def __init__(self, entries: Entries, pool: Pool, settings: Settings, observer: Observer) -> None:
        self.entries, self._pool, self._settings, self._observer = entries, pool, settings, observer
        self.passwords: dict[int, str] = {}  # in memory only
        self.outcomes: dict[int, Outcome] = {}  # the latest of each, since the program was started
        self._runs: dict[int, _Run] = {}
        self._held: set[int] = set()
        for entry in entries.in_state(State.READING):  # when the program was last closed
            entries.set_state(entry.id, State.QUEUED)
        self._census = entries.census()

    def seconds_left(self, entry: int) -> float | None:
        return self._runs[entry].seconds_left if entry in self._runs else None

    def is_under_way(self, entry: int) -> bool:
        return entry in self._runs

    def pause(self, entries: Iterable[Entry]) -> None:
        going = [entry for entry in entries if entry.queue.state in (State.QUEUED, State.READING)]
        self._change(going, lambda entry: State.PAUSED)

    def resume(self, entries: Iterable[Entry]) -> None:
        self._change([e for e in entries if e.queue.state is State.PAUSED], lambda entry: State.QUEUED)

    def cancel(self, entries: Iterable[Entry]) -> None:
        """One that was being read again keeps the reading that it had."""

        def step(entry: Entry) -> State:
            if entry.reading is None:
                return State.CANCELLED
            self.entries.set_due(entry.id, Due.NOTHING, None)
            self.entries.set_writes(entry.id, Writes.NOTHING)
            if entry.queue.state in (State.FAILED, State.LOCKED):
                self.entries.set_error(entry.id, None)
            return State.DONE

        self._change(list(filter(can_cancel, entries)), step)

    def retry(self, entries: Iterable[Entry]) -> None:
        """Sound pages stay if the reader is the same. All else is read again."""

        def step(entry: Entry) -> State:
            if entry.queue.state is State.DONE:
                self.entries.set_due(entry.id, Due.GAPS, entry.queue.reader)
            return State.QUEUED

        self._change(list(entries), step)

    def read_again(self, entries: Iterable[Entry], reader: str) -> None:
        def step(entry: Entry) -> State:
            self.entries.set_due(entry.id, Due.EVERYTHING, reader)
            return State.QUEUED

        self._change([entry for entry in entries if entry.has_pages], step)

    def update(self, entries: Iterable[Entry]) -> None:
        """Write again the files that are stale or gone, and those that are no longer withheld."""

        def step(entry: Entry) -> State:
            if entry.queue.writes is Writes.NOTHING:
                self.entries.set_writes(entry.id, Writes.UPDATE)
            return State.QUEUED

        self._change([e for e in entries if e.reading and e.queue.state not in UNFINISHED], step)

    def unlock(self, entry: int, password: str) -> None:
        self.passwords[entry] = password
        if (found := self.entries.find(entry)) and found.queue.state is State.LOCKED:
            self._change([found], lambda entry: State.QUEUED)

    def withdraw(self, entries: Sequence[int], then: Callable[[], None]) -> None:
        """Stop all work on entries that are about to be removed."""
        self._held.update(entries)
        running = {entry for entry in entries if entry in self._runs}

        def let_go(entry: int) -> None:
            running.remove(entry)
            if not running:
                then()

        for entry in entries:
            self.passwords.pop(entry, None)
        if not running:
            then()
        for entry in list(running):
            self._runs[entry].sequels.append(partial(let_go, entry))
            self._pool.queue.cancel(self._runs[entry].ticket)

    def _change(self, entries: Sequence[Entry], step: Callable[[Entry], State]) -> None:
        with writing(self.entries.db):
            for entry in entries:
                self.entries.set_state(entry.id, step(entry))
        for entry in entries:
            if entry.id in self._runs:
                self._runs[entry.id].sequels.append(partial(self._erase_abandoned, entry))
                self._pool.queue.cancel(self._runs[entry.id].ticket)
            elif entry.queue.pending:
                self._erase_abandoned(entry)
        self._observer.entries_changed([entry.id for entry in entries])
        self.advance()

    def _erase_abandoned(self, entry: Entry) -> None:
        if entry.sha256:
            erase_leftovers(self.entries.db, entry.sha256)

    def catch_up(self) -> None:
        """With what others have done to the library: a command, a second start, or another thread."""
        before, self._census = self._census, self.entries.census()
        if before.keys() != self._census.keys():
            self._observer.list_changed()
        self._observer.entries_changed([n for n, now in self._census.items() if before.get(n, now) != now])
        self.advance()

    def advance(self) -> None:
        """One more than there are workers, so that none waits for this thread. Second looks give way."""
        most = self._pool.size + 1 + len(self._runs) + len(self._held)
        waiting = self.entries.in_state(State.QUEUED, most)
        if waiting or not all(run.is_second_look for run in self._runs.values()):
            for run in [run for run in self._runs.values() if run.is_second_look]:
                self._pool.queue.cancel(run.ticket)
        else:
            waiting = self.entries.awaiting_models(most)
        room = self._pool.size + 1 - sum(not run.is_postponed for run in self._runs.values())
        for entry in [e for e in waiting if e.id not in self._runs and e.id not in self._held][
            : max(room, 0)
        ]:
            self._start(entry)

    def _start(self, entry: Entry) -> None:
        models, password = self._settings.models, self.passwords.get(entry.id)
        job = Job.for_entry(entry, Path(), from_pages=bool(entry.queue.reader))
        request = next_request(entry, models, self._settings.options, password)
        ticket = submit(self._pool, job, request, partial(self._hear, entry.id))
        self._runs[entry.id] = _Run(ticket, _wishes(entry), leaves_models(entry, models), entry.awaits_models)

    def _hear(self, entry: int, report: Report) -> None:
        self._observer.later(partial(self._take_report, entry, report))

    def _take_report(self, entry: int, report: Report) -> None:
        run = self._runs[entry]
        if isinstance(report, Ended):
            del self._runs[entry]
            if entry in self._census:  # or going straight back to the old reading would look like no change
                self._census[entry] = (State.READING, None)
            outcome, error = report.result, report.error
            if run.is_second_look:
                self._end_second_look(entry, run, error)
                return
            if isinstance(outcome, Outcome):
                self.outcomes[entry] = outcome
                error = OutputError(outcome.reason) if outcome.lacks_format and outcome.reason else None
            self._end(entry, run, error)
            return
        run.is_postponed = isinstance(report, Postponed)
        if run.is_postponed:
            run.first = run.seconds_left = None
            self.advance()
        elif isinstance(report, Progress):
            now = time.monotonic()
            since, before = run.first = run.first or (now, report.done)
            if report.done > before:
                run.seconds_left = (now - since) / (report.done - before) * (report.total - report.done)
        elif not (run.sequels or run.is_second_look):
            self.entries.set_state(entry, State.READING)
        self._observer.entries_changed([entry])

    def _end(self, entry: int, run: _Run, error: Exception | None) -> None:
        """One that was stopped keeps the state that it was given then, even if it got to its end."""
        for sequel in run.sequels:
            sequel()
        is_locked = isinstance(error, PasswordError)
        if not run.sequels and not isinstance(error, CancelledError):
            with writing(self.entries.db):
                has_ended = (found := self.entries.find(entry)) and self._settle(found, run, error)
                if entry in self._census and (found := self.entries.find(entry)):  # it is told below
                    self._census[entry] = (found.queue.state, found.reading.id if found.reading else None)
            self._observer.entries_changed([entry])
            if has_ended:
                self._observer.entry_ended(entry, is_locked)
        self.advance()

    def _end_second_look(self, entry: int, run: _Run, error: Exception | None) -> None:
        """The document is usable without it, so only the failure of a model is worth the user's attention."""
        for sequel in run.sequels:
            sequel()
        found = self.entries.find(entry)
        if found and found.awaits_models and error and not isinstance(error, CancelledError):
            with writing(self.entries.db):
                self.entries.set_due(entry, Due.NOTHING, None)
                if isinstance(error, ModelError | UsageError | WorkerError):
                    self.entries.set_error(entry, Code.SECOND_LOOK_FAILED(cause=message_of(error)))
            self._erase_abandoned(found)
        self._observer.entries_changed([entry])
        self.advance()

    def _settle(self, entry: Entry, run: _Run, error: Exception | None) -> bool:
        """False if it needs another turn, since other files were asked for while it was read."""
        if run.leaves_models and entry.reading:
            self.entries.set_due(entry.id, Due.MODELS, None)
        if _wishes(entry) != run.wishes:
            self.entries.set_state(entry.id, State.QUEUED)
            return False
        if error:
            self.entries.set_state(
                entry.id, State.LOCKED if isinstance(error, PasswordError) else State.FAILED
            )
            self.entries.set_error(entry.id, message_of(error))
        else:
            self.entries.set_state(entry.id, State.DONE)
            self.entries.set_writes(entry.id, Writes.NOTHING)
        return True
