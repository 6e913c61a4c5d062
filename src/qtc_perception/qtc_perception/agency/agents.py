"""Finds the hands in an episode from how they behave. Ids are never read.

A thing rests on its support and moves only while something moves with it. A hand moves by itself.
"""

from typing import NamedTuple

import numpy as np

from qtc_perception.agency.grips import OWN_BODY, REACH, STILL, Grips, has_body
from qtc_perception.agency.movement import Movement, movement
from qtc_perception.tracks import Episode

# The log-odds from which a hand is taken for granted, and those of a declared one.
SURE, DECLARED = 2.0, 20.0

# Two that each hold a thing bear each other out.
TWO_HANDS = 1.0
# Once hands are known to be tracked, so is one that moves with nothing, or alone has no body.
MOVES_ALONE, LACKS_BODY = 2.5, 1.0


class Agency(NamedTuple):
    """The log-odds that each object is a hand, and the likely hand that moved each thing.

    `proven` says that a sure hand was seen to come, move a thing and leave.
    """

    odds: dict[str, float]
    holders: dict[str, str]
    proven: bool = False

    @property
    def sure(self) -> tuple[str, ...]:
        return tuple(name for name, odds in self.odds.items() if odds >= SURE)


def agents(episode: Episode) -> tuple[str, ...]:
    """The ids of the tracked hands: those declared, and those that are fairly sure to be one."""
    return agency(episode, movement(episode)).sure


def agency(episode: Episode, moved: Movement) -> Agency:
    """`moved` is the episode's `movement`."""
    names = moved.names
    given = dict.fromkeys((*episode.bystanders, *filter(None, episode.marks)), -DECLARED)
    given |= dict.fromkeys(episode.agents, DECLARED)
    odds = {name: given.get(name, -SURE) for name in names}
    movers = [
        i
        for i, name in enumerate(names)
        if moved.extents[i] > STILL and name not in episode.bystanders
    ]
    if len(movers) < 2:
        return Agency(odds, {})
    flat = bool(
        np.ptp(moved.positions[movers, :, 2], axis=1).max()
        == 0
        == np.ptp(moved.positions[movers, 0, 2])
    )
    if flat and len(names) == 2 and not episode.agents:
        return Agency(odds, {})
    grips = Grips(episode, moved, movers, given, flat=flat)
    holders = {}
    for i in movers:
        holds = max((e for (hand, _), e in grips.odds.items() if hand == i), default=None)
        held, holder = max(
            ((e, hand) for (hand, thing), e in grips.odds.items() if thing == i), default=(0.0, i)
        )
        if holds is not None and names[i] not in given:
            # A tool that moves another thing is itself held.
            odds[names[i]] = holds - 2 * max(held, 0) * (held > holds / 2)
        if held > 0:
            holders[names[i]] = names[holder]
    holders = {thing: hand for thing, hand in holders.items() if odds[thing] <= 0 < odds[hand]}
    if len(hands := set(holders.values())) > 1:
        odds |= {hand: odds[hand] + TWO_HANDS for hand in hands}
    if holders:
        tracked = max(odds[hand] for hand in holders.values())
        involved = {i for pair in grips.odds for i in pair}
        for i, name in enumerate(names):
            if name not in given and i not in involved:
                odds[name] = min(tracked, _empty_hand(episode, moved, movers, i))
    proven = any(
        holders.get(names[thing]) == names[hand] and odds[names[hand]] >= SURE
        for hand, thing in grips.visits
    )
    return Agency(odds, holders, proven)


def _empty_hand(episode: Episode, moved: Movement, movers: list[int], i: int) -> float:
    """The log-odds for an object that neither holds nor is held, where a hand is tracked."""
    own, bodies = (
        has_body(episode, moved.names[i]),
        sum(has_body(episode, name) for name in moved.names),
    )
    # Two may lack one, if they are the two hands.
    lacks = LACKS_BODY * (not own and bodies >= max(len(moved.names) - 2, 2))
    if moved.extents[i] < 2 * STILL:
        return lacks or -SURE
    others = moved.positions[[other for other in movers if other != i]]
    if moved.positions[i, :, 2].max() < moved.positions[i, 0, 2] + STILL and (
        np.linalg.norm(others - moved.positions[i], axis=2).min() < REACH / 2
    ):
        return lacks  # it may have been knocked along or over
    return MOVES_ALONE + lacks - own * OWN_BODY / 2
