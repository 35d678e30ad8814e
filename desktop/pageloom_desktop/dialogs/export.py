"""Exports documents of the library, one after another, in a worker."""

from collections import deque
from collections.abc import Callable, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from threading import Event

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QCheckBox, QProgressBar, QWidget

from pageloom.errors import InTheWayError, NothingToWriteError, PasswordError, message_of
from pageloom.jobs.batch import conversion
from pageloom.jobs.files.inputs import Job, kept_apart
from pageloom.jobs.outcomes import Outcome, Status
from pageloom.jobs.request import PATIENCE, Request
from pageloom.jobs.workers import Deferred
from pageloom.library.entry import Entry
from pageloom.messages import Message
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.dialogs.delivery import DeliveryForm
from pageloom_desktop.dialogs.originals import ask_password
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import configured, confirm
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.words import sentence

_ONE_WORKBOOK = "export/one_workbook"
_MOST_LISTED = 6  # files in the way


class ExportDialog(Dialog):
    exported = Signal(object)  # the outcomes

    def __init__(self, parent: QWidget, workspace: Workspace, entries: Sequence[Entry]) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Export"), self.tr("Export"))
        self._workspace, self._entries = workspace, entries
        self._waiting: deque[tuple[Entry, Job]] = deque()
        self._blocked: list[tuple[Entry, Job, Message]] = []
        self._outcomes: list[Outcome] = []
        self._request, self._cancel = Request(), Event()
        self.form = DeliveryForm(workspace.preferences.delivery())
        self.one_workbook = configured(
            QCheckBox(self.tr("Gather the tables of all in one workbook")),
            checked=bool(workspace.preferences.text(_ONE_WORKBOOK)),
        )
        self.form.add_option("xlsx", self.one_workbook)
        self.one_workbook.setVisible(len(entries) > 1)
        self.setTabOrder(self.form.pdf_a, self.one_workbook)
        self._workbook: Path | None = None  # while it is still to be written
        self._progress = configured(
            QProgressBar(textVisible=False), visible=False, accessibleName=self.tr("Progress")
        )
        what = entries[0].name if len(entries) == 1 else self.tr("%n document(s)", "", len(entries))
        self.fill(
            label(what, "title", True),
            label(self.tr("Every format includes your corrections."), "muted"),
            self.form,
            self._progress,
        )

    def accept(self) -> None:
        if self.object_to(self.form.problem) or not self.form.isEnabled():
            return
        delivery, is_single = self.form.delivery, len(self._entries) == 1
        self._workspace.preferences.set_delivery(delivery)
        jobs = (
            Job.for_entry(e, delivery.folder, Path(e.place.name) if is_single else None)
            for e in self._entries
        )
        self._waiting.extend(zip(self._entries, kept_apart(list(jobs)), strict=True))
        formats = delivery.formats
        if not is_single:
            self._workspace.preferences.store(_ONE_WORKBOOK, "yes" * self.one_workbook.isChecked())
            if self.one_workbook.isChecked() and "xlsx" in formats:
                self._workbook = delivery.folder / (self.tr("All tables") + ".xlsx")
                formats = tuple(name for name in formats if name != "xlsx")
        self._request = Request(
            formats=formats, reads=False, options=delivery.options, gathers=bool(self._workbook)
        )
        self.form.setEnabled(False)
        self.main_button.setEnabled(False)
        self._progress.setRange(0, 0 if is_single else len(self._entries))
        self._progress.show()
        self._next()

    def reject(self) -> None:
        self._cancel.set()
        self._waiting.clear()
        super().reject()

    def _next(self) -> None:
        self._progress.setValue(len(self._outcomes))
        if self._waiting:
            entry, job = self._waiting[0]
            request = replace(self._request, password=self._workspace.queue.passwords.get(entry.id))
            self._cancel = self._workspace.worker.send(
                self, conversion(job, request), self._record, self._failed, patience=PATIENCE
            )
        elif self._blocked:
            self._ask_to_replace([reason for *_, reason in self._blocked], self._replace, self._leave_blocked)
        elif self._workbook and self.isVisible():
            self._gather(self._workbook, overwrite=False)
        elif self.isVisible():
            self.exported.emit(self._outcomes)
            super().accept()

    def _ask_to_replace(
        self, reasons: Sequence[Message], agreed: Callable[[], object], refused: Callable[[], object]
    ) -> None:
        listed = "\n".join(map(sentence, reasons[:_MOST_LISTED])) + "\n…" * (len(reasons) > _MOST_LISTED)
        question = self.tr("Some files are in the way. Replace them?")
        confirm(self, f"{question}\n\n{listed}", self.tr("Replace"), agreed, refused)

    def _gather(self, path: Path, overwrite: bool) -> None:
        def ended(outcomes: list[Outcome]) -> None:
            self._outcomes, self._workbook = outcomes, None
            self._next()

        def written(workbook: Path) -> None:
            ended([replace(o, outputs=(*o.outputs, workbook)) if o.contents else o for o in self._outcomes])

        def failed(error: Exception) -> None:
            give_up = partial(ended, [*self._outcomes, Outcome(path, Status.FAILED, message_of(error))])
            if isinstance(error, InTheWayError):
                self._ask_to_replace([error.message], partial(self._gather, path, overwrite=True), give_up)
            elif isinstance(error, NothingToWriteError):
                ended([outcome.noting_formats(error.message) for outcome in self._outcomes])
            else:
                give_up()

        places = {entry.path: index for index, entry in enumerate(self._entries)}
        in_order = sorted(self._outcomes, key=lambda outcome: places.get(outcome.source, len(places)))
        work = partial(Deferred("pageloom.jobs.gathering.gather"), in_order, path, overwrite)
        self._cancel = self._workspace.worker.send(self, work, written, failed, patience=PATIENCE)

    def _record(self, outcome: Outcome) -> None:
        if self._waiting:
            self._waiting.popleft()
            self._outcomes.append(outcome)
            self._next()

    def _failed(self, error: Exception) -> None:
        if not self._waiting:
            return
        entry = self._waiting[0][0]
        give_up = partial(self._record, Outcome(entry.path, Status.FAILED, message_of(error)))
        if isinstance(error, PasswordError):
            was_wrong = entry.id in self._workspace.queue.passwords
            ask_password(self, entry, partial(self._unlock, entry.id), was_wrong).rejected.connect(give_up)
        elif isinstance(error, InTheWayError):
            self._blocked.append((*self._waiting.popleft(), error.message))
            self._next()
        else:
            give_up()

    def _unlock(self, entry: int, password: str) -> None:
        self._workspace.queue.unlock(entry, password)
        self._next()

    def _replace(self) -> None:
        self._request = replace(self._request, overwrite=True)
        self._waiting.extend((entry, job) for entry, job, _ in self._blocked)
        self._blocked.clear()
        self._next()

    def _leave_blocked(self) -> None:
        self._outcomes += [Outcome(entry.path, Status.FAILED, reason) for entry, _, reason in self._blocked]
        self._blocked.clear()
        self._next()
