"""Fonts must be embedded, have every glyph that is shown, and agree with the PDF on its width."""

import re
import struct
from collections import defaultdict
from collections.abc import Iterable

import pymupdf
from pymupdf import mupdf

from pageloom.export.pdf.archive.objects import (
    Object,
    data_of,
    has,
    is_utf8,
    members,
    name_at,
    reference,
    remove,
    require,
)
from pageloom.export.pdf.archive.true_type import character_tables, with_widths
from pageloom.sources.visibility.content import load_font, new_stream

_EM = 1000  # units in which a PDF gives widths
_LEEWAY = 1  # of those units, between a width in the PDF and in the font
_SYMBOLIC, _NOT_SYMBOLIC = 4, 32  # flags
_LAST_CODE = 255
_PROGRAMS = {  # the kinds of font file that each kind of font may have
    "Type1": ("FontFile", "FontFile3/Type1C", "FontFile3/OpenType"),
    "MMType1": ("FontFile", "FontFile3/Type1C"),
    "TrueType": ("FontFile2",),
    "CIDFontType0": ("FontFile3/CIDFontType0C", "FontFile3/OpenType"),
    "CIDFontType2": ("FontFile2",),
}
_STANDARD = {name.casefold() for name in pymupdf.Base14_fontnames}
_LATIN_ENCODINGS = {"WinAnsiEncoding": "cp1252", "MacRomanEncoding": "mac_roman"}
_PLAIN_TWINS = str.maketrans("\u00a0\u00ad", " -")
_WINDOWS_SYMBOL, _WINDOWS_UNICODE = (3, 0), (3, 1)  # tables of characters in a TrueType font
_GLYPH_WIDTH = re.compile(rb"\s*([-+.\d]+)[-+.\d\s]+d[01]")


