"""Checks a whole trajectory against the table, the objects and the arm itself."""

from collections.abc import Collection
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


class Collisions:
    def __init__(self, bullet: Workcell, kinematics: Kinematics, robot: Robot) -> None:
        self._bullet, self._kinematics, self._robot = bullet, kinematics, robot
        self._objects: dict[str, int] = {}
        self._first_moving = bullet.joints[robot.joints[1]]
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
        turn = self._bullet.getQuaternionFromEuler((0, 0, body.yaw))
        self._bullet.resetBasePositionAndOrientation(
            self._objects[name], body.centre.tolist(), turn
        )

    def check_arm(self, path: Floats, fingers: float, touchable: Collection[str] = ()) -> None:
        """`path` is (n, J). Raises at the first contact with anything that is not `touchable`."""
        bullet, box = self._bullet, self._robot.workspace
        bullet.set_fingers(fingers)
        bodies = self._fixed() | {
            b: name for name, b in self._objects.items() if name not in touchable
        }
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
            for body, name in bodies.items():
                for contact in bullet.getClosestPoints(bullet.arm, body, 0.0):
                    if contact[3] >= self._first_moving:
                        raise MotionError(f"I would hit {name}")
            # Links are thick, so a coarser step cannot miss their meeting.
            for a, b in self._link_pairs if step % 4 == 0 else ():
                if bullet.getClosestPoints(bullet.arm, bullet.arm, 0.0, a, b):
                    raise MotionError("I would hit myself")

    def check_carried(self, name: str, poses: list[Body], touchable: Collection[str]) -> None:
        others = {body: n for n, body in self._objects.items() if n != name and n not in touchable}
        for pose in poses:
            self.put(name, pose)
            for body, other in (others | self._fixed()).items():
                contacts = self._bullet.getClosestPoints(self._objects[name], body, 0.0)
                if any(contact[8] < -RESTING for contact in contacts):
                    raise MotionError(f"{name} would hit {other}")

    def _fixed(self) -> dict[int, str]:
        return {self._bullet.table: "the table"} | dict.fromkeys(
            self._bullet.obstacles, "an obstacle"
        )
