"""Styled text and tables as HTML in which the document's own characters stay text."""

import html
from collections.abc import Callable
from urllib.parse import quote

from pageloom.document.model.text import Span, Spans, without_controls

TAGS = {
    "bold": "strong",
    "italic": "em",
    "struck": "del",
    "underlined": "u",
    "superscript": "sup",
    "subscript": "sub",
    "code": "code",
}


def escape(text: str) -> str:
    return html.escape(without_controls(text), quote=False)


def address(target: str) -> str:
    return quote(target, safe="/:?=#%+,;@!&")


def inline_html(spans: Spans, content: Callable[[Span], str]) -> str:
    """`content` gives the HTML of a span's text or formula."""
    output = ""
    for span in spans:
        text = content(span) if span.math else content(span).replace("\n", "<br>")
        for style, tag in TAGS.items():
            if getattr(span, style):
                text = f"<{tag}>{text}</{tag}>"
        output += f'<a href="{html.escape(address(span.link))}">{text}</a>' if span.link else text
    return output
