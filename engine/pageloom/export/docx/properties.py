"""The formats of paragraphs and runs as XML, in the order that the schema asks for."""

from collections.abc import Iterator
from copy import copy
from functools import lru_cache

from pageloom.document.model.printing import Alignment, channels
from pageloom.export.docx.elements import LARGEST_PAPER, ParagraphFormat, RunFormat
from pageloom.export.docx.markup import Xml, element, hexadecimal, twips

_MARKERS = {0xFFFF00: "yellow", 0x00FF00: "green", 0x00FFFF: "cyan", 0xFF00FF: "magenta"}
_SAME_MARKER = 20  # of 255, in each colour


def _switch(name: str, is_on: bool) -> Xml:
    return element(f"w:{name}") if is_on else element(f"w:{name}", val=0)


def shading(color: int) -> Xml:
    return element("w:shd", val="clear", color="auto", fill=hexadecimal(color))


def run_properties(form: RunFormat, style: str | None = None, script: str = "") -> Xml:
    """`script` is "rtl", "eastAsia" or nothing."""
    return copy(_run_properties(form, style, script))


@lru_cache(maxsize=2048)
def _run_properties(form: RunFormat, style: str | None, script: str) -> Xml:
    return element("w:rPr", *([element("w:rStyle", val=style)] if style else []), *_run_parts(form, script))


def _run_parts(form: RunFormat, script: str) -> Iterator[Xml]:
    names = {"hint": script} if script == "eastAsia" else {}
    if font := form.font:
        names |= {"ascii": font.name, "hAnsi": font.name, "eastAsia": font.east_asian, "cs": font.name}
    if names:
        yield element("w:rFonts", **names)
    for name, is_on in (("b", form.bold), ("i", form.italic)):
        if is_on is not None:
            yield from (_switch(name, is_on), _switch(f"{name}Cs", is_on))
    if form.struck:
        yield element("w:strike")
    if form.color is not None:
        yield element("w:color", val=hexadecimal(form.color))
    if form.tracking is not None:
        yield element("w:spacing", val=twips(form.tracking))
    if form.scale is not None:
        yield element("w:w", val=form.scale)
    if form.size is not None:
        yield from (element(f"w:{name}", val=round(2 * form.size)) for name in ("sz", "szCs"))
    marker = None if form.highlight is None else _marker_like(form.highlight)
    if marker:
        yield element("w:highlight", val=marker)
    if form.underlined is not None:
        yield element("w:u", val="single" if form.underlined else "none")
    if form.highlight is not None and not marker:
        yield shading(form.highlight)
    if form.script:
        yield element("w:vertAlign", val=form.script)
    if script == "rtl":
        yield element("w:rtl")


def _marker_like(color: int) -> str | None:
    """Word's highlighter has few colours. Any other is shading."""
    for known, name in _MARKERS.items():
        if all(abs(a - b) < _SAME_MARKER for a, b in zip(channels(color), channels(known), strict=True)):
            return name
    return None


def paragraph_properties(
    form: ParagraphFormat,
    style: str | None = None,
    starts_page: bool = False,
    number: tuple[int, int] | None = None,
) -> Xml:
    """`number` is a list and a level in it."""
    return copy(_paragraph_properties(form, style, starts_page, number))


@lru_cache(maxsize=2048)
def _paragraph_properties(
    form: ParagraphFormat, style: str | None, starts_page: bool, number: tuple[int, int] | None
) -> Xml:
    parts = [element("w:pStyle", val=style)] if style else []
    if form.keep_with_next is not None:
        parts.append(_switch("keepNext", form.keep_with_next))
    if starts_page:
        parts.append(element("w:pageBreakBefore"))
    if number:
        parts.append(element("w:numPr", element("w:ilvl", val=number[1]), element("w:numId", val=number[0])))
    if form.tabs:
        stops = (
            element(
                "w:tab",
                val=stop.alignment,
                leader="dot" if stop.is_dotted else "none",
                pos=twips(stop.position),
            )
            for stop in form.tabs
        )
        parts.append(element("w:tabs", *stops))
    if form.right_to_left is not None:
        parts.append(_switch("bidi", form.right_to_left))
    spacing: dict[str, object] = {
        name: twips(min(gap, LARGEST_PAPER))
        for name, gap in (("before", form.before), ("after", form.after))
        if gap is not None
    }
    if form.pitch:
        spacing |= {
            "line": twips(form.pitch.points),
            "lineRule": "exact" if form.pitch.is_exact else "atLeast",
        }
    if spacing:
        parts.append(element("w:spacing", **spacing))
    if form.indents:
        parts.append(indentation(form.indents))
    if form.alignment:
        parts.append(element("w:jc", val="both" if form.alignment is Alignment.JUSTIFIED else form.alignment))
    return element("w:pPr", *parts)


def indentation(indents: tuple[float, float, float]) -> Xml:
    start, end, first = map(twips, indents)
    return element("w:ind", left=start, right=end, **{"hanging" if first < 0 else "firstLine": abs(first)})
