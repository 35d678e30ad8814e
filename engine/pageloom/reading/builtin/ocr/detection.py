"""Tells which scripts a page's lines are in."""

from collections.abc import Sequence

from pageloom.reading.builtin.ocr.engine import sureness
from pageloom.reading.builtin.ocr.script_engine import Tones, glance, letters_of
from pageloom.reading.scripts import LATIN, SCRIPTS, Script

_WIDEST = {script.networks[0]: script for script in SCRIPTS}  # of those that share a network
_SAMPLE_LENGTH = 16  # heights of the line
_SURE = 0.9  # a letter's confidence
_LEAST_CONFIDENCE = 0.86  # over a line
_LEAST_SHARE = 0.4  # of a line's letters
_LEAST_ACCENTED = 0.1  # likewise, with the marks that only Vietnamese has
_LEAST_LETTERS = 7  # on a page; a Korean syllable counts as two
_MOST_OTHER = 0.025  # of the letters, that a language's own alphabet lacks


def script_letters(samples: Sequence[Tones]) -> int:
    return sum(map(len, _letters_in(samples).values()))


def _letters_in(samples: Sequence[Tones]) -> dict[Script, str]:
    found: dict[Script, str] = {}
    for sample in samples:
        if best := script_of(sample[:, : _SAMPLE_LENGTH * len(sample)], list(_WIDEST.values())):
            found[best[0]] = found.get(best[0], "") + best[1]
    return found


def scripts_in(samples: Sequence[Tones]) -> list[Script]:
    """The commonest first."""
    found = _letters_in(samples)
    ranked = sorted(found.items(), key=lambda pair: -len(pair[1]))
    return [
        _narrowest(script, letters)
        for script, letters in ranked
        if len(letters) * (1 + (script.name == "korean")) >= (_LEAST_LETTERS if script.body else 3)
    ]


def script_of(line: Tones, candidates: Sequence[Script]) -> tuple[Script, str] | None:
    """The one whose network reads the line best, and better than the Latin one, with its sure letters."""
    best, least = None, max(sureness(glance(line, LATIN)), _LEAST_CONFIDENCE)
    for script in candidates:
        reading = glance(line, script)
        own = "".join(c.text for c in reading if c.confidence > _SURE and letters_of(script).match(c.text))
        if not script.body:
            own = "".join(letter for letter in own if letter >= "\u1ea0" or letter in "ơưƠƯ")
        share = len(own) / max(sum(c.text.isalpha() for c in reading), 1)
        if share >= (_LEAST_SHARE if script.body else _LEAST_ACCENTED) and sureness(reading) > least:
            best, least = (script, own), sureness(reading)
    return best


def _narrowest(script: Script, letters: str) -> Script:
    return next(
        other
        for other in SCRIPTS
        if other.networks[0] == script.networks[0]
        and len(letters_of(other).findall(letters)) >= (1 - _MOST_OTHER) * len(letters)
    )
