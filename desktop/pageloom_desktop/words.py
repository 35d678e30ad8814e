"""The engine's names and messages in the user's language."""

from functools import partial

from PySide6.QtCore import QT_TRANSLATE_NOOP, QCoreApplication, QDateTime, QLocale

from pageloom.document.model.findings import FindingKind
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Form
from pageloom.errors import message_of
from pageloom.jobs.outcomes import Status
from pageloom.library.entry import KeptReading
from pageloom.messages import worded

_KINDS = {
    Kind.HEADING: QT_TRANSLATE_NOOP("Words", "Heading"),
    Kind.PARAGRAPH: QT_TRANSLATE_NOOP("Words", "Paragraph"),
    Kind.LIST_ITEM: QT_TRANSLATE_NOOP("Words", "List item"),
    Kind.CODE: QT_TRANSLATE_NOOP("Words", "Code"),
    Kind.FORMULA: QT_TRANSLATE_NOOP("Words", "Formula"),
    Kind.TABLE: QT_TRANSLATE_NOOP("Words", "Table"),
    Kind.FIGURE: QT_TRANSLATE_NOOP("Words", "Figure"),
    Kind.CAPTION: QT_TRANSLATE_NOOP("Words", "Caption"),
    Kind.NOTE: QT_TRANSLATE_NOOP("Words", "Note to a table or figure"),
    Kind.FOOTNOTE: QT_TRANSLATE_NOOP("Words", "Footnote"),
    Kind.CONTENTS_ENTRY: QT_TRANSLATE_NOOP("Words", "Contents entry"),
    Kind.ASIDE: QT_TRANSLATE_NOOP("Words", "Side note"),
    Kind.COMMENT: QT_TRANSLATE_NOOP("Words", "Comment"),
    Kind.UNREAD: QT_TRANSLATE_NOOP("Words", "Could not be read"),
    Kind.HEADER: QT_TRANSLATE_NOOP("Words", "Page header"),
    Kind.FOOTER: QT_TRANSLATE_NOOP("Words", "Page footer"),
    Kind.PAGE_NUMBER: QT_TRANSLATE_NOOP("Words", "Page number"),
    Kind.LINE_NUMBERS: QT_TRANSLATE_NOOP("Words", "Line numbers"),
    Kind.WATERMARK: QT_TRANSLATE_NOOP("Words", "Watermark"),
    Kind.LEFT_OUT: QT_TRANSLATE_NOOP("Words", "Left out"),
}
_FINDING_KINDS = {
    FindingKind.FILE_REPAIRED: QT_TRANSLATE_NOOP("Words", "The file was damaged"),
    FindingKind.PAGE_FAILED: QT_TRANSLATE_NOOP("Words", "A page could not be read"),
    FindingKind.UNREADABLE_TEXT: QT_TRANSLATE_NOOP("Words", "Unreadable text"),
    FindingKind.LOW_CONFIDENCE: QT_TRANSLATE_NOOP("Words", "Uncertain words"),
    FindingKind.TEXT_LAYER_REPLACED: QT_TRANSLATE_NOOP("Words", "The PDF's text was wrong"),
    FindingKind.UNKNOWN_CHARACTERS: QT_TRANSLATE_NOOP("Words", "Unknown characters"),
    FindingKind.READERS_DISAGREE: QT_TRANSLATE_NOOP("Words", "Two readings differ"),
    FindingKind.FORMULA_AS_PICTURE: QT_TRANSLATE_NOOP("Words", "Formula kept as a picture"),
    FindingKind.BROKEN_FORMULA: QT_TRANSLATE_NOOP("Words", "Broken formula"),
    FindingKind.TEXT_RESTORED: QT_TRANSLATE_NOOP("Words", "Skipped text was put back"),
    FindingKind.UNSUPPORTED_TEXT: QT_TRANSLATE_NOOP("Words", "Text not seen on the page"),
    FindingKind.MODEL_FALLBACK: QT_TRANSLATE_NOOP("Words", "The model gave no answer"),
    FindingKind.STRUCTURERS_DISAGREE: QT_TRANSLATE_NOOP("Words", "The model and the rules differ"),
    FindingKind.UNCERTAIN_JOIN: QT_TRANSLATE_NOOP("Words", "Uncertain join"),
    FindingKind.OTHER_SOURCE: QT_TRANSLATE_NOOP("Words", "Perhaps the wrong original"),
    FindingKind.PICTURE_MISSING: QT_TRANSLATE_NOOP("Words", "Missing picture"),
    FindingKind.EDIT_NOT_APPLIED: QT_TRANSLATE_NOOP("Words", "A correction no longer fits"),
    FindingKind.HIDDEN_TEXT: QT_TRANSLATE_NOOP("Words", "Hidden text"),
    FindingKind.ATTACHMENT: QT_TRANSLATE_NOOP("Words", "Attachments"),
    FindingKind.FORM_DATA: QT_TRANSLATE_NOOP("Words", "A form without its layout"),
    FindingKind.TEXT_MISSING: QT_TRANSLATE_NOOP("Words", "Text may be missing"),
    FindingKind.TEXT_ADDED: QT_TRANSLATE_NOOP("Words", "Text that is not printed"),
    FindingKind.DOUBTFUL_STRUCTURE: QT_TRANSLATE_NOOP("Words", "Doubtful structure"),
    FindingKind.WRONG_ARITHMETIC: QT_TRANSLATE_NOOP("Words", "Does not add up"),
    FindingKind.AMOUNT_AS_TEXT: QT_TRANSLATE_NOOP("Words", "Stays text in Excel"),
}
_STATUSES = {
    Status.CONVERTED: QT_TRANSLATE_NOOP("Words", "Converted"),
    Status.WITH_FINDINGS: QT_TRANSLATE_NOOP("Words", "Converted with findings"),
    Status.SKIPPED: QT_TRANSLATE_NOOP("Words", "Skipped"),
    Status.FAILED: QT_TRANSLATE_NOOP("Words", "Failed"),
}
_FORMATS = {
    "docx": QT_TRANSLATE_NOOP("Words", "Word, to edit"),
    "xlsx": QT_TRANSLATE_NOOP("Words", "Excel, with a sheet for each table"),
    "pdf": QT_TRANSLATE_NOOP("Words", "Searchable PDF, with bookmarks"),
    "html": QT_TRANSLATE_NOOP("Words", "Web page, in one file"),
    "md": QT_TRANSLATE_NOOP("Words", "Markdown"),
    "json": QT_TRANSLATE_NOOP("Words", "JSON, with boxes and findings"),
    "chunks": QT_TRANSLATE_NOOP("Words", "Chunks for retrieval"),
    "popo": QT_TRANSLATE_NOOP("Words", "MinerU-Popo tree"),
}
_DECIMAL_MARKS = {
    "point": QT_TRANSLATE_NOOP("Words", "A point, as in 1,234.50"),
    "comma": QT_TRANSLATE_NOOP("Words", "A comma, as in 1.234,50"),
}


