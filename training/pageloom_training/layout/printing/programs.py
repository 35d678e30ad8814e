"""Has Chromium and LibreOffice print a batch of documents."""

import random
import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import pymupdf
from playwright.sync_api import Browser

from pageloom.errors import UsageError
from pageloom_training.layout.documents.kinds import PAPERS, SLIDES, document
from pageloom_training.layout.documents.parts import Document
from pageloom_training.layout.printing.office import is_a_sheet, write_word_file, write_workbook
from pageloom_training.layout.printing.web import pages_html

_MOST_PAGES = 2  # of one office file
_PATIENCE = 600  # seconds

Printed = Iterator[tuple[Document, pymupdf.Page]]


def by_chromium(browser: Browser, seed: str, count: int) -> Printed:
    size = random.Random(seed).choice(PAPERS[:4] * 5 + PAPERS[4:] + SLIDES[:1] + SLIDES)
    documents = [document(f"{seed}/{n}", size, is_for_browser=True) for n in range(count)]
    with browser.new_page(java_script_enabled=False, offline=True) as page:
        page.set_content(pages_html(documents), timeout=_PATIENCE * 1000)
        pdf = pymupdf.open(stream=page.pdf(width=f"{size[0] / 72}in", height=f"{size[1] / 72}in"))
    yield from zip(documents, pdf, strict=True)


def by_libreoffice(seed: str, count: int) -> Printed:
    program = shutil.which("soffice")
    if program is None:
        raise UsageError("office documents need LibreOffice's soffice on the path")
    rng, documents = random.Random(seed), {}
    with TemporaryDirectory() as name:
        folder = Path(name)
        for n in range(count):
            made = document(f"{seed}/{n}", rng.choice(PAPERS[:4] * 3 + PAPERS[4:]), is_for_browser=False)
            write, suffix = (
                (write_workbook, "xlsx") if is_a_sheet(made) and n % 4 else (write_word_file, "docx")
            )
            write(made, path := folder / f"{n}.{suffix}")
            documents[path] = made
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [
            program,
            profile,
            "--headless",
            "--convert-to",
            "pdf",
            "--outdir",
            name,
            *map(str, documents),
        ]
        subprocess.run(command, check=True, capture_output=True, timeout=_PATIENCE)
        for path, made in documents.items():
            pdf = pymupdf.open(stream=path.with_suffix(".pdf").read_bytes())
            yield from ((made, page) for page in pdf.pages(0, min(len(pdf), _MOST_PAGES)))
