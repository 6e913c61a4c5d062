"""The arm's links and its gripper as convex pieces, read from the URDF."""

from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy.spatial.transform import Rotation

from arm_motion.geometry.convex import Hulls, gaps
from arm_motion.geometry.poses import posed, transformed
from arm_motion.geometry.shapes import CORNERS, corners_of
from arm_motion.kinematics import Kinematics
from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from grounding_base.errors import GroundingError
from qtc_perception.tracks import Floats

# Metres from the fingertips over which the gap between the fingers is measured.
PAD = 0.015


class Jaws(NamedTuple):
    """At one position of the gripper's joint. Metres along the tool's axes."""

    position: float
    gap: float
    middle: float  # along y
    tips: float  # along z
    breadth: float  # along x


class Links:
    """Its bodies are the base, what each joint but the last moves, the palm and the fingers.

    They are in the frames that `Kinematics.frames` gives, so the last two are in the tool's.
    """

    def __init__(self, bullet: Workcell, kinematics: Kinematics, robot: Robot) -> None:
        self._bullet, self.kinematics, self.robot = bullet, kinematics, robot
        joints = [bullet.joints[name] for name in robot.joints]
        self.palm, self.fingers = len(joints), len(joints) + 1
        for joint, position in zip(joints, robot.home, strict=True):
            bullet.resetJointState(bullet.arm, joint, position)
        frames = kinematics.frames(kinematics.home[None])
        self._from_base = np.linalg.inv(frames[0])
        bodies = {-1: 0} | {joint: body + 1 for body, joint in enumerate(sorted(joints))}
        bodies |= {joint: self.fingers for joint, _, _ in bullet.fingers}
        for info in bullet.info:  # parents come first
            bodies.setdefault(info[0], bodies[info[16]])
        self._shapes = [
            (body, link, points) for link, body in bodies.items() for points in self._read(link)
        ]
        self._rigid = [Hulls.of(self._pieces(body)) for body in range(self.fingers)]
        self.bodies = lru_cache(256)(self._bodies)
        positions = np.linspace(robot.gripper.closed, robot.gripper.open, 17)
        self._jaws = np.array([self._measured(position) for position in positions])
        self.jaws = lru_cache(1024)(self._jaws_at)
        self.widest = self.jaws(np.inf)
        self.fixed_jaw = self._rigid[-1].points[:, 2].max() > self.widest.tips - PAD  # on the palm
        # The last joint's place in the tool's frame, the second's in the base's, and their reach.
        self.wrist = (self._from_base[-1] @ bullet.link_pose(max(joints)))[:, 3]
        self.shoulder = frames[0, 2, :3, 3]
        drawn = np.random.default_rng(0).uniform(
            kinematics.lower, kinematics.upper, (2000, len(joints))
        )
        wrists = (kinematics.frames(drawn)[:, -1] @ self.wrist)[:, :3]
        self.reach = float(np.linalg.norm(wrists - self.shoulder, axis=1).max())
        # Which bodies could meet. Neighbours overlap by design.
        whole, index = Hulls.joined(self.bodies(robot.gripper.open)), np.arange(self.fingers + 1)
        near = gaps(whole, frames, whole, frames, np.full((len(index),) * 2, 0.005))[0]
        apart = index - index[:, None] >= np.where(index >= self.palm, 2, 3)
        self.may_meet = apart & np.isinf(near) & (index[:, None] < self.palm - 1)

    def _jaws_at(self, gap: float) -> Jaws:
        """Where the fingers are `gap` metres apart, or as near to that as they come."""
        return Jaws(*(float(np.interp(gap, self._jaws[:, 1], one)) for one in self._jaws.T))

    def gap(self, position: float) -> float:
        """Metres between the fingers at a position of the gripper's joint."""
        order = self._jaws[:, 0].argsort()
        return float(np.interp(position, self._jaws[order, 0], self._jaws[order, 1]))

    def _bodies(self, fingers: float) -> list[Hulls]:
        self._bullet.set_fingers(fingers)
        return [*self._rigid, Hulls.of(self._pieces(self.fingers))]

    def _pieces(self, body: int) -> list[Floats]:
        frame = self._from_base[min(body, self.palm)]
        return [
            transformed(points, frame @ self._bullet.inertial_pose(link))
            for owner, link, points in self._shapes
            if owner == body
        ]

    def _read(self, link: int) -> list[Floats]:
        """In the link's inertial frame: the hull of its meshes, and a box round each primitive."""
        bullet, found = self._bullet, []
        shapes = bullet.getCollisionShapeData(bullet.arm, link)
        if any(shape[2] == bullet.GEOM_MESH for shape in shapes):
            found.append(corners_of(np.array(bullet.getMeshData(bullet.arm, link)[1])))
        for _, _, kind, (a, b, c), _, position, turn in shapes:
            sizes = {
                bullet.GEOM_BOX: (a, b, c),
                bullet.GEOM_SPHERE: (2 * a,) * 3,
                bullet.GEOM_CYLINDER: (2 * b, 2 * b, a),
                bullet.GEOM_CAPSULE: (2 * b, 2 * b, a + 2 * b),
            }
            if kind in sizes:
                pose = posed(np.array(position), Rotation.from_quat(turn).as_matrix())
                found.append(transformed(CORNERS * sizes[kind], pose))
        return [points for points in found if len(points)]

    def _measured(self, position: float) -> Jaws:
        """One jaw may be a part of the palm."""
        sides = []
        for fingers in (self.robot.gripper.open, position):
            self._bullet.set_fingers(fingers)
            sides.append(self._pieces(self.palm) + self._pieces(self.fingers))
        ends = [
            (wide[wide[:, 2] > wide[:, 2].max() - PAD, 1].mean(), piece)
            for wide, piece in zip(*sides, strict=True)
        ]
        middle = (min(y for y, _ in ends) + max(y for y, _ in ends)) / 2
        faces, tips, breadth = [], [], 0.0
        for sign in (1, -1):
            jaw = [piece for y, piece in ends if sign * (y - middle) > 0.003]
            if not jaw:
                raise GroundingError(
                    f"I find no two fingers along the tool's y in {self.robot.urdf}; check tool_rpy"
                )
            points = np.concatenate(jaw)
            tips.append(points[:, 2].max())
            pad = points[points[:, 2] > tips[-1] - PAD]
            faces.append(sign * (sign * pad[:, 1]).min())
            breadth = max(breadth, np.ptp(pad[:, 0]))
        return Jaws(position, faces[0] - faces[1], sum(faces) / 2, max(tips), breadth)
