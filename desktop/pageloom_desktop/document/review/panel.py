"""Steps through the findings, with the print beside the readings."""

from decimal import Decimal
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import QAbstractButton, QMenu, QSizePolicy, QSplitter, QStackedWidget, QWidget
from rapidfuzz.distance import Levenshtein

from pageloom.document.edits import blocks, review
from pageloom.document.model.edits import Change, SetDecimalMark
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import WHOLE_PAGE, Box
from pageloom.export.html_inline import escape
from pageloom_desktop.document.pages.crop import Crop
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.panel import WhenVisible
from pageloom_desktop.document.preview.typesetting import Markup, SealedDocument
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import (
    STRETCH,
    action,
    button,
    column,
    configured,
    frame,
    placeholder,
    row,
    within,
)
from pageloom_desktop.widgets.plain import label, menu_text, shortened
from pageloom_desktop.widgets.two_lines import Lines, TwoLineList, paint_tag
from pageloom_desktop.words import decimal_mark_names, finding_name, page_name, sentence, translated


class AnswerButton(QAbstractButton):
    """A reading to accept, with its key."""

    def __init__(self, key: str) -> None:
        super().__init__()
        self._key, self._title, self.reading = key, "", ""
        self._markup = ""
        self.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Fixed)
        self.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self.setFocusPolicy(Qt.FocusPolicy.TabFocus)

    def offer(self, title: str, reading: str, other: str) -> None:
        """Where it differs from the `other` is marked."""
        self._title, self.reading = title, reading
        mark = f'<span style="background: {theme.colors().warning_fill}; color: {theme.colors().warning}">'
        shown = shortened(reading, 320)
        self._markup = "".join(
            escape(text) if step.tag == "equal" else f"{mark}{escape(text)}</span>"
            for step in Levenshtein.opcodes(shown, shortened(other, 320) or shown)
            if (text := shown[step.src_start : step.src_end])
        )
        self.setAccessibleName(f"{title}: {reading}")
        self.setVisible(bool(title))
        self.update()

    def sizeHint(self) -> QSize:
        return QSize(200, 6 * self.fontMetrics().height() + 24)

    def paintEvent(self, event: QPaintEvent) -> None:
        colors, area = theme.colors(), self.rect().adjusted(14, 12, -14, -10)
        with QPainter(self) as painter:
            painter.setRenderHint(QPainter.RenderHint.Antialiasing)
            painter.setPen(QColor(colors.accent if self.hasFocus() or self.underMouse() else colors.line))
            painter.setBrush(QColor(colors.surface))
            painter.drawRoundedRect(self.rect().toRectF().adjusted(0.5, 0.5, -0.5, -0.5), 8, 8)
            top = QRect(area.topLeft(), QSize(area.width(), self.fontMetrics().height()))
            top.adjust(paint_tag(painter, top, self._key, colors.accent, at_left=True), 0, 0, 0)
            painter.setPen(QColor(colors.muted))
            painter.drawText(top, Qt.AlignmentFlag.AlignVCenter, self._title)
            font = self.font()
            font.setPointSizeF(font.pointSizeF() * (1.6 if len(self.reading.encode()) < 70 else 1))
            painter.translate(area.left(), top.bottom() + 9)
            SealedDocument(Markup(f"<p>{self._markup}</p>", ()), {}, font, area.width()).paint(painter)


