"""A recorder's side of the interlock, in the graph."""

import time
from collections.abc import Callable
from functools import partial
from operator import call
from typing import Protocol

from std_msgs.msg import Bool, String

from grounding_base import interlock
from grounding_base.errors import GroundingError, RecordingError
from grounding_base.node import CURRENT, Shell


class Recorder(Protocol):
    @property
    def arm(self) -> interlock.TakeSide: ...
    @property
    def recording(self) -> bool: ...
    @property
    def objection(self) -> str: ...


class ArmLink:
    """`interrupt` is called when the arm moves without leave.

    Where `takes` belong to another thread than the node's, `hand_over` runs a call on that thread.
    """

    def __init__(
        self,
        node: Shell,
        takes: Recorder,
        interrupt: Callable[[], object],
        hand_over: Callable[..., object] = call,
    ) -> None:
        self._node, self._takes, self._interrupt = node, takes, interrupt
        self._name = node.get_fully_qualified_name()
        self._told: interlock.Report | None = None
        self._reports = node.create_publisher(String, interlock.REPORTS, 10)
        self._claims = node.create_subscription(
            String, interlock.CLAIMS, lambda claim: hand_over(self._on_claim, claim), CURRENT
        )
        # Other nodes that drive the arm, such as the clock's, tell only the guard.
        node.create_subscription(
            Bool, "executive/moving", lambda beat: hand_over(self._on_heartbeat, beat), 1
        )
        node.every(interlock.PERIOD, lambda: hand_over(partial(self.report, again=True)))

    def check_heard(self) -> None:
        if self._takes.arm.claim is None and self._node.count_publishers(self._claims.topic_name):
            raise RecordingError("the arm has not yet said whether it is moving; start again")

    def report(self, *, again: bool = False) -> None:
        """Call this after whatever may have opened or closed a take."""
        takes = self._takes
        report = takes.arm.report(self._name, takes.objection, recording=takes.recording)
        if again or report != self._told:
            self._told = report
            self._reports.publish(String(data=interlock.encode(report)))

    def _on_claim(self, message: String) -> None:
        try:
            claim = interlock.decode(interlock.Claim, message.data)
        except GroundingError as error:
            self._node.get_logger().warning(f"Ignored: {error}.", once=True)
            return
        if self._takes.arm.hear(claim, time.monotonic(), objecting=bool(self._takes.objection)):
            self._interrupt()
        self.report()

    def _on_heartbeat(self, moving: Bool) -> None:
        if moving.data and self._takes.arm.hear_motion(time.monotonic()):
            self._interrupt()
