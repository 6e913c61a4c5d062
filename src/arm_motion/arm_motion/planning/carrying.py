"""One grasp taken through one form of a motion: the joints' path, checked all the way."""

from typing import NamedTuple

import numpy as np

from arm_motion.geometry.collisions import TOUCH, CollisionError, Collisions, Load, Obstacles
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import UP, shifted
from arm_motion.kinematics import unreachable
from arm_motion.planning.adapting import anchored, dense, poses_of, raised
from arm_motion.plans import Grasp
from qtc_perception.motions import Motion
from qtc_perception.solids import Solid
from qtc_perception.tracks import Floats

# Metres by which a free pose is raised for the gripper, and at a time for the arm.
RISES, ARM_RISE = (0.01, 0.02, 0.035, 0.05, 0.075, 0.1, 0.14, 0.18, 0.24, 0.3), 0.04
ROUNDS = 4


class Course(NamedTuple):
    """A motion, and the (n, 4, 4) poses of any landmark that it moves.

    `rest`, (4, 4), is where the object comes to lie, if it is let go while it leans.
    """

    motion: Motion
    pushed: dict[str, Floats]
    rest: Floats | None = None

    def changed(self, motion: Motion) -> "Course":
        """To a motion whose poses stand one for one."""
        motion, places = dense(motion)
        indices = np.ceil(places).astype(int)
        return Course(motion, {name: at[indices] for name, at in self.pushed.items()}, self.rest)


class Carrying:
    """`joints` are given if the object is held already, perhaps nearer something than planned."""

    def __init__(
        self, links: Links, obstacles: Obstacles, solid: Solid, grasp: Grasp, joints: Floats | None
    ) -> None:
        self._links, self._obstacles, self._grasp = links, obstacles, grasp
        self._tool = np.linalg.inv(grasp.pose)
        self._load = Load(grasp.thing, solid, grasp.pose)
        still = Collisions(links, obstacles, grasp.fingers, self._load)
        self._margins = still.margins
        if joints is not None:
            nearest = (0.7 * still.gaps(joints[None], still.margins)[0]).clip(TOUCH)
            self._margins = np.minimum(still.margins, nearest)

    def cleared(self, course: Course) -> Course:
        """Raised where the gripper or the load needs room."""
        for _ in range(ROUNDS):
            collisions, tools = self._collisions(course), self._tools(course)
            if not (blocked := collisions.blocked(tools)).any():
                return course
            if (blocked & anchored(course.motion)).any():
                break
            needed = np.zeros(len(tools))
            for rise in RISES:
                needed[blocked] = rise + RISES[0] / 2
                blocked &= collisions.blocked(shifted(tools, rise * UP))
                if not blocked.any():
                    break
            else:
                break
            course = course.changed(raised(course.motion, needed))
        if fault := self._collisions(course).gripper_fault(self._tools(course)):
            raise fault
        return course

    def followed(self, course: Course, joints: Floats) -> tuple[Course, Floats]:
        """From `joints`: the course, raised where the arm needs room, and its joints, (n, J)."""
        faults: list[CollisionError] = []
        for _ in range(ROUNDS):
            tools = self._tools(course)
            path = self._links.kinematics.along(tools, joints)
            if len(path) < len(tools):
                raise faults[0] if faults else unreachable(poses_of(course.motion)[len(path)])
            if not (fault := self._collisions(course).fault(path) or self._between(course, path)):
                return course, path
            faults.append(fault)
            if fault.other is None or anchored(course.motion)[fault.sample]:
                break
            needed = np.where(abs(np.arange(len(path)) - fault.sample - 3) < 6, ARM_RISE, 0.0)
            course = course.changed(raised(course.motion, needed))
        raise faults[0]

    def _between(self, course: Course, path: Floats) -> CollisionError | None:
        """A turning load swings the arm by more than a check's resolution from pose to pose."""
        collisions = self._collisions(course)
        return collisions.keeping(collisions.margins / 2).fault(
            np.vstack([path[:1], (path[1:] + path[:-1]) / 2])
        )

    def _tools(self, course: Course) -> Floats:
        return poses_of(course.motion) @ self._tool

    def _collisions(self, course: Course) -> Collisions:
        obstacles = self._obstacles.moved(course.pushed)
        collisions = Collisions(self._links, obstacles, self._grasp.fingers, self._load)
        return collisions.keeping(self._margins)
