"""The simulated kitchen's verbs: what is said, which things suit each, and how it is done."""

from collections.abc import Callable
from enum import Enum, auto
from typing import NamedTuple

import numpy as np

from qtc_perception.tracks import Floats
from sim_tutor.kitchen_motion import Motion
from sim_tutor.kitchen_things import AHEAD, LEFT, UP, Thing, level, side

FLOOR = 0.006  # the thickness of a vessel's bottom, in metres


class Start(Enum):
    """Where the trajector begins, from its landmark."""

    APART = auto()
    CLOSE = auto()
    ON = auto()
    IN = auto()


class Verb(NamedTuple):
    """`nouns` has those that suit each role, separated by spaces. `script` moves the trajector,
    given a `Thing` for each role. One that is `kept` is still held at the end."""

    pattern: str
    nouns: tuple[str, ...]
    script: Callable[..., None]
    start: Start = Start.APART
    kept: bool = False


def _carry(motion: Motion, goal: Floats, over: float = 0.0, base: float = 0.0) -> None:
    """To `goal`. `over` is a height that the thing's bottom, now at `base`, has to pass."""
    arc = max(over - base, 0) + 0.06 * motion.performer.sweep * motion.random.lognormal(0, 0.2)
    motion.move(goal, arc, (UP, motion.random.normal(0, 0.15)))


def _roughly(motion: Motion, spot: Floats) -> Floats:
    return spot + motion.random.normal(0, motion.performer.sloppiness, 3) * [1, 1, 0]


def _put_on(motion: Motion, thing: Thing, support: Thing) -> None:
    _carry(motion, thing.at(_roughly(motion, support.place), support.top), support.top / 2)


def _put_in(motion: Motion, thing: Thing, vessel: Thing) -> None:
    spot = _roughly(motion, vessel.place)
    _carry(motion, thing.at(spot, vessel.top + 0.01), vessel.top / 2)
    motion.move(thing.at(spot, FLOOR))


def _next_to(motion: Motion, thing: Thing, other: Thing) -> None:
    x, y, _ = side(other, thing)
    direction = level(np.arctan2(y, x) + motion.random.normal(0, 0.6))
    _carry(motion, thing.beside(other, direction, motion.random.uniform(0.01, 0.035)))


def _left_of(motion: Motion, thing: Thing, other: Thing) -> None:
    goal = _roughly(motion, thing.beside(other, LEFT, motion.random.uniform(0.06, 0.11)))
    _carry(motion, goal, other.top if side(other, thing) @ LEFT < -0.5 else 0.0)


def _between(motion: Motion, thing: Thing, first: Thing, second: Thing) -> None:
    middle = thing.beside(first, side(first, second), 0) + thing.beside(
        second, side(second, first), 0
    )
    _carry(motion, _roughly(motion, middle / 2))


def _somewhere_beside(motion: Motion, thing: Thing, other: Thing) -> Floats:
    direction = level(motion.random.uniform(-np.pi, np.pi))
    return thing.beside(other, direction, motion.random.uniform(0.05, 0.16))


def _take_out(motion: Motion, thing: Thing, vessel: Thing) -> None:
    motion.move(thing.at(thing.place, vessel.top + 0.015))
    _carry(motion, _somewhere_beside(motion, thing, vessel), vessel.top / 2)


def _take_off(motion: Motion, thing: Thing, support: Thing) -> None:
    _carry(motion, _somewhere_beside(motion, thing, support), support.top / 2)


def _pour(motion: Motion, thing: Thing, vessel: Thing) -> None:
    back, random = side(vessel, thing), motion.random
    axis, tilt = np.cross(back, UP), random.uniform(1.5, 2.1)
    spout = _roughly(motion, vessel.place * [1, 1, 0]) + (vessel.top + 0.06) * UP
    ready = spout + back * (thing.height / 2 + 0.02)
    motion.move(ready + 0.01 * UP, 0.03)
    motion.move(
        spout + thing.height / 2 * (back * np.sin(tilt) - UP * np.cos(tilt)), 0, (axis, tilt)
    )
    motion.wait(random.uniform(0.5, 1.5))
    motion.move(ready, 0, (axis, -tilt))
    motion.move(thing.at(thing.place + random.normal(0, 0.015, 3)), 0.03)


def _stir(motion: Motion, thing: Thing, vessel: Thing) -> None:
    random, axis = motion.random, np.cross(UP, level(thing.yaw))
    pitch, radius = random.uniform(1.1, 1.45), vessel.size[0] * random.uniform(0.17, 0.28)
    sense = -1 if random.random() < motion.performer.clockwise else 1
    dipped = vessel.place * [1, 1, 0] + radius * AHEAD + (thing.size[0] / 2 + 2 * FLOOR) * UP
    motion.move(dipped + vessel.top * UP, 0.04, (axis, pitch))
    motion.move(dipped)
    motion.repeat(
        lambda a: radius * (np.outer(np.cos(a) - 1, AHEAD) + np.outer(sense * np.sin(a), LEFT)),
        int(random.integers(3, 7)),
        0.7,
        sliding=False,
    )
    motion.move(dipped + vessel.top * UP)
    motion.move(thing.at(thing.place + random.normal(0, 0.015, 3)), 0.04, (axis, -pitch))


