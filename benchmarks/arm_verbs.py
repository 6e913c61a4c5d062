"""The benchmark's verbs: how a person does each, what it means, and which things allow it."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

import arm_checks as checks
from arm_checks import HANDOVER, Meaning
from arm_geometry import Solid
from qtc_perception.rotations import about
from qtc_perception.tracks import Floats
from sim_tutor import kitchen_verbs
from sim_tutor.kitchen_motion import Motion
from sim_tutor.kitchen_things import SIZES, UP, Thing, level, side
from sim_tutor.kitchen_verbs import HANDY, SMALL, STANDING, Verb

GRIP = 0.07  # the widest that a gripper of 8 cm takes, in metres


class Sized(NamedTuple):
    """A kitchen `Thing` of any `size`."""

    noun: str
    place: Floats
    yaw: float
    size: Floats

    height, top, reach = Thing.height, Thing.top, Thing.reach
    at, beside, gap = Thing.at, Thing.beside, Thing.gap

    @property
    def width(self) -> float:
        return float(self.size[:2].min())

    @property
    def span(self) -> float:
        """The diameter of the circle that it sweeps when it is turned."""
        return float(self.size[0] if SIZES[self.noun][0].round else np.hypot(*self.size[:2]))

    def solid(self, motion: Motion | None = None) -> Solid:
        poses = self.place[None], about(UP, self.yaw)[None]
        poses = (motion.positions, motion.orientations) if motion else poses
        return Solid.posed(*poses, self.size, SIZES[self.noun][0].round)


class Entry(NamedTuple):
    """`allows` says whether a gripper could do it with these things, one for each role.

    A verb with a `lane` needs its whole path free, and not just its ends. A script that pushes its
    landmark returns that one's displacements, (n, 3).
    """

    verb: Verb
    meaning: Meaning
    allows: Callable[..., bool] = lambda *_: True
    lane: bool = False


def _hand_me(motion: Motion, _: Sized) -> None:
    motion.move(motion.random.normal(HANDOVER, 0.012), 0.04 * motion.performer.sweep)


def _twist(motion: Motion, thing: Sized) -> None:
    motion.move(thing.place, 0, (UP, motion.random.normal(-np.pi / 4, 0.04)), sliding=True)


def _misalignment(thing: Sized, other: Sized) -> float:
    return (other.yaw - thing.yaw + np.pi / 2) % np.pi - np.pi / 2


def _align(motion: Motion, thing: Sized, other: Sized) -> None:
    turn = _misalignment(thing, other) + motion.random.normal(0, 0.03)
    spot = thing.at(thing.place + motion.random.normal(0, 0.005, 3))
    motion.move(spot, 0.025 * motion.performer.sweep, (UP, turn))


def _lay_down(motion: Motion, thing: Sized) -> None:
    axis = level(thing.yaw + np.pi * motion.random.integers(2))
    spot = thing.place + np.cross(axis, UP) * thing.height * motion.random.uniform(0.2, 0.5)
    spot[2] = thing.size[1] / 2
    motion.move(spot, thing.height / 4 + 0.02 * motion.performer.sweep, (axis, np.pi / 2))


def _touching(thing: Sized, other: Sized) -> Floats:
    """Its centre once it has slid straight up to the other."""
    towards = side(thing, other)
    for _ in range(8):
        thing = thing._replace(place=thing.place + towards * thing.solid().gaps(other.solid())[0])
    return thing.place


def _push(motion: Motion, thing: Sized, other: Sized) -> Floats:
    contact, towards = _touching(thing, other), side(thing, other)
    motion.move(contact, sliding=True)
    motion.move(contact + towards * motion.random.uniform(0.07, 0.11), sliding=True)
    return np.outer(np.maximum.accumulate((motion.positions - contact) @ towards).clip(0), towards)


def _knock(motion: Motion, thing: Sized, other: Sized) -> None:
    motion.move(_touching(thing, other), sliding=True)
    motion.move(thing.at(thing.place + motion.random.normal(0, 0.008, 3)), sliding=True)


def _around(motion: Motion, thing: Sized, other: Sized) -> None:
    out = side(other, thing)
    radius = (thing.span + other.span) / 2 + 0.02 + 0.03 * motion.performer.sweep
    across = np.cross(UP, out) * (-1 if motion.random.random() < motion.performer.clockwise else 1)
    motion.move(thing.at(other.place + radius * out), sliding=True)
    begun = len(motion)
    motion.wait(3.5)
    phase = np.linspace(0, 1, len(motion) - begun)
    angles = np.pi * (1 - np.cos(np.pi * phase))
    waves = np.sin(np.pi * np.outer(phase, [1, 2, 3]))
    radii = radius + waves @ motion.random.normal(0, motion.performer.sloppiness / 2, 3)
    ring = np.outer(np.cos(angles), out) + np.outer(np.sin(angles), across)
    motion.positions[begun:] = thing.at(other.place) + radii[:, None] * ring


def _over(motion: Motion, thing: Sized, other: Sized) -> None:
    goal = thing.beside(other, side(thing, other), motion.random.uniform(0.06, 0.12))
    raised = (other.top + 0.015) * UP
    motion.move(thing.place + raised + 0.03 * side(thing, other))
    motion.move(goal + raised, 0.04 * motion.performer.sweep)
    motion.move(goal)


def _bears(thing: Sized, support: Sized) -> bool:
    return support.width >= max(0.04, 0.6 * thing.width)


def _admits(thing: Sized, vessel: Sized) -> bool:
    """It fits with the fingers, and either stands near the rim or leaves room for the palm."""
    roomy = vessel.size[0] >= 0.26 and vessel.width >= 0.12
    return thing.span + 0.04 <= vessel.width and (roomy or thing.height >= vessel.height - 0.02)


def _stirs(spoon: Sized, vessel: Sized) -> bool:
    length, width, _ = spoon.size
    return length >= vessel.height + 0.07 and vessel.width >= length / 2 + 2 * width


def _upends(thing: Sized) -> bool:
    """It is taken by its sides, and is high enough to be set down on one of them halfway."""
    return thing.width <= GRIP and thing.height >= 0.04


def _kitchen(key: str, gives: float = checks.LANDMARK, **rules: object) -> dict[str, Entry]:
    return {key: Entry(kitchen_verbs.VERBS[key], Meaning(getattr(checks, key), gives), **rules)}


# The kitchen's "unscrew" is left out, since the simulator has no threads. Its "hand me" ends a
# metre from the base, which neither arm reaches.
MAIN = {
    **_kitchen("put_on", allows=_bears),
    **_kitchen("put_in", allows=_admits),
    **_kitchen("next_to"),
    **_kitchen("left_of"),
    **_kitchen("between", allows=lambda _, first, second: first.gap(second) >= 0.12),
    **_kitchen("take_out", allows=_admits),
    **_kitchen("take_off", allows=_bears),
    **_kitchen("pour", allows=lambda thing, vessel: vessel.width >= max(0.1, thing.width)),
    **_kitchen("stir", allows=_stirs),
    **_kitchen("wipe", allows=lambda sponge, surface: surface.width >= sponge.span),
    **_kitchen("shake"),
    **_kitchen("tap"),
    **_kitchen("turn_over", allows=_upends, lane=True),
    **_kitchen("rotate"),
    **_kitchen("lift"),
    **_kitchen("push_to", gives=0.02, lane=True),
    **_kitchen("pull_away", lane=True),
    "hand_me": Entry(
        Verb("hand me {}", (f"{HANDY} spoon",), _hand_me, kept=True), Meaning(checks.hand_me)
    ),
    "twist": Entry(
        Verb("give {} an eighth turn", ("sponge carton spoon basket",), _twist),
        Meaning(checks.rotate),
    ),
    "align": Entry(
        Verb("line {} up with {}", ("sponge spoon carton", "board basket carton"), _align),
        Meaning(checks.align),
        lambda thing, other: abs(_misalignment(thing, other)) >= np.radians(25),
    ),
    "lay_down": Entry(
        Verb("lay {} down", ("bottle carton glass jar",), _lay_down),
        Meaning(checks.lay_down),
        lambda thing: thing.height >= max(0.1, 1.3 * thing.width),
        lane=True,
    ),
    "push": Entry(
        Verb("use {} to push {}", ("sponge jar mug egg", "sponge jar mug bowl basket"), _push),
        Meaning(checks.push, np.inf),
        lambda _, other: other.height <= 2 * other.width,
        lane=True,
    ),
    "knock": Entry(
        Verb("use {} to knock against {}", (SMALL, STANDING), _knock),
        Meaning(checks.knock, 0.025),
        lambda _, other: other.height <= 3 * other.width,
        lane=True,
    ),
    "around": Entry(
        Verb("move {} around {}", (SMALL, "mug glass jar bottle egg"), _around),
        Meaning(checks.around),
        lane=True,
    ),
    "over": Entry(
        Verb("carry {} over {}", (SMALL, "mug glass jar bowl pot sponge"), _over),
        Meaning(checks.over),
    ),
}
