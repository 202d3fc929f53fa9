import kaldi_native_fbank
import numpy as np
import pytest
import python_speech_features
import scipy.signal

from diarkit.features import spectra
from diarkit.features.analysis import CHUNK, MARGIN, chunks
from diarkit.models.pretrained import model_input, packed


def kaldi_fbank(samples):
    options = kaldi_native_fbank.FbankOptions()
    options.frame_opts.dither = 0
    options.frame_opts.snip_edges = False
    options.mel_opts.num_bins = 80
    fbank = kaldi_native_fbank.OnlineFbank(options)
    fbank.accept_waveform(16000, samples.tolist())
    fbank.input_finished()
    return np.array([fbank.get_frame(i) for i in range(fbank.num_frames_ready)])


@pytest.mark.parametrize("offset", [0, 0.1])
def test_mel_bands_are_kaldis(samples, offset):
    clip = samples[16000:48000] + np.float32(offset)
    ours = np.log(spectra.mel_bands(spectra.power_spectra(clip)).clip(np.finfo("f4").eps))
    np.testing.assert_allclose(ours, kaldi_fbank(clip), atol=0.02)


@pytest.mark.parametrize("gain", [1, 1e-3])
def test_the_voice_model_gets_kaldis_features_less_their_mean_at_any_gain(samples, gain):
    clip = samples[16000:48000]
    bands = spectra.mel_bands(spectra.power_spectra(clip * np.float32(gain)))
    (ours,) = model_input(*packed(np.log(bands + spectra.SILENCE)))
    theirs = kaldi_fbank(clip)
    assert np.abs(ours - (theirs - theirs.mean(axis=0))).mean() < 0.05


def test_cepstra_are_those_of_python_speech_features():
    white = np.random.default_rng(0).normal(0, 0.1, 16000)
    noise = scipy.signal.lfilter([1], [1, -0.97], white).astype(np.float32)  # bass-heavy, as speech
    theirs = python_speech_features.mfcc(
        noise[40:], numcep=20, ceplifter=0, winfunc=lambda n: np.hanning(n) ** 0.85
    )
    ours = spectra.cepstra(spectra.power_spectra(noise))[1:]  # frame 1 starts at sample 40
    assert np.abs(ours[:90, 1:] - theirs[:90, 1:]).mean() < 0.05  # we remove DC, and floor


def test_voicing_tells_a_vowel_from_a_hiss():
    pulses = (np.arange(16000) % 100 == 0).astype(np.float32)
    hiss = np.random.default_rng(0).normal(size=16000).astype(np.float32)
    voiced, unvoiced = (
        np.median(spectra.voicing(spectra.power_spectra(x))) for x in (pulses, hiss)
    )
    assert voiced > 0.5 > 0.25 > unvoiced


@pytest.mark.parametrize("length", [0, 1, CHUNK, CHUNK + 1, CHUNK + MARGIN, 3 * CHUNK + 77])
@pytest.mark.parametrize("count", [1, 7, 100])
def test_chunks_own_every_sample_once_whatever_the_blocks(length, count):
    signal = np.arange(length, dtype=np.float32)
    found = list(chunks(np.array_split(signal, count)))
    assert np.array_equal(np.concatenate([signal[:0], *(c.samples[c.own] for c in found)]), signal)
    assert all(chunk.own.start == MARGIN for chunk in found[1:])
