"""The tree laid out flat, in the order and wording in which every format shows it."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace

from pageloom.document.model.findings import FindingKind
from pageloom.document.model.labels import BULLETS
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span, Spans, coalesce, flat_text
from pageloom.document.model.tree import Document, Node

_LEADER = re.compile(r"\s*(?:[.·…_‥]\s?){4,}\s*")


def flow(nodes: Sequence[Node]) -> list[Node]:
    """Every node, with each caption on the side of its figure or table on which it was printed."""
    flat: list[Node] = []
    parents = (Kind.HEADING, Kind.LIST_ITEM)

    def add(siblings: Sequence[Node]) -> None:
        for node in siblings:
            above, below = (
                captions_around(node) if node.children and node.kind not in parents else ((), node.children)
            )
            if above:
                add(above)
            flat.append(node)
            if below:
                add(below)

    add(nodes)
    return flat


def captions_around(node: Node) -> tuple[list[Node], list[Node]]:
    own = node.blocks[0]
    sides: tuple[list[Node], list[Node]] = [], []
    for child in node.children:
        sides[(child.blocks[0].page, child.blocks[0].box.bottom) >= (own.page, own.box.center_y)].append(
            child
        )
    return sides


def caption_of(node: Node) -> str:
    return " ".join(flat_text(child.spans) for child in node.children if child.kind is Kind.CAPTION)


def is_bullet(marker: str) -> bool:
    """A tick or an empty box says more than a bullet does, so it is none."""
    return marker in BULLETS + "-–—*" and marker not in ("✓", "✔", "□")


def shown_spans(node: Node) -> Spans:
    """A heading without the emphasis that its style gives it anyway, a contents entry without its leader."""
    if node.kind is Kind.CONTENTS_ENTRY:
        return (Span(_LEADER.sub(" … ", node.text)),)
    if node.kind is Kind.HEADING:
        printed = [span for span in node.spans if any(map(str.isalpha, span.text))]
        slant, line = all(span.italic for span in printed), all(span.underlined for span in printed)
        return coalesce(
            replace(s, bold=False, italic=s.italic and not slant, underlined=s.underlined and not line)
            for s in node.spans
        )
    if node.kind is Kind.COMMENT:
        return (Span("✎ "), *node.spans)
    return node.spans


def with_marker(node: Node) -> Spans:
    return coalesce((Span(f"{node.marker} " if node.marker else ""), *shown_spans(node)))


def unread_notice(node: Node, document: Document) -> str:
    failures = (
        f.message for f in document.findings if f.kind is FindingKind.PAGE_FAILED and f.block == node.id
    )
    return "⚠ " + next(failures, f"Text on page {node.blocks[0].page} could not be read.")


def referred_footnotes(document: Document) -> Iterator[Node]:
    """Those whose mark was found in running text. The others stay paragraphs."""
    referred = {span.footnote for node in document.walk() if not node.picture for span in shown_spans(node)}
    return (node for node in document.walk() if node.id in referred)
