"""Steps through the findings, with the print beside the readings."""

from decimal import Decimal
from functools import partial

from PySide6.QtCore import QRect, QSize, Qt, Signal
from PySide6.QtGui import QColor, QPainter, QPaintEvent
from PySide6.QtWidgets import (
    QAbstractButton,
    QApplication,
    QMenu,
    QSizePolicy,
    QSplitter,
    QStackedWidget,
    QTabBar,
    QWidget,
)
from rapidfuzz.distance import Levenshtein

from pageloom.document.edits import blocks, excerpts, review
from pageloom.document.edits.review import Tool
from pageloom.document.model.edits import Change, SetDecimalMark
from pageloom.document.model.findings import Finding, FindingKind
from pageloom.document.model.geometry import WHOLE_PAGE, Box
from pageloom.document.model.reading import Block
from pageloom.export.html_inline import escape
from pageloom_desktop.document.pages.crop import Crop
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.panel import WhenVisible
from pageloom_desktop.document.preview.typesetting import Markup, SealedDocument
from pageloom_desktop.document.review.checks import ChecksPanel
from pageloom_desktop.document.review.excerpts import Excerpts, marked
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
    rule,
    within,
)
from pageloom_desktop.widgets.plain import label, menu_text, shortened
from pageloom_desktop.widgets.two_lines import Lines, TwoLineList, paint_tag
from pageloom_desktop.words import decimal_mark_names, finding_name, page_name, sentence, translated

