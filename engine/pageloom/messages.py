"""All that the engine says to users, as a code with parameters, so that the window can translate it."""

from collections.abc import Callable, Mapping
from enum import Enum, unique
from functools import partial
from typing import Self

Parameter = str | int | float | tuple["Message", ...]


class Message(str):
    """The English text, which also knows what it was made from. A parameter may itself be a message."""

    code: "Code"
    parameters: Mapping[str, Parameter]

    def __new__(cls, code: "Code", /, **parameters: Parameter) -> Self:
        message = super().__new__(cls, _filled(code.value, parameters, str))
        message.code, message.parameters = code, parameters
        return message

    def __reduce__(self) -> tuple[Callable[[], "Message"], tuple[()]]:
        return partial(Message, self.code, **self.parameters), ()


def worded(text: Parameter, translate: Callable[[str], str]) -> str:
    """With each template put through `translate`. What is no message stays as it is."""
    if isinstance(text, tuple):
        return "; ".join(worded(each, translate) for each in text)
    return _filled(text.code.value, text.parameters, translate) if isinstance(text, Message) else str(text)


def _filled(template: str, parameters: Mapping[str, Parameter], translate: Callable[[str], str]) -> str:
    words = {n: p if isinstance(p, int | float) else worded(p, translate) for n, p in parameters.items()}
    return translate(template).format_map(words)


