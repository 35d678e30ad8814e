"""The pieces of Word's XML for which python-docx has no interface."""

from docx.oxml.ns import nsmap
from docx.oxml.parser import oxml_parser
from docx.oxml.xmlchemy import BaseOxmlElement

Xml = BaseOxmlElement

NAMESPACES = nsmap | {"v": "urn:schemas-microsoft-com:vml", "o": "urn:schemas-microsoft-com:office:office"}
_QUALIFIED = ("w", "m")  # whose attributes are in the tag's own namespace


def element(tag: str, *children: Xml, **attributes: object) -> Xml:
    prefix, _, name = tag.partition(":")
    space = f"{{{NAMESPACES[prefix]}}}"
    own = space * (prefix in _QUALIFIED)
    made: Xml = oxml_parser.makeelement(
        space + name,
        {own + key: str(value) for key, value in attributes.items()},
        {prefix: NAMESPACES[prefix]},
    )
    made.extend(children)
    return made


def twips(points: float) -> int:
    return round(20 * points)


def hexadecimal(color: int) -> str:
    return f"{color:06X}"
