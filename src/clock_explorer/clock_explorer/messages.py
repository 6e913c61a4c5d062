"""The standard messages that the clock's nodes share, and the parameters that they all take."""

import array
import math
from dataclasses import asdict

import numpy as np
from geometry_msgs.msg import AccelStamped
from sensor_msgs.msg import JointState, LaserScan
from std_msgs.msg import Header

from clock_explorer.geometry import Singles, scan
from clock_explorer.toy import HANDS, PERIOD, RAYS, Pair, State, Toy
from grounding_base.conversions import time_message
from grounding_base.errors import GroundingError
from grounding_base.node import Shell

SCAN, JOINTS, ACCELERATION = "clock/scan", "clock/joint_states", "clock/acceleration"
NAMES = *HANDS, "fingertip_x", "fingertip_y"
# Seconds past which a scan is not acted on. A command has its scan's stamp, and expires with it.
STALE = 2 * PERIOD
SHAPES = {
    "side": "Metres along the square that the fingertip may move in.",
    "long_length": "Metres from the pivot to the long hand's tip.",
    "short_length": "Metres from the pivot to the short hand's tip.",
    "hand_width": "Metres across a hand.",
    "tip_radius": "The fingertip's radius in metres.",
    "speed": "The fingertip's top speed in metres a second.",
}


def toy_of(node: Shell) -> Toy:
    defaults = asdict(Toy())
    return Toy(**{name: node.setting(name, defaults[name], text) for name, text in SHAPES.items()})


def pivot_of(node: Shell) -> Pair:
    x = node.setting("pivot_x", 0.48, "Metres of the clock's pivot ahead of the arm's base.")
    y = node.setting("pivot_y", 0.0, "Metres of the clock's pivot to the left of the arm's base.")
    if not math.isfinite(x + y):
        raise GroundingError(f"the pivot is at ({x}, {y}); give numbers")
    return x, y


class Senses:
    """Publishes a state as a JointState and a LaserScan with one stamp."""

    def __init__(self, node: Shell, toy: Toy) -> None:
        self._toy = toy
        self._joints = node.create_publisher(JointState, JOINTS, 10)
        self._scans = node.create_publisher(LaserScan, SCAN, 10)
        self._scan = LaserScan(
            header=Header(frame_id="fingertip"),
            angle_max=math.tau * (RAYS - 1) / RAYS,
            angle_increment=math.tau / RAYS,
            range_max=toy.side * math.sqrt(2),
        )
        self._state = JointState(header=Header(frame_id="clock"), name=NAMES)
        self._last: tuple[float, Pair] = math.inf, (0.0, 0.0)
        scan(toy, State(*[(0.0, 0.0)] * 3))  # compiles now, not on the first state

    def publish(self, seconds: float, state: State) -> None:
        then, hands = self._last
        elapsed = seconds - then if 0 < seconds - then < 2 * PERIOD else math.inf
        turning = [(now - was) / elapsed for now, was in zip(state.hands, hands, strict=True)]
        self._last = seconds, state.hands
        self._scan.header.stamp = self._state.header.stamp = time_message(seconds)
        self._scan.ranges = array.array("f", scan(self._toy, state).tobytes())
        self._state.position = array.array("d", (*state.hands, *state.position))
        self._state.velocity = array.array("d", (*turning, *state.velocity))
        self._joints.publish(self._state)
        self._scans.publish(self._scan)


def ranges_from(message: LaserScan) -> Singles:
    """Raises a ValueError that says what is wrong with it."""
    ranges = np.array(message.ranges, np.float32)
    layout = message.angle_min, message.angle_increment - math.tau / RAYS
    if len(ranges) != RAYS or not all(abs(angle) < 0.01 for angle in layout):
        raise ValueError(f"A scan needs {RAYS} rays, 36° apart and anticlockwise from +x.")
    ranges[ranges == -np.inf] = 0  # too close to measure (REP 117)
    if not (np.isfinite(ranges) & (ranges >= 0)).all():
        raise ValueError("A scan has a ray with no distance; each must end at the boundary.")
    return ranges


def state_from(message: JointState) -> State:
    """Joints are matched by name. Raises a ValueError that says what is missing."""
    at = dict(zip(message.name, message.position, strict=False))
    speed = dict(zip(message.name, message.velocity, strict=False))
    v = [at.get(name, math.nan) for name in NAMES] + [speed.get(n, math.nan) for n in NAMES[2:]]
    if not all(map(math.isfinite, v)):
        raise ValueError(f"{JOINTS} needs {', '.join(NAMES)}, the last two with velocities.")
    return State((v[0], v[1]), (v[2], v[3]), (v[4], v[5]))


def acceleration_message(seconds: float, acceleration: Pair) -> AccelStamped:
    message = AccelStamped(header=Header(stamp=time_message(seconds), frame_id="clock"))
    message.accel.linear.x, message.accel.linear.y = map(float, acceleration)
    return message


def acceleration_from(message: AccelStamped) -> Pair | None:
    """None if it is no number."""
    x, y = message.accel.linear.x, message.accel.linear.y
    return (x, y) if math.isfinite(math.hypot(x, y)) else None
