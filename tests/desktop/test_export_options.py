"""The options for exports, and the question of the decimal mark, in the window."""

import openpyxl
import pymupdf
from PySide6.QtWidgets import QApplication

from pageloom.export_options import ExportOptions
from pageloom.library.entry import State
from pageloom.messages import Code
from pageloom_desktop.dialogs.export import ExportDialog
from pageloom_desktop.dialogs.folder import FolderDialog
from pageloom_desktop.dialogs.report import ReportDialog
from pageloom_desktop.dialogs.settings import SettingsDialog
from pageloom_desktop.document.review.panel import AnswerButton
from pageloom_desktop.services.preferences import Delivery, DropChoice, Preferences
from workbooks import doubts, print_statement, values_of


def opened_statement(person, tmp_path):
    person.drop(print_statement(tmp_path / "a.pdf", 1, ["1,234", "2,345"]))
    assert person.wait_for_state("a.pdf").findings == 1
    person.open("a.pdf")
    assert doubts(person.document) == [("DECIMAL_MARK_OPEN", "1,234", "2,345")]


def exported_amounts(person, folder):
    person.export(folder, "xlsx")
    person.wait(lambda: (folder / "a.xlsx").exists() and not QApplication.activeModalWidget())
    return [row[2] for row in values_of(openpyxl.load_workbook(folder / "a.xlsx"))[1:]]


def test_one_key_answers_for_the_decimal_mark_and_the_answer_lasts_and_can_be_undone(person, tmp_path):
    opened_statement(person, tmp_path)
    person.press("F8")
    offered = [each.reading for each in person.window.findChildren(AnswerButton)]
    assert offered == ["1,234 means 1234", "1,234 is between 1 and 2"]
    person.press("2")
    assert (doubts(person.document), person.entry("a.pdf").findings) == ([], 0)
    Preferences().store("decimal_mark", "point")  # the document's own answer goes first
    person.restart()
    person.open("a.pdf")
    assert exported_amounts(person, tmp_path / "comma") == [1.234, 2.345]
    person.press("Ctrl+Z")
    assert exported_amounts(person, tmp_path / "point") == [1234, 2345]


def test_the_setting_answers_for_every_document_at_once(person, tmp_path):
    opened_statement(person, tmp_path)
    SettingsDialog(person.window, person.window.workspace).open()
    dialog = person.dialog(SettingsDialog)
    dialog.decimal_mark.setFocus()
    person.press("Down")
    person.click(dialog.main_button)
    assert (doubts(person.document), person.entry("a.pdf").findings) == ([], 0)


def test_the_setting_outdates_the_workbooks_that_it_bears_on(newcomer, tmp_path):
    newcomer.window.workspace.preferences.drop = DropChoice(("xlsx",), None)
    amounts = {"open.pdf": ["1,234", "2,345"], "plain.pdf": ["1.50", "2.25"]}
    newcomer.drop(*(print_statement(tmp_path / name, 1, own) for name, own in amounts.items()))
    newcomer.wait_for_batch()
    SettingsDialog(newcomer.window, newcomer.window.workspace).open()
    dialog = newcomer.dialog(SettingsDialog)
    dialog.decimal_mark.setFocus()
    newcomer.press("Down")
    newcomer.click(dialog.main_button)
    assert "Update" not in newcomer.links("plain.pdf")
    newcomer.click_link("open.pdf", "Update")
    newcomer.wait(lambda: "Update" not in newcomer.links("open.pdf") and newcomer.wait_for_state("open.pdf"))
    assert [row[2] for row in values_of(openpyxl.load_workbook(tmp_path / "open.xlsx"))[1:]] == [1234, 2345]


def test_the_options_are_set_by_keyboard_and_remembered(person, tmp_path):
    person.drop(*(print_statement(tmp_path / f"{n}.pdf", n, [f"{n}.50", "4.00"]) for n in (1, 2)))
    for name in ("1.pdf", "2.pdf"):
        person.wait_for_state(name)
    person.window.workspace.preferences.set_delivery(Delivery(tmp_path / "out", ("docx", "xlsx", "pdf")))
    person.choose("1.pdf")
    person.press("Ctrl+A", "Ctrl+E")
    dialog = person.dialog(ExportDialog)
    dialog.form.boxes["popo"].setFocus()
    person.press("Tab", "Down", "Tab", "Space", "Tab", "Space", "Tab")
    assert dialog.form.folder.edit.hasFocus()
    person.press("Return")
    person.wait_for_export()
    assert Preferences().delivery().options == ExportOptions(word_styles="plain", pdf_a=True)
    assert [path.name for path in (tmp_path / "out").glob("*.xlsx")] == ["All tables.xlsx"]
    entries = openpyxl.load_workbook(tmp_path / "out" / "All tables.xlsx").worksheets[1]
    assert sorted(row[2:4] for row in list(entries.values)[1:]) == [(1.5, "1.pdf"), (2.5, "2.pdf"), (4, "1.pdf"), (4, "2.pdf")]  # fmt: skip
    assert "pdfaid:part" in pymupdf.open(tmp_path / "out" / "1.pdf").get_xml_metadata()
    person.press("Ctrl+E")
    assert person.dialog(ExportDialog).one_workbook.isChecked()
    person.press("Escape")


def test_a_folder_keeps_its_options_and_reports_what_was_not_written(person, letter, tmp_path):
    (folder := tmp_path / "in").mkdir()
    pymupdf.open(letter).save(folder / "locked.pdf", encryption=pymupdf.PDF_ENCRYPT_AES_256, owner_pw="owner")
    letter.rename(folder / "letter.pdf")
    archival = ExportOptions(pdf_a=True)
    person.window.workspace.preferences.set_delivery(Delivery(tmp_path / "out", ("xlsx", "pdf"), archival))
    person.window.adding.convert.trigger()
    dialog = person.dialog(FolderDialog)
    dialog.source.edit.setText(str(folder))
    person.click(dialog.main_button)
    assert person.wait_for_state("letter.pdf").auto_export.options == archival
    assert person.wait_for_state("locked.pdf", State.FAILED).queue.error.code is Code.NO_ARCHIVE
    person.window.show_report()
    written = person.dialog(ReportDialog).list.items[-1]
    assert (written.outputs, written.note.code) == ((tmp_path / "out" / "letter.pdf",), Code.NO_WORKBOOK)
    person.press("Escape")
