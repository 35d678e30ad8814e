"""Shorthand for putting widgets together."""

import re
from collections.abc import Callable, Mapping, Sequence
from typing import TypeVar

from PySide6.QtCore import QObject, QSize, Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QComboBox,
    QFrame,
    QHBoxLayout,
    QLayout,
    QMenu,
    QMessageBox,
    QPushButton,
    QSizePolicy,
    QToolBar,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from pageloom_desktop.widgets import theme
from pageloom_desktop.widgets.plain import label, message_box

Made = TypeVar("Made", bound=QObject)
STRETCH = None
Part = QWidget | QLayout | None
Keys = str | QKeySequence.StandardKey


def configured(made: Made, **properties: object) -> Made:
    """For the properties that a class inherits, which PySide's type hints do not let its constructor take."""
    for name, value in properties.items():
        getattr(made, f"set{name[0].upper()}{name[1:]}")(value)
    return made


def _filled(layout: QBoxLayout, parts: Sequence[Part], margin: int, spacing: int, grows: Part) -> QBoxLayout:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part, part is grows)
        else:
            layout.addWidget(part, part is grows)
    return layout


def row(*parts: Part, margin: int = 0, spacing: int = 8, grows: Part = None) -> QBoxLayout:
    return _filled(QHBoxLayout(), parts, margin, spacing, grows)


def column(*parts: Part, margin: int = 0, spacing: int = 8, grows: Part = None) -> QBoxLayout:
    return _filled(QVBoxLayout(), parts, margin, spacing, grows)


def frame(layout: QLayout, role: str = "") -> QFrame:
    made = QFrame()
    made.setProperty("role", role)
    made.setLayout(layout)
    return made


def rule() -> QFrame:
    made = frame(row(), "rule")
    made.setFixedHeight(1)
    return made


def button(text: str, pressed: Callable[[], object], primary: bool = False) -> QPushButton:
    made = QPushButton(text, autoDefault=False)
    made.setProperty("role", "primary" * primary)
    made.clicked.connect(lambda: pressed())
    return made


def choice(name: str, texts: Mapping[str, str], current: str) -> QComboBox:
    """`texts` says what to show for each value."""
    made = configured(QComboBox(), accessibleName=name)
    for value, text in texts.items():
        made.addItem(text, value)
    made.setCurrentIndex(max(made.findData(current), 0))
    return made


def action(
    owner: QWidget, text: str, triggered: Callable[[], object], *keys: Keys, icon: str = ""
) -> QAction:
    made = QAction(theme.icon(icon), text, owner) if icon else QAction(text, owner)
    bound = (
        QKeySequence.keyBindings(key) if isinstance(key, QKeySequence.StandardKey) else [QKeySequence(key)]
        for key in keys
    )
    made.setShortcuts(list({sequence.toString(): sequence for group in bound for sequence in group}.values()))
    made.setIconVisibleInMenu(False)
    made.setIconText(re.sub(r"\(&\w\)|&|…$", "", text))  # Chinese has its mnemonics in brackets
    if keys:
        made.setToolTip(
            f"{made.iconText()} ({made.shortcut().toString(QKeySequence.SequenceFormat.NativeText)})"
        )
    made.triggered.connect(lambda: triggered())
    return made


def fill_menu(menu: QMenu, actions: Sequence[QAction | None]) -> None:
    """None stands for a separator."""
    for each in menu.actions():  # PySide's `clear` would invalidate actions that are used elsewhere
        menu.removeAction(each)
        if each.isSeparator():
            each.deleteLater()
    for wanted in actions:
        if wanted is None:
            menu.addSeparator()
        else:
            menu.addAction(wanted)


def within(widget: QWidget, *actions: QAction) -> None:
    """Their keys then work only while the focus is in the widget."""
    for each in actions:
        each.setShortcutContext(Qt.ShortcutContext.WidgetWithChildrenShortcut)
        widget.addAction(each)


def toolbar(*parts: QAction | QWidget | str | None, labelled: Sequence[QAction] = ()) -> QToolBar:
    """A string stands for a separator."""
    bar = QToolBar(iconSize=QSize(18, 18))
    for part in parts:
        if isinstance(part, QAction):
            # As a widget, so that the bar does not widen the reach of the action's keys.
            tool = configured(
                QToolButton(), focusPolicy=Qt.FocusPolicy.TabFocus, accessibleName=part.iconText()
            )
            tool.setDefaultAction(part)
            tool.setIconSize(bar.iconSize())
            if part in labelled:
                tool.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
            bar.addWidget(tool)
        elif isinstance(part, str):
            bar.addSeparator()
        else:
            bar.addWidget(part or _spring())
    return bar


def _spring() -> QWidget:
    spring = QWidget()
    spring.setSizePolicy(QSizePolicy.Policy.Expanding, QSizePolicy.Policy.Preferred)
    return spring


def placeholder(icon: str, text: str) -> QFrame:
    """What stands in an empty view."""
    picture, words = label(), label(text, "muted", wraps=True)
    picture.setPixmap(theme.icon(icon, theme.colors().muted).pixmap(44, 44))
    for each in (picture, words):
        each.setAlignment(Qt.AlignmentFlag.AlignCenter)
    return frame(column(STRETCH, picture, words, STRETCH, margin=24))


def confirm(
    parent: QWidget,
    question: str,
    verb: str,
    agreed: Callable[[], object],
    refused: Callable[[], object] = lambda: None,
    refusal: str = "",
) -> None:
    """Its other button cancels, unless a `refusal` is given for it."""
    box = message_box(parent, question, QMessageBox.Icon.Question)
    yes = box.addButton(verb, QMessageBox.ButtonRole.AcceptRole)
    no = box.addButton(QMessageBox.StandardButton.Cancel)
    no.setText(refusal or no.text())
    box.setDefaultButton(no)
    box.finished.connect(lambda: agreed() if box.clickedButton() is yes else refused())
    box.open()
