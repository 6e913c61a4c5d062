"""Our inverse kinematics beside pink's, on the same poses and paths from the same starts.

Every problem comes from joint positions, so it has a solution. Pinocchio judges both solvers.
Each has the same limit on a step and on their number. Pink may stop as soon as it is within the
tolerance, where ours goes on to 0.02 mm, and each row shows the best of its settings for that row.
"""

import math
import time
from collections.abc import Callable
from itertools import product
from pathlib import Path

import numpy as np
import pink
import pinocchio
import pybullet_data
from pink.tasks import FrameTask, PostureTask

from arm_motion.kinematics import EXACT, ITERATIONS, LONGEST_STEP, STRIDE, Kinematics
from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from grounding_base.errors import MotionError
from qtc_perception.tracks import Floats

POSES, PATHS, POINTS = 300, 40, 60
DAMPINGS, POSTURES = (0.0, 0.01, 0.3), (0.0, 0.003)
Solver = Callable[[Floats, Floats], Floats]


class Pink:
    """`damping` is the frame task's. A `posture` task of that cost draws the joints to home."""

    def __init__(self, robot: Robot, damping: float = 0.0, posture: float = 0.0) -> None:
        whole = pinocchio.buildModelFromUrdf(Path(pybullet_data.getDataPath(), robot.urdf))
        locked = [i for i, name in enumerate(whole.names) if i and name not in robot.joints]
        model = pinocchio.buildReducedModel(whole, locked, pinocchio.neutral(whole))
        model.velocityLimit[:] = LONGEST_STEP
        hand = model.frames[model.getFrameId(robot.tool)]
        place = hand.placement * pinocchio.SE3(np.eye(3), np.array(robot.tool_offset))
        model.addFrame(pinocchio.Frame("tool", hand.parentJoint, place, pinocchio.OP_FRAME))
        self._at = pink.Configuration(model, model.createData(), np.array(robot.home))
        self._tasks = [FrameTask("tool", 1.0, EXACT[2], lm_damping=damping)]
        if posture:
            self._tasks.append(PostureTask(posture))
            self._tasks[1].set_target(np.array(robot.home))

    def reaches(self, joints: Floats, pose: Floats) -> bool:
        self._at.update(joints)
        tool = self._at.get_transform_frame_to_world("tool").homogeneous
        angle = np.linalg.norm(pinocchio.log3(tool[:3, :3].T @ pose[:3, :3]))
        return bool(np.linalg.norm(tool[:3, 3] - pose[:3, 3]) < EXACT[0] and angle < EXACT[1])

    def along(self, poses: Floats, joints: Floats) -> Floats:
        """Like ours, it gives up at the first pose that it misses."""
        at, path = self._at, []
        at.update(joints)
        for pose in poses:
            self._tasks[0].set_target(pinocchio.SE3(pose))
            for _ in range(ITERATIONS):
                step = pink.solve_ik(at, self._tasks, 1.0, "daqp", 1e-6, safety_break=False)
                at.integrate_inplace(step, 1.0)
                error = self._tasks[0].compute_error(at)
                if math.hypot(*error[:3]) < EXACT[0] and math.hypot(*error[3:]) < EXACT[1]:
                    break
            else:
                break
            path.append(at.q)
        return np.array(path)


def drawn(ours: Kinematics, random: np.random.Generator) -> Floats:
    """Joint positions with the tool above the table, and not pointing up."""
    while True:
        joints = random.normal(ours.home, 0.8)
        (x, y, z), rotation = ours.forward(joints)
        allowed = (ours.lower < joints).all() and (joints < ours.upper).all()
        if allowed and 0.3 < x < 0.7 and abs(y) < 0.35 and 0 < z < 0.4 and rotation[2, 2] < 0:
            return joints


def measured(
    solve: Solver, problems: list[tuple[Floats, Floats]], judge: Pink
) -> tuple[float, float]:
    """The share that it solves, and the seconds for each."""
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
    return float(np.mean(solved)), each


def compare(name: str) -> None:
    robot, random = Robot.load(name), np.random.default_rng(0)
    ours, judge = Kinematics(Workcell(robot), robot), Pink(robot)
    peers = [Pink(robot, *settings) for settings in product(DAMPINGS, POSTURES)]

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
        tried = (measured(peer.along, problems, judge) for peer in peers)
        both = measured(solve, problems, judge), max(tried, key=lambda one: (one[0], -one[1]))
        cells = (f"{share:.1%} | {1000 * seconds:.3g}" for share, seconds in both)
        print(f"| {name}, {title} | {' | '.join(cells)} |", flush=True)


if __name__ == "__main__":
    print("| | ours solves | ms each | pink solves | ms each |\n|---|---|---|---|---|")
    for shipped in ("panda", "xarm6"):
        compare(shipped)
