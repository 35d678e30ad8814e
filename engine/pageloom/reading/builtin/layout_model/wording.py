"""What a segment's text looks like, in any language: the network knows no words."""

import re
import unicodedata
from typing import Any

import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.labels import (
    BULLETS,
    CAPTION_LABEL,
    LIST_MARKER,
    NOTE_LABEL,
    PAGE_NUMBER,
    TICK_BOXES,
)
from pageloom.document.model.numbering import number_of
from pageloom.document.model.text import BLACKOUT, CJK, is_number
from pageloom.reading.builtin.layout_model.facts import Floats

_CLASSES = "aAc0 .,:-()/%$=*#_@?"
_SIGNS = {
    **dict.fromkeys(BULLETS + "*†‡✗✘", "*"),
    **dict.fromkeys(TICK_BOXES, "#"),
    **dict.fromkeys(".。!?！？…", "."),
    **dict.fromkeys(",;，；、", ","),
    **dict.fromkeys(":：", ":"),
    **{"/": "/", "%": "%", "_": "_", "@": "@", "−": "-", BLACKOUT[0]: "0"},
}
_BY_CATEGORY = {"Ll": "a", "Lo": "a", "Mn": "a", "Mc": "a", "Lu": "A", "Nd": "0", "No": "0", "Zs": " "}
_BY_CATEGORY |= {"Pd": "-", "Ps": "(", "Pe": ")", "Sc": "$", "Sm": "="}
_MATHS_LETTER = re.compile("[\U0001d400-\U0001d7ffℎ]")
_FIRST, _LAST = 4, 3  # characters whose classes are told one by one
_DATE = re.compile(
    r"\d{1,4}[./-]\d\d?[./-]\d{1,4}|\d\d/\d\d\b|\d\d?\.? ?[A-Z][a-z]{2}|[A-Z][a-z]{2,8}\.? \d\d?\b"
)
_LEADER = re.compile(r"(?:[.·…_] ?){4}")
_CENTS = re.compile(r"\d[.,]\d\d\D{0,4}$")


class _Classes(dict[int, str]):
    def __missing__(self, code: int) -> str:
        character = chr(code)
        name = _SIGNS.get(character) or _BY_CATEGORY.get(unicodedata.category(character), "?")
        if name in "aA":
            name = "c" if CJK.match(character) else "a" if _MATHS_LETTER.match(character) else name
        self[code] = chr(_CLASSES.index(name))
        return self[code]


_classes = _Classes()
_SPACE, _IDEOGRAPH, _CAPITAL, _COLON = (bytes([_CLASSES.index(name)]) for name in " cA:")


def wording(texts: list[str]) -> tuple[Floats, Floats]:
    """The features, and the share of each segment that its first word takes."""
    coded = [text.translate(_classes).encode() for text in texts]
    count, kinds = len(texts), len(_CLASSES)
    lengths = np.array([len(each) for each in coded], np.float32)
    owners = np.repeat(np.arange(count) * kinds, lengths.astype(int))
    counts = np.bincount(owners + np.frombuffer(b"".join(coded), np.uint8), minlength=count * kinds)
    counts = counts.reshape(count, kinds).astype(np.float32)
    ends = b"".join(
        [each[:_FIRST].ljust(_FIRST, _SPACE) + each[-_LAST:].rjust(_LAST, _SPACE) for each in coded]
    )
    one_hot = np.eye(kinds, dtype=np.float32)[np.frombuffer(ends, np.uint8)].reshape(count, -1)
    signs = np.array([_signs(text, each) for text, each in zip(texts, coded, strict=True)], np.float32)
    features: list[NDArray[Any]] = [
        one_hot,
        counts / lengths[:, None],
        np.log1p(counts) / 2,
        np.log(lengths)[:, None] / 3,
        signs,
    ]
    return np.concatenate(features, axis=1), signs[:, 0]


def _signs(text: str, coded: bytes) -> tuple[float, ...]:
    first_word = 1 if coded[:1] == _IDEOGRAPH else len(coded.partition(_SPACE)[0])
    number = number_of(text[:24])
    return (
        first_word / len(coded),
        coded.count(_SPACE + _CAPITAL) / (coded.count(_SPACE) + 0.5),
        coded.find(_COLON) / len(coded) if _COLON in coded else -1,
        bool(LIST_MARKER.match(text + " ")),
        bool(CAPTION_LABEL.match(text)),
        bool(NOTE_LABEL.match(text)),
        bool(PAGE_NUMBER.fullmatch(text)),
        bool(number),
        bool(number and number.is_sectional),
        is_number(text),
        bool(_DATE.match(text)),
        bool(_LEADER.search(text)),
        bool(_CENTS.search(text[-8:])),
    )
