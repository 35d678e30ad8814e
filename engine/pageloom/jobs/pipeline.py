"""From an open source to its tree."""

import hashlib
from collections.abc import Callable

from sqlite_utils import Database

from pageloom.document.assemble import assemble
from pageloom.document.findings import Doubt
from pageloom.document.reading import PageReading
from pageloom.document.tree import Document
from pageloom.jobs.options import Options
from pageloom.library.documents import StoredDocument
from pageloom.sources.source import Source
from pageloom.structure.structurer import build_structure

Progress = Callable[[int, int], None]  # pages done, pages in all


def stored_for(db: Database, source: Source, options: Options) -> StoredDocument:
    identity = (source.origin.sha256, options.reader.name, options.pages.select(source.page_count))
    return StoredDocument(db, hashlib.sha256(repr(identity).encode()).hexdigest())


def run(
    source: Source, options: Options, stored: StoredDocument | None = None, progress: Progress | None = None
) -> Document:
    """With `stored`, each page is committed as it is read, and pages found there are not read again."""
    pages = options.pages.select(source.page_count)
    readings = {r.page.number: r for r in (stored.readings() if stored else []) if not _has_failed(r)}
    report = progress or (lambda done, total: None)
    report(len(readings), len(pages))
    for reading in options.reader.read(source, [page for page in pages if page not in readings]):
        readings[reading.page.number] = reading
        if stored:
            stored.commit_page(reading)
        report(len(readings), len(pages))
    ordered = [readings[page] for page in pages]
    structure = build_structure(ordered, source, options.structurer)
    if stored and options.keep:
        stored.keep(source.origin, ordered, structure)
    return assemble(source.origin, ordered, structure)


def _has_failed(reading: PageReading) -> bool:
    return any(finding.kind is Doubt.PAGE_FAILED for finding in reading.findings)
