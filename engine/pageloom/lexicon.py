"""Word lists, for choosing between two spellings. They are never used to correct one."""

import gzip
from collections import Counter
from functools import cache
from pathlib import Path

from pageloom_resources import WORD_LISTS

_COMMONEST = {
    "en": "the of and to is with for",
    "de": "der die und das mit für den ist",
    "fr": "les des et du est pour dans une",
    "es": "el los las y por para con del",
    "it": "di il che della per sono delle gli",
    "pt": "os não uma do da em são ao",
    "nl": "het een van voor niet zijn wordt op",
    "ru": "и в не на что по с для",
}
LANGUAGES = tuple(_COMMONEST)
_LEAST_SHARE = 0.03  # of a text's words, that its language's commonest make up


def is_english_word(word: str) -> bool:
    return is_word(word, "en")


def is_word(word: str, language: str) -> bool:
    return word.lower() in _words(language)


def language_of(words: Counter[str]) -> str | None:
    counts = {
        language: sum(words[word] for word in common.split()) for language, common in _COMMONEST.items()
    }
    language = max(counts, key=counts.__getitem__)
    return language if counts[language] > _LEAST_SHARE * words.total() else None


def word_list(language: str) -> Path:
    return WORD_LISTS / f"{language}.txt.gz"


@cache
def _words(language: str) -> frozenset[str]:
    return frozenset(gzip.decompress(word_list(language).read_bytes()).decode().split("\n"))
