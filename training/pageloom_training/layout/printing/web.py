"""A document as one page of HTML, for Chromium to print."""

from collections.abc import Iterable
from html import escape

from latex2mathml.converter import convert

from pageloom_training.layout.documents.parts import (
    MATHS,
    Border,
    Cell,
    Document,
    Drawing,
    Grid,
    Paragraph,
    Part,
    Run,
)

_STYLE = """
body { margin: 0; print-color-adjust: exact; font-variant-ligatures: none }
section { position: relative; overflow: hidden; break-after: page; contain: strict }
section > div { position: absolute }
p { margin: 0; orphans: 1; widows: 1 }
td { box-sizing: border-box; overflow-wrap: break-word }
tr { break-inside: avoid }
math { font-family: inherit }
sup { line-height: 0; font-size: 70% }
"""


def pages_html(documents: Iterable[Document]) -> str:
    return f"<!DOCTYPE html><meta charset=utf-8><style>{_STYLE}</style>" + "".join(map(_page, documents))


def _page(document: Document) -> str:
    """What does not fit runs on into columns beside the page, where it is cut off."""
    (wide, high), (side, end), width = document.paper, document.margins, document.width
    place = f"left:{side}pt;width:{width}pt"
    body = "".join(
        f"<div style='column-span:all'>{_part(part)}</div>" if runs_across else _part(part)
        for part, runs_across in document.body
    )
    shift = -(width + document.gutter) * document.starts_overleaf
    columns = f"columns:{document.columns};column-gap:{document.gutter}pt;column-fill:auto;height:100%"
    columns += f";position:relative;left:{shift}pt" + ";column-rule:.5pt solid" * document.has_column_rule
    rule = "<div style='width:30%;border-top:.5pt solid;margin:6pt 0 3pt'></div>" * (
        len(document.truths) % 4 > 0
    )
    notes = f"<div style='padding-top:8pt'>{rule}{_parts(document.notes)}</div>" if document.notes else ""
    return (
        f"<section style='width:{wide}pt;height:{high - 1}pt;{document.ground}'>"
        f"<div style='{place};bottom:{high - 0.75 * end}pt'>{_parts(document.header)}</div>"
        f"<div style='{place};top:{end}pt;bottom:{end}pt;display:flex;flex-direction:column'>"
        f"<div style='flex:1;min-height:0;overflow:clip;overflow-clip-margin:2pt'>"
        f"<div style='{columns}'>{body}</div></div>{notes}</div>"
        f"<div style='{place};top:{high - 0.78 * end}pt'>{_parts(document.footer)}</div></section>"
    )


def _parts(parts: list[Part]) -> str:
    return "".join(map(_part, parts))


def _part(part: Part) -> str:
    return (
        part.html
        if isinstance(part, Drawing)
        else _grid(part)
        if isinstance(part, Grid)
        else _paragraph(part)
    )


def _font(run: Run) -> str:
    font = run.font
    return (
        f"font:{'italic ' * font.italic}{'bold ' * font.bold}{font.size}pt/var(--leading) "
        f"&quot;{font.family}&quot;;"
        f"color:#{run.color:06x}{';text-decoration:underline' * font.underlined}"
    )


def _run(run: Run, style: str = "") -> str:
    text = f"<sup>{escape(run.text)}</sup>" if run.font.raised else escape(run.text).replace("\n", "<br>")
    text = f" {convert(run.text)} " if run.font.family == MATHS else text
    return f"<span style='{_font(run)};{style}'>{text}</span>"


def _border(border: Border | None) -> str:
    return f"{border.width}pt {border.style} #{border.color:06x}" if border else "none"


def _paragraph(part: Paragraph) -> str:
    text = "".join(map(_run, part.runs))
    if part.marker:
        text = _run(part.marker, f"display:inline-block;text-indent:0;min-width:{abs(part.first)}pt") + text
    style = f"--leading:{part.leading:.2f};font:{part.runs[0].font.size}pt/0 serif;text-align:{part.align};"
    style += f"margin:{part.before}pt 0 {part.after}pt {part.indent}pt;text-indent:{part.first}pt;"
    style += f"background:#{part.fill:06x};" if part.fill is not None else ""
    style += f"border-bottom:{_border(part.rule)};" if part.rule else ""
    if part.tail:
        dots = Run(part.leader * 200, part.tail.font, part.tail.truth)
        leader = _run(dots, "flex:1 0 6pt;width:0;overflow:hidden;white-space:nowrap;text-indent:0")
        text = f"<span>{text}</span>{leader}{_run(part.tail, 'white-space:nowrap;text-indent:0')}"
        style += "display:flex;align-items:last baseline"
    return f"<p style='{style}'>{text}</p>"


def _cell(cell: Cell) -> str:
    sides = zip(("top", "right", "bottom", "left"), cell.borders, strict=True)
    style = "".join(f"border-{side}:{_border(border)};" for side, border in sides if border)
    style += f"padding:{cell.padding[1]}pt {cell.padding[0]}pt;"
    style += f"vertical-align:{cell.valign};height:{cell.height}pt;"
    style += f"background:#{cell.fill:06x};" if cell.fill is not None else ""
    content = _parts(cell.parts)
    if cell.turned:
        content = f"<div style='writing-mode:sideways-lr;max-height:70pt;margin:auto'>{content}</div>"
    style += "white-space:nowrap" * cell.unbroken
    return f"<td colspan={cell.wide} rowspan={cell.tall} style='{style}'>{content}"


def _grid(grid: Grid) -> str:
    rows = ["<tr>" + "".join(map(_cell, row)) for row in grid.rows]
    style = (
        f"margin:{grid.before}pt 0 {grid.after}pt {grid.indent}pt;width:{sum(grid.widths)}pt;{grid.ground};"
    )
    style += (
        f"border-spacing:{grid.spacing}pt {min(grid.spacing, 2)}pt;"
        if grid.spacing
        else "border-collapse:collapse;"
    )
    shares = (100 * width / sum(grid.widths) for width in grid.widths)
    columns = "".join(f"<col style='width:{share:.2f}%'>" for share in shares) * grid.is_fixed
    head, body = "".join(rows[: grid.header_rows]), "".join(rows[grid.header_rows :])
    style += "table-layout:fixed" * grid.is_fixed
    return f"<table style='{style}'>{columns}<thead>{head}<tbody>{body}</table>"
