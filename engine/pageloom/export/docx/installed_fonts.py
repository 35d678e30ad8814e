"""The font families that this computer's word processor has."""

import re
import shutil
import subprocess
import sys
from contextlib import suppress
from functools import cache

# These come with Office, which may keep them to itself.
_OF_OFFICE = (
    "Aptos, Aptos Display, Aptos Narrow, Arial Black, Arial Narrow, Book Antiqua, Bookman Old Style,"
    " Calibri Light, Candara, Century Gothic, Century Schoolbook, Comic Sans MS, Consolas, Constantia,"
    " Corbel, Franklin Gothic Book, Garamond, Georgia, Gill Sans MT, Impact, Lucida Console, Lucida Sans,"
    " Palatino Linotype, Rockwell, Tahoma, Trebuchet MS, Verdana"
)
_PATIENCE = 10  # seconds


def squeezed(name: str) -> str:
    return re.sub(r"[\W_]", "", name.lower())


@cache
def installed_families() -> dict[str, str]:
    """By their squeezed names."""
    return {squeezed(name): name for name in sorted(_names()) if squeezed(name)}


def registered_families(name: str) -> list[str]:
    """From a font file's name in Windows' registry, such as "Cambria & Cambria Math (TrueType)"."""
    fonts = name.partition(" (")[0].split(" & ")
    return [re.sub(r"( Regular| Bold| Italic| Oblique)+$", "", font) for font in fonts]


def _names() -> list[str]:
    if sys.platform == "win32":
        import winreg

        names = _OF_OFFICE.split(", ")
        for root in (winreg.HKEY_LOCAL_MACHINE, winreg.HKEY_CURRENT_USER):
            with (
                suppress(OSError),
                winreg.OpenKey(root, r"SOFTWARE\Microsoft\Windows NT\CurrentVersion\Fonts") as key,
            ):
                listed = (winreg.EnumValue(key, index)[0] for index in range(winreg.QueryInfoKey(key)[1]))
                names += [family for name in listed for family in registered_families(name)]
        return names
    if sys.platform == "linux" and (program := shutil.which("fc-list")):
        with suppress(OSError, subprocess.SubprocessError):
            command = [program, "--format", "%{family[0]}\n"]
            return subprocess.check_output(command, timeout=_PATIENCE).decode(errors="replace").splitlines()
    return _OF_OFFICE.split(", ")
