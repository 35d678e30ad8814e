"""What a workbook takes from a document. These values cross from the worker processes."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

from pageloom.document.model.amounts import amount_in
from pageloom.document.model.labels import CONTINUED, starts_caption
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Table
from pageloom.document.model.text import Spans, flat_text, squeeze
from pageloom.document.model.tree import Document, Node, Origin
from pageloom.document.values.dates import Calendar, CellDate, calendar_of, date_beside, dates_in
from pageloom.document.values.facts import Fact, facts_in_table, facts_in_text
from pageloom.document.values.numbers import CellNumber, Slot
from pageloom.document.values.reading import PartValues, ValueReader
from pageloom.document.values.tables import Doubt, total_rows
from pageloom.document.values.wording import NAMING_LABEL, UNIT_LINE
from pageloom.enrichment.chunks import sections
from pageloom.export_options import DECIMAL_MARKS, ExportOptions

_MOST_NAMING = 6  # facts above a table
_LONGEST_NAMING = 80  # characters of such a fact
_LONGEST_UNIT = 140  # characters
_UNIT_REACH = 3  # blocks before a table, among which its unit line may stand

Value = CellNumber | CellDate | Doubt  # of a cell that is more than its text


class LabelledValue(NamedTuple):
    label: str
    text: str
    value: Value | None
    page: int
    section: str
    is_in_table: bool


@dataclass(frozen=True)
class SheetTable:
    table: Table
    values: dict[Slot, Value]
    total_rows: set[int]
    caption: str
    section: str
    unit: str
    naming: tuple[LabelledValue, ...]  # which account, period or invoice it is of
    notes: tuple[Spans, ...]
    pages: tuple[int, int]  # the first and the last
    is_of_facts: bool  # it only sets labels beside their values

    @property
    def title(self) -> str:
        return " ".join((self.caption or self.section).split())


@dataclass(frozen=True)
class Part:
    """One of the documents in a file."""

    pages: tuple[int, int]
    tables: list[SheetTable]
    facts: list[LabelledValue]


@dataclass(frozen=True)
class Contents:
    origin: Origin
    parts: list[Part]
    unread_pages: list[int]

    @property
    def tables(self) -> list[SheetTable]:
        return [table for part in self.parts for table in part.tables]

    @property
    def is_empty(self) -> bool:
        return not self.tables and not any(fact.text for part in self.parts for fact in part.facts)


def contents_of(document: Document, options: ExportOptions) -> Contents:
    titles = {
        node.id: section.titles[-1]
        for section in sections(document.body).walk()
        if section.path
        for node in section.contents
    }
    parts = ValueReader().read(document, DECIMAL_MARKS[options.decimal_mark])
    unread = sorted({node.blocks[0].page for node in document.walk() if node.kind is Kind.UNREAD})
    return Contents(document.origin, [_part(part, document.furniture, titles) for part in parts], unread)


def _part(part: PartValues, furniture: Sequence[Node], titles: dict[str, str]) -> Part:
    pages = [block.page for node in part.nodes for block in node.blocks]
    first, last = min(pages), max(pages)
    margins = [
        n for n in furniture if n.kind in (Kind.HEADER, Kind.FOOTER) and first <= n.blocks[0].page <= last
    ]
    calendar = calendar_of([*part.nodes, *margins], part.point)
    own: dict[str, list[LabelledValue]] = {}
    for node in part.nodes:
        typed = part.tables.get(node.id)
        facts = facts_in_table(typed, node.id) if typed else part.facts.get(node.id, ())
        own[node.id] = [
            _labelled(f, part.point, calendar, titles.get(node.id, ""), bool(typed)) for f in facts
        ]
    running = (_labelled(f, part.point, calendar, "", False) for node in margins for f in facts_in_text(node))
    stated = [fact for facts in own.values() for fact in facts]
    known = {(fact.label, fact.text) for fact in stated}
    stated += {
        (f.label, f.text): f for f in reversed([*running]) if _is_naming(f) and f[:2] not in known
    }.values()
    tables = _tables(part, own, [fact for fact in stated if _is_naming(fact)], calendar, titles)
    return Part((first, last), list(tables), stated)


def _labelled(
    fact: Fact, point: str | None, calendar: Calendar, section: str, is_in_table: bool
) -> LabelledValue:
    value = fact.as_number(point) or fact.doubt(point) or date_beside(fact.label, fact.value, calendar)
    return LabelledValue(fact.label, fact.value, value, fact.page, section, is_in_table)


def _is_naming(fact: LabelledValue) -> bool:
    return (
        NAMING_LABEL.search(fact.label) is not None
        and not isinstance(fact.value, CellNumber | Doubt)
        and not ((amount := amount_in(fact.text)) and (amount.has_cents or amount.is_share))
        and bool(fact.text.strip("█ "))
        and "\n" not in fact.text
        and len(fact.label + fact.text) <= _LONGEST_NAMING
    )


def _tables(
    part: PartValues,
    own: dict[str, list[LabelledValue]],
    naming: list[LabelledValue],
    calendar: Calendar,
    titles: dict[str, str],
) -> Iterator[SheetTable]:
    latest: dict[str, LabelledValue] = {}  # by label: one statement may go through several accounts
    for index, node in enumerate(part.nodes):
        if typed := part.tables.get(node.id):
            table, pages = typed.table, (node.blocks[0].page, node.blocks[-1].page)
            ahead = {
                squeeze(f.label): f for f in reversed(naming) if f.page == pages[0] and f not in own[node.id]
            }
            above = latest | {key: fact for key, fact in reversed(ahead.items()) if key not in latest}
            unit = _unit_line(node, part.nodes[max(index - _UNIT_REACH, 0) : index])
            captions = [c for c in node.children if c.kind is Kind.CAPTION and flat_text(c.spans) != unit]
            named = [c for c in captions if not CONTINUED.search(c.text)] or captions
            yield SheetTable(
                table,
                dates_in(table, calendar) | typed.numbers | typed.doubts,
                total_rows(table),
                " ".join(flat_text(child.spans) for child in named),
                titles.get(node.id, ""),
                unit,
                tuple(above.values())[:_MOST_NAMING],
                tuple(
                    c.spans
                    for c in node.children
                    if c.kind is not Kind.CAPTION and flat_text(c.spans) != unit
                ),
                pages,
                is_of_facts=table.column_count == 2 and len(own[node.id]) == table.row_count,
            )
        latest |= {squeeze(fact.label): fact for fact in own[node.id] if _is_naming(fact)}


def _unit_line(node: Node, before: Sequence[Node]) -> str:
    """Such as "In thousands of euros". A caption that also names the table is none."""
    near = []
    for other in reversed(before):
        if other.table or other.blocks[0].page != node.blocks[0].page:
            break
        near.append(other)
    texts = (flat_text(other.spans) for other in (*node.children, *near) if not starts_caption(other.text))
    return next((text for text in texts if len(text) <= _LONGEST_UNIT and UNIT_LINE.search(text)), "")
