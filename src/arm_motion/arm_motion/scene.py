"""Objects as the arm sees them: upright boxes in the frame of its base."""

import math
from typing import NamedTuple, Self

import numpy as np
from transforms3d.quaternions import quat2mat

from arm_motion.robot import Robot
from qtc_perception.frames import Pose
from qtc_perception.tracks import Floats

# Metres above the table within which an object is taken to stand on it.
ON_TABLE = 0.01


class Body(NamedTuple):
    centre: Floats  # (3,)
    yaw: float
    size: Floats  # (3,)

    @classmethod
    def at(cls, marker: Pose, name: str, robot: Robot) -> Self:
        thing, table = robot.thing(name), robot.table
        rotation = quat2mat(marker.orientation)
        # A cube may lie on any face, so take whichever of its axes is level.
        level = rotation[:, 0] if abs(rotation[2, 0]) < 0.7 else rotation[:, 1]
        centre = np.subtract(marker.position, rotation @ thing.marker)
        resting = table + thing.size[2] / 2
        if centre[2] < resting + ON_TABLE:  # the table's height is known better than the tracker's
            centre[2] = resting
        return cls(centre, math.atan2(level[1], level[0]), np.array(thing.size))

    @property
    def top(self) -> float:
        return float(self.centre[2] + self.size[2] / 2)

    @property
    def bottom(self) -> float:
        return float(self.centre[2] - self.size[2] / 2)

    def lies_on(self, other: "Body") -> bool:
        apart = math.dist(self.centre[:2], other.centre[:2])
        return bool(self.centre[2] > other.top and apart < other.radius)

    @property
    def radius(self) -> float:
        """Of the circle round its footprint."""
        return math.hypot(*self.size[:2]) / 2


Scene = dict[str, Body]
