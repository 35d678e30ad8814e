"""Size, baseline, slant and underlining, measured in the ink of one line."""

import cv2
import numpy as np

from pageloom.document.model.text import CJK, direction
from pageloom.reading.builtin.ocr.picture import LinePicture, Mask, stretches
from pageloom.scripts import Script

JOINED = ("arabic", "persian", "devanagari")  # whose letters look struck through
_SLANTS, _SHARPER, _LEAST_ITALIC = (0.16, 0.25), 1.05, 6  # of italics; times as sharp; letters
_STEM_RISES, _FOOT = (0.3, 0.13, -0.04), 0.08  # ems above the baseline; ems beside a stem
_FOOTED, _LEAST_STEMS = 0.22, 8  # a share of the stems
_UNDERLINE_DEPTHS, _SHORTEST_UNDERLINE = (0.05, 0.27), 1.5  # ems


def size_and_baseline(ink: Mask, text: str, script: Script | None) -> tuple[float, float]:
    return _by_body(ink, text, script) if script and script.body else _as_latin(ink, text)


def _as_latin(ink: Mask, text: str) -> tuple[float, float]:
    density = ink.sum(axis=1)
    if not any(map(str.isalnum, text)) or not density.any():
        return 0.7 * len(ink), 0.72 * len(ink)
    # The band of rows around the densest, which leaves out scraps above and below.
    bands = stretches(np.asarray(density[None] > 0.04 * density.max(), np.uint8))
    top, bottom = max(bands, key=lambda band: int(density[band[0] : band[1]].sum()))
    if len(CJK.findall(text)) > 0.3 * len(text):
        size, baseline = (bottom - top) / 0.92, bottom - 0.12 * (bottom - top)
    else:
        baseline = top + int(np.flatnonzero(density[top:bottom] >= 0.3 * density[top:bottom].max())[-1]) + 1
        if not any(c in "gjpqyQJ,;()[]{}/|$@_" for c in text):
            baseline = bottom
        rises = any(c.isupper() or c.isdigit() or c in "bdfhijklt" for c in text)
        size = (baseline - top) / (0.72 if rises else 0.5)
    return (size, baseline) if size > 0.35 * len(ink) else (0.7 * len(ink), 0.72 * len(ink))


def _by_body(ink: Mask, text: str, script: Script) -> tuple[float, float]:
    density = ink.sum(axis=1)
    if not density.any():
        return _as_latin(ink, "")
    usual = np.percentile(density[density > 0], 70)
    rows = np.flatnonzero(density >= 0.5 * usual)
    top, baseline, body = int(rows[0]), int(rows[-1]) + 1, script.body
    if direction(text) == "R" and script.name in JOINED:  # most of its letters are low, and many dip
        top, baseline = (
            int(np.flatnonzero(density >= 0.15 * usual)[0]),
            int(density.argmax() + 0.06 * len(ink)),
        )
    elif script.name == "korean":
        top, bottom = np.flatnonzero(density >= 0.1 * usual)[[0, -1]].tolist()
        baseline = bottom - round(0.12 * (bottom - top))
    elif sum(c.isupper() or c.isdigit() for c in text) > 0.45 * sum(map(str.isalnum, text)):
        body = 0.72
    size = (baseline - top) / body
    return (size, baseline) if 0.4 < size / len(ink) < 1.2 else _as_latin(ink, "")


def leans(ink: Mask, text: str) -> bool:
    """The stems of italics make sharper columns of ink once they are set upright."""
    if sum(map(str.isalpha, text)) < _LEAST_ITALIC:
        return False
    tones, size = ink.astype(np.float32), (ink.shape[1] + len(ink), len(ink))
    sheared = (
        cv2.warpAffine(tones, np.array([[1, slant, 0], [0, 1, 0]], float), size) for slant in (0, *_SLANTS)
    )
    before, *after = (np.square(np.diff(each.sum(axis=0))).sum() for each in sheared)
    return bool(max(after) > _SHARPER * before)


def underlined_stretches(picture: LinePicture, size: float, baseline: float) -> list[tuple[int, int]]:
    """A rule or a blank to fill in goes on beyond the text."""
    top, bottom = (picture.margin + round(baseline + depth * size) for depth in _UNDERLINE_DEPTHS)
    band = picture.all_ink[top:bottom]
    if len(band) < 2:
        return []
    kernel = np.ones((1, round(_SHORTEST_UNDERLINE * size) | 1))
    long = np.asarray(cv2.morphologyEx(band[1:] | band[:-1], cv2.MORPH_OPEN, kernel, borderValue=0), np.uint8)
    return [(start, end) for start, end in stretches(long) if start > 0 and end < band.shape[1]]


def has_serifs(ink: Mask, size: float, baseline: float) -> bool | None:
    """Whether its stems widen at their feet. None if it has too few."""
    waist, ankle, sole = (round(baseline - rise * size) for rise in _STEM_RISES)
    if waist < 0 or ankle <= waist or ankle >= len(ink):
        return None
    reach = max(round(_FOOT * size), 1)
    stems = stretches(np.asarray(ink[waist : ankle + 1].all(axis=0, keepdims=True), np.uint8))
    widenings = []
    for start, end in (stem for stem in stems if stem[0] >= reach):
        left, right = (
            ink[waist : sole + 1, side] for side in (slice(start - reach, start), slice(end, end + reach))
        )
        if ink[ankle + 1 : sole, start:end].any():
            feet = (
                side[ankle - waist + 1 :].sum(axis=1).max() > side[: ankle - waist].sum(axis=1).max()
                for side in (left, right)
                if side.size
            )
            widenings.append(all(feet))
    return sum(widenings) > _FOOTED * len(widenings) if len(widenings) >= _LEAST_STEMS else None
