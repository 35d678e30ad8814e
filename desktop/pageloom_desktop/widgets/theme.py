"""Colours, the style sheet and icons, light and dark."""

from dataclasses import asdict, dataclass
from functools import cache

from PySide6.QtCore import QByteArray, Qt
from PySide6.QtGui import QColor, QIcon, QPainter, QPalette, QPixmap
from PySide6.QtSvg import QSvgRenderer
from PySide6.QtWidgets import QApplication

from pageloom_resources import ICONS


@dataclass(frozen=True)
class Colors:
    window: str
    surface: str
    canvas: str  # behind the pages
    text: str
    muted: str
    line: str
    hover: str
    accent: str
    on_accent: str
    selection: str
    good: str
    warning: str
    warning_fill: str
    bad: str
    edge: str  # of what floats over the window


LIGHT = Colors(
    "#f5f6f8", "#ffffff", "#dfe2e8", "#1b1f27", "#5d6675", "#d3d7df", "#e9ecf2",
    "#3451c6", "#ffffff", "#dde4fb", "#1a7f4b", "#a15c00", "#fdf1d8", "#c0362c", "#8d95a3",
)  # fmt: skip
DARK = Colors(
    "#202329", "#181a1f", "#101216", "#e6e8ec", "#9aa3b2", "#393e48", "#2d313a",
    "#8ba2ff", "#10142a", "#2e3a63", "#5fcf95", "#f0b454", "#3d3118", "#ff8a80", "#6b7382",
)  # fmt: skip

_STYLE = """
QMainWindow, QDialog {{ background: {window}; }}
QToolBar {{ border: 0; padding: 4px 6px; spacing: 2px; background: {window}; }}
QToolBar::separator {{ background: {line}; width: 1px; margin: 6px; }}
QToolButton {{ border: 1px solid transparent; border-radius: 5px; padding: 4px 5px; }}
QToolButton:hover {{ background: {hover}; }}
QToolButton:checked {{ background: {selection}; }}
QToolButton:focus, QPushButton:focus, QLineEdit:focus {{ border: 1px solid {accent}; }}
QPushButton {{ background: {surface}; border: 1px solid {line}; border-radius: 5px; padding: 5px 14px; }}
QPushButton:hover {{ background: {hover}; }}
QPushButton:default, [role="primary"] {{ background: {accent}; color: {on_accent}; border-color: {accent}; }}
QPushButton[role="primary"]:hover {{ background: {accent}; }}
QPushButton:default:focus, QPushButton[role="primary"]:focus {{ border: 1px solid {text}; }}
QPushButton:disabled {{ background: {window}; color: {muted}; border-color: {line}; }}
QPushButton[role="field"] {{ text-align: left; padding: 4px 8px; }}
QLineEdit {{ background: {surface}; border: 1px solid {line}; border-radius: 5px; padding: 4px 6px; }}
QDialogButtonBox {{ dialogbuttonbox-buttons-have-icons: 0; }}
QComboBox {{ background: {surface}; border: 1px solid {line}; border-radius: 5px; padding: 4px 8px; }}
QComboBox:disabled, QLineEdit:disabled {{ background: {window}; }}
QComboBox:focus {{ border-color: {accent}; }}
QComboBox::drop-down {{ border: 0; width: 24px; }}
QComboBox::down-arrow {{ image: url("{icons}/unfold.svg"); width: 12px; height: 12px; }}
QCheckBox::indicator, QListView::indicator, QRadioButton::indicator {{ width: 13px; height: 13px;
    background: {surface}; border: 1px solid {muted}; border-radius: 3px; }}
QRadioButton::indicator {{ border-radius: 7px; }}
QCheckBox::indicator:checked, QListView::indicator:checked, QRadioButton::indicator:checked {{
    background: {accent}; border-color: {accent}; image: url("{icons}/{tick}.svg"); }}
QCheckBox::indicator:disabled, QRadioButton::indicator:disabled {{
    background: {line}; border-color: {line}; }}
QCheckBox:focus, QRadioButton:focus {{ color: {accent}; }}
QAbstractItemView QLineEdit, QAbstractSpinBox QLineEdit {{ padding: 0; border-radius: 0; }}
QTreeView, QListView, QTableView {{ border: 0; background: {surface}; }}
QTableView {{ gridline-color: {line}; }}
QHeaderView {{ background: {surface}; }}
QHeaderView::section {{ background: {surface}; color: {muted}; border: 0; border-bottom: 1px solid {line};
    padding: 5px 6px; }}
QTreeView QHeaderView::section:first {{ padding-left: 12px; }}
QTableCornerButton::section {{ background: {surface}; border: 0; }}
QMenu {{ background: {surface}; border: 1px solid {edge}; padding: 4px; }}
QMenu::item {{ padding: 5px 24px 5px 14px; border-radius: 4px; }}
QMenu::item:selected {{ background: {selection}; }}
QMenu::item:disabled {{ color: {edge}; }}
QMenu::separator {{ background: {line}; height: 1px; margin: 4px 6px; }}
QComboBox QAbstractItemView, QToolTip {{ border: 1px solid {edge}; }}
QTabBar::tab {{ padding: 7px 12px; border: 0; border-bottom: 2px solid transparent; color: {muted}; }}
QTabBar::tab:selected {{ color: {text}; border-bottom-color: {accent}; }}
QTabBar::tab:hover, QTabBar::tab:selected:focus {{ background: {hover}; }}
QTabWidget::pane {{ border: 0; border-top: 1px solid {line}; }}
QSplitter::handle, [role="rule"] {{ background: {line}; }}
QStatusBar {{ border-top: 1px solid {line}; }}
QStatusBar::item {{ border: 0; }}
QProgressBar {{ background: {hover}; border: 0; border-radius: 3px; max-height: 6px; }}
QProgressBar::chunk {{ background: {accent}; border-radius: 3px; }}
QScrollBar {{ background: transparent; }}
QScrollBar:vertical {{ width: 12px; }} QScrollBar:horizontal {{ height: 12px; }}
QScrollBar::handle {{ background: {line}; border-radius: 4px; margin: 2px; }}
QScrollBar::handle:vertical {{ min-height: 32px; }} QScrollBar::handle:horizontal {{ min-width: 32px; }}
QScrollBar::handle:hover {{ background: {muted}; }}
QScrollBar::add-line, QScrollBar::sub-line {{ width: 0; height: 0; }}
QScrollBar::add-page, QScrollBar::sub-page {{ background: transparent; }}
[role="muted"] {{ color: {muted}; }}
[role="problem"] {{ color: {bad}; }}
[role="title"] {{ font-size: 20px; font-weight: 600; }}
[role="heading"] {{ font-weight: 600; }}
[role="card"] {{ background: {surface}; border: 1px solid {line}; border-radius: 8px; }}
[role="target"] {{ background: {surface}; border: 2px dashed {line}; border-radius: 12px; }}
[role="notice"] {{ background: {selection}; }}
[role="warning"] {{ background: {warning_fill}; }}
"""

