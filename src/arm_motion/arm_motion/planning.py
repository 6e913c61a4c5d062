"""Approach, grasp, follow and release: all checked before anything moves."""

import cmath
import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arm_motion.clearing import Route, cleared, subdivided
from arm_motion.collisions import Collisions, StrikeError
from arm_motion.contact import PUSHED, Contact, Stroke
from arm_motion.kinematics import Kinematics
from arm_motion.pushing import Pushing
from arm_motion.robot import Robot
from arm_motion.scene import ON_TABLE, Body, Scene
from arm_motion.timing import Trajectory, timed
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

# The gripper comes down from, and goes back up to, this many times the object's height.
CLEARANCE = 2.0
# Radians of any joint between neighbouring points. More means the arm would flip.
STRIDE = 0.25
# Metres between the carried object and the landmark, tried in turn until the arm clears it too.
MARGINS = 0.012, 0.028, 0.05, 0.09, 0.13
# A landmark this many times as tall as it is wide falls over when it is pushed or tapped.
SLENDER = 3.0


class Task(NamedTuple):
    thing: str
    path: Floats  # (n, 3) for its centre
    partner: str | None
    near: tuple[int, int] | None  # the points between which it is tied to its partner
    shift: float = 0.0  # metres that the verb moves its partner


class Plan(NamedTuple):
    approach: Trajectory
    carry: Trajectory
    retreat: Trajectory
    path: Floats  # (m, 3) of the object, as it will be carried

    @property
    def duration(self) -> float:
        return float(sum(part.times[-1] for part in self[:3]))


