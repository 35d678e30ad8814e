"""Puts what the user moved after its new neighbour, once everything has been set where it is printed."""

from collections.abc import Iterator, Sequence

from pageloom.document.assembly.flow import flow
from pageloom.document.model.tree import Document
from pageloom.export.docx.elements import Element, Grid, Paragraph, Section
from pageloom.export.docx.layout.spacing import spacer


def apply_moves(document: Document, sections: Sequence[Section]) -> None:
    if not document.moved:
        return
    homes = {element: story for section in sections for story, element in _within(section.content)}
    of_node: dict[str, list[Element]] = {}
    for element in homes:
        if element.node:
            of_node.setdefault(element.node.id, []).append(element)
    neighbour: Element | None = None
    for node in flow(document.body):
        for element in of_node.get(node.id, ()):
            if node.id in document.moved:
                home = homes[neighbour] if neighbour else sections[0].content
                _take_out(element, homes[element], changes_home=home is not homes[element])
                place = home.index(neighbour) + 1 if neighbour else 0
                home[place:place] = [spacer(), element, spacer()] if isinstance(element, Grid) else [element]
                homes[element] = home
            neighbour = element


def _within(story: list[Element]) -> Iterator[tuple[list[Element], Element]]:
    for element in story:
        yield story, element
        if isinstance(element, Grid) and not element.node:
            yield from (
                found for row in element.rows for cell in row.cells for found in _within(cell.content)
            )


def _take_out(element: Element, story: list[Element], changes_home: bool) -> None:
    """Its page break and the page's drawings stay behind."""
    story[story.index(element)] = left = spacer()
    if isinstance(element, Paragraph):
        left.starts_page, left.floating = element.starts_page, element.floating
        element.starts_page, element.floating = False, []
        start, _, first = element.format.indents or (0.0, 0.0, 0.0)
        indents = (max(-first, 0.0) if changes_home else start, 0.0, first)
        element.format = element.format._replace(before=None, after=None, indents=indents)
