"""The changes that a motion allows: another heading, more height, or an end that gives way."""

import math

import numpy as np

from arm_motion.geometry.poses import UP, posed
from qtc_perception.motions import STRIDE, TURNING_STRIDE, Mask, Motion
from qtc_perception.rotations import about, angles_between, interpolated, matrices, product
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats, covered

# Metres that a radian counts for along a path.
RADIAN = STRIDE / TURNING_STRIDE
# Radians from which an object counts as tipped.
TIPPED = 0.5
# Radians past its balance from which a leaning object is sure to fall.
OVERBALANCED = 0.25
# Metres that a raised stretch extends to each side, and how steeply it then falls.
PLATEAU, SLOPE = 0.015, 1.5


def poses_of(motion: Motion) -> Floats:
    return posed(motion.positions, matrices(motion.orientations))


def turned_by(motion: Motion) -> Floats:
    """(n,) radians turned so far, about any axes."""
    return np.append(
        0.0, angles_between(motion.orientations[1:], motion.orientations[:-1]).cumsum()
    )


def tilts(motion: Motion) -> Floats:
    """(n,) radians by which what was up at first leans."""
    ups = matrices(motion.orientations)[:, 2]
    return np.asarray(np.arccos((ups @ ups[0]).clip(-1, 1)))


def tips_and_returns(motion: Motion) -> bool:
    leaning = tilts(motion)
    return bool(leaning.max() > TIPPED + leaning[-1])


def anchored(motion: Motion) -> Mask:
    """The poses that may not be raised."""
    fixed = motion.fixed | motion.touching
    fixed[0], fixed[-1] = True, fixed[-1] or not motion.held
    return fixed


def resampled(motion: Motion, places: Floats) -> Motion:
    """At fractional indices. A pause stays only at its own pose."""
    known = np.arange(len(motion.positions), dtype=float)
    below, above = np.floor(places).astype(int), np.ceil(places).astype(int)

    def between(values: Floats) -> Floats:
        share = (places - below).reshape(-1, *[1] * (values.ndim - 1))
        return np.asarray(values[below] + share * (values[above] - values[below]))

    return motion._replace(
        positions=between(motion.positions),
        orientations=interpolated(places, known, motion.orientations),
        progress=between(motion.progress),
        fixed=motion.fixed[below] & motion.fixed[above],
        touching=motion.touching[below] & motion.touching[above],
        pushed=between(motion.pushed),
        pauses=np.where(below == above, motion.pauses[below], 0.0),
    )


def dense(motion: Motion) -> tuple[Motion, Floats]:
    """With no step longer than a motion may have, and each pose's index in the given one."""
    steps = np.maximum(
        np.diff(covered(motion.positions)) / STRIDE, np.diff(turned_by(motion)) / TURNING_STRIDE
    )
    reached = np.r_[0, np.ceil(steps - 0.05).clip(1).cumsum()]
    places = np.interp(np.arange(max(reached[-1], 1) + 1), reached, np.arange(len(reached)))
    return resampled(motion, places), places


def easing(motion: Motion, *, last: bool = False) -> Floats:
    """(n,) rising from 0 to 1 over the first long stretch that is free, or over the `last`."""
    metres = covered(motion.positions) + RADIAN * turned_by(motion)
    end = len(metres) - 1 if last or not motion.touching.any() else int(motion.touching.argmax())
    edges = np.flatnonzero(np.diff(np.r_[False, ~anchored(motion)[:end], False]))
    spans = np.column_stack([metres[edges[::2] - 1], metres[edges[1::2]]])
    lengths = spans[:, 1] - spans[:, 0]
    long = spans[lengths > max(0.03, 0.4 * lengths.max(initial=0))]
    start, stop = long[-1 if last else 0] if len(long) else (0.0, 0.9 * metres[end])
    if stop - start < 1e-6:
        return np.linspace(0, 1, len(metres))
    share = ((metres - start) / (stop - start)).clip(0, 1)
    return np.asarray(share**2 * (3 - 2 * share))


