"""The tree as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import groupby
from urllib.parse import quote

from pageloom.document.assembly.flow import (
    captions_around,
    is_bullet,
    referred_footnotes,
    shown_spans,
    unread_notice,
    with_marker,
)
from pageloom.document.assembly.footnotes import mark_key
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span, Spans, coalesce, lines_of
from pageloom.document.model.tree import Document, Node
from pageloom.export.formats import Setting
from pageloom.export.markdown_inline import escape, guard_start, latex, to_markdown
from pageloom.export.markdown_table import table_markdown

_DEEPEST_HEADING = 6


def render(document: Document, setting: Setting) -> bytes:
    writer = _Writer(document, setting.picture_folder)
    return ("\n\n---\n\n".join("\n\n".join(writer.blocks(part)) for part in document.parts) + "\n").encode()


class _Writer:
    def __init__(self, document: Document, picture_folder: str) -> None:
        self.picture_folder = picture_folder
        self.labels = _footnote_labels(document)
        self.document = document

    def blocks(self, nodes: Sequence[Node]) -> Iterator[str]:
        for kind, run in groupby(nodes, key=lambda node: node.kind):
            if kind is Kind.LIST_ITEM:
                yield "\n".join(self._list(list(run)))
            else:
                yield from (block for node in run for block in self._node(node) if block)

    def _node(self, node: Node) -> Iterator[str]:
        if node.kind is Kind.HEADING:
            text = self._text(shown_spans(node))
            yield "#" * min(node.level or 1, _DEEPEST_HEADING) + " " + re.sub(r"#$", r"\\#", text)
            yield from self.blocks(node.children)
            return
        above, below = captions_around(node)
        yield from self.blocks(above)
        yield from self._content(node)
        yield from self.blocks(below)

    def _content(self, node: Node) -> Iterator[str]:
        if node.table:
            yield table_markdown(node.table)
        elif node.kind is Kind.UNREAD:
            yield f"> **{escape(unread_notice(node, self.document))}**"
            yield self._picture(node, "Unread text")
        elif node.picture:
            yield self._picture(node, node.kind.capitalize())
            # What is written inside, so that it can be searched.
            yield f"<small>{escape(node.text)}</small>" if node.text else ""
        elif node.kind is Kind.FORMULA:
            yield f"$$ {latex(node.text)} $$"
        elif node.kind is Kind.CODE:
            fence = "`" * max(3, *(len(run) + 1 for run in re.findall("`*", node.text)))
            yield f"{fence}\n{node.text}\n{fence}"
        elif node.kind is Kind.COMMENT:
            yield f"> {self._text(shown_spans(node))}"
        elif node.id in self.labels:
            text = guard_start(self._text(node.spans))
            yield f"[^{self.labels[node.id]}]: {text}"
        else:
            yield "  \n".join(guard_start(self._text(line)) for line in lines_of(with_marker(node)) if line)

    def _text(self, spans: Spans) -> str:
        return to_markdown(coalesce(spans), self.labels)

    def _picture(self, node: Node, description: str) -> str:
        return f"![{description}]({quote(f'{self.picture_folder}/{node.picture}')})" if node.picture else ""

    def _list(self, items: list[Node]) -> Iterator[str]:
        expected = None
        for item in items:
            number = re.fullmatch(r"([1-9]\d*)[.)]", item.marker)
            # Markdown renumbers a list, so a number out of sequence has to be written as text.
            if number and expected in (None, int(number[1])):
                lead, kept, expected = item.marker, "", int(number[1]) + 1
            else:
                lead, kept, expected = "-", "" if is_bullet(item.marker) else item.marker, None
            yield f"{lead} {guard_start(self._text((Span(kept + ' '), *item.spans)))}"
            nested = list(self._list(item.children))
            if nested and re.match(r"(?!1[.)])\d", nested[0]):  # only a list from 1 can interrupt its parent
                yield ""
            yield from (line and " " * (len(lead) + 1) + line for line in nested)


def _footnote_labels(document: Document) -> dict[str, str]:
    """The printed number where it is unique. A footnote that nothing refers to stays a paragraph."""
    marks = {node.id: mark_key(node.marker) for node in referred_footnotes(document)}
    uses = Counter(marks.values())
    return {note: mark if mark.isalnum() and uses[mark] == 1 else note for note, mark in marks.items()}
