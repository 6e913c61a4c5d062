"""Five verbs that were written once the code was frozen. Nothing is ever tuned on them."""

import numpy as np

from arm_checks import (
    SIZE_SHARE,
    TOUCH,
    Meaning,
    Measure,
    Seen,
    near_start,
    need,
    on_table,
    set_down,
    strokes,
    upright,
)
from arm_geometry import degrees_between
from arm_verbs import MAIN, Entry, Sized
from sim_tutor.kitchen_motion import Motion
from sim_tutor.kitchen_things import UP, side
from sim_tutor.kitchen_verbs import HANDY, SMALL, STANDING, VESSELS, Verb


def _back(motion: Motion, thing: Sized) -> None:
    motion.move(thing.at(thing.place + motion.random.normal(0, 0.012, 3)), 0.04)


def _dip(motion: Motion, thing: Sized, vessel: Sized) -> None:
    above = thing.at(vessel.place + motion.random.normal(0, 0.004, 3), vessel.top + 0.03)
    motion.move(above, 0.04 + vessel.top / 2)
    motion.move(thing.at(above, vessel.top * motion.random.uniform(0.25, 0.45)))
    motion.wait(0.6)
    motion.move(above)
    motion.move(thing.at(thing.place, vessel.top + 0.02), 0.02)
    _back(motion, thing)


def dip(seen: Seen) -> None:
    thing, vessel = seen.thing, seen.other
    within = vessel.margins(thing.centres) > thing.size[:2].min() / 2 - TOUCH
    deep = vessel.tops - thing.bottoms > vessel.size[2] / 3
    need((within & deep).any(), "event: it was not dipped into the landmark")
    set_down(seen)
    near_start(seen, 0.08)


def _hold_over(motion: Motion, thing: Sized, other: Sized) -> None:
    spot = other.place + motion.random.normal(0, 0.008, 3)
    base = other.top + motion.random.uniform(0.06, 0.09)
    motion.move(thing.at(spot, base), 0.03 + other.top / 2)


def hold_over(seen: Seen) -> list[Measure]:
    thing, other = seen.thing, seen.other
    need(other.margins(thing.centres)[-1] > 0, "goal: it is not over the landmark")
    upright(seen)
    return [Measure("clearance", max(thing.bottoms[-1] - other.tops[-1], 0), share=SIZE_SHARE)]


def _lay_across(motion: Motion, thing: Sized, vessel: Sized) -> None:
    spot = vessel.place + motion.random.normal(0, 0.004, 3)
    motion.move(thing.at(spot, vessel.top), 0.05 + vessel.top / 2)


def lay_across(seen: Seen) -> None:
    thing, vessel = seen.thing, seen.other
    rests = abs(thing.bottoms[-1] - vessel.tops[-1]) <= TOUCH
    need(rests and vessel.margins(thing.centres)[-1] > 0, "goal: it does not lie on the rim")
    upright(seen)


def _sprinkle(motion: Motion, thing: Sized, other: Sized) -> None:
    random, back = motion.random, side(other, thing)
    axis, tilt = np.cross(back, UP), random.uniform(2.0, 2.3)
    mouth = other.place * [1, 1, 0] + (other.top + 0.09) * UP
    ready = mouth + back * (thing.height / 2 + 0.02) + 0.02 * UP
    motion.move(ready, 0.03)
    motion.move(
        mouth + thing.height / 2 * (back * np.sin(tilt) - UP * np.cos(tilt)), 0, (axis, tilt)
    )
    motion.repeat(
        lambda a: np.outer(np.sin(a), 0.022 * UP), int(random.integers(3, 6)), 0.4, sliding=False
    )
    motion.move(ready, 0, (axis, -tilt))
    _back(motion, thing)


def sprinkle(seen: Seen) -> list[Measure]:
    thing, other = seen.thing, seen.other
    mouths, tipped = thing.centres + thing.axes[:, :, 2] * thing.size[2] / 2, thing.tilts >= 95
    need(tipped.sum() > 8, "event: it was not tipped")
    need((other.margins(mouths)[tipped] > 0).all(), "event: it spilled beside the landmark")
    found = strokes(mouths[tipped, 2])
    on_table(seen)
    upright(seen, throughout=False)
    near_start(seen, 0.08)
    return found


def _off_target(thing: Sized, other: Sized) -> float:
    x, y, _ = side(thing, other)
    return (np.arctan2(y, x) - thing.yaw + np.pi / 2) % np.pi - np.pi / 2


def _point_at(motion: Motion, thing: Sized, other: Sized) -> None:
    turn = _off_target(thing, other) + motion.random.normal(0, 0.04)
    motion.move(thing.place, 0, (UP, turn), sliding=True)


def point_at(seen: Seen) -> None:
    off = degrees_between(np.exp(2j * seen.thing.headings[-1]), seen.offsets[-1] ** 2) / 2
    need(off <= 10, f"goal: it points {off:.0f}° past the landmark")
    near_start(seen, 0.04)
    set_down(seen)


HELD_OUT = {
    "dip": Entry(
        Verb("dip {} into {}", (SMALL, VESSELS), _dip), Meaning(dip), MAIN["put_in"].allows
    ),
    "hold_over": Entry(
        Verb("hold {} above {}", (HANDY, f"{STANDING} plate"), _hold_over, kept=True),
        Meaning(hold_over),
    ),
    "lay_across": Entry(
        Verb("lay {} across {}", ("spoon", "mug glass bowl"), _lay_across),
        Meaning(lay_across),
        lambda spoon, vessel: spoon.size[0] >= vessel.width + 0.04,
    ),
    "sprinkle": Entry(
        Verb("sprinkle {} onto {}", ("jar glass bottle", "plate bowl pot"), _sprinkle),
        Meaning(sprinkle),
    ),
    "point_at": Entry(
        Verb("point {} at {}", ("spoon sponge", STANDING), _point_at),
        Meaning(point_at),
        lambda thing, other: abs(_off_target(thing, other)) >= np.radians(25),
    ),
}
