"""A page as it was read: upright and, if it is a photograph of a sheet, flat and evenly lit."""

import math
from dataclasses import replace

import numpy as np
import pymupdf

from pageloom.document.model.reading import Page, Sheet
from pageloom.sources.page import PageView, Pixels

_PIXELS = 7_000_000  # of the flat page
_LIGHT_SIDE = 48  # pixels, of the picture in which the light is measured
_DARKEST = 0.3  # of white: light that is made up for


def as_read(view: PageView, page: Page) -> PageView:
    upright = replace(view, rotation=page.rotation)
    return flattened(upright, page.sheet) if page.sheet else upright


def flattened(upright: PageView, sheet: Sheet) -> PageView:
    import cv2

    corners = np.array(sheet.corners) * (sheet.width, sheet.height)
    top, right, bottom, left = np.linalg.norm(corners - np.roll(corners, -1, axis=0), axis=1).tolist()
    width, height = (top + bottom) / 2, (left + right) / 2
    photo = upright.render(upright.affordable(math.sqrt(_PIXELS / width / height) / upright.zoom))
    scale = photo.shape[1] / sheet.width
    size = round(width * scale), round(height * scale)
    target = np.array([(0, 0), (1, 0), (1, 1), (0, 1)]) * size
    warp = cv2.getPerspectiveTransform((corners * scale).astype(np.float32), target.astype(np.float32))
    pixels = _evenly_lit(
        np.asarray(cv2.warpPerspective(photo, warp, size, borderMode=cv2.BORDER_REPLICATE), np.uint8)
    )
    page = pymupdf.open().new_page(width=width, height=height)
    pixmap = pymupdf.Pixmap(pymupdf.csRGB, *size, pixels.tobytes(), False)
    page.insert_image(page.rect, pixmap=pixmap, keep_proportion=False)
    return PageView.of(page)


def _evenly_lit(pixels: Pixels) -> Pixels:
    """The paper's colour is taken to change so smoothly that shaded cells and pictures keep theirs."""
    import cv2

    small = cv2.resize(pixels, (4 * _LIGHT_SIDE,) * 2, interpolation=cv2.INTER_AREA)
    paper = cv2.dilate(small, np.ones((5, 5)))[2::4, 2::4].reshape(-1, 3).astype(float)
    y, x = np.mgrid[-1 : 1 : _LIGHT_SIDE * 1j, -1 : 1 : _LIGHT_SIDE * 1j].reshape(2, -1)
    terms = np.stack([x**i * y**j for i in range(4) for j in range(4 - i)], axis=1)
    light = terms[:, :3] * 0
    for _ in range(4):  # each time without what is much darker than the last fit
        is_paper = paper.sum(axis=1) > 0.9 * light.sum(axis=1)
        light = terms @ np.linalg.lstsq(terms[is_paper], paper[is_paper])[0]
    field = light.clip(255 * _DARKEST, 255).reshape(_LIGHT_SIDE, _LIGHT_SIDE, 3).astype(np.uint8)
    return np.asarray(cv2.divide(pixels, cv2.resize(field, pixels.shape[1::-1]), scale=250), np.uint8)
