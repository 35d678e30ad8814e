"""Panels that stand side by side, and what is found in them besides labels with their values."""

from collections.abc import Callable, Sequence
from dataclasses import replace

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents import prose
from pageloom_training.layout.documents.author import Author
from pageloom_training.layout.documents.parts import (
    NO_BORDERS,
    WHITE,
    Cell,
    Grid,
    Paragraph,
    Part,
    Run,
)

Filler = Callable[[Author, float], list[Part]]  # given the width


def side_by_side(
    author: Author, width: float, fillers: Sequence[Filler], shares: Sequence[float] = (), boxed: float = 0.2
) -> list[Part]:
    shares = shares or [author.pick(1, 1, author.rng.uniform(0.7, 1.6)) for _ in fillers]
    gutter, is_boxed = author.ems(0.6, author.pick(1.2, 3, 3)), author.chance(boxed)
    room = width - gutter * (len(fillers) - 1)
    fill = author.tint if is_boxed and author.chance(0.4) else None
    borders = (author.border,) * 4 if is_boxed and not fill else NO_BORDERS
    padding = (author.ems(0.3, 1),) * 2 if is_boxed else (0, 0)
    cells, widths = [], []
    for filler, share in zip(fillers, shares, strict=True):
        own = room * share / sum(shares)
        with author.panel(), author.set_in(author.styled(min(max(own / author.font.size / 20, 0.75), 1))):
            parts = filler(author, own - 2 * padding[0])
        cells += [Cell(parts, borders=borders, fill=fill, padding=padding) if parts else Cell(), Cell()]
        widths += [own, gutter]
    return [Grid([cells[:-1]], widths[:-1], after=author.ems(0.8, 3))]


def nothing(author: Author, width: float) -> list[Part]:
    return []


def signatures(author: Author, width: float) -> list[Part]:
    words = author.words
    labels = [words.title(1, 1) + words.colon for _ in range(author.rng.randint(2, 4))]
    has_labels, has_party, gap = author.chance(0.55), author.chance(0.7), author.ems(0, 0.9)

    def signature(author: Author, width: float) -> list[Part]:
        name = words.title(2, 4, author.pick("upper", "title"))
        parts = [
            author.line(name, Role.PARAGRAPH, author.styled(bold=author.chance(0.6)), after=author.ems(1, 3))
        ]
        parts = parts if has_party else []
        if not has_labels:
            lines = ["_" * int(width / author.font.size), words.name(), words.title(1, 3)]
            return [*parts, *author.lines(lines, Role.PARAGRAPH)]
        for label in labels:
            block, text = (
                author.fresh(),
                "_" * 20 if label is labels[0] or author.chance(0.2) else words.name(),
            )
            runs = [Run(label + " ", author.font, author.mark(Role.LABEL, block))]
            parts.append(
                Paragraph([*runs, Run(text, author.font, author.mark(Role.VALUE, block))], after=gap)
            )
        return list(parts)

    fillers = author.pick([signature] * 2, [signature] * 2, [signature] * 3, [nothing, signature])
    return prose.spaced(side_by_side(author, width, fillers, boxed=0.05), 0, author.ems(1, 3))


def card(author: Author, width: float) -> list[Part]:
    """A heading over a little text, as in a price list, a brochure or a side bar."""
    head = prose.heading(author, 1)
    head.runs, head.marker = [replace(head.runs[0], text=author.words.title(1, 3, author.case))], None
    head.indent = head.first = head.before = 0
    form = len(author.other_family) % 3 if author.chance(0.8) else author.pick(0, 1, 2)
    if form == 0:
        texts = [author.words.title(2, 5) for _ in range(author.rng.randint(2, 5))]
        return [head, *author.lines(texts, Role.PARAGRAPH, align=head.align)]
    return [
        head,
        *(prose.items(author, author.rng.randint(2, 4), 2) if form == 1 else [prose.paragraph(author, 2)]),
    ]


def banner(author: Author, width: float) -> list[Part]:
    fill = author.pick(author.tint, author.accent)
    font = author.styled(author.pick(1, 1.1, 1.4), bold=True, color=WHITE if fill == author.accent else 0)
    text, align = author.words.title(1, 5, author.case), author.pick("left", "left", "center")
    return [
        author.line(
            text,
            Role.HEADING,
            font,
            align=align,
            fill=fill,
            leading=1.6,
            before=6,
            after=author.pick(0, author.ems(0, 0.6)),
        )
    ]


def side_headed(author: Author, width: float) -> list[Part]:
    """Headings in the margin, each level with the start of its text."""
    rows, own = [], width * author.rng.uniform(0.18, 0.3)
    font = replace(author.headings[1].font, bold=True, color=author.pick(0, author.accent))
    for _ in range(author.rng.randint(2, 5)):
        head = author.line(author.words.title(1, 3, author.case), Role.HEADING, font)
        text: list[Part] = [prose.paragraph(author, 4) for _ in range(author.pick(1, 2, 3))]
        text += prose.items(author) if author.chance(0.3) else []
        rows.append([Cell([head], padding=(4, 6)), Cell(text, padding=(4, 6))])
    return [Grid(rows, [own, width - own])]


def dated_entries(author: Author, width: float) -> list[Part]:
    """As in a curriculum vitae, or an agenda."""
    parts = list[Part]()
    for _ in range(author.rng.randint(2, 4)):
        line = author.line(
            author.words.title(2, 6, "title"), Role.PARAGRAPH, author.styled(bold=True), before=6
        )
        line.tail = Run(author.words.date(), author.font, line.runs[0].truth)
        under = author.line(author.words.name(), Role.PARAGRAPH, author.styled(italic=True))
        parts += [line, under, *prose.items(author, author.rng.randint(1, 4), 2, "•")]
    return parts


def parties(author: Author, width: float) -> list[Part]:
    """The caption of a court paper."""

    def names(author: Author, width: float) -> list[Part]:
        words, gap = author.words, author.ems(0.6, 1.5)
        texts = (
            words.title(2, 10, "upper") + ",",
            words.title(1, 1) + ",",
            "v.",
            words.title(2, 12, "upper") + ",",
        )
        indents = (0, width * 0.4, width * 0.15, 0, width * 0.4)
        return [
            author.line(text, Role.PARAGRAPH, indent=indent, after=gap)
            for text, indent in zip((*texts, words.title(1, 1) + "."), indents, strict=True)
        ]

    def matter(author: Author, width: float) -> list[Part]:
        number = author.line(f"Case No. {author.words.code()}", Role.PARAGRAPH, after=author.ems(0.6, 2))
        return [
            number,
            author.line(author.words.title(3, 16, "upper"), Role.HEADING, author.styled(bold=True)),
        ]

    (grid,) = side_by_side(author, width, [names, matter], boxed=0)
    assert isinstance(grid, Grid)
    grid.rows[0][0].borders = author.pick((None, author.border, author.border, None), NO_BORDERS)
    return [grid]
