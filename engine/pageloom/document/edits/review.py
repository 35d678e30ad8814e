"""The order in which findings are reviewed, and what accepting the other reading does."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import Enum, auto

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.edits import blocks, tables
from pageloom.document.model.edits import Change, JoinText
from pageloom.document.model.findings import Finding, FindingKind, Question
from pageloom.document.model.geometry import WHOLE_PAGE, Box, union
from pageloom.document.model.reading import FURNITURE, Kind
from pageloom.document.model.table import Cell
from pageloom.document.model.text import CJK, DIGITS
from pageloom.export_options import DECIMAL_MARKS
from pageloom.messages import Code

_TWO_READINGS = (FindingKind.READERS_DISAGREE, FindingKind.TEXT_RESTORED, FindingKind.UNSUPPORTED_TEXT)
OF_STRUCTURE = (FindingKind.STRUCTURERS_DISAGREE, FindingKind.EDIT_NOT_APPLIED)
_LOSSES = (
    FindingKind.EDIT_NOT_APPLIED,
    FindingKind.PAGE_FAILED,
    FindingKind.UNREADABLE_TEXT,
    FindingKind.TEXT_MISSING,
)
_MISSED_TABLES = (
    Code.ALIGNED_FIGURES,
    Code.RULED_LIKE_TABLE,
    Code.FIGURE_OF_TEXT,
    Code.PAIRS_UNSURE,
    Code.CROSSES_GUTTER,
)
_UNREAD_PRINT = (Code.PRINT_UNREAD, Code.WORDS_MISSING, Code.WORDS_ADDED, Code.TEXT_AS_PICTURE)
_CONTEXT = 30  # characters on either side
_OPEN_DIGITS = re.compile(r"([0-9]+)([.,])([0-9]{3})")


@dataclass(frozen=True)
class Occurrence:
    """A place where the reading in question stands, and the changes that put the other one there."""

    context: str
    box: Box
    changes: list[Change]


def concerns_number(finding: Finding) -> bool:
    if finding.kind in OF_STRUCTURE:
        return False
    numbers = [DIGITS.findall(reading) for reading in finding.readings]
    return numbers[0] != numbers[1] if has_other_reading(finding) else any(numbers)


def in_review_order(findings: tuple[Finding, ...]) -> list[Finding]:
    """Numbers first, then what may be lost, then the rest; each by page."""
    return sorted(findings, key=lambda f: (not concerns_number(f), f.kind not in _LOSSES, f.page or 0))


def has_other_reading(finding: Finding) -> bool:
    return finding.kind in _TWO_READINGS and len(finding.readings) == 2


def asks_for_decimal_mark(finding: Finding) -> bool:
    return finding.message.code is Code.DECIMAL_MARK_OPEN


def meanings(finding: Finding) -> dict[str, Decimal]:
    """For one that asks for the decimal mark: the size of its first amount with each, by the mark's name."""
    whole, mark, rest = next(_OPEN_DIGITS.finditer(finding.readings[0])).groups()
    return {
        name: Decimal(f"{whole}.{rest}" if own == mark else whole + rest)
        for name, own in DECIMAL_MARKS.items()
        if own
    }


def occurrences(assembled: AssembledDocument, finding: Finding) -> list[Occurrence]:
    """With more than one, only the user can tell which is meant."""
    block = assembled.editable.blocks.get(finding.block or "")
    if block is None or not finding.readings or not finding.readings[0].strip():
        return []
    other = finding.readings[1] if has_other_reading(finding) else finding.readings[0]
    places: list[tuple[Cell | None, str]] = (
        [(cell, tables.cell_text(assembled, cell)) for cell in block.table.cells]
        if block.table
        else [(None, blocks.text_of(assembled, block))]
    )
    found = []
    for cell, text in places:
        for start, end in places_of(finding.readings[0], text):
            new = text[:start] + other + (text[end:] if other else text[end:].lstrip())
            changes = (
                tables.set_cell(assembled, [(block, cell)], new)
                if cell
                else blocks.set_text(assembled, block, new)
            )
            context = (
                f"{text[max(start - _CONTEXT, 0) : start]}[{text[start:end]}]{text[end : end + _CONTEXT]}"
            )
            if cell and block.table:
                context = f"{block.table.visible_in(cell.row)[0].text[:_CONTEXT]}: {context}"
            found.append(Occurrence(context, cell.box if cell else block.box, changes))
    return found


