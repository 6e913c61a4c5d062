"""Forward and inverse kinematics for a tool that points down, within the joints' limits."""

import math

import numpy as np
from scipy.optimize import lsq_linear
from transforms3d.euler import euler2mat

from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

# Metres that a radian of tilt or turn counts for. Low, so that five joints give up tilt first.
TURN_WEIGHT = 0.04
DAMPING, LONGEST_STEP, ITERATIONS = 0.003, 0.3, 60
# A pose counts as reached within these, in metres and radians.
REACHED, TILTED = 5e-4, 0.2
LIMIT_MARGIN = 0.03


class Kinematics:
    def __init__(self, bullet: Workcell, robot: Robot) -> None:
        self._bullet = bullet
        self._joints = [bullet.joints[name] for name in robot.joints]
        self._links = [*self._joints, bullet.links[robot.tool]]
        info = [bullet.info[joint] for joint in self._joints]
        if any(one[2] != bullet.JOINT_REVOLUTE for one in info):
            raise MotionError("only revolute joints can be listed in joints")
        limits = np.array([one[8:10] if one[8] < one[9] else (-math.tau, math.tau) for one in info])
        self.lower, self.upper = limits[:, 0] + LIMIT_MARGIN, limits[:, 1] - LIMIT_MARGIN
        self.velocity = np.array([min(one[11] or math.inf, robot.velocity) for one in info])
        self._offset, self._turn = np.array(robot.tool_offset), euler2mat(*robot.tool_rpy)
        # PyBullet gives each axis in its link's inertial frame.
        self._axes = np.array([one[13] for one in info])[..., None]

    def place(self, joints: Floats) -> None:
        self._bullet.resetJointStatesMultiDof(
            self._bullet.arm, self._joints, joints[:, None].tolist()
        )

    def forward(self, joints: Floats) -> tuple[Floats, Floats, Floats]:
        """The tool's position (3,) and rotation (3, 3), and the Jacobian (6, J), in the base."""
        self.place(joints)
        states = self._bullet.getLinkStates(self._bullet.arm, self._links, 0, 1)
        turns = [state[1] for state in states[:-1]] + [states[-1][5]]
        rotations = np.reshape([self._bullet.getMatrixFromQuaternion(q) for q in turns], (-1, 3, 3))
        origins = np.array([state[4] for state in states])
        position = origins[-1] + rotations[-1] @ self._offset
        (x, y, z), (u, v, w) = (rotations[:-1] @ self._axes)[..., 0].T, (position - origins[:-1]).T
        jacobian = np.array([y * w - z * v, z * u - x * w, x * v - y * u, x, y, z])
        return position, rotations[-1] @ self._turn, jacobian

    def yaw(self, joints: Floats) -> float:
        """The heading of the tool's x axis."""
        rotation = self.forward(joints)[1]
        return math.atan2(rotation[1, 0], rotation[0, 0])

    def inverse(
        self, target: Floats, yaw: float, joints: Floats, stride: float = math.tau
    ) -> Floats:
        """Damped least squares, bounded by the limits and to within `stride` of `joints`."""
        lower, upper = (
            np.maximum(self.lower, joints - stride),
            np.minimum(self.upper, joints + stride),
        )
        cos, sin = math.cos(yaw), math.sin(yaw)
        down = np.array([[cos, sin, 0], [sin, -cos, 0], [0, 0, -1]])
        damping = DAMPING * np.eye(len(joints))
        for _ in range(ITERATIONS):
            position, rotation, jacobian = self.forward(joints)
            left = down @ rotation.T
            axis = (left - left.T)[[2, 0, 1], [1, 2, 0]]
            angle = math.atan2(math.hypot(*axis), left.trace() - 1)
            miss = target - position
            if math.hypot(*miss) < REACHED / 2 and angle < 0.005:
                return joints
            jacobian[3:] *= TURN_WEIGHT
            error = np.concatenate([miss, axis * TURN_WEIGHT * angle / (math.hypot(*axis) + 1e-12)])
            step = np.linalg.solve(jacobian.T @ jacobian + damping**2, jacobian.T @ error)
            low = np.maximum(lower - joints, -LONGEST_STEP)
            high = np.maximum(np.minimum(upper - joints, LONGEST_STEP), low + 1e-9)
            if (step < low).any() or (step > high).any():
                system = np.vstack([jacobian, damping]), np.pad(error, (0, len(joints)))
                step = lsq_linear(*system, (low, high), method="bvls").x
            if abs(step).max() < 1e-4:
                break
            joints = joints + step
        if math.hypot(*miss) > 6 * REACHED or angle > TILTED:
            raise MotionError(f"I cannot reach ({', '.join(f'{x:.2f}' for x in target)})")
        return joints
