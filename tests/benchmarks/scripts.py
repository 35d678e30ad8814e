"""The share of wrong characters in each script, on simulated office scans in fonts that were held out.

    python tests/benchmarks/scripts.py [SEED]

It needs Chromium, the fonts named here, and Debian's libreoffice-l10n-* packages, whose messages are the text.
Spaces are not counted, since a line may end within a Korean or a Thai word.
Digits count by their value, since one of the fonts prints Arabic numerals for the western ones.
"""

import gettext
import html
import json
import random
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import defaultdict
from multiprocessing import Pool
from pathlib import Path
from statistics import fmean

import pymupdf
from PIL import Image
from rapidfuzz.distance import Levenshtein

import pageloom

MESSAGES = Path("/usr/lib/libreoffice/program/resource")
WESTERN = ("Carlito", "Roboto", "FreeSerif", "Liberation Sans")
ARABIC = ("Amiri", "KacstOne", "Scheherazade", "FreeSerif")
FONTS = dict.fromkeys(("ru", "el", "vi"), WESTERN) | {
    "ar": ARABIC,
    "he": ("David CLM", "Frank Ruehl CLM", "Nachlieli CLM", "Liberation Sans"),
    "ko": ("NanumGothic", "NanumMyeongjo", "UnBatang", "NanumBarunGothic"),
    "th": ("Garuda", "Norasi", "Laksaman", "FreeSerif"),
    "hi": ("Lohit Devanagari", "Gargi", "Sahadeva", "FreeSerif"),
    "fa": ARABIC[:2],
    **dict.fromkeys(("uk", "tr", "cs", "ro", "is"), WESTERN[::2]),
}
SMALL_FACES = {"Scheherazade": 4, "Amiri": 2, "FreeSerif": 1}  # points that bring them to the usual size
LATIN_WORDS = ("Microsoft", "Siemens", "info@example.com", "IBAN", "Excel", "EUR", "USD")
STYLE = """<meta charset=utf8><style>@page {size: A4; margin: 18mm} section {break-after: page}
table {border-collapse: collapse; width: 100%; font: inherit} td, th {border: .5pt solid; padding: 3pt 6pt}</style>"""


def sentences(language):
    found = set()
    for path in (MESSAGES / language).rglob("*.mo"):
        with path.open("rb") as file:
            found.update(gettext.GNUTranslations(file)._catalog.values())
    bare = (
        unicodedata.normalize("NFC", re.sub("[~_\u200b-\u200f\u202a-\u202e]", "", text)) for text in found
    )
    return sorted(
        text
        for text in bare
        if re.fullmatch(r"[^%$<>\n#{}[\]\\|&*=@…▸◂]{8,250}", text) and not text.isascii()
    )


def page_of(language, texts, font, rng):
    """Its HTML, and its text."""
    long, short = (
        [html.escape(text) for text in texts if (len(text) > 24) == side] for side in (True, False)
    )
    body = f"<h2>{rng.choice(short)}</h2>"
    for _ in range(4):
        words = " ".join(rng.sample(long, 4)).split()
        for other in (rng.choice(LATIN_WORDS), f"{rng.uniform(10, 9999):.2f}"):
            words.insert(rng.randrange(1, len(words)), other)
        body += f"<p>{' '.join(words)}</p>"
    rows = (
        f"<tr><td>{rng.choice(short)}<td>{rng.randint(1, 40)}<td>{rng.uniform(10, 9999):.2f}"
        for _ in range(4)
    )
    body += f"<table><tr>{''.join(f'<th>{text}' for text in rng.sample(short, 3))}{''.join(rows)}</table>"
    size, way = (
        rng.randint(10, 12) + SMALL_FACES.get(font, 0),
        "rtl" if language in ("ar", "fa", "he") else "ltr",
    )
    section = f"<section dir={way} lang={language} style=\"font: {size}pt '{font}'\">{body}</section>"
    return section, html.unescape(re.sub("<[^>]*>", " ", body))


def wrong_share(path, stated):
    document = pageloom.convert(path)
    nodes = sorted((*document.furniture, *document.walk()), key=lambda node: node.blocks[0].box.top)
    read = "".join((node.marker or "") + block.all_text for node in nodes for block in node.blocks)
    read, stated = ("".join(unicodedata.normalize("NFC", text).split()) for text in (read, stated))
    read, stated = (re.sub(r"\d", lambda digit: str(int(digit[0])), text) for text in (read, stated))
    return Levenshtein.distance(read, stated) / len(stated)


if __name__ == "__main__":
    rng, pages = random.Random(int(sys.argv[1]) if sys.argv[1:] else 1), []
    for language, fonts in FONTS.items():
        texts = sentences(language)
        pages += [(language, *page_of(language, texts, font, rng)) for font in fonts]
    with tempfile.TemporaryDirectory() as name:
        (folder := Path(name)).joinpath("all.html").write_text(
            STYLE + "".join(page[1] for page in pages), "utf-8"
        )
        flags = ["--headless", "--no-sandbox", "--disable-background-networking", "--no-pdf-header-footer"]
        subprocess.run(
            ["chromium", *flags, "--print-to-pdf=all.pdf", "all.html"],
            cwd=folder,
            check=True,
            capture_output=True,
        )
        jobs = []
        for sheet, (_, _, stated) in zip(pymupdf.open(folder / "all.pdf"), pages, strict=True):
            image = sheet.get_pixmap(dpi=200, colorspace=pymupdf.csGRAY).pil_image()
            image = image.rotate(rng.uniform(-0.7, 0.7), Image.Resampling.BICUBIC, fillcolor=255)
            image.save(path := folder / f"{sheet.number}.jpg", quality=70, dpi=(200, 200))
            jobs.append((path, stated))
        shares = defaultdict(list)
        for (language, _, _), share in zip(pages, Pool().starmap(wrong_share, jobs, 1), strict=True):
            shares[language].append(round(100 * share, 1))
    print(json.dumps({language: [round(fmean(each), 1), each] for language, each in shares.items()}))
