"""How many wrong numbers on poor scans are flagged, and how many flagged numbers are wrong.

    python tests/benchmarks/digits.py [SEED] [PAGES]

The pages are lists of made-up codes, dates and amounts, so that no sum gives an error away.
"""

import io
import json
import random
import re
import sys
import tempfile
from collections import Counter
from multiprocessing import Pool
from pathlib import Path

import numpy as np
import pymupdf
from PIL import Image, ImageFilter
from rapidfuzz.distance import Levenshtein

import pageloom

FONTS = ("helv", "tiro", "cour", "hebo", "tibo", "cobo", "tiit")
ITEMS = ("Oak board", "Steel bracket", "Wood screws", "Finishing oil", "Delivery", "Service charge")
NUMBER = re.compile(r"\d(?:[.,/-]?\d)*")


def printed(rng):
    page, font, size = pymupdf.open().new_page(), rng.choice(FONTS), rng.uniform(7, 10)
    for row in range(24):
        date = f"{rng.randint(1, 28):02}/{rng.randint(1, 12):02}/{rng.randint(1990, 2030)}"
        amount = f"{10 ** rng.uniform(0, 5):,.2f}"
        cells = (
            date,
            f"{rng.choice(ITEMS)} no. {rng.randint(100, 9_999_999)}",
            str(rng.randint(1, 99)),
            amount,
        )
        for x, text in zip((60, 150, 400, 460), cells, strict=True):
            page.insert_text((x, 90 + 1.9 * size * row), text, fontname=font, fontsize=size)
    return page


def worn(page, kind, rng):
    """A picture, and its resolution."""
    image = page.get_pixmap(dpi=204, colorspace=pymupdf.csGRAY).pil_image()
    image = image.rotate(rng.uniform(-1, 1), Image.Resampling.BICUBIC, fillcolor=255)
    noise = np.random.default_rng(rng.getrandbits(32))
    dpi = {"fax": (204, 98), "coarse": (rng.randint(73, 100),) * 2, "faint": (204, 204)}[kind]
    image = image.filter(ImageFilter.GaussianBlur(rng.uniform(0.5, 1.1)))
    grey = np.asarray(
        image.resize((image.width * dpi[0] // 204, image.height * dpi[1] // 204), Image.Resampling.BOX)
    )
    if kind == "faint":
        patches = Image.fromarray(noise.uniform(0, 1, (len(grey) // 5, grey.shape[1] // 5)).astype("f"))
        grey = 235 - (255 - grey) * 0.55 * np.asarray(patches.resize(image.size)).clip(0.1, 1)
    grey = grey + noise.normal(0, 14 if kind == "fax" else 5, grey.shape)
    grey = 255 * (grey > rng.uniform(140, 195)) if kind == "fax" else grey.clip(0, 255)
    Image.fromarray(grey.astype(np.uint8)).save(
        file := io.BytesIO(), "JPEG", quality=95 if kind == "fax" else 50
    )
    return Image.open(file), dpi


def tally(seed):
    rng, kind = random.Random(seed), ("fax", "coarse", "faint")[seed % 3]
    image, dpi = worn(page := printed(rng), kind, rng)
    with tempfile.TemporaryDirectory() as folder:
        image.save(path := Path(folder) / "scan.png", dpi=dpi)
        document = pageloom.convert(path)
    blocks = [block for node in (*document.walk(), *document.furniture) for block in node.blocks]
    stated, read = NUMBER.findall(page.get_text()), NUMBER.findall(" ".join(b.all_text for b in blocks))
    flagged = set(NUMBER.findall(" ".join(text for each in document.findings for text in each.readings)))
    wrong = Counter(read) - Counter(stated)
    lost = [
        n
        for n in Counter(stated) - Counter(read)
        if all(Levenshtein.distance(n, w) > len(n) / 2 for w in wrong)
    ]
    return Counter(
        numbers=len(stated),
        wrong=wrong.total(),
        wrong_and_flagged=sum(count for number, count in wrong.items() if number in flagged),
        flagged=len(flagged),
        lost=len(lost),
    )


if __name__ == "__main__":
    first, count = map(int, [*sys.argv[1:], *("1000", "30")[len(sys.argv) - 1 :]])
    total = sum(Pool().map(tally, range(first, first + count)), Counter())
    found = total["wrong_and_flagged"]
    print(json.dumps({**total, "recall": found / total["wrong"], "precision": found / total["flagged"]}))
