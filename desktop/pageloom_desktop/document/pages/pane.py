"""The page view with its controls and its legend."""

from functools import partial

from PySide6.QtCore import QSignalBlocker, QSize, Qt
from PySide6.QtGui import QAction, QColor, QIcon, QKeySequence, QPainter, QPixmap
from PySide6.QtWidgets import QSpinBox, QToolBar, QWidget

from pageloom_desktop.document.pages.images import PageImages
from pageloom_desktop.document.pages.overlays import COLORS, Layer
from pageloom_desktop.document.pages.strip import ACTUAL_SIZE
from pageloom_desktop.document.pages.view import PagesWidget
from pageloom_desktop.document.session import Session
from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.building import STRETCH, action, column, configured, rule, toolbar
from pageloom_desktop.widgets.plain import label


class PagePane(QWidget):
    def __init__(self, session: Session, images: PageImages) -> None:
        super().__init__()
        self._session, self._preferences = session, session.workspace.preferences
        self.view = view = PagesWidget(session, images)
        self.number = configured(
            QSpinBox(minimum=1), keyboardTracking=False, minimumWidth=48, accessibleName=self.tr("Page")
        )
        self.number.setButtonSymbols(QSpinBox.ButtonSymbols.NoButtons)
        self.number.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self._count, self._percent = label(role="muted"), label(role="muted")
        keys = QKeySequence.StandardKey
        self.zoom_in = action(
            self,
            self.tr("Zoom &In"),
            lambda: view.set_zoom(view.zoom * 1.25),
            keys.ZoomIn,
            "Ctrl+=",
            icon="zoom_in",
        )
        self.zoom_out = action(
            self, self.tr("Zoom &Out"), lambda: view.set_zoom(view.zoom / 1.25), keys.ZoomOut, icon="zoom_out"
        )
        self.fit = action(self, self.tr("Fit the &Width"), lambda: view.set_zoom(None), "Ctrl+\\", icon="fit")
        self.go_to = action(self, self.tr("&Go to Page"), self._ask_page, "Ctrl+G")
        self.draw = action(
            self,
            self.tr("Draw a &Box"),
            lambda: view.set_drawing(self.draw.isChecked()),
            "Ctrl+D",
            icon="box",
        )
        self.draw.setCheckable(True)
        self.draw.setIconText(self.tr("Draw a box"))
        self.layers = self._make_layers()
        self.bar = toolbar(
            self.number,
            self._count,
            "|",
            self.zoom_out,
            self._percent,
            self.zoom_in,
            self.fit,
            STRETCH,
            self.draw,
            labelled=[self.draw],
        )
        self.setLayout(column(self.bar, rule(), view, rule(), self._make_legend(), spacing=0))
        self.number.valueChanged.connect(lambda page: view.go_to(view.index_of(page)))
        view.moved.connect(self._show_position)
        view.drawing_changed.connect(self.draw.setChecked)

    def _make_layers(self) -> dict[Layer, QAction]:
        names = (
            self.tr("Headings"), self.tr("Text"), self.tr("Tables"), self.tr("Figures"),
            self.tr("Notes"), self.tr("Left out"), self.tr("Order"), self.tr("Joins"),
        )  # fmt: skip
        hints = {
            Layer.FIGURES: self.tr("Figures and formulas"),
            Layer.CAPTIONS: self.tr("Captions, notes and footnotes"),
            Layer.LEFT_OUT: self.tr("Page headers, footers, page numbers and what you left out"),
            Layer.ORDER: self.tr("The reading order"),
            Layer.LINKS: self.tr(
                "Arrows where a paragraph or table continues, and lines from captions to their figures"
            ),
        }
        hidden, layers = self._preferences.text("view/hidden").split(), {}
        for layer, name in zip(Layer, names, strict=True):
            layers[layer] = toggle = action(self, name, partial(self._toggle, layer))
            toggle.setCheckable(True)
            toggle.setChecked(layer not in hidden)
            toggle.setIcon(_swatch(COLORS[layer]))
            toggle.setToolTip(hints.get(layer, name))
        self.view.layers = {layer for layer in Layer if layer not in hidden}
        return layers

    def _make_legend(self) -> QToolBar:
        legend = QToolBar(iconSize=QSize(10, 10), toolButtonStyle=Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
        legend.setAccessibleName(self.tr("Legend"))
        legend.setStyleSheet(
            f"QToolButton {{ padding: 2px 0; font-size: 11px; color: {theme.colors().muted}; }}"
            f"QToolButton:checked:!hover {{ background: none; }}"
            f"QToolButton:checked {{ color: {theme.colors().text}; }}"
        )
        legend.addActions(list(self.layers.values()))
        return legend

    def _toggle(self, layer: Layer) -> None:
        self.view.layers ^= {layer}
        self.view.viewport().update()
        self._preferences.store("view/hidden", " ".join(set(Layer) - self.view.layers))

    def _ask_page(self) -> None:
        self.number.setFocus()
        self.number.selectAll()

    def _show_position(self) -> None:
        if pages := self.view.pages:
            with QSignalBlocker(self.number):
                self.number.setMaximum(pages[-1].number)
                self.number.setValue(pages[self.view.current].number)
            self._count.setText(f" / {max(pages[-1].number, self._session.entry.page_count)}")
            self._percent.setText(f"{self.view.zoom / ACTUAL_SIZE:.0%}")


def _swatch(color: str) -> QIcon:
    """Filled while its layer is shown."""
    icon = QIcon()
    for state in (QIcon.State.On, QIcon.State.Off):
        pixmap = QPixmap(40, 40)
        pixmap.fill(QColor(color))
        if state == QIcon.State.Off:
            with QPainter(pixmap) as painter:
                painter.fillRect(6, 6, 28, 28, QColor(theme.colors().window))
        icon.addPixmap(pixmap, state=state)
    return icon
