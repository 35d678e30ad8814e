"""An English word list, for choosing between two spellings. It is never used to correct one."""

from functools import cache

from spellchecker import SpellChecker


def is_english_word(word: str) -> bool:
    return word.casefold() in _english()


@cache
def _english() -> SpellChecker:
    return SpellChecker(language="en")
