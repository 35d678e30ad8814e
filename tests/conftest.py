import os

import pytest
from hypothesis import settings

import pageloom
from pageloom_resources import SAMPLE
from printing import typeset

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")
os.environ.setdefault("OMP_NUM_THREADS", "1")  # two test processes whose threads spin hardly advance


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """The tests of a folder share fixtures that are slow to make, and so stay in one process."""
    for item in items:
        item.add_marker(pytest.mark.xdist_group(item.path.parent.name))


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has a library of its own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PAGELOOM_HOME", str(folder))
    return folder


@pytest.fixture(scope="session")
def sample():
    return pageloom.convert(SAMPLE)


@pytest.fixture
def letter(tmp_path):
    """A one-page PDF that is quick to read."""
    typeset("<p>Dear neighbour, the confidential password is marmalade.</p>").save(tmp_path / "letter.pdf")
    return tmp_path / "letter.pdf"
