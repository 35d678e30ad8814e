"""Keeps x265 out of the bundle. pillow-heif brings it for writing HEIC: 23 MB, under the GPL.

libheif does not load without it, so an empty library takes its name. Run alone, this prints x265's release.
"""

import re
import subprocess
import sysconfig
from importlib.metadata import files
from pathlib import Path

STAND_IN = "no_encoder.library"


def encoder_name() -> str:
    (name,) = (file.name for file in files("pillow-heif") or () if file.name.startswith("libx265"))
    return name


def release() -> str:
    """It is part of a function's name."""
    return str(re.findall(r"\b\d{3}\b", encoder_name())[-1])


def compile_stand_in(work: Path) -> None:
    cmake, folder = Path(sysconfig.get_path("scripts"), "cmake"), work / "no_encoder"
    for arguments in (
        ("-S", Path(__file__).with_name("no_encoder"), "-B", folder, f"-DRELEASE={release()}"),
        ("--build", folder, "--config", "Release"),
        ("--install", folder, "--config", "Release", "--prefix", work),
    ):
        subprocess.run([cmake, *arguments], check=True)


if __name__ == "__main__":
    print(release())
