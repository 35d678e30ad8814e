"""The getting-started page, in the window and against it."""

import re
from xml.etree import ElementTree

import pytest
from PySide6.QtCore import QPoint, QUrl
from PySide6.QtGui import QTextDocument

from pageloom_desktop.dialogs.help import HelpDialog
from pageloom_desktop.services.language import LANGUAGES
from pageloom_desktop.services.preferences import Preferences
from pageloom_resources import HELP, TRANSLATIONS

KEYS_AND_NAMES = {"F1", "Ctrl", "Ctrl+Z", "Tab", "Shift+Tab", "Word", "Excel"}


def opened_help(person):
    dialog = person.window.findChild(HelpDialog)
    assert dialog.isVisible() and not dialog.isModal()
    return dialog


def top_line(page):
    return page.cursorForPosition(QPoint(30, 25)).block().text()


def test_a_newcomer_finds_it_and_goes_to_a_section(newcomer):
    newcomer.push("Getting Started")
    dialog = opened_help(newcomer)
    newcomer.click_row(dialog.contents, dialog.contents.model().index(3, 0))
    assert top_line(dialog.page) == dialog.contents.currentItem().text() == "Check the result"
    dialog.page.anchorClicked.emit(QUrl("#convert-a-whole-folder"))
    assert top_line(dialog.page) == "Convert a whole folder"


@pytest.mark.parametrize(("language", "title"), [("en", "Getting started"), ("zh_CN", "入门指南")])
def test_f1_opens_it_in_the_windows_language_with_pictures_that_fit(person, language, title):
    Preferences().store("language", language)
    person.restart()
    person.press("F1")
    (dialog := opened_help(person)).resize(640, 480)
    person.pause()
    page, pictures = dialog.page, sorted((HELP / language).glob("*.png"))
    assert page.toPlainText().startswith(title)
    shown = [
        page.document().resource(QTextDocument.ResourceType.ImageResource, QUrl(p.name)) for p in pictures
    ]
    assert len(shown) == page.toPlainText().count("\ufffc") > 0
    assert all(200 < picture.width() < page.viewport().width() for picture in shown)


@pytest.mark.parametrize("language", LANGUAGES)
def test_every_button_that_it_names_is_in_the_window(language):
    messages = ElementTree.parse(TRANSLATIONS / "pageloom_zh_CN.ts").iter("message")
    texts = [m.findtext("source" if language == "en" else "translation").replace("&", "") for m in messages]
    page = (HELP / language / "getting-started.md").read_text("utf-8")
    named = {part for bold in re.findall(r"\*\*(.+?)\*\*", page) for part in bold.split(" > ")}
    assert [name for name in named - KEYS_AND_NAMES if not any(text.startswith(name) for text in texts)] == []
