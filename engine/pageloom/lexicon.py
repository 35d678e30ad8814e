"""An English word list, for choosing between two spellings. It is never used to correct one."""

import gzip
from functools import cache
from importlib.resources import files

import msgspec


def is_english_word(word: str) -> bool:
    return word.casefold() in _english()


@cache
def _english() -> dict[str, int]:
    """The list alone: its spelling checker takes several times as long to load."""
    packed = (files("spellchecker") / "resources" / "en.json.gz").read_bytes()
    return msgspec.json.decode(gzip.decompress(packed), type=dict[str, int])
