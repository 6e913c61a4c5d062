"""Motions with their rotation, their repetition and the objects' surfaces. Lengths are metres."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from action_hmm.features.paths import RADIUS, Complexes, length, planar, reference
from action_hmm.features.repetition import repetition
from qtc_perception.bodies import Body
from qtc_perception.compiled import compiled
from qtc_perception.rotations import UNTURNED, inverse, matrices, product
from qtc_perception.tracks import Floats, Pair

# Steps in which repetition is looked for, of the path for statistics, and of the HMM's sequence.
FINE_STEPS, PATH_STEPS, PHASE_STEPS = 192, 48, 24
TIME_STEPS = 63
CYCLES_KEPT = 2  # in the HMM's sequence, which has too few steps for them all
# The share of a path, at either end, that is too slow a start or finish to count as its time.
LINGERING = 0.005
# The columns of a table of poses.
TRAJECTOR, REFERENCE, LANDMARK = slice(0, 3), slice(3, 6), slice(6, 9)
TURN, LANDMARK_TURN, COLUMNS = slice(9, 13), slice(13, 17), 17
# The columns of a loop: where it begins and ends in the HMM's sequence, in steps; its cycles; its
# share of the path; its radius; the shares of its motion that are upward and that are turning; the
# level direction of its strokes, as cosine and sine of the doubled angle; and how round it is, as
# the area that it sweeps, from −1 for a clockwise circle to 1.
LOOP = "begins", "ends", "cycles", "share", "radius", "upward", "turning", "cos", "sin", "round"


@compiled
def _equal_steps(totals: Floats, rows: Floats, marks: Floats, out: Floats) -> None:
    """Fill `out` with the `rows`, interpolated where their rising `totals` reach the `marks`."""
    row = 1
    for k, mark in enumerate(marks):
        while row < len(totals) - 1 and totals[row] < mark:
            row += 1
        share = (mark - totals[row - 1]) / max(totals[row] - totals[row - 1], 1e-300)
        for column in range(rows.shape[1]):
            before = rows[row - 1, column]
            out[k, column] = before + min(share, 1.0) * (rows[row, column] - before)


@compiled
def _covered(rows: Floats) -> Floats:
    """(n,): the path of both objects so far, with the trajector's turning."""
    totals = np.zeros(len(rows))
    for i in range(1, len(rows)):
        own = other = turn = 0.0
        for axis in range(3):
            own += (rows[i, axis] - rows[i - 1, axis]) ** 2
            other += (rows[i, 3 + axis] - rows[i - 1, 3 + axis]) ** 2
        for part in range(9, 13):
            turn += (rows[i, part] - rows[i - 1, part]) ** 2
        totals[i] = totals[i - 1] + np.sqrt(own + 4 * RADIUS**2 * turn) + np.sqrt(other)
    return totals


