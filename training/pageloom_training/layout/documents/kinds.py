"""Whole documents: which parts each kind has, and in what order."""

import random
from collections.abc import Callable, Iterator
from functools import partial

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents import drawings, fields, panels, prose
from pageloom_training.layout.documents import table_columns as designs
from pageloom_training.layout.documents.author import Author
from pageloom_training.layout.documents.panels import Filler, nothing, side_by_side
from pageloom_training.layout.documents.parts import Document, Part, height_of
from pageloom_training.layout.documents.sections import (
    any_fields,
    boxed_text,
    captioned_figure,
    code_listing,
    field_row,
    item_list,
    letterhead,
    lifted,
    like_tables,
    mixed_row,
    one_of,
    paragraphs,
    reference_list,
    small_print,
    small_table,
    term_list,
    text_round_figure,
    titled_table,
)
from pageloom_training.layout.documents.tables import table

PAPERS = ((595.0, 842.0), (612.0, 792.0), (595.0, 842.0), (612.0, 792.0), (842.0, 595.0), (792.0, 612.0))
SLIDES = ((720.0, 540.0), (960.0, 540.0))
Writer = Callable[
    [Author, float], Iterator[list[Part]]
]  # given the width; it is stopped when the page is full


def _running_text(author: Author, width: float, weights: dict[Filler, float]) -> Iterator[list[Part]]:
    choices = {filler: weight * author.pick(0, 1, 1, 3) for filler, weight in weights.items()} | {
        paragraphs: 5
    }
    headings = author.pick(0.05, 0.25, 0.5)
    while True:
        if author.chance(headings):
            level = author.pick(0, 0, 1, 1, 2)
            yield [prose.heading(author, n) for n in range(level, min(level + author.pick(1, 1, 1, 2), 3))]
        yield author.rng.choices(list(choices), list(choices.values()))[0](author, width)


def report(author: Author, width: float) -> Iterator[list[Part]]:
    if author.chance(0.2):
        yield prose.title(author)
    usual: dict[Filler, float] = {
        item_list: 2,
        titled_table: 2.5,
        captioned_figure: 1.3,
        boxed_text: 0.4,
        mixed_row: 0.6,
    }
    yield from _running_text(
        author,
        width,
        usual
        | {
            fields.fields_beside: 0.3,
            panels.side_headed: 0.15,
            small_table: 0.8,
            like_tables: 0.5,
            text_round_figure: 0.3,
        },
    )


def manual(author: Author, width: float) -> Iterator[list[Part]]:
    terms: Filler = partial(titled_table, design=designs.descriptions)
    yield from _running_text(
        author,
        width,
        {
            item_list: 2,
            code_listing: 3,
            term_list: 1,
            terms: 1,
            small_table: 0.5,
            like_tables: 0.6,
            captioned_figure: 0.6,
            boxed_text: 0.5,
        },
    )


def paper(author: Author, width: float) -> Iterator[list[Part]]:
    author.has_maths = author.is_for_browser and author.chance(0.4)
    usual: dict[Filler, float] = {item_list: 0.5, titled_table: 1.3, captioned_figure: 1, reference_list: 0.4}
    yield from _running_text(author, width, usual | {lifted(prose.formula): 2.5 * author.is_for_browser})


def contract(author: Author, width: float) -> Iterator[list[Part]]:
    if author.chance(0.4):
        yield prose.title(author, "center")
        yield author.pick(panels.parties, field_row, fields.fields_beside, paragraphs)(author, width)
    author.numbering = author.pick("clauses", "clauses", "decimal", author.numbering)
    form = author.pick("{n}.", "4.{n}", "({a})", "{n})")
    clauses: Filler = lambda author, _: prose.items(author, author.rng.randint(1, 4), form=form)  # noqa: E731
    yield from _running_text(
        author, width, {clauses: 7, item_list: 1, panels.signatures: 1, small_table: 0.5}
    )


def letter(author: Author, width: float) -> Iterator[list[Part]]:
    words = author.words
    yield letterhead(author, width)
    yield author.pick(fields.address, field_row, fields.fields_beside)(author, width)
    yield [
        author.line(words.date(), Role.PARAGRAPH, align=author.pick("left", "right"), after=author.ems(1, 3))
    ]
    if author.chance(0.5):
        yield [author.line(words.title(3, 9), Role.HEADING, author.styled(bold=True), after=author.ems(1, 2))]
    yield [
        author.line(
            words.title(2, 4, "title") + author.pick(",", ":"), Role.PARAGRAPH, after=author.ems(0.7, 1.3)
        )
    ]
    for _ in range(author.rng.randint(1, 3)):
        yield author.pick(paragraphs, paragraphs, paragraphs, item_list, small_table, fields.fields_beside)(
            author, width
        )
    indent = author.pick(0, 0, width / 2)
    yield [
        author.line(words.title(1, 3) + ",", Role.PARAGRAPH, indent=indent, before=9, after=author.ems(1, 4))
    ]
    yield list(author.lines([words.name(), words.title(1, 3)], Role.PARAGRAPH, indent=indent))
    yield small_print(author, width)


