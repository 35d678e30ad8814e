"""Looks into Word files, and has LibreOffice lay them out."""

import io
import shutil
import subprocess
import zipfile

import docx
import pymupdf
import pytest
from lxml import etree

from pageloom.export.docx.markup import NAMESPACES
from pageloom.export.formats import Setting, render
from pageloom.export_options import ExportOptions

PLAIN = Setting(options=ExportOptions(word_styles="plain"))
needs_libreoffice = pytest.mark.skipif(not shutil.which("soffice"), reason="needs soffice on the path")


class WordFile:
    def __init__(self, document, setting=None):
        self.data = render(document, "docx", setting or Setting())
        self.word = docx.Document(io.BytesIO(self.data))
        self.names = zipfile.ZipFile(io.BytesIO(self.data)).namelist()

    def found(self, path, part="document"):
        """In all parts whose names start so."""
        with zipfile.ZipFile(io.BytesIO(self.data)) as archive:
            roots = [
                etree.fromstring(archive.read(n)) for n in sorted(self.names) if n.startswith(f"word/{part}")
            ]
        return [each for root in roots for each in root.xpath(path, namespaces=NAMESPACES)]

    def text(self, part="document"):
        return "".join(self.found("//w:t/text()", part))

    def paragraph(self, start):
        return next(paragraph for paragraph in self.word.paragraphs if paragraph.text.startswith(start))

    def laid_out(self, folder):
        """With any changes that were made to `word`."""
        self.word.save(folder / "shown.docx")
        profile = f"-env:UserInstallation={(folder / 'profile').as_uri()}"
        command = [
            "soffice",
            profile,
            "--headless",
            "--convert-to",
            "pdf",
            "--outdir",
            folder,
            folder / "shown.docx",
        ]
        subprocess.run(command, check=True, capture_output=True)
        return pymupdf.open(folder / "shown.pdf")
