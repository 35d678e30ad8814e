"""Headings, paragraphs, lists and the other things that running text is made of."""

from dataclasses import replace
from typing import Any

from latex2mathml.converter import convert

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents.author import MONO, Author
from pageloom_training.layout.documents.parts import MATHS, Drawing, Paragraph, Part, Run, text_width
from pageloom_training.layout.documents.words import Maker

_ROMAN = ("i", "ii", "iii", "iv", "v", "vi", "vii", "viii", "ix", "x")
_HAN = "一二三四五六七八九十"
_BULLETS = ("•", "•", "•", "•", "–", "-", "▪", "◦", "➢", "✓", "*", "o", "☐")
_NUMBERS = (
    "{n}.",
    "{n}.",
    "{n})",
    "({n})",
    "({a})",
    "{a})",
    "{a}.",
    "({i})",
    "{i}.",
    "{A}.",
    "4.{n}",
    "2.3.{n}",
)
_STATEMENTS = (
    "{0} = {1}({2}, {n});",
    "if ({0} == {n}) {{",
    "}}",
    "def {0}({1}, {2}):",
    "return {0}.{1}",
    "# {0} {1} {2}",
    "$ {0} --{1} /usr/{2}",
    '<{0} {1}="{2}">',
    '"{0}": "{1}",',
    "int   {0};      // {1} {2}",
    "{0}    {1}    {n}",
)


def heading(author: Author, level: int | None = None) -> Paragraph:
    level = author.pick(0, 0, 1, 1, 2) if level is None else level
    style, words = author.headings[level], author.words
    text = words.title(*author.pick((1, 3), (1, 4), (2, 6), (2, 6), (6, 16)), style.case) + style.ending
    author.sections[level] += 1
    number, truth = _section_number(author, level), author.mark(Role.HEADING)
    found = Paragraph(
        [Run(text, style.font, truth)],
        style.align,
        before=style.before,
        after=style.after,
        leading=min(author.leading, 1.3),
        fill=style.fill,
        rule=style.rule,
    )
    if number and (style.align == "center" or len(author.font.family) % 2):
        found.runs = [Run(f"{number} {text}", style.font, truth)]
    elif number:
        found.marker = Run(number, replace(style.font, underlined=False), truth)
        found.indent = text_width(number, style.font) + author.ems(0.6, 2.6)
        found.indent = max(found.indent, author.text_indent)
        found.first = -found.indent
    return found


def _section_number(author: Author, level: int) -> str:
    own, words = (author.sections[level] - 1) % 10, author.words
    if author.numbering == "decimal":
        return ".".join(str(max(n, 1)) for n in author.sections[: level + 1]) + "." * (author.sections[0] % 2)
    if author.numbering == "clauses":
        return f"{author.sections[level]}." if level < 2 else f"({chr(97 + own)})"
    if author.numbering and words.is_chinese:
        return (f"第{_HAN[own]}章", f"{_HAN[own]}、", f"（{_HAN[own]}）")[level]
    if author.numbering == "legal":
        return (f"{_ROMAN[own].upper()}.", f"{chr(65 + own)}.", f"{own + 1}.")[level]
    return (f"{words.chapter} {own + 1}", f"{words.article} {own + 1}", "")[level] if author.numbering else ""


def _styled(author: Author, text: str, truth: int) -> list[Run]:
    """With the odd stretch in another style, or a footnote's mark."""
    runs, rng, font = [], author.rng, author.font
    while len(text) > 40 and author.chance(0.3 + 0.4 * author.has_maths):
        start = text.find(" ", rng.randrange(len(text) - 20)) + 1
        end = max(text.find(" ", start + author.pick(4, 12, 30, 90)), start + 2)
        others: tuple[dict[str, Any], ...] = (
            {"bold": True},
            {"italic": True},
            {"family": MONO[0]},
            {"underlined": True, "color": 0xE0},
        )
        runs += [
            Run(text[:start], font, truth),
            Run(text[start:end], replace(font, **rng.choice(others)), truth),
        ]
        runs += [Run(str(rng.randint(1, 30)), replace(font, raised=True), truth)] * author.chance(0.3)
        if author.has_maths:
            runs.append(
                Run(author.words.formula(author.pick(0, 0, 1, 1, 2)), replace(font, family=MATHS), truth)
            )
        text = text[end:]
    return [run for run in (*runs, Run(text, font, truth)) if run.text]


