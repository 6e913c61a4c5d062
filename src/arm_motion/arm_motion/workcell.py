"""A PyBullet world with the robot, the table and the fixed obstacles in it."""

import re
from pathlib import Path
from tempfile import NamedTemporaryFile
from typing import Any
from xml.etree.ElementTree import tostring

import numpy as np
import pybullet_data
from defusedxml.ElementTree import ParseError, fromstring

from arm_motion.bullet import Bullet, hushed
from arm_motion.geometry.poses import posed
from arm_motion.robot import Box, Robot
from grounding_base.errors import GroundingError
from qtc_perception.tracks import Floats


class Workcell(Bullet):
    """`description` is the URDF's text, where the robot's file names a topic for it."""

    def __init__(self, robot: Robot, description: str | None = None, window: bool = False) -> None:
        super().__init__(window)
        self.arm, urdf = self._load(robot, description)
        self.info = [self.getJointInfo(self.arm, i) for i in range(self.getNumJoints(self.arm))]
        self.joints = {info[1].decode(): info[0] for info in self.info}
        self.links = {info[12].decode(): info[0] for info in self.info}
        missing = {*robot.joints, robot.gripper.joint} - self.joints.keys() | {
            robot.tool
        } - self.links.keys()
        if missing:
            raise GroundingError(
                f"{robot.urdf} has no {', '.join(sorted(missing))}; check the names"
            )
        # The gripper's joint and those that mimic it: each one's index, multiplier and offset.
        self.fingers = [(self.joints[robot.gripper.joint], 1.0, 0.0)] + [
            (
                self.joints[joint.get("name")],
                float(m.get("multiplier", 1)),
                float(m.get("offset", 0)),
            )
            for joint in urdf.findall("joint")
            if (m := joint.find("mimic")) is not None and m.get("joint") == robot.gripper.joint
        ]
        if robot.base in self.links:  # the URDF's root may be a world frame
            there = self.getLinkState(self.arm, self.links[robot.base])[4:6]
            root = self.getBasePositionAndOrientation(self.arm)
            placed = self.multiplyTransforms(*self.invertTransform(*there), *root)
            self.resetBasePositionAndOrientation(self.arm, *placed)
        table = Box((-0.5, -1.0, robot.table - 0.1), (1.2, 1.0, robot.table))
        self.table, *self.obstacles = (
            self.box(np.subtract(box.high, box.low), np.add(box.low, box.high) / 2, colour)
            for box, colour in [(table, (0.87, 0.82, 0.72))]
            + [(b, (0.5,) * 3) for b in robot.obstacles]
        )

    def set_fingers(self, position: float) -> None:
        for joint, multiplier, offset in self.fingers:
            self.resetJointState(self.arm, joint, multiplier * position + offset)

    def link_pose(self, link: int) -> Floats:
        """(4, 4) of a link's own frame, in the base's."""
        return self._pose(*self.getLinkState(self.arm, link, 0, 1)[4:6])

    def inertial_pose(self, link: int) -> Floats:
        """(4, 4) of the frame in which PyBullet gives a link's axis and shapes."""
        if link < 0:
            return self._pose(*self.getBasePositionAndOrientation(self.arm))
        return self._pose(*self.getLinkState(self.arm, link, 0, 1)[:2])

    def _pose(self, position: Any, turn: Any) -> Floats:
        return posed(np.array(position), np.reshape(self.getMatrixFromQuaternion(turn), (3, 3)))

    def _load(self, robot: Robot, description: str | None) -> tuple[int, Any]:
        file = Path(pybullet_data.getDataPath(), robot.urdf)
        if description is None and not file.is_file():
            raise GroundingError(f"there is no file {robot.urdf}; without ROS, urdf must be a file")
        try:
            urdf = fromstring(description or file.read_bytes())
            for mesh in urdf.iter("mesh"):
                mesh.set("filename", _mesh_file(mesh.get("filename", ""), file.parent))
            if description is not None:  # vendors' visual meshes are large, and nobody looks
                for link in urdf.findall("link"):
                    link[:] = [part for part in link if part.tag != "visual"]
            with NamedTemporaryFile(suffix=".urdf") as copy, hushed():
                copy.write(tostring(urdf))
                copy.flush()
                return self.loadURDF(copy.name, useFixedBase=True), urdf
        except (ParseError, self.error) as error:
            raise GroundingError(
                f"cannot load {robot.urdf}; is it URDF, with its meshes?"
            ) from error


def _mesh_file(address: str, folder: Path) -> str:
    local = folder / re.sub(r"^\w+://", "", address)
    if local.exists() or not address.startswith("package://"):
        return str(local)
    package, _, rest = address.removeprefix("package://").partition("/")
    try:
        from ament_index_python import get_package_share_directory

        return f"{get_package_share_directory(package)}/{rest}"
    except (ImportError, LookupError, OSError) as error:
        raise GroundingError(f"cannot find {address}; source the package {package}") from error
