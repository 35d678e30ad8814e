"""Styled text, and what every stage needs to know about scripts, numbers and line ends."""

import re
import unicodedata
from collections.abc import Container, Iterable
from dataclasses import dataclass, fields, replace
from functools import lru_cache
from operator import attrgetter
from typing import NamedTuple

_CJK = (
    "\u2e80-\u2fdf\u3000-\u30ff\u31f0-\u31ff\u3400-\u9fff\uf900-\ufaff\ufe30-\ufe4f\uff00-\uff9f"
    "\U00020000-\U0003ffff"
)
CJK = re.compile(f"[{_CJK}]")
DIGITS = re.compile(r"\d+(?:[.,]\d+)*")  # with the marks between them
MIRRORED = str.maketrans("()[]{}«»", ")(][}{»«")
_NUMBER = re.compile(
    r"[(\[<>≤≥~≈±+\-−–]?\s*(?:[A-Z]{0,3}[$€£¥₹￥])?\s*[(+\-−–]?\s*"
    r"(?:\d[\d.,'’\u00a0\u202f ]*|[.,]\d+)\s*[%‰$€£¥₹元]?\s*[)\]]?[%*†‡]*"
)
_ADDRESS = re.compile(r"\w@\w|://|\bwww\.|\w\.(?:com|org|net|gov|edu|de|fr|uk|eu)\b")
_RAISED = str.maketrans("0123456789+-−()", "⁰¹²³⁴⁵⁶⁷⁸⁹⁺⁻⁻⁽⁾")
_LOWERED = str.maketrans("0123456789+-−()", "₀₁₂₃₄₅₆₇₈₉₊₋₋₍₎")
_RIGHT_TO_LEFT = re.compile("[\u0590-\u08ff\ufb1d-\ufdff\ufe70-\ufefc]")
BLACKOUT = "█████"  # of one length, whatever was blacked out
_SENTENCE_END = re.compile(r"[.。?!？！؟۔।:：;；][’”'\"）」』】》»\])]*$")


class Face(NamedTuple):
    """The type in which a digital page sets some text."""

    font: str
    size: float
    color: int = 0
    highlight: int | None = None
    generic: str = ""  # "serif" or "sans", where the widths of the font's letters tell


@dataclass(frozen=True, slots=True)
class Span:
    """A run of text in one style."""

    text: str
    bold: bool = False
    italic: bool = False
    code: bool = False
    struck: bool = False
    underlined: bool = False
    superscript: bool = False
    subscript: bool = False
    math: bool = False  # the text is LaTeX
    link: str | None = None
    # A hyphen that ended a printed line. Only the whole document can tell whether it is real.
    line_end_hyphen: bool = False
    # Set in the tree only: the id of the footnote that this mark refers to.
    footnote: str | None = None
    face: Face | None = None


Spans = tuple[Span, ...]
_STYLE = attrgetter(*(field.name for field in fields(Span) if field.name != "text"))


def plain(spans: Iterable[Span]) -> str:
    return "".join([span.text for span in spans])


def flat_text(spans: Spans) -> str:
    """Without styles, but so that a raised 2 after 10 does not read as 102."""
    return "".join(_flat(span) for span in spans)


def _flat(span: Span) -> str:
    if span.math:
        return f"${span.text}$"
    if span.struck:
        return f"~~{span.text}~~"
    if span.superscript or span.subscript:
        return span.text.translate(_RAISED if span.superscript else _LOWERED)
    return span.text


def squeeze(text: str) -> str:
    """Letters and digits only, case-folded: the form in which two readings are compared."""
    return re.sub(r"[\W_]+", "", unicodedata.normalize("NFKC", text).casefold())


def without_controls(text: str) -> str:
    """With a visible sign for each character that XML cannot hold."""
    return re.sub(r"[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", "\ufffd", text)


def is_number(text: str) -> bool:
    """Whether the text is one amount, with any sign, currency or brackets."""
    return len(text) < 40 and _NUMBER.fullmatch(text.strip()) is not None


def ends_sentence(text: str) -> bool:
    return _SENTENCE_END.search(text.rstrip()[-12:]) is not None


@lru_cache(maxsize=8192)
def direction(text: str) -> str:
    """ "R" or "L" by the first letter; otherwise "N" for a number and "" for punctuation."""
    classes = [unicodedata.bidirectional(character) for character in text]
    for name in classes:
        if name in ("L", "R", "AL"):
            return "L" if name == "L" else "R"
    return "N" if "EN" in classes or "AN" in classes else ""


