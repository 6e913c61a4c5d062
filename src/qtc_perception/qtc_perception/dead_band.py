"""A dead band that keeps a jittering object at rest.

The filtered position hangs on a slack leash: it moves only when the measured one pulls the
leash tight. A rest therefore gives exactly equal positions, however long it lasts.
"""

import numpy as np

from qtc_perception.compiled import compiled
from qtc_perception.glitches import glitches
from qtc_perception.rotations import angles_between
from qtc_perception.tracks import Floats, Pair

# The band in deviations of the jitter: wide enough that a rest of minutes stays inside it.
JITTER_BANDS = 5.0
# Limits as shares of the scene. The upper one keeps sparse samples from passing for jitter.
NARROWEST, WIDEST = 0.004, 0.05
# A pair that moves within this share of its scene is at rest.
LEAST_REACH = 0.02
# The band for orientation, in median second differences, and its limits in radians.
TURN_BANDS, NARROWEST_TURN, WIDEST_TURN = 1.3, 0.01, 0.15
# A trajector that turns by less, in radians, is only handled.
LEAST_TURN = 0.35
# The median of |second difference| for white noise of deviation 1.
MEDIAN_BEND = 0.6745 * 6**0.5


@compiled
def follow(positions: Floats, band: float, held: Floats) -> Floats:
    """Filter `positions`, (n, d). `held`, (d,), is the filter's position and is kept up to date."""
    filtered = np.empty_like(positions)
    for i in range(len(positions)):
        pull = 0.0
        for axis in range(len(held)):
            pull += (positions[i, axis] - held[axis]) ** 2
        tight = pull > band * band * (1 + 1e-6)  # rounding alone must not keep pulling
        for axis in range(len(held)):
            if tight:
                slack = (positions[i, axis] - held[axis]) * band / np.sqrt(pull)
                held[axis] = positions[i, axis] - slack
            filtered[i, axis] = held[axis]
    return filtered


@compiled
def jitter(positions: Floats) -> float:
    """The deviation of the measuring noise in `positions`, (n, 3), from second differences."""
    bends = np.empty(positions.size)
    count = 0
    for i in range(1, len(positions) - 1):
        for axis in range(3):
            before, here, after = positions[i - 1 : i + 2, axis]
            if before != here and here != after:  # repeated samples say nothing about noise
                bends[count] = abs(before - 2 * here + after)
                count += 1
    return float(np.median(bends[:count])) / MEDIAN_BEND if count else 0.0


@compiled
def scene_size(first: Floats, second: Floats) -> float:
    """The diagonal of the box around two sets of positions, (n, 3) each."""
    squares = 0.0
    for axis in range(3):
        low = high = first[0, axis]
        for i in range(len(first)):
            low = min(low, first[i, axis], second[i, axis])
            high = max(high, first[i, axis], second[i, axis])
        squares += (high - low) ** 2
    return float(np.sqrt(squares))


@compiled
def _steady(positions: Floats, size: float, widest: float) -> Floats:
    band = min(max(JITTER_BANDS * jitter(positions), NARROWEST * size), widest * size)
    filtered = follow(positions, band, positions[0].copy())
    if scene_size(filtered, filtered) < band:  # it only settled, after a noisy first sample
        for i in range(len(filtered)):
            for axis in range(3):
                filtered[i, axis] = filtered[-1, axis]
    return filtered


def steady(pair: Pair) -> Pair:
    """A whole recording with its jitter removed; each object's band is read from its own noise."""
    size = scene_size(pair.trajector, pair.landmark)
    alone = not (pair.landmark != pair.trajector[0]).any()
    # An object alone has no partner to set the scene's size, so its noise alone sets the band.
    widest = 1.0 if alone and len(pair.times) >= 20 else WIDEST
    trajector, landmark = (_steady(p, size, widest) for p in (pair.trajector, pair.landmark))
    own, other = (q if q is None else _steady_turns(pair.times, q) for q in pair.orientations)
    second = None if pair.second is None else _steady(pair.second, size, widest)
    return pair._replace(
        trajector=trajector, landmark=landmark, orientations=(own, other), second=second
    )


@compiled
def _steady_turns(times: Floats, quaternions: Floats) -> Floats:
    """(n, 4), all of one sign, and without the samples at which a marker seemed to flip."""
    turns = quaternions.copy()
    for i in range(1, len(turns)):
        agreement = 0.0
        for part in range(4):
            agreement += turns[i, part] * turns[i - 1, part]
        for part in range(4):
            turns[i, part] *= -1.0 if agreement < 0 else 1.0
    wrong = glitches(times, turns)
    good = int(np.argmin(wrong))
    for i in range(len(turns)):
        good = good if wrong[i] else i
        for part in range(4):
            turns[i, part] = turns[good, part]
    # Whole lengths, since each part's own noise would depend on how the marker sits.
    bends = np.zeros(max(len(turns) - 2, 1))
    for i in range(len(turns) - 2):
        for part in range(4):
            bends[i] += (turns[i, part] - 2 * turns[i + 1, part] + turns[i + 2, part]) ** 2
    band = min(max(TURN_BANDS * np.sqrt(np.median(bends)), NARROWEST_TURN / 2), WIDEST_TURN / 2)
    return follow(turns, band, turns[0].copy())


def extent(positions: Floats) -> float:
    return scene_size(positions, positions)


def moves(pair: Pair) -> bool:
    """Whether a steadied pair goes anywhere, or its trajector turns."""
    reach = extent(pair.trajector) + extent(pair.landmark)
    return reach > LEAST_REACH * scene_size(pair.trajector, pair.landmark) or (
        turned(pair.orientations[0]) > LEAST_TURN
    )


def turned(orientations: Floats | None) -> float:
    """The radians that an object gets from how it began. A few flipped samples do not count."""
    if orientations is None:
        return 0.0
    orientations = orientations / np.linalg.norm(orientations, axis=1, keepdims=True)
    early = orientations[:5]
    start = early[abs(early @ early.T).sum(axis=1).argmax()]
    return float(np.quantile(angles_between(orientations, start), 0.9, method="higher"))
