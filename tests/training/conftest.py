import shutil
from importlib.util import find_spec

import pytest
from click.testing import CliRunner

collect_ignore_glob = [] if all(map(find_spec, ("trl", "playwright", "apted"))) else ["test_*.py"]


@pytest.fixture(scope="session")
def chromium():
    if not shutil.which("chromium"):
        pytest.skip("needs Chromium on the path")


@pytest.fixture
def train():
    """Runs the command, which must succeed unless a status is given."""
    from pageloom_training.cli.main import main

    def train(*arguments, status=0):
        result = CliRunner().invoke(main, list(map(str, arguments)), catch_exceptions=False)
        assert result.exit_code == status, result.output
        return result.output

    return train
