"""An invisible text layer, so that a scanned page can be searched."""

from bisect import bisect
from collections.abc import Iterator, Sequence
from itertools import accumulate, pairwise

import pymupdf

from pageloom.document.assembly.retyping import moved_positions
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Sheet
from pageloom.document.model.text import direction, squeeze
from pageloom.sources.page import PageView
from pageloom.sources.visibility.content import (
    append_content,
    name_form,
    new_stream,
    resources_of,
    to_pdf_space,
)
from pageloom_resources import GLYPHLESS_FONT

_FONT = "PageloomText"
_INVISIBLE = 3  # a text rendering mode
_FROM_TEXT_LAYER = "/text-layer"


class InvisibleText:
    """Its font has one blank glyph for every character, so it serves every script."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        self._pdf = pdf
        self._codes: dict[str, int] = {}
        self._font = 0

    def complete(self, view: PageView, blocks: Sequence[Block], sheet: Sheet | None) -> None:
        """Add the text that the page lacks, and what was read from a hidden layer, which is gone."""
        page, bounds = view.page, view.bounds
        recognised = [
            b for b in blocks if b.all_text and (view.hidden.layer or not b.reader.endswith(_FROM_TEXT_LAYER))
        ]
        if not recognised:
            return
        words = [(view.place(word[:4]), word[4]) for word in page.get_text("words")]
        to_pdf = pymupdf.Matrix(bounds.width, bounds.height) * ~view.matrix * to_pdf_space(page)
        self.add(
            page,
            [
                (text, _filling(box, sheet) * to_pdf)
                for block in recognised
                if not _is_stated(block, block.box.scaled(bounds.width, bounds.height), words)
                for box, text in _lines(block)
                if box.area
            ],
        )

    def add(self, page: pymupdf.Page, lines: Sequence[tuple[str, pymupdf.Matrix]]) -> None:
        """Each line with the matrix from a square to its place."""
        if commands := "".join(self._line(text, place) for text, place in lines if text.strip()):
            self._append(page, f"q BT {_INVISIBLE} Tr /{_FONT} 1 Tf\n{commands}ET Q\n")

    def _line(self, text: str, to_pdf: pymupdf.Matrix) -> str:
        """Each character is half an em wide, and the line is stretched to fill its box."""
        drawn = _as_drawn(text) + " "
        place = pymupdf.Matrix(2 / len(text), 0, 0, 1, 0, 0.2)
        codes = "".join(
            f"{self._codes.setdefault(character, len(self._codes) + 1):04x}" for character in drawn
        )
        return f"{' '.join(f'{value:.3f}' for value in place * to_pdf)} Tm <{codes}> Tj\n"

    def _append(self, page: pymupdf.Page, content: str) -> None:
        pdf = self._pdf
        self._font = self._font or pdf.get_new_xref()
        # A form has resources of its own; the page's may be inherited or shared.
        form = self._object(
            f"<</Type/XObject/Subtype/Form/BBox[-32000 -32000 32000 32000]"
            f"/Resources<</Font<</{_FONT} {self._font} 0 R>>>>>>",
            content,
        )
        append_content(page, name_form(page, resources_of(page), form))

    def finish(self) -> None:
        if not self._font:
            return
        pairs = [
            f"<{code:04x}> <{character.encode('utf-16-be').hex()}>" for character, code in self._codes.items()
        ]
        groups = (pairs[start : start + 100] for start in range(0, len(pairs), 100))
        characters = self._object(
            "<<>>",
            "/CIDInit /ProcSet findresource begin 12 dict begin begincmap\n"
            "/CIDSystemInfo <</Registry (Adobe) /Ordering (UCS) /Supplement 0>> def\n"
            "/CMapName /Pageloom def /CMapType 2 def\n"
            "1 begincodespacerange <0000> <ffff> endcodespacerange\n"
            + "".join(f"{len(group)} beginbfchar {' '.join(group)} endbfchar\n" for group in groups)
            + "endcmap CMapName currentdict /CMap defineresource pop end end",
        )
        font = GLYPHLESS_FONT.read_bytes()
        program = new_stream(self._pdf, font, f"<</Length1 {len(font)}>>")
        all_to_blank = new_stream(self._pdf, b"\0\0" + b"\0\1" * len(self._codes))
        descriptor = self._object(
            f"<</Type/FontDescriptor/FontName/{_FONT}/Flags 5/FontBBox[0 -200 500 800]/ItalicAngle 0"
            f"/Ascent 800/Descent -200/CapHeight 700/StemV 80/FontFile2 {program} 0 R>>"
        )
        glyphs = self._object(
            f"<</Type/Font/Subtype/CIDFontType2/BaseFont/{_FONT}/DW 500/CIDToGIDMap {all_to_blank} 0 R"
            f"/FontDescriptor {descriptor} 0 R"
            "/CIDSystemInfo<</Registry(Adobe)/Ordering(Identity)/Supplement 0>>>>"
        )
        self._pdf.update_object(
            self._font,
            f"<</Type/Font/Subtype/Type0/BaseFont/{_FONT}/Encoding/Identity-H"
            f"/DescendantFonts[{glyphs} 0 R]/ToUnicode {characters} 0 R>>",
        )

    def _object(self, dictionary: str, stream: str | None = None) -> int:
        if stream is not None:
            return new_stream(self._pdf, stream.encode(), dictionary)
        xref = int(self._pdf.get_new_xref())
        self._pdf.update_object(xref, dictionary)
        return xref


def _filling(box: Box, sheet: Sheet | None) -> pymupdf.Matrix:
    """From a square, whose origin is at the bottom left, to the box in shares of the original."""
    corners = (box.left, box.bottom), (box.right, box.bottom), (box.left, box.top)
    origin, right, top = (pymupdf.Point(sheet.point(*corner) if sheet else corner) for corner in corners)
    return pymupdf.Matrix(*(right - origin), *(top - origin), *origin)


def _is_stated(block: Block, box: Box, words: list[tuple[Box, str]]) -> bool:
    stated = squeeze("".join(text for place, text in words if box.grown(2).holds_center_of(place)))
    own = [word for word in map(squeeze, block.all_text.split()) if word]
    return bool(stated) and sum(len(word) for word in own if word in stated) >= 0.7 * sum(map(len, own))


def _lines(block: Block) -> Iterator[tuple[Box, str]]:
    """The corrected text, shared out over the places where it was printed."""
    if not block.table:
        yield from _shared(block.text, _printed_in(block.box, block.scanned_lines), block)
        return
    by_top = sorted(block.scanned_lines, key=_middle)
    for cell in block.table.cells:
        near = by_top[
            bisect(by_top, cell.box.top, key=_middle) : bisect(by_top, cell.box.bottom, key=_middle)
        ]
        yield from _shared(cell.text, _printed_in(cell.box, near) or [(_within(cell.box, block), "")], block)


def _middle(line: tuple[Box, str]) -> float:
    return line[0].center_y


def _printed_in(area: Box, lines: Sequence[tuple[Box, str]]) -> list[tuple[Box, str]]:
    return [(box, line) for box, line in lines if area.holds_center_of(box)]


def _shared(text: str, lines: list[tuple[Box, str]], block: Block) -> Iterator[tuple[Box, str]]:
    text = " ".join(text.split())
    if lines:
        starts = list(accumulate(len(line) + 1 for _, line in lines[:-1]))
        ends = [*moved_positions("".join(f"{line} " for _, line in lines), text, starts), len(text)]
        boxes = [box for box, _ in lines]
    else:  # evenly, in lines of a usual shape
        count = (
            block.style.lines
            if block.style
            else max(round((len(text) * block.box.height / max(block.box.width, 0.01) / 2) ** 0.5), 1)
        )
        ends = [_word_end(text, len(text) * line // count) for line in range(1, count + 1)]
        step = block.box.height / count
        boxes = [
            block.box._replace(bottom=block.box.top + step).moved(0, step * line) for line in range(count)
        ]
    for box, (start, end) in zip(boxes, pairwise([0, *ends]), strict=True):
        yield box, text[start:end].strip()


def _within(cell: Box, block: Block) -> Box:
    """The cell, no taller than a line of its text."""
    heights = sorted(box.height for box, _ in block.scanned_lines)
    spare = max(cell.height - (heights[len(heights) // 2] if heights else 0.014), 0) / 2
    return Box(
        cell.left + 0.06 * cell.width, cell.top + spare, cell.right - 0.06 * cell.width, cell.bottom - spare
    )


def _word_end(text: str, position: int) -> int:
    end = text.find(" ", position, position + 20)
    return position if end < 0 else end


def _as_drawn(text: str) -> str:
    """Viewers expect right-to-left words in the order in which they stand on the page."""
    if direction(text) != "R":
        return text
    return " ".join(word[::-1] if direction(word) == "R" else word for word in reversed(text.split()))
