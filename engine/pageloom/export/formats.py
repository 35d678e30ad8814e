"""The output formats, and the files that each makes of a document."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from importlib import import_module
from pathlib import Path

from pageloom.document.model.tree import Document, printable
from pageloom.errors import FormatError, NothingToWriteError, UsageError
from pageloom.export_options import USUAL_OPTIONS, ExportOptions
from pageloom.messages import Code, Message

PICTURE_FOLDER_SUFFIX = "_pictures"


@dataclass(frozen=True)
class Format:
    suffix: str
    module: str  # with a function `render`; imported on use, since some bring large libraries
    links_pictures: bool = False
    has_summaries: bool = False


FORMATS = {
    "md": Format(".md", "pageloom.export.markdown", links_pictures=True),
    "json": Format(".json", "pageloom.export.json", links_pictures=True, has_summaries=True),
    "docx": Format(".docx", "pageloom.export.docx.writer"),
    "xlsx": Format(".xlsx", "pageloom.export.xlsx.writer"),
    "html": Format(".html", "pageloom.export.html"),
    "pdf": Format(".pdf", "pageloom.export.pdf.writer"),
    "chunks": Format(".jsonl", "pageloom.export.chunks", has_summaries=True),
    "popo": Format(".popo.json", "pageloom.export.popo", has_summaries=True),
}


@dataclass(frozen=True)
class Setting:
    """What a format may need besides the tree."""

    picture_folder: str = ""
    password: str | None = field(default=None, repr=False)
    options: ExportOptions = USUAL_OPTIONS
    notes: list[Message] = field(default_factory=list)  # to which a format adds what the user should know


@dataclass
class Rendered:
    """The files of a document. Pictures come first, so that none is written before one that it refers to."""

    files: dict[Path, bytes]
    formats: list[str] = field(default_factory=list)  # that there is a file of
    notes: list[Message] = field(default_factory=list)  # such as why a format is left out
    failures: list[FormatError] = field(default_factory=list)


def parse_formats(text: str) -> tuple[str, ...]:
    formats = tuple(dict.fromkeys(text.lower().replace(",", " ").split()))
    check_formats(formats)
    return formats


def check_formats(formats: Sequence[str]) -> None:
    for name in formats or [""]:
        if name not in FORMATS:
            raise UsageError(Code.UNKNOWN_FORMAT(name=name, choices=", ".join(FORMATS)))


def output_paths(base: Path, formats: Sequence[str]) -> list[Path]:
    """`base` is the output folder and the stem, which may itself contain dots."""
    return [base.with_name(base.name + FORMATS[name].suffix) for name in formats]


def picture_folder(stem: str) -> str:
    return printable(stem).replace("?", "_") + PICTURE_FOLDER_SUFFIX


def render(document: Document, name: str, setting: Setting) -> bytes:
    return bytes(import_module(FORMATS[name].module).render(document, setting))


def render_files(
    document: Document,
    base: Path,
    formats: Sequence[str],
    password: str | None = None,
    options: ExportOptions = USUAL_OPTIONS,
) -> Rendered:
    """A format that cannot be written costs only itself."""
    folder = picture_folder(base.name)
    shown = [*document.walk(), *(document.furniture if "json" in formats else ())]
    linked = shown if any(FORMATS[name].links_pictures for name in formats) else []
    files = {
        base.parent / folder / name: document.pictures[name] for node in linked if (name := node.picture)
    }
    rendered = Rendered(files)
    for name, path in zip(formats, output_paths(base, formats), strict=True):
        try:
            files[path] = render(document, name, Setting(folder, password, options, rendered.notes))
            rendered.formats.append(name)
        except NothingToWriteError as error:
            rendered.notes.append(error.message)
        except FormatError as error:
            rendered.failures.append(error)
    return rendered
