"""The words that a PDF page states, with their styles, links and tags."""

import math
import re
from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from functools import lru_cache
from itertools import count
from typing import Any

import pymupdf

from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box
from pageloom.document.model.printing import ASCENT, DESCENT
from pageloom.document.model.text import CJK
from pageloom.messages import Code
from pageloom.reading.builtin.lines import UNTAGGED, FontStyle, Tags, Word
from pageloom.reading.builtin.text_layer.blanks import clear_filled_blanks
from pageloom.reading.builtin.text_layer.decorations import Strokes, with_drawn_signs
from pageloom.reading.builtin.text_layer.glyph_shapes import GlyphShapes
from pageloom.reading.builtin.text_layer.glyphs import UNKNOWN, Glyph, decode, split_words
from pageloom.reading.builtin.text_layer.letter_spacing import close_up
from pageloom.reading.builtin.text_layer.typefaces import generic_families
from pageloom.sources.page import PageView, Paint, Point, rounded

Run = tuple[dict[str, Any], Tags]  # one of MuPDF's lines

_FLAGS = pymupdf.TEXT_CLIP | pymupdf.TEXT_COLLECT_STRUCTURE
_BOLD, _FILLED, _STROKED = 8, 16, 32
_LINE_EMS, _TALLEST_EMS = 1.2, 5  # from ascender to descender: in the usual font, and in any that is sound
_BOLD_FONT = re.compile(r"bold|black|heavy|demi|-medi|[-,.]B(I|d\w*)?$|^CMBX|^SFBX|-Sb$", re.IGNORECASE)
_ITALIC_FONT = re.compile(r"ital|obli|-It$|^CMTI|^SFTI", re.IGNORECASE)
_MONO_FONT = re.compile(
    r"mono(?!type)|courier|consol|menlo|monaco|(?<!uni)code|typewriter|^CMTT|^SFTT|MonL", re.IGNORECASE
)
_OUTLINED = 1  # the kind of span, in PyMuPDF's trace
_ARABIC = 0x06  # the high byte of its letters
_PLAIN = re.compile("[ -_a-~\xa0-\xa7\xa9-\xae\xb0-\xb3\xbf-\u024f\u0386-\u0481\u2010-\u2027€]*")
_OVERPRINTED_SHARE = 0.65  # of a word's area
_TOUCHING = 0.1  # ems between the letters of a word
_END: dict[str, Any] = {"c": " ", "bbox": (math.inf,) * 4, "origin": (math.inf,) * 2}
_WEB_ADDRESS = re.compile(r"https?://|mailto:|ftp://", re.IGNORECASE)


class TextLayer:
    def __init__(self, paint: Paint) -> None:
        page = self._page = paint.page
        # Style collection finds outlined fake bold, but is slow, and takes an alef for an overprint.
        is_outlined = any(span["type"] == _OUTLINED for span in paint.text)
        has_arabic = is_outlined and any(
            char[0] >> 8 == _ARABIC for span in paint.text for char in span["chars"]
        )
        flags = _FLAGS | pymupdf.TEXT_COLLECT_STYLES * (is_outlined and not has_arabic)
        self._runs = list(_runs(paint.text_page(flags).extractRAWDICT()["blocks"], UNTAGGED, count()))
        self._rotation, self.shapes = page.rotation, GlyphShapes(paint)
        self._generic = generic_families(paint)
        self.blanks: list[Box] = []  # that were typed over, as `words` last found them

    def upright_rotation(self) -> int:
        """The clockwise turn after which most of the visible text runs from left to right."""
        turns: Counter[int] = Counter()
        for run, _ in self._runs:
            shown = sum(len(span["chars"]) for span in run["spans"] if not _is_hidden(span))
            turns[round((-_angle(run) - self._rotation) / 90) % 4 * 90] += shown
        best = max(turns, key=turns.__getitem__, default=0)
        return best if turns[best] > max(2 * turns[0], 40) else 0

    def words(self, view: PageView) -> list[Word]:
        links = [
            (view.place(link["from"] * self._page.derotation_matrix), link["uri"])
            for link in self._page.get_links()
            if _WEB_ADDRESS.match(link.get("uri") or "")
        ]
        printed, strokes = self.shapes.misstated(), Strokes(view)
        words: list[Word] = []
        level_runs: list[tuple[list[Glyph], Tags]] = []
        for run, tags in self._runs:
            angle = round(_angle(run) + self._rotation + view.rotation + 180) % 360 - 180
            glyphs = list(_glyphs(run, view, links, printed, strokes, self._generic))
            if run["wmode"] and abs(angle) <= 5:
                level_runs += [([glyph], tags) for glyph in glyphs]
            elif abs(angle) > 5:
                words += _turned_word(glyphs, view.place(run["bbox"]), angle)
            elif glyphs:
                level_runs.append((glyphs, tags))
        strokes.mark([glyphs for glyphs, _ in level_runs])
        self.blanks = clear_filled_blanks([glyphs for glyphs, _ in level_runs])
        trailing_space: Glyph | None = None
        for glyphs, tags in (run for run in level_runs if run[0]):
            if trailing_space and abs(trailing_space.right - glyphs[0].left) < 0.3 * glyphs[0].size:
                glyphs.insert(0, trailing_space)
            trailing_space = glyphs[-1] if glyphs[-1].text == " " else None
            number = words[-1].run + 1 if words else 0
            close_up(glyphs)
            words += [_word(letters, number, tags) for letters in split_words(glyphs)]
        on_page = [word for word in words if view.bounds.holds_center_of(word.box)]
        return with_drawn_signs(view, strokes, _without_overprints(on_page))


