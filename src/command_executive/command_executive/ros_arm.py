"""An arm behind ros2_control's actions. Its calls wait, so they never run inside a callback."""

import math
import time
from collections.abc import Callable
from typing import Any

from action_msgs.msg import GoalStatus
from control_msgs.action import FollowJointTrajectory
from grounding_msgs.msg import TrackedObjects
from rclpy.action import ActionClient

from arm_motion.arm_state import ArmState
from arm_motion.controller_actions import ACTIONS, gripper_goal, trajectory_goal
from arm_motion.guard_link import UNGUARDED, GuardLink
from arm_motion.scene import Scene
from arm_motion.timing import Trajectory
from arm_motion.watchdog import SILENCE
from command_executive.sight import WINDOW, Sight
from grounding_base.errors import MotionError
from grounding_base.node import Shell
from grounding_base.worker import Waiter
from qtc_perception.conversions import snapshot_from
from qtc_perception.tracks import Floats

# Seconds for a controller to answer, and for the gripper to finish.
PATIENCE, GRIPPING = 3.0, 10.0
# Radians by which the arm may stand off a trajectory's start.
START_TOLERANCE = 0.05


class RosArm:
    """Any thread may `halt` it. It then stays halted until `halted` is cleared."""

    def __init__(self, node: Shell, state: ArmState, sight: Sight) -> None:
        self._state, self._sight, self._robot = state, sight, state.robot
        self.waiter = Waiter(node)
        self.halted: str | None = None
        self.last_motion = -math.inf  # when a goal was last under way, on the steady clock
        self.last_pose = 0, 0.0  # the newest one's timeline and stamp
        self._moving = False
        self._arm = ActionClient(node, FollowJointTrajectory, self._robot.controller)
        self._gripper = ActionClient(
            node, ACTIONS[self._robot.gripper.kind], self._robot.gripper.action
        )
        self._guard = GuardLink(node, lambda: self._moving, self.halt)
        node.create_subscription(TrackedObjects, "objects", self._on_objects, 50)

    def halt(self, reason: str) -> None:
        self.halted = self.halted or reason
        self.waiter.poke()

    def joints(self) -> Floats:
        return self._state.joints()

    def fingers(self) -> float:
        self.joints()  # a silent driver is the likelier cause, and gets its own error
        if (position := self._state.positions.get(self._robot.gripper.joint)) is None:
            raise MotionError(f"{self._robot.gripper.joint} is not among the joint states")
        return position

    def scene(self) -> Scene:
        # Just after a launch, the tracker or the driver may not have been discovered yet.
        self.waiter.until(
            lambda: self.halted or (self._sight.scene() and self._state.age <= SILENCE), PATIENCE
        )
        self.waiter.until(lambda: self.halted, WINDOW)  # so that every pose is from after this call
        return self._sight.scene()

    def follow(self, trajectory: Trajectory, progress: Callable[[float], None]) -> None:
        if abs(self.joints() - trajectory.positions[0]).max() > START_TOLERANCE:
            raise MotionError("I have halted: I am not where the plan expects me")
        goal = trajectory_goal(self._robot.joints, trajectory)

        def on_feedback(message: Any) -> None:
            # Read off the path, since a speed slider stretches time.
            gaps = abs(trajectory.positions - message.feedback.desired.positions).max(axis=1)
            reached[0] += int(gaps[reached[0] : reached[0] + 10].argmin())
            progress(trajectory.times[reached[0]])

        reached = [0]
        self._moving = True
        try:
            self._guard.beat()
            ended = self._run(self._arm, goal, math.inf, on_feedback)
        finally:
            self._moving = False
            self._guard.beat()
        if ended.status != GoalStatus.STATUS_SUCCEEDED:
            self.waiter.until(lambda: self.halted, 0.1)  # the guard's reason may be on its way
            reason = self.halted or ended.result.error_string or "the controller gave up"
            raise MotionError(f"I have halted: {reason}")

    def grip(self, position: float) -> None:
        """Controllers differ on whether a stall is a success, so only the fingers' place counts."""
        self._run(self._gripper, gripper_goal(self._robot.gripper, position), GRIPPING, None)
        self.waiter.until(lambda: False, 0.1)  # for a joint state from after the move

    def _run(self, client: Any, goal: Any, seconds: float, on_feedback: Any) -> Any:
        self.waiter.until(
            lambda: self.halted or (client.server_is_ready() and not self._fault()), PATIENCE
        )
        if fault := self._fault() or (
            not client.server_is_ready() and "a controller is not running"
        ):
            raise MotionError(f"I have halted: {fault}")
        try:
            return self._send(client, goal, seconds, on_feedback)
        finally:
            self.last_motion = time.monotonic()

    def _send(self, client: Any, goal: Any, seconds: float, on_feedback: Any) -> Any:
        sent = client.send_goal_async(goal, feedback_callback=on_feedback)
        sent.add_done_callback(self.waiter.poke)
        if not self.waiter.until(sent.done, PATIENCE):
            sent.add_done_callback(lambda late: late.result().cancel_goal_async())
            raise MotionError("I have halted: the controller does not answer")
        if not sent.result().accepted:
            raise MotionError("I have halted: the controller rejected my goal")
        ended = sent.result().get_result_async()
        ended.add_done_callback(self.waiter.poke)
        self.waiter.until(lambda: ended.done() or self._fault(), seconds)
        if not ended.done():
            if client is self._arm:  # a gripper that is cancelled may let go
                sent.result().cancel_goal_async()
            raise MotionError(f"I have halted: {self._fault() or 'the motion was cut short'}")
        return ended.result()

    def _fault(self) -> str | None:
        return self.halted or (None if self._guard.watching else UNGUARDED)

    def _on_objects(self, message: TrackedObjects) -> None:
        snapshot = snapshot_from(message)
        self.last_pose = snapshot.timeline, snapshot.time
        self._sight.see(snapshot, message.header.frame_id, message.dimension)
