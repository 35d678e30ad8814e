"""The parts that documents of several kinds have, each to fit a width."""

from collections.abc import Callable
from functools import partial

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents import drawings, fields, panels, prose
from pageloom_training.layout.documents import table_columns as designs
from pageloom_training.layout.documents.author import Author
from pageloom_training.layout.documents.panels import Filler, nothing, side_by_side
from pageloom_training.layout.documents.parts import Cell, Drawing, Grid, Part
from pageloom_training.layout.documents.tables import table


def one_of(author: Author, *fillers: Filler) -> Filler:
    return author.pick(*fillers)


def titled_table(author: Author, width: float, design: designs.Design | None = None) -> list[Part]:
    form = author.pick("caption", "caption", "caption below", "heading", "heading", "", "")
    above: list[Part] = [prose.heading(author)] if form == "heading" else []
    above += [prose.caption(author, author.words.table)] if form == "caption" else []
    if above and author.chance(0.15):
        unit, align = f"({author.words.title(1, 5, 'lower')})", author.pick("left", "center", "right")
        above.append(author.line(unit, Role.PARAGRAPH, author.styled(0.9), align=align, after=3))
    (grid,) = table(author, width, design)
    assert isinstance(grid, Grid)
    below = prose.notes_under(author) if author.chance(0.3) else []
    below += [prose.caption(author, author.words.table)] if form == "caption below" else []
    grid.before, grid.after = author.ems(0.1, 0.8), author.ems(0.1, 0.5) if below else grid.after
    if author.chance(0.1):  # all in one frame
        inner = Cell([*above, grid, *below], borders=(author.border,) * 4, padding=(author.pick(0, 4), 3))
        return [Grid([[inner]], [sum(grid.widths) + grid.indent + 8], before=6, after=author.ems(0.8, 2))]
    stacked = table(author, width, design) if author.chance(0.08) else []
    return [*above, grid, *stacked, *below]


def like_tables(author: Author, width: float) -> list[Part]:
    """Of one shape and style: one close under the other, or side by side."""
    seed, design = (
        author.rng.random(),
        author.pick(designs.figures, designs.figures, designs.records, designs.accounts),
    )
    gap, has_titles = author.ems(0.1, 1.5), author.chance(0.5)

    def twin(author: Author, width: float) -> list[Part]:
        titles: list[Part] = [
            prose.heading(author, 2),
            *[prose.caption(author, author.words.table)] * author.chance(0.5),
        ]
        length, usual = author.rng.randint(1, 9), author.rng.getstate()
        author.rng.seed(seed)
        (grid,) = table(author, width, design, length)
        author.rng.setstate(usual)
        assert isinstance(grid, Grid)
        grid.after = gap if author.truths[-1].table and _has_header(author) else gap + 2 * author.font.size
        return [*titles * has_titles, grid]

    if width > 400 and author.chance(0.35):
        return side_by_side(author, width, [twin] * (count := author.pick(2, 2, 3)), [1] * count, boxed=0)
    return [part for _ in range(author.pick(2, 2, 3)) for part in twin(author, width)]


def _has_header(author: Author) -> bool:
    """Of the table that was made last."""
    return any(truth.is_header for truth in author.truths if truth.table == author.truths[-1].table)


def small_table(author: Author, width: float) -> list[Part]:
    design = author.pick(
        designs.statements, designs.statements, designs.records, designs.figures, designs.sums
    )
    return prose.spaced(
        table(author, width * author.pick(0.5, 0.7, 1), design, author.rng.randint(1, 4)),
        0,
        author.ems(0.3, 1.2),
    )


def text_round_figure(author: Author, width: float) -> list[Part]:
    if width < 350 or not author.is_for_browser:
        return paragraphs(author, width)
    side, own = author.pick("left", "right"), width * author.rng.uniform(0.25, 0.5)
    with author.panel():
        parts = author.pick(captioned_figure, captioned_figure, titled_table)(author, own)
    box = Grid([[Cell(parts, padding=(8, 0))]], [own + 16], ground=f"float:{side}")
    return [box, *(prose.paragraph(author) for _ in range(5)), Drawing("<div style='clear:both'></div>", 0)]


