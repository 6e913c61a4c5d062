"""A lesson's roles by the names known now, and by what other lessons worded like it showed."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from coordinator.learning.role_evidence import Evidence
from grounding_base.text import Words
from language_net.mentions import Mention, Names
from language_net.words import SLOTS, frame
from qtc_perception.tracks import Roles

# So many lessons make a name, or the roles of a wording, sure enough to overrule another lesson.
SURE = 2
# After so many, further lessons that agree teach nothing about a name, or about a wording.
SETTLED_NAME, SETTLED_WORDING = 3, 4
# Marks are doubted if they are alone, or outnumbered by this factor: in "X meets Y" either leads.
OUTNUMBERED = 5
# After so many lessons, most should name their trajector surely.
TRIAL = 30

Order = tuple[int | None, ...]  # the role of each mention, or None if its object has none


class Assignment(NamedTuple):
    """`roles` are those to observe the motion in, and `said` those that the sentence gives.

    They differ only where there is an `objection`: the reason to learn nothing from the motion.
    """

    roles: Roles
    said: Roles
    objection: str | None = None

    @classmethod
    def restored(cls, plain: list[Any]) -> "Assignment":
        """From JSON, which turns tuples into lists."""
        return cls(Roles(*plain[0]), Roles(*plain[1]), plain[2])


@dataclass
class _Wording:
    """What the lessons showed whose sentences differ only in their names."""

    orders: Counter[Order] = field(default_factory=Counter)
    numbers: dict[Order, list[int]] = field(default_factory=lambda: defaultdict(list))
    fillers: set[tuple[str, ...]] = field(default_factory=set)
    unspoken: dict[int, bool] = field(default_factory=dict)  # has an unnamed, marked landmark

    @property
    def usual(self) -> Order | None:
        """The order of most lessons, if that is sure."""
        ranked = [(o, count) for o, count in self.orders.most_common() if None not in o]
        (order, most), (_, rival), *_ = *ranked, ((), 0), ((), 0)
        return order if most >= SURE and most > rival else None

    @property
    def unspoken_is_rare(self) -> bool:
        return sum(self.unspoken.values()) == 1 and len(self.unspoken) >= SETTLED_WORDING


class _Parsed(NamedTuple):
    mentions: list[Mention]
    wording: Words


class RoleReader:
    def __init__(self, names: Names, hands: frozenset[str]) -> None:
        self._names, self._hands = names, hands
        self._parsed: dict[Words, _Parsed] = {}
        self._wordings: dict[Words, _Wording] = defaultdict(_Wording)
        self._votes: dict[int, tuple[_Wording, Order]] = {}
        self._understood = 0  # lessons whose trajector has a sure name in their sentence
        self._namesakes = any(len(owners) > 1 for owners in names.referents.values())
        # A word of any name is no part of a wording, as "circle" is not after a mere "red".
        self._name_words = {word for run in names.referents for word in run} | names.markers
        self._named = {thing for owners in names.referents.values() for thing in owners}
        self._sure = {o for own in names.referents.values() for o, n in own.items() if n >= SURE}

    def add(self, number: int, evidence: Evidence, weight: int) -> None:
        """Let a lesson vote on its wording's roles, for `weight` lessons."""
        evidence = evidence.without(self._hands)
        mentions, words = self._parse(evidence)
        wording, order = self._wordings[words], _order(mentions, _shown(evidence, mentions))
        self._votes[number] = wording, order
        self._understood += 0 in order and mentions[order.index(0)].support >= SURE
        wording.orders[order] += weight
        wording.numbers[order].append(number)
        wording.fillers.add(tuple(mention.thing for mention in mentions))
        wording.unspoken[number] = evidence.marks[1] is not None and 1 not in order

    @property
    def erratic(self) -> bool:
        """Whether words do not go with ids at all, as where ids are dealt anew in each episode."""
        return len(self._votes) >= TRIAL and 3 * self._understood < len(self._votes)

    def count(self, number: int) -> None:
        """One more lesson was like this one."""
        wording, order = self._votes[number]
        wording.orders[order] += 1

    def spare(self, count: int) -> list[int]:
        """The lessons that would be missed least: the oldest of the best known wordings."""
        votes = self._votes
        return sorted(votes, key=lambda n: -len(votes[n][0].numbers[votes[n][1]]))[:count]

    def explains(self, evidence: Evidence) -> bool:
        """Whether settled names account for the sentence, and for the objects that took part."""
        evidence = evidence.without(self._hands)
        mentions, _ = self._parse(evidence)
        named = {m.thing for m in mentions if m.support >= SETTLED_NAME}
        wanted = {name for name in evidence.guess if name}
        return (
            len(named) == len(mentions) >= len(wanted)
            and evidence.guess.trajector in named
            and all(name in evidence.odds for name in named)
            and not self._names.unexplained(evidence.words, mentions)
        )

    def routine(self, evidence: Evidence, *, glance: bool) -> int | None:
        """An earlier lesson that this one only repeats, if there are enough of them.

        Evidence at a `glance` does not do where the motion must supply a landmark.
        """
        evidence = evidence.without(self._hands)
        mentions, words = self._parse(evidence)
        wording, order = self._wordings.get(words), _order(mentions, _shown(evidence, mentions))
        if (
            wording is None
            or None in order
            or (evidence.marks[1] and 1 not in order and not any(wording.unspoken.values()))
            or wording.orders[order] < SETTLED_WORDING
            or any(mention.support < SETTLED_NAME for mention in mentions)
            or (
                glance and not evidence.marks[1] and self._needs_motion(evidence, mentions, wording)
            )
        ):
            return None
        return wording.numbers[order][-1]

    def assignment(self, evidence: Evidence) -> Assignment:
        evidence = evidence.without(self._hands)
        mentions, words = self._parse(evidence)
        if self.erratic:
            return Assignment(evidence.guess, evidence.guess)
        wording = self._wordings.get(words) or _Wording()
        shown = _shown(evidence, mentions)
        order, usual = _order(mentions, shown), wording.usual
        if self._needs_motion(evidence, mentions, wording) and not shown.landmarks:
            others = [name for name in evidence.guess if name and name != shown.trajector]
            shown = Roles(shown.trajector, *others[:1])
        # The one lesson that marks a landmark, where the same words have none in several others.
        extra = evidence.marks[1] and 1 not in order and wording.unspoken_is_rare
        if usual is None or (usual == order and not extra) or not self._trusted(mentions, shown):
            return Assignment(shown, shown)
        slots = dict(zip(usual, (mention.thing for mention in mentions), strict=True))
        said = _filled(slots, evidence.guess)
        if set(said) == set(shown) and said.trajector == shown.trajector:
            return Assignment(shown, shown)  # two landmarks come in either order
        rare = extra or wording.orders[order] <= max(wording.orders[usual] / OUTNUMBERED, 1)
        objection = contradiction(evidence, said)
        if objection is None:
            return Assignment(said, said)
        return (
            Assignment(shown, said, objection)
            if rare or None in order
            else Assignment(shown, shown)
        )

    def _trusted(self, mentions: list[Mention], shown: Roles) -> bool:
        """Whether the names are sure enough to overrule the motion. A name heard once will do
        where the others leave it no choice."""
        unsure = {mention.thing for mention in mentions if mention.support < SURE}
        unnamed = {shown.trajector, *shown.landmarks} - {mention.thing for mention in mentions}
        if unnamed:
            return not unsure or not unnamed.isdisjoint(self._named)
        return len(unsure) < 2 or shown.trajector not in unsure

    def _needs_motion(self, evidence: Evidence, mentions: list[Mention], wording: _Wording) -> bool:
        """Whether a sentence may have a landmark that it is not known to name."""
        if len(mentions) != 1 or mentions[0].thing not in evidence.movers:
            return len(mentions) < 2 or any(m.thing not in evidence.odds for m in mentions)
        start, thing = mentions[0].span[0], mentions[0].thing
        believed = (
            not self._names.markers.isdisjoint(evidence.words[:start][-1:])
            or len(wording.fillers) > 1
            or (thing in self._sure and len(self._sure) > 1)
        )
        return 2 * sum(wording.unspoken.values()) >= max(len(wording.unspoken), 1) or not believed

    def _parse(self, evidence: Evidence) -> _Parsed:
        words = evidence.words
        if words in self._parsed:
            return self._parsed[words]
        found = self._names.mentions(words, evidence.odds)
        mentions = sorted(sorted(found, key=lambda mention: -mention.support)[: len(SLOTS)])
        slotted = frame(words, [mention.span for mention in mentions]) or words
        parsed = _Parsed(mentions, tuple(w for w in slotted if w not in self._name_words))
        if not self._namesakes:  # or it depends on which objects are there
            self._parsed[words] = parsed
        return parsed


