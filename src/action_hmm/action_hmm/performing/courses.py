"""A performance as a clean line of poses. Heights count from the table."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple, Self

import numpy as np

from action_hmm.features.paths import RADIUS, length, planar
from action_hmm.performing.outlines import Outlines, half_heights
from qtc_perception.compiled import compiled
from qtc_perception.dead_band import jitter
from qtc_perception.motions import STRIDE, Mask
from qtc_perception.rotations import UNTURNED, continuous, inverse, matrices, product
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats, Pair, covered

# Poses are smoothed by a parabola over this many samples at this rate, which keeps a quick shake.
RATE, WINDOW = 60.0, 11
SMOOTHING = np.linalg.pinv(np.vander(np.arange(WINDOW) - WINDOW // 2, 3))[-1]
# A course strays from the smoothed poses by at most this, in metres, plus the tracker's noise.
TOLERANCE = 0.002
# To take this many seconds for less than this many metres is to pause.
PAUSE, CREEP = 0.4, 0.012
# A landmark that gets less far, in metres, stands still.
NUDGED = 0.015


class Setting(NamedTuple):
    """Where the trajector and the landmarks are at the start."""

    thing: Solid
    landmarks: tuple[Solid, ...]


@dataclass(frozen=True, eq=False)
class Course:
    """n poses of the trajector, at most a `STRIDE` apart."""

    setting: Setting
    positions: Floats  # (n, 3)
    orientations: Floats  # (n, 4)
    pushed: Floats  # (n, 3) the first landmark's displacement
    pauses: Floats  # (n,) seconds
    oriented: bool
    flat: bool  # it was recorded in 2D

    @classmethod
    def of(cls, pair: Pair, solids: Sequence[Solid], table: float) -> Self:
        """`solids` give the shape and size for each role."""
        times = np.arange(pair.times[0], pair.times[-1] + 1 / RATE, 1 / RATE)
        turns = [UNTURNED[None] if q is None else continuous(q) for q in pair.orientations]
        given = [pair.trajector, pair.landmark, pair.second][: 1 + pair.landmarks]
        places = [positions for positions in given if positions is not None]
        own, *others = (_smoothed(times, pair.times, p) - [0, 0, table] for p in places)
        rotation, *rest = (_unit(_smoothed(times, pair.times, q)) for q in turns)
        if pair.dimension == 2:
            for role, positions in enumerate((own, *others)):
                positions[:, 2] = solids[role].size[2] / 2
        pushed = others[0] - np.median(others[0][:WINDOW], axis=0) if others else 0 * own
        moved = length(pushed).max() > NUDGED
        rows = np.hstack([own, 2 * RADIUS * rotation, pushed * moved])
        kept = np.flatnonzero(_corners(rows, TOLERANCE + 1.5 * jitter(pair.trajector)))
        rows, pauses = _evenly(rows[kept], np.diff(times[kept]))
        thing = solids[0]._replace(position=rows[0, :3], orientation=_unit(rows[:1, 3:7])[0])
        landmarks = tuple(
            solids[role]._replace(
                position=np.median(positions[: WINDOW if moved else None], axis=0),
                orientation=rest[0][WINDOW // 2 % len(times)] if role == 1 else UNTURNED,
            )
            for role, positions in enumerate(others, 1)
        )
        poses = rows[:, :3], _unit(rows[:, 3:7]), rows[:, 7:]
        known = pair.orientations[0] is not None, pair.dimension == 2
        return cls(Setting(thing, landmarks), *poses, pauses, *known)

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def end(self) -> Solid:
        last = self.positions[-1], self.orientations[-1]
        return self.setting.thing._replace(position=last[0], orientation=last[1])

    @property
    def final_setting(self) -> Setting:
        """With the first landmark where it has been pushed to."""
        moved = [s._replace(position=s.position + self.pushed[-1]) for s in self.setting.landmarks]
        return Setting(self.setting.thing, (*moved[:1], *self.setting.landmarks[1:]))

    @cached_property
    def shares(self) -> Floats:
        """(n,): how much of the path lies behind each pose, as the phases count it."""
        metres = covered(np.hstack([self.positions, 2 * RADIUS * self.orientations]))
        metres += covered(self.pushed)
        return np.asarray(metres / max(metres[-1], 1e-9))

    @cached_property
    def bottoms(self) -> Floats:
        return self.positions[:, 2] - half_heights(self.setting.thing, self.orientations)

    @cached_property
    def rotations(self) -> Floats:
        """(n, 4) since the start, about the world's axes."""
        return product(self.orientations, inverse(self.orientations[0]))

    @cached_property
    def tilts(self) -> Floats:
        """(n,) radians."""
        return np.asarray(2 * np.arcsin(np.minimum(length(self.rotations[:, 1:3]), 1.0)))

    @cached_property
    def yaws(self) -> Floats:
        """(n,) radians about the vertical, which mean something while it stays upright."""
        return 2 * np.unwrap(np.arctan2(self.rotations[:, 3], self.rotations[:, 0]))

    @property
    def impossible(self) -> bool:
        """Whether the trajector goes deep into a closed landmark, so that a size must be wrong."""
        for index, landmark in enumerate(self.setting.landmarks):
            sunk = (self.bottoms < landmark.top - 2 * NUDGED) & (not landmark.holds)
            if (self.around(landmark, None, pushed=not index)[0][sunk] < -NUDGED).any():
                return not self.flat
        return False

    def point(self, tip: Floats | None) -> Floats:
        """(n, 3): the centre, or the point at `tip`, (3,), in the trajector's own axes."""
        return self.positions if tip is None else self.positions + matrices(self.orientations) @ tip

    def around(self, landmark: Solid, tip: Floats | None, *, pushed: bool) -> tuple[Floats, Floats]:
        """(n,) each: the separation from a landmark, and the unwrapped bearing from it."""
        offsets = planar(self.point(tip) - landmark.position - self.pushed * pushed)
        outlines = Outlines(
            landmark, self.setting.thing if tip is None else None, self.orientations
        )
        return outlines.separations(offsets), np.unwrap(np.angle(offsets))


