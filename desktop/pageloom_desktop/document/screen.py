"""One open document, with a tab for each kind of work on it."""

from functools import partial

from PySide6.QtCore import QTimer
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QSplitter, QStackedWidget, QTabBar, QWidget

from pageloom.document.edits import review
from pageloom.document.edits.review import Tool
from pageloom.document.edits.tables import table_parts
from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import Box
from pageloom.errors import PasswordError
from pageloom.library.entry import State
from pageloom.library.search import Hit
from pageloom_desktop.dialogs import originals
from pageloom_desktop.document.find_bar import FindBar
from pageloom_desktop.document.pages.boxes import Boxes
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.review.history import HistoryPanel
from pageloom_desktop.document.review.panel import ReviewPanel
from pageloom_desktop.document.session import Session
from pageloom_desktop.document.structure_panel import StructurePanel
from pageloom_desktop.document.tables.panel import TablesPanel
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.banner import Banner
from pageloom_desktop.widgets.building import action, button, column, configured, frame, row, rule, toolbar
from pageloom_desktop.widgets.plain import ElidedLabel
from pageloom_desktop.words import sentence


class DocumentScreen(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        entry: int,
        back: QAction,
        export: QAction,
        banner: Banner,
        hit: Hit | None,
    ) -> None:
        super().__init__()
        self._is_placed = False
        self._workspace, self._hit, self._export = workspace, hit, export
        self.session = session = Session(self, workspace, entry)
        self.images = images = PageImages(session)
        self.structure, self.tables = StructurePanel(session, images), TablesPanel(session, images)
        self.review, self.history = ReviewPanel(session, images), HistoryPanel(session, self._show_page)
        self._panels, self.tabs = (
            QStackedWidget(),
            configured(QTabBar(drawBase=False, expanding=False), accessibleName=self.tr("Views")),
        )
        self._titles = (self.tr("Structure"), self.tr("Tables"), self.tr("Review"), self.tr("History"))
        for panel, title in zip(
            (self.structure, self.tables, self.review, self.history), self._titles, strict=True
        ):
            self._panels.addWidget(panel)
            self.tabs.addTab(title)
        self.finder = FindBar(session)
        self._make_actions()
        self._name, self.state = ElidedLabel(role="heading"), Banner()
        self.export_button = button(export.iconText() + "…", export.trigger, primary=True)
        left, right = (
            frame(row(toolbar(back, labelled=[back]), self._name, grows=self._name, spacing=2)),
            row(None, toolbar(self.undo, self.redo), self.export_button),
        )
        header = row(left, self.tabs, right)
        header.setContentsMargins(0, 2, 10, 2)
        header.setStretch(0, 1)
        header.setStretch(2, 1)
        self.setLayout(
            column(header, rule(), self.state, self.finder, self._panels, spacing=0, grows=self._panels)
        )
        self._connect(banner)
        self._restore_layout()
        self._show_state()
        self._show_counts()

    def _make_actions(self) -> None:
        session, keys = self.session, QKeySequence.StandardKey
        self.undo = action(
            self,
            self.tr("&Undo"),
            lambda: session.go_to(session.history.position - 1),
            keys.Undo,
            icon="undo",
        )
        self.redo = action(
            self,
            self.tr("&Redo"),
            lambda: session.go_to(session.history.position + 1),
            keys.Redo,
            "Ctrl+Y",
            icon="redo",
        )
        self.search = action(self, self.tr("&Find…"), self.finder.open, keys.Find)
        self.replace = action(
            self, self.tr("Re&place…"), lambda: self.finder.open(to_replace=True), keys.Replace, "Ctrl+H"
        )
        self.next_finding = action(self, self.tr("&Next Finding"), self._next_finding, "F8")
        self.views = [
            action(self, title, partial(self._open_tab, n), f"Alt+{n + 1}")
            for n, title in enumerate(self._titles)
        ]

    def _connect(self, banner: Banner) -> None:
        session, corrections, view = self.session, self.structure.corrections, self.structure.pages.view
        self._boxes = boxes = Boxes(session, self.images, view, banner)
        view.box_drawn.connect(boxes.ask)
        corrections.table_wanted.connect(boxes.make_table)
        corrections.text_wanted.connect(boxes.make_text)
        for signal, act in (
            (corrections.reread_wanted, boxes.read_again),
            (corrections.picture_wanted, boxes.make_picture),
        ):
            signal.connect(self._show_page)
            signal.connect(act)
        boxes.table_made.connect(self._show_cells)
        corrections.cells_wanted.connect(self._edit_cells)
        self.review.tool_wanted.connect(self._use_tool)
        self.finder.found.connect(self._show_match)
        self.finder.closed.connect(self.take_focus)
        self.review.edit_wanted.connect(corrections.edit_selected)
        self.review.page_wanted.connect(self._show_page)
        self.tabs.tabBarClicked.connect(self._open_tab)
        self.tabs.currentChanged.connect(self._show_panel)
        session.trouble.connect(lambda message: banner.warn(sentence(message)))
        session.changed.connect(self._show_counts)
        session.loaded.connect(self._show_hit)
        for changed in (session.entry_changed, session.loaded, self.images.obstacle_changed):
            changed.connect(self._show_state)

    @property
    def panes(self) -> list[QWidget]:
        return [
            *(self.structure, self.tables, self.review, self.history)[self.tabs.currentIndex()].panes,
            self.tabs,
        ]

    def _open_tab(self, index: int) -> None:
        self.tabs.setCurrentIndex(index)
        self.take_focus()

    def take_focus(self) -> None:
        next((pane for pane in self.panes if pane.isVisible()), self.tabs).setFocus()

    def _show_panel(self, index: int) -> None:
        self._panels.setCurrentIndex(index)
        if index == 0 and self.session.block:
            self.session.select(self.session.block.id)

    def _show_page(self) -> None:
        self._open_tab(0)

    def _show_cells(self, place: Box | None = None) -> None:
        self._open_tab(self._panels.indexOf(self.tables))
        if place:
            self.tables.go_to(place)
        self.tables.grid.setFocus()

    def _edit_cells(self, finding: Finding | None) -> None:
        grid = self.tables.grid
        if grid.isVisible():
            grid.setFocus()
            grid.edit(grid.currentIndex())
        else:
            self._show_cells(
                review.area_of(self.session.assembled, finding)
                if finding
                else self.structure.pages.view.clicked_place
            )

    def _use_tool(self, tool: Tool, page: int, area: Box) -> None:
        if tool is Tool.REPAIR_TABLE:
            self._show_cells(area)
        elif tool is Tool.MAKE_TABLE:
            self._boxes.make_table(page, area)
        else:
            self._show_page()
            if tool is Tool.READ_AGAIN:
                self._boxes.read_again(page, area)

    def _show_match(self, page: int, box: Box) -> None:
        """The keyboard stays in the bar."""
        focused, block = QApplication.focusWidget(), self.session.block
        if self.tables.isVisible() and block and block.table:
            self.tables.go_to(box)
        else:
            self.tabs.setCurrentIndex(0)
            self.structure.pages.view.spotlight(page, box)
        if focused and focused.isVisible():
            focused.setFocus()

    def _next_finding(self) -> None:
        if self._panels.currentWidget() is self.review:
            self.review.step()
        self._open_tab(self._panels.indexOf(self.review))

    def _show_counts(self) -> None:
        history, assembled = self.session.history, self.session.assembled
        self.undo.setEnabled(history.position > 0)
        self.redo.setEnabled(history.position < len(history.edits))
        for index, count in enumerate(
            (len(table_parts(assembled)), len(assembled.document.findings), history.position), 1
        ):
            self.tabs.setTabText(index, f"{self._titles[index]} ({count})" if count else self._titles[index])

    def _show_hit(self) -> None:
        hit, self._hit = self._hit, None
        if hit and hit.page in self.session.assembled.editable.on_page:
            self.session.select(hit.block)
            self.structure.pages.view.spotlight(hit.page, hit.box)
            self._is_placed = True
        elif not self._is_placed and self.session.entry.reading and self.structure.pages.view.pages:
            self._is_placed = True
            self._restore_place()

    def _restore_place(self) -> None:
        """Where the document was left. It is known by its number, since a name may be confidential."""
        stored = self._workspace.preferences.text(f"places/{self.session.entry.id}").split()
        if len(stored) == 4:
            tab, page, share, block = stored
            self.session.select(block)
            self.structure.pages.view.lay_out((int(page), float(share)))
            if self.tabs.currentIndex() == 0 and int(tab):
                self._open_tab(int(tab))

    def _show_state(self) -> None:
        entry, obstacle, queue = self.session.entry, self.images.obstacle, self._workspace.queue
        self._name.setText(entry.name)
        self.export_button.setEnabled(entry.reading is not None)
        self.structure.pages.draw.setEnabled(entry.has_pages)
        pages = self.tr("{} of {} pages are read.").format(entry.queue.pages_done, entry.page_count) * bool(
            entry.page_count
        )
        if isinstance(obstacle, PasswordError) or entry.queue.state is State.LOCKED:
            asking = partial(originals.ask_password, self, entry, self._unlock, entry.id in queue.passwords)
            self.state.warn(
                self.tr("The original needs its password to be shown."),
                self.tr("Enter the Password…"),
                asking,
            )
        elif obstacle:
            text = self.tr(
                "The original has moved or changed, so its pages cannot be shown. Your corrections are safe."
            )
            self.state.warn(
                text, self.tr("Find the Original…"), partial(originals.relink, self, self._workspace, entry)
            )
        elif entry.queue.state is State.FAILED:
            self.state.warn(sentence(entry.queue.error), self.tr("Retry"), partial(queue.retry, [entry]))
        elif entry.queue.state in (State.PAUSED, State.CANCELLED):
            self.state.warn(
                (pages + " " + self.tr("Reading has been stopped.")).strip(),
                self.tr("Resume"),
                partial(queue.retry, [entry]),
            )
        elif entry.queue.state is not State.DONE and entry.will_change:
            self.state.warn(
                (
                    pages
                    + " "
                    + self.tr("Heading levels and page breaks are worked out after the last page.")
                ).strip(),
                role="notice",
            )
        elif self.session.assembled.misfits:
            text = self.tr(
                "%n correction(s) did not fit the new reading. None was thrown away.",
                "",
                len(self.session.assembled.misfits),
            )
            self.state.warn(
                text, self.tr("Show"), partial(self._open_tab, self._panels.indexOf(self.history))
            )
        elif entry.awaits_models:
            text = self.tr("The models are taking a second look. Pages that you correct stay as they are.")
            self.state.warn(text, self.tr("Stop"), partial(queue.cancel, [entry]), "notice")
        else:
            self.state.hide()

    def _unlock(self, password: str) -> None:
        self._workspace.queue.unlock(self.session.entry.id, password)
        self.images.retry()

    def _restore_layout(self) -> None:
        for splitter in self.findChildren(QSplitter):
            splitter.restoreState(self._workspace.preferences.layout(splitter.objectName()))
            splitter.splitterMoved.connect(self._layout_moved)
        self._saver = QTimer(self, singleShot=True, interval=500)
        self._saver.timeout.connect(self.save_layout)

    def _layout_moved(self) -> None:
        self._saver.start()

    def save_layout(self) -> None:
        if self._is_placed:
            block, (page, share) = self.session.block, self.structure.pages.view.place
            place = f"{self.tabs.currentIndex()} {page} {share:.4f} {block.id if block else '-'}"
            self._workspace.preferences.store(f"places/{self.session.entry.id}", place)
        for splitter in self.findChildren(QSplitter):
            self._workspace.preferences.store(f"layout/{splitter.objectName()}", splitter.saveState())
