"""Hand-written motions, planned and then carried out in physics."""

from dataclasses import replace
from functools import cache
from pathlib import Path
from xml.etree.ElementTree import tostring

import numpy as np
import pytest

pytest.importorskip("pybullet")

import pybullet_data
import trimesh
from defusedxml.ElementTree import fromstring

from arm_motion.planning import Planner
from arm_motion.planning.adapting import dense
from arm_motion.robot import Box, Robot
from grounding_base.errors import MotionError
from qtc_perception.bodies import Shape
from qtc_perception.motions import Motion
from qtc_perception.rotations import about, angles_between, continuous, matrices, product
from qtc_perception.solids import FLOOR, Solid
from tabletop_sim.controllers import accepted
from tabletop_sim.table import Table

X, Y, Z = np.eye(3)
NONE = about(Z, 0.0)
HERE, THERE = (0.45, -0.2), (0.5, 0.15)
PANDA, XARM = Robot.load("panda"), Robot.load("xarm6")
ROBOTS = {
    "panda": PANDA,
    "xarm6": XARM,
    "narrow": replace(PANDA, gripper=replace(PANDA.gripper, open=0.034)),
    # Without its forearm's roll, the xArm has the five joints of a hobby arm.
    "five": replace(
        XARM, joints=XARM.joints[:3] + XARM.joints[4:], home=XARM.home[:3] + XARM.home[4:]
    ),
    "fenced": replace(PANDA, workspace=Box((0, -1, 0), (1, 0.08, 1))),
    "walled": replace(PANDA, obstacles=(Box((0.3, 0.1, 0), (0.6, 0.12, 0.03)),)),
}
both_arms = pytest.mark.parametrize("robot", ["panda", "xarm6"])


@cache
def planner(robot):
    return Planner(ROBOTS[robot])


@cache
def table(robot):
    return Table(ROBOTS[robot])


def solid(shape="box", size=(0.04, 0.04, 0.04), place=HERE, yaw=0.3, floor=0.0):
    return Solid(
        np.array([*place, floor + size[2] / 2]), about(Z, yaw), np.array(size), Shape(shape)
    )


def motion(thing, *keys, landmarks=(), **rest):
    """Of "a". Each key is a position, a turn from the start, and whether it is fixed."""
    places, turns, fixed = map(np.array, zip((thing.position, NONE, True), *keys, strict=True))
    poses, n = (places, continuous(product(turns, thing.orientation))), len(places)
    idle = np.zeros(n, bool), np.zeros((n, 3)), np.zeros(n)
    return dense(Motion("a", landmarks, *poses, np.linspace(0, 1, n), fixed, *idle, **rest))[0]


def carried(thing, place=THERE, floor=0.0, lift=0.1, **rest):
    end = np.array([*place, floor + thing.half_height])
    over = [(point + lift * Z, NONE, False) for point in (thing.position, end)]
    return motion(thing, *over, (end, NONE, True), **rest)


def planned(robot, wanted, scene):
    return planner(robot).plan(wanted, scene, np.array(ROBOTS[robot].home))


def followed(world, trajectory):
    names = world.robot.joints
    world.follow(accepted(names, names, list(zip(*trajectory, strict=True)), world.joints))
    while world.following:
        world.step()


def gripped(world, position):
    world.grip(position)
    while world.gripping:
        world.step()


def executed(world, plan):
    for leg in plan.legs:
        if leg.approach is not None:
            gripped(world, leg.grasp.opening)
            followed(world, leg.approach)
            gripped(world, world.robot.gripper.closed)
        followed(world, leg.carry)
        assert leg.grasp.holds(world.fingers)
        if leg.retreat is not None:
            gripped(world, leg.grasp.opening)
            followed(world, leg.retreat)


def performed(robot, wanted, scene):
    """The object ends where the motion does, and the rest move only as it says."""
    (world := table(robot)).lay_out(scene)
    executed(world, plan := planned(robot, wanted, scene))
    after = world.solids()
    assert after["a"].position == pytest.approx(wanted.positions[-1], abs=0.012)
    assert wanted.turnable or angles_between(after["a"].orientation, wanted.orientations[-1]) < 0.1
    for name in scene.keys() - {"a"}:
        shift = wanted.pushed[-1] * (name in wanted.landmarks)
        within = 0.012 if shift.any() else 0.001
        assert after[name].position == pytest.approx(scene[name].position + shift, abs=within)
    return plan