class Fonts:
    def __init__(self, pdf: pymupdf.Document) -> None:
        self._pdf = pdf
        self._standard_files: dict[str, int] = {}
        self._widths: dict[int, dict[int, float]] = defaultdict(dict)  # by font file, of the glyphs seen

    def check(self, font: Object, shown: Iterable[bytes]) -> None:
        """It is mended where that does not change its look."""
        kind = name_at(font, "Subtype")
        require(font.pdf_is_dict())
        font.pdf_dict_put_name(pymupdf.PDF_NAME("Type"), "Font")
        if kind == "Type0":
            self._check_glyphs(font, _codes_of_composite(font, shown))
            return
        codes = set(b"".join(shown))
        if kind == "Type3":
            _check_drawn(font, codes)
            return
        if not _program(font):
            self._embed_standard(font)
        _check_description(font)
        count = font.pdf_dict_gets("LastChar").pdf_to_int() - font.pdf_dict_gets("FirstChar").pdf_to_int() + 1
        require(has(font, "FirstChar") and font.pdf_dict_gets("Widths").pdf_array_len() == count)
        if name_at(font, "Subtype") == "TrueType":
            _check_true_type_encoding(font, codes)
        else:
            _check_glyph_names(font, codes)
        self._check_glyphs(font, codes)

    def _check_glyphs(self, font: Object, codes: set[int]) -> None:
        """Viewers go by the PDF's widths, so those in a TrueType file can be changed to agree."""
        loaded, descendants = load_font(font), font.pdf_dict_gets("DescendantFonts")
        described = descendants.pdf_array_get(0) if descendants.pdf_is_array() else font
        face, file = loaded.m_internal.font, described.pdf_dict_getp("FontDescriptor/FontFile2")
        require(not mupdf.ll_fz_font_flags(face).ft_substitute)  # as when its file is damaged
        settled, changes = dict(self._widths[file.pdf_to_num()] if file.pdf_is_stream() else {}), {}
        for code in codes:
            glyph = mupdf.ll_pdf_font_cid_to_gid(loaded.m_internal, code)
            stated = (
                _width(font, code)
                if described is font
                else mupdf.ll_pdf_lookup_hmtx(loaded.m_internal, code).w
            )
            require(glyph > 0)
            own = _EM * mupdf.ll_fz_advance_glyph(face, glyph, 0)
            if abs(settled.get(glyph, own) - stated) > _LEEWAY:
                require(glyph not in settled and file.pdf_is_stream())
                changes[glyph] = own = stated
            settled.setdefault(glyph, own)
        if changes:
            self._pdf.update_stream(file.pdf_to_num(), program := with_widths(data_of(file), changes, _EM))
            file.pdf_dict_put_int(pymupdf.PDF_NAME("Length1"), len(program))
        self._widths[file.pdf_to_num()] = settled

    def _embed_standard(self, font: Object) -> None:
        """Viewers bring the 14 standard fonts, and show Arial and its like with them. So does MuPDF."""
        name = (
            mupdf.pdf_clean_font_name(name_at(font, "BaseFont"))
            if is_utf8(font.pdf_dict_gets("BaseFont"))
            else ""
        )
        require(name.casefold() in _STANDARD and name_at(font, "Subtype") in ("Type1", "TrueType"))
        face, loaded = pymupdf.Font(name), load_font(font)
        if name not in self._standard_files:
            self._standard_files[name] = new_stream(self._pdf, face.buffer, "<</Subtype/Type1C>>")
        flags = _SYMBOLIC if name in ("Symbol", "ZapfDingbats") else _NOT_SYMBOLIC
        box = " ".join(
            str(round(_EM * edge)) for edge in (face.bbox.x0, face.bbox.y0, face.bbox.x1, face.bbox.y1)
        )
        top, bottom = round(_EM * face.ascender), round(_EM * face.descender)
        self._pdf.update_object(
            descriptor := self._pdf.get_new_xref(),
            f"<</Type/FontDescriptor/FontName/{name}/Flags {flags}/FontBBox[{box}]/ItalicAngle 0/StemV 80"
            f"/Ascent {top}/Descent {bottom}/CapHeight {top}/FontFile3 {self._standard_files[name]} 0 R>>",
        )
        font.pdf_dict_puts("FontDescriptor", reference(self._pdf, descriptor))
        font.pdf_dict_put_name(pymupdf.PDF_NAME("Subtype"), "Type1")
        font.pdf_dict_put_name(pymupdf.PDF_NAME("BaseFont"), name)
        # A viewer may overrule the stated encoding of a font that it brings, but not of one that is embedded.
        names = font.pdf_dict_put_dict(pymupdf.PDF_NAME("Encoding"), 1).pdf_dict_put_array(
            pymupdf.PDF_NAME("Differences"), _LAST_CODE + 2
        )
        names.pdf_array_push_int(0)
        for code in range(_LAST_CODE + 1):
            names.pdf_array_push_name(_glyph_name(loaded, code))
        if not has(font, "Widths"):
            font.pdf_dict_put_int(pymupdf.PDF_NAME("FirstChar"), 0)
            font.pdf_dict_put_int(pymupdf.PDF_NAME("LastChar"), _LAST_CODE)
            widths = font.pdf_dict_put_array(pymupdf.PDF_NAME("Widths"), _LAST_CODE + 1)
            for code in range(_LAST_CODE + 1):
                widths.pdf_array_push_int(mupdf.ll_pdf_lookup_hmtx(loaded.m_internal, code).w)


def _program(font: Object) -> str:
    descriptor = font.pdf_dict_gets("FontDescriptor")
    key = next(
        (k for k in ("FontFile", "FontFile2", "FontFile3") if descriptor.pdf_dict_gets(k).pdf_is_stream()), ""
    )
    return "/".join(filter(None, (key, key and name_at(descriptor, f"{key}/Subtype"))))


def _check_description(font: Object) -> None:
    require(_program(font) in _PROGRAMS.get(name_at(font, "Subtype"), ()))
    descriptor = font.pdf_dict_gets("FontDescriptor")
    remove(descriptor, "CharSet", "CIDSet")  # optional lists of its glyphs, which are often wrong
    _mend_name(font, "BaseFont")
    _mend_name(descriptor, "FontName")


def _mend_name(holder: Object, key: str) -> None:
    if not (name_at(holder, key) and is_utf8(holder.pdf_dict_gets(key))):
        holder.pdf_dict_puts(
            key, mupdf.pdf_new_name(re.sub(r"[^!-~]", "_", name_at(holder, key)) or "Unnamed")
        )


