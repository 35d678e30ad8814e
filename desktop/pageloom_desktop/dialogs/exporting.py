"""Exports documents of the library, one after another, in a worker, and asks what must be asked."""

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import QObject, Signal
from PySide6.QtWidgets import QWidget

from pageloom.errors import InTheWayError, NothingToWriteError, PasswordError, message_of
from pageloom.jobs.batch import conversion
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.outcomes import Outcome, Status
from pageloom.jobs.request import PATIENCE, Clash, Request
from pageloom.jobs.workers import Deferred
from pageloom.library.entry import Entry
from pageloom.messages import Code
from pageloom_desktop.dialogs.clashes import ask_about_clashes
from pageloom_desktop.dialogs.originals import ask_password
from pageloom_desktop.services.workspace import Workspace


@dataclass
class Task:
    entry: Entry
    request: Request | None  # None if there is nothing to write
    outcome: Outcome | None = None


class Exporting(QObject):
    progressed = Signal(int)  # documents done
    ended = Signal(object)  # the outcomes

    def __init__(
        self, dialog: QWidget, workspace: Workspace, tasks: Sequence[Task], workbook: Path | None
    ) -> None:
        super().__init__(dialog)
        self._dialog, self._workspace, self._tasks, self._workbook = dialog, workspace, tasks, workbook
        self._waiting = deque(task for task in tasks if task.request)
        self._cancel, self._is_stopped = Event(), False
        self._workbook_failures: list[Outcome] = []

    def stop(self) -> None:
        self._is_stopped = True
        self._cancel.set()

    @property
    def _outcomes(self) -> list[Outcome]:
        return [task.outcome for task in self._tasks if task.outcome]

    def advance(self) -> None:
        if self._is_stopped:
            return
        self.progressed.emit(len(self._tasks) - len(self._waiting))
        if self._waiting:
            entry, request = self._waiting[0].entry, self._waiting[0].request
            assert request
            request = replace(request, password=self._workspace.queue.passwords.get(entry.id))
            work = conversion(Job.for_entry(entry, Path()), request)
            self._cancel = self._workspace.worker.send(
                self, work, self._record, self._failed, patience=PATIENCE
            )
        elif reasons := [reason for outcome in self._outcomes for _, reason in outcome.blocked]:
            ask_about_clashes(self._dialog, reasons, self._settle_clashes)
        elif self._workbook:
            self._gather(Clash.ASK)
        else:
            self.ended.emit(self._outcomes + self._workbook_failures)

    def _record(self, outcome: Outcome) -> None:
        task = self._waiting.popleft()
        task.outcome = task.outcome.followed_by(outcome) if task.outcome else outcome
        self._workspace.filing.changed.emit(task.entry.id)
        self.advance()

    def _failed(self, error: Exception) -> None:
        if self._is_stopped:
            return
        task = self._waiting[0]
        if isinstance(error, PasswordError):
            was_wrong = task.entry.id in self._workspace.queue.passwords
            prompt = ask_password(self._dialog, task.entry, partial(self._unlock, task.entry), was_wrong)
            prompt.rejected.connect(partial(self._do_without_copy, task, error))
        else:
            self._record(Outcome(task.entry.path, Status.FAILED).without_format(message_of(error)))

    def _unlock(self, entry: Entry, password: str) -> None:
        self._workspace.queue.unlock(entry.id, password)
        self.advance()

    def _do_without_copy(self, task: Task, error: PasswordError) -> None:
        """Only the PDF copy needs the password."""
        assert task.request
        failure = Outcome(task.entry.path, Status.FAILED).without_format(error.message)
        others = tuple(output for output in task.request.outputs if output.format != "pdf")
        if others or task.request.gathers:
            task.request = replace(task.request, outputs=others)
            task.outcome = task.outcome.followed_by(failure) if task.outcome else failure
            self.advance()
        else:
            self._record(failure)

    def _settle_clashes(self, answer: Clash | None) -> None:
        for task in self._tasks:
            if task.request and task.outcome and (blocked := task.outcome.blocked):
                task.outcome = replace(task.outcome, blocked=())
                if answer:
                    outputs = tuple(output for output, _ in blocked)
                    task.request = replace(task.request, outputs=outputs, clash=answer, gathers=False)
                    self._waiting.append(task)
                else:
                    task.outcome = task.outcome.noting_formats(
                        *(Code.LEFT_ALONE(cause=r) for _, r in blocked)
                    )
        self.advance()

    def _gather(self, clash: Clash | None) -> None:
        if clash is None:
            self._gathered(None)
            return
        work = partial(
            Deferred("pageloom.jobs.gathering.gather_chosen"), self._outcomes, self._workbook, clash
        )
        self._cancel = self._workspace.worker.send(
            self, work, self._gathered, self._not_gathered, patience=PATIENCE
        )

    def _gathered(self, workbook: Path | None) -> None:
        for task in self._tasks:
            if workbook and task.outcome and task.outcome.contents:
                task.outcome = replace(task.outcome, outputs=(*task.outcome.outputs, workbook))
        self._workbook = None
        self.advance()

    def _not_gathered(self, error: Exception) -> None:
        assert self._workbook
        if isinstance(error, InTheWayError):
            ask_about_clashes(self._dialog, [error.message], self._gather)
            return
        if isinstance(error, NothingToWriteError):
            for task in self._tasks:
                task.outcome = task.outcome and task.outcome.noting_formats(error.message)
        else:
            self._workbook_failures.append(Outcome(self._workbook, Status.FAILED, message_of(error)))
        self._gathered(None)
