"""Motions cut into equal steps of path length, which rests and the sampling rate do not change."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from qtc_perception.compiled import compiled
from qtc_perception.dead_band import extent
from qtc_perception.tracks import Floats, Pair

Complexes = NDArray[np.complex128]

STEPS = 48
# Distances below this share of a motion's size count as contact, and have no clear direction.
CONTACT = 0.05
# A radian of turning counts as so many metres of path: about what a hand-held thing's rim covers.
RADIUS = 0.04


@compiled
def _resample(
    times: Floats, trajector: Floats, landmark: Floats, turns: Floats, stages: Floats, out: Floats
) -> None:
    """Fill `out`, (stages, STEPS + 1, 9), at equal steps of the two objects' summed path.

    Columns: both positions, then running totals of path, time in motion and path × log speed.
    `turns`, (n - 1,) or empty, are further metres of path for each step.
    """
    rows = np.zeros((len(times), 9))
    count = 0
    for i in range(len(times)):
        first = second = 0.0
        for axis in range(3):
            rows[count, axis], rows[count, 3 + axis] = trajector[i, axis], landmark[i, axis]
            if i:
                first += (trajector[i, axis] - trajector[i - 1, axis]) ** 2
                second += (landmark[i, axis] - landmark[i - 1, axis]) ** 2
        step = np.sqrt(first) + np.sqrt(second) + (turns[i - 1] if i and len(turns) else 0.0)
        if step > 0:
            seconds = times[i] - times[i - 1]
            rows[count, 6] = rows[count - 1, 6] + step
            rows[count, 7] = rows[count - 1, 7] + seconds
            rows[count, 8] = rows[count - 1, 8] + step * np.log(step / seconds)
        if step > 0 or not i:
            count += 1
    for stage, table in zip(stages, out):  # noqa: B905, as Numba has no strict
        row = 1
        for k in range(STEPS + 1):
            covered = rows[count - 1, 6] * stage * (k / STEPS)
            while row < count - 1 and rows[row, 6] < covered:
                row += 1
            share = (covered - rows[row - 1, 6]) / (rows[row, 6] - rows[row - 1, 6])
            for column in range(9):
                table[k, column] = (1 - share) * rows[row - 1, column] + share * rows[row, column]


def reference(pair: Pair) -> Floats:
    """(n, 3): the landmark or, of two, the point between them at the height of the trajector's
    start."""
    if pair.second is None:
        return pair.landmark
    middle = (pair.landmark + pair.second) / 2
    middle[:, 2] += pair.trajector[0, 2] - middle[0, 2]
    return middle


def _turning_in_place(pair: Pair) -> tuple[Floats, float]:
    """Metres for each step and for the whole, where turning is all there is to follow."""
    if (turns := pair.orientations[0]) is not None:
        rim = 2 * RADIUS * float(length(turns - turns[0]).max())
        if rim > extent(pair.trajector) + extent(pair.landmark):
            return 2 * RADIUS * length(np.diff(turns, axis=0)), rim
    return np.empty(0), 0.0


def planar(vectors: Floats) -> Complexes:
    """The ground-plane part of (..., 3) vectors as x + iy, so that turning is a product."""
    return np.asarray(vectors[..., 0] + 1j * vectors[..., 1])


def length(vectors: Floats) -> Floats:
    return np.asarray(np.sqrt(np.einsum("...i,...i", vectors, vectors)))


def midway(values: NDArray[np.inexact]) -> NDArray[np.inexact]:
    """Values at the middle of each step, from those at its ends."""
    return (values[:, 1:] + values[:, :-1]) / 2


class Paths:
    """B steadied pairs that move. Arrays are (B, STEPS + 1) for points and (B, STEPS) for steps.

    Positions count from the `reference`'s start, in units of each motion's own `size` (B, 1), in
    metres: the most that the objects are apart, or that either gets from its start. With
    several `stages`, each pair gives a row for each: its motion up to that share of the path.
    """

    def __init__(self, pairs: Sequence[Pair], stages: Sequence[float] = (1.0,)) -> None:
        tables, shares = np.empty((len(pairs), len(stages), STEPS + 1, 9)), np.array(stages)
        rims = np.zeros(len(pairs))
        for i, (pair, rows) in enumerate(zip(pairs, tables, strict=True)):
            turns, rims[i] = _turning_in_place(pair)
            _resample(pair.times, pair.trajector, reference(pair), turns, shares, rows)
        table = tables.reshape(-1, STEPS + 1, 9)
        trajector, landmark = table[..., :3], table[..., 3:6]
        spans = [trajector - landmark, trajector - trajector[:, :1], landmark - landmark[:, :1]]
        self.dimension = pairs[0].dimension
        self.size = length(np.concatenate(spans, axis=1)).max(axis=1, keepdims=True)
        self.size = np.maximum(self.size, rims.repeat(len(stages))[:, None])
        self.trajector = (trajector - landmark[:, :1]) / self.size[..., None]  # (B, STEPS + 1, 3)
        self.landmark = (landmark - landmark[:, :1]) / self.size[..., None]
        self.path_length = table[:, -1:, 6] / self.size
        self.seconds = table[:, -1:, 7].copy()  # spent moving; see `last_line` for the copy
        self.log_speed = np.diff(table[..., 8]) * STEPS / table[:, -1:, 6]  # of metres a second

    @cached_property
    def distance(self) -> Floats:
        return length(self.trajector - self.landmark)

    @cached_property
    def nearness(self) -> Floats:
        """1 at the closest approach, and fading away from it."""
        beyond = self.distance - self.distance.min(axis=1, keepdims=True)
        return np.asarray(np.exp(-beyond / (2 * CONTACT)))

    def log_metres(self, distance: Floats) -> Floats:
        """A change of unit shifts this by a constant, which a verb's mean takes up."""
        return np.asarray(np.log((distance + CONTACT) * self.size))

    @cached_property
    def line(self) -> Complexes:
        """The direction from trajector to landmark. It fades to 0 at contact and straight above."""
        return planar(self.landmark - self.trajector) / np.hypot(self.distance, CONTACT / 2)

    @cached_property
    def first_line(self) -> Complexes:
        """(B, 1) unit directions to the landmark at the start; of setting off, if it is there."""
        setting_off = planar(self.trajector[:, 1 : STEPS // 4] - self.trajector[:, :1])
        direction = self.line[:, :1] + 1e-6 * setting_off.mean(axis=1, keepdims=True)
        return np.asarray(np.exp(1j * np.angle(direction)))

    @cached_property
    def last_line(self) -> Complexes:
        """(B,). A copy, since NumPy 1.26 rounds a column view by where it lies (numpy#26972)."""
        return self.line[:, -1].copy()

    @cached_property
    def turns(self) -> Floats:
        """Each step's rotation of the line, in half turns, anticlockwise."""
        # With `*`, NumPy would swap the factors in a large batch, and round differently.
        rotation = np.multiply(self.line[:, 1:], self.line[:, :-1].conj())
        return np.asarray(np.angle(rotation) * abs(rotation) / np.pi)

    def outlines(self, every: int) -> Floats:
        """(B, points, 2, 3): trajector and landmark, turned so that the first line runs along x."""
        both = np.stack([self.trajector[:, ::every], self.landmark[:, ::every]], axis=2)
        turned = planar(both) * self.first_line.conj()[..., None]
        return np.stack([turned.real, turned.imag, both[..., 2]], axis=-1)

    def courses(self) -> Floats:
        """(B, STEPS + 1, 7) in metres, for mean paths. See `frames` for the columns."""
        world = planar(self.trajector)
        line = world * self.first_line.conj()
        lengths = self.trajector[..., 2], self.distance, length(self.landmark)
        columns = line.real, line.imag, world.real, world.imag, *lengths
        return np.asarray(np.stack(columns, axis=-1) * self.size[..., None])
