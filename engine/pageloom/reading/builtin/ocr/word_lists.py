"""Which words a script's languages have, as Bloom filters: about one in a thousand others passes too."""

import hashlib
import math
import re
from collections.abc import Collection, Iterator
from functools import cache
from itertools import combinations, product

from pageloom.reading.builtin.ocr.engine import Character
from pageloom.reading.builtin.ocr.script_engine import letters_of
from pageloom.reading.builtin.ocr.voting import text_of
from pageloom.scripts import Script
from pageloom_resources import OCR_NETWORKS

_BITS, _PROBES = 15, 7  # for each word
_LEAST_ODDS, _LEAST_ODDS_TO_DROP = 0.03, 0.15  # of a spelling against the one that was read
_CLOSE_ODDS, _UNDECIDED = 0.35, 0.45  # of another word, and the confidence that is then left
_MOST_DOUBTS = 5  # letters in a word whose rivals are tried
_AS_ARABIC = str.maketrans("یک", "يك")
VOWEL_POINTS = re.compile("[\u05b0-\u05c7\u064b-\u0652]")


def _places(word: str, size: int) -> Iterator[tuple[int, int]]:
    bare = VOWEL_POINTS.sub("", word).lower().translate(_AS_ARABIC)
    digest = hashlib.blake2b(bare.encode(), digest_size=16).digest()
    start, step = int.from_bytes(digest[:8]), int.from_bytes(digest[8:])
    return (divmod((start + probe * step) % (8 * size), 8) for probe in range(_PROBES))


def packed(words: Collection[str]) -> bytes:
    data = bytearray(len(words) * _BITS // 8 + 1)
    for word in words:
        for index, bit in _places(word, len(data)):
            data[index] |= 1 << bit
    return bytes(data)


@cache
def _filter(name: str) -> bytes:
    return (OCR_NETWORKS / f"{name}.words").read_bytes()


def is_listed(word: str, script: Script) -> bool:
    data = _filter(script.networks[0])
    return all(data[index] >> bit & 1 for index, bit in _places(word, len(data)))


def words_in(text: str, script: Script) -> Iterator[re.Match[str]]:
    """Those with letters of the script."""
    found = re.finditer(f"[{script.letters}{'' if script.body else 'A-Za-z'}]+", text)
    return (word for word in found if letters_of(script).search(word[0]))


def respelt(characters: list[Character], script: Script) -> list[Character]:
    """Where the networks wavered between letters, those that make a word are taken."""
    result = list(characters)
    for word in words_in(text_of(characters), script) if script.name != "thai" else ():
        own = characters[word.start() : word.end()]
        is_word = is_listed(word[0], script)
        others = [
            each for each in _other_spellings(own) if text_of(each[1]) and is_listed(text_of(each[1]), script)
        ]
        odds, other = max(others, key=lambda each: each[0], default=(0, []))
        if is_word and odds > _CLOSE_ODDS and text_of(other).lower() != word[0].lower():
            result[word.start()] = own[0]._replace(confidence=min(own[0].confidence, _UNDECIDED))
        elif is_word or other:  # that it is a word is a vote for it
            chosen = own if is_word else other
            result[word.start() : word.end()] = [
                c._replace(confidence=(1 + c.confidence) / 2) for c in chosen
            ]
    return [c for c in result if c.text]


def _other_spellings(own: list[Character]) -> Iterator[tuple[float, list[Character]]]:
    doubts = sorted((n for n, c in enumerate(own) if c.rivals), key=lambda n: own[n].confidence)[
        :_MOST_DOUBTS
    ]
    for indices in (*combinations(doubts, 1), *combinations(doubts, 2)):
        for rivals in product(*(own[n].rivals for n in indices)):
            odds = math.prod(
                chance / own[n].confidence for n, (_, chance) in zip(indices, rivals, strict=True)
            )
            other = list(own)
            for n, (text, chance) in zip(indices, rivals, strict=True):
                other[n] = Character(text, own[n].x, chance)
            if odds > (_LEAST_ODDS if all(c.text for c in other) else _LEAST_ODDS_TO_DROP):
                yield odds, other
