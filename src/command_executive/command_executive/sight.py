"""The tracker's objects in the arm's frame, as long as they are fresh and can be trusted."""

import time
from collections import defaultdict, deque
from collections.abc import Callable

import numpy as np

from arm_motion.calibration import Calibration
from arm_motion.robot import Robot
from arm_motion.scene import Body, Scene
from grounding_base.errors import MotionError
from qtc_perception.frames import Pose, Snapshot

# Seconds of poses whose median is taken, against jitter. An object unseen for as long is hidden.
WINDOW = 0.5
# Seconds by which a live pose's stamp may differ from the wall clock.
LIVE = 1.0


class Sight:
    """With `live_only`, poses from a bag or a simulated clock are refused."""

    def __init__(self, robot: Robot, calibration: Calibration | None, *, live_only: bool) -> None:
        self._robot, self._calibration, self._live_only = robot, calibration, live_only
        self._recent: deque[tuple[float, float, str, int, Snapshot]] = deque(maxlen=5000)

    def see(self, snapshot: Snapshot, frame: str, dimension: int) -> None:
        self._recent.append(
            (time.monotonic(), time.time() - snapshot.time, frame, dimension, snapshot)
        )

    def scene(self) -> Scene:
        since = time.monotonic() - WINDOW
        sightings: dict[str, list[Body]] = defaultdict(list)
        late: dict[str, float] = {}
        for _, lag, frame, dimension, snapshot in (s for s in self._recent.copy() if s[0] > since):
            if self._live_only and abs(lag) > LIVE:
                late |= dict.fromkeys(snapshot.poses, lag)
                continue
            to_base = self._to_base(frame)
            for name, pose in snapshot.poses.items():
                body = Body.at(to_base(pose), name, self._robot)
                if dimension == 2:
                    body.centre[2] = self._robot.table + body.size[2] / 2
                sightings[name].append(body)
        # A backlog is followed by live poses. An object with none must not drop out of the scene.
        if lags := [lag for name, lag in late.items() if name not in sightings]:
            raise MotionError(
                f"the poses are {lags[0]:.0f} s off my clock, so they may be a replay; "
                "I move only on live ones"
            )
        return {
            name: bodies[-1]._replace(centre=np.median([body.centre for body in bodies], axis=0))
            for name, bodies in sightings.items()
        }

    def _to_base(self, frame: str) -> Callable[[Pose], Pose]:
        if frame == self._robot.base:
            return lambda pose: pose
        if self._calibration is None or self._calibration.frame != frame:
            raise MotionError(f"nothing ties the frame {frame} to my base; calibrate me first")
        return self._calibration.in_base
