"""A PDF's comments as Word's, on the words that they quote."""

import re
from typing import NamedTuple

from docx.document import Document as WordDocument
from docx.oxml.ns import qn

from pageloom.document.model.text import without_controls
from pageloom.document.model.tree import Node
from pageloom.export.docx.markup import Xml, element

_QUOTE = re.compile(r"“(.*?)(…?)” – ")


class Comment(NamedTuple):
    quote: str
    author: str
    text: str


def comment_in(node: Node) -> Comment:
    quote, author = _QUOTE.match(node.text), node.blocks[0].author
    text = node.text[quote.end() :] if quote else node.text
    return Comment(quote[1] if quote else "", author, text.removeprefix(f"{author}: "))


def place_in(text: str, quote: str) -> tuple[int, int] | None:
    found = quote and re.search(r"\s*".join(map(re.escape, quote.split())), text)
    return found.span() if found else None


def add_comment(word: WordDocument, comment: Comment, is_placed: bool) -> tuple[Xml, list[Xml]]:
    """Returns what goes before its words, and what after. One that did not find them repeats them."""
    text = comment.text if is_placed or not comment.quote else f"“{comment.quote}” – {comment.text}"
    made = word.comments.add_comment(without_controls(text), without_controls(comment.author), None)
    made._comment_elm.attrib.pop(qn("w:date"), None)
    start, end, reference = (
        element(f"w:comment{name}", id=made.comment_id) for name in ("RangeStart", "RangeEnd", "Reference")
    )
    return start, [end, element("w:r", reference)]
