"""Reads the lines of a page, each with the networks that know its script."""

from collections import Counter
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import partial

from pageloom.cores import usable_threads
from pageloom.document.model.text import CJK
from pageloom.reading.builtin.ocr.detection import script_of, scripts_in
from pageloom.reading.builtin.ocr.engine import recognise, sureness
from pageloom.reading.builtin.ocr.legibility import is_legible
from pageloom.reading.builtin.ocr.line import OcrLine, described
from pageloom.reading.builtin.ocr.mixed_line import read_mixed
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.reading.builtin.ocr.prose import read_latin
from pageloom.reading.builtin.ocr.script_engine import letters_of
from pageloom.reading.builtin.ocr.second_opinion import with_second_opinion
from pageloom.scripts import Script, Scripts

_CLEAN = 0.97  # confidence in a line, of a network that knows its script
_PROBES, _SAMPLES = 3, 5  # lines: that are read first, and of the odd ones that are tried in every script
_MOST_TRIES = 3  # with further samples, while a quarter of the lines are illegible
_LEAST_WIDTH = 2.5  # heights, of a line that tells its script
_OWN_SIGNS = "№₪฿₹₩₽₫"  # which PP-OCR takes for letters
_LONG = 15  # characters; fewer may all be look-alikes


def read_lines(pictures: Sequence[LinePicture], given: Scripts) -> list[OcrLine]:
    if not pictures:
        return []
    plain: dict[LinePicture, OcrLine] = {}

    def read_plainly(picture: LinePicture) -> OcrLine:
        if picture not in plain:
            plain[picture] = _read_with_retry(picture)
        return plain[picture]

    known, tried = list(given or ()), set[LinePicture]()
    with ThreadPoolExecutor(usable_threads()) as threads:
        if given is None and len(pictures) > 2 * _PROBES:
            probes = sorted(pictures, key=lambda each: each.box.width)[-_PROBES:]
            known += _further_scripts(list(threads.map(read_plainly, probes)), known, tried)
        while True:
            lines = list(threads.map(partial(_read_in, known, read_plainly), pictures))
            if given is not None or not (further := _further_scripts(lines, known, tried)):
                return lines
            known += further


def scripts_seen(lines: Sequence[OcrLine]) -> Scripts:
    """The commonest first."""
    return tuple(script for script, _ in Counter(line.script for line in lines if line.script).most_common())


def _further_scripts(lines: list[OcrLine], known: list[Script], tried: set[LinePicture]) -> list[Script]:
    odd = [line for line in lines if _is_odd(line) and line.picture not in tried]
    odd.sort(key=_unread_width, reverse=True)
    found: list[Script] = []
    for start in range(0, _MOST_TRIES * _SAMPLES, _SAMPLES):
        tried.update(samples := [line.picture for line in odd[start : start + _SAMPLES]])
        found = scripts_in([picture.isolated for picture in samples])
        if found or 4 * sum(not is_legible(line) for line in odd[start + _SAMPLES :]) < len(lines):
            break
    return [script for script in found if all(script.networks[0] != other.networks[0] for other in known)]


def _is_odd(line: OcrLine) -> bool:
    is_long = line.box.width > _LEAST_WIDTH * line.box.height
    return is_long and (not is_legible(line) or not (line.script or _is_clean(line)))


def _is_clean(line: OcrLine) -> bool:
    return line.confidence > _CLEAN and not line.missed


def _unread_width(line: OcrLine) -> float:
    return line.box.width / line.box.height * (1 - line.confidence + line.missed / max(line.marks, 1))


def _read_with_retry(picture: LinePicture) -> OcrLine:
    """Now and then PP-OCR balks at a plain line, and reads it well with more margin."""
    line = described(picture, with_second_opinion(read_latin(picture), picture))
    if is_legible(line) or line.marks < 4 or not picture.margin:
        return line
    again = described(roomier := picture.roomier(), with_second_opinion(recognise(roomier.pixels), roomier))
    return again if is_legible(again) and not again.missed else line


def _read_in(
    scripts: list[Script], read_plainly: Callable[[LinePicture], OcrLine], picture: LinePicture
) -> OcrLine:
    if not scripts:
        return read_plainly(picture)
    script = scripts[0]
    if len(scripts) > 1 and (best := script_of(picture.isolated, scripts)):
        script = best[0]
    latin = picture.as_latin
    if script.body and len(latin) > _LONG and sureness(latin) > _CLEAN and _is_clean(read_plainly(picture)):
        return read_plainly(picture)
    characters = read_mixed(picture, script)
    has_own = any(letters_of(script).match(c.text) or c.text in _OWN_SIGNS for c in characters)
    line = described(picture, characters, script if has_own else None)
    if has_own and line.confidence > _CLEAN - 0.1:
        return line
    other = read_plainly(picture)
    is_ideographic = len(CJK.findall(other.text)) > 1
    return other if _is_clean(other) and (is_ideographic or not has_own) else line
