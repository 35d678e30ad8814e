"""The picture of one line, and the line's own ink in it."""

from dataclasses import dataclass, replace
from functools import cached_property

import cv2
import numpy as np
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box
from pageloom.reading.builtin.ocr.engine import Character
from pageloom.reading.builtin.ocr.script_engine import glance
from pageloom.scripts import LATIN
from pageloom.sources.page import Pixels

Mask = NDArray[np.uint8]

_MOST_INK = 0.55  # of a line's picture; with more, the print is paler than its ground
_RULE_LENGTH = 2.5  # heights of the picture
_LETTER_ZONE = (0.17, 0.76)  # of that height, in which a long stroke belongs to letters
_MIDDLE_ZONE = (0.35, 0.65)  # which the lines above and below never reach
_PALE = 0.6  # of the way from the palest ink to paper
_ROUGHEST = 22  # of 255, between the darker and the paler parts of paper
_CORNER_REACH = 0.65  # of that height
_SCRAP = 0.25  # of that height: the width of what is left of a letter, and of a space
_ACCENT_GAP = 0.13  # of that height
_LEAST_HEIGHT = 0.6  # of that height, for a line with neither ascenders nor descenders


@dataclass(frozen=True, eq=False)
class LinePicture:
    """`surroundings` shows `box`, and `margin` more rows above and below, which accents may reach into."""

    surroundings: Pixels
    box: Box
    run: int  # see Word
    margin: int = 0

    @property
    def pixels(self) -> Pixels:
        return self.surroundings[self.margin : len(self.surroundings) - self.margin]

    @cached_property
    def _grey(self) -> tuple[Mask, float]:
        """With the print darker than its ground, and the level between them."""
        grey = np.asarray(cv2.cvtColor(self.surroundings, cv2.COLOR_RGB2GRAY), np.uint8)
        inner = grey[self.margin : len(grey) - self.margin]
        level, ink = cv2.threshold(inner, 0, 1, cv2.THRESH_BINARY_INV | cv2.THRESH_OTSU)
        return (255 - grey, 254 - level) if ink.mean() > _MOST_INK else (grey, level)

    @cached_property
    def all_ink(self) -> Mask:
        """Of `surroundings`."""
        return np.asarray(self._grey[0] <= self._grey[1], np.uint8)

    @cached_property
    def isolated(self) -> NDArray[np.float32]:
        """From -1 for ink to 1 for paper, without rules or other lines, and cut close above and below."""
        grey, all_ink, height = self._grey[0], self.all_ink, len(self.pixels)
        inner = np.s_[self.margin : self.margin + height]
        own = _without_cut_letters(self._own(all_ink), height)
        rows = np.flatnonzero(own.any(axis=1))
        if not len(rows):
            return np.ones(grey[inner].shape, np.float32)
        black, white = np.percentile(grey[own > 0], 20), np.percentile(grey[inner], 75)
        tones = ((grey.astype(np.float32) - black) * 2 / max(white - black, 1) - 1).clip(-1, 1)
        near = np.ones((5, 5))
        tones[(cv2.dilate(all_ink - own, near) > cv2.dilate(own, near[:3, :3])) | (all_ink > own)] = 1
        lacking = max(round(_LEAST_HEIGHT * height) - (rows[-1] + 1 - rows[0]), 0)
        return np.asarray(tones[max(rows[0] - 2 * lacking // 3, 0) : rows[-1] + 1 + lacking // 3], np.float32)

    @cached_property
    def shapes(self) -> list[tuple[int, int]]:
        return stretches(np.asarray(self.isolated < 0, np.uint8))

    @cached_property
    def as_latin(self) -> list[Character]:
        """A second opinion, from a network that shares nothing with PP-OCR."""
        return glance(self.isolated, LATIN)

    @property
    def is_on_paper(self) -> bool:
        """Rather than in a photograph, where any shape may occur."""
        ground = self._grey[0][cv2.dilate(self.all_ink, np.ones((5, 5))) == 0]
        return bool(
            ground.size > self.all_ink.size / 3 and np.ptp(np.percentile(ground, (15, 85))) < _ROUGHEST
        )

    def roomier(self) -> "LinePicture":
        more = round(0.4 * self.margin)
        box = self.box.widened(0, more * self.box.height / len(self.pixels))
        return replace(self, box=box, margin=self.margin - more)

    def part(self, left: int, right: int) -> Pixels:
        """Those columns of the isolated line, with paper around them."""
        tones, height = self.isolated[:, max(left - 1, 0) : right + 1], len(self.isolated)
        grey = np.pad(
            (tones + 1) * 127.5, ((height // 8 + 1,) * 2, (height // 4 + 1,) * 2), constant_values=255
        )
        return np.dstack([grey.astype(np.uint8)] * 3)

    def _own(self, ink: Mask) -> Mask:
        height = len(self.pixels)
        zone = [self.margin + round(share * height) for share in (*_LETTER_ZONE, *_MIDDLE_ZONE)]
        length = min(int(_RULE_LENGTH * height), ink.shape[1] - 2) | 1
        rules = cv2.morphologyEx(
            cv2.dilate(ink, np.ones((2, 1))), cv2.MORPH_OPEN, np.ones((1, length)), borderValue=0
        )
        rules = cv2.dilate(rules, np.ones((3, 1)))
        rules[zone[0] : zone[1]] = 0
        rules[:, ink[self.margin : self.margin + height].mean(axis=0) > 0.95] = 1
        reach = self.margin + round(_CORNER_REACH * height)
        for edge in (ink[:reach], ink[-reach:]) if self.margin else ():  # a rule that ends at a corner here
            rules[:, edge.all(axis=0)] = 1
        _, labels, stats, _ = cv2.connectedComponentsWithStats(np.asarray(ink > rules, np.uint8))
        tops, bottoms = stats[:, 1], stats[:, 1] + stats[:, 3]
        is_central = (tops < zone[3]) & (bottoms > zone[2])
        is_near = abs((tops + bottoms) / 2 - len(ink) / 2) < 0.55 * height
        widths = stats[:, 2]
        is_rule = (
            (widths > height) | ((bottoms - tops <= 2) & (widths > height / 8)) | (widths == ink.shape[1])
        )
        profile, reach = (ink > rules).sum(axis=1), self.margin + round(_LETTER_ZONE[0] * height)
        start, end = _clearing(profile[:reach]), len(ink) - _clearing(profile[::-1][:reach])
        is_whole = (tops > 0) & (bottoms < len(ink)) & (bottoms > start) & (tops < end) & ~is_rule
        own = is_central | (is_near & is_whole)
        own[0] = False
        if (is_whole & ~own).any():  # a tone mark stands on a vowel sign, which stands on a letter
            near = cv2.dilate(own[labels].view(np.uint8), np.ones((2 * round(_ACCENT_GAP * height) + 1, 3)))
            own[1:] |= (is_whole & np.isin(np.arange(len(own)), labels[near > 0]))[1:]
        return np.asarray(own[np.asarray(labels, np.int32)], np.uint8)

    @cached_property
    def ink(self) -> Mask:
        """Within `pixels`, without rules and without what reaches in from the lines around it."""
        return _without_intruders(self.all_ink[self.margin : self.margin + len(self.pixels)])

    @property
    def pale_ink(self) -> Mask:
        """Within `pixels`, with what is too pale to count as ink, as tracked changes in colour are."""
        grey, level = self._grey[0][self.margin : self.margin + len(self.pixels)], self._grey[1]
        return np.asarray(grey < level + _PALE * (np.median(grey[::2, ::2]) - level), np.uint8)


def _without_cut_letters(own: Mask, height: int) -> Mask:
    """The edge of the next word, a space away, would be read as a one or a sign."""
    for side in (own, own[:, ::-1]):
        shapes = stretches(side)
        if (
            len(shapes) > 1
            and not shapes[0][0]
            and shapes[0][1] < _SCRAP * height < shapes[1][0] - shapes[0][1]
        ):
            side[:, : shapes[0][1]] = 0
    return own


def _clearing(profile: NDArray[np.int_]) -> int:
    """The outermost of the emptiest rows, beyond which all belongs to the next line."""
    return int(np.argmax(profile <= 1.5 * profile.min() + 1)) if len(profile) else 0


def stretches(mask: Mask) -> list[tuple[int, int]]:
    """The runs of columns that have ink."""
    edges = np.flatnonzero(np.diff(mask.any(axis=0), prepend=False, append=False)).tolist()
    return list(zip(edges[::2], edges[1::2], strict=True))


def _without_intruders(ink: Mask) -> Mask:
    height, length = ink.shape
    across = cv2.morphologyEx(
        ink, cv2.MORPH_OPEN, np.ones((1, min(int(1.3 * height), length - 2) | 1)), borderValue=0
    )
    across[int(0.3 * height) : int(0.68 * height)] = 0  # a dash is not a rule
    down = np.asarray(ink.mean(axis=0, keepdims=True) > 0.95, np.uint8)
    ink = np.asarray((ink > cv2.dilate(across, np.ones((3, 1)))) & (down == 0), np.uint8)
    _, labels, stats, _ = cv2.connectedComponentsWithStats(ink)
    top, tall = stats[:, 1], stats[:, 3]
    intrudes = (top + tall < 0.3 * height) & (top <= 1) | (top > 0.7 * height) & (top + tall >= height - 1)
    own = ~(intrudes | (stats[:, 4] < 3))
    own[0] = False
    return np.asarray(own[np.asarray(labels, np.int32)], np.uint8)
