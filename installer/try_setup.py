"""Installs silently, tries the program and what Explorer would start, and uninstalls.

python installer/try_setup.py SETUP.exe [--without-llama]
"""

import os
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

from smoke import CASES, smoke, wait_for

assert sys.platform == "win32"
import winreg  # noqa: E402

FOLDER = Path(os.environ["LOCALAPPDATA"], "Programs", "Pageloom")
CONVERT_FILE = r"SystemFileAssociations\.pdf\shell\Pageloom.Convert"
CONVERT_FOLDER = r"Directory\shell\Pageloom.Convert"
OPEN = r"Pageloom.Document\shell\open"


def command_of(verb: str) -> str | None:
    try:
        return winreg.QueryValue(winreg.HKEY_CURRENT_USER, rf"Software\Classes\{verb}\command")
    except FileNotFoundError:
        return None


def convert_as_explorer_does(setup: Path, folder: Path) -> None:
    """It starts the program once for each of the selected files and folders."""
    (folder / "März").mkdir()
    files = [folder / "发票 1.pdf", folder / "Счёт & 2.pdf", folder / "März" / "3.pdf"]
    for file in files:
        shutil.copy(CASES / "invoice-totals.pdf", file)
    chosen = [(CONVERT_FILE, files[0]), (CONVERT_FILE, files[1]), (CONVERT_FOLDER, files[2].parent)]
    environment = os.environ | {"PAGELOOM_HOME": str(folder / "home")}
    starts = [
        subprocess.Popen(str(command_of(verb)).replace("%1", str(path)), env=environment)
        for verb, path in chosen
    ]
    try:
        wait_for(lambda: all(file.with_suffix(".docx").exists() for file in files), "three Word files")
        assert [start.poll() for start in starts].count(None) == 1, "there is not one window"
        assert subprocess.run([setup, "/S"]).returncode, (
            "the setup program did not wait for the window to close"
        )
        assert (FOLDER / "pageloom.exe").exists()
    finally:
        for start in starts:
            start.kill()
            start.wait()


def main(setup: Path) -> None:
    subprocess.run([setup, "/S"], check=True)
    assert "--convert" not in (command_of(OPEN) or "--convert")
    for trial in (
        lambda folder: smoke(FOLDER / "pageloom.exe", folder, has_llama="--without-llama" not in sys.argv),
        lambda folder: convert_as_explorer_does(setup, folder),
    ):
        with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
            trial(Path(scratch))
    subprocess.run([FOLDER / "uninstall.exe", "/S"], check=True)  # which goes on in a copy of itself
    wait_for(lambda: not FOLDER.exists(), "the program to be gone")
    assert not any(map(command_of, (OPEN, CONVERT_FILE, CONVERT_FOLDER)))


if __name__ == "__main__":
    main(Path(sys.argv[1]).resolve())
    print("The program installs, works and uninstalls.")
