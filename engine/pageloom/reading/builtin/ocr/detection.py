"""Tells which scripts a page's lines are in."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence

from pageloom.document.model.text import direction
from pageloom.reading.builtin.ocr.engine import Character, sureness
from pageloom.reading.builtin.ocr.script_engine import Tones, glance, letters_of
from pageloom.reading.builtin.ocr.voting import text_of
from pageloom.reading.builtin.ocr.word_lists import is_listed, words_in
from pageloom.scripts import LATIN, SCRIPTS, Script

_WIDEST = {script.networks[0]: script for script in SCRIPTS}  # of those that share a network
_SAMPLE_LENGTH = 16  # heights of the line
_SURE = 0.9  # a word's confidence
_LEAST_CONFIDENCE = 0.8  # over a line
_HANDICAP = 0.04  # by which it may fall short of the Latin network's
_LONG_RUN = 6  # letters
_LEAST_SHARE = 0.2  # of a line's letters
_LEAST_LETTERS = 7  # on a page; a Korean syllable counts as two
_TWINS = "АВЕІЈКМНОРСТУХЅаеіјорсухѕΑΒΕΖΗΙΚΜΝΟΡΤΥΧον"  # which no eye tells from Latin letters
_ARABIC = re.compile("^ال|ة$|[أإ]")
_PERSIAN = re.compile("[پچژگٹڈڑںھہے]|^(?:این|است|برای|شده|شود|کرد|کنید|خود|باید)$|های$")
_MOST_OTHER = 0.025  # of the letters, that a language's own alphabet lacks


def script_letters(samples: Sequence[Tones]) -> int:
    return sum(len(word) for words in _words_in(samples).values() for word in words)


def _words_in(samples: Sequence[Tones]) -> dict[Script, list[str]]:
    found: dict[Script, list[str]] = defaultdict(list)
    for sample in samples:
        if best := script_of(sample[:, : _SAMPLE_LENGTH * len(sample)], list(_WIDEST.values())):
            found[best[0]] += best[1]
    return found


def scripts_in(samples: Sequence[Tones]) -> list[Script]:
    """The commonest first."""
    found = _words_in(samples)
    weights = Counter({script: _weight("".join(words), script) for script, words in found.items()})
    return [
        _narrowest(script, found[script])
        for script, weight in weights.most_common()
        if weight >= _LEAST_LETTERS
    ]


def script_of(line: Tones, candidates: Sequence[Script]) -> tuple[Script, list[str]] | None:
    """The one in which most of the line makes words, with those words."""
    best, most = None, _LEAST_SHARE
    least = max(sureness(glance(line, LATIN)) - _HANDICAP, _LEAST_CONFIDENCE)
    for script in candidates:
        reading = glance(line, script)
        if sureness(reading) > least and (words := list(filter(None, _telling_words(reading, script)))):
            share = sum(map(len, words)) / max(
                sum(not (c.text.isspace() or c.text.isdigit()) for c in reading), 1
            )
            if share * sureness(reading) > most:
                best, most = (script, words), share * sureness(reading)
    return best


def _telling_words(reading: list[Character], script: Script) -> Iterator[str]:
    """Latin print does not read as these by chance."""
    text = text_of(reading)
    for match in words_in(text, script):
        word = match[0][:: -1 if direction(match[0]) == "R" else 1]
        if sureness(reading[match.start() : match.end()]) < _SURE:
            continue
        if script.name == "thai":  # which has no spaces between its words
            yield word * (len(word) > _LONG_RUN and sureness(reading) > _SURE)
        elif script.name == "korean":  # whose endings make more forms than a list holds
            yield word * (
                len(word) > 1 and (sureness(reading) > _SURE + _HANDICAP or is_listed(word, script))
            )
        elif not script.body:
            yield word * bool(re.search("[\u1ea0-\u1ef9ơưƠƯđĐ]", word) and is_listed(word, script))
        elif _weight(word, script) > 2 and word.strip(_TWINS):
            yield word * is_listed(word, script)


def _weight(letters: str, script: Script) -> int:
    return len(letters) * (2 if script.name == "korean" else 1)


def _narrowest(script: Script, words: list[str]) -> Script:
    """Of those that share its network, the one with the fewest letters that has all of these."""
    narrowest = next(other for other in SCRIPTS if other.networks[0] == script.networks[0])
    if narrowest.name == "arabic":  # which within a word prints as Persian does
        arabic, persian = (sum(bool(signs.search(word)) for word in words) for signs in (_ARABIC, _PERSIAN))
        fits = arabic >= persian
    else:
        letters = "".join(letters_of(script).findall("".join(words)))
        fits = len(letters_of(narrowest).findall(letters)) >= (1 - _MOST_OTHER) * len(letters)
    return narrowest if fits else script
