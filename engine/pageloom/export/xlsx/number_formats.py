"""The formats in which a spreadsheet shows numbers and dates as they were printed.

Only the decimal point and the mark between thousands are left to the user's own regional settings.
"""

from pageloom.document.model.dates import is_whole_name
from pageloom.document.values.dates import CellDate
from pageloom.document.values.numbers import CellNumber

_OTHER_SIDE = {"CR": "DR", "DR": "CR", "OD": "CR", "C": "D", "D": "C", "H": "S", "S": "H"}
_LOCALES = {
    "en": "409",
    "de": "407",
    "fr": "40C",
    "es": "C0A",
    "it": "410",
    "nl": "413",
    "pt": "816",
    "ru": "FC19",
}
_ORDINAL_ENDINGS = ("st", "nd", "rd", "th", "er")


def stored_value(found: CellNumber) -> float:
    return float(found.number.value / 100 if found.amount.is_share else found.number.value)


def number_format(found: CellNumber) -> str:
    """With a part for the other sign too, since a sum takes its format from the cells above it."""
    amount, digits = found.amount, _digits(found)
    printed = _literal(amount.prefix) + digits + _literal(amount.suffix, with_percent=amount.is_share)
    bare = _literal(amount.before) + digits + _literal(amount.after, with_percent=amount.is_share)
    if amount.side:
        other = _OTHER_SIDE[amount.side.upper().rstrip(".")]
        opposite = bare + _literal(f" {other if amount.side.isupper() else other.title()}")
        is_positive = amount.is_credit == (found.credit_sign > 0)
        return f"{printed};{opposite}" if is_positive else f"{opposite};{printed};{printed}"
    if not amount.sign:
        return printed
    zero = f";{printed}" * (not found.number.value)
    return (f"{printed};-{bare}" if amount.sign == "+" else f"{bare};{printed}") + zero


def _digits(found: CellNumber) -> str:
    number = found.number
    if number.in_lakhs:
        whole = "##\\," * ((number.value.adjusted() - 1) // 2) + "##0"
    else:
        whole = "#,##0" if number.is_grouped else "#" if found.amount.digits[0] == "." else "0"
    return whole + ("." + "0" * number.decimals) * bool(number.decimals)


def _literal(text: str, with_percent: bool = False) -> str:
    """A percent sign outside quotation marks makes the spreadsheet show hundredths."""
    pieces = text.split("%", 1) if with_percent else [text]
    return "%".join('"' + piece.replace('"', "”") + '"' if piece else "" for piece in pieces)


def date_format(found: CellDate) -> str:
    """A year that is not printed is shown all the same, so that it can be checked."""
    printed, codes = found.printed, []
    for letter, part, gap in zip(found.order, printed.parts, printed.gaps, strict=False):
        if part.isdecimal():
            codes.append(letter * len(part))
        else:
            codes.append("mmmm" if is_whole_name(part, printed.language or "") and len(part) > 3 else "mmm")
        codes.append(_literal(gap[2:] if gap.startswith(_ORDINAL_ENDINGS) else gap))
    if not printed.has_year:
        codes[-1:] = [codes[1] or '" "', "yyyy", _literal(" " * bool(printed.time))]
    time = ":".join(("hh", "mm", "ss")[: printed.time.count(":") + 1]) if printed.time else ""
    return (f"[$-{_LOCALES[printed.language]}]" if printed.language else "") + "".join(codes) + time
