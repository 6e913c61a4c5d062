"""Cuts a stream into actions: motion of things, until all of them have rested for a while.

Hands and declared bystanders are no things. Hands count only where no thing is tracked.
"""

import math
from collections.abc import Collection, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from qtc_perception.agency.stream_agents import WINDOW, StreamAgents
from qtc_perception.compiled import compiled
from qtc_perception.frames import Snapshot
from qtc_perception.rotations import UNTURNED
from qtc_perception.streams.onset import (
    ADVANCED,
    COLUMNS,
    LAG,
    POINTS,
    SEEN,
    SLOWEST,
    onset,
    unseen,
)
from qtc_perception.tracks import Episode, Floats, Ints, Track

# Seconds added at both ends, for a start and a finish too slow to notice.
MARGIN = 0.4
LONGEST_ACTION = 120.0
# A recording is searched for hands in at most this many windows.
MOST_WINDOWS = 100
NO_MOTION = math.inf, -math.inf


class Span(NamedTuple):
    start: float
    end: float


@compiled
def _cut(
    times: Floats,
    objects: Ints,
    poses: Floats,
    states: Floats,
    motions: Floats,
    counted: NDArray[np.bool_],
    periods: Floats,
    still: float,
    rest: float,
) -> tuple[int, bool]:
    """Follow samples until an action ends: how many were used, and whether one did.

    `periods`, (2, 2), has the first and the last time of the action under way, and of the latest
    motion of any object. `motions`, (k, 2), has them for each object, since the last action.
    """
    action, busy = periods[0], periods[1]
    for i, time in enumerate(times):
        lag = min(LAG, rest / 4)
        quiet = time - action[1] + lag
        if action[0] < math.inf and (quiet > rest or time - action[0] > LONGEST_ACTION):
            return i, True
        own = objects[i]
        began = onset(states[own], time, poses[i], still, rest)
        if began == math.inf:
            continue
        if time - busy[1] + lag > rest:
            busy[0] = began
        busy[1] = time
        motions[own, 0], motions[own, 1] = min(motions[own, 0], began), time
        if counted[own]:
            action[0], action[1] = min(action[0], began), time
    return len(times), False


class Cutter:
    """`still` is in metres, and `rest` is the seconds without motion that end an action."""

    def __init__(self, still: float, rest: float) -> None:
        self._settings, self._margin = (float(still), float(rest)), min(MARGIN, rest / 2)
        self._rows: dict[str, int] = {}
        self._states, self._motions = np.empty((0, POINTS, COLUMNS)), np.empty((0, 2))
        self._counted = np.empty(0, bool)
        self._periods = np.array([NO_MOTION, NO_MOTION])
        self._action, self._busy = self._periods
        self._hands = StreamAgents()
        self.agents: tuple[str, ...] = ()  # declared, or found so far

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
        now = self._states[:, 0, SEEN].max(initial=-math.inf)
        return float(min(self._action[0], now - SLOWEST) - MARGIN)

    def push(self, snapshot: Snapshot) -> Span | None:
        """The action that has just ended, if any."""
        known = len(self._rows)
        objects = np.array([self.row(name) for name in snapshot.poses], np.int64)
        poses = np.array([(*p.position, *p.orientation) for p in snapshot.poses.values()], float)
        if self._hands.push(snapshot, *self._busy.tolist()) or len(self._rows) > known:
            self.leave_out(self._hands.agents, self._hands.bystanders)
        ended = self.feed(np.full(len(objects), snapshot.time), objects, poses.reshape(-1, 7))
        return [None, *ended][-1]

    def row(self, name: str) -> int:
        if name not in self._rows:
            self._rows[name] = len(self._rows)
            self._states = np.concatenate([self._states, unseen()[None]])
            self._motions = np.vstack([self._motions, NO_MOTION])
            self._counted = np.append(self._counted, True)
        return self._rows[name]

    def leave_out(self, agents: Collection[str], bystanders: Collection[str]) -> None:
        """From now on, and from the action under way."""
        self.agents, before = tuple(agents), self._counted
        present = np.array([name not in bystanders for name in self._rows], bool)
        things = present & np.array([name not in agents for name in self._rows], bool)
        self._counted = things if things.any() else present
        self._motions[~before] = NO_MOTION
        firsts, lasts = self._motions[self._counted].T
        self._action[:] = firsts.min(initial=math.inf), lasts.max(initial=-math.inf)

    def feed(self, times: Floats, objects: Ints, poses: Floats) -> Iterator[Span]:
        """The actions that end within n samples in order: their times, `row`s and poses.

        `poses`, (n, 7), are x y z, then w x y z.
        """
        while len(times):
            kept = self._states, self._motions, self._counted, self._periods
            used, ended = _cut(times, objects, poses, *kept, *self._settings)
            times, objects, poses = times[used:], objects[used:], poses[used:]
            if ended and (span := self.flush()):
                yield span

    def flush(self) -> Span | None:
        """End the action now, as when the stream ends."""
        ended = self.ongoing
        self._action[:] = self._motions[:] = NO_MOTION
        self._states[:, :, ADVANCED] = -math.inf
        return ended


def spans(recording: Episode, still: float, rest: float) -> list[Span]:
    """The actions in a whole recording, cut as a live stream is once its hands are known."""
    return spans_and_agents(recording, still, rest)[0]


def actions(recording: Episode, still: float, rest: float) -> list[Episode]:
    """An episode for each of the `spans`, with the recording's hands as its agents."""
    found, agents = spans_and_agents(recording, still, rest)
    return [replace(_part(recording, span), agents=agents) for span in found]


def spans_and_agents(
    recording: Episode, still: float, rest: float
) -> tuple[list[Span], tuple[str, ...]]:
    tracks = recording.tracks.values()
    times = np.concatenate([track.times for track in tracks])
    order = np.argsort(times, kind="stable")
    objects = np.repeat(np.arange(len(tracks)), [len(track.times) for track in tracks])
    samples = times[order], objects[order], np.concatenate([*map(_poses, tracks)])[order]

    def cut(agents: tuple[str, ...]) -> list[Span]:
        cutter = Cutter(still, rest)
        for name in recording.tracks:
            cutter.row(name)
        cutter.leave_out(agents, recording.bystanders)
        return [span for span in (*cutter.feed(*samples), cutter.flush()) if span]

    busy, hands = cut(()), StreamAgents()
    windows = [
        Span(start, min(start + WINDOW, end))
        for first, end in (busy if len(tracks) > 1 else [])
        for start in np.arange(first, max(end - WINDOW / 2, first + MARGIN), WINDOW / 2).tolist()
    ]
    for window in windows[:: 1 + len(windows) // MOST_WINDOWS]:
        hands.review(_part(recording, window))
    agents = tuple(dict.fromkeys((*recording.agents, *hands.agents)))
    return cut(agents) if agents else busy, agents


def _poses(track: Track) -> Floats:
    poses = np.zeros((len(track.times), 7))
    poses[:, : track.positions.shape[1]] = track.positions
    poses[:, 3:] = UNTURNED if track.orientations is None else track.orientations
    return poses


def _part(recording: Episode, span: Span) -> Episode:
    return replace(recording, tracks={n: _during(t, span) for n, t in recording.tracks.items()})


def _during(track: Track, span: Span) -> Track:
    """An object with no sample then stands where it was last seen."""
    first, last = np.searchsorted(track.times, span).tolist()
    if first < last:
        return track[first:last]
    seen = max(first - 1, 0)
    return replace(track[seen : seen + 1], times=np.array([sum(span) / 2]))
