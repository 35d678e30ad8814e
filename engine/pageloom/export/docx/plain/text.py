"""A paragraph that leaves its look to its style."""

from pageloom.document.model.text import Spans, is_right_to_left, without_faces
from pageloom.document.model.tree import Node
from pageloom.export.docx.elements import Paragraph, ParagraphFormat


def paragraph(role: str, spans: Spans = (), node: Node | None = None) -> Paragraph:
    right_to_left = is_right_to_left(word for span in spans for word in span.text.split())
    return Paragraph(role, without_faces(spans), ParagraphFormat(right_to_left=right_to_left or None), node)
