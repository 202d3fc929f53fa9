import os
from pathlib import Path

import pytest
import soundfile
from click.testing import CliRunner

import diarkit
from diarkit.cli import main
from diarkit.config.layers import PRESETS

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
    if not (folder := os.environ.get("DIARKIT_TEST_DATA")):
        pytest.skip("needs the project's measurement data: set DIARKIT_TEST_DATA to its folder")
    return Path(folder)


@pytest.fixture(scope="session")
def example():
    """The bundled synthetic conversation. Its reference is beside it, with the suffix .rttm."""
    return ROOT / "examples" / "conversation.flac"


@pytest.fixture(scope="session")
def samples(example):
    return soundfile.read(example, dtype="float32")[0]


@pytest.fixture(scope="session")
def reference(example):
    return diarkit.read(example.with_suffix(".rttm"))


@pytest.fixture(scope="session")
def neural(tmp_path_factory):
    """Options for the neural preset: the real segmentation model, and a stand-in for CAM++.

    Set DIARKIT_TEST_VOICE_MODEL to the path of CAM++ to test with that too.
    """
    if given := os.environ.get("DIARKIT_TEST_VOICE_MODEL"):
        return {"voice_model": given}
    from tiny_voice_model import write_tiny_voice_model

    return {"voice_model": write_tiny_voice_model(tmp_path_factory.mktemp("models") / "tiny.onnx")}


@pytest.fixture(params=PRESETS)
def preset(request):
    """Options for each preset in turn."""
    extra = request.getfixturevalue("neural") if request.param == "neural" else {}
    return {"preset": request.param, **extra}


@pytest.fixture(params=["default", "neural"])
def modern_preset(request):
    return request.getfixturevalue("neural") if request.param == "neural" else {}
