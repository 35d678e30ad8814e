"""The pictures that are cut from a page: its figures, and what lies under its text."""

import hashlib
import io
from collections.abc import Iterator, Sequence

from PIL import Image, ImageChops, ImageDraw

from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import PICTURE_MARGIN, Mark
from pageloom.reading.builtin.lines import OCR, Word
from pageloom.reading.builtin.patches import patches
from pageloom.sources.page import PageView

_PICTURE_SCALE, _BACKDROP_SCALE = 200 / 72, 110 / 72
_SOLID = 4.0  # points: a glyph that covers this much either way may have been put there to hide something
_MOST_BACKDROPS = 24
_MOST_LABELS = 300  # words


def crop(view: PageView, box: Box) -> tuple[str, bytes]:
    """A picture file of the box, and its name."""
    return picture_file(view.image(_PICTURE_SCALE, box.grown(PICTURE_MARGIN).clipped(view.bounds)))


def picture_file(image: Image.Image) -> tuple[str, bytes]:
    is_photo = image.convert("RGB").resize((128, 128), Image.Resampling.NEAREST).getcolors(4000) is None
    image.save(file := io.BytesIO(), "JPEG" if is_photo else "PNG", quality=90, compress_level=3)
    data = file.getvalue()
    return f"{hashlib.sha256(data).hexdigest()[:12]}.{'jpg' if is_photo else 'png'}", data


def bare_crop(view: PageView, box: Box, labels: Sequence[Word]) -> tuple[str, bytes] | None:
    """The figure without the text that the file states, if all its labels can be typed over it again."""
    if not 0 < len(labels) <= _MOST_LABELS or any(w.reader == OCR or w.angle % 90 for w in labels):
        return None
    return picture_file(_without_text(view, _PICTURE_SCALE, box.grown(PICTURE_MARGIN).clipped(view.bounds)))


def backdrops(
    view: PageView, drawn: Sequence[Box], figures: Sequence[Box], words: Sequence[Word]
) -> Iterator[tuple[Mark, bytes]]:
    """What is drawn outside the figures, unless text was read from it. That would show twice."""
    read = [word.box for word in words if word.reader == OCR and not any(f.holds(word.box) for f in figures)]
    loose = [box for box in drawn if not any(figure.holds(box) for figure in figures)]
    areas = patches([box for box in loose if not any(map(box.holds_center_of, read))], 0) if loose else []
    for area in sorted(areas, key=lambda area: -area.area)[:_MOST_BACKDROPS]:
        area = Box(*(round(float(side), 2) for side in area.clipped(view.bounds)))
        if min(area.width, area.height) < 1:
            continue
        image = _without_text(
            view, _BACKDROP_SCALE if area.area > view.bounds.area / 8 else _PICTURE_SCALE, area
        )
        for figure in figures:  # which the user may leave out
            place = figure.moved(-area.left, -area.top).scaled(
                image.width / area.width, image.height / area.height
            )
            ImageDraw.Draw(image).rectangle(place, "white")
        if image.convert("L").getextrema() != (255, 255):
            name, data = picture_file(image)
            yield Mark(area, picture=name), data


def _without_text(view: PageView, scale: float, area: Box) -> Image.Image:
    """What shows as one flat colour stays so: it may be a block that was typed over a secret."""
    bare, shown = view.without_text().image(scale, area), view.image(scale, area)
    if ImageChops.difference(bare, shown).getbbox() is None:
        return bare
    import cv2
    import numpy as np

    tones, window = np.asarray(shown.convert("L")), np.ones((round(_SOLID * scale) | 1,) * 2, np.uint8)
    is_flat = cv2.morphologyEx(tones, cv2.MORPH_GRADIENT, window) == 0
    bare.paste(shown, mask=Image.fromarray(cv2.dilate(is_flat.astype(np.uint8) * 255, window)))
    return bare
