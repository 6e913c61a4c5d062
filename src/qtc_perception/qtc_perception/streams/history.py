"""Snapshots gathered into tracks and episodes."""

import math
from array import array
from bisect import bisect_left, bisect_right
from dataclasses import replace
from typing import Any

import numpy as np

from qtc_perception.declarations import Declaration, episode_fields
from qtc_perception.frames import Snapshot
from qtc_perception.tracks import Episode, Floats, Roles, Track

POSE = 7  # numbers
ROUNDING = 1e-12  # of a quaternion that was turned and turned back


class History:
    def __init__(self) -> None:
        # Each object's times, and for each its position and orientation.
        self._samples: dict[str, tuple[array[float], array[float]]] = {}
        self.declared: dict[str, Declaration] = {}

    def add(self, snapshot: Snapshot) -> None:
        if snapshot.declared:
            self.declared.update(snapshot.declared)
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
                self.declared.pop(name, None)

    def episode(
        self,
        name: str,
        dimension: int,
        start: float = -math.inf,
        end: float = math.inf,
        **fields: Any,
    ) -> Episode | None:
        """All that was seen from `start` to `end`, if anything, with its bodies and roles.

        `fields` are the `Episode`'s others, such as its sentence. A trajector or landmark among
        them overrules that object's declared role.
        """
        if not (tracks := self.tracks(dimension, start, end)):
            return None
        marked = [fields.get(role) for role in Roles._fields]
        declared = {
            thing: replace(one, role=None) if thing in marked else one
            for thing, one in self.declared.items()
            if thing in tracks
        }
        return Episode(name, tracks, **(episode_fields(declared) | fields))

    def tracks(
        self, dimension: int, start: float = -math.inf, end: float = math.inf
    ) -> dict[str, Track]:
        """Of the objects that were seen from `start` to `end`."""
        tracks = {}
        for name, (times, poses) in self._samples.items():
            first, last = bisect_left(times, start), bisect_right(times, end)
            if first < last:
                rows = np.reshape(poses[POSE * first : POSE * last], (-1, POSE))
                # A tracker of points fills the orientation in with the identity.
                turns = None if (abs(rows[:, 4:]) < ROUNDING).all() else rows[:, 3:]
                tracks[name] = Track(np.array(times[first:last]), rows[:, :dimension], turns)
        return tracks
