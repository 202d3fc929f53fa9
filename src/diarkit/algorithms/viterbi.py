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
    rows = [starts[:count] + offset for offset, count in enumerate(still_running)]

    # behind[t, s]: how far the best path that ends in s lies behind the best of all.
    behind = scores.copy()
    for offset, row in enumerate(rows):
        here = behind[row]
        if offset:
            here += np.maximum(behind[row - 1], -switch_costs[row, None])
        behind[row] = here - here.max(axis=1, keepdims=True)

    path = behind.argmax(axis=1)
    for row in reversed(rows[1:]):
        stays = row[behind[row - 1, path[row]] >= -switch_costs[row]]
        path[stays - 1] = path[stays]
    return path
