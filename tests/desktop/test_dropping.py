"""What is dropped on the window ends in files, and never costs the user one."""

import os
import shutil
from pathlib import Path
from zipfile import ZipFile

import pymupdf
import pytest
from PySide6.QtWidgets import QMessageBox

from pageloom.jobs.files.naming import due_outputs
from pageloom.library.database import library_path, open_library
from pageloom.library.entries import Entries
from pageloom.library.entry import State
from pageloom_desktop.dialogs.delivery import DropFormatsDialog
from pageloom_desktop.dialogs.originals import PasswordDialog
from pageloom_desktop.library.model import Column
from pageloom_desktop.services.preferences import DropChoice, Preferences
from pageloom_resources import SAMPLE
from printing import typeset
from workbooks import print_statement


def note(path, text="A note.", **how):
    path.parent.mkdir(parents=True, exist_ok=True)
    typeset(f"<p>{text}</p>").save(path, **how)
    return path


def files_in(folder):
    return sorted(path.relative_to(folder).as_posix() for path in folder.rglob("*") if path.is_file())


def word_text(path):
    with ZipFile(path) as package:
        return package.read("word/document.xml").decode()


def choose(person, *formats, folder=None):
    person.window.workspace.preferences.drop = DropChoice(formats, folder)
    person.window.workspace.drop_changed.emit()


def convert(person, *paths):
    summary = person.window.library.summary
    summary.hide()
    person.window.workspace.batches.forget()
    person.drop(*paths)
    return person.wait_for_batch()


def files_detail(person, name):
    return person.window.library.model.detail(person.entry(name), Column.FILES)


def test_a_folder_dropped_on_a_fresh_window_ends_as_word_files(newcomer, tmp_path, shown_outside):
    note(tmp_path / "Smith" / "lease.pdf", "The rent is due on Monday.")
    note(tmp_path / "Smith" / "letters" / "first.pdf", "Dear Mrs Smith.")
    newcomer.drop(tmp_path / "Smith")
    assert newcomer.wait_for_batch() == "2 files converted."
    assert files_in(tmp_path / "Smith") == [
        "lease.docx",
        "lease.pdf",
        "letters/first.docx",
        "letters/first.pdf",
    ]
    assert "The rent is due on Monday." in word_text(tmp_path / "Smith" / "lease.docx")
    newcomer.click_link("first.pdf", "Word")
    newcomer.click_link("first.pdf", "Folder")
    newcomer.push("Show the Folder")
    assert [path.relative_to(tmp_path / "Smith").as_posix() for path in shown_outside] == ["letters/first.docx", "letters", "."]  # fmt: skip
    assert newcomer.screen is None


def test_the_choice_is_made_by_keyboard_shown_and_remembered(newcomer, tmp_path):
    options = newcomer.window.library.welcome.options
    options.setFocus()
    newcomer.press("Tab", "Tab", "Space", "Tab", "Space")
    newcomer.tick(newcomer.dialog(DropFormatsDialog).form.boxes["md"])
    newcomer.push("Save")
    assert "Lease.docx, Lease (searchable).pdf, Lease.md in the same folder" in options.example.text()
    newcomer.face()
    options.place.setFocus()
    newcomer.press("Down")
    newcomer.pick(tmp_path)
    newcomer.restart()
    assert Preferences().drop == DropChoice(("docx", "pdf", "md"), tmp_path)
    assert f"Lease.pdf, Lease.md in {tmp_path}" in newcomer.window.library.welcome.options.example.text()


