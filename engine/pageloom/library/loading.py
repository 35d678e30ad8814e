"""An entry's tree, from what the library holds of it."""

from dataclasses import replace

from sqlite_utils import Database

from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.provenance import DocumentReading
from pageloom.document.model.tree import Document, Origin, Summary
from pageloom.document.values.findings import with_amount_findings
from pageloom.errors import LibraryError
from pageloom.export_options import USUAL_OPTIONS
from pageloom.library import search
from pageloom.library.database import writing
from pageloom.library.documents import StoredDocument
from pageloom.library.entries import Entries
from pageloom.library.entry import Entry, KeptReading, State
from pageloom.library.history import History
from pageloom.messages import Code


def origin_of(db: Database, entry: Entry) -> Origin:
    findings = StoredDocument(db, entry.reading.id).file_findings() if entry.reading else ()
    return Origin(entry.path, entry.sha256 or "", findings, entry.has_pages)


def reading_of(db: Database, entry: Entry, with_pictures: bool = True) -> DocumentReading:
    if entry.reading is None:
        raise LibraryError(Code.UNFINISHED())
    stored = StoredDocument(db, entry.reading.id)
    pages = tuple(stored.readings(with_pictures))
    return DocumentReading(origin_of(db, entry), pages, stored.structure(), entry.reading.provenance)


def load(db: Database, entry: Entry, with_pictures: bool = True) -> Document:
    """With its corrections."""
    reading = reading_of(db, entry, with_pictures)
    document = assemble(reading.origin, reading.pages, reading.structure, History(db, entry.id).applied)
    return replace(document, summaries=stored_summaries(db, entry.id))


def note_findings(db: Database, entry: int, document: Document) -> None:
    """What the library's list shows of a document without loading it."""
    entries = Entries(db)
    with writing(db):
        entries.set_findings(entry, len(document.findings))
        if (found := entries.find(entry)) and found.queue.state not in (State.FAILED, State.LOCKED):
            entries.set_error(entry, document.failure)


def bring_back(db: Database, entry: Entry, reading: KeptReading) -> None:
    """Make another of its readings the one in use. Corrections apply to that as to any."""
    document = load(db, replace(entry, reading=reading), with_pictures=False)
    document = with_amount_findings(document, USUAL_OPTIONS, History(db, entry.id).applied)
    with writing(db):
        Entries(db).use_reading(entry.id, StoredDocument(db, reading.id))
        Entries(db).set_state(entry.id, State.DONE)
        note_findings(db, entry.id, document)


def stored_summaries(db: Database, entry: int) -> dict[str, Summary]:
    rows = db.execute("SELECT subject, text, writer FROM summaries WHERE entry = ?", [entry])
    return {subject: Summary(text, by) for subject, text, by in rows}


def store_summary(db: Database, entry: int, subject: str, summary: Summary) -> None:
    with writing(db):  # nothing is written for a document that has been removed meanwhile
        if db.execute("UPDATE entries SET revision = revision + 1 WHERE id = ?", [entry]).rowcount:
            db.execute(
                "REPLACE INTO summaries VALUES (?, ?, ?, ?)", [entry, subject, summary.text, summary.by]
            )


def stale_entries(db: Database) -> dict[int, int]:
    """Those that have changed since they were last indexed, each with its revision."""
    query = "SELECT id, revision FROM entries WHERE reading NOT NULL AND indexed != revision"
    return dict(db.execute(query).fetchall())


def refresh_index(db: Database, only: int | None = None) -> None:
    for number, revision in stale_entries(db).items():
        if only in (None, number) and (entry := Entries(db).find(number)):
            search.index(db, entry.id, revision, load(db, entry, with_pictures=False))