def _unit(quaternions: Floats) -> Floats:
    return np.asarray(quaternions / length(quaternions)[:, None])


def _smoothed(times: Floats, known: Floats, values: Floats) -> Floats:
    if len(values) == 1:
        return np.tile(values, (len(times), 1))
    padded = np.pad(times, WINDOW // 2, mode="edge")
    columns = (np.interp(padded, known, column) for column in values.T)
    return np.column_stack([np.convolve(column, SMOOTHING, "valid") for column in columns])


@compiled
def _corners(rows: Floats, tolerance: float) -> Mask:
    """Douglas-Peucker by the distance at equal times, so that strokes along one line stay."""
    kept = np.zeros(len(rows), np.bool_)
    kept[0] = kept[-1] = True
    spans = [(0, len(rows) - 1)]
    while spans:
        first, last = spans.pop()
        worst, corner = tolerance**2, first
        for i in range(first + 1, last):
            share, miss = (i - first) / (last - first), 0.0
            for k in range(rows.shape[1]):
                miss += (rows[i, k] - (1 - share) * rows[first, k] - share * rows[last, k]) ** 2
            if miss > worst:
                worst, corner = miss, i
        if corner > first:
            kept[corner] = True
            spans.append((first, corner))
            spans.append((corner, last))
    return kept


def _evenly(corners: Floats, seconds: Floats) -> tuple[Floats, Floats]:
    """The rows with more between them, and the pause at each. Rests at the ends are no pauses."""
    metres = length(np.diff(corners, axis=0))
    marks = np.r_[0, np.ceil(metres / STRIDE + 1e-9).cumsum()].astype(int)
    steps, pauses = np.arange(marks[-1] + 1), np.zeros(marks[-1] + 1)
    pauses[marks[1:]] = seconds * ((seconds > PAUSE) & (metres < CREEP))
    rows = np.column_stack([np.interp(steps, marks, column) for column in corners.T])
    for end in (rows[0], rows[-1]):
        near = length(rows - end) < 2 * CREEP
        pauses[np.logical_and.accumulate(near) | np.logical_and.accumulate(near[::-1])[::-1]] = 0
    return rows, pauses
