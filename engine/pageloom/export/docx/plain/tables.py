"""A table as a plain grid whose columns are as wide as their text needs."""

from pageloom.document.model.printing import Alignment
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.text import CJK, is_number
from pageloom.export.docx.elements import Grid, GridCell, Paragraph, Row, RunFormat
from pageloom.export.docx.plain.text import paragraph

_CHARACTER = 0.62  # ems
_SIZES = (6, 10)  # points
_HEADER_SHADING = 0xEEF1F6


def grid_of(table: Table, width: float) -> Grid:
    needs = _needs(table)
    size = min(max(width / (_CHARACTER * sum(least for least, _ in needs)), _SIZES[0]), _SIZES[1])
    rows = [Row([], repeats=number < table.header_rows) for number in range(table.row_count)]
    for cell in sorted(table.cells, key=lambda cell: cell.column):
        shading = _HEADER_SHADING if cell.row < table.header_rows else None
        for row in range(cell.row, cell.row + cell.row_span):
            merge = None if cell.row_span == 1 else "restart" if row == cell.row else "continue"
            text = _text(cell, table, size) if row == cell.row else Paragraph("Table Text")
            rows[row].cells.append(GridCell(cell.column, [text], cell.column_span, merge, shading=shading))
    return Grid(_widths(needs, width, size), rows, right_to_left=table.is_right_to_left, style="TableGrid")


def _text(cell: Cell, table: Table, size: float) -> Paragraph:
    made = paragraph("Table Heading" if cell.row < table.header_rows else "Table Text", cell.spans)
    if cell.column and cell.row >= table.header_rows and is_number(cell.text):
        made.format = made.format._replace(alignment=Alignment.RIGHT)
    made.run = RunFormat(size=int(size) if size < _SIZES[1] else None)
    return made


def _needs(table: Table) -> list[tuple[float, float]]:
    """For each column, in characters: what keeps its words whole, and what keeps its lines whole."""
    needs = [(5.0, 5.0)] * table.column_count
    for cell in table.cells:
        words = CJK.sub("xx ", cell.text).split()
        longest = min(len(cell.text) if is_number(cell.text) else max(map(len, words), default=0), 24) + 3
        length = min(len(cell.text) + len(CJK.findall(cell.text)), 60) + 3
        for column in range(cell.column, cell.column + cell.column_span):
            least, most = needs[column]
            needs[column] = max(least, longest / cell.column_span), max(most, length / cell.column_span)
    return needs


def _widths(needs: list[tuple[float, float]], width: float, size: float) -> list[float]:
    room = width / (_CHARACTER * size)
    least, most = (sum(side) for side in zip(*needs, strict=True))
    slack = min(max(room - least, 0) / max(most - least, 1), 1)
    shares = [low + slack * (high - low) for low, high in needs]
    return [width * share / max(sum(shares), min(room, 1.3 * sum(shares))) for share in shares]
