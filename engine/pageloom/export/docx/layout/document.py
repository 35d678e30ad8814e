"""The recipe by which a tree becomes sections that look like its source."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from pageloom.document.model.text import is_right_to_left, sliced
from pageloom.document.model.tree import Document
from pageloom.export.docx.comments import comment_in, place_in
from pageloom.export.docx.elements import Element, Paragraph, ParagraphFormat, Section, paragraphs_in
from pageloom.export.docx.fonts import Fonts
from pageloom.export.docx.footnotes import FOOTNOTE_TEXT
from pageloom.export.docx.layout.breaks import has_lone_lines
from pageloom.export.docx.layout.estimates import ScanType
from pageloom.export.docx.layout.items import Item, Paging, PrintedPage, bottom_of, pitch_of, texts_of, top_of
from pageloom.export.docx.layout.margins import part_margins
from pageloom.export.docx.layout.moves import apply_moves
from pageloom.export.docx.layout.paragraphs import Typist
from pageloom.export.docx.layout.sections import Sectioning
from pageloom.export.docx.layout.setting import Setter
from pageloom.export.docx.layout.spacing import Spacing

_SEPARATOR, _WIDEST_GAP = 10.0, 24.0  # points between the body and its footnotes


@dataclass(frozen=True)
class Layout:
    sections: list[Section]
    footnotes: dict[str, Paragraph]
    fonts: Fonts
    has_facing_pages: bool
    has_lone_lines: bool

    def paragraphs(self) -> Iterator[Paragraph]:
        """All of them, wherever they stand."""
        for section in self.sections:
            for story in (section.content, *section.headers.values(), *section.footers.values()):
                yield from _with_floating(story)
        yield from self.footnotes.values()


def _with_floating(story: list[Element]) -> Iterator[Paragraph]:
    for paragraph in paragraphs_in(story):
        yield paragraph
        yield from (inner for floating in paragraph.floating for inner in paragraphs_in(floating.content))


def knows_its_look(document: Document) -> bool:
    """Another tool's result and a reading by an earlier version do not."""
    return any(lines for _, lines in texts_of(document)) or all(node.picture for node in document.walk())


def lay_out(document: Document, east_asian: str) -> Layout:
    texts = list(texts_of(document))
    scan_type = ScanType(texts, (b.style for node in document.walk() for b in node.blocks if b.style))
    fonts = Fonts(texts, east_asian, scan_type.font)
    spacing, by_number = Spacing((lines for _, lines in texts), fonts), Paging(document, scan_type).pages
    pages = list(by_number.values())
    part_margins(pages)
    notes = dict(note for page in pages if page.footnotes for note in _footnotes(page, spacing))
    setter = Setter(by_number, Typist(fonts), spacing, document.moved)
    sectioning = Sectioning(pages, setter)
    sections = list(sectioning.sections())
    apply_moves(document, sections)
    _hang_comments(pages, sections, setter)
    return Layout(sections, notes, fonts, sectioning.has_facing_pages, has_lone_lines(pages))


def _footnotes(page: PrintedPage, spacing: Spacing) -> Iterator[tuple[str, Paragraph]]:
    """The first keeps its distance from the body. Word draws the rule above it."""
    top = min(map(top_of, page.footnotes), default=page.height)
    gap = top - max(map(bottom_of, page.body), default=0)
    page.marks[:] = [
        m for m in page.marks if not (m.is_rule and 0 < top + 2 - m.box.top < min(gap, _WIDEST_GAP))
    ]
    notes = [item for item in page.footnotes if not item.is_rest]
    for item, following in zip(notes, [*notes[1:], None], strict=False):
        spans = sliced(item.spans, len(item.node.marker)) or (replace(item.spans[0], text=" "),)
        first, rest = item.lines[0], item.lines[-1][0].box.left
        hanging = first[1].box.left if first[1:] and not item.lines[1:] else rest
        if first[1:] and abs(first[1].box.left - hanging) < 1 and spans[0].text[0] == " ":
            spans = (replace(spans[0], text="\t" + spans[0].text[1:]), *spans[1:])
        note = Paragraph(FOOTNOTE_TEXT, spans, node=item.node)
        spaces = (
            (gap - _SEPARATOR) * (item is notes[0]),
            top_of(following) - bottom_of(item) if following else 0,
        )
        before, after = (round(min(max(space, 0), _WIDEST_GAP)) for space in spaces)
        pitch, indent = (
            spacing.pitch(note, round(pitch_of(item), 1)),
            round(max(hanging - first[0].box.left, 0)),
        )
        right_to_left = is_right_to_left(item.node.text.split())
        indents = (0.0, 0.0, 0.0) if right_to_left else (indent, 0.0, -indent)
        note.format = ParagraphFormat(before, after, pitch, indents, None, right_to_left)
        yield item.node.id, note


def _hang_comments(pages: Sequence[PrintedPage], sections: Sequence[Section], setter: Setter) -> None:
    """Each on the nearest paragraph that has the words which it quotes, or else on the nearest of all."""
    comments = [item for page in pages for item in page.comments]
    paragraphs = [p for section in sections for p in paragraphs_in(section.content)] if comments else []
    placed, last = [], None
    for paragraph in paragraphs:
        last = setter.places.get(paragraph, last)  # a cell goes by its table
        placed.append((paragraph, last))
    for comment in comments:
        quote = comment_in(comment.node).quote

        def remoteness(
            pair: tuple[Paragraph, Item | None], comment: Item = comment, quote: str = quote
        ) -> tuple[float, ...]:
            paragraph, item = pair
            if item is None:
                return (float("inf"),)
            pages_off = min(abs(block.page - comment.page) for block in item.node.blocks)
            has_quote = not pages_off and place_in(paragraph.text, quote)
            is_beside = item.box.top <= comment.box.center_y <= item.box.bottom
            return (
                pages_off,
                not has_quote,
                not paragraph.spans,
                not is_beside,
                item.box.distance(comment.box),
            )

        min(placed, key=remoteness)[0].comments.append(comment.node)
