"""Everyday verbs from three simulated lessons, in physics, with things of other sizes."""

import numpy as np
import pytest

pytest.importorskip("pybullet")

from command_executive.simulated import Simulation
from coordinator.model import Model
from qtc_perception.bodies import Body
from qtc_perception.rotations import matrices
from qtc_perception.tracks import Episode, Track
from sim_tutor import kitchen
from sim_tutor.kitchen_things import IDS, NAMES

THINGS = {
    "mug": ((0.45, -0.25), Body("cup", (0.06, 0.06, 0.12))),
    "lid": ((0.35, 0.3), Body("cylinder", (0.06, 0.06, 0.015))),
    "bowl": ((0.55, 0.05), Body("cup", (0.24, 0.24, 0.05))),
}
MUG, LID, BOWL = (IDS[noun] for noun in THINGS)


@pytest.fixture(scope="module")
def simulation(tmp_path_factory):
    model = Model(tmp_path_factory.mktemp("kitchen") / "verbs.model")
    for thing, words in NAMES.items():
        model.name(thing, words)
    model.teach(kitchen.demonstrate(3, verbs=["pour", "lift", "put_in", "shake", "take_off"]))
    return Simulation(model)


def scene(sentence):
    tracks = {IDS[n]: Track([0], [(*at, body.size[2] / 2)]) for n, (at, body) in THINGS.items()}
    return Episode("e", tracks, sentence, bodies={IDS[n]: body for n, (_, body) in THINGS.items()})


def done(method, sentence):
    outcome, run = method(scene(sentence))
    assert outcome.achieved, outcome.answer
    return run.tracks


def test_it_pours_and_puts_the_mug_back(simulation):
    mug = done(simulation.perform, "pour the mug into the bowl")[MUG]
    axes = matrices(mug.orientations)[:, :, 2]
    mouths = (mug.positions + 0.06 * axes)[axes[:, 2] < 0.2]
    assert len(mouths) > 10
    assert np.hypot(*(mouths[:, :2] - [0.55, 0.05]).T).max() < 0.1
    assert mug.positions[-1] == pytest.approx(mug.positions[0], abs=0.01)


def test_it_goes_on_from_what_it_still_holds(simulation):
    assert done(simulation.perform, "lift the lid")[LID].positions[-1, 2] > 0.1
    lid = done(simulation.go_on, "put the lid in the bowl")[LID].positions
    assert lid[0, 2] > 0.1
    assert lid[-1] == pytest.approx([0.55, 0.05, 0.0135], abs=0.01)


def test_it_sets_down_what_it_holds_to_take_another(simulation):
    done(simulation.perform, "lift the lid")
    tracks = done(simulation.go_on, "lift the mug")
    assert tracks[LID].positions[-1, 2] == pytest.approx(0.0075, abs=0.002)
    assert tracks[MUG].positions[-1, 2] > 0.15


def test_it_does_not_take_off_what_was_never_on(simulation):
    outcome, _ = simulation.perform(scene("take the lid off the mug"))
    assert outcome[:3] == (False, "The lid is not on the mug.", False)
