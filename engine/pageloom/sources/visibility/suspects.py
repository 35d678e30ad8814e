"""Which glyphs might not show, by what is painted under and over them. Most pages have none."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from pageloom.document.model.geometry import Box
from pageloom.sources.page import Paint, Rect
from pageloom.sources.visibility.glyphs import Floats, Glyphs, Mask, pitch_of, rgb

_SMALLEST_PITCH = 0.75  # points from glyph to glyph on a page of usual size: type of about 1.4 points
_USUAL_WIDTH = 600.0  # points
_CLEAR_CONTRAST = 70  # of 255, in the colour that differs most
_PLAIN_OPACITY = 0.35
_COVERING = 0.5  # of a glyph's core
_THICK_STROKE = 2.5  # points
_HATCHING = 12  # strokes in one path
_BATCH = 200  # patches that are looked at together
_SCAN_SHARE = 0.8  # of the page


@dataclass(frozen=True)
class Suspects:
    glyphs: Glyphs
    tiny: Mask
    faint: Mask  # perhaps in the colour of its ground
    covered_at: Floats  # the place in the log of the first thing painted over it, or infinity
    under_scan: Mask

    @property
    def covered(self) -> Mask:
        return np.isfinite(self.covered_at)


@dataclass(frozen=True)
class _Patch:
    order: int
    rect: Rect
    color: tuple[float, ...] | None  # None if it is not plain
    is_image: bool = False


def find_suspects(paint: Paint, everything: bool) -> Suspects | None:
    """With `everything`, text that is clipped, masked or off the page is looked for too."""
    size = paint.page.rect
    smallest = _SMALLEST_PITCH * min(min(size.width, size.height) / _USUAL_WIDTH, 1)
    doubtful = [span["seqno"] for span in paint.text if span["opacity"] < _PLAIN_OPACITY]
    patches = _patches_near_text(paint) if paint.text else []
    if not (patches or doubtful or everything or any(_is_odd(span, smallest) for span in paint.text)):
        return None
    glyphs = Glyphs.of(paint)
    covered_at = np.full(len(glyphs.text), np.inf)
    under_image = np.zeros(len(glyphs.text), bool)
    faint = (255 - glyphs.colors).max(axis=1, initial=0) < _CLEAR_CONTRAST
    faint |= np.isin(glyphs.order, doubtful) | everything
    for patch in patches:
        inside = glyphs.within(patch.rect, _COVERING)
        is_later = glyphs.order[inside] < patch.order
        under, over = inside[is_later], inside[~is_later]
        covered_at[under] = np.minimum(covered_at[under], patch.order)
        under_image[under] |= patch.is_image
        faint[over] |= (
            patch.color is None or np.abs(glyphs.colors[over] - patch.color).max(axis=1) < _CLEAR_CONTRAST
        )
    pictured = sum(Box(*rect).area for _, kind, rect in paint.images if kind == "fill-image")
    is_scan = pictured > _SCAN_SHARE * size.width * size.height
    return Suspects(glyphs, glyphs.pitches < smallest, faint, covered_at, under_image & is_scan)


def _is_odd(span: dict[str, Any], smallest_pitch: float) -> bool:
    is_pale = 255 * (1 - min(rgb(span["color"]))) < _CLEAR_CONTRAST
    is_odd = is_pale or span["type"] > 1 or (span["size"] < 8 and pitch_of(span) < smallest_pitch)
    return is_odd and any(char[0] > ord(" ") for char in span["chars"])


def _patches_near_text(paint: Paint) -> list[_Patch]:
    """Without the grounds against which all the text on them stands out."""
    patches = list(_patches(paint))
    if not patches:
        return []
    lefts, tops, rights, bottoms = np.array([span["bbox"] for span in paint.text]).T + np.array(
        [[-1], [-1], [1], [1]]
    )
    order = np.array([span["seqno"] for span in paint.text])
    colors, shades = np.unique([rgb(span["color"]) for span in paint.text], axis=0, return_inverse=True)
    near: list[_Patch] = []
    for start in range(0, len(patches), _BATCH):
        batch = patches[start : start + _BATCH]
        left, top, right, bottom, later = np.array([(*patch.rect, patch.order) for patch in batch]).T[
            :, :, None
        ]
        grounds = np.array([patch.color or (np.nan,) * 3 for patch in batch])
        stands_out = (np.abs(255 * colors - grounds[:, None]).max(axis=2) >= _CLEAR_CONTRAST)[:, shades]
        touched = (
            (lefts < right)
            & (tops < bottom)
            & (rights > left)
            & (bottoms > top)
            & ((order < later) | ~stands_out)
        )
        near += compress(batch, touched.any(axis=1))
    return near


def _patches(paint: Paint) -> Iterator[_Patch]:
    for order, kind, rect in paint.images:
        if _is_wide(rect):
            yield _Patch(order, rect, None, is_image=kind == "fill-image")
    for path in paint.drawings:
        width = path.get("width") or 0
        if path.get("fill") is not None and _is_wide(path["rect"]):
            color = tuple(255 * share for share in rgb(path["fill"]))
            rectangles = [item[1] for item in path["items"] if item[0] == "re"]
            parts = rectangles if len(rectangles) == len(path["items"]) else [path["rect"]]
            yield from (_Patch(path["seqno"], part, color) for part in map(_upright, parts) if _is_wide(part))
        if path.get("color") is not None and (width > _THICK_STROKE or len(path["items"]) > _HATCHING):
            yield _Patch(path["seqno"], Box(*path["rect"]).grown(width / 2), None)


def _upright(rect: Rect) -> Rect:
    return min(rect[::2]), min(rect[1::2]), max(rect[::2]), max(rect[1::2])


def _is_wide(rect: Rect) -> bool:
    """Enough to hide a letter, as a rule is not."""
    return min(rect[2] - rect[0], rect[3] - rect[1]) > 1.6