@unique
class Code(Enum):
    """Names and parameters are stored and exported, and so stay. The wording may change."""

    def __call__(self, **parameters: object) -> Message:
        values = {n: p if isinstance(p, str | int | float | tuple) else str(p) for n, p in parameters.items()}
        return Message(self, **values)

    TEXT = "{text}"  # in the words of the system or of a library

    # Findings
    FILE_REPAIRED = "The PDF is damaged and was repaired; check that it is complete."
    PAGE_FAILED = "Page {page} could not be read: {cause}."
    PAGE_INCOMPLETE = "Page {page} could not be read in full: {cause}."
    PAGE_DAMAGED = "its data is damaged ({detail})"
    PAGE_NOT_IN_RESULT = "the result does not have it"
    TEXT_AS_PICTURE = (
        "This text could not be read and is kept as a picture; "
        "it may be handwriting, or in an unknown script."
    )
    LETTERS_MISSED = "Some letters here could not be read; the script may be one that the OCR does not know."
    FORMULA_AS_PICTURE = "This formula could not be transcribed and is kept as a picture."
    OCR_UNSURE = "The OCR is unsure of some words here."
    HIDDEN_LAYER_DIFFERS = "The page and its hidden text layer give different numbers; the page's are used."
    TEXT_LAYER_REPLACED = (
        "The text layer does not match what is printed, so the page was read by OCR where it is wrong."
    )
    CHARACTER_FROM_OCR = "The PDF does not say which character this is, so it was read by OCR."
    CHARACTER_UNKNOWN = "The PDF does not say which character {sign} is."
    OTHER_SOURCE = "The text of this PDF is not that of the result; check that it is the right original."
    PICTURE_MISSING = "The result has a picture here, but neither its file nor the original was found."
    MODEL_CORRECTED = "The model read this differently; the PDF's own text is used."
    MODEL_DIFFERS = "The model and the built-in reader differ here; the model's reading is used."
    GRIDS_DIFFER = "The model and the built-in reader divide this table differently; the model's is used."
    TEXT_RESTORED = "The model skipped this; it was restored from the built-in reading."
    TEXT_UNSUPPORTED = "The model wrote this, but the built-in reader finds nothing like it on the page."
    TEXT_UNCHECKED = "Only the model could read this, so it was not cross-checked."
    BRACES_UNMATCHED = "The braces of a formula here do not match."
    OVIS_FELL_BACK = "OvisOCR2 could not read this ({cause}); the built-in reading is used."
    POPO_FELL_BACK = "MinerU-Popo failed at {question} ({cause}); the rules decided."
    POPO_DIFFERS = "MinerU-Popo and the rules differ on {subject}; Popo's answer is used."
    ROW_REJOINED = "The page break seems to cut a row of this table; its cells were rejoined."
    COLUMNS_DIFFER = "Joined to the table on the page before, although their numbers of columns differ."
    JOINED_BY_INDENT = (
        "Joined to the paragraph before, since that fills its last line and this is not indented."
    )
    EDIT_NOT_APPLIED = "A correction of yours has no place in this reading of the page, and was not applied."

    HIDDEN_TEXT = "The file holds text here that does not show on the page. It was left out."
    DIGIT_REPLACED = "The text stored in the PDF has a different digit here; the printed one is used."
    LETTER_REPLACED = "The text stored in the PDF has a different letter here; the printed one is used."
    IMPORT_DIFFERS = "The imported result and the built-in reader differ here; the result's number is used."
    HYPHEN_KEPT = (
        "This word has a hyphen at the end of a line. It was kept; check that it belongs to the word."
    )
    HYPHENS_DROPPED = (
        "These words have a hyphen at the end of a line, which was taken out. Check that none needs it."
    )
    VOWEL_POINTS = "This text has vowel marks, which are often lost or misread on a scan."
    STRUCK_ON_SCAN = "This seems to be struck through; check which characters are."
    ATTACHMENTS = "The PDF has attachments, which were not converted: {names}."
    FORM_DATA = "This form can be shown only by an XFA viewer. Its answers are listed without its layout."

    # Findings of the audit
    WORDS_MISSING = "These words are printed here, but are not in the result."
    WORDS_ADDED = "These words are in the result more often than they are printed."
    PRINT_UNREAD = "Something that looks like text is printed here, but nothing was read from it."
    MARGIN_LEFT_OUT = "This was left out as a page header or footer, but its numbers appear nowhere else."
    ROW_LEFT_OUT = "The first row here was left out as a repeated header, but it differs from the header."
    CROSSES_GUTTER = "Text that is printed side by side was read across. Check what belongs together."
    ALIGNED_FIGURES = "These figures are printed in a column, but were not read as a table."
    TABLE_UNSURE = "It is unclear where some rows or columns of this table begin and end."
    PAIRS_UNSURE = "It is unclear which value goes with which label here."
    RULED_LIKE_TABLE = "This has lines like a table, but was not read as one."
    HEADINGS_IN_A_ROW = "These headings are side by side. Check that what is under each stays with it."
    FIGURE_OF_TEXT = "This was kept as a figure, but it is mostly text, perhaps a table or a form."
    EMPTY_COLUMNS = "This table has columns with nothing in them. It may be several tables, or a form."
    PAGE_UNCHECKED = "This page could not be checked against its print: {cause}."
    CELL_OF_ROWS = "This cell seems to hold several rows."
    CELL_OF_COLUMNS = "This cell seems to hold several columns."
    LINE_CUT_BY_COLUMN = "A line of text runs across the edge of a column here. Check that it is whole."
    ROW_IS_REST = "This row seems to be the rest of the row above it."
    NAMES_OUTSIDE_TABLE = "These seem to name the table's rows or columns, but were read apart from it."
    VALUE_OUTSIDE_TABLE = (
        "This seems to belong to a row of the table beside it, but was read after the table."
    )
    COLUMNS_SHIFT = "The columns of this part do not match those of the table that it was joined to."
    UNLIKE_RANK = "This is numbered and styled like the heading “{heading}”, but has another level."
    RANK_UNSURE = (
        "On this scan the sizes of the headings leave their levels unclear. Compare this with “{heading}”."
    )
    WRONG_SUM = "The figures add up to {expected}, but the total is {printed}."
    WRONG_PRODUCT = "In this row, {first} times {second} is {expected}, but the amount is {printed}."
    WRONG_BALANCE = "The entries lead to a balance of {expected} here, but it is {printed}."
    WRONG_IBAN = "The check digits of this IBAN do not fit; one of its characters is wrong."

    # Amounts that stay text in a workbook
    DECIMAL_MARK_OPEN = (
        "The document does not show whether its decimal mark is a point or a comma. "
        "In Excel such an amount stays text, which a sum leaves out."
    )
    SIDE_OPEN = (
        "The table does not show whether this credit or debit is added or taken off. "
        "In Excel it stays text, which a sum leaves out."
    )
    DATE_OR_NUMBER = (
        "This column could hold decimals, or days with their months. "
        "In Excel it stays text, which a sum leaves out."
    )
    NOT_ONE_NUMBER = (
        "This stands among amounts, but cannot be read as one number. "
        "In Excel it stays text, which a sum leaves out."
    )

    # What the structurers were asked, and what they answered
    TITLES_UP_TO = "title level analysis up to page {page}"
    TRUNCATION_UP_TO = "truncation detection up to page {page}"
    ASSOCIATION_UP_TO = "image-text correlation analysis up to page {page}"
    JOINING_TABLE = "joining this table to the one before"
    THIS_HEADING = "this heading"
    THIS_PARAGRAPH = "this paragraph's end"
    THIS_TABLE = "this table"
    THIS_LINK = "where this belongs"
    NO_HEADING = "not a heading"
    UNDER_HEADING = "under {heading}"
    TOP_HEADING = "at the top"
    GOES_ON = "goes on"
    ENDS_HERE = "ends here"
    NO_OWNER = "nowhere"
    NEW_TABLE = "a new table"
    TABLE_CONTINUED = "continued"
    TABLE_CONTINUED_CUT = "continued, cut in column {columns}"

    # Why a model's reply was not used
    REPLY_CUT_SHORT = "the reply was cut short"
    REPLY_LOOPED = "the reply went into a loop"
    REPLY_CANCELLED = "it was cancelled"
    REPLY_EMPTY = "the reply was empty"
    REPLY_UNRELATED = "the reply has nothing to do with the page"
    REPLY_GUESSED = "the model was guessing"
    REPLY_UNPROCESSED = "its reply could not be processed: {detail}"
    REPLY_MALFORMED = "the reply is not in the expected form"
    REPLY_FAILS_AUDIT = "its answer fails a check that the built-in one passes"
    REPLY_TWO_LEVELS = "it gave one title two levels"
    REPLY_TOO_FEW = "it answered for too few titles"
    REPLY_WRONG_BLOCK = "it named a block that was not asked about"

    # Inputs
    FILE_EMPTY = "the file is empty"
    FILE_IRREGULAR = "not a regular file"
    FILE_UNOPENED = "cannot be opened: {cause}"
    FILE_CHANGED = "the file changed while it was being opened"
    FILE_UNKNOWN = "not a PDF, nor a whole PNG, JPEG, WebP, HEIC or TIFF image"
    IMAGE_DAMAGED = "the image is truncated or damaged ({detail})"
    PDF_TRUNCATED = "the PDF is truncated: its end is missing"
    PDF_DAMAGED = "the PDF is damaged beyond repair"
    PORTFOLIO_UNREADABLE = "the PDF is a portfolio, and none of its files can be read: {names}"
    XFA_DAMAGED = "the PDF is an XFA form whose data is damaged ({detail})"
    XFA_EMPTY = "the PDF is an XFA form with no answers in it; print it to a PDF from Adobe Reader"
    PDF_EMPTY = "the PDF has no pages"
    PASSWORD_NEEDED = "the PDF needs a password"
    PASSWORD_WRONG = "wrong password"
    ORIGINAL_GONE = "the original is no longer at {path}"
    ORIGINAL_CHANGED = "the file at {path} has changed since it was read"
    NO_SUCH_PAGE = "there is no page {page}: the last is {last}"
    NOTHING_IN_BOX = "nothing could be read there"
    FOLDER_EMPTY = "the folder holds no PDF or image"
    FOLDER_UNLISTED = "cannot be listed: {cause}"
    TOO_MANY_BYTES = "the file has over {limit:,} bytes, which is the limit"
    TOO_MANY_PAGES = "the file has over {limit:,} pages, which is the limit"
    IMAGE_TOO_LARGE = "the image has over {limit:,} pixels, which is the limit"
    PICTURE_TOO_LARGE = "a picture on it has over {limit:,} pixels, which is the limit"
    TABLE_TOO_LARGE = "a table has over {limit:,} cells, which is the limit"

    # Other tools' results
    RESULT_UNKNOWN = "not a result of MinerU, PaddleOCR-VL, GLM-OCR, Dolphin or MonkeyOCR: {cause}"
    RESULT_NOT_JSON = "{name} is not valid JSON ({detail})"
    RESULT_HAS_FIELDS = "its fields are {fields}"
    RESULT_EMPTY = "it has no pages or blocks"
    RESULT_LACKS_FIELD = "it looks like a result of {tool}, but the field {field} is missing"
    RESULT_MALFORMED = "it looks like a result of {tool}, but a field has the wrong form ({detail})"
    RESULT_MISNUMBERED = "it looks like a result of {tool}, but its pages are missing or numbered twice"
    RESULT_SECOND_LIST = "MinerU's second content list is not read; import the _middle.json beside it"
    RESULT_RAW = "this file of MinerU's holds raw detections; import the middle JSON beside it"
    RESULT_TOO_LONG = "the result has {pages} pages, but {name} only {found}"
    POPO_NEEDS_PAGES = "MinerU-Popo needs to see the pages; give the original with --pdf"
    COPY_NEEDS_PAGES = "a PDF copy needs the original; import the result again with --pdf"

    # What became of a file
    SKIPPED_LOCK_FILE = "another program's lock or bookkeeping file"
    SKIPPED_OTHER_FILE = "not a PDF or an image"
    SKIPPED_OUTPUT = "a file that Pageloom wrote"
    SKIPPED_LINK = "a link to a folder, which is not followed"
    UNCHANGED = "unchanged since it was converted"
    UNFINISHED = "it has not been read to the end"
    MORE_FAILED = "{cause} {count} more failed too."
    DIFFERS_FROM_LIBRARY = (
        "differs from the reading in the library, which 'export' writes; --keep replaces that"
    )
    OLDER_READER = "read by an older version of the reader"
    SECOND_LOOK_FAILED = "only the built-in result is there, since the models failed: {cause}"
    MODEL_WAS_DOWN = "read while a model was down"
    READ_WITHOUT_MODEL = "read without {model}"
    REREAD_HINT = "{cause}; 'pageloom library reread' reads it again"
    WORKER_CRASHED = "the worker process crashed ({cause})"
    PERHAPS_MEMORY = "{signal}, perhaps for lack of memory"
    STATUS = "status {status}"
    NO_PROGRESS = "stopped after {seconds:g} seconds without progress"
    HUNG_BEFORE = "{cause} last time; --again retries it"
    UNEXPECTED = "unexpected failure ({detail})"

    # Outputs
    CANNOT_WRITE = "cannot write {path}: {cause}"
    IS_FOLDER = "it is a folder"
    IS_ORIGINAL = "it is the original; choose another folder"
    NOT_A_FOLDER = "{path} is not a folder"
    HELD_OPEN = "it is open in another program"
    PERHAPS_HELD_OPEN = "{cause}; it may be open in another program"
    NOT_OURS = "{path} exists and was not written by Pageloom"
    CHANGED_SINCE = "{path} has been changed since Pageloom wrote it"
    OF_OTHER_DOCUMENT = "{path} was made from another document"
    ALREADY_THERE = "{path} exists already"
    LEFT_ALONE = "{cause}, and was left as it is"
    WITHHELD = "the original is protected, and no copy without its protection was written"
    USE_OVERWRITE = "{cause}; use --overwrite to replace it"
    SIGNATURE_GONE = (
        "The original is digitally signed. This copy is not: a signature holds only for the original."
    )
    COPY_UNSIGNED = "the digital signature of the original is not in the PDF copy"
    BOTH = "{first}; {second}"
    KEPT_BOTH = "written as {name}, since the usual name belongs to another document or to other pages"
    CELL_TOO_LONG = "a table cell has over {limit:,} characters, which XLSX cannot hold"
    SHEET_TOO_LARGE = "a sheet would have over {rows:,} rows or {columns:,} columns, which XLSX cannot hold"
    NO_ARCHIVE = "no PDF/A copy was written, since {cause}"
    ARCHIVE_ENCRYPTED = "the original is encrypted, which PDF/A does not allow"
    ARCHIVE_PAGE_SIZE = "a page is larger or smaller than PDF/A allows"
    ARCHIVE_LIMITS = "the original holds a number, name or text that is longer than PDF/A allows"
    ARCHIVE_PICTURES = (
        "in the PDF/A copy these pages are searchable pictures, since their fonts or graphics "
        "do not meet the standard: {pages}"
    )
    ARCHIVE_WITHOUT_FILES = "the attachments and media of the original are not in the PDF/A copy"
    NO_WORKBOOK = "no workbook was written, since no table and no labelled value was found"

    # Usage
    COPIES_AMONG_ORIGINALS = "PDF copies cannot go into the folder of the originals; choose another one"
    UNKNOWN_FORMAT = "unknown format {name!r}; choose from {choices}"
    UNKNOWN_LANGUAGE = "{name!r} is not the code of a language that can be read; choose from {choices}"
    UNKNOWN_CHOICE = "{name} must be one of {choices}"
    WRONG_TYPE = "{name} must be {expected}, not {found}"
    NOT_A_RANGE = "{text!r} is not a page or a range; write pages like 1-5,9 or 12-"
    EMPTY_RANGE = "{text!r} selects no page; pages count upwards from 1"
    WORKBOOK_UNNAMED = "the workbook needs a name, such as statements.xlsx"
    FORMATS_NEED_FOLDER = "--to needs -o DIR"
    NO_SCREEN = "there is no screen for the window; 'pageloom --help' lists the commands"
    WINDOW_SILENT = "Pageloom is open already, but does not answer"

    # The library
    LIBRARY_UNCREATED = "the library {path} cannot be created: {cause}"
    LIBRARY_UNUSABLE = "the library {path} cannot be used: {detail}"
    LIBRARY_UNWRITTEN = "the library cannot be written: {detail}"
    LIBRARY_NEWER = "the library has format {version}, from a newer Pageloom; upgrade to open it"
    LIBRARY_EMPTY = "the library is empty; add documents in the window, or with 'convert --keep'"
    ENTRY_REMOVED = "the document has been removed from the library"
    ENTRY_UNKNOWN = "{name} is not in the library; 'pageloom library list' shows what is"
    ENTRY_AMBIGUOUS = "{name} could be any of the numbers {numbers}"
    NO_SUCH_READING = "{name} has no such reading; 'pageloom library readings' shows those that it has"

    # Choosing a model
    SUMMARY_MODEL = "The summary model"
    ABOUT = "{subject}: {cause}"
    BECAUSE = "{subject} ({causes})"
    WAS_ASKED_FOR = "{choice} was asked for"
    NOT_INSTALLED = "not installed; run 'pageloom models download {name}', or 'pageloom models import FOLDER'"
    SUMMARY_NOT_INSTALLED = "not installed; run 'pageloom models import --summary FOLDER'"
    NOT_USED = "{model} is installed but not used: {cause}."
    NO_RUNTIME = "no runtime can run it"
    NO_GPU_ROOM = "no GPU can take it"
    NO_MEMORY = "too little memory is free"
    ON_SERVER = "the server at {host}"
    ON_DEVICE = "{runtime} on the {device}"
    GPU_SEARCH_FAILED = "Looking for a GPU failed ({cause}). Going on with the CPU."
    INTEGRATED_GPU = "integrated GPU"
    ADDRESS_GIVEN = "its address was given"
    EXTRA_MISSING = "not installed (the extra '{extra}')"
    NEEDS_WEIGHTS = "needs {form} weights"
    NO_GPU = "it finds no GPU"
    NEEDS_MEMORY = "needs {needed}, {free} free"

    # Running a model
    CANNOT_RUN = "{model} cannot run with {plan}: {cause}"
    GOING_ON_WITH = "{cause}. Going on with {plan}."
    SMALLER_BATCHES = "{model} ran out of memory with {plan}; going on with {count} at a time."
    SELF_TEST_FAILED = "it gave a wrong answer to its self-test"
    OUT_OF_MEMORY = "out of memory"
    NOT_FINITE = "the model gave numbers that are not finite"
    TEXT_ONLY = "it is a model for text alone"
    NO_CHAT_TEMPLATE = "the GGUF file has no chat template"
    RUNTIME_FAILED = "{runtime} failed ({detail})"
    SERVER_NO_MODEL = "the server does not list a model at /models ({cause})"
    LIST_EMPTY = "its list is empty"
    SERVER_MODEL_UNNAMED = "the server offers several models; end its address with # and one of {names}"
    SERVER_LACKS_MODEL = "the server has no model “{name}”; it offers {names}"
    SERVER_FAILED = "the server failed ({cause})"
    SERVER_REPORTED = "it reported an error"
    SERVER_BROKE_OFF = "the server's reply broke off"
    TIMED_OUT = "timed out"

    # Model files
    DOWNLOADING = "Downloading {name}"
    COPYING = "Copying {name}"
    CHECKING = "Checking {name}"
    CONVERTING = "Converting to {name}"
    CONVERTING_ONCE = "Converting {path} to GGUF; this is done once."
    NO_REVISION = "{repository} has no revision {revision}"
    DOWNLOAD_FAILED = "{repository} could not be downloaded ({detail}); run again to resume"
    DOWNLOAD_DAMAGED = "{name} arrived with the wrong checksum and was deleted; try again"
    COPY_DAMAGED = "{path} is missing or does not match its checksum; copy it again"
    MANIFEST_DAMAGED = "{path} is damaged; remove the model and install it again"
    MODELS_DAMAGED = "remove {names}, then download or import again"
    NO_SPACE = "{needed} are needed in {path}, but only {free} are free"
    NO_MODEL_FOLDER = "{path} is not a folder, nor an address that starts with http:// or https://"
    NOT_GGUF = "{path} is not a GGUF file"
    NO_CONFIG = "{path} has no readable config.json beside its weights"
    NO_WEIGHTS = "{path} lacks safetensors or GGUF weights"
    SHARD_MISSING = "{path} lacks {name}, which holds a part of the weights"
    NO_PROJECTOR = "{path} lacks the projector (mmproj) of its GGUF model"
    MANY_GGUFS = "{path} holds {count} GGUF models; keep one, with its projector"
    FOREIGN_MODEL = "{path} holds a {architecture} model, which is neither OvisOCR2 nor MinerU-Popo"
    OTHER_MODEL = "{path} holds the other model, not {model}"
    UNCONVERTIBLE = "a {architecture} model cannot be converted to GGUF here; give a GGUF of it"
    UNCONVERTIBLE_LAYOUT = "only the 0.8B and 2B layouts of Qwen3.5 can be converted"
    UNCONVERTIBLE_TYPE = "{name} is stored as {type}; only unquantized weights can be converted"
    UNCONVERTIBLE_TENSOR = "the tensor {name} has no place in a GGUF file"
    CONVERSION_FAILED = "{path} could not be converted to GGUF ({detail})"
