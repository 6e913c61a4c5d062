"""The QTC stream of every pair in a live scene, with all pairs in one compiled call."""

from itertools import product

import numpy as np

from qtc_perception.compiled import compiled
from qtc_perception.dead_band import follow
from qtc_perception.frames import Snapshot
from qtc_perception.qtc import TOLERANCE, Variant, compress, constraints
from qtc_perception.tracks import Floats, Ints


@compiled
def _advance(steps: Floats, runs: Ints, positions: Floats, band: float, columns: Ints) -> Ints:
    """Rows of first object, second object and symbol, for the pairs with news.

    `steps`, (N, 2, 3), holds each object's latest filtered step, and `runs`, (N, N, 2), each
    pair's run. `positions`, (N, 3), is NaN for an object with no new sample.
    """
    for i in range(len(steps)):
        if not np.isnan(positions[i, 0]):
            for axis in range(3):
                steps[i, 0, axis] = steps[i, 1, axis]
            follow(positions[i : i + 1], band, steps[i, 1])
    news, count = np.empty((len(steps) ** 2, 3), np.int64), 0
    symbol, resting = np.zeros(1, np.int64), 3 ** len(columns) // 2
    for i in range(len(steps)):
        for j in range(i + 1, len(steps)):
            if np.isnan(positions[i, 0]) and np.isnan(positions[j, 0]):
                continue
            signs = constraints(steps[i], steps[j], TOLERANCE)
            symbol[0] = 0
            for column in columns:
                symbol[0] = 3 * symbol[0] + signs[0, column] + 1
            if symbol[0] == resting and runs[i, j, 0] in (-1, resting):
                continue
            if len(compress(symbol, runs[i, j])):
                news[count, 0], news[count, 1], news[count, 2] = i, j, symbol[0]
                count += 1
    return news[:count]


class SceneRelations:
    """`band` is the dead band's radius, in metres. A rest is reported once, when it begins."""

    def __init__(self, variant: Variant, dimension: int, band: float) -> None:
        self._columns, self._band = np.array(variant.columns(dimension)), band
        self._axes = np.arange(3) < dimension
        self._states = np.array([*map("".join, product("-0+", repeat=len(self._columns)))], object)
        self._latest: dict[str, Floats] = {}
        self._present: set[str] = set()
        self._arrange()

    def push(self, snapshot: Snapshot) -> tuple[list[str], list[str], list[str]]:
        """The first object, the second and the next state of each pair that has one."""
        poses = snapshot.poses
        present = self._present.union(poses).difference(snapshot.stale)
        if present != self._present:
            self._present = present
            for name in present - self._latest.keys():
                self._latest[name] = np.tile(poses[name].position * self._axes, (2, 1)).astype(
                    float
                )
            self._arrange()
        absent = (np.nan, np.nan, np.nan)
        rows = [poses[name].position if name in poses else absent for name in self._latest]
        positions = np.array(rows, float).reshape(-1, 3) * self._axes
        first, second, states = _advance(
            self._steps, self._runs, positions, self._band, self._columns
        ).T
        return self._ids[first].tolist(), self._ids[second].tolist(), self._states[states].tolist()

    def _arrange(self) -> None:
        """Lay the present objects out in the order of their ids."""
        names = sorted(self._present)
        self._steps = np.array([self._latest[name] for name in names]).reshape(-1, 2, 3)
        self._latest = dict(zip(names, self._steps, strict=True))
        self._ids = np.array(names, object)
        self._runs = np.full((len(names), len(names), 2), -1)
