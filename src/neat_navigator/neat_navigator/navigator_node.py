"""Follows typed or spoken commands with a differential base: `objects` in, `cmd_vel` out."""

import json
import math
import time
from pathlib import Path
from typing import Any

from geometry_msgs.msg import Twist, TwistStamped
from grounding_msgs.msg import TrackedObjects
from std_msgs.msg import String
from std_srvs.srv import Trigger

from grounding_base.errors import GroundingError
from grounding_base.node import LATCHED, Shell, run
from grounding_base.text import plain
from neat_navigator.agent import CHAMPION, Agent
from neat_navigator.errors import CommandError
from neat_navigator.language import GRAMMAR
from neat_navigator.pilot import Pilot
from qtc_perception.conversions import snapshot_from

# Seconds between velocity messages, well within the timeout of common base controllers.
REPEAT = 0.05
# Seconds of zero velocity after a run. Then the topic is left to others, such as a joystick.
BRAKING = 0.5


class NavigatorNode(Shell):
    def __init__(self) -> None:
        super().__init__("navigator")
        file = self.setting("agent", "", "The agent's file; the shipped champion if empty.")
        self._base = self.setting("base", "base_link", "The base's id among the tracked objects.")
        radius = self._positive("radius", 2.0, "The arena's, in metres. A tenth of it is reach.")
        speed = self._positive("speed", 0.2, "The top speed in m/s.")
        turn_rate = self._positive("turn_rate", 1.2, "The top yaw rate in rad/s.")
        self._stale = self._positive(
            "stale", 0.5, "The age in seconds of a pose that stops the base."
        )
        self._stamped = self.setting("stamped", True, "Publish TwistStamped; if false, Twist.")
        self._word = self.stop_word()
        agent = Agent.load(Path(file).expanduser() if file else CHAMPION)
        self._pilot = Pilot(agent, self._base, radius, speed, turn_rate, self._stale)
        self._velocity, self._braking_until = (0.0, 0.0), 0.0

        self._cmd_vel = self.create_publisher(
            TwistStamped if self._stamped else Twist, "cmd_vel", 10
        )
        self._answers = self.create_publisher(String, "answer", 10)
        self._grammar = self.create_publisher(String, "grammar", LATCHED)
        self._grammar.publish(String(data=json.dumps(GRAMMAR)))
        self.create_subscription(TrackedObjects, "objects", self._on_objects, 20)
        self.create_subscription(String, "command", self._on_command, 10)
        self.create_service(Trigger, "~/stop", self._on_stop)
        self._heard = time.monotonic()
        self.create_timer(self._pilot.period, self._step)
        self.every(REPEAT, self._watch)

    def _positive(self, name: str, default: float, description: str) -> float:
        if not 0 < (value := self.setting(name, default, description)) < math.inf:
            raise GroundingError(f"the parameter {name} is {value}; give more than 0")
        return value

    def _on_objects(self, message: TrackedObjects) -> None:
        self._pilot.see(snapshot_from(message))
        self._heard = time.monotonic()

    def _on_command(self, message: String) -> None:
        """Whatever is said during a run halts it: "wait!" must not be met with driving on."""
        lead = "I have stopped. " * self._pilot.driving
        if self._pilot.driving:
            self._halt()
        if self._word.is_in(message.data):
            self._say("I have stopped.")
            return
        try:
            self._say(self._pilot.command(message.data, self.now()))
        except CommandError as error:
            self._say(f"{lead}{error}.")

    def _on_stop(self, _: Any, response: Any) -> Any:
        self._halt("I have stopped.")
        response.success = True
        return response

    def _step(self) -> None:
        if self._pilot.driving:
            forward, yaw, answer = self._pilot.step(self.now())
            if answer:
                self._halt(answer)
            else:
                self._velocity = forward, yaw
                self._publish()

    def _watch(self) -> None:
        """On the wall clock, since poses never look stale if /clock has stopped with them."""
        if answer := self._pilot.check(self.now()):
            self._halt(answer)
        elif self._pilot.driving and time.monotonic() - self._heard > self._stale:
            self._halt("I have stopped. The poses are stale; check the tracker.")
        elif self._pilot.driving or time.monotonic() < self._braking_until:
            self._publish()

    def _halt(self, answer: str | None = None) -> None:
        self._pilot.halt()
        self._velocity, self._braking_until = (0.0, 0.0), time.monotonic() + BRAKING
        self._publish()
        if answer:
            self._say(answer)

    def _publish(self) -> None:
        message = TwistStamped()
        message.header.stamp, message.header.frame_id = self.get_clock().now().to_msg(), self._base
        message.twist.linear.x, message.twist.angular.z = self._velocity
        self._cmd_vel.publish(message if self._stamped else message.twist)

    def _say(self, text: str) -> None:
        self.get_logger().info(plain(text))
        self._answers.publish(String(data=text))

    def close(self) -> None:
        if self._pilot.driving:
            self._halt("I have stopped: I am shutting down.")
            time.sleep(REPEAT)  # for the message to leave


def main() -> None:
    run(NavigatorNode)
