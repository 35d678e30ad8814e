"""What the dialogs have in common."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QDialog, QDialogButtonBox, QWidget

from pageloom_desktop.widgets.building import Part, column
from pageloom_desktop.widgets.plain import label


class Dialog(QDialog):
    def __init__(self, parent: QWidget, lasting: bool = False) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose, not lasting)
        self.setMinimumWidth(560)
        self.problem = label(role="problem", wraps=True)
        self.problem.hide()

    def entitle(self, title: str, verb: str = "") -> None:
        """Without a `verb` for its main button, it can only be closed."""
        self.setWindowTitle(title)
        standard = QDialogButtonBox.StandardButton
        self.buttons = QDialogButtonBox(standard.Ok | standard.Cancel if verb else standard.Close)
        self.main_button = self.buttons.button(standard.Ok if verb else standard.Close)
        self.main_button.setText(verb or self.main_button.text())
        for each in self.buttons.buttons():
            each.setProperty("autoDefault", False)
        self.main_button.setDefault(bool(verb))
        self.buttons.accepted.connect(self.accept)
        self.buttons.rejected.connect(self.reject)

    def fill(self, *parts: Part, grows: Part = None) -> None:
        self.setLayout(column(*parts, self.problem, self.buttons, margin=18, spacing=12, grows=grows))

    def object_to(self, problem: str) -> bool:
        """Shows the problem, if there is one."""
        self.problem.setText(problem)
        self.problem.setVisible(bool(problem))
        return bool(problem)
