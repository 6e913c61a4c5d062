"""Of two objects that move together, the log-odds that one is a hand which holds the other.

Each cue adds to them. Lengths are metres.
"""

from itertools import combinations

import numpy as np

from qtc_perception.agency.holding import Company, company, turning
from qtc_perception.agency.movement import LEVER, Movement
from qtc_perception.tracks import Episode, Floats

STEP = 0.1  # seconds: long enough to show a direction, and short enough for a shake
STILL = 0.015  # an object that stays within this has not moved, or has not changed its height
REACH = 0.25  # from a marker on the hand or wrist to the thing that it holds
# The share of a thing's motion that its holder must have shared, and of what any other shared.
HELD, RIVAL = 0.45, 0.85

# Which of two that move together is the hand: the one that comes and leaves by itself,
COMES, LEAVES, FULL_TRAVEL = 3.0, 2.0, 0.06
# that is above the other, and further from the things at rest,
ABOVE, OUTSIDE, FULL_OFFSET = 1.5, 1.0, 0.04
# and that moves and turns less, since wrist and fingers add to the thing's motion.
STEADIER, FULL_RATIO = 1.5, 0.15
# A hand seldom has a declared body.
OWN_BODY, OTHERS_BODY = 3.0, 2.0
# What is known to be a trajector is hardly pushed by another thing.
MOVES_TRAJECTOR = 2.0
# A thing can push another along the table. Only a hand is in the air before and after.
PUSHES, ARRIVES_BY_AIR, DEPARTS_BY_AIR = 5.5, 2.0, 2.5
BEHIND = 0.25  # the least cosine between a push and the line from the pusher
# A thing can ride on another, from rest to rest.
RIDES = 1.0
# Without height, following and pulling look like carrying.
FLAT = 3.5


def has_body(episode: Episode, name: str) -> bool:
    """A detector labels hands too, so labels are no body."""
    body = episode.bodies.get(name)
    return body is not None and (body.size is not None or body.shape.round or body.shape.open)


def _lead(difference: float, full: float) -> float:
    return max(-1.0, min(difference / full, 1.0))


class Grips:
    """`odds` has the log-odds of each (hand, thing), by index, where the one may hold the other.

    `visits` are those in which the hand both comes and leaves.
    """

    def __init__(
        self,
        episode: Episode,
        moved: Movement,
        movers: list[int],
        given: dict[str, float],
        *,
        flat: bool,
    ) -> None:
        self._episode, self._moved, self._flat = episode, moved, flat
        _, steps = np.unique((moved.times - moved.times[0]) // (0.999 * STEP), return_index=True)
        self._positions = np.ascontiguousarray(moved.positions[:, steps])
        self._resting = np.delete(moved.positions[:, 0], movers, axis=0)
        turns = {i: self._turns(i, moved.times[steps]) for i in movers}
        paths = np.linalg.norm(np.diff(self._positions, axis=1), axis=2).sum(axis=1)
        companies = {}
        for i, j in combinations(movers, 2):
            reach = REACH + max(self._radius(i), self._radius(j))
            both = company((self._positions[i], self._positions[j]), (turns[i], turns[j]), reach)
            if both is not None:
                companies[i, j], companies[j, i] = both, both[::-1]
        least = {i: HELD * (paths[i] + LEVER * turns[i].sum()) for i in movers}
        for (_, thing), (_, carried) in companies.items():
            least[thing] = max(least[thing], RIVAL * carried.motion)
        self.odds: dict[tuple[int, int], float] = {}
        self.visits: list[tuple[int, int]] = []
        for (hand, thing), (own, other) in companies.items():
            declared, free = given.get(moved.names[hand], 0.0), moved.names[thing] in episode.agents
            if other.motion >= least[thing] and declared >= 0 and not free:
                self.odds[hand, thing] = declared or self._weighed(hand, thing, own, other)
                if declared or min(own.before, own.after) > FULL_TRAVEL:
                    self.visits.append((hand, thing))

    def _turns(self, i: int, times: Floats) -> Floats:
        orientations = self._episode.tracks[self._moved.names[i]].orientations_at(times)
        return np.zeros(len(times)) if orientations is None else turning(orientations)

    def _radius(self, i: int) -> float:
        body = self._episode.bodies.get(self._moved.names[i])
        return max(body.size) / 2 if body and body.size else 0.0

    def _weighed(self, hand: int, thing: int, own: Company, other: Company) -> float:
        episode, names = self._episode, self._moved.names
        comes, leaves = (
            _lead(mine, FULL_TRAVEL) - _lead(theirs, FULL_TRAVEL)
            for mine, theirs in ((own.before, other.before), (own.after, other.after))
        )
        odds = COMES * comes + LEAVES * leaves + ABOVE * _lead(own.above, FULL_OFFSET)
        odds += OTHERS_BODY * has_body(episode, names[thing])
        odds -= OWN_BODY * has_body(episode, names[hand]) + FLAT * self._flat
        odds += MOVES_TRAJECTOR * (names[thing] == episode.trajector)
        if other.rise < STILL and own.behind > BEHIND:
            return odds - PUSHES + self._airborne(hand, own)
        odds += OUTSIDE * self._outside(hand, thing, own) + STEADIER * _steadier(own, other)
        ends = self._positions[[hand, thing]][:, [0, -1]]
        rests = (ends == self._positions[[hand, thing]][:, [1, -2]]).all()
        return odds - RIDES * bool(rests and max(abs(comes), abs(leaves)) < 0.5)

    def _airborne(self, hand: int, own: Company) -> float:
        """Half for a change of height on the way, and half for being at another height still."""
        heights, odds = self._positions[hand, :, 2], 0.0
        for way, worth in (
            (heights[own.first :: -1], ARRIVES_BY_AIR),
            (heights[own.last :], DEPARTS_BY_AIR),
        ):
            away = abs(way - way[0]) > STILL
            odds += worth * (int(away.any()) + int(away[-1])) / 2
        return odds

    def _outside(self, hand: int, thing: int, own: Company) -> float:
        """How much nearer the thing comes to one at rest than the hand does, from −1 to 1."""
        if not len(self._resting):
            return 0.0
        paths = self._positions[[hand, thing], own.first - 1 : own.last + 1]
        nearest = np.linalg.norm(paths[:, :, None] - self._resting, axis=3).min(axis=(1, 2))
        return _lead(nearest[0] - nearest[1], FULL_OFFSET)


def _steadier(own: Company, other: Company) -> float:
    """From −1 to 1. A turn counts only where both turn, as one may have no orientation."""
    pairs = [(own.path, other.path), (own.turn, other.turn)]
    return (
        sum(_lead(np.log(theirs / mine), FULL_RATIO) for mine, theirs in pairs if mine and theirs)
        / 2
    )
