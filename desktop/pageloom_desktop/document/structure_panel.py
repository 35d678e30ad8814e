"""The tree, the pages and the preview side by side."""

from PySide6.QtCore import QPoint
from PySide6.QtWidgets import QAbstractScrollArea, QSplitter, QStackedWidget, QTabWidget, QWidget

from pageloom_desktop.document.corrections import Corrections
from pageloom_desktop.document.outline.alike import AlikeOffer
from pageloom_desktop.document.outline.tree import HeadingTree
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.pages.pane import PagePane
from pageloom_desktop.document.pages.thumbnails import Thumbnails
from pageloom_desktop.document.preview.view import Preview
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets.building import (
    STRETCH,
    column,
    configured,
    frame,
    placeholder,
    row,
    rule,
    toolbar,
)
from pageloom_desktop.widgets.plain import label


class StructurePanel(QSplitter):
    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__(handleWidth=1)
        self.setObjectName("structure")
        self.tree, self.offer = HeadingTree(session), AlikeOffer(session)
        self.pages, self.preview = PagePane(session, images), Preview(session)
        self.thumbnails = Thumbnails(self.pages.view, images)
        self.corrections = acts = Corrections(self, session, images, self.tree, self.offer)
        self._outline = QStackedWidget()
        self._outline.addWidget(
            placeholder("heading", self.tr("No headings yet. Select a block on the page and make it one."))
        )
        self._outline.addWidget(self.tree)
        tools = toolbar(
            acts.promote, acts.demote, "|", acts.make_heading, acts.make_plain, acts.edit, STRETCH, acts.alike
        )
        self.sidebar = configured(QTabWidget(documentMode=True), accessibleName=self.tr("Sidebar"))
        self.sidebar.tabBar().setDrawBase(False)
        self.sidebar.addTab(
            frame(column(self._outline, self.offer, rule(), tools, spacing=0, grows=self._outline)),
            self.tr("Headings"),
        )
        self.sidebar.addTab(self.thumbnails, self.tr("Pages"))
        title = frame(row(label(self.tr("Preview"), "muted"), margin=8))
        for pane in (
            self.sidebar,
            self.pages,
            frame(column(title, rule(), self.preview, spacing=0, grows=self.preview)),
        ):
            self.addWidget(pane)
        title.setFixedHeight(self.pages.bar.sizeHint().height())
        self.sidebar.tabBar().setStyleSheet(f"QTabBar::tab {{ height: {title.height() - 15}px; }}")
        self.setSizes([300, 620, 446])
        self.setStretchFactor(1, 3)
        self.setStretchFactor(2, 2)
        self.setCollapsible(1, False)
        for view in (self.tree, self.pages.view, self.preview):
            view.customContextMenuRequested.connect(
                lambda position, view=view: self._show_menu(view, position)
            )
        for view in (self.pages.view, self.preview):
            view.edit_wanted.connect(acts.edit.trigger)
        self.pages.view.scrolled.connect(self.preview.follow)
        session.changed.connect(self._show_outline)

    @property
    def panes(self) -> list[QWidget]:
        return [self.pages.view, self.preview, self.tree, self.thumbnails]

    def _show_outline(self) -> None:
        self._outline.setCurrentIndex(bool(self.tree.headings.items))

    def _show_menu(self, view: QAbstractScrollArea, position: QPoint) -> None:
        self.corrections.show_menu(view.viewport().mapToGlobal(position))
