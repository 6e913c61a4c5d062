"""The rest of an action that is under way, as its verb would go on."""

import numpy as np

from action_hmm.features.paths import length
from action_hmm.mean_paths import mean_paths
from action_hmm.verb import Verb
from qtc_perception.tracks import Floats, covered

POINTS = 12


def rest_of(verb: Verb, so_far: Floats, landmark: Floats | None) -> Floats:
    """(n, 3) from the end of the trajector's path `so_far`, (m, 3); `landmark` is its start.

    Of all the verb's modes, and all points on them, it takes the beginning that fits best.
    """
    shares = np.linspace(0, 1, POINTS)
    metres = covered(so_far)
    seen = np.column_stack([np.interp(shares * metres[-1], metres, x) for x in so_far.T])
    paths = np.array(mean_paths(verb, so_far[0], landmark))
    beginnings = paths[:, np.outer(np.arange(paths.shape[1]), shares).round().astype(int)]
    misses = length(beginnings - seen) @ shares**2
    mode, point = np.unravel_index(misses.argmin(), misses.shape)
    rest = paths[mode, point:]
    return np.asarray(rest + np.outer(np.linspace(1, 0, len(rest)), so_far[-1] - rest[0]))