def _codes_of_composite(font: Object, shown: Iterable[bytes]) -> set[int]:
    """Only with the usual encoding, in which two bytes are the number of a character."""
    glyphs = font.pdf_dict_gets("DescendantFonts").pdf_array_get(0)
    require(name_at(font, "Encoding") in ("Identity-H", "Identity-V") and has(glyphs, "CIDSystemInfo"))
    _check_description(glyphs)
    _mend_name(font, "BaseFont")
    glyphs.pdf_dict_put_name(pymupdf.PDF_NAME("Type"), "Font")
    if (
        name_at(glyphs, "Subtype") == "CIDFontType2"
        and not glyphs.pdf_dict_gets("CIDToGIDMap").pdf_is_stream()
    ):
        glyphs.pdf_dict_puts("CIDToGIDMap", mupdf.pdf_new_name("Identity"))
    strings = set(shown)
    require(not any(len(string) % 2 for string in strings))
    return {code for string in strings for (code,) in struct.iter_unpack(">H", string)}


def _width(font: Object, code: int) -> float:
    width = font.pdf_dict_gets("Widths").pdf_array_get(code - font.pdf_dict_gets("FirstChar").pdf_to_int())
    return float(
        (width if width.pdf_is_number() else font.pdf_dict_getp("FontDescriptor/MissingWidth")).pdf_to_real()
    )


def _check_true_type_encoding(font: Object, codes: set[int]) -> None:
    """Only the ways of finding a glyph that all viewers agree on are allowed."""
    tables = character_tables(data_of(font.pdf_dict_getp("FontDescriptor/FontFile2")))
    if font.pdf_dict_getp("FontDescriptor/Flags").pdf_to_int() & _SYMBOLIC:
        require(not has(font, "Encoding") and (len(tables) == 1 or _WINDOWS_SYMBOL in tables))
        return
    require(_base_encoding(font) in _LATIN_ENCODINGS)
    require(set(tables) - {_WINDOWS_SYMBOL})
    differences = _differences(font)
    require(all(code >= ord(" ") or code in differences for code in codes))  # others have no name
    if names := differences.values():
        require(_WINDOWS_UNICODE in tables and all(map(mupdf.fz_unicode_from_glyph_name_strict, names)))


def _glyph_name(loaded: mupdf.PdfFontDesc, code: int) -> str:
    glyph = mupdf.ll_pdf_font_cid_to_gid(loaded.m_internal, code)
    return str(mupdf.ll_fz_get_glyph_name2(loaded.m_internal.font, glyph))


def _check_glyph_names(font: Object, codes: set[int]) -> None:
    """MuPDF makes do with a like glyph where the font lacks the one that is named."""
    loaded, differences = load_font(font), _differences(font)
    codec = _LATIN_ENCODINGS.get(_base_encoding(font))
    for code in codes:
        name = _glyph_name(loaded, code)
        if code in differences:
            require(name == differences[code])
        elif codec:
            character = bytes([code]).decode(codec, "replace").translate(_PLAIN_TWINS)
            require(mupdf.fz_unicode_from_glyph_name_strict(name) == ord(character))


def _base_encoding(font: Object) -> str:
    return name_at(font, "Encoding") or name_at(font, "Encoding/BaseEncoding")


def _differences(font: Object) -> dict[int, str]:
    names, code = {}, 0
    for each in members(font.pdf_dict_getp("Encoding/Differences")):
        if each.pdf_is_name():
            names[code], code = each.pdf_to_name(), code + 1
        else:
            code = each.pdf_to_int()
    return names


def _check_drawn(font: Object, codes: set[int]) -> None:
    """A font whose glyphs are drawings, each of which starts with its width."""
    names = _differences(font)
    for code in codes:
        require(names.get(code, ".notdef") != ".notdef")
        glyph = font.pdf_dict_gets("CharProcs").pdf_dict_gets(names[code])
        found = _GLYPH_WIDTH.match(data_of(glyph)) if glyph.pdf_is_stream() else None
        scale = _EM * abs(font.pdf_dict_gets("FontMatrix").pdf_array_get(0).pdf_to_real())
        require(found and scale * abs(float(found[1]) - _width(font, code)) <= _LEEWAY)