def is_right_to_left(texts: Iterable[str]) -> bool:
    texts = list(texts)
    if not _RIGHT_TO_LEFT.search("".join(texts)):
        return False
    return sum(len(text) * {"R": 1, "L": -1}.get(direction(text), 0) for text in texts) > 0


def coalesce(spans: Iterable[Span]) -> Spans:
    """Merge neighbours of one style and drop empty spans."""
    merged: list[Span] = []
    for span in spans:
        if merged and not span.math and _STYLE(merged[-1]) == _STYLE(span):
            merged[-1] = replace(span, text=merged[-1].text + span.text)
        elif span.text:
            merged.append(span)
    return tuple(merged)


def without_faces(spans: Spans) -> Spans:
    """For the formats that know nothing of type."""
    return coalesce([_faceless(span) if span.face else span for span in spans])


def _faceless(span: Span) -> Span:
    return Span(span.text, *_STYLE(span)[:-1])


def sliced(spans: Spans, start: int, end: int | None = None) -> Spans:
    kept, offset = [], 0
    for span in spans:
        if end is not None and offset >= end:
            break
        if text := span.text[max(start - offset, 0) : None if end is None else end - offset]:
            kept.append(span if len(text) == len(span.text) else replace(span, text=text))
        offset += len(span.text)
    return coalesce(kept)


def join_lines(upper: Spans, lower: Spans) -> Spans:
    """Run two printed lines together, with a space only where the script and the line end want one."""
    if not upper or not lower:
        return upper + lower
    *kept, last = upper
    tail, head = plain(upper[-3:]), lower[0].text
    if tail[-1] == "\u00ad":
        return coalesce([*kept, replace(last, text=last.text[:-1]), *lower])
    if tail[-1] in "-‐" and not last.math and tail[-2:-1].isalnum():
        word = tail.split()[-1] + "".join(plain(lower[:3]).split()[:1])
        hyphen = replace(last, text=tail[-1], line_end_hyphen=not _ADDRESS.search(word))
        return coalesce([*kept, replace(last, text=last.text[:-1]), hyphen, *lower])
    is_closed = tail[-1] in "—–/" and tail[-2:-1].strip() != ""
    inside_address = last.link is not None and last.link == lower[0].link and tail.split()[-1] in last.link
    is_closed = is_closed or all("\u0e01" <= end <= "\u0e4e" for end in (tail[-1], head[:1]))  # Thai
    if is_closed or CJK.match(tail[-1]) or CJK.match(head) or (inside_address and "/" in tail):
        return coalesce([*upper, *lower])
    return coalesce([*upper, space_between(last, lower[0]), *lower])


def joined_lines(lines: Iterable[Spans]) -> Spans:
    spans: list[Span] = []
    for line in lines:
        spans[-3:] = join_lines(tuple(spans[-3:]), line)
    return tuple(spans)


def lines_of(spans: Spans) -> list[Spans]:
    """Cut where a line was ended on purpose, as in an address."""
    lines: list[list[Span]] = [[]]
    for span in spans:
        first, *rest = span.text.split("\n")
        lines[-1].append(replace(span, text=first) if rest else span)
        lines += [[replace(span, text=text)] for text in rest]
    return [coalesce(line) for line in lines]


def on_one_line(spans: Spans) -> Spans:
    return joined_lines(lines_of(spans))


def space_between(left: Span, right: Span) -> Span:
    """A space with only the styles that both sides share."""
    face = left.face
    if face and face.highlight is not None and not (right.face and right.face.highlight == face.highlight):
        face = face._replace(highlight=None)
    return Span(
        " ",
        bold=left.bold and right.bold,
        italic=left.italic and right.italic,
        code=left.code and right.code,
        struck=left.struck and right.struck,
        underlined=left.underlined and right.underlined,
        link=left.link if left.link == right.link else None,
        face=right.face if left.superscript or left.subscript else face,
    )


def closed_up(spans: Spans, word_breaks: Container[str]) -> Spans:
    """Without the line-end hyphens that are not real."""
    if not any(span.line_end_hyphen or not span.text for span in spans):
        return spans
    return coalesce(
        replace(span, line_end_hyphen=False) if span.line_end_hyphen else span
        for index, span in enumerate(spans)
        if not (span.line_end_hyphen and broken_word(spans, index) in word_breaks)
    )


def broken_word(spans: Spans, index: int) -> str:
    """The word around the line-end hyphen at `index`, as "first|second"."""
    before = re.search(r"[\w-]*$", plain(spans[max(index - 2, 0) : index])[-60:])
    after = re.match(r"[\w-]*", plain(spans[index + 1 : index + 2]))
    assert before and after
    return f"{before[0]}|{after[0]}"
