"""The user's settings, in a file beside the library."""

from collections.abc import Collection
from contextlib import suppress
from dataclasses import asdict, dataclass
from pathlib import Path

from PySide6.QtCore import QByteArray, QSettings, QStandardPaths

from pageloom.export.formats import FORMATS
from pageloom.export_options import DECIMAL_MARKS, USUAL_OPTIONS, WORD_STYLES, ExportOptions
from pageloom.home import home_folder
from pageloom.jobs.request import CHOICES, Models

_NO_FORMATS = "none"


@dataclass(frozen=True)
class Delivery:
    """Where results go, in which formats, and how those are written."""

    folder: Path
    formats: tuple[str, ...]
    options: ExportOptions = USUAL_OPTIONS


@dataclass(frozen=True)
class DropChoice:
    """What is written of a dropped file, which may be nothing."""

    formats: tuple[str, ...]
    folder: Path | None  # None for beside its original
    options: ExportOptions = USUAL_OPTIONS


class Preferences:
    def __init__(self) -> None:
        path = home_folder() / "window.ini"
        with suppress(OSError):  # it names the user's folders
            path.touch()
            path.chmod(0o600)
        self._settings = QSettings(str(path), QSettings.Format.IniFormat)

    def text(self, key: str, default: str = "") -> str:
        return str(self._settings.value(key, default, str))

    def _choice(self, key: str, choices: Collection[str], default: str) -> str:
        return self.text(key) if self.text(key) in choices else default

    def layout(self, name: str) -> QByteArray:
        stored = self._settings.value(f"layout/{name}")
        return stored if isinstance(stored, QByteArray) else QByteArray()

    def store(self, key: str, value: str | QByteArray) -> None:
        self._settings.setValue(key, value)
        self._settings.sync()

    @property
    def theme(self) -> str:
        return self.text("theme", "system")

    @property
    def language(self) -> str:
        return self.text("language", "system")

    @property
    def options(self) -> ExportOptions:
        """Those that hold for any export."""
        return ExportOptions(
            decimal_mark=self._choice("decimal_mark", DECIMAL_MARKS, USUAL_OPTIONS.decimal_mark)
        )

    @property
    def models(self) -> Models:
        stored = {name: self.text(f"models/{name}") for name in asdict(Models())}
        return Models(
            **{name: value for name, value in stored.items() if value and value in CHOICES.get(name, [value])}
        )

    @models.setter
    def models(self, models: Models) -> None:
        for name, value in asdict(models).items():
            self.store(f"models/{name}", value or "")

    def delivery(self, purpose: str = "export") -> Delivery:
        documents = QStandardPaths.writableLocation(QStandardPaths.StandardLocation.DocumentsLocation)
        formats = tuple(name for name in self.text(f"{purpose}/formats").split() if name in FORMATS)
        options = ExportOptions(
            self._choice(f"{purpose}/word_styles", WORD_STYLES, USUAL_OPTIONS.word_styles),
            self.options.decimal_mark,
            bool(self.text(f"{purpose}/pdf_a")),
        )
        folder = Path(self.text(f"{purpose}/folder") or Path(documents) / "Pageloom")
        return Delivery(folder, formats or ("docx",), options)

    @property
    def drop(self) -> DropChoice:
        stored = self.delivery("drop")
        formats = () if self.text("drop/formats") == _NO_FORMATS else stored.formats
        return DropChoice(formats, stored.folder if self.text("drop/folder") else None, stored.options)

    @drop.setter
    def drop(self, choice: DropChoice) -> None:
        self.set_delivery(choice, "drop")

    def set_delivery(self, delivery: Delivery | DropChoice, purpose: str = "export") -> None:
        self.store(f"{purpose}/folder", str(delivery.folder or ""))
        self.store(f"{purpose}/formats", " ".join(delivery.formats) or _NO_FORMATS)
        self.store(f"{purpose}/word_styles", delivery.options.word_styles)
        self.store(f"{purpose}/pdf_a", "yes" * delivery.options.pdf_a)
