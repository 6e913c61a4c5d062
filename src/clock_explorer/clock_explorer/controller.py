"""Streams trajectories to an arm's controller, under the eye of `arm_motion`'s guard."""

import time
from typing import Any

from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionClient

from arm_motion.controller_actions import ACTIONS, gripper_goal, trajectory_goal
from arm_motion.guard_link import UNGUARDED, GuardLink
from arm_motion.robot import Robot
from arm_motion.timing import Trajectory
from arm_motion.watchdog import SILENCE
from grounding_base.errors import MotionError
from grounding_base.node import Shell


class Controller:
    """Nothing here waits. Once `halted`, it sends nothing until the next `begin`."""

    def __init__(self, node: Shell, robot: Robot) -> None:
        self._robot = robot
        self.halted: str | None = "Waiting for a call to clock_arm/start."
        self.arrived = False
        self._arm = ActionClient(node, FollowJointTrajectory, robot.controller)
        self._gripper = ActionClient(node, ACTIONS[robot.gripper.kind], robot.gripper.action)
        self._sent: Any = None  # the latest goal, until it has ended
        self._guard = GuardLink(node, lambda: self._sent is not None, self.halt)
        node.every(SILENCE / 10, lambda: None if self._guard.watching else self.halt(UNGUARDED))

    def check_idle(self) -> None:
        if not self.halted:
            raise MotionError("I am already under way")
        if not (self._arm.server_is_ready() and self._gripper.server_is_ready()):
            raise MotionError("a controller is not running")
        if not self._guard.watching:
            raise MotionError(UNGUARDED)

    def begin(self, approach: Trajectory) -> None:
        """Close the gripper and follow `approach`. Then it has `arrived`."""
        self.halted, self._guard.heard = None, time.monotonic()  # it was deaf while planning
        self._gripper.send_goal_async(gripper_goal(self._robot.gripper, self._robot.gripper.closed))
        self.follow(approach)

    def follow(self, trajectory: Trajectory) -> None:
        """In place of the current one."""
        goal = trajectory_goal(self._robot.joints, trajectory)
        self._sent = sent = self._arm.send_goal_async(goal)
        sent.add_done_callback(self._on_answer)

    def halt(self, reason: str) -> None:
        if not self.halted:
            self.halted, self.arrived = f"Halted: {reason}. Call clock_arm/start to go on.", False
            if self._sent and self._sent.done():  # or else it is cancelled once it is accepted
                self._sent.result().cancel_goal_async()
            self._sent = None

    def _on_answer(self, sent: Any) -> None:
        handle = sent.result()
        if not handle.accepted:
            self._end(sent, "the controller rejected my goal")
            return
        if self.halted:
            handle.cancel_goal_async()

        def on_result(ended: Any) -> None:
            succeeded = ended.result().status == GoalStatus.STATUS_SUCCEEDED
            reason = ended.result().result.error_string or "the controller gave up"
            self._end(sent, None if succeeded else reason)

        handle.get_result_async().add_done_callback(on_result)

    def _end(self, sent: Any, fault: str | None) -> None:
        if sent is self._sent:  # an older one was merely replaced
            self._sent = None
            if fault:
                self.halt(fault)
            self.arrived = not self.halted
