"""Where a motion that no one grasp can do may be broken, to set the object down and grasp anew."""

import math
from collections.abc import Iterator

import numpy as np
from scipy.spatial.transform import Rotation

from arm_motion.geometry.poses import UP, placed
from arm_motion.planning.adapting import (
    circled,
    dense,
    moved,
    poses_of,
    resampled,
    tilts,
    tips_and_returns,
    turned_by,
    winding,
)
from qtc_perception.motions import Motion
from qtc_perception.rotations import about, continuous, inverse, matrices, product
from qtc_perception.solids import Scene, Solid, reach
from qtc_perception.tracks import Floats

# Radians of turning from which another grasp may help, and that an object is righted by at most.
WORTHWHILE, RIGHTED = 1.2, 0.3
# An object this many times as tall as it is wide is not stood up on the way.
UNSTEADY = 8.0
# Metres kept from other objects' outlines, and that the object is lifted on its way aside.
APART, LIFT = 0.03, 0.03
SLIDING = 0.01  # metres above the table
# Directions along which two outlines may be apart.
LEVEL = matrices(about(UP, np.arange(32) * math.tau / 32))[:, :, 0]


def breaks(
    motion: Motion, scene: Scene, table: float, held: bool
) -> Iterator[tuple[Motion, Motion]]:
    """The motion until the object stands on something, and the motion from there."""
    if motion.touching.any() and not held:
        return
    for centre in circled(motion, scene, 0.6 * math.tau):  # further than a wrist turns
        angles = abs(winding(motion, centre))
        for share in (0.5, 0.35, 0.65):
            index = int((angles > share * angles.max()).argmax())
            there = placed(scene[motion.thing], poses_of(motion)[index])
            if there.bottom < table + SLIDING:
                resting = there._replace(position=there.position + (table - there.bottom) * UP)
                yield _broken(motion, index, resting)
    yield from _breaks(motion, scene, table, held)
    if not held and (other := _flipped_across(motion, scene[motion.thing])):
        yield from _breaks(other, scene, table, held)


def _flipped_across(motion: Motion, solid: Solid) -> Motion | None:
    """A free half turn about the other level axis, which leaves a plain shape looking the same."""
    free = not (motion.fixed[1:-1].any() or solid.mesh)
    if not free or tilts(motion)[-1] < math.pi - RIGHTED:
        return None
    quarter, start = about(UP, math.pi / 2), motion.orientations[0]
    turns = product(
        product(quarter, product(motion.orientations, inverse(start))), inverse(quarter)
    )
    orientations = product(turns, start)
    old, new = (
        reach(solid.shape, solid.size, matrices(own)[:, 2])
        for own in (motion.orientations, orientations)
    )
    return dense(moved(motion._replace(orientations=orientations), np.outer(new - old, UP)))[0]


def _breaks(
    motion: Motion, scene: Scene, table: float, held: bool
) -> Iterator[tuple[Motion, Motion]]:
    turning, indices = turned_by(motion), [0] * held
    if turning[-1] > WORTHWHILE and not (tips_and_returns(motion) or motion.touching.any()):
        shares = turning / turning[-1]
        leaning = np.arccos(abs(matrices(motion.orientations)[:, 2]).max(axis=1).clip(0, 1))
        for share in (0.5, 0.34) if tilts(motion).max() < RIGHTED else (0.5,):
            off = np.where(abs(shares - 0.5) < 0.3, abs(shares - share) + 3 * leaning, np.inf)
            indices.append(int(off.argmin()))
    for index in indices:
        if resting := _righted(scene[motion.thing], motion.orientations[index]):
            for place in _places(motion, index, resting, scene, table)[:2]:
                yield _broken(motion, index, resting._replace(position=place))


def _righted(solid: Solid, orientation: Floats) -> Solid | None:
    """On the face or the side that is nearest to being down, if it would stay so."""
    rotation = matrices(orientation)
    own = np.eye(3)[abs(rotation[2]).argmax()] * rotation[2]
    if solid.shape.round and not own[2]:
        own = rotation[2] * (1, 1, 0)
    turn = Rotation.align_vectors([UP], [rotation @ own / np.linalg.norm(own)])[0]
    resting = solid._replace(orientation=product(turn.as_quat()[[3, 0, 1, 2]], orientation))
    steady = 2 * resting.half_height < UNSTEADY * solid.size.min()
    return resting if steady and turn.magnitude() < RIGHTED else None


def _places(motion: Motion, index: int, solid: Solid, scene: Scene, table: float) -> list[Floats]:
    """For its centre: on what it started on, or on a free part of the table. The nearest first."""
    here, start = motion.positions[index], scene[motion.thing]
    others = [one for name, one in scene.items() if name != motion.thing]
    inward = -here * (1, 1, 0) / np.linalg.norm(here[:2])
    aside = np.cross(UP, inward)
    spots = [here + far * way for far in (0.12, 0.22) for way in (inward, aside, -aside)]
    found = []
    if any(start.lies_on(other) for other in others):
        found.append(np.append(start.position[:2], start.bottom + solid.half_height))
    for spot in (here, *spots):
        apart = (LEVEL @ (spot - other.position) - other.reach(LEVEL) for other in others)
        if all((metres - solid.reach(LEVEL)).max() > APART for metres in apart):
            found.append(np.append(spot[:2], table + solid.half_height))
    return sorted(found, key=lambda place: float(np.linalg.norm((place - here)[:2])))


def _broken(motion: Motion, index: int, resting: Solid) -> tuple[Motion, Motion]:
    here, there = motion.positions[index], resting.position
    far = np.linalg.norm((there - here)[:2]) > 1e-3
    height = max(here[2], there[2] + LIFT * far)
    way = np.array([[*here[:2], height], [*there[:2], height], there])
    count, last = len(way), len(motion.positions) - 1
    halves = []
    for kept in (np.arange(index + 1), np.arange(last, index - 1, -1)):
        half = resampled(motion, np.r_[kept, [index] * count].astype(float))
        half.positions[-count:], half.orientations[-count + 1 :] = way, resting.orientation
        half.fixed[-count - 1 : -1], half.fixed[-1] = False, True
        half.pauses[-count:], half.touching[-count:] = 0, False
        halves.append(half._replace(orientations=continuous(half.orientations)))
    first = halves[0]._replace(held=False)
    second = resampled(halves[1], np.arange(len(halves[1].positions), dtype=float)[::-1])
    return dense(first)[0], dense(second)[0]