def _word(text: object) -> str:
    return QCoreApplication.translate("Words", str(text))


def kind_name(kind: Kind) -> str:
    return _word(_KINDS[kind])


def finding_name(finding: FindingKind) -> str:
    return _word(_FINDING_KINDS[finding])


def status_name(status: Status) -> str:
    return _word(_STATUSES[status])


def format_names() -> dict[str, str]:
    return {name: _word(text) for name, text in _FORMATS.items()}


def decimal_mark_names() -> dict[str, str]:
    return {name: _word(text) for name, text in _DECIMAL_MARKS.items()}


def page_name(page: int | None) -> str:
    if page is None:
        return QCoreApplication.translate("Words", "Whole file")
    return QCoreApplication.translate("Words", "Page {}").format(page)


def translated(text: str) -> str:
    """A message of the engine's in the user's language. Any other text stays as it is."""
    return worded(text, partial(QCoreApplication.translate, "Engine"))


def sentence(said: Exception | str | None) -> str:
    text = translated(message_of(said) if isinstance(said, Exception) else said or "")
    return text[:1].upper() + text[1:]


def reading_name(reading: KeptReading) -> str:
    if reading.provenance is None:
        return QCoreApplication.translate("Words", "From an earlier version of Pageloom")
    name = reading.provenance.reader.name
    builtin = QCoreApplication.translate("Words", "Built-in reader")
    reader = {"builtin": builtin, "ovis": "OvisOCR2"}.get(name, name.removeprefix("import/"))
    made = QDateTime.fromSecsSinceEpoch(int(reading.made or 0))
    return reader + f", {QLocale().toString(made, QLocale.FormatType.ShortFormat)}" * bool(reading.made)


def emphasis_names() -> list[tuple[str, str]]:
    """In the order of `EMPHASES`, each with its key."""
    return [
        (QCoreApplication.translate("Words", "&Bold"), "Ctrl+B"),
        (QCoreApplication.translate("Words", "&Italic"), "Ctrl+I"),
        (QCoreApplication.translate("Words", "Under&line"), "Ctrl+U"),
        (QCoreApplication.translate("Words", "Stri&ke Through"), "Ctrl+Shift+X"),
    ]


def form_names() -> dict[Form | None, str]:
    return {
        None: QCoreApplication.translate("Words", "What the document shows"),
        Form.POINT: QCoreApplication.translate("Words", "Numbers such as 1,234.56"),
        Form.COMMA: QCoreApplication.translate("Words", "Numbers such as 1.234,56"),
        Form.DAY_FIRST: QCoreApplication.translate("Words", "Dates with the day first"),
        Form.MONTH_FIRST: QCoreApplication.translate("Words", "Dates with the month first"),
        Form.TEXT: QCoreApplication.translate("Words", "Text"),
    }
