import pytest


@pytest.fixture(autouse=True)
def home(tmp_path_factory, monkeypatch):
    """Each test has a library of its own."""
    folder = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("PAGELOOM_HOME", str(folder))
    return folder
