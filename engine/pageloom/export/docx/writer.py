"""Writes a Word file that looks like its source, or one in plain styles."""

from docx.document import Document as WordDocument
from docx.enum.style import WD_STYLE_TYPE

from pageloom.document.model.tree import Document
from pageloom.export.docx.body import BodyWriter
from pageloom.export.docx.contents import Contents, find_contents
from pageloom.export.docx.elements import paragraphs_in
from pageloom.export.docx.languages import languages_of
from pageloom.export.docx.layout.document import knows_its_look, lay_out
from pageloom.export.docx.numbering import Numbering
from pageloom.export.docx.package import name_substitutes, new_file, replace_styles, saved
from pageloom.export.docx.plain.flowing import footnotes_of, section_of
from pageloom.export.docx.plain.styles import define_styles
from pageloom.export.docx.styles import definitions, derive_styles
from pageloom.export.formats import Setting


def render(document: Document, setting: Setting) -> bytes:
    languages = languages_of(document)
    word = new_file(languages)
    if setting.options.word_styles == "source" and knows_its_look(document):
        _write_like_the_source(word, document, languages.east_asian)
    else:
        _write_plainly(word, document)
    word.styles.add_style("Footnote Reference", WD_STYLE_TYPE.CHARACTER, builtin=True).font.superscript = True
    return saved(word)


def _write_like_the_source(word: WordDocument, document: Document, east_asian: str) -> None:
    layout = lay_out(document, east_asian)
    stories = [section.content for section in layout.sections]
    contents = find_contents(stories)
    body = [paragraph for story in stories for paragraph in paragraphs_in(story)]
    numbering = Numbering(body, of_clauses=True)
    styles = derive_styles(layout.paragraphs(), layout.fonts)
    replace_styles(word, definitions(styles, numbering.of_styles(body)), not layout.has_lone_lines)
    name_substitutes(word, layout.fonts.families.values())
    word.settings.odd_and_even_pages_header_footer = layout.has_facing_pages
    BodyWriter(word, document.pictures, layout.fonts, layout.footnotes, numbering, contents).write(
        layout.sections
    )


def _write_plainly(word: WordDocument, document: Document) -> None:
    define_styles(word)
    footnotes = footnotes_of(document)
    section = section_of(document, footnotes)
    numbering = Numbering(list(paragraphs_in(section.content)), of_clauses=False)
    BodyWriter(word, document.pictures, None, footnotes, numbering, Contents()).write([section])
