"""Reads a line in a script that PP-OCR does not know, leaving its numbers and Latin words to PP-OCR."""

import re
import unicodedata
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np

from pageloom.document.model.text import MIRRORED, direction
from pageloom.reading.builtin.ocr.engine import Character, recognise, sureness
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.reading.builtin.ocr.script_engine import letters_of, recognise_script
from pageloom.reading.builtin.ocr.second_opinion import confirmed, evenly_cased
from pageloom.reading.builtin.ocr.voting import text_of
from pageloom.reading.builtin.ocr.word_lists import VOWEL_POINTS, is_listed, respelt, words_in
from pageloom.scripts import Script

_NARROWEST_SPACE, _WIDEST_JOINT = 0.09, 0.6  # heights of the line's ink
_THAI_SPACE = 0.19  # likewise; it has no spaces between words, and its letters stand apart
_FIRM, _LEAST_SURE = 0.9, 0.7  # confidences: of a letter that stands, and of the weakest in a word that does
_CERTAIN = 0.99  # PP-OCR's confidence in Latin print
_CONCEIT = 5  # times by which PP-OCR doubts less than the other networks, for the same risk
_WIDEST_STEP = 0.85  # heights of the line's picture, from one Latin letter to the next
_LEFT_TO_RIGHT = re.compile(r"[A-Za-z\d](?:[\x21-\x7e\d\u066b\u066c]*[A-Za-z\d])?")
_LOOK_ALIKES = str.maketrans(
    "АВЕЗІЈКМНОРСТУХЅаеіјорсухѕбгпитмкнвьΑΒΕΖΗΙΚΜΝΟΡΤΥΧοινκυραχ",
    "ABE3IJKMHOPCTYXSaeijopcyxs6rnuTMKHBbABEZHIKMNOPTYXoivkupax",
)
_CASED = ("russian", "cyrillic", "greek", "polytonic")
_WESTERN = re.compile("[A-Za-z0-9]")


@dataclass
class _Token:
    left: int
    right: int
    characters: list[Character]
    twin: list[Character] | None = None  # in Latin letters, which look the same


def read_mixed(picture: LinePicture, script: Script) -> list[Character]:
    """From left to right, but with each word in the order in which it is read."""
    width = picture.pixels.shape[1]
    least = (_THAI_SPACE if script.name == "thai" else _NARROWEST_SPACE) * len(picture.isolated)
    characters = _without_specks(recognise_script(picture.isolated, script))
    is_backwards = sum({"R": 1, "L": -0.2}.get(direction(c.text), 0) for c in characters) > 0
    tokens = list(_tokens(characters, picture, least))
    for token in tokens:
        if _is_suspect(
            token.characters,
            script,
            [c for c in picture.as_latin if token.left <= c.x * width <= token.right],
        ):
            _second_look(token, script, picture, is_backwards)
    _settle_twins(tokens, script)
    line: list[Character] = []
    for token in (token for token in tokens if token.characters):
        own = evenly_cased(respelt(_in_reading_order(token.characters), script))
        # A vote of several networks never gets as high as one network does.
        own = [c if c.text.isascii() or not c.text.isdigit() else confirmed([c])[0] for c in own]
        inset = min((token.right - token.left) / 2, 0.2 * len(picture.isolated))
        ends = (
            (token.left + inset, token.right - inset)
            if len(own) > 1
            else ((token.left + token.right) / 2,) * 2
        )
        places = np.linspace(*ends, len(own)) / width
        line += [c._replace(x=x) for c, x in zip(own, places.tolist(), strict=True)]
        line.append(Character(" ", token.right / width, 1.0))
    return line[:-1]


def _without_specks(characters: list[Character]) -> list[Character]:
    """What is left of a rule is read as a faint sign at either end, and dirt as a vowel point."""
    kept = [n for n, c in enumerate(characters) if c.text not in " .,_'`‘|" or c.confidence > _LEAST_SURE]
    inner = characters[kept[0] : kept[-1] + 1] if kept else []
    return [c for c in inner if c.confidence > _LEAST_SURE or not VOWEL_POINTS.match(c.text)]