def _runs(blocks: list[dict[str, Any]], tags: Tags, numbers: Iterator[int]) -> Iterator[Run]:
    for block in blocks:
        if block["type"] == 2:
            yield from _runs(
                block.get("blocks", []), _within(tags, block.get("std") or "", next(numbers) + 1), numbers
            )
        elif block["type"] == 0:
            yield from ((line, tags) for line in block["lines"])


def _within(tags: Tags, name: str, number: int) -> Tags:
    """Of tables within tables the innermost counts."""
    if heading := re.fullmatch(r"H(\d)", name):
        return tags._replace(level=int(heading[1]), block=number)
    part = {"Table": "table", "TR": "row", "TD": "cell", "TH": "cell", "LI": "item", "P": "block"}.get(name)
    return tags._replace(**{part: number}) if part else tags


def _angle(run: dict[str, Any]) -> float:
    """Of its glyphs, which stand upright in a font for vertical writing."""
    is_vertical = bool(run["wmode"] and run["dir"] != (1, 0))
    return math.degrees(math.atan2(run["dir"][1], run["dir"][0])) - 90 * is_vertical


def _is_hidden(span: dict[str, Any]) -> bool:
    return not span["alpha"] or not span["char_flags"] & (_FILLED | _STROKED)


@lru_cache(maxsize=1024)
def _font_style(font: str, flags: int, char_flags: int, color: int, generic: str) -> FontStyle:
    return FontStyle(
        font=font.encode("utf-8", "replace").decode(),
        bold=bool(
            flags & pymupdf.TEXT_FONT_BOLD or char_flags & (_BOLD | _STROKED) or _BOLD_FONT.search(font)
        ),
        italic=bool(flags & pymupdf.TEXT_FONT_ITALIC or _ITALIC_FONT.search(font)),
        mono=bool(_MONO_FONT.search(font)),  # the fixed-pitch flag is also set on Chinese body fonts
        color=color,
        generic=generic,
    )


def _glyphs(
    run: dict[str, Any],
    view: PageView,
    links: list[tuple[Box, str]],
    printed: dict[Point, str],
    strokes: Strokes,
    generic: dict[str, str],
) -> Iterator[Glyph]:
    a, b, c, d, e, f = view.coefficients
    place, hidden_layer = view.place(run["bbox"]), view.hidden.layer
    near = links and [link for link in links if not link[0].distance(place)]
    text = "".join([char["c"] for span in run["spans"] for char in span["chars"]])
    # MuPDF takes the padding around Latin text in Chinese for spaces.
    is_plain = _PLAIN.fullmatch(text) and not (near or printed or hidden_layer or run["wmode"])
    has_cjk = not is_plain and CJK.search(text)
    for span in run["spans"]:
        style = _font_style(
            span["font"], span["flags"], span["char_flags"], span["color"], generic.get(span["font"], "")
        )
        size, hidden = max(round(_size(span) * view.zoom, 2), 0.5), _is_hidden(span)
        x, y = span["origin"]
        in_words = (
            is_plain and decode("a", style.font) == "a" and not strokes.cross(place, b * x + d * y + f, size)
        )
        for char in _in_words(span) if in_words else span["chars"]:
            text = char["c"] if len(char["c"]) > 1 else decode(char["c"], style.font)
            if text and not (has_cjk and char["synthetic"]):
                (x0, y0, x1, y1), (x, y) = char["bbox"], char["origin"]
                left, right = a * x0 + c * y0 + e, a * x1 + c * y1 + e
                if right < left:
                    left, right = right, left
                baseline = view.place(char["bbox"]).top + ASCENT * size if run["wmode"] else b * x + d * y + f
                glyph = Glyph(text, left, right, baseline, size, style, hidden, char["synthetic"])
                if printed or hidden_layer:
                    origin = rounded(char["origin"])
                    glyph.hidden = hidden or origin in hidden_layer
                    if origin in printed and not char["synthetic"]:
                        _put_right(glyph, printed[origin])
                for box, address in near:
                    if box.holds_center_of(Box(left, baseline - 0.6 * size, right, baseline)):
                        glyph.style = replace(style, link=address)
                yield glyph