def paragraph(author: Author, most: int = 7) -> Paragraph:
    words, truth = author.words, author.mark(Role.PARAGRAPH)
    text = words.sentence(9) if author.chance(0.1) else words.prose(1, most)
    runs = _styled(author, text[:-1] + words.colon if author.chance(0.1) else text, truth)
    if author.chance(0.03):
        runs.insert(
            0,
            Run(f"{author.pick(words.table, words.figure)} 4.2 {words.word().lower()} ", author.font, truth),
        )
    elif author.chance(0.1):  # a title that runs in
        font = author.pick(
            author.styled(bold=True),
            author.styled(bold=True),
            author.styled(italic=True),
            author.styled(underlined=True),
        )
        runs.insert(0, Run(words.title(1, 5, author.case) + author.pick(". ", ": ", " – "), font, truth))
    elif author.chance(0.04):
        font = author.pick(author.styled(bold=True), author.styled(italic=True), author.styled(0.8))
        runs = [Run(text.upper() if author.chance(0.3) else text, font, truth)]
    found = Paragraph(
        runs, author.align, author.text_indent, author.first, after=author.gap, leading=author.leading
    )
    if author.chance(0.05):
        found.indent, found.first, found.before, found.after = author.ems(2, 5), 0, *[author.ems(0.5, 1)] * 2
    elif author.chance(0.02):
        found.align, found.first = "center", 0
    return found


def items(author: Author, count: int | None = None, depth: int = 0, form: str = "") -> list[Part]:
    words, rng = author.words, author.rng
    form = form or rng.choice(_BULLETS if author.chance(0.55) else _NUMBERS)
    length, gap = author.pick(0, 0, 1, 1, 2), author.pick(0, author.gap, author.ems(0.1, 0.6))
    hang = text_width(form[:3], author.font) * 0.6 + author.ems(0.6, 2.4)
    indent, setting = author.ems(0, 2.5) * author.pick(0, 1) + depth * author.ems(2, 3), rng.random()
    case, has_titles, start = author.pick("", "", "lower"), author.chance(0.15), author.pick(0, 0, 0, 2, 11)
    parts: list[Part] = []
    for n in range(start, start + (count or rng.randint(2, 7))):
        truth = author.mark(Role.LIST_ITEM)
        marker = form.format(n=n + 1, a=chr(97 + n), A=chr(65 + n), i=_ROMAN[n % 10])
        text = (words.title(1, 7, case), words.sentence(), words.prose(1, 3))[length]
        runs = [
            Run(words.title(1, 3) + author.pick(". ", ": "), author.styled(bold=True), truth)
        ] * has_titles
        item = Paragraph(runs + _styled(author, text, truth), author.align, after=gap, leading=author.leading)
        if setting < 0.78:
            item.marker, item.indent, item.first = Run(marker, author.font, truth), indent + hang, -hang
        elif setting < 0.9:
            item.marker, item.first = Run(marker, author.font, truth), hang
        else:
            item.runs.insert(0, Run(marker + " ", author.font, truth))
            item.first = author.first
        parts.append(item)
        if gap and author.chance(0.1):
            parts.append(replace(paragraph(author, 2), indent=item.indent, first=0, after=gap))
        if depth < 2 and author.chance(0.1):
            parts += items(author, rng.randint(1, 4), depth + 1)
    return spaced(parts, author.gap)


def spaced(parts: list[Part] | list[Paragraph], after: float, before: float = 0) -> list[Part]:
    first, last = parts[0], parts[-1]
    if not isinstance(first, Drawing):
        first.before = max(first.before, before)
    if not isinstance(last, Drawing):
        last.after = max(last.after, after)
    return list(parts)


def definitions(author: Author) -> list[Part]:
    """Terms, each with its meaning under it or hanging from it."""
    font = author.pick(author.styled(bold=True), author.styled(family=MONO[0]), author.styled(italic=True))
    hang, is_beside, parts = author.ems(2, 9), author.chance(0.3), list[Part]()
    for _ in range(author.rng.randint(2, 6)):
        meaning = replace(paragraph(author, 2), indent=hang, first=0, after=author.gap or 4)
        if is_beside:
            meaning.marker, meaning.first = Run(author.words.noun()[:8], font, meaning.runs[0].truth), -hang
        else:
            parts.append(author.line(author.words.title(1, 3, "lower"), Role.PARAGRAPH, font))
        parts.append(meaning)
    return parts


def references(author: Author) -> list[Part]:
    words, is_numbered, hang, gap = author.words, author.chance(0.55), author.ems(1, 2.8), author.ems(0, 0.6)
    parts: list[Part] = []
    for n in range(author.rng.randint(4, 16)):
        truth = author.mark(Role.LIST_ITEM if is_numbered else Role.PARAGRAPH)
        names = ", ".join(f"{words.name()} {words.letters(1, 1)}." for _ in range(author.rng.randint(1, 4)))
        runs = [
            Run(f"{names} {words.sentence(12)} ", author.font, truth),
            Run(words.title(1, 5, "title"), author.styled(italic=True), truth),
            Run(words.filled(", 99(9):999–999, 2099."), author.font, truth),
        ]
        marker = Run(f"[{n + 1}]", author.font, truth) if is_numbered else None
        parts.append(Paragraph(runs, author.align, hang, -hang, after=gap, marker=marker))
    return parts


