"""Pageloom beside PyMuPDF's `to_markdown` on the same files, each as a fresh process.

    python tests/benchmarks/peer.py OUTPUT_FOLDER [--digital PDF...] [--scans FILE...] [--start-up] [--long PDF...]
        [--many PDF...]

Each side's Markdown stays in the folder, to be scored. `--long` repeats its files to 200 and to 2,000 pages.
`--many` converts its files in one call, beside LiteParse without OCR, which must be installed.
The peer reads scans with the package rapidocr. Run it where only Pageloom is installed: sqlite-utils imports pandas if it finds it.
"""

import argparse
import compileall
import json
import math
import os
import subprocess
import sys
import tempfile
import time
from concurrent.futures import ThreadPoolExecutor, wait
from contextlib import suppress
from pathlib import Path
from statistics import median

import psutil

import pageloom
from pageloom_resources import SAMPLE

PEER = """
import pathlib, sys, pymupdf, pymupdf4llm
source, target, ocr = sys.argv[1:]
if ocr:  # or it would prefer Tesseract, where that is installed
    from pymupdf4llm.ocr.rapidocr_api import exec_ocr as ocr
text = pymupdf4llm.to_markdown(source, header=False, footer=False, table_output="html", use_ocr=bool(ocr), ocr_function=ocr or None)
pathlib.Path(target).write_text(text, "utf-8")
"""
LITE_PEER = """
import pathlib, sys, liteparse
parser = liteparse.LiteParse(ocr_enabled=False, output_format="markdown", quiet=True)
for path in map(pathlib.Path, sys.argv[2:]):
    (pathlib.Path(sys.argv[1]) / f"{path.stem}.md").write_text(parser.parse(path).text, "utf-8")
"""


def measure(*arguments):
    """Seconds, and the peak of the resident bytes of all its processes together."""
    start, peak = time.perf_counter(), 0
    process = subprocess.Popen([sys.executable, *map(str, arguments)], stdout=subprocess.DEVNULL)
    ending = ThreadPoolExecutor(1).submit(process.wait)
    while True:
        if wait([ending], 0.25).done:
            assert process.returncode == 0, arguments
            return time.perf_counter() - start, peak
        with suppress(psutil.Error):
            first = psutil.Process(process.pid)
            peak = max(peak, sum(each.memory_info().rss for each in (first, *first.children(True))))


def ours(path, folder):
    return measure("-m", "pageloom", "convert", path, "-o", folder / "pageloom", "--again", "--overwrite")


def theirs(path, folder, ocr):
    (folder / "peer").mkdir(parents=True, exist_ok=True)
    return measure("-c", PEER, path, folder / "peer" / f"{path.stem}.md", "ocr" * ocr)


def processor_seconds():
    """Of the processes that have ended. Other work on the computer hardly changes it. Windows does not tell."""
    return os.times().children_user + os.times().children_system


def compare(files, folder, ocr):
    import pymupdf

    totals, work = [0, 0, 0, 0], [0, 0]
    for path in files:
        start, (own, peak) = processor_seconds(), ours(path, folder)
        middle, (other, _) = processor_seconds(), theirs(path, folder, ocr)
        work = [work[0] + middle - start, work[1] + processor_seconds() - middle]
        pages = pymupdf.open(path).page_count
        print(
            f"{path.name}: {pages} pages, {own:.1f} s beside {other:.1f} s, {peak / 1e9:.2f} GB", flush=True
        )
        totals = [totals[0] + pages, totals[1] + own, totals[2] + other, max(totals[3], peak)]
    pages, own, other, peak = totals
    return {
        "pages": pages,
        "s_per_page": own / pages,
        "peer": other / pages,
        "ratio": own / other,
        "processor_s_per_page": work[0] / pages,
        "processor_ratio": work[0] / (work[1] or math.nan),
        "peak_gb": peak / 1e9,
    }


def repeated(files, pages, target):
    import pymupdf

    pdf, parts = pymupdf.open(), [pymupdf.open(path) for path in files]
    while len(pdf) < pages:
        for part in parts:
            if len(pdf) < pages:
                pdf.insert_pdf(part, to_page=min(len(part), pages - len(pdf)) - 1, final=False)
    pdf.save(target)
    return target


def start_up(folder):
    """With two pages of the sample."""
    import pymupdf

    figures = {"help_s": median(measure("-m", "pageloom", "--help")[0] for _ in range(5))}
    for name, index in (("text_and_table", 1), ("chart", 0)):
        (pdf := pymupdf.open(SAMPLE)).select([index])
        pdf.save(page := folder / f"{name}.pdf")
        runs = [(ours(page, folder)[0], theirs(page, folder, False)[0]) for _ in range(7)]
        own, other = map(median, zip(*runs, strict=True))
        figures |= {f"{name}_s": own, f"{name}_ratio": own / other}
    return figures


def scaling(files, folder):
    short = repeated(files, 200, folder / "200.pdf")
    (own, peak), (long, long_peak) = (
        ours(short, folder),
        ours(repeated([short], 2000, folder / "2000.pdf"), folder),
    )
    return {
        "200_pages_s": own,
        "time_ratio": long / own,
        "memory_ratio": long_peak / peak,
        "peak_gb": long_peak / 1e9,
    }


def many(files, folder):
    (folder / "peer").mkdir(parents=True, exist_ok=True)
    own, _ = measure("-m", "pageloom", "convert", *files, "-o", folder / "pageloom", "--again", "--overwrite")
    other, _ = measure("-c", LITE_PEER, folder / "peer", *files)
    return {"files": len(files), "seconds": own, "peer": other, "ratio": own / other}


def report(name, figures):
    print(name, json.dumps({key: round(value, 2) for key, value in figures.items()}), flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    for name in ("--digital", "--scans", "--long", "--many"):
        parser.add_argument(name, type=Path, nargs="+")
    parser.add_argument("--start-up", action="store_true")
    options = parser.parse_args()
    options.output.mkdir(parents=True, exist_ok=True)
    compileall.compile_dir(Path(pageloom.__file__).parent, quiet=1)  # as pip has done for the peers
    with tempfile.TemporaryDirectory() as home:
        os.environ.update(PAGELOOM_HOME=home, ORT_DISABLE_TELEMETRY="1")
        if options.start_up:
            report("start-up", start_up(options.output))
        if options.digital:
            report("digital", compare(options.digital, options.output / "digital", ocr=False))
        if options.scans:
            report("scans", compare(options.scans, options.output / "scans", ocr=True))
        if options.many:
            report("many", many(options.many, options.output / "many"))
        if options.long:
            report("long", scaling(options.long, options.output))
