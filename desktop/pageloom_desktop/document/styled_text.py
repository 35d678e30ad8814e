"""A field for text that can be bold, italic, underlined or struck through, and nothing else."""

from functools import partial

from PySide6.QtGui import QFont, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QTextEdit

from pageloom.document.model.edits import EMPHASES
from pageloom.document.model.text import Span, Spans, coalesce
from pageloom_desktop.widgets.building import action
from pageloom_desktop.words import emphasis_names


def _format(**styles: bool) -> QTextCharFormat:
    made = QTextCharFormat()
    if "bold" in styles:
        made.setFontWeight(QFont.Weight.Bold if styles["bold"] else QFont.Weight.Normal)
    if "italic" in styles:
        made.setFontItalic(styles["italic"])
    if "underlined" in styles:
        made.setFontUnderline(styles["underlined"])
    if "struck" in styles:
        made.setFontStrikeOut(styles["struck"])
    return made


def _span(text: str, form: QTextCharFormat) -> Span:
    return Span(
        text,
        form.fontWeight() > QFont.Weight.Normal,
        form.fontItalic(),
        struck=form.fontStrikeOut(),
        underlined=form.fontUnderline(),
    )


class StyledText(QTextEdit):
    def __init__(self, spans: Spans) -> None:
        super().__init__(acceptRichText=False, tabChangesFocus=True)
        cursor = QTextCursor(self.document())
        for span in spans:
            cursor.insertText(span.text, _format(**{style: getattr(span, style) for style in EMPHASES}))
        self.document().clearUndoRedoStacks()
        self.moveCursor(QTextCursor.MoveOperation.Start)
        self.emphases = [
            action(self, title, partial(self._toggle, style), key)
            for style, (title, key) in zip(EMPHASES, emphasis_names(), strict=True)
        ]

    def _toggle(self, style: str) -> None:
        self.mergeCurrentCharFormat(
            _format(**{style: not getattr(_span("", self.currentCharFormat()), style)})
        )

    @property
    def spans(self) -> Spans:
        """`toPlainText` would turn the document's no-break spaces into plain ones."""
        spans, block = list[Span](), self.document().begin()
        while block.isValid():
            spans += [_span("\n", block.charFormat())] * (block.blockNumber() > 0)
            fragments = block.begin()
            while not fragments.atEnd():
                own = fragments.fragment()
                spans.append(_span(own.text().replace("\u2028", "\n"), own.charFormat()))
                fragments += 1
            block = block.next()
        return coalesce(spans)
