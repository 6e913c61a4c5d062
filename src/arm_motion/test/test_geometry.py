from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("pybullet")

from scipy.optimize import nnls
from scipy.spatial.transform import Rotation

from arm_motion.geometry.collisions import Collisions, Obstacles
from arm_motion.geometry.convex import Hulls, gaps
from arm_motion.geometry.links import Links
from arm_motion.geometry.poses import posed, transformed
from arm_motion.geometry.shapes import CORNERS
from arm_motion.kinematics import Kinematics
from arm_motion.robot import Robot
from arm_motion.workcell import Workcell
from qtc_perception.rotations import UNTURNED
from qtc_perception.solids import Solid

PANDA, XARM = Robot.load("panda"), Robot.load("xarm6")
REVERSED = replace(PANDA, joints=PANDA.joints[::-1], home=PANDA.home[::-1])


@pytest.mark.parametrize("boxes", [False, True], ids=["clouds", "boxes with parallel faces"])
def test_the_gap_between_hulls_is_that_of_a_least_squares_solver(boxes):
    random, overlapping = np.random.default_rng(0), 0
    for seed in range(200):
        a, b = random.normal(0, 0.04, (2, 7, 3))
        rotation = Rotation.random(random_state=seed).as_matrix()
        if boxes:
            (a, b), rotation = CORNERS * random.uniform(0.004, 0.2, (2, 1, 3)), np.eye(3)
        pose = posed(random.normal(0, 0.06, 3), rotation)
        differences = (transformed(a, pose)[:, None] - b).reshape(-1, 3).T
        weights = nnls(np.vstack([differences, np.ones(differences.shape[1])]), [0, 0, 0, 1])[0]
        expected = np.linalg.norm(differences @ weights / weights.sum())
        frames = pose[None, None], np.eye(4)[None, None]
        found = gaps(Hulls.of([a]), frames[0], Hulls.of([b]), frames[1], np.ones((1, 1)))
        assert found.item() == pytest.approx(expected, abs=5e-5)
        overlapping += found.item() == 0
    assert 20 < overlapping < 180


@pytest.mark.parametrize("robot", [PANDA, XARM, REVERSED], ids=["panda", "xarm6", "reversed"])
def test_the_arm_is_where_pybullet_has_it_and_each_pose_is_found_again(robot):
    bullet = Workcell(robot)
    kinematics = Kinematics(bullet, robot)
    links = Links(bullet, kinematics, robot)
    solid = Solid(np.array([0.4, 0, 0.3]), UNTURNED, np.array([0.1, 0.2, 0.3]))
    box = bullet.box(solid.size, solid.position)
    collisions = Collisions(links, Obstacles(robot, {"a": solid}), robot.gripper.open)
    drawn = np.random.default_rng(0).normal(robot.home, 0.5, (50, len(robot.home)))
    for joints in drawn.clip(kinematics.lower, kinematics.upper):
        for name, position in zip(robot.joints, joints, strict=True):
            bullet.resetJointState(bullet.arm, bullet.joints[name], position)
        pose = kinematics.frames(joints[None])[0, -1]
        tool = bullet.link_pose(bullet.links[robot.tool]) @ [*robot.tool_offset, 1]
        assert pose[:, 3] == pytest.approx(tool, abs=1e-5)
        assert kinematics.forward(kinematics.postures(pose)[0])[0] == pytest.approx(
            tool[:3], abs=5e-4
        )
        theirs = max(min(contact[8] for contact in bullet.getClosestPoints(bullet.arm, box, 2)), 0)
        ours = collisions.gaps(joints[None], np.ones_like(collisions.margins))[0, :, 1].min()
        assert -0.01 < ours - theirs < 0.0015  # a link's hollows are filled in; PyBullet adds 1 mm
