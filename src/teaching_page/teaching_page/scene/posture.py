"""An arm's joints as points to draw."""

import numpy as np

from arm_motion.kinematics import Kinematics
from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from qtc_perception.tracks import Floats
from teaching_page.board import Fields, rounded

# Metres: from the fingertips to the palm, and from the middle to a closed and to an open finger.
FINGER, CLOSED, OPEN = 0.05, 0.006, 0.04


class Figure:
    """`description` is the URDF's text, where the robot's file names a topic for it."""

    def __init__(self, robot: Robot, description: str | None = None) -> None:
        self._robot, self._kinematics = robot, Kinematics(Workcell(robot, description), robot)

    def posture(self, joints: Floats, fingers: float) -> Fields:
        """In the base's frame: the chain from base to palm, and a line through both fingers."""
        *frames, tool = self._kinematics.frames(joints[None])[0]
        tip, rotation = tool[:3, 3], tool[:3, :3]
        gripper = self._robot.gripper
        share = (fingers - gripper.closed) / (gripper.open - gripper.closed)
        side = rotation[:, 1] * (CLOSED + share * (OPEN - CLOSED))
        palm = tip - FINGER * rotation[:, 2]
        return {
            "chain": rounded([np.zeros(3), *(frame[:3, 3] for frame in frames), palm]),
            "fingers": rounded([tip + side, palm + side, palm - side, tip - side]),
        }
