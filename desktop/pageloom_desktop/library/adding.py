"""The ways in which files get into the queue."""

from collections.abc import Callable, Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget
from sqlite_utils import Database

from pageloom.jobs.files.dropping import plan_drop
from pageloom.jobs.files.inputs import Job, import_job, plan
from pageloom.jobs.intake import Intake
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.folder import FolderDialog
from pageloom_desktop.dialogs.importing import ImportDialog
from pageloom_desktop.services.preferences import Delivery, DropChoice
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import action
from pageloom_resources import SAMPLE


class Adding(QObject):
    opened = Signal(int)  # the entry of a file that was to be opened
    added = Signal(object, object)  # an Intake, and any Delivery or DropChoice for it

    def __init__(self, window: QWidget, workspace: Workspace) -> None:
        super().__init__(window)
        self._workspace = workspace
        self.files = action(
            window,
            self.tr("&Add Files…"),
            lambda: pickers.documents(window, self.add),
            QKeySequence.StandardKey.Open,
            icon="add_file",
        )
        self.folder = action(
            window,
            self.tr("Add &Folder…"),
            lambda: pickers.folder(window, lambda path: self.add([path])),
            "Ctrl+Shift+O",
            icon="add_folder",
        )
        self.sample = action(window, self.tr("Try the &Sample"), lambda: self.add([SAMPLE]))
        self.convert = action(
            window,
            self.tr("&Convert or Watch a Folder…"),
            lambda: FolderDialog(window, workspace.preferences, self._convert).open(),
        )
        self.stop_watching = action(window, self.tr("Stop &Watching"), workspace.watcher.stop)
        self.result = action(
            window,
            self.tr("&Import Another Tool's Result…"),
            lambda: ImportDialog(window, self._import).open(),
        )
        workspace.watcher.changed.connect(self._refresh)
        self._refresh()

    def add(self, paths: Sequence[Path]) -> None:
        """With the files that the user has chosen to have written. The sample is in our own folder."""
        if list(paths) == [SAMPLE]:
            self._read(paths, self._report)
        elif paths:
            choice = self._workspace.preferences.drop
            self._start(lambda db: plan_drop(db, paths, choice.folder if choice.formats else None), choice)

    def open(self, paths: Sequence[Path]) -> None:
        """As "Open with" does: nothing is written."""

        def added(intake: Intake) -> None:
            self._report(intake)
            if len(intake.entries) == 1:
                self.opened.emit(intake.entries[0])

        if paths:
            self._read(paths, added)

    def _read(self, paths: Sequence[Path], done: Callable[[Intake], object]) -> None:
        self._workspace.filing.add(lambda db: plan_drop(db, paths, None), done=done)

    def _start(self, find_jobs: Callable[[Database], Sequence[Job]], choice: Delivery | DropChoice) -> None:
        def added(intake: Intake) -> None:
            self._workspace.batches.add(intake.entries)
            self.added.emit(intake, choice)

        self._workspace.filing.add(find_jobs, choice.formats, added, options=choice.options)

    def _convert(self, folder: Path, delivery: Delivery, watches: bool) -> None:
        if watches:
            self._workspace.watcher.start(folder, delivery)
        else:
            self._start(lambda db: plan([folder], delivery.folder), delivery)

    def _import(self, result: Path, original: Path | None) -> None:
        self._workspace.filing.add(lambda db: [import_job(result, original, None)], done=self._report)

    def _report(self, intake: Intake) -> None:
        self.added.emit(intake, None)

    def _refresh(self) -> None:
        self.stop_watching.setEnabled(self._workspace.watcher.folder is not None)
