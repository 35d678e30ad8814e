import pytest
from hypothesis import settings

import pageloom
from pageloom_resources import SAMPLE
from printing import typeset

settings.register_profile("seeded", derandomize=True, database=None, deadline=None, max_examples=200)
settings.load_profile("seeded")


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
