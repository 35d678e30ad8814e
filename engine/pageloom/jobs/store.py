"""What a conversion takes from the library, and leaves in it."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Self

from sqlite_utils import Database

from pageloom.document.model.edits import Edit
from pageloom.document.model.provenance import DocumentReading, Provenance
from pageloom.document.model.reading import PageReading
from pageloom.document.model.structure import Structure
from pageloom.document.model.tree import Document, Origin, Summary, printable
from pageloom.errors import InputError, LibraryError, SourceMovedError
from pageloom.export.formats import Rendered, output_paths
from pageloom.jobs.delivering import Delivery
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.files.publish import check_targets, free_base
from pageloom.jobs.outcomes import Outcome, Status
from pageloom.jobs.outdated import why_outdated
from pageloom.jobs.questions import Ask, Opening
from pageloom.jobs.request import Request
from pageloom.jobs.skipping import record_for, remember, unchanged
from pageloom.jobs.tools import Tools
from pageloom.library import loading
from pageloom.library.conversions import ConversionRecord
from pageloom.library.database import writing
from pageloom.library.documents import StoredDocument, erase_leftovers
from pageloom.library.entries import Entries
from pageloom.library.entry import Due, Entry, State
from pageloom.library.entry_outputs import edition_of
from pageloom.library.history import History
from pageloom.library.outputs import OutputRecord
from pageloom.messages import Code
from pageloom.sources.files import file_hash, full_path
from pageloom.sources.source import Source


class Store:
    """One that holds nothing and keeps nothing, as the Python API promises."""

    def kept_reading(self) -> DocumentReading:
        raise LibraryError(Code.UNFINISHED())

    def reusable_pages(
        self, source: Source, numbers: list[int], provenance: Provenance
    ) -> dict[int, PageReading]:
        return {}

    def save_page(self, page: PageReading, done: int) -> None:
        pass

    def reusable_structure(self, pages: Sequence[PageReading], provenance: Provenance) -> Structure | None:
        return None

    def save_reading(self, reading: DocumentReading, source: Source) -> None:
        pass

    def edits(self) -> list[Edit]:
        return []

    def assembled(self, document: Document) -> Document:
        """Takes note of it, and gives it the summaries that were written before."""
        return document

    def save_summary(self, subject: str, summary: Summary) -> None:
        pass


class LibraryStore(Store):
    """A job either names its entry, or is matched with one by the content of its file."""

    def __init__(self, db: Database, job: Job, request: Request, tools: Tools, ask: Ask) -> None:
        self._db, self._job, self._request, self._tools, self._ask = db, job, request, tools, ask
        self._entries, self._result = Entries(db), job.result and full_path(job.result)
        if job.entry:
            self._candidates = [self._entries.get(job.entry)]
            self._sha256 = self._candidates[0].sha256 or ""
        else:
            self._sha256 = file_hash(job.source)
            self._candidates = self._entries.for_content(self._sha256, full_path(job.source), self._result)
        self._entry = next(iter(self._candidates), None)
        self._kept: DocumentReading | None = None  # the entry's reading, before this one
        self._pending: StoredDocument | None = None
        self._edits: list[Edit] = []
        self._edition = ""
        self._saves_pages, self._is_signed = True, False
        self._differs = False  # from what the library shows for the same pages

    def __enter__(self) -> Self:
        return self

    def __exit__(self, kind: type[BaseException] | None, *rest: object) -> None:
        """Only after an interruption do the pages stay, to be resumed."""
        if self._sha256 and self._request.reads and (kind is None or issubclass(kind, Exception)):
            erase_leftovers(self._db, self._sha256)

    def outcome_if_unchanged(self) -> Outcome | None:
        job, request, entry = self._job, self._request, self._entry
        if job.entry:
            return None
        self.edits()
        record = self._record()
        is_kept = entry and entry.reading and entry.path == full_path(job.source)
        is_due = request.again or request.gathers or job.result or (request.keep and not is_kept)
        if not is_due and (outcome := unchanged(self._db, record, job, request)):
            return outcome
        self._ask(Opening(self._sha256, record))
        return None

    def kept_reading(self) -> DocumentReading:
        assert self._entry
        return loading.reading_of(self._db, self._entry)

    def reusable_pages(
        self, source: Source, numbers: list[int], provenance: Provenance
    ) -> dict[int, PageReading]:
        """Those that this very reader has made, unless they failed or missed a model that was down."""
        self._check(source, numbers)
        # Only the window needs the pages of a protected file before the end, and it says that it keeps them.
        self._saves_pages = bool(self._job.entry) or not source.is_protected
        self._sha256, self._is_signed = source.origin.sha256, source.is_signed
        self._pending = StoredDocument.under_way(self._db, self._sha256, provenance.reader)
        self._entry = self._entry_with(numbers)
        self._kept = self.kept_reading() if self._entry and self._entry.reading else None
        resumes = self._job.entry and self._entry and self._entry.queue.pending == self._pending.id
        if self._request.again and not resumes:
            self._pending.clear()
        made = self._kept and self._kept.provenance
        kept = self._kept.pages if self._kept and made and made.reader == provenance.reader else ()
        earlier, wanted = (*(() if self._request.again else kept), *self._pending.readings()), set(numbers)
        known = {page.page.number: page for page in earlier if page.is_sound and page.page.number in wanted}
        if self._job.entry:
            with writing(self._db):
                self._entries.set_pending(
                    self._job.entry, self._pending, self._sha256, len(numbers), source.is_protected
                )
                self._entries.set_pages_done(self._job.entry, len(known))
        return known

    def _check(self, source: Source, numbers: list[int]) -> None:
        """Fail now what would fail after all the pages were read."""
        job, request, is_other = self._job, self._request, source.origin.sha256 != self._sha256
        if job.entry is None:
            if is_other:
                raise InputError(Code.FILE_CHANGED())
            record = self.outputs(source.origin, numbers)
            base = free_base(job.base, record, request.overwrite)
            check_targets(output_paths(base, request.formats), record, request.overwrite)
        elif is_other and self._entry and self._entry.reading:
            raise SourceMovedError(Code.ORIGINAL_CHANGED(path=job.source))
        elif is_other and self._sha256:  # it changed while it was paused
            self._entries.set_due(job.entry, Due.NOTHING, self._candidates[0].queue.reader)
            erase_leftovers(self._db, self._sha256)

    def _entry_with(self, numbers: list[int]) -> Entry | None:
        """Where a file was kept both whole and in part, the entry with just these pages."""
        rivals = [each for each in self._candidates if self._entry and each.path == self._entry.path]
        exact = (
            e
            for e in rivals
            if e.reading and StoredDocument(self._db, e.reading.id).page_numbers() == numbers
        )
        return next(exact, self._entry)

    def save_page(self, page: PageReading, done: int) -> None:
        assert self._pending
        if not self._saves_pages:
            return
        with writing(self._db):
            self._pending.commit_page(page)
            if self._job.entry:
                self._entries.set_pages_done(self._job.entry, done)

    def reusable_structure(self, pages: Sequence[PageReading], provenance: Provenance) -> Structure | None:
        kept = self._kept
        if kept and kept.provenance and kept.provenance.structurer == provenance.structurer:
            return (
                kept.structure
                if kept.pages == pages and not (self._request.again or kept.had_outage)
                else None
            )
        return None

    def save_reading(self, reading: DocumentReading, source: Source) -> None:
        kept, entry = self._kept, self._entry
        is_same = kept is not None and reading == kept and kept.origin.findings == reading.origin.findings
        has_same_pages = kept is not None and kept.page_numbers == reading.page_numbers
        if not self._request.keep:
            self._differs = has_same_pages and not is_same
            return
        path, is_whole = Path(source.origin.path), len(reading.pages) == source.page_count
        with writing(self._db):
            # A reading of fewer pages does not take the place of a fuller one.
            if entry and (self._job.entry or (entry.path == path and (is_whole or has_same_pages))):
                number = entry.id
            else:
                number, is_same = self._entries.add(path, self._job.place, self._result, State.DONE), False
                if entry:
                    History(self._db, entry.id).copy_to(number)
            self._entries.adopt(number, reading, is_same, self._result, source.is_protected)
        self._entry, self._edition = self._entries.get(number), ""

    def edits(self) -> list[Edit]:
        if (entry := self._entry) and self._request.outputs and not self._edition:
            # Before the edits are first read, so that one made meanwhile leaves the files stale.
            self._edition = edition_of(self._db, entry.id, entry.reading.id if entry.reading else None)
        self._edits = History(self._db, self._entry.id).applied if self._entry else []
        return self._edits

    def assembled(self, document: Document) -> Document:
        if self._entry is None:
            return document
        if self._request.keep:
            loading.note_findings(self._db, self._entry.id, document)
        return replace(document, summaries=loading.stored_summaries(self._db, self._entry.id))

    def save_summary(self, subject: str, summary: Summary) -> None:
        if self._entry:
            loading.store_summary(self._db, self._entry.id, subject, summary)

    def outputs(self, origin: Origin, pages: Sequence[int]) -> OutputRecord:
        return OutputRecord(self._db, origin, pages)

    def delivery(self, document: Document, record: OutputRecord) -> Delivery:
        assert self._entry
        entry = self._entries.get(self._entry.id)
        return Delivery(entry, document, self._edits, self._edition, self._request, record)

    def outcome(self, document: Document, base: Path, rendered: Rendered) -> Outcome:
        job, entry = self._job, self._entry
        outcome = Outcome.of(job.result or job.source, document, output_paths(base, rendered.formats))
        outcome = outcome.noting_formats(*rendered.notes)
        for failure in rendered.failures:
            outcome = outcome.without_format(failure.message)
        if base != job.base and rendered.formats:
            outcome = outcome.noting(Code.KEPT_BOTH(name=printable(base.name)))
        if "pdf" in rendered.formats and self._is_signed:
            outcome = outcome.noting(Code.COPY_UNSIGNED())
        if job.entry and entry:
            if self._request.keep:
                loading.refresh_index(self._db, job.entry)
            reason = why_outdated(entry)
            return outcome.noting(Code.REREAD_HINT(cause=reason)) if reason else outcome
        outcome = outcome.noting(Code.DIFFERS_FROM_LIBRARY()) if self._differs else outcome
        if outcome.status is not Status.FAILED and not any(each.is_outage for each in document.findings):
            remember(
                self._db,
                self._record(),
                outcome,
                rendered,
                base.name.removeprefix(job.base.name),
                self._differs,
            )
        return outcome

    def _record(self) -> ConversionRecord:
        kept = self._entry.reading.id if self._entry and self._entry.reading else None
        return record_for(self._job, self._request, self._tools, self._sha256, self._edits, kept)
