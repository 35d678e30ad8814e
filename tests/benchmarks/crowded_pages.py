"""How the time for one page grows with what is on it.

python tests/benchmarks/crowded_pages.py
"""

import random
import tempfile
import time
from pathlib import Path

import pymupdf

import pageloom
from pageloom_resources import SAMPLE

WORDS = [
    "the",
    "harbour",
    "trust",
    "met",
    "in",
    "autumn",
    "to",
    "look",
    "at",
    "state",
    "of",
    "quays",
    "and",
    "agreed",
    "that",
    "north",
    "wall",
    "must",
    "be",
    "mended",
]


def prose(count, rng):
    """In columns of 12 words to the line."""
    lines = [" ".join(rng.choices(WORDS, k=12)) + "." * (n % 7 == 6) for n in range(count // 12)]
    tall = round((len(lines) * 25) ** 0.5)
    return [(20 + 260 * (n // tall), 30 + 10 * (n % tall), line) for n, line in enumerate(lines)]


def labels(count, rng):
    side = round((3 * count) ** 0.5)
    places = rng.sample(range(side * side), count)
    return [
        (
            20 + 45 * (n % side) + 9 * rng.random(),
            30 + 18 * (n // side) + 8 * rng.random(),
            f"{rng.choice(WORDS)} {n % 97}",
        )
        for n in places
    ]


def table(count, rng):
    return [(20 + 55 * (n % 20), 30 + 11 * (n // 20), f"{rng.random() * 9000:,.2f}") for n in range(count)]


def seconds(texts, folder):
    page = pymupdf.open().new_page(
        width=max(x for x, _, _ in texts) + 280, height=max(y for _, y, _ in texts) + 40
    )
    writer, font = pymupdf.TextWriter(page.rect), pymupdf.Font("helv")
    for x, y, text in texts:
        writer.append((x, y), text, font, 8)
    writer.write_text(page)
    page.parent.save(folder / "page.pdf")
    start = time.perf_counter()
    assert not pageloom.convert(folder / "page.pdf").failed_pages
    return time.perf_counter() - start


if __name__ == "__main__":
    pageloom.convert(SAMPLE)
    with tempfile.TemporaryDirectory() as name:
        for make, count in ((prose, 20_000), (labels, 10_000), (table, 10_000)):
            small, large = (
                seconds(make(size, random.Random(1)), Path(name)) for size in (count // 10, count)
            )
            print(
                f"{make.__name__}: {count} in {large:.1f} s, {large / small:.1f} times a tenth of that",
                flush=True,
            )
