"""Writes the one workbook of many files."""

from collections.abc import Sequence
from pathlib import Path

from pageloom.document.model.tree import Origin
from pageloom.errors import InTheWayError, UsageError
from pageloom.export.formats import FORMATS, output_paths
from pageloom.export.xlsx.combined import Input, render_combined
from pageloom.jobs.files.naming import is_there, other_bases
from pageloom.jobs.files.publish import check_targets, free_base, publish
from pageloom.jobs.outcomes import Outcome, Status
from pageloom.jobs.questions import Ask
from pageloom.jobs.request import Clash
from pageloom.library.database import open_library
from pageloom.library.entry import Output
from pageloom.library.outputs import OutputRecord, content_hash
from pageloom.messages import Code


def check_workbook(path: Path, overwrite: bool) -> None:
    """Fail now what would fail after all the files were read."""
    with open_library() as db:
        record = OutputRecord(db, Origin(Path(), ""))
        check_targets([_free_path(path, record, overwrite)], record, overwrite)


def write_workbook(inputs: Sequence[Input], path: Path, overwrite: bool) -> Path:
    """Returns where it went, which is beside `path` if that holds a workbook of other files."""
    sources = sorted({each.contents.origin.sha256 for each in inputs if each.contents})
    with open_library() as db:
        record = OutputRecord(db, Origin(Path(), content_hash(" ".join(sources).encode())))
        target = _free_path(path, record, overwrite)
        publish({target: render_combined(inputs)}, record, overwrite)
    return target


def gather(outcomes: Sequence[Outcome], path: Path, overwrite: bool) -> Path:
    """Files that were skipped were never meant for it."""
    inputs = [Input(o.source, o.contents, o.reason or "") for o in outcomes if o.status is not Status.SKIPPED]
    return write_workbook(inputs, path, overwrite)


def gather_chosen(outcomes: Sequence[Outcome], path: Path, clash: Clash, ask: Ask) -> Path:
    """For the window, which asks before any file is replaced."""
    if clash is Clash.KEEP_BOTH:
        others = (output_paths(base, ["xlsx"])[0] for base in other_bases(Output("xlsx", path)))
        path = next(other for other in others if not is_there(other))
    elif clash is Clash.ASK and is_there(path):
        raise InTheWayError(Code.ALREADY_THERE(path=path))
    return gather(outcomes, path, overwrite=clash is Clash.REPLACE)


def _free_path(path: Path, record: OutputRecord, overwrite: bool) -> Path:
    if path.name in ("", ".."):
        raise UsageError(Code.WORKBOOK_UNNAMED())
    base = path.with_suffix("") if path.suffix.lower() == FORMATS["xlsx"].suffix else path
    return output_paths(free_base(base, record, overwrite), ["xlsx"])[0]
