"""Labels with their values, and addresses, as invoices and forms set them."""

from dataclasses import replace

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents import prose
from pageloom_training.layout.documents.author import Author
from pageloom_training.layout.documents.parts import (
    NO_BORDERS,
    Cell,
    Font,
    Grid,
    Paragraph,
    Part,
    Run,
    text_width,
)


def _label_font(author: Author) -> Font:
    color = author.pick(author.font.color, author.font.color, author.font.color, author.accent)
    return author.styled(author.pick(1, 1, 1, 0.85), bold=author.chance(0.55), color=color)


def _value(author: Author) -> list[str]:
    if author.chance(0.07):
        return author.words.address()
    return [author.words.sentence(20) if author.chance(0.07) else author.words.values()()]


def address(author: Author, width: float, align: str = "left") -> list[Part]:
    lines, words = author.words.address(), author.words
    if author.chance(0.5):
        parts = author.lines(lines, Role.PARAGRAPH, align=align)
        if author.chance(0.35):
            font = author.styled(author.pick(1, 1, 1.2), bold=True)
            parts[0].runs = [replace(parts[0].runs[0], font=font)]
        return prose.spaced(parts, author.ems(0.8, 2))
    block, font = author.fresh(), _label_font(author)
    has_colon = author.chance(0.6) or font == author.font
    text = words.title(1, 2, author.case) + words.colon * has_colon
    label = Paragraph(
        [Run(text, font, author.mark(Role.LABEL, block))], align, after=author.ems(0, author.pick(0.4, 1.2))
    )
    if author.chance(0.2):
        label.fill, label.rule = author.pick((author.tint, None), (None, author.border))
    values: list[Part] = list(
        author.lines(lines, Role.VALUE, block=block, align=align, after=author.pick(0, 0, author.ems(0, 0.6)))
    )
    if has_colon and align == "left" and author.chance(0.2):
        own = min(text_width(text, font) + author.ems(1, 3), width / 2)
        return [Grid([[Cell([label]), Cell(values)]], [own, width - own], after=author.ems(0.8, 2))]
    return prose.spaced([label, *values], author.ems(0.8, 2))


def fields_beside(author: Author, width: float, align: str = "left") -> list[Part]:
    """Each value on the right of its label."""
    words, font, gap = author.words, _label_font(author), author.pick(0, 0, author.ems(0.1, 1))
    is_inline = author.chance(0.3)
    colon = words.colon * (is_inline or author.chance(0.65))
    value_font = author.styled(bold=not font.bold and author.chance(0.3))
    most, rows = author.pick(2, 2, 3, 5), []
    leading, blank = min(author.leading, 1.5), author.pick("", "", "", "", "rule", "box", "___")
    aligns = author.pick(
        ("left", "left"), ("left", "left"), ("right", "left"), ("left", "right"), ("right", "right")
    )
    for _ in range(author.rng.randint(1, author.pick(4, 6, 10))):
        block = author.fresh()
        label = Run(words.title(1, most, author.case) + colon, font, author.mark(Role.LABEL, block))
        texts = [] if author.chance(0.5 if blank else 0.05) else _value(author)
        texts = texts or ["_" * author.rng.randint(8, 24)] * (blank == "___")
        if author.chance(0.3 if blank else 0.04):
            texts = [
                ("\u00a0" * author.pick(2, 5, 12)).join(
                    f"{author.pick('☐', '☐', '☑')} {words.title(1, 1)}" for _ in range(author.pick(2, 3))
                )
            ]
        rows.append(
            (label, author.lines(texts, Role.VALUE, value_font, block, align=aligns[1], leading=leading))
        )
    if is_inline:
        lines = [
            Paragraph(
                [replace(label, text=label.text + " "), *(v for p in values[:1] for v in p.runs)], align
            )
            for label, values in rows
        ]
        return prose.spaced([replace(line, after=gap, leading=leading) for line in lines], author.ems(0.6, 2))
    own = min(
        max(text_width(label.text, font) for label, _ in rows) * author.rng.uniform(0.85, 1.7) + 8,
        0.6 * width,
    )
    rest = min(width - own, author.ems(9, 30 if aligns[1] == "left" else 14))
    border = author.border
    borders = {"rule": (None, None, border, None), "box": (border,) * 4}.get(blank, NO_BORDERS)
    cells = [
        [
            Cell([Paragraph([label], aligns[0], leading=leading)], padding=(2, gap / 2)),
            Cell(list(values), borders=borders, padding=(3, gap / 2)),
        ]
        for label, values in rows
    ]
    spacing, indent = 3 * (blank == "box"), (width - own - rest) * (align == "right")
    return [Grid(cells, [own, rest], indent=indent, after=author.ems(0.6, 2), spacing=spacing)]


