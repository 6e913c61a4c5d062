"""Finds the stretch of a path that repeats itself, as shaking, stirring and wiping do."""

import numpy as np

from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats

SHORTEST_CYCLE = 6  # steps; the direction of a shorter one is mostly rounding
# Steps one cycle apart repeat each other if the cosine between their directions is above this,
ALIKE = 0.5
# and if the cycle has come back to within this share of its own length, as a line never does.
CLOSED = 0.45
FEWEST_CYCLES = 1.7


@compiled
def repetition(points: Floats) -> tuple[int, int, int]:
    """The first and last point that repeat, and the steps of one cycle; zeros if none do.

    `points`, (n, d), are at equal steps.
    """
    count, axes = len(points) - 1, points.shape[1]
    directions, covered = np.zeros((axes, count)), np.zeros(count + 1)
    for i in range(count):
        step = 0.0
        for axis in range(axes):
            step += (points[i + 1, axis] - points[i, axis]) ** 2
        covered[i + 1] = covered[i] + np.sqrt(step)
        for axis in range(axes):
            directions[axis, i] = (points[i + 1, axis] - points[i, axis]) / (np.sqrt(step) + 1e-12)
    along = points.T.copy()  # so that the inner loops compile to vector instructions
    best, found = 0.0, (0, 0, 0)
    cosines, gaps = np.empty(count), np.empty(count)
    for cycle in range(SHORTEST_CYCLE, int(count / FEWEST_CYCLES)):
        cosines.fill(0)
        gaps.fill(0)
        for axis in range(axes):
            early, late = directions[axis], directions[axis, cycle:]
            here, there = along[axis], along[axis, cycle:]
            for i in range(count - cycle):
                cosines[i] += early[i] * late[i]
                gaps[i] += (there[i] - here[i]) ** 2
        total, first = 0.0, 0
        for i in range(count - cycle):  # the run with the greatest sum
            closed = gaps[i] < (CLOSED * (covered[i + cycle] - covered[i])) ** 2
            total += cosines[i] - ALIKE if closed else -ALIKE
            if total <= 0:
                total, first = 0.0, i + 1
            elif total > best and i + 1 + cycle - first >= FEWEST_CYCLES * cycle:
                best, found = total, (first, i + 1 + cycle, cycle)
    return found
