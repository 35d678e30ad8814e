"""One page of a source, to be looked at from any angle."""

import math
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, NamedTuple, Self

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image

from pageloom.document.model.geometry import WHOLE_PAGE, Box

Pixels = NDArray[np.uint8]
Point = tuple[float, float]
Rect = tuple[float, float, float, float]

MOST_PIXELS = 60_000_000
_EVERYWHERE = pymupdf.mupdf.FzRect(-1e6, -1e6, 1e6, 1e6)
_PICTURES = ("fill-im", "fill-shade")
_LONGEST_SIDE = 32_000  # OpenCV's geometric operations stop at 2**15


def rounded(origin: Sequence[float]) -> Point:
    """As the key to a glyph, whichever way MuPDF was asked for it."""
    return round(origin[0], 1), round(origin[1], 1)


class Picture(NamedTuple):
    order: int  # in which it is painted, among everything
    kind: str
    rect: Rect


class _PictureFinder(pymupdf.mupdf.FzDevice2):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__()
        self.has_found = False
        self.use_virtual_fill_image()
        self.use_virtual_fill_image_mask()
        self.use_virtual_fill_shade()

    def _note(self, *_: object) -> None:
        self.has_found = True

    fill_image = fill_image_mask = fill_shade = _note


class Paint:
    """What a page paints, as PyMuPDF reports it: on the unrotated page, and numbered in painting order."""

    def __init__(self, page: pymupdf.Page) -> None:
        self.page = page

    @cached_property
    def fields(self) -> list[pymupdf.Widget]:
        """One whose settings are damaged is left out. What it shows is still on the page."""
        with suppress(ValueError):
            return list(self.page.widgets())
        fields = []
        for xref in self.field_xrefs:
            with suppress(ValueError):
                fields.append(self.page.load_widget(xref))
        return fields

    @cached_property
    def field_xrefs(self) -> list[int]:
        return [xref for xref, kind, _ in self.page.annot_xrefs() if kind == pymupdf.PDF_ANNOT_WIDGET]

    @cached_property
    def images(self) -> list[Picture]:
        """Shadings among them. The log that has them is slow to make, and most pages have none."""
        finder = _PictureFinder()
        self.display_list.this.fz_run_display_list(
            finder, pymupdf.mupdf.FzMatrix(), _EVERYWHERE, pymupdf.mupdf.FzCookie()
        )
        finder.fz_close_device()
        log = self.page.get_bboxlog() if finder.has_found else ()
        return [
            Picture(order, kind, rect) for order, (kind, rect) in enumerate(log) if kind.startswith(_PICTURES)
        ]

    def text_page(self, flags: int) -> pymupdf.TextPage:
        if self.page.rotation:
            return self.page.get_textpage(flags=flags)
        return pymupdf.TextPage(self.display_list.get_textpage(flags))

    @cached_property
    def drawings(self) -> list[dict[str, Any]]:
        """Each with the `scissor` that clips it, or None."""
        paths, scissors = [], {}
        for path in self.page.get_cdrawings(extended=True):
            level = path["level"]
            if path["type"] == "clip":
                scissors[level + 1] = path["scissor"]
            elif path["type"] == "group":
                scissors[level + 1] = scissors.get(level)
            else:
                path["scissor"] = scissors.get(level)
                paths.append(path)
        return paths

    @cached_property
    def text(self) -> list[dict[str, Any]]:
        return list(self.page.get_texttrace())

    @cached_property
    def display_list(self) -> pymupdf.DisplayList:
        return self.page.get_displaylist()


@dataclass(frozen=True)
class HiddenText:
    """What a page states but does not show, on the unrotated page. It is never stored."""

    places: tuple[Rect, ...] = ()  # of the words that say more than the page shows
    words: tuple[str, ...] = field(default=(), repr=False)
    blacked_out: tuple[Rect, ...] = ()
    layer: frozenset[Point] = frozenset()  # the rounded origins of glyphs that were left under a scan


