"""Goes through a document for its values. Each of the documents in a file has conventions of its own."""

from dataclasses import dataclass
from typing import NamedTuple

from pageloom.document.model.tree import Document, Node
from pageloom.document.values.facts import Fact, facts_in_text
from pageloom.document.values.numbers import only, points_shown
from pageloom.document.values.tables import TypedTable, typed_table
from pageloom.document.values.totals import MOST_TOTALS, totals_under


@dataclass(frozen=True)
class PartValues:
    nodes: list[Node]  # in reading order
    point: str | None  # as the document shows it, or else as the user says
    tables: dict[str, TypedTable]  # by the id of their node
    facts: dict[str, list[Fact]]  # those outside the tables, likewise


class _Seen(NamedTuple):
    node: Node  # which keeps the id of its blocks from coming to mean others
    points: set[str]
    facts: list[Fact]


class ValueReader:
    """After an edit it reads only what changed: the other nodes have the very same blocks as before."""

    def __init__(self) -> None:
        self._seen: dict[int, _Seen] = {}
        self._tables: dict[object, TypedTable] = {}

    def read(self, document: Document, answer: str | None) -> list[PartValues]:
        """`answer` is the user's decimal mark."""
        parts = [[self._see(node) for top in part for node in top.walk()] for part in document.parts]
        shown = [{point for each in part for point in each.points} for part in parts]
        known, self._tables = self._tables, {}
        values = [
            self._part(part, only(own or set().union(*shown)), answer, known)
            for part, own in zip(parts, shown, strict=True)
        ]
        self._seen = {id(each.node.blocks): each for part in parts for each in part}
        return values

    def _see(self, node: Node) -> _Seen:
        if seen := self._seen.get(id(node.blocks)):
            return seen if seen.node is node else _Seen(node, seen.points, seen.facts)
        return _Seen(node, points_shown(node), facts_in_text(node))

    def _part(
        self, part: list[_Seen], point: str | None, answer: str | None, known: dict[object, TypedTable]
    ) -> PartValues:
        values, taken_in = PartValues([each.node for each in part], point or answer, {}, {}), set[str]()
        for index, (node, _, facts) in enumerate(part):
            if node.table and node.id not in taken_in:
                near = values.nodes[index : index + 1 + 2 * MOST_TOTALS]
                key = point, answer, *(id(each.blocks) for each in near)
                typed = known.get(key) or typed_table(node, totals_under(node, near[1:]), point, answer)
                values.tables[node.id] = self._tables[key] = typed
                taken_in |= typed.taken_in
            elif facts:
                values.facts[node.id] = facts
        return values
