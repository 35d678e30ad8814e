"""Findings for the amounts that a workbook has to leave as text.

They follow from the corrected tree and are never stored, so they always match the workbook's marked cells.
"""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

from pageloom.document.model.edits import Edit, SetDecimalMark, Settle
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import Box, union
from pageloom.document.model.tree import Document
from pageloom.document.values.reading import PartValues, ValueReader
from pageloom.document.values.tables import Doubt
from pageloom.export_options import DECIMAL_MARKS, ExportOptions
from pageloom.messages import Code, Message

_MOST_LISTED = 8  # texts in a finding


class _Place(NamedTuple):
    doubt: Doubt
    text: str
    page: int
    block: str
    box: Box
    column: int = 0


def explanation(doubt: Doubt) -> Message:
    return {
        Doubt.DECIMAL_MARK: Code.DECIMAL_MARK_OPEN,
        Doubt.SIDE: Code.SIDE_OPEN,
        Doubt.DATE: Code.DATE_OR_NUMBER,
        Doubt.FORM: Code.NOT_ONE_NUMBER,
    }[doubt]()


def options_for(edits: Sequence[Edit], options: ExportOptions) -> ExportOptions:
    """The decimal mark that the user gave for this document goes before the one for any."""
    marks = [change.mark for edit in edits for change in edit.changes if isinstance(change, SetDecimalMark)]
    return replace(options, decimal_mark=marks[-1]) if marks else options


def with_amount_findings(
    document: Document, options: ExportOptions, edits: Sequence[Edit] = (), reader: ValueReader | None = None
) -> Document:
    """In place of any that it had."""
    answer = DECIMAL_MARKS[options_for(edits, options).decimal_mark]
    places = [place for part in (reader or ValueReader()).read(document, answer) for place in _places(part)]
    groups: dict[object, list[_Place]] = defaultdict(list)
    for place in places:  # one answer settles the decimal mark of the whole file
        groups[place.doubt is Doubt.DECIMAL_MARK or (place.doubt, place.block, place.column)].append(place)
    seen = {_gist(c.finding) for edit in edits for c in edit.changes if isinstance(c, Settle)}
    own = [finding for finding in map(_finding, groups.values()) if _gist(finding) not in seen]
    others = [finding for finding in document.findings if finding.kind is not FindingKind.AMOUNT_AS_TEXT]
    return replace(document, findings=tuple(sorted(others + own, key=lambda finding: finding.page or 0)))


def _places(part: PartValues) -> Iterator[_Place]:
    for typed in part.tables.values():
        for cell in typed.table.cells if typed.doubts else ():
            if doubt := typed.doubts.get(slot := (cell.row, cell.column)):
                yield _Place(doubt, cell.text, cell.page, typed.blocks[slot], cell.box, cell.column)
    taken_in = {name for typed in part.tables.values() for name in typed.taken_in}
    for fact in (fact for name, facts in part.facts.items() if name not in taken_in for fact in facts):
        if fact.doubt(part.point) is Doubt.DECIMAL_MARK:
            yield _Place(Doubt.DECIMAL_MARK, fact.value, fact.page, fact.block, fact.box)


def _finding(places: list[_Place]) -> Finding:
    first = places[0]
    texts = tuple(dict.fromkeys(place.text for place in places))[:_MOST_LISTED]
    box = union(place.box for place in places if (place.block, place.column) == (first.block, first.column))
    return Finding(
        FindingKind.AMOUNT_AS_TEXT, explanation(first.doubt), first.page, first.block, texts, box=box
    )


def _gist(finding: Finding) -> tuple[object, ...]:
    """What stays the same when its page is read again."""
    return finding.message.code, finding.page, finding.readings