@both_arms
@pytest.mark.parametrize(
    "thing",
    [
        solid("cup", (0.06, 0.06, 0.08)),
        solid("cup", (0.095, 0.095, 0.1)),
        solid("cylinder", (0.07, 0.07, 0.015)),
        solid("cylinder", (0.065, 0.065, 0.24)),
        solid("box", (0.2, 0.025, 0.01)),
        solid("tray", (0.22, 0.15, 0.03)),
    ],
    ids=["mug", "wide mug", "lid", "bottle", "spoon", "tray"],
)
def test_a_thing_of_any_shape_is_carried(robot, thing):
    performed(robot, carried(thing), {"a": thing})


def test_a_thing_that_is_seen_to_hover_is_grasped_where_it_stands():
    seen = solid(floor=0.006)
    assert planned("panda", carried(seen), {"a": seen}).solid.bottom == pytest.approx(0)


def test_a_gripper_with_one_fixed_jaw_grasps():
    urdf = fromstring(Path(pybullet_data.getDataPath(), PANDA.urdf).read_text())
    joint = urdf.find("joint[@name='panda_finger_joint2']")
    joint.set("type", "fixed")
    joint.find("origin").set("xyz", "0 -0.03 0.0584")
    joint.remove(joint.find("mimic"))
    lopsided, thing = Planner(PANDA, tostring(urdf, "unicode")), solid()
    [leg] = lopsided.plan(carried(thing), {"a": thing}, np.array(PANDA.home)).legs
    assert leg.grasp.fingers == pytest.approx(0.01, abs=0.002)


def test_a_concave_mesh_is_held_where_it_is_narrow_and_its_hollow_is_free(tmp_path):
    bars = [((0.16, 0.03, 0.03), (0, 0.05, 0))] + [
        ((0.03, 0.13, 0.03), (x, 0, 0)) for x in (-0.065, 0.065)
    ]
    parts = [trimesh.creation.box(size).apply_translation(place) for size, place in bars]
    trimesh.util.concatenate(parts).export(file := tmp_path / "u.stl")
    thing = solid(size=(0.16, 0.13, 0.03), yaw=0.0)._replace(mesh=str(file))
    within = solid(size=(0.03, 0.03, 0.05), place=(THERE[0], THERE[1] - 0.03))
    performed("panda", carried(thing), {"a": thing, "b": within})


@pytest.mark.parametrize("robot", ["panda", "xarm6", "narrow", "five"])
def test_a_plan_keeps_every_limit_and_the_motion_s_pauses(robot):
    wanted = carried(thing := solid())
    wanted.pauses[10] = 0.5
    plan, kinematics = performed(robot, wanted, {"a": thing}), planner(robot).kinematics
    [leg] = plan.legs
    for times, positions, velocities in leg.parts:
        assert (np.diff(times) > 0).all()
        assert not velocities[[0, -1]].any()
        assert ((positions > kinematics.lower - 0.01) & (positions < kinematics.upper + 0.01)).all()
        assert (abs(velocities) <= kinematics.velocity * 1.001).all()
        sharpest = (abs(np.diff(velocities, axis=0)).T / np.diff(times)).max()
        assert sharpest <= ROBOTS[robot].acceleration * 1.001
    assert np.ptp(leg.carry.times[abs(leg.places - 10) < 1e-6]) == pytest.approx(0.5)
    there = [planner(robot).carried(leg.grasp, at, thing).position for at in leg.carry.positions]
    named = plan.motion.positions[leg.places.round().astype(int)]
    assert np.array(there) == pytest.approx(named, abs=0.007)


@both_arms
def test_vessels_and_tall_neighbours_leave_little_room(robot):
    cube, bowl = solid(floor=FLOOR), solid("cup", (0.18, 0.18, 0.06))
    performed(robot, carried(cube), {"a": cube, "b": bowl})
    cube, vase = solid(size=(0.03, 0.03, 0.03)), solid("cup", (0.07, 0.07, 0.12), THERE)
    into = carried(cube, floor=FLOOR, lift=0.15, landmarks=("b",), turnable=True)
    performed(robot, into, {"a": cube, "b": vase})
    bottle = solid("cylinder", (0.07, 0.07, 0.24), (THERE[0], THERE[1] + 0.07))
    performed(robot, carried(cube, turnable=True), {"a": cube, "b": bottle})


