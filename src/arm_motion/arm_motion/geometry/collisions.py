"""Checks the arm, the gripper and its load against a scene, the workspace and the arm itself."""

from collections.abc import Mapping
from copy import copy
from functools import lru_cache
from typing import NamedTuple, Self

import numpy as np

from arm_motion.geometry.convex import Hulls, first_contact, gaps
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import pose_of, transformed
from arm_motion.geometry.shapes import Form, form_of, hulls, pieces, shrunk
from arm_motion.robot import Box, Robot
from grounding_base.errors import MotionError
from qtc_perception.motions import Mask
from qtc_perception.rotations import UNTURNED
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats

# Radians of any joint between two checked poses.
RESOLUTION = 0.02
# Metres by which a load may seem to sink into what it rests on.
RESTING = 0.004
# Metres that the arm and the palm keep from objects. The fingers lie along the load, and have less
# room, as has the palm at the table, at a vessel and at what it grasps.
BERTH, FINGER_BERTH, CLOSE_BERTH = 0.01, 0.002, 0.004
TOUCH = 1e-4
TABLE, OBSTACLE = "the table", "an obstacle"


class Load(NamedTuple):
    name: str
    solid: Solid
    pose: Floats  # (4, 4) in the tool's frame


class CollisionError(MotionError):
    def __init__(self, message: str, sample: int = 0, other: str | None = None) -> None:
        super().__init__(message)
        self.sample, self.other = sample, other


