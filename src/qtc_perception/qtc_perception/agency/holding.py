"""Whether two objects move together, and how each behaves before and after."""

from typing import NamedTuple

import numpy as np

from qtc_perception.agency.movement import LEVER, apart
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats

# Two move together in a step if their displacements differ by less than this share of the longer,
# beyond what their turning explains.
SLIP = 0.6
# Beside one that moves, an object rests if it covers less than this share of the other's step.
RESTING = 0.2
# Two have parted once they are this many times as far apart as while they moved together.
PARTED = 1.5
# What is pushed is never drawn back, so a little pulling outweighs much pushing.
PULLING = 3.0
# The least turn that is a step: its limits in radians, and in medians of the turn per sample.
FINEST_TURN, WIDEST_TURN, TURN_NOISES = 0.06, 0.15, 2.5


class Company(NamedTuple):
    """What one object does in the company of another, in metres and radians.

    `path` and `turn` are its own while they move together, and `rise` its range of height then.
    `before` and `after` are what it covers by itself. The two begin and cease to move together at
    the steps `first` and `last`. `above` is its mean height over the other, and `behind` the mean
    cosine between the other's motion and the line to it, with more weight on pulling.
    """

    path: float
    turn: float
    rise: float
    before: float
    after: float
    first: int
    last: int
    above: float
    behind: float

    @property
    def motion(self) -> float:
        return self.path + LEVER * self.turn


@compiled
def turning(orientations: Floats) -> Floats:
    """(n,): the radians turned into each of the `orientations`, (n, 4), or 0 for mere noise."""
    angles = np.zeros(len(orientations))
    for i in range(1, len(angles)):
        angles[i] = _angle(orientations[i], orientations[i - 1])
    band = min(max(FINEST_TURN, TURN_NOISES * np.median(angles)), WIDEST_TURN)
    held = 0
    for i in range(1, len(angles)):
        angles[i] = _angle(orientations[i], orientations[held])
        if angles[i] > band:
            held = i
        else:
            angles[i] = 0.0
    return angles


@compiled
def _angle(p: Floats, q: Floats) -> float:
    cosine = abs(p[0] * q[0] + p[1] * q[1] + p[2] * q[2] + p[3] * q[3])
    return float(2 * np.arccos(min(cosine, 1.0)))


@compiled
def _together(own: Floats, other: Floats, turns: Floats, reach: float) -> Floats:
    """(n,): for each step in which they move together, the lesser of their motions, else 0."""
    shared = np.zeros(len(own))
    for i in range(1, len(own)):
        distance = apart(own[i], other[i])
        if distance > reach:
            continue
        mine, theirs, slip = apart(own[i], own[i - 1]), apart(other[i], other[i - 1]), 0.0
        for axis in range(3):
            slip += (own[i, axis] - own[i - 1, axis] - other[i, axis] + other[i - 1, axis]) ** 2
        allowed, turn = SLIP * max(mine, theirs), turns[i]
        stretch = abs(distance - apart(own[i - 1], other[i - 1]))
        if np.sqrt(slip) <= allowed + distance * turn and stretch <= allowed + LEVER * turn:
            shared[i] = min(mine, theirs) + LEVER * turn
    return shared


@compiled
def _company(own: Floats, other: Floats, turns: Floats, shared: Floats) -> Company:
    total, first, last = shared.sum(), 0, 0
    path = turn = above = behind = distance = so_far = before = after = 0.0
    low, high = np.inf, -np.inf
    for i in range(1, len(own)):
        if not shared[i]:
            continue
        # The odd step in which they happen to agree is not where their company begins or ends.
        first, last = i if so_far < 0.1 * total else first, i if so_far < 0.9 * total else last
        so_far, weight = so_far + shared[i], shared[i] / total
        path, turn = path + apart(own[i], own[i - 1]), turn + turns[i]
        low, high = min(low, own[i, 2], own[i - 1, 2]), max(high, own[i, 2], own[i - 1, 2])
        line, along = apart(own[i], other[i]), 0.0
        for axis in range(3):
            along += (other[i, axis] - other[i - 1, axis]) * (other[i, axis] - own[i, axis])
        behind += (
            weight * min(along, PULLING * along) / (line * apart(other[i], other[i - 1]) + 1e-12)
        )
        above += weight * (own[i, 2] - other[i, 2])
        distance += weight * line
    for i in range(1, len(own)):
        step, line = apart(own[i], own[i - 1]), apart(own[i], other[i])
        alone = apart(other[i], other[i - 1]) < RESTING * step or line > PARTED * distance
        if alone and not shared[i]:
            before, after = before + step * (i < first), after + step * (i > last)
    return Company(path, turn, high - low, before, after, first, last, above, behind)


def company(
    positions: tuple[Floats, Floats], turns: tuple[Floats, Floats], reach: float
) -> tuple[Company, Company] | None:
    """Of each of two objects, if they ever move together within `reach` metres of each other.

    Each has positions, (n, 3), and the angles from `turning`, (n,), at the same steps.
    """
    one, other = positions
    shared = _together(one, other, np.maximum(*turns), reach)
    if not shared.any():
        return None
    return _company(one, other, turns[0], shared), _company(other, one, turns[1], shared)
