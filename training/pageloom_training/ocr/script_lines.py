"""Made-up lines of office text in one script, printed and worn as scanners and cameras wear them."""

import random
import subprocess
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cache
from itertools import accumulate
from pathlib import Path
from typing import Literal

import cv2
import numpy as np
import pymupdf
from PIL import Image, ImageDraw, ImageFont

from pageloom.document.model.geometry import WHOLE_PAGE
from pageloom.document.model.text import direction, is_right_to_left
from pageloom.reading.builtin.ocr.picture import LinePicture
from pageloom.reading.builtin.ocr.script_engine import Tones
from pageloom_training.ocr.courses import HELD_OUT_FONTS, Course
from pageloom_training.ocr.traineddata import read_words

_EM = 44  # pixels
_MOST_WORDS = 100_000
_USUAL_LENGTH = 5  # letters, of a word
_NUMBER_FORMS = (
    "#",
    "##",
    "##",
    "###",
    "####",
    "##.##.####",
    "##/##/####",
    "#,###.##",
    "###,##",
    "##.##",
    "##%",
    "#.#",
)
_CODE_FORMS = (
    "###.##",
    "##,###.##",
    "#.###,##",
    "##########",
    "##-###-####",
    "##:##",
    "####/##",
    "#,###",
    "###,###",
)
_ENDINGS, _BRACKETS, _LONE = ",,,...::;!?", ("()", "()", '""', "[]"), "-/*+=#"

Word = list[str]  # its pieces, each of which runs in one direction


def font_families(locale: str) -> list[list[str]]:
    """The files of each."""
    command = ["fc-list", f":lang={locale}:fontformat=TrueType", "--format", "%{family[0]}\t%{file}\n"]
    listed = subprocess.check_output(command, text=True)
    listed += subprocess.check_output([part.replace("TrueType", "CFF") for part in command], text=True)
    families = defaultdict(list)
    for name, path in sorted({tuple(line.split("\t")) for line in listed.splitlines()}):
        if not name.startswith(HELD_OUT_FONTS):
            families[name].append(path)
    return [list(paths) for paths in dict.fromkeys(map(tuple, families.values()))]


