"""Every table: its lines on the page, the repairs, and the grid that results."""

from PySide6.QtCore import QLocale, QPoint, Qt
from PySide6.QtGui import QHideEvent, QShowEvent
from PySide6.QtWidgets import QMenu, QSplitter, QStackedWidget, QToolButton, QWidget

from pageloom.document.assembly.flow import caption_of
from pageloom.document.edits import tables
from pageloom.document.edits.tables import TableBreak
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.table import Table
from pageloom.document.values.tables import may_be_amount
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.panel import WhenVisible
from pageloom_desktop.document.session import Session
from pageloom_desktop.document.tables.grid import Grid
from pageloom_desktop.document.tables.joining import JoinBar
from pageloom_desktop.document.tables.lines import LinesView
from pageloom_desktop.document.tables.repairs import Repairs
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import (
    STRETCH,
    action,
    column,
    configured,
    fill_menu,
    frame,
    placeholder,
    row,
    rule,
    toolbar,
    within,
)
from pageloom_desktop.widgets.plain import ElidedLabel, label
from pageloom_desktop.widgets.two_lines import Lines, TwoLineList
from pageloom_desktop.words import page_name


class TablesPanel(QStackedWidget):
    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__()
        self._session = session
        self._breaks: dict[str, TableBreak] = {}  # by the table below
        self._in_grid: tuple[Block, ...] = ()
        self._is_updating = False
        self.list = TwoLineList(self.tr("Tables"), self._describe)
        self.joining, self.lines, self.grid = (
            JoinBar(session, images),
            LinesView(session, images),
            Grid(session),
        )
        self.repairs, self.sum = Repairs(self, session, self.grid), label()
        whole = configured(QSplitter(childrenCollapsible=False, handleWidth=1), objectName="tables")
        whole.addWidget(self.list)
        whole.addWidget(self._make_halves())
        whole.setSizes([250, 1110])
        empty = self.tr("No table was found. To make one, draw a box on the page or select its text there.")
        self.addWidget(placeholder("table", empty))
        self.addWidget(whole)
        self.list.moved.connect(self._show_table)
        self.list.activated.connect(lambda: self.grid.setFocus())
        self.lines.picked.connect(lambda place, extends: self.go_to(place, extends))
        self.grid.selectionModel().selectionChanged.connect(self._follow_cells)
        self.grid.setContextMenuPolicy(Qt.ContextMenuPolicy.CustomContextMenu)
        self.grid.customContextMenuRequested.connect(self._show_menu)
        within(self.list, action(self, self.tr("Join or Split"), self.joining.join_or_split, "Space"))
        session.cells = self._chosen
        session.selected.connect(self._follow_selection)
        self.repairs.set_enabled(False)
        WhenVisible(self, session, self._refresh)

    def _make_halves(self) -> QSplitter:
        repairs, self._menu = self.repairs, QMenu(self)
        fill_menu(self._menu, repairs.menu_actions)
        more = configured(
            QToolButton(),
            text=self.tr("More"),
            popupMode=QToolButton.ToolButtonPopupMode.InstantPopup,
            menu=self._menu,
        )
        often = [
            repairs.split_rows,
            repairs.rows[0],
            repairs.split_column,
            repairs.columns[0],
            repairs.merge,
            repairs.header,
        ]
        hint = ElidedLabel(role="muted")
        hint.setText(
            self.tr("Drag a line to move it, click a ruler to add one, and double-click a line to remove it.")
        )
        halves = configured(
            QSplitter(Qt.Orientation.Vertical, childrenCollapsible=False, handleWidth=1),
            objectName="tables_halves",
        )
        halves.addWidget(frame(column(self.joining, self.lines, spacing=0, grows=self.lines)))
        status = row(hint, self.sum, margin=6, grows=hint)
        tools = toolbar(*often, more, STRETCH, labelled=often)
        halves.addWidget(frame(column(tools, rule(), self.grid, rule(), status, spacing=0, grows=self.grid)))
        halves.setSizes([380, 290])
        return halves

    @property
    def panes(self) -> list[QWidget]:
        return [self.list, self.joining.toggle, self.lines, self.grid]

    def showEvent(self, event: QShowEvent) -> None:
        self._follow_selection(None)
        self.repairs.set_enabled(bool(self.list.items))
        self._show_table()

    def hideEvent(self, event: QHideEvent) -> None:
        self.repairs.set_enabled(False)

    def go_to(self, place: Box, extends: bool = False) -> None:
        """The cell that is printed there in the table on show."""
        if block := self.list.current:
            self.grid.go_to(block.page, place, extends)

    def _chosen(self) -> Table | None:
        cells = self.grid.chosen if self.isVisible() and not self.list.hasFocus() else []
        return Table(tuple(cells)) if cells else None

    def _refresh(self) -> None:
        assembled, shown = self._session.assembled, self.list.current
        parts = tables.table_parts(assembled)
        self._breaks = {at.lower.id: at for at in tables.table_breaks(assembled)}
        self.setCurrentIndex(bool(parts))
        self.repairs.set_enabled(bool(parts))
        names = [block.id for block in parts]
        wanted = [block.id for block in (self._session.block, shown) if block and block.id in names]
        self.list.show_items(parts, names.index(wanted[0]) if wanted else None)

    def _follow_selection(self, by: object) -> None:
        block = self._session.block
        if by is not self and block and block.kind is Kind.TABLE and self.isVisible():
            self.list.go_to(
                next((n for n, part in enumerate(self.list.items) if part.id == block.id), self.list.row)
            )

    def _describe(self, block: Block) -> Lines:
        assert block.table
        node, colors = self._session.assembled.node_of[block.id], theme.colors()
        title = f"{page_name(block.page)} · {block.table.row_count} × {block.table.column_count}"
        first_cells = " · ".join(cell.text for cell in block.table.cells[:6] if cell.spans)
        at = self._breaks.get(block.id)
        state = (
            ("", "")
            if not at
            else (self.tr("Joined"), colors.good)
            if at.join
            else (self.tr("Apart"), colors.muted)
        )
        return Lines(title, caption_of(node) or first_cells, *state)

    def _show_table(self) -> None:
        if (block := self.list.current) is None or self._is_updating:
            return
        self._is_updating, blocks = True, self._session.assembled.node_of[block.id].blocks
        self.joining.show_break(self._breaks.get(block.id))
        self.lines.show_table(block)
        if blocks is not self._in_grid:
            is_other = not self._in_grid or blocks[0].id != self._in_grid[0].id
            self._in_grid = blocks
            if is_other:
                self.grid.selectionModel().clear()
            self.grid.show_blocks(blocks)
        if not any(part.id == block.id for cell in self.grid.chosen for part, _ in cell.sources):
            self.grid.go_to(block.page, Box(-1, -1, -1, -1))
        if self._session.blocks != [block]:
            self._session.select(block.id, self)
        self._is_updating = False
        self._follow_cells()

    def _follow_cells(self) -> None:
        if self._is_updating or (block := self.list.current) is None:
            return
        sources = [source for cell in self.grid.chosen for source in cell.sources]
        if sources and all(part.id != block.id for part, _ in sources):
            self._session.select(sources[0][0].id)
            return
        self.lines.mark([cell.box for part, cell in sources if part.id == block.id])
        self._show_sum(block)

    def _show_sum(self, block: Block) -> None:
        cells = self.grid.chosen
        known = self._session.numbers_in(self._session.assembled.node_of[block.id]) if cells[1:] else {}
        numbers = [found.number for cell in cells if (found := known.get((cell.row, cell.column)))]
        parts = []
        if numbers:
            total, decimals = (
                sum(number.value for number in numbers),
                max(number.decimals for number in numbers),
            )
            parts += [self.tr("Sum: {}").format(QLocale().toString(float(total), "f", decimals))]
            parts += [self.tr("Numbers: {}").format(len(numbers))]
            if skipped := sum(may_be_amount(cell) and (cell.row, cell.column) not in known for cell in cells):
                parts += [self.tr("Not counted: {}").format(skipped)]
        self.sum.setText("    ".join(parts))

    def _show_menu(self, position: QPoint) -> None:
        self._menu.popup(self.grid.viewport().mapToGlobal(position))
