"""MathML as one of Word's own equations."""

from collections.abc import Sequence
from xml.etree.ElementTree import Element

from docx.oxml.ns import qn

from pageloom.export.docx.markup import Xml, element

_TOKENS = ("mi", "mn", "mo", "mtext", "ms")
_GROUPS = ("math", "mrow", "mstyle", "mpadded", "mtd")
_SHAPES = {
    "mfrac": ("f", "num", "den"),
    "msub": ("sSub", "e", "sub"),
    "msup": ("sSup", "e", "sup"),
    "msubsup": ("sSubSup", "e", "sub", "sup"),
    "munder": ("limLow", "e", "lim"),
    "mover": ("limUpp", "e", "lim"),
}
_LIMITS = {
    "msub": ("sub",), "msup": ("sup",), "msubsup": ("sub", "sup"),
    "munder": ("sub",), "mover": ("sup",), "munderover": ("sub", "sup"),
}  # fmt: skip
_LARGE_OPERATORS = tuple("∑∏∐∫∬∭∮⋂⋃⋀⋁")
_ACCENTS = dict(
    zip("^~¯―→˙¨˘ˇ´`", "\u0302\u0303\u0305\u0305\u20d7\u0307\u0308\u0306\u030c\u0301\u0300", strict=True)
)
_OPENING, _CLOSING = tuple("([{|‖⟨⌊⌈"), tuple(")]}|‖⟩⌋⌉")


class UnsupportedError(Exception):
    pass


def equation(mathml: Element) -> Xml:
    return element("m:oMath", *_convert(mathml))


def _slot(name: str, *nodes: Element) -> Xml:
    return element(f"m:{name}", *_sequence(nodes))


def _settings(name: str, **values: object) -> Xml:
    return element(f"m:{name}Pr", *(element(f"m:{key}", val=value) for key, value in values.items()))


def _run(text: str, upright: bool, is_prose: bool = False) -> Xml:
    content = element("m:t")
    content.text = text
    content.set(qn("xml:space"), "preserve")
    style = element("m:nor") if is_prose else element("m:sty", val="p" if upright else "i")
    return element("m:r", element("m:rPr", style), content)


def _sequence(nodes: Sequence[Element]) -> list[Xml]:
    if _is_fenced(nodes):
        closed = nodes[-1].tag == "mo" and nodes[-1].text in (*_CLOSING, "")
        fences = _settings("d", begChr=nodes[0].text, endChr=nodes[-1].text if closed else "")
        return [element("m:d", fences, _slot("e", *nodes[1 : len(nodes) - closed]))]
    made: list[Xml] = []
    for index, node in enumerate(nodes):
        if node.tag in _LIMITS and node[0].text in _LARGE_OPERATORS:
            return [*made, _large_operator(node, nodes[index + 1 :])]
        made += _convert(node)
    return made


def _is_fenced(nodes: Sequence[Element]) -> bool:
    """Brackets that grow with what they hold."""
    if len(nodes) < 2 or nodes[0].tag != "mo" or nodes[0].text not in _OPENING:
        return False
    return nodes[0].get("stretchy") == "true" or (len(nodes) <= 3 and nodes[1].tag in ("mtable", "mfrac"))


def _large_operator(node: Element, operand: Sequence[Element]) -> Xml:
    limits = dict(zip(_LIMITS[node.tag], node[1:], strict=True))
    hidden = {f"{side}Hide": 1 for side in ("sub", "sup") if side not in limits}
    place = "subSup" if node[0].text in tuple("∫∬∭∮") else "undOvr"
    sides = (_slot(side, *([limits[side]] if side in limits else [])) for side in ("sub", "sup"))
    return element(
        "m:nary", _settings("nary", chr=node[0].text, limLoc=place, **hidden), *sides, _slot("e", *operand)
    )


def _convert(node: Element) -> list[Xml]:
    tag, text = node.tag, node.text or ""
    if tag in _TOKENS:
        upright = tag != "mi" or len(text) > 1 or node.get("mathvariant") == "normal"
        return [_run(text, upright, is_prose=tag == "mtext")] if text else []
    if tag in _GROUPS:
        return _sequence(list(node))
    if tag == "mspace" and "linebreak" not in node.attrib:
        return (
            []
            if node.get("width", "-").startswith(("-", "neg"))
            else [_run("\u2003" if node.get("width", "")[:1] != "0" else "\u2009", True, True)]
        )
    if tag == "mover" and node[1].text in _ACCENTS:
        return [element("m:acc", _settings("acc", chr=_ACCENTS[node[1].text]), _slot("e", node[0]))]
    if tag in ("mover", "munder") and node[1].text in ("⏞", "⏟"):
        brace = _settings("groupChr", chr=node[1].text, pos="top" if tag == "mover" else "bot")
        return [element("m:groupChr", brace, _slot("e", node[0]))]
    if tag == "munderover":
        lower = element("m:limLow", _slot("e", node[0]), _slot("lim", node[1]))
        return [element("m:limUpp", element("m:e", lower), _slot("lim", node[2]))]
    if tag in _SHAPES:
        name, *slots = _SHAPES[tag]
        barless = [_settings("f", type="noBar")] if node.get("linethickness") == "0" else []
        return [element(f"m:{name}", *barless, *map(_slot, slots, node))]
    if tag == "msqrt":
        return [element("m:rad", _settings("rad", degHide=1), _slot("deg"), _slot("e", *node))]
    if tag == "mroot":
        return [element("m:rad", _slot("deg", node[1]), _slot("e", node[0]))]
    if tag == "menclose" and node.get("notation") == "box":
        return [element("m:borderBox", _slot("e", *node))]
    if tag == "mtable" and len(node):
        width = max(map(len, node))
        rows = ([_sequence([cell]) for cell in row] + [[]] * (width - len(row)) for row in node)
        # An empty cell would show a placeholder.
        cells = ([element("m:e", *(parts or [_run("\u200b", True, True)])) for parts in row] for row in rows)
        return [element("m:m", *(element("m:mr", *row) for row in cells))]
    raise UnsupportedError(tag)
