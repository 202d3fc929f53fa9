"""The one front end: 16 kHz samples to power spectra, mel bands and cepstra.

Frames follow Kaldi's conventions (mean removal, pre-emphasis, the Povey window), because the
pretrained voice models need them and the other features do not mind.
"""

from functools import cache

import numpy as np
import scipy.fft
from numpy.lib.stride_tricks import sliding_window_view
from python_speech_features import get_filterbanks

from diarkit.core.arrays import Floats, blocks
from diarkit.core.grid import BANDS, HOP, RATE

WINDOW = 400
FFT_SIZE = 512
PRE_EMPHASIS = 0.97
CEPSTRAL_BANDS = 26
CEPSTRA = 19
SILENCE = 1e-20  # keeps the logarithm of digital silence finite
FRAMES_IN_CACHE = 256
LOWEST_PITCH, HIGHEST_PITCH = 80, 400


def power_spectra(samples: Floats, window: int = WINDOW) -> Floats:
    """[samples] -> [frames, bins]. Frame t is centred on hop t, and a last part hop is dropped."""
    count = len(samples) // HOP
    padded = np.pad(samples, ((window - HOP) // 2, window), "symmetric")
    means = np.einsum("tn->t", sliding_window_view(padded, window)[::HOP][:count]) / window
    offsets = (1 - PRE_EMPHASIS) * means[:, None]
    taper = (np.hanning(window) ** 0.85).astype(np.float32)

    power = np.empty((count, FFT_SIZE // 2 + 1), np.float32)
    buffer = np.zeros((FRAMES_IN_CACHE, FFT_SIZE), np.float32)
    for rows in blocks(count, FRAMES_IN_CACHE):
        sound = padded[rows.start * HOP : (rows.stop - 1) * HOP + window].copy()
        sound[1:] -= PRE_EMPHASIS * sound[:-1]  # the first sample is tapered away
        frames = sliding_window_view(sound, window)[::HOP]
        tapered = buffer[: len(frames)]
        np.multiply(frames - offsets[rows], taper, out=tapered[:, :window])
        np.square(np.abs(scipy.fft.rfft(tapered)), out=power[rows])
    return power


def mel_bands(power: Floats) -> Floats:
    """[frames, bins] -> [frames, BANDS]: Kaldi's filterbank energies, before the logarithm."""
    return power @ kaldi_filters()


def cepstra(power: Floats) -> Floats:
    """[frames, bins] -> [frames, 1 + CEPSTRA]: log energy, then the MFCCs from the first on."""
    bands = power @ _cepstral_filters()
    energy = np.einsum("tb->t", bands)
    # A floor 50 dB under the frame hides what codecs and resamplers leave in empty bands.
    bands += 1e-5 * energy[:, None] + SILENCE
    coefficients: Floats = scipy.fft.dct(np.log(bands), norm="ortho")[:, : 1 + CEPSTRA].copy()
    coefficients[:, 0] = np.log(energy + SILENCE)
    return coefficients


def voicing(power: Floats) -> Floats:
    """[frames, bins] -> [frames]: the highest autocorrelation at a voice's pitch, up to 1."""
    correlations = power @ _pitch_waves()
    return correlations[:, 1:].max(axis=1) / (correlations[:, 0] + SILENCE)


@cache
def kaldi_filters() -> Floats:
    """[bins, BANDS] triangles, straight on the mel scale, from 20 Hz to half the rate."""
    mels = np.log1p(np.fft.rfftfreq(FFT_SIZE, 1 / RATE) / 700)
    edges, spacing = np.linspace(np.log1p(20 / 700), mels[-1], BANDS + 2, retstep=True)
    distance = np.abs(mels[:, None] - edges[1:-1]) / spacing
    return np.asarray(np.maximum(0, 1 - distance), np.float32)


@cache
def _cepstral_filters() -> Floats:
    return np.ascontiguousarray(get_filterbanks(CEPSTRAL_BANDS, FFT_SIZE, RATE).T, np.float32)


@cache
def _pitch_waves() -> Floats:
    lags = np.r_[0, RATE // HIGHEST_PITCH : RATE // LOWEST_PITCH]
    hertz = np.fft.rfftfreq(FFT_SIZE, 1 / RATE)[:, None]
    return np.asarray(np.cos(2 * np.pi * hertz * lags / RATE) / (1 + (hertz / 500) ** 2), "f4")
