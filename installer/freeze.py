"""Freezes the installed Pageloom into WORK/frozen. WORK holds what encoder.py has compiled."""

import sys
from pathlib import Path

import PyInstaller.__main__

from icons import draw_icons


def freeze(work: Path) -> None:
    draw_icons(work / "icons")
    places = ["--workpath", work / "analysis", "--distpath", work / "frozen"]
    arguments = [
        "--noconfirm",
        "--log-level=WARN",
        *places,
        Path(__file__).with_name("pageloom.spec"),
        "--",
        work,
    ]
    PyInstaller.__main__.run(list(map(str, arguments)))


if __name__ == "__main__":
    freeze(Path(sys.argv[1]))
