"""The tree in the JSON of MinerU-Popo's own post-processing."""

from collections import Counter
from collections.abc import Iterator, Sequence
from typing import Any

import msgspec

from pageloom.document.assembly.flow import caption_of
from pageloom.document.assembly.retyping import moved_positions
from pageloom.document.model.reading import VISUALS, Kind
from pageloom.document.model.table import Cell
from pageloom.document.model.table_html import rows_html
from pageloom.document.model.text import flat_text
from pageloom.document.model.tree import Document, Node
from pageloom.enrichment.chunks import Chunk, Section, node_text, sections, text_chunks, visual_chunks
from pageloom.enrichment.summaries import Subject, section_subject, visual_subject
from pageloom.export.formats import Setting
from pageloom.export.html_inline import escape

_NEW, _CONTINUED = "<|txt_split|>", "<|txt_contd|>"
_MARGINAL = {
    Kind.HEADER: "header",
    Kind.FOOTER: "footer",
    Kind.PAGE_NUMBER: "page_number",
    Kind.WATERMARK: "aside_text",
    Kind.LINE_NUMBERS: "aside_text",
}

_Json = dict[str, Any]


def render(document: Document, setting: Setting) -> bytes:
    return msgspec.json.format(msgspec.json.encode(_Writer(document).root()), indent=2) + b"\n"


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        blocks = (block for node in (*document.walk(), *document.furniture) for block in node.blocks)
        self._numbers = {
            block.id: n for n, block in enumerate(sorted(blocks, key=lambda block: block.page), 1)
        }

    def root(self) -> _Json:
        top = sections(self._document.body)
        opening = [self._section(Section((), top.contents, ()))] if top.contents else []
        children = [*opening, *map(self._section, top.subsections), *self._marginal()]
        return self._node("root", "", "", 0, ()) | {"children": children, "subnode": []}

    def _node(self, kind: str, title: str, content: str, level: int, nodes: Sequence[Node]) -> _Json:
        blocks = [block for node in nodes for block in node.blocks]
        return {
            "type": kind,
            "title": title,
            "metadata": "",
            "content": content,
            "level": level,
            "location": [{"bbox": block.box, "page": block.page} for block in blocks],
            "block_ids": [self._numbers[block.id] for block in blocks],
        }

    def _summary(self, subject: Subject, in_metadata: bool = True) -> _Json:
        summary = subject.summary(self._document)
        return {"summary": summary} | ({"metadata": summary.text} if in_metadata else {})

    def _section(self, section: Section) -> _Json:
        heading, chunks = section.path[-1:], text_chunks(section, self._document)
        title, level = (section.titles[-1], heading[0].level or 1) if heading else ("Default Title", 1)
        nodes = [node for chunk in chunks for node in chunk.nodes]
        link = self._numbers[heading[0].id] if heading else -1
        visuals = [self._visual(node, link) for node in section.contents if node.kind in VISUALS]
        pieces: list[_Json] = [
            self._node(
                "sub_text", f"{title}_{number}", self._content(chunk.nodes), 1, (*heading, *chunk.nodes)
            )
            | self._summary(Subject(chunk.text))
            | {"children": []}
            for number, chunk in enumerate(chunks if len(chunks) > 1 else [], 1)
        ]
        return (
            self._node("text", title, self._content(nodes), level, (*heading, *nodes))
            | self._summary(section_subject(section, self._document))
            | {"children": [*visuals, *map(self._section, section.subsections)], "subnode": pieces}
        )

    def _content(self, nodes: Sequence[Node]) -> str:
        return _NEW.join(self._paragraph(node) for node in nodes)

    def _paragraph(self, node: Node) -> str:
        """The whole text, with a mark where each of its blocks ends."""
        text, parts = node_text(node, self._document), [flat_text(block.spans) for block in node.blocks]
        ends = [len("".join(parts[:count])) for count in range(1, len(parts))]
        for end in reversed(moved_positions("".join(parts), text, ends) if ends else []):
            text = text[:end] + _CONTINUED + text[end:]
        return text

    def _visual(self, node: Node, link: int) -> _Json:
        """`metadata` holds its notes, which a summary must not replace."""
        chunks, title = visual_chunks(node), caption_of(node)
        content = _table_html(node) if node.table else flat_text(node.spans)
        notes = " ".join(flat_text(child.spans) for child in node.children if child.kind is not Kind.CAPTION)
        pieces = [
            self._rows(node, f"{title}_{n}", chunk) for n, chunk in enumerate(chunks, 1) if len(chunks) > 1
        ]
        return (
            self._node("table" if node.table else "image", title, content, link, (node, *node.children))
            | self._summary(visual_subject(node), in_metadata=False)
            | {"metadata": notes, "children": [], "subnode": pieces}
        )

    def _rows(self, node: Node, title: str, chunk: Chunk) -> _Json:
        places = {
            "location": [{"bbox": place.box, "page": place.page} for place in chunk.places],
            "block_ids": [self._numbers[place.block] for place in chunk.places],
        }
        piece = self._node("sub_table", title, _table_html(node, chunk.rows), 1, ())
        return piece | places | self._summary(Subject(chunk.text, is_prose=False)) | {"children": []}

    def _marginal(self) -> Iterator[_Json]:
        seen: Counter[str] = Counter()
        for node in self._document.furniture:
            if node.kind in _MARGINAL:
                title, text = f"Page {node.blocks[0].page} - {_MARGINAL[node.kind]}", node.text
                suffix = f" - {seen[title]}" if seen[title] else ""
                seen[title] += 1
                yield self._node(_MARGINAL[node.kind], title + suffix, text, -1, [node]) | {"metadata": text}


def _table_html(node: Node, rows: range | None = None) -> str:
    def content(cell: Cell) -> str:
        return escape(flat_text(cell.spans))

    assert node.table
    table = node.table if rows is None else node.table.excerpt(rows)
    return f"<table>{''.join(rows_html(table.rows(), 0, content))}</table>"
