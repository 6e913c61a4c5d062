import time
from dataclasses import replace

import numpy as np
import pytest

pytest.importorskip("pybullet")

from arm_motion.calibration import Calibration
from arm_motion.robot import Robot
from command_executive.sight import Sight
from command_executive.simulated import Simulation
from coordinator.model import Model
from grounding_base.errors import LessonError, MotionError
from qtc_perception.frames import IDENTITY, Snapshot
from qtc_perception.tracks import Episode, Track
from sim_tutor.table import COMMANDS, demonstrate, scenes

ONTO = "put the red block on the blue block"
PLACES = {"block1": (0.4, -0.18, 0.02), "block3": (0.5, 0.0, 0.02)}


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    model = Model(tmp_path_factory.mktemp("arm") / "verbs.model")
    model.teach(demonstrate(5))
    return model


def scene(sentence, **changes):
    places = {name: place for name, place in (PLACES | changes).items() if place}
    return Episode("e", {name: Track([0], [place]) for name, place in places.items()}, sentence)


@pytest.mark.parametrize("robot", ["panda", "xarm6"])
@pytest.mark.parametrize("action", COMMANDS)
def test_each_verb_carries_over_to_a_new_scene(model, robot, action):
    outcome, run = Simulation(model, robot).perform(dict(scenes(1, seed=7))[action])
    assert outcome.achieved, outcome.answer
    mover, other = (run.tracks[o].positions @ [1, 1j, 0] for o in (run.trajector, run.landmark))
    offset, shift = mover - other, other[-1] - other[0]
    assert {
        "onto": run.tracks[run.trajector].positions[-1, 2] == pytest.approx(0.06, abs=0.002),
        "over": (offset[-1] / offset[0]).real < -0.3 and abs(shift) < 0.003,
        "around": abs(np.angle(offset[1:] / offset[:-1]).sum()) > 5.3 and abs(shift) < 0.003,
        "push": (shift / -offset[0]).real > 0.25,
        "behind": abs(offset[-1] - 0.1) < 0.03,
        "rightward": shift.imag < -0.05,
        "tap": abs(offset).min() < 0.055 and abs(mover[-1] - mover[0]) < 0.025,
        "away": abs(offset[-1]) > abs(offset[0]) + 0.06,
    }[action]


@pytest.mark.parametrize(
    ("episode", "answer"),
    [
        (scene("never " + ONTO), "I do not know the word 'never'."),
        (scene("put the red block"), "I know these words, but not this sentence."),
        (scene(ONTO, block3=None), "I cannot see the blue block."),
        (scene(ONTO, block3=(1.1, 0, 0.02)), "(1.10, 0.00, "),
        (scene(ONTO, block2=(0.4, -0.18, 0.06)), "The green block lies on the red block."),
    ],
)
def test_a_refusal_is_in_words_and_moves_nothing(model, episode, answer):
    simulation = Simulation(model)
    outcome, _ = simulation.perform(episode)
    assert (outcome.achieved, outcome.moved, outcome.answer[: len(answer)]) == (
        False,
        False,
        answer,
    )
    assert simulation.arm.joints() == pytest.approx(Robot.load("panda").home, abs=1e-3)


def test_a_verb_too_large_is_refused_by_name(tmp_path):
    lesson = next(demonstrate(1))
    tracks = {name: Track(t.times, t.positions * 20) for name, t in lesson.tracks.items()}
    model = Model(tmp_path / "large.model")
    model.teach([replace(lesson, tracks=tracks)])
    assert f'"{lesson.sentence}" spans' in Simulation(model).perform(lesson)[0].answer


def test_a_verb_gains_a_phrasing_with_no_demonstration(tmp_path):
    model = Model(tmp_path / "verbs.model")
    lessons = list(demonstrate(3))
    model.teach(lessons)
    model.rephrase(
        "onto the green block goes the yellow block", "put the yellow block on the green block"
    )
    model.forget([lessons[1].name])
    assert Simulation(model).perform(scene("onto the blue block goes the red block"))[0].achieved
    assert any(pattern[0] == ["onto"] for pattern in model.interpreter().grammar())
    with pytest.raises(LessonError, match="already means"):
        model.rephrase(ONTO, "lift the red block over the blue block")


def test_poses_need_a_calibration_and_must_be_live():
    def seen(calibration, lag):
        sight = Sight(Robot.load("panda"), calibration, live_only=True)
        sight.see(Snapshot(time.time() - lag, {"a": IDENTITY}), "camera", 3)
        return sight.scene(0)

    calibration = Calibration("camera", IDENTITY._replace(position=(0.5, 0, 0.1)), 0.0)
    assert seen(calibration, 0)["a"].position.tolist() == [0.5, 0, 0.1]
    with pytest.raises(MotionError, match="calibrate me first"):
        seen(None, 0)
    with pytest.raises(MotionError, match="replay"):
        seen(calibration, 3600)


def test_a_late_pose_is_passed_over_only_if_its_object_has_a_live_one():
    robot = Robot.load("panda")
    sight = Sight(robot, None, live_only=True)

    def see(name, lag, x):
        pose = IDENTITY._replace(position=(x, 0, 0.02))
        sight.see(Snapshot(time.time() - lag, {name: pose}), robot.base, 3)

    see("a", 1.5, 0.3)
    see("a", 0, 0.5)
    assert sight.scene(0)["a"].position[0] == 0.5
    see("b", 1.5, 0.4)
    with pytest.raises(MotionError, match="replay"):
        sight.scene(0)