@dataclass(frozen=True)
class PageView:
    """A page turned `rotation` degrees clockwise, and magnified by `zoom` into the view's own units."""

    paint: Paint
    rotation: float = 0.0
    zoom: float = 1.0
    hidden: HiddenText = HiddenText()

    @classmethod
    def of(cls, page: pymupdf.Page, rotation: float = 0.0) -> Self:
        return cls(Paint(page), rotation)

    @property
    def page(self) -> pymupdf.Page:
        return self.paint.page

    @cached_property
    def _turn(self) -> pymupdf.Matrix:
        turn = pymupdf.Matrix(self.zoom, self.zoom).prerotate(self.rotation)
        bounds = self.page.rect * turn
        return turn * pymupdf.Matrix(1, 0, 0, 1, -bounds.x0, -bounds.y0)

    @cached_property
    def matrix(self) -> pymupdf.Matrix:
        """From the coordinates in which PyMuPDF reports text and images to this view's."""
        return self.page.rotation_matrix * self._turn

    @cached_property
    def bounds(self) -> Box:
        rect = self.page.rect * self._turn
        return Box(0.0, 0.0, rect.width, rect.height)

    def place(self, rect: Rect) -> Box:
        (a, b, c, d, e, f), (left, top, right, bottom) = self.coefficients, rect
        if not (b or c) and a > 0 and left <= right and top <= bottom:
            return Box(a * left + e, d * top + f, a * right + e, d * bottom + f)
        xs = [a * x + c * y + e for x in (left, right) for y in (top, bottom)]
        ys = [b * x + d * y + f for x in (left, right) for y in (top, bottom)]
        return Box(min(xs), min(ys), max(xs), max(ys))

    def share(self, box: Box) -> Box:
        """In shares of the page, as blocks and findings have it."""
        box = box.scaled(1 / self.bounds.width, 1 / self.bounds.height).clipped(WHOLE_PAGE)
        return Box(*(round(float(value), 4) for value in box))

    @cached_property
    def coefficients(self) -> tuple[float, ...]:
        """Of the matrix, which PyMuPDF is slow to apply."""
        return tuple(self.matrix)

    @property
    def drawings(self) -> list[dict[str, Any]]:
        return self.paint.drawings

    @cached_property
    def images(self) -> list[Box]:
        """Shadings among them."""
        return [self.place(image.rect).clipped(self.bounds) for image in self.paint.images]

    def affordable(self, scale: float, area: Box | None = None) -> float:
        """The scale, lowered as far as needed to keep a rendering within bounded memory."""
        area = area or self.bounds
        return min(
            scale, math.sqrt(MOST_PIXELS / max(area.area, 1)), _LONGEST_SIDE / max(area.width, area.height)
        )

    def without_text(self) -> "PageView":
        """The same, to render all that is painted besides text."""
        mupdf, paint = pymupdf.mupdf, Paint(self.page)
        whole = self.paint.display_list.this
        paint.display_list = pymupdf.DisplayList(mupdf.FzDisplayList(whole.fz_bound_display_list()))
        recorder = mupdf.fz_new_list_device(paint.display_list.this)
        culler = mupdf.fz_new_culling_device_with_rects(recorder, 1, _EVERYWHERE)
        whole.fz_run_display_list(culler, mupdf.FzMatrix(), _EVERYWHERE, mupdf.FzCookie())
        culler.fz_close_device()
        return replace(self, paint=paint)

    def render(self, scale: float, area: Box | None = None) -> Pixels:
        """RGB pixels, `scale` of them to a unit."""
        clip = pymupdf.Rect(area) * ~self._turn if area else None
        matrix = self._turn * pymupdf.Matrix(scale, scale)
        pixmap = self.paint.display_list.get_pixmap(matrix=matrix, alpha=False, clip=clip)
        pixels = np.frombuffer(pixmap.samples, np.uint8).reshape(pixmap.height, pixmap.width, 3)
        if area and self.rotation % 90:  # a slanted clip comes back with a margin
            left, top = round(area.left * scale) - pixmap.x, round(area.top * scale) - pixmap.y
            rows = slice(max(top, 0), top + math.ceil(area.height * scale))
            return pixels[rows, max(left, 0) : left + math.ceil(area.width * scale)]
        return pixels

    def image(self, scale: float, area: Box | None = None) -> Image.Image:
        return Image.fromarray(self.render(self.affordable(scale, area), area))
