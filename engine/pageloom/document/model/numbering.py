"""The numbers with which headings start: decimal, named, legal and Chinese."""

import re
from dataclasses import dataclass
from functools import lru_cache

from pageloom.document.model.text import squeeze

DECIMAL = "decimal"

_HAN = "[〇零一二三四五六七八九十百千]+"
_ORDINAL = (
    r"(?:\d+(?:\.\d+)*[A-Za-z]?|(?-i:[IVXLC]+|[A-Z])|one|two|three|four|five|six|seven|eight|nine|ten)\b"
)
# Schemes whose name fixes their order have a rank; the lower stands above.
_SCHEMES: tuple[tuple[str, int | None, str], ...] = (
    (
        "part",
        1,
        rf"(?i:(?:part|book|title|teil|partie|parte|titre)\s+{_ORDINAL})|第\s*(?:{_HAN}|\d+)\s*(?:部分|[编編篇部卷])",
    ),
    (
        "chapter",
        2,
        rf"(?i:(?:chapter|kapitel|chapitre|cap[ií]tulo|capitolo|глава)\s*{_ORDINAL})|第\s*(?:{_HAN}|\d+)\s*章",
    ),
    (
        "appendix",
        2,
        rf"(?i:(?:appendix|annexe?|schedule|attachment|anhang|anlage|anexo)\s+{_ORDINAL})|附[录錄件]?\s*(?:{_HAN}|[A-Z\d]+)",
    ),
    (
        "section",
        3,
        rf"(?i:(?:section|abschnitt|secci[oó]n)\s+\d+(?![.\d]*\.\d)\b)|第\s*(?:{_HAN}|\d+)\s*[节節]",
    ),
    (
        "article",
        4,
        rf"(?i:(?:article|art\.|artikel|art[ií]culo|статья)\s*{_ORDINAL})|§\s*\d+[a-z]?|第\s*(?:{_HAN}|\d+)\s*[条條]",
    ),
    ("han", 5, rf"{_HAN}\s*[、.．]"),
    ("(han)", 6, rf"[(（]\s*{_HAN}\s*[)）]"),
    (DECIMAL, None, r"(?i:section\s+)?(?P<parts>(?:\d{1,2}|[A-Z])(?:[.．]\d{1,3})+)(?:[.．:]|(?![\d%]))"),
    (DECIMAL, None, r"(?P<parts>\d{1,2})(?:\s?[.．、:](?!\d)|\s+(?=[^\Wa-z\d])|(?=[\u4e00-\u9fff]))"),
    ("(1)", None, r"[(（]\d{1,2}[)）]"),
    ("1)", None, r"\d{1,2}[)）]|[①-⑳]"),
    ("I.", None, r"[IVX]{1,6}(?:\.|\s*[–—-]\s)"),
    ("A.", None, r"[A-Z][.)]\s"),
    ("(i)", None, r"\(?[ivx]{1,5}[.)]\s"),
    ("(a)", None, r"\(?[a-zA-Z][.)]\s"),
)
_PATTERNS = [(scheme, rank, re.compile(pattern)) for scheme, rank, pattern in _SCHEMES]


@dataclass(frozen=True)
class Number:
    scheme: str
    rank: int | None
    label: str
    parts: tuple[str, ...] = ()  # of a decimal number

    @property
    def is_sectional(self) -> bool:
        """Unlike "1." or "(a)", which number lists just as often."""
        return self.rank is not None or len(self.parts) > 1


@lru_cache(maxsize=4096)
def number_of(text: str) -> Number | None:
    for scheme, rank, pattern in _PATTERNS:
        if found := pattern.match(text):
            parts = re.split("[.．]", found["parts"]) if scheme == DECIMAL else []
            if parts[1:] == ["0"]:  # "2.0" is a top level
                parts.pop()
            return Number(scheme, rank, found[0], tuple(parts))
    return None


def starts_section(text: str) -> bool:
    """Whether it starts as a numbered heading does: "2.1 Water", but not "2.1 litres" or "1. Mix"."""
    number = number_of(text[:40])
    if number is None or not number.is_sectional:
        return False
    first = text[len(number.label) :].lstrip(" .:：–—-")[:1]
    return not first or (first.isalpha() and not first.islower())


def is_bare_label(text: str) -> bool:
    """Whether this is only "Chapter 2" or "3.1", with the name still to come."""
    number = number_of(text + " ")
    return bool(number and (number.rank or number.parts) and not text[len(number.label) :].strip(" .:："))


def ordinal(number: Number) -> int | None:
    """The place in its sequence, for the schemes whose members cannot be told by a name."""
    if number.parts:
        return int(number.parts[-1]) if number.parts[-1].isdigit() else None
    mark = number.label.strip("()（）.–—- ").lower()
    if number.scheme in ("I.", "(i)"):
        values = [{"i": 1, "v": 5, "x": 10}[letter] for letter in mark]
        return sum(
            -value if value < after else value for value, after in zip(values, [*values[1:], 0], strict=True)
        )
    return ord(mark) - ord("a") + 1 if number.scheme in ("A.", "(a)") else None


def without_number(text: str) -> str:
    number = number_of(text[:40])
    return (text[len(number.label) :].strip() if number else "") or text


def title_key(text: str) -> str:
    """The same for a heading and for its entry in a list of contents."""
    return squeeze(without_number(" ".join(text.split())))
