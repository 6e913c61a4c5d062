"""Simulated lessons at the kitchen's own sizes, each with a tracked hand and no role marked."""

from dataclasses import replace
from functools import cache

import numpy as np

from arm_checks import Measure, measures
from arm_groups import VERBS
from arm_verbs import Entry, Sized
from qtc_perception.rotations import about
from qtc_perception.tracks import Episode
from sim_tutor import kitchen, kitchen_hands, kitchen_verbs
from sim_tutor.kitchen_motion import Motion
from sim_tutor.kitchen_things import BODIES, HANDS, IDS, NAMES, UP
from sim_tutor.performer import Performer

NOISE = 0.001  # the tracker's, in metres


def acted(
    entry: Entry, things: list[Sized], performer: Performer, random: np.random.Generator
) -> list[Motion]:
    """How each thing moves when a person does the verb."""
    motions = [Motion(thing.place, about(UP, thing.yaw), performer, random) for thing in things]
    pushed = entry.verb.script(motions[0], *things)
    for motion in motions[1:]:
        motion.hold(len(motions[0]) - 1)
    if pushed is not None:
        motions[1].positions += pushed
    return motions


def sentence(entry: Entry, things: list[Sized]) -> str:
    return entry.verb.pattern.format(*(NAMES[IDS[thing.noun]] for thing in things))


@cache
def demonstrations(key: str, count: int, teacher: int, noise: float = NOISE) -> list[Episode]:
    """Each by another performer. The motions are the same whatever the `noise`."""
    if VERBS[key].verb is kitchen_verbs.VERBS.get(key):
        return list(kitchen.demonstrate(count, teacher, noise=noise, verbs=[key]))
    return [_demonstration(key, teacher, number, noise) for number in range(1, count + 1)]


def lessons(keys: list[str], count: int, teacher: int, mislabelled: bool = False) -> list[Episode]:
    """If `mislabelled`, one of each verb's lessons, at any place in their order, shows another
    verb with as many roles."""
    found = []
    for key in keys:
        own = list(demonstrations(key, count - mislabelled, teacher))
        if mislabelled:
            random, verb = np.random.default_rng([teacher, 5, *key.encode()]), VERBS[key].verb
            others = [k for k in keys if k != key]
            alike = [k for k in others if len(VERBS[k].verb.nouns) == len(verb.nouns)]
            # The only verb with two landmarks takes its second from the bystanders.
            shown = random.choice(alike or [k for k in others if len(VERBS[k].verb.nouns) == 2])
            slip = demonstrations(str(shown), 1, int(random.integers(10**6, 10**7)))[0]
            named = dict.fromkeys([*filter(None, kitchen.true_roles(slip)), *slip.bodies])
            said = verb.pattern.format(*(NAMES[name] for name in named))
            own.insert(random.integers(count), replace(slip, name=f"slip-{key}", sentence=said))
        found.append(own)
    return [lesson for turn in zip(*found, strict=True) for lesson in turn]


def truths(key: str, count: int, teacher: int) -> list[Episode]:
    """The same demonstrations with no noise, and with their roles marked."""
    return [kitchen.with_roles(lesson) for lesson in demonstrations(key, count, teacher, 0.0)]


@cache
def taught(key: str, count: int, teacher: int) -> list[list[Measure]]:
    return measures(VERBS[key].meaning, truths(key, count, teacher))


def _demonstration(key: str, teacher: int, number: int, noise: float) -> Episode:
    """As the kitchen makes its own, but the landmark may move."""
    style = np.random.default_rng([teacher, 3, number])
    performer = Performer.drawn(f"simulated-{teacher}-{number}", style)
    entry, random = VERBS[key], np.random.default_rng([teacher, 4, number, *key.encode()])
    things: list[Sized] = []
    while not (things and entry.allows(*things)):
        things = [Sized(*thing, thing.size) for thing in kitchen._laid_out(entry.verb, random)]
    moved = acted(entry, things, performer, random)
    holds = random.random() < kitchen.HELD, entry.verb.kept or random.random() < kitchen.HELD
    hand, begins = kitchen_hands.working(things[0], moved[0], holds=holds)
    ends = [t._replace(place=motion.here) for t, motion in zip(things, moved, strict=True)]
    motions = {HANDS[0]: hand}
    for role, thing in enumerate(things + kitchen._bystanders(things + ends, moved[0], random)):
        motion = Motion(thing.place, about(UP, thing.yaw), performer, random)
        if role < len(moved):
            motion.hold(begins - 1)
            motion.extend(moved[role].positions, moved[role].orientations)
        motion.hold(len(hand) - len(motion))
        motions[IDS[thing.noun]] = motion
    tracks = {n: kitchen._tracked(motions[n], len(hand), noise, random) for n in sorted(motions)}
    bodies = {name: BODIES[name] for name in tracks if name in BODIES}
    name = f"kitchen-{teacher}-{key}-{number}"
    return Episode(name, tracks, sentence(entry, things), performer.name, bodies=bodies)
