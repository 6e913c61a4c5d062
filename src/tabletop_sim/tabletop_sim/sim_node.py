"""The simulated table as hardware: controllers' actions in, joint states and /tf out."""

import math
import time
from collections.abc import Callable
from typing import Any

from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionServer, CancelResponse, GoalResponse
from rclpy.callback_groups import ReentrantCallbackGroup
from rclpy.task import Future
from sensor_msgs.msg import JointState
from tf2_msgs.msg import TFMessage

from arm_motion.control.arm_state import robot_of
from arm_motion.control.controller_actions import ACTIONS, goal_position, gripper_result
from grounding_base.conversions import doubles
from grounding_base.errors import MotionError
from grounding_base.node import Shell, run
from grounding_base.stamps import seconds_of
from qtc_perception.conversions import tf_message
from tabletop_sim.controllers import accepted
from tabletop_sim.layout import BLOCKS, read_layout
from tabletop_sim.table import RATE, Table

PERIOD = 0.02


class SimNode(Shell):
    def __init__(self) -> None:
        super().__init__("sim")
        self._robot = robot = robot_of(self)
        self._table = Table(robot, self.setting("window", False, "Show the table in a window."))
        self._lay_out(
            self.setting(
                "objects", BLOCKS, "'id x y colour [shape sx sy sz]' of each; ';' between."
            )
        )
        self._began = time.monotonic()
        self._following: Any = None
        self._next_step: list[Any] = []
        self._states = self.create_publisher(JointState, "joint_states", 10)
        self._tf = self.create_publisher(TFMessage, "/tf", 10)
        self._serve(FollowJointTrajectory, robot.controller, self._can_follow, self._follow)
        gripper = robot.gripper
        self._serve(
            ACTIONS[gripper.kind],
            gripper.action,
            lambda g: goal_position(gripper, g) is not None,
            self._grip,
        )
        self.every(PERIOD, self._step)

    def _lay_out(self, objects: str) -> None:
        self._table.lay_out(*read_layout(objects, self._robot))

    def _serve(self, kind: Any, name: str, valid: Callable[[Any], bool], execute: Any) -> None:
        ActionServer(
            self,
            kind,
            name,
            execute,
            callback_group=ReentrantCallbackGroup(),
            goal_callback=lambda goal: GoalResponse.ACCEPT if valid(goal) else GoalResponse.REJECT,
            cancel_callback=lambda _: CancelResponse.ACCEPT,
            result_timeout=5,  # seconds; streamed goals would pile up over the default 900
        )

    def _curve(self, goal: Any) -> tuple[Any, float]:
        """The trajectory, and the seconds until it starts."""
        given = goal.trajectory
        points = [(seconds_of(p.time_from_start), p.positions, p.velocities) for p in given.points]
        curve = accepted(self._robot.joints, given.joint_names, points, self._table.joints)
        delay = (seconds_of(given.header.stamp) or math.inf) - self.now()
        if delay + curve.x[-1] < 0:
            raise MotionError("the trajectory ends in the past")
        return curve, delay if math.isfinite(delay) else 0.0

    def _can_follow(self, goal: Any) -> bool:
        try:
            return bool(self._curve(goal))
        except MotionError as error:
            self.get_logger().error(f"Rejected: {error}.")
            return False

    async def _follow(self, handle: Any) -> Any:
        table, result = self._table, FollowJointTrajectory.Result()
        self._following = handle
        table.follow(*self._curve(handle.request))
        while table.following and self._following is handle and not handle.is_cancel_requested:
            feedback = FollowJointTrajectory.Feedback(joint_names=self._robot.joints)
            feedback.desired.positions, feedback.actual.positions = (
                table.desired,
                doubles(table.joints),
            )
            feedback.error.positions = doubles(table.desired - table.joints)
            handle.publish_feedback(feedback)
            await self._stepped()
        if self._following is not handle:
            result.error_code, result.error_string = result.INVALID_GOAL, "a new goal took over"
            handle.abort()
        elif handle.is_cancel_requested:
            table.halt()
            handle.canceled()
        else:
            handle.succeed()
        return result

    async def _grip(self, handle: Any) -> Any:
        table, gripper = self._table, self._robot.gripper
        goal = goal_position(gripper, handle.request) or 0.0
        table.grip(goal)
        while table.gripping and not handle.is_cancel_requested:
            await self._stepped()
        if handle.is_cancel_requested:
            table.grip(table.fingers)
            handle.canceled()
        else:
            handle.succeed()
        stalled = abs(table.fingers - goal) > 0.02 * abs(gripper.open - gripper.closed)
        return gripper_result(gripper, table.fingers, stalled=stalled)

    def _stepped(self) -> Any:
        self._next_step.append(Future(executor=self.executor))
        return self._next_step[-1]

    def _step(self) -> None:
        table, robot = self._table, self._robot
        behind = time.monotonic() - self._began - table.time
        self._began += max(behind - 5 * PERIOD, 0)  # on a busy machine it runs slow, not in leaps
        for _ in range(round(min(behind, 5 * PERIOD) * RATE)):
            table.step()
        state = JointState(
            name=[*robot.joints, robot.gripper.joint],
            position=[*table.joints.tolist(), table.fingers],
        )
        state.header.stamp, state.header.frame_id = self.get_clock().now().to_msg(), robot.base
        self._states.publish(state)
        self._tf.publish(tf_message(state.header.stamp, robot.base, table.markers()))
        waiting, self._next_step = self._next_step, []
        for future in waiting:
            future.set_result(None)


def main() -> None:
    run(SimNode)
