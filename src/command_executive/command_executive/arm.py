"""What the executive needs of an arm, simulated or behind controllers."""

from collections.abc import Callable
from typing import Protocol

import numpy as np

from arm_motion.robot import Gripper, Robot
from arm_motion.timing import PERIOD, Trajectory
from command_executive.sight import Sight
from qtc_perception.tracks import Floats

# Fingers within this share of their travel from an end have reached it.
AT_END = 0.12


class Arm(Protocol):
    """Each call waits until it is done, and raises a `MotionError` if the arm is halted."""

    sight: Sight
    gripping: float | None  # the position that the fingers were last sent to

    def joints(self) -> Floats: ...
    def fingers(self) -> float: ...
    def wait(self) -> None:
        """For about one sample of the tracker."""

    def follow(self, trajectory: Trajectory, watch: Callable[[float], None]) -> None:
        """`watch` hears the seconds that are done, at each sample. It stops the arm by raising."""

    def grip(self, position: float, watch: Callable[[], None] = ...) -> None: ...


def opening(gripper: Gripper, fingers: float) -> float:
    """From 0 when closed to 1 when open."""
    return (fingers - gripper.closed) / (gripper.open - gripper.closed)


def rest_of(
    trajectory: Trajectory, seconds: float, joints: Floats, robot: Robot
) -> tuple[Trajectory, Floats]:
    """What is left for an arm that was stopped after `seconds`, and now stands at `joints`.

    Also gives each of its points' seconds in the whole trajectory.
    """
    times, positions, velocities = trajectory
    # It has braked a little further on. Only near points count, since a path may repeat itself.
    near = np.flatnonzero((times > seconds - 2 * PERIOD) & (times < seconds + 0.5))
    first = min(int(near[abs(positions[near] - joints).max(axis=1).argmin()]), len(times) - 2)
    # Running the clock at tanh(t / rise) adds no more acceleration than it takes away.
    rise = max(float(abs(velocities[first:]).max()) / robot.acceleration, 0.2)
    ahead = times[first:] - times[first]
    rates = np.sqrt(-np.expm1(-2 * ahead / rise))
    path = np.vstack([joints, positions[first + 1 :]])
    eased = Trajectory(ahead + rise * np.log1p(rates), path, velocities[first:] * rates[:, None])
    return eased, times[first:]


def backward(trajectory: Trajectory) -> Trajectory:
    times, positions, velocities = trajectory
    return Trajectory(times[-1] - times[::-1], positions[::-1], -velocities[::-1])
