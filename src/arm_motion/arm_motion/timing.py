"""Times a path of joint positions within velocity and acceleration limits, by TOPP-RA."""

from collections.abc import Callable
from itertools import pairwise
from typing import NamedTuple

import numpy as np
import toppra
from scipy.interpolate import CubicHermiteSpline
from toppra.constraint import JointAccelerationConstraint, JointVelocityConstraint

from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats, covered

PERIOD = 0.04
CLOSEST_KNOTS, FARTHEST_KNOTS = 0.008, 0.06  # seconds at full speed
CRAWL = 0.25  # the least share of its neighbours' rates at which a grid point is passed


class Trajectory(NamedTuple):
    """From rest to rest."""

    times: Floats  # (n,) seconds from the start, increasing
    positions: Floats  # (n, J)
    velocities: Floats  # (n, J)

    def slowed(self, factor: float) -> "Trajectory":
        return Trajectory(self.times * factor, self.positions, self.velocities / factor)


def timed(
    path: Floats, tool: Floats, velocity: Floats, acceleration: float, tool_speed: float
) -> tuple[Trajectory, Floats]:
    """`path` is (n, J), and `tool`, (n, 3), where the tool is at each point.

    Also gives each sample's fractional index in the path.
    """
    # The tool's own path is timed as one more joint.
    points = np.column_stack([path, covered(tool)])
    speeds = np.append(velocity, tool_speed)
    seconds = np.r_[0, abs(np.diff(points, axis=0) / speeds).max(axis=1).cumsum()]
    if seconds[-1] < CLOSEST_KNOTS:
        ends = path[[0, -1]]
        seconds = np.array([0, max(PERIOD, (6 * np.ptp(ends, axis=0).max() / acceleration) ** 0.5)])
        return Trajectory(seconds, ends, 0 * ends), np.array([0.0, len(path) - 1])
    # Knots that nearly coincide would make the spline swing wide.
    distinct = [0]
    for i, reached in enumerate(seconds[:-1]):
        if min(reached - seconds[distinct[-1]], seconds[-1] - reached) > CLOSEST_KNOTS:
            distinct.append(i)
    distinct.append(len(seconds) - 1)
    # So would a long step into a corner.
    parts = np.r_[0, np.ceil(np.diff(seconds[distinct]) / FARTHEST_KNOTS).cumsum()]
    knots = np.interp(np.arange(parts[-1] + 1), parts, seconds[distinct])
    points = np.column_stack([np.interp(knots, seconds[distinct], p) for p in points[distinct].T])
    spline = toppra.SplineInterpolator(knots, points, bc_type="natural")
    accelerations = np.append(np.full(len(velocity), acceleration), np.finfo(np.float32).max)
    limits = [JointVelocityConstraint(speeds), JointAccelerationConstraint(accelerations)]
    # The spline bends most sharply at its knots, so each is a point of the grid.
    grid = np.interp(np.arange(3 * len(knots) - 2) / 3, np.arange(len(knots)), knots)
    solver = toppra.algorithm.TOPPRA(limits, spline, gridpoints=grid, solver_wrapper="seidel")
    rates = solver.compute_parameterization(0, 0)[1]
    if rates is None or not np.isfinite(rates).all():
        raise MotionError("I cannot time this path within my limits")
    times, reached, rate = _sampled(grid, rates)
    samples, velocities = spline(reached), spline(reached, 1)[:, :-1] * rate[:, None]
    places = np.interp(reached, seconds, np.arange(len(path)))
    places[[0, -1]] = 0, len(path) - 1
    velocities[[0, -1]] = 0  # controllers want exactly 0
    # TOPP-RA holds the limits at its grid points only, so take up what is left between them.
    too_fast = abs(velocities / velocity).max()
    too_sharp = abs(np.diff(velocities, axis=0)).max() / times[1] / acceleration
    trajectory = Trajectory(times, samples[:, :-1], velocities)
    return trajectory.slowed(max(1.0, too_fast, too_sharp**0.5)), places


def _sampled(grid: Floats, rates: Floats) -> tuple[Floats, Floats, Floats]:
    """Evenly spaced times, and at each the path's parameter and its rate, from those at a grid.

    TOPP-RA's own trajectory is a new spline in time, which can swing far off the checked path.
    """
    # At a corner it may stop dead, and two such stops in a row would never end.
    rates = rates.clip(0, 2.0)
    rates[1:-1] = np.maximum(rates[1:-1], CRAWL * np.maximum(rates[2:], rates[:-2]).clip(0.1))
    passed = np.r_[0, (2 * np.diff(grid) / (rates[1:] + rates[:-1])).cumsum()]
    times = np.linspace(0, passed[-1], int(passed[-1] / PERIOD) + 2)
    course = CubicHermiteSpline(passed, grid, rates)
    return times, course(times), course(times, 1)


def paused(
    path: Floats, pauses: Floats, timing: Callable[[Floats], tuple[Trajectory, Floats]]
) -> tuple[Trajectory, Floats]:
    """As `timing` gives, but resting at each point of the path for its `pauses`, (n,), seconds."""
    still = np.zeros((1, path.shape[1]))
    parts = [(np.zeros(1), path[:1], still, np.zeros(1))]

    def rest(index: int) -> None:
        if count := int(np.ceil(pauses[index] / PERIOD - 1e-3)):
            times = parts[-1][0][-1] + np.linspace(0, pauses[index], count + 1)[1:]
            stays = (np.repeat(one, count, axis=0) for one in (parts[-1][1][-1:], still, [index]))
            parts.append((times, *stays))  # type: ignore[arg-type]

    rest(0)
    for first, last in pairwise(np.unique([0, *np.flatnonzero(pauses > 0), len(path) - 1])):
        (times, positions, velocities), places = timing(path[first : last + 1])
        later = parts[-1][0][-1] + times[1:]
        parts.append((later, positions[1:], velocities[1:], first + places[1:]))
        rest(last)
    *trajectory, places = map(np.concatenate, zip(*parts, strict=True))
    return Trajectory(*trajectory), places
