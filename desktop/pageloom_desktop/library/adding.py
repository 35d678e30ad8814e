"""The ways in which files get into the queue."""

from collections.abc import Sequence
from pathlib import Path

from PySide6.QtCore import QObject, Signal
from PySide6.QtGui import QKeySequence
from PySide6.QtWidgets import QWidget

from pageloom.jobs.files.inputs import Job, import_job, plan
from pageloom.jobs.intake import Intake
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.folder import FolderDialog
from pageloom_desktop.dialogs.importing import ImportDialog
from pageloom_desktop.services.preferences import Delivery
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import action
from pageloom_resources import SAMPLE


class Adding(QObject):
    added = Signal(object)  # an Intake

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
        def jobs() -> list[Job]:
            results = [path for path in paths if path.suffix.lower() == ".json"]
            return plan([path for path in paths if path not in results], None) + [
                import_job(path, None, None) for path in results
            ]

        if paths:
            self._workspace.filing.add(jobs, done=self._report)

    def _convert(self, folder: Path, delivery: Delivery, watches: bool) -> None:
        if watches:
            self._workspace.watcher.start(folder, delivery)
        else:
            self._workspace.filing.add(
                lambda: plan([folder], delivery.folder),
                delivery.formats,
                self._report,
                options=delivery.options,
            )

    def _import(self, result: Path, original: Path | None) -> None:
        self._workspace.filing.add(lambda: [import_job(result, original, None)], done=self._report)

    def _report(self, intake: Intake) -> None:
        self.added.emit(intake)

    def _refresh(self) -> None:
        self.stop_watching.setEnabled(self._workspace.watcher.folder is not None)
