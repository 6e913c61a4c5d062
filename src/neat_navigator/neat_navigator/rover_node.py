"""A simulated differential base among the four objects: `cmd_vel` in, /tf out."""

import cmath
import math
import time
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from tf2_msgs.msg import TFMessage

from grounding_base.node import Shell, run
from neat_navigator.world import OBJECTS
from qtc_perception.conversions import tf_message
from qtc_perception.frames import Pose

PERIOD = 0.02
TIMEOUT = 0.5  # seconds that a velocity holds, as in diff_drive_controller
ANGLES = (0.5, 2.0, 3.4, 5.2)  # of OBJECTS on the circle


class RoverNode(Shell):
    def __init__(self) -> None:
        super().__init__("rover")
        self._base = self.setting("base", "base_link", "The base's frame.")
        radius = self.setting("radius", 2.0, "Of the circle that the objects stand on, in metres.")
        stamped = self.setting("stamped", True, "Take TwistStamped; if false, Twist.")
        self._places = {o: cmath.rect(radius, a) for o, a in zip(OBJECTS, ANGLES, strict=True)}
        self._places[self._base], self._heading = 0j, 0.0
        self._twist, self._told, self._moved = Twist(), -math.inf, time.monotonic()
        self._tf = self.create_publisher(TFMessage, "/tf", 10)
        self.create_subscription(TwistStamped if stamped else Twist, "cmd_vel", self._on_twist, 10)
        self.every(PERIOD, self._step)

    def _on_twist(self, message: Any) -> None:
        self._twist, self._told = getattr(message, "twist", message), time.monotonic()

    def _step(self) -> None:
        now = time.monotonic()
        # On a busy machine it runs slow, not in leaps.
        seconds, self._moved = min(now - self._moved, 2 * PERIOD), now
        if now - self._told < TIMEOUT:
            self._heading += self._twist.angular.z * seconds
            self._places[self._base] += cmath.rect(self._twist.linear.x * seconds, self._heading)
        poses = {name: Pose((at.real, at.imag, 0)) for name, at in self._places.items()}
        turn = math.cos(self._heading / 2), 0, 0, math.sin(self._heading / 2)
        poses[self._base] = poses[self._base]._replace(orientation=turn)
        self._tf.publish(tf_message(self.get_clock().now().to_msg(), "world", poses))


def main() -> None:
    run(RoverNode)
