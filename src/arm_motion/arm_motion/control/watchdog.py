"""When a moving arm must be halted. Times are seconds on any one steady clock."""

import math
from collections.abc import Iterable

# Seconds of silence after which a source counts as dead.
SILENCE = 0.5


class Watchdog:
    def __init__(self, tracking_error: float) -> None:
        self._limit = tracking_error
        self._moving = False
        self._beat = self._feedback = -math.inf
        self._error = 0.0

    def heartbeat(self, moving: bool, now: float) -> None:
        """From the commanding node."""
        if moving and not self._moving:
            self._feedback, self._error = now + SILENCE, 0.0  # time for the goal to be accepted
        self._moving, self._beat = moving, now

    def feedback(self, errors: Iterable[float], now: float) -> None:
        """From the controller, whose own error allows for a speed slider."""
        self._error, self._feedback = max(map(abs, errors), default=0.0), now

    def fault(self, joint_states_age: float, now: float) -> str | None:
        if not self._moving:
            return None
        if now - self._beat > SILENCE:
            self._moving = now - self._beat < 10 * SILENCE  # a goal may still be on its way
            return "the commanding node has died"
        if joint_states_age > SILENCE:
            return "the joint states are stale"
        # Some drivers stamp old joint states anew, so only the controller's silence gives it away.
        if now - self._feedback > SILENCE:
            return "the controller has fallen silent"
        if not self._error <= self._limit:
            return f"a joint is {self._error:.2f} rad off its path"
        return None
