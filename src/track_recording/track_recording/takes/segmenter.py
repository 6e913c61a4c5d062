"""The actions in a live stream: a person's, and never the arm's."""

import math
from collections.abc import Callable

from qtc_perception.frames import Snapshot
from qtc_perception.streams.watching import Watch
from qtc_perception.tracks import Episode

# Seconds without poses that end an action.
LULL = 2.0


class Segmenter:
    """An action is the arm's if any of it happens while the arm moves, so a ball may roll on.

    `new_watch` makes what cuts the stream. Times are seconds on the clock of `now`.
    """

    def __init__(self, new_watch: Callable[[], Watch]) -> None:
        self._new_watch, self._watch = new_watch, new_watch()
        self._seen = -math.inf
        self.ended = -math.inf  # a person's last action
        self.arm_seen = -math.inf
        self.by_arm = False  # the action under way
        self.overtaken = False  # the arm has done something since the person's last action

    @property
    def in_motion(self) -> bool:
        """Whether anybody's action is under way."""
        return self._watch.moving

    @property
    def by_person(self) -> bool:
        """Whether a person's action is under way."""
        return self._watch.moving and not self.by_arm

    def ongoing(self) -> Episode | None:
        """A person's action so far."""
        return self._watch.ongoing() if self.by_person else None

    def see(self, snapshot: Snapshot, dimension: int, now: float, *, arm: bool) -> Episode | None:
        """A person's action that has just ended. `arm` is whether the arm may be moving."""
        self.overtaken |= not arm and self.arm_seen == self._seen
        self._watch.dimension, self._seen = dimension, now
        ended = self._end(self._watch.push(snapshot), now)
        self.by_arm = self._watch.moving and (self.by_arm or arm)
        self.overtaken |= self.by_arm
        if arm:
            self.arm_seen = now
        return ended

    def lull(self, now: float) -> Episode | None:
        """A person's action that has ended because poses stopped coming."""
        return self._end(self._watch.flush(), now) if now - self._seen >= LULL else None

    def restart(self, now: float) -> Episode | None:
        """Forget the stream so far. Gives a person's action that was under way."""
        action, self._watch = self._end(self._watch.flush(), now), self._new_watch()
        return action

    def interrupt(self, now: float) -> Episode | None:
        """The arm has moved unannounced, so what follows may be anybody's. Gives a person's
        action that was under way."""
        if self._seen == -math.inf:
            return None
        if action := self.ongoing():
            self.ended = now
        self.by_arm, self.overtaken, self.arm_seen = self._watch.moving, True, now
        return action

    def _end(self, action: Episode | None, now: float) -> Episode | None:
        if action is None:
            return None
        by_arm, self.by_arm = self.by_arm, False
        if by_arm:
            return None
        self.ended, self.overtaken = now, False
        return action
