"""Which phrases are one verb, and why."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from enum import StrEnum
from typing import NamedTuple

from grounding_base.verdicts import Side


class Outcome(StrEnum):
    MERGED = "merged"
    REFUSED = "refused"
    SPLIT = "split"


class Decision(NamedTuple):
    phrase: str
    other: str
    proposer: str  # "action" or "language"
    outcome: str  # an `Outcome`
    reason: str


@dataclass
class Synonyms:
    """`groups` holds every phrase once. `decisions` holds the latest for each pair of phrases."""

    sides: Sequence[Side] = ()  # are told of each change
    groups: dict[str, tuple[str, ...]] = field(default_factory=dict)
    decisions: dict[frozenset[str], Decision] = field(default_factory=dict)

    @property
    def verbs(self) -> list[tuple[str, ...]]:
        return sorted(set(self.groups.values()))

    def of(self, phrase: str) -> list[str]:
        """The other phrases of this one's verb."""
        return [other for other in self.groups.get(phrase, ()) if other != phrase]

    def add(self, phrase: str) -> None:
        self.groups.setdefault(phrase, (phrase,))

    def record(self, decision: Decision) -> None:
        """Carry a decision out."""
        phrase, other = decision.phrase, decision.other
        if decision.outcome == Outcome.MERGED:
            self.group([*self.groups[phrase], *self.groups[other]])
        elif decision.outcome == Outcome.SPLIT:
            self.group(self.of(phrase))
            self.group([phrase])
        self.decisions[frozenset((phrase, other))] = decision

    def remove(self, phrase: str) -> None:
        self.group(self.of(phrase))
        self.group([phrase])
        del self.groups[phrase]
        self.decisions = {pair: made for pair, made in self.decisions.items() if phrase not in pair}

    def group(self, phrases: Sequence[str]) -> None:
        self.groups |= dict.fromkeys(phrases, tuple(sorted(phrases)))
        for side in self.sides:
            side.group(sorted(phrases))
