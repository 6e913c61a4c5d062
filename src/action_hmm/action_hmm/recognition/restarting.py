"""A motion as it would have looked, had it begun where a verb's examples did.

In a stream each action begins wherever the last one ended, which says nothing about the verb.
"""

import numpy as np

from action_hmm.features.paths import CONTACT, Complexes, length, planar
from action_hmm.frames import DISTANCE, HEIGHT, IN_WORLD
from action_hmm.mean_paths import APPROACH, FADE, NEAR, near_landmark
from action_hmm.modes import Modes
from qtc_perception.tracks import Floats, Pair, covered

# Examples started from one side if their mean start lies this share of their distance out.
ONE_SIDED = 0.5
# A verb starts at its landmark if that is nearer than this share of where it ends.
AT_LANDMARK = 0.3
# Another start must not make a thing come back by this share more than it did.
RETURN = 0.75


def restarts(pair: Pair, modes: Modes) -> list[Pair]:
    """The ways in which another start could have shaped a steadied `pair`, each undone."""
    relative = pair.trajector - pair.landmark
    flat, distances, span = planar(relative), length(relative), modes.span
    if not abs(flat[0]) or span <= 0 or pair.second is not None:
        return []
    if span < AT_LANDMARK * modes.courses[:, -1, DISTANCE].sum() / modes.recent.sum():
        return []  # to start there is the verb's precondition
    progress = covered(pair.trajector) + covered(pair.landmark)
    closest, usual = distances.min(), modes.courses[:, 0].sum(axis=0) / modes.recent.sum()
    nearest = modes.closest.sum() / modes.recent.sum()
    keeps_away = nearest > APPROACH * span
    if not keeps_away and closest > NEAR * nearest:  # no other start would make up for that
        return []
    close = near_landmark(distances)
    arrival = max(progress[close[0]], 2 * FADE * progress[-1])
    departure = min(progress[close[-1]], (1 - 2 * FADE) * progress[-1])
    before = np.asarray(np.interp(progress, [0, arrival], [1, 0]))
    after = np.interp(progress, [departure, progress[-1]], [0, 1])

    # The part near the landmark stays. The way there, and perhaps the way on, is stretched.
    radii, outward = abs(flat), np.exp(1j * np.angle(flat))
    knee = min(NEAR * closest, APPROACH * min(radii[0], span))
    stretch = outward * np.maximum(radii - knee, 0) * (span - radii[0]) / (radii[0] - knee)
    shift = outward * (span - radii[0])
    approaching = np.arange(len(flat)) <= close[0]
    offsets = [stretch * approaching, stretch, shift * before, shift * (before + after)]
    if keeps_away:
        offsets.append(np.full(len(flat), shift[0]))

    side = complex(*usual[IN_WORLD])
    angle = np.angle(side / flat[0]) if abs(side) > ONE_SIDED * span else 0.0
    # A verb that is tied to the world's axes keeps its end; any other is turned as a whole.
    turn = np.exp(1j * angle * (before if modes.frame.axes == IN_WORLD else 1))
    landmark = planar(pair.landmark - pair.landmark[0]) * turn
    other = _spatial(landmark, pair.landmark[:, 2])
    found = [
        _at_same_speed(
            pair, _spatial(landmark + (flat + offset) * turn, heights + other[:, 2]), other
        )
        for offset in offsets
        for heights in _heights(relative[:, 2], usual[HEIGHT], before, CONTACT * span)
    ]
    return [one for one in found if way_back(one) < way_back(pair) + RETURN]


def way_back(pair: Pair) -> float:
    """The share of its greatest distance from its start that the trajector returns."""
    away = length(pair.trajector - pair.trajector[0])
    return float(1 - away[-1] / (away.max() + 1e-9))


def _heights(heights: Floats, usual: float, before: Floats, least: float) -> list[Floats]:
    """One that starts on top of something comes down on its way, or at some point of its own."""
    drop = heights[0] - usual
    lowered = [np.maximum(heights - drop * before, min(heights.min(), usual))]
    if drop > 2 * least:
        lowered.append(heights - np.clip(np.minimum.accumulate(heights) - usual, 0, drop))
    return lowered


def _spatial(flat: Complexes, heights: Floats) -> Floats:
    return np.column_stack([flat.real, flat.imag, heights])


def _steps(trajector: Floats, landmark: Floats) -> Floats:
    return length(np.diff(trajector, axis=0)) + length(np.diff(landmark, axis=0))


def _at_same_speed(pair: Pair, trajector: Floats, landmark: Floats) -> Pair:
    steps = _steps(trajector, landmark), _steps(pair.trajector, pair.landmark)
    seconds = np.diff(pair.times) * (steps[0] + 1e-9) / (steps[1] + 1e-9)
    return pair._replace(times=np.r_[0, seconds.cumsum()], trajector=trajector, landmark=landmark)