@both_arms
def test_a_mug_is_tipped_over_a_bowl_with_its_mouth_free(robot):
    mug, bowl = solid("cup", (0.065, 0.065, 0.1)), solid("cup", (0.15, 0.15, 0.06), THERE)
    up, over = ([*HERE, 0.16], NONE, False), ([THERE[0], THERE[1] - 0.05, 0.16], NONE, True)
    keys = up, over, (over[0], about(X, -2.0), True), over, up, (mug.position, NONE, True)
    plan = performed(robot, motion(mug, *keys, landmarks=("b",)), {"a": mug, "b": bowl})
    assert abs(plan.legs[0].grasp.pose[2, 2]) < 0.75
    assert matrices(plan.motion.orientations)[:, 2, 2].min() == pytest.approx(np.cos(2.0))


@pytest.mark.parametrize(("axis", "angle"), [(Z, 9.5), (Y, np.pi)], ids=["round", "over"])
def test_a_turn_too_long_for_one_grasp_takes_two(axis, angle):
    thing = solid(size=(0.05, 0.04, 0.04), yaw=0.0)
    keys = [(thing.position + 0.03 * Z, about(axis, a), False) for a in np.linspace(0, angle, 9)]
    wanted = motion(thing, *keys, (thing.position, about(axis, angle), True))
    assert len(performed("panda", wanted, {"a": thing}).legs) == 2


def tipped(thing, axis, angle):
    height = thing._replace(orientation=product(about(axis, angle), thing.orientation)).half_height
    keys = [([*HERE, thing.radius + 0.01], about(axis, a), False) for a in np.linspace(0, angle, 9)]
    return motion(thing, *keys, ([*HERE, height], about(axis, angle), True))


@both_arms
def test_a_slab_is_let_go_leaning_where_a_finger_would_be_under_it(robot):
    slab = solid(size=(0.15, 0.045, 0.12), yaw=0.0)
    wanted = tipped(slab, X, np.pi / 2)
    plan = performed(robot, wanted, {"a": slab})
    assert plan.motion.positions[-1] == pytest.approx(wanted.positions[-1])
    assert plan.legs[-1].places[-1] == len(plan.motion.positions) - 1


def test_a_long_box_is_turned_over_by_way_of_its_end():
    bar = solid(size=(0.15, 0.045, 0.05), yaw=1.2)
    (world := table("panda")).lay_out({"a": bar})
    executed(
        world, planned("panda", tipped(bar, matrices(bar.orientation)[:, 0], np.pi), {"a": bar})
    )
    after = world.solids()["a"]
    assert after.position == pytest.approx(bar.position, abs=0.012)
    assert np.diag(matrices(after.orientation).T @ matrices(bar.orientation)) == pytest.approx(
        (-1, 1, -1), abs=0.01
    )


def test_the_palm_stays_clear_of_a_tall_landmark_all_the_way_round():
    bottle, egg = solid("cylinder", (0.05, 0.05, 0.15), (0.5, 0)), solid(place=(0.5, -0.1))
    ring = [(0.5 + 0.1 * np.sin(a), -0.1 * np.cos(a), 0.021) for a in np.linspace(0, 6.2, 40)]
    keys = [(place, NONE, True) for place in ring]
    wanted = motion(egg, *keys, landmarks=("b",), turnable=True)
    assert performed("panda", wanted, {"a": egg, "b": bottle}).motion.positions[:, 2].max() < 0.025


def test_a_held_thing_is_carried_on_and_its_loss_shows_in_the_fingers():
    thing, world = solid("cup", (0.1, 0.1, 0.08)), table("panda")
    lifted = performed("panda", motion(thing, ([*HERE, 0.2], NONE, True), held=True), {"a": thing})
    grasp, scene = lifted.legs[0].grasp, world.solids()
    onward = motion(scene["a"], ([*THERE, 0.2], NONE, True), held=True)
    executed(world, plan := planner("panda").plan(onward, scene, world.joints, grasp))
    assert plan.legs[0].approach is None
    assert world.solids()["a"].position == pytest.approx((*THERE, 0.2), abs=0.005)
    world.knock("a")
    followed(world, planner("panda").home(world.solids(), world.joints, world.fingers))
    assert not grasp.holds(world.fingers)
    assert world.solids()["a"].bottom == pytest.approx(0, abs=0.002)
    assert world.joints == pytest.approx(PANDA.home, abs=0.01)


