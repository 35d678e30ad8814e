"""The steps from a searchable copy to an archival one."""

import pymupdf

from pageloom.errors import FormatError
from pageloom.export.pdf.archive.declaration import declare
from pageloom.export.pdf.archive.drawing import LARGEST_INTEGER, LONGEST_STRING, Drawings
from pageloom.export.pdf.archive.interaction import make_static, remove_actions
from pageloom.export.pdf.archive.objects import Object, UnfitError, data_of, has, members, reachable, remove
from pageloom.export.pdf.archive.picturing import replace_by_picture
from pageloom.export.pdf.pruning import drop_copies_of_the_text
from pageloom.export.pdf.text_layer import InvisibleText
from pageloom.messages import Code, Message

_SMALLEST_PAGE, _LARGEST_PAGE = 3, 14_400  # points
_LONGEST_NAME = 127  # bytes
_BOXES = ("MediaBox", "CropBox", "BleedBox", "TrimBox", "ArtBox")
_FILTERS = ("FlateDecode", "DCTDecode", "JPXDecode", "JBIG2Decode", "CCITTFaxDecode", "RunLengthDecode")
_TEXT_FILTERS = ("ASCII85Decode", "ASCIIHexDecode")


def make_archival(pdf: pymupdf.Document, numbers: list[int], sha256: str) -> list[Message]:
    """`numbers` are those that its pages have in the original. Returns what the user should know."""
    try:
        return _converted(pdf, numbers, sha256)
    except (UnfitError, pymupdf.mupdf.FzErrorBase) as error:  # in an object that no page draws
        raise FormatError(Code.NO_ARCHIVE(cause=Code.PAGE_DAMAGED(detail=error))) from error


def _converted(pdf: pymupdf.Document, numbers: list[int], sha256: str) -> list[Message]:
    had_files = make_static(pdf)
    drawings, layer, pictured = Drawings(pdf), InvisibleText(pdf), []
    for page, number in zip(pdf, numbers, strict=True):
        if not drawings.is_fit(page):
            replace_by_picture(page, layer)
            pictured.append(number)
    layer.finish()
    drawings.finish()
    if pictured:
        drop_copies_of_the_text(pdf)  # the tags lead to what is gone
    for each in reachable(pdf):
        _mend(pdf, each)
    declare(pdf, sha256)
    pages = ", ".join(map(str, pictured))
    return [Code.ARCHIVE_PICTURES(pages=pages)] * bool(pictured) + [Code.ARCHIVE_WITHOUT_FILES()] * had_files


def _mend(pdf: pymupdf.Document, each: Object) -> None:
    """What holds for any object, wherever it stands."""
    if each.pdf_is_dict():
        remove_actions(each)
        remove(
            each,
            *(key for key in ("Metadata", "DestOutputProfile") if each.pdf_dict_gets(key).pdf_is_stream()),
        )
        if has(each, "EF") and (has(each, "F") or has(each, "UF")):
            remove(each, "EF")
        boxes = (each.pdf_dict_gets(key) for key in _BOXES)
        if not all(_is_of_usual_size(box) for box in boxes if box.pdf_is_array()):
            raise FormatError(Code.NO_ARCHIVE(cause=Code.ARCHIVE_PAGE_SIZE()))
        if each.pdf_is_stream():
            _mend_stream(pdf, each)
    elif _is_beyond_limits(each):
        raise FormatError(Code.NO_ARCHIVE(cause=Code.ARCHIVE_LIMITS()))


def _mend_stream(pdf: pymupdf.Document, stream: Object) -> None:
    remove(stream, "F", "FFilter", "FDecodeParms")
    filters = stream.pdf_dict_gets("Filter")
    if {each.pdf_to_name() for each in (filters, *members(filters))} - {"", *_FILTERS, *_TEXT_FILTERS}:
        pdf.update_stream(stream.pdf_to_num(), data_of(stream))


def _is_of_usual_size(box: Object) -> bool:
    rect = box.pdf_to_rect()
    return all(_SMALLEST_PAGE <= side <= _LARGEST_PAGE for side in (rect.x1 - rect.x0, rect.y1 - rect.y0))


def _is_beyond_limits(value: Object) -> bool:
    if value.pdf_is_number():
        return bool(
            value.pdf_is_int() and not -LARGEST_INTEGER - 1 <= value.pdf_to_int64() <= LARGEST_INTEGER
        )
    return bool(value.pdf_to_str_len() > LONGEST_STRING or len(value.pdf_to_name()) > _LONGEST_NAME)
