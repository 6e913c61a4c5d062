"""Approach, grasp, follow and release: all checked before anything moves."""

import math
from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from arm_motion.clearing import cleared, subdivided
from arm_motion.collisions import Collisions
from arm_motion.kinematics import Kinematics
from arm_motion.robot import Robot
from arm_motion.scene import Body, Scene
from arm_motion.timing import Trajectory, timed
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

# The gripper comes down from, and goes back up to, this many times the object's height.
CLEARANCE = 2.0
# Radians of any joint between neighbouring points. More means the arm would flip.
STRIDE = 0.25


class Task(NamedTuple):
    thing: str
    path: Floats  # (n, 3) for its centre
    partner: str | None
    near: tuple[int, int] | None  # the points between which it may touch its partner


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

    def plan(self, task: Task, scene: Scene, joints: Floats) -> Plan:
        """Raises a `MotionError` that says what stands in the way."""
        body = scene[task.thing]
        others = {name: other for name, other in scene.items() if name != task.thing}
        for name, other in others.items():
            if (
                other.centre[2] > body.top
                and math.dist(other.centre[:2], body.centre[:2]) < body.radius
            ):
                raise MotionError(f"{name} lies on {task.thing}")
        path = cleared(task.path, body, others, self.robot.table, task.partner, task.near)
        faults = []
        for yaws in self._yaws(task, scene, path):
            try:
                return self._plan(task, scene, joints, path[:, :3], yaws)
            except MotionError as fault:
                faults.append(fault)
        raise faults[0]

    def _yaws(self, task: Task, scene: Scene, path: Floats) -> Iterator[Floats]:
        """The tool's heading along the path, for each way of gripping, the handiest first."""
        body = scene[task.thing]
        bearing = math.atan2(body.centre[1], body.centre[0])
        easy = self.kinematics.yaw(np.array(self.robot.home)) + bearing
        grips = [easy + _wrapped(body.yaw + k * math.pi / 2 - easy, math.tau) for k in range(4)]
        turns, share = [0.0] * 4, np.zeros(len(path))
        if task.partner and task.near:
            partner = scene[task.partner]
            offsets = partner.centre - path[:, :3]
            beside = abs(offsets[:, 2]) < body.size[2] / 2
            meeting = beside & (np.hypot(*offsets[:, :2].T) < 1.2 * (body.radius + partner.radius))
            if meeting.any():  # meet it face on, with the fingers out of the way
                first = int(meeting.argmax())
                heading = math.atan2(offsets[first, 1], offsets[first, 0])
                turns = [_wrapped(heading - grip, math.pi) for grip in grips]
                share = np.interp(np.arange(len(path)), [1, max(first, 8)], [0, 1])
        narrow = [body.size[1 - k % 2] - min(body.size[:2]) for k in range(4)]
        costs = [
            (n, 2 * abs(t) + abs(g + t / 2 - easy))
            for n, g, t in zip(narrow, grips, turns, strict=True)
        ]
        for k in sorted(range(4), key=costs.__getitem__):
            yield grips[k] + turns[k] * share

    def _plan(self, task: Task, scene: Scene, joints: Floats, path: Floats, yaws: Floats) -> Plan:
        body, gripper, home = scene[task.thing], self.robot.gripper, np.array(self.robot.home)
        up = np.array([0, 0, CLEARANCE * body.size[2]])
        # A tall object is held near its top, where the palm clears it.
        tool = path + np.array([0, 0, max(body.size[2] / 2 - 0.02, 0)])
        grasp = self.kinematics.inverse(tool[0], yaws[0], home)
        carry = self._through(tool, yaws, grasp)
        rest = self.kinematics.forward(home)[0]
        down, away = (self._through(_rise(tool[i], up, rest), yaws[[i]], carry[i]) for i in (0, -1))
        down = down[::-1]
        approach = np.concatenate([np.linspace(joints, down[0], 12)[:-1], down])
        retreat = np.concatenate([away, np.linspace(away[-1], home, 12)[1:]])
        touchable = [task.partner] if task.partner and task.near else []
        poses = [
            Body(at, body.yaw + yaw - yaws[0], body.size)
            for at, yaw in zip(path, yaws, strict=True)
        ]
        first, second, third = map(self._timed, (approach, carry, retreat), (2.0, 1.0, 2.0))
        self._collisions.arrange(scene)
        self._collisions.check_arm(first.positions, gripper.open)
        self._collisions.check_carried(task.thing, poses, touchable)
        self._collisions.check_arm(second.positions, gripper.open, [task.thing, *touchable])
        self._collisions.check_arm(third.positions, gripper.open, touchable)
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


def _rise(point: Floats, up: Floats, home: Floats) -> Floats:
    """Straight up until clear, then a little toward `home`, where the joints have more room."""
    inward = np.append((home - point)[:2], 0)
    inward *= up[2] / 3 / max(np.linalg.norm(inward), up[2])
    return subdivided(np.array([point, point + up / 2, point + up + inward]))


def _wrapped(angle: float, period: float) -> float:
    return (angle + period / 2) % period - period / 2