def listing(author: Author) -> list[Part]:
    rng, lines, comments = author.rng, [], author.pick(0, 0, 0, 44)
    for _ in range(rng.randint(1, 16)):
        names = (author.words.letters(2, 9).lower() for _ in range(3))
        text = "    " * rng.choice((0, 0, 1, 1, 2)) + rng.choice(_STATEMENTS).format(
            *names, n=rng.randint(0, 99)
        )
        text = (
            f"{text:<{comments}} // {author.words.title(1, 3)}" if comments and author.chance(0.8) else text
        )
        lines += [text.replace(" ", "\u00a0"), *["\u00a0"] * author.chance(0.1)]
    font, fill = (
        author.styled(rng.uniform(0.8, 1), family=author.pick(*MONO * 3, author.other_family)),
        author.pick(None, author.tint),
    )
    parts = author.lines(lines, Role.CODE, font, indent=author.ems(0, 3), fill=fill, leading=1.2)
    return spaced(parts, author.ems(0.5, 1.2), author.ems(0.3, 1))


def formula(author: Author) -> list[Part]:
    words, color = author.words, Run("", author.font, author.mark(Role.FORMULA)).color
    style = f"color:#{color:06x};font-size:{author.font.size}pt"
    family = author.pick("Latin Modern Math", "DejaVu Math TeX Gyre", "Latin Modern Math", "STIX Math")
    lines = (
        convert(
            f"{words.formula(author.pick(0, 0, 1))} = {words.formula(author.pick(1, 2, 2, 3))}",
            display="block",
        )
        for _ in range(author.pick(1, 1, 1, 2, 3))
    )
    maths = "".join(lines).replace("<math ", f"<math style=\"font-family:'{family}';margin:2pt 0\" ")
    number = f"({author.rng.randint(1, 40)})" * author.chance(0.6)
    room = author.pick("margin:auto", "margin:auto", "margin:0 auto 0 2em")
    row = f"display:flex;align-items:center;break-inside:avoid;margin:{author.ems(0.3, 1)}pt 0;{style}"
    html = f"<div style='{row}'><div style='{room}'>{maths}</div>{number}</div>"
    after = author.line(words.sentence().lower(), Role.PARAGRAPH, leading=author.leading, after=author.gap)
    return [Drawing(html, 3 * author.font.size), *[after] * author.chance(0.5)]


def caption(author: Author, name: str) -> Paragraph:
    words, truth = author.words, author.mark(Role.CAPTION)
    font = author.styled(
        author.pick(0.8, 0.9, 1, 1, 1.15), bold=author.chance(0.35), italic=author.chance(0.2)
    )
    label = f"{name} {author.pick('', '', '3.', 'A')}{author.rng.randint(1, 14)}"
    label += author.pick(".", ":", "", " –") + " "
    text = words.prose(1, 3) if author.chance(0.35) else words.title(2, 10, author.case)
    runs = [Run(label, replace(font, bold=font.bold or author.chance(0.5)), truth), Run(text, font, truth)]
    gaps = {"before": author.ems(0.1, 1), "after": author.ems(0, 1)}
    found = Paragraph(runs, author.pick("left", "center", author.align), **gaps)  # type: ignore[arg-type]
    if author.chance(0.15):
        runs[0] = replace(runs[0], text=label.strip() + "\n")
    elif found.align != "center" and author.chance(0.25):
        found.marker, found.indent = runs.pop(0), text_width(label, font) + font.size
        found.first = -found.indent
    return found


def notes_under(author: Author) -> list[Part]:
    words, font = author.words, author.styled(author.pick(0.7, 0.8, 0.9, 1), italic=author.chance(0.2))
    leads = (f"{words.source}{words.colon} ", f"{words.note}{words.colon} ", "* ", "a ", "(1) ", "")
    texts = [
        author.pick(*leads) + words.sentence(author.pick(5, 12, 40))
        for _ in range(author.pick(1, 1, 2, 3, 6))
    ]
    return spaced([author.line(text, Role.PARAGRAPH, font) for text in texts], author.ems(0.6, 1.6))


def footnotes(author: Author) -> list[Part]:
    font, start = author.styled(author.pick(0.75, 0.8, 0.85, 0.9)), author.rng.randint(1, 60)
    is_raised, hang, gap = author.chance(0.7), author.pick(0, 0, author.ems(1, 3)), author.ems(0, 0.5)
    parts: list[Part] = []
    for number in range(start, start + author.pick(1, 1, 2, 3, 5)):
        truth = author.mark(Role.FOOTNOTE)
        mark = Run(
            f"{number}{'' if is_raised else author.pick('.', '')} ", replace(font, raised=is_raised), truth
        )
        text = Run(author.words.prose(1, author.pick(1, 1, 4)), font, truth)
        runs, marker = ([text], mark) if hang else ([mark, text], None)
        parts.append(Paragraph(runs, author.align, hang, -hang, after=gap, marker=marker))
    return parts


