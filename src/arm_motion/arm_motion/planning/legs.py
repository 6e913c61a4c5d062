"""Searches the grasps and the forms of a motion, the handiest first, for one that does it all."""

from typing import NamedTuple

import numpy as np

from arm_motion.geometry.collisions import Collisions, Obstacles
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import UP, placed, pose_of, shifted
from arm_motion.kinematics import unreachable
from arm_motion.planning.adapting import landed, poses_of, stopped_short
from arm_motion.planning.carrying import Carrying, Course
from arm_motion.planning.grasps import CLEARANCES, Candidates
from arm_motion.planning.pushing import Pushing, stroke_of
from arm_motion.planning.ranking import Ranking
from arm_motion.planning.transit import swing, withdrawal
from arm_motion.planning.variants import DROP_COST, longest_drop, variants
from arm_motion.plans import Grasp
from grounding_base.errors import MotionError
from qtc_perception.motions import Motion
from qtc_perception.solids import Scene
from qtc_perception.tracks import Floats

# Grasps to try before giving up, and postures of the arm for each.
ATTEMPTS, POSTURES = 100, 3
# Metres that a grasped object may be wider or narrower than it should be, and that a gripper's
# pads and bearings add.
TOLERANCE, PLAY = 0.006, 0.001
DROP_STEP = 0.003  # metres


class Route(NamedTuple):
    """A leg that has not been timed. Its paths are joint positions, (n, J)."""

    grasp: Grasp
    motion: Motion
    approach: Floats | None
    carry: Floats  # one for each pose of the motion, but for a last one to which the object falls
    retreat: Floats | None  # only until the gripper is clear
    scene: Scene  # afterwards


