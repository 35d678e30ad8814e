"""Turns the characters of one text-layer run into words, repairing what fonts and producers do to them."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import pairwise

from pageloom.document.model.findings import Finding
from pageloom.document.model.text import CJK, direction
from pageloom.reading.builtin.lines import WORD_GAP, FontStyle

_SOFT_HYPHEN = "\u00ad"
UNKNOWN = "\ufffd"

# Ligatures, Arabic letter shapes and radicals that stand for ordinary characters.
_PRESENTATION_FORM = re.compile("[\ufb00-\ufdff\ufe70-\ufefc\u2f00-\u2fdf]")
_CLUSTERED_SCRIPT = re.compile("[\u0900-\u0eff\u1000-\u109f\u1780-\u17ff]")  # of India and South-East Asia
_LEADING_VOWELS = "\u093f\u09bf\u0a3f\u0abf"  # printed before the consonant after which they are read
_ACCENTS = dict(
    zip(
        "´`¨ˆ˜ˇ˘˙˚¸¯˝",
        "\u0301\u0300\u0308\u0302\u0303\u030c\u0306\u0307\u030a\u0327\u0304\u030b",
        strict=True,
    )
)
_DINGBAT_FONT = re.compile("dings|dingbat", re.IGNORECASE)
_WINGDINGS = {0xFB: "✗", 0xFC: "✓", 0xFD: "☒", 0xFE: "☑", 0xA8: "☐", 0x6F: "☐", 0xE0: "→", 0xE8: "→"}
_WINGDINGS_2 = {0x4F: "✗", 0x50: "✓", 0x52: "☑", 0x53: "☒", 0x54: "☒", 0xA3: "☐"}
_SYMBOL = {
    **{code: chr(code) for code in b" !#%&()+,./0123456789:;<=>?[]_{|}"},
    **dict(enumerate("ΑΒΧΔΕΦΓΗΙϑΚΛΜΝΟΠΘΡΣΤΥςΩΞΨΖ", 0x41)),
    **dict(enumerate("αβχδεφγηιϕκλμνοπθρστυϖωξψζ", 0x61)),
    **dict(enumerate("′≤⁄∞ƒ♣♦♥♠↔←↑→↓°±″≥×∝∂•÷≠≡≈…", 0xA2)),
    **{0x2A: "∗", 0x2D: "−", 0xD2: "®", 0xD3: "©", 0xD4: "™", 0xD6: "√", 0xD7: "⋅", 0xE5: "∑"},
}


@dataclass(slots=True)
class Glyph:
    """Or several letters, where nothing tells them apart."""

    text: str
    left: float
    right: float
    baseline: float
    size: float
    style: FontStyle
    hidden: bool
    is_guess: bool = False  # a space that MuPDF put into a gap
    spaced: bool = False
    space_is_typed: bool = False
    finding: Finding | None = None


@lru_cache(maxsize=16384)
def decode(character: str, font: str) -> str:
    """What the character stands for: UNKNOWN if the font does not say, empty if it prints nothing."""
    code = ord(character)
    if character.isspace():
        return " "
    if (code < 0x100 or 0xF020 <= code <= 0xF0FF) and _DINGBAT_FONT.search(font):
        known = _WINGDINGS_2 if "2" in font else _WINGDINGS if "wing" in font.lower() else {}
        return " " if code & 0xFF == 0x20 else known.get(code & 0xFF, "•")
    if 0x20 < code < 0x7F:
        return character
    if 0xF020 <= code <= 0xF0FF and ("symbol" in font.lower() or code == 0xF0B7):
        return _SYMBOL.get(code & 0xFF, UNKNOWN)
    if character in "\u200b\ufeff\u200e\u200f\u202a\u202b\u202c\u202d\u202e":
        return ""
    if unicodedata.category(character) in ("Cc", "Co", "Cs", "Cn"):
        return UNKNOWN
    if unicodedata.decomposition(character).startswith("<vertical>"):
        return chr(int(unicodedata.decomposition(character).split()[1], 16))
    return unicodedata.normalize("NFKC", character) if _PRESENTATION_FORM.match(character) else character


def split_words(glyphs: list[Glyph]) -> Iterator[list[Glyph]]:
    """The words from left to right, each with its glyphs in reading order."""
    glyphs = _without_repeats(glyphs)
    text = "".join([glyph.text for glyph in glyphs])
    characters = set() if text.isascii() and "`" not in text else set(text)
    if _SOFT_HYPHEN in characters:
        _show_printed_hyphens(glyphs)
    if "R" in map(direction, characters):
        glyphs = sorted(_clustered(glyphs), key=lambda glyph: glyph.left + glyph.right)
    elif _CLUSTERED_SCRIPT.search("".join(characters)):
        glyphs = _with_clusters_whole(glyphs)
    elif not characters.isdisjoint(_ACCENTS):
        glyphs = _with_accents_composed(glyphs)
    word: list[Glyph] = []
    after_space = is_typed = False
    for glyph in glyphs:
        if glyph.text == " ":
            after_space, is_typed = True, is_typed or not glyph.is_guess
            continue
        # Some producers print spaces of no width inside words.
        after_space = after_space and not (word and abs(glyph.left - word[-1].right) < 0.03 * glyph.size)
        glyph.spaced, glyph.space_is_typed = after_space, is_typed
        if word and (after_space or _parted(word[-1], glyph)):
            yield _in_reading_order(word)
            word = []
        word.append(glyph)
        after_space = is_typed = False
    if word:
        yield _in_reading_order(word)


def _show_printed_hyphens(glyphs: list[Glyph]) -> None:
    """Browsers call the glyph of a hyphen or a minus a soft hyphen. A real one shows only at a line's end."""
    printed = [glyph for glyph in glyphs if glyph.text != " "]
    for index, glyph in enumerate(printed):
        breaks_a_word = index > 0 and glyph is printed[-1] and printed[index - 1].text[-1].islower()
        if glyph.text == _SOFT_HYPHEN and not (_is_attached(glyph) or breaks_a_word):
            glyph.text = "-"


