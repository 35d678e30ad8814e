"""The name of the Word style for each kind of node."""

from pageloom.document.model.reading import Kind
from pageloom.document.model.tree import Node

NORMAL = "Normal"
_ROLES = {
    Kind.LIST_ITEM: "List Paragraph",
    Kind.CAPTION: "Caption",
    Kind.NOTE: "Note",
    Kind.FOOTNOTE: "Note",
    Kind.ASIDE: "Note",
    Kind.COMMENT: "Note",
    Kind.CODE: "Code",
    Kind.CONTENTS_ENTRY: "TOC 1",
}
DEEPEST = 9  # of Word's headings and list levels


def role_of(node: Node) -> str:
    if node.kind is Kind.HEADING:
        return f"Heading {min(node.level or 1, DEEPEST)}"
    return _ROLES.get(node.kind, NORMAL)
