"""What the glyphs of a page's fonts look like, and how much like the characters of known fonts."""

import re
from collections import defaultdict
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cache, cached_property, lru_cache

import numpy as np
import pymupdf
from numpy.typing import NDArray
from pymupdf import mupdf

from pageloom.sources.visibility.content import load_font

EM = 36  # pixels
_SAMPLE_FONTS = ("helv", "hebo", "tiro", "tibo", "cour", "heit", "tiit")
_EAST_ASIAN = "\u2e80"  # the first of those characters
_GRID = (14, 10)  # rows and columns of the shades by which shapes are compared
_NARROWEST = 0.6  # of its height: a "1" is not stretched into a block
_INKED = 64  # of 255
_NAME_LENGTH = 24  # to which PyMuPDF cuts a font's name
_MOST_FONTS = 40  # whose pictures are kept

Shape = NDArray[np.float32]


@dataclass(eq=False)
class GlyphPicture:
    pixels: NDArray[np.uint8]  # its ink, cut close

    @cached_property
    def shape(self) -> Shape:
        """Two of them multiplied give their correlation."""
        height, width = self.pixels.shape
        margin = max(int(_NARROWEST * height) - width, 0) // 2
        across = _blurring(width + 2 * margin, _GRID[1])[:, margin : margin + width]
        small = (_blurring(height, _GRID[0]) @ self.pixels @ across.T).ravel()
        small -= small.mean()
        return np.asarray(small / max(float(np.sqrt(small @ small)), 1e-6), np.float32)


@dataclass(eq=False)
class Face:
    font: mupdf.FzFont
    _pictures: dict[int, GlyphPicture | None] = field(default_factory=dict)

    def picture(self, glyph: int) -> GlyphPicture | None:
        """None if it has no such glyph, or one that prints nothing."""
        if glyph not in self._pictures:
            self._pictures[glyph] = _drawn(self.font, glyph)
        return self._pictures[glyph]


_known: dict[int, Face] = {}  # by their addresses, which stay while MuPDF has the fonts in its cache


def faces_on(page: pymupdf.Page) -> dict[str, list[Face]]:
    """By the name that its text has for them, which subsets of one font share."""
    pdf, found = mupdf.pdf_page_from_fz_page(page.this).doc(), defaultdict(list)
    if len(_known) > _MOST_FONTS:
        _known.clear()
    for xref, _, kind, *_ in page.get_fonts():
        if xref and kind != "Type3":
            with suppress(mupdf.FzErrorBase):  # then nothing was printed with it
                loaded = load_font(pdf.pdf_new_indirect(xref, 0))
                font = mupdf.FzFont(mupdf.ll_fz_keep_font(loaded.m_internal.font))
                face = _known.setdefault(font.m_internal_value(), Face(font))
                found[short_name(font.fz_font_name())].append(face)
    return found


def short_name(font: str) -> str:
    return re.sub(r"^.{6}\+", "", font)[:_NAME_LENGTH]


@lru_cache(maxsize=8192)
def samples_of(character: str) -> Shape:
    """Its shape in each known font that has it."""
    faces = [_sample_face(name) for name in (("cjk",) if character >= _EAST_ASIAN else _SAMPLE_FONTS)]
    pictures = (
        face.picture(glyph) for face in faces if (glyph := face.font.fz_encode_character(ord(character)))
    )
    return np.array([picture.shape for picture in pictures if picture], np.float32).reshape(
        -1, _GRID[0] * _GRID[1]
    )


@cache
def _sample_face(name: str) -> Face:
    return Face(pymupdf.Font(name).this)


@cache
def _blurring(length: int, count: int) -> Shape:
    """The weight of each pixel in each of the shades along one side."""
    offsets = (np.arange(length) + 0.5) * count / length - (np.arange(count)[:, None] + 0.5)
    weights = np.maximum(max(1.3, count / length) - np.abs(offsets), 1e-6)
    return np.asarray(weights / weights.sum(axis=1, keepdims=True), np.float32)


_SCALE, _EVERYWHERE = mupdf.FzMatrix(EM, 0, 0, -EM, 0, 0), mupdf.FzIrect(-200, -200, 200, 200)


def _drawn(font: mupdf.FzFont, glyph: int) -> GlyphPicture | None:
    drawn = mupdf.fz_render_glyph_pixmap(font, glyph, _SCALE, _EVERYWHERE, 8)
    if not (drawn.m_internal and drawn.m_internal.w * drawn.m_internal.h):
        return None
    pixels = np.frombuffer(drawn.fz_pixmap_samples_memoryview(), np.uint8).reshape(drawn.m_internal.h, -1)
    rows, columns = (pixels > _INKED).nonzero()
    return (
        GlyphPicture(pixels[rows[0] : rows[-1] + 1, columns.min() : columns.max() + 1].copy())
        if len(rows)
        else None
    )
