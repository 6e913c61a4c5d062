"""The arm's side of the interlock, in the graph."""

import math
import threading
import time
from collections.abc import Callable

from std_msgs.msg import String

from command_executive.ros_arm import PATIENCE, RosArm
from grounding_base import interlock
from grounding_base.errors import GroundingError, MotionError
from grounding_base.node import CURRENT, Shell

# Seconds after the start in which a recorder may not have been discovered yet.
DISCOVERY = 2.0
# Seconds after a motion in which the arm may still brake, or an object fall.
SETTLING = 0.5


class TakeLink:
    """A job calls `claim` before it moves the arm, and `release` follows every job."""

    def __init__(self, node: Shell, arm: RosArm) -> None:
        self._node, self._arm, self._side = node, arm, interlock.ArmSide()
        self._discovered, self._settled = time.monotonic() + DISCOVERY, math.inf
        self._lock = threading.RLock()  # or a repeat of an older claim could follow a newer one
        self._claims = node.create_publisher(String, interlock.CLAIMS, CURRENT)
        self._reports = node.create_subscription(String, interlock.REPORTS, self._on_report, 10)
        node.every(interlock.PERIOD, self._repeat)
        self._repeat()

    @property
    def objection(self) -> str:
        return self._side.objection(time.monotonic())

    def claim(self) -> None:
        """Waits until every recorder has agreed, and raises if one does not."""
        arm = self._arm
        arm.waiter.until(lambda: arm.halted or time.monotonic() > self._discovered, DISCOVERY)
        with self._lock:
            self._settled = math.inf
            self._change(self._side.ask)
        arm.waiter.until(lambda: arm.halted or not self._awaited(), PATIENCE)
        silent = self._awaited()  # first, since an answer that arrives now may be an objection
        if reason := arm.halted or self.objection:
            raise MotionError(f"I have not moved: {reason}")
        if silent:
            raise MotionError(
                f"I have not moved: {silent[0]} does not answer, so a take may be open; "
                "if that node has died, try again in 20 seconds"
            )
        self._change(self._side.move)

    def release(self) -> None:
        self._settled = self._arm.last_motion + SETTLING
        self._repeat()

    def _awaited(self) -> list[str]:
        found = self._node.get_publishers_info_by_topic(self._reports.topic_name)
        names = (f"{one.node_namespace.rstrip('/')}/{one.node_name}" for one in found)
        return self._side.awaited(names, time.monotonic())

    def _repeat(self) -> None:
        with self._lock:
            if time.monotonic() >= self._settled:
                self._side.rest(*self._arm.last_pose)
            self._claims.publish(String(data=interlock.encode(self._side.claim)))

    def _change(self, change: Callable[[], None]) -> None:
        with self._lock:
            change()
            self._repeat()

    def _on_report(self, message: String) -> None:
        try:
            report = interlock.decode(interlock.Report, message.data)
        except GroundingError as error:
            self._node.get_logger().warning(f"Ignored: {error}.", once=True)
            return
        self._side.hear(report, time.monotonic())
        if report.recording and self._side.claim.phase == "moving":  # it was discovered late
            self._arm.halt("a take is open")
        self._arm.waiter.poke()
