"""A worker's side of the queue's (file, page) tasks."""

from collections.abc import Iterator
from functools import partial
from pathlib import Path

from pageloom import cores
from pageloom.audit.page import audit_page
from pageloom.document.model.findings import FindingKind
from pageloom.document.model.reading import PageReading
from pageloom.errors import InputError
from pageloom.jobs.originals import Original
from pageloom.jobs.questions import Ask, OfferPages, Share, SwapPages, TakePages
from pageloom.jobs.request import Models
from pageloom.jobs.tools import hosted_tools
from pageloom.jobs.workers import Deferred
from pageloom.reading.reader import Reader
from pageloom.reading.remarks import with_remarks
from pageloom.sources.flattening import as_read
from pageloom.sources.source import Source, reopen


def read_pages(
    source: Source, pages: list[int], reader: Reader, models: Models, ask: Ask
) -> Iterator[PageReading]:
    """Each page's reading, in any order: made here, or by workers that have nothing else to do."""
    original = Original(Path(source.origin.path), source.origin.sha256, source.password)
    can_share = len(pages) > reader.batch_size
    ask(
        OfferPages(
            pages,
            partial(Deferred("pageloom.jobs.sharing.help_with"), original, models) if can_share else None,
        )
    )
    while (share := ask(TakePages(reader.batch_size))).pages or share.readings:
        yield from share.readings
        yield from _read(share, source, reader)


def help_with(original: Original, models: Models, ask: Ask) -> None:
    try:
        source = reopen(original.path, original.sha256, original.password)
    except InputError:  # it has gone or changed, and the first worker has the only true copy
        return
    reader, readings = hosted_tools(models, ask).reader, list[PageReading]()
    while (share := ask(SwapPages(readings, reader.batch_size))).pages:
        readings = list(_read(share, source, reader))


def _read(share: Share, source: Source, reader: Reader) -> Iterator[PageReading]:
    cores.limit_threads(share.threads)
    return (_completed(reading, source) for reading in reader.read(source, share.pages))


def _completed(reading: PageReading, source: Source) -> PageReading:
    if reading.has_failed or not source.origin.has_pages:
        return reading
    view = as_read(source.visible_page(reading.page.number), reading.page)
    is_of_another = any(finding.kind is FindingKind.OTHER_SOURCE for finding in source.origin.findings)
    reading = with_remarks(reading, view)
    return reading if is_of_another else audit_page(reading, view)
