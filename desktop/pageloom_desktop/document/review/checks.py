"""What was checked and holds, such as totals that add up."""

from functools import partial

from PySide6.QtCore import Signal
from PySide6.QtWidgets import QSplitter

from pageloom.audit.arithmetic.checking import check_arithmetic
from pageloom.audit.arithmetic.figures import Check, CheckKind
from pageloom.document.model.findings import Finding
from pageloom.document.model.geometry import WHOLE_PAGE, union
from pageloom_desktop.document.pages.crop import Crop
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.session import Edition, Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import column, frame
from pageloom_desktop.widgets.plain import label
from pageloom_desktop.widgets.two_lines import Lines, TwoLineList
from pageloom_desktop.words import page_name


class ChecksPanel(QSplitter):
    counted = Signal()

    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__(childrenCollapsible=False, handleWidth=1)
        self.setObjectName("checks")
        self._session, self._is_checking = session, False
        self.list = TwoLineList(self.tr("Checks"), self._describe)
        self._title, self._crop = label(role="title"), Crop(session, images)
        self._figures = label(role="muted", wraps=True)
        self.addWidget(self.list)
        self.addWidget(
            frame(column(self._title, self._figures, self._crop, margin=18, spacing=12, grows=self._crop))
        )
        self.setSizes([340, 1020])
        self.list.moved.connect(self._show_check)

    def refresh(self) -> None:
        """In the background, and of the corrected document."""
        if not self._is_checking:
            self._is_checking, edition = True, self._session.edition
            work = partial(check_arithmetic, edition.assembled.document)
            self._session.workspace.background.run(
                self, work, partial(self._take, edition), self._session.trouble.emit
            )

    def _take(self, edition: Edition, results: tuple[list[Check], list[Finding]]) -> None:
        self._is_checking = False
        if edition is not self._session.edition:
            self.refresh()
            return
        self.list.show_items(sorted(results[0], key=lambda check: (check.page, check.box.top)))
        self.counted.emit()

    def _name(self, check: Check) -> str:
        return {
            CheckKind.SUM: self.tr("The total adds up"),
            CheckKind.PRODUCT: self.tr("Quantity times price is the amount"),
            CheckKind.BALANCE: self.tr("The balance follows from the entries"),
            CheckKind.IBAN: self.tr("The IBAN's check digits are right"),
        }[check.kind]

    def _describe(self, check: Check) -> Lines:
        result = next((figure.text for figure in check.figures if figure.box == check.box), "")
        return Lines(
            self._name(check),
            " · ".join(filter(None, (page_name(check.page), result))),
            "✓",
            theme.colors().good,
        )

    def _show_check(self) -> None:
        if (check := self.list.current) is None:
            return
        own = [figure for figure in check.figures if figure.page == check.page]
        self._title.setText(self._name(check))
        self._figures.setText("   ·   ".join(figure.text for figure in check.figures[-24:]))
        area = union([check.box, *(figure.box for figure in own)])
        self._crop.show_part(check.page, area.widened(0.5, 0.03).clipped(WHOLE_PAGE), check.box)
