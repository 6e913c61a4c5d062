import numpy as np
import pytest

pytest.importorskip("pybullet")

from arm_motion.robot import Robot
from grounding_base.errors import GroundingError, MotionError
from tabletop_sim.controllers import accepted
from tabletop_sim.layout import read_layout
from tabletop_sim.table import Table

JOINTS, NOW = ["a", "b"], np.array([0.0, 1.0])


def test_joints_are_matched_by_name():
    curve = accepted(JOINTS, ["b", "a"], [(2.0, [3.0, 2.0], [])], NOW)
    assert curve([0, 1, 2]) == pytest.approx(np.array([[0, 1], [1, 2], [2, 3]]))


@pytest.mark.parametrize(
    ("names", "points", "cause"),
    [
        (["a"], [(1, [0], [])], "joints"),
        (JOINTS, [], "empty"),
        (JOINTS, [(1, [0], [])], "too few"),
        (JOINTS, [(1, [0, 0], [0, 1e-3])], "last velocity"),
        (JOINTS, [(1, [0, 0], []), (1, [1, 1], [])], "do not increase"),
    ],
)
def test_it_rejects_what_ros2_control_rejects(names, points, cause):
    with pytest.raises(MotionError, match=cause):
        accepted(JOINTS, names, points, NOW)


def test_a_layout_gives_shapes_that_stand_still_and_a_bad_one_is_named():
    table = Table(robot := Robot.load("panda"))
    scene, words = read_layout("a 0.4 0 red; b 0.5 0.2 light blue cup 0.1 0.1 0.08;", robot)
    assert (scene["a"].shape, scene["b"].shape, scene["b"].top) == ("box", "cup", 0.08)
    table.lay_out(scene, words)
    table.move("a", (0.5, 0.2, 0.1))
    for _ in range(240):
        table.step()
    assert table.solids()["a"].bottom == pytest.approx(scene["b"].floor, abs=0.001)
    assert table.solids()["b"].position == pytest.approx(scene["b"].position, abs=0.001)
    for bad in ("a 0.4", "a x 0", "a 0.4 0 red ball 1 1 1", "a 0.4 0 red cup 1 0 1"):
        with pytest.raises(GroundingError, match=bad):
            read_layout(bad, robot)


def test_an_object_is_held_by_friction_alone():
    robot = Robot.load("panda")
    table = Table(robot)

    def height_after(seconds):
        for _ in range(int(240 * seconds)):
            table.step()
        return table.markers()["a"].position[2]

    table.lay_out(read_layout("a 0.4 0", robot)[0])
    table.move("a", (0.4, 0, 0.43))  # between the fingers
    table.bullet.setGravity(0, 0, 0)
    table.grip(robot.gripper.closed)
    height_after(1)
    table.bullet.setGravity(0, 0, -9.81)
    assert height_after(1) == pytest.approx(0.43, abs=0.005)
    assert table.fingers == pytest.approx(0.02, abs=0.002)
    table.grip(robot.gripper.open)
    assert height_after(2) == pytest.approx(0.02, abs=0.002)