class Search:
    """`grasp` is given if the arm holds the object at `joints`."""

    def __init__(
        self,
        links: Links,
        pushing: Pushing,
        motion: Motion,
        scene: Scene,
        joints: Floats,
        grasp: Grasp | None,
    ) -> None:
        self._links, self._pushing, self._scene = links, pushing, scene
        self._joints, self._held, self._thing = joints, grasp, motion.thing
        self._solid, self._stroke = scene[motion.thing], stroke_of(motion, scene, links.robot)
        pushed = self._stroke.landmark if self._stroke else None
        self._obstacles = Obstacles(links.robot, scene, pushed)
        self._end = poses_of(motion)[-1]
        self._drop = longest_drop(motion, scene)
        self._ranking = Ranking(links, self._obstacles, motion.thing, self._solid)
        if grasp is None:
            self._grasps = self._ranking.at_start()
        else:
            width = np.array([links.gap(grasp.fingers) - PLAY])
            self._grasps = Candidates(np.linalg.inv(grasp.pose)[None], width, *np.zeros((2, 1)))
        closings = self._grasps.tools[:, :3, 1]
        self._variants = variants(motion, scene, self._stroke, links.robot.table, closings)
        self._postures: dict[int, list[Floats]] = {}
        self._stage = 0  # how far the current attempt has come

    def route(self) -> Route:
        """Raises the fault of the attempt that came farthest."""
        tools = self._grasps.tools
        base = np.array([variant.cost for variant in self._variants])
        # Until a variant is ranked, its first entry stands for all of it.
        costs = np.full((len(base), len(tools)), np.inf)
        costs[:, 0] = base + self._grasps.costs.min()
        failed = np.zeros(len(tools))
        courses: dict[int, Course] = {}
        faults: list[tuple[int, MotionError]] = []
        charged: set[tuple[int, int]] = set()
        while len(faults) < ATTEMPTS and np.isfinite(costs.min()):
            v, g = divmod(int(costs.argmin()), len(tools))
            self._stage = 0
            try:
                if v not in courses:
                    costs[v] = np.inf
                    if course := self._course(v):
                        courses[v], costs[v] = course, base[v] + failed + self._ranked(course)
                    continue
                cost, costs[v, g] = costs[v, g], np.inf
                grasp, drop = self._letting_go(courses[v], g)
                if drop and (v, g) not in charged:  # another may need less
                    charged.add((v, g))
                    costs[v, g] = cost + min(DROP_COST * drop, 0.5 + 5 * drop)
                    continue
                return self._attempt(courses[v], g, grasp, drop)
            except MotionError as fault:
                faults.append((self._stage, fault))
                if v in courses:  # those like it are likely to fail too
                    alike = (tools[:, :3, :3] * tools[g, :3, :3]).sum(axis=(1, 2)) > 2.9
                    costs[v] += 0.02 + 0.25 * alike
                    costs[list(courses)] += 0.08 * alike
                    failed += 0.08 * alike
        raise max(faults, key=lambda entry: entry[0])[1]

    def _course(self, index: int) -> Course | None:
        if (motion := self._variants[index].made()) is None:
            return None
        if not self._stroke:
            return Course(motion, {}, self._end if self._variants[index].falls else None)
        first, last = np.flatnonzero(motion.touching)[[0, -1]]
        stroke = self._stroke._replace(first=int(first), last=int(last))
        return Course(motion, {stroke.landmark: self._pushing.predict(motion, self._scene, stroke)})

    def _ranked(self, course: Course) -> Floats:
        """If none will do, the best is tried all the same, to learn the cause."""
        if self._held:
            return np.zeros(1)
        costs = self._ranking.costs(self._grasps, course, self._drop)
        if np.isinf(costs).all():
            pointing = (pose_of(self._solid) @ self._grasps.tools)[:, 2, 2]
            costs[(self._grasps.costs + pointing).argmin()] = 10.0
        return costs

    def _letting_go(self, course: Course, index: int) -> tuple[Grasp, float]:
        """The grasp with the widest opening that has room at both ends, and the least drop."""
        links, tool, width = self._links, self._grasps.tools[index], self._grasps.widths[index]
        closed, empty = links.jaws(width + PLAY).position, links.robot.gripper.closed
        tolerance = abs(links.jaws(width + PLAY - TOLERANCE).position - closed)
        tolerance = max(tolerance, abs(links.jaws(width + PLAY + TOLERANCE).position - closed))
        poses = poses_of(course.motion)
        ends = shifted(poses[-1] @ tool, np.outer(np.arange(0, self._drop + 1e-6, DROP_STEP), UP))
        after = self._obstacles.moved({name: at[-1] for name, at in course.pushed.items()})
        options = []
        for clearance in CLEARANCES[0], sum(CLEARANCES) / 2, CLEARANCES[1]:
            opening = links.jaws(width + 2 * clearance).position
            grasp = Grasp(self._thing, np.linalg.inv(tool), opening, closed, tolerance, empty)
            if self._held:
                grasp = self._held._replace(opening=opening)
            elif Collisions(links, self._obstacles, opening, near=self._thing).blocked(
                poses[:1] @ tool
            )[0]:
                continue
            if course.motion.held:
                return grasp, 0.0
            collisions = Collisions(links, after, opening)
            collisions.margins[:, after.index[self._thing]] = 0
            if not (blocked := collisions.blocked(ends)).all():
                options.append((grasp, DROP_STEP * int(blocked.argmin())))
                if not blocked[0]:
                    break
            elif clearance == CLEARANCES[1] and not options:
                raise collisions.gripper_fault(ends) or AssertionError
        if not options:
            raise MotionError(f"I have no room to open my gripper round {self._thing}")
        return min(options, key=lambda option: option[1])

    def _attempt(self, course: Course, index: int, grasp: Grasp, drop: float) -> Route:
        links, poses = self._links, poses_of(course.motion)
        after = {name: at[-1] for name, at in course.pushed.items()} | {self._thing: poses[-1]}
        start = poses[0] @ self._grasps.tools[index]
        if index not in self._postures:
            found = [self._joints] if self._held else links.kinematics.postures(start)
            self._postures[index] = found[:POSTURES]
        if not self._postures[index]:
            raise unreachable(poses[0])
        self._stage = 1
        held_at = self._joints if self._held else None
        carrying = Carrying(links, self._obstacles, self._solid, grasp, held_at)
        course = carrying.cleared(
            course.changed(stopped_short(course.motion, drop)) if drop else course
        )
        ends = after if course.rest is None else after | {self._thing: course.rest}
        scene = self._scene | {name: placed(self._scene[name], at) for name, at in ends.items()}
        faults = []
        for posture in self._postures[index]:
            try:
                followed, carry = carrying.followed(course, posture)
                self._stage, retreat = 2, None
                if not course.motion.held:
                    retreat = self._retreat(grasp, carry[-1], after, drop)
                approach = None if self._held else self._approach(grasp, carry[0])
                motion = followed.motion
                if drop or course.rest is not None:
                    motion = landed(motion, scene[self._thing])
                return Route(grasp, motion, approach, carry, retreat, scene)
            except MotionError as fault:
                faults.append(fault)
        raise faults[0]

    def _retreat(
        self, grasp: Grasp, joints: Floats, after: dict[str, Floats], drop: float
    ) -> Floats:
        obstacles = self._obstacles.moved(after)
        collisions = Collisions(self._links, obstacles, grasp.opening, near=self._thing)
        return withdrawal(collisions, joints, lenient=bool(drop or self._held))

    def _approach(self, grasp: Grasp, joints: Floats) -> Floats:
        collisions = Collisions(self._links, self._obstacles, grasp.opening, near=self._thing)
        down = withdrawal(collisions, joints)[::-1]
        out = withdrawal(collisions, self._joints, lenient=True)
        return np.vstack([out, swing(collisions, out[-1], down[0]), down])
