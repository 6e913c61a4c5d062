"""Learns which objects of a stream are hands, so that their motion is not taken for an action."""

import math
from collections import Counter

from qtc_perception.agency.agents import agency
from qtc_perception.agency.movement import movement
from qtc_perception.declarations import Declaration
from qtc_perception.frames import Snapshot
from qtc_perception.streams.history import History
from qtc_perception.tracks import Episode

# Seconds: that are looked at together, between two looks, and between two samples that are kept.
WINDOW, PERIOD, SPACING = 12.0, 0.5, 0.03
# A thing that is taken for a hand has its actions overlooked, so one look at it being held
# outweighs this many that took it for one. The limit lets it recover.
HELD, MOST_VOTES = 3, 6


class StreamAgents:
    """A hand is known from the first time that it comes, moves a thing and leaves."""

    def __init__(self) -> None:
        self._history, self._votes = History(), Counter[str]()
        self._declared: dict[str, Declaration] = {}
        self._kept = self._looked = -math.inf

    @property
    def agents(self) -> tuple[str, ...]:
        found = (name for name, votes in self._votes.items() if votes > 0)
        return tuple(sorted({*self._with_role("agent"), *found}))

    @property
    def bystanders(self) -> tuple[str, ...]:
        return self._with_role("bystander")

    def push(self, snapshot: Snapshot, first: float, last: float) -> bool:
        """Whether the `agents` or `bystanders` may have changed.

        Something has been moving without a rest from the time `first` to the time `last`.
        """
        now, changed = snapshot.time, not snapshot.declared.items() <= self._declared.items()
        if changed:
            self._declared |= snapshot.declared
        if not 0 < now - self._kept < SPACING:
            self._kept = now
            self._history.add(snapshot)
        if abs(now - self._looked) < PERIOD:
            return changed
        moved, self._looked = last > self._looked, now
        self._history.drop_before(now - WINDOW)
        window = self._history.episode("live", 3, first) if moved else None
        if window is not None:
            self.review(window)
        return changed or window is not None

    def review(self, window: Episode) -> None:
        """Look at a stretch of the stream in which something is moving throughout."""
        if len(window.tracks) < 2:
            return
        seen = agency(window, movement(window))
        if seen.proven:
            for name in seen.sure:
                self._votes[name] = min(self._votes[name] + 1, MOST_VOTES)
            for name in seen.holders:
                self._votes[name] = max(self._votes[name] - HELD, -MOST_VOTES)

    def _with_role(self, role: str) -> tuple[str, ...]:
        return tuple(name for name, one in self._declared.items() if one.role == role)