class ReviewPanel(QStackedWidget):
    edit_wanted = Signal(object)  # the finding
    page_wanted = Signal()

    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__()
        self._session = session
        self.list = TwoLineList(self.tr("Findings"), self._describe)
        self._title, self._message, self._position = (
            label(role="title"),
            label(role="muted", wraps=True),
            label(role="muted"),
        )
        self._crop, self.answers = Crop(session, images), (AnswerButton("1"), AnswerButton("2"))
        self._edit = button(self.tr("Type It Myself (E)"), self._ask_edit)
        footer = row(
            self._edit,
            button(self.tr("Show on the Page"), self.page_wanted.emit),
            STRETCH,
            button(self.tr("Previous (P)"), lambda: self.step(-1)),
            button(self.tr("Next (N)"), self.step),
        )
        detail = column(
            row(self._title, STRETCH, self._position),
            self._message,
            self._crop,
            row(*self.answers, spacing=12),
            footer,
            margin=18,
            spacing=12,
            grows=self._crop,
        )
        whole = configured(QSplitter(childrenCollapsible=False, handleWidth=1), objectName="review")
        whole.addWidget(self.list)
        whole.addWidget(frame(detail))
        whole.setSizes([340, 1020])
        self.addWidget(placeholder("check", self.tr("Nothing is left to review.")))
        self.addWidget(whole)
        self.answers[0].clicked.connect(self._keep)
        self.answers[1].clicked.connect(self._take_other)
        keys = {
            "1": self._keep,
            "2": self._take_other,
            "E": self._ask_edit,
            "N": self.step,
            "P": lambda: self.step(-1),
        }
        within(self, *(action(self, key, pressed, key) for key, pressed in keys.items()))
        self.list.moved.connect(self._show_finding)
        WhenVisible(self, session, self._refresh)

    @property
    def panes(self) -> list[QWidget]:
        return [self.list, self.answers[0]]

    def step(self, step: int = 1) -> None:
        if self.list.items:
            self.list.go_to((self.list.row + step) % len(self.list.items))

    def _refresh(self) -> None:
        findings = review.in_review_order(self._session.assembled.document.findings)
        self.setCurrentIndex(bool(findings))
        self.list.show_items(findings)

    def _describe(self, finding: Finding) -> Lines:
        detail = " · ".join(
            filter(None, (page_name(finding.page), " / ".join(map(translated, finding.readings))))
        )
        return Lines(
            finding_name(finding.kind),
            detail,
            self.tr("Number") * review.concerns_number(finding),
            theme.colors().warning,
        )

    def _show_finding(self) -> None:
        if (finding := self.list.current) is None:
            return
        assembled = self._session.assembled
        block, area = assembled.editable.blocks.get(finding.block or ""), review.area_of(assembled, finding)
        self._title.setText(finding_name(finding.kind))
        self._message.setText(sentence(finding.message))
        self._position.setText(self.tr("{} of {}").format(self.list.row + 1, len(self.list.items)))
        around = Box(area.left - 0.1, area.top - 0.03, area.right + 0.1, area.bottom + 0.03)
        self._crop.show_part(finding.page, around.clipped(WHOLE_PAGE), area)
        others = finding.readings[::-1] if review.has_other_reading(finding) else ("", "")
        for answer, (title, reading), other in zip(
            self.answers, self._answers_to(finding), others, strict=True
        ):
            answer.offer(title, reading, other)
        self._edit.setEnabled(block is not None)
        self._session.select(finding.block, self)

    def _answers_to(self, finding: Finding) -> list[tuple[str, str]]:
        if review.asks_for_decimal_mark(finding):
            titles = {name: self.tr("Decimal mark: {}").format(n) for name, n in decimal_mark_names().items()}
            return [
                (titles[name], self._meaning(finding.readings[0], size))
                for name, size in review.meanings(finding).items()
            ]
        restructures = bool(review.other_structure(self._session.assembled, finding))
        if finding.kind is FindingKind.UNCERTAIN_JOIN and restructures:
            return [
                (self.tr("Keep"), self.tr("They belong together")),
                (self.tr("Use instead"), self.tr("They are separate")),
            ]
        if review.has_other_reading(finding) or restructures:
            first, second = (translated(reading) or self.tr("(nothing)") for reading in finding.readings)
            return [(self.tr("Keep"), first), (self.tr("Use instead"), second)]
        is_of_words = finding.readings and finding.kind not in (
            FindingKind.AMOUNT_AS_TEXT,
            FindingKind.EDIT_NOT_APPLIED,
            FindingKind.STRUCTURERS_DISAGREE,
        )
        return [
            (
                self.tr("It is right") if is_of_words else self.tr("I have seen it"),
                "   ·   ".join(map(translated, finding.readings)),
            ),
            ("", ""),
        ]

    def _meaning(self, printed: str, size: Decimal) -> str:
        """Without a mark of its own, which would be as unclear."""
        if size == (whole := int(size)):
            return self.tr("{} means {}").format(printed, whole)
        return self.tr("{} is between {} and {}").format(printed, whole, whole + 1)

    def _settle(self, finding: Finding, changes: list[Change]) -> None:
        settled = blocks.settle(self._session.assembled, finding)
        self._session.apply(changes + [change for change in settled if change not in changes])

    def _keep(self) -> None:
        if (finding := self.list.current) and review.asks_for_decimal_mark(finding):
            self._session.apply([SetDecimalMark("point")])
        elif finding:
            self._settle(finding, [])

    def _take_other(self) -> None:
        if (finding := self.list.current) is None or self.answers[1].isHidden():
            return
        assembled = self._session.assembled
        if review.asks_for_decimal_mark(finding):
            self._session.apply([SetDecimalMark("comma")])
        elif not review.has_other_reading(finding):
            self._settle(finding, review.other_structure(assembled, finding))
        elif len(places := review.occurrences(assembled, finding)) == 1:
            self._settle(finding, places[0].changes)
        elif places:
            self._ask_which(finding, places)
        else:
            self._ask_edit()

    def _ask_which(self, finding: Finding, places: list[review.Occurrence]) -> None:
        menu = QMenu(self)
        menu.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        menu.addAction(self.tr("It stands in several places. Which one?")).setEnabled(False)
        for place in places[:40]:
            menu.addAction(
                action(menu, menu_text(place.context, 120), partial(self._settle, finding, place.changes))
            )
        menu.popup(self.answers[1].mapToGlobal(self.answers[1].rect().topLeft()))

    def _ask_edit(self) -> None:
        if self.list.current and self._edit.isEnabled():
            self.edit_wanted.emit(self.list.current)
