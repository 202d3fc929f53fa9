import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.mixture import GaussianMixture

from diarkit.algorithms.gaussian import bic_ratios, step_moments
from diarkit.algorithms.gmm import Gmm, gains


def moments(frames):
    return step_moments(frames[None], np.ones((1, len(frames))))[0]


def log_likelihood(frames):
    return multivariate_normal(frames.mean(0), np.cov(frames.T, bias=True)).logpdf(frames).sum()


def test_bic_ratios_match_the_textbook_and_include_each_nearest():
    rng = np.random.default_rng(0)
    segments = [rng.normal(rng.normal(size=4), rng.uniform(1, 2), (900, 4)) for _ in range(12)]
    fast = bic_ratios(np.array([moments(frames) for frames in segments]))
    naive = np.full(fast.shape, np.inf)
    for i, j in zip(*np.triu_indices(12, 1), strict=True):
        both = np.r_[segments[i], segments[j]]
        lost = log_likelihood(segments[i]) + log_likelihood(segments[j]) - log_likelihood(both)
        naive[i, j] = naive[j, i] = lost / ((4 + 10) / 2 * np.log(len(both)))
    worked_out = np.isfinite(fast)
    np.testing.assert_allclose(fast[worked_out], naive[worked_out], atol=0.15)  # the floors differ
    assert np.array_equal(fast.argmin(axis=1), naive.argmin(axis=1))


def test_bic_survives_digital_silence_and_empty_segments():
    ratios = bic_ratios(np.array([moments(np.zeros((count, 4))) for count in (0, 1, 500)]))
    assert np.isfinite(ratios[np.triu_indices(3, 1)]).all()


@pytest.fixture
def frames():
    rng = np.random.default_rng(0)
    return (rng.normal(size=(600, 3)) + 12 * rng.integers(2, size=(600, 1))).astype(np.float32)


def test_log_likelihoods_are_scikit_learns(frames):
    theirs = GaussianMixture(2, covariance_type="diag", random_state=0).fit(frames)
    ours = Gmm(theirs.weights_, theirs.means_, theirs.covariances_)
    np.testing.assert_allclose(
        ours.log_likelihoods(frames), theirs.score_samples(frames), atol=1e-3
    )


def test_gains_are_the_likelihoods_of_the_adapted_mixture(frames):
    mixture, speaker = Gmm.fit(frames, 2, 10), frames[:100] + np.float32(0.5)
    statistics = mixture.statistics(speaker[None], np.ones((1, 100), np.float32))
    counts, sums = statistics[0, :, :1], statistics[0, :, 1:]
    moved = Gmm(mixture.weights, (sums + 8 * mixture.means) / (counts + 8), mixture.variances)
    expected = (moved.log_likelihoods(speaker) - mixture.log_likelihoods(speaker)).sum()
    assert gains(statistics, mixture.adapted(statistics)).item() == pytest.approx(
        expected, rel=1e-3
    )


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.ConvergenceWarning")
def test_the_quick_fit_is_scikit_learns():
    rng = np.random.default_rng(0)
    frames = (rng.normal(size=(2000, 6)) + 2 * rng.integers(0, 2, (2000, 6))).astype(np.float32)
    options = {"reg_covar": 0.01, "tol": 0, "init_params": "k-means++", "random_state": 0}
    theirs = GaussianMixture(16, covariance_type="diag", max_iter=8, **options).fit(
        frames.astype(float)
    )
    ours = Gmm.fit(frames, 16, 8)
    assert ours.log_likelihoods(frames) == pytest.approx(theirs.score_samples(frames), abs=0.01)
