"""Asks what to do about files that are in an export's way."""

from collections.abc import Callable, Sequence

from PySide6.QtCore import QCoreApplication
from PySide6.QtWidgets import QMessageBox, QWidget

from pageloom.jobs.request import Clash
from pageloom.messages import Message
from pageloom_desktop.widgets.plain import listing, message_box
from pageloom_desktop.words import sentence


def ask_about_clashes(
    parent: QWidget, reasons: Sequence[Message], answered: Callable[[Clash | None], object]
) -> None:
    """None stands for skipping them."""
    question = QCoreApplication.translate(
        "Clashes", "Some of these files exist already. Keep both, or replace them?"
    )
    box = message_box(
        parent, f"{question}\n\n{listing(list(map(sentence, reasons)))}", QMessageBox.Icon.Question
    )
    role = QMessageBox.ButtonRole
    both = box.addButton(QCoreApplication.translate("Clashes", "&Keep Both"), role.AcceptRole)
    replace = box.addButton(QCoreApplication.translate("Clashes", "&Replace"), role.DestructiveRole)
    box.setEscapeButton(box.addButton(QCoreApplication.translate("Clashes", "&Skip These"), role.RejectRole))
    box.setDefaultButton(both)
    answers: dict[object, Clash] = {both: Clash.KEEP_BOTH, replace: Clash.REPLACE}
    box.finished.connect(lambda: answered(answers.get(box.clickedButton())))
    box.open()