def test_dropping_again_converts_no_output_and_piles_nothing_up(newcomer, tmp_path):
    folder = note(tmp_path / "in" / "a.pdf").parent
    pymupdf.open(folder / "a.pdf")[0].get_pixmap(dpi=120).save(folder / "a.png")
    print_statement(folder / "b.pdf", 1, ["1.50", "4.00"])
    (folder / "b.docx").write_text("Mine")
    choose(newcomer, "docx", "xlsx", "pdf")
    assert convert(newcomer, folder).startswith("3 files converted.")
    written = sorted(set(files_in(folder)) - {"a.pdf", "a.png", "b.pdf", "b.docx"})
    assert written == ["a.pdf (searchable).pdf", "a.pdf.docx", "a.png (searchable).pdf", "a.png.docx", "b (converted).docx", "b (searchable).pdf", "b.xlsx"]  # fmt: skip
    assert files_detail(newcomer, "a.pdf") == "a.pdf.docx · No tables, so no workbook"
    (folder / "a.pdf.docx").write_text("Edited in Word")
    before = {path: path.read_bytes() for path in folder.iterdir()}
    (folder / "b.xlsx").unlink()
    convert(newcomer, folder)
    convert(newcomer, *folder.iterdir())
    convert(newcomer, folder / "a.pdf")
    assert {path: path.read_bytes() for path in folder.iterdir()} == before
    assert (newcomer.window.library.model.count(), (folder / "b.docx").read_text()) == (3, "Mine")
    convert(newcomer, folder.rename(tmp_path / "renamed"))
    assert not [e.name for e in newcomer.window.library.model.everything if "searchable" in e.name]


def test_two_folders_of_one_name_do_not_mix(newcomer, tmp_path):
    for client in ("Smith", "Jones"):
        note(tmp_path / client / "2026" / "tax" / f"{client}.pdf")
    choose(newcomer, "docx", folder=tmp_path / "out")
    for client in ("Smith", "Jones", "Smith"):
        convert(newcomer, tmp_path / client / "2026")
    assert files_in(tmp_path / "out") == ["2026 (Jones)/tax/Jones.docx", "2026/tax/Smith.docx"]
    newcomer.window.library.table.clearSelection()
    newcomer.export(tmp_path / "again", "md")
    newcomer.wait_for_export()
    assert files_in(tmp_path / "again") == ["2026 (Smith)/tax/Smith.md", "2026/tax/Jones.md"]


def correct(person, name):
    person.open(name)
    person.click_heading("1.1 Weather")
    person.press("Tab", "Ctrl+L")


def test_a_correction_makes_the_files_stale_and_a_click_updates_them(newcomer, tmp_path):
    shutil.copy(SAMPLE, tmp_path / "garden.pdf")
    choose(newcomer, "md")
    convert(newcomer, tmp_path / "garden.pdf")
    correct(newcomer, "garden.pdf")
    assert newcomer.links("garden.pdf") == ["Update", ".md", "Folder"]
    newcomer.open("garden.pdf")
    newcomer.press("Ctrl+Z", "Ctrl+L")
    assert newcomer.links("garden.pdf") == [".md", "Folder"]
    correct(newcomer, "garden.pdf")
    newcomer.export(tmp_path / "sent", "md")  # which leaves the dropped one's file as stale as it was
    newcomer.wait_for_export()
    newcomer.restart()
    newcomer.click_link("garden.pdf", "Update")
    newcomer.wait_for_state("garden.pdf")
    assert "\n#### 1.1 Weather" in (tmp_path / "garden.md").read_text()
    (tmp_path / "garden.md").write_text("Edited by the user")
    correct(newcomer, "garden.pdf")
    newcomer.press("Ctrl+U")
    newcomer.wait_for_state("garden.pdf")
    assert (tmp_path / "garden.md").read_text() == "Edited by the user"
    assert files_detail(newcomer, "garden.pdf") == "garden (converted).md"


def test_a_file_with_corrections_outlasts_its_document(newcomer, tmp_path):
    shutil.copy(SAMPLE, tmp_path / "garden.pdf")
    choose(newcomer, "md")
    convert(newcomer, tmp_path / "garden.pdf")
    correct(newcomer, "garden.pdf")
    newcomer.push("Update the Files")
    newcomer.wait_for_state("garden.pdf")
    newcomer.choose("garden.pdf")
    newcomer.press("Del")
    newcomer.dialog(QMessageBox)
    newcomer.push("Remove")
    newcomer.wait(newcomer.window.library.welcome.isVisible)
    convert(newcomer, tmp_path / "garden.pdf")
    assert "\n#### 1.1 Weather" in (tmp_path / "garden.md").read_text()
    assert "\n### 1.1 Weather" in (tmp_path / "garden (converted).md").read_text()