def _field_over(author: Author, font: Font, colon: str, align: str, filled: float) -> list[Part]:
    block = author.fresh()
    text = author.words.title(1, author.pick(2, 3, 6), author.case) + colon
    label = Paragraph([Run(text, font, author.mark(Role.LABEL, block))], align)
    texts = _value(author) if author.chance(filled) else []
    return [
        label,
        *author.lines(
            texts, Role.VALUE, block=block, align=align, before=author.pick(0, 0, 3) * (len(texts) < 2)
        ),
    ]


def fields_over(author: Author, width: float, align: str = "left") -> list[Part]:
    """Each value under its label, in a row, a stack or both."""
    font = _label_font(author)
    font = author.styled(0.8) if font == author.font else font
    colon, across = (
        author.words.colon * author.chance(0.35),
        author.rng.randint(1, max(int(width / author.ems(8, 12)), 1)),
    )
    across, gap = min(across, 5), author.ems(0.25, 0.8)
    align = "center" if across > 1 and author.chance(0.15) else align
    rows = [
        [Cell(_field_over(author, font, colon, align, 0.95), padding=(2, gap)) for _ in range(across)]
        for _ in range(author.pick(1, 1, 2, 3) + (across == 1))
    ]
    return [Grid(rows, [width / across] * across, after=author.ems(0.6, 2))]


def boxed_form(author: Author, width: float) -> list[Part]:
    """Boxes of uneven width, each with a small label in its corner."""
    font, filled = (
        author.styled(author.rng.uniform(0.6, 0.9), bold=author.chance(0.4)),
        author.pick(0.3, 0.8, 1),
    )
    colon, height = author.words.colon * author.chance(0.25), author.ems(2, 3.2)
    border, parts = author.border, list[Part]()
    borders = author.pick((border,) * 4, (border,) * 4, (None, None, border, None))
    for _ in range(author.rng.randint(2, 9)):
        shares = [
            author.rng.uniform(1, 3) for _ in range(author.rng.randint(1, max(min(int(width / 90), 5), 1)))
        ]
        cells = [
            Cell(
                _field_over(author, font, colon, "left", filled),
                borders=borders,
                padding=(3, 1),
                height=height,
            )
            for _ in shares
        ]
        parts.append(Grid([cells], [width * share / sum(shares) for share in shares]))
    return prose.spaced(parts, author.ems(0.3, 1.5))


def tax_form(author: Author, width: float) -> list[Part]:
    """Numbered boxes for amounts, beside taller ones for names and addresses."""
    words, font, across = author.words, author.styled(0.8, bold=author.chance(0.3)), author.pick(1, 2, 2, 3)
    borders, rows, amount = (author.border,) * 4, list[list[Cell]](), words.amounts(is_money=True)
    sign, height = author.pick("$", "$", ""), author.ems(2, 3)
    for _ in range(author.rng.randint(2, 4)):
        tall = author.rng.randint(1, 4)
        block = author.fresh()
        label = Paragraph(
            [Run(words.title(2, 16), font, author.mark(Role.LABEL, block))], after=author.ems(0, 1)
        )
        lines = author.lines(
            words.address()[: 1 + tall] if tall > 1 else [words.code()], Role.VALUE, block=block
        )
        first = [Cell([label, *lines], tall=tall, borders=borders, padding=(3, 1))]
        for _ in range(tall):
            rows.append(first)
            first = []
            for _ in range(across):
                block = author.fresh()
                text = f"{len(rows) * across + len(rows[-1])} \u00a0{words.title(1, 5)}"
                parts: list[Part] = [Paragraph([Run(text, font, author.mark(Role.LABEL, block))], after=3)]
                value = Paragraph([Run(sign or "\u00a0", author.font, author.mark(Role.VALUE, block))])
                value.tail = replace(value.runs[0], text=amount()) if author.chance(0.6) else None
                rows[-1].append(Cell([*parts, value], borders=borders, padding=(3, 1), height=height))
    return [Grid(rows, [0.45 * width, *[0.55 * width / across] * across], after=author.ems(0.3, 1.5))]


