"""The one recipe by which a file becomes a document, and a document its outputs."""

from dataclasses import replace

from sqlite_utils import Database

from pageloom.document.assembly.assemble import assemble
from pageloom.document.model.provenance import DocumentReading
from pageloom.document.model.tree import Document
from pageloom.document.values.findings import options_for, with_amount_findings
from pageloom.export.formats import render_files
from pageloom.export.xlsx.contents import contents_of
from pageloom.jobs.excerpts import excerpt
from pageloom.jobs.files.inputs import Job
from pageloom.jobs.files.publish import free_base, publish
from pageloom.jobs.outcomes import Outcome
from pageloom.jobs.postponing import WorkSoFar
from pageloom.jobs.questions import Ask, Progress
from pageloom.jobs.request import Request
from pageloom.jobs.second_look import around_corrections, corrected_pages, shapes_tree
from pageloom.jobs.sharing import read_pages
from pageloom.jobs.store import LibraryStore, Store
from pageloom.jobs.tools import Tools, audited_structure, open_input


def convert(
    job: Job, request: Request, tools: Tools, ask: Ask, db: Database, so_far: WorkSoFar | None = None
) -> Outcome:
    with LibraryStore(db, job, request, tools, ask) as store:
        if skipped := store.outcome_if_unchanged():
            return skipped
        document = make_document(job, request, tools, ask, store, so_far)
        record = store.outputs(document.origin, [page.number for page in document.pages])
        base = free_base(job.base, record, request.overwrite)
        options = options_for(store.edits(), request.options)
        rendered = render_files(document, base, request.formats, request.password, options)
        publish(rendered.files, record, request.overwrite)
        outcome = store.outcome(document, base, rendered)
        if request.outputs:
            outcome = store.delivery(document, record).carry_out(outcome)
        return replace(outcome, contents=contents_of(document, options)) if request.gathers else outcome


def make_document(
    job: Job, request: Request, tools: Tools, ask: Ask, store: Store, so_far: WorkSoFar | None = None
) -> Document:
    reading = (
        read(job, request, tools, ask, store, so_far or WorkSoFar())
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


def read(
    job: Job, request: Request, tools: Tools, ask: Ask, store: Store, so_far: WorkSoFar
) -> DocumentReading:
    source, tools = open_input(job.source, job.result, request.password, tools)
    numbers = request.pages.select(source.page_count)
    so_far.start(source.origin.sha256)
    known = store.reusable_pages(source, numbers, tools.provenance)
    known |= {page.page.number: page for page in so_far.pages}
    known |= corrected_pages(store) if request.is_second_look else {}
    ask(Progress(len(known), len(numbers)))
    for page in read_pages(source, [n for n in numbers if n not in known], tools.reader, request.models, ask):
        known[page.page.number] = page
        store.save_page(page, len(known))
        ask(Progress(len(known), len(numbers)))
    so_far.pages = pages = tuple(known[number] for number in numbers)
    if request.is_second_look and shapes_tree(store.edits()):
        tools = tools.with_rules()
    so_far.structure = structure = (
        so_far.structure
        or store.reusable_structure(pages, tools.provenance)
        or audited_structure(pages, source, tools)
    )
    reading = DocumentReading(source.origin, pages, structure, tools.provenance)
    if request.is_second_look:
        reading = around_corrections(reading, store, source, tools)
    store.save_reading(reading, source)
    return reading
