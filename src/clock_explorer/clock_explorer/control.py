"""Whether the agent has the arm: from a call to start, through the approach, until a halt."""

import time

from arm_motion.control.controller import Controller
from arm_motion.control.guard_link import UNGUARDED
from arm_motion.control.watchdog import SILENCE
from arm_motion.robot import Robot
from arm_motion.timing import Trajectory
from grounding_base.errors import MotionError
from grounding_base.node import Shell


class Control:
    """Once `halted`, it sends nothing until the next `begin`."""

    def __init__(self, node: Shell, robot: Robot) -> None:
        self._closed = robot.gripper.closed
        self.halted: str | None = "Waiting for a call to clock_arm/start."
        self.arrived = False
        self._controller = controller = Controller(node, robot, self.halt, self._on_change)
        self.follow = controller.follow
        node.every(
            SILENCE / 10, lambda: None if controller.guard.watching else self.halt(UNGUARDED)
        )

    def check_idle(self) -> None:
        if not self.halted:
            raise MotionError("I am already under way")
        if reason := self._controller.unready:
            raise MotionError(reason)

    def begin(self, approach: Trajectory) -> None:
        """Close the gripper and follow `approach`. Then it has `arrived`."""
        self.halted = None
        self._controller.guard.heard = time.monotonic()  # it was deaf while planning
        self._controller.grip(self._closed)
        self.follow(approach)

    def halt(self, reason: str) -> None:
        if not self.halted:
            self.halted, self.arrived = f"Halted: {reason}. Call clock_arm/start to go on.", False
            self._controller.cancel()

    def _on_change(self) -> None:
        if (goal := self._controller.goal) and goal.ended:  # an older one was merely replaced
            if goal.fault:
                self.halt(goal.fault)
            self.arrived = not self.halted
