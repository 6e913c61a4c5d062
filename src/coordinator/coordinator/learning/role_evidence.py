"""What a lesson's marks and motion say of its roles, before its sentence is read."""

from collections import Counter
from collections.abc import Collection
from typing import Any, NamedTuple

import numpy as np

from coordinator.learning.lessons import Lesson
from grounding_base.text import Words, split
from language_net.situations import ABSENT
from qtc_perception.agency.agents import agency
from qtc_perception.agency.movement import Movement, movement
from qtc_perception.agency.roles import SET_OFF, concerns, likely_roles, second_landmarks
from qtc_perception.dead_band import steady
from qtc_perception.tracks import Roles

# The log odds that the sentence names an object that is marked, or is left unmarked beside marks.
MARKED, LEFT_OUT = 4.0, -3.0
# The same for what the motion suggests: the trajector, a landmark that its motion concerns, one of
# two that it ends between, anything else that moves or could be a second landmark, and the rest.
TRAJECTOR, LANDMARK, BETWEEN, POSSIBLE, OTHER = 3.0, 1.0, 0.4, -1.2, -2.0
# An object is between two within this share of their distance from their midpoint.
MIDWAY = 0.3


class Evidence(NamedTuple):
    words: Words
    marks: tuple[str | None, ...]
    guess: Roles  # if the sentence told nothing
    odds: dict[str, float]  # of each object that may have a role, from the guess's trajector down
    movers: tuple[str, ...]  # the objects that could be the trajector, likeliest first

    @classmethod
    def restored(cls, plain: list[Any]) -> "Evidence":
        """From JSON, which turns tuples into lists."""
        words, marks, guess, odds, movers = plain
        return cls(tuple(words), tuple(marks), Roles(*guess), odds, tuple(movers))

    @property
    def hands(self) -> list[str]:
        return [name for name, odds in self.odds.items() if odds == ABSENT]

    def without(self, hands: frozenset[str]) -> "Evidence":
        """With these objects taken for hands, unless they are marked or are all that moves."""
        hands = hands.intersection(self.odds).difference(self.marks, self.hands)
        movers = tuple(name for name in self.movers if name not in hands)
        if not (hands and movers):
            return self
        trajector = movers[0] if self.guess.trajector in hands else self.guess.trajector
        landmarks = [n for n in self.guess.landmarks if n != trajector and n not in hands]
        odds = {trajector: max(self.odds[trajector], TRAJECTOR)}
        odds |= {n: ABSENT if n in hands else own for n, own in self.odds.items() if n != trajector}
        return self._replace(guess=Roles(trajector, *landmarks), odds=odds, movers=movers)


def usual_hands(lessons: Collection[Evidence]) -> frozenset[str]:
    """The objects that behaved like a hand in a third of their lessons. An idle one does not."""
    seen = Counter(name for evidence in lessons for name in evidence.odds)
    found = Counter(name for evidence in lessons for name in evidence.hands)
    return frozenset(name for name, count in found.items() if 3 * count >= seen[name])


def at_a_glance(lesson: Lesson) -> Evidence:
    """From the lesson's roles alone, which costs no further look at the tracks."""
    episode, guess = lesson.episode, lesson.roles
    rest = LEFT_OUT if episode.trajector and episode.landmark else OTHER
    odds = dict(
        zip((guess.trajector, *guess.landmarks), (TRAJECTOR, LANDMARK, BETWEEN), strict=False)
    )
    odds |= {name: MARKED for name in episode.marks if name}
    barred = {*odds, *episode.agents, *episode.bystanders}
    odds |= {name: rest for name in sorted(episode.tracks) if name not in barred}
    return Evidence(split(lesson.sentence), episode.marks, guess, odds, (guess.trajector,))


def weighed(lesson: Lesson) -> Evidence:
    episode, glance, guess = lesson.episode, at_a_glance(lesson), Roles(*lesson.roles[:2])
    if episode.second_landmark or len(glance.odds) <= max(sum(map(bool, episode.marks)), 1):
        return glance
    moved = movement(episode)
    readings = (guess, *likely_roles(episode))
    ranked = [name for roles in readings for name in roles if name]
    odds = {name: glance.odds[name] for name in (*ranked, *glance.odds) if name in glance.odds}
    # A hand that was found, not declared, gets no name. If it has one already, it is no hand.
    hands = [name for name in agency(episode, moved).sure if name in odds and name not in guess]
    odds |= dict.fromkeys(hands, ABSENT)
    extents = dict(zip(moved.names, moved.extents.tolist(), strict=True))
    least = SET_OFF * extents[guess.trajector]
    movers = [name for name in odds if extents[name] >= least and name not in hands]
    raised = [] if episode.trajector else [(name, POSSIBLE) for name in movers]
    if guess.landmark and not episode.landmark and not concerns(steady(episode.pair(guess))):
        only = len(odds) - len(hands) == 2  # so it is likely tracked for a reason
        odds[guess.landmark], guess = BETWEEN if only else POSSIBLE, Roles(guess.trajector)
    if triples := second_landmarks(episode, guess):
        off_centre, best = min((_off_centre(moved, roles), roles) for roles in triples)
        if off_centre < MIDWAY:
            raised += [(name, BETWEEN) for name in best.landmarks]
        if not episode.landmark:
            raised += [(name, POSSIBLE) for name in triples[0].landmarks]
    odds |= {n: own for n, own in sorted(raised) if n not in hands and own > odds.get(n, own)}
    return glance._replace(guess=guess, odds=odds, movers=tuple(movers))


def _off_centre(moved: Movement, roles: Roles) -> float:
    """How far the trajector ends from its landmarks' midpoint, in their distances, from above."""
    trajector, one, other = moved.positions[[moved.names.index(n or "") for n in roles], -1, :2]
    off = np.linalg.norm(trajector - (one + other) / 2)
    return float(off / (np.linalg.norm(one - other) + 1e-12))
