"""Sections, paragraphs and tables as the XML of a Word file's parts."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import count, pairwise

from docx.document import Document as WordDocument
from docx.oxml.ns import qn
from docx.parts.story import StoryPart

from pageloom.document.model.text import Span, sliced
from pageloom.export.docx import drawings
from pageloom.export.docx.comments import add_comment, comment_in, place_in
from pageloom.export.docx.contents import Contents
from pageloom.export.docx.elements import (
    LARGEST_PAPER,
    Element,
    Floating,
    Paragraph,
    ParagraphFormat,
    Pitch,
    Section,
    beyond,
)
from pageloom.export.docx.fonts import Fonts
from pageloom.export.docx.footnotes import Footnotes
from pageloom.export.docx.markup import Xml, element, twips
from pageloom.export.docx.numbering import Numbering
from pageloom.export.docx.properties import paragraph_properties, run_properties
from pageloom.export.docx.roles import NORMAL
from pageloom.export.docx.runs import Runs, field_end, field_start
from pageloom.export.docx.tables import table_markup

_THIN = ParagraphFormat(0.0, 0.0, Pitch(1.0, True))


class BodyWriter:
    def __init__(
        self,
        word: WordDocument,
        pictures: Mapping[str, bytes],
        fonts: Fonts | None,
        notes: Mapping[str, Paragraph],
        numbering: Numbering,
        contents: Contents,
    ) -> None:
        self._word, self._numbering, self._contents = word, numbering, contents
        self._footnotes = Footnotes(notes)
        self._runs, self._heights = Runs(pictures, fonts, self._footnotes), count(1)
        self._has_margins: set[tuple[str, str]] = set()

    def write(self, sections: Sequence[Section]) -> None:
        main, body = self._word.part, list[Xml]()
        for section in sections:
            made = self._elements(section.content, main)
            if section is sections[-1]:
                for note in self._footnotes.unplaced():
                    assert note.node
                    note.spans = (Span(note.node.marker, face=note.spans[0].face), *note.spans)
                    made.append(self._paragraph(note, main))
            if not made or made[-1].tag != qn("w:p"):
                made.append(element("w:p", paragraph_properties(_THIN)))
            (made if section is sections[-1] else made[-1][0]).append(self._section(section))
            body += made
        self._footnotes.write(self._word, lambda note, part: self._paragraph(note, part, takes_notes=False))
        self._word.element.body[:] = body  # only now, since python-docx searches it for each new picture
        self._word.part.numbering_part.element.extend(self._numbering.definitions())

    def _elements(self, elements: list[Element], part: StoryPart, takes_notes: bool = True) -> list[Xml]:
        made: list[Xml] = []
        for each in elements:
            if isinstance(each, Paragraph):
                made.append(self._paragraph(each, part, takes_notes))
            else:
                made += table_markup(each, lambda content: self._elements(content, part, takes_notes))
        return made

    def _paragraph(self, paragraph: Paragraph, part: StoryPart, takes_notes: bool = True) -> Xml:
        style, numbered = paragraph.style, self._numbering.numbered.get(paragraph)
        form = beyond(paragraph.format, style.paragraph) if style else paragraph.format
        if numbered:  # or those of the list would count
            form = form._replace(indents=paragraph.format.indents)
        name = style.id if style else paragraph.role.replace(" ", "")
        properties = paragraph_properties(
            form, None if name == NORMAL else name, paragraph.starts_page, numbered and numbered.place
        )
        if style:  # the paragraph's mark gives its number its type, and counts for the height of its line
            mark = (
                self._runs.format_of(numbered.label, paragraph)
                if numbered
                else beyond(paragraph.run, style.run)
            )
            if any(value is not None for value in mark):
                properties.append(run_properties(mark._replace(highlight=None)))
        made = element("w:p", properties)
        if paragraph.starts_column:
            made.append(element("w:r", element("w:br", type="column")))
        made.extend([self._floating(floating, part) for floating in paragraph.floating])
        made.extend(self._in_contents(paragraph, list(self._content(paragraph, part, takes_notes))))
        return made

    def _content(self, paragraph: Paragraph, part: StoryPart, takes_notes: bool) -> Iterator[Xml]:
        marks: dict[int, list[Xml]] = {}
        for node in paragraph.comments:
            comment = comment_in(node)
            place = None if paragraph.page_numbers else place_in(paragraph.text, comment.quote)
            before, after = add_comment(self._word, comment, is_placed=bool(place))
            start, end = place or (0, len(paragraph.text))
            marks.setdefault(start, []).append(before)
            marks.setdefault(end, []).extend(after)
        if paragraph.picture:
            yield element("w:r", element("w:drawing", self._runs.inline(paragraph.picture, part)))
        if paragraph.formula:
            yield self._runs.formula(paragraph.formula, part, display=True)
        if not marks:
            yield from self._runs.of(paragraph, paragraph.spans, part, takes_notes)
            return
        yield from marks.pop(0, ())
        for start, end in pairwise(sorted({0, *marks, len(paragraph.text)})):
            yield from self._runs.of(paragraph, sliced(paragraph.spans, start, end), part, takes_notes)
            yield from marks.get(end, ())

    def _in_contents(self, paragraph: Paragraph, runs: list[Xml]) -> list[Xml]:
        contents = self._contents
        if name := contents.bookmarks.get(paragraph):
            number = int(name.removeprefix("_Toc"))
            runs = [
                element("w:bookmarkStart", id=number, name=name),
                *runs,
                element("w:bookmarkEnd", id=number),
            ]
        if (name := contents.links.get(paragraph)) and all(run.tag == qn("w:r") for run in runs):
            runs = [element("w:hyperlink", *runs, anchor=name)]
        if instruction := contents.starts.get(paragraph):
            runs = field_start(instruction) + runs
        return [*runs, field_end()] if paragraph in contents.ends else runs

    def _floating(self, floating: Floating, part: StoryPart) -> Xml:
        height = next(self._heights)
        if floating.picture:
            return drawings.anchored(self._runs.inline(floating.picture, part), floating, height)
        if floating.content:
            return drawings.text_box(
                floating, self._elements(floating.content, part, takes_notes=False), height
            )
        return (drawings.watermark if floating.watermark else drawings.rectangle)(floating, height)

    def _section(self, section: Section) -> Xml:
        paper, parts = section.paper, list(self._margins(section))
        area, shape = paper.text_area, {"orient": "landscape"} if paper.width > paper.height else {}
        margins = {
            "top": area.top,
            "right": paper.width - area.right,
            "bottom": paper.height - area.bottom,
            "left": area.left,
            "header": paper.header_at,
            "footer": paper.footer_at,
            "gutter": 0,
        }
        parts += [
            element("w:type", val="nextPage" if section.starts_page else "continuous"),
            element("w:pgSz", w=twips(paper.width), h=twips(min(paper.height, LARGEST_PAPER)), **shape),
            element("w:pgMar", **{name: twips(max(points, 0)) for name, points in margins.items()}),
        ]
        if section.numbering:
            form, start = section.numbering
            parts.append(element("w:pgNumType", fmt=form, **({} if start is None else {"start": start})))
        if columns := section.columns:
            gutters = [b[0] - a[1] for a, b in pairwise(columns)]
            each = (
                element("w:col", w=twips(right - left), space=twips(gap))
                for (left, right), gap in zip(columns, [*gutters, 0], strict=True)
            )
            parts.append(element("w:cols", *each, num=len(columns), equalWidth=0, space=twips(gutters[0])))
        parts += [element("w:titlePg")] * ("first" in section.headers)
        parts += [element("w:textDirection", val="tbRl")] * paper.is_vertical
        return element("w:sectPr", *parts)

    def _margins(self, section: Section) -> Iterator[Xml]:
        """A section that names no header has that of the one before it, so an empty one may be needed."""
        main = self._word.part
        for side, stories, add in (
            ("header", section.headers, main.add_header_part),
            ("footer", section.footers, main.add_footer_part),
        ):
            for kind, content in sorted(stories.items()):
                if not (content or (side, kind) in self._has_margins):
                    continue
                self._has_margins.add((side, kind))
                part, name = add()  # type: ignore[no-untyped-call]
                part.element[:] = self._elements(
                    content or [Paragraph(NORMAL, format=_THIN)], part, takes_notes=False
                )
                reference = element(f"w:{side}Reference", type=kind)
                reference.set(qn("r:id"), name)
                yield reference
