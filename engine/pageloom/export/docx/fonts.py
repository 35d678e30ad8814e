"""The font that a Word file names for each of the source's, and how wide text comes out in it."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable
from functools import cache, lru_cache
from statistics import median
from typing import NamedTuple

import pymupdf

from pageloom.document.model.printing import PrintedLine
from pageloom.document.model.text import CJK, Face, Span, Spans
from pageloom.export.docx.elements import Font, RunFormat
from pageloom.export.docx.installed_fonts import installed_families, squeezed

SANS, SERIF, MONO = "Arial", "Times New Roman", "Courier New"
# PDF's standard fonts have the widths of those three: regular, bold, italic, and both.
_STANDARD = {SANS: "helv hebo heit hebi", SERIF: "tiro tibo tiit tibi", MONO: "cour cobo coit cobi"}
_SAME_WIDTHS = {
    SANS: "(arial|helvetica|liberationsans|arimo|nimbussan|freesans)(?!black|rounded|neue|narrow|cond)",
    SERIF: "times|liberationserif|tinos|nimbusrom|freeserif",
    MONO: "courier|liberationmono|cousine|nimbusmon|freemono",
    "Calibri": "calibri(?!light)|carlito",
    "Cambria": "cambria(?!math)|caladea",
}
_ALWAYS = {
    SANS: SANS,
    SERIF: SERIF,
    MONO: MONO,
    "Calibri": SANS,
    "Cambria": SERIF,
}  # or fonts of the same widths
_VARIANT = re.compile(r"(?:ps|mt|regular|regu|roman|book|bold|bd|italic|ital|it|oblique|identityh|\d+)$")
_SIGNS = re.compile("symbol|dings|dingbats|awesome|icons|emoji|math")  # whose text has been made Unicode
_NATURAL_PITCH = {SANS: 1.15, SERIF: 1.15, MONO: 1.133, "Calibri": 1.221, "Cambria": 1.172}  # ems
_SPACES = {
    "Calibri": 0.226,
    "Calibri Light": 0.226,
    "Cambria": 0.22,
    "Verdana": 0.352,
    "Tahoma": 0.313,
}  # ems
_SERIF_NAME = re.compile(
    r"(?<!sans)serif|roman|song|simsun|ming|mincho|batang|myeongjo|宋|明|^cm[rb]|^sf[rb]"
)
_SANS_NAME = re.compile("hei|gothic|deng|dotum|gulim|meiryo|黑|等线")
_MONO_NAME = re.compile(r"mono(?!type)|menlo|monaco|consol|typewriter|^cmtt|^sftt")
_EAST_ASIAN = {  # with serifs and without
    "zh-CN": ("SimSun", "SimHei"),
    "zh-TW": ("PMingLiU", "Microsoft JhengHei"),
    "ja-JP": ("MS Mincho", "MS Gothic"),
    "ko-KR": ("Batang", "Malgun Gothic"),
}
_EAST_ASIAN_NAMES = {
    "FangSong": "fangsong|仿宋",
    "DFKai-SB": "dfkai",
    "KaiTi": "kai|楷",
    "Microsoft YaHei": "yahei|雅黑",
    "DengXian": "dengxian|等线",
    "Meiryo": "meiryo",
    "Yu Gothic": "yugothic",
    "Yu Mincho": "yumincho",
}
_NARROW, _NARROW_RATIO = "Arial Narrow", 0.82
_RATIOS, _CONDENSED, _UNNOTICED = (0.6, 1.35), 0.85, 0.025  # of a font's width against its substitute's
_OWN_RATIOS, _BY_WEIGHT = {"Calibri": 0.9, "Cambria": 1.08}, 0.08  # likewise, and by how much that varies
_LETTER = 0.48  # ems
_SAMPLES = 60  # phrases for each font


class Family(NamedTuple):
    font: Font
    substitute: str  # one of the three standard fonts
    scale: int = 100  # per cent. With `tracking`, it makes a stand-in as wide as the source's font.
    ratio: float = 1.0  # of its width, at that scale, to that of the substitute
    tracking: float = 0.0  # ems

    @property
    def is_standard(self) -> bool:
        return self.font.name in (self.substitute, _NARROW)


class _Advances(dict[str, float]):
    """In ems. What the font lacks is noted."""

    def __init__(self, name: str) -> None:
        self._font, self.lacking = pymupdf.Font(name), set[str]()
        self.unknown: set[str] = set()  # of those, the ones whose width is not plain

    def __missing__(self, character: str) -> float:
        if self._font.has_glyph(ord(character)) and not CJK.match(character):
            self[character] = self._font.glyph_advance(ord(character))
        else:
            is_square = unicodedata.east_asian_width(character) in "WF"
            self[character] = 1.0 if is_square else 0.5
            self.lacking.update(character.strip())
            self.unknown.update("" if is_square else character.strip())
        return self[character]


@cache
def _advances(standard: str, bold: bool, italic: bool) -> _Advances:
    return _Advances(_STANDARD[standard].split()[bold + 2 * italic])


def standard_width(text: str, standard: str, span: Span) -> tuple[float, bool]:
    """In ems, at the span's weight and slant; and whether that is exact."""
    advances = _advances(standard, span.bold, span.italic)
    return sum(map(advances.__getitem__, text)), advances.unknown.isdisjoint(text)


