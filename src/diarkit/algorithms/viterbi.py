"""Viterbi decoding where staying in a state is free and any switch costs the same."""

import numpy as np

from diarkit.core.arrays import Floats, Integers


def viterbi(scores: Floats, switch_costs: Floats) -> Integers:
    """The best path through log scores [steps, states]; switching into step t costs [t].

    A free switch makes what follows independent of what came before. All such stretches are
    decoded side by side, so Python loops over the longest of them and not over the recording.
    """
    starts = np.union1d(0, np.flatnonzero(switch_costs == 0))
    lengths = np.diff(starts, append=len(scores))
    order = np.argsort(-lengths, kind="stable")
    starts, lengths = starts[order], lengths[order]
    still_running = np.searchsorted(-lengths, -np.arange(lengths[0]))
    # Laid out with every stretch's first step, then every second step, and so on.
    edges = np.r_[0, still_running.cumsum()]
    offsets = np.arange(lengths[0]).repeat(still_running)
    steps = starts[np.arange(len(scores)) - edges[offsets]] + offsets
    bounds = zip(edges.tolist(), edges[1:].tolist(), edges[2:].tolist(), strict=False)
    pairs = [
        (slice(first, first + last - middle), slice(middle, last)) for first, middle, last in bounds
    ]

    # behind[t, s]: how far the best path that ends in s lies behind the best of all.
    behind, switch = scores[steps], -switch_costs[steps, None]
    behind[: edges[1]] -= behind[: edges[1]].max(axis=1, keepdims=True)
    for before, now in pairs:
        here = behind[now]
        here += np.maximum(behind[before], switch[now])
        here -= here.max(axis=1, keepdims=True)

    states, rows = behind.argmax(axis=1), np.arange(len(scores))
    for before, now in reversed(pairs):
        stays = behind[rows[before], states[now]] >= switch[now, 0]
        np.copyto(states[before], states[now], where=stays)
    path = np.empty_like(states)
    path[steps] = states
    return path
