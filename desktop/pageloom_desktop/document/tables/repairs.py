"""The actions that repair the selected cells, rows and columns."""

from collections.abc import Callable
from functools import partial

from PySide6.QtCore import QObject
from PySide6.QtGui import QAction
from PySide6.QtWidgets import QMenu, QWidget

from pageloom.document.assembly.regridding import lines_of
from pageloom.document.edits import grids, tables
from pageloom.document.edits.new_tables import make_text
from pageloom.document.model.edits import GridLines, page_of
from pageloom.document.model.geometry import Box
from pageloom.document.model.reading import Block
from pageloom.document.model.table import Cell, Form
from pageloom_desktop.document.session import Session
from pageloom_desktop.document.tables.grid import Grid
from pageloom_desktop.widgets.building import action, confirm, fill_menu
from pageloom_desktop.words import form_names

_MOST_NAMED = 30  # pages

Repair = Callable[[Block, list[Cell]], GridLines]


def _of_boxes(change: Callable[[GridLines, list[Box]], GridLines]) -> Repair:
    return lambda block, cells: change(lines_of(block), [cell.box for cell in cells])


class Repairs(QObject):
    def __init__(self, owner: QWidget, session: Session, grid: Grid) -> None:
        super().__init__(owner)
        self._owner, self._session, self._grid = owner, session, grid
        self.merge = self._action(
            self.tr("&Merge Cells"), _of_boxes(grids.with_merged), "Ctrl+M", icon="merge"
        )
        self.unmerge = self._action(self.tr("&Unmerge Cells"), _of_boxes(grids.with_unmerged), "Ctrl+Shift+M")
        self.split_rows = self._action(
            self.tr("Split the &Rows"),
            lambda block, cells: grids.with_rows_split(session.assembled, block, cells),
            "F9",
            icon="split_rows",
        )
        self.split_column = self._action(
            self.tr("Split the &Column"),
            lambda block, cells: grids.with_column_split(session.assembled, block, cells),
            "Shift+F9",
            icon="split_columns",
        )
        self.header = self._action(
            self.tr("&Header Rows"), _of_boxes(grids.with_header), "Ctrl+Shift+E", icon="header"
        )
        self.rows, self.columns = self._line_actions(of_rows=True), self._line_actions(of_rows=False)
        self.forms = QMenu(self.tr("The Column Hol&ds"), owner)
        self.forms.aboutToShow.connect(self._list_forms)
        self.like = action(owner, self.tr("Use These Columns in Simi&lar Tables…"), self._ask_to_copy_columns)
        self.to_text = action(owner, self.tr("Turn It into Te&xt"), self._make_text)

    def _line_actions(self, of_rows: bool) -> list[QAction]:
        """To join, insert before, insert after and delete."""
        named = (
            (self.tr("&Join the Rows"), "Ctrl+K"),
            (self.tr("Insert a Row &Above"), "Ctrl+Shift+Return"),
            (self.tr("Insert a Row &Below"), "Ctrl+Return"),
            (self.tr("Delete the Ro&ws"), "Ctrl+Backspace"),
            (self.tr("J&oin the Columns"), "Ctrl+Shift+K"),
            (self.tr("Insert a Column on the L&eft"), ""),
            (self.tr("Insert a Column on the R&ight"), ""),
            (self.tr("Delete the Colum&ns"), "Ctrl+Shift+Backspace"),
        )
        changes: list[Callable[[GridLines, list[Box]], GridLines]] = [
            lambda grid, boxes: grids.with_joined(grid, of_rows, boxes),
            lambda grid, boxes: grids.with_empty(grid, of_rows, boxes[0], after=False),
            lambda grid, boxes: grids.with_empty(grid, of_rows, boxes[-1], after=True),
            lambda grid, boxes: grids.with_deleted(grid, of_rows, boxes),
        ]
        return [
            self._action(text, _of_boxes(change), *filter(None, [key]), on_all_pages=not of_rows)
            for (text, key), change in zip(named[:4] if of_rows else named[4:], changes, strict=True)
        ]

    @property
    def menu_actions(self) -> list[QAction | None]:
        return [
            *(self.merge, self.unmerge, None),
            *(self.split_rows, *self.rows, self.header, None),
            *(self.split_column, *self.columns, self.forms.menuAction(), None),
            *(self.like, self.to_text),
        ]

    def set_enabled(self, is_enabled: bool) -> None:
        for each in filter(None, self.menu_actions):
            each.setEnabled(is_enabled)

    def _action(
        self, text: str, repair: Repair, *keys: str, icon: str = "", on_all_pages: bool = False
    ) -> QAction:
        return action(self._owner, text, partial(self._apply, repair, on_all_pages), *keys, icon=icon)

    def _in_chosen_columns(self) -> list[tables.TracedCell]:
        columns = {cell.column for cell in self._grid.chosen}
        return [cell for cell in self._grid.cells.cells.values() if cell.column in columns]

    def _apply(self, repair: Repair, on_all_pages: bool) -> None:
        """Each page's part of the table has lines of its own."""
        chosen = self._grid.chosen
        if on_all_pages:
            chosen = [cell for cell in self._in_chosen_columns() if cell.column_span == 1] or chosen
        parts: dict[str, tuple[Block, list[Cell]]] = {}
        for block, cell in (source for each in chosen for source in each.sources):
            parts.setdefault(block.id, (block, []))[1].append(cell)
        changes = [
            change
            for block, cells in parts.values()
            for change in grids.set_lines(block, repair(block, cells))
        ]
        if changes:
            self._session.apply(changes)
        else:
            self._session.trouble.emit(self.tr("That changes nothing in these cells."))

    def _list_forms(self) -> None:
        current, choices = self._grid.current, []
        for form, name in form_names().items():
            choices.append(choice := action(self.forms, name, partial(self._set_form, form)))
            choice.setCheckable(True)
            choice.setChecked(current is not None and current.form is form)
        fill_menu(self.forms, choices)

    def _set_form(self, form: Form | None) -> None:
        self._session.apply(tables.set_form(self._session.assembled, self._in_chosen_columns(), form))

    def _ask_to_copy_columns(self) -> None:
        session, block = self._session, self._session.block
        if not (block and block.table):
            return
        if not (changes := grids.copy_columns(block, grids.like_tables(session.assembled, block))):
            session.trouble.emit(self.tr("No similar table on another page has different column lines."))
            return
        pages = ", ".join(
            str(page) for page in sorted({page_of(change) or 0 for change in changes})[:_MOST_NAMED]
        )
        question = self.tr("Give %n table(s) these column lines? Pages: {}", "", len(changes)).format(pages)
        confirm(
            self._owner,
            question + "…" * (len(changes) > _MOST_NAMED),
            self.tr("Apply"),
            partial(session.apply, changes),
        )

    def _make_text(self) -> None:
        if node := self._session.node:
            assembled = self._session.assembled
            self._session.apply(
                [change for b in node.blocks for change in make_text(assembled, b.page, b.box)]
            )
