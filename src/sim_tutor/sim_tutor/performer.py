"""A simulated player: a style of moving, and the hand that drags an object along a path."""

from dataclasses import dataclass
from typing import Self

import numpy as np

from qtc_perception.tracks import Floats, covered

RATE = 30.0  # samples a second


@dataclass(frozen=True)
class Performer:
    name: str
    duration: float  # of a typical action, in seconds
    sweep: float  # how high the jumps and how wide the circles are; 1 is typical
    clockwise: float  # the chance of circling clockwise
    sloppiness: float  # how far the hand strays, in metres
    hesitancy: float  # the chance of a pause halfway, and of fidgeting first
    tremor: float  # the deviation of each sample, in metres

    @classmethod
    def drawn(cls, name: str, random: np.random.Generator) -> Self:
        return cls(
            name,
            duration=random.uniform(2.6, 5.4),
            sweep=random.uniform(0.7, 1.4),
            clockwise=random.beta(0.7, 0.7),
            sloppiness=random.uniform(0.002, 0.010),
            hesitancy=random.uniform(0.0, 0.4),
            tremor=random.uniform(0.0001, 0.0008),
        )

    def drag(self, waypoints: Floats, random: np.random.Generator) -> Floats:
        """Positions (n, d) at `RATE` along `waypoints`, (k, d), with a rest at each end."""
        if random.random() < self.hesitancy:
            fidget = waypoints[0] + random.normal(0, 0.012, (2, waypoints.shape[1]))
            waypoints = np.concatenate([waypoints[:1], fidget, waypoints])
        along = covered(waypoints)
        progress = self._progress(random)
        path = np.column_stack([np.interp(progress * along[-1], along, x) for x in waypoints.T])
        waves = np.arange(1, 8, 2) / 2
        stray = (
            random.normal(0, self.sloppiness, (len(waves), path.shape[1]))
            / np.sqrt(2 * waves)[:, None]
        )
        return np.asarray(path + np.sin(np.pi * np.outer(progress, waves)) @ stray)

    def _progress(self, random: np.random.Generator) -> Floats:
        """The share of the path covered at each sample, rising as a minimum-jerk reach does."""
        phase = np.linspace(0, 1, int(RATE * self.duration * random.lognormal(0, 0.2)))
        phase **= random.uniform(0.8, 1.25)
        progress = phase**3 * (10 - 15 * phase + 6 * phase**2)
        repeats = np.ones(len(progress), int)
        repeats[[0, -1]] = random.integers(5, 20, 2)
        if random.random() < self.hesitancy:
            repeats[random.integers(1, len(repeats) - 1)] = random.integers(5, 20)
        return np.repeat(progress, repeats)
