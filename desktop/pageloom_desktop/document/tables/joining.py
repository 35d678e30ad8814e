"""Whether a table goes on from the page before, with what repeated header, cut cells and columns."""

from itertools import pairwise

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QCheckBox, QComboBox, QFormLayout, QFrame, QScrollArea, QSpinBox, QWidget

from pageloom.document.edits import tables
from pageloom.document.edits.tables import TableBreak
from pageloom.document.model.table import Table
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.document.pages.crop import Crop
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.session import Session
from pageloom_desktop.document.tables.grid import column_name
from pageloom_desktop.widgets.building import STRETCH, button, column, configured, frame, row, rule
from pageloom_desktop.widgets.plain import label, shortened, tooltip

_SHOWN = 0.05  # of the height of the page before


class JoinBar(QFrame):
    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__()
        self._session, self._crop = session, configured(Crop(session, images), fixedHeight=104)
        self._at: TableBreak | None = None
        self.toggle = button("", self.join_or_split, primary=True)
        self.repeats = QCheckBox(self.tr("The header is repeated"))
        self.repeated_rows = configured(
            QSpinBox(minimum=1, prefix=self.tr("Rows: ")),
            keyboardTracking=False,
            accessibleName=self.tr("Repeated rows"),
        )
        self.cuts: list[QCheckBox] = []
        self._cut_row = row(STRETCH)
        cut_area = configured(
            QScrollArea(widgetResizable=True),
            frameShape=QScrollArea.Shape.NoFrame,
            maximumHeight=36,
            focusPolicy=Qt.FocusPolicy.NoFocus,
        )
        cut_area.setWidget(frame(self._cut_row))
        cut_title = label(self.tr("The page break splits a cell in column"), "muted")
        self.line_up = button(self.tr("Line Up the Columns…"), self._line_up)
        self._options = frame(
            row(self.repeats, self.repeated_rows, self.line_up, cut_title, cut_area, grows=cut_area)
        )
        controls = frame(row(self.toggle, self._options, margin=6, grows=self._options))
        self.setLayout(column(self._crop, controls, rule(), spacing=0))
        self.repeats.clicked.connect(self._rejoin)
        self.repeated_rows.valueChanged.connect(self._rejoin)

    def show_break(self, at: TableBreak | None) -> None:
        self._at = at
        self.setVisible(at is not None)
        if at is None:
            return
        assert at.lower.table
        upper, join, table = at.upper.box, at.join, at.lower.table
        self._crop.show_part(at.upper.page, upper._replace(top=max(upper.top, upper.bottom - _SHOWN)))
        self.toggle.setText(self.tr("Split") if join else self.tr("Join"))
        repeated = join.repeated_rows if join else 0
        self._options.setEnabled(join is not None)
        self.repeats.setChecked(repeated > 0)
        self.repeated_rows.blockSignals(True)
        self.repeated_rows.setMaximum(table.row_count)
        self.repeated_rows.setValue(repeated or max(self._head(at).header_rows, 1))
        self.repeated_rows.blockSignals(False)
        self.repeated_rows.setEnabled(repeated > 0)
        while len(self.cuts) < table.column_count:
            self.cuts.append(box := QCheckBox(column_name(len(self.cuts))))
            box.setAccessibleName(self.tr("The page break splits a cell in column {}").format(box.text()))
            box.clicked.connect(self._rejoin)
            self._cut_row.insertWidget(len(self.cuts) - 1, box)
        below = {cell.column: cell for cell in table.visible_in(repeated)}
        cuttable = tables.cuttable_columns(at, repeated)
        for number, box in enumerate(self.cuts):
            box.setVisible(number < table.column_count)
            box.setEnabled(number in cuttable)
            box.setChecked(join is not None and number in join.cut_columns)
            box.setToolTip(tooltip(below[number].text if number in below else ""))

    def _head(self, at: TableBreak) -> Table:
        table = self._session.assembled.node_of[at.upper.id].blocks[0].table
        assert table
        return table

    def join_or_split(self) -> None:
        if at := self._at:
            self._session.apply((tables.split if at.join else tables.join)(self._session.assembled, at))

    def _rejoin(self) -> None:
        if (at := self._at) and at.join:
            repeated = self.repeated_rows.value() * self.repeats.isChecked()
            cuts = [number for number, box in enumerate(self.cuts) if box.isChecked()]
            self._session.apply(tables.join(self._session.assembled, at, repeated, cuts, at.join.places))

    def _line_up(self) -> None:
        if self._at:
            LineUpDialog(self, self._session, self._at, self._head(self._at)).open()


def _sample(table: Table, number: int, first_row: int = 0) -> str:
    texts = [
        cell.text for cell in table.cells if cell.column == number and cell.row >= first_row and cell.spans
    ]
    return f"{column_name(number)}: {shortened(' · '.join(texts[:2]), 50)}"


class LineUpDialog(Dialog):
    def __init__(self, parent: QWidget, session: Session, at: TableBreak, head: Table) -> None:
        super().__init__(parent)
        assert at.lower.table and at.join
        self.entitle(self.tr("Line Up the Columns"), self.tr("Apply"))
        self._session, self._at, self._repeated = session, at, at.join.repeated_rows
        lower, form = at.lower.table, QFormLayout()
        above = [
            _sample(head, number)
            for number in range(head.column_count + max(lower.column_count - head.column_count, 1))
        ]
        self.choices: list[QComboBox] = []
        for number, place in enumerate(tables.places_of(session.assembled, at)):
            self.choices.append(choice := configured(QComboBox(), accessibleName=column_name(number)))
            choice.addItems(above)
            choice.setCurrentIndex(min(place, len(above) - 1))
            form.addRow(label(_sample(lower, number, self._repeated)), choice)
        listing = configured(
            QScrollArea(widgetResizable=True), frameShape=QScrollArea.Shape.NoFrame, minimumWidth=620
        )
        listing.setWidget(frame(form))
        hint = self.tr("For each column of page {}, choose the column that it continues.").format(
            at.lower.page
        )
        self.fill(label(hint, wraps=True), listing, grows=listing)

    def accept(self) -> None:
        places = [choice.currentIndex() for choice in self.choices]
        if any(a >= b for a, b in pairwise(places)):
            self.object_to(self.tr("The columns must keep their order, and no two can share one."))
        elif self._session.apply(tables.join(self._session.assembled, self._at, self._repeated, (), places)):
            super().accept()
