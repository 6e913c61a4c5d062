"""Objects that a pointer moves: they push each other along, and rest on each other.

Metres from the arm's base: x forward, y left, and the table's top at z = 0. Each is an upright box.
"""

import math
import random
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from qtc_perception.bodies import Body
from qtc_perception.tracks import Floats
from teaching_page.scene.looks import size_of

HIGHEST, MIDDLE, MOST_OBJECTS = 0.2, (0.47, 0.0), 8
# A fast drag is taken in steps of this length, so that it cannot pass through anything.
STEP = 0.002
# Objects touch once they overlap by this much.
SLACK = 1e-3
# The least gap between the first two objects of a fresh table.
RUN_UP = 0.08


class Area(NamedTuple):
    """Where objects can be dragged. It is wider than deep, as the teacher sees it."""

    low: tuple[float, float]
    high: tuple[float, float]
    right: float  # the heading of the teacher's right
    sidelines: list[tuple[float, float]]  # for objects that take no part, clear of the two that do


# The teacher stands at the arm's base or, for a flat model, with x to the right, as in its data.
FROM_THE_BASE = Area(
    (0.28, -0.32),
    (0.66, 0.32),
    -math.pi / 2,
    [(0.62, -0.27), (0.62, 0.27), (0.31, 0.27), (0.31, -0.27), (0.65, 0.1), (0.65, -0.1)],
)
FROM_THE_SIDE = Area(
    (0.2, -0.19),
    (0.74, 0.19),
    0.0,
    [(0.68, 0.17), (0.26, 0.17), (0.26, -0.17), (0.68, -0.17), (0.57, 0.18), (0.37, 0.18)],
)


class Tabletop:
    def __init__(
        self,
        things: Sequence[str],
        area: Area,
        chance: random.Random,
        bodies: Mapping[str, Body] | None = None,
    ) -> None:
        self.area, self._chance, self.bodies = area, chance, dict(bodies or {})
        self.places: dict[str, Floats] = {}
        self.lay_out(things)

    def size(self, thing: str) -> Floats:
        """(3,)"""
        return np.array(size_of(self.bodies.get(thing)))

    def lay_out(self, things: Sequence[str]) -> None:
        """These objects alone: the first to one side of the second, and the rest out of the way."""
        draw = self._chance.uniform
        middle = np.add(MIDDLE, (draw(-0.015, 0.015), draw(-0.02, 0.02)))
        angle = self.area.right + self._chance.choice((0, math.pi)) + draw(-0.3, 0.3)
        apart = max(draw(0.16, 0.2), sum(max(self.size(t)[:2]) for t in things[:2]) / 2 + RUN_UP)
        start = middle + apart * np.array([math.cos(angle), math.sin(angle)])
        inside = np.clip(start, self.area.low, self.area.high)
        self.places = {}
        spots = [inside, middle + inside - start, *self.area.sidelines]
        for thing, spot in zip(things, spots, strict=False):
            self._put(thing, spot)
            if self._overlapping(thing):
                self.add(thing)

    def add(self, thing: str) -> None:
        """On the spot with the most room."""
        others = [other for other in self.places if other != thing]

        def room(spot: tuple[float, float]) -> float:
            self._put(thing, spot)
            return min((self._gap(thing, other) for other in others), default=0.0)

        self._put(thing, max([MIDDLE, *self.area.sidelines], key=room))

    def move(self, thing: str, target: Sequence[float]) -> None:
        """Toward `target`, (3,). It pushes what it meets, and sinks no lower than what is below."""
        place = self.places[thing]
        goal = np.clip(
            target, (*self.area.low, self.size(thing)[2] / 2), (*self.area.high, HIGHEST)
        )
        way = goal[:2] - place[:2]
        steps = max(math.ceil(math.hypot(*way) / STEP), 1)
        place[2] = max(place[2], goal[2])
        for _ in range(steps):
            self._shove(thing, way / steps, {thing})
        place[2] = max(goal[2], self.resting(thing))
        self.settle(but=thing)

    def landing(self, thing: str) -> Floats:
        """Where it comes to rest if it is let go: squarely on what is below it, or on the table."""
        below = self._below(thing)
        spot = self.places[below or thing]
        return np.array([*spot[:2], self.resting(thing)])

    def resting(self, thing: str) -> float:
        below = self._below(thing)
        top = self.places[below][2] + self.size(below)[2] / 2 if below else 0.0
        return float(top + self.size(thing)[2] / 2)

    def settle(self, but: str | None = None) -> None:
        """Let everything fall that has nothing under it."""
        for thing in sorted(self.places.keys() - {but}, key=lambda name: self.places[name][2]):
            self.places[thing][2] = self.resting(thing)

    def _put(self, thing: str, spot: Sequence[float] | Floats) -> None:
        self.places[thing] = np.array([*spot, self.size(thing)[2] / 2])

    def _gap(self, thing: str, other: str) -> float:
        """Between their outlines from above, along x or y. Negative if they overlap."""
        (x, y, _), (u, v, _) = self.places[thing].tolist(), self.places[other].tolist()
        (a, b, _), (c, d, _) = size_of(self.bodies.get(thing)), size_of(self.bodies.get(other))
        return float(max(abs(x - u) - (a + c) / 2, abs(y - v) - (b + d) / 2))

    def _overlapping(self, thing: str) -> list[str]:
        return [o for o in self.places if o != thing and self._gap(thing, o) < -SLACK]

    def _is_over(self, thing: str, other: str) -> bool:
        return bool(self.places[thing][2] - self.size(thing)[2] / 2 > self.places[other][2])

    def _below(self, thing: str) -> str | None:
        under = (other for other in self._overlapping(thing) if self._is_over(thing, other))
        return max(under, key=lambda o: self.places[o][2] + self.size(o)[2] / 2, default=None)

    def _shove(self, thing: str, step: Floats, moved: set[str]) -> None:
        place = self.places[thing]
        place[:2] += step
        for other in self._overlapping(thing):
            gap = self.places[other] - place
            level = not (self._is_over(thing, other) or self._is_over(other, thing))
            if other not in moved and level and gap[:2] @ step > 0:
                moved.add(other)  # a flat face carries it along, so that it does not slide off
                self._shove(other, step, moved)
