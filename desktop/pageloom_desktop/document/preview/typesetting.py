"""A node as a Qt text document that can load nothing but the document's own pictures and formulas."""

from collections.abc import Mapping
from functools import lru_cache
from typing import NamedTuple

from PySide6.QtCore import QByteArray, QRectF, QSizeF, Qt, QUrl
from PySide6.QtGui import (
    QAbstractTextDocumentLayout,
    QColor,
    QFont,
    QGuiApplication,
    QImage,
    QPainter,
    QTextDocument,
)
from PySide6.QtSvg import QSvgRenderer

from pageloom.document.assembly.flow import is_bullet, shown_spans, unread_notice, with_marker
from pageloom.document.model.reading import Kind, Page
from pageloom.document.model.table import Cell, Table
from pageloom.document.model.table_html import rows_html
from pageloom.document.model.text import CJK, Span, Spans, is_number
from pageloom.document.model.tree import Document, Node
from pageloom.export.html_inline import colours, escape, inline_html, own_alignment
from pageloom.export.maths import to_svg
from pageloom_desktop.widgets import theme

_HEADING_SCALES = (1.6, 1.35, 1.15, 1.05)
_SMALL = (Kind.NOTE, Kind.FOOTNOTE, Kind.ASIDE, Kind.COMMENT, Kind.CAPTION)
_TABLE_SCALE, _CHARACTER = 0.85, 0.8  # of the text's size; pixels to a character and point of size
_SHARPNESS = 2  # pixels of a formula to one of the screen


class Formula(NamedTuple):
    latex: str
    display: bool


class Markup(NamedTuple):
    """Its images are named by their place in `images`."""

    html: str
    images: tuple[str | Formula, ...]
    width: int = 0  # that it needs, if it cannot be made to fit


class SealedDocument(QTextDocument):
    def __init__(self, markup: Markup, pictures: Mapping[str, bytes], font: QFont, width: float) -> None:
        super().__init__()
        self._markup, self._pictures, self._size = markup, pictures, font.pointSizeF()
        self._loaded: dict[int, QImage] = {}
        self.setDefaultFont(font)
        self.setDocumentMargin(0)
        self.setHtml(markup.html)
        self.setTextWidth(width)

    def paint(self, painter: QPainter) -> None:
        context = QAbstractTextDocumentLayout.PaintContext()
        context.palette = QGuiApplication.palette()
        painter.setRenderHint(QPainter.RenderHint.SmoothPixmapTransform)
        self.documentLayout().draw(painter, context)

    def loadResource(self, kind: int, name: QUrl | str) -> QImage:
        """Never nothing, or Qt would look for a file of that name."""
        path = QUrl(name).path()
        if not (path.isdecimal() and int(path) < len(self._markup.images)):
            return QImage(1, 1, QImage.Format.Format_Alpha8)
        if int(path) not in self._loaded:
            image = self._markup.images[int(path)]
            made = (
                formula_image(image, self._size, theme.colors().text)
                if isinstance(image, Formula)
                else self._picture(image)
            )
            self._loaded[int(path)] = made or QImage(1, 1, QImage.Format.Format_Alpha8)
        return self._loaded[int(path)]

    def _picture(self, name: str) -> QImage:
        image, most = (
            QImage.fromData(self._pictures.get(name, b"")),
            round(max(self.textWidth(), 400) * _SHARPNESS),
        )
        return (
            image.scaledToWidth(most, Qt.TransformationMode.SmoothTransformation)
            if image.width() > most
            else image
        )


@lru_cache(maxsize=256)
def formula_image(formula: Formula, size: float, color: str) -> QImage | None:
    if (drawing := to_svg(formula.latex, size * 1.5, formula.display, color)) is None:
        return None
    renderer = QSvgRenderer(QByteArray(drawing))
    extent = renderer.viewBoxF().size() * _SHARPNESS
    if not 0 < extent.width() * extent.height() < 16e6:
        return None
    image = QImage((extent + QSizeF(1, 1)).toSize(), QImage.Format.Format_ARGB32_Premultiplied)
    image.fill(Qt.GlobalColor.transparent)
    with QPainter(image) as painter:
        renderer.render(painter, QRectF(0, 0, extent.width(), extent.height()))
    return image


