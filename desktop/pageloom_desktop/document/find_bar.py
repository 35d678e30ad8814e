"""Finds text in the open document, and replaces it."""

from PySide6.QtCore import QTimer, Signal
from PySide6.QtWidgets import QCheckBox, QFrame, QLineEdit

from pageloom.document.edits import replacing
from pageloom.document.edits.replacing import Match
from pageloom_desktop.document.panel import WhenVisible
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets.building import (
    STRETCH,
    action,
    button,
    column,
    configured,
    row,
    rule,
    toolbar,
    within,
)
from pageloom_desktop.widgets.plain import label

_TYPING = 150  # milliseconds after the last key


class FindBar(QFrame):
    found = Signal(int, object)  # the page and the box of a match
    closed = Signal()

    def __init__(self, session: Session) -> None:
        super().__init__()
        self._session, self._index = session, 0
        self.matches: list[Match] = []
        self.wanted, self.replacement = (
            configured(QLineEdit(placeholderText=name), accessibleName=name, fixedWidth=220)
            for name in (self.tr("Find"), self.tr("Replace with"))
        )
        self.case, self.whole = QCheckBox(self.tr("Match case")), QCheckBox(self.tr("Whole words"))
        self.count = label(role="muted")
        self.next = action(self, self.tr("Find the Ne&xt"), lambda: self._step(1), "F3", icon="down")
        self.previous = action(
            self, self.tr("Find the Pre&vious"), lambda: self._step(-1), "Shift+F3", icon="up"
        )
        close = action(self, self.tr("Close"), self._close, "Esc", icon="cancel")
        self._replace, self._replace_all = (
            button(self.tr("Replace"), self.replace),
            button(self.tr("Replace All"), self.replace_all),
        )
        finding = self.wanted, toolbar(self.previous, self.next), self.case, self.whole
        parts = row(
            *finding,
            self.replacement,
            self._replace,
            self._replace_all,
            self.count,
            STRETCH,
            toolbar(close),
            margin=6,
        )
        self.setLayout(column(parts, rule(), spacing=0))
        within(
            self,
            close,
            action(self, "", self.replace_all, "Ctrl+Alt+Return"),
            action(self, "", self.previous.trigger, "Shift+Return"),
        )
        self._typing = QTimer(self, singleShot=True, interval=_TYPING)
        self._typing.timeout.connect(self._search_anew)
        self.wanted.textChanged.connect(lambda: self._typing.start())
        self.wanted.returnPressed.connect(self.next.trigger)
        self.replacement.returnPressed.connect(self.replace)
        for option in (self.case, self.whole):
            option.clicked.connect(self._search_anew)
        self.hide()
        WhenVisible(self, session, self._search)

    def open(self, to_replace: bool = False) -> None:
        self.show()
        field = self.replacement if to_replace and self.wanted.text() else self.wanted
        field.setFocus()
        field.selectAll()

    def _close(self) -> None:
        self.hide()
        self.closed.emit()

    def _search(self) -> None:
        self._typing.stop()
        pattern = replacing.pattern_for(self.wanted.text(), self.case.isChecked(), self.whole.isChecked())
        self.matches = replacing.find(self._session.assembled, pattern) if pattern else []
        self._index = min(self._index, max(len(self.matches) - 1, 0))
        self._show_count()

    def _search_anew(self) -> None:
        """From the page that is selected."""
        self._search()
        page = self._session.block.page if self._session.block else 0
        self._index = next((n for n, match in enumerate(self.matches) if match[0].block.page >= page), 0)
        self._show_match()

    def _show_count(self) -> None:
        position = self.tr("{} of {}").format(self._index + 1, len(self.matches))
        self.count.setText(position if self.matches else self.tr("Not found") * bool(self.wanted.text()))

    def _show_match(self) -> None:
        self._show_count()
        if self.matches:
            first = self.matches[self._index][0]
            self._session.select(first.block.id)
            self.found.emit(first.block.page, replacing.place_of(self._session.assembled, first))

    def _step(self, step: int) -> None:
        if self.isHidden():
            self.open()
        if self._typing.isActive():
            self._search_anew()
        elif self.matches:
            self._index = (self._index + step) % len(self.matches)
            self._show_match()

    def replace(self) -> None:
        """The match on show, and goes on to the next."""
        if self._typing.isActive():
            self._search_anew()
        elif self.matches:
            index, later = self._index, len(self.matches) - self._index - 1
            self._session.apply(
                replacing.replace(self._session.assembled, [self.matches[index]], self.replacement.text())
            )
            self._index = (len(self.matches) - later) % max(len(self.matches), 1)
            self._show_match()

    def replace_all(self) -> None:
        self._search()
        count = len(self.matches)
        if self._session.apply(
            replacing.replace(self._session.assembled, self.matches, self.replacement.text())
        ):
            self.count.setText(self.tr("%n replaced", "", count))
