"""A few named styles, derived from how the document's paragraphs are set."""

from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from typing import TypeVar

from pageloom.document.model.printing import Alignment
from pageloom.document.model.text import Face
from pageloom.export.docx.elements import Paragraph, ParagraphFormat, RunFormat, Style, beyond
from pageloom.export.docx.fonts import Fonts
from pageloom.export.docx.markup import Xml, element
from pageloom.export.docx.properties import paragraph_properties, run_properties
from pageloom.export.docx.roles import NORMAL

_FURTHER = {
    NORMAL: ("Body Text", "Body Text 2", "Body Text 3"),
    "Table Text": ("Table Text 2", "Table Text 3"),
}
_LEAST_USES = 3  # paragraphs, that earn a further style
_USUAL_FACE = Face("", 11.0)
_LOWER_CASE = ("Heading", "TOC", "Header", "Footer", "Caption", "Footnote")  # as Word stores its own names
_WORDS_OWN = (*_LOWER_CASE, NORMAL, "Body Text", "List Paragraph")
_UNSET = ParagraphFormat(0.0, 0.0, None, (0.0, 0.0, 0.0), Alignment.LEFT, False, False)
_PLAIN = RunFormat(None, None, False, False, 0, 100, False, 0.0)

Value = TypeVar("Value")


def derive_styles(paragraphs: Iterable[Paragraph], fonts: Fonts) -> list[Style]:
    """Gives each paragraph its own. Normal comes first."""
    groups: dict[str, dict[RunFormat | None, list[Paragraph]]] = defaultdict(lambda: defaultdict(list))
    for paragraph in paragraphs:
        groups[paragraph.role][_main_type(paragraph, fonts)].append(paragraph)
    everywhere = Counter(
        {form: _length(own) for role in groups.values() for form, own in role.items() if form}
    )
    usual = max(
        everywhere, key=everywhere.__getitem__, default=fonts.run_format(_USUAL_FACE, False, False, False)
    )
    styles = []
    for role in dict.fromkeys([NORMAL, *sorted(groups)]):
        weight = len if role.startswith("Heading") else _length
        first, *others = sorted(
            groups[role].items(), key=lambda group: (not group[0], -weight(group[1]))
        ) or [(None, [])]
        further = [group for group in others if group[0] and len(group[1]) >= _LEAST_USES]
        named = dict(zip(_FURTHER.get(role, ()), further, strict=False))
        rest = [paragraph for group in others if group not in named.values() for paragraph in group[1]]
        for name, (form, own) in {role: first, **named}.items():
            style = _style(name, form or usual._replace(bold=False, italic=False, underlined=False), own)
            styles.append(style)
            for paragraph in own + rest * (name == role):
                paragraph.style = style
    return styles


def _length(paragraphs: list[Paragraph]) -> int:
    return sum(len(span.text) for paragraph in paragraphs for span in paragraph.spans)


def _main_type(paragraph: Paragraph, fonts: Fonts) -> RunFormat | None:
    """Also notes it in the paragraph, for its mark."""
    counts: Counter[RunFormat] = Counter()
    for span in paragraph.spans:
        if span.face:
            counts[fonts.run_format(span.face, span.bold, span.italic, span.underlined)] += len(span.text)
    if not counts:
        return None
    main = max(counts, key=counts.__getitem__)._replace(highlight=None)
    paragraph.run = paragraph.fitted(main)
    return main


def _commonest(values: Iterable[Value | None], otherwise: Value | None) -> Value | None:
    counts = Counter(value for value in values if value is not None)
    return max(counts, key=counts.__getitem__, default=otherwise)


def _style(name: str, run: RunFormat, own: list[Paragraph]) -> Style:
    fields = zip(*(paragraph.format for paragraph in own), strict=True) if own else ([] for _ in _UNSET)
    form = ParagraphFormat._make(
        _commonest(values, unset) for values, unset in zip(fields, _UNSET, strict=True)
    )
    tracking = _commonest((paragraph.run.tracking for paragraph in own), 0.0)
    if name == NORMAL:  # the others inherit what they do not state
        form = form._replace(keep_with_next=False)
    return Style(name, form._replace(tabs=None), run._replace(tracking=tracking))


def definitions(styles: Sequence[Style], numbers: Mapping[str, tuple[int, int]]) -> list[Xml]:
    """All take their font from Normal unless they have another, and state their own spacing and indents."""
    normal = styles[0]
    made = []
    for style in styles:
        is_heading = style.name.startswith("Heading")
        form = paragraph_properties(style.paragraph, number=numbers.get(style.id))
        if is_heading:
            form.append(element("w:outlineLvl", val=int(style.name.split()[-1]) - 1))
        parts = [
            element("w:name", val=style.name.lower() if style.name.startswith(_LOWER_CASE) else style.name)
        ]
        parts += [element("w:basedOn", val=normal.id)] * (style is not normal)
        parts += [element("w:next", val=normal.id)] * is_heading
        run = run_properties(beyond(style.run, _PLAIN if style is normal else normal.run))
        traits = (
            {"default": 1}
            if style is normal
            else {}
            if style.name.startswith(_WORDS_OWN)
            else {"customStyle": 1}
        )
        made.append(
            element(
                "w:style",
                *parts,
                element("w:qFormat"),
                form,
                run,
                type="paragraph",
                styleId=style.id,
                **traits,
            )
        )
    return made
