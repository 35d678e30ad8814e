"""The pages of a chunk as one tall, numbered image, as Popo saw them in training."""

import io
from collections.abc import Iterable

from PIL import Image, ImageDraw, ImageFont

from pageloom.document.model.reading import Page
from pageloom.sources.flattening import as_read
from pageloom.sources.source import Source
from pageloom_resources import STAMP_FONT

_BAND = 5
_LONGEST_SIDE = 1200  # points; a poster would crowd out the other pages


def stitch(source: Source, pages: Iterable[Page]) -> Image.Image:
    sheets = [_stamped(source, page) for page in pages]
    width = max(sheet.width for sheet in sheets)
    whole = Image.new("RGB", (width, sum(sheet.height + _BAND for sheet in sheets) - _BAND), "white")
    top = 0
    for sheet in sheets:
        whole.paste(sheet, ((width - sheet.width) // 2, top))
        top += sheet.height + _BAND
        whole.paste("black", (0, top - _BAND, width, top))
    return _through_jpeg(whole, quality=100)


def _stamped(source: Source, page: Page) -> Image.Image:
    view = as_read(source.page(page.number), page)
    image = _through_jpeg(view.image(min(1, _LONGEST_SIDE / max(page.width, page.height))), quality=75)
    font = ImageFont.truetype(
        io.BytesIO(STAMP_FONT.read_bytes()), max(int((image.width + image.height) / 2 * 0.1), 1)
    )
    ImageDraw.Draw(image).text((10, 10), str(page.number), fill=(255, 0, 0), font=font)
    return image


def _through_jpeg(image: Image.Image, quality: int) -> Image.Image:
    image.save(file := io.BytesIO(), "JPEG", quality=quality)
    return Image.open(file).convert("RGB")
