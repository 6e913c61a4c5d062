"""Cuts a stream into actions: motion, until everything has rested for a while."""

import math
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from qtc_perception.compiled import compiled
from qtc_perception.frames import Snapshot
from qtc_perception.stirring import ADVANCED, COLUMNS, LAG, SEEN, SET_OFF, SLOWEST, STIRRED, stirs
from qtc_perception.tracks import Episode, Floats, Ints, Track

# Seconds added at both ends, for a start and a finish too slow to notice.
MARGIN = 0.4
LONGEST_ACTION = 120.0


class Span(NamedTuple):
    start: float
    end: float


@compiled
def _cut(
    times: Floats,
    objects: Ints,
    positions: Floats,
    states: Floats,
    action: Floats,
    still: float,
    rest: float,
) -> tuple[int, bool]:
    """Follow samples until an action ends: how many were used, and whether one did.

    `action` holds the first and the last time of the one under way, or infinities.
    """
    for i, time in enumerate(times):
        quiet = time - action[1] + min(LAG, rest / 4)
        if action[0] < math.inf and (quiet > rest or time - action[0] > LONGEST_ACTION):
            return i, True
        own = states[objects[i]]
        if stirs(own, time, positions[i], still, rest):
            action[0], action[1] = min(action[0], own[SET_OFF]), time
    return len(times), False


class Cutter:
    """`still` is in metres, and `rest` is the seconds without motion that end an action."""

    def __init__(self, still: float, rest: float) -> None:
        self._settings, self._margin = (float(still), float(rest)), min(MARGIN, rest / 2)
        self._rows: dict[str, int] = {}
        self._states = np.empty((0, COLUMNS))
        self._action = np.array([math.inf, -math.inf])

    @property
    def ongoing(self) -> Span | None:
        """The action so far, once it is more than fiddling."""
        first, last = self._action.tolist()
        return (
            Span(first - self._margin, last + self._margin - min(LAG, self._margin))
            if first < math.inf
            else None
        )

    @property
    def needed_from(self) -> float:
        """No action still to come starts before this time."""
        now = self._states[:, SEEN].max(initial=-math.inf)
        return float(min(self._action[0], now - SLOWEST) - MARGIN)

    def push(self, snapshot: Snapshot) -> Span | None:
        """The action that has just ended, if any."""
        objects = np.array([self.row(name) for name in snapshot.poses], np.int64)
        positions = np.array([pose.position for pose in snapshot.poses.values()], float)
        ended = self.feed(np.full(len(objects), snapshot.time), objects, positions.reshape(-1, 3))
        return [None, *ended][-1]

    def row(self, name: str) -> int:
        if name not in self._rows:
            self._rows[name], new = len(self._rows), np.zeros(COLUMNS)
            new[[SEEN, STIRRED, ADVANCED]] = -math.inf
            self._states = np.vstack([self._states, new])
        return self._rows[name]

    def feed(self, times: Floats, objects: Ints, positions: Floats) -> Iterator[Span]:
        """The actions that end within n samples in order: their times, `row`s and (n, 3) places."""
        while len(times):
            used, ended = _cut(
                times, objects, positions, self._states, self._action, *self._settings
            )
            times, objects, positions = times[used:], objects[used:], positions[used:]
            if ended and (span := self.flush()):
                yield span

    def flush(self) -> Span | None:
        """End the action now, as when the stream ends."""
        ended = self.ongoing
        self._action[:] = math.inf, -math.inf
        self._states[:, ADVANCED] = -math.inf
        return ended


def spans(recording: Episode, still: float, rest: float) -> list[Span]:
    """The actions in a whole recording, cut as a live stream would be."""
    cutter, tracks = Cutter(still, rest), recording.tracks
    times = np.concatenate([track.times for track in tracks.values()])
    objects = np.concatenate([np.full(len(t.times), cutter.row(n)) for n, t in tracks.items()])
    positions = np.concatenate([track.at(track.times) for track in tracks.values()])
    order = np.argsort(times, kind="stable")
    found = [*cutter.feed(times[order], objects[order], positions[order]), cutter.flush()]
    return [span for span in found if span]


def actions(recording: Episode, still: float, rest: float) -> list[Episode]:
    """An episode for each of the `spans`."""
    return [
        replace(
            recording, tracks={n: _during(track, span) for n, track in recording.tracks.items()}
        )
        for span in spans(recording, still, rest)
    ]


def _during(track: Track, span: Span) -> Track:
    """An object with no sample then stands where it was last seen."""
    first, last = np.searchsorted(track.times, span).tolist()
    if first < last:
        return track[first:last]
    seen = max(first - 1, 0)
    return replace(track[seen : seen + 1], times=np.array([sum(span) / 2]))
