"""The choice of the languages of scans."""

from PySide6.QtCore import QCollator, Qt
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QPushButton, QWidget

from pageloom.scripts import language_codes
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.language_names import language_names
from pageloom_desktop.widgets.building import configured, frame, row
from pageloom_desktop.widgets.plain import label, shortened

_LONGEST_TEXT = 50  # characters on the button


class LanguagesDialog(Dialog):
    def __init__(self, parent: QWidget, chosen: list[str]) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Languages of Scans"), self.tr("Choose"))
        self.setMinimumWidth(400)
        self.list = configured(QListWidget(), accessibleName=self.windowTitle())
        names, collator = language_names(), QCollator()
        for code in sorted(names, key=lambda code: (code not in chosen, collator.sortKey(names[code]))):
            item = QListWidgetItem(names[code], self.list)
            item.setData(Qt.ItemDataRole.UserRole, code)
            item.setCheckState(Qt.CheckState.Checked if code in chosen else Qt.CheckState.Unchecked)
        self.list.setCurrentRow(0)
        advice = self.tr(
            "With none ticked, each scan's script is detected. Tick some only if that goes wrong."
        )
        card = frame(row(self.list, margin=3), "card")
        self.fill(label(advice, "muted", True), card, grows=card)
        self.resize(400, 520)

    @property
    def chosen(self) -> list[str]:
        items = map(self.list.item, range(self.list.count()))
        return [i.data(Qt.ItemDataRole.UserRole) for i in items if i.checkState() == Qt.CheckState.Checked]


class LanguagesButton(QPushButton):
    """It names the chosen ones. `languages` is the engine's option, as in "ru,en"."""

    def __init__(self, languages: str | None) -> None:
        super().__init__(autoDefault=False)
        self.languages = languages
        self.setProperty("role", "field")
        self.clicked.connect(self._ask)
        self._refresh()

    @property
    def _codes(self) -> list[str]:
        return [code for code in language_codes(self.languages) if code != "auto"]

    def _ask(self) -> None:
        dialog = LanguagesDialog(self, self._codes)
        dialog.accepted.connect(lambda: self._choose(dialog.chosen))
        dialog.open()

    def _choose(self, codes: list[str]) -> None:
        self.languages = ",".join(codes) or None
        self._refresh()

    def _refresh(self) -> None:
        names = ", ".join(language_names()[code] for code in self._codes)
        self.setText(shortened(names, _LONGEST_TEXT) or self.tr("Detected. Or choose them…"))
        self.setAccessibleDescription(self.text())