def contents(author: Author) -> list[Part]:
    leader, page, gap = author.pick(".", ".", ". ", "", ""), author.rng.randint(1, 9), author.ems(0, 0.8)
    parts: list[Part] = [heading(author, 0)] * author.chance(0.8)
    step, has_bold = author.ems(0, 2.2), author.chance(0.5)
    for _ in range(author.rng.randint(5, 34)):
        level, truth = author.pick(0, 1, 1, 2), author.mark(Role.CONTENTS)
        author.sections[level] += 1
        page += author.pick(0, 0, 1, 1, 2, 3, 7)
        font, number = author.styled(bold=has_bold and not level), _section_number(author, level)
        entry = Paragraph(
            [Run(author.words.title(1, 7, author.case), font, truth)], indent=level * step, after=gap
        )
        entry.tail, entry.leader = Run(str(page), font, truth), leader
        if number:
            hang = text_width(number, font) + font.size
            entry.marker, entry.indent, entry.first = Run(number, font, truth), entry.indent + hang, -hang
        parts.append(entry)
    return parts


def title(author: Author, align: str | None = None) -> list[Part]:
    words, align = author.words, align or author.pick("left", "center", "center")
    scale = author.rng.uniform(1.2, 2.8)
    font = author.styled(scale, family=author.other_family, bold=author.chance(0.7))
    font = replace(font, color=author.accent) if author.chance(0.3) else font
    text = words.title(*author.pick((1, 2), (2, 5), (4, 12)), author.case)
    parts = [author.line(text, Role.HEADING, font, align=align, after=author.ems(0.2, 1.5))]
    makers: tuple[Maker, ...] = (
        words.date,
        lambda: ", ".join(words.name() for _ in range(3)),
        lambda: words.title(3, 9),
    )
    for maker in author.rng.sample(makers, author.pick(0, 0, 1, 1, 2)):
        below = author.styled(author.pick(0.9, 1, 1, 1.15), italic=author.chance(0.2))
        parts.append(author.line(maker(), Role.PARAGRAPH, below, align=align, after=author.ems(0.5, 1)))
    return spaced(parts, author.ems(0.6, 2.5))


def cover(author: Author) -> list[Part]:
    words, align = author.words, author.pick("center", "center", "left", "right")
    parts = spaced(title(author, align), author.ems(1, 8), author.ems(0, 12))
    for _ in range(author.rng.randint(1, 4)):
        texts = author.pick(words.address(), [words.name() for _ in range(author.pick(1, 3))], [words.date()])
        font = author.styled(author.pick(1, 1, 1.2), bold=author.chance(0.2), italic=author.chance(0.15))
        parts += spaced(author.lines(texts, Role.PARAGRAPH, font, align=align), author.ems(1, 5))
    return parts


def running_line(author: Author) -> list[Paragraph]:
    """A header or a footer."""
    words, number = author.words, author.rng.randint(1, author.pick(9, 300))
    font = author.styled(author.pick(0.7, 0.8, 0.9, 1), italic=author.chance(0.2), bold=author.chance(0.15))
    page = author.pick(
        "{}", "{}", "{}", "- {} -", words.page + " {}", words.page + " {} of 12", "{}/14"
    ).format(number)
    texts = [
        page,
        words.title(1, author.pick(3, 6, 8, 14), author.case),
        author.pick(words.date, words.code, words.web_address)(),
    ]
    author.rng.shuffle(texts)
    with author.panel():
        line = author.line(texts[0], Role.RUNNING, font, align=author.pick("left", "center", "right"))
        if author.chance(0.5):
            line.align, line.tail = "left", Run(texts[1], font, author.mark(Role.RUNNING))
        elif author.chance(0.3):
            line.runs = [replace(line.runs[0], text=f"{texts[0]} {author.pick('|', '·', ' ')} {texts[1]}")]
        if author.chance(0.2):  # as books have them
            strong = replace(
                font,
                bold=True,
                color=author.pick(font.color, author.accent),
                size=font.size * author.pick(1, 1.3),
            )
            gap = author.pick(" ", " " * 6)
            lead = f"{number}{gap}{words.chapter.upper()} {author.rng.randint(1, 9)}  ".replace(" ", "\u00a0")
            line.runs = [
                Run(lead, strong, line.runs[0].truth),
                Run(words.title(2, 6, "title"), font, line.runs[0].truth),
            ]
        more = [author.line(texts[2], Role.RUNNING, font, align=line.align)] * author.chance(0.15)
    line.rule = author.border if author.chance(0.2) and not more else None
    return [line, *more]