def contradiction(evidence: Evidence, said: Roles) -> str | None:
    """Why a lesson cannot be learned in the roles that its sentence gives, if it cannot."""
    for name in (said.trajector, *said.landmarks):
        if name not in evidence.odds:
            return f"its sentence names {name}, which is not among the objects that could take part"
    marked_trajector, *marked_landmarks = evidence.marks
    if marked_trajector not in (None, said.trajector):
        return (
            f"its sentence makes {said.trajector} the trajector, but {marked_trajector} is marked"
        )
    for name in filter(None, marked_landmarks):
        if name not in said.landmarks:
            return f"{name} is marked as a landmark, but its sentence does not make it one"
    if set(said).isdisjoint(evidence.movers):
        return f"its sentence is about {said.trajector}, but it is {evidence.movers[0]} that moves"
    return None


def _shown(evidence: Evidence, mentions: list[Mention]) -> Roles:
    """The marked roles, and the named objects in the roles that the motion suggests."""
    named = [mention.thing for mention in mentions if mention.thing in evidence.odds]
    trajector, *marks = evidence.marks
    landmarks = [name for name in marks if name]
    movers = (name for name in evidence.movers if name in named and name not in landmarks)
    trajector = trajector or next(movers, evidence.guess.trajector)
    if set(landmarks) <= set(named) and (not landmarks or trajector in named):
        landmarks += [name for name in named if name != trajector and name not in landmarks]
    return Roles(trajector, *landmarks[: len(SLOTS) - 1])


def _order(mentions: list[Mention], roles: Roles) -> Order:
    return tuple(roles.index(m.thing) if m.thing in roles else None for m in mentions)


def _filled(slots: dict[int | None, str], guess: Roles) -> Roles:
    """The named objects in their roles, and the guess's in the roles before them that are left."""
    spare = (name for name in guess if name and name not in slots.values())
    last = max((role for role in slots if role is not None), default=0)
    names = (slots.get(role) or next(spare, None) for role in range(last + 1))
    return Roles(*filter(None, names))
