"""The functions that `import pageloom` offers."""

import os
from collections.abc import Sequence
from pathlib import Path

from pageloom.document.tree import Document
from pageloom.export.formats import check_formats, output_paths, picture_folder, render_files
from pageloom.export.json import to_json_text
from pageloom.export.markdown import to_markdown_text
from pageloom.jobs import pipeline
from pageloom.jobs.models import Models, choose
from pageloom.jobs.options import Options
from pageloom.jobs.page_ranges import PageRanges
from pageloom.jobs.publish import publish
from pageloom.library.database import open_library
from pageloom.library.outputs import OutputRecord
from pageloom.sources.source import open_source


def convert(
    path: str | os.PathLike[str],
    *,
    pages: str | None = None,
    password: str | None = None,
    models: Models | None = None,
    progress: pipeline.Progress | None = None,
) -> Document:
    """Read a PDF or an image into its tree. None of its text is written to disk.

    Raises InputError if the file cannot be read. A page that fails is listed in `failed_pages`.
    """
    options = Options(
        *choose(models or Models()), pages=PageRanges() if pages is None else PageRanges.parse(pages)
    )
    return pipeline.run(open_source(Path(path), password), options, progress=progress)


def to_markdown(document: Document) -> str:
    return to_markdown_text(document, picture_folder(document.origin.path.stem))


def to_json(document: Document) -> str:
    return to_json_text(document, picture_folder(document.origin.path.stem))


def save(
    document: Document,
    folder: str | os.PathLike[str],
    formats: Sequence[str] = ("md",),
    *,
    overwrite: bool = False,
) -> list[Path]:
    """Write the document and its pictures as the command line does, and return the main files."""
    check_formats(formats)
    base = Path(folder) / document.origin.path.stem
    with open_library() as db:
        publish(render_files(document, base, formats), OutputRecord(db, document.origin), overwrite)
    return output_paths(base, formats)
