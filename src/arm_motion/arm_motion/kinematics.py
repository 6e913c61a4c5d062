"""Forward and inverse kinematics of a chain of revolute joints, within their limits.

The solver is damped least squares. `benchmarks/kinematics.py` measures it beside pink.
"""

import math

import numpy as np
from scipy.spatial.transform import Rotation
from transforms3d.euler import euler2mat

from arm_motion.geometry.convex import Ints
from arm_motion.geometry.poses import UP, posed
from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.compiled import compiled
from qtc_perception.tracks import Floats

DAMPING, LONGEST_STEP, ITERATIONS = 0.003, 0.4, 60
# Metres and radians within which a pose counts as reached, and the metres that a radian counts for.
EXACT = 5e-4, 0.01, 0.2
# Five joints cannot take every orientation, so they give up tilt first.
LOOSE = 3e-3, 0.2, 0.04
LIMIT_MARGIN = 0.03
# Radians of any joint between neighbouring poses of a path. More means the arm would flip.
STRIDE = 0.35
SEEDS = 8


def unreachable(pose: Floats) -> MotionError:
    return MotionError(f"I cannot reach ({', '.join(f'{x:.2f}' for x in pose[:3, 3])})")


class Kinematics:
    """Poses are (4, 4), of the tool in the base's frame."""

    def __init__(self, bullet: Workcell, robot: Robot) -> None:
        joints = [bullet.joints[name] for name in robot.joints]
        info = [bullet.info[joint] for joint in joints]
        if any(one[2] != bullet.JOINT_REVOLUTE for one in info):
            raise MotionError("only revolute joints can be listed in joints")
        limits = np.array([one[8:10] if one[8] < one[9] else (-math.tau, math.tau) for one in info])
        self.lower, self.upper = limits[:, 0] + LIMIT_MARGIN, limits[:, 1] - LIMIT_MARGIN
        self.velocity = np.array([min(one[11] or math.inf, robot.velocity) for one in info])
        self.home = np.array(robot.home)
        self.order = np.argsort(joints)  # of the listed joints, from the base to the tool
        frames = [np.eye(4)]
        for joint in sorted(joints):
            bullet.resetJointState(bullet.arm, joint, 0.0)
            # PyBullet gives each axis in its link's inertial frame. Ours turn about their z.
            axis = bullet.inertial_pose(joint)[:3, :3] @ bullet.info[joint][13]
            rotation = Rotation.align_vectors([axis], [UP])[0].as_matrix()
            frames.append(posed(bullet.link_pose(joint)[:3, 3], rotation))
        offset = posed(np.array(robot.tool_offset), euler2mat(*robot.tool_rpy))
        frames.append(bullet.link_pose(bullet.links[robot.tool]) @ offset)
        self._links = np.linalg.inv(frames[:-1]) @ frames[1:]
        self._tolerance = np.array(EXACT if len(joints) > 5 else LOOSE)
        self._limits = np.array([self.lower, self.upper])
        spread = np.interp(self.order.argsort(), [0, len(joints) - 1], [0.4, 1.6])
        self._nudges = np.random.default_rng(0).normal(0, spread, (SEEDS, len(joints)))
        self._nudges[0] = 0
        at_home = self.frames(self.home[None])[0]
        self._axis, self._facing = at_home[1, :3, 2], math.atan2(*at_home[-1, 1::-1, 3])

    def frames(self, path: Floats) -> Floats:
        """(n, J + 1, 4, 4) from (n, J): the base, each joint but the last, and the tool."""
        return _frames(self._links, self.order, np.ascontiguousarray(path, float))

    def forward(self, joints: Floats) -> tuple[Floats, Floats]:
        """The tool's position (3,) and rotation (3, 3)."""
        pose = self.frames(np.asarray(joints)[None])[0, -1]
        return pose[:3, 3], pose[:3, :3]

    def inverse(self, pose: Floats, near: Floats) -> Floats:
        if not len(found := self._solved(pose[None], near, math.inf)):
            raise unreachable(pose)
        return np.asarray(found[0])

    def postures(self, pose: Floats) -> list[Floats]:
        """Distinct joint positions that reach a pose, the nearest to home first. May be none."""
        turned = self.home.copy()
        turn = math.remainder(math.atan2(pose[1, 3], pose[0, 3]) - self._facing, math.tau)
        turned[self.order[0]] += self._axis[2] * turn
        found: list[Floats] = []
        for seed in turned + self._nudges:
            for joints in self._solved(pose[None], seed, math.inf):
                unwound = joints - math.tau * np.round((joints - self.home) / math.tau)
                joints = np.where((self.lower < unwound) & (unwound < self.upper), unwound, joints)
                if all(abs(joints - other).max() > 0.6 for other in found):
                    found.append(joints)
        return sorted(found, key=lambda joints: ((joints - turned) ** 2).sum())

    def along(self, poses: Floats, joints: Floats) -> Floats:
        """(m, J): from `joints` through the first m of `poses`, as far as the arm can follow."""
        return self._solved(poses, joints, STRIDE)

    def _solved(self, poses: Floats, joints: Floats, stride: float) -> Floats:
        chain = self._links, self.order, self._limits, self._tolerance
        return _along(*chain, np.ascontiguousarray(poses), np.array(joints, float), stride)


