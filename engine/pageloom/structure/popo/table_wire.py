"""Popo's table subtask, which is text only: the rows on the two sides of a page break."""

import re
from collections.abc import Iterable

from pageloom.document.model.table import Cell, Table
from pageloom.messages import Code
from pageloom.structure.popo.wire import UnusableReplyError, cleaned

_MOST_ROWS = 5
_LONGEST_CELL = 300
_PROMPT = """
## Table 1 (Previous Page - Last Table)

**Caption:** :""
**Last Row(s) Data:**
{upper!r}

---

## Table 2 (Current Page - First Table)

**Caption:** :""
**First Data Row(s):**
{lower!r}
"""
# Which of these forms the published weights learnt is not known, so all are allowed.
GRAMMAR = r"""root ::= (list | "[" list "]" | judged | marked) "\n"?
judged ::= "[" gap "{" gap quote "judg" "e"? "ment" quote ":" gap list gap "}" gap "]"
gap ::= [ \n]{0,12}
quote ::= ["']?
list ::= "[" cells? "]"
cells ::= [01] ("," " "? [01])*
marked ::= "<|src_id|>" [0-9]+ "<|tgt_id|>" [0-9]+ "<|merge|>" [a-zA-Z0-9]+ ("<|cell_list|>" cells?)?"""


def prompt(upper: Table, lower: Table, repeated_rows: int) -> str:
    above = _rows_at_the_edge(upper, reversed(range(upper.row_count)))[::-1]
    below = _rows_at_the_edge(lower, range(repeated_rows, lower.row_count))
    return _PROMPT.format(
        upper=[[_spans_of(cell) + cleaned(cell.text)[-_LONGEST_CELL:] for cell in row] for row in above],
        lower=[[_spans_of(cell) + cleaned(cell.text)[:_LONGEST_CELL] for cell in row] for row in below],
    )


def _rows_at_the_edge(table: Table, inwards: Iterable[int]) -> list[list[Cell]]:
    """One row, and more only while they are single cells across the table."""
    rows: list[list[Cell]] = []
    for number in inwards:
        rows.append(table.visible_in(number))
        if len(rows[-1]) > 1 or len(rows) == _MOST_ROWS:
            break
    return rows


def _spans_of(cell: Cell) -> str:
    extents = [
        f"{name}={count}"
        for name, count in (("rowspan", cell.row_span), ("colspan", cell.column_span))
        if count > 1
    ]
    return ",".join(extents) + ", " if extents else ""


def parse(reply: str) -> list[bool] | None:
    """None for different tables; otherwise whether each cell at the break is cut, as far as it says."""
    if marked := re.search(r"<\|merge\|>\s*(\w+)(?:\s*<\|cell_list\|>([01, ]*))?", reply):
        merged = marked[1].lower() in ("1", "true", "yes")
        return [digit == "1" for digit in re.findall("[01]", marked[2] or "")] if merged else None
    if judged := re.search(r"""judge?ment["']?\s*:\s*\[([01,\s]*)\]""", reply):
        return [digit == "1" for digit in re.findall("[01]", judged[1])]
    if re.search(r"\[\s*\[[01,\s]+\]\s*\][^\[\]]*\Z", reply):
        return []
    last = re.search(r"\[([01,\s]*)\][^\[\]]*\Z", reply)
    if last is None:
        raise UnusableReplyError(Code.REPLY_MALFORMED())
    return [digit == "1" for digit in re.findall("[01]", last[1])] or None
