"""Styled text as Word's runs, with its links, formulas, footnotes, fields and pictures."""

import io
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress

import pymupdf
from docx.opc.constants import RELATIONSHIP_TYPE
from docx.oxml.ns import qn
from docx.parts.story import StoryPart
from docx.shared import Pt

from pageloom.document.model.text import CJK, Span, Spans, direction, plain, sliced, without_controls
from pageloom.export.docx.elements import SOFT_HYPHEN, Font, Paragraph, Picture, RunFormat, beyond
from pageloom.export.docx.equations import UnsupportedError, equation
from pageloom.export.docx.fonts import Fonts
from pageloom.export.docx.footnotes import Footnotes
from pageloom.export.docx.markup import Xml, element
from pageloom.export.docx.properties import run_properties
from pageloom.export.html_inline import address
from pageloom.export.maths import to_mathml, to_svg

_SIGNS = {"\t": "w:tab", "\n": "w:br", "\r": "w:br", SOFT_HYPHEN: "w:softHyphen"}
_AT_SIGNS = re.compile(f"([{''.join(_SIGNS)}])")
_CODE = Font("Consolas", "SimSun")
_FORMULA_ZOOM, _FORMULA_SIZE, _WIDEST_FORMULA = 4, 11, 450.0  # the last two in points
_SMALLEST_PICTURE = 1.0  # points


def text_run(text: str, properties: Xml) -> Xml:
    run = element("w:r", properties) if len(properties) else element("w:r")
    for piece in filter(None, _AT_SIGNS.split(without_controls(text))):
        run.append(made := element(_SIGNS.get(piece, "w:t")))
        if piece not in _SIGNS:
            made.text = piece
            made.set(qn("xml:space"), "preserve")
    return run


def field_start(instruction: str) -> list[Xml]:
    """The instruction is always our own, never the document's text."""
    code = element("w:instrText")
    code.text = f" {instruction} "
    code.set(qn("xml:space"), "preserve")
    begin, separate = (element("w:fldChar", fldCharType=kind) for kind in ("begin", "separate"))
    return [element("w:r", part) for part in (begin, code, separate)]


def field_end() -> Xml:
    return element("w:r", element("w:fldChar", fldCharType="end"))


class Runs:
    def __init__(self, pictures: Mapping[str, bytes], fonts: Fonts | None, footnotes: Footnotes) -> None:
        """Without `fonts`, the type is left to the styles."""
        self._pictures, self._fonts, self._footnotes = pictures, fonts, footnotes
        self._drawings = 0

    def format_of(self, span: Span, paragraph: Paragraph) -> RunFormat:
        """What the paragraph's style does not say already."""
        if self._fonts and span.face and paragraph.style:
            own = self._fonts.run_format(span.face, span.bold, span.italic, span.underlined)
            if span.link and span.face.color:
                own = own._replace(underlined=True)
            form = beyond(paragraph.fitted(own), paragraph.style.run)
        else:
            size = paragraph.run.size
            form = RunFormat(_CODE if span.code else None, size, span.bold or None, span.italic or None)
            form = form._replace(underlined=span.underlined or None)
        if not (span.struck or span.superscript or span.subscript):
            return form
        script = "superscript" if span.superscript else "subscript" if span.subscript else None
        if script and self._fonts and paragraph.style:  # Word makes it smaller itself
            form = form._replace(size=beyond(paragraph.run, paragraph.style.run).size)
        return form._replace(struck=span.struck, script=script)

    def of(self, paragraph: Paragraph, spans: Spans, part: StoryPart, takes_notes: bool) -> Iterator[Xml]:
        start = 0
        for number in paragraph.page_numbers:
            yield from self._spans(paragraph, sliced(spans, start, number.start), part, False)
            own = sliced(spans, number.start, number.end)
            runs = [*field_start(number.field), text_run(plain(own), element("w:rPr")), field_end()]
            for run in runs:
                run.insert(0, run_properties(self.format_of(own[0], paragraph)))
            yield from runs
            start = number.end
        yield from self._spans(paragraph, sliced(spans, start) if start else spans, part, takes_notes)

    def _spans(self, paragraph: Paragraph, spans: Spans, part: StoryPart, takes_notes: bool) -> Iterator[Xml]:
        for span in spans:
            if span.math:
                yield self.formula(span.text, part, display=False)
            elif takes_notes and span.footnote and (mark := self._footnotes.refer(span)) is not None:
                yield mark
            else:
                is_plain = span.text.isascii()
                script = (
                    ""
                    if is_plain
                    else "rtl"
                    if direction(span.text) == "R"
                    else "eastAsia" * bool(CJK.search(span.text))
                )
                style = "Hyperlink" if span.link and not self._fonts else None
                run = text_run(span.text, run_properties(self.format_of(span, paragraph), style, script))
                if span.link:
                    run = element("w:hyperlink", run)
                    run.set(qn("r:id"), part.relate_to(address(span.link), RELATIONSHIP_TYPE.HYPERLINK, True))
                yield run

    def formula(self, latex: str, part: StoryPart, display: bool) -> Xml:
        if (mathml := to_mathml(latex, display)) is not None:
            with suppress(UnsupportedError):
                native = equation(mathml)
                return element("m:oMathPara", native) if display else native
        if drawing := to_svg(latex, _FORMULA_SIZE, display):
            pixmap = pymupdf.open(stream=drawing, filetype="svg")[0].get_pixmap(dpi=72 * _FORMULA_ZOOM)
            scale = min(1 / _FORMULA_ZOOM, _WIDEST_FORMULA / pixmap.width)
            shown = Picture("", pixmap.width * scale, pixmap.height * scale, latex)
            return element("w:r", element("w:drawing", self.inline(shown, part, pixmap.tobytes("png"))))
        return text_run(latex, run_properties(RunFormat(_CODE)))

    def inline(self, picture: Picture, part: StoryPart, data: bytes | None = None) -> Xml:
        width, height = (Pt(max(side, _SMALLEST_PICTURE)) for side in (picture.width, picture.height))
        made = part.new_pic_inline(io.BytesIO(data or self._pictures[picture.name]), width, height)
        self._drawings += 1
        made.docPr.attrib.update(
            {
                "id": str(self._drawings),
                "name": f"Picture {self._drawings}",
                "descr": without_controls(picture.description),
            }
        )
        for side in "TBLR":
            made.set(f"dist{side}", "0")
        return made
