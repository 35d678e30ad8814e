"""Made-up print, from which is learnt what values flow through the networks."""

import random
from collections.abc import Iterator

import numpy as np
import pymupdf
from numpy.typing import NDArray
from PIL import Image, ImageOps

from pageloom.reading.builtin.ocr.engine import LINE_HEIGHT, planes
from pageloom_training.layout.documents.words import Words
from pageloom_training.synthetic.degrade import worn

_FONTS = ("helv", "hebo", "tiro", "tibo", "tiit", "cour")
_WIDTH = 320  # points
_LINES, _PAGES, _LINES_A_PAGE = 80, 16, 32
_DETECTED_HEIGHTS = (14, 20, 30)  # pixels, of a line


def line_inputs(rng: random.Random) -> Iterator[NDArray[np.float32]]:
    for _ in range(_LINES):
        yield planes(np.asarray(_printed_lines(rng, 1, LINE_HEIGHT)))[None]


def page_inputs(rng: random.Random) -> Iterator[NDArray[np.float32]]:
    for _ in range(_PAGES):
        yield planes(np.asarray(_printed_lines(rng, _LINES_A_PAGE, rng.choice(_DETECTED_HEIGHTS))))[None]


def _printed_lines(rng: random.Random, count: int, height: int) -> Image.Image:
    """One under the other, each `height` pixels high."""
    words, pitch = Words(rng), 14
    while words.language == "ru":
        words = Words(rng)
    font = pymupdf.Font("cjk" if words.is_chinese else rng.choice(_FONTS))
    page = pymupdf.open().new_page(width=_WIDTH, height=pitch * count)
    writer = pymupdf.TextWriter(page.rect)
    for line in range(count):
        makers = (words.title, words.title, words.number, words.oddity, words.code)
        text = " ".join(rng.choice(makers)() for _ in range(rng.randint(2, 9)))
        writer.append((3, pitch * line + 10.5), text, font, rng.uniform(8, 12))
    writer.write_text(page, color=(rng.uniform(0, 0.4),) * 3)
    image = page.get_pixmap(dpi=rng.choice((110, 150, 200, 300))).pil_image()
    image = worn(image, rng) if rng.random() < 0.7 else image
    image = ImageOps.invert(image) if rng.random() < 0.05 else image
    return image.resize((round(_WIDTH * height / pitch / 32) * 32, height * count))
