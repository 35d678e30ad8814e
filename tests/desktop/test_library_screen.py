import csv
import json
import shutil

import pymupdf
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QMessageBox

import pageloom
from pageloom.library.database import open_library
from pageloom.library.entry import State
from pageloom.sources.source import open_source
from pageloom_desktop.dialogs.folder import FolderDialog
from pageloom_desktop.dialogs.originals import PasswordDialog
from pageloom_desktop.dialogs.report import ReportDialog
from printing import endless, typeset
from processes import busiest_child
from readings import paged, paragraph, shelve


def long_file(path, pages=40):
    typeset(*(f"<p>This is page {n} of a long file.</p>" for n in range(1, pages + 1))).save(path)
    return path


def test_first_run_works_without_the_models(person):
    welcome, status = person.window.library.welcome, person.window.status
    assert (status.reader.text().split("   ·   "), status.privacy.text()) == (
        ["Reader: built-in", "Structure: rules", "Device: CPU"],
        "Nothing leaves this computer",
    )
    person.push("Not Now")
    assert (welcome.isVisible(), welcome.offer.isVisible()) == (True, False)
    person.push("Try the Sample")
    assert person.wait_for_state("sample.pdf").page_count == 3
    assert not welcome.isVisible()


def test_pause_open_resume_cancel_and_retry(person, tmp_path):
    person.drop(long_file(tmp_path / "long.pdf", 25))
    person.wait(lambda: (entry := person.entry("long.pdf")) and entry.queue.pages_done > 2)
    assert "left" in person.window.library.model.detail(person.entry("long.pdf"), 1)
    person.push("Pause")
    person.restart()
    done = person.wait_for_state("long.pdf", State.PAUSED).queue.pages_done
    person.open("long.pdf")
    assert done <= len(person.document.pages) < 25
    person.press("Ctrl+L")
    person.push("Cancel")
    person.wait_for_state("long.pdf", State.CANCELLED)
    person.push("Retry")
    person.open("long.pdf")
    person.wait(lambda: person.document.structurer == "rules")
    assert len(person.screen.structure.pages.view.pages) == 25


def test_a_crashing_worker_costs_only_its_file(person, tmp_path, letter):
    endless().save(tmp_path / "bad.pdf")
    person.drop(letter, tmp_path / "bad.pdf")
    person.wait(lambda: (entry := person.entry("bad.pdf")) and entry.queue.pending)
    assert person.wait_for_state("letter.pdf").findings == 0
    busiest_child().kill()
    assert "crashed" in person.wait_for_state("bad.pdf", State.FAILED).queue.error


def test_a_password_is_asked_for_and_never_stored(person, tmp_path, home):
    typeset("<p>Salaries.</p>").save(tmp_path / "pay.pdf", encryption=5, user_pw="open-sesame")
    person.drop(tmp_path / "pay.pdf")
    for password, complaint in (("guess", ""), ("open-sesame", "That password was wrong.")):
        assert person.dialog(PasswordDialog).problem.text() == complaint
        person.type(password)
        person.press("Return")
    assert person.wait_for_state("pay.pdf").protected
    person.restart()
    assert not any(b"open-sesame" in path.read_bytes() for path in home.iterdir() if path.is_file())
    person.choose("pay.pdf")
    person.export(tmp_path / "out", "pdf")
    person.dialog(PasswordDialog)
    person.type("open-sesame")
    person.press("Return")
    person.wait_for_export()
    assert pymupdf.open(tmp_path / "out" / "pay.pdf").needs_pass


def test_a_moved_original_is_relinked_only_to_the_same_file(editor, tmp_path, letter):
    (tmp_path / "sample.pdf").rename(tmp_path / "moved.pdf")
    editor.restart()
    editor.open("sample.pdf")
    editor.push("Find the Original")
    editor.pick(letter)
    editor.wait(lambda: "content differs" in editor.window.banner.message.text())
    editor.push("Find the Original")
    editor.pick(tmp_path / "moved.pdf")
    editor.wait(lambda: editor.screen.images.get(editor.document.pages[0], 300))
    assert (editor.screen.state.isVisible(), editor.screen.session.entry.name) == (False, "moved.pdf")


