"""The document's languages, by which Word picks East Asian fonts and checks the spelling."""

import re
from collections import Counter
from typing import NamedTuple

from pageloom.document.model.tree import Document

_SAMPLE = 20_000  # characters
_LEAST_WORDS = 3
_COMMON_WORDS = {
    "en-US": "the and of to for with is by this that",
    "de-DE": "der die und das mit von für ist nicht den sie wir",
    "fr-FR": "le les et du des pour est une dans au sur vous",
    "es-ES": "el los las y del por para con una se",
    "it-IT": "il di che per della non sono gli dei alla",
    "pt-BR": "os do da em não uma dos ao das são",
    "nl-NL": "het een van voor op te zijn niet met uw",
    "pl-PL": "w na z się nie jest oraz że dla od",
    "ru-RU": "и в не что с по для от это или",
    "uk-UA": "і та що з від це або є до у",
    "el-GR": "και το του της να την των με για",
}
_TRADITIONAL, _SIMPLIFIED = "[個們這為與國時會來對說學於發務業應號]", "[个们这为与国时会来对说学于发务业应号]"


class Languages(NamedTuple):
    main: str
    east_asian: str
    complex: str  # Word's term for right-to-left, Indic and Thai script


def languages_of(document: Document) -> Languages:
    text = ""
    for node in document.walk():
        text += " " + " ".join(block.all_text for block in node.blocks)
        if len(text) > _SAMPLE:
            break
    words = Counter(text.lower().split())
    counts = {name: sum(words[word] for word in own.split()) for name, own in _COMMON_WORDS.items()}
    main = max(counts, key=counts.__getitem__)

    def count(pattern: str) -> int:
        return len(re.findall(pattern, text))

    east_asian = {"zh-CN": count(_SIMPLIFIED), "zh-TW": count(_TRADITIONAL)}
    east_asian |= {"ja-JP": 2 * count("[\u3041-\u30fa]"), "ko-KR": count("[\uac00-\ud7a3]")}
    others = {"ar-SA": count("[ةيك]"), "fa-IR": count("[پچژگیک]"), "he-IL": count("[א-ת]")}
    others |= {"hi-IN": count("[\u0900-\u097f]"), "th-TH": count("[\u0e01-\u0e4e]")}
    return Languages(
        main if counts[main] >= _LEAST_WORDS else "en-US",
        max(east_asian, key=east_asian.__getitem__),
        max(others, key=others.__getitem__),
    )
