from pathlib import Path

import pytest
from click.testing import CliRunner

from diarkit.cli import main

ROOT = Path(__file__).parents[1]


@pytest.fixture
def cli():
    """Run a command in this process; an exception that would be a traceback fails the test."""
    return lambda *words: CliRunner().invoke(main, list(map(str, words)), catch_exceptions=False)


@pytest.fixture
def refusal(cli):
    """Run a command that must fail with one line, and return that line."""

    def run(*words):
        result = cli(*words)
        assert result.exit_code != 0
        (line,) = result.stderr.strip().splitlines()
        return line

    return run


@pytest.fixture(scope="session")
def shared_data():
    folder = ROOT.parent / "shared" / "data"
    if not folder.is_dir():
        pytest.skip("needs the measurement data in ../shared/data")
    return folder


@pytest.fixture(scope="session")
def example():
    """The bundled synthetic conversation. Its reference is beside it, with the suffix .rttm."""
    return ROOT / "examples" / "conversation.flac"
