"""Takes glyphs and layers out of a page. MuPDF's own filter does that too, but shifts the rest of a line."""

import re
from collections import defaultdict, deque
from collections.abc import Iterable
from contextlib import suppress
from copy import copy
from dataclasses import dataclass, replace
from functools import cache
from itertools import groupby, product
from typing import Any

import pymupdf
from pymupdf import mupdf

from pageloom.sources.visibility.annotations import annotations_of, erase_annotation
from pageloom.sources.visibility.content import (
    Operand,
    Operation,
    contents_of,
    load_font,
    name_form,
    new_stream,
    operations,
    resources_of,
    stand_in_font,
    to_pdf_space,
)
from pageloom.sources.visibility.glyphs import Glyphs, Mask

_Matrix = tuple[float, ...]

_IDENTITY = (1.0, 0.0, 0.0, 1.0, 0.0, 0.0)
_GRID = 0.2  # points: origins are looked up by their square in this grid
_ROUNDING = 0.06  # points by which two calculations of one origin may differ
_DEEPEST_FORM = 30
_MIXED_CODES = re.compile("RKSJ|EUC|B5|GBK|UHC")  # encodings in which an ASCII character is one byte
_SETTINGS = {"Tc": "spacing", "Tw": "word_spacing", "Tz": "width", "TL": "leading", "Ts": "rise"}
# What each becomes when it must paint nothing. A path still has to end, as it may clip.
_PAINTING = dict.fromkeys(("S", "s", "f", "F", "f*", "B", "B*", "b", "b*"), " n ") | dict.fromkeys(
    ("Do", "sh", "BI"), " "
)


def remove_glyphs(page: pymupdf.Page, glyphs: Glyphs, unwanted: Mask) -> None:
    """Each becomes a gap of its own width. Other pages keep the streams and forms that they share with it."""
    _Rewriter(page, zip(glyphs.origins.tolist(), unwanted.tolist(), strict=True)).rewrite_page()


def remove_layers(page: pymupdf.Page) -> bool:
    """All that is in an optional layer which is switched off, since any viewer can switch it on."""
    notes = [each for each in annotations_of(page) if _is_off(page, each.pdf_annot_obj().pdf_dict_gets("OC"))]
    for note in notes:
        erase_annotation(page, note)
    return _Rewriter(page, (), drops_layers=True).rewrite_page() or bool(notes)


def _is_off(page: pymupdf.Page, layer: mupdf.PdfObj) -> bool:
    pdf = mupdf.pdf_specifics(page.parent.this)
    return layer.pdf_is_dict() and bool(
        mupdf.ll_pdf_is_ocg_hidden(pdf.m_internal, None, "View", layer.m_internal)
    )


class _Font:
    def __init__(self, entries: mupdf.PdfObj) -> None:
        try:
            self._loaded = load_font(entries)
            self._is_simple = entries.pdf_dict_gets("Subtype").pdf_to_name() != "Type0"
        except mupdf.FzErrorBase:
            self._loaded, self._is_simple = stand_in_font(entries), True
        self._is_mixed = bool(_MIXED_CODES.search(entries.pdf_dict_gets("Encoding").pdf_to_name()))
        self.is_vertical = bool(self._loaded.m_internal.wmode)
        self.metrics = cache(self._metrics)

    def codes(self, string: bytes) -> list[bytes]:
        pattern = b"." if self._is_simple else b"[\0-\x80]|..?" if self._is_mixed else b"..?"
        return re.findall(pattern, string, re.DOTALL)

    def _metrics(self, code: bytes) -> tuple[float, float, float]:
        """In ems: its advance, and where its origin lies from the pen."""
        font = self._loaded.m_internal
        glyph = mupdf.ll_pdf_lookup_cmap(font.encoding, int.from_bytes(code))
        if self.is_vertical:
            down = mupdf.ll_pdf_lookup_vmtx(font, glyph)
            return down.w / 1000, -down.x / 1000, -down.y / 1000
        return mupdf.ll_pdf_lookup_hmtx(font, glyph).w / 1000, 0, 0