class Writer:
    """Of words that a network with these `classes` can spell."""

    def __init__(self, course: Course, classes: Sequence[str], tessdata: Path, rng: random.Random) -> None:
        self._course, self._rng, self.codes = course, rng, {text: n for n, text in enumerate(classes) if text}
        self._lists = [self._weighted(tessdata / f"{name}.traineddata") for name in course.word_lists]
        self._latin = self._weighted(tessdata / "eng.traineddata") if "w" in classes else None
        self.is_backwards = is_right_to_left(self._lists[0][0][:: len(self._lists[0][0]) // 50])

    def _weighted(self, path: Path) -> tuple[list[str], list[float]]:
        """Short words are few in a list, and common in print."""
        words = list(read_words(path))
        words = [w for w in words if len(w) < _USUAL_LENGTH or self._rng.random() * len(words) < _MOST_WORDS]
        words = [w for w in words if w[0].isalpha() and self.spelt(w) is not None]
        counts = Counter(map(len, words))
        weights = (0.7 ** abs(len(w) - _USUAL_LENGTH) / max(counts[len(w)], 30) for w in words)
        return words, list(accumulate(weights))

    def spelt(self, text: str) -> list[int] | None:
        parts = [c if c in self.codes else unicodedata.normalize("NFKD", c) for c in text]
        codes = [self.codes.get(part, -1) for part in "".join(parts)]
        return None if -1 in codes else codes

    def line(self, length: int) -> list[Word]:
        """Of about that many characters."""
        rng, words = self._rng, list[Word]()
        (source,) = rng.choices(self._lists, list(self._course.word_lists.values()))
        is_capitals, figures = rng.random() < 0.15, rng.choice(self._course.figures)
        while sum(len(piece) for word in words for piece in word) + len(words) < length:
            word = [self._number() if rng.random() < figures else self._word(source, is_capitals)]
            if (chance := rng.random()) < 0.14:
                word.append(rng.choice(_ENDINGS + self._course.signs))
            elif chance < 0.18:
                pair = rng.choice(_BRACKETS)
                word = [pair[0], *word, pair[1]][rng.random() < 0.2 : 3 - (rng.random() < 0.2)]
            elif chance < 0.22:
                word += [rng.choice(("-", "-", "/", ".", "")), self._word(source, is_capitals)]
            elif chance < 0.27:
                word = [rng.choice(_LONE + self._course.signs)]
            if self.spelt("".join(word)):
                words.append([piece for piece in word if piece])
        return words

    def _word(self, source: tuple[list[str], list[float]], is_capitals: bool) -> str:
        rng = self._rng
        is_latin = self._latin is not None and rng.random() < 0.05
        words, weights = self._latin if self._latin and is_latin else source
        count = rng.randint(1, 4) if self._course.joins_words and not is_latin else 1
        word = "".join(rng.choices(words, cum_weights=weights, k=count))
        if self._course.locale == "el" and (is_capitals or word.isupper()):  # capitals drop their accents
            word = unicodedata.normalize("NFC", unicodedata.normalize("NFD", word).replace("\u0301", ""))
        if self._course.marks and word.isalpha() and len(word) > 2 and not is_latin and rng.random() < 0.15:
            mark = rng.choice(self._course.marks)
            at = (
                len(word) - word.endswith("ا") * rng.randint(0, 1)
                if mark == "\u064b"
                else rng.randint(1, len(word))
            )
            word = word[:at] + mark + word[at:]
        if is_capitals and set(word) & set("ığ"):  # Turkish
            word = word.replace("i", "İ")
        return word.upper() if is_capitals else word.lower() if rng.random() < 0.6 else word

    def _number(self) -> str:
        rng = self._rng
        zero = ord(rng.choice(("0", *self._course.numerals)))
        form = rng.choice(_NUMBER_FORMS + _CODE_FORMS)
        return "".join(chr(zero + max(rng.randint(-2, 9), 0)) if c == "#" else c for c in form)

    def as_printed(self, words: list[Word]) -> str:
        """From left to right."""
        if self.is_backwards:
            words = [[p[::-1] if direction(p) == "R" else p for p in word[::-1]] for word in words[::-1]]
        return " ".join(map("".join, words))


@cache
def _font(path: str) -> tuple[ImageFont.FreeTypeFont, frozenset[str]]:
    return ImageFont.truetype(path, _EM), frozenset(map(chr, pymupdf.Font(fontfile=path).valid_codepoints()))


def printed(
    words: list[Word], fonts: Sequence[str], is_backwards: bool, rng: random.Random
) -> Image.Image | None:
    """Each piece in the first of the fonts that has its glyphs, if any has."""
    image, x = Image.new("L", (40 * _EM, 2 * _EM), 255), 0.3 * _EM
    draw, space = ImageDraw.Draw(image), rng.choice((0.22, 0.27, 0.3, 0.35, 0.6)) * _EM
    for word in words[:: -1 if is_backwards else 1]:
        for piece in word[:: -1 if is_backwards else 1]:
            font = next((font for font, known in map(_font, fonts) if known.issuperset(piece)), None)
            if font is None:
                return None
            way: Literal["rtl", "ltr"] = "rtl" if is_backwards and direction(piece) in ("R", "") else "ltr"
            draw.text((x, 1.3 * _EM), piece, 0, font, "ls", direction=way)
            x += font.getlength(piece, direction=way)
        x += space * rng.uniform(0.9, 1.1)
    if rng.random() < 0.05:
        y = _EM * rng.uniform(1.38, 1.48)
        draw.line((0.3 * _EM, y, x - space, y), 0, 2)
    return image.crop((0, 0, round(x), image.height)) if x < image.width else None


def worn(image: Image.Image, rng: random.Random) -> Tones:
    """As the reader gets it."""
    noise = np.random.default_rng(rng.getrandbits(32))
    grey = np.asarray(image, np.float32)
    stretch = rng.choice((1, 1, 1, rng.uniform(0.6, 1.35)))
    slant, size = rng.choice((0, 0, 0, 0, 0, 0, 0.2)), (round(grey.shape[1] * stretch), len(grey))
    matrix = np.array([[stretch, -slant, slant * _EM], [rng.gauss(0, 0.002), 1, 0]])
    grey = np.asarray(cv2.warpAffine(grey, matrix, size, borderValue=(255,)))
    if rng.random() < 0.4:  # ink that spreads or thins, and unevenly
        patches = cv2.resize(noise.normal(0, rng.uniform(0, 30), (22, size[0] // 4 + 1)), size)
        grey = ((cv2.GaussianBlur(grey, (0, 0), 1.1) + patches - rng.uniform(105, 185)) * 5 + 128).clip(
            0, 255
        )
    shrink = rng.choice((rng.uniform(0.22, 0.45), rng.uniform(0.4, 0.7), rng.uniform(0.6, 1)))
    is_fax = shrink > 0.42 and rng.random() < 0.3
    rows = shrink * (rng.choice((0.55, 1)) if is_fax else 1)
    small = cv2.resize(grey, None, fx=shrink, fy=rows, interpolation=cv2.INTER_AREA)
    small = cv2.GaussianBlur(small, (0, 0), rng.uniform(0.2, 0.3 + shrink))
    small = small * rng.uniform(0.5, 0.9) + 20 + noise.normal(0, rng.uniform(0, 9), small.shape)
    if is_fax:
        small = 255.0 * (small > np.interp(rng.uniform(0.5, 0.72), (0, 1), (small.min(), np.median(small))))
    packed = cv2.imencode(
        ".jpg", small.clip(0, 255).astype(np.uint8), (cv2.IMWRITE_JPEG_QUALITY, rng.randint(35, 95))
    )
    whole = cv2.resize(np.asarray(cv2.imdecode(packed[1], cv2.IMREAD_COLOR)), size)
    return LinePicture(
        np.asarray(whole, np.uint8), WHOLE_PAGE, 0, round(rng.uniform(0.22, 0.32) * _EM)
    ).isolated
