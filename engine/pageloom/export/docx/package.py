"""A new Word file with our settings, and its bytes."""

import io
import zipfile
from collections.abc import Iterable
from datetime import datetime

import docx
from docx.document import Document as WordDocument
from docx.opc.oxml import serialize_part_xml
from docx.oxml.ns import qn

from pageloom.export.docx.fonts import MONO, SANS, SERIF, Family
from pageloom.export.docx.languages import Languages
from pageloom.export.docx.markup import Xml, element

_CLASSES = {SANS: ("swiss", "variable"), SERIF: ("roman", "variable"), MONO: ("modern", "fixed")}
_OF_THE_TEMPLATE = ("stylesWithEffects", "thumbnail", "customXml")
_KEPT_STYLES = ("DefaultParagraphFont", "TableNormal", "NoList", "TableGrid")


def new_file(languages: Languages) -> WordDocument:
    word = docx.Document()
    properties = word.core_properties
    properties.author = properties.comments = properties.last_modified_by = ""
    properties.created = properties.modified = datetime(2000, 1, 1)
    assert word.part.package
    for relationships in (word.part.rels, word.part.package.rels):
        for name in [name for name, own in relationships.items() if own.reltype.endswith(_OF_THE_TEMPLATE)]:
            del relationships[name]
    settings = word.settings.element
    for setting in settings.iter(qn("w:compatSetting")):
        if setting.get(qn("w:name")) == "compatibilityMode":
            setting.set(qn("w:val"), "15")
    for zoom in settings.iter(qn("w:zoom")):
        zoom.set(qn("w:percent"), "100")
    for spoken in (*word.styles.element.iter(qn("w:lang")), *settings.iter(qn("w:themeFontLang"))):
        for name, language in zip(("val", "eastAsia", "bidi"), languages, strict=True):
            spoken.set(qn(f"w:{name}"), language)
    word.part.numbering_part.element.clear()
    return word


def replace_styles(word: WordDocument, definitions: list[Xml], keeps_lines_together: bool) -> None:
    """`keeps_lines_together` is Word's control of widows and orphans."""
    styles = word.styles.element
    for style in styles.findall(qn("w:style")):
        if style.get(qn("w:styleId")) not in _KEPT_STYLES:
            styles.remove(style)
    for defaults in styles.iter(qn("w:pPrDefault")):
        defaults[:] = [element("w:pPr", element("w:widowControl", val=int(keeps_lines_together)))]
    styles.extend(definitions)


def name_substitutes(word: WordDocument, families: Iterable[Family]) -> None:
    """For a computer that lacks one of the fonts."""
    fonts = (
        element(
            "w:font",
            *([element("w:altName", val=substitute)] if substitute != name else []),
            *(
                element(f"w:{tag}", val=value)
                for tag, value in zip(("family", "pitch"), _CLASSES[substitute], strict=True)
            ),
            name=name,
        )
        for name, substitute in sorted({family.font.name: family.substitute for family in families}.items())
    )
    (table,) = (own.target_part for own in word.part.rels.values() if own.reltype.endswith("fontTable"))
    table._blob = serialize_part_xml(element("w:fonts", *fonts))


def saved(word: WordDocument) -> bytes:
    """Without the time of day, so that the same tree gives the same file."""
    word.save(packed := io.BytesIO())
    with zipfile.ZipFile(packed) as dated, zipfile.ZipFile(file := io.BytesIO(), "w") as undated:
        for name in dated.namelist():
            method = zipfile.ZIP_STORED if "/media/" in name else zipfile.ZIP_DEFLATED
            undated.writestr(zipfile.ZipInfo(name), dated.read(name), method)
    return file.getvalue()
