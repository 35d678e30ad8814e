"""The queue and the library, with all that can be done to their documents."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QPoint, Qt, Signal
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QLineEdit, QMenu, QSplitter, QStackedWidget, QWidget

from pageloom.inference.files import store
from pageloom.jobs.library_queue import can_cancel
from pageloom.jobs.outdated import why_outdated
from pageloom.library.entry import Entry, State
from pageloom_desktop.dialogs import originals
from pageloom_desktop.library.adding import Adding
from pageloom_desktop.library.drop_options import DropOptions
from pageloom_desktop.library.file_actions import FileActions
from pageloom_desktop.library.filters import Filters
from pageloom_desktop.library.hits import Hits
from pageloom_desktop.library.model import LibraryModel
from pageloom_desktop.library.standing import Standing
from pageloom_desktop.library.summary import BatchSummary
from pageloom_desktop.library.table import LibraryTable
from pageloom_desktop.library.welcome import Welcome
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.banner import Banner
from pageloom_desktop.widgets.building import (
    STRETCH,
    action,
    column,
    configured,
    confirm,
    fill_menu,
    frame,
    row,
    rule,
    toolbar,
    within,
)
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.words import reading_name

_ACTIVE = (State.QUEUED, State.READING)


class LibraryScreen(QStackedWidget):
    opening = Signal(int)
    reviewing = Signal(int)
    selection_changed = Signal()

    def __init__(
        self, workspace: Workspace, adding: Adding, export: QAction, get_models: Callable[[str], object]
    ) -> None:
        super().__init__()
        self._workspace, self._queue, self._export = workspace, workspace.queue, export
        self.model = LibraryModel(self, workspace)
        self.table, self.hits = LibraryTable(self.model), Hits(workspace)
        self._make_actions()
        self.files = FileActions(self, workspace, self.model.files, lambda: self.table.chosen)
        self.filters, self.options = Filters(self.model), DropOptions(workspace, is_roomy=False)
        self.summary = BatchSummary(workspace, self.model, self.files)
        self.search = configured(
            QLineEdit(placeholderText=self.tr("Search names and text"), clearButtonEnabled=True),
            maximumWidth=320,
        )
        self.search.setAccessibleName(self.search.placeholderText())
        self.search.addAction(
            theme.icon("search", theme.colors().muted), QLineEdit.ActionPosition.LeadingPosition
        )
        self._tally = label(role="muted")
        self._tally.setContentsMargins(8, 0, 12, 0)
        shown = (
            adding.files,
            adding.folder,
            "|",
            self.pause,
            self.resume,
            self.cancel,
            self.retry,
            "|",
            export,
            self.remove,
        )
        bar = toolbar(
            *shown, STRETCH, self._tally, self.search, labelled=[a for a in shown if isinstance(a, QAction)]
        )
        self._lists = QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1)
        self._lists.addWidget(self.table)
        self._lists.addWidget(self.hits)
        self._lists.setSizes([150, 500])
        self.hits.hide()
        self.offer, self._offered = Banner(), 0
        self.welcome = Welcome(workspace, adding.files, adding.folder, adding.sample, get_models)
        self.addWidget(self.welcome)
        strip = row(self.options, STRETCH, self.filters)
        strip.setContentsMargins(14, 5, 8, 5)
        parts = (bar, rule(), strip, rule(), self.summary, self.offer, self._lists)
        self.addWidget(frame(column(*parts, spacing=0, grows=self._lists)))
        self.table.link_clicked.connect(self.files.follow)
        self.summary.look_wanted.connect(self._look_at)
        self.summary.failures_wanted.connect(partial(self.filters.choose, Standing.FAILED))
        self.search.textChanged.connect(self._look_for)
        self.search.returnPressed.connect(
            lambda: (self.hits.list if self.hits.list.items else self.table).setFocus()
        )
        self.table.activated.connect(self._open)
        self.table.customContextMenuRequested.connect(self._show_menu)
        for signal in (
            self.model.modelReset,
            self.model.entry_changed,
            self.model.files.changed,
            self.table.selectionModel().selectionChanged,
        ):
            signal.connect(self._refresh)
        for signal in (self.model.modelReset, self.model.entry_changed):
            signal.connect(self.summary.refresh)
        workspace.filing.listed.connect(self._look_for)
        self.summary.refresh()
        self._refresh()

    def _make_actions(self) -> None:
        queue = self._queue
        self.open = action(self, self.tr("&Open"), self._open)
        self.pause = action(
            self, self.tr("&Pause"), lambda: queue.pause(self._in(*_ACTIVE, or_all=True)), icon="pause"
        )
        self.resume = action(
            self, self.tr("Re&sume"), lambda: queue.resume(self._in(State.PAUSED, or_all=True)), icon="resume"
        )
        self.cancel = action(self, self.tr("&Cancel"), lambda: queue.cancel(self.table.chosen), icon="cancel")
        self.retry = action(self, self.tr("&Retry"), lambda: queue.retry(self._to_retry()), icon="retry")
        self.remove = action(
            self, self.tr("Re&move"), self._remove, QKeySequence.StandardKey.Delete, icon="remove"
        )
        self.relink = action(
            self,
            self.tr("Re&link the Original…"),
            lambda: originals.relink(self, self._workspace, self.table.chosen[0]),
        )
        within(self.table, self.remove)
        self.read_again = QMenu(self.tr("Read &Again"), self)
        for reader, text in (
            ("builtin", self.tr("With the Built-in Reader")),
            ("ovis", self.tr("With OvisOCR2")),
        ):
            self.read_again.addAction(action(self, text, partial(self._read_again, reader)))
        self.read_again.aboutToShow.connect(self._offer_readers)
        self.bring_back = QMenu(self.tr("&Bring Back a Reading"), self)
        self.bring_back.aboutToShow.connect(self._offer_readings)

    def _offer_readings(self) -> None:
        self.bring_back.clear()
        for entry in self.table.chosen[:1]:
            for reading in reversed(self._workspace.entries.readings(entry.id)):
                choice = self.bring_back.addAction(reading_name(reading))
                choice.setCheckable(True)
                choice.setChecked(reading.id == (entry.reading and entry.reading.id))
                choice.setEnabled(not choice.isChecked())
                choice.triggered.connect(partial(self._workspace.filing.bring_back, entry, reading))

    def _offer_to_update(self) -> None:
        """Once it is dismissed, it comes back only if more have become outdated."""
        before, self._offered = self._offered, len(self.model.outdated)
        if not self._offered:
            self.offer.hide()
        elif self._offered > before or (self._offered != before and not self.offer.isHidden()):
            text = self.tr(
                "%n document(s) could be read better now. Corrections carry over, "
                "and the earlier reading can be brought back.",
                "",
                self._offered,
            )
            self.offer.warn(
                text, self.tr("Read Again"), lambda: self._queue.retry(self.model.outdated), "notice"
            )

    def _offer_readers(self) -> None:
        has_ovis = self._workspace.preferences.models.ocr_model or store.manifests("ovis")
        self.read_again.actions()[1].setEnabled(bool(has_ovis))

    @property
    def menu_actions(self) -> list[QAction | None]:
        again = self.read_again.menuAction()
        return [
            self.open,
            *self.files.menu_actions,
            None,
            self.pause,
            self.resume,
            self.cancel,
            self.retry,
            again,
            self.bring_back.menuAction(),
            None,
            self.relink,
            self.remove,
        ]

    def _in(self, *states: State, or_all: bool = False) -> list[Entry]:
        """The chosen ones in those states; with `or_all`, the whole queue's unless one is chosen."""
        chosen = [entry for entry in self.table.chosen if entry.queue.state in states]
        return chosen or [entry for entry in self.model.everything if or_all and entry.queue.state in states]

    def _to_retry(self) -> list[Entry]:
        incomplete = [
            entry
            for entry in self._in(State.DONE)
            if entry.queue.error or why_outdated(entry, self._workspace.setup)
        ]
        return incomplete + self._in(State.FAILED, State.CANCELLED, State.LOCKED)

    def _read_again(self, reader: str) -> None:
        self._queue.read_again(self.table.chosen, reader)

    def _refresh(self) -> None:
        chosen, count = self.table.chosen, self.model.count
        waiting = sum(map(count, _ACTIVE))
        self.setCurrentIndex(bool(count()))
        self.filters.refresh()
        self.files.refresh(chosen)
        self.open.setEnabled(len(chosen) == 1)
        self.pause.setEnabled(bool(waiting))
        self.resume.setEnabled(bool(count(State.PAUSED)))
        self.cancel.setEnabled(any(map(can_cancel, chosen)))
        self.retry.setEnabled(bool(self._to_retry()))
        self.remove.setEnabled(bool(chosen))
        self.relink.setEnabled(len(chosen) == 1 and chosen[0].has_pages)
        self.read_again.setEnabled(any(entry.has_pages for entry in chosen))
        is_done = len(chosen) == 1 and chosen[0].queue.state is State.DONE
        self.bring_back.setEnabled(is_done and len(self._workspace.entries.readings(chosen[0].id)) > 1)
        self._offer_to_update()
        self._tally.setText(self.tr("%n to go", "", waiting) * bool(waiting))
        self.selection_changed.emit()

    def _look_for(self) -> None:
        self.model.keep_named(self.search.text())
        self.hits.look_for(self.search.text())
        self.table.setHidden(bool(self.search.text()) and not self.model.rows)

    def show_added(self, entries: list[int]) -> None:
        """Of many, none is selected, so that Pause and Export mean them all."""
        if entries:
            self.filters.choose(None)
            self.table.select(entries[:1])
        if len(entries) > 1:
            self.table.clearSelection()

    def _look_at(self, entry: Entry) -> None:
        if entry.queue.state is State.LOCKED:
            originals.ask_password(self, entry, partial(self._queue.unlock, entry.id))
        else:
            self.reviewing.emit(entry.id)

    def _open(self) -> None:
        for entry in self.table.chosen[:1]:
            if entry.queue.state is State.LOCKED and not entry.reading:
                originals.ask_password(self, entry, partial(self._queue.unlock, entry.id))
            else:
                self.opening.emit(entry.id)

    def _remove(self) -> None:
        chosen = [entry.id for entry in self.table.chosen]
        question = self.tr(
            "Remove %n document(s) from the library? Text and corrections are erased for good. "
            "Originals and exports stay.",
            "",
            len(chosen),
        )
        confirm(self, question, self.tr("Remove"), lambda: self._workspace.filing.remove(chosen))

    def _show_menu(self, position: QPoint) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        fill_menu(menu, [self.open, self._export, *self.menu_actions[1:]])
        menu.popup(self.table.viewport().mapToGlobal(position))

    @property
    def panes(self) -> list[QWidget]:
        return [self.table, self.search, self.options, self.filters, self.hits.list]
