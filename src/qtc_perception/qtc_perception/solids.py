"""An object's shape at one pose. Lengths are metres, and z is up."""

import math
from typing import NamedTuple

import numpy as np

from qtc_perception.bodies import Shape
from qtc_perception.rotations import matrices
from qtc_perception.tracks import Floats

# The thickness of an open shape's wall and of its floor.
WALL, FLOOR = 0.004, 0.006
# What an object of unknown size is taken to be.
CUBE = 0.04, 0.04, 0.04


class Solid(NamedTuple):
    """`size` is the bounding box along its own axes, and `position` is that box's centre."""

    position: Floats  # (3,)
    orientation: Floats  # (4,) w x y z
    size: Floats  # (3,)
    shape: Shape = Shape.BOX
    mesh: str | None = None  # a file with its true surface, centred on the bounding box

    def reach(self, directions: Floats) -> Floats:
        """(...,): how far it extends from its centre along unit `directions`, (..., 3)."""
        return reach(self.shape, self.size, directions @ matrices(self.orientation))

    @property
    def half_height(self) -> float:
        return float(reach(self.shape, self.size, matrices(self.orientation)[2]))

    @property
    def top(self) -> float:
        return float(self.position[2]) + self.half_height

    @property
    def bottom(self) -> float:
        return float(self.position[2]) - self.half_height

    @property
    def holds(self) -> bool:
        """Whether it is open, and its opening points up."""
        return self.shape.open and bool(matrices(self.orientation)[2, 2] > 0.9)

    @property
    def floor(self) -> float:
        """The height at which another thing rests in it, or else on it."""
        return self.bottom + FLOOR if self.holds else self.top

    @property
    def radius(self) -> float:
        """Of a sphere that contains it."""
        return math.hypot(*self.size) / 2

    def covers(self, point: Floats) -> bool:
        """Whether a point, (3,), lies within its outline as seen from above."""
        angles = np.linspace(0, math.tau, 32, endpoint=False)
        level = np.column_stack([np.cos(angles), np.sin(angles), 0 * angles])
        return bool((level @ (point - self.position) <= self.reach(level)).all())

    def lies_on(self, other: "Solid", tolerance: float = 0.015) -> bool:
        """Whether it rests on the other, or in it."""
        lowest, highest = other.floor - tolerance, other.top + tolerance
        narrower = bool(self.size[:2].min() < other.size[:2].min())
        above = self.bottom > other.bottom + 0.002 or (other.holds and narrower)
        return above and lowest < self.bottom < highest and other.covers(self.position)


def reach(shape: Shape, size: Floats, directions: Floats) -> Floats:
    """(...,): the extent from the centre along unit `directions`, (..., 3), in its own axes."""
    extents = abs(directions) * size / 2
    if shape.round:
        return np.asarray(np.hypot(extents[..., 0], extents[..., 1]) + extents[..., 2])
    return np.asarray(extents.sum(axis=-1))


Scene = dict[str, Solid]
