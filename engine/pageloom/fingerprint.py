"""A hash of the code behind a result, which changes with that code and so needs no version number."""

import hashlib
import re
import zlib
from functools import cache
from importlib.metadata import distributions
from pathlib import Path

from pageloom_resources import LAYOUT_WEIGHTS, OCR_NETWORKS, WORD_LISTS

_ROOT = Path(__file__).parent.parent
_IMPORT = re.compile(r"^\s*from (pageloom[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_WORDING = {"pageloom.messages", "pageloom.errors"}  # results hold codes, not sentences
_WEIGHTS = {
    "LAYOUT_WEIGHTS": [LAYOUT_WEIGHTS],
    "OCR_NETWORKS": sorted(OCR_NETWORKS.iterdir()),
    "WORD_LISTS": sorted(WORD_LISTS.iterdir()),
}

# The distributions that shape results, by a word that occurs in the code that uses them.
LIBRARIES = {
    "cv2": ("opencv-python-headless",),
    "docx": ("python-docx",),
    "gguf": ("gguf",),
    "latex2mathml": ("latex2mathml",),
    "llama_cpp": ("llama-cpp-python",),
    "markdown_it": ("markdown-it-py",),
    "numpy": ("numpy",),
    "onnxruntime": ("onnxruntime",),
    "PIL": ("pillow",),
    "pillow_heif": ("pillow-heif",),
    "pymupdf": ("pymupdf",),
    "rapidfuzz": ("rapidfuzz",),
    "tokenizers": ("tokenizers",),
    "torch": ("torch",),
    "transformers": ("transformers", "optimum-quanto"),
    "xlsxwriter": ("XlsxWriter",),
    "ziamath": ("ziamath",),
}


@cache
def fingerprint(*modules: str) -> str:
    """Of these modules, all of ours that they import, and the libraries and weights that those use."""
    if not _source(__name__):  # every reader would then pass for every other
        raise RuntimeError("Pageloom was installed without its source files")
    text = "".join(source for _, source in sorted(sources_behind(*modules).items()))
    versions = [_version(name) for word, names in LIBRARIES.items() if word in text for name in names]
    weights = [_checksum(path) for name, paths in _WEIGHTS.items() if name in text for path in paths]
    return hashlib.sha256(repr((text, versions, weights)).encode()).hexdigest()[:16]


def sources_behind(*modules: str) -> dict[str, str]:
    """Read from their files, so that a process can know the reader's fingerprint without loading it."""
    found: dict[str, str] = {}
    waiting = list(modules)
    while waiting:
        if (module := waiting.pop()) not in found and module not in _WORDING and (source := _source(module)):
            found[module] = source
            for package, names in _IMPORT.findall(source):
                inner = () if _source(package) else re.findall(r"\w+", names)
                waiting += [package, *(f"{package}.{name}" for name in inner)]
    return found


@cache
def _source(module: str) -> str:
    path = _ROOT.joinpath(*module.split(".")).with_suffix(".py")
    return path.read_text("utf-8") if path.is_file() else ""


@cache
def _checksum(path: Path) -> int:
    return zlib.crc32(path.read_bytes())


@cache
def _version(name: str) -> str:
    return next((found.version for found in distributions(name=name)), "")