@compiled
def _describe_loop(points: Floats, cycle: int, loop: Floats) -> None:
    """Fill in all but the first four columns, from the `points`, (n, 7), that repeat."""
    across = upward = turning = path = 0.0
    for i in range(len(points) - 1):
        x, y, z = points[i + 1, :3] - points[i, :3]
        loop[7] += x * x - y * y
        loop[8] += 2 * x * y
        across, upward = across + x * x + y * y, upward + z * z
        for part in range(3, 7):
            turning += (points[i + 1, part] - points[i, part]) ** 2
        if i + cycle // 2 < len(points):
            u, v, w = (points[i, :3] - points[i + cycle // 2, :3]) / 2
            radius = np.sqrt(u * u + v * v + w * w)
            loop[4] += radius / (len(points) - cycle // 2)
            loop[9] += u * y - v * x
            path += radius * np.sqrt(x * x + y * y + z * z)
    total = across + upward + turning
    loop[5], loop[6], loop[9] = upward / total, turning / total, loop[9] / (path + 1e-12)
    loop[7], loop[8] = loop[7] / total, loop[8] / total


@compiled
def _tabulate(
    times: Floats, rows: Floats, path: Floats, phases: Floats, timed: Floats, loop: Floats
) -> None:
    totals, fine = _covered(rows), np.empty((FINE_STEPS + 1, COLUMNS))
    whole = totals[-1]
    _equal_steps(totals, rows, np.linspace(0, whole, PATH_STEPS + 1), path)
    _equal_steps(totals, rows, np.linspace(0, whole, FINE_STEPS + 1), fine)
    ends = np.empty((2, 1))
    _equal_steps(totals, times.reshape(-1, 1), np.array([LINGERING, 1 - LINGERING]) * whole, ends)
    _equal_steps(times, rows, np.linspace(ends[0, 0], ends[1, 0], TIME_STEPS + 1), timed)
    points = np.empty((FINE_STEPS + 1, 7))
    for i in range(FINE_STEPS + 1):
        for axis in range(3):
            points[i, axis] = fine[i, axis]
        for part in range(4):
            points[i, 3 + part] = 2 * RADIUS * fine[i, 9 + part]
    first, last, cycle = repetition(points)
    cut = max(last - first - CYCLES_KEPT * cycle, 0)
    marks, resumes = np.linspace(0, FINE_STEPS - cut, PHASE_STEPS + 1), last - cut
    for k in range(len(marks)):
        marks[k] = (marks[k] + (cut if marks[k] > resumes else 0)) * whole / FINE_STEPS
    _equal_steps(totals, rows, marks, phases)
    if cycle:
        scale = PHASE_STEPS / (FINE_STEPS - cut)
        loop[0], loop[1] = first * scale, resumes * scale
        loop[2], loop[3] = (last - first) / cycle, (last - first) / FINE_STEPS
        _describe_loop(points[first : last + 1], cycle, loop)


class Samples:
    """Poses (B, n, COLUMNS) of B pairs. What a pair does not show comes out as NaN."""

    def __init__(self, table: Floats, pairs: Sequence[Pair]) -> None:
        self._table, self._pairs = table, pairs
        self.trajector, self.reference = table[..., TRAJECTOR], table[..., REFERENCE]
        self.landmark = table[..., LANDMARK]

    @cached_property
    def rotation(self) -> Floats:
        """(B, n, 4): the trajector's since its start, about the world's axes. That is the same
        however its marker was stuck on."""
        turns = self._turns(TURN)
        return product(turns, inverse(turns[:, :1])) * _nan_unless(
            [pair.orientations[0] is not None for pair in self._pairs], 3
        )

    @cached_property
    def tilt(self) -> Floats:
        """(B, n) radians between the vertical and the trajector's axis that began upright."""
        return np.asarray(2 * np.arcsin(np.minimum(length(self.rotation[..., 1:3]), 1.0)))

    @cached_property
    def lean(self) -> Complexes:
        """(B, n): the level part of that axis."""
        w, x, y, z = np.moveaxis(self.rotation, -1, 0)
        return np.asarray(2 * (x * z + w * y) + 2j * (y * z - w * x))

    @property
    def attitude(self) -> Floats:
        """(B, n, 3): which way is up, in the trajector's own axes. It shows how a hand is held, so
        it is given only for what acts alone and has no body. A thing's would show its marker."""
        given = [
            pair.orientations[0] is not None and not (pair.landmarks or pair.bodies[0])
            for pair in self._pairs
        ]
        return matrices(self._turns(TURN))[..., 2, :] * _nan_unless(given, 3)

    @cached_property
    def spins(self) -> Floats:
        """(B, n - 1, 3): each step's rotation vector, in radians about the world's axes."""
        steps = product(self.rotation[:, 1:], inverse(self.rotation[:, :-1]))
        return np.asarray(2 * np.arcsin(np.clip(steps[..., 1:], -1, 1)))

    @cached_property
    def yaw(self) -> Floats:
        """(B, n) radians turned about the vertical so far, anticlockwise."""
        return np.hstack([0 * self.tilt[:, :1], self.spins[..., 2].cumsum(axis=1)])

    @cached_property
    def surfaces(self) -> tuple[Floats, Floats, Floats]:
        """(B, n) each: the level gap between the two bodies, which is negative where they
        overlap; how far the trajector's underside is above the landmark's top; and how far its
        centre is from the landmark's, as a share of the way to the landmark's edge."""
        offset = self.trajector - self.landmark
        if not any(all(body and body.size for body in pair.bodies) for pair in self._pairs):
            return (unknown := np.full(offset.shape[:2], np.nan)), unknown, unknown
        heading = np.angle(planar(offset))
        (own, own_height), (other, height) = (self._half_sizes(role, heading) for role in (0, 1))
        apart = length(offset[..., :2])
        return apart - own - other, offset[..., 2] - own_height - height, apart / (other + 0 * own)

    @cached_property
    def between(self) -> Complexes:
        """(B, n): the trajector in the frame where the landmarks are at −1 and 1."""
        half = planar(self.reference - self.landmark)
        given = _nan_unless([pair.second is not None for pair in self._pairs], 2)
        place = planar(self.trajector - self.reference) * half.conj()
        return np.asarray(place * (given / (abs(half) ** 2 + 1e-9)))

    def _turns(self, columns: slice) -> Floats:
        turns = self._table[..., columns]
        return np.asarray(turns / length(turns)[..., None])

    def _half_sizes(self, role: int, heading: Floats) -> tuple[Floats, Floats]:
        """How far a body reaches from its centre: along `heading`, and upward."""
        bodies = [pair.bodies[role] or Body() for pair in self._pairs]
        half = np.array([body.size or [np.nan] * 3 for body in bodies])[:, None] / 2 + 1e-6
        # With no orientation, a box is as likely to show one side as another.
        unturned = [pair.orientations[role] is None for pair in self._pairs]
        is_round = (np.array([body.shape.round for body in bodies]) | unturned)[:, None]
        axes = matrices(self._turns((TURN, LANDMARK_TURN)[role]))
        level = np.cos(heading)[..., None] * axes[..., 0, :]
        level += np.sin(heading)[..., None] * axes[..., 1, :]
        sideways, upward = (
            np.where(
                is_round,
                length(own[..., :2]) * half[..., :2].mean(axis=2) + abs(own[..., 2]) * half[..., 2],
                (abs(own) * half).sum(axis=2),
            )
            for own in (level, axes[..., 2, :])
        )
        return sideways, upward


def _nan_unless(given: list[bool], dimensions: int) -> Floats:
    return np.where(given, 1.0, np.nan).reshape(-1, *[1] * (dimensions - 1))


class Poses:
    """B steadied pairs that move: at equal steps of `path`, at those of the HMM's sequence of
    `phases`, and `timed` at equal steps of time. `loops` is (B, len(LOOP)), and 0 for none."""

    def __init__(self, pairs: Sequence[Pair]) -> None:
        steps = PATH_STEPS, PHASE_STEPS, TIME_STEPS
        tables = [np.empty((len(pairs), count + 1, COLUMNS)) for count in steps]
        self.loops = np.zeros((len(pairs), len(LOOP)))
        for pair, path, phases, timed, loop in zip(pairs, *tables, self.loops, strict=True):
            rows = np.empty((len(pair.times), COLUMNS))
            rows[:, TRAJECTOR], rows[:, LANDMARK] = pair.trajector, pair.landmark
            rows[:, REFERENCE] = reference(pair)
            rows[:, TURN], rows[:, LANDMARK_TURN] = (
                UNTURNED if turns is None else turns for turns in pair.orientations
            )
            _tabulate(pair.times, rows, path, phases, timed, loop)
        self.path, self.phases, self.timed = (Samples(table, pairs) for table in tables)

    def loop(self, column: str) -> Floats:
        return self.loops[:, LOOP.index(column)]