def turned(motion: Motion, solid: Solid, angle: float) -> Motion | None:
    """With its heading changed on the way, or None if that would tip it somewhere else."""
    turns, orientations = about(UP, angle * easing(motion)), motion.orientations
    if not tips_and_returns(motion):
        return motion._replace(orientations=product(turns, orientations))
    ups = matrices(orientations[[0, int(tilts(motion).argmax())]])[:, 2]
    if solid.shape.round and abs(ups[0, 2]) > 0.9:  # about its own axis, nothing shows
        spins = about(UP, angle * np.sign(ups[0, 2]) * easing(motion))
        return motion._replace(orientations=product(orientations, spins))
    if abs(ups[1, solid.size.argmax()]) > 0.9:  # it is stood on end
        return motion._replace(orientations=product(turns, orientations))
    return None


def facing(motion: Motion, centre: Floats, share: float) -> Motion:
    """Turning by a `share` of the angle through which it goes round `centre`."""
    turns = about(UP, share * winding(motion, centre))
    return motion._replace(orientations=product(turns, motion.orientations))


def winding(motion: Motion, centre: Floats) -> Floats:
    """(n,) radians that it has gone round `centre`, anticlockwise."""
    x, y, _ = (motion.positions - centre).T
    angles = np.unwrap(np.arctan2(y, x))
    return np.asarray(angles - angles[0])


def circled(motion: Motion, scene: Scene, least: float) -> list[Floats]:
    """The centres of the landmarks that it goes `least` radians round, with its heading free."""
    if not motion.turnable or motion.touching.any():
        return []
    return [
        one.position
        for one in (scene[name] for name in motion.landmarks)
        if np.ptp(winding(motion, one.position)) > least
        and not any(map(one.covers, motion.positions[::3]))
    ]


def leaning(motion: Motion, solid: Solid, angle: float) -> Motion | None:
    """Ending on an edge, `angle` radians before it lies flat. None if it would not fall flat."""
    turning, (start, end) = tilts(motion), matrices(motion.orientations[[0, -1]])
    top = int(np.where(abs(end[2]) < 0.5, abs(start[2]), -1).argmax())
    ahead = end[:, top] * np.sign(start[2, top])
    length, height = solid.size[top] / 2, solid.size[abs(end[2]).argmax()] / 2
    if turning[-1] < 0.1 or math.atan2(length, height) < angle + OVERBALANCED:
        return None
    shares, axis = (turning / turning[-1]).clip(0, 1), np.cross(ahead, UP)
    from_edge = length * ahead + height * UP
    shift = matrices(about(axis, angle)) @ from_edge - from_edge
    orientations = product(about(axis, angle * shares), motion.orientations)
    return moved(motion._replace(orientations=orientations), np.outer(shares, shift))


def landed(motion: Motion, solid: Solid) -> Motion:
    """With one more pose: that of `solid`, where it comes to rest once it is let go."""
    count = len(motion.positions)
    longer = resampled(motion, np.r_[0:count, count - 1.0])
    longer.positions[-1], longer.orientations[-1] = solid.position, solid.orientation
    return longer._replace(pauses=np.append(motion.pauses, 0))


def moved(motion: Motion, offsets: Floats) -> Motion:
    return motion._replace(positions=motion.positions + offsets)


def raised(motion: Motion, needed: Floats) -> Motion:
    """Higher by `needed`, (n,), with slopes to each side as far as the poses are free."""
    metres, where = covered(motion.positions) + RADIAN * turned_by(motion), needed > 0
    away = (abs(metres[:, None] - metres[where]) - PLATEAU).clip(0)
    rise = (needed[where] - SLOPE * away).max(axis=1, initial=0) * ~anchored(motion)
    return moved(motion, np.outer(rise, UP))


def descent(motion: Motion) -> Mask:
    """The last poses, which are above the end."""
    across = np.linalg.norm((motion.positions - motion.positions[-1])[:, :2], axis=1)
    sinking = np.r_[np.diff(motion.positions[:, 2]) < 1e-4, True]
    last = np.logical_and.accumulate(((across < 0.03) & sinking)[::-1])[::-1]
    last[0] = False
    return np.asarray(last)


def stopped_short(motion: Motion, drop: float) -> Motion:
    """Ending `drop` metres higher."""
    heights = motion.positions[:, 2]
    return moved(motion, np.outer((heights[-1] + drop - heights).clip(0) * descent(motion), UP))


def bearing(point: Floats) -> float:
    return math.atan2(point[1], point[0])
