"""The audit of one page's reading. It runs in the worker that read the page."""

from collections.abc import Iterator
from dataclasses import replace

from pageloom.audit.arithmetic.checking import borne_out
from pageloom.audit.coverage import ink_findings, word_findings
from pageloom.audit.order import order_findings
from pageloom.audit.printed import PrintedPage
from pageloom.audit.table_geometry import table_findings
from pageloom.audit.text_geometry import text_findings
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import PageReading
from pageloom.errors import message_of
from pageloom.messages import Code
from pageloom.sources.page import PageView


def audit_page(reading: PageReading, view: PageView) -> PageReading:
    """With its findings added. The view must be turned as the reading's page is."""
    standing = reading.findings
    try:
        standing = tuple(_unless_borne_out(reading))
        page = PrintedPage(view, reading)
        found = [
            *word_findings(page),
            *ink_findings(page),
            *text_findings(page),
            *table_findings(page),
            *order_findings(page),
        ]
    except Exception as error:  # the reading is still worth having, but must not pass as checked
        message = Code.PAGE_UNCHECKED(cause=message_of(error))
        found = [Finding(FindingKind.TEXT_MISSING, message, reading.page.number)]
    return replace(reading, findings=(*standing, *found))


def _unless_borne_out(reading: PageReading) -> Iterator[Finding]:
    """A number that adds up was read rightly, however faint it is."""
    tables = {block.id: block for block in reading.blocks if block.table}
    for finding in reading.findings:
        if finding.message.code is Code.OCR_UNSURE and finding.block in tables:
            sound = borne_out(tables[finding.block])
            readings = tuple(text for text in finding.readings if text not in sound)
            yield from [replace(finding, readings=readings)] * bool(readings)
        else:
            yield finding
