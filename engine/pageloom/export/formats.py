"""The output formats, and the files that each makes of a document."""

from collections.abc import Callable, Sequence
from pathlib import Path

from pageloom.document.tree import Document
from pageloom.errors import UsageError
from pageloom.export.json import to_json_text
from pageloom.export.markdown import to_markdown_text

PICTURE_FOLDER_SUFFIX = "_pictures"
FORMATS: dict[str, Callable[[Document, str], str]] = {"md": to_markdown_text, "json": to_json_text}


def check_formats(formats: Sequence[str]) -> None:
    for name in formats or [""]:
        if name not in FORMATS:
            raise UsageError(f"unknown format {name!r}; choose from {', '.join(FORMATS)}")


def output_paths(base: Path, formats: Sequence[str]) -> list[Path]:
    """`base` is the output folder and the stem, which may itself contain dots."""
    return [base.with_name(f"{base.name}.{name}") for name in formats]


def picture_folder(stem: str) -> str:
    return stem.encode("utf-8", "replace").decode().replace("?", "_") + PICTURE_FOLDER_SUFFIX


def render_files(document: Document, base: Path, formats: Sequence[str]) -> dict[Path, bytes]:
    """Pictures come first, so that no file is ever written before one that it refers to."""
    folder = picture_folder(base.name)
    shown = [*document.walk(), *(document.furniture if "json" in formats else ())]
    files = {base.parent / folder / name: document.pictures[name] for node in shown if (name := node.picture)}
    for name, path in zip(formats, output_paths(base, formats), strict=True):
        files[path] = FORMATS[name](document, folder).encode()
    return files
