"""A grid as a Word table."""

from collections.abc import Callable, Iterator
from copy import copy
from dataclasses import replace
from functools import lru_cache

from pageloom.export.docx.elements import NO_BORDERS, Border, Borders, Element, Grid, GridCell, Paragraph, Row
from pageloom.export.docx.markup import Xml, element, hexadecimal, twips
from pageloom.export.docx.properties import shading

_MOST_COLUMNS = 63  # Word refuses a file with more
_SIDES = ("top", "left", "bottom", "right")
_DIRECTIONS = {90: "tbRl", -90: "btLr"}


def table_markup(grid: Grid, write: Callable[[list[Element]], list[Xml]]) -> Iterator[Xml]:
    """Several, one under another, if it is too wide for one."""
    for start in range(0, len(grid.widths), _MOST_COLUMNS):
        if start:
            yield element("w:p")
        yield _table(_columns_from(grid, start) if len(grid.widths) > _MOST_COLUMNS else grid, write)


def _columns_from(grid: Grid, start: int) -> Grid:
    """A cell that reaches in from the left is empty here."""
    end = start + _MOST_COLUMNS

    def cut(row: Row) -> Iterator[GridCell]:
        for cell in row.cells:
            first, last = max(cell.column, start), min(cell.column + cell.column_span, end)
            content: list[Element] = cell.content if cell.column >= start else [Paragraph("Normal")]
            if first < last:
                yield replace(cell, column=first - start, column_span=last - first, content=content)

    return replace(
        grid, widths=grid.widths[start:end], rows=[replace(row, cells=list(cut(row))) for row in grid.rows]
    )


def _table(grid: Grid, write: Callable[[list[Element]], list[Xml]]) -> Xml:
    widths = [twips(width) for width in grid.widths]
    borders = {border for row in grid.rows for cell in row.cells for border in cell.borders}
    everywhere = borders.pop() if len(borders) == 1 else None
    columns = element("w:tblGrid", *(element("w:gridCol", w=width) for width in widths))
    table = element("w:tbl", _table_properties(grid, sum(widths), everywhere), columns)
    for row in grid.rows:
        traits = [element("w:cantSplit")] * row.stays_whole
        traits += [element("w:trHeight", val=twips(row.height), hRule="atLeast")] if row.height else []
        traits += [element("w:tblHeader")] * row.repeats
        table.append(made := element("w:tr", element("w:trPr", *traits)))
        for cell in row.cells:
            width = sum(widths[cell.column : cell.column + cell.column_span])
            own = NO_BORDERS if everywhere else cell.borders
            form = _cell_properties(
                width, cell.column_span, cell.merge, own, cell.shading, cell.angle, cell.vertical
            )
            made.append(element("w:tc", copy(form), *write(cell.content)))
    return table


def _table_properties(grid: Grid, width: int, border: Border | None) -> Xml:
    parts = [element("w:tblStyle", val=grid.style)] if grid.style else []
    parts += [element("w:bidiVisual")] * grid.right_to_left
    parts += [element("w:tblW", w=width, type="dxa"), element("w:tblInd", w=twips(grid.indent), type="dxa")]
    if border:
        parts.append(
            element("w:tblBorders", *(_border(side, border) for side in (*_SIDES, "insideH", "insideV")))
        )
    parts.append(element("w:tblLayout", type="fixed"))
    if grid.padding is not None:
        margins = (element(f"w:{side}", w=twips(grid.padding), type="dxa") for side in ("left", "right"))
        parts.append(element("w:tblCellMar", *margins))
    return element("w:tblPr", *parts)


def _border(side: str, border: Border) -> Xml:
    eighths = min(max(round(8 * border.width), 2), 96)
    kind = "double" if border.is_double else "single"
    return element(f"w:{side}", val=kind, sz=eighths, space=0, color=hexadecimal(border.color))


@lru_cache(maxsize=1024)
def _cell_properties(
    width: int,
    span: int,
    merge: str | None,
    borders: Borders,
    fill: int | None,
    angle: int,
    vertical: str | None,
) -> Xml:
    parts = [element("w:tcW", w=width, type="dxa")]
    parts += [element("w:gridSpan", val=span)] * (span > 1)
    parts += [element("w:vMerge", val=merge)] if merge else []
    if any(borders):
        sides = (_border(side, border) for side, border in zip(_SIDES, borders, strict=True) if border)
        parts.append(element("w:tcBorders", *sides))
    parts += [] if fill is None else [shading(fill)]
    parts += [element("w:textDirection", val=_DIRECTIONS[angle])] if angle else []
    parts += [element("w:vAlign", val=vertical)] if vertical else []
    return element("w:tcPr", *parts)
