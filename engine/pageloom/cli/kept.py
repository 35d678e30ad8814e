"""What the library's commands do. It is apart from them so that `--help` need not load the library."""

import json
import time
from collections.abc import Sequence
from pathlib import Path

import click

from pageloom.cli.run import convert_all
from pageloom.cli.terminal import one_line
from pageloom.errors import UsageError
from pageloom.jobs.files.inputs import Job, kept_apart
from pageloom.jobs.outdated import why_outdated
from pageloom.jobs.pool import Pool
from pageloom.jobs.request import Models, Request
from pageloom.library.backups import delete_backups
from pageloom.library.database import open_library
from pageloom.library.documents import erase_leftovers
from pageloom.library.entries import Entries
from pageloom.library.entry import Entry
from pageloom.library.loading import bring_back, refresh_index
from pageloom.library.search import find
from pageloom.messages import Code
from pageloom.platform_files import real_path


def list_documents(only_outdated: bool) -> None:
    with open_library() as db, Pool() as pool:
        entries, setup = Entries(db).all(), pool.host.setup(Models()) if only_outdated else None
    reasons = [why_outdated(entry, setup) for entry in entries]
    for entry, reason in zip(entries, reasons, strict=True):
        columns = (entry.id, entry.queue.state, entry.page_count, entry.findings, one_line(str(entry.path)))
        if reason or not only_outdated:
            click.echo("\t".join(map(str, (*columns, reason) if only_outdated else columns)))
    if not only_outdated and (count := sum(map(bool, reasons))):
        advice = "'pageloom library list --outdated' shows which, and 'pageloom library reread' does it"
        click.echo(f"{count} of these could be read better now; {advice}.", err=True)


def reread(names: Sequence[str], request: Request) -> bool:
    with Pool() as pool:
        entries, setup = _chosen(names), pool.host.setup(request.models)
        if not names and not request.again:
            entries = [entry for entry in entries if why_outdated(entry, setup)]
        if not entries:
            click.echo("Every document has been read by today's reader.")
        is_reader_given = request.models.reader != "auto"
        jobs = [Job.for_entry(entry, Path(), from_pages=is_reader_given) for entry in entries]
        return convert_all(pool, jobs, request)


def list_readings(name: str) -> None:
    with open_library() as db:
        entry = _named(Entries(db).all(), name)
        for number, reading in enumerate(Entries(db).readings(entry.id), 1):
            made = reading.provenance
            makers = f"{made.reader.name}, {made.structurer.name}" if made else "an earlier release"
            date = time.strftime("%Y-%m-%d %H:%M", time.localtime(reading.made)) if reading.made else ""
            click.echo("\t".join((f"{number}{'*' * (reading == entry.reading)}", date, makers)))


def restore(name: str, number: int | None) -> None:
    with open_library() as db:
        entry = _named(Entries(db).all(), name)
        readings = Entries(db).readings(entry.id)
        number = number or (readings.index(entry.reading) if entry.reading else 0)
        if not 0 < number <= len(readings):
            raise UsageError(Code.NO_SUCH_READING(name=name))
        bring_back(db, entry, readings[number - 1])
    click.echo(one_line(f"{entry.path}: reading {number} of {len(readings)} is in use."))


def remove(names: Sequence[str]) -> None:
    with open_library() as db:
        every = Entries(db).all()
        Entries(db).remove(*[_named(every, name).id for name in names])


def clean() -> None:
    with open_library() as db:
        click.echo(f"Pages erased: {erase_leftovers(db)}. Backups deleted: {delete_backups()}.")


def export(names: Sequence[str], output: Path, request: Request, workbook: Path | None) -> bool:
    jobs = kept_apart([Job.for_entry(entry, output) for entry in _chosen(names)])
    with Pool() as pool:
        return convert_all(pool, jobs, request, workbook=workbook)


def search(query: str, limit: int, as_json: bool) -> bool:
    with open_library() as db:
        refresh_index(db)
        hits, paths = find(db, query, limit), {entry.id: str(entry.path) for entry in Entries(db).all()}
    for hit in hits:
        if as_json:
            place = {"document": hit.entry, "path": paths[hit.entry], "page": hit.page, "box": hit.box}
            click.echo(json.dumps(place | {"headings": hit.headings, "text": hit.excerpt}))
        else:
            headings = ": " * bool(hit.headings) + " > ".join(hit.headings)
            click.echo(one_line(f"{paths[hit.entry]}, page {hit.page}{headings}"))
            click.echo(f"    {one_line(hit.excerpt)}")
    if not hits:
        click.echo("Nothing was found" + ("." if paths else f": {Code.LIBRARY_EMPTY()}."), err=True)
    return bool(hits)


def _chosen(names: Sequence[str]) -> list[Entry]:
    """All, unless some are named."""
    with open_library() as db:
        every = Entries(db).all()
    if not (chosen := list(dict.fromkeys(_named(every, name) for name in names)) or every):
        raise UsageError(Code.LIBRARY_EMPTY())
    return chosen


def _named(every: Sequence[Entry], name: str) -> Entry:
    found = [entry for entry in every if str(entry.id) == name] or [
        entry
        for entry in every
        if name == entry.path.name or real_path(Path(name)) in (real_path(entry.path), entry.result)
    ]
    if not found:
        raise UsageError(Code.ENTRY_UNKNOWN(name=name))
    if len(found) > 1:
        raise UsageError(Code.ENTRY_AMBIGUOUS(name=name, numbers=", ".join(str(entry.id) for entry in found)))
    return found[0]
