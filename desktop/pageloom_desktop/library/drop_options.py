"""Shows what a drop will write and where, and takes changes to that."""

from dataclasses import replace
from functools import partial
from pathlib import Path

from PySide6.QtWidgets import QCheckBox, QComboBox, QWidget

from pageloom.document.model.tree import printable
from pageloom.jobs.files.naming import planned_outputs
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.delivery import DropFormatsDialog
from pageloom_desktop.library.files import short_name
from pageloom_desktop.services.preferences import DropChoice
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import STRETCH, button, column, configured, row
from pageloom_desktop.widgets.plain import label, tooltip

_PLACE_WIDTH = 26  # characters
_NARROWEST_PLACE = 120  # pixels, so that the window fits half a screen
_BESIDE, _FOLDER, _ANOTHER = "beside", "folder", "another"


class DropOptions(QWidget):
    def __init__(self, workspace: Workspace, is_roomy: bool) -> None:
        """On one line unless it `is_roomy`."""
        super().__init__()
        self._workspace = workspace
        titles = {"docx": short_name("docx"), "xlsx": short_name("xlsx"), "pdf": self.tr("Searchable PDF")}
        self.boxes = {name: QCheckBox(title) for name, title in titles.items()}
        for name, box in self.boxes.items():
            box.clicked.connect(partial(self._tick, name))
        self.more = button("", self._choose_more)
        self.place = configured(
            QComboBox(),
            accessibleName=self.tr("Where the files go"),
            sizeAdjustPolicy=QComboBox.SizeAdjustPolicy.AdjustToMinimumContentsLengthWithIcon,
            minimumContentsLength=_PLACE_WIDTH,
            minimumWidth=_NARROWEST_PLACE,
        )
        self.place.activated.connect(self._choose_place)
        self.example = label(role="muted", wraps=True)
        self._title = label(role="heading" if is_roomy else "muted")
        line = row(self._title, *self.boxes.values(), self.more, self.place, STRETCH, spacing=12)
        self.setLayout(column(line, self.example))
        self.example.setVisible(is_roomy)
        self.setFocusProxy(self.boxes["docx"])
        workspace.drop_changed.connect(self._refresh)
        self._refresh()

    @property
    def _choice(self) -> DropChoice:
        return self._workspace.preferences.drop

    def _store(self, choice: DropChoice) -> None:
        self._workspace.preferences.drop = choice
        self._workspace.drop_changed.emit()

    def _tick(self, name: str, *state: bool) -> None:
        others = tuple(each for each in self._choice.formats if each != name)
        self._store(replace(self._choice, formats=others + (name,) * self.boxes[name].isChecked()))

    def _choose_more(self) -> None:
        DropFormatsDialog(self, self._choice, self._store).open()

    def _choose_place(self) -> None:
        wish = self.place.currentData()
        if wish == _BESIDE:
            self._store(replace(self._choice, folder=None))
        elif wish == _ANOTHER:
            self._refresh()  # what holds until one is chosen
            pickers.folder(self, lambda folder: self._store(replace(self._choice, folder=folder)))

    def _refresh(self) -> None:
        choice = self._choice
        self._title.setText(self.tr("Convert to") if choice.formats else self.tr("No files are saved"))
        for name, box in self.boxes.items():
            box.setChecked(name in choice.formats)
        others = ", ".join(short_name(name) for name in choice.formats if name not in self.boxes)
        self.more.setText(f"+ {others}" if others else self.tr("More…"))
        self.place.clear()
        self.place.addItem(self.tr("Beside each original"), _BESIDE)
        if choice.folder:
            self.place.addItem(
                self.tr("In “{}”").format(printable(choice.folder.name or choice.folder)), _FOLDER
            )
            self.place.setCurrentIndex(1)
        self.place.addItem(self.tr("In another folder…"), _ANOTHER)
        self.place.setEnabled(bool(choice.formats))
        self.example.setText(self._in_words(choice))
        self.place.setToolTip(tooltip(self.example.text()))

    def _in_words(self, choice: DropChoice) -> str:
        if not choice.formats:
            return self.tr("Documents are only read, for you to correct. You can export them later.")
        original = Path.home() / (self.tr("Lease") + ".pdf")
        base = (choice.folder or original.parent) / original.stem
        outputs = planned_outputs(original, base, choice.formats, choice.options)
        names = ", ".join(output.path.name for output in outputs)
        if choice.folder is None:
            text = self.tr("{original} gives {names} in the same folder. No file of yours is replaced.")
        else:
            text = self.tr(
                "{original} gives {names} in {folder}, where a dropped folder keeps its name. "
                "No file of yours is replaced."
            )
        return text.format(original=original.name, names=names, folder=printable(choice.folder))
