"""The tree as one self-contained HTML file."""

import base64
import html
from collections.abc import Iterator, Sequence
from itertools import groupby
from xml.etree.ElementTree import tostring

from pageloom.document.assembly.flow import (
    caption_of,
    captions_around,
    is_bullet,
    referred_footnotes,
    shown_spans,
    unread_notice,
    with_marker,
)
from pageloom.document.model.reading import Kind
from pageloom.document.model.table import Table
from pageloom.document.model.table_html import rows_html
from pageloom.document.model.text import Face, Span, Spans, flat_text, is_number
from pageloom.document.model.tree import Document, Node
from pageloom.export.formats import Setting
from pageloom.export.html_inline import colours, escape, inline_html, own_alignment
from pageloom.export.maths import to_mathml

_HEAD = """<!DOCTYPE html>
<html><head><meta charset="utf-8">
<meta http-equiv="Content-Security-Policy"
  content="default-src 'none'; img-src data:; style-src 'unsafe-inline'">
<meta http-equiv="x-dns-prefetch-control" content="off">
<meta name="referrer" content="no-referrer">
<meta name="viewport" content="width=device-width, initial-scale=1">
<style>
:root { color-scheme: light dark; --line: #8886; }
body { font: 16px/1.6 system-ui, sans-serif; margin: 0 auto; max-width: 50rem; padding: 1rem 1.5rem 4rem; }
nav { border-bottom: 1px solid var(--line); font-size: .9rem; }
nav ol { list-style: none; padding-left: 1rem; } nav > ol { padding: 0; } nav a { text-decoration: none; }
@media (min-width: 86rem) { nav { position: fixed; inset: 0 auto 0 0; width: 15rem; padding: 0 1rem;
  overflow: auto; border: 0; border-right: 1px solid var(--line); } }
h1, h2, h3, h4, h5, h6 { line-height: 1.25; }
figure { margin: 1.5rem 0; overflow-x: auto; } img { max-width: 100%; background: white; }
table { border-collapse: collapse; } th, td { border: 1px solid var(--line); padding: .2rem .6rem; }
th { background: #8882; } td.number { text-align: right; white-space: nowrap; }
li.marked { list-style: none; }
li.marked > .marker { display: inline-block; min-width: 1.8em; margin-left: -1.8em; }
pre { background: #8882; padding: .8rem; overflow-x: auto; } math[display=block] { margin: 1rem 0; }
.caption { font-style: italic; } .note, .footnote, .aside, .inside, .comment { font-size: .875rem; }
.comment { border-left: 4px solid var(--line); padding-left: .8rem; }
.unread { border-left: 4px solid #d97706; padding-left: .8rem; font-weight: bold; }
</style>"""


def render(document: Document, setting: Setting) -> bytes:
    writer = _Writer(document)
    title = next((node.text for node in document.body if node.kind is Kind.HEADING), document.origin.name)
    contents = _contents(document.body)
    parts = [
        f"{_HEAD}\n<title>{escape(title)}</title></head><body>",
        f'<nav aria-label="Contents">{contents}</nav>' if contents else "",
        "<main>",
        "\n<hr>\n".join("\n".join(writer.blocks(part)) for part in document.parts),
        "</main></body></html>\n",
    ]
    return "\n".join(filter(None, parts)).encode()


def _contents(nodes: Sequence[Node]) -> str:
    items = "".join(
        f'<li><a href="#{node.id}">{escape(flat_text(node.spans))}</a>{_contents(node.children)}</li>'
        for node in nodes
        if node.kind is Kind.HEADING
    )
    return items and f"<ol>{items}</ol>"


def _in_either_theme(face: Face) -> str:
    light, dark = (colours(face, on_dark).removeprefix("color: ") for on_dark in (False, True))
    return f"color: {light}" + f"; color: light-dark({light}, {dark})" * (light != dark)


def _set(node: Node) -> str:
    """As attributes. The spans of a heading leave out an underline that runs under all of it."""
    style, alignment = node.blocks[0].style, own_alignment(node)
    rules = [f"text-align: {alignment}"] if alignment else []
    rules += ["text-decoration: underline"] * bool(node.kind is Kind.HEADING and style and style.underlined)
    return f' style="{"; ".join(rules)}"' * bool(rules)