def test_a_moved_file_is_said_to_be_gone_and_comes_back_only_when_asked(newcomer, letter, shown_outside):
    convert(newcomer, letter)
    letter.with_suffix(".docx").rename(letter.with_name("filed.docx"))
    newcomer.click_link("letter.pdf", "Word")
    assert ("moved or deleted" in newcomer.window.banner.message.text(), shown_outside) == (True, [])
    newcomer.window.workspace.queue.read_again([newcomer.entry("letter.pdf")], "builtin")
    newcomer.wait_for_state("letter.pdf")
    assert not letter.with_suffix(".docx").exists()
    newcomer.click_link("letter.pdf", "Write Again")
    newcomer.wait(lambda: newcomer.links("letter.pdf") == ["Word", "Folder"])
    assert letter.with_suffix(".docx").exists()


@pytest.mark.parametrize("remedy", ["retry", "export"])
def test_a_place_that_cannot_be_written_is_named_and_no_other_is_used(newcomer, tmp_path, letter, remedy):
    (tmp_path / "out").write_text("A file where the folder should be")
    choose(newcomer, "docx", folder=tmp_path / "out")
    assert convert(newcomer, letter) == "1 failed."
    model, entry = newcomer.window.library.model, newcomer.entry("letter.pdf")
    assert (model.status(entry)[0], files_in(tmp_path)) == ("Read, but not written", ["letter.pdf", "out"])
    assert str(tmp_path / "out") in model.detail(entry, Column.STATUS)
    if remedy == "retry":
        (tmp_path / "out").unlink()
        newcomer.push("Retry")
    else:
        newcomer.export(tmp_path / "elsewhere", "docx")
    entry = newcomer.wait_for_state("letter.pdf")
    assert (entry.queue.error, [each.path for each in entry.outputs]) == (
        None,
        [*tmp_path.glob("*/letter.docx")],
    )
    assert newcomer.links("letter.pdf") == ["Word", "Folder"]


def test_a_read_only_folder_is_said_to_be_so(newcomer, tmp_path, request):
    folder = note(tmp_path / "archive" / "a.pdf").parent
    folder.chmod(0o500)
    request.addfinalizer(lambda: folder.chmod(0o700))
    if os.access(folder, os.W_OK):
        pytest.skip("this user may write anywhere")
    assert convert(newcomer, folder) == "1 failed."
    assert newcomer.entry("a.pdf").queue.error == f"cannot write {folder / 'a.docx'}: Permission denied"


def test_a_protected_pdf_gets_an_unprotected_copy_only_after_a_yes(newcomer, tmp_path):
    choose(newcomer, "docx", "pdf")
    newcomer.drop(note(tmp_path / "pay.pdf", "Salaries.", encryption=5, user_pw="sesame"))
    newcomer.dialog(PasswordDialog)
    newcomer.type("sesame")
    newcomer.press("Return")
    newcomer.wait_for_state("pay.pdf")
    assert pymupdf.open(tmp_path / "pay (searchable).pdf").needs_pass
    newcomer.restart()
    for answer in ("Do Not Write", "Write Unprotected"):
        assert files_in(tmp_path) == ["pay (searchable).pdf", "pay.pdf"]
        newcomer.click_link("pay.pdf", "Write Unprotected…")
        newcomer.dialog(QMessageBox)
        newcomer.push(answer)
        newcomer.wait_for_state("pay.pdf")
    assert "Salaries." in word_text(tmp_path / "pay.docx")


def test_open_with_the_sample_and_the_choice_of_nothing_write_nothing(newcomer, tmp_path, letter):
    shipped = files_in(SAMPLE.parent)
    newcomer.push("Try the Sample")
    newcomer.wait_for_state("sample.pdf")
    newcomer.drop(SAMPLE)
    newcomer.window.open_paths([letter])
    newcomer.wait_for_state("letter.pdf")
    newcomer.wait(lambda: newcomer.screen)
    newcomer.press("Ctrl+L")
    newcomer.tick(newcomer.window.library.options.boxes["docx"])
    assert convert(newcomer, note(tmp_path / "b.pdf")) == "1 file read, with nothing written."
    assert (files_in(tmp_path), files_in(SAMPLE.parent)) == (["b.pdf", "letter.pdf"], shipped)


