"""Corrections to the heading tree."""

import re
from collections.abc import Mapping, Sequence

from pageloom.document.assembly.assemble import AssembledDocument
from pageloom.document.assembly.correcting import is_running_text
from pageloom.document.edits.blocks import anchor, set_kind
from pageloom.document.model import edits
from pageloom.document.model.edits import Change
from pageloom.document.model.numbering import number_of
from pageloom.document.model.reading import Kind
from pageloom.document.model.styles import reads_like_title, same_style, style_of
from pageloom.document.model.tree import Node

_OWN_NUMBERING = re.compile(
    r"[(\[#]?[^\W\d]{0,12}[-–#_. ]{0,2}\d{1,4}(?:[-./]\d{1,4})*(?: ?[:：.)\]–-])?(?!\d)"
)
DEEPEST = 9  # Word's last heading style

Levels = Mapping[str, int | None]  # by node id; None is plain text


def level_of(node: Node) -> int | None:
    return (node.level or 1) if node.kind is Kind.HEADING else None


def subheadings(heading: Node) -> list[Node]:
    return [node for node in heading.walk() if node.kind is Kind.HEADING][1:]


def set_levels(assembled: AssembledDocument, levels: Levels) -> list[Change]:
    return [
        change
        for name, level in levels.items()
        for change in set_kind(
            assembled, assembled.node_of[name], Kind.HEADING if level else Kind.PARAGRAPH, level
        )
    ]


def shifted(headings: Sequence[Node], step: int) -> Levels:
    return {node.id: min(max((node.level or 1) + step, 1), DEEPEST) for node in headings}


def drop(
    assembled: AssembledDocument, headings: Sequence[Node], parent: Node | None, row: int
) -> list[Change]:
    """Put the headings, with their sections, under `parent` and before its child number `row`."""
    inside = {node.id for heading in headings for node in subheadings(heading)}
    tops = [heading for heading in headings if heading.id not in inside]
    moving = inside | {heading.id for heading in tops}
    if parent and parent.id in moving:
        return []
    order = assembled.headings
    places = {node.id: index for index, node in enumerate(order)}
    siblings = [n for n in (parent.children if parent else assembled.document.body) if n.kind is Kind.HEADING]
    end = places[(subheadings(parent) or [parent])[-1].id] + 1 if parent else len(order)
    target = places[siblings[row].id] if 0 <= row < len(siblings) else end
    staying = [node for node in order if node.id not in moving]
    position = sum(places[node.id] < target for node in staying)
    before = anchor(assembled, staying[position].id) if position < len(staying) else None
    changes: list[Change] = []
    in_place = sorted(places[name] for name in moving) == list(range(position, position + len(moving)))
    # As deep as the next sibling, which would otherwise become a child.
    later = [node for node in siblings if places[node.id] >= target and node.id not in moving]
    level = (later[0].level or 1) if later else (parent.level or 1) + 1 if parent else 1
    levels = {
        n.id: min((n.level or 1) + level - (top.level or 1), DEEPEST)
        for top in tops
        for n in (top, *subheadings(top))
    }
    if not in_place:
        changes.append(edits.MoveSections(tuple(anchor(assembled, top.id) for top in tops), before))
    return changes + set_levels(assembled, levels)


def level_for_new(assembled: AssembledDocument, node: Node) -> int:
    """That of the nearest heading like it, or else one below the heading over it."""
    place = assembled.editable.order.index(node.id)
    earlier = set(assembled.editable.order[:place])
    headings = assembled.headings
    above = [heading for heading in headings if heading.id in earlier]
    nearest_first = [*above[::-1], *headings[len(above) :]]
    for alike in (same_numbering, same_type):
        if model := next((heading for heading in nearest_first if alike(node, heading)), None):
            return model.level or 1
    return min((above[-1].level or 1) + 1, DEEPEST) if above else 1


def same_type(a: Node, b: Node) -> bool:
    x, y = a.blocks[0], b.blocks[0]
    return bool(x.style and y.style) and same_style(x, y) and style_of(x).underlined == style_of(y).underlined


def same_numbering(a: Node, b: Node) -> bool:
    return (pattern := _numbering(a.blocks[0].text[:40])) is not None and pattern == _numbering(
        b.blocks[0].text[:40]
    )


def _numbering(text: str) -> tuple[str, int] | None:
    """One of the usual schemes, or else any letters and signs around a number, as in "V1:" or "TOP 3"."""
    if number := number_of(text):
        return number.scheme, len(number.parts)
    found = _OWN_NUMBERING.match(text)
    return (re.sub(r"\d+", "0", found[0]).replace(" ", "").casefold(), 0) if found else None


def possible_headings(assembled: AssembledDocument) -> list[Node]:
    """The headings, and the short lines that could be made headings."""
    return [
        node
        for node in assembled.document.walk()
        if node.kind is Kind.HEADING
        or (
            node.kind in (Kind.PARAGRAPH, Kind.LIST_ITEM)
            and len(node.blocks) == 1
            and is_running_text(node.blocks[0])
            and style_of(node.blocks[0]).lines < 3
            and reads_like_title(node.blocks[0])
        )
    ]
