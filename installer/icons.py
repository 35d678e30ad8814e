"""The program's icon in each system's format."""

import shutil
from pathlib import Path

from PIL import Image
from PySide6.QtCore import QSize
from PySide6.QtGui import QImageReader

from pageloom_resources import ICONS


def draw_icons(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    reader = QImageReader(str(shutil.copy(ICONS / "pageloom.svg", folder)))
    reader.setScaledSize(QSize(512, 512))
    reader.read().save(str(folder / "pageloom.png"))
    for suffix in ("ico", "icns"):
        Image.open(folder / "pageloom.png").save(folder / f"pageloom.{suffix}")
