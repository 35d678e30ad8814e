"""A printed contents list as Word's contents field, whose entries lead to their headings."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from itertools import groupby

from pageloom.document.model.labels import CAPTION_LABEL, PAGE_AT_END
from pageloom.document.model.numbering import title_key
from pageloom.document.model.reading import Kind
from pageloom.export.docx.elements import Element, Paragraph, paragraphs_in
from pageloom.export.docx.roles import DEEPEST

_SAME_INDENT = 5.0  # points


@dataclass
class Contents:
    starts: dict[Paragraph, str] = field(default_factory=dict)  # with the field's instruction
    ends: set[Paragraph] = field(default_factory=set)
    links: dict[Paragraph, str] = field(default_factory=dict)
    bookmarks: dict[Paragraph, str] = field(default_factory=dict)


def find_contents(stories: Sequence[list[Element]]) -> Contents:
    """Also gives the entries the style of their level. Updating the field then lists the same headings."""
    contents, headings = Contents(), dict[str, list[Paragraph]]()
    for paragraph in (p for story in stories for p in paragraphs_in(story)):
        if paragraph.node and paragraph.node.kind is Kind.HEADING:
            headings.setdefault(title_key(paragraph.text), []).append(paragraph)
    runs = (list(run) for story in stories for is_entry, run in groupby(story, key=_is_entry) if is_entry)
    for entries in (list(paragraphs_in(run)) for run in runs):
        steps = sorted({_step(entry) for entry in entries})
        levels = []
        for entry in entries:
            entry.role = f"TOC {min(steps.index(_step(entry)) + 1, DEEPEST)}"
            if found := headings.get(title_key(PAGE_AT_END.sub("", entry.text))):
                heading = found.pop(0) if found[1:] else found[0]
                contents.links[entry] = contents.bookmarks.setdefault(
                    heading, f"_Toc{len(contents.bookmarks) + 1:09}"
                )
                levels.append(int(heading.role.split()[-1]))
                entry.role = f"TOC {levels[-1]}"
        if entries[1:] and not CAPTION_LABEL.match(entries[0].text):
            contents.starts[entries[0]] = (
                f'TOC \\o "{min(levels, default=1)}-{max(levels, default=3)}" \\h \\z'
            )
            contents.ends.add(entries[-1])
    return contents


def _is_entry(element: Element) -> bool:
    return isinstance(element, Paragraph) and element.role.startswith("TOC")


def _step(entry: Paragraph) -> int:
    start, _, first = entry.format.indents or (0, 0, 0)
    return round((start + first) / _SAME_INDENT)
