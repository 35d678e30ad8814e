"""Goes through a document for its values. Each of the documents in a file has conventions of its own."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any, TypeVar

from pageloom.document.model.tree import Document, Node
from pageloom.document.values.facts import Fact, facts_in_text
from pageloom.document.values.numbers import only, points_shown
from pageloom.document.values.tables import TypedTable, typed_table
from pageloom.document.values.totals import MOST_TOTALS, totals_under

Result = TypeVar("Result")


@dataclass(frozen=True)
class PartValues:
    nodes: list[Node]  # in reading order
    point: str | None  # as the document shows it, or else as the user says
    tables: dict[str, TypedTable]  # by the id of their node
    facts: dict[str, list[Fact]]  # those outside the tables, likewise


class ValueReader:
    """It remembers the nodes of the last document, so that after an edit only what changed is read."""

    def __init__(self) -> None:
        self._known: dict[object, tuple[Any, object]] = {}
        self._earlier: dict[object, tuple[Any, object]] = {}

    def read(self, document: Document, answer: str | None) -> list[PartValues]:
        """`answer` is the user's decimal mark."""
        self._earlier, self._known = self._known, {}
        parts = [[node for top in part for node in top.walk()] for part in document.parts]
        shown = [{point for node in nodes for point in self._once(points_shown, node)} for nodes in parts]
        return [
            self._part(nodes, only(own or set().union(*shown)), answer)
            for nodes, own in zip(parts, shown, strict=True)
        ]

    def _part(self, nodes: list[Node], point: str | None, answer: str | None) -> PartValues:
        tables: dict[str, TypedTable] = {}
        facts: dict[str, list[Fact]] = {}
        taken_in: set[str] = set()
        for index, node in enumerate(nodes):
            if node.table and node.id not in taken_in:
                following = nodes[index + 1 : index + 1 + 2 * MOST_TOTALS]
                tables[node.id] = self._once(_typed, node, following, point, answer)
                taken_in |= tables[node.id].taken_in
            elif own := self._once(facts_in_text, node):
                facts[node.id] = own
        return PartValues(nodes, point or answer, tables, facts)

    def _once(self, work: Callable[..., Result], node: Node, *more: Any) -> Result:
        """A node that no edit has touched has the very same blocks in the next tree."""
        following, *rest = more or ((),)
        key = (work, id(node.blocks), *(id(other.blocks) for other in following), *rest)
        # The nodes are kept with the result, or their ids could come to mean others.
        self._known[key] = self._earlier.get(key) or (work(node, *more), (node, following))
        result: Result = self._known[key][0]
        return result


def _typed(node: Node, following: Sequence[Node], point: str | None, answer: str | None) -> TypedTable:
    return typed_table(node, totals_under(node, following), point, answer)
