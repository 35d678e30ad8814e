"""Sets a table's content, in one of the many ways in which tables are ruled and shaded."""

from dataclasses import dataclass, replace

from pageloom.reading.builtin.layout_model.network import Role
from pageloom_training.layout.documents import drawings
from pageloom_training.layout.documents import table_columns as designs
from pageloom_training.layout.documents.author import MONO, Author
from pageloom_training.layout.documents.parts import (
    WHITE,
    Border,
    Borders,
    Cell,
    Font,
    Grid,
    Paragraph,
    Part,
    Run,
    text_width,
)
from pageloom_training.layout.documents.table_columns import PICTURE, Design
from pageloom_training.layout.documents.table_content import Entry, TableContent, content_of

_RULINGS = {
    "grid": 28,
    "rows": 14,
    "book": 11,
    "three rules": 5,
    "header": 10,
    "none": 11,
    "sections": 3,
    "typed": 1.5,
    "columns": 7,
    "stripes": 7,
    "tiles": 3,
    "frame": 3,
    "names outside": 2,
    "header outside": 2,
    "underlines": 3,
}
_CLOSED = ("grid", "grid", "grid", "grid", "rows", "stripes", "tiles")  # without which it would be no table


@dataclass(frozen=True)
class _Style:
    ruling: str
    font: Font
    header_font: Font
    header_fill: int | None
    header_align: str
    header_valign: str
    valign: str
    padding: tuple[float, float]
    leading: float
    is_striped: bool
    has_bold_names: bool
    frames_totals: str
    turns_header: bool
    centres_all: bool


def _style(author: Author, design: Design) -> _Style:
    ruling = author.rng.choices(list(_RULINGS), list(_RULINGS.values()))[0]
    if design in (designs.pairs, designs.catalogue, designs.listings, designs.strip) or (
        design is designs.descriptions and author.chance(0.5)
    ):
        ruling = author.pick(*_CLOSED)
    ruling = (
        "grid"
        if design is designs.one_column
        else "none"
        if design is designs.sums and author.chance(0.4)
        else ruling
    )
    font = author.styled(
        author.pick(1, 1, 0.9, 0.8, 0.7), family=author.pick(author.font.family, author.other_family)
    )
    font = replace(font, family=MONO[0]) if ruling == "typed" else font
    fill = (
        author.pick(author.tint, author.accent)
        if author.chance(0.8 if ruling in ("stripes", "tiles") else 0.35)
        else None
    )
    header = replace(font, bold=author.chance(0.68), italic=author.chance(0.05))
    header = replace(
        header, color=WHITE if fill == author.accent else author.pick(*[font.color] * 6, author.accent)
    )
    header, fill = (font, None) if ruling == "typed" else (header, fill)
    is_ruled = ruling in ("grid", "rows", "stripes", "tiles")
    is_long = design in (designs.descriptions, designs.checklist)
    tight = author.chance(0.45 if is_ruled or not is_long else 0.15)
    return _Style(
        ruling,
        font,
        replace(header, underlined=ruling == "none" and author.chance(0.25)),
        fill,
        author.pick("", "", "center", "center", "left"),
        author.pick("bottom", "middle", "top"),
        author.pick(
            "top", "top", "top", "middle", "middle", "bottom" if design is designs.accounts else "top"
        ),
        (
            author.ems(0.12, 0.7) + author.pick(0, 1.5, 1.5) * (ruling != "grid"),
            author.ems(0, 0.1) if tight else author.ems(0.12, 0.75),
        ),
        author.rng.uniform(1.08, 1.35),
        ruling == "stripes" or (ruling in ("rows", "grid", "book") and author.chance(0.12)),
        author.chance(0.6 if design is designs.pairs else 0.12),
        author.pick("all", "amount", "none", "none"),
        ruling == "grid" and author.is_for_browser and author.chance(0.04),
        author.chance(0.08),
    )