class Typesetter:
    """Makes the markup of one node."""

    def __init__(self, font: QFont, width: float) -> None:
        self._size, self._width, self._colors = font.pointSizeF(), width, theme.colors()
        self._is_dark = QColor(self._colors.text).lightnessF() > 0.5
        self._needed = 0
        self._images: list[str | Formula] = []

    def node(self, node: Node, rows: range | None, document: Document, page: Page) -> Markup:
        if node.table:
            body = self._table(node.table, rows)
        elif node.kind is Kind.UNREAD:
            notice = escape(unread_notice(node, document))
            body = f'<p style="color: {self._colors.bad}"><b>{notice}</b></p>{self._picture(node, page)}'
        elif node.picture or node.kind is Kind.FIGURE:
            body = self._picture(node, page)
        else:
            body = self._text_block(node)
        return Markup(body, tuple(self._images), self._needed)

    def formula(self, latex: str) -> Markup:
        return Markup(f'<p align="center">{self._formula(Formula(latex, True))}</p>', tuple(self._images))

    def _text_block(self, node: Node) -> str:
        side = own_alignment(node)
        align = f' align="{side}"' if side else ""
        if node.kind is Kind.HEADING:
            scale = _HEADING_SCALES[(node.level or 1) - 1] if (node.level or 1) <= len(_HEADING_SCALES) else 1
            style = f"font-size: {self._size * scale:.1f}pt; font-weight: 600"
            style += "; text-decoration: underline" * bool((own := node.blocks[0].style) and own.underlined)
            return f'<p{align} style="{style}">{self._text(shown_spans(node))}</p>'
        if node.kind is Kind.FORMULA:
            return self.formula(node.text).html
        if node.kind is Kind.CODE:
            style = f"white-space: pre-wrap; background: {self._colors.hover}"
            return f'<pre style="{style}">{escape(node.text)}</pre>'
        if node.kind is Kind.LIST_ITEM:
            marker, indent = (
                "•" if is_bullet(node.marker) else escape(node.marker),
                18 * min((node.level or 1) - 1, 6),
            )
            cells = f'<td width="26">{marker}&nbsp;</td><td>{self._text(node.spans)}</td>'
            return f'<table cellspacing="0" style="margin-left: {indent}px"><tr>{cells}</tr></table>'
        small = f"font-size: {self._size * 0.9:.1f}pt; color: {self._colors.muted}" * (node.kind in _SMALL)
        return f'<p{align} style="line-height: 112%; {small}">{self._text(with_marker(node))}</p>'

    def _table(self, table: Table, rows: range | None) -> str:
        """The parts of a long table get the same widths, from its first rows."""
        shown = table.excerpt(rows, with_header=False) if rows else table
        lengths = [3.0] * table.column_count
        for cell in table.cells[:300]:
            if cell.column_span == 1:
                lengths[cell.column] = max(
                    lengths[cell.column],
                    len(cell.text) + 2
                    if is_number(cell.text)
                    else max(
                        min(len(cell.text.encode()) ** 0.8, 20),
                        *map(len, CJK.sub(" ", cell.text)[:200].split()),
                        0,
                    )
                    + 2,
                )
        size = self._size * _TABLE_SCALE
        self._needed = round(sum(lengths) * size * _CHARACTER)

        def style_of(cell: Cell) -> str:
            width = f' width="{100 * lengths[cell.column] / sum(lengths):.1f}%"' * (cell.column_span == 1)
            background = f"; background: {self._colors.hover}" * (cell.row < shown.header_rows)
            fill = f' style="border: 1px solid {self._colors.line}{background}"'
            return (
                width + fill + (' align="right"' if cell.column and is_number(cell.text) else ' align="left"')
            )

        lines = "".join(
            rows_html(shown.rows(), shown.header_rows, lambda cell: self._text(cell.spans), style_of)
        )
        style = f"border-collapse: collapse; font-size: {size:.1f}pt"
        return f'<table width="100%" cellpadding="3" style="{style}">{lines}</table>'

    def _picture(self, node: Node, page: Page) -> str:
        if not node.picture:
            return "&nbsp;"
        self._images.append(node.picture)
        width = min(node.blocks[0].box.width * page.width * self._size / 8, self._width)
        return f'<img src="{len(self._images) - 1}" width="{width:.0f}">'

    def _text(self, spans: Spans) -> str:
        return inline_html(spans, self._span, lambda face: colours(face, self._is_dark))

    def _span(self, span: Span) -> str:
        return self._formula(Formula(span.text, False)) if span.math else escape(span.text)

    def _formula(self, formula: Formula) -> str:
        if (image := formula_image(formula, self._size, self._colors.text)) is None:
            return f"<code>{escape(formula.latex)}</code>"
        self._images.append(formula)
        width = min(image.width() / _SHARPNESS, self._width)
        return f'<img src="{len(self._images) - 1}" width="{width:.0f}" style="vertical-align: middle">'