def _wipe(motion: Motion, thing: Thing, surface: Thing) -> None:
    random = motion.random
    direction = level(random.uniform(-np.pi, np.pi))
    stroke = direction * surface.reach(direction) * random.uniform(0.4, 0.65)
    _put_on(motion, thing, surface)
    motion.repeat(
        lambda a: np.outer(np.sin(a), stroke), int(random.integers(3, 6)), 0.7, sliding=True
    )
    _carry(motion, thing.at(thing.place + random.normal(0, 0.015, 3)))


def _shake(motion: Motion, thing: Thing) -> None:
    random = motion.random
    stroke = (UP + random.normal(0, 0.2, 3)) * 0.04 * motion.performer.sweep
    motion.move(thing.place + random.uniform(0.12, 0.2) * UP)
    motion.repeat(
        lambda a: np.outer(np.sin(a), stroke), int(random.integers(3, 8)), 0.35, sliding=False
    )
    motion.move(_roughly(motion, thing.place))


def _turn_over(motion: Motion, thing: Thing) -> None:
    axis = level(thing.yaw + np.pi * motion.random.integers(2))
    arc = thing.size[1:].max() / 2 + 0.03 * motion.performer.sweep
    motion.move(thing.at(thing.place + motion.random.normal(0, 0.015, 3)), arc, (axis, np.pi))


def _rotate(motion: Motion, thing: Thing) -> None:
    sense = -1 if motion.random.random() < motion.performer.clockwise else 1
    motion.move(thing.place, 0, (UP, sense * motion.random.uniform(1.2, 2.2)), sliding=True)


def _unscrew(motion: Motion, thing: Thing, _: Thing) -> None:
    for _twist in range(motion.random.integers(2, 5)):
        motion.move(motion.here + 0.001 * UP, 0, (UP, motion.random.uniform(1, 1.6)), sliding=True)
        motion.wait(0.25)
    motion.move(thing.place + motion.random.uniform(0.04, 0.08) * UP)


def _lift(motion: Motion, thing: Thing) -> None:
    motion.move(_roughly(motion, thing.place) + (0.06 + 0.12 * motion.performer.sweep) * UP)


def _hand_me(motion: Motion, _: Thing) -> None:
    # The one who asks stands across the table.
    motion.move(motion.random.normal([1.0, 0.0, 0.3], 0.035), 0.04 * motion.performer.sweep)


def _push_to(motion: Motion, thing: Thing, other: Thing) -> None:
    gap = motion.random.uniform(0, 0.015)
    motion.move(thing.beside(other, side(other, thing), gap), sliding=True)


def _pull_away(motion: Motion, thing: Thing, other: Thing) -> None:
    goal = thing.place + side(other, thing) * motion.random.uniform(0.12, 0.24)
    motion.move(_roughly(motion, goal), sliding=True)


def _tap(motion: Motion, thing: Thing, other: Thing) -> None:
    bounce = 0.02 * motion.performer.sweep * UP
    _put_on(motion, thing, other)
    motion.repeat(
        lambda a: np.outer(1 - np.cos(a), bounce),
        int(motion.random.integers(1, 4)),
        0.4,
        sliding=True,
    )
    _carry(motion, thing.at(thing.place + motion.random.normal(0, 0.015, 3)), other.top / 2)


SMALL = "mug glass jar lid egg sponge"
HANDY = f"{SMALL} bottle carton"
STANDING = "mug glass jar bottle carton bowl pot"
VESSELS, SURFACES = "bowl pot basket", "plate board"
VERBS = {
    "put_on": Verb("put {} on {}", (SMALL, f"{SURFACES} carton"), _put_on),
    "put_in": Verb("put {} in {}", (SMALL, VESSELS), _put_in),
    "next_to": Verb("put {} next to {}", (HANDY, f"{STANDING} plate"), _next_to),
    "left_of": Verb("put {} left of {}", (HANDY, f"{STANDING} plate"), _left_of),
    "between": Verb("put {} between {} and {}", (SMALL, STANDING, STANDING), _between),
    "take_out": Verb("take {} out of {}", (SMALL, VESSELS), _take_out, Start.IN),
    "take_off": Verb("take {} off {}", (SMALL, f"{SURFACES} carton"), _take_off, Start.ON),
    "pour": Verb("pour {} into {}", ("bottle carton glass mug", "bowl pot mug"), _pour),
    "stir": Verb("use {} to stir {}", ("spoon", "bowl pot mug"), _stir),
    "wipe": Verb("use {} to wipe {}", ("sponge", SURFACES), _wipe),
    "shake": Verb("shake {}", ("bottle carton jar",), _shake),
    "turn_over": Verb("turn {} over", ("mug glass sponge lid bowl plate",), _turn_over),
    "rotate": Verb("rotate {}", ("mug carton plate basket board pot",), _rotate),
    "unscrew": Verb("unscrew {} from {}", ("lid", "jar bottle"), _unscrew, Start.ON, kept=True),
    "lift": Verb("lift {}", (f"{HANDY} bowl",), _lift, kept=True),
    "hand_me": Verb("hand me {}", (f"{HANDY} spoon",), _hand_me, kept=True),
    "push_to": Verb("push {} to {}", (f"{HANDY} bowl", STANDING), _push_to),
    "pull_away": Verb("pull {} away from {}", (f"{HANDY} bowl", STANDING), _pull_away, Start.CLOSE),
    "tap": Verb("use {} to tap {}", ("spoon egg", "jar carton bottle board"), _tap),
}