def table(
    author: Author, width: float, design: Design | None = None, length: int | None = None
) -> list[Part]:
    every = (designs.figures,) * 9 + (
        designs.records,
        designs.descriptions,
        designs.accounts,
        designs.statements,
    ) * 4
    rare = (
        designs.listings,
        designs.listings,
        designs.checklist,
        designs.checklist,
        designs.pairs,
        designs.ledger,
        designs.line_items,
        designs.sums,
    )
    design = design or (
        author.pick(designs.catalogue, designs.one_column)
        if author.chance(0.03)
        else author.pick(*every, *rare)
    )
    style = _style(author, design)
    length = length or author.rng.randint(
        2, author.pick(4, 7, 12, 22) if design is not designs.descriptions else 7
    )
    content = content_of(
        author,
        design,
        int(width / style.font.size / author.rng.uniform(4.2, 7)),
        length,
        style.ruling == "grid",
    )
    least, most = _needs(content, style)
    if sum(least) > width:
        shrunk = {name: _scaled(getattr(style, name), width / sum(least)) for name in ("font", "header_font")}
        style = replace(style, padding=(1.5, style.padding[1]), **shrunk)  # type: ignore[arg-type]
        least, most = _needs(content, style)
    is_stretched = sum(most) > width or author.chance(
        0.25 if design in (designs.sums, designs.one_column) else 0.6
    )
    widths = _shared_out(
        least, most, width if is_stretched else min(sum(most) * author.rng.uniform(1, 1.5), width)
    )
    number, rows = author.fresh(), [list[Cell]() for _ in content.rows]
    for entry in sorted(content.entries, key=lambda entry: entry.column):
        rows[entry.row].append(_cell(author, entry, content, style, number))
    spare = max(width - sum(widths), 0)
    grid = Grid(
        rows,
        widths,
        author.chance(0.55) or not is_stretched,
        is_stretched,
        after=author.ems(0.4, author.pick(1, 2.4)),
    )
    grid.indent = spare if design is designs.sums and author.chance(0.7) else author.pick(0, 0, spare / 2)
    grid.header_rows = content.rows.count("header") * author.chance(0.6)
    grid.spacing = author.ems(0.3, 0.9) if style.ruling == "underlines" else 0
    if author.is_for_browser and author.chance(0.02):
        grid.ground = drawings.PICTURE_GROUND
    return [grid]


def _scaled(font: Font, scale: float) -> Font:
    return replace(font, size=max(round(font.size * scale * 0.97, 1), 4))


def _needs(content: TableContent, style: _Style) -> tuple[list[float], list[float]]:
    """For each column: the width of its longest word, and of its longest line."""
    least, most = ([2 * style.font.size + 2 * style.padding[0]] * len(content.columns) for _ in range(2))
    for entry in (entry for entry in content.entries if entry.wide == 1 and entry.text):
        is_header, n = content.rows[entry.row] == "header", entry.column
        lines = entry.text.replace(PICTURE, "x" * 9).split("\n")
        if not (is_header and style.turns_header and n):
            pieces = " ".join(lines).split() if is_header or content.columns[n].wraps else lines
            longest = max((text_width(p if p.isascii() else p[:10], style.font) for p in pieces), default=0)
            least[n] = max(least[n], 1.08 * longest + 2 * style.padding[0])
            widest = max(text_width(line, style.font) for line in lines) * (0.7 if is_header else 1.05)
            most[n] = max(most[n], least[n], widest + 2 * style.padding[0])
    return least, most


def _shared_out(least: list[float], most: list[float], width: float) -> list[float]:
    if sum(most) <= width or sum(least) >= width:
        needs = most if sum(most) <= width else least
        return [need * width / sum(needs) for need in needs]
    wants = [(b - a) ** 0.7 for a, b in zip(least, most, strict=True)]
    return [a + (width - sum(least)) * want / sum(wants) for a, want in zip(least, wants, strict=True)]


