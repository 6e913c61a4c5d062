"""What a node knows of the arm: its file, its description and its latest joint states."""

import math
import time

import numpy as np
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from arm_motion.control.watchdog import SILENCE
from arm_motion.robot import Robot
from grounding_base.errors import MotionError
from grounding_base.node import LATCHED, SENSOR, Shell
from grounding_base.stamps import seconds_of
from qtc_perception.tracks import Floats


def robot_of(node: Shell) -> Robot:
    return Robot.load(
        node.setting("robot", "panda", "A robot's YAML file, or a shipped one's name.")
    )


class ArmState:
    def __init__(self, node: Shell) -> None:
        self.robot = robot_of(node)
        self.positions: dict[str, float] = {}
        self._heard: dict[str, tuple[float, float]] = {}  # each joint's stamp, and when it came
        self._description: str | None = None
        self._on_topic = not self.robot.urdf.lower().endswith(".urdf")
        node.create_subscription(JointState, "joint_states", self._on_joints, SENSOR)
        if self._on_topic:
            node.create_subscription(String, self.robot.urdf, self._on_description, LATCHED)

    @property
    def age(self) -> float:
        """Seconds since the oldest joint's state was new."""
        heard = (self._heard.get(joint, (0, -math.inf))[1] for joint in self.robot.joints)
        return time.monotonic() - min(heard)

    def description(self) -> str | None:
        """The URDF's text, if it comes from a topic."""
        if self._on_topic and self._description is None:
            raise MotionError(f"nothing has published {self.robot.urdf}; is the driver running?")
        return self._description

    def joints(self) -> Floats:
        if self.age > SILENCE:
            raise MotionError("I have no fresh joint states; is the driver running?")
        return np.array([self.positions[joint] for joint in self.robot.joints])

    def _on_joints(self, message: JointState) -> None:
        stamp = seconds_of(message.header.stamp)
        for joint, position in zip(message.name, message.position, strict=False):
            if math.isfinite(position) and (not stamp or stamp != self._heard.get(joint, (0,))[0]):
                self.positions[joint], self._heard[joint] = position, (stamp, time.monotonic())

    def _on_description(self, message: String) -> None:
        self._description = message.data
