import os
import threading
from dataclasses import replace
from pathlib import Path

import pytest
from PySide6.QtGui import QDesktopServices

from driving import Person
from pageloom.library.database import open_library
from pageloom.reading.builtin.reader import BuiltinReader
from pageloom.sources.source import open_source
from pageloom_desktop.services.preferences import Preferences
from pageloom_resources import SAMPLE
from readings import shelve

os.environ["QT_QPA_PLATFORM"] = os.environ.get("PAGELOOM_TEST_SCREEN", "offscreen")


def with_window(writes):
    """Nothing of it may outlive the test, and any exception that nothing handles fails it."""
    Preferences().store("language", "en")
    threads = set(threading.enumerate())
    person = Person(writes)
    yield person
    person.leave()
    assert set(threading.enumerate()) <= threads


@pytest.fixture
def person(qtbot, home):
    """Who has chosen that a drop writes nothing."""
    yield from with_window(writes=False)


@pytest.fixture
def newcomer(qtbot, home):
    """Who has chosen nothing."""
    yield from with_window(writes=True)


@pytest.fixture
def shown_outside(monkeypatch):
    """The files and folders that the system's programs are asked to open."""
    shown = []
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda url: not shown.append(Path(url.toLocalFile())))
    return shown


@pytest.fixture(scope="session")
def sample_readings():
    return list(BuiltinReader().read(open_source(SAMPLE), [1, 2, 3]))


@pytest.fixture
def shelved(person, sample_readings, tmp_path):
    """Puts the sample, or other readings of it, into the library as if it had been converted, and opens it."""

    def shelved(readings=sample_readings, findings=()):
        (tmp_path / "sample.pdf").write_bytes(SAMPLE.read_bytes())
        readings = [
            replace(r, findings=tuple(f for f in findings if f.page == r.page.number)) for r in readings
        ]
        with open_library() as db:
            shelve(db, readings, open_source(tmp_path / "sample.pdf").origin)
        person.wait_for_state("sample.pdf")
        person.open("sample.pdf")
        return person

    return shelved


@pytest.fixture
def editor(shelved):
    return shelved()
