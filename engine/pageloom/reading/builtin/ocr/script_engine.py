"""The small networks from Tesseract, each of which knows one script."""

import re
import unicodedata
from functools import cache, partial
from typing import NamedTuple

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.reading.builtin.ocr.engine import Character, decoded, description, run_network
from pageloom.reading.builtin.ocr.voting import voted
from pageloom.scripts import Script

Tones = NDArray[np.float32]

_WIDEST = 6000  # pixels
_END_MARGIN = 0.1  # heights of the line. In more paper the networks see specks.
_LOOKS = ((0.08, 1.0), (0.16, 1.15), (0.02, 0.92))  # paper above and below in heights, and stretch


class _Network(NamedTuple):
    height: int
    classes: list[str]
    allowed: NDArray[np.bool_]
    variants: list[tuple[int, int]]  # classes that are only another form of a letter, with that letter's


@cache
def letters_of(script: Script) -> re.Pattern[str]:
    return re.compile(f"[{script.letters}]")


@cache
def _network(name: str, script: Script) -> _Network:
    shape, notes = description(name)
    classes = notes["classes"].split("\n")
    is_foreign = [
        not text.isascii() and unicodedata.category(text)[0] in "LM" and not letters_of(script).match(text)
        for text in classes
    ]
    classes = ["" if text and unicodedata.category(text) == "Cf" else text for text in classes]
    pairs = (pair for pair in script.variants.split() if set(pair) <= set(classes))
    variants = [(classes.index(pair[0]), classes.index(pair[1])) for pair in pairs]
    return _Network(shape[2], classes, ~np.array(is_foreign), variants)


def fitted(line: Tones, height: int, margin: float, stretch: float) -> tuple[Tones, float, float] | None:
    """A network's input, with its start and its length in widths of the line. None without ink."""
    rows, columns = line.shape
    if not len(inked := np.flatnonzero(line.min(axis=0) < 0)):
        return None
    above, beside = round(margin * rows), round(_END_MARGIN * rows)
    line = np.pad(line[:, inked[0] : inked[-1] + 1], ((above, above), (beside, beside)), constant_values=1)
    width = min(max(round(stretch * line.shape[1] * height / len(line)), 6), _WIDEST) // 3 * 3
    way = cv2.INTER_AREA if len(line) > height else cv2.INTER_CUBIC
    resized = np.asarray(cv2.resize(line, (width, height), interpolation=way), np.float32).clip(-1, 1)
    return resized, float(inked[0] - beside) / columns, line.shape[1] / columns


def glance(
    line: Tones, script: Script, name: str = "", look: tuple[float, float] = _LOOKS[0]
) -> list[Character]:
    """One network's reading, from left to right whichever way the script runs."""
    name = name or script.networks[0]
    network = _network(name, script)
    if not (fit := fitted(line, network.height, *look)):
        return []
    resized, start, span = fit
    scores = run_network(name, resized[None, None])
    for variant, letter in network.variants:
        scores[:, letter] += scores[:, variant]
        scores[:, variant] = 0
    found = decoded(scores * network.allowed, network.classes, span)
    return _composed([c._replace(x=start + c.x) for c in found])


def recognise_script(line: Tones, script: Script) -> list[Character]:
    """By the vote of all its networks, each of which sees the line in more than one size."""
    jobs = [(script.networks[0], look) for look in _LOOKS[1 : 4 - len(script.networks)]]
    jobs += [(name, look) for name in script.networks[1:] for look in _LOOKS[:2]]
    others = [(glance(line, script, name, look), partial(_knows, name, script)) for name, look in jobs]
    return voted(glance(line, script), others)


@cache
def _knows(name: str, script: Script, character: str) -> bool:
    classes = _network(name, script).classes
    return character in classes or all(part in classes for part in unicodedata.normalize("NFD", character))


def _composed(characters: list[Character]) -> list[Character]:
    """Korean syllables come letter by letter, and one Thai vowel in two parts."""
    whole: list[Character] = []
    for each in characters:
        pair = whole[-1].text + each.text if whole and each.text > "\u0300" else ""
        if len(joined := unicodedata.normalize("NFC", pair).replace("\u0e4d\u0e32", "\u0e33")) == 1:
            last = whole[-1]
            others = [(text + each.text, p) for text, p in last.rivals] + [
                (last.text + text, p) for text, p in each.rivals
            ]
            rivals = [(unicodedata.normalize("NFC", text), chance) for text, chance in others]
            rivals = [rival for rival in rivals if len(rival[0]) == 1]
            whole[-1] = Character(joined, last.x, min(last.confidence, each.confidence), tuple(rivals))
        else:
            whole.append(each)
    return [each for each in whole if not "\u1100" <= each.text <= "\u11ff"]
