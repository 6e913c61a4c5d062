"""Test scenes: other sizes, places and headings, possible by rules that know no planner."""

from functools import cache
from typing import NamedTuple

import numpy as np

from arm_geometry import Solid
from arm_groups import VERBS
from arm_lessons import acted, sentence
from arm_verbs import GRIP, Entry, Sized
from qtc_perception.bodies import Body
from qtc_perception.rotations import about
from qtc_perception.tracks import Episode, Roles, Track
from sim_tutor.kitchen_motion import Motion
from sim_tutor.kitchen_things import IDS, SIZES, UP, level, side
from sim_tutor.kitchen_verbs import FLOOR, Start
from sim_tutor.performer import Performer

SCALES = (0.6, 0.75), (1.3, 1.7)  # of each axis, against the taught size
# Metres: from the base to whatever is handled, and to anything at all.
REACH, BASE = (0.3, 0.7), 0.2
LOWEST, HIGHEST = 0.01, 0.26  # of a thing, which must stay below the arm at rest
ROOM = 0.06  # that a bystander leaves round the verb's things and its goal
TYPICAL = Performer("typical", 4.0, 1.0, 0.5, 0.002, 0.0, 0.0)


class Layout(NamedTuple):
    """`things` has one for each role, and `shown` how a person would move each."""

    key: str
    name: str
    things: list[Sized]
    shown: list[Motion]
    bystanders: list[Sized]

    @property
    def roles(self) -> Roles:
        return Roles(*(IDS[thing.noun] for thing in self.things))

    def episode(self, *, shown: bool = False) -> Episode:
        """What the robot is given, with no role marked; or else the person's performance."""
        tracks, bodies = {}, {}
        for role, thing in enumerate(self.things + self.bystanders):
            poses = thing.place[None], about(UP, thing.yaw)[None]
            if shown and role < len(self.shown):
                poses = self.shown[role].positions, self.shown[role].orientations
            tracks[IDS[thing.noun]] = Track(np.arange(len(poses[0])) / 30, *poses)
            bodies[IDS[thing.noun]] = Body(SIZES[thing.noun][0], tuple(thing.size))
        said = sentence(VERBS[self.key], self.things)
        return Episode(self.name, dict(sorted(tracks.items())), said, bodies=bodies)


@cache
def layout(key: str, seed: int, start: Start | None = None) -> Layout:
    """`start` overrides where the verb's trajector begins."""
    entry, random = VERBS[key], np.random.default_rng([seed, 6, *key.encode()])
    while True:
        things = _placed(_chosen(entry, random), start or entry.verb.start, random)
        if shown := possible(entry, things, random):
            break
    needed, bystanders = occupied(entry, things, shown), []
    unused = [noun for noun in SIZES if all(noun != thing.noun for thing in things)]
    for noun in random.choice(unused, random.integers(1, 4), replace=False):
        taken = needed + [other.solid() for other in bystanders]
        bystanders.append(_bystander(str(noun), shown[0], taken, random))
    return Layout(key, f"scene-{seed}", things, shown, bystanders)


def possible(entry: Entry, things: list[Sized], random: np.random.Generator) -> list[Motion] | None:
    """How a person would do it, if an arm could too."""
    if not entry.allows(*things) or not all(map(clear_of_arm, things)):
        return None
    if not all(within_reach(thing.solid()) for thing in things):
        return None
    shown = acted(entry, things, TYPICAL, random)
    samples = slice(None) if entry.lane else [-1]
    ends = [thing.solid(motion).at(samples) for thing, motion in zip(things, shown, strict=True)]
    return shown if all(map(within_reach, ends)) else None


def occupied(entry: Entry, things: list[Sized], shown: list[Motion]) -> list[Solid]:
    """The space that the verb needs. The trajector may be turned any way there."""
    samples = slice(None, None, -4) if entry.lane else [0, -1]
    solids = [thing.solid(motion).at(samples) for thing, motion in zip(things, shown, strict=True)]
    span, height = things[0].span, things[0].height
    return [solids[0]._replace(size=np.array([span, span, height]), round=True), *solids[1:]]


def within_reach(solid: Solid) -> bool:
    return bool(((abs(solid.places) >= REACH[0]) & (abs(solid.places) <= REACH[1])).all())


def clear_of_arm(thing: Sized) -> bool:
    distance = np.hypot(*thing.place[:2])
    return thing.top <= HIGHEST and distance - thing.reach(thing.place) >= BASE


def _sized(noun: str, random: np.random.Generator) -> Sized:
    """It stands firmly, and a box's longer level side stays clearly the longer."""
    shape, *taught = SIZES[noun]
    while True:
        factors = np.array([random.uniform(*SCALES[random.integers(2)]) for _ in taught])
        x, y, z = size = (taught * (factors[[0, 0, 2]] if shape.round else factors)).round(4)
        if LOWEST <= z <= min(HIGHEST, 4 * y) and (shape.round or x >= 1.25 * y):
            return Sized(noun, z / 2 * UP, random.uniform(-np.pi, np.pi), size)


def _chosen(entry: Entry, random: np.random.Generator) -> list[Sized]:
    """The trajector has a side that the gripper spans, or a wall with room for a finger inside."""
    while True:
        things = [_sized(str(random.choice(n.split())), random) for n in entry.verb.nouns]
        graspable = things[0].width <= GRIP or SIZES[things[0].noun][0].open
        if graspable and len({thing.noun for thing in things}) == len(things):
            return things


def _placed(things: list[Sized], start: Start, random: np.random.Generator) -> list[Sized]:
    middle = random.uniform(*REACH) * level(random.uniform(-0.8, 0.8))
    thing, *landmarks = (thing._replace(place=thing.at(middle)) for thing in things)
    if not landmarks:
        return [thing]
    first, direction = landmarks[0], level(random.uniform(-np.pi, np.pi))
    place = {
        Start.APART: thing.beside(first, direction, random.uniform(0.1, 0.3)),
        Start.CLOSE: thing.beside(first, direction, random.uniform(0.005, 0.03)),
        Start.ON: thing.at(middle + direction * first.width * random.uniform(0, 0.15), first.top),
        Start.IN: thing.at(middle + direction * random.uniform(0, 0.005), FLOOR),
    }[start]
    thing = thing._replace(place=place)
    for second in landmarks[1:]:
        x, y, _ = side(first, thing)
        across = level(np.arctan2(y, x) + random.choice([-1, 1]) * random.uniform(1.4, 2.2))
        room = thing.span + random.uniform(0.04, 0.2)
        landmarks[1] = second._replace(place=second.beside(first, across, room))
    return [thing, *landmarks]


def _bystander(noun: str, path: Motion, taken: list[Solid], random: np.random.Generator) -> Sized:
    """Near the trajector's path or in it, and further off only as the room runs out."""
    spread = 0.05
    while True:
        thing, spread = _sized(noun, random), min(spread * 1.15, 0.4)
        spot = random.normal(path.positions[random.integers(len(path))], spread)
        thing = thing._replace(place=thing.at(spot))
        if not (clear_of_arm(thing) and 0.1 < spot[0] < 0.8 and abs(spot[1]) < 0.65):
            continue
        if all(thing.solid().gaps(other).min() >= ROOM for other in taken):
            return thing