def _without_repeats(glyphs: list[Glyph]) -> list[Glyph]:
    """A letter struck again almost in place is one bold letter."""
    if all(b.left - a.left > 0.6 * (a.right - a.left) for a, b in pairwise(glyphs)):
        return glyphs
    kept: list[Glyph] = []
    places: dict[str, list[Glyph]] = defaultdict(list)
    for glyph in glyphs:
        reach = 0.3 * (glyph.right - glyph.left)
        twins = (
            twin
            for twin in places[glyph.text][-40:]
            if twin.right > glyph.left
            and abs(twin.left - glyph.left) + abs(twin.right - glyph.right) < 2 * reach
        )
        if twin := next(twins, None):
            twin.style = replace(twin.style, bold=twin.style.bold or twin.left != glyph.left)
        else:
            kept.append(glyph)
            places[glyph.text].append(glyph)
    return kept


def _parted(left: Glyph, right: Glyph) -> bool:
    if right.left - left.right > WORD_GAP * right.size or right.right < left.left - right.size:
        return True
    if (
        (left.style is not right.style and left.style != right.style)
        or left.size != right.size
        or abs(left.baseline - right.baseline) > 0.1 * left.size
    ):
        return True
    if left.text.isascii() and right.text.isascii():
        return False
    crosses_direction = (direction(left.text) == "R") != (direction(right.text) == "R")
    return crosses_direction or bool(CJK.match(left.text) or CJK.match(right.text))


def _in_reading_order(word: list[Glyph]) -> list[Glyph]:
    if len(word) == 1 or direction(word[0].text) != "R":
        return word
    word[-1].spaced, word[-1].space_is_typed = word[0].spaced, word[0].space_is_typed
    return word[::-1]


def _clustered(glyphs: list[Glyph]) -> list[Glyph]:
    """Fold vowel marks, and the later letters of ligatures such as lam-alef, into the glyph they are on.

    MuPDF gives those letters no width, and reverses them along with the line.
    """
    bases = [glyph for glyph in glyphs if not _is_attached(glyph)]
    letters = [glyph for glyph in bases if glyph.text != " "]
    if not letters:
        return glyphs
    position = {id(glyph): index for index, glyph in enumerate(glyphs)}
    attached = []
    for glyph in glyphs:
        if _is_attached(glyph) and glyph.text != " ":
            middle = (glyph.left + glyph.right) / 2
            if glyph.text[0].isalpha():
                base = min(letters, key=lambda base: abs(base.right - middle))
            else:
                base = min(letters, key=lambda base: abs((base.left + base.right) / 2 - middle))
            attached.append((abs(position[id(glyph)] - position[id(base)]), base, glyph))
    for _, base, glyph in sorted(attached, key=lambda entry: entry[0]):
        base.text += glyph.text
    return bases


def _is_attached(glyph: Glyph) -> bool:
    return glyph.right - glyph.left < 0.02 * glyph.size or unicodedata.category(glyph.text[0]) == "Mn"


def _with_accents_composed(glyphs: list[Glyph]) -> list[Glyph]:
    """TeX prints "é" as an accent and an "e" in the same place."""
    kept = []
    for index, glyph in enumerate(glyphs):
        middle = (glyph.left + glyph.right) / 2
        neighbours = glyphs[index + 1 : index + 2] + glyphs[max(index - 1, 0) : index]
        under = [
            n for n in neighbours if n.left < middle < n.right and n.text not in _ACCENTS and n.text.isalpha()
        ]
        if glyph.text in _ACCENTS and under:
            letter = under[0].text.replace("ı", "i")
            under[0].text = unicodedata.normalize("NFC", letter + _ACCENTS[glyph.text])
        else:
            kept.append(glyph)
    return kept


def _with_clusters_whole(glyphs: list[Glyph]) -> list[Glyph]:
    """The later characters of a syllable come with no width, which leaves gaps that are no spaces."""
    kept: list[Glyph] = []
    for glyph in glyphs:
        last = kept[-1] if kept else None
        if last and _is_attached(last) and last.text != " ":
            if glyph.is_guess:
                continue
            last.right = glyph.left if 0 < glyph.left - last.right < 1.2 * last.size else last.right
        if last and _CLUSTERED_SCRIPT.match(glyph.text) and _is_attached(glyph):
            glyph.baseline, glyph.size, glyph.style = last.baseline, last.size, last.style
        kept.append(glyph)
    text = "".join(glyph.text[0] for glyph in kept)
    if re.search(f"(?:^|[^\\w\u093c])[{_LEADING_VOWELS}]", text):  # so they are in the order of the print
        for syllable in re.finditer(
            f"[{_LEADING_VOWELS}](?:\\w\u093c?[\u094d\u09cd\u0a4d\u0acd])*\\w\u093c?", text
        ):
            own = kept[syllable.start() : syllable.end()]
            for glyph, moved in zip(own, [each.text for each in (*own[1:], own[0])], strict=True):
                glyph.text = moved
    return kept
