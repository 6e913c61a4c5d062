"""The simulated cook's hands. Each is tracked by a marker on its back, and has no known body."""

import numpy as np

from qtc_perception.rotations import about, inverse, matrices, product
from qtc_perception.tracks import Floats
from sim_tutor.kitchen_motion import Motion
from sim_tutor.kitchen_things import AHEAD, LEFT, UP, Thing, level
from sim_tutor.performer import RATE

SECOND_HAND = "idles", "wanders", "steadies"
# Metres: from the marker to what the hand holds, its height on the table, and its drift in the air.
PALM, LYING, DRIFT = 0.05, 0.04, 0.002


def working(thing: Thing, moved: Motion, *, holds: tuple[bool, bool]) -> tuple[Motion, int]:
    """The hand that gives a thing its motion, and the sample at which that begins.

    `holds` says whether it has the thing already at the start, and still at the end.
    """
    random, grip = moved.random, _grip(thing, moved.random)
    hand = _hand(grip if holds[0] else _home(-1, random), moved)
    hand.wait(random.uniform(0.2, 0.6))
    if not holds[0]:
        hand.move(grip, 0.05 * moved.performer.sweep, (UP, random.normal(0, 0.4)))
        hand.wait(random.uniform(0.1, 0.3) + (random.random() < moved.performer.hesitancy) / 2)
    begins = len(hand)
    turns = product(moved.orientations, inverse(moved.orientations[0]))
    # The fingers do part of each turn, so the hand does not circle a lid or go under the table.
    offsets = (matrices(turns) @ (grip - thing.place) + grip - thing.place) / 2
    places = moved.positions + offsets
    places[:, 2] = np.maximum(places[:, 2], min(LYING, grip[2]))
    hand.extend(places + _drift(len(places), random), product(turns, hand.orientations[-1]))
    hand.wait(random.uniform(0.1, 0.3))
    if not holds[1]:
        hand.move(_home(-1, random), 0.06 * moved.performer.sweep, (UP, random.normal(0, 0.4)))
    hand.wait(random.uniform(0.2, 0.6))
    return hand, begins


def second(habit: str, landmark: Thing | None, first: Motion) -> Motion:
    """The other hand, with a habit from `SECOND_HAND`, for as long as the `first` is tracked."""
    random = first.random
    home = _home(1, random)
    hand = _hand(home, first)
    if habit == "steadies" and landmark:
        direction = level(random.normal(2.0, 0.4))
        grip = landmark.place + direction * (landmark.reach(direction) + PALM)
        hand.move(np.maximum(grip, [-np.inf, -np.inf, LYING]), 0.04)
        hand.hold(max(len(first) - 2 * len(hand), 0))
        hand.move(home, 0.04)
    while habit == "wanders" and len(hand) < len(first):
        goal = home + random.uniform([-0.05, -0.12, 0], [0.2, 0.12, 0.25])
        hand.move(goal, 0, (level(random.uniform(-np.pi, np.pi)), random.normal(0, 0.4)))
    hand.hold(max(len(first) - len(hand), 0))
    hand.positions = hand.positions + _drift(len(hand), random)
    return hand


def _hand(place: Floats, like: Motion) -> Motion:
    return Motion(place, about(UP, like.random.normal(0, 0.5)), like.performer, like.random)


def _home(leftward: int, random: np.random.Generator) -> Floats:
    """By the cook: on the table or in the air."""
    height = LYING if random.random() < 0.5 else random.uniform(0.1, 0.25)
    spot = random.normal(0.08, 0.03) * AHEAD + random.normal(0.22 * leftward, 0.04) * LEFT
    return spot + height * UP


def _grip(thing: Thing, random: np.random.Generator) -> Floats:
    """From above or, for what is tall or wide, from the cook's side."""
    direction = level(random.normal(-2.6, 0.5))
    if thing.height > 0.09 and random.random() < 0.7:
        return thing.place + direction * (thing.reach(direction) + PALM) + 0.015 * UP
    rim = thing.reach(direction) if thing.size[1] > 0.15 else 0.02
    return thing.place + direction * rim + (thing.height / 2 + PALM) * UP


def _drift(samples: int, random: np.random.Generator) -> Floats:
    """(samples, 3) metres: slow, and zero at both ends."""
    phase = np.linspace(0, 1, samples)
    waves = np.ceil(random.uniform(0.3, 2, 4) * samples / RATE)
    return np.asarray(np.sin(np.pi * np.outer(phase, waves)) @ random.normal(0, DRIFT / 2, (4, 3)))