def invoice(author: Author, width: float) -> Iterator[list[Part]]:
    yield letterhead(author, width)
    for _ in range(author.pick(1, 1, 2)):
        yield field_row(author, width)
    if author.chance(0.5):
        strip: Filler = partial(table, design=designs.strip, length=1)
        yield author.pick(strip, strip, fields.fields_over, paragraphs, lifted(prose.title))(author, width)
    yield table(author, width, designs.line_items, author.rng.randint(1, author.pick(2, 5, 14)))
    totals: Filler = partial(table, design=designs.sums, length=author.rng.randint(2, 5))
    if author.chance(0.55):
        yield side_by_side(
            author, width, [author.pick(nothing, nothing, any_fields, paragraphs), totals], boxed=0
        )
    for _ in range(author.pick(0, 1, 2)):
        yield one_of(author, small_print, small_print, field_row, partial(table, length=2))(author, width)


def statement(author: Author, width: float) -> Iterator[list[Part]]:
    if author.chance(0.75):
        yield letterhead(author, width)
        yield author.pick(field_row, field_row, fields.fields_in_rows)(author, width)
    usual = author.pick(designs.ledger, designs.ledger, designs.accounts, designs.records)

    def section(author: Author, width: float, most: int = 14) -> list[Part]:
        heads: list[list[Part]] = [[prose.heading(author, 1)], panels.banner(author, width), []]
        head = author.pick(*heads)
        design = (
            author.pick(usual, usual, designs.sums, designs.accounts) if width > 300 else designs.accounts
        )
        return [*head, *table(author, width, design, author.rng.randint(1, most))]

    for _ in range(author.rng.randint(1, 7)):
        beside: list[Filler] = [
            partial(section, most=6),
            one_of(author, *[partial(section, most=6)] * 3, any_fields, panels.card, captioned_figure),
        ]
        yield (
            side_by_side(author, width, author.rng.sample(beside, 2), boxed=0.05)
            if author.chance(0.3)
            else section(author, width)
        )
        if author.chance(0.25):
            yield author.pick(small_print, fields.fields_in_rows, boxed_text, like_tables)(author, width)


def form(author: Author, width: float) -> Iterator[list[Part]]:
    yield letterhead(author, width) if author.chance(0.4) else prose.title(author)
    ruled: Filler = partial(table, design=designs.pairs)
    blank: Filler = partial(table, design=designs.checklist, length=4)
    kinds = (
        author.pick(fields.boxed_form, fields.boxed_form, fields.tax_form),
        fields.fields_beside,
        fields.fields_in_rows,
        fields.questions,
        ruled,
        field_row,
    )
    usual = author.pick(*kinds)
    while True:
        if author.chance(0.6):
            yield author.pick([prose.heading(author, 1)], panels.banner(author, width))
        rest = (
            blank,
            fields.tax_form,
            fields.fields_under,
            small_print,
            fields.fields_over,
            panels.signatures,
            item_list,
        )
        yield (usual if author.chance(0.45) else author.pick(*kinds, *rest))(author, width)


def sheet(author: Author, width: float) -> Iterator[list[Part]]:
    """One long table, or a few stacked."""
    if author.chance(0.6):
        yield author.pick(prose.title(author), [prose.caption(author, author.words.table)])
    if author.chance(0.15):
        yield like_tables(author, width)
    count = author.pick(1, 1, 1, 2, 3)
    for _ in range(count):
        design = author.pick(
            designs.figures, designs.figures, designs.records, designs.records, designs.accounts
        )
        design = (
            author.pick(designs.descriptions, designs.ledger, designs.checklist)
            if author.chance(0.3)
            else design
        )
        yield table(
            author,
            width,
            design,
            author.rng.randint(6, 20 if design is designs.descriptions else 60) // count,
        )
        if author.chance(0.35):
            yield prose.notes_under(author)


def contents(author: Author, width: float) -> Iterator[list[Part]]:
    yield prose.contents(author)
    if author.chance(0.3):
        yield from report(author, width)


def cover(author: Author, width: float) -> Iterator[list[Part]]:
    yield prose.cover(author)
    yield author.pick(nothing, captioned_figure, paragraphs, field_row, small_table)(author, width)