def _tokens(characters: list[Character], picture: LinePicture, least: float) -> Iterator[_Token]:
    """A space counts where the ink has a gap for it, and a wide gap counts without one."""
    if not (shapes := picture.shapes):
        return
    height, width = picture.isolated.shape
    gaps = [(a[1], b[0]) for a, b in pairwise(shapes) if b[0] - a[1] >= least]
    printed = [c for c in characters if c.text != " "]
    cuts: dict[tuple[int, int], int] = {}  # each with the number of characters before it
    count = 0
    for before, space, after in zip([None, *characters], characters, [*characters[1:], None], strict=False):
        count += space.text != " "
        if space.text == " " and before and after:
            start, end = before.x * width - least, after.x * width + least
            if near := [gap for gap in gaps if gap[1] > start and gap[0] < end and gap not in cuts]:
                cuts[max(near, key=lambda gap: gap[1] - gap[0])] = count
    for gap in gaps:
        if gap[1] - gap[0] > _WIDEST_JOINT * height:
            cuts[gap] = sum(c.x * width < sum(gap) / 2 for c in printed)
    edges = [((0, shapes[0][0]), 0), *sorted(cuts.items()), ((shapes[-1][1], 0), len(printed))]
    counts = np.maximum.accumulate([count for _, count in edges]).tolist()
    for index, ((before_gap, _), (after_gap, _)) in enumerate(pairwise(edges)):
        yield _Token(before_gap[1], after_gap[0], printed[counts[index] : counts[index + 1]])


def _is_suspect(own: list[Character], script: Script, seen: list[Character]) -> bool:
    """Of being a number or a Latin word."""
    text, letters = text_of(own), letters_of(script)
    if not script.body:  # its network knows Latin letters well
        return (not letters.search(text) and not text.isalpha()) or any(map(str.isdigit, text))
    looks_western = sureness(seen) > _FIRM and text_of(seen).isascii()
    is_sure = min((c.confidence for c in own), default=0) > _LEAST_SURE and sureness(own) > _FIRM
    return looks_western or not is_sure or bool(_WESTERN.search(text)) or not letters.search(text)


def _second_look(token: _Token, script: Script, picture: LinePicture, is_backwards: bool) -> None:
    """At the whole, and at the parts to which a particle or a unit may be attached."""
    own, letters = token.characters, letters_of(script)
    whole = _read_part(picture, token.left, token.right, is_backwards)
    if _is_twin(own, whole, script):
        token.twin = whole
        return
    is_firm = [bool(letters.match(c.text)) and c.confidence >= _FIRM for c in own]
    for word in re.finditer(r"[^\W\d]+", text_of(own)):  # no word mixes Latin letters with their look-alikes
        if script.name in _CASED and not all(is_firm[slice(*word.span())]):
            is_firm[slice(*word.span())] = [False] * len(word[0])
    patched = list(own)
    for start, end in list(_runs_between_firm(own, is_firm))[::-1] if any(is_firm) else ():
        other = _read_part(picture, *_extent(token, start, end, picture), is_backwards)
        if _is_better(other, own[start:end], script) and not _is_twin(own[start:end], other, script):
            patched[start:end] = _weighed(other, own[start:end])
    if text_of(patched).translate(_LOOK_ALIKES) == text_of(whole) and patched != own:
        patched = whole
    is_whole_better = _is_better(whole, own, script) and (
        patched == own or _doubt(whole) < 1 - sureness(patched)
    )
    token.characters = _weighed(whole, own) if is_whole_better else patched


def _runs_between_firm(own: list[Character], is_firm: list[bool]) -> Iterator[tuple[int, int]]:
    """Those with a digit or a Latin letter. One firm letter among them may be chance."""
    stands = [
        firm and (any(is_firm[max(n - 1, 0) : n]) or any(is_firm[n + 1 : n + 2]) or n in (0, len(own) - 1))
        for n, firm in enumerate(is_firm)
    ]
    for is_standing, run in groupby(range(len(own)), key=stands.__getitem__):
        indices = list(run)
        if not is_standing and (len(indices) > 2 or any(_WESTERN.match(own[n].text) for n in indices)):
            yield indices[0], indices[-1] + 1


def _extent(token: _Token, start: int, end: int, picture: LinePicture) -> tuple[int, int]:
    own = token.characters
    gaps = [(a[1], b[0]) for a, b in pairwise(picture.shapes) if token.left < a[1] < token.right]

    def seam(index: int) -> tuple[int, int]:
        x = round((own[index - 1].x + own[index].x) / 2 * picture.pixels.shape[1])
        return min(gaps, key=lambda gap: max(gap[0] - x, x - gap[1]), default=(x, x))

    return seam(start)[1] if start else token.left, seam(end)[0] if end < len(own) else token.right


