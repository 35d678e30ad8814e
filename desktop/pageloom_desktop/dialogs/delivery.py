"""The choice of formats and of a folder for them."""

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from pageloom.export.formats import FORMATS
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.services.preferences import Delivery
from pageloom_desktop.widgets.building import column, configured
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.words import format_names


class DeliveryForm(QWidget):
    def __init__(self, last: Delivery) -> None:
        super().__init__()
        grid, self.boxes = configured(QGridLayout(), horizontalSpacing=24), {}
        for index, (name, text) in enumerate(format_names().items()):
            self.boxes[name] = configured(
                QCheckBox(f"{text} ({FORMATS[name].suffix})"), checked=name in last.formats
            )
            grid.addWidget(self.boxes[name], index % 4, index // 4)
        self.folder = pickers.PathField(self.tr("Save in"), pickers.folder, str(last.folder))
        self.setLayout(
            column(
                label(self.tr("Formats"), "heading"), grid, label(self.tr("Save in"), "heading"), self.folder
            )
        )

    @property
    def problem(self) -> str:
        if not any(box.isChecked() for box in self.boxes.values()):
            return self.tr("Choose at least one format.")
        return "" if self.folder.path else self.tr("Give the full path of a folder to save in.")

    @property
    def delivery(self) -> Delivery:
        assert self.folder.path
        return Delivery(self.folder.path, tuple(name for name, box in self.boxes.items() if box.isChecked()))
