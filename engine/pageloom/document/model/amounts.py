"""An amount as it is printed, and the ways in which its digits can be read."""

import re
from dataclasses import dataclass, replace
from decimal import Decimal
from functools import lru_cache
from typing import Self

CURRENCY = (
    r"(?:[A-Z]{0,3}[$€£¥₹￥₽₺₩₪₫₱฿₦₴₸₵]|[元円원]|zł|Kč|[Kk]r\.?|S?Fr\.|Rs\.?|руб\.?|грн\.?|лв\.?|Euros?"
    r"|USD|EUR|GBP|CHF|JPY|CNY|RMB|CAD|AUD|NZD|INR|SEK|NOK|DKK|PLN|CZK|HUF|RUB|BRL|MXN|ZAR|SGD|HKD|AED"
    r"|SAR|QAR|KWD|BHD|OMR|JOD|TND|EGP|ILS|TRY|UAH|RON|BGN|ISK|KRW|TWD|THB|MYR|IDR|VND|PKR|BDT|LKR"
    r"|NGN|KES|GHS|ARS|CLP|COP)"
)
# Before or after bare digits, these could as well name a room or a length.
_WEAK_CURRENCY = r"(?:R[Mp]?\.?|Ft|TL|lei|PHP|PEN|MAD)"
_SIGN = "[-−–‐‑‒－+(（]"
_AMOUNT = re.compile(
    rf"(?P<lead>{_SIGN}? ?(?P<before>(?:{CURRENCY}|{_WEAK_CURRENCY}) ?)?{_SIGN}? ?)"
    r"(?P<digits>[0-9](?:[0-9.,'’ ]*[0-9])?|\.[0-9]+)(?:(?P<no_cents>[.,][-–—]{1,2})|/-)?"
    rf"(?P<trail>[-−)）]?(?P<after> ?(?:%|{CURRENCY}|{_WEAK_CURRENCY}))? ?(?:[-−)）]|(?P<weak_sign>[–+]))?)"
    r"(?: ?\(?(?P<side>(?i:CR|DR|OD)\.?|(?P<weak_side>[CDHS]))\)?)?(?P<mark> ?[*†‡]{1,3})?"
)
_GROUPED = {
    point: re.compile(
        rf"(?P<whole>0?|[1-9][0-9]*"
        rf"|[1-9][0-9]{{0,2}}(?P<group>[{other}'’ ])(?:[0-9]{{3}}(?P=group))*[0-9]{{3}}"
        rf"|[1-9][0-9]?(?P<lakh>,)(?:[0-9]{{2}},)+[0-9]{{3}})(?:[{point}](?P<fraction>[0-9]+))?"
    )
    for point, other in (".,", ",.")
}
_CENTS = re.compile(r"[.,][0-9]{2}$")
_SPACES = str.maketrans("\u00a0\u202f\u2009", "   ")
_PLAIN_SIGNS = str.maketrans("−–‐‑‒－（）", "------()")
_MOST_DIGITS = 15  # that a spreadsheet keeps
_MOST_UNGROUPED = 10  # beyond which a row of digits is an account or telephone number
_LONGEST = 40  # characters


@dataclass(frozen=True, slots=True)
class Number:
    value: Decimal  # of a percentage: as printed
    decimals: int
    is_grouped: bool
    in_lakhs: bool = False  # grouped as in India: 12,34,567

    def times(self, sign: int) -> Self:
        return replace(self, value=self.value * sign)


@dataclass(frozen=True, slots=True)
class Amount:
    digits: str
    readings: dict[str, Number]  # by the decimal point assumed; none for a code, such as 007
    before: str  # a currency
    after: str  # a currency or %
    sign: str  # "", "+", "-" or "()"
    prefix: str  # all that is printed before the digits
    suffix: str  # and after them
    side: str = ""  # of an account, as in "CR". It is not in the readings' sign.

    @property
    def is_money(self) -> bool:
        return bool(self.before or self.after) and not self.is_share

    @property
    def is_share(self) -> bool:
        return "%" in self.after

    @property
    def has_cents(self) -> bool:
        return _CENTS.search(self.digits) is not None

    @property
    def is_grouped(self) -> bool:
        return all(number.is_grouped for number in self.readings.values())

    @property
    def is_credit(self) -> bool:
        """German has H for Haben, and S for Soll."""
        return self.side[:1] in ("C", "c", "H")

    @property
    def is_ambiguous(self) -> bool:
        """As 1,234 is."""
        return len({number.value for number in self.readings.values()}) > 1

    @property
    def point(self) -> str | None:
        """The decimal point, if only one fits."""
        return next(iter(self.readings)) if len(self.readings) == 1 else None

    def read_with(self, point: str | None) -> Number | None:
        """The point counts only where the digits leave it open."""
        if self.is_ambiguous:
            return self.readings.get(point or "")
        return next(iter(self.readings.values()), None)


@lru_cache(maxsize=65536)
def amount_in(text: str) -> Amount | None:
    text = text.strip().translate(_SPACES)
    if len(text) >= _LONGEST or not (found := _AMOUNT.fullmatch(text)):
        return None
    sign = re.sub(r"[^-+()]", "", (found["lead"] + found["trail"]).translate(_PLAIN_SIGNS))
    if sign not in (("",) if found["side"] else ("", "+", "-", "()")) or _is_far_fetched(found):
        return None
    readings = _readings(found["digits"], found["no_cents"], is_negative=sign in ("-", "()"))
    is_telephone = sign == "+" and " " in found["digits"] and not any(n.decimals for n in readings.values())
    return Amount(
        found["digits"],
        {} if is_telephone else readings,
        found["before"] or "",
        found["after"] or "",
        sign,
        found["lead"],
        text[found.end("digits") :],
        found["side"] or "",
    )


def _is_far_fetched(found: re.Match[str]) -> bool:
    """65+ is an age, 12 C a seat and RM 101 a room, unless the digits are clearly those of money."""
    if found["weak_sign"] or found["weak_side"]:
        return not _CENTS.search(found["digits"])
    has_weak_currency = any(
        re.fullmatch(_WEAK_CURRENCY, (found[n] or "").strip()) for n in ("before", "after")
    )
    return has_weak_currency and not re.search(r"[., ][0-9]{2,3}$", found["digits"])


def _readings(digits: str, no_cents: str | None, is_negative: bool) -> dict[str, Number]:
    readings = {}
    for point, pattern in _GROUPED.items():
        if (parts := pattern.fullmatch(digits)) and parts["lakh"] != point:
            whole, fraction = re.sub(r"\D", "", parts["whole"]), parts["fraction"] or ""
            is_grouped = bool(parts["group"] or parts["lakh"])
            fits = not (no_cents and (fraction or no_cents[0] != point))
            if fits and len(whole + fraction) <= (
                _MOST_DIGITS if is_grouped or fraction else _MOST_UNGROUPED
            ):
                value = Decimal(f"{'-' * is_negative}{whole or 0}.{fraction}")
                readings[point] = Number(value, len(fraction), is_grouped, bool(parts["lakh"]))
    return readings
