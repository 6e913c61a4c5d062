"""Makes an arm's closed gripper the fingertip: accelerations in, controller goals and /tf out."""

import math
import time
from typing import Any

import numpy as np
from geometry_msgs.msg import AccelStamped
from sensor_msgs.msg import JointState
from std_srvs.srv import Trigger
from tf2_msgs.msg import TFMessage

from arm_motion.control.arm_state import ArmState
from arm_motion.timing import Trajectory
from clock_explorer.control import Control
from clock_explorer.messages import ACCELERATION, STALE, acceleration_from, pivot_of, toy_of
from clock_explorer.posture import Postures
from clock_explorer.retargeting import Retargeting
from clock_explorer.toy import PERIOD
from grounding_base.errors import MotionError
from grounding_base.node import SENSOR, Shell, run
from grounding_base.stamps import seconds_of
from qtc_perception.conversions import tf_message
from qtc_perception.frames import Pose


class ArmNode(Shell):
    def __init__(self) -> None:
        super().__init__("clock_arm")
        self._arm, self._toy, self._pivot = ArmState(self), toy_of(self), pivot_of(self)
        self._control = Control(self, self._arm.robot)
        self._postures: Postures | None = None
        self._retargeting: Retargeting | None = None
        self._unasked = not self.setting("hardware", True, "Move only once ~/start is called.")
        self._complaint = ""
        self._tf = self.create_publisher(TFMessage, "/tf", 10)
        self.create_subscription(JointState, "joint_states", self._on_joints, SENSOR)
        self.create_subscription(AccelStamped, ACCELERATION, self._on_command, 1)
        self.create_service(Trigger, "~/start", self._on_start)
        self.every(PERIOD, self._prepare)
        self.diagnose(lambda: (self._complaint or self._control.halted, {}))

    def _prepare(self) -> None:
        """A square that is out of reach ends the node, with the reason."""
        if self._postures is None:
            try:
                urdf = self._arm.description()
            except MotionError as error:
                self._complaint = f"Not started: {error}"
                return
            self._postures = Postures(self._arm.robot, self._toy, self._pivot, urdf)
            self._complaint = ""
        elif self._unasked:
            response = self._on_start(None, Trigger.Response())
            self._complaint = "" if response.success else response.message

    def _on_start(self, _: Any, response: Any) -> Any:
        try:
            self._start()
            response.success, response.message = True, "Going to the clock."
            self._unasked, self._complaint = False, ""
        except MotionError as error:
            response.message = f"Not started: {error}"
        return response

    def _start(self) -> None:
        """Close the gripper, come down beside the clock, and then follow the agent."""
        arm, toy = self._arm, self._toy
        self._control.check_idle()
        if self._postures is None:
            raise MotionError(f"I have not yet read {arm.robot.urdf}")
        start = 0.0, (max(toy.lengths) + toy.side / 2) / 2
        approach = self._postures.approach(arm.joints(), start)
        self._retargeting = Retargeting(arm.robot, toy, self._postures, start)
        self._control.begin(approach)

    def _on_command(self, message: AccelStamped) -> None:
        wanted, age = acceleration_from(message), self.now() - seconds_of(message.header.stamp)
        if not (self._retargeting and self._control.arrived and wanted and abs(age) < STALE):
            return
        try:
            if trajectory := self._retargeting.command(time.monotonic(), wanted):
                self._check(trajectory)
                self._control.follow(trajectory)
        except MotionError as error:
            self._control.halt(str(error))

    def _check(self, trajectory: Trajectory) -> None:
        arm, gripper = self._arm, self._arm.robot.gripper
        if (off := abs(trajectory.positions[0] - arm.joints()).max()) > arm.robot.tracking_error:
            raise MotionError(f"a joint is {off:.2f} rad off its path")
        fingers = arm.positions.get(gripper.joint, gripper.closed)
        if abs(fingers - gripper.closed) > abs(gripper.open - gripper.closed) / 4:
            raise MotionError("the gripper has not closed")

    def _on_joints(self, message: JointState) -> None:
        """The fingertip is tracked as a marker is, while the agent is in control of it."""
        at = dict(zip(message.name, message.position, strict=False))
        joints = [at.get(name, math.nan) for name in self._arm.robot.joints]
        if not (self._postures and self._control.arrived and math.isfinite(sum(joints))):
            return
        tip = {"fingertip": Pose(self._postures.fingertip(np.array(joints)))}
        self._tf.publish(tf_message(message.header.stamp, self._arm.robot.base, tip))


def main() -> None:
    run(ArmNode)
