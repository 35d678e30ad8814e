"""The menu bar, which follows the screen that is shown."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from importlib.metadata import version

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import QApplication, QMainWindow, QMenu

from pageloom.document.model.tree import printable
from pageloom.home import home_folder
from pageloom_desktop.dialogs.help import HelpDialog
from pageloom_desktop.dialogs.settings import SettingsDialog
from pageloom_desktop.document.screen import DocumentScreen
from pageloom_desktop.library.adding import Adding
from pageloom_desktop.library.screen import LibraryScreen
from pageloom_desktop.services.language import language_for
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import action, fill_menu
from pageloom_desktop.widgets.plain import message_box


@dataclass(frozen=True)
class WindowCommands:
    export: QAction
    back: QAction  # to the library
    show_models: Callable[[], None]
    show_report: Callable[[], None]


class Menus(QObject):
    def __init__(
        self,
        window: QMainWindow,
        workspace: Workspace,
        library: LibraryScreen,
        adding: Adding,
        commands: WindowCommands,
    ) -> None:
        super().__init__(window)
        self._window, self._library, self._back, keys = (
            window,
            library,
            commands.back,
            QKeySequence.StandardKey,
        )
        self._document_screen: DocumentScreen | None = None
        self._help: HelpDialog | None = None
        self._language = language_for(workspace.preferences.language)
        library.welcome.help_wanted.connect(self.show_help)
        self.settings = action(
            window,
            self.tr("&Settings…"),
            lambda: SettingsDialog(window, workspace).open(),
            keys.Preferences,
            "Ctrl+,",
        )
        self.models = action(window, self.tr("&Models…"), commands.show_models)
        self.report = action(window, self.tr("&Report…"), commands.show_report)
        leave = action(window, self.tr("&Quit"), window.close, keys.Quit, "Ctrl+Q")
        about = action(window, self.tr("&About Pageloom"), self._show_about)
        for each, role in ((self.settings, "PreferencesRole"), (leave, "QuitRole"), (about, "AboutRole")):
            each.setMenuRole(QAction.MenuRole[role])
        self._find = action(window, self.tr("&Search the Library"), self._search)
        self._panes = [
            action(window, self.tr("Next &Pane"), lambda: self._focus_pane(1), "F6"),
            action(window, self.tr("Previous Pane"), lambda: self._focus_pane(-1), "Shift+F6"),
        ]
        titles = (
            self.tr("&File"),
            self.tr("&Edit"),
            self.tr("&Document"),
            self.tr("T&able"),
            self.tr("&View"),
            self.tr("&Help"),
        )
        file, self._edit, self._document, self._table, self._view, help_menu = (
            window.menuBar().addMenu(title) for title in titles
        )
        self._overlays = QMenu(self.tr("O&verlays"), window)
        intake = (
            adding.files,
            adding.folder,
            adding.result,
            None,
            adding.convert,
            adding.stop_watching,
            None,
        )
        fill_menu(file, [*intake, commands.export, self.report, None, leave])
        fill_menu(
            help_menu,
            [
                action(window, self.tr("&Getting Started"), self.show_help, keys.HelpContents, "F1"),
                action(window, self.tr("&Keys"), self._show_keys),
                adding.sample,
                None,
                about,
            ],
        )
        self.rebuild(None)

    def rebuild(self, screen: DocumentScreen | None) -> None:
        self._document_screen, tools = screen, [self._find, None, self.models, self.settings]
        self._table.menuAction().setVisible(screen is not None)
        self._find.setShortcuts(
            [
                *([] if screen else QKeySequence.keyBindings(QKeySequence.StandardKey.Find)),
                QKeySequence("Ctrl+Shift+F"),
            ]
        )
        contents: list[Sequence[QAction | None]]
        if screen is None:
            contents = [tools, self._library.menu_actions, [], self._panes]
        else:
            pages, corrections = screen.structure.pages, screen.structure.corrections
            fill_menu(self._overlays, list(pages.layers.values()))
            finding = (screen.search, screen.finder.next, screen.finder.previous, screen.replace)
            zoom = (pages.zoom_in, pages.zoom_out, pages.fit, pages.go_to, self._overlays.menuAction())
            contents = [
                [
                    screen.undo,
                    screen.redo,
                    None,
                    corrections.copy,
                    *corrections.emphases,
                    None,
                    *finding,
                    *tools,
                ],
                [*corrections.menu_actions, pages.draw, None, screen.next_finding],
                screen.tables.repairs.menu_actions,
                [self._back, None, *screen.views, None, *zoom, None, *self._panes],
            ]
        for menu, actions in zip(
            (self._edit, self._document, self._table, self._view), contents, strict=True
        ):
            fill_menu(menu, actions)

    def _search(self) -> None:
        self._back.trigger()
        self._library.search.setFocus()
        self._library.search.selectAll()

    def _focus_pane(self, step: int) -> None:
        panes = [pane for pane in (self._document_screen or self._library).panes if pane.isVisible()]
        focused = QApplication.focusWidget()
        index = next((n for n, pane in enumerate(panes) if focused and pane.isAncestorOf(focused)), -1)
        if panes:
            panes[(index + step) % len(panes)].setFocus()

    def show_help(self) -> None:
        self._help = self._help or HelpDialog(self._window, self._language)
        self._help.show()
        self._help.raise_()
        self._help.activateWindow()

    def _show_keys(self) -> None:
        lines = (
            self.tr("Anywhere: F6 goes to the next pane. The menus show the other keys."),
            self.tr(
                "Headings: Tab and Shift+Tab change the level, and F2 renames. "
                "A collapsed heading takes its subheadings along."
            ),
            self.tr("Pages: Left and Right select a block, with Shift several, and Enter edits it."),
            self.tr(
                "Tables: Space in the list joins or splits. On the page the arrows choose a line, "
                "Shift and an arrow moves it, Insert adds one and Delete removes it."
            ),
            self.tr(
                "Review: 1 or 2 accepts a reading, E edits, T opens the tool that repairs it, N and P step. "
                "C shows what was checked and is right."
            ),
        )
        message_box(self._window, "\n\n".join(lines)).open()

    def _show_about(self) -> None:
        lines = (
            f"Pageloom {version('pageloom')}",
            self.tr("Turns PDFs and scans into structured documents, on this computer."),
            self.tr("Library and models: {}").format(printable(home_folder())),
            self.tr("Free software under the GNU AGPL, version 3 or later."),
        )
        box = message_box(self._window, "\n\n".join(lines))
        box.setIconPixmap(QApplication.windowIcon().pixmap(64, 64))
        box.open()