def test_a_batch_outlasts_a_restart_and_leads_to_the_first_finding(newcomer, tmp_path):
    for number in range(8):
        note(tmp_path / f"{number}.pdf", f"Note {number}.")
    print_statement(tmp_path / "doubt.pdf", 1, ["1,234", "2,345"])
    (tmp_path / "empty.pdf").touch()
    newcomer.drop(tmp_path)
    newcomer.wait_for_state("0.pdf")
    newcomer.push("Pause")
    newcomer.restart()
    assert newcomer.window.library.model.count(State.PAUSED)
    newcomer.push("Resume")
    assert newcomer.wait_for_batch() == "9 files converted. 1 needs a look. 1 failed."
    assert sorted(path.stem for path in tmp_path.glob("*.docx")) == [*"01234567", "doubt"]
    model = newcomer.window.library.model
    for title, names in (("Failed (1)", ["empty.pdf"]), ("Needs a look (1)", ["doubt.pdf"])):
        newcomer.push(title)
        assert [entry.name for entry in model.entries] == names
    newcomer.push("Look at the First")
    newcomer.wait(lambda: newcomer.screen.review.isVisible())
    newcomer.press("2", "Ctrl+L")
    assert newcomer.wait(lambda: newcomer.entry("doubt.pdf").findings == 0)


def test_a_file_that_is_dropped_while_it_is_being_opened_is_still_written(newcomer, tmp_path):
    typeset(*(f"<p>Page {n}.</p>" for n in range(40))).save(tmp_path / "long.pdf")
    newcomer.window.open_paths([tmp_path / "long.pdf"])
    newcomer.wait_for_state("long.pdf", State.READING)
    newcomer.drop(tmp_path / "long.pdf")
    assert "beside the originals" in newcomer.wait(newcomer.window.banner.message.text)
    newcomer.wait(lambda: newcomer.entry("long.pdf").outputs)
    assert files_in(tmp_path) == ["long.docx", "long.pdf"]


def test_files_of_one_stem_that_are_dropped_apart_get_a_file_each(newcomer, tmp_path):
    choose(newcomer, "md", "pdf", folder=tmp_path / "out")
    for client in ("Smith", "Jones", "Brown"):
        newcomer.drop(note(tmp_path / client / "scan.pdf", client))
    newcomer.wait(lambda: newcomer.window.library.model.count(State.DONE) == 3)
    for entry in newcomer.window.library.model.everything:
        assert entry.output("md").path.read_text() == entry.path.parent.name + "\n"
    newcomer.drop(tmp_path / "out")
    assert newcomer.wait(newcomer.window.banner.message.text) == "6 files or folders could not be added."


@pytest.mark.parametrize("name", ["format-1", "format-2", "format-2-findings"])
def test_an_older_library_starts_to_write_nothing(name):
    shutil.copyfile(Path(__file__).parents[1] / "library" / "released" / f"{name}.sqlite", library_path())
    with open_library() as db:
        entries = Entries(db).all()
    assert entries and not any(map(due_outputs, entries))
    known = [(output.path, output.is_stale) for entry in entries for output in entry.outputs]
    assert known == [(Path("/out/lease.docx"), True), (Path("/out/lease.md"), True)] * ("findings" in name)


def test_the_library_is_grouped_by_folder_unless_it_is_sorted(person, tmp_path):
    person.drop(note(tmp_path / "Smith" / "a.pdf"), note(tmp_path / "Smith" / "c.pdf"))
    person.wait_for_state("c.pdf")
    person.drop(note(tmp_path / "Jones" / "b.pdf"))
    person.wait_for_state("b.pdf")
    table, model = person.window.library.table, person.window.library.model

    def names():
        return [Path(model.index(row, 0).data()).name for row in range(model.rowCount())]

    assert names() == ["Jones", "b.pdf", "Smith", "a.pdf", "c.pdf"]
    assert model.index(1, Column.ADDED).data()
    person.press("Down")
    assert [entry.name for entry in table.chosen] == ["a.pdf"]
    person.click_row(table, model.index(2, 0))
    assert [entry.name for entry in table.chosen] == ["a.pdf", "c.pdf"]
    person.click(table.header().viewport(), table.header().rect().adjusted(0, 0, -1200, 0).center())
    assert names() == ["a.pdf", "b.pdf", "c.pdf"]
