"""Which suspects really do not show: the page looks the same without them."""

from dataclasses import replace
from functools import cached_property
from itertools import groupby

import cv2
import numpy as np
import pymupdf
from numpy.typing import NDArray

from pageloom.document.model.geometry import Box
from pageloom.sources.page import PageView, Pixels
from pageloom.sources.visibility.glyphs import Floats, Indices, Mask
from pageloom.sources.visibility.removal import remove_glyphs
from pageloom.sources.visibility.suspects import Suspects

_PIXELS_PER_EM = 14.0
_LEAST_CONTRAST, _LEAST_CONTRAST_IN_DARK = 10, 34  # of 255
_DARK = 72  # of 255
_LEAST_INK = 0.035  # of the core of a letter or digit; a hairline "1" has twice that
_GRAIN = 45  # of 255: how much blank paper varies in a scan
_BLANK_RUN = 3  # glyphs of an OCR layer; fewer may just be misplaced


class Sight:
    def __init__(self, page: PageView, suspects: Suspects) -> None:
        glyphs = self._glyphs = suspects.glyphs
        self._view = replace(page, rotation=-page.page.rotation)
        doubtful = (suspects.faint | suspects.covered | glyphs.is_unpainted) & ~glyphs.is_space
        on_page = self.on_page = np.zeros_like(doubtful)
        on_page[glyphs.within(self._view.bounds)] = True
        self.hidden: Mask = (suspects.tiny | (doubtful & ~on_page)) & ~glyphs.is_space
        self.layer: Mask = np.zeros_like(doubtful)  # unseen, but it may spell out the print of a scan
        self.is_news: Mask = (
            on_page.copy()
        )  # of the hidden: not just another program's reading of visible text
        self.on_black: Mask = np.zeros_like(doubtful)
        if (doubtful := doubtful & on_page & ~suspects.tiny).any():
            self._look(suspects, doubtful)

    def _look(self, suspects: Suspects, doubtful: Mask) -> None:
        glyphs = self._glyphs
        self._area = glyphs.box(np.flatnonzero(doubtful).tolist()).grown(2).clipped(self._view.bounds)
        wanted = np.clip(_PIXELS_PER_EM / np.percentile(glyphs.sizes[doubtful], 10), 1, 4)
        self._scale = self._view.affordable(float(wanted), self._area)
        page, ground = self._render(self._view), self._render(self._view.without_text())
        same = self._is_unchanged(page, ground)
        self.on_black = self._share(_brightest(ground) < _DARK) > 0.8
        layer = doubtful & (glyphs.is_unpainted | (same & suspects.under_scan))
        if layer.any():
            blank = self._blank(ground, layer)
            self.hidden |= blank
            self.layer = layer & ~blank
            self.is_news &= same | ~glyphs.is_unpainted
        painted = doubtful & ~layer
        self.hidden |= painted & same
        # Where other text lies on a glyph, only a page without that one glyph can tell whose ink it is.
        stacked = [
            i for i in np.flatnonzero(painted & ~same).tolist() if self._may_be_masked(i, suspects, ground)
        ]
        waiting = np.isin(np.arange(len(same)), stacked)
        lower = [i for i in stacked if waiting[self._above(i, suspects.covered_at[i])].any()]
        for group in (lower, sorted(set(stacked) - set(lower))):
            if group:
                chosen = np.isin(np.arange(len(same)), group)
                self.hidden |= chosen & self._is_unchanged(*self._with_and_without(chosen))

    def _render(self, view: PageView) -> Pixels:
        return view.render(self._scale, self._area)

    def _with_and_without(self, chosen: Mask) -> tuple[Pixels, Pixels]:
        page, scratch = self._view.page, pymupdf.open()
        scratch.insert_pdf(page.parent, from_page=page.number, to_page=page.number, links=False)
        before = self._render(PageView.of(scratch[0], self._view.rotation))
        remove_glyphs(scratch[0], self._glyphs, chosen)
        return before, self._render(PageView.of(scratch[0], self._view.rotation))

    def _may_be_masked(self, index: int, suspects: Suspects, ground: Pixels) -> bool:
        left, top, right, bottom = self._places[index]
        under = ground[
            min((top + bottom) // 2, len(ground) - 1), min((left + right) // 2, ground.shape[1] - 1)
        ]
        if np.abs(under - self._glyphs.colors[index]).max() <= _least_contrast(under.max()):
            return True
        return bool(
            suspects.covered_at[index] < self._last_text
            and len(self._above(index, suspects.covered_at[index]))
        )

    @cached_property
    def _last_text(self) -> float:
        return float(self._glyphs.order.max())

    def _above(self, index: int, order: float) -> Indices:
        glyphs = self._glyphs
        reach = Box(*glyphs.cores[index]).grown(0.35 * glyphs.sizes[index])
        near = glyphs.within(reach)
        return near[(glyphs.order[near] > order) & ~glyphs.is_space[near]]

    def _is_unchanged(self, page: Pixels, other: Pixels) -> Mask:
        changed = _brightest(np.asarray(cv2.absdiff(page, other), np.uint8)) > _least_contrast(
            _brightest(other)
        )
        return self._share(changed) <= np.where(self._glyphs.is_alnum, _LEAST_INK, 0)

    def _blank(self, ground: Pixels, layer: Mask) -> Mask:
        """The parts of an OCR layer over which nothing is printed."""
        rough = cv2.morphologyEx(_brightest(ground), cv2.MORPH_GRADIENT, np.ones((3, 3))) > _GRAIN
        flat, blank = self._share(np.asarray(rough)) < _LEAST_INK, np.zeros_like(layer)
        for word in self._glyphs.words(layer):
            for is_flat, group in groupby(word, key=flat.__getitem__):
                run = list(group)
                blank[run] = is_flat and len(run) >= min(_BLANK_RUN, len(word))
        return blank

    @cached_property
    def _places(self) -> NDArray[np.int_]:
        """The cores in pixels, which start at a whole pixel of the page."""
        corner = np.floor(np.array(self._area[:2] * 2) * self._scale + 0.001)
        size = np.array([self._area.width, self._area.height] * 2) * self._scale
        places = np.rint(self._glyphs.cores * self._scale - corner)
        places[:, 2:] = np.maximum(places[:, 2:], places[:, :2] + 1)
        return np.asarray(np.clip(places, 0, np.floor(size)), int)

    def _share(self, pixels: Mask) -> Floats:
        """Of each core."""
        sums = cv2.integral(pixels.view(np.uint8))
        left, top, right, bottom = np.minimum(self._places, pixels.shape[::-1] * 2).T
        count = sums[bottom, right] - sums[top, right] - sums[bottom, left] + sums[top, left]
        return np.asarray(count / np.maximum((right - left) * (bottom - top), 1))


def _brightest(pixels: Pixels) -> Pixels:
    return np.asarray(np.maximum(np.maximum(pixels[..., 0], pixels[..., 1]), pixels[..., 2]))


def _least_contrast(ground: Pixels) -> Pixels:
    return np.where(ground < _DARK, np.uint8(_LEAST_CONTRAST_IN_DARK), np.uint8(_LEAST_CONTRAST))
