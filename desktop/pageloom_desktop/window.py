"""The main window: it switches between the library and one document, and takes drops."""

from collections.abc import Iterable, Sequence
from functools import partial
from pathlib import Path

import shiboken6
from PySide6.QtCore import QEvent, QSize, Qt
from PySide6.QtGui import QCloseEvent, QDragEnterEvent, QDropEvent, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QStackedWidget

from pageloom.document.model.tree import printable
from pageloom.jobs.intake import Intake
from pageloom.jobs.outcomes import Outcome, Status
from pageloom.library.entry import Entry, State
from pageloom.library.search import Hit
from pageloom.messages import Code
from pageloom_desktop.dialogs.export import ExportDialog
from pageloom_desktop.dialogs.models import ModelsDialog
from pageloom_desktop.dialogs.originals import PasswordDialog, ask_password
from pageloom_desktop.dialogs.report import ReportDialog, outcome_of
from pageloom_desktop.document.screen import DocumentScreen
from pageloom_desktop.library.adding import Adding
from pageloom_desktop.library.screen import LibraryScreen
from pageloom_desktop.library.standing import could_not_be_written
from pageloom_desktop.menus import Menus, WindowCommands
from pageloom_desktop.services import outside
from pageloom_desktop.services.preferences import Delivery, DropChoice
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.status_bar import StatusBar
from pageloom_desktop.widgets.banner import Banner
from pageloom_desktop.widgets.building import action, column, frame
from pageloom_desktop.words import sentence


