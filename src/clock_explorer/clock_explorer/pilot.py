"""From scans to safe accelerations, for any source of scans and any fingertip. No PyBullet."""

import math
from dataclasses import replace
from typing import TYPE_CHECKING

import numpy as np

from clock_explorer.geometry import Singles
from clock_explorer.limits import braking, limited
from clock_explorer.policy import Policy
from clock_explorer.rewards import Rewards, moved
from clock_explorer.scorecard import Scorecard
from clock_explorer.toy import PERIOD, RAYS, Pair, State, Toy

if TYPE_CHECKING:  # acting needs no torch
    from clock_explorer.learner import Learner

OUTSIDE = 0.02  # metres beyond the square, past which the fingertip is not steered at all
GAP = 1.8 * PERIOD  # between two steps' stamps, past which one does not follow from the other


class Pilot:
    """Acts by `policy`; with a `learner`, that explores and learns instead."""

    def __init__(self, toy: Toy, policy: Policy, learner: "Learner | None" = None) -> None:
        self._toy, self._policy, self._learner = toy, policy, learner
        self.card = Scorecard()
        self._last: tuple[Singles, State, int, bool] | None = None
        self._heard = self._stamp = self._due = -math.inf
        # Compile now, and not while the fingertip moves.
        policy(blank := np.zeros(2 * RAYS, np.float32))
        if learner:
            spare = type(learner)(
                replace(learner.settings, warm_up=1, update_period=1, replay=1), 0
            )
            spare.learn(blank, spare.act(blank), 0.0, blank)

    def hears(self, stamp: float) -> bool:
        """Whether a scan begins a step. Of a faster scanner's, the nearest to each 0.1 s does."""
        spacing, self._heard = min(stamp - self._heard, PERIOD), stamp
        return stamp >= self._due - spacing / 2 or stamp < self._stamp

    def covers(self, state: State) -> bool:
        return max(map(abs, state.position)) <= self._toy.reach + OUTSIDE

    def step(self, stamp: float, scan: Singles, state: State) -> Pair:
        """The acceleration for the next 0.1 s."""
        if not 0 < stamp - self._stamp < GAP or not self.covers(state):
            self.interrupt()
            self._due = stamp
        self._stamp, self._due = stamp, (stamp + self._due) / 2 + PERIOD
        if not self.covers(state):
            return braking(state.velocity)
        observation = np.concatenate((scan if self._last is None else self._last[0][RAYS:], scan))
        self._review(observation, state)
        action = self._learner.act(observation) if self._learner else self._policy(observation)
        wanted = self._toy.push(action)
        acceleration, leaving = limited(self._toy, state.position, state.velocity, wanted)
        self._last = observation, state, action, leaving
        return acceleration

    def interrupt(self) -> None:
        """What comes next does not follow from the last action."""
        if self._learner:
            self._learner.replay.cut()
        self._last = None

    def _review(self, observation: Singles, state: State) -> None:
        """Score the step that has just ended, and learn from it."""
        learner = self._learner
        if self._last is None:
            if learner:
                self._rewards = Rewards(self._toy, learner.settings.rewards, learner.random)
            return
        seen, before, action, leaving = self._last
        reward = entropy = 0.0
        if learner:
            reward, entropy = self._rewards(before, state, leaving), learner.entropy
            learner.learn(seen, action, reward, observation)
        self.card.note(moved(before.hands, state.hands), reward, entropy)
