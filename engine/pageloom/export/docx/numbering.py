"""Word's automatic numbering. Its counting is played through here, so no number can differ from the print."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from pageloom.document.model.numbering import number_of
from pageloom.document.model.reading import Kind
from pageloom.document.model.text import Span, sliced, without_controls
from pageloom.export.docx.counting import readings_of
from pageloom.export.docx.elements import Paragraph, TabStop
from pageloom.export.docx.markup import Xml, element
from pageloom.export.docx.properties import indentation
from pageloom.export.docx.roles import DEEPEST

_LABEL = re.compile(
    r"(?P<prefix>(?:[^\W\d_]{3,}\.?\s|[§第(（\[]\s?)?)"
    r"(?P<parts>(?:[0-9]+|[A-Za-z]+|[а-и①-⑳]|[一二三四五六七八九十]+)(?:\.[0-9]+)*)"
    r"(?P<suffix>\s?(?:部分|[章节節条條编編篇部卷])?[.．:)）\]、]?)"
)
_CYRILLIC_ITEM = re.compile(r"[а-и]\)(?=\s)")
_OPEN_LISTS = 12  # the latest, with which an item may go on
_SAME_INDENT = 9.0  # points
_CHARACTER = 0.55  # ems
_SEPARATORS = {"\t": "tab", " ": "space", "": "nothing"}
_UNKNOWN = -1  # the count of a level that was skipped, on which programs differ


class _Label(NamedTuple):
    prefix: str
    parts: tuple[str, ...]
    suffix: str


@dataclass(eq=False)
class _Level:
    form: str
    prefix: str
    core: str  # as in "%1.%2"
    suffix: str
    start: int
    first: Paragraph
    separator: str
    parent: int | None = None  # the level whose number comes before its own
    count: int | None = None  # None until it is used under the present item
    last: int = 0
    path: tuple[str, ...] = ()  # as its latest item shows it
    restarts: bool | None = None  # None until that has been seen
    style: str | None = None


@dataclass(eq=False)
class _List:
    number: int
    levels: list[_Level] = field(default_factory=list)

    def use(self, depth: int, value: int, path: tuple[str, ...]) -> None:
        for index, level in enumerate(self.levels):
            if index < depth and level.count is None:
                level.count = _UNKNOWN
            elif index > depth:
                level.count, level.path = None, ()
        level = self.levels[depth]
        level.count, level.last, level.path = value, value, path


class Numbered(NamedTuple):
    place: tuple[int, int]  # the list and the level
    label: Span  # in the type in which it is printed


class Numbering:
    def __init__(self, paragraphs: Sequence[Paragraph], of_clauses: bool) -> None:
        """Takes the numbers and bullets out of their text. Those of list items only, unless `of_clauses`."""
        self._lists: list[_List] = []  # the one used last comes last
        self._bullets: dict[tuple[str, str], tuple[int, Paragraph]] = {}
        self.numbered: dict[Paragraph, Numbered] = {}
        labels = {
            paragraph: text for paragraph in paragraphs if (text := _printed_label(paragraph, of_clauses))
        }
        parsed = {paragraph: _parse(text) for paragraph, text in labels.items()}
        known = {key for label in parsed.values() if label for key in _keys(label)}
        for paragraph, text in labels.items():
            label, kind = parsed[paragraph], paragraph.node and paragraph.node.kind
            separator = paragraph.text[len(text) : len(text) + 1] * paragraph.text[len(text)].isspace()
            separator = separator if separator in _SEPARATORS else " "
            if label and (kind is Kind.LIST_ITEM or _is_in_a_series(label, known, kind is Kind.HEADING)):
                place, separator_there = self._count(label, paragraph, separator)
            elif kind is Kind.LIST_ITEM and paragraph.marker == text:
                place, separator_there = self._bullet(text, paragraph, separator), separator
            else:
                continue
            self.numbered[paragraph] = Numbered(place, paragraph.spans[0])
            if separator_there == "\t" != separator:
                _stop_after_label(paragraph, text)
            paragraph.spans = sliced(paragraph.spans, len(text) + len(separator))

    def _new_number(self) -> int:
        return len(self._lists) + len(self._bullets) + 1

    def _bullet(self, sign: str, paragraph: Paragraph, separator: str) -> tuple[int, int]:
        number, _ = self._bullets.setdefault((sign, separator), (self._new_number(), paragraph))
        return number, min((paragraph.node and paragraph.node.level) or 1, DEEPEST) - 1

    def _count(self, label: _Label, paragraph: Paragraph, separator: str) -> tuple[tuple[int, int], str]:
        readings = readings_of(label.parts[-1])
        fits = list(self._continuations(label, readings, paragraph))
        form, value = min(readings, key=lambda reading: reading[1])
        best = max(fits, key=lambda fit: fit[0], default=None)
        if best and (best[0][0] or best[3] > 1 or label.parts[1:]):
            _, own, depth, value = best
            level = own.levels[depth]
            if level.count is None:
                level.restarts = value == level.start
        else:
            own, depth = self._new_level(label, form, value, paragraph, separator)
        own.use(depth, value, label.parts)
        self._lists.remove(own)
        self._lists.append(own)
        return (own.number, depth), own.levels[depth].separator

    def _continuations(
        self, label: _Label, readings: list[tuple[str, int]], paragraph: Paragraph
    ) -> Iterator[tuple[tuple[bool, int, int], _List, int, int]]:
        """Each level at which Word would show the label next, with how well the paragraph suits it."""
        for recency, own in enumerate(self._lists[-_OPEN_LISTS:]):
            for depth, level in enumerate(own.levels):
                above = own.levels[level.parent].path if level.parent is not None else level.path[:-1]
                if level.parent is None and level.count is None:
                    above = tuple(level.core.split(".")[:-1])
                if (level.prefix, level.suffix, above) != (label.prefix, label.suffix, label.parts[:-1]):
                    continue
                if level.count is not None:
                    values = [level.count + 1]
                else:
                    values = [level.start] * (level.restarts is not False) + [level.last + 1] * (
                        not level.restarts
                    )
                for value in (value for value in values if (level.form, value) in readings):
                    yield (_are_alike(level.first, paragraph), recency, depth), own, depth, value

    def _new_level(
        self, label: _Label, form: str, value: int, paragraph: Paragraph, separator: str
    ) -> tuple[_List, int]:
        roomy = [own for own in self._lists[-_OPEN_LISTS:] if len(own.levels) < DEEPEST]
        parents = [
            (o, d) for o in roomy for d, level in enumerate(o.levels) if level.path == label.parts[:-1] != ()
        ]
        own, parent = parents[-1] if parents else (None, None)
        if (
            own is None
            and value == 1
            and roomy
            and roomy[-1] is self._lists[-1]
            and _lies_under(roomy[-1], paragraph)
        ):
            own = roomy[-1]
        if own is None:
            self._lists.append(own := _List(self._new_number()))
        depth = len(own.levels)
        lead = [own.levels[parent].core] if parent is not None else label.parts[:-1]
        core = ".".join([*lead, f"%{depth + 1}"])
        own.levels.append(_Level(form, label.prefix, core, label.suffix, value, paragraph, separator, parent))
        return own, depth

    def of_styles(self, paragraphs: Sequence[Paragraph]) -> dict[str, tuple[int, int]]:
        """The heading styles whose paragraphs all count at one level, so that a new one gets its number."""
        places: dict[str, set[tuple[int, int] | None]] = {}
        for paragraph in paragraphs:
            if paragraph.style and paragraph.role.startswith("Heading"):
                numbered = self.numbered.get(paragraph)
                places.setdefault(paragraph.style.id, set()).add(numbered and numbered.place)
        linked = {
            style: place for style, own in places.items() if len(own) == 1 and (place := next(iter(own)))
        }
        uses, lists = Counter(linked.values()), {own.number: own for own in self._lists}
        linked = {style: place for style, place in linked.items() if uses[place] == 1}
        for style, (number, depth) in linked.items():
            lists[number].levels[depth].style = style
        return linked

    def definitions(self) -> list[Xml]:
        levels = {
            own.number: [_counted(d, level) for d, level in enumerate(own.levels)] for own in self._lists
        }
        for (sign, separator), (number, first) in self._bullets.items():
            levels[number] = [_level(depth, "bullet", sign, 1, separator, first) for depth in range(DEEPEST)]
        kind = {"val": "multilevel"}
        return [
            *(
                element("w:abstractNum", element("w:multiLevelType", **kind), *levels[n], abstractNumId=n)
                for n in sorted(levels)
            ),
            *(element("w:num", element("w:abstractNumId", val=n), numId=n) for n in sorted(levels)),
        ]


def _printed_label(paragraph: Paragraph, of_clauses: bool) -> str:
    node, text = paragraph.node, paragraph.text[:48]
    kinds = (Kind.LIST_ITEM, Kind.HEADING, Kind.PARAGRAPH) if of_clauses else (Kind.LIST_ITEM,)
    if not node or node.kind not in kinds or paragraph.page_numbers or not text:
        return ""
    found = number_of(text.replace("\t", " ")) if of_clauses else None
    item = _CYRILLIC_ITEM.match(text)
    marker = paragraph.marker * text.startswith(paragraph.marker)
    label = marker or (found.label.rstrip(" –—-") if found else item[0] if item else "")
    rest, printed = text[len(label) :].lstrip(), sliced(paragraph.spans, 0, len(label))
    is_a_sentence = found and found.rank and rest[:1].islower()  # as in "Section 3 of the Act"
    if found and found.scheme == "appendix":  # whose letter is a name, which others cite
        return ""
    is_marked = any(span.struck or span.footnote or span.math or span.superscript for span in printed)
    return label if label and text.startswith(label) and rest and not (is_a_sentence or is_marked) else ""


def _parse(text: str) -> _Label | None:
    found = _LABEL.fullmatch(text)
    parts = tuple(found["parts"].split(".")) if found else ()
    return _Label(found["prefix"], parts, found["suffix"]) if found and readings_of(parts[-1]) else None


def _keys(label: _Label, step: int = 0) -> list[tuple[object, ...]]:
    return [
        (label.prefix, label.parts[:-1], form, value + step) for form, value in readings_of(label.parts[-1])
    ]


def _is_in_a_series(label: _Label, known: set[tuple[object, ...]], is_heading: bool) -> bool:
    """A text may also start with a date, an amount or an initial."""
    above = _Label(label.prefix, label.parts[:-1], "")
    neighbours = [
        *_keys(label, -1),
        *_keys(label, 1),
        *(_keys(above) if above.parts and label.parts[-1] == "1" else ()),
    ]
    neighbours += _keys(_Label("", (*label.parts, "1"), ""))
    return bool(is_heading or label.suffix or label.prefix or label.parts[1:]) and not known.isdisjoint(
        neighbours
    )


def _start_of(paragraph: Paragraph) -> float:
    start, _, first = paragraph.format.indents or (0, 0, 0)
    return start + first


def _are_alike(a: Paragraph, b: Paragraph) -> bool:
    if a.role.startswith("Heading") or b.role.startswith("Heading"):
        return a.role == b.role
    return abs(_start_of(a) - _start_of(b)) < _SAME_INDENT


def _lies_under(own: _List, paragraph: Paragraph) -> bool:
    above = [level.first for level in own.levels if level.path][-1]
    if above.role.startswith("Heading"):
        return not paragraph.role.startswith("Heading") or paragraph.role > above.role
    return not paragraph.role.startswith("Heading") and _start_of(paragraph) > _start_of(above) - _SAME_INDENT


def _stop_after_label(paragraph: Paragraph, label: str) -> None:
    """For one with a space after its number, in a list whose others have a tab."""
    face = paragraph.spans[0].face
    stop = TabStop(
        round(_start_of(paragraph) + _CHARACTER * (face.size if face else 11) * (len(label) + 0.3), 1)
    )
    paragraph.format = paragraph.format._replace(tabs=tuple(sorted((stop, *(paragraph.format.tabs or ())))))


def _counted(depth: int, level: _Level) -> Xml:
    made = _level(
        depth, level.form, level.prefix + level.core + level.suffix, level.start, level.separator, level.first
    )
    if level.style:
        made.insert(2, element("w:pStyle", val=level.style))
    if level.restarts is False:
        made.insert(2, element("w:lvlRestart", val=0))
    return made


def _level(depth: int, form: str, text: str, start: int, separator: str, first: Paragraph) -> Xml:
    return element(
        "w:lvl",
        element("w:start", val=start),
        element("w:numFmt", val=form),
        element("w:suff", val=_SEPARATORS[separator]),
        element("w:lvlText", val=without_controls(text)),
        element("w:lvlJc", val="left"),
        element("w:pPr", indentation(first.format.indents or (0, 0, 0))),
        ilvl=depth,
    )
