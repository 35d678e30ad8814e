"""The dialog for typing a block's text or formula, under a picture of the print."""

from PySide6.QtGui import (
    QKeySequence,
    QPainter,
    QPaintEvent,
    QShortcut,
    QTextCursor,
)
from PySide6.QtWidgets import QDialogButtonBox, QWidget

from pageloom.document.assembly.correcting import is_running_text
from pageloom.document.assembly.retyping import retyped
from pageloom.document.edits import blocks, emphasis
from pageloom.document.model.edits import Change
from pageloom.document.model.findings import Finding
from pageloom.document.model.reading import Block, Kind
from pageloom.document.model.text import closed_up, plain
from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.document.pages.crop import Crop
from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.preview.typesetting import SealedDocument, Typesetter
from pageloom_desktop.document.session import Session
from pageloom_desktop.document.styled_text import StyledText
from pageloom_desktop.widgets.building import button, configured, toolbar, within
from pageloom_desktop.widgets.plain import label


class _FormulaView(QWidget):
    def __init__(self) -> None:
        super().__init__(minimumHeight=80)
        self._latex = ""

    def show_formula(self, latex: str) -> None:
        self._latex = latex
        self.update()

    def paintEvent(self, event: QPaintEvent) -> None:
        document = SealedDocument(
            Typesetter(self.font(), self.width()).formula(self._latex), {}, self.font(), self.width()
        )
        with QPainter(self) as painter:
            painter.translate(0, max(self.height() - document.size().height(), 0) / 2)
            document.paint(painter)


class TextDialog(Dialog):
    def __init__(
        self,
        parent: QWidget,
        session: Session,
        images: PageImages,
        block: Block,
        finding: Finding | None = None,
    ) -> None:
        """Saving settles the `finding`."""
        is_formula = block.kind is Kind.FORMULA
        super().__init__(parent)
        self.entitle(self.tr("Edit the Formula") if is_formula else self.tr("Edit the Text"), self.tr("Save"))
        self._session, assembled = session, session.assembled
        # The anchors must be those of this reading, even if another arrives meanwhile.
        self._assembled, self._block, self._settled = (
            assembled,
            block,
            blocks.settle(assembled, finding) if finding else [],
        )
        self._shown = blocks.text_of(assembled, block)
        crop, formula = Crop(session, images), _FormulaView()
        crop.show_part(block.page, block.box)
        self._spans = closed_up(block.spans, assembled.editable.word_breaks)
        self.editor = configured(StyledText(self._spans), accessibleName=self.windowTitle())
        self._is_styled = is_running_text(block) and not is_formula
        styles = [each for each in self.editor.emphases if self._is_styled]
        within(self.editor, *styles)
        self.split_button = button(self.tr("Split at the Cursor"), self._split)
        self.buttons.addButton(self.split_button, QDialogButtonBox.ButtonRole.ResetRole)
        self.split_button.setVisible(is_running_text(block) and not is_formula)
        hint = label(
            self.tr("Type LaTeX. Ctrl+Enter saves.") if is_formula else self.tr("Ctrl+Enter saves."), "muted"
        )
        self.fill(
            crop,
            *[toolbar(*styles, labelled=styles)] * self._is_styled,
            self.editor,
            *[formula] * is_formula,
            hint,
        )
        self.resize(760, 540)
        self.editor.textChanged.connect(lambda: formula.show_formula(self._text))
        formula.show_formula(self._shown)
        for keys in ("Ctrl+Return", "Ctrl+Enter"):
            QShortcut(QKeySequence(keys), self, self.accept)
        if not (finding and finding.readings and self.editor.find(finding.readings[0])):
            self.editor.moveCursor(QTextCursor.MoveOperation.End)
        self.editor.setFocus()

    @property
    def _text(self) -> str:
        return plain(self.editor.spans)

    def accept(self) -> None:
        self._finish(self._changes())

    def _changes(self) -> list[Change]:
        typed, wanted = blocks.set_text(self._assembled, self._block, self._text), self.editor.spans
        if not self._is_styled:
            return typed
        return typed + emphasis.restyle(
            self._assembled, self._block, retyped(self._spans, plain(wanted)), wanted
        )

    def _split(self) -> None:
        cursor = self.editor.textCursor()
        cursor.clearSelection()
        cursor.movePosition(QTextCursor.MoveOperation.Start, QTextCursor.MoveMode.KeepAnchor)
        if division := blocks.divide(self._assembled, self._block, self._text, len(cursor.selectedText())):
            self._finish(self._changes() + division)
        else:
            self.object_to(self.tr("Put the cursor where the second paragraph starts."))

    def _finish(self, changes: list[Change]) -> None:
        """What was typed stays on the screen unless it has been saved."""
        changes += [change for change in self._settled if change not in changes]
        if not changes or self._session.apply(changes):
            super().accept()
        else:
            self.object_to(self.tr("It could not be saved. Copy your text before you close this."))
