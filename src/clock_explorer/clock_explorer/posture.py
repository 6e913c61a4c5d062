"""An arm's joint positions for each place of its fingertip in the clock's square."""

import math

import numpy as np
from scipy.interpolate import NdBSpline, make_interp_spline

from arm_motion.collisions import Collisions
from arm_motion.kinematics import Kinematics
from arm_motion.robot import Robot
from arm_motion.scene import Body
from arm_motion.timing import Trajectory, timed
from arm_motion.workcell import Workcell
from clock_explorer.toy import Pair, Toy
from grounding_base.errors import MotionError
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
        self._collisions = Collisions(bullet, kinematics, robot)
        home = np.array(robot.home)
        self._yaw = kinematics.yaw(home) + math.atan2(pivot[1], pivot[0])
        axis = np.linspace(-toy.reach, toy.reach, GRID)
        try:
            middle = self._solve((0, 0), HEIGHT, home)
            grid = np.array([[self._solve((x, y), HEIGHT, middle) for y in axis] for x in axis])
            for row in grid:
                self._collisions.check_arm(row, robot.gripper.closed)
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
        up, tool, yaw = [joints], kinematics.forward(joints)[0], kinematics.yaw(joints)
        for height in np.arange(tool[2] + 0.005, robot.table + HOVER, 0.01):  # out of the clock
            up.append(kinematics.inverse(np.array([*tool[:2], height]), yaw, up[-1]))
        across = np.linspace(up[-1], down[0], 12)
        size = np.array([2 * max(self._toy.lengths)] * 2 + [3 * self._toy.hand_width])
        centre = np.array([*self._pivot, robot.table + size[2] / 2])
        self._collisions.arrange({"the clock": Body(centre, 0.0, size)})
        self._collisions.check_arm(np.array([*across, *down]), robot.gripper.closed)
        path = np.array([*up, *across[1:-1], *down])
        tools = np.array([kinematics.forward(one)[0] for one in path])
        speed = min(robot.tool_speed, self._toy.speed)
        return timed(path, tools, kinematics.velocity, robot.acceleration, speed)

    def _solve(self, position: Pair, height: float, near: Floats) -> Floats:
        target = np.array([*np.add(self._pivot, position), self._robot.table + height])
        return self.kinematics.inverse(target, self._yaw, near)