def leaflet(author: Author, width: float) -> Iterator[list[Part]]:
    def column(author: Author, width: float) -> list[Part]:
        makers = (
            panels.card,
            panels.card,
            paragraphs,
            captioned_figure,
            any_fields,
            boxed_text,
            panels.dated_entries,
        )
        return [part for _ in range(author.rng.randint(2, 4)) for part in author.pick(*makers)(author, width)]

    yield author.pick(letterhead, lifted(prose.title))(author, width)
    if author.chance(0.45):
        yield side_by_side(
            author, width, [column, column], author.pick((1, 2.2), (2.2, 1), (1, 1)), boxed=0.1
        )
    while True:
        yield [prose.heading(author, 0)] * author.chance(0.5)
        yield author.pick(mixed_row, mixed_row, panels.side_headed, panels.dated_entries, paragraphs)(
            author, width
        )


def slide(author: Author, width: float) -> Iterator[list[Part]]:
    yield prose.title(author)[: author.pick(1, 1, 2)]
    short: Filler = partial(table, length=author.rng.randint(2, 6))
    for _ in range(author.pick(1, 1, 2)):
        yield author.pick(item_list, item_list, mixed_row, mixed_row, short, short, captioned_figure)(
            author, width
        )


_KINDS: dict[Writer, float] = {
    **{report: 20, manual: 6, paper: 12, contract: 8, letter: 4, invoice: 13},
    **{statement: 10, form: 9, sheet: 11, contents: 2.5, cover: 1.5, leaflet: 4.5},
}


_IN_COLUMNS: dict[Writer, float] = {paper: 0.7, report: 0.2, contract: 0.12, manual: 0.1}


def document(seed: str, paper_size: tuple[float, float], is_for_browser: bool) -> Document:
    rng = random.Random(seed)
    weights = [
        weight * (5 if kind is sheet and paper_size[0] > paper_size[1] else 1)
        for kind, weight in _KINDS.items()
    ]
    writer: Writer = slide if paper_size in SLIDES else rng.choices(list(_KINDS), weights)[0]
    is_prose = writer in (report, manual, paper, contract, letter, contents)
    size = (
        rng.uniform(10, 17) if writer is slide else rng.uniform(8.5, 12.5) if is_prose else rng.uniform(7, 11)
    )
    author = Author(rng, round(size * 2) / 2, is_for_browser)
    margins = (
        (rng.uniform(45, 105), rng.uniform(50, 95))
        if is_prose
        else (rng.uniform(20, 70), rng.uniform(25, 75))
    )
    found = Document(paper_size, margins, author.truths, gutter=author.ems(1, 3))
    if is_for_browser and author.chance(_IN_COLUMNS.get(writer, 0)):
        found.columns, found.has_column_rule = author.pick(2, 2, 2, 2, 3), author.chance(0.1)
        found.margins = (rng.uniform(35, 60), margins[1])
        author.font, author.leading = author.styled(min(9.5 / size, 1)), min(author.leading, 1.35)
    for lines, share in (
        (found.header, 0.55 if is_prose else 0.2),
        (found.footer, 0.7 if is_prose else 0.45),
    ):
        lines += prose.running_line(author) if author.chance(share) else []
    if is_for_browser and is_prose and author.chance(0.22):
        with author.panel():
            found.notes = prose.footnotes(author)
    if is_for_browser and author.chance(0.3 if writer is slide else 0.03):
        found.ground = drawings.PICTURE_GROUND
    found.starts_overleaf = (
        is_for_browser and writer in (report, paper, contract, manual, sheet) and author.chance(0.25)
    )
    _fill(found, author, writer)
    return found


def _fill(found: Document, author: Author, writer: Writer) -> None:
    height = found.paper[1] - 2 * found.margins[1]
    room = (
        height
        * found.columns
        * (found.starts_overleaf + author.pick(1.1, 1.1, 1.1, author.rng.uniform(0.25, 1)))
    )
    across = author.pick(0, 0, 0.12) * (found.columns > 1 and not found.starts_overleaf)
    pieces = writer(author, found.column_width)
    while room > 0:
        runs_across = author.chance(across * (1 if found.body else 6))
        author.in_columns = not runs_across
        if runs_across:
            with author.panel():
                makers = (
                    (titled_table, captioned_figure, paragraphs)
                    if found.body
                    else (lifted(prose.title), titled_table, captioned_figure)
                )
                parts = author.pick(*makers)(author, found.width)
        elif (following := next(pieces, None)) is None:
            break
        else:
            parts = following
        found.body += [(part, runs_across) for part in parts]
        room -= sum(
            height_of(p, found.width) * found.columns if runs_across else height_of(p, found.column_width)
            for p in parts
        )
    found.starts_overleaf &= room < 0.6 * height * found.columns
