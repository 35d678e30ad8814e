"""Corrections to single blocks and nodes: text, kind, order, joins and captions."""

import secrets
from itertools import pairwise

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.assembly.correcting import is_running_text
from pageloom.document.assembly.retyping import moved_positions
from pageloom.document.model import edits
from pageloom.document.model.edits import Anchor, Change
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.reading import BESIDE_THE_TEXT, FURNITURE, VISUALS, Block, Kind
from pageloom.document.model.text import closed_up, plain
from pageloom.document.model.tree import Node

_ANSWERED_BY_TYPING = (
    FindingKind.FORMULA_AS_PICTURE,
    FindingKind.BROKEN_FORMULA,
    FindingKind.UNREADABLE_TEXT,
)
_STEPPED_OVER = VISUALS | BESIDE_THE_TEXT | {Kind.CAPTION, Kind.NOTE}


def anchor(assembled: AssembledDocument, block: str) -> Anchor:
    return edits.anchor_of(assembled.editable.as_read[block])


def text_of(assembled: AssembledDocument, block: Block) -> str:
    """As it is offered for editing."""
    return plain(closed_up(block.spans, assembled.editable.word_breaks))


def settle(assembled: AssembledDocument, finding: Finding) -> list[Change]:
    return [edits.Settle(finding, anchor(assembled, finding.block) if finding.block else None)]


def set_text(assembled: AssembledDocument, block: Block, text: str) -> list[Change]:
    if block.kind is not Kind.CODE:
        between = "\n" if "\n" in block.text else " "  # an address keeps its lines
        text = between.join(filter(None, map(str.strip, text.splitlines())))
    if text == text_of(assembled, block):
        return []
    answered = [
        f for f in assembled.document.findings if f.block == block.id and f.kind in _ANSWERED_BY_TYPING
    ]
    settled = [change for finding in answered for change in settle(assembled, finding)]
    return [edits.SetText(anchor(assembled, block.id), text_of(assembled, block), text), *settled]


def rename(assembled: AssembledDocument, node: Node, text: str) -> list[Change]:
    """Each block of a heading that was joined from several gets its own share of the text."""
    if text.strip() in ("", node.text):
        return []
    parts = [text_of(assembled, block) for block in node.blocks]
    ends = [len(" ".join(parts[: index + 1])) for index in range(len(parts))]
    cuts = pairwise([0, *moved_positions(" ".join(parts), text, ends)])
    return [
        c
        for b, (start, end) in zip(node.blocks, cuts, strict=True)
        for c in set_text(assembled, b, text[start:end])
    ]


def set_kind(assembled: AssembledDocument, node: Node, kind: Kind, level: int | None = None) -> list[Change]:
    if node.kind is kind and level in (None, node.level):
        return []
    return [edits.SetKind(tuple(anchor(assembled, block.id) for block in node.blocks), kind, level)]


def restore(assembled: AssembledDocument, node: Node) -> list[Change]:
    """Bring a running line, or something that was left out, into the body."""
    block, read = node.blocks[0], assembled.editable.as_read[node.id].kind
    kind = Kind.TABLE if block.table else Kind.FIGURE if block.picture else Kind.PARAGRAPH
    return set_kind(assembled, node, read if node.kind is Kind.LEFT_OUT and read not in FURNITURE else kind)


def divide(assembled: AssembledDocument, block: Block, text: str, offset: int) -> list[Change]:
    """`text` is the block's text after any correction that comes with the division."""
    if not (text[:offset].strip() and text[offset:].strip() and is_running_text(block)):
        return []
    return [edits.Divide(anchor(assembled, block.id), text, offset, new_block_id(block.page))]


def new_block_id(page: int) -> str:
    return f"p{page}-u{secrets.token_hex(4)}"


def _neighbours(assembled: AssembledDocument, node: Node, step: int) -> list[Node]:
    """The nodes after or before this one that stand on their own in the body, nearest first."""
    editable = assembled.editable
    index = editable.order.index(node.id)
    names = (
        editable.order[index + 1 : index + 200]
        if step > 0
        else editable.order[max(index - 200, 0) : index][::-1]
    )
    nodes = (assembled.node_of[n] for n in names if n not in editable.preceding and n not in editable.owners)
    return [each for each in nodes if each.kind not in FURNITURE]


def move(assembled: AssembledDocument, node: Node, step: int) -> list[Change]:
    """One place later in the reading order, or earlier. A caption moves with its figure or table."""
    node = assembled.node_of[assembled.editable.owners.get(node.id, node.id)]
    if node.kind in FURNITURE or not (neighbours := _neighbours(assembled, node, step)):
        return []
    return [edits.Move(anchor(assembled, node.id), anchor(assembled, neighbours[0].id), step > 0)]


def join_with_previous(assembled: AssembledDocument, node: Node) -> list[Change]:
    """To the text before it, past figures, tables and notes."""
    passed = _STEPPED_OVER - {node.kind}
    previous = next((each for each in _neighbours(assembled, node, -1) if each.kind not in passed), None)
    if previous is None or not (is_running_text(previous.blocks[-1]) and is_running_text(node.blocks[0])):
        return []
    return [edits.JoinText(anchor(assembled, previous.blocks[-1].id), anchor(assembled, node.id), True)]


def split(assembled: AssembledDocument, block: str) -> list[Change]:
    """Undo the join before the block or, for the first of a chain, the one after it."""
    editable = assembled.editable
    second = block if block in editable.preceding else editable.following.get(block)
    if second is None:
        return []
    pair = anchor(assembled, editable.preceding[second]), anchor(assembled, second)
    return [
        edits.JoinTables(*pair, False) if second in editable.table_joins else edits.JoinText(*pair, False)
    ]


def possible_owners(assembled: AssembledDocument, caption: Node) -> list[Node]:
    """The figures and tables on its page and the two beside it, nearest first."""
    own, editable = caption.blocks[0], assembled.editable
    near = [
        editable.blocks[b]
        for page in range(own.page - 1, own.page + 2)
        for b in editable.on_page.get(page, ())
    ]
    near.sort(key=lambda block: own.box.distance(block.box.moved(0, block.page - own.page)))
    return list(
        {assembled.node_of[b.id].id: assembled.node_of[b.id] for b in near if b.kind in VISUALS}.values()
    )


def attach(assembled: AssembledDocument, caption: Node, owner: Node | None) -> list[Change]:
    return [edits.Attach(anchor(assembled, caption.id), anchor(assembled, owner.id) if owner else None)]