def _in_words(span: dict[str, Any]) -> list[dict[str, Any]]:
    """Letters that simply follow each other as one glyph, which is much quicker. Not if any overlap."""
    found: list[dict[str, Any]] = []
    reach, letters, end, height = _TOUCHING * span["size"], "", 0.0, 0.0
    for char in (*span["chars"], _END):
        character, (left, _, right, _) = char["c"], char["bbox"]
        if letters and -reach < left - end < reach and character.isalnum() and char["origin"][1] == height:
            letters += character
        else:
            if len(letters) > 1:
                first = found[-1]
                found[-1] = {**first, "c": letters, "bbox": (*first["bbox"][:2], end, first["bbox"][3])}
            if found and left < end - 2 * reach:
                return list(span["chars"])
            found.append(char)
            letters, height = character * character.isalnum(), char["origin"][1]
        end = right
    return found[:-1]


def _size(span: dict[str, Any]) -> float:
    """A Type 3 font may draw its glyphs many ems high, and be set that much smaller."""
    ems = span["ascender"] - span["descender"]
    return float(span["size"] * (ems / _LINE_EMS if ems > _TALLEST_EMS else 1))


def _put_right(glyph: Glyph, printed: str) -> None:
    """Another glyph may have the same origin as one of no width."""
    if printed != " ":
        message = Code.DIGIT_REPLACED() if printed.isdigit() else Code.LETTER_REPLACED()
        glyph.text, glyph.finding = printed, Finding(FindingKind.TEXT_LAYER_REPLACED, message)
    elif glyph.text == UNKNOWN:
        glyph.text = printed


def _word(glyphs: list[Glyph], run: int, tags: Tags) -> Word:
    first = glyphs[0]
    text, left, right, baseline, size, finding = (
        first.text,
        first.left,
        first.right,
        first.baseline,
        first.size,
        first.finding,
    )
    for glyph in glyphs[1:]:
        text, left, right, finding = (
            text + glyph.text,
            min(left, glyph.left),
            max(right, glyph.right),
            finding or glyph.finding,
        )
    box = Box(left, baseline - ASCENT * size, right, baseline + DESCENT * size)
    word = Word(
        text, box, baseline, size, first.style, spaced=first.spaced, run=run, tags=tags, finding=finding
    )
    word.hidden, word.space_is_typed = first.hidden, first.space_is_typed
    return word


def _turned_word(glyphs: list[Glyph], box: Box, angle: int) -> list[Word]:
    text = " ".join("".join(glyph.text for glyph in glyphs).split())
    if not text:
        return []
    first = glyphs[0]
    return [
        Word(text, box, box.bottom, first.size, first.style, spaced=True, angle=angle, hidden=first.hidden)
    ]


def _without_overprints(words: list[Word]) -> list[Word]:
    """Text printed again almost in place is one bold or shadowed word."""
    seen: dict[tuple[str, int], list[Word]] = {}
    kept = []
    for word in words:
        text, band = word.text, int(word.baseline // 10)
        twins = [
            *seen.get((text, band - 1), ()),
            *seen.get((text, band), ()),
            *seen.get((text, band + 1), ()),
        ]
        for twin in twins:
            if twin.hidden == word.hidden and word.box.share_in(twin.box) > _OVERPRINTED_SHARE:
                twin.style = twin.style if twin.box == word.box else replace(twin.style, bold=True)
                break
        else:
            seen.setdefault((text, band), []).append(word)
            kept.append(word)
    return kept
