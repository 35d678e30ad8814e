"""How much Word files look like their PDFs, when LibreOffice lays them out.

    python tests/benchmarks/word_files.py OUTPUT_FOLDER PDF... [--peers PYTHON]

A PDF's text layer is taken for the truth, so scans are skipped. PYTHON is that of an environment with pdf2docx.
It needs `soffice` on the path, and the Liberation, Carlito and Caladea fonts.
"""

import argparse
import json
import os
import re
import subprocess
import sys
import tempfile
import unicodedata
from collections import defaultdict
from pathlib import Path
from statistics import mean

import pymupdf

ACROSS, DOWN = 72, 36  # points by which a word may have moved
SIZE_LEEWAY, COLOUR_LEEWAY = 0.6, 40  # points; of 255
PDF2DOCX = """
import pathlib, sys, traceback, pdf2docx
for path in map(pathlib.Path, sys.argv[2:]):
    try:
        pdf2docx.parse(str(path), str(pathlib.Path(sys.argv[1]) / (path.stem + ".docx")))
    except Exception:
        traceback.print_exc()
"""


def words_in(pdf):
    """Each as its text, its page, where it starts, and the span that has its type."""
    for page in pdf:
        for line in (line for block in page.get_text("rawdict")["blocks"] for line in block.get("lines", ())):
            characters = [(c["c"], c["origin"], span) for span in line["spans"] for c in span["chars"]]
            for word in re.finditer(r"[^\W_]+", "".join(c[0] for c in characters)):
                yield (
                    unicodedata.normalize("NFKC", word[0]).casefold(),
                    page.number,
                    *characters[word.start()][1:],
                )


def is_set_alike(a, b):
    colours = zip(pymupdf.sRGB_to_rgb(a["color"]), pymupdf.sRGB_to_rgb(b["color"]), strict=True)
    return (
        abs(a["size"] - b["size"]) <= SIZE_LEEWAY
        and not (a["flags"] ^ b["flags"]) & (pymupdf.TEXT_FONT_BOLD | pymupdf.TEXT_FONT_ITALIC)
        and all(abs(x - y) <= COLOUR_LEEWAY for x, y in colours)
    )


def likeness(source, copy):
    """Each printed word is paired with the nearest free one of its spelling."""
    free, printed = defaultdict(list), list(words_in(source))
    for text, *rest in words_in(copy):
        free[text].append(rest)
    shown = styled = placed = 0
    for text, page, (x, y), span in printed:
        if free[text]:
            other = min(
                free[text],
                key=lambda w: (abs(w[0] - page), abs(w[1][0] - x) / ACROSS + abs(w[1][1] - y) / DOWN),
            )
            free[text].remove(other)
            shown += 1
            styled += is_set_alike(span, other[2])
            placed += other[0] == page and abs(other[1][0] - x) <= ACROSS and abs(other[1][1] - y) <= DOWN
    shares = {"shown": shown, "styled": styled, "placed": placed}
    return {name: count / len(printed) for name, count in shares.items()} | {
        "same_pages": len(source) == len(copy)
    }


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("output", type=Path)
    parser.add_argument("files", type=Path, nargs="+")
    parser.add_argument("--peers")
    options = parser.parse_args()
    files = [path for path in options.files if any(words_in(pymupdf.open(path)))]
    commands = {
        "Pageloom": [sys.executable, "-m", "pageloom", "convert", "--to", "docx", "--overwrite", "-o"]
    }
    if options.peers:
        commands["pdf2docx"] = [options.peers, "-c", PDF2DOCX]
    with tempfile.TemporaryDirectory() as home:
        os.environ["PAGELOOM_HOME"] = home
        for name, command in commands.items():
            (folder := options.output / name).mkdir(parents=True, exist_ok=True)
            subprocess.run([*command, folder, *files], stdout=subprocess.DEVNULL)
            office = ["soffice", f"-env:UserInstallation={Path(home, 'office').as_uri()}", "--headless"]
            subprocess.run(
                [*office, "--convert-to", "pdf", "--outdir", folder, *folder.glob("*.docx")],
                check=True,
                stdout=subprocess.DEVNULL,
            )
            copies = (
                pymupdf.open(copy if (copy := folder / f"{path.stem}.pdf").exists() else None)
                for path in files
            )
            scores = list(map(likeness, map(pymupdf.open, files), copies))
            means = {key: round(mean(score[key] for score in scores), 3) for key in scores[0]}
            print(name, json.dumps({"files": len(files), **means}), flush=True)