def _cell(author: Author, entry: Entry, content: TableContent, style: _Style, table: int) -> Cell:
    kind, column = content.rows[entry.row], content.columns[entry.column]
    is_header = kind == "header"
    is_bold = kind in ("section", "sum") and table % 4 > 0
    is_bold |= (kind == "total" and entry.row == len(content.rows) - 1) or (
        style.has_bold_names and not entry.column
    )
    font = style.header_font if is_header else replace(style.font, bold=is_bold and kind != "note")
    align = "center" if style.centres_all else column.align
    if is_header:
        align = "center" if entry.wide > 1 else (style.header_align or align) if entry.column else align
    elif kind == "total":
        align = "right" if table % 3 or entry.column == len(content.columns) - 1 else "left"
    elif entry.wide > 1:
        align = "center" if kind == "section" and table % 3 == 0 else "left"
    place = {
        "rows": (entry.row, entry.row + entry.tall),
        "columns": (entry.column, entry.column + entry.wide),
    }
    block, parts = author.fresh(), list[Part]()
    for number, line in enumerate(entry.text.split("\n") if entry.text else ()):
        if line == PICTURE:
            parts += [drawings.picture(author.ems(3, 5), author.ems(2, 5))] * author.is_for_browser
            continue
        truth = author.mark(Role.CELL, block, line=number, table=table, is_header=is_header, **place)
        own = (
            replace(font, size=font.size * 0.85, bold=False)
            if number and table % 3 == 0 and not is_header
            else font
        )
        text, _, tail = line.partition("\t")
        has_leader = (
            table % 19 == 0 and kind == "body" and not entry.column and content.columns[-1].align == "right"
        )
        found = Paragraph([Run(text, own, truth)], align, entry.indent * font.size, leading=style.leading)
        if has_leader and style.ruling != "grid" and author.is_for_browser:
            found.tail, found.leader = Run(".", own, truth), "." + " " * (table % 2)
        elif tail:
            found.align, found.tail = "left", Run(tail, own, truth)
        elif align == "left" and column.wraps and not is_header:
            hang = font.size * (table % 4 == 1 or text[0] == "•") * (not entry.column or text[0] == "•")
            found.indent, found.first = found.indent + hang, -hang
            found.align = author.align if table % 2 else "left"
        parts.append(found)
    return Cell(
        parts,
        entry.wide,
        entry.tall,
        _borders(author.border, entry, content, style),
        _fill(author, entry, kind, style),
        style.header_valign
        if is_header
        else author.pick("middle", style.valign)
        if entry.tall > 1
        else "bottom"
        if kind == "section"
        else style.valign,
        style.padding,
        height=style.font.size * style.leading * ((2, 2.8, 1, 1)[table % 4] if kind == "section" else 1),
        unbroken=not (is_header or column.wraps or entry.wide > 1),
        turned=is_header and style.turns_header and entry.column > 0 and entry.wide == 1,
    )


def _fill(author: Author, entry: Entry, kind: str, style: _Style) -> int | None:
    if kind == "header":
        return style.header_fill
    if kind in ("section", "sum") and style.header_fill and not style.is_striped:
        return author.tint
    if kind == "total":
        return None
    is_name = style.has_bold_names and not entry.column and style.ruling == "grid" and style.header_fill
    return author.tint if style.ruling == "tiles" or is_name or (style.is_striped and entry.row % 2) else None


def _borders(rule: Border, entry: Entry, content: TableContent, style: _Style) -> Borders:
    kinds, ruling, row = content.rows, style.ruling, entry.row
    kind, end = kinds[row], row + entry.tall
    is_top, is_foot = row == 0, end == len(kinds) or kinds[end] == "total"
    is_left, is_right = entry.column == 0, entry.column + entry.wide == len(content.columns)
    ends_header = kind == "header" and kinds[end] != "header"
    under_header = ends_header or (kind == "header" and entry.wide > 1)
    over_sum = kind == "sum" and (not is_left or ruling == "book")
    if kind == "total":
        is_framed = (style.frames_totals == "all" and bool(entry.text)) or (
            style.frames_totals == "amount" and is_right
        )
        is_last = end == len(kinds) and bool(entry.text)
        sides = (is_framed,) * 4 if ruling == "grid" else (is_last, False, is_framed, False)
    elif ruling == "tiles":
        return (Border(1.5, WHITE),) * 4
    else:
        sides = {
            "grid": (True,) * 4,
            "rows": (is_top and not style.header_fill, False, True, False),
            "book": (is_top or over_sum, False, under_header or is_foot, False),
            **dict.fromkeys(("typed", "three rules"), (is_top, False, ends_header or is_foot, False)),
            "sections": (is_top or kind == "section", False, ends_header or is_foot, False),
            "header": (over_sum, False, under_header and not style.header_fill, False),
            "columns": (is_top or over_sum, True, kind == "header" or is_foot, True),
            "frame": (is_top, is_right, under_header or is_foot, is_left),
            "names outside": (not is_left and kind != "header",) * 4,
            "header outside": (kind != "header",) * 4,
            "underlines": (over_sum, False, (kind == "header" and bool(entry.text)) or over_sum, False),
        }.get(ruling, (False,) * 4)
    top, right, bottom, left = (rule if is_drawn else None for is_drawn in sides)
    return top, right, bottom, left
