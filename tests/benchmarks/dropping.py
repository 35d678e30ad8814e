"""How the window copes with a drop of 200 letters, and with a library of 5,000 documents.

    python tests/benchmarks/dropping.py

The 5,000 are rows that share one letter's reading, in 250 folders.
"""

import itertools
import os
import sys
import tempfile
import time
from pathlib import Path

sys.path.insert(0, str(Path(__file__).parents[1]))

LETTERS, ROWS, FOLDERS = 200, 5000, 250


def time_drop(person, folder, title):
    from PySide6.QtCore import QTimer

    person.window.workspace.batches.forget()
    ticks, ticker = [time.perf_counter()], QTimer(interval=5)
    ticker.timeout.connect(lambda: ticks.append(time.perf_counter()))
    ticker.start()
    person.drop(folder)
    person.wait(person.window.library.summary.isVisible, 900)
    ticker.stop()
    stall = 1000 * max(b - a for a, b in itertools.pairwise(ticks))
    count = len(list(folder.glob("*.docx")))
    print(f"{title}: {ticks[-1] - ticks[0]:.1f} s, {count} Word files, longest stall {stall:.0f} ms")


def fill_library(db, folder):
    from pageloom.library.database import writing
    from pageloom.library.documents import StoredDocument
    from pageloom.library.entries import Entries
    from pageloom.library.entry import Output, State
    from pageloom.library.entry_outputs import edition_of, record_output

    entries = Entries(db)
    stored = StoredDocument(db, entries.all()[0].reading.id)
    with writing(db):
        for n in range(ROWS - LETTERS):
            path = folder / f"client {n % FOLDERS}" / f"{n}.pdf"
            entries.use_reading(entry := entries.add(path, Path(path.stem), state=State.DONE), stored)
            entries.set_findings(entry, n % 3)
            record_output(
                db, entry, Output("docx", path.with_suffix(".docx")), edition_of(db, entry, stored.id)
            )


def time_library(person):
    from PySide6.QtWidgets import QApplication

    from pageloom_desktop.library.standing import Standing

    library = person.window.library
    steps = {
        "Loading the list": library.model.reload,
        "Filtering": lambda: library.filters.choose(Standing.NEEDS_A_LOOK),
        "Showing all again": lambda: library.filters.choose(None),
        "Scrolling to the end": library.table.scrollToBottom,
        "Selecting all": library.table.selectAll,
        "Sorting by name": lambda: library.model.sort(0),
    }
    for title, step in steps.items():
        person.pause(0.5)
        start = time.perf_counter()
        step()
        QApplication.processEvents()
        print(f"{title}, {library.model.count():,} documents: {1000 * (time.perf_counter() - start):.0f} ms")
    library.model.sort(-1)


def main(scratch):
    from PySide6.QtWidgets import QApplication

    from driving import Person
    from printing import typeset

    os.environ["PAGELOOM_HOME"] = str(scratch / "home")
    os.environ.setdefault("QT_QPA_PLATFORM", "xcb" if "DISPLAY" in os.environ else "offscreen")
    for name, n in itertools.product(("first", "second"), range(LETTERS)):
        (scratch / name).mkdir(exist_ok=True)
        typeset(f"<h1>Letter {n}</h1><p>The {name} rent is due.</p>").save(scratch / name / f"{n}.pdf")
    application, person = QApplication([]), Person(writes=True)
    time_drop(person, scratch / "first", "Dropping 200 letters")
    time_drop(person, scratch / "first", "Dropping them again")
    fill_library(person.window.workspace.db, scratch)
    person.restart()
    time_library(person)
    time_drop(person, scratch / "second", "Dropping 200 more on those")
    person.leave()
    application.quit()


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as temporary:
        main(Path(temporary))
