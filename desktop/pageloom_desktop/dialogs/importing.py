"""Choosing another tool's result, and its original."""

from collections.abc import Callable
from pathlib import Path

from PySide6.QtWidgets import QWidget

from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.widgets.plain import label


class ImportDialog(Dialog):
    def __init__(self, parent: QWidget, start: Callable[[Path, Path | None], object]) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Import a Result"), self.tr("Import"))
        self._start = start
        names = (
            self.tr("JSON result of MinerU, PaddleOCR-VL, GLM-OCR, Dolphin or MonkeyOCR"),
            self.tr("The PDF or image that it was made from"),
        )
        self.result_file = pickers.PathField(names[0], pickers.result)
        self.original = pickers.PathField(
            names[1], pickers.document, hint=self.tr("Optional; without it, the pages cannot be shown")
        )
        self.fill(label(names[0], "heading"), self.result_file, label(names[1], "heading"), self.original)

    def accept(self) -> None:
        result, original = self.result_file.path, self.original.path
        if not (result and result.is_file()) or (
            self.original.text and not (original and original.is_file())
        ):
            self.object_to(self.tr("There is no such file."))
        else:
            self._start(result, original)
            super().accept()
