"""Role assignment: who acted on whom, where a recording does not say."""

from collections.abc import Collection
from itertools import combinations, permutations

import numpy as np

from grounding_base.errors import RecordingError
from qtc_perception.agency.agents import SURE, agency
from qtc_perception.agency.grips import STILL
from qtc_perception.agency.movement import movement
from qtc_perception.agency.proximity import remoteness
from qtc_perception.dead_band import extent
from qtc_perception.tracks import Episode, Floats, Pair, Roles

# An object has set off once it has covered this share of the pair's longer path.
SET_OFF = 0.1
# A partner is concerned if the level line to it changes by this much: in log length and radians.
CONCERNED = 0.45
# A reading costs 1 for each nearer partner that it passes over. It costs this much for each
# likelier trajector, and for using a likely hand, with as much again for each of its log-odds.
NEXT_TRAJECTOR, LIKELY_HAND = 0.7, 1.5
# A thing is at its start or end within this share of its path, and an episode within this share
# of its duration.
RESTS, EDGE = 0.02, 0.05
MOST_TRAJECTORS, MOST_LANDMARK_PAIRS = 4, 3


def likely_roles(episode: Episode, among: Collection[str] = ()) -> list[Roles]:
    """Readings of an episode that agree with the roles it declares, likeliest first.

    Hands and bystanders take no part. Of the rest, the one that moves or turns most does. Its
    partner is the one that it moves or comes nearest to. Of the two, the one that sets off first
    is the trajector. `among` are the objects that are known to take part: three give readings
    with two landmarks.
    """
    trajector, landmark, second = episode.marks
    if trajector is not None and landmark is not None:
        extra = set(among) - {trajector, landmark, *episode.agents, *episode.bystanders}
        third = extra.pop() if len(among) == 3 and len(extra) == 1 else None
        return [Roles(trajector, landmark, second or third)]
    if len(episode.tracks) == 1 and not episode.bystanders:
        return [Roles(*episode.tracks)]
    candidates = _Candidates(episode, among)
    three = second or len(among) == len(candidates.objects) == 3
    if readings := candidates.triples() if three else candidates.pairs():
        return readings
    raise RecordingError(f"{episode.place} has only landmarks and bystanders; one object must act")


def second_landmarks(episode: Episode, roles: Roles) -> list[Roles]:
    """The likeliest few readings with two landmarks for the trajector of `roles`.

    Each pair of landmarks comes in both orders, unless the episode declares one.
    """
    if roles.trajector in (episode.landmark, episode.second_landmark):
        return []
    if episode.second_landmark is not None:
        return [Roles(roles.trajector, episode.landmark, episode.second_landmark)]
    if len(episode.tracks) < 3:
        return []
    return _Candidates(episode, ()).landmark_pairs(roles)


def concerns(pair: Pair, least: float = CONCERNED) -> bool:
    """Whether a steadied motion has anything to do with its landmark."""
    line = (pair.trajector - pair.landmark) @ [1, 1j, 0]
    if is_moved(pair) or not line.all():
        return True
    return bool(abs(np.log(line / line[0])).max() > least)


def is_moved(pair: Pair) -> bool:
    """Whether the landmark of a steadied pair goes anywhere, beside its trajector."""
    return extent(pair.landmark) > SET_OFF * extent(pair.trajector)


