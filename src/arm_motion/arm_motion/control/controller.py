"""The client of an arm's and a gripper's controllers, under the eye of the guard."""

from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from rclpy.action import ActionClient

from arm_motion.control.controller_actions import ACTIONS, gripper_goal, trajectory_goal
from arm_motion.control.guard_link import UNGUARDED, GuardLink
from arm_motion.robot import Robot
from arm_motion.timing import Trajectory
from grounding_base.node import Shell
from grounding_base.stamps import seconds_of


class Goal:
    """One goal on its way. `changed` is called when it is answered, and when it has ended."""

    def __init__(
        self, client: Any, goal: Any, changed: Callable[[], None], on_feedback: Any = None
    ) -> None:
        self.answered = self.ended = self.cancelled = False
        self.fault: str | None = None  # why it ended, unless it succeeded
        self._changed, self._handle = changed, None
        client.send_goal_async(goal, feedback_callback=on_feedback).add_done_callback(self._answer)

    def cancel(self) -> None:
        """Now, or else as soon as it is accepted."""
        self.cancelled = True
        if self._handle is not None and not self.ended:
            self._handle.cancel_goal_async()

    def _answer(self, sent: Any) -> None:
        if (handle := sent.result()).accepted:
            self._handle = handle
            if self.cancelled:
                self.cancel()
            handle.get_result_async().add_done_callback(self._end)
        else:
            self.fault, self.ended = "the controller rejected my goal", True
        self.answered = True
        self._changed()

    def _end(self, ended: Any) -> None:
        if ended.result().status != GoalStatus.STATUS_SUCCEEDED:
            reason = getattr(ended.result().result, "error_string", "")
            self.fault = reason or "the controller gave up"
        self.ended = True
        self._changed()


class Controller:
    """Nothing here waits. `halt` hears the guard's reasons, and `changed` is as for a `Goal`."""

    def __init__(
        self, node: Shell, robot: Robot, halt: Callable[[str], None], changed: Callable[[], None]
    ) -> None:
        self._robot, self._changed = robot, changed
        self.goal: Goal | None = None  # the arm's latest
        self._arm = ActionClient(node, FollowJointTrajectory, robot.controller)
        self._gripper = ActionClient(node, ACTIONS[robot.gripper.kind], robot.gripper.action)
        self.guard = GuardLink(node, lambda: self.moving, halt)

    @property
    def moving(self) -> bool:
        return self.goal is not None and not (self.goal.ended or self.goal.cancelled)

    @property
    def unready(self) -> str | None:
        """Why no goal should be sent now."""
        if not self.guard.watching:
            return UNGUARDED
        running = self._arm.server_is_ready() and self._gripper.server_is_ready()
        return None if running else "a controller is not running"

    def follow(
        self, trajectory: Trajectory, progress: Callable[[float], None] | None = None
    ) -> Goal:
        """In place of the current one. `progress` hears the seconds of it that are done."""
        reached = 0

        def on_feedback(message: Any) -> None:
            # Read off the path, since a speed slider stretches time. In a pause, time decides.
            nonlocal reached
            desired, ahead = message.feedback.desired, slice(reached, reached + 25)
            gaps = abs(trajectory.positions[ahead] - desired.positions).max(axis=1)
            late = abs(trajectory.times[ahead] - seconds_of(desired.time_from_start))
            reached += int((gaps + 1e-4 * late).argmin())
            if progress:
                progress(float(trajectory.times[reached]))

        starting, goal = not self.moving, trajectory_goal(self._robot.joints, trajectory)
        self.goal = Goal(self._arm, goal, self._on_change, on_feedback if progress else None)
        if starting:
            self.guard.beat()
        return self.goal

    def grip(self, position: float) -> Goal:
        """Controllers differ on whether a stall is a fault, so judge by the fingers' position."""
        return Goal(self._gripper, gripper_goal(self._robot.gripper, position), self._changed)

    def cancel(self) -> None:
        """Stop the arm. The gripper is left alone, since one that is cancelled may let go."""
        if self.goal:
            self.goal.cancel()
            self.guard.beat()

    def _on_change(self) -> None:
        if not self.moving:
            self.guard.beat()
        self._changed()