class Planner:
    """`speed` is the share of the robot's limits to use."""

    def __init__(self, robot: Robot, description: str | None = None, speed: float = 1.0) -> None:
        self.robot, self._speed = robot, speed
        bullet = Workcell(robot, description)
        self.kinematics = Kinematics(bullet, robot)
        self._collisions = Collisions(bullet, self.kinematics, robot)
        self._pushing = Pushing()

    def plan(self, task: Task, scene: Scene, joints: Floats) -> Plan:
        """Raises a `MotionError` that says what stands in the way."""
        body = scene[task.thing]
        for name, other in scene.items():
            if other.lies_on(body):
                raise MotionError(f"{name} lies on {task.thing}")
        bystanders = {n: other for n, other in scene.items() if n not in (task.thing, task.partner)}
        contact = stroke = None
        if task.partner:
            contact = Contact(task.path, task.near, task.shift, body, scene[task.partner])
            if stroke := contact.stroke:
                self._check_steady(task.partner, scene, stroke)
        faults: list[MotionError] = []
        for margin in MARGINS:
            # After a first try, it also comes and goes above everything on the table.
            ceiling = max(other.top for other in scene.values()) if faults else -math.inf
            tried = len(faults)
            for grip, turn in self._grips(body, stroke):
                route = contact.route(turn, margin) if contact else Route.along(task.path)
                route = cleared(route, body, bystanders, self.robot.table)
                try:
                    return self._plan(task, scene, joints, route, grip, stroke, ceiling)
                except MotionError as fault:
                    faults.append(fault)
            if not any(isinstance(fault, StrikeError) for fault in faults[tried:]):
                break
        raise faults[0]

    def _check_steady(self, name: str, scene: Scene, stroke: Stroke) -> None:
        """Nothing may fall when the landmark's side is met."""
        landmark = scene[name]
        if landmark.size[2] >= SLENDER * min(landmark.size[:2]) - 1e-9:
            raise MotionError(f"{name} is so tall and narrow that I would topple it")
        if stroke.depth <= PUSHED:
            return
        for other, body in scene.items():
            if body.lies_on(landmark):
                raise MotionError(f"{other} lies on {name}")
        if landmark.bottom > self.robot.table + ON_TABLE:
            below = (other for other, body in scene.items() if landmark.lies_on(body))
            raise MotionError(f"I would push {name} off {next(below, 'what it stands on')}")

    def _grips(self, body: Body, stroke: Stroke | None) -> Iterator[tuple[float, float]]:
        """The tool's heading at the grasp and its turn after that, the handiest first."""
        bearing = math.atan2(body.centre[1], body.centre[0])
        easy = self.kinematics.yaw(np.array(self.robot.home)) + bearing
        grips = [easy + _wrapped(body.yaw + k * math.pi / 2 - easy, math.tau) for k in range(4)]
        # It meets the landmark face on, with the fingers out of the way.
        turns = [_wrapped(cmath.phase(stroke.heading) - g, math.pi) if stroke else 0 for g in grips]
        narrow = [body.size[1 - k % 2] - min(body.size[:2]) for k in range(4)]
        costs = [
            (n, 2 * abs(t) + abs(g + t / 2 - easy))
            for n, g, t in zip(narrow, grips, turns, strict=True)
        ]
        for k in sorted(range(4), key=costs.__getitem__):
            yield grips[k], turns[k]

    def _plan(
        self,
        task: Task,
        scene: Scene,
        joints: Floats,
        route: Route,
        grip: float,
        stroke: Stroke | None,
        ceiling: float,
    ) -> Plan:
        thing, partner, collisions = task.thing, task.partner, self._collisions
        body, fingers, home = scene[thing], self.robot.gripper.open, np.array(self.robot.home)
        path, yaws = route.points, grip + route.turns
        poses = [Body(at, body.yaw + t, body.size) for at, t in zip(path, route.turns, strict=True)]
        landmarks = [scene[partner]] * len(path) if partner else []
        collisions.arrange(scene)
        if partner and stroke:
            landmarks = self._pushing.predict(scene[partner], poses, route.pinned)
            collisions.check_pushed(partner, landmarks, thing)
            shift = math.dist(landmarks[0].centre, landmarks[-1].centre)
            if not -PUSHED - stroke.depth / 3 < shift - stroke.depth < PUSHED:
                raise MotionError(
                    f"I would push {partner} {100 * shift:.0f} cm, not {100 * stroke.depth:.0f} cm"
                )
        # A tall object is held near its top, where the palm clears it.
        tool = path + np.array([0, 0, max(body.size[2] / 2 - 0.02, 0)])
        grasp = self.kinematics.inverse(tool[0], yaws[0], home)
        carry = self._through(tool, yaws, grasp)
        holding = collisions.holding(thing, grasp)
        collisions.check_carried(thing, poses, partner)
        if partner:
            collisions.check_landmark(partner, landmarks, thing, poses, carry, holding)
        rest, up = self.kinematics.forward(home)[0], CLEARANCE * body.size[2]
        down, away = (
            self._through(_rise(tool[i], ceiling - tool[i, 2], up, rest), yaws[[i]], carry[i])
            for i in (0, -1)
        )
        down = down[::-1]
        approach = np.concatenate([np.linspace(joints, down[0], 12)[:-1], down])
        retreat = np.concatenate([away, np.linspace(away[-1], home, 12)[1:]])
        first, second, third = map(self._timed, (approach, carry, retreat), (2.0, 1.0, 2.0))
        collisions.check_arm(third.positions, fingers, landmark=partner)
        collisions.check_arm(second.positions, fingers, [thing, partner or thing])
        for name, start in scene.items():
            collisions.put(name, start)
        collisions.check_arm(first.positions, fingers, landmark=partner)
        return Plan(first, second, third, path)

    def _through(self, points: Floats, yaws: Floats, joints: Floats) -> Floats:
        solved = []
        for point, yaw in zip(points, np.resize(yaws, len(points)), strict=True):
            solved.append(joints := self.kinematics.inverse(point, yaw, joints, STRIDE))
        return np.array(solved)

    def _timed(self, path: Floats, haste: float) -> Trajectory:
        """The tool may go `haste` times its speed, as it does when empty."""
        robot, kinematics = self.robot, self.kinematics
        tool = np.array([kinematics.forward(joints)[0] for joints in path])
        limits = kinematics.velocity, robot.acceleration, haste * robot.tool_speed
        return timed(path, tool, *limits).slowed(1 / self._speed)


def _rise(point: Floats, least: float, up: float, home: Floats) -> Floats:
    """Straight up until clear, which takes at least `least` metres, then a little toward `home`,
    where the joints have more room."""
    inward = np.append((home - point)[:2], 0)
    inward *= up / 3 / max(np.linalg.norm(inward), up)
    half = np.array([0, 0, up / 2])
    clear = point + half + [0, 0, max(least, 0)]
    return subdivided(np.array([point, clear, clear + half + inward]))


def _wrapped(angle: float, period: float) -> float:
    return (angle + period / 2) % period - period / 2
