"""Getting at a document's original: its password, and its new place."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QLineEdit, QWidget

from pageloom.library.database import writing
from pageloom.library.entry import Entry, State
from pageloom.sources.files import file_hash
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import configured, confirm
from pageloom_desktop.widgets.plain import label, listing


class PasswordDialog(Dialog):
    def __init__(self, parent: QWidget, entry: Entry, was_wrong: bool) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Password"), self.tr("Unlock"))
        self.setMinimumWidth(440)
        self.field = configured(
            QLineEdit(echoMode=QLineEdit.EchoMode.Password), accessibleName=self.tr("Password")
        )
        keeping = self.tr(
            "The password is not stored. The document's text is kept in the library "
            "without it, until you remove the document."
        )
        self.fill(
            label(self.tr("“{}” needs a password.").format(entry.name), "heading", True),
            self.field,
            label(keeping, "muted", True),
        )
        self.object_to(self.tr("That password was wrong.") * was_wrong)


def ask_password(
    parent: QWidget, entry: Entry, given: Callable[[str], object], was_wrong: bool = False
) -> PasswordDialog:
    dialog = PasswordDialog(parent, entry, was_wrong)
    dialog.accepted.connect(lambda: given(dialog.field.text()))
    dialog.open()
    return dialog


def ask_to_unprotect(
    parent: QWidget,
    workspace: Workspace,
    entries: Sequence[Entry],
    agreed: Callable[[], object],
    refused: Callable[[], object] = lambda: None,
) -> None:
    """A yes holds for these documents from now on."""

    def allow() -> None:
        with writing(workspace.db):
            for entry in entries:
                workspace.entries.allow_unprotected(entry.id)
        agreed()

    question = QCoreApplication.translate(
        "Originals",
        "These originals are protected by a password. A Word, Excel or other copy is not: "
        "anyone who gets it can read and change it. Write such copies?",
    )
    confirm(
        parent,
        f"{question}\n\n{listing([entry.name for entry in entries])}",
        QCoreApplication.translate("Originals", "Write Unprotected"),
        allow,
        refused,
        QCoreApplication.translate("Originals", "Do Not Write Them"),
    )


def relink(parent: QWidget, workspace: Workspace, entry: Entry) -> None:
    def check(path: Path) -> None:
        workspace.background.run(
            parent, partial(file_hash, path), partial(accept, path), workspace.trouble.emit
        )

    def accept(path: Path, sha256: str) -> None:
        if entry.sha256 in (None, sha256):
            workspace.entries.relink(entry.id, path)
            workspace.filing.changed.emit(entry.id)
            if (found := workspace.entries.get(entry.id)).queue.state is State.FAILED:
                workspace.queue.retry([found])
        else:
            refusal = QCoreApplication.translate(
                "Originals", "“{}” is not the file that was read: its content differs."
            )
            workspace.trouble.emit(refusal.format(path.name))

    pickers.document(parent, check)
