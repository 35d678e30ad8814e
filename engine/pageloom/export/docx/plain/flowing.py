"""The body as one run of paragraphs and tables, each with the Word feature that is meant for it."""

from collections.abc import Iterator

from pageloom.document.assembly.flow import caption_of, flow, referred_footnotes, unread_notice, with_marker
from pageloom.document.model.reading import VISUALS, Kind
from pageloom.document.model.text import Span
from pageloom.document.model.tree import Document, Node
from pageloom.export.docx.elements import Element, Paragraph, Picture, Section
from pageloom.export.docx.footnotes import FOOTNOTE_TEXT
from pageloom.export.docx.plain.styles import paper_for
from pageloom.export.docx.plain.tables import grid_of
from pageloom.export.docx.plain.text import paragraph
from pageloom.export.docx.roles import DEEPEST, NORMAL, role_of

_LIST_STEP, _HANGING, _TALLEST_PICTURE = 24.0, 21.0, 440.0  # points


def footnotes_of(document: Document) -> dict[str, Paragraph]:
    return {
        node.id: paragraph(FOOTNOTE_TEXT, (Span(" "), *node.spans), node)
        for node in referred_footnotes(document)
    }


def section_of(document: Document, footnotes: dict[str, Paragraph]) -> Section:
    section = Section(paper_for(document))
    for index, nodes in enumerate(map(flow, document.parts)):
        if index:
            section.content.append(Paragraph("Table Text", starts_page=True))
        for node, following in zip(nodes, [*nodes[1:], None], strict=False):
            if node.id not in footnotes:
                section.content += _elements(node, following, document, section.paper.text_area.width)
    return section


def _elements(node: Node, following: Node | None, document: Document, width: float) -> Iterator[Element]:
    if node.table:
        yield grid_of(node.table, width)
        if not (following and following in node.children):  # two tables in a row would become one
            yield Paragraph("Table Text")
    elif node.picture or node.kind is Kind.UNREAD:
        yield from _pictured(node, document, width)
    elif node.kind is Kind.FORMULA:
        yield Paragraph(NORMAL, formula=node.text)
    elif node.kind is Kind.LIST_ITEM:
        item = paragraph(role_of(node), (Span(f"{node.marker or '•'}\t"), *node.spans), node)
        item.marker = node.marker or "•"
        item.format = item.format._replace(
            indents=(_LIST_STEP * min(node.level or 1, DEEPEST), 0.0, -_HANGING)
        )
        yield item
    else:
        made = paragraph(
            NORMAL if node.kind is Kind.CONTENTS_ENTRY else role_of(node), with_marker(node), node
        )
        if following and following.kind in VISUALS and node in following.children:
            made.format = made.format._replace(keep_with_next=True)
        yield made


def _pictured(node: Node, document: Document, room: float) -> Iterator[Paragraph]:
    if node.kind is Kind.UNREAD:
        yield paragraph(NORMAL, (Span(unread_notice(node, document), bold=True),))
    if node.picture:
        page = next(page for page in document.pages if page.number == node.blocks[0].page)
        box = node.blocks[0].box.scaled(page.width, page.height)
        scale = min(1, room / max(box.width, 1), _TALLEST_PICTURE / max(box.height, 1))
        description = caption_of(node) or node.text or node.kind.capitalize()
        made = Paragraph(
            NORMAL, picture=Picture(node.picture, box.width * scale, box.height * scale, description)
        )
        made.format = made.format._replace(keep_with_next=bool(node.children or node.text) or None)
        yield made
    if node.text:
        yield paragraph("Note", (Span(node.text),))
