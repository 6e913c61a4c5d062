"""An arm's joint positions for each place of its fingertip in the clock's square."""

import math

import numpy as np
from scipy.interpolate import NdBSpline, make_interp_spline

from arm_motion.geometry.collisions import TOUCH, Collisions, Obstacles
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import UP, posed, shifted
from arm_motion.kinematics import Kinematics
from arm_motion.robot import Robot
from arm_motion.timing import Trajectory, timed
from arm_motion.workcell import Workcell
from clock_explorer.toy import Pair, Toy
from grounding_base.errors import MotionError
from qtc_perception.rotations import UNTURNED
from qtc_perception.solids import Scene, Solid
from qtc_perception.tracks import Floats

GRID = 11  # places along each side
HEIGHT = 0.012  # metres of the tool above the table, where the fingers meet both hands
HOVER = 0.08  # and from which it comes down


class Postures:
    """Solved and checked for the whole square before anything moves, and then interpolated.

    Solving step by step would let a seventh joint drift with every lap around the clock.
    `pivot` is in the arm's base, and the clock's axes are the base's.
    """

    def __init__(self, robot: Robot, toy: Toy, pivot: Pair, description: str | None = None) -> None:
        self._robot, self._toy, self._pivot = robot, toy, pivot
        bullet = Workcell(robot, description)
        self.kinematics = kinematics = Kinematics(bullet, robot)
        self._links, home = Links(bullet, kinematics, robot), kinematics.home
        x, y, _ = kinematics.forward(home)[1][:, 0]
        yaw = math.atan2(y, x) + math.atan2(pivot[1], pivot[0])
        cos, sin = math.cos(yaw), math.sin(yaw)
        self._down = np.array([[cos, sin, 0], [sin, -cos, 0], [0, 0, -1]])
        axis = np.linspace(-toy.reach, toy.reach, GRID)
        try:
            middle = self._solve((0, 0), HEIGHT, home)
            grid = np.array([[self._solve((x, y), HEIGHT, middle) for y in axis] for x in axis])
            for row in grid:
                self._check(row, {})
        except MotionError as error:
            raise MotionError(f"{error}; move the clock, or make its side shorter") from error
        along_x = make_interp_spline(axis, grid)
        both = make_interp_spline(axis, along_x.c, axis=1)
        self._spline = NdBSpline((along_x.t, both.t), both.c.swapaxes(0, 1), 3)

    def joints(self, positions: Floats, velocities: Floats) -> tuple[Floats, Floats]:
        """The fingertip's (n, 2) and (n, 2) to the joints' (n, J) and (n, J)."""
        by_x, by_y = (self._spline(positions, nu=order) for order in ((1, 0), (0, 1)))
        return self._spline(positions), by_x * velocities[:, :1] + by_y * velocities[:, 1:]

    def fingertip(self, joints: Floats) -> list[float]:
        """x, y and z in the arm's base."""
        return list(self.kinematics.forward(joints)[0].tolist())

    def approach(self, joints: Floats, position: Pair) -> Trajectory:
        """From these joints to above a place, and then down to it, clear of the hands' sweep."""
        robot, kinematics = self._robot, self.kinematics
        down = [self._spline(position)]
        for height in np.linspace(HEIGHT, HOVER, 6)[1:]:
            down.insert(0, self._solve(position, height, down[0]))
        up, tool = [joints], kinematics.frames(joints[None])[0, -1]
        for rise in np.arange(0.005, robot.table + HOVER - tool[2, 3], 0.01):  # out of the clock
            up.append(kinematics.inverse(shifted(tool, rise * UP), up[-1]))
        across = np.linspace(up[-1], down[0], 12)
        size = np.array([2 * max(self._toy.lengths)] * 2 + [3 * self._toy.hand_width])
        centre = np.array([*self._pivot, robot.table + size[2] / 2])
        self._check(np.array([*across, *down]), {"the clock": Solid(centre, UNTURNED, size)})
        path = np.array([*up, *across[1:-1], *down])
        tools = kinematics.frames(path)[:, -1, :3, 3]
        speed = min(robot.tool_speed, self._toy.speed)
        return timed(path, tools, kinematics.velocity, robot.acceleration, speed)[0]

    def _check(self, path: Floats, scene: Scene) -> None:
        obstacles = Obstacles(self._robot, scene)
        collisions = Collisions(self._links, obstacles, self._robot.gripper.closed)
        collisions.keeping(collisions.margins.clip(0, TOUCH)).check(path)

    def _solve(self, position: Pair, height: float, near: Floats) -> Floats:
        target = np.array([*np.add(self._pivot, position), self._robot.table + height])
        return self.kinematics.inverse(posed(target, self._down), near)
