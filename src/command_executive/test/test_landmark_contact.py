"""Only the contact that the verb calls for, as the simulator's physics reports it."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pytest

pytest.importorskip("pybullet")

from arm_motion.planning import Planner
from arm_motion.robot import Box, Robot, Thing
from arm_motion.scene import solid_at
from command_executive.executive import Executive, Outcome
from command_executive.simulated_arm import SimulatedArm
from coordinator.model import Model
from qtc_perception.frames import Pose
from sim_tutor.table import COMMANDS, demonstrate
from tabletop_sim.table import Table

PANDA = Robot.load("panda")
CUBE, TOWER, POST = (0.04, 0.04, 0.04), (0.06, 0.06, 0.2), (0.04, 0.04, 0.12)
CRATE, SLAB, CARTON = (0.12, 0.12, 0.08), (0.17, 0.17, 0.04), (0.1, 0.1, 0.25)


class Run(NamedTuple):
    outcome: Outcome
    touchers: set  # of the landmark
    red: np.ndarray
    blue: np.ndarray

    @property
    def shift(self):
        return np.linalg.norm(self.blue - self.blue[0], axis=1).max()


class WatchedTable(Table):
    def step(self):
        super().step()
        names = {body: name for name, body in self._objects.items()} | {self.bullet.arm: "arm"}
        for contact in self.bullet.getContactPoints(self._objects["block3"]):
            if contact[9] > 0 and contact[2] in names:
                self.touchers.add(names[contact[2]])


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    model = Model(tmp_path_factory.mktemp("contact") / "verbs.model")
    model.teach(demonstrate(5))
    return model.interpreter()


def perform(known, action, size=CUBE, robot=PANDA, **places):
    """Red is block1, green block2, and blue, the landmark, block3."""
    table, sized = WatchedTable(robot), replace(robot, objects={"block3": Thing(size)})
    table.touchers = set()
    places = {"block1": (0.5, -0.2, 0.02), "block3": (0.5, 0, size[2] / 2)} | places
    arm = SimulatedArm(table)
    arm.lay_out({name: solid_at(Pose(place), name, sized) for name, place in places.items()})
    sentence = COMMANDS[action].format("the red block", "the blue block")
    outcome = Executive(arm, Planner(robot)).perform(sentence, known)
    tracks = arm.history.tracks(3)
    return Run(outcome, table.touchers, tracks["block1"].positions, tracks["block3"].positions)


@pytest.mark.parametrize("robot", ["panda", "xarm6"])
@pytest.mark.parametrize("size", [TOWER, POST, CRATE, SLAB], ids=str)
@pytest.mark.parametrize("action", ["onto", "over", "around"])
def test_a_path_taught_with_cubes_clears_a_larger_landmark(known, action, size, robot):
    run = perform(known, action, size, Robot.load(robot))
    assert run.outcome.achieved, run.outcome.answer
    assert run.touchers == ({"block1"} if action == "onto" else set())
    assert run.shift < 0.002
    offset = (run.red - run.blue) @ [1, 1j, 0]
    assert {
        "onto": run.red[-1, 2] == pytest.approx(size[2] + 0.02, abs=0.002),
        "over": run.red[abs(offset).argmin(), 2] > size[2] and offset[-1].imag > size[1] / 2,
        "around": abs(np.angle(offset[1:] / offset[:-1]).sum()) > 5.3,
    }[action]


def test_a_goal_within_a_wide_landmark_moves_out_beside_it(known):
    run = perform(known, "behind", SLAB)
    assert (run.outcome.achieved, run.touchers) == (True, set())
    assert run.red[-1] == pytest.approx((0.62, 0, 0.02), abs=0.015)


@pytest.mark.parametrize("size", [CUBE, (0.03, 0.03, 0.03), CRATE, SLAB, CARTON], ids=str)
@pytest.mark.parametrize("action", ["push", "tap"])
def test_a_landmark_of_any_size_gives_way_as_far_as_was_taught(known, action, size):
    run = perform(known, action, size)
    assert run.outcome.achieved, run.outcome.answer
    assert run.touchers == {"block1"}
    assert run.shift == pytest.approx({"push": 0.1, "tap": 0.007}[action], abs=0.012)
    assert np.ptp(run.blue[:, 2]) < 0.002


def test_a_push_goes_past_a_bystander_that_is_clear_of_its_lane(known):
    run = perform(known, "push", block2=(0.59, 0.09, 0.02))
    assert (run.outcome.achieved, run.touchers) == (True, {"block1"})
    assert run.shift > 0.08


def test_a_bystander_does_not_lift_a_tap_off_its_landmark(known):
    run = perform(known, "tap", block2=(0.5, -0.115, 0.02))
    assert (run.outcome.achieved, run.touchers) == (True, {"block1"})


@pytest.mark.parametrize(
    ("action", "scene", "cause"),
    [
        ("push", {"block2": (0.5, 0.11, 0.02)}, "push the blue block into the green block"),
        ("push", {"block2": (0.53, 0.125, 0.02)}, "push the blue block into the green block"),
        ("push", {"block2": (0.5, 0, 0.06)}, "The green block lies on the blue block"),
        (
            "push",
            {"block2": (0.5, 0, 0.02), "block3": (0.5, 0, 0.06)},
            "push the blue block off the green block",
        ),
        (
            "push",
            {"robot": replace(PANDA, obstacles=(Box((0.4, 0.1, 0), (0.6, 0.12, 0.02)),))},
            "push the blue block into an obstacle",
        ),
        (
            "push",
            {"robot": replace(PANDA, workspace=Box((0, -1, 0), (1, 0.08, 1)))},
            "push the blue block out of my workspace",
        ),
        ("tap", {"size": TOWER}, "so tall and narrow that I would topple it"),
    ],
)
def test_an_unsafe_contact_is_refused_by_its_cause_before_any_motion(known, action, scene, cause):
    run = perform(known, action, **scene)
    assert cause in run.outcome.answer
    assert (run.outcome.achieved, run.outcome.moved) == (False, False)
    assert run.shift < 0.001


@pytest.mark.parametrize("x", [0.42, 0.5, 0.56])
def test_fingers_nearly_as_wide_as_the_cube_still_push_with_it(known, x):
    run = perform(known, "push", robot=Robot.load("xarm6"), block1=(x, -0.17, 0.02))
    assert run.outcome.achieved, run.outcome.answer
    assert run.touchers == {"block1"}
