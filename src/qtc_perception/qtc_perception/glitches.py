"""Finds the samples of a whole recording at which a tracker lost its marker for a moment."""

import numpy as np
from numpy.typing import NDArray

from qtc_perception.compiled import compiled

# A jump is this many times as fast as the steps around it, and longer than this share of the
# space that the other samples take up, so that neither noise nor a sudden start is one.
FASTER, LONGER = 6.0, 0.15
NEIGHBOURS = 4
LONGEST_GLITCH = 3  # samples
FEWEST_SAMPLES = 12  # with fewer, they may be waypoints
LONGEST_STEP = 0.25  # seconds, in which a hand can really get anywhere


@compiled
def glitches(times: NDArray[np.float64], positions: NDArray[np.float64]) -> NDArray[np.bool_]:
    """(n,): which samples jump away and back, or jump at the very start or end."""
    count = len(times)
    found = np.zeros(count, np.bool_)
    if count < FEWEST_SAMPLES:
        return found
    steps = np.zeros(count + 1)  # into each sample
    for i in range(1, count):
        steps[i] = _apart(positions, i, i - 1) * (times[i] - times[i - 1] <= LONGEST_STEP)
    for first in range(count):
        for end in range(first + 1, min(first + LONGEST_GLITCH, count) + 1):
            # The length that the steps in and out have per sample, had none been dropped.
            jump = min(steps[first] if first else np.inf, steps[end] if end < count else np.inf)
            usual = 0.0
            for i in range(max(first - NEIGHBOURS, 1), min(end + NEIGHBOURS + 1, count)):
                if i < first or i > end:
                    edge = first if first else end
                    longer = (times[edge] - times[edge - 1]) / (times[i] - times[i - 1])
                    usual = max(usual, steps[i] * max(longer, 1.0))
                if FASTER * usual >= jump:
                    break
            if jump <= FASTER * usual:
                continue
            if first and end < count and 2 * _apart(positions, first - 1, end) > jump:
                continue
            found[first:end] = True
            if jump <= LONGER * _extent(positions, found):
                found[first:end] = False
    return found


@compiled
def _apart(positions: NDArray[np.float64], i: int, j: int) -> float:
    squares = 0.0
    for axis in range(positions.shape[1]):
        squares += (positions[i, axis] - positions[j, axis]) ** 2
    return float(np.sqrt(squares))


@compiled
def _extent(positions: NDArray[np.float64], left_out: NDArray[np.bool_]) -> float:
    squares = 0.0
    for axis in range(positions.shape[1]):
        low, high = np.inf, -np.inf
        for i in range(0, len(positions), 1 + len(positions) // 200):
            if not left_out[i]:
                low, high = min(low, positions[i, axis]), max(high, positions[i, axis])
        squares += (high - low) ** 2
    return float(np.sqrt(squares))