def test_a_search_hit_opens_its_page_and_removal_erases_it(editor, home):
    editor.press("Ctrl+Shift+F")
    editor.type("east fence")
    hits = editor.window.library.hits.list
    editor.wait(lambda: hits.items)
    editor.press("Return", "Return")
    session, view = editor.screen.session, editor.screen.structure.pages.view
    assert editor.wait(lambda: session.block).text.startswith("We plan to repair")
    assert view.viewport().rect().contains(view.area_of(session.block).toRect())
    editor.press("Ctrl+Shift+F", "Backspace")
    editor.choose("sample.pdf")
    editor.press("Del")
    editor.dialog(QMessageBox)
    editor.push("Remove")
    editor.wait(editor.window.library.welcome.isVisible)
    assert not any(b"fence" in path.read_bytes() for path in home.iterdir())


def test_a_watched_folder_is_mirrored_and_reported(person, tmp_path, letter):
    (inbox := tmp_path / "inbox" / "sub").mkdir(parents=True)
    person.window.adding.convert.trigger()
    dialog = person.dialog(FolderDialog)
    person.type(f'"{inbox.parent}"')
    dialog.form.folder.edit.setText(str(tmp_path / "inbox" / "out"))
    person.tick(dialog.watches)
    person.push("Start")
    shutil.copy(letter, inbox)
    for name in ("notes.txt", "empty.pdf"):
        (inbox / name).touch()
    person.wait_for_state("letter.pdf")
    person.wait_for_state("empty.pdf", State.FAILED)
    assert (tmp_path / "inbox" / "out" / "sub" / "letter.docx").exists()
    person.window.menus.report.trigger()
    person.dialog(ReportDialog)
    person.push("Save as CSV")
    person.pick(tmp_path / "report.csv")
    with (tmp_path / "report.csv").open(encoding="utf-8-sig") as file:
        assert sorted(row["outcome"] for row in csv.DictReader(file)) == ["converted", "failed", "skipped"]


def test_several_documents_export_apart_and_a_users_file_needs_a_yes(person, tmp_path, letter):
    (tmp_path / "other").mkdir()
    typeset("<p>Another letter.</p>").save(tmp_path / "other" / "Letter.pdf")
    (out := tmp_path / "out").mkdir()
    (out / "letter.pdf.md").write_text("Mine")
    person.drop(letter, tmp_path / "other" / "Letter.pdf")
    person.wait_for_state("Letter.pdf")
    person.choose("letter.pdf")
    person.choose("Letter.pdf", keys=Qt.KeyboardModifier.ShiftModifier)
    person.export(out, "md")
    person.dialog(QMessageBox)
    assert (out / "letter.pdf.md").read_text() == "Mine"
    person.push("Replace")
    person.wait_for_export()
    assert sorted(path.read_text()[:7] for path in out.iterdir()) == ["Another", "Dear ne"]


def test_a_dropped_result_is_imported(person, tmp_path):
    (tmp_path / "memo.json").write_text(
        json.dumps([{"type": "text", "text": "1 Memo", "text_level": 1, "page_idx": 0}])
    )
    person.drop(tmp_path / "memo.json")
    person.wait_for_state("memo.json")
    person.open("memo.json")
    person.click_heading("1 Memo")
    person.press("Tab")
    assert pageloom.to_markdown(person.document) == "## 1 Memo\n"


def test_an_older_reading_is_offered_for_reading_again_and_can_be_brought_back(person, letter):
    with open_library() as db:
        entry = shelve(db, paged([paragraph("An old misreading.")]), open_source(letter).origin)
        db.execute("UPDATE documents SET provenance = NULL")  # as a migration leaves it
    library = person.window.library
    assert "older version" in library.model.detail(person.wait_for_state("letter.pdf"), 1)
    library._workspace.filing._lookout.stop()  # as if all that follows fell between two of its looks
    person.push("Read Again")
    person.wait(lambda: person.entry("letter.pdf").reading != entry.reading and not library.offer.isVisible())
    assert library.model.detail(person.wait_for_state("letter.pdf"), 1) == ""
    person.choose("letter.pdf")
    library.bring_back.aboutToShow.emit()
    assert [choice.isChecked() for choice in library.bring_back.actions()] == [True, False]
    library.bring_back.actions()[1].trigger()
    person.wait(lambda: person.entry("letter.pdf").reading.id == entry.reading.id)
    person.open("letter.pdf")
    assert pageloom.to_markdown(person.document) == "An old misreading.\n"
