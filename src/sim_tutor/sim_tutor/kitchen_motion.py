"""A pose over time, built up stroke by stroke in a performer's style."""

from collections.abc import Callable

import numpy as np

from qtc_perception.rotations import about, product
from qtc_perception.tracks import Floats
from sim_tutor.kitchen_things import UP
from sim_tutor.performer import RATE, Performer

TYPICAL_DURATION = 4.0  # of a `Performer`, in seconds
# Radians that a held thing sways for each metre that the performer strays.
SWAY = 8.0


class Motion:
    """`positions`, (n, 3), and `orientations`, (n, 4), at `RATE`."""

    def __init__(
        self, place: Floats, orientation: Floats, performer: Performer, random: np.random.Generator
    ) -> None:
        self.positions, self.orientations = place[None], orientation[None]
        self.performer, self.random = performer, random

    def __len__(self) -> int:
        return len(self.positions)

    @property
    def here(self) -> Floats:
        return np.asarray(self.positions[-1])

    def extend(self, positions: Floats, orientations: Floats) -> None:
        self.positions = np.vstack([self.positions, positions])
        self.orientations = np.vstack([self.orientations, orientations])

    def hold(self, samples: int) -> None:
        self.extend(np.tile(self.here, (samples, 1)), np.tile(self.orientations[-1], (samples, 1)))

    def wait(self, seconds: float) -> None:
        self.hold(len(self._phase(seconds)))

    def move(
        self,
        goal: Floats,
        arc: float = 0.0,
        turn: tuple[Floats, float] = (UP, 0.0),
        *,
        sliding: bool = False,
    ) -> None:
        """A minimum-jerk stroke that rises by `arc` metres on the way.

        `turn` is a unit axis in the world and radians. A `sliding` thing stays level.
        """
        distance = float(np.linalg.norm(goal - self.here))
        phase = self._phase(0.3 + 1.1 * (distance + arc) ** 0.5 + 0.3 * abs(turn[1]))
        phase **= self.random.uniform(0.85, 1.2)
        progress = phase**3 * (10 - 15 * phase + 6 * phase**2)
        # A thing is lifted before it is carried across.
        across = (1 - np.cos(np.pi * progress)) / 2 if arc else progress
        path = np.outer(across, goal - self.here) + np.outer(np.sin(np.pi * progress), arc * UP)
        stray = self._stray(progress) * min(8 * distance + 0.2, 2.0)
        turns = about(turn[0], turn[1] * progress)
        self._add(path + stray * [1, 1, not sliding], turns, progress, sliding=sliding)

    def repeat(
        self, offset: Callable[[Floats], Floats], cycles: int, period: float, *, sliding: bool
    ) -> None:
        """`offset` gives the displacement, (n, 3), at n angles that grow by 2π a cycle."""
        phase = self._phase(cycles * period)
        progress = phase - np.sin(2 * np.pi * phase) / (6 * np.pi)
        swell = 1 + 15 * self._stray(progress)[:, :1]
        path = swell * offset(2 * np.pi * cycles * progress)
        path += self._stray(progress) * [1, 1, not sliding] / 2
        self._add(path, about(UP, 0 * progress), progress, sliding=sliding)

    def _add(self, path: Floats, turns: Floats, progress: Floats, *, sliding: bool) -> None:
        sway = SWAY * self._stray(progress) * [not sliding, not sliding, 1]
        swayed = np.column_stack([np.ones(len(sway)), sway / 2])
        swayed /= np.linalg.norm(swayed, axis=1, keepdims=True)
        self.extend(self.here + path, product(swayed, product(turns, self.orientations[-1])))

    def _phase(self, seconds: float) -> Floats:
        pace = self.performer.duration / TYPICAL_DURATION * self.random.lognormal(0, 0.12)
        return np.linspace(0, 1, max(int(RATE * seconds * pace), 3) + 1)[1:]

    def _stray(self, progress: Floats) -> Floats:
        """(n, 3) metres, smooth, and zero at both ends."""
        waves = np.arange(1, 4)
        sizes = self.random.normal(0, self.performer.sloppiness, (3, 3)) / waves[:, None]
        return np.asarray(np.sin(np.pi * np.outer(progress, waves)) @ sizes)
