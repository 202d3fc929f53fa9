import hashlib
from dataclasses import replace

import huggingface_hub
import numpy as np
import pytest
from helpers import RATE, as_arguments, speech_of

import diarkit
from diarkit.core.intervals import speaker_spans, time_within
from diarkit.models import catalogue, pretrained


@pytest.fixture(scope="module")
def crosstalk(samples, reference):
    """After the conversation, the guest speaks over the host's last 2 s."""
    host, guest = (speech_of(samples, reference, name)[0] for name in ("host", "guest"))
    start = len(host) - int(2.3 * RATE)
    mixed = np.pad(host, (0, len(guest)))
    mixed[start : start + len(guest)] += guest
    lead = np.pad(samples, (0, -len(samples) % (10 * RATE) + RATE))
    return np.r_[lead, mixed], [[(len(lead) + start) / RATE, (len(lead) + start) / RATE + 2]]


def test_both_speakers_are_output_in_overlap_unless_turned_off(crosstalk, neural):
    sound, window = crosstalk

    def speech_in_window(**options):
        found = diarkit.diarize(sound, RATE, num_speakers=2, **neural, **options)
        return sum(time_within(spans, window)[0] for spans in speaker_spans(found).values())

    assert speech_in_window() > 3
    assert speech_in_window(no_overlap=True) == pytest.approx(2, abs=0.1)


def test_the_segmentation_models_frames_land_on_the_right_steps():
    model = pretrained.SegmentationModel(catalogue.DOWNLOADS["pyannote"].fetch())
    counts = [len(model.run(np.zeros((1, 1, n), np.float32))[0]) for n in (1260 + 270, 1261 + 270)]
    assert counts == [2, 3]  # a frame takes 991 samples, and the next 270 more

    centres = 495 + 270 * np.arange(589)
    model.run = lambda _: np.log(np.eye(7)[(centres >= 50 * 1280) * 1] + 1e-9)[None]
    speech = model.listen(np.ones(125 * 1280, np.float32), slice(0, 125))["speech"]
    assert np.array_equal(speech > 5, np.arange(125) >= 50) and (np.abs(speech) > 5).all()


def test_a_cached_model_needs_no_network(monkeypatch):
    path = catalogue.DOWNLOADS["pyannote"].fetch()
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", None)
    assert catalogue.DOWNLOADS["pyannote"].fetch() == path


@pytest.fixture
def hub(monkeypatch, tmp_path):
    """A hub that serves b"model", and a cache that holds a damaged copy."""
    (tmp_path / "damaged").write_bytes(b"mod")
    (tmp_path / "served").write_bytes(b"model")
    cached = str(tmp_path / "damaged")
    monkeypatch.setattr(huggingface_hub, "try_to_load_from_cache", lambda **_: cached)
    monkeypatch.setattr(huggingface_hub, "hf_hub_download", lambda **_: tmp_path / "served")


def test_a_damaged_copy_is_downloaded_again(hub):
    download = replace(catalogue.DOWNLOADS["campplus"], sha256=hashlib.sha256(b"model").hexdigest())
    assert download.fetch().read_bytes() == b"model"


def test_a_failed_download_says_what_to_fetch(hub, monkeypatch):
    advice = r"fetch https://huggingface.co/csukuangfj/.*\.onnx and pass it with --voice-model"
    with pytest.raises(diarkit.DiarkitError, match=f"wrong checksum.*{advice}"):
        catalogue.DOWNLOADS["campplus"].fetch()

    def offline(**_):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "hf_hub_download", offline)
    with pytest.raises(diarkit.DiarkitError, match=advice):
        catalogue.DOWNLOADS["campplus"].fetch()


def test_without_the_extra_one_line_says_how_to_get_it(refusal, example, monkeypatch):
    monkeypatch.setattr(catalogue, "find_spec", lambda _: None)
    assert 'pip install ".[neural]"' in refusal("run", example, "--segmentation-model", "s.onnx")


def test_wrong_model_files_are_named(refusal, example, neural):
    options = ["run", example, *as_arguments(neural), "--segmentation-model"]
    assert "no such model file" in refusal(*options, "missing.onnx")
    assert "not an ONNX segmentation model" in refusal(*options, example)
    assert "not an ONNX segmentation model" in refusal(*options, neural["voice_model"])
    assert "for the neural preset" in refusal(*options, example, "--preset", "default")


def test_a_runtime_that_computes_wrongly_is_refused(refusal, example, monkeypatch, tmp_path):
    monkeypatch.setattr("onnxruntime.__version__", "1.28.1")
    assert "upgrade" in refusal("run", example, "--segmentation-model", tmp_path / "model.onnx")
