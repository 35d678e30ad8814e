import ast
import re
import threading
from functools import partial
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import pytest
import shiboken6
from PySide6.QtCore import Qt, QTimer, QTranslator
from PySide6.QtGui import QAccessible, QColor
from PySide6.QtWidgets import QApplication, QMessageBox, QWidget

import pageloom
import pageloom_desktop
from pageloom.document.model.findings import FindingKind
from pageloom.document.model.reading import Kind
from pageloom.export.formats import FORMATS
from pageloom.inference.gpu import Gpu
from pageloom.inference.prospects import prospect
from pageloom.messages import Code
from pageloom.scripts import LANGUAGES
from pageloom_desktop import words
from pageloom_desktop.dialogs.languages import LanguagesDialog
from pageloom_desktop.dialogs.models import ModelsDialog
from pageloom_desktop.dialogs.settings import SettingsDialog
from pageloom_desktop.language_names import language_names
from pageloom_desktop.services.language import Language
from pageloom_desktop.services.preferences import Preferences
from pageloom_desktop.widgets import theme
from pageloom_resources import TRANSLATIONS


def nodes_in(package):
    return [
        node
        for file in Path(package.__file__).parent.rglob("*.py")
        for node in ast.walk(ast.parse(file.read_bytes()))
    ]


def test_every_text_has_a_compiled_chinese_translation(qapp):
    calls = [node for node in nodes_in(pageloom_desktop) if isinstance(node, ast.Call)]
    texts = (
        call.args[position]
        for call in calls
        for name, position in ((".tr", 0), ("Application.translate", 1), ("NOOP", 1))
        if ast.unparse(call.func).endswith(name)
    )
    wanted, found, compiled = (
        {text.value for text in texts if isinstance(text, ast.Constant)} | {code.value for code in Code},
        set(),
        QTranslator(),
    )
    assert compiled.load(str(TRANSLATIONS / "pageloom_zh_CN.qm"))
    for context in ElementTree.parse(TRANSLATIONS / "pageloom_zh_CN.ts").iter("context"):
        for message in context.iter("message"):
            source, translation = (
                message.findtext("source"),
                "".join(message.find("translation").itertext()).strip(),
            )
            assert compiled.translate(context.findtext("name"), source) == translation != ""
            assert sorted(re.findall(r"\{.*?\}|%n", source)) == sorted(re.findall(r"\{.*?\}|%n", translation))
            found.add(source)
    assert wanted == found


def test_the_engines_words_are_all_known_and_current(qapp):
    assert all([*map(words.kind_name, Kind), *map(words.finding_name, FindingKind)])
    assert words.format_names().keys() == FORMATS.keys()


def test_a_finding_and_an_error_are_translated_with_their_causes(qapp):
    (language := Language()).install("zh_CN")
    try:
        finding = Code.PAGE_FAILED(page=3, cause=Code.TABLE_TOO_LARGE(limit=100_000))
        assert words.sentence(finding) == "第 3 页无法识别：一个表格超过了 100,000 个单元格的上限。"
        assert words.sentence(pageloom.InputError(Code.ORIGINAL_GONE(path="{a}.pdf"))) == "原件已不在 {a}.pdf"
    finally:
        language.remove()


def test_language_theme_and_server_take_effect_at_once(editor):
    editor.press("Ctrl+,")
    dialog = editor.dialog(SettingsDialog)
    dialog.language.setCurrentText("简体中文")
    dialog.theme.setCurrentText("Dark")
    dialog.sources["ocr_model"].edit.setText("http://me:secret@localhost:9/v1")
    editor.push("Save")
    assert (editor.screen.tabs.tabText(0), editor.window.status.privacy.text()) == (
        "结构",
        "页面将发送到您的服务器 localhost:9",
    )
    assert QColor(editor.window.grab().toImage().pixel(700, 8)).lightness() < 80
    editor.wait(lambda: "OvisOCR2" in editor.window.status.reader.text())


def test_languages_of_scans_are_chosen_by_name_and_kept(person):
    assert language_names().keys() == set(LANGUAGES)
    person.press("Ctrl+,")
    person.dialog(SettingsDialog)
    person.push("Detected")
    person.dialog(LanguagesDialog)
    person.press("R", "Down", "Space", "Home", "Down", "Down", "Space", "Return")  # Romanian is above Russian
    person.dialog(SettingsDialog)
    person.push("Save")
    assert Preferences().models.languages == "ar,ru"
    Preferences().store("models/languages", "RU + en-GB")  # as it could be typed
    person.restart()
    person.press("Ctrl+,")
    assert person.dialog(SettingsDialog).scan_languages.text() == "Russian, English"


def change_look(person, language, theme):
    person.press("Ctrl+,")
    dialog = person.dialog(SettingsDialog)
    dialog.language.setCurrentText(language)
    dialog.theme.setCurrentIndex(dialog.theme.findData(theme))
    person.click(dialog.main_button)
    person.face()


