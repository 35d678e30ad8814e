"""Asks what a box on a page holds, and makes that of it or has it read again."""

from dataclasses import replace
from functools import partial

from PySide6.QtCore import QObject, QPoint, Qt, Signal
from PySide6.QtWidgets import QMenu

from pageloom.document.edits.areas import snapped, with_unread_kept
from pageloom.document.edits.new_tables import make_table, make_text
from pageloom.document.model.edits import Change, Reread
from pageloom.document.model.geometry import Box
from pageloom.errors import CancelledError
from pageloom.jobs.model_host import ModelAccess
from pageloom.jobs.request import PATIENCE
from pageloom.jobs.workers import Deferred
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.pages.overlays import placed
from pageloom_desktop.document.pages.view import PagesWidget
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets.banner import Banner
from pageloom_desktop.widgets.building import action
from pageloom_desktop.words import sentence


class Boxes(QObject):
    table_made = Signal()

    def __init__(self, session: Session, images: PageImages, view: PagesWidget, banner: Banner) -> None:
        super().__init__(session)
        self._session, self._images, self._view, self._banner = session, images, view, banner

    def ask(self, page: int, box: Box) -> None:
        view = self._view
        view.spotlight(page, box)
        menu = QMenu(view)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        for text, act in (
            (self.tr("This Is a &Table"), self.make_table),
            (self.tr("This Is Te&xt"), self.make_text),
            (self.tr("This Is a &Picture"), self.make_picture),
            (self.tr("&Recognise It Again"), self.read_again),
        ):
            menu.addAction(action(menu, text, partial(act, page, box)))
        menu.setActiveAction(menu.actions()[0])
        corner = placed(box, view.sheet(view.index_of(page))).bottomLeft().toPoint()
        menu.popup(
            view.viewport().mapToGlobal(QPoint(max(corner.x(), 0), min(corner.y() + 6, view.height())))
        )

    def make_table(self, page: int, box: Box) -> None:
        if self._reshape(make_table(self._session.assembled, page, box)):
            self.table_made.emit()

    def make_text(self, page: int, box: Box) -> None:
        self._reshape(make_text(self._session.assembled, page, box))

    def make_picture(self, page: int, box: Box) -> None:
        self._start(page, box, as_picture=True)

    def read_again(self, page: int, box: Box) -> None:
        self._start(page, box, as_picture=False)

    def _reshape(self, changes: list[Change]) -> bool:
        if not changes:
            self._banner.warn(self.tr("No text has been read there. Have it recognised first."))
        elif is_made := self._session.apply(changes):
            self._session.select(self._session.block_of(changes[0]))
            return is_made
        return False

    def _start(self, number: int, box: Box, as_picture: bool) -> None:
        box = snapped(self._session.assembled, number, box)
        self._view.spotlight(number, box)
        workspace, page = self._session.workspace, self._view.pages[self._view.index_of(number)]
        models = replace(workspace.preferences.models, structure="rules", summaries="extractive")
        work = partial(
            Deferred("pageloom.jobs.rereading.reread"), self._images.original, page, box, as_picture, models
        )
        access = partial(ModelAccess, workspace.pool.host, models, PATIENCE)
        cancel = workspace.worker.send(
            self, work, self._apply, self._failed, patience=PATIENCE, models=access
        )
        self._banner.warn(self.tr("Reading the box again…"), self.tr("Cancel"), cancel.set, "notice")

    def _apply(self, change: Reread) -> None:
        self._banner.hide()
        if self._session.apply([with_unread_kept(self._session.assembled, change)]):
            self._session.select(change.blocks[0].id)

    def _failed(self, error: Exception) -> None:
        if isinstance(error, CancelledError):
            self._banner.hide()
        else:
            self._banner.warn(sentence(error))
