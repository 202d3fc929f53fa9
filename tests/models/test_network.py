from pathlib import Path

import numpy as np

import diarkit
from diarkit.features import spectra
from diarkit.features.analysis import analyse
from diarkit.models import network
from diarkit.models.catalogue import Models
from diarkit.runtime.parallel import using_threads


def test_numpy_gives_the_trained_networks_outputs():
    stored = np.load(Path(__file__).with_name("network_outputs.npz"))
    inputs = np.random.default_rng(0).normal(0, 0.5, (160, 80)).astype(np.float32)
    for ours, name in zip(network.forward(inputs), ("voices", "speech"), strict=True):
        np.testing.assert_allclose(ours, stored[name], atol=0.01 * np.abs(stored[name]).max())


def test_the_model_is_small():
    assert network.WEIGHTS.stat().st_size < 3e6


def test_chunks_join_without_a_seam(samples):
    long = np.resize(samples, 1280 * 1000)
    settings = diarkit.Settings.load()
    with using_threads():
        features = analyse([long], settings, Models.load(settings.models))
    whole = network.forward(network.levelled(spectra.mel_bands(spectra.power_spectra(long))))
    np.testing.assert_allclose(features.embeddings, whole[0], atol=0.01)
    np.testing.assert_allclose(features.speech, whole[1], atol=0.01)
