"""The functions that `import pageloom` offers."""

import logging
import os
from collections.abc import Callable, Iterable
from functools import partial
from pathlib import Path

from pageloom.document.model.tree import Document
from pageloom.document.values.findings import with_amount_findings
from pageloom.errors import check_type
from pageloom.export.formats import (
    FORMATS,
    Setting,
    output_paths,
    parse_formats,
    picture_folder,
    render,
    render_files,
)
from pageloom.export.xlsx.combined import Input
from pageloom.export.xlsx.contents import contents_of
from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from pageloom.jobs import pipeline
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.files.publish import free_base, publish
from pageloom.jobs.gathering import write_workbook
from pageloom.jobs.models import select
from pageloom.jobs.page_ranges import PageRanges
from pageloom.jobs.questions import Progress
from pageloom.jobs.queue import Ended, InProcess, Queue, Ticket
from pageloom.jobs.request import Models, Request
from pageloom.jobs.store import Store
from pageloom.jobs.tools import Tools, tools_with
from pageloom.library.database import open_library
from pageloom.library.outputs import OutputRecord
from pageloom.messages import Code

_log = logging.getLogger(__name__)


def convert(
    path: str | os.PathLike[str],
    *,
    pages: str | int | Iterable[int] | None = None,
    password: str | None = None,
    models: Models | None = None,
    progress: Callable[[int, int], object] | None = None,
) -> Document:
    """Read a PDF or an image into its tree. None of its text is written to disk.

    Raises InputError if the file cannot be read. A page that fails is listed in `failed_pages`.
    """
    check_type("path", path, str | os.PathLike, "a path")
    check_type("password", password, str | None, "text")
    check_type("models", models, Models | None, "a pageloom.Models")
    check_type("progress", progress, Callable | None, "a function")
    models, ranges = models or Models(), PageRanges.of(pages)
    request = Request(models, tuple(FORMATS), ranges, password)  # it may be saved in any
    return convert_with(local_tools(models), Job.of(Path(path)), request, progress)


def local_tools(models: Models) -> Tools:
    """With the models in this process."""
    return tools_with(select(models).models, models)


def convert_with(
    tools: Tools, job: Job, request: Request, progress: Callable[[int, int], object] | None = None
) -> Document:
    """The calling thread is the queue's only worker, since a user's script may not survive a spawn."""
    ends: list[Ended] = []

    def listen(event: object) -> None:
        if isinstance(event, Ended):
            ends.append(event)
        elif isinstance(event, Progress) and progress:
            progress(event.done, event.total)

    queue = Queue()
    queue.add(Ticket(partial(pipeline.make_document, job, request, tools, store=Store()), listen))
    queue.serve(InProcess())
    if ends[0].error:
        raise ends[0].error
    assert isinstance(ends[0].result, Document)
    return ends[0].result


def to_markdown(document: Document) -> str:
    return _text(document, "md")


def to_json(document: Document) -> str:
    return _text(document, "json")


def _text(document: Document, name: str) -> str:
    check_type("document", document, Document, "a pageloom.Document")
    return render(document, name, Setting(picture_folder(document.origin.path.stem))).decode()


def save(
    document: Document,
    folder: str | os.PathLike[str],
    formats: str | Iterable[str] = ("md",),
    *,
    overwrite: bool = False,
    password: str | None = None,
    options: ExportOptions = USUAL_OPTIONS,
) -> list[Path]:
    """Write the document and its pictures as the command line does, and return the main files.

    A format that cannot be written raises OutputError once the others have been.
    """
    check_type("document", document, Document, "a pageloom.Document")
    check_type("folder", folder, str | os.PathLike, "a path")
    check_type("formats", formats, Iterable, "text or a list of names")
    check_type("overwrite", overwrite, bool | int, "True or False")
    check_type("password", password, str | None, "text")
    check_type("options", options, ExportOptions, "a pageloom.ExportOptions")
    names = parse_formats(formats if isinstance(formats, str) else ",".join(map(str, formats)))
    if options.decimal_mark != USUAL_OPTIONS.decimal_mark:
        document = with_amount_findings(document, options)
    with open_library() as db:
        record = OutputRecord(db, document.origin, [page.number for page in document.pages])
        base = free_base(Path(folder) / document.origin.path.stem, record, overwrite)
        rendered = render_files(document, base, names, password, options)
        publish(rendered.files, record, overwrite)
    for note in rendered.notes:
        _log.warning(Code.ABOUT(subject=document.origin.name, cause=note))
    if rendered.failures:
        raise rendered.failures[0]
    return output_paths(base, rendered.formats)


def save_workbook(
    documents: Iterable[Document],
    path: str | os.PathLike[str],
    *,
    overwrite: bool = False,
    options: ExportOptions = USUAL_OPTIONS,
) -> Path:
    """Write the tables and labelled values of all the documents as one workbook, and return its path."""
    check_type("documents", documents, Iterable, "a list of pageloom.Document")
    check_type("path", path, str | os.PathLike, "a path")
    check_type("overwrite", overwrite, bool | int, "True or False")
    check_type("options", options, ExportOptions, "a pageloom.ExportOptions")
    inputs = []
    for document in documents:
        check_type("each of documents", document, Document, "a pageloom.Document")
        inputs.append(Input(document.origin.path, contents_of(document, options)))
    return write_workbook(inputs, Path(path), overwrite)
