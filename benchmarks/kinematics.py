"""Our inverse kinematics beside pink's, on the same poses and paths from the same starts.

Every problem comes from joint positions, so it has a solution. Pinocchio judges both solvers.
"""

import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
import pink
import pinocchio
import pybullet_data
from pink.tasks import FrameTask

from arm_motion.geometry.poses import posed
from arm_motion.kinematics import EXACT, ITERATIONS, STRIDE, Kinematics
from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

POSES, PATHS, POINTS = 300, 40, 60
Solver = Callable[[Floats, Floats], Floats]


class Pink:
    def __init__(self, robot: Robot) -> None:
        whole = pinocchio.buildModelFromUrdf(Path(pybullet_data.getDataPath(), robot.urdf))
        locked = [i for i, name in enumerate(whole.names) if i and name not in robot.joints]
        model = pinocchio.buildReducedModel(whole, locked, pinocchio.neutral(whole))
        model.velocityLimit[:] = 0.4  # radians a step, as ours
        self._offset = posed(np.array(robot.tool_offset), np.eye(3))
        self._at = pink.Configuration(model, model.createData(), np.array(robot.home))
        self._task = FrameTask(robot.tool, 1.0, EXACT[2], lm_damping=0.01)

    def reaches(self, joints: Floats, pose: Floats) -> bool:
        self._at.update(joints)
        tool = self._at.get_transform_frame_to_world(self._task.frame).homogeneous @ self._offset
        angle = np.linalg.norm(pinocchio.log3(tool[:3, :3].T @ pose[:3, :3]))
        return bool(np.linalg.norm(tool[:3, 3] - pose[:3, 3]) < EXACT[0] and angle < EXACT[1])

    def along(self, poses: Floats, joints: Floats) -> Floats:
        path = []
        for pose in poses:
            self._task.set_target(pinocchio.SE3(pose @ np.linalg.inv(self._offset)))
            for _ in range(ITERATIONS):
                if self.reaches(joints, pose):
                    break
                step = pink.solve_ik(self._at, [self._task], 1.0, "daqp", 1e-6, safety_break=False)
                joints = joints + step
            path.append(joints)
        return np.array(path)


def drawn(ours: Kinematics, random: np.random.Generator) -> Floats:
    """Joint positions with the tool above the table, and not pointing up."""
    while True:
        joints = random.normal(ours.home, 0.8)
        (x, y, z), rotation = ours.forward(joints)
        allowed = (ours.lower < joints).all() and (joints < ours.upper).all()
        if allowed and 0.3 < x < 0.7 and abs(y) < 0.35 and 0 < z < 0.4 and rotation[2, 2] < 0:
            return joints


def measured(solve: Solver, problems: list[tuple[Floats, Floats]], judge: Pink) -> str:
    solve(*problems[0])
    began = time.process_time()
    paths = [solve(*problem) for problem in problems]
    each = (time.process_time() - began) / len(problems)
    solved = [
        len(path) == len(poses)
        and all(map(judge.reaches, path, poses))
        and abs(np.diff(path, axis=0)).max(initial=0) <= STRIDE
        for path, (poses, _) in zip(paths, problems, strict=True)
    ]
    return f"{np.mean(solved):.1%} | {1000 * each:.3g}"


def compare(name: str) -> None:
    robot, random = Robot.load(name), np.random.default_rng(0)
    ours, theirs = Kinematics(Workcell(robot), robot), Pink(robot)

    def one_pose(poses: Floats, joints: Floats) -> Floats:
        try:
            return ours.inverse(poses[0], joints)[None]
        except MotionError:
            return np.zeros((0, len(joints)))

    poses = [(ours.frames(drawn(ours, random)[None])[:, -1], ours.home) for _ in range(POSES)]
    lines = [np.linspace(drawn(ours, random), drawn(ours, random), POINTS) for _ in range(PATHS)]
    paths = [(ours.frames(line)[:, -1], line[0]) for line in lines]
    for title, problems, solve in (
        (f"{POSES} poses, from home", poses, one_pose),
        (f"{PATHS} paths of {POINTS} poses", paths, ours.along),
    ):
        both = (measured(one, problems, theirs) for one in (solve, theirs.along))
        print(f"| {name}, {title} | {' | '.join(both)} |", flush=True)


if __name__ == "__main__":
    print("| | ours solves | ms each | pink solves | ms each |\n|---|---|---|---|---|")
    for shipped in ("panda", "xarm6"):
        compare(shipped)
