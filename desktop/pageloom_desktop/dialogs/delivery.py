"""The choice of formats, of how they are written, and of a folder for them."""

from collections.abc import Callable
from dataclasses import replace

from PySide6.QtWidgets import QCheckBox, QGridLayout, QWidget

from pageloom.export.formats import FORMATS
from pageloom.export_options import ExportOptions
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.services.preferences import Delivery, DropChoice
from pageloom_desktop.widgets.building import choice, column, configured, row
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.words import format_names


class FormatsForm(QWidget):
    def __init__(self, last: Delivery | DropChoice) -> None:
        super().__init__()
        grid, self.boxes = configured(QGridLayout(), horizontalSpacing=24), {}
        for index, (name, text) in enumerate(format_names().items()):
            self.boxes[name] = configured(
                QCheckBox(f"{text} ({FORMATS[name].suffix})"), checked=name in last.formats
            )
            grid.addWidget(self.boxes[name], index % 4, index // 4)
        self._options = last.options
        looks = {"source": self.tr("Like the original"), "plain": self.tr("Plain styles")}
        self.word_styles = choice(self.tr("Look of the Word file"), looks, last.options.word_styles)
        self.pdf_a = configured(
            QCheckBox(self.tr("Write the PDF as PDF/A, for archives")), checked=last.options.pdf_a
        )
        look = label(self.word_styles.accessibleName())
        self._option_rows = column()
        self.add_option("docx", look, self.word_styles)
        self.add_option("pdf", self.pdf_a)
        self._parts = column(
            label(self.tr("Formats"), "heading"),
            grid,
            label(self.tr("Options"), "heading"),
            self._option_rows,
        )
        self.setLayout(self._parts)

    def add_option(self, name: str, *widgets: QWidget) -> None:
        """A row of them, which can be used only while that format is ticked."""
        self._option_rows.addLayout(row(*widgets, grows=widgets[-1]))
        for widget in widgets:
            widget.setEnabled(self.boxes[name].isChecked())
            self.boxes[name].toggled.connect(widget.setEnabled)

    @property
    def formats(self) -> tuple[str, ...]:
        return tuple(name for name, box in self.boxes.items() if box.isChecked())

    @property
    def options(self) -> ExportOptions:
        return replace(
            self._options, word_styles=self.word_styles.currentData(), pdf_a=self.pdf_a.isChecked()
        )


class DeliveryForm(FormatsForm):
    def __init__(self, last: Delivery) -> None:
        super().__init__(last)
        self.folder = pickers.PathField(self.tr("Save in"), pickers.folder, str(last.folder))
        self._parts.addWidget(label(self.tr("Save in"), "heading"))
        self._parts.addWidget(self.folder)

    @property
    def problem(self) -> str:
        if not self.formats:
            return self.tr("Choose at least one format.")
        return "" if self.folder.path else self.tr("Give the full path of a folder to save in.")

    @property
    def delivery(self) -> Delivery:
        assert self.folder.path
        return Delivery(self.folder.path, self.formats, self.options)


class DropFormatsDialog(Dialog):
    def __init__(self, parent: QWidget, last: DropChoice, chosen: Callable[[DropChoice], object]) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Formats for Dropped Files"), self.tr("Save"))
        self.form = form = FormatsForm(last)
        self.fill(form)
        self.accepted.connect(lambda: chosen(replace(last, formats=form.formats, options=form.options)))
