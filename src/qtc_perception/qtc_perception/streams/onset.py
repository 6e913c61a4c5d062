"""Motion onset: whether one object moves, turns, is fiddled with or rests, whatever its noise."""

import math

import numpy as np

from qtc_perception.compiled import compiled
from qtc_perception.dead_band import LEAST_TURN
from qtc_perception.tracks import Floats

# Motion that stays within this many times `still` is fiddling.
FIDDLING = 3.0
# Smaller motion belongs to an action for this many seconds before and after such a step.
SLOWEST = 1.5
# An object moves when it gets this share of `still`, or this many times its noise, from its rest.
FINEST, NOISES = 0.2, 1.0
# Seconds over which positions are smoothed, and samples over which the noise is judged.
SMOOTHING, NOISE_SAMPLES = 0.06, 100
# Seconds for which a smoothed position goes on moving after a sudden stop.
LAG = 2.5 * SMOOTHING

# Radians a second. A marker that turns faster, and by more than `LEAST_TURN`, has flipped.
FASTEST_TURN = 10.0

# An object is followed as three points: its position, and the tips of its own x and z axes.
POINTS = 3
# Columns of a point's state. Positions take three each.
LAST, BEFORE, SMOOTH, ANCHOR, ORIGIN = 0, 3, 6, 9, 12
SEEN, SAMPLES, NOISE, MOVED, ONSET, ADVANCED, COLUMNS = range(15, 22)


@compiled
def _apart(own: Floats, first: int, second: int) -> float:
    squares = 0.0
    for axis in range(3):
        squares += (own[first + axis] - own[second + axis]) ** 2
    return math.sqrt(squares)


@compiled
def _copy(own: Floats, source: int, target: int) -> None:
    for axis in range(3):
        own[target + axis] = own[source + axis]


@compiled
def _moves(
    own: Floats, time: float, position: tuple[float, float, float], still: float, rest: float
) -> bool:
    """Follow one point to its next sample. Is it moving, as part of an action?"""
    gap, bend = time - own[SEEN], 0.0
    share = 1 - math.exp(-gap / SMOOTHING)
    for axis in range(3):
        bend += (position[axis] - 2 * own[LAST + axis] + own[BEFORE + axis]) ** 2
        own[BEFORE + axis], own[LAST + axis] = own[LAST + axis], position[axis]
        own[SMOOTH + axis] += share * (position[axis] - own[SMOOTH + axis])
    own[SEEN] = time
    if gap > rest:  # one that turns up elsewhere after an absence was not seen to move
        for column in (BEFORE, SMOOTH, ANCHOR, ORIGIN):
            _copy(own, LAST, column)
        own[ADVANCED] = -math.inf
        return False
    own[SAMPLES] = min(own[SAMPLES] + 1, NOISE_SAMPLES)
    bend = math.sqrt(bend)
    if own[SAMPLES] > 10:  # a jolt is no noise
        bend = min(bend, 3 * own[NOISE] + FINEST * still / 10)
    own[NOISE] += (bend - own[NOISE]) / own[SAMPLES]
    if time - own[MOVED] > rest:
        _copy(own, ANCHOR, ORIGIN)
        own[ONSET] = time
    if _apart(own, SMOOTH, ANCHOR) <= max(FINEST * still, NOISES * own[NOISE]):
        return False
    _copy(own, SMOOTH, ANCHOR)
    own[MOVED] = time
    if _apart(own, SMOOTH, ORIGIN) > FIDDLING * max(still, own[NOISE] / 2):
        _copy(own, SMOOTH, ORIGIN)
        own[ONSET], own[ADVANCED] = max(own[ONSET], time - SLOWEST), time
    return bool(time - own[ADVANCED] < SLOWEST)


def unseen() -> Floats:
    """(POINTS, COLUMNS): the state of an object before its first sample."""
    state = np.zeros((POINTS, COLUMNS))
    state[:, [SEEN, MOVED, ADVANCED]] = -math.inf
    return state


@compiled
def onset(state: Floats, time: float, pose: Floats, still: float, rest: float) -> float:
    """Follow an object to its next `pose`, (7,): x y z, then w x y z.

    Gives the time at which its present motion began, or infinity if it is not in motion.
    """
    began = math.inf
    if _moves(state[0], time, (pose[0], pose[1], pose[2]), still, rest):
        began = state[0, ONSET]
    w, x, y, z = pose[3], pose[4], pose[5], pose[6]
    if x == y == z == 0:  # a tracker of points
        return began
    # At this length, the tip of an axis gets past fiddling when the object has really turned.
    lever = FIDDLING * still / LEAST_TURN
    scale = 2 * lever / (w * w + x * x + y * y + z * z)
    tips = (
        (lever - scale * (y * y + z * z), scale * (x * y + w * z), scale * (x * z - w * y)),
        (scale * (x * z + w * y), scale * (y * z - w * x), lever - scale * (x * x + y * y)),
    )
    for point in range(1, POINTS):
        own, tip, jump = state[point], tips[point - 1], 0.0
        for axis in range(3):
            jump += (tip[axis] - own[LAST + axis]) ** 2
        if math.sqrt(jump) > lever * max(LEAST_TURN, FASTEST_TURN * (time - own[SEEN])):
            own[SEEN] = -math.inf
        if _moves(own, time, tip, still, rest):
            began = min(began, own[ONSET])
    return began
