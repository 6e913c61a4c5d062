"""Milliseconds from each cause to the simulated arm standing still, through the real graph."""

import time
from collections.abc import Callable
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import rclpy
from grounding_msgs.action import Perform
from rclpy.action import ActionClient
from sensor_msgs.msg import JointState
from std_msgs.msg import String
from std_srvs.srv import Trigger

import nodes
from grounding import Model
from grounding_base.node import start_ros
from grounding_base.stamps import seconds_of
from sim_tutor.table import demonstrate

NODES = {
    "sim": "tabletop_sim",
    "tracker": "qtc_perception",
    "guard": "arm_motion",
    "executive": "command_executive",
}
REPEATS = 3


def main(model: Path) -> None:
    Model(model).teach(demonstrate(3))
    node, states, processes = rclpy.create_node("halting"), [], {}
    node.create_subscription(JointState, "joint_states", states.append, 100)
    words, stop = (
        node.create_publisher(String, "command", 1),
        node.create_client(Trigger, "guard/stop"),
    )
    client = ActionClient(node, Perform, "perform")

    def spin(seconds: float, until: Callable[[], object] = lambda: False) -> None:
        end = time.time() + seconds
        while time.time() < end and not until():
            rclpy.spin_once(node, timeout_sec=0.005)

    def halt(cause: Callable[[object], object]) -> float:
        for name, package in NODES.items():
            if name not in processes or processes[name].poll() is not None:
                processes[name] = nodes.start(package, name, model=model, hardware=False, speed=0.5)
                spin(3)
        spin(30, lambda: len(states) > 2)
        feedback: list[object] = []
        while not feedback:
            goal = client.send_goal_async(
                Perform.Goal(sentence="put the red block on the blue block"), feedback.append
            )
            spin(5, lambda: feedback)
        spin(30, lambda: np.abs(np.subtract(states[-1].position, states[-2].position)).max() > 1e-3)
        del states[:-2]
        start = time.time()
        cause(goal.result())
        spin(4.0)
        moving = np.abs(np.diff([state.position for state in states], axis=0)).max(axis=1) > 2e-4
        first_still = states[np.flatnonzero(moving)[-1] + 2]
        return 1000 * (seconds_of(first_still.header.stamp) - start)

    causes: dict[str, Callable[[object], object]] = {
        'the word "stop", as text': lambda _: words.publish(String(data="stop")),
        "the stop service": lambda _: stop.call_async(Trigger.Request()),
        "a cancel": lambda goal: goal.cancel_goal_async(),
        "the executive is killed": lambda _: processes["executive"].kill(),
        "the guard is killed": lambda _: processes["guard"].kill(),
    }
    print("| simulated, ms to halt | median | most |\n|---|---|---|")
    try:
        for name, cause in causes.items():
            times = [halt(cause) for _ in range(REPEATS)]
            print(f"| {name} | {np.median(times):.0f} | {max(times):.0f} |", flush=True)
            processes["sim"].terminate()  # before the arm creeps all the way to the block
            processes["sim"].wait()
    finally:
        nodes.stop(list(processes.values()))


if __name__ == "__main__":
    start_ros([])
    with TemporaryDirectory() as folder:
        main(Path(folder) / "verbs.model")
