"""A rendered page, or a part of it, with the outlines of its lines."""

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from statistics import median

import cv2
import numpy as np

from pageloom.document.model.geometry import Box, union
from pageloom.document.model.reading import Sheet
from pageloom.reading.builtin.lines import Word
from pageloom.reading.builtin.ocr.engine import LINE_HEIGHT, Quad
from pageloom.reading.builtin.ocr.finding_lines import find_lines
from pageloom.reading.builtin.ocr.orientation import are_upside_down
from pageloom.reading.builtin.ocr.picture import LinePicture, Mask
from pageloom.reading.builtin.ocr.quads import sides, slope
from pageloom.reading.builtin.ocr.sheet import find_sheet
from pageloom.sources.page import PageView, Pixels

_SCALE = 3.5  # pixels to a unit: about 250 dpi
_MARGIN = 0.32  # of a line's height
_CONTRAST = 40  # of 255
_LEAST_SKEW = 0.15  # degrees


class Scan:
    def __init__(self, view: PageView, area: Box | None = None, known: Sequence[Box] = ()) -> None:
        """Text inside the `known` boxes has been read already, and is painted out."""
        self.view, self.area = view, area or view.bounds
        self.scale = view.affordable(_SCALE, self.area)
        self._pixels = view.render(self.scale, area).copy()
        for box in known:
            self.paint_out(self._in_pixels(box.grown(0.5)))
        self.quads: list[Quad] = []

    def find_lines(self, is_photo: bool = False) -> "Scan":
        self.quads = find_lines(self._pixels, self.scale, is_photo)
        return self

    def straightened(self) -> "Scan":
        """The same whole page, turned upright and level."""
        long = sorted(
            (q for q in self.quads if max(sides(q)) > 3 * min(sides(q))), key=lambda q: -max(sides(q))
        )
        if not long:
            return self
        tall = [quad for quad in long if sides(quad)[1] > sides(quad)[0]]
        sideways = sum(max(sides(quad)) for quad in tall) > sum(max(sides(quad)) for quad in long) / 2
        samples = tall if sideways else [quad for quad in long if sides(quad)[0] > sides(quad)[1]]
        turn = 270 if sideways else 0
        crops = [np.rot90(crop) if sideways else crop for crop in map(self.crop, samples[:5])]
        crops = [crop[:, : 14 * len(crop)] for crop in crops]
        if are_upside_down(crops):
            turn = (turn + 180) % 360
        skew = median(slope(quad) for quad in samples[: max(len(samples) // 2, 1)])
        rotation = turn - (round(skew, 2) if abs(skew) > (_LEAST_SKEW if len(samples) > 2 else 1) else 0)
        if not rotation:
            return self
        level = Scan(replace(self.view, rotation=self.view.rotation + rotation))
        if abs(rotation) > 3:
            return level.find_lines()
        a, b, c, d, e, f = ~self.view.matrix * level.view.matrix
        move = np.array([[a, c, e * self.scale], [b, d, f * self.scale]]) * level.scale / self.scale
        level.quads = [np.asarray(cv2.transform(quad[None], move)[0], np.float32) for quad in self.quads]
        return level

    def sheet(self) -> Sheet | None:
        frame = (self.view.page.rect * self.view.page.derotation_matrix).quad * self.view.matrix * self.scale
        outline = np.array([frame.ul, frame.ur, frame.lr, frame.ll], np.float32)
        if (corners := find_sheet(self._pixels, self.quads, outline)) is None:
            return None
        shares = (corners / self._pixels.shape[1::-1]).round(4).tolist()
        width, height = (round(side / self.view.zoom, 2) for side in self.view.bounds[2:])
        return Sheet(tuple((x, y) for x, y in shares), width, height)

    def ink(self, height: float) -> Mask:
        grey, reach = cv2.cvtColor(self._pixels, cv2.COLOR_RGB2GRAY), int(2 * height) | 3
        ink = cv2.adaptiveThreshold(
            grey, 1, cv2.ADAPTIVE_THRESH_MEAN_C, cv2.THRESH_BINARY_INV, reach, _CONTRAST
        )
        return np.asarray(ink, np.uint8)

    def paint_out(self, box: Box) -> None:
        left, top, right, bottom = (max(round(side), 0) for side in box)
        self._pixels[top:bottom, left:right] = self._paper

    @cached_property
    def _paper(self) -> Pixels:
        return np.asarray(np.median(self._pixels[::8, ::8], axis=(0, 1)), np.uint8)

    def picture(self, quad: Quad, run: int) -> LinePicture:
        box, height = self.box_of(quad), sides(quad)[1]
        margin, half = round(_MARGIN * height), height / self.scale / 2
        box = box._replace(top=box.center_y - half, bottom=box.center_y + half)
        return LinePicture(self.crop(quad, margin), box, run, margin)

    def box_of(self, quad: Quad) -> Box:
        corners = quad / self.scale + (self.area.left, self.area.top)
        return Box(*corners.min(axis=0).tolist(), *corners.max(axis=0).tolist())

    def crop(self, quad: Quad, margin: int = 0) -> Pixels:
        width, height = (max(round(side), 2) for side in sides(quad))
        target = np.array([[0, 0], [width, 0], [width, height], [0, height]], np.float32)
        target[:, 1] += margin
        warp = cv2.getPerspectiveTransform(quad, target)
        crop = cv2.warpPerspective(
            self._pixels, warp, (width, height + 2 * margin), borderMode=cv2.BORDER_REPLICATE
        )
        return np.asarray(crop, np.uint8)

    def _in_pixels(self, box: Box) -> Box:
        return box.moved(-self.area.left, -self.area.top).scaled(self.scale, self.scale)


def picture_of_words(view: PageView, words: Sequence[Word]) -> LinePicture:
    """Of what the text layer gives as these words of one line."""
    box = union(word.box for word in words)
    return picture_of(view, box.grown(0.15 * box.height).clipped(view.bounds), words[0].run)


def picture_of(view: PageView, box: Box, run: int) -> LinePicture:
    return LinePicture(view.render(view.affordable(LINE_HEIGHT / box.height, box), box), box, run)
