"""The heading tree as a Qt model. After an edit, only the branches that differ are rebuilt."""

from collections.abc import Sequence
from typing import NamedTuple

from PySide6.QtCore import QMimeData, Qt, Signal
from PySide6.QtGui import QStandardItem, QStandardItemModel

from pageloom.document.reading import Kind
from pageloom.document.tree import Node
from pageloom_desktop.widgets.two_lines import Index

NODE = Qt.ItemDataRole.UserRole


class _Branch(NamedTuple):
    id: str
    text: str
    children: list["_Branch"]


def _branches(nodes: Sequence[Node]) -> list[_Branch]:
    heading = Kind.HEADING
    return [
        _Branch(node.blocks[0].id, node.text, _branches(node.children))
        for node in nodes
        if node.kind is heading
    ]


class HeadingModel(QStandardItemModel):
    dropped = Signal(object, int)  # the new parent's id or None, and the row

    def __init__(self) -> None:
        super().__init__()
        self._branches: list[_Branch] = []
        self.items: dict[str, QStandardItem] = {}

    def show(self, body: Sequence[Node]) -> bool:
        """Whether any row is new."""
        old, self._branches = self._branches, _branches(body)
        leaving: list[_Branch] = []
        made: dict[str, QStandardItem] = {}
        self._update(self.invisibleRootItem(), old, self._branches, leaving, made)
        while leaving:
            del self.items[(branch := leaving.pop()).id]
            leaving += branch.children
        self.items |= made
        return bool(made)

    def _update(
        self,
        parent: QStandardItem,
        old: list[_Branch],
        new: list[_Branch],
        leaving: list[_Branch],
        made: dict[str, QStandardItem],
    ) -> None:
        shared = min(len(old), len(new))
        head = next((n for n in range(shared) if old[n].id != new[n].id), shared)
        tail = next((n for n in range(shared - head) if old[-1 - n].id != new[-1 - n].id), shared - head)
        for index in (*range(head), *range(-tail, 0)):
            if old[index] != new[index]:
                item = self.items[new[index].id]
                item.setText(new[index].text)
                self._update(item, old[index].children, new[index].children, leaving, made)
        if gone := old[head : len(old) - tail]:
            parent.removeRows(head, len(gone))
            leaving += gone
        for row, branch in enumerate(new[head : len(new) - tail], head):
            parent.insertRow(row, [_item(branch, made)])

    def dropMimeData(
        self, data: QMimeData, action: Qt.DropAction, row: int, column: int, parent: Index
    ) -> bool:
        """Refused as far as Qt knows: the rows move when the edit comes back."""
        self.dropped.emit(parent.data(NODE), row)
        return False


def _item(branch: _Branch, made: dict[str, QStandardItem]) -> QStandardItem:
    made[branch.id] = item = QStandardItem(branch.text)
    item.setData(branch.id, NODE)
    if branch.children:
        item.appendRows([_item(child, made) for child in branch.children])
    return item
