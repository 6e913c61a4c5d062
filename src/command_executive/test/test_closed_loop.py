"""The scene changes while the simulated arm works. Results are read from the physics."""

import math
from collections import deque
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("pybullet")

from arm_motion.robot import Robot
from arm_motion.timing import timed
from command_executive.arm import rest_of
from command_executive.simulated import Simulation
from coordinator.model import Model
from qtc_perception.frames import Pose
from qtc_perception.rotations import UNTURNED, about, product
from qtc_perception.solids import Solid
from qtc_perception.tracks import Episode, Track
from sim_tutor.table import demonstrate

ONTO = "put the red block on the blue block"
RED, BLUE, GREEN = (0.42, -0.25, 0.02), (0.5, 0.15, 0.02), (0.62, -0.2, 0.02)
PLACES = {"block1": RED, "block3": BLUE, "block2": GREEN}
SCENE = Episode("e", {n: Track([0], [at]) for n, at in PLACES.items()}, ONTO, agents=("hand",))
WALL = Solid(np.array([0.47, 0.02, 0.09]), UNTURNED, np.array([0.2, 0.03, 0.18]))


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    model = Model(tmp_path_factory.mktemp("loop") / "verbs.model")
    model.teach(demonstrate(5))
    return Simulation(model)


class Saboteur:
    """Acts `times` times, each as soon as the arm has spent `after` seconds in the phase."""

    def __init__(self, phase, act, after=0.3, times=1):
        self._phase, self._act, self._after, self._times = phase, act, after, times
        self.samples, self.acted, self._entered = [], None, 0.0

    def __call__(self, table, phase, _):
        if not self.samples or self.samples[-1][1] != phase:
            self._entered = table.time
        self.samples.append((table.time, phase, table.joints))
        if self._times and phase == self._phase and table.time >= self._entered + self._after:
            self._times, self.acted, self._entered = self._times - 1, table.time, math.inf
            self._act(table)

    @property
    def phases(self):
        return {phase for _, phase, _ in self.samples}

    def travel(self, start, end):
        """Radians of any joint between these seconds after the act."""
        joints = [at for time, _, at in self.samples if start <= time - self.acted <= end]
        return np.ptp(joints, axis=0).max()


def stacked(run):
    offset = run.tracks["block1"].positions[-1] - run.tracks["block3"].positions[-1]
    return offset == pytest.approx([0, 0, 0.04], abs=0.015)


def shift(run, name):
    return np.ptp(run.tracks[name].positions, axis=0).max()


def hiding(simulation, metres=0.1):
    """A tracker that loses each marker near the gripper."""

    def tracker(table):
        tool = simulation.planner.kinematics.forward(table.joints)[0]
        return {n: p for n, p in table.markers().items() if math.dist(p.position, tool) > metres}

    return tracker


@pytest.mark.parametrize(
    ("phase", "name", "place"),
    [("carrying", "block3", (0.4, 0.3, 0.02)), ("approaching", "block1", (0.5, -0.1, 0.02))],
)
def test_it_stops_at_once_for_a_moved_object_and_follows_it(simulation, phase, name, place):
    saboteur = Saboteur(phase, lambda table: table.move(name, place))
    outcome, run = simulation.perform(SCENE, saboteur)
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer
    assert saboteur.travel(-0.2, 0) > 0.01 > saboteur.travel(0.2, 0.5)  # simulated seconds


def test_it_goes_round_what_is_put_in_its_way(simulation):
    outcome, run = simulation.perform(SCENE, Saboteur("carrying", lambda t: t.add("wall", WALL)))
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer
    assert shift(run, "wall") < 0.002


def test_a_bystander_that_is_moved_out_of_the_way_neither_stops_nor_fails_it(simulation):
    saboteur = Saboteur("carrying", lambda table: table.move("block2", (0.75, -0.4, 0.02)))
    outcome, _ = simulation.perform(SCENE, saboteur)
    assert outcome.achieved, outcome.answer
    assert "looking" not in saboteur.phases


def test_it_says_what_blocks_the_goal_and_keeps_its_object(simulation):
    saboteur = Saboteur("carrying", lambda table: table.move("block2", (*BLUE[:2], 0.06)))
    outcome, run = simulation.perform(SCENE, saboteur)
    assert not outcome.achieved
    assert "the green block" in outcome.answer.lower()
    assert outcome.answer.endswith("I still hold the red block.")
    simulation.arm.table.move("block2", GREEN)
    outcome, run = simulation.go_on(SCENE)
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer


def test_a_hidden_object_stays_an_obstacle(simulation):
    def tracker(table):
        return {n: pose for n, pose in table.markers().items() if n != "wall" or table.time < 1.5}

    def act(table, phase, _):
        if "wall" not in table.solids():
            table.add("wall", WALL)
        if phase == "grasping":
            table.move("block3", (0.45, 0.25, 0.02))

    outcome, run = simulation.perform(SCENE, act, tracker)
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer
    assert shift(run, "wall") < 0.002


@pytest.mark.parametrize("hidden", [0, 0.1])
def test_it_takes_up_again_what_is_knocked_from_its_fingers(simulation, hidden):
    saboteur = Saboteur("carrying", lambda table: table.knock("block1"), 0.8)
    outcome, run = simulation.perform(SCENE, saboteur, hiding(simulation, hidden))
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer


