"""An arm behind ros2_control's actions. Its calls wait, so they never run inside a callback."""

import math
import time
from collections.abc import Callable

from grounding_msgs.msg import TrackedObjects

from arm_motion.control.arm_state import ArmState
from arm_motion.control.controller import Controller, Goal
from arm_motion.control.guard_link import UNGUARDED
from arm_motion.control.watchdog import SILENCE
from arm_motion.timing import Trajectory
from command_executive.sight import Sight
from grounding_base.errors import MotionError
from grounding_base.node import Shell
from grounding_base.worker import Waiter
from qtc_perception.conversions import snapshot_from
from qtc_perception.tracks import Floats

# Seconds for a controller to answer, and for the gripper to finish.
PATIENCE, GRIPPING = 3.0, 10.0
# Seconds between two looks at the scene.
PERIOD = 0.015
# Radians by which the arm may stand off a trajectory's start.
START_TOLERANCE = 0.05


class RosArm:
    """Any thread may `halt` it. It then stays halted until `halted` is cleared."""

    def __init__(self, node: Shell, state: ArmState, sight: Sight) -> None:
        self._node, self._state, self._robot = node, state, state.robot
        self.sight, self.waiter = sight, Waiter(node)
        self.halted: str | None = None
        self.gripping: float | None = None
        self.last_motion = -math.inf  # when a goal was last under way, on the steady clock
        self.last_pose = 0, 0.0  # the newest one's timeline and stamp
        self._controller = Controller(node, self._robot, self.halt, self.waiter.poke)
        node.create_subscription(TrackedObjects, "objects", self._on_objects, 50)

    def halt(self, reason: str) -> None:
        self.halted = self.halted or reason
        self.waiter.poke()

    def joints(self) -> Floats:
        if not self._controller.moving:  # just after a launch, the driver may be undiscovered
            self.waiter.until(lambda: self.halted or self._state.age <= SILENCE, PATIENCE)
        if self._state.age > SILENCE:
            self.waiter.until(lambda: self.halted, 0.1)  # the guard's reason may be on its way
            self._check_going()
        return self._state.joints()

    def fingers(self) -> float:
        self.joints()  # a silent driver is the likelier cause, and gets its own error
        if (position := self._state.positions.get(self._robot.gripper.joint)) is None:
            raise MotionError(f"{self._robot.gripper.joint} is not among the joint states")
        return position

    def wait(self) -> None:
        self.waiter.until(lambda: self.halted, PERIOD)
        self._check_going()

    def follow(self, trajectory: Trajectory, watch: Callable[[float], None]) -> None:
        self._check_ready()
        if abs(self.joints() - trajectory.positions[0]).max() > START_TOLERANCE:
            raise MotionError("I have halted: I am not where the plan expects me")
        reached = [0.0]
        goal = self._controller.follow(trajectory, reached.append)
        try:
            self._await(goal, math.inf, lambda: watch(reached[-1]))
        finally:
            if not goal.ended:
                self._controller.cancel()
                self.waiter.until(lambda: goal.ended or self.halted, PATIENCE)
        if goal.fault:
            self.waiter.until(lambda: self.halted, 0.1)  # the guard's reason may be on its way
            raise MotionError(f"I have halted: {self.halted or goal.fault}")

    def grip(self, position: float, watch: Callable[[], None] = lambda: None) -> None:
        """Controllers differ on whether a stall is a success, so only the fingers' place counts."""
        self._check_ready()
        self.gripping = position
        self._await(self._controller.grip(position), GRIPPING, watch)
        self.waiter.until(lambda: False, 0.1)  # for a joint state from after the move

    def _await(self, goal: Goal, seconds: float, watch: Callable[[], None]) -> None:
        start = time.monotonic()
        try:
            while not self.waiter.until(lambda: goal.ended, PERIOD):
                self._check_going()
                if not self._controller.guard.watching:
                    raise MotionError(f"I have halted: {UNGUARDED}")
                if time.monotonic() - start > (seconds if goal.answered else PATIENCE):
                    raise MotionError("I have halted: the controller does not answer")
                watch()
        finally:
            self.last_motion = time.monotonic()

    def _check_ready(self) -> None:
        self.waiter.until(lambda: self.halted or not self._controller.unready, PATIENCE)
        self._check_going()
        if fault := self._controller.unready:
            raise MotionError(f"I have halted: {fault}")

    def _check_going(self) -> None:
        if self.halted or self._node.finished:
            raise MotionError(f"I have halted: {self.halted or 'I am shutting down'}")

    def _on_objects(self, message: TrackedObjects) -> None:
        snapshot = snapshot_from(message)
        self.last_pose = snapshot.timeline, snapshot.time
        self.sight.see(snapshot, message.header.frame_id, message.dimension)
