import numpy as np
import pytest

pytest.importorskip("toppra")

from arm_motion.timing import timed


def test_a_trajectory_stays_on_its_path_through_corners_and_reversals():
    random = np.random.default_rng(0)
    for _ in range(60):
        strokes = random.normal(0, 1, (6, 7)) * 10 ** random.uniform(-2.5, -0.9, (6, 1))
        strokes[1::3] = -strokes[::3]
        path = np.repeat(strokes, random.integers(1, 8, 6), axis=0).cumsum(axis=0)
        trajectory, places = timed(path, 0.3 * path[:, :3], np.full(7, 1.5), 5.0, 0.25)
        named = np.column_stack([np.interp(places, np.arange(len(path)), own) for own in path.T])
        assert abs(trajectory.positions - named).max() < 0.02
        assert (np.diff(places) >= 0).all()
        assert trajectory.times[-1] < 10
