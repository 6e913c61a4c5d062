"""Roughly where a verb would take an object, from centres alone: quick enough for a running guess.

A mode's mean course is bent to the scene. The part near the landmark stays tied to it, and the
parts before and after stretch to the new start and to the end that the verb's frame asks for.
"""

import numpy as np

from action_hmm.features.paths import planar
from action_hmm.frames import (
    DISTANCE,
    FRAMES,
    HEIGHT,
    IN_WORLD,
    ON_LINE,
    SHIFT,
    Anchor,
    Frame,
)
from action_hmm.verb import Verb
from qtc_perception.tracks import Floats

# The trajector is near the landmark within this many times its closest distance.
NEAR = 1.8
# A verb involves the landmark if it gets this much closer than it starts, or goes half round.
APPROACH = 0.75
# The least share of a path over which a change of start or end fades.
FADE = 0.15


def mean_paths(verb: Verb, start: Floats, landmark: Floats | None) -> list[Floats]:
    """(n, 3) for each mode, the commonest first. `start` and `landmark` are (3,) metres."""
    modes = verb.modes
    # With no landmark there is no line, so the world's axes must do.
    frame = FRAMES[-1] if landmark is None else modes.frame
    origin = start if landmark is None else landmark
    means = modes.courses / modes.recent[:, None, None]
    order = np.argsort(-modes.recent, kind="stable")
    if frame.axes == IN_WORLD:  # then the side that a mode started from matters too
        gaps = np.linalg.norm(means[:, 0, IN_WORLD] - (start - origin)[:2], axis=1)
        order = np.argsort(gaps / np.sqrt(modes.recent), kind="stable")
    windings = modes.windings / modes.counts * (landmark is not None)
    closest = modes.closest / modes.recent
    courses = (_sharpened(means[mode], closest[mode]) for mode in order)
    return [
        _bent(c, windings[mode], frame, start - origin) + origin
        for mode, c in zip(order, courses, strict=True)
    ]


def near_landmark(distances: Floats) -> tuple[int, int]:
    """The first and the last point of a path that are tied to the landmark."""
    closest = distances.min()
    close = np.flatnonzero(distances <= min(NEAR * closest, (closest + distances[0]) / 2) + 1e-9)
    return int(close[0]), int(close[-1])


def _sharpened(course: Floats, closest: float) -> Floats:
    """Demonstrations turn back at different moments, so their mean falls short of where they do."""
    turn = int(course[:, DISTANCE].argmin())
    if course[turn, SHIFT] > closest / 2 or not course[turn, DISTANCE]:  # the landmark gave way
        return course
    shrink = np.interp(
        np.arange(len(course)) - turn, [-4, 0, 4], [1, closest / course[turn, DISTANCE], 1]
    )
    sharp = course.copy()
    sharp[:, ON_LINE] *= shrink[:, None]
    sharp[:, IN_WORLD] *= shrink[:, None]
    return sharp


def _bent(course: Floats, winding: float, frame: Frame, start: Floats) -> Floats:
    flat = planar(course[:, frame.axes])
    if frame.axes != IN_WORLD:
        flat = flat * np.exp(1j * np.angle(-planar(start)))
    path = np.column_stack([flat.real, flat.imag, course[:, HEIGHT]])
    to_start, to_end = start - path[0], np.zeros(3)
    if frame.anchor == Anchor.START:
        to_end = to_start
    elif frame.anchor == Anchor.SPAN:
        to_end[:2] = path[-1, :2] * (abs(planar(start)) / max(abs(flat[0]), 1e-9) - 1)
    distances, last = course[:, DISTANCE], len(course) - 1
    closest, steps = float(distances.min()), np.arange(len(course))
    arrival, departure = last, 0
    if closest < APPROACH * distances[0] or abs(winding) > 1:
        near = near_landmark(distances)
        arrival, departure = max(near[0], int(FADE * last)), min(near[1], int((1 - FADE) * last))
    path += np.outer(np.interp(steps, [0, arrival], [1, 0]), to_start)
    path += np.outer(np.interp(steps, [departure, last], [0, 1]), to_end)
    return path