def _read_part(picture: LinePicture, left: int, right: int, is_backwards: bool) -> list[Character]:
    """Alone, since unknown letters put PP-OCR off those beside them. Nothing if it skips any."""
    part = picture.part(left, right)
    found = [c for c in recognise(part) if c.text != " "]
    text, height = text_of(found), len(picture.pixels)
    places = np.array([0, *(c.x for c in found), 1]) * part.shape[1]
    is_western = _WESTERN.search(text) and not any(c.isalpha() and not c.isascii() for c in text)
    if not is_western or np.diff(places).max() > _WIDEST_STEP * height:
        return []
    if is_backwards:  # brackets are named by what they mean, as the other networks name them
        inner = [match.start() for match in _WESTERN.finditer(text)]
        return [
            c if inner[0] < n < inner[-1] else c._replace(text=c.text.translate(MIRRORED))
            for n, c in enumerate(found)
        ]
    return found


def _is_twin(own: list[Character], other: list[Character], script: Script) -> bool:
    text = text_of(own)
    is_alike = text.translate(_LOOK_ALIKES).lower() == text_of(other).lower()
    return is_alike and bool(letters_of(script).search(text)) and sureness(own) > _FIRM


def _doubt(latin: list[Character]) -> float:
    return _CONCEIT * (1 - sureness(latin))


def _is_better(other: list[Character], own: list[Character], script: Script) -> bool:
    if words := [word[0] for word in words_in(text_of(_in_reading_order(own)), script)]:
        is_stray = text_of(other).isalpha() and len(other) < 3 and not _WESTERN.search(text_of(own))
        if is_stray and script.name not in _CASED:
            return False
        listed = sum(len(word) for word in words if len(word) > 2 and is_listed(word, script))
        if listed > len(own) / 2 and sureness(own) > (_LEAST_SURE if listed > 3 else _FIRM):
            return False
        if (
            len(own) < 3
            and words[0].islower()
            and is_listed(words[0], script)
            and sureness(own) > _LEAST_SURE
        ):
            return False
        if len(other) >= len(own) > 2 and sureness(other) > _CERTAIN and not listed:
            return True
        is_whole = len(other) >= len(own) or sureness(own) < _FIRM
        return is_whole and _doubt(other) < 1 - sureness(own)
    if text_of(other).isalpha() and any(unicodedata.category(c.text) == "Sc" for c in own):
        return False
    keeps_signs = all(c.text.isascii() or c.text in text_of(other) or c.confidence < _LEAST_SURE for c in own)
    return keeps_signs and sureness(other) > min(sureness(own), _FIRM) - 0.1


def _weighed(other: list[Character], own: list[Character]) -> list[Character]:
    return confirmed(other) if text_of(other) == text_of(own) else other


def _settle_twins(tokens: list[_Token], script: Script) -> None:
    """ "COM" is in the script of the words around it, and in Latin where it is part of a code."""
    texts = ["" if token.twin else text_of(token.characters) for token in tokens]
    scripts = {
        n: bool(letters_of(script).search(text))
        for n, text in enumerate(texts)
        if re.search(r"[^\W\d]{2}", text)
    }
    for index, token in enumerate(tokens):
        is_company = texts[index] == "000" and not (index and texts[index - 1][-1:].isdigit())
        is_named = re.match('[«"“]|[А-Я][а-я]', "".join(texts[index + 1 : index + 2]))
        if is_company and is_named and letters_of(script).match("О"):  # the Russian for "Ltd"
            token.characters = [c._replace(text="О") for c in token.characters]
        if not token.twin:
            continue
        near = sorted(scripts, key=lambda n: abs(n - index))[:2]
        text = text_of(token.twin)
        is_number = sum(map(str.isdigit, text)) > 1 and not any(map(str.isalpha, text))
        is_word = any(
            is_listed(w[0], script) for w in words_in(text_of(token.characters), script) if len(w[0]) > 2
        )
        is_mixed = bool(re.search("[A-Za-z]", text_of(token.characters)))
        if not is_word and (is_number or is_mixed or (near and not any(scripts[n] for n in near))):
            token.characters = token.twin


def _in_reading_order(characters: list[Character]) -> list[Character]:
    """A word without right-to-left letters stays as it is printed."""
    text = text_of(characters)
    if not any(direction(c.text) == "R" for c in characters):
        return characters
    turned = list(characters)
    for run in _LEFT_TO_RIGHT.finditer(text):
        turned[run.start() : run.end()] = turned[run.start() : run.end()][::-1]
    return turned[::-1]
