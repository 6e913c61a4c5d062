"""Snapshots gathered into tracks."""

import math
from array import array
from bisect import bisect_left, bisect_right

import numpy as np

from qtc_perception.frames import Snapshot
from qtc_perception.tracks import Floats, Track


class History:
    def __init__(self) -> None:
        # Each object's times, and x, y and z for each.
        self._samples: dict[str, tuple[array[float], array[float]]] = {}

    def add(self, snapshot: Snapshot) -> None:
        for name, pose in snapshot.poses.items():
            if name not in self._samples:
                self._samples[name] = array("d"), array("d")
            times, positions = self._samples[name]
            if not times or snapshot.time > times[-1]:
                times.append(snapshot.time)
                positions.extend(pose.position)

    def extend(self, name: str, times: Floats, positions: Floats) -> None:
        """One object's later samples, (n,) and (n, 3)."""
        kept = self._samples.setdefault(name, (array("d"), array("d")))
        for own, more in zip(kept, (times, positions), strict=True):
            own.frombytes(more.tobytes())

    def drop_before(self, time: float) -> None:
        for name, (times, positions) in list(self._samples.items()):
            old = bisect_left(times, time)
            del times[:old], positions[: 3 * old]
            if not times:
                del self._samples[name]

    def tracks(
        self, dimension: int, start: float = -math.inf, end: float = math.inf
    ) -> dict[str, Track]:
        """Of the objects that were seen from `start` to `end`."""
        tracks = {}
        for name, (times, positions) in self._samples.items():
            first, last = bisect_left(times, start), bisect_right(times, end)
            if first < last:
                places = np.reshape(positions[3 * first : 3 * last], (-1, 3))
                tracks[name] = Track(np.array(times[first:last]), places[:, :dimension])
        return tracks
