"""Goes through all that a page draws, mending what can be mended without changing its look."""

import re
from dataclasses import dataclass, field

import pymupdf
from pymupdf import mupdf

from pageloom.export.pdf.archive.colors import Colors
from pageloom.export.pdf.archive.fonts import Fonts
from pageloom.export.pdf.archive.objects import (
    Object,
    UnfitError,
    data_of,
    has,
    members,
    name_at,
    remove,
    require,
)
from pageloom.sources.visibility.content import Operation, contents_of, operations, resources_of

_OPERATORS = frozenset(
    "b B b* B* BDC BI BMC BT BX c cm CS cs d Do DP EI EMC ET EX f F f* G g gs h i j J K k l m M MP n q Q re "  # noqa: SIM905
    "RG rg ri s S SC sc SCN scn sh T* Tc Td TD Tf Tj TJ TL Tm Tr Ts Tw Tz v w W W* y ' \"".split()
)
_SHOWING = ("Tj", "TJ", "'", '"')
_INTENTS = ("", "RelativeColorimetric", "AbsoluteColorimetric", "Perceptual", "Saturation")
_BLEND_MODES = re.compile(
    "Normal|Compatible|Multiply|Screen|Overlay|Darken|Lighten|Color(?:Dodge|Burn)?|(?:Hard|Soft)Light"
    "|Difference|Exclusion|Hue|Saturation|Luminosity|"
)
_DEEPEST_STATE = 28  # graphics states that are saved at once
_DEEPEST_FORM = 40
LARGEST_INTEGER, LONGEST_STRING = 2**31 - 1, 32_767
_UNFIT_INLINE = re.compile(rb"/LZW|/Crypt|/I(?:nterpolate)?\s+true|/Intent")
_ODD_HEX = re.compile(rb"(?<!<)<\s*[0-9A-Fa-f](?:\s*[0-9A-Fa-f]\s*[0-9A-Fa-f])*\s*>")
_GLYPH_START = re.compile(rb"^[-+.\d\s]+d[01]")


@dataclass
class _Stream:
    """Where a content stream has got to."""

    resources: Object
    font: Object | None
    depth: int  # of the forms that it is within
    saved: list[Object | None] = field(default_factory=list)
    shown: dict[int, tuple[Object, set[bytes]]] = field(default_factory=dict)  # by font