_in_use = LIGHT


def colors() -> Colors:
    return _in_use


def _wanted(theme: str) -> Colors:
    system_is_dark = QApplication.styleHints().colorScheme() == Qt.ColorScheme.Dark
    return DARK if theme == "dark" or (theme == "system" and system_is_dark) else LIGHT


def is_outdated(theme: str) -> bool:
    return _wanted(theme) is not _in_use


def apply(theme: str) -> None:
    global _in_use
    _in_use = c = _wanted(theme)
    application, role = QApplication.instance(), QPalette.ColorRole
    assert isinstance(application, QApplication)
    palette = QPalette(QColor(c.window), QColor(c.window))
    for color, roles in (
        (c.surface, (role.Base, role.ToolTipBase)),
        (c.text, (role.Text, role.WindowText, role.ButtonText, role.HighlightedText, role.ToolTipText)),
        (c.muted, (role.PlaceholderText,)),
        (c.selection, (role.Highlight,)),
        (c.accent, (role.Accent, role.Link)),
    ):
        for each in roles:
            palette.setColor(each, QColor(color))
    for each in (role.Text, role.WindowText, role.ButtonText):
        palette.setColor(QPalette.ColorGroup.Disabled, each, faded(c.muted, 0.7))
    application.setStyleSheet("")
    application.setStyle("Fusion")
    application.setPalette(palette)
    tick = "tick_dark" if c is DARK else "tick_light"
    application.setStyleSheet(_STYLE.format(**asdict(c), icons=ICONS.as_posix(), tick=tick))


def faded(color: str, opacity: float) -> QColor:
    made = QColor(color)
    made.setAlphaF(opacity)
    return made


def icon(name: str, color: str | None = None) -> QIcon:
    return _icon(name, color or _in_use.text)


@cache
def _icon(name: str, color: str) -> QIcon:
    renderer = QSvgRenderer(
        QByteArray((ICONS / f"{name}.svg").read_bytes().replace(b"currentColor", color.encode()))
    )
    made = QIcon()
    for side in (20, 40, 128):
        for mode, opacity in ((QIcon.Mode.Normal, 1), (QIcon.Mode.Disabled, 0.3)):
            pixmap = QPixmap(side, side)
            pixmap.fill(Qt.GlobalColor.transparent)
            with QPainter(pixmap) as painter:
                painter.setOpacity(opacity)
                renderer.render(painter)
            made.addPixmap(pixmap, mode)
    return made
