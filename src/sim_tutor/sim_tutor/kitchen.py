"""Simulated demonstrations in a kitchen: things of many shapes, moved by a tracked hand.

An episode is named `kitchen-SEED-VERB-PERFORMER`. `kitchen_things` gives the axes.
"""

import re
from collections.abc import Collection, Iterator
from dataclasses import replace

import numpy as np

from qtc_perception.rotations import about, product
from qtc_perception.tracks import Episode, Roles, Track
from sim_tutor import kitchen_hands
from sim_tutor.kitchen_motion import Motion
from sim_tutor.kitchen_things import (
    AHEAD,
    BODIES,
    HANDS,
    IDS,
    NAMES,
    UP,
    Thing,
    anywhere,
    level,
    side,
    standing,
)
from sim_tutor.kitchen_verbs import FLOOR, VERBS, Start, Verb
from sim_tutor.performer import RATE, Performer

# Radians of noise in orientation for each metre in position, as from markers 10 cm apart.
ANGULAR_NOISE = 10.0
# The chance that a take starts with the thing in hand, and that it stops so.
HELD = 0.15


def demonstrate(
    performers: int,
    seed: int = 0,
    *,
    hands: int = 1,
    marked: bool = False,
    noise: float = 0.001,
    verbs: Collection[str] = tuple(VERBS),
) -> Iterator[Episode]:
    """An episode for each performer and each of the `verbs`, with 0, 1 or 2 tracked `hands`.

    `marked` episodes declare their roles and agents. `noise` is a deviation in metres. The things
    move alike whatever `hands` is, and whichever other episodes are asked for.
    """
    if hands not in range(len(HANDS) + 1):
        raise ValueError(f"a cook has 0, 1 or 2 tracked hands, not {hands}")
    for number in range(1, performers + 1):
        style = np.random.default_rng([seed, 3, number])
        performer = Performer.drawn(f"simulated-{seed}-{number}", style)
        for key in verbs:
            random = np.random.default_rng([seed, 3, number, *key.encode()])
            name = f"kitchen-{seed}-{key}-{number}"
            episode = _episode(name, VERBS[key], performer, hands, noise, random)
            yield with_roles(episode) if marked else episode


def verb_of(episode: Episode) -> str:
    """The key in `VERBS` of one of the kitchen's episodes."""
    return episode.name.split("-")[-2]


def true_roles(episode: Episode) -> Roles:
    """Who did what, read from the sentence of one of the kitchen's episodes."""
    return Roles(*(IDS[noun] for noun in re.findall(r"the (\w+)", episode.sentence or "")))


def true_agents(episode: Episode) -> tuple[str, ...]:
    """The tracked hands, the one that works first."""
    return tuple(hand for hand in HANDS if hand in episode.tracks)


def with_roles(episode: Episode) -> Episode:
    """With its true roles and agents declared."""
    trajector, landmark, second = true_roles(episode)
    marked = replace(episode, trajector=trajector, landmark=landmark, second_landmark=second)
    return replace(marked, agents=true_agents(episode))


def right_sentences(episode: Episode) -> list[str]:
    """Every right description. Two landmarks may come in either order."""
    roles, pattern = true_roles(episode), VERBS[verb_of(episode)].pattern
    orders = dict.fromkeys([roles.landmarks, roles.landmarks[::-1]])
    return [pattern.format(*(NAMES[n] for n in (roles.trajector, *order))) for order in orders]


def _episode(
    name: str,
    verb: Verb,
    performer: Performer,
    hands: int,
    noise: float,
    random: np.random.Generator,
) -> Episode:
    things = _laid_out(verb, random)
    trajector, *landmarks = things
    moved = Motion(trajector.place, about(UP, trajector.yaw), performer, random)
    verb.script(moved, *things)
    holds = random.random() < HELD, verb.kept or random.random() < HELD
    hand, begins = kitchen_hands.working(trajector, moved, holds=holds)
    motions = {}
    for thing in [*things, *_bystanders(things, moved, random)]:
        motion = motions[IDS[thing.noun]] = Motion(
            thing.place, about(UP, thing.yaw), performer, random
        )
        if thing is trajector:
            motion.hold(begins - 1)
            motion.extend(moved.positions, moved.orientations)
        motion.hold(len(hand) - len(motion))
    habit = str(random.choice(kitchen_hands.SECOND_HAND))
    other = kitchen_hands.second(habit, next(iter(landmarks), None), hand)
    motions |= dict(zip(HANDS[:hands], (hand, other), strict=False))
    tracks = {n: _tracked(motion, len(hand), noise, random) for n, motion in motions.items()}
    return Episode(
        name,
        dict(sorted(tracks.items())),
        verb.pattern.format(*(NAMES[IDS[thing.noun]] for thing in things)),
        performer.name,
        bodies={n: BODIES[n] for n in tracks if n in BODIES},
    )


def _laid_out(verb: Verb, random: np.random.Generator) -> list[Thing]:
    """A thing for each role, where it starts."""
    nouns: list[str] = []
    for suited in verb.nouns:
        nouns.append(str(random.choice([noun for noun in suited.split() if noun not in nouns])))
    middle = 0.5 * AHEAD + random.uniform(-1, 1, 3) * [0.1, 0.15, 0]
    thing, *landmarks = (standing(noun, middle, random) for noun in nouns)
    if not landmarks:
        return [thing]
    first, direction = landmarks[0], level(random.uniform(-np.pi, np.pi))
    place = {
        Start.APART: thing.beside(first, direction, random.uniform(0.12, 0.28)),
        Start.CLOSE: thing.beside(first, direction, random.uniform(0.005, 0.03)),
        Start.ON: thing.at(middle + random.normal(0, 0.003, 3), first.top),
        Start.IN: thing.at(middle + random.normal(0, 0.01, 3), FLOOR),
    }[verb.start]
    thing = thing._replace(place=place)
    for second in landmarks[1:]:
        x, y, _ = side(first, thing)
        across = level(np.arctan2(y, x) + random.choice([-1, 1]) * random.uniform(1.4, 2.2))
        room = 2 * thing.reach(across) + random.uniform(0.04, 0.16)
        landmarks[1] = second._replace(place=second.beside(first, across, room))
    return [thing, *landmarks]


def _bystanders(things: list[Thing], moved: Motion, random: np.random.Generator) -> list[Thing]:
    """One to three, which may stand close to the trajector's path but never in it."""
    taken = [*things, *(things[0]._replace(place=p) for p in moved.positions[::-6])]
    unused = [noun for noun in IDS if all(noun != thing.noun for thing in things)]
    found: list[Thing] = []
    for noun in random.choice(unused, random.integers(1, 4), replace=False):
        found.append(anywhere(str(noun), [*taken, *found], random))
    return found


def _tracked(motion: Motion, samples: int, noise: float, random: np.random.Generator) -> Track:
    """As a tracker reports it: with noise, and with either sign of each quaternion."""
    errors = random.normal(0, ANGULAR_NOISE * noise / 2, (samples, 4))
    errors[:, 0] = 1
    orientations = product(errors, motion.orientations[:samples])
    return Track(
        np.round(np.arange(samples) / RATE, 3),
        random.normal(motion.positions[:samples], noise).round(4),
        orientations * random.choice([-1, 1], (samples, 1)),
    )
