"""The tracker's objects as solids in the arm's frame, and the memory of those that are hidden."""

import math
import time
from collections import deque
from collections.abc import Callable, Collection
from typing import NamedTuple

import numpy as np

from arm_motion.calibration import Calibration
from arm_motion.robot import Robot
from arm_motion.scene import solid_at
from grounding_base.errors import MotionError
from qtc_perception.declarations import UNDECLARED, Declaration
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.rotations import angles_between, continuous, matrices
from qtc_perception.solids import Scene, Solid

# Seconds of poses whose median is taken, against jitter. An object unseen for as long is hidden.
WINDOW = 0.5
# Seconds of poses that show a sudden change. Three are taken at least, so that one may be wrong.
GLANCE = 0.09
# Seconds before a command for which an object that is now hidden is taken to be still there.
MEMORY = 60.0
# Seconds by which a live pose's stamp may differ from the wall clock.
LIVE = 1.0
# Poses of each object that are kept.
KEPT = 256


class Sighting(NamedTuple):
    time: float  # when it arrived
    pose: Pose
    frame: str
    dimension: int


def difference(first: Solid, second: Solid) -> tuple[float, float]:
    """Metres and radians between two poses of one object. A round one's heading means nothing."""
    if first.shape.round:
        axes = matrices(np.array([first.orientation, second.orientation]))[:, :, 2]
        angle = math.acos(np.clip(axes[0] @ axes[1], -1, 1))
    else:
        angle = float(angles_between(first.orientation, second.orientation))
    return math.dist(first.position, second.position), angle


def _displaces(first: Solid, second: Solid) -> bool:
    """Whether two solids overlap too far for both to be there."""
    small, large = sorted((first, second), key=lambda solid: solid.radius)
    if large.shape.open and small.radius < 0.95 * large.radius:
        return False
    apart = math.dist(first.position, second.position)
    return bool(apart < 0.3 * (first.size.min() + second.size.min()))


class Sight:
    """One thread may `see` while another asks. Times are seconds on `clock`.

    With `live_only`, poses from a bag or a simulated clock are refused.
    """

    def __init__(
        self,
        robot: Robot,
        calibration: Calibration | None = None,
        *,
        live_only: bool = False,
        clock: Callable[[], float] = time.monotonic,
    ) -> None:
        self._robot, self._calibration, self._live_only = robot, calibration, live_only
        self.clock = clock
        self.tracker = calibration.pose if calibration else None  # its frame, in the base
        self.heard = -math.inf  # when the tracker last reported
        self._sightings: dict[str, deque[Sighting]] = {}
        self._declared: dict[str, Declaration] = {}
        self._late: dict[str, tuple[float, float]] = {}  # when a late pose came, and its lag

    def see(self, snapshot: Snapshot, frame: str, dimension: int = 3) -> None:
        now, lag = self.clock(), time.time() - snapshot.time
        if self._live_only and abs(lag) > LIVE:
            self._late = self._late | dict.fromkeys(snapshot.poses, (now, lag))
            return
        self.heard = now
        for name, pose in snapshot.poses.items():
            self._declared[name] = snapshot.declared.get(name, UNDECLARED)
            sighting = Sighting(now, pose, frame, dimension)
            if name in self._sightings:
                self._sightings[name].append(sighting)
            else:
                self._sightings[name] = deque([sighting], KEPT)

    def last_seen(self, name: str) -> float:
        return self._sightings[name][-1].time if name in self._sightings else -math.inf

    def sees(self, name: str) -> bool:
        return self.clock() - self.last_seen(name) <= WINDOW

    def names(self, since: float) -> list[str]:
        """Of all that was seen after that time, hands too."""
        # A backlog is followed by live poses. An object with none must not drop out of the scene.
        for name, (when, lag) in self._late.items():
            if self.clock() - when <= WINDOW and not self.sees(name):
                raise MotionError(
                    f"the poses are {lag:.0f} s off my clock, so they may be a replay; "
                    "I move only on live ones"
                )
        return [name for name in list(self._sightings) if self.last_seen(name) >= since]

    def is_hand(self, name: str, hands: Collection[str]) -> bool:
        """`hands` are those that lessons have shown to be. A declared role overrules them."""
        role = self._declared[name].role
        return role == "agent" or (role is None and name in hands)

    def scene(self, since: float, hands: Collection[str] = ()) -> Scene:
        """Each object but the hands that was seen after that time, where it was seen last,
        unless another is now seen in its place."""
        scene = {n: self.solid(n) for n in self.names(since) if not self.is_hand(n, hands)}
        seen = [solid for name, solid in scene.items() if self.sees(name)]
        return {
            name: solid
            for name, solid in scene.items()
            if self.sees(name) or not any(_displaces(other, solid) for other in seen)
        }

    def latest(self, name: str) -> Solid:
        return self._solid(name, self._sightings[name][-1])

    def solid(self, name: str, seconds: float = WINDOW) -> Solid:
        """The median of its last `seconds` in sight."""
        sightings = list(self._sightings[name])
        last = sightings[-1]
        poses = [
            one.pose
            for back, one in enumerate(reversed(sightings))
            if last.time - one.time <= (seconds if back >= 3 else WINDOW)
            and one.frame == last.frame
        ]
        rows = np.array([(*pose.position, *pose.orientation) for pose in poses])
        rows[:, 3:] = continuous(rows[:, 3:])
        middle = np.median(rows, axis=0)
        pose = Pose(middle[:3].tolist(), (middle[3:] / math.hypot(*middle[3:])).tolist())
        return self._solid(name, last._replace(pose=pose))

    def _solid(self, name: str, sighting: Sighting) -> Solid:
        _, pose, frame, dimension = sighting
        if frame != self._robot.base:
            if self._calibration is None or self._calibration.frame != frame:
                raise MotionError(f"nothing ties the frame {frame} to my base; calibrate me first")
            pose = self._calibration.in_base(pose)
        solid = solid_at(pose, name, self._robot, self._declared[name].body)
        if dimension == 2:
            solid.position[2] = self._robot.table + solid.half_height
        return solid
