"""The settings."""

from PySide6.QtWidgets import QComboBox, QFormLayout, QWidget

from pageloom.inference.addresses import is_address
from pageloom.inference.files import store
from pageloom.inference.roles import SUMMARY
from pageloom.jobs.request import CHOICES, Models
from pageloom_desktop.dialogs import pickers
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.dialogs.languages import LanguagesButton
from pageloom_desktop.services.language import LANGUAGES
from pageloom_desktop.services.workspace import Workspace
from pageloom_desktop.widgets.building import choice, configured
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.words import decimal_mark_names

_DEMANDS = (
    ("reader", "ovis", "ocr_model", "ovis"),
    ("structure", "popo", "structure_model", "popo"),
    ("summaries", "model", "summary_model", SUMMARY),
)


class SettingsDialog(Dialog):
    def __init__(self, parent: QWidget, workspace: Workspace) -> None:
        super().__init__(parent)
        self.entitle(self.tr("Settings"), self.tr("Save"))
        self._workspace, preferences, models = workspace, workspace.preferences, workspace.preferences.models
        self._form = QFormLayout(horizontalSpacing=16, verticalSpacing=7)
        system, best = self.tr("Same as the system"), self.tr("The model if it is installed")
        self._section(self.tr("Appearance"))
        self.language = self._choice(
            self.tr("Language"), {"system": system} | LANGUAGES, preferences.language
        )
        themes = {"system": system, "light": self.tr("Light"), "dark": self.tr("Dark")}
        self.theme = self._choice(self.tr("Theme"), themes, preferences.theme)
        self._section(self.tr("Conversion"))
        self.choices = {
            name: self._choice(title, dict(zip(CHOICES[name], texts, strict=True)), getattr(models, name))
            for name, title, texts in (
                (
                    "reader",
                    self.tr("Pages are read by"),
                    (best, self.tr("The built-in reader"), self.tr("OvisOCR2, on every page")),
                ),
                ("structure", self.tr("Structure is decided by"), (best, self.tr("Rules"), "MinerU-Popo")),
                (
                    "summaries",
                    self.tr("Summaries are written by"),
                    (best, self.tr("Picking sentences"), self.tr("The summary model")),
                ),
                (
                    "device",
                    self.tr("Models run on"),
                    (self.tr("The GPU if possible"), self.tr("The GPU"), self.tr("The CPU")),
                ),
                ("runtime", self.tr("Runtime"), (self.tr("Automatic"), "llama.cpp", "transformers")),
            )
        }
        self.scan_languages = configured(
            LanguagesButton(models.languages), accessibleName=self.tr("Languages of scans")
        )
        self._form.addRow(self.scan_languages.accessibleName(), self.scan_languages)
        marks = {"auto": self.tr("Ask me")} | decimal_mark_names()
        self.decimal_mark = self._choice(
            self.tr("Decimal mark, if unclear"), marks, preferences.options.decimal_mark
        )
        self._section(self.tr("Your own model folders or servers"))
        self.sources = {}
        for name, title in (
            ("ocr_model", "OvisOCR2"),
            ("structure_model", "MinerU-Popo"),
            ("summary_model", self.tr("Summary model")),
        ):
            self.sources[name] = pickers.PathField(
                title, pickers.folder, getattr(models, name) or "", self.tr("The installed one")
            )
            self._form.addRow(title, self.sources[name])
        self.fill(
            self._form,
            label(
                self.tr(
                    "With a server's /v1 address here, pages and text are sent to that server. "
                    "If it offers several models, add # and the name of one."
                ),
                "muted",
                True,
            ),
        )

    def _section(self, title: str) -> None:
        heading = label(title, "heading")
        heading.setContentsMargins(0, 10 * bool(self._form.rowCount()), 0, 0)
        self._form.addRow(heading)

    def _choice(self, title: str, options: dict[str, str], current: str) -> QComboBox:
        self._form.addRow(title, box := choice(title, options, current))
        return box

    def accept(self) -> None:
        values = {name: box.currentData() for name, box in self.choices.items()}
        for name, field in self.sources.items():
            if field.text and not is_address(field.text) and not (field.path and field.path.is_dir()):
                self.object_to(
                    self.tr("“{}” is neither a folder nor an address that starts with http.").format(
                        field.text
                    )
                )
                return
            values[name] = str(field.path or field.text) or None
        for option, wish, source, name in _DEMANDS:
            if values[option] == wish and not (values[source] or store.manifests(name)):
                self.object_to(self.tr("That model is not installed. Get it under Edit > Models first."))
                self.choices[option].setFocus()
                return
        models = Models(**values, languages=self.scan_languages.languages)
        workspace, preferences = self._workspace, self._workspace.preferences
        mark = self.decimal_mark.currentData()
        look = self.language.currentData(), self.theme.currentData()
        super().accept()
        if mark != preferences.options.decimal_mark:
            workspace.set_decimal_mark(mark)
        if models != preferences.models:
            preferences.models = models
            workspace.models_changed()
        if look != (preferences.language, preferences.theme):
            preferences.store("language", look[0])
            preferences.store("theme", look[1])
            workspace.look_changed.emit()
