"""A document as a Word file, or its tables as a workbook, for LibreOffice to print."""

from collections.abc import Iterator
from html import escape
from pathlib import Path

import docx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from docx.shared import Pt
from xlsxwriter import Workbook

from pageloom_training.layout.documents.parts import Border, Cell, Document, Grid, Paragraph, Part, Run

_TWIPS = 20  # to a point
_SIDES = ("top", "right", "bottom", "left")
_NO_TEXT = '<w:p><w:pPr><w:spacing w:after="0" w:line="{}" w:lineRule="exact"/></w:pPr></w:p>'


def write_word_file(document: Document, path: Path) -> None:
    file = docx.Document()
    section = file.sections[0]
    section.page_width, section.page_height = map(Pt, document.paper)
    section.left_margin = section.right_margin = Pt(document.margins[0])
    section.top_margin = section.bottom_margin = Pt(document.margins[1])
    section.header_distance = section.footer_distance = Pt(document.margins[1] * 0.45)
    places = (
        (file.element.body, [part for part, _ in document.body]),
        (section.header.part.element, document.header),
        (section.footer.part.element, document.footer),
    )
    for parent, parts in places:
        parent[:0] = list(parse_xml(f"<w:body {nsdecls('w')}>{_parts(parts, document.width)}</w:body>"))
    file.save(str(path))


def _twips(points: float) -> int:
    return round(points * _TWIPS)


def _parts(parts: list[Part], width: float) -> str:
    return "".join(
        _table(part)
        if isinstance(part, Grid)
        else _paragraph(part, width)
        if isinstance(part, Paragraph)
        else ""
        for part in parts
    )


def _run(run: Run, before: str = "", after: str = "") -> str:
    font = run.font
    style = f'<w:rFonts w:ascii="{font.family}" w:hAnsi="{font.family}" w:eastAsia="{font.family}"/>'
    style += "<w:b/>" * font.bold + "<w:i/>" * font.italic
    style += f'<w:color w:val="{run.color:06X}"/><w:sz w:val="{round(2 * font.size)}"/>'
    style += '<w:u w:val="single"/>' * font.underlined + '<w:vertAlign w:val="superscript"/>' * font.raised
    after += "<w:br/>" * run.text.endswith("\n")
    return (
        f'<w:r><w:rPr>{style}</w:rPr>{before}<w:t xml:space="preserve">{escape(run.text)}</w:t>{after}</w:r>'
    )


def _border(side: str, border: Border | None) -> str:
    return (
        f'<w:{side} w:val="single" w:sz="{round(8 * border.width)}" w:color="{border.color:06X}"/>'
        if border
        else ""
    )


def _shading(fill: int | None) -> str:
    return "" if fill is None else f'<w:shd w:val="clear" w:fill="{fill:06X}"/>'


def _paragraph(part: Paragraph, width: float) -> str:
    style = f"<w:pBdr>{_border('bottom', part.rule)}</w:pBdr>{_shading(part.fill)}"
    if part.tail:
        leader = "dot" if part.leader else "none"
        style += f'<w:tabs><w:tab w:val="right" w:leader="{leader}" w:pos="{_twips(width)}"/></w:tabs>'
    style += f'<w:spacing w:before="{_twips(part.before)}" w:after="{_twips(part.after)}"'
    style += f' w:line="{round(part.leading * 205)}" w:lineRule="auto"/>'
    first = "hanging" if part.first < 0 else "firstLine"
    style += f'<w:ind w:left="{_twips(part.indent)}" w:{first}="{_twips(abs(part.first))}"/>'
    style += f'<w:jc w:val="{part.align.replace("justify", "both")}"/>'
    marker = _run(part.marker, after="<w:tab/>") if part.marker else ""
    tail = _run(part.tail, before="<w:tab/>") if part.tail else ""
    return f"<w:p><w:pPr>{style}</w:pPr>{marker}{''.join(map(_run, part.runs))}{tail}</w:p>"


def _placed(grid: Grid) -> Iterator[list[tuple[int, Cell, bool]]]:
    """Each row's cells with their columns, and whether they only reach in from above."""
    reaching: dict[int, tuple[Cell, int]] = {}
    for row in grid.rows:
        placed, waiting, column = [], list(row), 0
        while waiting or column in reaching:
            is_rest = column in reaching
            cell, left = reaching.pop(column) if is_rest else (waiting[0], waiting.pop(0).tall)
            placed.append((column, cell, is_rest))
            if left > 1:
                reaching[column] = cell, left - 1
            column += cell.wide
        yield placed