@compiled
def _chain(links: Floats, order: Ints, joints: Floats, frames: Floats) -> None:
    """Fills `frames`, (J + 2, 4, 4), after the base's: each joint's, and the tool's."""
    for k in range(len(links)):
        angle = joints[order[k]] if k < len(joints) else 0.0
        cos, sin = math.cos(angle), math.sin(angle)
        for i in range(4):
            for j in range(4):
                total = 0.0
                for m in range(4):
                    total += frames[k, i, m] * links[k, m, j]
                frames[k + 1, i, j] = total
            x, y = frames[k + 1, i, 0], frames[k + 1, i, 1]
            frames[k + 1, i, 0], frames[k + 1, i, 1] = cos * x + sin * y, cos * y - sin * x


@compiled
def _frames(links: Floats, order: Ints, path: Floats) -> Floats:
    frames = np.zeros((len(path), len(links) + 1, 4, 4))
    for n in range(len(path)):
        for i in range(4):
            frames[n, 0, i, i] = 1.0
        _chain(links, order, path[n], frames[n])
        for i in range(16):
            frames[n, -2, i // 4, i % 4] = frames[n, -1, i // 4, i % 4]
    return frames[:, :-1].copy()


@compiled
def _miss(tool: Floats, pose: Floats, weight: float, error: Floats) -> tuple[float, float]:
    """Metres and radians. Fills `error`, (6,), with the translation and the weighted rotation."""
    trace = 0.0
    for i in range(3):
        j, k = (i + 1) % 3, (i + 2) % 3
        error[i], error[3 + i] = pose[i, 3] - tool[i, 3], 0.0
        for m in range(3):
            error[3 + i] += tool[j, m] * pose[k, m] - tool[k, m] * pose[j, m]
            trace += tool[i, m] * pose[i, m]
    sine = math.sqrt(error[3] ** 2 + error[4] ** 2 + error[5] ** 2)
    angle = math.atan2(sine, trace - 1)
    for i in range(3, 6):
        error[i] *= weight * angle / (sine + 1e-12)
    return math.sqrt(error[0] ** 2 + error[1] ** 2 + error[2] ** 2), angle


@compiled
def _least_squares(jacobian: Floats, error: Floats, step: Floats, system: Floats) -> None:
    """Adds to `step` what best makes up `error`. `system` is (6, 7), to work in."""
    for i in range(6):
        system[i, 6] = error[i]
        for k in range(len(step)):
            system[i, 6] -= jacobian[i, k] * step[k]
        for j in range(6):
            system[i, j] = DAMPING**2 * (i == j)
            for k in range(len(step)):
                system[i, j] += jacobian[i, k] * jacobian[j, k]
    for i in range(6):  # positive definite, so it needs no pivoting
        for j in range(6):
            share = system[j, i] / system[i, i] * (i != j)
            for k in range(i, 7):
                system[j, k] -= share * system[i, k]
    for i in range(6):
        for k in range(len(step)):
            step[k] += jacobian[i, k] * system[i, 6] / system[i, i]


@compiled
def _along(
    links: Floats,
    order: Ints,
    limits: Floats,
    tolerance: Floats,
    poses: Floats,
    joints: Floats,
    stride: float,
) -> Floats:
    count, weight = len(joints), tolerance[2]
    path, frames = np.zeros((len(poses), count)), np.zeros((count + 2, 4, 4))
    jacobian, system = np.zeros((6, count)), np.zeros((6, 7))
    error, step = np.zeros(6), np.zeros(count)
    for i in range(4):
        frames[0, i, i] = 1.0
    for n in range(len(poses)):
        best, stalled, metres, radians = np.inf, 0, np.inf, np.inf
        before = joints.copy()
        for _ in range(ITERATIONS):
            _chain(links, order, joints, frames)
            metres, radians = _miss(frames[-1], poses[n], weight, error)
            off = metres + weight * radians
            stalled, best = (0, off) if off < 0.98 * best else (stalled + 1, best)
            if off < 2e-5 or stalled > 5:
                break
            for k in range(count):
                j, axis = order[k], frames[k + 1]
                for i in range(3):
                    u, v = (i + 1) % 3, (i + 2) % 3
                    jacobian[3 + i, j] = weight * axis[i, 2]
                    jacobian[i, j] = axis[u, 2] * (frames[-1, v, 3] - axis[v, 3])
                    jacobian[i, j] -= axis[v, 2] * (frames[-1, u, 3] - axis[u, 3])
            for _ in range(count):  # a joint that meets its limit is held, and the rest go on
                for j in range(count):  # spare joints keep from their limits, as the tool moves
                    out = 2 * (joints[j] - limits[0, j]) / (limits[1, j] - limits[0, j]) - 1
                    free = count > 6 and jacobian[3, j] + 2 * jacobian[4, j] + jacobian[5, j] != 0
                    step[j] = -min(6 * off, 0.3) * (0.2 * out + out**5) * free
                _least_squares(jacobian, error, step, system)
                held = False
                for j in range(count):
                    if (step[j] < 0 and joints[j] <= limits[0, j]) or (
                        step[j] > 0 and joints[j] >= limits[1, j]
                    ):
                        held = True
                        for i in range(6):
                            jacobian[i, j] = 0.0
                if not held:
                    break
            longest = LONGEST_STEP
            for j in range(count):
                longest = max(longest, abs(step[j]))
            for j in range(count):
                moved = joints[j] + step[j] * LONGEST_STEP / longest
                joints[j] = min(max(moved, limits[0, j]), limits[1, j])
        for j in range(count):
            if abs(joints[j] - before[j]) > stride:
                return path[:n]
            path[n, j] = joints[j]
        if not (metres < tolerance[0] and radians < tolerance[1]):
            return path[:n]
    return path
