"""Opening and updating the files that were written of the chosen documents."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from pageloom.document.model.tree import printable
from pageloom.jobs.files.naming import is_there
from pageloom.library.entry import UNFINISHED, Entry
from pageloom.sources.files import is_folder
from pageloom_desktop.dialogs.originals import ask_to_unprotect
from pageloom_desktop.library.files import Command, Link, WrittenFiles
from pageloom_desktop.library.standing import is_withheld
from pageloom_desktop.services import outside
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import action
from pageloom_desktop.widgets.plain import menu_text


class FileActions(QObject):
    def __init__(
        self, owner: QWidget, workspace: Workspace, files: WrittenFiles, chosen: Callable[[], list[Entry]]
    ) -> None:
        super().__init__(owner)
        self._owner, self._workspace, self._files, self._chosen = owner, workspace, files, chosen
        self.open = QMenu(self.tr("Open a &Written File"), owner)
        self.open.aboutToShow.connect(self._offer_files)
        self.show_folder = action(owner, self.tr("Show the &Folder"), self._show_folder, "Ctrl+Shift+E")
        self.update = action(
            owner, self.tr("&Update the Files"), lambda: self.bring_up_to_date(chosen()), "Ctrl+U"
        )
        self.unprotect = action(
            owner, self.tr("Write U&nprotected…"), lambda: self.ask_to_unprotect(chosen())
        )

    @property
    def menu_actions(self) -> list[QAction]:
        return [self.open.menuAction(), self.show_folder, self.update, self.unprotect]

    def refresh(self, chosen: list[Entry]) -> None:
        self.open.setEnabled(len(chosen) == 1 and bool(self._files.present(chosen[0])))
        self.show_folder.setEnabled(len(chosen) == 1)
        self.update.setEnabled(any(map(self._files.can_update, chosen)))
        self.unprotect.setEnabled(any(map(is_withheld, chosen)))

    def follow(self, entry: Entry, link: Link) -> None:
        if link.command is Command.UPDATE:
            self.bring_up_to_date([entry])
        elif link.command is Command.UNPROTECT:
            self.ask_to_unprotect([entry])
        elif link.path:
            self._open(entry, link.path)

    def bring_up_to_date(self, entries: list[Entry]) -> None:
        self._workspace.queue.update(filter(self._files.can_update, entries))

    def ask_to_unprotect(self, entries: list[Entry]) -> None:
        held = [entry for entry in entries if is_withheld(entry) and entry.queue.state not in UNFINISHED]
        if held:
            ask_to_unprotect(self._owner, self._workspace, held, partial(self._workspace.queue.update, held))

    def _offer_files(self) -> None:
        self.open.clear()
        for entry in self._chosen()[:1]:
            for output in self._files.present(entry):
                choice = self.open.addAction(menu_text(printable(output.path.name)))
                choice.triggered.connect(partial(self._open, entry, output.path))

    def _show_folder(self) -> None:
        """That of its files, or else that of its original."""
        for entry in self._chosen()[:1]:
            self._open(entry, next((each.path for each in self._files.present(entry)), entry.path).parent)

    def _open(self, entry: Entry, path: Path) -> None:
        if not (is_there(path) or is_folder(path)):
            self._files.look_for([entry])
            self._workspace.trouble.emit(self.tr("“{}” has been moved or deleted.").format(printable(path)))
        elif not outside.show(path):
            self._workspace.trouble.emit(self.tr("No program could open “{}”.").format(printable(path)))