def fields_under(author: Author, width: float) -> list[Part]:
    """Each value on a line, with its label in small print beneath."""
    font, parts, align = (
        author.styled(author.rng.uniform(0.65, 0.9)),
        list[Part](),
        author.pick("left", "left", "center"),
    )
    gutter = author.pick(0, 12)
    for _ in range(author.rng.randint(1, 3)):
        cells, count = [], author.rng.randint(1, max(min(int(width / 110), 5), 1))
        for _ in range(count):
            block, text = author.fresh(), author.words.values()() if author.chance(0.8) else "\u00a0"
            value = Paragraph(
                [Run(text, author.font, author.mark(Role.VALUE, block))], align, rule=author.border
            )
            label = Paragraph(
                [Run(author.words.title(1, 3, author.case), font, author.mark(Role.LABEL, block))], align
            )
            cells.append(Cell([value, label], padding=(gutter / 2, 0), valign="bottom"))
        parts.append(
            Grid([cells], [width / count] * count, before=author.ems(0.4, 1.2), after=author.ems(0.4, 1))
        )
    return parts


def fields_in_rows(author: Author, width: float) -> list[Part]:
    """Several to a line, and not under one another."""
    words, font, parts = author.words, _label_font(author), list[Part]()
    gap, filled = author.ems(0.1, 1), author.pick(0, 0.7, 1, 1)
    for _ in range(author.rng.randint(1, 6)):
        cells = []
        for _ in range(author.rng.randint(1, max(int(width / 150), 1))):
            block = author.fresh()
            label = Run(
                f"{words.title(1, 3, author.case)}{words.colon} ", font, author.mark(Role.LABEL, block)
            )
            text = words.values()() if author.chance(filled) else "_" * author.rng.randint(6, 18)
            value = Run("\u00a0" * author.pick(0, 0, 3) + text, author.font, author.mark(Role.VALUE, block))
            cells.append(Cell([Paragraph([label, value])], padding=(2, 0)))
        shares = [author.rng.uniform(1, 1.5) for _ in cells]
        parts.append(Grid([cells], [width * share / sum(shares) for share in shares], after=gap))
    return prose.spaced(parts, author.ems(0.6, 1.5))


def questions(author: Author, width: float) -> list[Part]:
    """Long labels with an answer in a box, or with choices."""
    words, font, parts = author.words, author.styled(bold=author.chance(0.4)), list[Part]()
    form, border, hang = author.pick("under", "beside", "choices"), author.border, author.ems(1.5, 2.5)
    for number in range(1, author.rng.randint(3, 9)):
        block = author.fresh()
        truth = author.mark(Role.LIST_ITEM, block)
        text = Run(words.sentence(author.pick(8, 14, 30))[:-1] + author.pick("?", ":", ""), font, truth)
        asked = Paragraph([text], indent=hang, first=-hang, marker=Run(f"{number}.", font, truth), after=3)
        if form == "beside":
            asked.tail, asked.leader = (
                Run(words.amounts(True)(), author.font, truth),
                author.pick(". \u00a0 ", "."),
            )
            parts.append(asked)
        elif form == "under":
            answer = Cell(
                list(author.lines(_value(author), Role.PARAGRAPH)), borders=(border,) * 4, padding=(4, 3)
            )
            parts += [asked, Grid([[answer]], [width - hang], indent=hang, after=author.ems(0.5, 1))]
        else:
            choices = (
                f"{author.pick('☐', '☐', '☑')} {words.title(1, 2)}" for _ in range(author.pick(2, 3, 4))
            )
            line = author.line(
                ("\u00a0" * author.pick(3, 8)).join(choices), Role.PARAGRAPH, indent=hang, after=6
            )
            parts += [asked, line]
    return parts
