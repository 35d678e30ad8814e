"""Styled text as Markdown or HTML in which the document's own characters stay text."""

import html
import re
import unicodedata
from collections.abc import Mapping
from dataclasses import replace
from itertools import groupby

from pageloom.document.model.text import Span, Spans, coalesce, plain, without_faces
from pageloom.export.html_inline import TAGS, address, inline_html

_SPECIAL = re.compile(r"[\\`*\[\]<|$~]|&(?=#?\w+;)|(?<![^\W_])_|_(?![^\W_])")
_BLOCK_START = re.compile(r"[#>+=:-]|\d+(?=[.)](?:\s|$))")


def escape(text: str) -> str:
    return _SPECIAL.sub(lambda found: "\\" + found[0], re.sub(r"[\r\n]+", " ", text))


def guard_start(line: str) -> str:
    """Keep a line from being taken for a heading, a list, a quotation or a rule."""
    found = _BLOCK_START.match(line)
    if not found:
        return line
    cut = found.end() if found[0].isdigit() else 0
    return f"{line[:cut]}\\{line[cut:]}"


def latex(formula: str) -> str:
    """The same formula, without what a renderer that knows no maths would take for a tag, link or cell."""
    for unsafe, safe in (("\\|", "\\Vert "), ("|", "\\vert "), ("<", "\\lt "), ("](", "] ("), ("`", "'")):
        formula = formula.replace(unsafe, safe)
    return re.sub(r"(?<!\\)\$", r"\\$", formula).strip()


def to_markdown(spans: Spans, footnote_labels: Mapping[str, str]) -> str:
    output = ""
    for link, group in groupby(without_faces(spans), key=lambda span: span.link):
        text = _styled(coalesce(group), footnote_labels, outer=(output[-1:] or " ") if not link else "[")
        if link and text.strip():
            output = re.sub(r"!$", r"\\!", output) + f"[{text}]({address(link)})"
        else:
            output += text
    return output.strip()


def _styled(spans: Spans, footnote_labels: Mapping[str, str], outer: str) -> str:
    output = ""
    for index, span in enumerate(spans):
        core = span.text.strip()
        if span.footnote and span.footnote in footnote_labels:
            output = re.sub(r"!$", r"\\!", output) + f"[^{footnote_labels[span.footnote]}]"
            continue
        if index and spans[index - 1].footnote and core[:1] in ("(", ":") and span.text[0] != " ":
            output += "\\" * (span == Span(span.text))  # or the reference would start a link or a definition
        lead, trail = (span.text[: span.text.find(core)], span.text[span.text.find(core) + len(core) :])
        output += lead
        after = trail or plain(spans[index + 1 : index + 2]) or " "
        follower_is_plain = (
            trail or index + 1 == len(spans) or spans[index + 1] == Span(spans[index + 1].text)
        )
        output += _marked(span, core, output[-1:] or outer, after[0] if follower_is_plain else "*") + trail
    return output


def _marked(span: Span, core: str, before: str, after: str) -> str:
    if not core:
        return ""
    if span.math:
        return f"${latex(core)}$"
    text = _code(core) if span.code and before != "`" else escape(core)
    for style in ("superscript", "subscript", "struck", "underlined"):
        if getattr(span, style):
            text = f"<{TAGS[style]}>{text}</{TAGS[style]}>"
    if not (span.bold or span.italic):
        return text
    if _can_delimit(text[0], before) and _can_delimit(text[-1], after):
        stars = "*" * (2 * span.bold + span.italic)
        return stars + text + stars
    for style in ("italic", "bold"):
        if getattr(span, style):
            text = f"<{TAGS[style]}>{text}</{TAGS[style]}>"
    return text


def _can_delimit(inner: str, outer: str) -> bool:
    """CommonMark ignores stars between punctuation and a letter, which is common in Chinese."""
    return outer != "*" and (not _is_punctuation(inner) or outer.isspace() or _is_punctuation(outer))


def _is_punctuation(character: str) -> bool:
    return unicodedata.category(character)[0] in "PS"


def _code(text: str) -> str:
    if "|" in text or "`" in text:  # neither can be escaped in a code span everywhere
        return f"<code>{escape(text)}</code>"
    return f"`{text}`"


def to_html(spans: Spans) -> str:
    return inline_html(coalesce(replace(span, footnote=None) for span in spans), _in_html)


def _in_html(span: Span) -> str:
    if span.math:
        return f"${html.escape(latex(span.text), quote=False)}$"
    return html.escape(span.text, quote=False).replace("\n", " ").replace("$", "&#36;")
