"""Converting a whole folder into another, once or as files arrive."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QWidget

from pageloom.errors import UsageError
from pageloom.jobs.files.inputs import check_folders
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.dialogs.delivery import DeliveryForm
from pageloom_desktop.services.preferences import Delivery, Preferences
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.words import sentence


class FolderDialog(Dialog):
    def __init__(
        self, parent: QWidget, preferences: Preferences, start: Callable[[Path, Delivery, bool], object]
    ) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Convert a Folder"), self.tr("Start"))
        self._preferences, self._start = preferences, start
        self.source = pickers.PathField(
            self.tr("Folder to convert"), pickers.folder, hint=self.tr("Its subfolders are converted too")
        )
        self.form = DeliveryForm(preferences.delivery())
        self.watches = QCheckBox(self.tr("Keep watching it for new files while Pageloom is open"))
        self.fill(label(self.tr("Folder to convert"), "heading"), self.source, self.form, self.watches)

    def accept(self) -> None:
        folder = self.source.path
        if folder is None or not folder.is_dir():
            self.object_to(self.tr("Choose the folder to convert."))
        elif not self.object_to(self.form.problem or self._clash(folder)):
            self._preferences.set_delivery(self.form.delivery)
            self._start(folder, self.form.delivery, self.watches.isChecked())
            super().accept()

    def _clash(self, folder: Path) -> str:
        try:
            check_folders([folder], self.form.delivery.folder, self.form.delivery.formats)
        except UsageError as error:
            return sentence(error)
        return ""
