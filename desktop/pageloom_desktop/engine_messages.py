"""The engine's fixed messages, repeated here so that Qt's tools find them for translation."""

from PySide6.QtCore import QT_TRANSLATE_NOOP

MESSAGES = (
    QT_TRANSLATE_NOOP(
        "Engine", "A correction of yours has no place in this reading of the page, and was not applied."
    ),
    QT_TRANSLATE_NOOP("Engine", "the folder holds no PDF or image"),
    QT_TRANSLATE_NOOP("Engine", "another program's lock or bookkeeping file"),
    QT_TRANSLATE_NOOP("Engine", "not a PDF or an image"),
    QT_TRANSLATE_NOOP("Engine", "PDF copies cannot go into the folder of the originals; choose another one"),
    QT_TRANSLATE_NOOP("Engine", "a link to a folder, which is not followed"),
    QT_TRANSLATE_NOOP("Engine", "nothing could be read there"),
    QT_TRANSLATE_NOOP("Engine", "the document has been removed from the library"),
    QT_TRANSLATE_NOOP("Engine", "it has not been read to the end"),
    QT_TRANSLATE_NOOP(
        "Engine",
        "This text could not be read and is kept as a picture; its script may be unknown to the OCR.",
    ),
    QT_TRANSLATE_NOOP("Engine", "This formula could not be transcribed and is kept as a picture."),
    QT_TRANSLATE_NOOP("Engine", "The OCR is unsure of some words here."),
    QT_TRANSLATE_NOOP(
        "Engine", "The page and its hidden text layer give different numbers; the page's are used."
    ),
    QT_TRANSLATE_NOOP(
        "Engine", "Some letters here could not be read; the script may be one that the OCR does not know."
    ),
    QT_TRANSLATE_NOOP(
        "Engine",
        "The text layer does not match what is printed, so the page was read by OCR where it is wrong.",
    ),
    QT_TRANSLATE_NOOP("Engine", "The PDF does not say which character this is, so it was read by OCR."),
    QT_TRANSLATE_NOOP(
        "Engine", "The text of this PDF is not that of the result; check that it is the right original."
    ),
    QT_TRANSLATE_NOOP(
        "Engine", "The result has a picture here, but neither its file nor the original was found."
    ),
    QT_TRANSLATE_NOOP("Engine", "The model read this differently; the PDF's own text is used."),
    QT_TRANSLATE_NOOP(
        "Engine", "The model and the built-in reader differ here; the model's reading is used."
    ),
    QT_TRANSLATE_NOOP("Engine", "The model skipped this; it was restored from the built-in reading."),
    QT_TRANSLATE_NOOP(
        "Engine", "The model wrote this, but the built-in reader finds nothing like it on the page."
    ),
    QT_TRANSLATE_NOOP("Engine", "The braces of a formula here do not match."),
    QT_TRANSLATE_NOOP("Engine", "the file is empty"),
    QT_TRANSLATE_NOOP("Engine", "not a regular file"),
    QT_TRANSLATE_NOOP("Engine", "The PDF is damaged and was repaired; check that it is complete."),
    QT_TRANSLATE_NOOP("Engine", "the PDF is truncated: its end is missing"),
    QT_TRANSLATE_NOOP("Engine", "the PDF needs a password"),
    QT_TRANSLATE_NOOP("Engine", "wrong password"),
    QT_TRANSLATE_NOOP("Engine", "the PDF has no pages"),
    QT_TRANSLATE_NOOP("Engine", "not a PDF, nor a whole PNG, JPEG, WebP, HEIC or TIFF image"),
    QT_TRANSLATE_NOOP("Engine", "the PDF is damaged beyond repair"),
    QT_TRANSLATE_NOOP("Engine", "The page break seems to cut a row of this table; its cells were rejoined."),
    QT_TRANSLATE_NOOP(
        "Engine", "Joined to the table on the page before, although their numbers of columns differ."
    ),
    QT_TRANSLATE_NOOP(
        "Engine", "Joined to the paragraph before, since that fills its last line and this is not indented."
    ),
)