def captioned_figure(author: Author, width: float) -> list[Part]:
    if not author.is_for_browser:
        return [prose.paragraph(author)]
    place = author.pick("below", "below", "below", "above", "")
    above = [prose.caption(author, author.words.figure)] if place == "above" else []
    parts: list[Part] = [*above, drawings.figure(author, width)]
    parts += [prose.caption(author, author.words.figure)] if place == "below" else []
    return parts + (prose.notes_under(author) if author.chance(0.2) else [])


def paragraphs(author: Author, width: float) -> list[Part]:
    return [prose.paragraph(author, 4) for _ in range(author.rng.randint(1, 3))]


def boxed_text(author: Author, width: float) -> list[Part]:
    fill, border = author.pick((author.tint, None), (None, author.border), (author.tint, author.border))
    parts = panels.card(author, width) if author.chance(0.5) else paragraphs(author, width)
    cell = Cell(parts, borders=(border,) * 4, fill=fill, padding=(author.ems(0.4, 1),) * 2)
    ground = author.pick("", "", "", "border-radius:9pt;overflow:hidden", drawings.PICTURE_GROUND)
    return [Grid([[cell]], [width], before=6, after=author.ems(0.6, 1.5), ground=ground)]


def mixed_row(author: Author, width: float) -> list[Part]:
    choices: tuple[Filler, ...] = (
        paragraphs,
        paragraphs,
        captioned_figure,
        captioned_figure,
        titled_table,
        panels.card,
    )
    if width < 380:
        return paragraphs(author, width)
    if author.chance(0.3):
        return side_by_side(author, width, [panels.card] * author.pick(2, 3, 3, 4), boxed=0.5)
    return side_by_side(author, width, author.rng.sample(choices, 2), boxed=0.1)


def any_fields(author: Author, width: float, align: str = "left") -> list[Part]:
    beside, over, address = (
        partial(f, align=align) for f in (fields.fields_beside, fields.fields_over, fields.address)
    )
    small: Filler = partial(
        table, design=author.pick(designs.pairs, designs.sums), length=author.rng.randint(2, 5)
    )
    return one_of(author, beside, beside, beside, over, address, address, small)(author, width)


def field_row(author: Author, width: float) -> list[Part]:
    def stack(author: Author, width: float, align: str = "left") -> list[Part]:
        return [part for _ in range(author.pick(1, 1, 2)) for part in any_fields(author, width, align)]

    last: Filler = partial(stack, align=author.pick("left", "left", "right"))
    rows: tuple[list[Filler], ...] = (
        [stack, last],
        [stack, last],
        [fields.address, last],
        [fields.address] * author.pick(2, 2, 3),
        [fields.fields_beside] * author.pick(2, 2, 3),
        [stack, nothing],
        [nothing, last],
        [stack, stack, last],
    )
    return side_by_side(author, width, author.pick(*rows))


def letterhead(author: Author, width: float) -> list[Part]:
    def logo(author: Author, width: float) -> list[Part]:
        return [
            drawings.picture(author.ems(3, 14), author.ems(2, 6), "margin-bottom:6pt")
        ] * author.is_for_browser

    def corner(author: Author, width: float, align: str) -> list[Part]:
        makers: list[Filler] = [
            logo,
            lambda author, _: prose.title(author, align),
            partial(any_fields, align=align),
        ]
        chosen = [maker for maker in makers if author.chance(0.55)]
        return [part for maker in chosen for part in maker(author, width)]

    sides = [partial(corner, align="left"), partial(corner, align=author.pick("right", "right", "left"))]
    return prose.title(author) if author.chance(0.2) else side_by_side(author, width, sides, boxed=0)


def small_print(author: Author, width: float) -> list[Part]:
    with author.set_in(author.styled(author.pick(0.75, 0.85, 1))):
        if author.chance(0.3):
            return side_by_side(author, width, [any_fields] * 3, boxed=0)
        head = [prose.heading(author, 2)] * author.chance(0.4)
        return prose.spaced([*head, prose.paragraph(author, 3)], 6, author.ems(0.5, 4))


def lifted(maker: Callable[[Author], list[Part]]) -> Filler:
    return lambda author, _: maker(author)


item_list, code_listing, reference_list, term_list = map(
    lifted, (prose.items, prose.listing, prose.references, prose.definitions)
)
