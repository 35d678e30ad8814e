"""Colours that will mean the same on any device."""

import re
from pathlib import Path

import pymupdf

from pageloom.export.pdf.archive.objects import Object, data_of, is_utf8, members, reference, require
from pageloom.sources.visibility.content import new_stream
from pageloom_resources import CMYK_PROFILE

_SIGNATURE_AT = 36  # bytes into an ICC profile
_COMPONENTS = {b"GRAY": 1, b"RGB ": 3, b"Lab ": 3, b"CMYK": 4}
_DEVICE_CLASSES = (b"prtr", b"mntr", b"scnr", b"spac")
_NEWEST_PROFILE = 4  # major version
_PLAIN_SPACES = ("", "DeviceGray", "DeviceRGB", "DeviceCMYK", "CalGray", "CalRGB", "Lab")
_PROCESS_INKS = ("Cyan", "Magenta", "Yellow", "Black", "None")
_MOST_INKS = 32
_DEEPEST = 8  # colour spaces within one another


def add_profile(pdf: pymupdf.Document, file: Path) -> int:
    data = file.read_bytes()
    return new_stream(pdf, data, f"<</N {_COMPONENTS[data[16:20]]}>>")


class Colors:
    """Checks colour spaces, and notes whether any is the device's own CMYK."""

    def __init__(self, pdf: pymupdf.Document) -> None:
        self._pdf, self.has_device_cmyk = pdf, False
        self._inks: dict[str, list[object]] = {}
        self._sound_profiles: set[int] = set()

    def check(self, space: Object, depth: int = 0) -> None:
        family, *rest = members(space) if space.pdf_is_array() and space.pdf_array_len() else [space]
        name = family.pdf_to_name()
        self.has_device_cmyk |= name == "DeviceCMYK"
        require(depth < _DEEPEST)
        if name == "ICCBased" and rest:
            self._check_profile(rest[0])
        elif name in ("Indexed", "Pattern"):
            for base in rest[:1]:
                self.check(base, depth + 1)
        elif name == "Separation" and len(rest) >= 3:
            ink, alternate, tint = rest[:3]
            definition = [_written(alternate), _written(tint)]
            require(is_utf8(ink) and self._inks.setdefault(ink.pdf_to_name(), [*definition]) == definition)
            self.check(alternate, depth + 1)
        elif name == "DeviceN" and len(rest) >= 3:
            spots = rest[-1].pdf_dict_gets("Colorants")
            inks = members(rest[0])
            require(len(inks) <= _MOST_INKS and all(map(is_utf8, inks)))
            require(
                all(i.pdf_to_name() in _PROCESS_INKS or spots.pdf_dict_get(i).pdf_is_array() for i in inks)
            )
            for each in (rest[1], rest[-1].pdf_dict_getp("Process/ColorSpace"), *members(spots)):
                self.check(each, depth + 1)
        else:
            require(name in _PLAIN_SPACES)

    def _check_profile(self, stream: Object) -> None:
        if stream.pdf_to_num() not in self._sound_profiles:
            data = data_of(stream)
            require(data[_SIGNATURE_AT:].startswith(b"acsp") and data[8] <= _NEWEST_PROFILE)
            require(data[12:16] in _DEVICE_CLASSES)
            require(_COMPONENTS.get(data[16:20]) == stream.pdf_dict_gets("N").pdf_to_int())
            self._sound_profiles.add(stream.pdf_to_num())

    def check_jpeg_2000(self, data: bytes) -> None:
        """It must have a header with one depth for all channels, and one of the usual colour spaces."""
        header = data[: max(data.find(b"jp2c"), 0)]
        shape = re.search(rb"ihdr.{8}\0[\x01\x03\x04][\0-\x25]", header, re.DOTALL)
        usual = re.search(rb"colr(?:\x01..\0\0\0[\x10-\x12]|\x02)", header, re.DOTALL)
        require(shape and usual and header.count(b"colr") == 1)

    def define_cmyk(self, resources: list[Object]) -> None:
        """The file as a whole is declared to be in sRGB, which says nothing of CMYK."""
        if not self.has_device_cmyk:
            return
        space = int(self._pdf.get_new_xref())
        self._pdf.update_object(space, f"[/ICCBased {add_profile(self._pdf, CMYK_PROFILE)} 0 R]")
        for each in resources:
            if each.pdf_dict_getp("ColorSpace/DefaultCMYK").pdf_is_null():
                each.pdf_dict_putp("ColorSpace/DefaultCMYK", reference(self._pdf, space))


def _written(value: Object, depth: int = 0) -> object:
    """In a form that is equal for equal objects."""
    require(depth < _DEEPEST)
    if value.pdf_is_array() or value.pdf_is_dict():
        return [_written(each, depth + 1) for each in members(value)], value.pdf_is_stream() and data_of(
            value
        )
    return value.pdf_to_name(), value.pdf_to_real(), value.pdf_to_text_string()