def test_a_drop_works_after_the_look_has_changed(newcomer, letter):
    first_list = newcomer.window.library.model
    change_look(newcomer, "English", "dark")
    change_look(newcomer, "简体中文", "light")
    newcomer.drop(letter)
    assert newcomer.wait_for_batch() == "已转换 1 个文件。"
    assert not (newcomer.window.banner.isVisible() or shiboken6.isValid(first_list))


def test_a_dark_menu_has_an_edge(person):
    change_look(person, "English", "dark")
    person.press("Alt+F")
    picture = QApplication.activePopupWidget().grab().toImage()
    edge, inside = (picture.pixelColor(x, picture.height() // 2).lightness() for x in (0, 2))
    assert edge - max(inside, QColor(theme.colors().window).lightness()) > 50
    person.press("Escape")


def test_the_question_about_a_file_in_the_way_is_all_chinese(person, letter, tmp_path):
    (tmp_path / "letter.md").write_text("Mine")
    change_look(person, "简体中文", "light")
    person.drop(letter)
    person.wait_for_state("letter.pdf")
    person.export(tmp_path, "md")
    box = person.dialog(QMessageBox)
    texts = [box.text().replace(str(tmp_path / "letter.md"), ""), *(each.text() for each in box.buttons())]
    assert set(re.findall("[A-Za-z]{2,}", " ".join(texts))) == {"Pageloom"}


@pytest.mark.parametrize("place", ["window", "thread", "background"])
def test_an_unhandled_exception_fails_a_test_of_the_window(person, place):
    workspace = person.window.workspace
    start = {
        "window": partial(QTimer.singleShot, 0),
        "thread": lambda work: threading.Thread(target=work).start(),
        "background": lambda work: workspace.background.run(workspace, work, print, workspace.trouble.emit),
    }[place]
    start(lambda: 1 / 0)
    with pytest.raises(AssertionError, match="ZeroDivisionError"):
        person.wait(lambda: False)


@pytest.mark.parametrize(
    ("runtimes", "memory", "gpu", "words", "offered"),
    [
        ((), 16e9, None, "cannot run it", []),
        (("llama",), 1e9, None, "too little free memory", ["Download OvisOCR2"]),
        (("llama",), 16e9, Gpu("", 2e9), "may take minutes", ["Download OvisOCR2"]),
        (("llama",), 16e9, Gpu("", 7e9), "seconds a page", ["Download Both"]),
        (("llama",), 16e9, Gpu("", 12e9, is_integrated=True), "may take minutes", ["Download OvisOCR2"]),
    ],
)
def test_the_models_offer_fits_the_computer(person, runtimes, memory, gpu, words, offered):
    hardware = SimpleNamespace(has=runtimes.__contains__, free_memory=lambda: memory, gpu=lambda runtime: gpu)
    offer = person.window.library.welcome.offer
    offer.describe(prospect(hardware))
    assert words in offer.text.text()
    assert [offer.download.text()] * offer.download.isVisible() == offered


def test_the_layout_is_remembered(editor):
    editor.screen.structure.setSizes([420, 600, 340])
    sizes = editor.screen.structure.sizes()
    editor.restart()
    editor.open("sample.pdf")
    assert editor.screen.structure.sizes() == sizes


def test_all_that_takes_the_focus_has_a_name_and_f6_goes_round(editor):
    for keys in ("Alt+2", "Alt+3", "Alt+4", "Ctrl+L", "Return"):
        editor.press(keys)
        reachable = [
            w
            for w in editor.window.findChildren(QWidget)
            if w.isVisible() and w.focusPolicy() & Qt.FocusPolicy.TabFocus and not w.focusProxy()
        ]
        assert [
            w for w in reachable if not QAccessible.queryAccessibleInterface(w).text(QAccessible.Text.Name)
        ] == []
    editor.wait(lambda: not editor.screen.session.is_loading)
    editor.press("Alt+1")
    visited = set()
    for _ in range(4):
        editor.press("F6")
        visited.add(QApplication.focusWidget().accessibleName())
    assert visited == {"Headings", "Pages", "Preview", "Views"}


def test_the_model_manager_imports_verifies_and_removes(person, tmp_path):
    (folder := tmp_path / "model").mkdir()
    (folder / "config.json").write_text('{"model_type": "llama"}')
    (folder / "model.safetensors").write_bytes(b"weights")
    person.push("Import from a Folder")
    person.pick(folder)
    dialog = person.dialog(ModelsDialog)
    assert "neither OvisOCR2 nor MinerU-Popo" in person.wait(dialog.problem.text)
    card = dialog.cards["summary"]
    person.click(card.bring)
    person.pick(folder)
    person.wait(card.verify.isVisible)
    person.click(card.verify)
    assert person.wait(dialog.verdict.text) == "All files match their checksums."
    person.click(card.remove)
    person.push("Remove")
    person.wait(lambda: card.state.text() == "Not installed")