class _Candidates:
    """The `objects` that may take part in an episode. Objects are indices into its `Movement`."""

    def __init__(self, episode: Episode, among: Collection[str]) -> None:
        self._episode, self._moved = episode, movement(episode)
        names, extents = self._moved.names, self._moved.extents
        self._index = {name: i for i, name in enumerate(names)}
        odds, holders, _ = agency(episode, self._moved)
        self._holders = {self._index[thing]: hand for thing, hand in holders.items()}
        # To name an object is to say that it is no hand, which only a declaration overrules.
        odds |= {name: -SURE for name in among if name not in episode.agents}
        self._odds = [odds[name] for name in names]
        present = [i for i, name in enumerate(names) if name not in episode.bystanders]
        things = [i for i in present if self._odds[i] < SURE]
        hands = [i for i in present if self._odds[i] >= SURE]
        free = [i for i in things if names[i] not in episode.marks[1:]]
        notable = SET_OFF * max(extents[hands], default=0.0)
        if not episode.trajector and all(extents[i] < min(STILL, notable) for i in free):
            free = [i for i in hands if extents[i] >= notable]  # hands are all that moves
        wanted = {*among, *episode.marks} if among else names
        self._actors = [i for i in free if names[i] in wanted] or free
        self.objects = sorted({*self._actors, *(i for i in things if names[i] in wanted)})

    def pairs(self) -> list[Roles]:
        """With one landmark, or none where no other object may take part."""
        names, costs = self._moved.names, dict[Roles, float]()
        marked = self._episode.trajector or self._episode.landmark
        for rank, anchor in enumerate([self._index[marked]] if marked else self._anchors()):
            partners, base = self._partners(anchor), NEXT_TRAJECTOR * rank + self._doubt(anchor)
            if names[anchor] != self._episode.landmark and all(map(self._doubt, partners)):
                costs[Roles(names[anchor])] = base
            for place, partner in enumerate(partners):
                cost = base + place + self._doubt(partner)
                for one, other in self._orders(anchor, partner, nearest=not rank and not place):
                    roles = Roles(names[one], names[other])
                    costs[roles] = min(cost, costs.get(roles, cost))
        return sorted(costs, key=costs.__getitem__)

    def triples(self) -> list[Roles]:
        """With two landmarks, of three `objects` unless both are declared."""
        names, (marked, *landmarks) = self._moved.names, self._episode.marks
        actors = [self._index[marked]] if marked else self._anchors()
        if landmarks[1]:
            return [Roles(names[i], *landmarks) for i in actors]
        return [
            Roles(names[trajector], names[one], names[other])
            for trajector in actors
            for one, other in permutations(self._partners(trajector), 2)
            if landmarks[0] in (None, names[one])
        ] or self.pairs()

    def landmark_pairs(self, roles: Roles) -> list[Roles]:
        """Those that are nearest, and that the trajector comes most directly between."""
        names, positions = self._moved.names, self._moved.positions
        trajector, marked = self._index[roles.trajector], self._episode.landmark
        far = remoteness(self._episode, self._moved, trajector)
        apart = np.linalg.norm(positions - positions[trajector], axis=2)

        def cost(pair: tuple[int, int]) -> tuple[float, float]:
            one, other = pair
            direct = np.linalg.norm(positions[one] - positions[other], axis=1)
            detour = apart[one] + apart[other] - direct
            way = far[one] + far[other] + detour.min() + detour[[0, -1]].min()
            return self._doubt(one) + self._doubt(other), way

        near = [i for i in self._partners(trajector) if names[i] != marked]
        near = [self._index[marked], *near] if marked else near
        pairs = combinations(near[: 2 * MOST_LANDMARK_PAIRS], 2)
        best = sorted((p for p in pairs if marked in (None, names[p[0]])), key=cost)
        return [
            Roles(roles.trajector, names[one], names[other])
            for pair in best[:MOST_LANDMARK_PAIRS]
            for one, other in permutations(pair)
            if marked in (None, names[one])
        ]

    def _doubt(self, i: int) -> float:
        odds = self._odds[i]
        return LIKELY_HAND * (1 + odds) if 0 < odds < SURE else 0.0

    def _anchors(self) -> list[int]:
        """The objects that move enough to be what the episode is about, likeliest first."""
        if not self._actors:
            return []
        paths, extents = self._moved.paths, self._moved.extents
        first, *others = sorted(
            self._actors, key=lambda i: (self._odds[i] > 0, i not in self._holders, -paths[i])
        )
        others = [i for i in others if extents[i] > SET_OFF * extents[first]]
        anchors = [first, *others][:MOST_TRAJECTORS]
        rivals = [
            i
            for i in others
            if i in self._holders and self._separate(first, i) and paths[i] > SET_OFF * paths[first]
        ]
        if rivals:
            first = self._foreground([first, *rivals])
        return list(dict.fromkeys([first, *anchors]))

    def _foreground(self, things: list[int]) -> int:
        """Of things that different hands move at once, the one that the episode was cut for.

        It is not one that starts well after another and stops well before it. Of the rest, it is
        the one that gets somewhere, since going round and round can accompany any action.
        """
        moved = self._moved
        metres = _covered(moved.positions[things])
        edges = [np.searchsorted(own, own[-1] * np.array([RESTS, 1 - RESTS])) for own in metres]
        starts, stops = moved.times[edges].T
        margin = EDGE * np.ptp(moved.times)
        inside = (starts > starts.min() + margin) & (stops < stops.max() - margin)
        progress = moved.extents[things] ** 2 / moved.paths[things]
        return things[int(np.argmax(progress * ~inside))]

    def _partners(self, anchor: int) -> list[int]:
        """Nearest first. One that the anchor moves is nearer, and one in the other hand less so."""
        acted_on = self._moved.names[anchor] == self._episode.landmark
        others = [i for i in (self._actors if acted_on else self.objects) if i != anchor]
        # A hand that is all that moves has another for a landmark only if there is no thing.
        others = [i for i in others if self._odds[i] < SURE] or others
        if len(others) < 2:
            return others
        far, extents = remoteness(self._episode, self._moved, anchor), self._moved.extents
        return sorted(
            others,
            key=lambda i: (
                self._doubt(i),
                far[i] + extents[i] * (0.5 if self._separate(anchor, i) else -2),
            ),
        )

    def _separate(self, one: int, other: int) -> bool:
        """Whether each moves on its own account, and not because the other does."""
        hands = self._holders.get(one), self._holders.get(other)
        return max(self._odds[one], self._odds[other]) > 0 or (all(hands) and hands[0] != hands[1])

    def _orders(self, anchor: int, partner: int, *, nearest: bool) -> list[tuple[int, int]]:
        """Which of the two may be the trajector, and which then the landmark."""
        orders, moved = [(anchor, partner), (partner, anchor)], self._moved
        if marked := self._episode.trajector or self._episode.landmark:
            return [orders[marked == self._episode.landmark]]
        if partner not in self._actors or self._separate(anchor, partner):
            return orders[:1]
        if moved.extents[partner] <= SET_OFF * moved.extents[anchor]:
            held = anchor in self._holders and len(self.objects) > 2
            return orders if nearest and not held else orders[:1]
        return orders if _leads(moved.positions[[anchor, partner]]) else orders[::-1]


def _leads(positions: Floats) -> bool:
    """Whether the first of two paths, (2, n, 3), sets off no later than the second."""
    metres = _covered(positions)
    waits = (metres <= SET_OFF * metres.max()).sum(axis=1)
    return bool(waits[0] <= waits[1])


def _covered(positions: Floats) -> Floats:
    """(k, n - 1): the length of each of k paths, (k, n, 3), up to the end of each step."""
    return np.asarray(np.linalg.norm(np.diff(positions, axis=1), axis=2).cumsum(axis=1))