def test_what_enters_the_rest_of_a_plan_is_noticed():
    plan, watcher = planned("panda", carried(thing := solid()), {"a": thing}), planner("panda")
    post = solid(size=(0.04, 0.04, 0.13), place=(0.48, 0))
    assert watcher.obstruction(plan, {"a": thing}) is None
    assert watcher.obstruction(plan, {"a": thing, "b": post}).endswith("would hit b")
    assert watcher.obstruction(plan, {"b": post}, plan.duration - 0.3) is None
    hand = np.array([*THERE, 0.02])
    assert watcher.distance(hand, plan) == 0
    assert watcher.distance(hand, plan, horizon=0.3) > 0.2
    assert watcher.distance(hand + 0.3 * Y, plan) == pytest.approx(0.2, abs=0.05)


def test_the_arm_swings_round_what_stands_between_it_and_home():
    world, post = table("panda"), solid(size=(0.04, 0.04, 0.6), place=(0.36, -0.2), yaw=0.0)
    thing = solid(place=(0.2, -0.45))
    plan = performed("panda", carried(thing, (0.1, -0.5)), {"a": thing, "b": post})
    assert world.joints == pytest.approx(PANDA.home, abs=0.01)
    assert planner("panda").obstruction(plan, {"b": post}) is None


def push(robot="panda", size=(0.04, 0.04, 0.04), depth=0.1, **others):
    """A cube that stands askew pushes "b" along y."""
    thing = solid(place=(0.5, -0.2), yaw=0.5)
    meets = -size[1] / 2 - thing.reach(Y)
    wanted = motion(
        thing, ([0.5, meets - 0.02, 0.022], NONE, False), ([0.5, meets + depth, 0.022], NONE, True)
    )
    past = wanted.positions[:, 1] - meets
    wanted = wanted._replace(
        landmarks=("b",), touching=past > 0, pushed=np.outer(past.clip(0), Y), turnable=True
    )
    return robot, wanted, {"a": thing, "b": solid("box", size, (0.5, 0), 0.0)} | others


@both_arms
@pytest.mark.parametrize("size", [(0.04, 0.04, 0.04), (0.12, 0.12, 0.08)], ids=str)
def test_a_landmark_is_pushed_face_on(robot, size):
    plan = performed(*push(robot, size))
    assert abs(matrices(plan.motion.orientations[-1])[1]).max() > 0.99


def test_a_long_landmark_that_lies_aslant_is_met_where_it_does_not_swing_away():
    thing = solid("cylinder", (0.06, 0.06, 0.06), (0.5, -0.25))
    bar = solid(size=(0.3, 0.1, 0.04), place=(0.5, 0), yaw=0.9)
    meets = -0.08 / np.cos(0.9)
    wanted = motion(
        thing, ([0.5, meets - 0.02, 0.031], NONE, True), ([0.5, meets + 0.08, 0.031], NONE, True)
    )
    past = wanted.positions[:, 1] - meets
    wanted = wanted._replace(landmarks=("b",), touching=past > 0, pushed=np.outer(past.clip(0), Y))
    (world := table("panda")).lay_out(scene := {"a": thing, "b": bar})
    executed(world, plan := planned("panda", wanted, scene))
    assert abs(plan.motion.positions[-1, 0] - 0.5) > 0.01
    assert world.solids()["b"].position == pytest.approx(bar.position + 0.08 * Y, abs=0.025)


@pytest.mark.parametrize(
    ("task", "cause"),
    [
        (push(c=solid(place=(0.53, 0.125))), "push b into c"),
        (push(c=solid(place=(0.5, 0), floor=0.04)), "c lies on b"),
        (push("walled"), "push b into an obstacle"),
        (push("fenced"), "push b out of my workspace"),
        (push(size=(0.06, 0.06, 0.2), depth=0.005), "topple"),
        (("panda", carried(solid(), (1.2, 0)), {"a": solid()}), "cannot reach|workspace"),
        (("fenced", carried(solid()), {"a": solid()}), "outside my workspace"),
        (("walled", carried(solid(), (0.45, 0.11)), {"a": solid()}), "hit an obstacle"),
        (("panda", carried(solid()), {"a": solid(), "b": solid(floor=0.04)}), "b lies on a"),
        (("panda", carried(big := solid(size=(0.1, 0.1, 0.1))), {"a": big}), "too wide"),
        (("panda", carried(solid()), {}), "cannot see a"),
    ],
)
def test_what_cannot_be_done_is_refused_by_its_cause(task, cause):
    with pytest.raises(MotionError, match=cause):
        planned(*task)
