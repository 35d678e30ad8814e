"""Choosing files and folders."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtCore import QCoreApplication, Qt, QUrl
from PySide6.QtWidgets import QFileDialog, QLineEdit, QWidget

from pageloom.sources.files import SUFFIXES
from pageloom_desktop.widgets.building import button, configured, row

Picker = Callable[[QWidget, Callable[[Path], object]], None]


def _pick(
    parent: QWidget,
    mode: QFileDialog.FileMode,
    kinds: str,
    chosen: Callable[[list[Path]], object],
    name: str = "",
) -> None:
    dialog = QFileDialog(parent, fileMode=mode)
    dialog.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
    dialog.setOption(QFileDialog.Option.ShowDirsOnly, mode == QFileDialog.FileMode.Directory)
    dialog.setNameFilter(kinds)
    if name:
        dialog.setAcceptMode(QFileDialog.AcceptMode.AcceptSave)
        dialog.setDefaultSuffix(Path(name).suffix)
        dialog.selectFile(name)
    dialog.filesSelected.connect(lambda names: chosen(list(map(Path, names))))
    dialog.open()


def _document_kinds() -> str:
    patterns = " ".join(f"*{suffix} *{suffix.upper()}" for suffix in sorted(SUFFIXES))
    return QCoreApplication.translate("Pickers", "PDFs and images") + f" ({patterns})"


def documents(parent: QWidget, chosen: Callable[[list[Path]], object]) -> None:
    _pick(parent, QFileDialog.FileMode.ExistingFiles, _document_kinds(), chosen)


def document(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    _pick(parent, QFileDialog.FileMode.ExistingFile, _document_kinds(), lambda paths: chosen(paths[0]))


def result(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    _pick(parent, QFileDialog.FileMode.ExistingFile, "JSON (*.json)", lambda paths: chosen(paths[0]))


def folder(parent: QWidget, chosen: Callable[[Path], object]) -> None:
    _pick(parent, QFileDialog.FileMode.Directory, "", lambda paths: chosen(paths[0]))


def new_csv(parent: QWidget, name: str, chosen: Callable[[Path], object]) -> None:
    _pick(parent, QFileDialog.FileMode.AnyFile, "CSV (*.csv)", lambda paths: chosen(paths[0]), name)


class PathField(QWidget):
    def __init__(self, name: str, picker: Picker, text: str = "", hint: str = "") -> None:
        super().__init__()
        self.edit = configured(QLineEdit(text, placeholderText=hint), accessibleName=name)
        browse = button(self.tr("Browse…"), lambda: picker(self, lambda path: self.edit.setText(str(path))))
        self.setLayout(row(self.edit, browse))
        self.setFocusProxy(self.edit)

    @property
    def text(self) -> str:
        """Without the quotation marks in which file managers copy a path."""
        return self.edit.text().strip().strip('"')

    @property
    def path(self) -> Path | None:
        """None unless it is a whole path: the window has no working folder that users know of."""
        text = QUrl(self.text).toLocalFile() if self.text.startswith("file:") else self.text
        path = Path.home() / text[2:] if text[:2] in ("~", "~/", "~\\") else Path(text)
        return path if path.is_absolute() else None
