"""Times a path of joint positions within velocity and acceleration limits, by TOPP-RA."""

from typing import NamedTuple

import numpy as np
import toppra
from toppra.constraint import JointAccelerationConstraint, JointVelocityConstraint

from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats, covered

PERIOD = 0.04
CLOSEST_KNOTS = 0.008  # seconds at full speed


class Trajectory(NamedTuple):
    """From rest to rest."""

    times: Floats  # (n,) seconds from the start, increasing
    positions: Floats  # (n, J)
    velocities: Floats  # (n, J)

    def slowed(self, factor: float) -> "Trajectory":
        return Trajectory(self.times * factor, self.positions, self.velocities / factor)


def timed(
    path: Floats, tool: Floats, velocity: Floats, acceleration: float, tool_speed: float
) -> Trajectory:
    """`path` is (n, J), and `tool`, (n, 3), where the tool is at each point."""
    # The tool's own path is timed as one more joint.
    points = np.column_stack([path, covered(tool)])
    speeds = np.append(velocity, tool_speed)
    seconds = np.r_[0, abs(np.diff(points, axis=0) / speeds).max(axis=1).cumsum()]
    if seconds[-1] < CLOSEST_KNOTS:
        return Trajectory(np.array([0.0, PERIOD]), path[[0, -1]], np.zeros_like(path[:2]))
    # Knots that nearly coincide would make the spline swing wide.
    distinct = [0]
    for i, reached in enumerate(seconds[:-1]):
        if min(reached - seconds[distinct[-1]], seconds[-1] - reached) > CLOSEST_KNOTS:
            distinct.append(i)
    distinct.append(len(seconds) - 1)
    knots = seconds[distinct]
    spline = toppra.SplineInterpolator(knots, points[distinct], bc_type="natural")
    accelerations = np.append(np.full(len(velocity), acceleration), np.finfo(np.float32).max)
    limits = [JointVelocityConstraint(speeds), JointAccelerationConstraint(accelerations)]
    grid = np.linspace(0, knots[-1], 2 * len(knots) + 10)
    solver = toppra.algorithm.TOPPRA(limits, spline, gridpoints=grid, solver_wrapper="seidel")
    if (curve := solver.compute_trajectory()) is None:
        raise MotionError("I cannot time this path within my limits")
    times = np.linspace(0, curve.duration, int(curve.duration / PERIOD) + 2)
    positions, velocities = curve(times)[:, :-1], curve(times, 1)[:, :-1]
    velocities[[0, -1]] = 0  # controllers want exactly 0
    # TOPP-RA holds the limits at its grid points only, so take up what is left between them.
    too_fast = abs(velocities / velocity).max()
    too_sharp = abs(np.diff(velocities, axis=0)).max() / times[1] / acceleration
    return Trajectory(times, positions, velocities).slowed(max(1.0, too_fast, too_sharp**0.5))
