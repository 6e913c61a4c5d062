"""Sentences with what was seen as they were said, and how well a choice of names fits them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import NamedTuple

from grounding_base.text import Words

# All scores are log odds, in nats.
# That a sentence names an object which is not there. Teachers slip, so it is no veto.
ABSENT = -3.5
# An object with lower odds than this speaks against its name.
UNLIKELY = -2.5
# That another moving object is the trajector, and that the likeliest is then its landmark.
RIVAL, DEMOTED = 1.5, -1.0
# For a sentence that names nothing that moves, and for each further name of one object.
NO_MOVER, FURTHER_NAME = -2.0, -3.0
SWEEPS = 3


class Situation(NamedTuple):
    """A sentence, and the log odds that it names each object in view, the trajector first.

    `movers` are the objects that could be the trajector after all.
    """

    words: Words
    odds: Mapping[str, float]
    movers: Collection[str] = ()

    def fit(self, named: Sequence[str]) -> float:
        """The log odds that the sentence names just these objects."""
        first, things = next(iter(self.odds)), set(named)
        odds = {thing: self.odds.get(thing, ABSENT) for thing in sorted(things)}
        total = sum(odds.values()) + ABSENT * (len(named) - len(things))
        rivals = [
            RIVAL - own for thing, own in odds.items() if thing in self.movers and thing != first
        ]
        if first in things:
            return total + max([0.0, *(gain + DEMOTED - odds[first] for gain in rivals)])
        return total + max(rivals, default=NO_MOVER)


def refined(
    situations: Sequence[Situation],
    owners: Mapping[Words, str],
    heard: Mapping[Words, Collection[int]],
    fixed: Collection[Words],
) -> dict[Words, str]:
    """Each name's owner, after any move or exchange of names that fits whole sentences better.

    Names are first chosen one by one, and the best for one object may leave another a poor one.
    `heard` holds the situations in which each name is said.
    """
    owners, said = dict(owners), defaultdict(list)
    for name, numbers in heard.items():
        for number in numbers:
            said[number].append(name)

    def fit(change: Mapping[Words, str]) -> float:
        now, numbers = {**owners, **change}, sorted({n for name in change for n in heard[name]})
        total = sum(situations[n].fit([now[name] for name in said[n]]) for n in numbers)
        return total + FURTHER_NAME * (len(now) - len(set(now.values())))

    for _ in range(SWEEPS):
        before, counts = dict(owners), Counter(owners.values())
        for name in (name for name in owners if name not in fixed):
            own, seen = owners[name], [situations[number].odds for number in heard[name]]
            if counts[own] == 1 and all(odds.get(own, ABSENT) > 0 for odds in seen):
                continue
            present = Counter(o for odds in seen for o, value in odds.items() if value > UNLIKELY)
            others = [o for o, count in present.items() if o != own and 2 * count > len(seen)]
            changes = [{name: other} for other in others]
            changes += [
                {name: o, its: own} for its, o in owners.items() if o in others and its not in fixed
            ]
            gains = [fit(change) - fit({n: owners[n] for n in change}) for change in changes]
            if max(gains, default=0.0) > 0.1:  # more than a tie
                owners |= changes[gains.index(max(gains))]
        if owners == before:
            break
    return owners
