"""Tracks and episodes. Times are seconds, lengths metres, and axes right-handed with z up."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from grounding_base.errors import RecordingError
from grounding_base.limits import MOST_OBJECTS
from qtc_perception.bodies import Body
from qtc_perception.glitches import glitches
from qtc_perception.rotations import interpolated

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]


@dataclass(frozen=True, eq=False)
class Track:
    """One object's `positions`, (n, 2) or (n, 3), at strictly increasing `times`, (n,).

    `orientations`, (n, 4), are unit quaternions w x y z, or None if the tracker gives none.
    """

    times: Floats
    positions: Floats
    orientations: Floats | None = None

    def __post_init__(self) -> None:
        times = np.ascontiguousarray(self.times, np.float64)
        positions = np.ascontiguousarray(self.positions, np.float64)
        if times.ndim != 1 or not len(times) or positions.shape not in _shapes(len(times)):
            raise RecordingError(
                "a track needs n ≥ 1 times and positions of shape (n, 2) or (n, 3), "
                f"not {times.shape} and {positions.shape}"
            )
        if not (np.isfinite(times).all() and np.isfinite(positions).all()):
            raise RecordingError("a track holds NaN or infinity; leave those samples out")
        if (times[1:] <= times[:-1]).any():
            raise RecordingError("a track's times must increase; sort its samples")
        object.__setattr__(self, "times", times)
        object.__setattr__(self, "positions", positions)
        if self.orientations is not None:
            object.__setattr__(self, "orientations", _unit(self.orientations, len(times)))

    def __getitem__(self, samples: slice | NDArray[np.bool_]) -> Self:
        turns = None if self.orientations is None else self.orientations[samples]
        return replace(
            self, times=self.times[samples], positions=self.positions[samples], orientations=turns
        )

    def at(self, times: Floats) -> Floats:
        """Positions (len(times), 3): interpolated, held beyond the ends, z = 0 for a flat track."""
        positions = np.zeros((len(times), 3))
        for axis, values in enumerate(self.positions.T):
            positions[:, axis] = (
                values if times is self.times else np.interp(times, self.times, values)
            )
        return positions

    def orientations_at(self, times: Floats) -> Floats | None:
        """(len(times), 4), as `at` gives positions."""
        if self.orientations is None or times is self.times:
            return self.orientations
        return interpolated(times, self.times, self.orientations)

    @property
    def trusted(self) -> Self:
        """Without the samples at which the tracker jumped."""
        return self._without_glitches or self

    @cached_property
    def _without_glitches(self) -> Self | None:
        wrong = glitches(self.times, self.positions)
        return self[~wrong] if wrong.any() else None


def covered(points: Floats) -> Floats:
    """(n,): the length of the path through `points`, (n, k), up to each."""
    return np.append(0.0, np.linalg.norm(np.diff(points, axis=0), axis=1).cumsum())


def _unit(orientations: Floats, samples: int) -> Floats:
    quaternions = np.ascontiguousarray(orientations, np.float64)
    if quaternions.shape != (samples, 4):
        raise RecordingError(
            f"a track of {samples} samples needs orientations of shape ({samples}, 4), "
            f"not {quaternions.shape}"
        )
    norms = np.sqrt(np.einsum("ni,ni->n", quaternions, quaternions))[:, None]
    if not (np.isfinite(norms) & (norms > 0)).all():
        raise RecordingError("a track holds a quaternion that is zero, NaN or infinite")
    # Dividing again by a norm that is 1 but for rounding would change a track on each copy.
    return np.asarray(quaternions / np.where(abs(norms - 1) < 1e-12, 1.0, norms))


def _shapes(samples: int) -> tuple[tuple[int, int], ...]:
    return (samples, 2), (samples, 3)


class Roles(NamedTuple):
    """Tracker ids, by index: the object that acts, and those that it acts on, if any."""

    trajector: str
    landmark: str | None = None
    second_landmark: str | None = None

    @property
    def landmarks(self) -> tuple[str, ...]:
        return tuple(name for name in self[1:] if name is not None)


class Pair(NamedTuple):
    """Trajector and landmark positions, (n, 3) each, at common `times`, (n,).

    The rest is given where it is known: their `orientations`, (n, 4) each, their `bodies`, and
    the positions of a `second` landmark.
    """

    times: Floats
    trajector: Floats
    landmark: Floats
    dimension: int
    orientations: tuple[Floats | None, Floats | None] = (None, None)
    bodies: tuple[Body | None, Body | None] = (None, None)
    second: Floats | None = None
    landmarks: int = 1  # how many there really are


@dataclass(frozen=True, eq=False)
class Episode:
    """One performance: a track for each object id and, if known, what was said and who did what.

    `source` is the file it came from. `flaw` says why the motion cannot be judged, if a reader
    knows that part of it is missing. `agents` are declared to be hands, which move the objects,
    and `bystanders` to take no part. `called` holds ids with names that were given to them.
    """

    name: str
    tracks: dict[str, Track]
    sentence: str | None = None
    performer: str | None = None
    trajector: str | None = None
    landmark: str | None = None
    source: str = ""
    flaw: str | None = None
    second_landmark: str | None = None
    agents: tuple[str, ...] = ()
    bystanders: tuple[str, ...] = ()
    bodies: dict[str, Body] = field(default_factory=dict)
    called: tuple[tuple[str, str], ...] = ()

    def __post_init__(self) -> None:
        if len({track.positions.shape[1] for track in self.tracks.values()}) != 1:
            raise RecordingError(f"{self.place}: needs one track or more, all 2D or all 3D")
        if len(self.tracks) > MOST_OBJECTS:
            raise RecordingError(
                f"{self.place} has {len(self.tracks)} objects, and {MOST_OBJECTS} is the most; "
                "leave out those that take no part"
            )
        marks = [name for name in self.marks if name is not None]
        for marked in marks:
            if marked not in self.tracks:
                raise RecordingError(f"{self.place}: {marked!r} has a role but no position")
            if (*marks, *self.agents, *self.bystanders).count(marked) > 1:
                raise RecordingError(f"{self.place}: {marked!r} has both roles; give it one")
        if self.second_landmark is not None and self.landmark is None:
            raise RecordingError(f"{self.place} has a second landmark but no first")

    @property
    def marks(self) -> tuple[str | None, str | None, str | None]:
        """The declared `Roles`."""
        return self.trajector, self.landmark, self.second_landmark

    @property
    def place(self) -> str:
        """Where to find this episode, for messages."""
        return f"{self.source}, episode {self.name}" if self.source else f"episode {self.name}"

    @property
    def dimension(self) -> int:
        return int(next(iter(self.tracks.values())).positions.shape[1])

    @property
    def start(self) -> float:
        return min(float(track.times[0]) for track in self.tracks.values())

    @property
    def end(self) -> float:
        return max(float(track.times[-1]) for track in self.tracks.values())

    def until(self, share: float) -> Self:
        """Its beginning, up to this share of its duration."""
        end, tracks = self.start + share * (self.end - self.start), {}
        for name, track in self.tracks.items():
            count = max(int(np.searchsorted(track.times, end, "right")), 1)
            tracks[name] = track[:count]
        return replace(self, tracks=tracks)

    def pair(self, roles: Roles) -> Pair:
        """The roles' tracks on one clock, without glitches. An object that acts alone has its
        start as the landmark."""
        trajector = self.tracks[roles.trajector].trusted
        landmarks = [self.tracks[name].trusted for name in roles.landmarks]
        landmark, *others = landmarks or [Track(trajector.times[:1], trajector.positions[:1])]
        times = own = trajector.times
        if np.array_equal(times, landmark.times):
            own = landmark.times
        elif landmarks:
            times = own = np.union1d(times, landmark.times)
        return Pair(
            times,
            trajector.at(times),
            landmark.at(own),
            self.dimension,
            (trajector.orientations_at(times), landmark.orientations_at(own)),
            (self.bodies.get(roles.trajector), self.bodies.get(roles.landmark or "")),
            others[0].at(times) if others else None,
            len(landmarks),
        )
