"""Reads all that is in a scan: its lines, what the detector passed over, and tick boxes."""

import re
from collections import defaultdict
from dataclasses import replace
from statistics import median

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.document.model.text import CJK
from pageloom.reading.builtin.lines import OCR, Word
from pageloom.reading.builtin.ocr.engine import Quad
from pageloom.reading.builtin.ocr.leftovers import Leftover, leftovers
from pageloom.reading.builtin.ocr.line import OcrLine, as_sign, read_line
from pageloom.reading.builtin.ocr.lines import read_lines, scripts_seen
from pageloom.reading.builtin.ocr.page import Scan
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.reading.builtin.ocr.quads import is_level, quad_of, sides, slope
from pageloom.reading.builtin.ocr.tick_boxes import TickBox, tick_boxes
from pageloom.reading.builtin.ocr.typeface import mark_typeface
from pageloom.scripts import Scripts

_BOLD = 1.22  # times the usual width of a stroke
_SURE_LEFTOVER = 0.85  # a confidence
_LABEL_GAP = 2.5  # ems
_EM = 0.7  # of a line's height
_SQUARE_LETTERS = re.compile("[\u05dd\u05e1\u3400-\u9fff\u30ed\uac00-\ud7a3]")


def read_scan(scan: Scan, scripts: Scripts) -> list[OcrLine]:
    if not (quads := scan.quads):
        return []
    height = median(min(sides(quad)) for quad in quads)
    ink = scan.ink(height)
    boxes = tick_boxes(ink, height)
    more = list(leftovers(ink, quads, height)) if len(quads) > 2 else []
    more = [each for each in more if not any(box.holds_center_of(each.box) for *_, box in boxes)]
    lines = read_lines([scan.picture(quad, run) for run, quad in enumerate(quads) if is_level(quad)], scripts)
    found = scripts_seen(lines)
    lines += [_read_turned(scan, quad, run) for run, quad in enumerate(quads) if not is_level(quad)]
    lines = _without_stray_accents(lines + _read_leftovers(scan, more, found))
    lines = _with_tick_boxes(scan, lines, boxes, found)
    _mark_bold(lines)
    mark_typeface(lines)
    return lines


def _read_turned(scan: Scan, quad: Quad, run: int) -> OcrLine:
    box, crop, (width, height) = scan.box_of(quad), scan.crop(quad), sides(quad)
    if width > height:
        return _as_turned(
            read_line(LinePicture(crop, box, run)), round(slope(quad)), _EM * height / scan.scale
        )
    readings = [read_line(LinePicture(np.ascontiguousarray(np.rot90(crop, k)), box, run)) for k in (1, 3)]
    best = max(readings, key=lambda line: line.confidence**4 * len(line.text))
    return _as_turned(best, 90, _EM * box.width) if len(best.text) > 1 else read_line(scan.picture(quad, run))


def _as_turned(line: OcrLine, angle: int, size: float) -> OcrLine:
    word = Word(line.text, line.box, line.box.bottom, size, reader=OCR, spaced=True, angle=angle)
    word.confidence = line.confidence
    word.figures_confidence = min((each.figures_confidence for each in line.words), default=1.0)
    return replace(line, words=[word] if line.text else [])


def _read_leftovers(scan: Scan, more: list[Leftover], scripts: Scripts) -> list[OcrLine]:
    pictures = [scan.picture(quad_of(each.box), run) for run, each in enumerate(more, len(scan.quads))]
    signs = {picture: each.sign for picture, each in zip(pictures, more, strict=True) if each.sign}
    read = read_lines(
        [picture for picture in pictures if picture not in signs and picture.is_on_paper], scripts
    )
    words = [line for line in read if line.text.isdigit() or sum(map(str.isalnum, line.text)) > 1]
    sure = [line for line in words if line.confidence > _SURE_LEFTOVER and not line.missed]
    return sure + [as_sign(*each) for each in signs.items() if each[0].is_on_paper]


def _without_stray_accents(lines: list[OcrLine]) -> list[OcrLine]:
    """The detector takes the marks above a line of Thai or Vietnamese for a line of their own."""
    hosts = [line.box for line in lines if line.script]
    return [
        line
        for line in lines
        if not any(
            line.box.height < 0.6 * host.height and host.grown(0.1 * host.height).holds_center_of(line.box)
            for host in hosts
        )
    ]


def _with_tick_boxes(
    scan: Scan, lines: list[OcrLine], boxes: list[TickBox], scripts: Scripts
) -> list[OcrLine]:
    """The lines that they stand in are read again without them."""
    signs, runs = [], set[int]()
    for box, is_ticked, extent in boxes:
        place = scan.box_of(quad_of(box))
        own = [line for line in lines if not line.box.grown(-0.1 * line.box.height).distance(place)]
        words = [word for line in own for word in line.words if word.box.holds_center_of(place)]
        picture = scan.picture(quad_of(box.grown(0.2 * box.height)), -1)
        is_letter = any(_SQUARE_LETTERS.search(word.text) or _holds_as_letter(word, place) for word in words)
        if picture.is_on_paper and not is_letter:
            signs.append(as_sign(picture, "☑" if is_ticked else "☐"))
            scan.paint_out(extent.grown(3))
            runs.update(line.picture.run for line in own)
    spoilt = {run: quad for run, quad in enumerate(scan.quads) if run in runs and is_level(quad)}
    again = read_lines([scan.picture(quad, run) for run, quad in spoilt.items()], scripts)
    lines = [line for line in lines if line.picture.run not in spoilt] + [a for a in again if a.marks]
    words = [word for line in lines for word in line.words if not word.angle]
    for sign in signs:
        _set_like_its_label(sign.words[0], words)
    return lines + signs


def _set_like_its_label(sign: Word, words: list[Word]) -> None:
    beside = (word for word in words if word.box.overlap_y(sign.box) > sign.box.height / 3)
    label = min(beside, key=lambda word: word.box.distance(sign.box), default=None)
    if label and label.box.distance(sign.box) < _LABEL_GAP * label.size:
        sign.box = label.box._replace(left=sign.box.left, right=sign.box.right)
        sign.baseline, sign.size, sign.run = label.baseline, label.size, label.run


def _holds_as_letter(word: Word, place: Box) -> bool:
    is_within = place.left - word.box.left > word.size / 2 and word.box.right - place.right > word.size / 2
    return len(word.text) > 1 and word.text.isalnum() and (is_within or place.height < 0.8 * word.size)


def _mark_bold(lines: list[OcrLine]) -> None:
    by_script: dict[object, list[OcrLine]] = defaultdict(list)
    for line in lines:
        if line.marks >= 3 and line.confidence > 0.8:
            by_script[bool(CJK.search(line.text)), line.script].append(line)
    for peers in by_script.values():
        least = _BOLD * median(line.stroke for line in peers)
        for word in (word for line in peers if line.stroke > least for word in line.words):
            word.style = replace(word.style, bold=True)
