"""Finds and reads the lines of text in a rendered page, or in a part of it."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Sheet
from pageloom.document.model.text import CJK
from pageloom.reading.builtin.lines import OCR, Word
from pageloom.reading.builtin.ocr.engine import LINE_HEIGHT, Quad, detect
from pageloom.reading.builtin.ocr.leftovers import Leftover, leftovers
from pageloom.reading.builtin.ocr.line import OcrLine, as_sign, read_line
from pageloom.reading.builtin.ocr.lines import read_lines
from pageloom.reading.builtin.ocr.orientation import are_upside_down
from pageloom.reading.builtin.ocr.picture import LinePicture, Mask
from pageloom.reading.builtin.ocr.sheet import find_sheet
from pageloom.reading.builtin.ocr.tick_boxes import tick_boxes
from pageloom.reading.scripts import Scripts
from pageloom.sources.page import PageView, Pixels

_SCALE = 3.5  # pixels to a unit: about 250 dpi
_DETECTION_SCALE = 1.9
_SMALLEST_DETECTED = 15  # pixels of line height, below which the detector starts to miss lines
_TILE, _TILE_OVERLAP = 1700, 200
_MARGIN = 0.32  # of a line's height

_CONTRAST = 40  # of 255
_BOLD = 1.22  # times the usual width of a stroke
_SURE_LEFTOVER = 0.85  # a confidence
_SQUARE_LETTERS = re.compile("[\u05dd\u05e1\u3400-\u9fff\u30ed\uac00-\ud7a3]")
_LEAST_SKEW = 0.15  # degrees


class Scan:
    """A rendering of one area, with the outlines of its lines."""

    def __init__(self, view: PageView, area: Box | None = None, known: Sequence[Box] = ()) -> None:
        """Text inside the `known` boxes has been read already, and is painted out."""
        self.view, self.area = view, area or view.bounds
        self._scale = view.affordable(_SCALE, self.area)
        self._pixels = view.render(self._scale, area).copy()
        for box in known:
            self._paint_out(self._in_pixels(box.grown(0.5)))
        self._quads: list[Quad] = []

    def find_lines(self) -> "Scan":
        shrink = min(_DETECTION_SCALE / self._scale, 1)
        self._quads = list(_detect_in_tiles(self._pixels, shrink))
        if self._quads and median(min(_sides(quad)) for quad in self._quads) * shrink < _SMALLEST_DETECTED:
            self._quads = list(_detect_in_tiles(self._pixels, min(shrink * 1.6, 1)))
        return self

    def straightened(self) -> "Scan":
        """The same whole page, turned upright and level."""
        long = sorted(
            (q for q in self._quads if max(_sides(q)) > 3 * min(_sides(q))), key=lambda q: -max(_sides(q))
        )
        if not long:
            return self
        tall = [quad for quad in long if _sides(quad)[1] > _sides(quad)[0]]
        sideways = sum(max(_sides(quad)) for quad in tall) > sum(max(_sides(quad)) for quad in long) / 2
        samples = tall if sideways else [quad for quad in long if _sides(quad)[0] > _sides(quad)[1]]
        turn = 270 if sideways else 0
        crops = [np.rot90(crop) if sideways else crop for crop in map(self._crop, samples[:5])]
        crops = [crop[:, : 14 * len(crop)] for crop in crops]
        if are_upside_down(crops):
            turn = (turn + 180) % 360
        skew = median(_slope(quad) for quad in samples[: max(len(samples) // 2, 1)])
        rotation = turn - (round(skew, 2) if abs(skew) > (_LEAST_SKEW if len(samples) > 2 else 1) else 0)
        if not rotation:
            return self
        level = Scan(replace(self.view, rotation=self.view.rotation + rotation))
        if abs(rotation) > 3:
            return level.find_lines()
        a, b, c, d, e, f = ~self.view.matrix * level.view.matrix
        move = np.array([[a, c, e * self._scale], [b, d, f * self._scale]]) * level._scale / self._scale
        level._quads = [np.asarray(cv2.transform(quad[None], move)[0], np.float32) for quad in self._quads]
        return level

    def sheet(self) -> Sheet | None:
        frame = (self.view.page.rect * self.view.page.derotation_matrix).quad * self.view.matrix * self._scale
        outline = np.array([frame.ul, frame.ur, frame.lr, frame.ll], np.float32)
        if (corners := find_sheet(self._pixels, self._quads, outline)) is None:
            return None
        shares = (corners / self._pixels.shape[1::-1]).round(4).tolist()
        width, height = (round(side / self.view.zoom, 2) for side in self.view.bounds[2:])
        return Sheet(tuple((x, y) for x, y in shares), width, height)

    def read(self, scripts: Scripts) -> list[OcrLine]:
        if not self._quads:
            return []
        height = median(min(_sides(quad)) for quad in self._quads)
        ink = self._ink(height)
        boxes = tick_boxes(ink, height)
        more = list(leftovers(ink, self._quads, height)) if len(self._quads) > 2 else []
        more = [
            each for each in more if all(each.box.share_in(box.grown(height / 2)) < 0.7 for box, _ in boxes)
        ]
        level = {run: self._picture(quad, run) for run, quad in enumerate(self._quads) if _is_level(quad)}
        turned = [self._read_turned(quad, run) for run, quad in enumerate(self._quads) if run not in level]
        lines = read_lines(list(level.values()), scripts)
        found = tuple(dict.fromkeys(line.script for line in lines if line.script))
        lines = _without_stray_accents(lines + self._read_leftovers(more, found) + turned)
        lines = self._with_tick_boxes(lines, boxes, found)
        _mark_bold(lines)
        return lines

    def _ink(self, height: float) -> Mask:
        grey, reach = cv2.cvtColor(self._pixels, cv2.COLOR_RGB2GRAY), int(2 * height) | 3
        ink = cv2.adaptiveThreshold(
            grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, reach, _CONTRAST
        )
        return np.asarray(ink, np.uint8)

    def _read_leftovers(self, more: list[Leftover], scripts: Scripts) -> list[OcrLine]:
        pictures = [self._picture(_quad(each.box), len(self._quads) + n) for n, each in enumerate(more)]
        signs = {picture: each.sign for picture, each in zip(pictures, more, strict=True) if each.sign}
        read = read_lines([picture for picture in pictures if picture not in signs], scripts)
        words = [line for line in read if line.text.isdigit() or sum(map(str.isalnum, line.text)) > 1]
        sure = [line for line in words if line.confidence > _SURE_LEFTOVER and not line.missed]
        return sure + [as_sign(*each) for each in signs.items()]

    def _with_tick_boxes(
        self, lines: list[OcrLine], boxes: list[tuple[Box, bool]], scripts: Scripts
    ) -> list[OcrLine]:
        """The lines that they stand in are read again without them."""
        signs, spoilt = [], set()
        for box, is_ticked in boxes:
            place = self._box_of(_quad(box))
            own = [line for line in lines if line.box.grown(-0.1 * line.box.height).distance(place) == 0]
            words = [word for line in own for word in line.words if word.box.holds_center_of(place)]
            if not any(_SQUARE_LETTERS.search(word.text) or _holds_as_letter(word, place) for word in words):
                margin = 0.2 * box.height
                signs.append(as_sign(self._picture(_quad(box.grown(margin)), -1), "☑" if is_ticked else "☐"))
                self._paint_out(box.widened(2, margin if is_ticked else 2))
                spoilt.update(line for line in own if line.picture.run < len(self._quads))
        runs = [
            line.picture.run for line in lines if line in spoilt and _is_level(self._quads[line.picture.run])
        ]
        again = read_lines([self._picture(self._quads[run], run) for run in runs], scripts)
        kept = [line for line in lines if line not in spoilt or line.picture.run not in runs]
        return kept + [line for line in again if line.marks] + signs

    def _paint_out(self, box: Box) -> None:
        left, top, right, bottom = (max(round(side), 0) for side in box)
        self._pixels[top:bottom, left:right] = self._paper

    @cached_property
    def _paper(self) -> Pixels:
        return np.asarray(np.median(self._pixels[::8, ::8], axis=(0, 1)), np.uint8)

    def _picture(self, quad: Quad, run: int) -> LinePicture:
        box, height = self._box_of(quad), _sides(quad)[1]
        margin, half = round(_MARGIN * height), height / self._scale / 2
        box = box._replace(top=box.center_y - half, bottom=box.center_y + half)
        return LinePicture(self._crop(quad, margin), box, run, margin)

    def _read_turned(self, quad: Quad, run: int) -> OcrLine:
        box, crop, (width, height) = self._box_of(quad), self._crop(quad), _sides(quad)
        if width > height:
            return _as_turned(
                read_line(LinePicture(crop, box, run)), round(_slope(quad)), 0.7 * height / self._scale
            )
        readings = [read_line(LinePicture(np.ascontiguousarray(np.rot90(crop, k)), box, run)) for k in (1, 3)]
        best = max(readings, key=lambda line: line.confidence**4 * len(line.text))
        return (
            _as_turned(best, 90, 0.7 * box.width)
            if len(best.text) > 1
            else read_line(self._picture(quad, run))
        )

    def _box_of(self, quad: Quad) -> Box:
        corners = quad / self._scale + (self.area.left, self.area.top)
        return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())

    def _crop(self, quad: Quad, margin: int = 0) -> Pixels:
        width, height = (max(round(side), 2) for side in _sides(quad))
        target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
        target[:, 1] += margin
        warp = cv2.getPerspectiveTransform(quad, target)
        crop = cv2.warpPerspective(
            self._pixels, warp, (width, height + 2 * margin), borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(crop, np.uint8)

    def _in_pixels(self, box: Box) -> Box:
        return box.moved(-self.area.left, -self.area.top).scaled(self._scale, self._scale)


def picture_of_words(view: PageView, words: Sequence[Word]) -> LinePicture:
    """Of what the text layer gives as these words of one line."""
    box = union(word.box for word in words)
    return picture_of(view, box.grown(0.15 * box.height).clipped(view.bounds), words[0].run)


def picture_of(view: PageView, box: Box, run: int) -> LinePicture:
    return LinePicture(view.render(view.affordable(LINE_HEIGHT / box.height, box), box), box, run)


def _quad(box: Box) -> Quad:
    return np.array([box[:2], (box.right, box.top), box[2:], (box.left, box.bottom)], np.float32)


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


def _is_level(quad: Quad) -> bool:
    width, height = _sides(quad)
    return height <= 2.5 * width and not (abs(_slope(quad)) > 15 and width > 2 * height)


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


def _as_turned(line: OcrLine, angle: int, size: float) -> OcrLine:
    word = Word(line.text, line.box, line.box.bottom, size, reader=OCR, spaced=True, angle=angle)
    word.confidence = line.confidence
    return replace(line, words=[word] if line.text else [])


def _detect_in_tiles(pixels: Pixels, shrink: float) -> Iterator[Quad]:
    """Long pages are taken in overlapping bands, each of which keeps the lines centred in its own part."""
    small = cv2.resize(pixels, None, fx=shrink, fy=shrink, interpolation=cv2.INTER_AREA)
    small = cv2.copyMakeBorder(small, 16, 16, 16, 16, cv2.BORDER_REPLICATE)
    band = max(_TILE * _TILE // max(small.shape[1], _TILE), 2 * _TILE_OVERLAP)
    for top in range(0, len(small), band):
        start = max(top - _TILE_OVERLAP, 0)
        tile = np.asarray(small[start : top + band + _TILE_OVERLAP], np.uint8)
        for quad in detect(tile) if np.ptp(tile) > 24 else []:
            if top <= quad[:, 1].mean() + start < top + band:
                yield ((quad + np.array([-16, start - 16])) / shrink).astype(np.float32)


def _sides(quad: Quad) -> tuple[float, float]:
    return math.dist(quad[0], quad[1]), math.dist(quad[0], quad[3])


def _slope(quad: Quad) -> float:
    """Degrees by which the long side is turned clockwise from the nearest axis."""
    width, height = _sides(quad)
    x, y = (
        (quad[1] - quad[0] + quad[2] - quad[3]) if width > height else (quad[3] - quad[0] + quad[2] - quad[1])
    )
    return (math.degrees(math.atan2(y, x)) + 45) % 90 - 45
