"""Filled-in form fields, where the text layer does not give them whole."""

import pymupdf

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import ASCENT
from pageloom.document.model.text import squeeze
from pageloom.reading.builtin.lines import Word, chain_words, group_rows, usual_size
from pageloom.sources.page import PageView

_TICKED_TYPES = (pymupdf.PDF_WIDGET_TYPE_CHECKBOX, pymupdf.PDF_WIDGET_TYPE_RADIOBUTTON)
_TYPED_TYPES = (pymupdf.PDF_WIDGET_TYPE_TEXT, pymupdf.PDF_WIDGET_TYPE_COMBOBOX)
_VISIBLE = (0, 2)  # of PyMuPDF's field_display: printed or not


def with_form_values(view: PageView, words: list[Word]) -> list[Word]:
    size = usual_size(words)
    for widget in view.paint.fields:
        box = view.place(widget.rect)
        if widget.field_display not in _VISIBLE or not view.bounds.holds_center_of(box):
            continue
        shown = [word for word in words if box.holds_center_of(word.box)]
        if text := _true_text(view.page.parent, widget, shown):
            words = [word for word in words if word not in shown]
            height = min(size, max(box.height, 1))
            is_list = widget.field_type == pymupdf.PDF_WIDGET_TYPE_LISTBOX  # its label is by its first line
            top = (min(box.top + height, box.center_y) if is_list else box.center_y) - height / 2
            place = Box(box.left, top, min(box.right, box.left + len(text) * height), top + height)
            words.append(Word(text, place, top + ASCENT * height, height, spaced=True))
    return words


def _true_text(document: pymupdf.Document, widget: pymupdf.Widget, shown: list[Word]) -> str | None:
    """What should stand in place of the words shown in the field, if anything."""
    if widget.field_type in _TICKED_TYPES:
        # A radio button's value is its group's; only the appearance state tells which one is chosen.
        kind, state = document.xref_get_key(widget.xref, "AS")
        return (
            "☐" if (state[1:] if kind == "name" else widget.field_value) in ("Off", "", None, False) else "☑"
        )
    if widget.field_type == pymupdf.PDF_WIDGET_TYPE_LISTBOX:
        return ", ".join(_chosen(document, widget)) or "–"
    if widget.field_type not in _TYPED_TYPES or widget.field_flags & pymupdf.PDF_TX_FIELD_IS_PASSWORD:
        return None
    value = " ".join(str(widget.field_value or "").split())
    printed = squeeze("".join(row.text for row in group_rows(chain_words(shown))))
    # Otherwise the field shows its value formatted, as an amount or a date, and that stands.
    cut_off = printed in squeeze(value) and printed != squeeze(value)
    spread_over_boxes = printed == squeeze(value) and len(shown) > len(value.split())
    return value if cut_off or spread_over_boxes else None


def _chosen(document: pymupdf.Document, widget: pymupdf.Widget) -> list[str]:
    """Of a list box, as they are shown: an option may have another value to export."""
    mupdf = pymupdf.mupdf
    field = mupdf.pdf_specifics(document.this).pdf_new_indirect(widget.xref, 0)
    value = field.pdf_dict_gets_inheritable("V")
    values = map(value.pdf_array_get, range(value.pdf_array_len())) if value.pdf_is_array() else [value]
    shown = dict(option for option in widget.choice_values or () if not isinstance(option, str))
    return [shown.get(text, text) for each in values if (text := each.pdf_to_text_string())]
