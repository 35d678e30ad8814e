"""Which documents, pages and names an export takes, and what it does about files in its way."""

import pymupdf
import pytest
from PySide6.QtWidgets import QMessageBox

from pageloom_desktop.dialogs.export import ExportDialog
from pageloom_desktop.dialogs.originals import PasswordDialog
from pageloom_desktop.dialogs.report import ReportDialog
from pageloom_desktop.services.preferences import Delivery
from printing import typeset
from workbooks import print_statement


def begin(person, folder, *formats):
    person.window.workspace.preferences.set_delivery(Delivery(folder, formats))
    person.press("Ctrl+E")
    return person.dialog(ExportDialog)


def enter(person, field, text):
    field.setFocus()
    field.selectAll()
    person.type(text)


def names_in(folder):
    return sorted(path.name for path in folder.iterdir() if path.is_file())


def test_some_pages_are_exported_under_a_name_with_their_corrections(editor, tmp_path):
    editor.click_heading("3 Next year")
    editor.press("Tab")
    dialog = begin(editor, out := tmp_path / "out", "md", "pdf", "docx", "xlsx", "json")
    for pages, complaint in (("two", "is not a page"), ("4", "no page 4")):
        enter(editor, dialog.pages, pages)
        editor.press("Return")
        assert complaint in dialog.problem.text()
    enter(editor, dialog.pages, "3")
    assert dialog.name.text() == "sample-pages-3"
    enter(editor, dialog.name, "../plans")
    editor.press("Return")
    assert "Give a file name" in dialog.problem.text()
    enter(editor, dialog.name, "Plans v1.2.docx")
    editor.press("Return")
    editor.wait_for_export()
    assert names_in(out) == [f"Plans v1.2.{suffix}" for suffix in ("docx", "json", "md", "pdf", "xlsx")]
    assert "### 3 Next year" in (out / "Plans v1.2.md").read_text()
    assert not any(word in (out / "Plans v1.2.json").read_text() for word in ("Weather", "Yields"))
    assert len(pymupdf.open(out / "Plans v1.2.pdf")) == 1
    assert editor.entry("sample.pdf").outputs == ()  # a row stands for the whole document


@pytest.mark.parametrize(
    ("answer", "names", "is_kept"),
    [
        ("Keep Both", ["letter (converted).md", "letter.docx", "letter.md"], True),
        ("Skip These", ["letter.docx", "letter.md"], True),
        ("Replace", ["letter.docx", "letter.md"], False),
    ],
)
def test_a_file_in_the_way_costs_no_other_format(person, letter, tmp_path, answer, names, is_kept):
    (out := tmp_path / "out").mkdir()
    (out / "letter.md").write_text("Mine")
    person.drop(letter)
    person.wait_for_state("letter.pdf")
    dialog = begin(person, out, "md", "docx")
    ended = []
    dialog.exported.connect(ended.extend)
    person.press("Return")
    person.dialog(QMessageBox)
    person.push(answer)
    (outcome,) = person.wait(lambda: ended)
    assert (names_in(out), (out / "letter.md").read_text() == "Mine") == (names, is_kept)
    assert len(outcome.outputs) == len(names) - is_kept


def test_everything_is_offered_beside_the_selection_and_one_workbook_keeps_both(person, tmp_path):
    person.drop(*(print_statement(tmp_path / f"{n}.pdf", n, [f"{n}.50", "4.00"]) for n in (1, 2)))
    person.wait_for_batch()
    (out := tmp_path / "out").mkdir()
    (out / "Year.xlsx").write_text("Mine")
    person.choose("1.pdf")
    dialog = begin(person, out, "md", "xlsx")
    dialog.scope.setFocus()
    person.press("Down")
    person.tick(dialog.one_workbook)
    enter(person, dialog.name, "Year")
    person.press("Return")
    person.dialog(QMessageBox)
    person.press("Return")
    person.wait_for_export()
    assert names_in(out) == ["1.md", "2.md", "Year (converted).xlsx", "Year.xlsx"]
    assert (out / "Year.xlsx").read_text() == "Mine"


def test_declining_an_unprotected_copy_or_a_password_costs_only_that_format(person, tmp_path):
    typeset("<p>Salaries.</p>").save(tmp_path / "pay.pdf", encryption=5, user_pw="sesame")
    person.drop(tmp_path / "pay.pdf")
    person.dialog(PasswordDialog)
    person.type("sesame")
    person.press("Return")
    person.wait_for_state("pay.pdf")
    person.export(tmp_path / "safe", "docx", "pdf")
    person.dialog(QMessageBox)
    person.press("Return")
    assert "no copy without its protection" in person.dialog(ReportDialog).list.items[0].note
    assert names_in(tmp_path / "safe") == ["pay.pdf"]
    person.restart()
    person.export(tmp_path / "open", "docx", "pdf")
    person.dialog(QMessageBox)
    person.push("Write Unprotected")
    person.dialog(PasswordDialog)
    person.press("Escape")
    (outcome,) = person.dialog(ReportDialog).list.items
    assert (outcome.reason, outcome.outputs) == (
        "the PDF needs a password",
        (tmp_path / "open" / "pay.docx",),
    )