@dataclass
class _State:
    to_page: _Matrix
    font: _Font | None = None
    size: float = 0
    spacing: float = 0
    word_spacing: float = 0
    width: float = 100  # per cent
    leading: float = 0
    rise: float = 0


class _Rewriter:
    def __init__(
        self, page: pymupdf.Page, glyphs: Iterable[tuple[list[float], bool]], drops_layers: bool = False
    ) -> None:
        """Each glyph is given as its origin, and whether it has to go."""
        self._page, self._depth, self._drops_layers = page, 0, drops_layers
        self._pen: _Matrix = _IDENTITY
        self._line: _Matrix = _IDENTITY
        self._fonts: dict[int, _Font] = {}
        self._answers: dict[tuple[int, int], deque[bool]] = defaultdict(deque)  # in painting order
        for (x, y), answer in glyphs:
            self._answers[int(x // _GRID), int(y // _GRID)].append(answer)

    def rewrite_page(self) -> bool:
        page = self._page
        content = self.rewritten(contents_of(page), resources_of(page), _State(tuple(~to_pdf_space(page))))
        if content:
            page.set_contents(new_stream(page.parent, content))
        return bool(content)

    def rewritten(self, content: bytes, resources: mupdf.PdfObj, state: _State) -> bytes | None:
        """None if nothing has to go."""
        changes: dict[tuple[int, int], str] = {}
        saved: list[_State] = []
        marks: list[Operation] = []
        off: list[bool] = []  # for each mark, whether it starts a layer that goes
        for operation in operations(content):
            name, change, is_off = operation.name, None, any(off)
            with suppress(IndexError, TypeError, ValueError):  # viewers pass over a malformed operation too
                if name == "q":
                    saved.append(copy(state))
                elif name == "Q":
                    state = saved.pop()
                elif name in ("BMC", "BDC"):
                    marks.append(operation)
                    off.append(self._starts_layer_that_goes(operation, resources))
                elif name == "EMC":
                    marks.pop()
                    off.pop()
                elif is_off and name in _PAINTING:
                    change = _PAINTING[name]
                elif name == "Do":
                    change = self._form(str(operation.operands[-1]), resources, state)
                elif name in ("Tj", "TJ", "'", '"'):
                    change = self._shown(operation, state, is_off)
                else:
                    self._follow(name, operation.operands, resources, state)
            if change:
                changes[operation.start, operation.end] = change
                # A mark's properties, or the tag that they name, may spell out the same text.
                changes |= {(m.start, m.end): " /Span BMC " for m in marks if m.operands[:1] != ["OC"]}
        parts, done = [], 0
        for (start, end), change in sorted(changes.items()):
            parts += [content[done:start], change.encode()]
            done = end
        return b"".join([*parts, content[done:]]) if changes else None

    def _starts_layer_that_goes(self, mark: Operation, resources: mupdf.PdfObj) -> bool:
        if not (self._drops_layers and mark.operands[:1] == ["OC"]):
            return False
        return _is_off(
            self._page, resources.pdf_dict_gets("Properties").pdf_dict_gets(str(mark.operands[-1]))
        )

    def _follow(self, name: str, operands: list[Any], resources: mupdf.PdfObj, state: _State) -> None:
        if name == "cm":
            state.to_page = _times(tuple(operands), state.to_page)
        elif name in _SETTINGS:
            setattr(state, _SETTINGS[name], float(operands[-1]))
        elif name == "Tf":
            entries = resources.pdf_dict_gets("Font").pdf_dict_gets(operands[0])
            if entries.pdf_is_dict() and (entries.pdf_to_num() or -1) not in self._fonts:
                self._fonts[entries.pdf_to_num()] = _Font(entries)
            state.font, state.size = self._fonts.get(entries.pdf_to_num()), float(operands[1])
        elif name in ("BT", "Tm"):
            self._pen = self._line = _times(tuple(operands) if name == "Tm" else _IDENTITY, _IDENTITY)
        elif name in ("Td", "TD", "T*"):
            x, y = operands or (0, -state.leading)
            state.leading = -y if name == "TD" else state.leading
            self._pen = self._line = _times((1, 0, 0, 1, x, y), self._line)

    def _shown(self, operation: Operation, state: _State, is_off: bool) -> str | None:
        name, operands, lead = operation.name, operation.operands, ""
        if name == '"':
            state.word_spacing, state.spacing = map(float, operands[:2])
            lead, operands = f"{state.word_spacing:f} Tw {state.spacing:f} Tc ", operands[2:]
        if name in ("'", '"'):
            self._pen = self._line = _times((1, 0, 0, 1, 0, -state.leading), self._line)
            lead += "T* "
        if not (state.font and state.size):
            return None
        parts, is_changed = self._parts(operands, state, state.font, is_off)
        return f" {lead}[{' '.join(parts).replace('> <', '')}] TJ " if is_changed else None

    def _parts(
        self, operands: list[Operand], state: _State, font: _Font, is_off: bool
    ) -> tuple[list[str], bool]:
        a, b, c, d, e, f = _times(self._pen, state.to_page)
        across, down = (0.0, 1.0) if font.is_vertical else (state.width / 100, 0.0)
        parts, moved, is_changed = [], 0.0, False
        for operand in operands:
            if isinstance(operand, float):
                parts.append(f"{operand:f}")
                moved -= operand * state.size / 1000
            for code in font.codes(operand) if isinstance(operand, bytes) else ():
                advance, x, y = font.metrics(code)
                x, y = moved * across + x * abs(state.size), moved * down + y * state.size + state.rise
                step = advance * state.size + state.spacing + state.word_spacing * (code == b" ")
                goes = is_off or self._is_unwanted(a * x + c * y + e, b * x + d * y + f)
                parts.append(f"{-1000 * step / state.size:f}" if goes else f"<{code.hex()}>")
                moved, is_changed = moved + step, is_changed or goes
        self._pen = _times((1, 0, 0, 1, moved * across, moved * down), self._pen)
        return _with_gaps_summed(parts), is_changed

    def _is_unwanted(self, x: float, y: float) -> bool:
        for dx, dy in product((0, -_ROUNDING, _ROUNDING), repeat=2):
            if answers := self._answers.get((int((x + dx) // _GRID), int((y + dy) // _GRID))):
                return answers.popleft()
        return False

    def _form(self, name: str, resources: mupdf.PdfObj, state: _State) -> str | None:
        form, pdf = resources.pdf_dict_gets("XObject").pdf_dict_gets(name), self._page.parent
        if self._drops_layers and _is_off(self._page, form.pdf_dict_gets("OC")):
            return " "
        if form.pdf_dict_gets("Subtype").pdf_to_name() != "Form" or self._depth > _DEEPEST_FORM:
            return None
        matrix = form.pdf_dict_gets("Matrix").pdf_to_matrix()
        inner = replace(state, to_page=_times(tuple(getattr(matrix, n) for n in "abcdef"), state.to_page))
        own, xref = form.pdf_dict_gets("Resources"), form.pdf_to_num()
        self._depth += 1
        content = self.rewritten(pdf.xref_stream(xref) or b"", own if own.pdf_is_dict() else resources, inner)
        self._depth -= 1
        return (
            name_form(self._page, resources, new_stream(pdf, content, pdf.xref_object(xref)))
            if content
            else None
        )


def _with_gaps_summed(parts: list[str]) -> list[str]:
    """The widths of the single letters would give the word away."""
    return [
        part
        for is_text, run in groupby(parts, key=lambda part: part[0] == "<")
        for part in (run if is_text else [f"{sum(map(float, run)):f}"])
    ]


def _times(first: _Matrix, then: _Matrix) -> _Matrix:
    (a, b, c, d, e, f), (g, h, i, j, k, m) = first, then
    return a * g + b * i, a * h + b * j, c * g + d * i, c * h + d * j, e * g + f * i + k, e * h + f * j + m
