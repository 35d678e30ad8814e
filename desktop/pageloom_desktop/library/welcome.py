"""What an empty library shows."""

from collections.abc import Callable

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QWidget

from pageloom_desktop.library.drop_options import DropOptions
from pageloom_desktop.library.model_offer import ModelOffer
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import STRETCH, button, column, frame, row
from pageloom_desktop.widgets.plain import label


class Welcome(QWidget):
    help_wanted = Signal()

    def __init__(
        self,
        workspace: Workspace,
        add_files: QAction,
        add_folder: QAction,
        sample: QAction,
        get_models: Callable[[str], object],
    ) -> None:
        super().__init__()
        picture = label()
        picture.setPixmap(theme.icon("drop", theme.colors().accent).pixmap(56, 56))
        title = label(self.tr("Drop PDFs, scans or whole folders here"), "title")
        promise = label(
            self.tr("They become Word, Excel or searchable PDF files on this computer. Nothing is uploaded."),
            "muted",
            True,
        )
        for each in (picture, title, promise):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.sample_button = button(self.tr("Try the Sample"), sample.trigger)
        choices = (
            button(self.tr("Choose Files…"), add_files.trigger, primary=True),
            button(self.tr("Choose a Folder…"), add_folder.trigger),
            self.sample_button,
            button(self.tr("Getting Started"), self.help_wanted.emit),
        )
        target = frame(
            column(
                STRETCH,
                picture,
                title,
                promise,
                row(STRETCH, *choices, STRETCH, margin=10),
                STRETCH,
                margin=20,
            ),
            "target",
        )
        self.options = DropOptions(workspace, is_roomy=True)
        self.offer = ModelOffer(workspace, get_models)
        card = frame(column(self.options, margin=16), "card")
        middle = frame(column(target, card, self.offer, spacing=16, grows=target))
        self.offer.setVisible(self.offer.is_due)
        middle.setMaximumSize(860, 640)
        self.setLayout(row(middle, margin=24))
