"""Tries an installed program: every format, a scan, llama.cpp and the window.

python installer/smoke.py PATH/TO/pageloom
"""

import os
import shutil
import subprocess
import sys
import tempfile
import time
from pathlib import Path

PROJECT = Path(__file__).resolve().parents[1]
FORMATS = "md,json,docx,xlsx,html,pdf,chunks,popo"


def smoke(program: Path, folder: Path) -> None:
    environment = os.environ | {"PAGELOOM_HOME": str(folder / "数据"), "QT_QPA_PLATFORM": "offscreen"}

    def run(*arguments: str | Path, check: bool = True) -> str:
        done = subprocess.run([program, *arguments], env=environment, stdout=subprocess.PIPE, check=check)
        return done.stdout.decode("utf-8", "replace")

    sample = shutil.copy(PROJECT / "resources/pageloom_resources/sample.pdf", folder / "échantillon 样本.pdf")
    out = folder.joinpath(*["a long folder name " * 4 + "ü"] * 4)
    run("convert", sample, PROJECT / "docs/pictures/window.png", "-o", out, "--to", FORMATS)
    out = Path(f"\\\\?\\{out}") if sys.platform == "win32" else out
    assert "## 2 The plots" in (out / "échantillon 样本.md").read_text("utf-8")
    assert "Harvest" in (out / "window.md").read_text("utf-8")
    assert "Runtime llama: installed" in run("doctor")
    with subprocess.Popen([program.with_stem("pageloom-window"), sample], env=environment) as window:
        deadline = time.monotonic() + 120
        while "page 3" not in run("search", "east fence", check=False):
            assert window.poll() is None and time.monotonic() < deadline, "the window did not read the sample"
            time.sleep(1)
        window.terminate()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as scratch:
        smoke(Path(sys.argv[1]).resolve(), Path(scratch))
    print("The program works.")
