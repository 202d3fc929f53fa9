"""Fit the non-speech GMM that the `refine` stage uses, on a user's own audio."""

import warnings
from collections.abc import Iterable
from pathlib import Path

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.mixture import GaussianMixture

from diarkit.algorithms.gmm import VARIANCE_FLOOR, Gmm, supported
from diarkit.audio import Audio
from diarkit.config.settings import Settings
from diarkit.core.arrays import Doubles
from diarkit.core.grid import STEP_SECONDS, to_steps
from diarkit.core.intervals import as_spans, covers, turn_spans
from diarkit.errors import DiarkitError
from diarkit.features.analysis import analyse
from diarkit.formats.belonging import check_length, turns_of
from diarkit.models import non_speech
from diarkit.models.catalogue import Models
from diarkit.runtime.files import PathLike, check_outputs
from diarkit.runtime.parallel import using_threads

COMPONENTS = 32
ROUNDS = 40
STEPS_PER_RECORDING = 500  # so that one long recording does not drown the others
LEAST_SECONDS = 2
COLLAR = 0.15  # around turns, whose edges are never exact


def train(recordings: Iterable[tuple[PathLike, PathLike | None]], output: PathLike) -> None:
    """From pairs of an audio file and its turns, or None where it holds no speech at all."""
    recordings, output = list(recordings), Path(output)
    check_outputs([output], [path for pair in recordings for path in pair])
    settings = Settings.load(preset="bic-broadcast")
    models, frames = Models.load(settings.models), []
    with using_threads():
        for path, turns in recordings:
            audio = Audio.open(path)
            features = analyse(audio.mono(), settings, models)
            speech = as_spans([])
            if turns is not None:
                diarization = turns_of(turns, audio.path)
                check_length(diarization, audio, features.duration)
                speech = turn_spans(diarization) + np.array([-COLLAR, COLLAR])
            quiet = np.flatnonzero(~covers(speech, (np.arange(len(features)) + 0.5) * STEP_SECONDS))
            frames += list(features.gmm_frames(quiet[:: 1 + len(quiet) // STEPS_PER_RECORDING]))
        if len(frames) < to_steps(LEAST_SECONDS):
            raise DiarkitError(f"training needs at least {LEAST_SECONDS} s without speech")
        non_speech.save(_fitted(np.concatenate(frames, dtype=np.float64)), output)


def _fitted(frames: Doubles) -> Gmm:
    model = GaussianMixture(
        supported(len(frames), COMPONENTS),
        covariance_type="diag",
        reg_covar=VARIANCE_FLOOR,
        max_iter=ROUNDS,
        init_params="k-means++",
        random_state=0,
    )
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        model.fit(frames)
    return Gmm(*(a.astype(np.float32) for a in (model.weights_, model.means_, model.covariances_)))
