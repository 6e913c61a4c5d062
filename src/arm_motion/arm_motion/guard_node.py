"""Halts the arm. It is a process of its own, so that it outlives the node that commands."""

import time
from typing import Any

from action_msgs.msg import GoalInfo
from action_msgs.srv import CancelGoal
from control_msgs.action import FollowJointTrajectory
from std_msgs.msg import Bool, String
from std_srvs.srv import Trigger

from arm_motion.control.arm_state import ArmState
from arm_motion.control.watchdog import Watchdog
from grounding_base.node import Shell, run

PERIOD = 0.02


class GuardNode(Shell):
    def __init__(self) -> None:
        super().__init__("guard")
        self._arm = ArmState(self)
        self._word = self.stop_word()
        self._watchdog = Watchdog(self._arm.robot.tracking_error)
        self._fault: str | None = None
        self._goal = self._halted_goal = None  # ids, as the controller's feedback gives them
        action = f"{self._arm.robot.controller}/_action"
        self._cancel = self.create_client(CancelGoal, f"{action}/cancel_goal")
        self._halts = self.create_publisher(String, "~/halt", 10)
        self._ready = self.create_publisher(Bool, "~/ready", 1)
        feedback = FollowJointTrajectory.Impl.FeedbackMessage
        self.create_subscription(feedback, f"{action}/feedback", self._on_feedback, 1)
        self.create_subscription(Bool, "executive/moving", self._on_heartbeat, 10)
        self.create_subscription(String, "command", self._on_command, 10)
        self.create_service(Trigger, "~/stop", self._stop)
        self.every(PERIOD, self._watch)
        self.every(
            5 * PERIOD, lambda: self._ready.publish(Bool(data=self._cancel.service_is_ready()))
        )

    def _on_heartbeat(self, message: Bool) -> None:
        self._watchdog.heartbeat(message.data, time.monotonic())

    def _on_feedback(self, message: Any) -> None:
        self._watchdog.feedback(message.feedback.error.positions, time.monotonic())
        self._goal = message.goal_id
        if self._goal == self._halted_goal:  # a controller that has stalled can miss a cancel
            self._send(CancelGoal.Request(goal_info=GoalInfo(goal_id=self._goal)))

    def _on_command(self, message: String) -> None:
        if self._word.is_in(message.data):
            self._halt("I was told to stop")

    def _stop(self, _: Any, response: Any) -> Any:
        self._halt("I was told to stop")
        response.success = self._cancel.service_is_ready()
        response.message = "Halting." if response.success else "The controller is not there."
        return response

    def _watch(self) -> None:
        if fault := self._watchdog.fault(self._arm.age, time.monotonic()):
            self._halt(fault)
        self._fault = fault

    def _halt(self, reason: str) -> None:
        """An empty request cancels every goal. The gripper is left as it is."""
        self._send(CancelGoal.Request())
        self._halted_goal = self._goal
        self._halts.publish(String(data=reason))
        if reason != self._fault:
            self.get_logger().warning(f"Halting: {reason}.")

    def _send(self, cancel: Any) -> None:
        self._cancel.remove_pending_request(self._cancel.call_async(cancel))


def main() -> None:
    run(GuardNode)
