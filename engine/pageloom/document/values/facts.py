"""What a document states with a label: its number, its period, its total."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from pageloom.document.model.amounts import Amount, amount_in
from pageloom.document.model.dates import dates_within
from pageloom.document.model.geometry import Box
from pageloom.document.model.labels import IDENTIFIER
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Cell
from pageloom.document.model.text import flat_text
from pageloom.document.model.tree import Node, Pair
from pageloom.document.values.numbers import CellNumber, is_in_dollars_or_the_like
from pageloom.document.values.tables import Doubt, TypedTable, total_rows
from pageloom.document.values.wording import DATE_LABEL, MONEY_LABEL, NAMING_LABEL, UNTIL, is_total

_LABELLED = re.compile(
    r"(?P<label>[^\W\d_][^\d:：#]{1,30}?)(?:\s*[:：]\s*|(?<=\b(?i:no|nr)\.)\s*|\s+(?=[#№]))"
    r"(?P<value>[^:：]{1,60})"
)
_PHRASE_END = re.compile(r"\n|\s[·|•]\s|, (?=[^\W\d][^\d,]{1,20}(?::|\b(?i:no|nr)\.))")
_HINT = re.compile(r"[\d:：#№]|\.(?<=[nN][oOrR]\.)")  # one of which every naming phrase has
_TWO_NUMBERS = re.compile(r"\d\D+\d")
_MAY_NAME = (Kind.PARAGRAPH, Kind.HEADING, Kind.ASIDE, Kind.CAPTION, Kind.HEADER, Kind.FOOTER)
_LONGEST_TEXT = 250  # characters
_MOST_WORDS = 4  # before a period
_LONGEST_LABEL = 50  # characters
_MOST_ROWS = 12  # of a table of labels and values


class Fact(NamedTuple):
    label: str
    value: str
    page: int
    block: str
    box: Box
    number: CellNumber | None = None  # as its table has it

    @property
    def amount(self) -> Amount | None:
        """No column tells it from an invoice's number, so only its currency or its label can."""
        amount = amount_in(self.value)
        if not (amount and amount.readings):
            return None
        is_named = is_total(self.label) or MONEY_LABEL.search(self.label)
        has_fraction = amount.has_cents or amount.is_grouped or amount.is_ambiguous
        return amount if amount.is_money or (is_named and has_fraction) else None

    def as_number(self, point: str | None) -> CellNumber | None:
        if self.number or not (amount := self.amount) or amount.side:
            return self.number
        number = amount.read_with(point or ("." if is_in_dollars_or_the_like(amount) else None))
        return CellNumber(amount, number) if number else None

    def doubt(self, point: str | None) -> Doubt | None:
        """Why it stays text although it is an amount."""
        if not (amount := self.amount) or self.as_number(point):
            return None
        return Doubt.SIDE if amount.side else Doubt.DECIMAL_MARK


def facts_in_text(node: Node) -> list[Fact]:
    """Its pair, or else those of its phrases that name the document, as a title or a letterhead may."""
    block = node.blocks[0]
    if node.kind not in _MAY_NAME:
        return []
    if pair := node.pair:
        is_cut = bool(dates_within(pair.label))  # a period that was taken for a label and its value
        pairs = [(is_cut and _period(node.text)) or pair]
    else:
        text = node.text
        may_name = len(text) < _LONGEST_TEXT and _HINT.search(text)
        phrases = _PHRASE_END.split(flat_text(node.spans)) if may_name else []
        pairs = list(filter(None, map(_naming_pair, phrases)))
    return [Fact(*each, block.page, block.id, block.box) for each in pairs]


def _naming_pair(phrase: str) -> Pair | None:
    if found := _LABELLED.fullmatch(phrase):
        label, value = found["label"].strip(), found["value"].lstrip("#№ ")
        is_wanted = NAMING_LABEL.search(label) or DATE_LABEL.search(label) or is_total(label)
        return Pair(label, value) if is_wanted and value.strip("_.… ") else None
    if (found := IDENTIFIER.fullmatch(phrase)) and found["value"]:
        return Pair(phrase[: found.start("value")].strip(), found["value"])
    return _period(phrase)


def _period(text: str) -> Pair | None:
    """Of text that is two dates with "to" or the like between them, after a few words at most."""
    dates = dates_within(text) if len(text) < _LONGEST_TEXT and _TWO_NUMBERS.search(text) else []
    if (
        len(dates) != 2
        or text[dates[1][1] :].strip(" .")
        or not UNTIL.fullmatch(text, dates[0][1], dates[1][0])
    ):
        return None
    words = text[: dates[0][0]].split()
    is_named = not words or (len(words) <= _MOST_WORDS and NAMING_LABEL.search(text))
    return (
        Pair(" ".join(words).rstrip(":") or "Period", text[dates[0][0] : dates[1][1]]) if is_named else None
    )


def facts_in_table(typed: TypedTable, block: str) -> Iterator[Fact]:
    """Labels beside or above their values, and totals."""
    table = typed.table
    rows = table.rows()
    filled = [[cell for cell in row if cell.spans] for row in rows]
    pairs: list[tuple[Cell, Cell]]
    if table.column_count == 2 and table.row_count <= _MOST_ROWS:
        body = filled[table.header_rows :]
        is_list = table.header_rows and all(cell.spans for cell in rows[0]) and not _is_label(rows[0][0])
        pairs = [(row[0], row[1]) for row in filled if len(row) == 2] if not is_list else _totals(body, typed)
    elif (table.header_rows, table.row_count) == (1, 2) and any(map(_is_label, rows[0])):
        heads = {cell.column: cell for cell in filled[0]}
        pairs = [(heads[cell.column], cell) for cell in filled[1] if cell.column in heads]
    else:
        pairs = _totals(filled, typed)
    for label, cell in pairs:
        name = " ".join(flat_text(label.spans).split()).rstrip(":： ")
        if len(name) <= _LONGEST_LABEL and any(map(str.isalpha, name)):
            fact = Fact(name, flat_text(cell.spans), cell.page, block, cell.box)
            is_sum = fact.amount or is_total(name)
            yield fact._replace(number=typed.numbers.get((cell.row, cell.column)) if is_sum else None)


def _totals(rows: list[list[Cell]], typed: TypedTable) -> list[tuple[Cell, Cell]]:
    """Of a row with several amounts, none is the total."""
    totals = total_rows(typed.table)
    return [(row[0], row[1]) for row in rows if len(row) == 2 and row[0].row in totals]


def _is_label(cell: Cell) -> bool:
    """Of one of the document's facts, and so no head of a list."""
    return cell.text.endswith((":", "：")) or (
        NAMING_LABEL.search(cell.text) is not None and len(cell.text.split()) > 1
    )
