"""Word's footnotes, which keep the marks that they were printed with."""

from collections.abc import Callable, Mapping

from docx.document import Document as WordDocument
from docx.opc.constants import CONTENT_TYPE, RELATIONSHIP_TYPE
from docx.opc.packuri import PackURI
from docx.parts.story import StoryPart

from pageloom.document.assembly.footnotes import mark_key
from pageloom.document.model.text import Span, without_controls
from pageloom.export.docx.elements import Paragraph, ParagraphFormat, Pitch
from pageloom.export.docx.markup import Xml, element
from pageloom.export.docx.properties import paragraph_properties

FOOTNOTE_TEXT = "Footnote Text"
_SEPARATOR = ParagraphFormat(0.0, 0.0, Pitch(4.0, True), (0.0, 0.0, 0.0))


class Footnotes:
    def __init__(self, notes: Mapping[str, Paragraph]) -> None:
        """By the ids of their nodes, and without their marks."""
        self._notes = notes
        self._marks: dict[str, str] = {}  # empty for those that Word numbers itself

    def unplaced(self) -> list[Paragraph]:
        """Those that only another footnote, a header or a label refers to."""
        return [note for name, note in self._notes.items() if name not in self._marks]

    def refer(self, mark: Span) -> Xml | None:
        """None where the mark must stay text: Word allows one reference to a note."""
        if not mark.footnote or mark.footnote not in self._notes or mark.footnote in self._marks:
            return None
        counted = sum(not known for known in self._marks.values())
        is_next = mark_key(mark.text) == str(counted + 1) and mark.text.isascii()
        text = self._marks[mark.footnote] = "" if is_next else mark.text
        custom = {} if is_next else {"customMarkFollows": 1}
        return _mark(element("w:footnoteReference", **custom, id=len(self._marks)), text)

    def write(self, word: WordDocument, written: Callable[[Paragraph, StoryPart], Xml]) -> None:
        if not self._marks:
            return
        separators = (
            element(
                "w:footnote", element("w:p", paragraph_properties(_SEPARATOR), line), type=kind, id=number
            )
            for number, kind in ((-1, "separator"), (0, "continuationSeparator"))
            for line in [element("w:r", element(f"w:{kind}"))]
        )
        assert word.part.package
        notes = element("w:footnotes", *separators)
        part = StoryPart(PackURI("/word/footnotes.xml"), CONTENT_TYPE.WML_FOOTNOTES, notes, word.part.package)
        word.part.relate_to(part, RELATIONSHIP_TYPE.FOOTNOTES)
        for number, (name, text) in enumerate(self._marks.items(), 1):
            paragraph = written(self._notes[name], part)
            paragraph.insert(1, _mark(None if text else element("w:footnoteRef"), text))
            notes.append(element("w:footnote", paragraph, id=number))


def _mark(reference: Xml | None, text: str) -> Xml:
    run = element("w:r", element("w:rPr", element("w:rStyle", val="FootnoteReference")))
    if reference is not None:
        run.append(reference)
    if text:
        run.append(own := element("w:t"))
        own.text = without_controls(text)
    return run
