"""The buttons that narrow the library down, each with its count."""

from functools import partial

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QToolButton, QWidget

from pageloom_desktop.library.model import LibraryModel
from pageloom_desktop.library.standing import Standing
from pageloom_desktop.widgets.building import configured, row


class Filters(QWidget):
    def __init__(self, model: LibraryModel) -> None:
        super().__init__()
        self._model = model
        self._titles = {
            None: self.tr("All"),
            Standing.NEEDS_A_LOOK: self.tr("Needs a look"),
            Standing.FAILED: self.tr("Failed"),
            Standing.DONE: self.tr("Done"),
        }
        self.buttons: dict[Standing | None, QToolButton] = {}
        for standing in self._titles:
            self.buttons[standing] = made = configured(
                QToolButton(), checkable=True, autoExclusive=True, focusPolicy=Qt.FocusPolicy.TabFocus
            )
            made.setChecked(standing is None)
            made.toggled.connect(partial(self._toggled, standing))
        self.setLayout(row(*self.buttons.values(), spacing=2))
        self.setFocusProxy(self.buttons[None])

    def choose(self, standing: Standing | None) -> None:
        self.buttons[standing].setChecked(True)

    def _toggled(self, standing: Standing | None, is_checked: bool) -> None:
        if is_checked:
            self.setFocusProxy(self.buttons[standing])
            self._model.keep_standing(standing)

    def refresh(self) -> None:
        for standing, title in self._titles.items():
            self.buttons[standing].setText(f"{title} ({self._model.count(standing)})")
