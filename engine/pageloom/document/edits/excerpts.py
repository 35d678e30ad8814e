"""The sentence or the row in which something is in doubt."""

import re
from typing import NamedTuple

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.edits import blocks
from pageloom.document.edits.review import OF_STRUCTURE, has_other_reading, places_of
from pageloom.document.model.findings import Finding, FindingKind, Question
from pageloom.document.model.reading import Block
from pageloom.messages import Code

_SENTENCE = 110  # characters on either side
_SENTENCE_BREAK = re.compile(r"(?<=[^\W\d][^\W\d][.?!])\s+(?=[^\Wa-z\d])|(?<=[。？！])")
_BAR = " │ "


class Excerpt(NamedTuple):
    """Some words with the sentence or the row in which they stand."""

    before: str
    doubt: str
    after: str


def excerpts(assembled: AssembledDocument, finding: Finding) -> list[Excerpt]:
    """One for each place that is in doubt. A join has the end of one part and the start of the other."""
    if parts := joined_parts(assembled, finding):
        upper, lower = (
            _edge(assembled, block, at_end) for block, at_end in zip(parts, (True, False), strict=True)
        )
        return [Excerpt(upper, "", ""), Excerpt("", "", lower)]
    block = assembled.editable.blocks.get(finding.block or "")
    readings = finding.readings[:1] if has_other_reading(finding) else finding.readings
    if block is None or finding.kind in OF_STRUCTURE:
        return []
    if not block.table:
        text = blocks.text_of(assembled, block)
        return [
            _in_sentence(text, *place) for own in readings if own.strip() for place in places_of(own, text)
        ]
    found = []
    for row in block.table.rows():
        near = [cell for cell in row if cell.spans and (not finding.box or cell.box.share_in(finding.box))]
        for cell in (
            cell
            for cell in near
            if not readings or any(any(places_of(own, cell.text)) for own in readings if own.strip())
        ):
            before, after = (
                [c.text for c in row if c.spans and side * (c.column - cell.column) > 0] for side in (-1, 1)
            )
            found.append(Excerpt(_BAR.join([*before, ""]), cell.text, _BAR.join(["", *after])))
    return found if readings else []


def joined_parts(assembled: AssembledDocument, finding: Finding) -> tuple[Block, Block] | None:
    editable, name, answer = assembled.editable, finding.block or "", finding.other_answer
    pair: tuple[str | None, str | None] = None, None
    if finding.kind is FindingKind.UNCERTAIN_JOIN or finding.message.code is Code.COLUMNS_SHIFT:
        pair = editable.preceding.get(name), name
    elif answer and answer.question is Question.TABLE_ABOVE:
        pair = answer.block or editable.preceding.get(name), name
    elif answer and answer.question is Question.CONTINUATION:
        pair = name, answer.block or editable.following.get(name)
    upper, lower = (editable.blocks.get(each or "") for each in pair)
    return (upper, lower) if upper and lower else None


def _edge(assembled: AssembledDocument, block: Block, at_end: bool) -> str:
    if block.table:
        join = assembled.editable.table_joins.get(block.id)
        first = min(join.repeated_rows if join else 0, block.table.row_count - 1)
        return _BAR.join(
            c.text for c in block.table.visible_in(block.table.row_count - 1 if at_end else first)
        )
    text = blocks.text_of(assembled, block)
    own = _in_sentence(text, *((len(text) - 1, len(text)) if at_end else (0, 1)))
    return "".join(own)


def _in_sentence(text: str, start: int, end: int) -> Excerpt:
    before, after = _SENTENCE_BREAK.split(text[:start])[-1], _SENTENCE_BREAK.split(text[end:])[0]
    before = "…" + before[-_SENTENCE:] if len(before) > _SENTENCE else before
    return Excerpt(before, text[start:end], after[:_SENTENCE] + "…" * (len(after) > _SENTENCE))
