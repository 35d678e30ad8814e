"""Checks a visible text layer against what its fonts really print."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import islice
from weakref import WeakKeyDictionary

from rapidfuzz.distance import Levenshtein

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.labels import BULLETS
from pageloom.document.model.text import CJK, squeeze
from pageloom.document.model.tree import printable
from pageloom.lexicon import is_english_word
from pageloom.messages import Code
from pageloom.reading.builtin.lines import Line, Word, are_spaced, chain_words
from pageloom.reading.builtin.ocr.engine import alphabet
from pageloom.reading.builtin.ocr.line import read_line
from pageloom.reading.builtin.ocr.page import picture_of_words
from pageloom.reading.builtin.text_layer.glyph_shapes import GlyphShapes
from pageloom.reading.builtin.text_layer.glyphs import UNKNOWN
from pageloom.reading.builtin.text_layer.words import TextLayer
from pageloom.sources.page import PageView
from pageloom.sources.source import Source

_SIGNS = re.compile(f"[{BULLETS}×\u2190-\u27bf]*")
_SAMPLES = 3
_LOOK_ALIKES = str.maketrans("lio", "110")
_SECTION = 16  # pages for which one comparison of a font with its print holds
_NEARBY = (-1, 1, -2, 2)  # the pages that are looked at where one has too little of a font
_LEAST_SAMPLE = 3  # characters

_Font = tuple[
    str, tuple[int, ...]
]  # with its objects: a merged file can hold a sound and a garbled one of one name
_verdicts: WeakKeyDictionary[Source, dict[tuple[int, _Font], bool | None]] = WeakKeyDictionary()
_fonts_used: WeakKeyDictionary[Source, dict[int, set[_Font]]] = WeakKeyDictionary()


class FontChecker:
    """Which other pages it looks at follows from the page's number alone, never from what was read before."""

    def __init__(self, source: Source, page: int) -> None:
        self._source, self._page = source, page
        self._verdicts, self._fonts_used = (
            _verdicts.setdefault(source, {}),
            _fonts_used.setdefault(source, {}),
        )

    def garbled_fonts(self, view: PageView, lines: list[Line], shapes: GlyphShapes) -> set[str]:
        runs = _runs_by_font(lines)
        runs = {
            name: own
            for name, own in runs.items()
            if _is_mostly_unknown(own) or not shapes.prints_as_stated(name)
        }
        return {font[0] for font in _fonts(view, runs) if self._is_garbled(view, font, runs[font[0]])}

    def _is_garbled(self, view: PageView, font: _Font, runs: list[list[Word]]) -> bool:
        text = "".join(word.text for run in runs for word in run)
        if _is_mostly_unknown(runs):
            return True
        # No wrong mapping gives nothing but bullets and mathematical signs.
        if _SIGNS.fullmatch(text) or _reads_as_english(runs):
            return False
        verdicts = (
            _differs_from_print(view, runs) if page == self._page else self._verdict_on(page, font)
            for page in self._pages_to_compare(font, has_words=any(map(str.isalnum, text)))
        )
        return next((verdict for verdict in verdicts if verdict is not None), False)

    def _pages_to_compare(self, font: _Font, has_words: bool) -> Iterator[int]:
        """The section's first page with the font leads, since its verdict is most often known."""
        page, count = self._page, self._source.page_count
        earlier = range((page - 1) // _SECTION * _SECTION + 1, page)
        yield from islice((number for number in earlier if font in self._fonts_on(number)), 1)
        yield page
        nearby = dict.fromkeys((*(page + step for step in _NEARBY), 1)) if has_words else ()
        yield from (n for n in nearby if 0 < n <= count and n != page and font in self._fonts_on(n))

    def _fonts_on(self, page: int) -> set[_Font]:
        """Those of which it has enough to compare. This is much quicker than its words."""
        if page not in self._fonts_used:
            self._fonts_used[page] = set()
            with suppress(Exception), self._source.other_page(page) as view:  # its faults are not this page's
                lines = (
                    line for block in view.page.get_text("dict", flags=0)["blocks"] for line in block["lines"]
                )
                spans = (span for line in lines for span in line["spans"])
                names = {
                    printable(span["font"]) for span in spans if len(span["text"].strip()) >= _LEAST_SAMPLE
                }
                self._fonts_used[page] = set(_fonts(view, names))
        return self._fonts_used[page]

    def _verdict_on(self, page: int, font: _Font) -> bool | None:
        if (page, font) not in self._verdicts:
            self._verdicts[page, font] = None
            with suppress(Exception), self._source.other_page(page) as view:
                layer = TextLayer(view.paint)
                view = replace(view, rotation=layer.upright_rotation())
                runs = _runs_by_font(chain_words([word for word in layer.words(view) if not word.hidden]))[
                    font[0]
                ]
                self._verdicts[page, font] = not _reads_as_english(runs) and _differs_from_print(view, runs)
        return self._verdicts[page, font]


def _is_mostly_unknown(runs: list[list[Word]]) -> bool:
    text = "".join([word.text for run in runs for word in run])
    return text.count(UNKNOWN) > max(0.2 * len(text), 3) and any(len(Line(run).text) > 3 for run in runs)


def _fonts(view: PageView, names: Collection[str]) -> list[_Font]:
    embedded = view.page.get_fonts() if names else []
    return [(name, tuple(entry[0] for entry in embedded if name in entry[3])) for name in names]


def with_unknown_characters_read(view: PageView, line: Line) -> list[Word]:
    """Fill in by OCR the odd glyph, such as a ligature or a µ, for which a sound font names no character."""
    words = list(line.words)
    if words[0].text == UNKNOWN and len(words) > 1 and are_spaced(*words[:2]) and words[1].text[0].isalpha():
        words[0] = replace(words[0], text="•")
    for index, word in enumerate(words if line.text.count(UNKNOWN) <= 3 else []):
        context = words[max(index - 1, 0) : index + 2]
        stated = "".join(each.text for each in context)
        if UNKNOWN not in word.text or stated.count(UNKNOWN) > 1 or len(stated) < 3:
            continue
        seen = read_line(picture_of_words(view, context))
        before, after = map(re.escape, stated.split(UNKNOWN))
        if seen.confidence > 0.9 and (
            found := re.fullmatch(f"{before}(f[fil]{{1,2}}|t[it]|.){after}", seen.text.replace(" ", ""))
        ):
            words[index] = replace(word, text=word.text.replace(UNKNOWN, found[1]))
            if len(found[1]) == 1 and (found[1].isalnum() or any(map(str.isdigit, stated))):
                words[index].finding = Finding(
                    FindingKind.UNKNOWN_CHARACTERS,
                    Code.CHARACTER_FROM_OCR(),
                    readings=(words[index].text, word.text),
                )
    return words


def _runs_by_font(lines: list[Line]) -> dict[str, list[list[Word]]]:
    runs: dict[str, list[list[Word]]] = defaultdict(list)
    for line in lines:
        previous = None
        for word in line.words:
            if word.style.font and not word.angle:
                if word.style.font != previous:
                    runs[word.style.font].append([])
                runs[word.style.font][-1].append(word)
            previous = word.style.font
    return runs


def _differs_from_print(view: PageView, runs: list[list[Word]]) -> bool | None:
    """None when this page has too little of the font to tell."""
    verdicts = []
    for run in _longest(runs):
        sample = [word for word in run if word is run[0] or word.box.right - run[0].box.left < 22 * word.size]
        stated = "".join(word.text for word in sample)
        if len(stated) < (
            _LEAST_SAMPLE if CJK.search(stated) or sum(map(str.isdigit, stated)) >= _LEAST_SAMPLE else 5
        ):
            continue
        seen = read_line(picture_of_words(view, sample))
        likeness = Levenshtein.normalized_similarity(_comparable(stated), _comparable(seen.text))
        if likeness > 0.8:
            return False
        legible = seen.confidence > 0.9 and seen.missed <= 0.1 * seen.marks and len(squeeze(seen.text)) > 2
        if legible and _is_in_alphabet(stated):
            verdicts.append(likeness < 0.65)
        elif legible and len(squeeze(seen.text)) > 0.8 * len(stated):
            verdicts.append(likeness < 0.3)
        else:
            prints_another_script = seen.missed > max(0.6 * seen.marks, 8) and _is_in_alphabet(stated)
            verdicts.append(_is_mojibake(stated) or (prints_another_script and not _has_english(stated)))
    return all(verdicts) if verdicts else None


def _longest(runs: list[list[Word]]) -> list[list[Word]]:
    return sorted(runs, key=lambda run: -len(Line(run).text))[:_SAMPLES]


def _reads_as_english(runs: list[list[Word]]) -> bool:
    """A wrong mapping does not make words, so the print need not be looked at."""
    texts = (word.text for run in _longest(runs) for word in run)
    words = {word for text in texts for word in re.findall(r"[^\W\d_]{3,}", text)}
    known = [word for word in words if word.isascii() and is_english_word(word)]
    return len(known) >= 0.7 * len(words) and sum(len(word) - 3 for word in known) >= 4


def _comparable(text: str) -> str:
    return squeeze(
        unicodedata.normalize("NFKD", text).translate({0x300 + n: None for n in range(0x70)})
    ).translate(_LOOK_ALIKES)


def _is_in_alphabet(text: str) -> bool:
    letters = [character for character in text if character.isalpha()]
    return sum(letter in alphabet() for letter in letters) >= 0.9 * len(letters)


def _has_english(text: str) -> bool:
    """Then it is only a display face that the OCR cannot read."""
    return any(map(is_english_word, re.findall(r"[A-Za-z]{4,}", text)))


def _is_mojibake(text: str) -> bool:
    """Cyrillic, Greek or Hebrew bytes taken for Latin-1: no language has this many accents."""
    return sum("\u00c0" <= character <= "\u00ff" for character in text) > 0.6 * len(text)
