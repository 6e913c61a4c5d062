from dataclasses import replace

import numpy as np
import pytest
from transforms3d.euler import euler2mat

pytest.importorskip("pybullet")

from arm_motion.calibration import Calibration
from arm_motion.control.watchdog import Watchdog
from arm_motion.planning import Planner
from arm_motion.robot import SHIPPED, Robot, Thing
from arm_motion.scene import solid_at
from grounding_base.errors import GroundingError
from qtc_perception.bodies import Body, Shape
from qtc_perception.frames import IDENTITY, Pose


def test_a_declared_body_wins_over_the_default_but_not_over_an_entry():
    objects = {"*": Thing(), "own": Thing((0.1, 0.1, 0.1)), "tagged": Thing(marker=(0, 0, 0.05))}
    robot, mug = replace(Robot.load("panda"), objects=objects), Body(Shape.CUP, (0.08, 0.08, 0.1))
    other, own, tagged = (
        solid_at(Pose((0.5, 0, 0.3)), n, robot, mug) for n in ("a", "own", "tagged")
    )
    assert [one.shape for one in (other, own, tagged)] == [Shape.CUP, Shape.BOX, Shape.CUP]
    assert (other.position[2], own.size[0], tagged.position[2]) == pytest.approx((0.3, 0.1, 0.25))
    assert solid_at(Pose((0.5, 0, 0.0)), "a", robot, mug).bottom == pytest.approx(0)


def test_robot_files_load_and_a_bad_one_names_its_fault(tmp_path):
    assert {len(Robot.load(file).joints) for file in SHIPPED.iterdir()} == {5, 6, 7}
    text = (SHIPPED / "panda.yaml").read_text()
    for old, new, cause in (
        ("velocity: 1.5", "velocity: -1", "velocity: .* greater than 0"),
        ("table:", "tabel:", "tabel"),
        ('"*": {', '"*": {shape: ball, ', "shape: .*cylinder"),
        ('"*": {', '"*": {mesh: lost.obj, ', "there is no file .*lost.obj"),
        ("tool_rpy: [0.0, 0.0, 0.0]", "tool_rpy: [0.0, 0.0, 1.57]", "check tool_rpy"),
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
