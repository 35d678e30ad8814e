"""What a PDF/A file says of itself."""

from xml.etree.ElementTree import Element, SubElement, tostring

import pymupdf
from pymupdf import mupdf

from pageloom.document.model.text import without_controls
from pageloom.export.pdf.archive.colors import add_profile
from pageloom.export.pdf.archive.objects import remove
from pageloom.sources.signatures import catalog_of
from pageloom.sources.visibility.content import new_stream
from pageloom_resources import SRGB_PROFILE

_VERSION = 17  # PDF 1.7
_NAMESPACES = {
    "xmlns:rdf": "http://www.w3.org/1999/02/22-rdf-syntax-ns#",
    "xmlns:dc": "http://purl.org/dc/elements/1.1/",
    "xmlns:pdf": "http://ns.adobe.com/pdf/1.3/",
    "xmlns:pdfaid": "http://www.aiim.org/pdfa/ns/id/",
}
_PROPERTIES = {  # with the kind of list that each is
    "title": ("dc:title", "rdf:Alt"),
    "author": ("dc:creator", "rdf:Seq"),
    "subject": ("dc:description", "rdf:Alt"),
    "keywords": ("pdf:Keywords", None),
}


def declare(pdf: pymupdf.Document, sha256: str) -> None:
    """`sha256` is the original's. It serves as the identifier, so that the same tree gives the same file."""
    catalog = pdf.pdf_catalog()
    metadata = new_stream(pdf, b" ", "<</Type/Metadata/Subtype/XML>>")
    pdf.update_stream(metadata, _xmp(pdf), compress=False)
    pdf.xref_set_key(catalog, "Metadata", f"{metadata} 0 R")
    pdf.xref_set_key(
        catalog,
        "OutputIntents",
        "[<</Type/OutputIntent/S/GTS_PDFA1/OutputConditionIdentifier(sRGB)/Info(sRGB)"
        f"/DestOutputProfile {add_profile(pdf, SRGB_PROFILE)} 0 R>>]",
    )
    pdf.xref_set_key(-1, "ID", f"[<{sha256[:32]}><{sha256[32:]}>]")
    remove(catalog_of(pdf), "Version", "Extensions")
    mupdf.pdf_specifics(pdf.this).m_internal.version = _VERSION


def _xmp(pdf: pymupdf.Document) -> bytes:
    root = Element("x:xmpmeta", {"xmlns:x": "adobe:ns:meta/"})
    about = SubElement(SubElement(root, "rdf:RDF", _NAMESPACES), "rdf:Description", {"rdf:about": ""})
    SubElement(about, "pdfaid:part").text = "2"
    SubElement(about, "pdfaid:conformance").text = "B"
    for key, (name, kind) in _PROPERTIES.items():
        # Not `pdf.metadata`, which still has what was erased since the file was opened.
        if text := pdf.xref_get_key(-1, f"Info/{key.title()}")[1].removeprefix("null"):
            holder = SubElement(about, name)
            language = {"xml:lang": "x-default"} if kind == "rdf:Alt" else {}
            (
                SubElement(SubElement(holder, kind), "rdf:li", language) if kind else holder
            ).text = without_controls(text)
    packet = '<?xpacket begin="\ufeff" id="W5M0MpCehiHzreSzNTczkc9d"?>\n{}\n<?xpacket end="w"?>'
    return packet.format(tostring(root, encoding="unicode")).encode("utf-8", "replace")
