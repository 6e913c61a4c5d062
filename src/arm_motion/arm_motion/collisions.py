"""Checks a whole trajectory against the table, the objects and the arm itself."""

from collections.abc import Collection, Sequence
from itertools import combinations

import numpy as np

from arm_motion.kinematics import Kinematics
from arm_motion.robot import Robot
from arm_motion.scene import Body, Scene
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

# Radians of any joint between two checked poses.
RESOLUTION = 0.025
# Metres by which a carried object may seem to sink into another that it rests on.
RESTING = 0.004
# Metres that the arm keeps from the landmark, since a load can slip in the grip. The fingers lie
# along the load, and have less room.
BERTH, FINGER_BERTH = 0.01, 0.0015
# Metres that a pushed landmark keeps from all else.
DRIFT = 0.008


class StrikeError(MotionError):
    """The arm or its load would hit the landmark. A wider path may avoid that."""


class Collisions:
    def __init__(self, bullet: Workcell, kinematics: Kinematics, robot: Robot) -> None:
        self._bullet, self._kinematics, self._robot = bullet, kinematics, robot
        self._objects: dict[str, int] = {}
        self._first_moving = bullet.joints[robot.joints[1]]
        self._finger_links = {link for link, _, _ in bullet.fingers}
        for info in bullet.info:  # parents come first
            if info[16] in self._finger_links:
                self._finger_links.add(info[0])
        kinematics.place(np.array(robot.home))
        # Neighbours overlap by design, and so do the gripper's parts.
        last = bullet.joints[robot.joints[-3]]
        self._link_pairs = [
            (a, b)
            for a, b in combinations(range(-1, len(bullet.info)), 2)
            if a < self._first_moving + 1
            and b > last
            and bullet.getCollisionShapeData(bullet.arm, a)
            and bullet.getCollisionShapeData(bullet.arm, b)
            and not bullet.getClosestPoints(bullet.arm, bullet.arm, 0.01, a, b)
        ]

    def arrange(self, scene: Scene) -> None:
        for old in self._objects.values():
            self._bullet.removeBody(old)
        self._objects = {
            name: self._bullet.box(body.size, body.centre) for name, body in scene.items()
        }
        for name, body in scene.items():
            self.put(name, body)

    def put(self, name: str, body: Body) -> None:
        self._bullet.put(self._objects[name], body.centre, body.yaw)

    def check_arm(
        self,
        path: Floats,
        fingers: float,
        moving: Collection[str] = (),
        landmark: str | None = None,
    ) -> None:
        """`path` is (n, J). Raises at the first contact. `moving` objects are checked apart."""
        bullet, box = self._bullet, self._robot.workspace
        bullet.set_fingers(fingers)
        bodies = self._fixed() | self._others(*moving, landmark)
        covered = np.r_[0, abs(np.diff(path, axis=0)).max(axis=1).cumsum()]
        places = np.linspace(0, covered[-1], int(covered[-1] / RESOLUTION) + 2)
        for step, joints in enumerate(
            np.column_stack([np.interp(places, covered, j) for j in path.T])
        ):
            tool = self._kinematics.forward(joints)[0]
            if (tool < box.low).any() or (tool > box.high).any():
                raise MotionError(
                    f"({', '.join(f'{x:.2f}' for x in tool)}) is outside my workspace"
                )
            if landmark:
                self._check_berth(landmark)
            for body, name in bodies.items():
                for contact in bullet.getClosestPoints(bullet.arm, body, 0.0):
                    if contact[3] >= self._first_moving:
                        raise MotionError(f"I would hit {name}")
            # Links are thick, so a coarser step cannot miss their meeting.
            for a, b in self._link_pairs if step % 4 == 0 else ():
                if bullet.getClosestPoints(bullet.arm, bullet.arm, 0.0, a, b):
                    raise MotionError("I would hit myself")

    def check_carried(self, name: str, poses: Sequence[Body], landmark: str | None) -> None:
        """Against all but the landmark, which may move meanwhile: see `check_landmark`."""
        bodies = self._others(name, landmark) | self._fixed()
        for pose in poses:
            self.put(name, pose)
            for body, other in bodies.items():
                if self._distance(name, body) < -RESTING:
                    raise MotionError(f"{name} would hit {other}")

    def holding(self, name: str, joints: Floats) -> float:
        """The gripper's position when it has closed on an object where that stands."""
        bullet, gripper = self._bullet, self._robot.gripper
        self._kinematics.place(joints)
        free, blocked = gripper.open, gripper.closed
        for _ in range(7):
            bullet.set_fingers(middle := (free + blocked) / 2)
            if bullet.getClosestPoints(bullet.arm, self._objects[name], 0.0):
                blocked = middle
            else:
                free = middle
        return free

    def check_landmark(
        self,
        name: str,
        poses: Sequence[Body],
        thing: str,
        carried: Sequence[Body],
        path: Floats,
        fingers: float,
    ) -> None:
        """At each of its `poses`, against `thing` as it is `carried` and the arm along `path`."""
        self._bullet.set_fingers(fingers)
        for pose, load, joints in zip(poses, carried, path, strict=True):
            self.put(name, pose)
            self.put(thing, load)
            self._kinematics.place(joints)
            self._check_berth(name)
            if self._distance(thing, self._objects[name]) < -RESTING:
                raise StrikeError(f"{thing} would hit {name}")

    def check_pushed(self, name: str, poses: Sequence[Body], pusher: str) -> None:
        """From where it stands, it must near nothing else, and stay within the workspace."""
        box, bodies = self._robot.workspace, self._others(name, pusher) | self._fixed()
        del bodies[self._bullet.table]
        limits = {b: min(self._distance(name, b, 2 * DRIFT) - 1e-3, DRIFT) for b in bodies}
        for pose in poses:
            if (pose.centre[:2] < box.low[:2]).any() or (pose.centre[:2] > box.high[:2]).any():
                raise MotionError(f"I would push {name} out of my workspace")
            self.put(name, pose)
            for body, other in bodies.items():
                if self._distance(name, body, DRIFT) < limits[body]:
                    raise MotionError(f"I would push {name} into {other}")

    def _check_berth(self, landmark: str) -> None:
        bullet = self._bullet
        for contact in bullet.getClosestPoints(bullet.arm, self._objects[landmark], BERTH):
            if contact[3] < self._first_moving:
                raise MotionError(f"{landmark} would touch my base")
            if contact[3] not in self._finger_links or contact[8] < FINGER_BERTH:
                raise StrikeError(f"my gripper or arm would hit {landmark}")

    def _distance(self, name: str, body: int, most: float = 0.0) -> float:
        """Metres between an object and a body, up to `most`. Negative if they overlap."""
        contacts = self._bullet.getClosestPoints(self._objects[name], body, most)
        return float(min((contact[8] for contact in contacts), default=most))

    def _others(self, *names: str | None) -> dict[int, str]:
        return {body: name for name, body in self._objects.items() if name not in names}

    def _fixed(self) -> dict[int, str]:
        return {self._bullet.table: "the table"} | dict.fromkeys(
            self._bullet.obstacles, "an obstacle"
        )