class Drawings:
    def __init__(self, pdf: pymupdf.Document) -> None:
        self._colors, self._fonts = Colors(pdf), Fonts(pdf)
        self._resources: list[Object] = []
        self._entered: set[int] = set()  # the numbers of resources that are sound, or being checked
        self._sound_forms: set[int] = set()

    def is_fit(self, page: pymupdf.Page) -> bool:
        own, resources = mupdf.pdf_page_from_fz_page(page.this).obj(), resources_of(page)
        own.pdf_dict_puts("Resources", resources)  # they may not be inherited
        looks = [each.pdf_dict_getp("AP/N") for each in members(own.pdf_dict_gets("Annots"))]
        try:
            self._colors.check(own.pdf_dict_getp("Group/CS"))
            self._check_content(contents_of(page), _Stream(resources, None, 0))
            for look in filter(Object.pdf_is_stream, looks):
                self._check_form(look, _Stream(resources, None, 0))
        except (UnfitError, mupdf.FzErrorBase, ValueError):
            return False
        return True

    def finish(self) -> None:
        self._colors.define_cmyk(self._resources)

    def _check_content(self, content: bytes, stream: _Stream) -> None:
        require(stream.depth < _DEEPEST_FORM)
        self._check_resources(stream)
        for operation in operations(content.replace(b"\0EI", b"\nEI")):  # a zero byte counts as a space
            require(operation.name in _OPERATORS)
            self._follow(operation, content, stream)
        for font, strings in stream.shown.values():
            self._fonts.check(font, strings)
            if name_at(font, "Subtype") == "Type3":
                self._check_glyph_drawings(font, stream)

    def _follow(self, operation: Operation, content: bytes, stream: _Stream) -> None:
        name, operands = operation.name, operation.operands
        names = [each for each in operands if isinstance(each, str)] or [""]
        strings = [each for each in operands if isinstance(each, bytes)]
        require(all(abs(each) <= LARGEST_INTEGER for each in operands if isinstance(each, float)))
        if strings:
            require(max(map(len, strings)) <= LONGEST_STRING)
            require(not _ODD_HEX.search(content, operation.start, operation.end))
        if name == "q":
            stream.saved.append(stream.font)
            require(len(stream.saved) + stream.depth <= _DEEPEST_STATE)
        elif name == "Q" and stream.saved:
            stream.font = stream.saved.pop()
        elif name == "Tf":
            stream.font = stream.resources.pdf_dict_gets("Font").pdf_dict_gets(names[-1])
        elif name in _SHOWING and stream.font is not None:
            require(strings or name == "TJ")
            key = stream.font.pdf_to_num() or id(stream.font)
            stream.shown.setdefault(key, (stream.font, set()))[1].update(strings)
        elif name == "Do":
            self._check_object(stream.resources.pdf_dict_gets("XObject").pdf_dict_gets(names[-1]), stream)
        elif name == "BI":
            header = content[operation.start : content.find(b"ID", operation.start)]
            require(not _UNFIT_INLINE.search(header))
            self._colors.has_device_cmyk |= b"CMYK" in header
        else:
            require(name not in _SHOWING and (name != "ri" or names[-1] in _INTENTS))
            self._colors.has_device_cmyk |= name in ("k", "K") or names[-1] == "DeviceCMYK"

    def _check_resources(self, stream: _Stream) -> None:
        """All of them, besides fonts and forms, whether they are used or not."""
        resources = stream.resources
        if (number := resources.pdf_to_num()) in self._entered:
            return
        self._resources.append(resources)
        self._entered.update([number] if number else [])
        try:
            for space in members(resources.pdf_dict_gets("ColorSpace")):
                self._colors.check(space)
            for shading in members(resources.pdf_dict_gets("Shading")):
                self._colors.check(shading.pdf_dict_gets("ColorSpace"))
            for state in members(resources.pdf_dict_gets("ExtGState")):
                self._check_state(state, stream)
            for pattern in members(resources.pdf_dict_gets("Pattern")):
                self._colors.check(pattern.pdf_dict_getp("Shading/ColorSpace"))
                self._check_state(pattern.pdf_dict_gets("ExtGState"), stream)
                if pattern.pdf_is_stream():
                    self._check_form(pattern, stream)
        except BaseException:
            self._entered.discard(number)
            raise

    def _check_state(self, state: Object, stream: _Stream) -> None:
        remove(state, "TR", "TR2", "HT", "HTP", "HTO", "OPM")  # these only tune a printing press
        blend = state.pdf_dict_gets("BM")
        require(all(_BLEND_MODES.fullmatch(mode.pdf_to_name()) for mode in (blend, *members(blend))))
        require(name_at(state, "RI") in _INTENTS and not has(state, "Font"))
        if (mask := state.pdf_dict_getp("SMask/G")).pdf_is_stream():
            self._check_form(mask, stream)

    def _check_object(self, drawn: Object, stream: _Stream) -> None:
        kind = name_at(drawn, "Subtype")
        require(drawn.pdf_is_stream() and kind in ("Form", "Image"))
        if kind == "Form":
            self._check_form(drawn, stream)
            return
        for image in filter(Object.pdf_is_stream, (drawn, *map(drawn.pdf_dict_gets, ("SMask", "Mask")))):
            remove(image, "Alternates", "OPI", "Interpolate")
            depth, filters = (
                image.pdf_dict_gets("BitsPerComponent").pdf_to_int(),
                image.pdf_dict_gets("Filter"),
            )
            require(
                depth in ((0, 1) if image.pdf_dict_gets("ImageMask").pdf_to_bool() else (0, 1, 2, 4, 8, 16))
            )
            require(name_at(image, "Intent") in _INTENTS)
            self._colors.check(image.pdf_dict_gets("ColorSpace"))
            if "JPXDecode" in (each.pdf_to_name() for each in (filters, *members(filters))):
                self._colors.check_jpeg_2000(data_of(image))

    def _check_form(self, form: Object, outer: _Stream) -> None:
        if form.pdf_to_num() in self._sound_forms:
            return
        remove(form, "OPI", "Ref")
        require(not has(form, "PS") and name_at(form, "Subtype2") != "PS")
        self._colors.check(form.pdf_dict_getp("Group/CS"))
        self._check_content(data_of(form), _within(form, outer))
        self._sound_forms.add(form.pdf_to_num())

    def _check_glyph_drawings(self, font: Object, outer: _Stream) -> None:
        for glyph in filter(Object.pdf_is_stream, members(font.pdf_dict_gets("CharProcs"))):
            if glyph.pdf_to_num() not in self._sound_forms:
                self._check_content(_GLYPH_START.sub(b"", data_of(glyph)), _within(font, outer))
                self._sound_forms.add(glyph.pdf_to_num())


def _within(holder: Object, outer: _Stream) -> _Stream:
    """Each form must name its resources itself."""
    if not holder.pdf_dict_gets("Resources").pdf_is_dict():
        document = holder.pdf_get_bound_document()
        shared = outer.resources if outer.resources.pdf_to_num() else document.pdf_add_object(outer.resources)
        holder.pdf_dict_puts("Resources", shared)
    return _Stream(holder.pdf_dict_gets("Resources"), outer.font, outer.depth + 1)
