"""The models' work on a document that the user already has. What they have corrected stands."""

from collections.abc import Sequence

from pageloom.document.assembly.assemble import Assembler
from pageloom.document.model import edits
from pageloom.document.model.edits import Edit, anchors_in, page_of
from pageloom.document.model.provenance import DocumentReading
from pageloom.document.model.reading import PageReading
from pageloom.jobs.store import Store
from pageloom.jobs.tools import Tools, audited_structure
from pageloom.sources.source import Source

_OF_CONTENT = (
    edits.SetText,
    edits.SetCell,
    edits.SetEmphasis,
    edits.SetForm,
    edits.SetDecimalMark,
    edits.Settle,
)


def corrected_pages(store: Store) -> dict[int, PageReading]:
    """As they were read when the user worked on them."""
    changes = [change for edit in store.edits() for change in edit.changes]
    numbers = {*map(page_of, changes), *(anchor.page for change in changes for anchor in anchors_in(change))}
    pages = store.kept_reading().pages if changes else ()
    return {page.page.number: page for page in pages if page.page.number in numbers}


def shapes_tree(history: Sequence[Edit]) -> bool:
    """Such a correction builds on the levels and joins around it, so those may not be decided anew."""
    return any(not isinstance(change, _OF_CONTENT) for edit in history for change in edit.changes)


def around_corrections(
    reading: DocumentReading, store: Store, source: Source, tools: Tools
) -> DocumentReading:
    """Makes way for those made while the models worked. If one still would not apply, nothing changes."""
    corrected, history = corrected_pages(store), store.edits()
    if not history:
        return reading
    pages = tuple(corrected.get(page.page.number, page) for page in reading.pages)
    ruled = tools.with_rules()
    if pages != reading.pages or (shapes_tree(history) and reading.provenance != ruled.provenance):
        structure = audited_structure(pages, source, ruled)
        reading = DocumentReading(reading.origin, pages, structure, ruled.provenance)
    kept = store.kept_reading()
    return reading if _misfits(reading, history) <= _misfits(kept, history) else kept


def _misfits(reading: DocumentReading, history: Sequence[Edit]) -> set[int]:
    return set(Assembler(reading.origin, reading.pages, reading.structure).assembled(history).misfits)
