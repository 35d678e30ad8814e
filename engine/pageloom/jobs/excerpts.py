"""Some pages of a reading that the library holds whole."""

from dataclasses import replace

from pageloom.document.model.findings import Finding
from pageloom.document.model.provenance import DocumentReading
from pageloom.document.model.structure import Link
from pageloom.errors import InputError
from pageloom.jobs.page_ranges import PageRanges
from pageloom.messages import Code


def excerpt(reading: DocumentReading, ranges: PageRanges) -> DocumentReading:
    """It keeps the levels that the whole gave it, and nothing that leads to or quotes another page."""
    if ranges == PageRanges():
        return reading
    last = reading.page_numbers[-1]
    numbers = set(ranges.select(last))
    pages = tuple(page for page in reading.pages if page.page.number in numbers)
    if not pages:
        raise InputError(Code.NO_SUCH_PAGE(page=min(numbers), last=last))
    kept, whole = {block.id for page in pages for block in page.blocks}, reading.structure

    def within(links: tuple[Link, ...]) -> tuple[Link, ...]:
        return tuple(link for link in links if {link.source, link.target} <= kept)

    def is_about_these(finding: Finding) -> bool:
        may_quote_others = finding.other_answer or "heading" in finding.message.parameters
        return finding.page in numbers and not may_quote_others

    structure = replace(
        whole,
        relabels=tuple(each for each in whole.relabels if each.block in kept),
        heading_levels=tuple(each for each in whole.heading_levels if each.block in kept),
        list_levels=tuple(each for each in whole.list_levels if each.block in kept),
        text_joins=within(whole.text_joins),
        table_joins=tuple(join for join in whole.table_joins if {join.upper, join.lower} <= kept),
        attachments=within(whole.attachments),
        sections=within(whole.sections),
        footnotes=within(whole.footnotes),
        document_starts=tuple(p for p in whole.document_starts if min(numbers) < p <= max(numbers)),
        findings=tuple(filter(is_about_these, whole.findings)),
    )
    return replace(reading, origin=replace(reading.origin, page_count=last), pages=pages, structure=structure)