class Obstacles:
    """The table, the robot file's obstacles, and a scene's objects. One may be `pushed`."""

    def __init__(self, robot: Robot, scene: Scene, pushed: str | None = None) -> None:
        table = Box((-2.0, -2.0, robot.table - 1), (2.0, 2.0, robot.table))
        fixed = [
            Solid(np.add(box.low, box.high) / 2, UNTURNED, np.subtract(box.high, box.low))
            for box in (table, *robot.obstacles)
        ]
        solids = [*fixed, *scene.values()]
        self.names = [TABLE, *[OBSTACLE] * len(robot.obstacles), *scene]
        self.index = {name: len(fixed) + i for i, name in enumerate(scene)}
        self.pushed = [] if pushed is None else [self.index[pushed]]
        self.vessels = np.array([solid.shape.open for solid in solids])
        self.hulls = Hulls.joined([hulls(form_of(solid)) for solid in solids])
        self.poses = np.array([[pose_of(solid) for solid in solids]])

    def moved(self, poses: Mapping[str, Floats]) -> Self:
        """With some objects at other poses: each (4, 4), or (n, 4, 4) for a path's n samples."""
        other = copy(self)
        samples = max((np.size(pose) // 16 for pose in poses.values()), default=1)
        other.poses = np.repeat(self.poses, samples, axis=0)
        for name, pose in poses.items():
            other.poses[:, self.index[name]] = pose
        return other


class Collisions:
    """For one position of the `fingers`. `near` is the object that they are to grasp or let go.

    `margins`, (the links' bodies and the load, obstacles), are the metres to keep. 0 is no check.
    """

    def __init__(
        self,
        links: Links,
        obstacles: Obstacles,
        fingers: float,
        load: Load | None = None,
        near: str | None = None,
    ) -> None:
        self.links, self.obstacles, self._load = links, obstacles, load
        carried = (form_of(load.solid), load.pose.tobytes()) if load else None
        self.hulls = _moving(links, fingers, carried)
        self.margins = margins = np.full((links.fingers + 2, len(obstacles.names)), BERTH)
        margins[:2] = 0  # they stay where they are, whatever stands beside them
        margins[2 : links.palm + 1, 0] = CLOSE_BERTH
        margins[2, 0], margins[links.palm, obstacles.vessels] = TOUCH, CLOSE_BERTH
        margins[-2], margins[-1] = FINGER_BERTH, TOUCH * bool(load)
        margins[-2, obstacles.pushed], margins[links.palm, obstacles.pushed] = TOUCH, CLOSE_BERTH
        close = [0] if near is None else [0, obstacles.index[near]]
        margins[links.palm, close] = FINGER_BERTH if links.fixed_jaw else CLOSE_BERTH
        if load and load.name in obstacles.index:
            margins[:, obstacles.index[load.name]] = 0
        self._own = np.pad(links.may_meet, (0, 1)) * TOUCH
        self._own[: links.palm - 2, -1] = TOUCH

    def keeping(self, margins: Floats) -> Self:
        other = copy(self)
        other.margins = margins
        return other

    def gaps(self, path: Floats, within: Floats) -> Floats:
        """(n, *margins.shape) at joint positions (n, J). Infinite unless under `within`."""
        frames, obstacles = self.links.kinematics.frames(path), self.obstacles
        return gaps(self.hulls, frames, obstacles.hulls, obstacles.poses, within)

    def blocked(self, tools: Floats) -> Mask:
        """(n,): at which poses of the tool, (n, 4, 4), the gripper or the load has no room."""
        found = gaps(*self._gripper_at(tools), 1)
        return np.asarray(np.isfinite(found).any(axis=(1, 2)) | self._outside(tools))

    def gripper_fault(self, tools: Floats) -> CollisionError | None:
        """The first cause of `blocked`."""
        return self._fault(tools, first_contact(*self._gripper_at(tools)))

    def fault(self, path: Floats) -> CollisionError | None:
        """What is wrong at the joint positions, (n, J). What lies between them is not checked."""
        if fault := self.object_fault(path):
            return fault
        sparse = self.links.kinematics.frames(path[::-2])  # links are thick
        if hit := first_contact(self.hulls, sparse, self.hulls, sparse, self._own):
            return CollisionError("I would hit myself", len(path) - 1 - 2 * hit[0])
        return None

    def object_fault(self, path: Floats) -> CollisionError | None:
        """As `fault`, without the arm against itself."""
        frames, obstacles = self.links.kinematics.frames(path), self.obstacles
        hit = first_contact(self.hulls, frames, obstacles.hulls, obstacles.poses, self.margins)
        return self._fault(frames[:, -1], hit)

    def check(self, path: Floats) -> None:
        """Raises unless the arm can go straight through the joint positions, (n, J)."""
        if fault := self.fault(spaced(path)):
            raise fault

    def _gripper_at(self, tools: Floats) -> tuple[Hulls, Floats, Hulls, Floats, Floats]:
        margins = self.margins.copy()
        margins[: self.links.palm] = 0
        return self.hulls, tools[:, None], self.obstacles.hulls, self.obstacles.poses, margins

    def _outside(self, tools: Floats) -> Mask:
        box, points = self.links.robot.workspace, tools[:, :3, 3]
        return np.asarray(((points < box.low) | (points > box.high)).any(axis=1))

    def _fault(self, tools: Floats, hit: tuple[int, int, int] | None) -> CollisionError | None:
        if hit:
            sample, body, other = hit[0], hit[1], self.obstacles.names[hit[2]]
            who = self._load.name if self._load and body > self.links.fingers else "I"
            return CollisionError(f"{who} would hit {other}", sample, other)
        if (outside := self._outside(tools)).any():
            place = ", ".join(f"{x:.2f}" for x in tools[outside.argmax(), :3, 3])
            return CollisionError(f"({place}) is outside my workspace", int(outside.argmax()))
        return None


def spaced(path: Floats) -> Floats:
    """The joint positions, (n, J), with more between them, at most `RESOLUTION` apart."""
    steps = np.ceil(abs(np.diff(path, axis=0)).max(axis=1, initial=0) / RESOLUTION).clip(1)
    reached = np.r_[0, steps.cumsum()]
    return np.column_stack([np.interp(np.arange(reached[-1] + 1), reached, j) for j in path.T])


@lru_cache(64)
def _moving(links: Links, fingers: float, load: tuple[Form, bytes] | None) -> Hulls:
    carried = []
    if load:
        pose = np.frombuffer(load[1]).reshape(4, 4)
        carried = [transformed(piece, pose) for piece in pieces(shrunk(load[0], RESTING))]
    return Hulls.joined([*links.bodies(fingers), Hulls.of(carried)])
