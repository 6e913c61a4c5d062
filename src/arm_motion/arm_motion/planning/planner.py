"""Approach, grasp, carry and release: all checked before anything moves."""

import math
from typing import Any

import numpy as np

from arm_motion.geometry.collisions import Collisions, Load, Obstacles
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import UP, placed, pose_of
from arm_motion.kinematics import Kinematics
from arm_motion.planning import sweeps
from arm_motion.planning.adapting import RADIAN, dense, moved, turned_by
from arm_motion.planning.legs import Route, Search
from arm_motion.planning.pushing import Pushing
from arm_motion.planning.regrasping import breaks
from arm_motion.planning.transit import swing, withdrawal
from arm_motion.plans import Grasp, Leg, Plan
from arm_motion.robot import Robot
from arm_motion.timing import Trajectory, paused, timed
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.motions import Motion
from qtc_perception.rotations import continuous, interpolated, inverse, product
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats, covered

REGRASPS = 2
# An empty gripper goes this many times as fast.
HASTE = 2.0
# Metres of path over which a held object comes onto its motion.
JOINING = 0.05
HOVERING = 0.008  # metres above the table within which an object on nothing else stands on it


class Planner:
    """`speed` is the share of the robot's limits to use. Every fault is a `MotionError`."""

    def __init__(self, robot: Robot, description: str | None = None, speed: float = 1.0) -> None:
        self.robot, self._speed = robot, speed
        bullet = Workcell(robot, description)
        self.kinematics = Kinematics(bullet, robot)
        self._links, self._pushing = Links(bullet, self.kinematics, robot), Pushing(robot)
        self.kinematics.along(np.zeros((0, 4, 4)), self.kinematics.home)  # loads its machine code

    def plan(
        self, motion: Motion, scene: Scene, joints: Floats, grasp: Grasp | None = None
    ) -> Plan:
        """From rest at `joints`. `grasp` is given if the arm holds the object already."""
        thing, joints = motion.thing, np.asarray(joints, float)
        if unseen := [name for name in (thing, *motion.landmarks) if name not in scene]:
            raise MotionError(f"I cannot see {' or '.join(unseen)}")
        if not all(np.isfinite(part).all() for part in (joints, *motion[2:4])):
            raise MotionError("a joint's position or a pose of the motion is no number")
        solid, (motion, _) = scene[thing], dense(motion)
        if grasp is None:
            others = {name: other for name, other in scene.items() if name != thing}
            if above := [name for name, other in others.items() if other.lies_on(solid)]:
                raise MotionError(f"{above[0]} lies on {thing}")
            solid = _resting(solid, others, self.robot.table)
        elif grasp.thing != thing:
            raise MotionError(f"I still hold {grasp.thing}")
        else:
            solid = self.carried(grasp, joints, solid)
        scene = scene | {thing: solid}
        routes = self._routes(_from(solid, motion), scene, joints, grasp, REGRASPS)
        last = routes[-1]
        if last.retreat is not None:
            collisions = Collisions(
                self._links, Obstacles(self.robot, last.scene), last.grasp.opening
            )
            homeward = swing(collisions, last.retreat[-1], self.kinematics.home)
            routes[-1] = last._replace(retreat=np.vstack([last.retreat, homeward]))
        starts = np.cumsum([0] + [len(route.motion.positions) for route in routes[:-1]]).tolist()
        arrays: list[Any] = [
            np.concatenate(parts) for parts in zip(*(r.motion[2:9] for r in routes), strict=True)
        ]
        arrays[1] = continuous(arrays[1])
        whole = motion._replace(**dict(zip(Motion._fields[2:9], arrays, strict=True)))
        return Plan(tuple(map(self._leg, routes, starts)), whole, solid)

    def home(
        self, scene: Scene, joints: Floats, fingers: float, grasp: Grasp | None = None
    ) -> Trajectory:
        """From anywhere, with the gripper's joint at `fingers`, and with what `grasp` holds."""
        known = grasp and grasp.thing in scene
        load = Load(grasp.thing, scene[grasp.thing], grasp.pose) if grasp and known else None
        collisions = Collisions(self._links, Obstacles(self.robot, scene), fingers, load)
        out = withdrawal(collisions, np.asarray(joints, float), lenient=True)
        path = np.vstack([out, swing(collisions, out[-1], self.kinematics.home)])
        return self._timed(path, 1.0 if grasp else HASTE)[0]

    def obstruction(self, plan: Plan, scene: Scene, seconds: float = 0.0) -> str | None:
        """What the plan would hit after `seconds`, apart from the objects that it moves."""
        return sweeps.obstruction(self._links, plan, scene, seconds)

    def distance(
        self, points: Floats, plan: Plan, seconds: float = 0.0, horizon: float = math.inf
    ) -> float:
        """Metres from the nearest of `points`, (3,) or (n, 3), to where the arm and its load will
        be in the `horizon` seconds after `seconds`."""
        if not np.size(points):
            return math.inf
        return sweeps.distance(self._links, points, plan, seconds, horizon)

    def carried(self, grasp: Grasp, joints: Floats, solid: Solid) -> Solid:
        """Where the grasp puts the object."""
        return placed(solid, self._tool(joints) @ grasp.pose)

    def observed(self, grasp: Grasp, joints: Floats, solid: Solid) -> Grasp:
        """The grasp with the object where it is seen."""
        return grasp._replace(pose=np.linalg.inv(self._tool(joints)) @ pose_of(solid))

    def _tool(self, joints: Floats) -> Floats:
        return np.asarray(self.kinematics.frames(np.asarray(joints)[None])[0, -1])

    def _routes(
        self, motion: Motion, scene: Scene, joints: Floats, grasp: Grasp | None, regrasps: int
    ) -> list[Route]:
        search = Search(self._links, self._pushing, motion, scene, joints, grasp)
        try:
            return [search.route()]
        except MotionError as fault:
            options = breaks(motion, scene, self.robot.table, bool(grasp)) if regrasps else ()
            for first, second in options:
                try:
                    [route] = self._routes(first, scene, joints, grasp, 0)
                    turn = product(route.motion.orientations[-1], inverse(first.orientations[-1]))
                    second = second._replace(orientations=product(turn, second.orientations))
                    clear = joints if route.retreat is None else route.retreat[-1]
                    second = _from(route.scene[motion.thing], second)
                    # Only a long turn, or a grasp that was not chosen for it, gains from a third.
                    more = regrasps - 1 if grasp or turned_by(second)[-1] > 2.0 else 0
                    return [route, *self._routes(second, route.scene, clear, None, more)]
                except MotionError:
                    continue
            raise fault

    def _leg(self, route: Route, start: int) -> Leg:
        approach, retreat = (
            None if path is None else self._timed(path, HASTE)[0]
            for path in (route.approach, route.retreat)
        )
        pauses = route.motion.pauses
        carry, places = paused(route.carry, pauses[: len(route.carry)], lambda p: self._timed(p, 1))
        places[-1] = len(pauses) - 1
        return Leg(route.grasp, approach, carry, start + places, retreat)

    def _timed(self, path: Floats, haste: float) -> tuple[Trajectory, Floats]:
        robot, kinematics = self.robot, self.kinematics
        tool = kinematics.frames(path)[:, -1, :3, 3]
        limits = kinematics.velocity, robot.acceleration, haste * robot.tool_speed
        trajectory, places = timed(path, tool, *limits)
        return trajectory.slowed(1 / self._speed), places


def _resting(solid: Solid, others: Scene, table: float) -> Solid:
    """A tracker may show it sunk into what it stands on, or hovering over the table. Grasped as it
    was seen, it would then be pressed down and turn in the fingers."""
    bottom = solid.bottom
    if floors := [other.floor for other in others.values() if solid.lies_on(other)]:
        bottom = max(bottom, *floors)
    elif bottom < table + HOVERING:
        bottom = table
    return solid._replace(position=solid.position + (bottom - solid.bottom) * UP)


def _from(solid: Solid, motion: Motion) -> Motion:
    """The motion, begun where the object really is."""
    offset = solid.position - motion.positions[0]
    turn = product(solid.orientation, inverse(motion.orientations[0]))
    metres = (
        covered(motion.positions)
        + RADIAN * turned_by(motion)
        + 1e-6 * np.arange(len(motion.positions))
    )
    span = min(max(JOINING, 4 * float(np.linalg.norm(offset))), metres[-1])
    turns = interpolated(metres, np.array([0, span]), np.array([turn, (1, 0, 0, 0)]))
    motion = moved(motion, np.outer((1 - metres / span).clip(0), offset))
    return dense(motion._replace(orientations=product(turns, motion.orientations)))[0]
