"""Styled text and tables as HTML in which the document's own characters stay text."""

import html
from collections.abc import Callable
from dataclasses import replace
from urllib.parse import quote

from pageloom.document.model.printing import Alignment, channels, lightness
from pageloom.document.model.text import Face, Span, Spans, coalesce, without_controls
from pageloom.document.model.tree import Node

TAGS = {
    "bold": "strong",
    "italic": "em",
    "struck": "del",
    "underlined": "u",
    "superscript": "sup",
    "subscript": "sub",
    "code": "code",
}

_GREY = 40  # of 255, between its colours: text that is black or grey, and so follows the theme
_READABLE = 0.62  # the lightness up to which text shows on white


def escape(text: str) -> str:
    return html.escape(without_controls(text), quote=False)


def address(target: str) -> str:
    return quote(target, safe="/:?=#%+,;@!&")


def inline_html(
    spans: Spans, content: Callable[[Span], str], paint: Callable[[Face], str] | None = None
) -> str:
    """`content` gives the HTML of a span's text or formula, and `paint` the CSS of its colours."""
    output = ""
    for span in coalesce(_only_coloured(span) if paint else replace(span, face=None) for span in spans):
        text = content(span) if span.math else content(span).replace("\n", "<br>")
        for style, tag in TAGS.items():
            if getattr(span, style):
                text = f"<{tag}>{text}</{tag}>"
        if paint and span.face and (css := paint(span.face)):
            text = f'<span style="{css}">{text}</span>'
        output += f'<a href="{html.escape(address(span.link))}">{text}</a>' if span.link else text
    return output


def _only_coloured(span: Span) -> Span:
    """Pale text stood on a dark ground, which is not carried over."""
    if not (face := span.face):
        return span
    is_coloured = (
        max(channels(face.color)) - min(channels(face.color)) > _GREY and lightness(face.color) < _READABLE
    )
    if face.highlight is None and not is_coloured:
        return replace(span, face=None)
    return replace(span, face=Face("", 0, face.color, face.highlight))


def colours(face: Face, on_dark: bool = False) -> str:
    """On a dark ground a colour is mixed with white."""
    if face.highlight is not None:
        return f"color: #{face.color:06x}; background-color: #{face.highlight:06x}"
    return "color: #" + "".join(
        f"{(part + 0xFF * on_dark) // (1 + on_dark):02x}" for part in channels(face.color)
    )


def own_alignment(node: Node) -> Alignment | None:
    """Where it is not the usual one."""
    style = node.blocks[0].style
    return style.alignment if style and style.alignment is not Alignment.LEFT else None
