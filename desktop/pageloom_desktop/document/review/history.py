"""Every correction that was made, with those that were undone or no longer fit."""

from collections.abc import Callable

from PySide6.QtGui import QGuiApplication
from PySide6.QtWidgets import QStackedWidget, QWidget

from pageloom.document.model import edits
from pageloom.document.model.edits import Change, page_of, wording_of
from pageloom.document.model.reading import Kind
from pageloom_desktop.document.panel import WhenVisible
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import STRETCH, button, column, frame, placeholder, row, rule
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.widgets.two_lines import Lines, TwoLineList
from pageloom_desktop.words import decimal_mark_names, finding_name, form_names, kind_name, page_name


class HistoryPanel(QStackedWidget):
    def __init__(self, session: Session, show_page: Callable[[], object]) -> None:
        super().__init__()
        self._session, self._show_page = session, show_page
        self.list = TwoLineList(self.tr("Corrections"), self._describe)
        footer = row(
            label(
                self.tr(
                    "Each correction is saved as you make it, and stays when the document is read again."
                ),
                "muted",
            ),
            STRETCH,
            button(self.tr("Copy Its Text"), self._copy),
            button(self.tr("Show on the Page"), self._show),
            button(self.tr("Undo or Redo to Here"), lambda: session.go_to((self.list.current or 0) + 1)),
            margin=10,
        )
        self.addWidget(placeholder("history", self.tr("Your corrections will be listed here.")))
        self.addWidget(frame(column(self.list, rule(), footer, spacing=0)))
        self.list.activated.connect(self._show)
        WhenVisible(self, session, self._refresh)

    @property
    def panes(self) -> list[QWidget]:
        return [self.list]

    def _refresh(self) -> None:
        count = len(self._session.history.edits)
        self.setCurrentIndex(bool(count))
        self.list.show_items(range(count - 1, -1, -1))

    def _change(self, index: int) -> Change:
        """The one that stands for the edit: the first that does not fit, or else the first."""
        return (self._session.assembled.misfits.get(index) or self._session.history.edits[index].changes)[0]

    def _describe(self, index: int) -> Lines:
        session, change = self._session, self._change(index)
        count = sum(type(each) is type(change) for each in session.history.edits[index].changes)
        title = self._title(change) + f" × {count}" * (count > 1)
        detail = " · ".join(filter(None, (page_name(page_of(change)), wording_of(change))))
        if index >= session.history.position:
            return Lines(title, detail, self.tr("Undone"), is_faded=True)
        return Lines(
            title,
            detail,
            self.tr("No longer fits") * (index in session.assembled.misfits),
            theme.colors().bad,
        )

    def _title(self, change: Change) -> str:
        match change:
            case edits.SetKind(kind=Kind.HEADING):
                return self.tr("Made a heading of level {}").format(change.level or 1)
            case edits.SetKind():
                return self.tr("Kind changed to: {}").format(kind_name(change.kind))
            case edits.JoinText():
                return self.tr("Paragraphs joined") if change.joined else self.tr("Paragraphs split")
            case edits.JoinTables():
                return self.tr("Tables joined") if change.joined else self.tr("Tables split")
            case edits.Reshape():
                return self.tr("Table's lines set") if change.grid else self.tr("Turned into text")
            case edits.SetForm():
                return self.tr("The column holds: {}").format(form_names()[change.form])
            case edits.SetDecimalMark():
                return self.tr("Decimal mark: {}").format(decimal_mark_names()[change.mark])
            case edits.Settle():
                return self.tr("Reviewed: {}").format(finding_name(change.finding.kind))
        titles: dict[type, str] = {
            edits.SetText: self.tr("Text corrected"),
            edits.SetCell: self.tr("Cell corrected"),
            edits.Divide: self.tr("Paragraphs split"),
            edits.Move: self.tr("Moved in the reading order"),
            edits.MoveSections: self.tr("Section moved"),
            edits.Attach: self.tr("Caption relinked"),
            edits.SetEmphasis: self.tr("Emphasis changed"),
            edits.Reread: self.tr("Box read again"),
        }
        return titles[type(change)]

    def _copy(self) -> None:
        if self.list.current is not None:
            QGuiApplication.clipboard().setText(wording_of(self._change(self.list.current)))

    def _show(self) -> None:
        if self.list.current is not None:
            change, session = self._change(self.list.current), self._session
            on_page = session.assembled.editable.on_page.get(page_of(change) or 0, ())
            session.select(session.block_of(change) or next(iter(on_page), None))
            self._show_page()
