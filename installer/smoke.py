"""Tries an installed program: every format, scans, llama.cpp and the window.

python installer/smoke.py PATH/TO/pageloom
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
CASES = PROJECT / "tests/gate/cases"
FORMATS = "md,json,docx,xlsx,html,pdf,chunks,popo"
PATIENCE = 300  # seconds
# Each needs something that PyInstaller could miss: a script's networks, a word list or a decoder.
PHRASES = {
    CASES / "scan-russian.pdf": "Размер ежегодного взноса",
    CASES / "hyphen-german.pdf": "deutsch-französischen",
    PROJECT / "installer/photo.heic": "Parcel 20481",
}


def wait_for(condition: Callable[[], object], what: str) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline, f"waited in vain for {what}"
        time.sleep(1)


def smoke(program: Path, folder: Path, has_llama: bool = True) -> None:
    environment = os.environ | {"PAGELOOM_HOME": str(folder / "数据")}
    if sys.platform == "linux":
        environment["QT_QPA_PLATFORM"] = "offscreen"

    def run(*arguments: str | Path, check: bool = True) -> str:
        done = subprocess.run([program, *arguments], env=environment, stdout=subprocess.PIPE, check=check)
        return done.stdout.decode("utf-8", "replace")

    sample = shutil.copy(PROJECT / "resources/pageloom_resources/sample.pdf", folder / "échantillon 样本.pdf")
    out = folder.joinpath(*["a long folder name " * 4 + "ü"] * 4)
    assert "样本" in run("convert", sample, *PHRASES, "-o", out, "--to", FORMATS)
    out = Path(f"\\\\?\\{out}") if sys.platform == "win32" else out
    for source, phrase in {Path(sample): "## 2 The plots", **PHRASES}.items():
        assert phrase in (out / f"{source.stem}.md").read_text("utf-8"), source.name
    assert ("Runtime llama: installed" in run("doctor")) == has_llama
    with subprocess.Popen([program.with_stem("pageloom-window"), sample], env=environment) as window:
        try:
            wait_for(
                lambda: "page 3" in run("search", "east fence", check=False) or window.poll(), "the window"
            )
            assert window.poll() is None, "the window failed"
        finally:
            window.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        smoke(Path(sys.argv[1]).resolve(), Path(scratch))
    print("The program works.")
