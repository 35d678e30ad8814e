"""The scripts that the built-in reader knows on scans, besides Latin, Chinese and Japanese."""

import re
from typing import NamedTuple

from pageloom.errors import UsageError
from pageloom.messages import Code


class Script(NamedTuple):
    name: str
    networks: tuple[str, ...]  # the first knows all of its letters
    letters: str  # as in a pattern's brackets
    languages: str  # their ISO 639-1 codes
    body: float = 0.0  # ems from the baseline to the top of most letters; 0 where Latin's rules hold
    variants: str = ""  # pairs: another form of a letter, and the one that is written for it


def _pairs(forms: str, letters: str) -> str:
    return " ".join(map("".join, zip(forms, letters, strict=True)))


_GREEK_FORMS = "\u00b5μ \u03d0β \u03d1θ \u03d5φ \u03f1ρ"
LATIN = Script("latin", ("Latin",), "A-Za-z\u00c0-\u024f", "")
# Of two that share a network, the one with fewer letters comes first.
SCRIPTS = (
    Script("russian", ("Cyrillic", "rus"), "а-яёА-ЯЁ", "ru bg", 0.53),
    Script("cyrillic", ("Cyrillic",), "\u0400-\u04ff", "uk be sr mk kk ky mn tg tt", 0.53),
    Script("greek", ("Greek",), "\u0386-\u03ce", "el", 0.53, _GREEK_FORMS),
    Script("polytonic", ("Greek",), "\u0386-\u03ce\u1f00-\u1fff", "", 0.53, _GREEK_FORMS),
    Script(
        "arabic",
        ("Arabic", "ara"),
        "\u0621-\u063a\u0640-\u0652\u0660-\u066c",
        "ar",
        0.7,
        "یي کك " + _pairs("۰۱۲۳۴۵۶۷۸۹", "٠١٢٣٤٥٦٧٨٩"),
    ),
    Script(
        "persian",
        ("Arabic", "fas"),
        "\u0620-\u06ff",
        "fa ur",
        0.7,
        "يی كک " + _pairs("٠١٢٣٤٥٦٧٨٩", "۰۱۲۳۴۵۶۷۸۹"),
    ),
    Script("hebrew", ("Hebrew", "heb"), "\u05b0-\u05f2", "he yi", 0.58),
    Script("korean", ("Hangul", "kor"), "\u1100-\u11ff\uac00-\ud7a3", "ko", 0.78),
    Script("thai", ("Thai", "tha"), "\u0e01-\u0e59", "th", 0.55),
    Script("devanagari", ("Devanagari", "hin"), "\u0900-\u0963\u0966-\u097f", "hi mr ne sa", 0.65),
    Script("vietnamese", ("vie",), "À-ÃÈ-ÊÌÍÒ-ÕÙÚÝà-ãè-êìíò-õùúýĂăĐđĨĩŨũƠơƯưẠ-ỹ", "vi"),
)
_ALWAYS_READ = (
    "af az bs ca cs cy da de en eo es et eu fi fo fr ga gl hr hu id is it ja la lb lt lv ms mt nb nl nn no "
    "pl pt ro sk sl sq sv sw tl tr uz zh"
)
_BY_LANGUAGE = {code: script for script in SCRIPTS for code in script.languages.split()}
LANGUAGES = tuple(sorted([*_BY_LANGUAGE, *_ALWAYS_READ.split()]))

Scripts = tuple[Script, ...] | None  # None leaves them to be detected


def language_codes(languages: str | None) -> list[str]:
    """From codes in any case, with or without a region: "ru,en" and "RU + en-GB" are the same."""
    return [re.split("[-_]", code)[0] for code in re.findall(r"[^\s,;+]+", (languages or "").lower())]


def scripts_of(languages: str | None) -> Scripts:
    codes = language_codes(languages)
    if unknown := [code for code in codes if code not in LANGUAGES and codes != ["auto"]]:
        raise UsageError(Code.UNKNOWN_LANGUAGE(name=unknown[0], choices=" ".join(LANGUAGES)))
    named = [_BY_LANGUAGE.get(code) for code in codes if code != "auto"]
    # Where two share a network, the one with more letters serves for both.
    widest = {script.networks[0]: script for script in SCRIPTS if script in named}
    return tuple(widest.values()) if named else None