def retype_cell(assembled: AssembledDocument, cell: tables.TracedCell, text: str) -> list[Change]:
    """Also settles each doubt about words that stand in this cell alone."""
    names, changes = {block.id for block, _ in cell.sources}, tables.set_cell(assembled, cell.sources, text)
    boxes = [own.box for _, own in cell.sources]
    for finding in assembled.document.findings if changes else ():
        if finding.block in names and finding.kind in (
            FindingKind.LOW_CONFIDENCE,
            FindingKind.READERS_DISAGREE,
        ):
            readings = finding.readings[:1] if has_other_reading(finding) else finding.readings
            places = [
                each.box
                for own in readings
                for each in occurrences(assembled, replace(finding, readings=(own,)))
            ]
            changes += blocks.settle(assembled, finding) * (
                bool(places) and all(box in boxes for box in places)
            )
    return changes


def other_structure(assembled: AssembledDocument, finding: Finding) -> list[Change]:
    """The changes that undo a doubtful join, or put the rules' answer in place of the model's."""
    editable, name, answer = assembled.editable, finding.block or "", finding.other_answer
    if finding.kind is FindingKind.UNCERTAIN_JOIN and name in editable.preceding:
        return blocks.split(assembled, name)
    if (
        answer is None
        or name not in editable.blocks
        or (answer.block and answer.block not in editable.blocks)
    ):
        return []
    node, other = assembled.node_of[name], assembled.node_of.get(answer.block or "")
    match answer.question:
        case Question.IS_HEADING:
            return blocks.set_kind(assembled, node, Kind.PARAGRAPH)
        case Question.PARENT:
            return blocks.set_kind(assembled, node, Kind.HEADING, (other.level or 1) + 1 if other else 1)
        case Question.OWNER:
            return blocks.attach(assembled, node, other)
        case Question.CONTINUATION if answer.block:
            return [JoinText(blocks.anchor(assembled, name), blocks.anchor(assembled, answer.block), True)]
        case Question.CONTINUATION if name in editable.following:
            return blocks.split(assembled, editable.following[name])
        case Question.TABLE_ABOVE if answer.block and other and other.table and node.table:
            at = tables.TableBreak(editable.blocks[answer.block], editable.blocks[name], None)
            return tables.join(assembled, at, None, answer.cut_columns)
        case Question.TABLE_ABOVE if name in editable.table_joins:
            return blocks.split(assembled, name)
    return []


def area_of(assembled: AssembledDocument, finding: Finding) -> Box:
    """The smallest part of the page that is known to show what is in doubt."""
    block = assembled.editable.blocks.get(finding.block or "")
    if finding.box or block is None:
        return finding.box or WHOLE_PAGE
    wanted = finding.readings[0] if finding.readings else ""
    lines = [box for box, text in block.scanned_lines if wanted and any(places_of(wanted, text))]
    places = [each.box for each in occurrences(assembled, finding)] if block.table else lines
    return places[0] if len(places) == 1 else block.box


def places_of(reading: str, text: str) -> Iterator[tuple[int, int]]:
    """As a whole: "12" is not found in "120" or "3.12"."""
    for found in re.finditer(r"\s*".join(map(re.escape, reading.split())), text):
        before, after = (
            text[max(found.start() - 2, 0) : found.start()][::-1],
            text[found.end() : found.end() + 2],
        )
        if not (_runs_into(found[0][0], before) or _runs_into(found[0][-1], after)):
            yield found.span()


def _runs_into(edge: str, beyond: str) -> bool:
    if edge.isdigit():
        return re.match(r"[.,]?\d", beyond) is not None
    return edge.isalpha() and beyond[:1].isalpha() and not CJK.search(edge + beyond[:1])


class Tool(Enum):
    """What mends a finding, where that is not a choice of readings."""

    REPAIR_TABLE = auto()
    MAKE_TABLE = auto()
    READ_AGAIN = auto()
    RESTORE = auto()
    ON_THE_PAGE = auto()


def tool_for(assembled: AssembledDocument, finding: Finding) -> tuple[Tool, Box]:
    """With the part of the page to use it on."""
    block, area, code = (
        assembled.editable.blocks.get(finding.block or ""),
        area_of(assembled, finding),
        finding.message.code,
    )
    if block and code in (Code.NAMES_OUTSIDE_TABLE, Code.VALUE_OUTSIDE_TABLE):
        return Tool.MAKE_TABLE, union([block.box, area])
    if block and block.kind in FURNITURE and code is Code.MARGIN_LEFT_OUT:
        return Tool.RESTORE, area
    if code in _UNREAD_PRINT and finding.page and assembled.document.origin.has_pages:
        return Tool.READ_AGAIN, area
    if block and block.kind is Kind.TABLE:
        return Tool.REPAIR_TABLE, area
    return Tool.MAKE_TABLE if code in _MISSED_TABLES and finding.page else Tool.ON_THE_PAGE, area
