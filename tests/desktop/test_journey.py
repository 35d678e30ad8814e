"""From a dropped folder to an export, with the process killed on the way."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

import psutil
from PySide6.QtWidgets import QApplication

from driving import Person
from pageloom.library.entry import State
from pageloom_desktop.document.outline.alike import AlikeDialog
from pageloom_resources import SAMPLE
from printing import tables, typeset
from readings import outline

KILLED = 15 if sys.platform == "win32" else -9  # the exit status


def correct_and_die(folder):
    person = Person()
    person.drop(folder)
    person.wait_for_state("garden.pdf")
    person.open("garden.pdf")
    person.click_heading("1.1 Weather")
    person.press("Tab")
    person.push("Same style: 3 would change")
    assert person.dialog(AlikeDialog).list.count() == 3
    person.push("Change 3 Headings")
    person.press("Alt+2", "Down")
    person.push("Split")
    assert len(tables(person.document)) == 2
    person.push("Join")
    person.drop(Path(folder).with_name("long.pdf"))
    person.wait(lambda: (entry := person.entry("long.pdf")) and entry.queue.pages_done)
    assert person.entry("long.pdf").queue.state is not State.DONE
    psutil.Process().kill()


def test_corrections_and_the_queue_outlive_a_kill(request, tmp_path):
    (folder := tmp_path / "in" / "reports").mkdir(parents=True)
    shutil.copy(SAMPLE, folder / "garden.pdf")
    typeset(*(f"<p>This is page {n} of a long file.</p>" for n in range(300))).save(tmp_path / "long.pdf")
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1]), "LANGUAGE": "en"}
    died = subprocess.run(
        [sys.executable, __file__, tmp_path / "in"], env=environment, stderr=subprocess.PIPE, text=True
    )
    assert (died.returncode, "Traceback" in died.stderr) == (KILLED, False), died.stderr

    person = request.getfixturevalue("person")
    person.open("garden.pdf")
    assert [level for level, _ in outline(person.document)] == [1, 2, 4, 4, 2, 4, 4, 2]
    assert len(tables(person.document)) == 1
    person.press("Ctrl+Z")
    person.export(tmp_path / "out", "md")
    person.wait_for_export()
    markdown = (tmp_path / "out" / "garden.md").read_text("utf-8")
    assert (markdown.count("\n#### "), markdown.count("| Plot | Main crop")) == (4, 2)
    person.press("Ctrl+Z", "Ctrl+Z", "Ctrl+Z")
    assert [level for level, _ in outline(person.document)] == [1, 2, 3, 3, 2, 3, 3, 2]
    assert person.wait_for_state("long.pdf").queue.pages_done == 300


if __name__ == "__main__":
    application = QApplication([])
    correct_and_die(sys.argv[1])