def _table(grid: Grid) -> str:
    rows = []
    for index, row in enumerate(_placed(grid)):
        cells = "".join(_cell(cell, sum(grid.widths[n : n + cell.wide]), is_rest) for n, cell, is_rest in row)
        height = _twips(max(cell.height for _, cell, _ in row))
        repeats = "<w:tblHeader/>" * (index < grid.header_rows)
        rows.append(f'<w:tr><w:trPr><w:trHeight w:val="{height}"/>{repeats}</w:trPr>{cells}</w:tr>')
    style = f'<w:tblW w:w="{_twips(sum(grid.widths))}" w:type="dxa"/>'
    style += f'<w:tblInd w:w="{_twips(grid.indent)}" w:type="dxa"/>'
    columns = "".join(f'<w:gridCol w:w="{_twips(width)}"/>' for width in grid.widths)
    head = f'<w:tblPr>{style}<w:tblLayout w:type="fixed"/></w:tblPr><w:tblGrid>{columns}</w:tblGrid>'
    before, after = (_NO_TEXT.format(_twips(gap) + 1) for gap in (grid.before, grid.after))
    return f"{before}<w:tbl>{head}{''.join(rows)}</w:tbl>{after}"


def _cell(cell: Cell, width: float, is_rest: bool) -> str:
    style = f'<w:tcW w:w="{_twips(width)}" w:type="dxa"/><w:gridSpan w:val="{cell.wide}"/>'
    style += f'<w:vMerge w:val="{"continue" if is_rest else "restart"}"/>' * (cell.tall > 1)
    style += f"<w:tcBorders>{''.join(map(_border, _SIDES, cell.borders))}</w:tcBorders>{_shading(cell.fill)}"
    margins = zip(_SIDES, cell.padding[::-1] * 2, strict=True)
    style += (
        "<w:tcMar>"
        + "".join(f'<w:{side} w:w="{_twips(gap)}" w:type="dxa"/>' for side, gap in margins)
        + "</w:tcMar>"
    )
    style += f'<w:vAlign w:val="{cell.valign.replace("middle", "center")}"/>'
    content = "" if is_rest else _parts(cell.parts, width - 2 * cell.padding[0])
    return f"<w:tc><w:tcPr>{style}</w:tcPr>{content or _NO_TEXT.format(_TWIPS)}</w:tc>"


def is_a_sheet(document: Document) -> bool:
    """Whether it has tables, and nothing else but lines of text."""
    grids = [part for part, _ in document.body if isinstance(part, Grid)]
    cells = (part for grid in grids for row in grid.rows for cell in row for part in cell.parts)
    is_flat = all(
        isinstance(part, Paragraph) and document.truths[part.runs[0].truth - 1].table for part in cells
    )
    return bool(grids) and is_flat and len(document.body) < 4 * len(grids) + 2


def write_workbook(document: Document, path: Path) -> None:
    """A sheet for each table, under the lines that stand before it."""
    with Workbook(path) as book:
        waiting: list[Paragraph] = []
        for part, _ in document.body:
            if isinstance(part, Paragraph):
                waiting.append(part)
            elif isinstance(part, Grid):
                sheet = book.add_worksheet()
                sheet.fit_to_pages(1, 0)
                sheet.set_landscape() if document.paper[0] > document.paper[1] else None
                for column, width in enumerate(part.widths):
                    sheet.set_column_pixels(column, column, width * 4 / 3)
                lines = [[(0, Cell([line], unbroken=True), False)] for line in waiting]
                for row, cells in enumerate([*lines, *_placed(part)]):
                    for column, cell, _ in (placed for placed in cells if not placed[2]):
                        text, style = _sheet_cell(cell)
                        form = book.add_format(style)
                        if cell.wide * cell.tall > 1:
                            sheet.merge_range(
                                row, column, row + cell.tall - 1, column + cell.wide - 1, "", form
                            )
                        sheet.write_string(row, column, text, form)
                waiting = []


def _sheet_cell(cell: Cell) -> tuple[str, dict[str, object]]:
    lines = [part for part in cell.parts if isinstance(part, Paragraph)]
    style: dict[str, object] = {
        side: 1 for side, border in zip(_SIDES, cell.borders, strict=True) if border and border.width < 1.5
    }
    style |= {} if cell.fill is None else {"bg_color": f"#{cell.fill:06X}"}
    if lines:
        run = lines[0].runs[0]
        style |= {"font_name": run.font.family, "font_size": run.font.size, "bold": run.font.bold}
        style |= {
            "font_color": f"#{run.color:06X}",
            "align": lines[0].align,
            "indent": round(lines[0].indent / run.font.size),
        }
        style |= {
            "text_wrap": not cell.unbroken or len(lines) > 1,
            "valign": cell.valign.replace("middle", "vcenter"),
        }
    texts = (" ".join(run.text for run in (*line.runs, line.tail) if run) for line in lines)
    return "\n".join(texts), style