_PART = 0.12  # of a page's height, on either side of a join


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
        shown = shortened(reading, 320)
        self._markup = "".join(
            escape(text) if step.tag == "equal" else marked(text)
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


class ReviewPanel(QWidget):
    edit_wanted = Signal(object)  # the finding
    page_wanted = Signal()
    tool_wanted = Signal(object, int, object)  # which, and the page and the box to use it on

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
        self._upper_crop, self.excerpts = Crop(session, images), Excerpts()
        self.tool = button("", self._ask_tool, primary=True)
        self._edit = button(self.tr("Type It Myself (E)"), self._ask_edit)
        footer = row(
            self.tool,
            self._edit,
            button(self.tr("Show on the Page"), self.page_wanted.emit),
            STRETCH,
            button(self.tr("Previous (P)"), lambda: self.step(-1)),
            button(self.tr("Next (N)"), self.step),
        )
        crops = row(self._upper_crop, self._crop, spacing=2)
        detail = column(
            row(self._title, STRETCH, self._position),
            self._message,
            crops,
            self.excerpts,
            row(*self.answers, spacing=12),
            footer,
            margin=18,
            spacing=12,
            grows=crops,
        )
        whole = configured(QSplitter(childrenCollapsible=False, handleWidth=1), objectName="review")
        whole.addWidget(self.list)
        whole.addWidget(frame(detail))
        whole.setSizes([340, 1020])
        self.checks, self._pages = ChecksPanel(session, images), QStackedWidget()
        for page in (placeholder("check", self.tr("Nothing is left to review.")), whole, self.checks):
            self._pages.addWidget(page)
        self.kinds = configured(QTabBar(drawBase=False, expanding=False), accessibleName=self.tr("Lists"))
        self.kinds.addTab("")
        self.kinds.addTab("")
        self.setLayout(column(row(self.kinds, STRETCH), rule(), self._pages, spacing=0, grows=self._pages))
        self.kinds.currentChanged.connect(self._show_kind)
        self.checks.counted.connect(self._show_kind)
        self.answers[0].clicked.connect(self._keep)
        self.answers[1].clicked.connect(self._take_other)
        keys = {
            "1": self._keep,
            "2": self._take_other,
            "E": self._ask_edit,
            "T": self._ask_tool,
            "N": self.step,
            "P": lambda: self.step(-1),
        }
        within(
            self, action(self, "C", lambda: self.kinds.setCurrentIndex(1 - self.kinds.currentIndex()), "C")
        )
        within(whole, *(action(self, key, pressed, key) for key, pressed in keys.items()))
        self.list.moved.connect(self._show_finding)
        WhenVisible(self, session, self._refresh)

    @property
    def panes(self) -> list[QWidget]:
        return [self.list, self.answers[0], self.checks.list, self.kinds]

    def step(self, step: int = 1) -> None:
        self.kinds.setCurrentIndex(0)
        if self.list.items:
            self.list.go_to((self.list.row + step) % len(self.list.items))

    def _refresh(self) -> None:
        findings = review.in_review_order(self._session.assembled.document.findings)
        self.list.show_items(findings)
        self.checks.refresh()
        self._show_kind()

    def _show_kind(self) -> None:
        had_focus, holding = (
            self.isAncestorOf(QApplication.focusWidget() or self.window()),
            len(self.checks.list.items),
        )
        self.kinds.setTabText(0, self.tr("To look at ({})").format(len(self.list.items)))
        self.kinds.setTabText(1, self.tr("Checked and right ({})").format(holding))
        self.kinds.setTabEnabled(1, bool(holding))
        index = 2 if self.kinds.currentIndex() else int(bool(self.list.items))
        if index != self._pages.currentIndex():
            self._pages.setCurrentIndex(index)
            if had_focus:
                (self.kinds, self.list, self.checks.list)[index].setFocus()

    def _describe(self, finding: Finding) -> Lines:
        detail = " · ".join(
            filter(
                None,
                (
                    page_name(finding.page),
                    " / ".join(map(translated, finding.readings)) or sentence(finding.message),
                ),
            )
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
        self._show_parts(excerpts.joined_parts(assembled, finding))
        self.excerpts.show_excerpts(excerpts.excerpts(assembled, finding))
        tool = self._tool_names().get(review.tool_for(assembled, finding)[0], "")
        self.tool.setText(tool)
        self.tool.setVisible(bool(tool))
        others = finding.readings[::-1] if review.has_other_reading(finding) else ("", "")
        for answer, (title, reading), other in zip(
            self.answers, self._answers_to(finding), others, strict=True
        ):
            answer.offer(title, reading, other)
        self._edit.setEnabled(block is not None)
        self._session.select(finding.block, self)

    def _show_parts(self, parts: tuple[Block, Block] | None) -> None:
        self._upper_crop.setVisible(parts is not None)
        if parts:
            upper, lower = (block.box for block in parts)
            self._upper_crop.show_part(
                parts[0].page, upper._replace(top=max(upper.top, upper.bottom - _PART))
            )
            self._crop.show_part(parts[1].page, lower._replace(bottom=min(lower.bottom, lower.top + _PART)))

    def _tool_names(self) -> dict[Tool, str]:
        return {
            Tool.REPAIR_TABLE: self.tr("Repair the Table (T)"),
            Tool.MAKE_TABLE: self.tr("Make It a Table (T)"),
            Tool.READ_AGAIN: self.tr("Read It Again (T)"),
            Tool.RESTORE: self.tr("Restore It (T)"),
        }

    def _ask_tool(self) -> None:
        if (finding := self.list.current) is None:
            return
        assembled = self._session.assembled
        tool, area = review.tool_for(assembled, finding)
        if tool is Tool.RESTORE:
            self._settle(finding, blocks.restore(assembled, assembled.node_of[finding.block or ""]))
        else:
            self._session.select(finding.block, self)
            self.tool_wanted.emit(tool, finding.page or 0, area)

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
        menu.addAction(self.tr("It appears in several places. Which one?")).setEnabled(False)
        for place in places[:40]:
            menu.addAction(
                action(menu, menu_text(place.context, 120), partial(self._settle, finding, place.changes))
            )
        menu.popup(self.answers[1].mapToGlobal(self.answers[1].rect().topLeft()))

    def _ask_edit(self) -> None:
        if self.list.current and self._edit.isEnabled():
            self.edit_wanted.emit(self.list.current)
