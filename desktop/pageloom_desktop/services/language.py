"""The language of the interface."""

from PySide6.QtCore import QCoreApplication, QLibraryInfo, QLocale, QTranslator

from pageloom_resources import TRANSLATIONS

LANGUAGES = {"en": "English", "zh_CN": "简体中文"}


def language_for(wanted: str) -> str:
    """The system's, unless one of ours is wanted."""
    is_chinese = QLocale.system().language() == QLocale.Language.Chinese
    return wanted if wanted in LANGUAGES else "zh_CN" if is_chinese else "en"


class Language:
    def __init__(self) -> None:
        self._translators: list[QTranslator] = []

    def install(self, wanted: str) -> None:
        """English has a translation too, for its plurals."""
        self.remove()
        name = language_for(wanted)
        qt_folder = QLibraryInfo.path(QLibraryInfo.LibraryPath.TranslationsPath)
        for file, folder in ((f"qtbase_{name}", qt_folder), (f"pageloom_{name}", str(TRANSLATIONS))):
            if (translator := QTranslator()).load(file, folder):
                QCoreApplication.installTranslator(translator)
                self._translators.append(translator)

    def remove(self) -> None:
        while self._translators:
            QCoreApplication.removeTranslator(self._translators.pop())
