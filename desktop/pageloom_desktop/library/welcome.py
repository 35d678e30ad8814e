"""What an empty library shows."""

from collections.abc import Callable

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QFrame, QWidget

from pageloom_desktop.dialogs.models import describe_models
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import STRETCH, button, column, frame, row
from pageloom_desktop.widgets.plain import label


class Welcome(QWidget):
    def __init__(
        self,
        workspace: Workspace,
        add_files: QAction,
        add_folder: QAction,
        sample: QAction,
        get_models: Callable[[str], object],
    ) -> None:
        super().__init__()
        self._workspace = workspace
        picture = label()
        picture.setPixmap(theme.icon("drop", theme.colors().accent).pixmap(56, 56))
        title = label(self.tr("Drop PDFs, scans or whole folders here"), "title")
        promise = label(
            self.tr("They become structured documents on this computer. Nothing is uploaded."), "muted", True
        )
        for each in (picture, title, promise):
            each.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.sample_button = button(self.tr("Try the Sample"), sample.trigger)
        choices = (
            button(self.tr("Choose Files…"), add_files.trigger, primary=True),
            button(self.tr("Choose a Folder…"), add_folder.trigger),
            self.sample_button,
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
        self.offer = self._make_offer(get_models)
        middle = frame(column(target, self.offer, spacing=16, grows=target))
        middle.setMaximumSize(860, 640)
        self.setLayout(row(middle, margin=24))
        workspace.setup_changed.connect(self._show_offer)
        self._show_offer()

    def _make_offer(self, get_models: Callable[[str], object]) -> QFrame:
        models = [
            column(
                label(f"{model.title} · {model.size}", "heading"),
                label(model.gain, "muted", wraps=True),
                STRETCH,
                spacing=2,
            )
            for model in describe_models()[:2]
        ]
        offered = row(*models, spacing=24)
        for index in range(len(models)):
            offered.setStretch(index, 1)
        self.decline_button = button(self.tr("Not Now"), self._decline)
        answers = row(
            button(self.tr("Download Both"), lambda: get_models("download")),
            button(self.tr("Import from a Folder…"), lambda: get_models("import")),
            STRETCH,
            self.decline_button,
        )
        pitch = label(
            self.tr("Pageloom works as it is. Two optional models add to it, and also run on this computer."),
            wraps=True,
        )
        return frame(column(pitch, offered, answers, margin=18, spacing=12), "card")

    def _decline(self) -> None:
        self._workspace.preferences.store("models/offer", "declined")
        self._show_offer()

    def _show_offer(self) -> None:
        self.offer.setHidden(
            self._workspace.has_models or bool(self._workspace.preferences.text("models/offer"))
        )
