"""Every start of the program ends in the one window."""

import subprocess
import sys

import pytest
from PySide6.QtCore import QLockFile

from pageloom.errors import LibraryError
from pageloom_desktop.services import handover
from printing import typeset


@pytest.fixture
def lock(home):
    """As the window's process holds it."""
    held = QLockFile(str(home / "window.lock"))
    assert held.tryLock(0)
    yield
    held.unlock()


def start(person, folder, *commands):
    starts = [subprocess.Popen([sys.executable, "-m", "pageloom", "open", *c], cwd=folder) for c in commands]
    person.wait(lambda: None not in [each.poll() for each in starts])
    assert {each.returncode for each in starts} == {0}


def test_files_that_are_converted_from_the_file_manager_end_as_dropped_ones(newcomer, lock, tmp_path):
    (tmp_path / "März").mkdir()
    for name in ("lease.pdf", "发票.pdf", "März/note.pdf"):
        typeset("<p>The rent is due on Monday.</p>").save(tmp_path / name)
    start(newcomer, tmp_path, *(("--convert", name) for name in ("lease.pdf", "发票.pdf", "März")))
    newcomer.wait(lambda: len(newcomer.window.workspace.entries.all()) == 3)
    newcomer.wait(lambda: len(list(tmp_path.rglob("*.docx"))) == 3)
    assert sorted(path.name for path in tmp_path.rglob("*.docx")) == ["lease.docx", "note.docx", "发票.docx"]


def test_starts_that_come_together_are_one_drop(newcomer, tmp_path):
    typeset("<p>The lease.</p>").save(tmp_path / "lease.pdf")
    typeset("<p>Its photograph.</p>")[0].get_pixmap(clip=(60, 80, 300, 130), dpi=150).save(
        tmp_path / "lease.png"
    )
    for name in ("lease.pdf", "lease.png"):
        handover.hand_over([tmp_path / name], converts=True).unlock()
    assert newcomer.wait_for_batch().startswith("2 files converted")
    assert sorted(path.name for path in tmp_path.glob("*.docx")) == ["lease.pdf.docx", "lease.png.docx"]


def test_open_with_shows_the_document_in_the_open_window_and_writes_nothing(newcomer, lock, letter):
    newcomer.window.showMinimized()
    start(newcomer, letter.parent, [letter.name])
    newcomer.wait_for_state("letter.pdf")
    assert newcomer.wait(lambda: newcomer.screen).session.entry.name == "letter.pdf"
    assert (newcomer.window.isMinimized(), list(letter.parent.iterdir())) == (False, [letter])


def test_a_window_that_does_not_answer_is_reported_and_gets_nothing_later(lock, letter, monkeypatch):
    monkeypatch.setattr(handover, "PATIENCE", 0)
    with pytest.raises(LibraryError, match="does not answer"):
        handover.hand_over([letter], converts=True)
    assert list(handover.take_notes()) == []
