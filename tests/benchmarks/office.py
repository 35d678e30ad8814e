"""How many of a folder's documents Pageloom and its peers get right.

    python tests/benchmarks/office.py FOLDER OUTPUT_FOLDER [--peers PYTHON]

Each NAME.pdf needs a NAME.truth.json, as tests/gate/README.md describes. Only the checks of the Markdown are made, since
the peers write nothing else. PYTHON is that of an environment with pymupdf4llm, rapidocr, liteparse and markitdown[pdf].
LiteParse reads scans with Tesseract's English data, whose folder TESSDATA_PREFIX must name.
"""

import argparse
import json
import os
import subprocess
import sys
import tempfile
from collections import Counter, defaultdict
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

import pymupdf

from gate.checks import Exports

OF_OTHER_FORMATS = ("what", "numbers", "not_numbers", "in_word", "secret", "finding")
PEERS = {
    "PyMuPDF4LLM": "import pymupdf4llm; from pymupdf4llm.ocr.rapidocr_api import exec_ocr;"
    " read = lambda path: pymupdf4llm.to_markdown(path, table_output='html', ocr_function=exec_ocr)",
    "LiteParse": "import liteparse; parser = liteparse.LiteParse(output_format='markdown', quiet=True, ocr_backend='tesseract',"
    " tessdata_path=os.environ['TESSDATA_PREFIX']); read = lambda path: parser.parse(path).text",
    "MarkItDown": "import markitdown; read = lambda path: markitdown.MarkItDown().convert_local(path).markdown",
}
EACH_FILE = """
import os, pathlib, sys, traceback
{}
for path in map(pathlib.Path, sys.argv[2:]):
    try:
        (pathlib.Path(sys.argv[1]) / (path.stem + ".md")).write_text(read(str(path)), "utf-8")
    except Exception:
        traceback.print_exc()
"""


def tally(files, folder):
    """For the files with a text layer, and for the scans. Only Pageloom has findings."""
    counts = defaultdict(Counter)
    for path in files:
        truth = json.loads(path.with_suffix(".truth.json").read_bytes())
        truth = {key: values for key, values in truth.items() if key not in OF_OTHER_FORMATS}
        checks = sum(1 if key == "either" else len(values) for key, values in truth.items())
        exports = Exports(folder, path.stem) if (folder / f"{path.stem}.md").exists() else None
        failed = len(exports.failures(truth)) if exports else checks
        warns = not exports or ((folder / f"{path.stem}.json").exists() and bool(exports.findings))
        verdict = "right" if not failed else "flagged" if warns else "silent"
        kind = "digital" if any(page.get_text().strip() for page in pymupdf.open(path)) else "scans"
        counts[kind].update({"files": 1, verdict: 1, "checks": checks, "checks_met": checks - failed})
        counts[kind]["right_with_findings"] += warns and not failed
    return counts


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("folder", type=Path)
    parser.add_argument("output", type=Path)
    parser.add_argument("--peers")
    options = parser.parse_args()
    files = [
        path for path in sorted(options.folder.glob("*.pdf")) if path.with_suffix(".truth.json").exists()
    ]
    commands = {
        "Pageloom": [sys.executable, "-m", "pageloom", "convert", "--to", "md,json,xlsx", "--overwrite", "-o"]
    }
    if options.peers:
        commands |= {name: [options.peers, "-c", EACH_FILE.format(start)] for name, start in PEERS.items()}
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PAGELOOM_HOME=home, ORT_DISABLE_TELEMETRY="1")
        for name, command in commands.items():
            (folder := options.output / name).mkdir(parents=True, exist_ok=True)
            subprocess.run([*command, folder, *files], stdout=subprocess.DEVNULL)
            print(name, json.dumps(tally(files, folder)), flush=True)
