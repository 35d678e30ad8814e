"""Corrections to single blocks and nodes: text, kind, order, joins and captions."""

import secrets
from itertools import pairwise

from pageloom.document import edits
from pageloom.document.assemble import Proof
from pageloom.document.correcting import is_running_text
from pageloom.document.edits import Anchor, Change
from pageloom.document.findings import Doubt, Finding
from pageloom.document.reading import FURNITURE, VISUALS, Block, Kind
from pageloom.document.retyping import moved_positions
from pageloom.document.text import closed_up, plain
from pageloom.document.tree import Node

_ANSWERED_BY_TYPING = (Doubt.FORMULA_AS_PICTURE, Doubt.BROKEN_FORMULA, Doubt.UNREADABLE_TEXT)
_STEPPED_OVER = VISUALS | {Kind.CAPTION, Kind.NOTE, Kind.FOOTNOTE, Kind.ASIDE}


def anchor(proof: Proof, block: str) -> Anchor:
    return edits.anchor_of(proof.galley.as_read[block])


def text_of(proof: Proof, block: Block) -> str:
    """As it is offered for editing."""
    return plain(closed_up(block.spans, proof.galley.word_breaks))


def settle(proof: Proof, finding: Finding) -> list[Change]:
    return [edits.Settle(finding, anchor(proof, finding.block) if finding.block else None)]


def set_text(proof: Proof, block: Block, text: str) -> list[Change]:
    if block.kind is not Kind.CODE:
        text = " ".join(filter(None, map(str.strip, text.splitlines())))
    if text == text_of(proof, block):
        return []
    answered = [f for f in proof.document.findings if f.block == block.id and f.kind in _ANSWERED_BY_TYPING]
    settled = [change for finding in answered for change in settle(proof, finding)]
    return [edits.SetText(anchor(proof, block.id), text_of(proof, block), text), *settled]


def rename(proof: Proof, node: Node, text: str) -> list[Change]:
    """Each block of a heading that was joined from several gets its own share of the text."""
    if text.strip() in ("", node.text):
        return []
    parts = [text_of(proof, block) for block in node.blocks]
    ends = [len(" ".join(parts[: index + 1])) for index in range(len(parts))]
    cuts = pairwise([0, *moved_positions(" ".join(parts), text, ends)])
    return [
        c
        for b, (start, end) in zip(node.blocks, cuts, strict=True)
        for c in set_text(proof, b, text[start:end])
    ]


def set_kind(proof: Proof, node: Node, kind: Kind, level: int | None = None) -> list[Change]:
    if node.kind is kind and level in (None, node.level):
        return []
    return [edits.SetKind(tuple(anchor(proof, block.id) for block in node.blocks), kind, level)]


def restore(proof: Proof, node: Node) -> list[Change]:
    """Bring a running line, or something that was left out, into the body."""
    block, read = node.blocks[0], proof.galley.as_read[node.id].kind
    kind = Kind.TABLE if block.table else Kind.FIGURE if block.picture else Kind.PARAGRAPH
    return set_kind(proof, node, read if node.kind is Kind.LEFT_OUT and read not in FURNITURE else kind)


def divide(proof: Proof, block: Block, text: str, offset: int) -> list[Change]:
    """`text` is the block's text after any correction that comes with the division."""
    if not (text[:offset].strip() and text[offset:].strip() and is_running_text(block)):
        return []
    return [edits.Divide(anchor(proof, block.id), text, offset, new_block_id(block.page))]


def new_block_id(page: int) -> str:
    return f"p{page}-u{secrets.token_hex(4)}"


def _neighbours(proof: Proof, node: Node, step: int) -> list[Node]:
    """The nodes after or before this one that stand on their own in the body, nearest first."""
    galley = proof.galley
    index = galley.order.index(node.id)
    names = (
        galley.order[index + 1 : index + 200] if step > 0 else galley.order[max(index - 200, 0) : index][::-1]
    )
    nodes = (proof.node_of[n] for n in names if n not in galley.preceding and n not in galley.owners)
    return [each for each in nodes if each.kind not in FURNITURE]


def move(proof: Proof, node: Node, step: int) -> list[Change]:
    """One place later in the reading order, or earlier. A caption moves with its figure or table."""
    node = proof.node_of[proof.galley.owners.get(node.id, node.id)]
    if node.kind in FURNITURE or not (neighbours := _neighbours(proof, node, step)):
        return []
    return [edits.Move(anchor(proof, node.id), anchor(proof, neighbours[0].id), step > 0)]


def join_with_previous(proof: Proof, node: Node) -> list[Change]:
    """To the text before it, past figures, tables and notes."""
    passed = _STEPPED_OVER - {node.kind}
    previous = next((each for each in _neighbours(proof, node, -1) if each.kind not in passed), None)
    if previous is None or not (is_running_text(previous.blocks[-1]) and is_running_text(node.blocks[0])):
        return []
    return [edits.JoinText(anchor(proof, previous.blocks[-1].id), anchor(proof, node.id), True)]


def split(proof: Proof, block: str) -> list[Change]:
    """Undo the join before the block or, for the first of a chain, the one after it."""
    galley = proof.galley
    second = block if block in galley.preceding else galley.following.get(block)
    if second is None:
        return []
    pair = anchor(proof, galley.preceding[second]), anchor(proof, second)
    return [edits.JoinTables(*pair, False) if second in galley.table_joins else edits.JoinText(*pair, False)]


def possible_owners(proof: Proof, caption: Node) -> list[Node]:
    """The figures and tables on its page and the two beside it, nearest first."""
    own, galley = caption.blocks[0], proof.galley
    near = [
        galley.blocks[b] for page in range(own.page - 1, own.page + 2) for b in galley.on_page.get(page, ())
    ]
    near.sort(key=lambda block: own.box.distance(block.box.moved(0, block.page - own.page)))
    return list({proof.node_of[b.id].id: proof.node_of[b.id] for b in near if b.kind in VISUALS}.values())


def attach(proof: Proof, caption: Node, owner: Node | None) -> list[Change]:
    return [edits.Attach(anchor(proof, caption.id), anchor(proof, owner.id) if owner else None)]
