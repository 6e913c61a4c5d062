"""Who did what in each lesson, from its marks, its sentence and its motion, in that order.

The sentence decides which objects take part, but names are learned from those very lessons. So the
evidence of the first lessons is kept, and is read again as a whole whenever a new one may change
the names. The outcome then hardly depends on their order.
"""

from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from typing import Any

from coordinator.learning.lessons import Lesson
from coordinator.learning.role_evidence import Evidence, at_a_glance, usual_hands, weighed
from coordinator.learning.role_reading import TRIAL, Assignment, RoleReader
from grounding_base.text import Words, split
from language_net.mentions import Names, find_names
from language_net.situations import Situation

MOST_KEPT = 200  # lessons
# Where wording never repeats, no lesson is routine. These bound the work, at first and for each
# further lesson: searches for names, and lessons that are learned again.
SEARCHES, SEARCHES_A_LESSON = 150, 0.02
RELEARNED, RELEARNED_A_LESSON = 3000, 1.0


class RoleAssigner:
    """`stored` comes from `dump`. Lessons are known by their place in the order taught."""

    def __init__(self, stored: Mapping[str, Any] | None = None) -> None:
        state = stored or {}
        kept = state.get("kept", ())
        self._kept: dict[int, Evidence] = {n: Evidence.restored(e) for n, e, _, _ in kept}
        # For how many lessons each stands, and the assignment that each was learned with.
        self._weights: dict[int, int] = {n: weight for n, _, weight, _ in kept}
        self._learned = {n: Assignment.restored(assignment) for n, _, _, assignment in kept}
        self._given: dict[Words, str] = {tuple(f): thing for f, thing in state.get("given", ())}
        referents = {tuple(run): owners for run, owners in state.get("referents", ())}
        self._names = Names(referents, frozenset(state.get("markers", ())))
        self.hands: frozenset[str] = frozenset(state.get("hands", ()))  # see `usual_hands`
        self._work: Counter[str] = Counter(state.get("work", {}))
        self._reviewed: bool = state.get("reviewed", True)
        self._next = self._work["lessons"]

    def dump(self) -> dict[str, Any]:
        """As JSON takes it."""
        numbers = list(self._kept)
        return {
            "kept": [(n, self._kept[n], self._weights[n], self._learned[n]) for n in numbers],
            "given": list(self._given.items()),
            "referents": list(self._names.referents.items()),
            "markers": sorted(self._names.markers),
            "hands": sorted(self.hands),
            "reviewed": self._reviewed,
            "work": dict(sorted(self._work.items())),
        }

    def assign(self, lesson: Lesson) -> Assignment:
        """Call it once for each lesson, in order."""
        number, self._next = self._next, self._next + 1
        if number in self._kept:
            return self._learned[number]
        new = number == self._work["lessons"]
        self._work["lessons"] += new
        evidence = at_a_glance(lesson)
        if (like := self._reader.routine(evidence, glance=True)) is None:
            evidence = weighed(lesson)
            like = self._reader.routine(evidence, glance=False)
        if like is not None or not new:
            if like is not None and new:
                self._weights[like] += 1
                self._reader.count(like)
            return self._reader.assignment(evidence)
        self._keep(number, evidence)
        self._learned[number] = self._reader.assignment(evidence)
        return self._learned[number]

    def rewind(self) -> None:
        """All lessons will be given again from the first, and are answered by what is known now."""
        self._next = 0

    def name(self, thing: str, words: str) -> None:
        """Note a name that the user gave. Giving it again changes nothing."""
        if self._given.get(form := split(words)) != thing:
            self._given[form] = thing
            self._search()

    def review(self) -> bool:
        """Whether earlier lessons are now assigned otherwise, so that all must be learned again.

        If so, it has rewound.
        """
        lessons = self._work["lessons"]
        if self._reviewed or self._work["relearned"] > RELEARNED + RELEARNED_A_LESSON * lessons:
            return False
        self._reviewed, before = True, self._learned
        self._learned = {n: self._reader.assignment(e) for n, e in self._kept.items()}
        if self._learned == before and not self._work["outdated"]:
            return False
        self._work["relearned"] += lessons
        del self._work["outdated"]
        self.rewind()
        return True

    @cached_property
    def _reader(self) -> RoleReader:
        reader = RoleReader(self._names, self.hands)
        for number, evidence in self._kept.items():
            reader.add(number, evidence, self._weights[number])
        return reader

    def _keep(self, number: int, evidence: Evidence) -> None:
        if len(self._kept) >= MOST_KEPT:
            for spare in self._reader.spare(MOST_KEPT // 10):
                now = self._reader.assignment(self._kept.pop(spare))
                self._work["outdated"] += now != self._learned.pop(spare)
                del self._weights[spare]
            del self._reader
        self._reader.add(number, evidence, 1)
        self._kept[number], self._weights[number], self._reviewed = evidence, 1, False
        allowed = SEARCHES + SEARCHES_A_LESSON * self._work["lessons"]
        hopeful = not self._reader.erratic or number % TRIAL == 0
        if hopeful and not self._reader.explains(evidence) and self._work["searches"] < allowed:
            self._work["searches"] += 1
            self._search()

    def _search(self) -> None:
        self.hands = usual_hands(self._kept.values())
        kept = (evidence.without(self.hands) for evidence in self._kept.values())
        situations = [Situation(e.words, e.odds, e.movers) for e in kept]
        self._names, self._reviewed = find_names(situations, self._given), False
        self.__dict__.pop("_reader", None)
