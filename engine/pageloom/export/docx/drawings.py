"""What floats, as XML. Shapes are VML, which every Word reads and the standard's schemas allow."""

from math import cos, radians, sin

from docx.shared import Pt

from pageloom.document.model.text import without_controls
from pageloom.export.docx.elements import Floating
from pageloom.export.docx.markup import NAMESPACES, Xml, element, hexadecimal

_LOWEST, _BEHIND = 251_000_000, 503_316_480  # Word's heights of drawings, and their offset under the text
_FLOWS = {90: "layout-flow:vertical", -90: "layout-flow:vertical;mso-layout-flow-alt:bottom-to-top"}
_LETTER = 0.62  # of a watermark's height
_WORD_ART = 136


def anchored(inline: Xml, floating: Floating, height: int) -> Xml:
    """A picture behind the text. One of greater height lies over one of less."""

    def position(tag: str, origin: str, points: float) -> Xml:
        offset = element("wp:posOffset")
        offset.text = str(Pt(points))
        return element(tag, offset, relativeFrom=origin)

    extent, *rest = inline
    anchor = element(
        "wp:anchor",
        element("wp:simplePos", x=0, y=0),
        position("wp:positionH", "page", floating.box.left),
        position("wp:positionV", "page" if floating.is_on_page else "paragraph", floating.box.top),
        extent,
        element("wp:wrapNone"),
        *rest,
        **dict.fromkeys(("distT", "distB", "distL", "distR", "simplePos", "locked", "layoutInCell"), 0),
        relativeHeight=_LOWEST + height,
        behindDoc=1,
        allowOverlap=1,
    )
    return element("w:r", element("w:drawing", anchor))


def _style(floating: Floating, z_index: int) -> str:
    box = floating.box
    return (
        f"position:absolute;margin-left:{box.left:.2f}pt;margin-top:{box.top:.2f}pt;"
        f"width:{box.width:.2f}pt;height:{box.height:.2f}pt;z-index:{z_index};"
        "mso-position-horizontal-relative:page;"
        f"mso-position-vertical-relative:{'page' if floating.is_on_page else 'text'}"
    )


def _run(*shapes: Xml) -> Xml:
    return element("w:r", element("w:pict", *shapes))


def rectangle(floating: Floating, height: int) -> Xml:
    style, color = _style(floating, _LOWEST + height - _BEHIND), f"#{hexadecimal(floating.color or 0)}"
    return _run(element("v:rect", id=f"Shape{height}", style=style, fillcolor=color, stroked="f"))


def text_box(floating: Floating, content: list[Xml], height: int) -> Xml:
    text = element("v:textbox", element("w:txbxContent", *content), inset="0,0,0,0")
    if floating.angle:
        text.set("style", _FLOWS[floating.angle])
    style = _style(floating, _LOWEST + height)
    return _run(element("v:rect", text, id=f"Text{height}", style=style, filled="f", stroked="f"))


def watermark(floating: Floating, height: int) -> Xml:
    """As Word's own are made. Its box is that of the turned text."""
    across, down = (abs(side(radians(floating.angle))) for side in (cos, sin))
    length = _LETTER * len(floating.watermark)
    tall = min(floating.box.width / (length * across + down), floating.box.height / (length * down + across))
    box = floating.box.widened((length * tall - floating.box.width) / 2, (tall - floating.box.height) / 2)
    level = Floating(box, is_on_page=floating.is_on_page)
    kind = element(
        "v:shapetype", element("v:path", textpathok="t"), element("v:textpath", on="t", fitshape="t")
    )
    kind.attrib.update(
        {
            "id": f"_x0000_t{_WORD_ART}",
            "coordsize": "21600,21600",
            "path": "m0,0l21600,0m0,21600l21600,21600e",
        }
    )
    kind.set(f"{{{NAMESPACES['o']}}}spt", str(_WORD_ART))
    shape = element(
        "v:shape",
        element("v:fill", opacity=".5"),
        element(
            "v:textpath",
            style='font-family:"Arial";font-size:1pt',
            string=without_controls(floating.watermark),
        ),
        id=f"PowerPlusWaterMarkObject{height}",
        type=f"#_x0000_t{_WORD_ART}",
        style=f"{_style(level, _LOWEST + height - _BEHIND)};rotation:{floating.angle % 360}",
        fillcolor=f"#{hexadecimal(floating.color or 0xC0C0C0)}",
        stroked="f",
    )
    return _run(kind, shape)
