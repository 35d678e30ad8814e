"""The tree as Markdown."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace
from itertools import groupby
from urllib.parse import quote

from pageloom.document.findings import Doubt
from pageloom.document.footnotes import mark_key
from pageloom.document.labels import BULLETS
from pageloom.document.reading import Kind
from pageloom.document.text import Span, Spans, coalesce
from pageloom.document.tree import Document, Node
from pageloom.export.markdown_inline import escape, guard_start, latex, to_markdown
from pageloom.export.markdown_table import table_markdown

_DEEPEST_HEADING = 6
_LEADER = re.compile(r"\s*(?:[.·…_‥]\s?){4,}\s*")


def to_markdown_text(document: Document, picture_folder: str) -> str:
    return "\n\n".join(_Writer(document, picture_folder).blocks(document.body)) + "\n"


class _Writer:
    def __init__(self, document: Document, picture_folder: str) -> None:
        self.picture_folder = picture_folder
        self.labels = _footnote_labels(document)
        self.failures = {f.block: f.message for f in document.findings if f.kind is Doubt.PAGE_FAILED}

    def blocks(self, nodes: Sequence[Node]) -> Iterator[str]:
        for kind, run in groupby(nodes, key=lambda node: node.kind):
            if kind is Kind.LIST_ITEM:
                yield "\n".join(self._list(list(run)))
            else:
                yield from (block for node in run for block in self._node(node) if block)

    def _node(self, node: Node) -> Iterator[str]:
        if node.kind is Kind.HEADING:
            text = self._text(_without_emphasis(node.spans))
            yield "#" * min(node.level or 1, _DEEPEST_HEADING) + " " + re.sub(r"#$", r"\\#", text)
            yield from self.blocks(node.children)
            return
        own = node.blocks[0]
        above = [
            c
            for c in node.children
            if (c.blocks[0].page, c.blocks[0].box.bottom) < (own.page, own.box.center_y)
        ]
        yield from self.blocks(above)
        yield from self._content(node)
        yield from self.blocks([child for child in node.children if child not in above])

    def _content(self, node: Node) -> Iterator[str]:
        if node.table:
            yield table_markdown(node.table)
        elif node.kind is Kind.UNREAD:
            mark = self.failures.get(node.id, f"Text on page {node.blocks[0].page} could not be read.")
            yield f"> **⚠ {escape(mark)}**"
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
        elif node.id in self.labels:
            text = guard_start(self._text(node.spans))
            yield f"[^{self.labels[node.id]}]: {text}"
        elif node.kind is Kind.CONTENTS_ENTRY:
            yield guard_start(escape(_LEADER.sub(" … ", node.text)))
        else:
            yield guard_start(self._text((Span(node.marker + " "), *node.spans)))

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
                lead, kept, expected = (
                    "-",
                    "" if item.marker in BULLETS + "-–—*" and item.marker not in "✓✔" else item.marker,
                    None,
                )
            yield f"{lead} {guard_start(self._text((Span(kept + ' '), *item.spans)))}"
            nested = list(self._list(item.children))
            if nested and re.match(r"(?!1[.)])\d", nested[0]):  # only a list from 1 can interrupt its parent
                yield ""
            yield from (line and " " * (len(lead) + 1) + line for line in nested)


def _without_emphasis(spans: Spans) -> Spans:
    all_italic = all(span.italic for span in spans if span.text.strip())
    return tuple(replace(span, bold=False, italic=span.italic and not all_italic) for span in spans)


def _footnote_labels(document: Document) -> dict[str, str]:
    """The printed number where it is unique. A footnote that nothing refers to stays a paragraph."""
    referred = {span.footnote for node in document.walk() for span in node.spans}
    marks = {node.id: mark_key(node.marker) for node in document.walk() if node.id in referred}
    uses = Counter(marks.values())
    return {note: mark if mark.isalnum() and uses[mark] == 1 else note for note, mark in marks.items()}
