from dataclasses import replace

import numpy as np
import pytest
from transforms3d.euler import euler2mat

pytest.importorskip("pybullet")

from arm_motion.calibration import Calibration
from arm_motion.planning import Planner, Task
from arm_motion.robot import SHIPPED, Box, Robot
from arm_motion.scene import Body
from arm_motion.watchdog import Watchdog
from grounding_base.errors import GroundingError, MotionError
from qtc_perception.frames import IDENTITY

PANDA, XARM = Robot.load("panda"), Robot.load("xarm6")
# Without its forearm's roll, the xArm has the five joints of a hobby arm.
FIVE = replace(XARM, joints=XARM.joints[:3] + XARM.joints[4:], home=XARM.home[:3] + XARM.home[4:])


def cube(x, y, z=0.02):
    return Body(np.array([x, y, z]), 0.3, np.full(3, 0.04))


def slide(robot, end=(0.45, 0.2, 0.02), **others):
    scene, planner = {"a": cube(0.45, -0.2), **others}, Planner(robot)
    task = Task("a", np.linspace(scene["a"].centre, end, 20), None, None)
    return planner, planner.plan(task, scene, np.array(robot.home))


@pytest.mark.parametrize("robot", [PANDA, XARM, FIVE], ids=["panda", "xarm6", "five joints"])
def test_a_plan_keeps_every_limit_and_clears_a_bystander(robot):
    planner, plan = slide(robot, b=cube(0.45, 0))
    kinematics = planner.kinematics
    for times, positions, velocities in plan[:3]:
        assert (np.diff(times) > 0).all()
        assert not velocities[[0, -1]].any()
        assert ((positions > kinematics.lower - 0.01) & (positions < kinematics.upper + 0.01)).all()
        assert (abs(velocities) <= kinematics.velocity * 1.001).all()
        assert abs(np.diff(velocities, axis=0)).max() / times[1] <= robot.acceleration * 1.001
    tool = np.array([kinematics.forward(joints)[0] for joints in plan.carry.positions])
    assert tool[[0, -1]] == pytest.approx(
        np.array([(0.45, -0.2, 0.02), (0.45, 0.2, 0.02)]), abs=0.003
    )
    assert tool[abs(tool[:, 1]) < 0.05, 2].min() > 0.065


@pytest.mark.parametrize("robot", [PANDA, XARM], ids=["panda", "xarm6"])
def test_the_jacobian_is_the_derivative_of_the_position(robot):
    forward, joints = Planner(robot).kinematics.forward, np.add(robot.home, 0.3)
    nudges = 1e-3 * np.eye(len(joints))
    slopes = [(forward(joints + nudge)[0] - forward(joints - nudge)[0]) / 2e-3 for nudge in nudges]
    assert forward(joints)[2][:3] == pytest.approx(np.transpose(slopes), abs=1e-3)


@pytest.mark.parametrize(
    ("robot", "arguments", "answer"),
    [
        (PANDA, {"end": (1.2, 0, 0.02)}, "cannot reach"),
        (replace(PANDA, workspace=Box((0, -1, 0), (1, 0.1, 1))), {}, "outside my workspace"),
        (
            replace(PANDA, obstacles=(Box((0.3, -0.01, 0), (0.6, 0.01, 0.2)),)),
            {},
            "hit an obstacle",
        ),
        (PANDA, {"b": cube(0.45, -0.2, 0.06)}, "b lies on a"),
    ],
)
def test_what_cannot_be_done_is_refused(robot, arguments, answer):
    with pytest.raises(MotionError, match=answer):
        slide(robot, **arguments)


def test_robot_files_load_and_a_bad_one_names_its_fault(tmp_path):
    assert {len(Robot.load(file).joints) for file in SHIPPED.iterdir()} == {5, 6, 7}
    text = (SHIPPED / "panda.yaml").read_text()
    for old, new, cause in (
        ("velocity: 1.5", "velocity: -1", "velocity: .* greater than 0"),
        ("table:", "tabel:", "tabel"),
        ("tool: panda_hand", "tool: paw", "has no paw"),
    ):
        (tmp_path / "robot.yaml").write_text(text.replace(old, new))
        with pytest.raises(GroundingError, match=cause):
            Planner(Robot.load(tmp_path / "robot.yaml"))


def test_calibration_recovers_the_transform_and_reports_its_residual(tmp_path):
    random = np.random.default_rng(0)
    tracked = random.uniform(-0.2, 0.2, (8, 3))
    touched = tracked @ euler2mat(3, 0.2, 1).T + (0.5, 0, 0.8)
    Calibration.fit("camera", tracked, random.normal(touched, 0.001)).save(tmp_path / "c.yaml")
    fit = Calibration.load(tmp_path / "c.yaml")
    assert 0.0005 < fit.residual < 0.003
    placed = fit.in_base(IDENTITY._replace(position=tracked[0]))
    assert placed.position == pytest.approx(touched[0], abs=0.003)
    with pytest.raises(GroundingError, match="residual"):
        Calibration.fit("camera", tracked * 1000, touched)
    with pytest.raises(GroundingError, match="one line"):
        Calibration.fit("camera", *2 * [np.linspace((0, 0, 0), (1, 0, 0), 5)])


@pytest.mark.parametrize(
    ("beat", "feedback", "error", "age", "fault"),
    [
        (2, 2, 0.01, 0, None),
        (1, 2, 0.01, 0, "the commanding node has died"),
        (2, 2, 0.01, 1, "the joint states are stale"),
        (2, 1, 0.01, 0, "the controller has fallen silent"),
        (2, 2, -0.2, 0, "a joint is 0.20 rad off its path"),
    ],
)
def test_the_watchdog(beat, feedback, error, age, fault):
    watchdog = Watchdog(0.1)
    assert watchdog.fault(age, 0) is None  # an arm that we do not move is none of its business
    watchdog.heartbeat(True, 0)
    watchdog.heartbeat(True, beat)
    watchdog.feedback([0, error], feedback)
    assert watchdog.fault(age, 2) == fault
