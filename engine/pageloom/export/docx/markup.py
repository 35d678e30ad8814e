"""The pieces of Word's XML for which python-docx has no interface."""

from docx.oxml import OxmlElement
from docx.oxml.ns import qn
from docx.oxml.xmlchemy import BaseOxmlElement

Xml = BaseOxmlElement


def element(tag: str, *children: Xml, **attributes: object) -> Xml:
    """The attributes are in the tag's own namespace."""
    prefix = tag.partition(":")[0]
    made = OxmlElement(tag, {qn(f"{prefix}:{name}"): str(value) for name, value in attributes.items()})
    made.extend(children)
    return made
