"""The actions in a live stream that a sentence may label: a person's, and never the arm's."""

import math

from qtc_perception.frames import Snapshot
from qtc_perception.tracks import Episode
from qtc_perception.watching import Watch

# Seconds without poses that end an action.
LULL = 2.0


class HandsFree:
    """An action is the arm's if any of it happens while the arm moves, so a ball may roll on.

    An action waits `patience` seconds for its sentence.
    """

    def __init__(self, watch: Watch, patience: float) -> None:
        self._watch, self._patience = watch, patience
        self._action: Episode | None = None  # a person's last
        self._ended = self._seen = self._arm_seen = -math.inf
        self._by_arm = False  # the action under way
        self._overtaken = False  # the arm has done something since the person's last action

    @property
    def moving(self) -> bool:
        """Whether a person's action is under way."""
        return self._watch.moving and not self._by_arm

    def see(self, snapshot: Snapshot, dimension: int, now: float, *, arm: bool) -> bool:
        """Whether a person's action has just ended. `arm` is whether the arm may be moving."""
        self._overtaken |= not arm and self._arm_seen == self._seen
        self._watch.dimension, self._seen = dimension, now
        ended = self._end(self._watch.push(snapshot), now)
        self._by_arm = self._watch.moving and (self._by_arm or arm)
        self._overtaken |= self._by_arm
        if arm:
            self._arm_seen = now
        return ended

    def lull(self, now: float) -> bool:
        """Whether a person's action has ended because poses stopped coming."""
        return now - self._seen >= LULL and self._end(self._watch.flush(), now)

    def interrupt(self, now: float) -> None:
        """The arm has moved unannounced, so what was seen of late may be anybody's."""
        if self._seen == -math.inf:
            return
        if self.moving:
            self._action, self._ended = self._watch.ongoing(), now
        self._by_arm, self._overtaken, self._arm_seen = self._watch.moving, True, now

    def waiting(self, now: float) -> bool:
        """Whether the latest motion is a person's finished action, which has no sentence yet."""
        return self._recent(now) and not (self._watch.moving or self._overtaken)

    def follows_arm(self, now: float) -> bool:
        """Whether a sentence said now may be about what the arm did."""
        recent = self._ended <= self._arm_seen and now - self._arm_seen <= self._patience
        return self._by_arm or (recent and not self.moving)

    def pop(self, now: float) -> Episode | None:
        """The person's last action, unless it is too old."""
        action, self._action = self._action if self._recent(now) else None, None
        return action

    def _recent(self, now: float) -> bool:
        return self._action is not None and now - self._ended <= self._patience

    def _end(self, action: Episode | None, now: float) -> bool:
        if action is None:
            return False
        by_arm, self._by_arm = self._by_arm, False
        if not by_arm:
            self._action, self._ended, self._overtaken = action, now, False
        return not by_arm
