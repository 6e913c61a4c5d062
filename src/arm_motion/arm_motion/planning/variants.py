"""The forms of a motion to try, from the given one to those that take the most liberty."""

import math
from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from arm_motion.geometry.poses import UP
from arm_motion.planning.adapting import (
    bearing,
    circled,
    dense,
    easing,
    facing,
    leaning,
    moved,
    turned,
)
from arm_motion.planning.pushing import Stroke, during, facing_turns, meeting_alike
from qtc_perception.motions import Motion
from qtc_perception.rotations import matrices
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats

# Radians by which a free heading is changed.
TURNS = tuple(k * math.pi / 4 for k in (1, -1, 2, -2, 3, -3, 4, -4))
# Metres by which an end on the table may give way to the gripper, and the cost of a metre.
SHIFTS, SHIFT_COST = (0.012, 0.03), 80.0
# Metres that an object may fall, unless into a vessel, and the cost of a metre.
DROP, DROP_COST = 0.015, 40.0
# Shares of a landmark's half width by which a stroke is moved sideways.
ASIDE = 0.15, -0.15, 0.3, -0.3, 0.5, -0.5, 0.7, -0.7
# How much of its way round a landmark an object turns, to keep the palm clear, and the cost.
FACING = (1.0, 1.0), (0.7, 1.1)
ON_TABLE = 0.003  # metres
# Radians short of lying flat at which an object is let go, where a finger would be under it. Any
# flatter, and the finger would drag it along. It may be at most this many metres long.
LEAN, LONGEST_LEANING = 0.7, 0.3


class Variant(NamedTuple):
    cost: float
    made: Callable[[], Motion | None]  # only when it is needed
    falls: bool = False  # from its own end onto that of the given motion


def variants(
    motion: Motion, scene: Scene, stroke: Stroke | None, table: float, closings: Floats
) -> list[Variant]:
    """`closings`, (m, 3), are the object's axes along which the fingers could close on it."""
    solid, end = scene[motion.thing], _at_end(motion, scene)
    underneath = (abs(closings @ matrices(end.orientation)[2]) > 0.9).all()
    plain = not (solid.mesh or solid.shape.open) and solid.size.max() <= LONGEST_LEANING
    if underneath and plain and not (motion.held or stroke) and end.bottom < table + ON_TABLE:
        leant = Variant(0.0, partial(leaning, motion, solid, LEAN), falls=True)
        return [leant, Variant(1.0, lambda: motion)]
    changed, turns = partial(_changed, motion, scene, stroke), _turns(motion, solid, stroke)
    found = [
        Variant(_cost(turn) + SHIFT_COST * math.hypot(*shift), partial(changed, turn, shift=shift))
        for shift in _shifts(motion, scene, stroke, table)
        for turn in (turns[:6] if shift.any() else turns)
    ]
    if stroke:  # met off its middle, a landmark swings away
        across = float(scene[stroke.landmark].reach(np.cross(UP, stroke.heading)))
        found += [
            Variant(
                1 + 3 * abs(share) + abs(turn) / 4, partial(changed, turn, aside=share * across)
            )
            for share in ASIDE
            for turn in turns[: 1 if solid.shape.round else 4]
        ]
    return found + [
        Variant(cost + 0.5 * bool(turn), partial(changed, turn, around=(centre, share)))
        for centre in circled(motion, scene, 0.3 * math.tau)
        for share, cost in FACING
        for turn in (0.0, *TURNS[: 4 * (not solid.shape.round)])
    ]


def _turns(motion: Motion, solid: Solid, stroke: Stroke | None) -> list[float]:
    if not motion.turnable:
        return [0.0]
    if stroke and not solid.shape.round:
        return facing_turns(motion, solid, stroke)
    farthest = np.linalg.norm(motion.positions - motion.positions[0], axis=1).argmax()
    swept = bearing(motion.positions[farthest]) - bearing(motion.positions[0])
    return [0.0, *[swept] * (abs(swept) > 0.2), *TURNS]


def _cost(turn: float) -> float:
    return 0.5 * bool(turn) + abs(turn) / 4


def _changed(
    motion: Motion,
    scene: Scene,
    stroke: Stroke | None,
    turn: float,
    *,
    shift: Floats | None = None,
    aside: float = 0.0,
    around: tuple[Floats, float] | None = None,
) -> Motion | None:
    """Turned by `turn`, its end moved by `shift`, its stroke moved `aside`, and facing `around`."""
    changed = turned(motion, scene[motion.thing], turn) if turn else motion
    if changed is None:
        return None
    if stroke and (turn or aside):
        offsets = np.outer(during(motion, stroke), aside * np.cross(UP, stroke.heading))
        changed = meeting_alike(moved(changed, offsets), motion, scene, stroke)
    if shift is not None and shift.any():
        changed = moved(changed, np.outer(easing(motion, last=True), shift))
    return dense(facing(changed, *around) if around else changed)[0]


def longest_drop(motion: Motion, scene: Scene) -> float:
    """Metres above its end at which the object may be let go."""
    if motion.held:
        return 0.0
    end = _at_end(motion, scene)
    around = (one for name, one in scene.items() if name != motion.thing and one.holds)
    rims = [one.top - end.bottom for one in around if one.covers(end.position)]
    return max([DROP, *rims])


def _at_end(motion: Motion, scene: Scene) -> Solid:
    return scene[motion.thing]._replace(
        position=motion.positions[-1], orientation=motion.orientations[-1]
    )


def _shifts(motion: Motion, scene: Scene, stroke: Stroke | None, table: float) -> Iterator[Floats]:
    """No shift, and then some away from the nearest object."""
    yield np.zeros(3)
    end = _at_end(motion, scene)
    others = [one for name, one in scene.items() if name != motion.thing]
    if others and not (motion.held or stroke) and end.bottom < table + ON_TABLE:
        offsets = [(end.position - one.position) * (1, 1, 0) for one in others]
        ways = [offset / (np.linalg.norm(offset) + 1e-9) for offset in offsets]
        apart = [o @ w - one.reach(w) for o, w, one in zip(offsets, ways, others, strict=True)]
        if 0 < min(apart) < end.radius + 0.1:
            yield from (shift * ways[int(np.argmin(apart))] for shift in SHIFTS)