def _formula(latex: str, display: bool) -> str:
    if (root := to_mathml(latex, display)) is None:
        return f"<code>{escape(latex)}</code>"
    root.set("alttext", latex)
    return tostring(root, encoding="unicode", short_empty_elements=False)


class _Writer:
    def __init__(self, document: Document) -> None:
        self._document = document
        self._footnotes = {node.id for node in referred_footnotes(document)}

    def blocks(self, nodes: Sequence[Node]) -> Iterator[str]:
        for kind, run in groupby(nodes, key=lambda node: node.kind):
            if kind is Kind.LIST_ITEM:
                yield from ("<ul>", *map(self._item, run), "</ul>")
            else:
                yield from (part for node in run for part in self._node(node))

    def _item(self, node: Node) -> str:
        """A number is written out, since a browser would count by itself."""
        text = self._text(node.spans) + "".join(self.blocks(node.children))
        if is_bullet(node.marker):
            return f'<li dir="auto">{text}</li>'
        return f'<li class="marked" dir="auto"><span class="marker">{escape(node.marker)}</span> {text}</li>'

    def _node(self, node: Node) -> Iterator[str]:
        if node.kind is Kind.HEADING:
            tag = f"h{min(node.level or 1, 6)}"
            depth = f' aria-level="{node.level}"' * ((node.level or 1) > 6)
            text = self._text(shown_spans(node))
            yield f'<{tag} id="{node.id}"{depth} dir="auto"{_set(node)}>{text}</{tag}>'
            yield from self.blocks(node.children)
        elif node.table or node.picture or node.children:
            above, below = captions_around(node)
            yield from (f'<figure id="{node.id}">', *self.blocks(above), self._content(node))
            yield from (*self.blocks(below), "</figure>")
        else:
            yield self._content(node)

    def _content(self, node: Node) -> str:
        if node.table:
            return self._table(node.table)
        if node.kind is Kind.UNREAD:
            return f'<p class="unread">{escape(unread_notice(node, self._document))}</p>{self._picture(node)}'
        if node.picture:
            return self._picture(node) + (node.text and f'<p class="inside">{escape(node.text)}</p>')
        if node.kind is Kind.FORMULA:
            return f"<div>{_formula(node.text, display=True)}</div>"
        if node.kind is Kind.CODE:
            return f"<pre><code>{escape(node.text)}</code></pre>"
        name = f' id="{node.id}"' * (node.id in self._footnotes)
        style = f' class="{node.kind}"' * (node.kind is not Kind.PARAGRAPH)
        return f'<p{name}{style} dir="auto"{_set(node)}>{self._text(with_marker(node))}</p>'

    def _picture(self, node: Node) -> str:
        if not node.picture:
            return ""
        data = base64.b64encode(self._document.pictures[node.picture]).decode()
        page = next(page for page in self._document.pages if page.number == node.blocks[0].page)
        width = round(node.blocks[0].box.width * page.width * 1.6)  # in proportion to the text
        description = html.escape(caption_of(node) or node.kind.capitalize())
        source = f"data:image/{'jpeg' if node.picture.endswith('.jpg') else 'png'};base64,{data}"
        return f'<img alt="{description}" width="{width}" src="{source}">'

    def _table(self, table: Table) -> str:
        rows = rows_html(
            table.rows(),
            table.header_rows,
            lambda cell: self._text(cell.spans),
            lambda cell: ' class="number"' * is_number(cell.text),
        )
        # A cell cannot reach out of its row group.
        split = (
            0
            if any(c.row < table.header_rows < c.row + c.row_span for c in table.cells)
            else table.header_rows
        )
        head = ["<thead>", *rows[:split], "</thead>"] if split else []
        return "\n".join(
            [
                '<table dir="rtl">' if table.is_right_to_left else "<table>",
                *head,
                "<tbody>",
                *rows[split:],
                "</tbody></table>",
            ]
        )

    def _text(self, spans: Spans) -> str:
        return inline_html(spans, self._span, _in_either_theme)

    def _span(self, span: Span) -> str:
        text = _formula(span.text, display=False) if span.math else escape(span.text)
        return f'<a href="#{span.footnote}">{text}</a>' if span.footnote in self._footnotes else text
