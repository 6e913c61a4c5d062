"""Tracked objects as solids in the frame of the arm's base."""

import numpy as np

from arm_motion.robot import Robot
from qtc_perception.bodies import Body
from qtc_perception.frames import Pose
from qtc_perception.rotations import matrices
from qtc_perception.solids import Solid, reach

# Metres above the table within which an object is taken to stand on it. It is under the floor of
# a vessel, so that what lies in one stays there.
ON_TABLE = 0.004


def solid_at(marker: Pose, name: str, robot: Robot, declared: Body | None = None) -> Solid:
    """`declared` is what a recording or a detector says of the object: see `Robot.thing`."""
    thing, orientation = robot.thing(name, declared), np.array(marker.orientation, float)
    rotation, size = matrices(orientation), np.array(thing.size)
    centre = np.subtract(marker.position, rotation @ thing.marker)
    standing = robot.table + reach(thing.shape, size, rotation[2])
    if centre[2] < standing + ON_TABLE:  # the table's height is known better than a pose
        centre[2] = standing
    return Solid(centre, orientation, size, thing.shape, thing.mesh)