class MainWindow(QMainWindow):
    def __init__(self, workspace: Workspace) -> None:
        super().__init__()
        self.setAcceptDrops(True)
        self.setWindowTitle("Pageloom")
        self.workspace, self.banner, self.adding = workspace, Banner(), Adding(self, workspace)
        self.document: DocumentScreen | None = None
        self._models: ModelsDialog | None = None
        self._prompt: PasswordDialog | None = None
        self._locked: list[int] = []
        self.export = action(self, self.tr("&Export…"), self._export, "Ctrl+E", icon="export")
        self.back = action(
            self,
            self.tr("&Library"),
            self.show_library,
            "Ctrl+L",
            QKeySequence.StandardKey.Close,
            icon="back",
        )
        self.library = LibraryScreen(workspace, self.adding, self.export, self.show_models)
        self._screens = QStackedWidget()
        self._screens.addWidget(self.library)
        self.setCentralWidget(frame(column(self.banner, self._screens, spacing=0, grows=self._screens)))
        self.status = StatusBar(workspace)
        self.setStatusBar(self.status)
        commands = WindowCommands(self.export, self.back, self.show_models, self.show_report)
        self.menus = Menus(self, workspace, self.library, self.adding, commands)
        self.library.opening.connect(self.open_document)
        self.library.reviewing.connect(self._review)
        self.library.hits.chosen.connect(lambda hit: self.open_document(hit.entry, hit))
        self.library.selection_changed.connect(self._enable)
        self.adding.added.connect(self._report_intake)
        self.adding.opened.connect(self._open_if_free)
        workspace.trouble.connect(self._warn)
        workspace.filing.locked.connect(self._ask_password)
        workspace.filing.listed.connect(self._close_if_removed)
        if not self.restoreGeometry(workspace.preferences.layout("window")):
            self.resize(QSize(1400, 860).boundedTo(self.screen().availableSize() - QSize(0, 30)))
        self._enable()

    @property
    def open_entry(self) -> int | None:
        return self.document.session.entry.id if self.document else None

    def open_paths(self, paths: Sequence[Path]) -> None:
        self.adding.open(paths)

    def _open_if_free(self, entry: int) -> None:
        if not (self.document or QApplication.activeModalWidget()):
            self.open_document(entry)

    def _review(self, entry: int) -> None:
        self.open_document(entry)
        if document := self.document:
            document.session.loaded.connect(
                document.next_finding.trigger, Qt.ConnectionType.SingleShotConnection
            )

    def open_document(self, entry: int, hit: Hit | None = None) -> None:
        self._close_document()
        self.document = DocumentScreen(self.workspace, entry, self.back, self.export, self.banner, hit)
        self._screens.setCurrentIndex(self._screens.addWidget(self.document))
        self.document.take_focus()
        self._switched(f"{self.document.session.entry.name} – Pageloom".replace("[*]", "[*][*]"))

    def show_library(self) -> None:
        entry = self.open_entry
        self._close_document()
        self._switched("Pageloom")
        if entry is not None:
            self.workspace.filing.changed.emit(entry)  # corrections may have made its files stale
            self.library.table.select([entry])
        (self.library.hits.list if self.library.hits.isVisible() else self.library.table).setFocus()

    def _close_document(self) -> None:
        if document := self.document:
            self.document = None
            document.save_layout()
            self._screens.removeWidget(document)
            document.deleteLater()
            self.workspace.forget_original()
            self.workspace.collector.collect_all_soon()
            self.workspace.worker.rest()

    def _close_if_removed(self) -> None:
        if self.document and not self.workspace.entries.find(self.open_entry):
            self.show_library()

    def _switched(self, title: str) -> None:
        self.setWindowTitle(title)
        self.banner.hide()
        self.menus.rebuild(self.document)
        self._enable()

    def _enable(self) -> None:
        self.export.setEnabled(any(entry.reading for entry in self._to_export()))
        self.back.setEnabled(self.document is not None)

    def _to_export(self) -> Iterable[Entry]:
        """The open document, or else the selected ones, or else all in the list."""
        if self.document:
            return filter(None, [self.workspace.entries.find(self.open_entry)])
        return self.library.table.chosen or (row for row in self.library.model.rows if isinstance(row, Entry))

    def _export(self) -> None:
        wanted = list(self._to_export())
        if entries := [entry for entry in wanted if entry.reading]:
            listed = [] if self.document else [entry for entry in self.library.model.entries if entry.reading]
            dialog = ExportDialog(self, self.workspace, entries, listed)
            unread = [Outcome(e.path, Status.SKIPPED, Code.UNFINISHED()) for e in wanted if not e.reading]
            dialog.exported.connect(lambda outcomes: self._report_export(outcomes + unread))
            dialog.open()

    def _report_export(self, outcomes: list[Outcome]) -> None:
        saved = {outcome.source for outcome in outcomes if outcome.outputs and not outcome.lacks_format}
        unwritten = filter(could_not_be_written, self.library.model.everything)
        self.workspace.queue.cancel(entry for entry in unwritten if entry.path in saved)
        if any(outcome.reason or outcome.format_notes or not outcome.outputs for outcome in outcomes):
            ReportDialog(self, outcomes).open()
            return
        folder = self.workspace.preferences.delivery().folder
        text = self.tr("%n document(s) exported to {}", "", len(outcomes)).format(printable(folder))
        self.banner.tell(text, self.tr("Show the Folder"), partial(outside.show, folder))

    def show_report(self) -> None:
        outcomes = [
            *(outcome_of(e, self.workspace.queue.outcomes.get(e.id)) for e in self.workspace.entries.all()),
            *self.workspace.filing.passed_over.values(),
        ]
        ReportDialog(self, outcomes).open()

    def show_models(self, wish: str = "") -> None:
        """`wish` is "import", or the names of those to download."""
        self._models = self._models or ModelsDialog(self, self.workspace)
        self._models.open()
        if wish == "import":
            self._models.bring()
        else:
            self._models.download(wish.split())

    def _report_intake(self, intake: Intake, choice: Delivery | DropChoice | None) -> None:
        if self.document and intake.entries:
            text = self.tr("%n file(s) added to the queue.", "", len(intake.entries))
            if choice and choice.formats:  # the library, which says so, is out of sight
                place = (
                    self.tr("The results go to {}.")
                    if choice.folder
                    else self.tr("The results go beside the originals.")
                )
                text += " " + place.format(printable(choice.folder))
            self.banner.tell(text, self.back.iconText(), self.show_library)
        self.library.show_added(intake.entries)
        if not self.document:
            self.library.table.setFocus()
        self._report_passed_over(intake)

    def _report_passed_over(self, intake: Intake) -> None:
        """A folder's other files are no cause for alarm, and our own among them no news."""
        listed = [o for o in intake.passed_over if o.reason != Code.SKIPPED_OUTPUT() or not intake.entries]
        why = self.tr("Show Why"), lambda: ReportDialog(self, listed).open()
        if intake.entries and listed and all(outcome.status is Status.SKIPPED for outcome in listed):
            self.banner.tell(self.tr("%n other file(s) skipped.", "", len(listed)), *why)
        elif listed:
            self.banner.warn(self.tr("%n file(s) or folder(s) could not be added.", "", len(listed)), *why)

    def _warn(self, message: Exception | str) -> None:
        self.banner.warn(sentence(message))

    def _ask_password(self, entry: int | None = None) -> None:
        """One at a time, and never over a document, where the typing would go into the wrong place."""
        self._locked += [entry] if entry else []
        if self.document or (self._prompt and shiboken6.isValid(self._prompt) and self._prompt.isVisible()):
            return
        queue = self.workspace.queue
        while self._locked:
            found = self.workspace.entries.find(self._locked.pop(0))
            if found and found.queue.state is State.LOCKED:
                self._prompt = ask_password(
                    self, found, partial(queue.unlock, found.id), found.id in queue.passwords
                )
                self._prompt.finished.connect(
                    lambda: self._ask_password(), Qt.ConnectionType.QueuedConnection
                )
                return

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        if any(url.isLocalFile() for url in event.mimeData().urls()):
            event.setDropAction(Qt.DropAction.CopyAction)  # after a move, the file manager would delete them
            event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        self.adding.add([Path(url.toLocalFile()) for url in event.mimeData().urls() if url.isLocalFile()])
        event.setDropAction(Qt.DropAction.CopyAction)
        event.accept()

    def changeEvent(self, event: QEvent) -> None:
        if event.type() == QEvent.Type.ActivationChange and self.isActiveWindow():
            self.library.model.files.look_for(self.library.model.everything)  # some may have been moved
        super().changeEvent(event)

    def save_layout(self) -> None:
        self.workspace.preferences.store("layout/window", self.saveGeometry())
        if self.document:
            self.document.save_layout()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.save_layout()
        super().closeEvent(event)
