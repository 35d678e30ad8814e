"""The one recipe by which a file becomes a document, and a document its outputs."""

from collections.abc import Sequence
from dataclasses import replace

from sqlite_utils import Database

from pageloom.audit.document import audit_document
from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.provenance import DocumentReading
from pageloom.document.model.reading import PageReading
from pageloom.document.model.structure import Structure
from pageloom.document.model.tree import Document
from pageloom.document.values.findings import options_for, with_amount_findings
from pageloom.export.formats import render_files
from pageloom.export.xlsx.contents import contents_of
from pageloom.jobs.excerpts import excerpt
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.files.publish import free_base, publish
from pageloom.jobs.outcomes import Outcome
from pageloom.jobs.questions import Ask, Progress
from pageloom.jobs.request import Request
from pageloom.jobs.sharing import read_pages
from pageloom.jobs.store import LibraryStore, Store
from pageloom.jobs.tools import Tools, open_input
from pageloom.sources.source import Source
from pageloom.structure.structurer import build_structure


def convert(job: Job, request: Request, tools: Tools, ask: Ask, db: Database) -> Outcome:
    with LibraryStore(db, job, request, tools, ask) as store:
        if skipped := store.outcome_if_unchanged():
            return skipped
        document = make_document(job, request, tools, ask, store)
        record = store.outputs(document.origin, [page.number for page in document.pages])
        base = free_base(job.base, record, request.overwrite)
        options = options_for(store.edits(), request.options)
        rendered = render_files(document, base, request.formats, request.password, options)
        publish(rendered.files, record, request.overwrite)
        outcome = store.outcome(document, base, rendered)
        if request.outputs:
            outcome = store.delivery(document, record).carry_out(outcome)
        return replace(outcome, contents=contents_of(document, options)) if request.gathers else outcome


def make_document(job: Job, request: Request, tools: Tools, ask: Ask, store: Store) -> Document:
    reading = (
        read(job, request, tools, ask, store)
        if request.reads
        else excerpt(store.kept_reading(), request.pages)
    )
    edits = store.edits()
    document = assemble(reading.origin, reading.pages, reading.structure, edits)
    if request.may_make_workbook:
        document = with_amount_findings(document, request.options, edits)
    document = store.assembled(document)
    summaries = dict(document.summaries)
    if tools.summary_writer and request.wants_summaries:
        for subject, summary in tools.summary_writer.write(document):
            store.save_summary(subject, summary)
            summaries[subject] = summary
    return replace(document, summaries=summaries)


def read(job: Job, request: Request, tools: Tools, ask: Ask, store: Store) -> DocumentReading:
    source, tools = open_input(job.source, job.result, request.password, tools)
    numbers = request.pages.select(source.page_count)
    known = store.reusable_pages(source, numbers, tools.provenance)
    ask(Progress(len(known), len(numbers)))
    for page in read_pages(source, [n for n in numbers if n not in known], tools.reader, request.models, ask):
        known[page.page.number] = page
        store.save_page(page, len(known))
        ask(Progress(len(known), len(numbers)))
    pages = tuple(known[number] for number in numbers)
    structure = store.reusable_structure(pages, tools.provenance) or audited_structure(pages, source, tools)
    reading = DocumentReading(source.origin, pages, structure, tools.provenance)
    store.save_reading(reading, source)
    return reading


def audited_structure(pages: Sequence[PageReading], source: Source, tools: Tools) -> Structure:
    """The audit's findings are stored with it, so that they can be settled like any others."""
    structure = build_structure(pages, source, tools.structurer)
    found = audit_document(assemble(source.origin, pages, structure))
    return replace(structure, findings=(*structure.findings, *found))
