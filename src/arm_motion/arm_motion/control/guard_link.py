"""A commanding node's side of the guard: it sends a heartbeat, and hears of halts."""

import math
import time
from collections.abc import Callable

from std_msgs.msg import Bool, String

from arm_motion.control.watchdog import SILENCE
from grounding_base.node import Shell

UNGUARDED = "the guard node is not watching"


class GuardLink:
    """`moving` says whether a goal is under way, and `halt` is given the guard's reason."""

    def __init__(
        self, node: Shell, moving: Callable[[], bool], halt: Callable[[str], None]
    ) -> None:
        self._moving, self.heard = moving, -math.inf
        self._heartbeat = node.create_publisher(Bool, "executive/moving", 10)
        node.create_subscription(Bool, "guard/ready", self._on_ready, 1)
        node.create_subscription(String, "guard/halt", lambda message: halt(message.data), 10)
        node.every(SILENCE / 10, self.beat)

    @property
    def watching(self) -> bool:
        return time.monotonic() - self.heard < SILENCE

    def beat(self) -> None:
        self._heartbeat.publish(Bool(data=self._moving()))

    def _on_ready(self, message: Bool) -> None:
        self.heard = time.monotonic() if message.data else -math.inf
