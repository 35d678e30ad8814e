"""Finds and reads the lines of text in a rendered page, or in a part of it."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from statistics import median

import cv2
import numpy as np

from pageloom.document.model.geometry import WHOLE_PAGE, Box, union
from pageloom.document.model.text import CJK
from pageloom.reading.builtin.lines import ASCENT, OCR, Word
from pageloom.reading.builtin.ocr.detection import script_letters
from pageloom.reading.builtin.ocr.engine import LINE_HEIGHT, Quad, detect, recognise
from pageloom.reading.builtin.ocr.line import OcrLine, read_line
from pageloom.reading.builtin.ocr.lines import read_lines
from pageloom.reading.builtin.ocr.lone_marks import lone_marks
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.reading.scripts import Scripts
from pageloom.sources.page import PageView, Pixels

_SCALE = 3.5  # pixels to a unit: about 250 dpi
_DETECTION_SCALE = 1.9
_SMALLEST_DETECTED = 15  # pixels of line height, below which the detector starts to miss lines
_TILE, _TILE_OVERLAP = 1700, 200
_MARGIN = 0.25  # of a line's height
_PLAIN_PRINT = 1.4  # sure letters in each height of a line's length
_LEAST_SKEW = 0.15  # degrees


class Scan:
    """A rendering of one area, with the outlines of its lines."""

    def __init__(self, view: PageView, area: Box | None = None, known: Sequence[Box] = ()) -> None:
        """Text inside the `known` boxes has been read already, and is painted out."""
        self.view, self.area = view, area or view.bounds
        self._scale = view.affordable(_SCALE, self.area)
        self._pixels = view.render(self._scale, area).copy()
        if known:
            paper = np.median(self._pixels[::8, ::8], axis=(0, 1))
            for box in known:
                left, top, right, bottom = (max(round(v), 0) for v in self._in_pixels(box.grown(0.5)))
                self._pixels[top:bottom, left:right] = paper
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
        crops = [np.rot90(crop) if sideways else crop for crop in map(self._crop, samples[:4])]
        crops = [crop[:, : 14 * len(crop)] for crop in crops]
        if _are_upside_down(crops):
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

    def read(self, scripts: Scripts) -> list[OcrLine]:
        level = {run: self._picture(quad, run) for run, quad in enumerate(self._quads) if _is_level(quad)}
        turned = [self._read_turned(quad, run) for run, quad in enumerate(self._quads) if run not in level]
        lines = _without_stray_accents(read_lines(list(level.values()), scripts) + turned)
        lines += list(self._read_lone_marks(lines))
        sure = [line for line in lines if line.marks >= 3 and line.confidence > 0.8]
        for line in sure:
            kind = bool(CJK.search(line.text)), line.script
            peers = [other.stroke for other in sure if (bool(CJK.search(other.text)), other.script) == kind]
            if line.stroke > 1.22 * median(peers):
                for word in line.words:
                    word.style = replace(word.style, bold=True)
        return lines

    def _read_lone_marks(self, lines: list[OcrLine]) -> Iterator[OcrLine]:
        taken = [self._in_pixels(line.box) for line in lines]
        for run, (box, sign) in enumerate(lone_marks(self._pixels, taken), start=len(self._quads)):
            corners = [
                (box.left, box.top),
                (box.right, box.top),
                (box.right, box.bottom),
                (box.left, box.bottom),
            ]
            line = read_line(self._picture(np.array(corners, np.float32), run))
            if sign:
                size = 0.7 * line.box.height
                place = line.box.grown(-0.15 * line.box.height)
                word = Word(sign, place, place.top + ASCENT * size, size, reader=OCR, spaced=True, run=run)
                yield replace(line, words=[word], text=sign, confidence=1.0, missed=0)
            elif line.text.isdigit() and line.confidence > 0.8:
                yield line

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


def _are_upside_down(crops: list[Pixels]) -> bool:
    upright = turned = length = 0.0
    for crop in crops:
        upright, turned = upright + _legibility(crop), turned + _legibility(crop[::-1, ::-1])
        length += crop.shape[1] / len(crop)
        if upright > max(2 * turned + 8, _PLAIN_PRINT * length):
            return False
    if turned < _PLAIN_PRINT * length:
        lines = [LinePicture(crop, WHOLE_PAGE, 0).isolated for crop in crops]
        own, other = script_letters(lines), script_letters([line[::-1, ::-1] for line in lines])
        if max(own, other) > max(upright, turned) / 2:
            return other > 1.3 * own
    return turned > 1.3 * upright + 2


def _legibility(crop: Pixels) -> float:
    return sum(c.confidence**6 for c in recognise(np.ascontiguousarray(crop)) if c.text.isalnum())
