"""Snapshots gathered into tracks."""

import math
from array import array
from bisect import bisect_left, bisect_right

import numpy as np

from qtc_perception.frames import Snapshot
from qtc_perception.rotations import UNTURNED
from qtc_perception.tracks import Floats, Track

POSE = 7  # numbers


class History:
    def __init__(self) -> None:
        # Each object's times, and for each its position and orientation.
        self._samples: dict[str, tuple[array[float], array[float]]] = {}

    def add(self, snapshot: Snapshot) -> None:
        for name, pose in snapshot.poses.items():
            if name not in self._samples:
                self._samples[name] = array("d"), array("d")
            times, poses = self._samples[name]
            if not times or snapshot.time > times[-1]:
                times.append(snapshot.time)
                poses.extend((*pose.position, *pose.orientation))

    def extend(self, name: str, times: Floats, poses: Floats) -> None:
        """One object's later samples, (n,) and (n, 7): x y z, then w x y z."""
        kept = self._samples.setdefault(name, (array("d"), array("d")))
        for own, more in zip(kept, (times, poses), strict=True):
            own.frombytes(more.tobytes())

    def drop_before(self, time: float) -> None:
        for name, (times, poses) in list(self._samples.items()):
            old = bisect_left(times, time)
            del times[:old], poses[: POSE * old]
            if not times:
                del self._samples[name]

    def tracks(
        self, dimension: int, start: float = -math.inf, end: float = math.inf
    ) -> dict[str, Track]:
        """Of the objects that were seen from `start` to `end`."""
        tracks = {}
        for name, (times, poses) in self._samples.items():
            first, last = bisect_left(times, start), bisect_right(times, end)
            if first < last:
                rows = np.reshape(poses[POSE * first : POSE * last], (-1, POSE))
                # A tracker of points fills the orientation in with exactly the identity.
                turns = None if (rows[:, 3:] == UNTURNED).all() else rows[:, 3:]
                tracks[name] = Track(np.array(times[first:last]), rows[:, :dimension], turns)
        return tracks