def test_it_gives_up_on_an_object_that_it_keeps_losing(simulation):
    saboteur = Saboteur("carrying", lambda table: table.knock("block1"), 0.5, times=9)
    outcome, _ = simulation.perform(SCENE, saboteur)
    assert outcome.answer == "I dropped the red block, and have given up after 3 tries."


def test_it_tries_again_after_closing_on_nothing(simulation):
    saboteur = Saboteur("grasping", lambda table: table.move("block1", (0.35, -0.1, 0.02)), 0)
    outcome, run = simulation.perform(SCENE, saboteur)
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer


@pytest.mark.parametrize("hidden", [0, 0.1])
def test_it_leaves_a_swapped_object_and_takes_the_right_one(simulation, hidden):
    def swap(table):
        table.move("block1", GREEN)
        table.move("block2", RED)

    outcome, run = simulation.perform(
        SCENE, Saboteur("grasping", swap, 0), hiding(simulation, hidden)
    )
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer
    assert run.tracks["block2"].positions[-1] == pytest.approx(RED, abs=0.01)


@pytest.mark.parametrize(("stays", "achieved"), [(2.0, True), (math.inf, False)])
def test_it_halts_while_a_hand_is_near_its_path(simulation, monkeypatch, stays, achieved):
    monkeypatch.setattr("command_executive.execution.PATIENCE", 3.0)
    saboteur = Saboteur("carrying", lambda _: None)

    def tracker(table):
        near = saboteur.acted and table.time < saboteur.acted + stays
        return table.markers() | {"hand": Pose((0.5, 0.1, 0.15) if near else (1.0, 0.6, 0.1))}

    outcome, run = simulation.perform(SCENE, saboteur, tracker)
    assert (outcome.achieved, stacked(run)) == (achieved, achieved), outcome.answer
    assert achieved or "a hand stays near my path" in outcome.answer
    assert saboteur.travel(-0.2, 0) > 0.01 > saboteur.travel(0.15, 2.3)
    assert "hand" not in run.tracks


def test_it_is_not_done_if_it_cannot_see_the_result(simulation):
    saboteur = Saboteur("releasing", lambda _: None, 0)

    def tracker(table):
        return {n: p for n, p in table.markers().items() if n != "block1" or not saboteur.acted}

    outcome, run = simulation.perform(SCENE, saboteur, tracker)
    assert stacked(run)
    assert outcome[:2] == (False, "I have moved, but cannot see the red block to check the result.")


def test_it_is_not_done_if_the_result_is_undone(simulation):
    saboteur = Saboteur("drawing back", lambda table: table.move("block1", RED), 0.8)
    assert not simulation.perform(SCENE, saboteur)[0].achieved


@pytest.mark.parametrize("seed", range(2))
def test_poor_tracking_is_no_disturbance(simulation, seed):
    random, past, sees = np.random.default_rng(seed), deque(maxlen=4), hiding(simulation)
    offset = random.normal(size=3)
    offset *= 0.005 / np.linalg.norm(offset)

    def tracker(table):
        past.append(sees(table))
        return {
            name: Pose(
                random.normal(offset + position, 0.003),
                product(
                    about(np.eye(3)[random.integers(3)], random.normal(0, 0.03)), np.array(turn)
                ),
            )
            for name, (position, turn) in past[0].items()
        }

    outcome, run = simulation.perform(SCENE, idle := Saboteur(None, None), tracker)
    assert (outcome.achieved, stacked(run)) == (True, True), outcome.answer
    assert not idle.phases & {"looking", "pausing"}


def test_a_push_is_no_disturbance(simulation):
    scene = replace(SCENE, sentence="use the red block to push the blue block")
    outcome, run = simulation.perform(scene, idle := Saboteur(None, None))
    assert outcome.achieved, outcome.answer
    assert shift(run, "block3") > 0.05
    assert "looking" not in idle.phases


def test_noisy_first_poses_settle_unnoticed(simulation):
    tilted = about(np.eye(3)[0], 0.08)
    tracks = {n: Track([0], [np.add(at, [0, 0, 0.012])], [tilted]) for n, at in PLACES.items()}
    outcome, run = simulation.perform(replace(SCENE, tracks=tracks), idle := Saboteur(None, None))
    assert outcome.achieved, outcome.answer
    assert "looking" not in idle.phases
    assert shift(run, "block2") < 0.001


@pytest.mark.parametrize("share", [0, 0.1, 0.5, 0.9, 1])
def test_the_rest_of_a_trajectory_starts_from_rest_and_keeps_the_limits(share):
    robot = Robot.load("panda")
    path = np.outer(np.sin(np.linspace(0, 9, 60)), np.linspace(0.2, 1, 7))
    whole, _ = timed(path, np.zeros((60, 3)), np.full(7, robot.velocity), robot.acceleration, 1.0)
    stop = round(share * (len(whole.times) - 1))
    rest, _ = rest_of(whole, whole.times[stop], whole.positions[stop], robot)
    assert (rest.positions[[0, -1]] == whole.positions[[stop, -1]]).all()
    assert not rest.velocities[[0, -1]].any()
    accelerations = np.diff(rest.velocities, axis=0) / np.diff(rest.times)[:, None]
    assert abs(accelerations).max() < 1.05 * robot.acceleration