def _has_all(span: Span, standard: str) -> bool:
    if span.text.isascii():
        return True
    standard_width(span.text, standard, span)
    return _advances(standard, span.bold, span.italic).lacking.isdisjoint(span.text)


def half_points(size: float) -> float:
    return max(round(2 * size) / 2, 1.0)


def _tracking(family: Family, size: float) -> float:
    """In whole twips."""
    return round(20 * family.tracking * size) / 20


def _installed(key: str) -> str | None:
    """For a font that is not there, Word would pick one that breaks the lines anew."""
    while key and not _SIGNS.search(key):
        if name := installed_families().get(key):
            return name
        key = _VARIANT.sub("", key) if _VARIANT.search(key) else ""
    return None


def _samples(spans: Spans, lines: tuple[PrintedLine, ...]) -> list[tuple[Span, str, float]]:
    """Of a text in one type: its phrases without their spaces, and how many ems wide they are printed."""
    first = spans[0]
    if not first.face or any(
        (s.face, s.bold, s.italic) != (first.face, first.bold, first.italic) for s in spans
    ):
        return []
    level = (phrase for line in lines for phrase in line if not phrase.angle)
    return [(first, p.text.replace(" ", ""), (p.box.width - p.spaces) / first.face.size) for p in level]


class Fonts:
    def __init__(
        self, texts: Iterable[tuple[Spans, tuple[PrintedLine, ...]]], language: str, of_scans: str
    ) -> None:
        """`of_scans` is the standard font for text whose own is not known."""
        self._language, self._of_scans = language, of_scans
        self._generic: dict[str, Counter[str]] = defaultdict(Counter)
        self._samples: dict[str, list[tuple[Span, str, float]]] = defaultdict(list)
        self._east_asian: set[str] = set()  # whose Latin letters say nothing of their width
        for spans, lines in texts:
            first = spans[0] if spans else None
            if first and first.face and len(self._samples[first.face.font]) < _SAMPLES:
                self._samples[first.face.font] += _samples(spans, lines)
            for span in spans:
                if span.face and not span.text.isascii() and CJK.search(span.text):
                    self._east_asian.add(span.face.font)
                if span.face and span.face.generic:
                    self._generic[span.face.font][span.face.generic] += 1
        self.families: dict[str, Family] = {}
        self.run_format = lru_cache(maxsize=None)(self._run_format)

    def family(self, face: Face | None) -> Family:
        font = face.font if face else ""
        if font not in self.families:
            self.families[font] = self._family(font)
        return self.families[font]

    def _family(self, font: str) -> Family:
        key = squeezed(re.sub(r"^[A-Z]{6}\+", "", font))
        name = next((name for name, pattern in _SAME_WIDTHS.items() if re.match(pattern, key)), None)
        name = name if name in _ALWAYS else _installed(key)
        substitute = _ALWAYS.get(name or "") or self._standard_for(font, key)
        east_asian = next(
            (name for name, pattern in _EAST_ASIAN_NAMES.items() if re.search(pattern, key)),
            _EAST_ASIAN[self._language][substitute == SANS],
        )
        ratios = [] if font in self._east_asian else self._ratios(font, substitute)
        ratio = min(max(median(ratios), _RATIOS[0]), _RATIOS[1]) if ratios else 1.0
        narrowing = _OWN_RATIOS.get(name or "", 1.0)
        if (
            name
            and name != substitute
            and (name not in _OWN_RATIOS or abs(ratio / narrowing - 1) < _BY_WEIGHT)
        ):
            return Family(Font(name, east_asian), substitute, ratio=ratio if ratios else narrowing)
        if (
            substitute == SANS
            and name not in _OWN_RATIOS
            and ratio < _CONDENSED
            and (_installed("arialnarrow") or _installed("liberationsansnarrow"))
        ):
            name, narrowing = _NARROW, _NARROW_RATIO
        wanted = 1.0 if abs(ratio / narrowing - 1) < _UNNOTICED else ratio / narrowing
        # Half by the letters' shapes and half by the room between them, which shows least.
        scale, tracking = round(50 * (1 + wanted)), (wanted - 1) / 2 * narrowing * _LETTER
        return Family(
            Font(name or substitute, east_asian), substitute, scale, narrowing * scale / 100, tracking
        )

    def _ratios(self, font: str, standard: str) -> list[float]:
        widths = (
            (printed, *standard_width(text, standard, span)) for span, text, printed in self._samples[font]
        )
        return [printed / width for printed, width, is_known in widths if is_known and width > 1]

    def _standard_for(self, font: str, key: str) -> str:
        if not font:
            return self._of_scans
        fixed = self._ratios(font, MONO)
        if font not in self._east_asian and (
            _MONO_NAME.search(key) or (len(set(fixed)) > 3 and max(fixed) < 1.02 * min(fixed))
        ):
            return MONO
        if "sans" in key or _SERIF_NAME.search(key):
            return SANS if "sans" in key else SERIF
        votes = self._generic[font]
        if font in self._east_asian:
            return SANS if _SANS_NAME.search(key) else SERIF
        return SERIF if votes["serif"] > votes["sans"] else SANS

    def _run_format(self, face: Face, bold: bool, italic: bool, underlined: bool) -> RunFormat:
        family = self.family(face)
        size = half_points(face.size)
        tracking = _tracking(family, size)
        return RunFormat(
            family.font,
            size,
            bold,
            italic,
            face.color,
            family.scale,
            underlined,
            tracking,
            None,
            face.highlight,
        )

    def width(self, spans: Spans) -> tuple[float, bool]:
        """In points, and whether that is exact rather than estimated."""
        total, is_exact = 0.0, True
        for span in spans:
            family = self.family(span.face)
            ems, is_known = standard_width(span.text, family.substitute, span)
            size = half_points(span.face.size) if span.face else 0.0
            total += ems * size * family.ratio + len(span.text) * _tracking(family, size)
            is_exact = is_exact and is_known and family.is_standard and not span.math
        return total, is_exact

    def space(self, span: Span) -> float:
        family = self.family(span.face)
        ems = _SPACES.get(family.font.name) or standard_width(" ", family.substitute, span)[0] * family.ratio
        size = span.face.size if span.face else 0.0
        return ems * size + _tracking(family, size)

    def natural_pitch(self, spans: Spans) -> float | None:
        """What Word would make of single spacing, where the fonts are sure to be there."""
        pitch = 0.0
        for span in spans:
            family = self.family(span.face)
            ems = _NATURAL_PITCH.get(family.font.name)
            is_level = not (span.superscript or span.subscript)
            if not (span.face and ems and is_level and _has_all(span, family.substitute)):
                return None
            pitch = max(pitch, ems * half_points(span.face.size))
        return pitch
