"""The folder that holds the library and the models."""

import os
from pathlib import Path

import platformdirs


def home_folder() -> Path:
    return Path(
        os.environ.get("PAGELOOM_HOME") or platformdirs.user_data_dir("pageloom", appauthor=False)
    ).expanduser()


def models_folder() -> Path:
    return home_folder() / "models"
