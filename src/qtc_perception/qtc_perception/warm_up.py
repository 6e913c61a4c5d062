"""Compiles the hot loops ahead, so that no live node stalls on its first message."""

import numpy as np

from qtc_perception.agency.roles import likely_roles
from qtc_perception.dead_band import moves, steady
from qtc_perception.rotations import about
from qtc_perception.streams.cutting import actions
from qtc_perception.tracks import Episode, Pair, Track


def warm_up() -> Pair:
    """Gives a small steadied motion, for further warming."""
    path = np.linspace((0.0, 0.0, 0.0), (1.0, 0.5, 0.0), 9)
    pair = steady(Pair(np.arange(9.0), path, np.ones((9, 3)), 3))
    moves(pair)
    actions(Episode("", {"": Track(np.arange(9.0), path)}), 0.01, 1.0)
    turns = about(np.array([0.0, 0.0, 1.0]), np.linspace(0, 1, 9))
    paths = {"held": path, "hand": path + 0.05, "turned": 0 * path}
    likely_roles(Episode("", {n: Track(np.arange(9.0), p, turns) for n, p in paths.items()}))
    return pair
