"""Cells on the clipboard, so that a spreadsheet takes numbers as numbers and all else as text."""

from collections.abc import Mapping

from PySide6.QtCore import QMimeData
from PySide6.QtGui import QGuiApplication

from pageloom.document.model.table import Cell, Table
from pageloom.document.model.table_html import rows_html
from pageloom.document.model.text import flat_text
from pageloom.document.values.numbers import CellNumber, Slot
from pageloom.export.html_inline import escape

_PAGE = (
    '<html xmlns:x="urn:schemas-microsoft-com:office:excel"><meta charset="utf-8"><table>{}</table></html>'
)
_AS_TEXT = r""" x:str sdnum="1033;0;@" style='mso-number-format:"\@"'"""


def copy_table(table: Table, numbers: Mapping[Slot, CellNumber]) -> None:
    """Its cells may be a part of a larger table, and keep their slots in that."""
    rows, columns = (sorted({getattr(cell, side) for cell in table.cells}) for side in ("row", "column"))
    cells = {(cell.row, cell.column): cell for cell in table.cells}

    def text(cell: Cell | None) -> str:
        own = " ".join(flat_text(cell.spans).split()) if cell else ""
        is_formula = cell and own.startswith(tuple('=+-@"')) and (cell.row, cell.column) not in numbers
        return "'" + own if is_formula else own

    def kind(cell: Cell) -> str:
        """For Excel and for LibreOffice."""
        if (found := numbers.get((cell.row, cell.column))) is None:
            return _AS_TEXT
        value = found.number.value / (100 if found.amount.is_share else 1)
        return f' x:num="{value:f}" sdval="{value:f}" sdnum="1033;"'

    data = QMimeData()
    data.setText("\n".join("\t".join(text(cells.get((row, column))) for column in columns) for row in rows))
    data.setHtml(
        _PAGE.format(
            "".join(
                rows_html(filter(None, table.rows()), 0, lambda cell: escape(flat_text(cell.spans)), kind)
            )
        )
    )
    QGuiApplication.clipboard().setMimeData(data)
