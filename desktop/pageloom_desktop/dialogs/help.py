"""The getting-started page, which ships with the program and needs neither a network nor a browser."""

import re

from markdown_it import MarkdownIt
from PySide6.QtCore import Qt, QUrl
from PySide6.QtGui import QImage, QPainter, QPen, QResizeEvent, QTextCursor, QTextDocument
from PySide6.QtWidgets import QListWidget, QTextBrowser, QWidget

from pageloom_desktop.dialogs.base import Dialog
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import configured, row
from pageloom_resources import HELP

_MARGIN, _CONTENTS_WIDTH = 20, 210  # pixels
_PICTURE_DENSITY = 1.6  # of its pixels to one of the page: smaller than life, so that nobody clicks on it
_SECTION_LEVEL = 2
_STYLE = """
h2 {{ margin-top: 28px; }} h3 {{ margin-top: 18px; }} li {{ margin-bottom: 4px; }}
table {{ border-collapse: collapse; margin-top: 10px; }} th {{ text-align: left; color: {muted}; }}
td, th {{ padding: 5px 8px; border-bottom: 1px solid {line}; }}
"""


class HelpDialog(Dialog):
    """It stays open beside the window, so that its steps can be followed."""

    def __init__(self, parent: QWidget, language: str) -> None:
        super().__init__(parent, lasting=True)
        self.setWindowFlags(Qt.WindowType.Window)  # which can be minimised
        self.entitle(self.tr("Getting Started"))
        self.page = configured(_Page(language), accessibleName=self.windowTitle())
        self.contents = configured(
            QListWidget(),
            wordWrap=True,
            spacing=4,
            accessibleName=self.tr("Contents"),
            fixedWidth=_CONTENTS_WIDTH,
        )
        self.contents.addItems([title for title, _ in self.page.sections])
        self.contents.currentRowChanged.connect(self.page.show_section)
        self.contents.clicked.connect(lambda index: self.page.show_section(index.row()))
        self.fill(both := row(self.contents, self.page, grows=self.page), grows=both)
        self.resize(parent.size() * 0.85)
        self.page.setFocus()


class _Page(QTextBrowser):
    def __init__(self, language: str) -> None:
        super().__init__(openLinks=False)
        self._folder, colors = HELP / language, theme.colors()
        self.setFrameShape(QTextBrowser.Shape.NoFrame)
        self.setVerticalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOn)  # so that its width is steady
        font = self.font()
        font.setPointSizeF(1.1 * font.pointSizeF())
        self.setFont(font)
        self.document().setDocumentMargin(_MARGIN)
        self.document().setDefaultStyleSheet(_STYLE.format(muted=colors.muted, line=colors.line))
        text = (self._folder / "getting-started.md").read_text("utf-8")
        self._html = MarkdownIt().enable("table").render(text)
        self._pictures = {name: self._framed(name) for name in re.findall(r'src="([^"]+)"', self._html)}
        self.anchorClicked.connect(self._follow)
        self._lay_out()

    @property
    def sections(self) -> list[tuple[str, int]]:
        """Each title with its place in the text."""
        blocks = map(self.document().findBlockByNumber, range(self.document().blockCount()))
        return [(b.text(), b.position()) for b in blocks if b.blockFormat().headingLevel() == _SECTION_LEVEL]

    def show_section(self, number: int) -> None:
        self._scroll_to(self.sections[number][1])

    def _follow(self, link: QUrl) -> None:
        """The page links only to its own sections."""
        for title, position in self.sections:
            if title.lower().replace(" ", "-") == link.fragment():
                self._scroll_to(position)

    def _scroll_to(self, position: int) -> None:
        cursor, bar = QTextCursor(self.document()), self.verticalScrollBar()
        cursor.setPosition(position)
        bar.setValue(bar.value() + self.cursorRect(cursor).top() - _MARGIN)

    def _framed(self, name: str) -> QImage:
        picture = QImage(self._folder / name).convertToFormat(QImage.Format.Format_RGB32)
        with QPainter(picture) as painter:
            painter.setPen(QPen(theme.faded(theme.colors().edge, 1), 3))
            painter.drawRect(picture.rect())
        return picture

    def _lay_out(self) -> None:
        """The pictures are scaled here, since the text view would do it coarsely."""
        room, ratio = self.viewport().width() - 2 * _MARGIN, self.devicePixelRatio()
        self.setHtml(self._html)
        for name, picture in self._pictures.items():
            width = round(ratio * min(picture.width() / _PICTURE_DENSITY, room))
            scaled = picture.scaledToWidth(width, Qt.TransformationMode.SmoothTransformation)
            scaled.setDevicePixelRatio(ratio)
            self.document().addResource(QTextDocument.ResourceType.ImageResource, QUrl(name), scaled)
        self.document().markContentsDirty(0, self.document().characterCount())

    def resizeEvent(self, event: QResizeEvent) -> None:
        position = self.cursorForPosition(self.viewport().rect().topLeft()).position()
        super().resizeEvent(event)
        if event.size().width() != event.oldSize().width():
            self._lay_out()
            self._scroll_to(position)
