"""From three simulated lessons to paths for things of other sizes, with no arm and no physics."""

from dataclasses import replace

import numpy as np
import pytest

from coordinator.commands.intent import Intent, set_down
from coordinator.commands.planning import layout, planned
from coordinator.commands.scenes import scene_of, tracks_of
from coordinator.model import Model
from grounding_base.errors import MotionError
from qtc_perception.bodies import Body, Shape
from qtc_perception.frames import Pose
from qtc_perception.rotations import UNTURNED, about, matrices
from qtc_perception.solids import Solid
from qtc_perception.tracks import Episode, Track
from sim_tutor import kitchen, table
from sim_tutor.kitchen_things import IDS, NAMES, UP
from sim_tutor.kitchen_verbs import VERBS

MUG, BOWL, POT, SPOON = (IDS[noun] for noun in ("mug", "bowl", "pot", "spoon"))


def taught(path, count, verbs=VERBS):
    model = Model(path / "verbs.model")
    for thing, words in NAMES.items():
        model.name(thing, words)
    model.teach(kitchen.demonstrate(count, 3, verbs=verbs))
    return model.interpreter()


@pytest.fixture(scope="module")
def known(tmp_path_factory):
    return taught(tmp_path_factory.mktemp("commands"), 3)


def solid(x, y, size, shape=Shape.BOX, base=0.0, yaw=0.0):
    return Solid(np.array([x, y, base + size[2] / 2]), about(UP, yaw), np.array(size), shape)


def cup(x, y, width, height, base=0.0):
    return solid(x, y, (width, width, height), Shape.CUP, base)


def best(known, sentence, scene):
    intent = Intent(known, sentence, scene)
    assert intent.question is None
    return next(intent.motions(scene))


SMALL = cup(0.4, -0.3, 0.05, 0.06)


@pytest.mark.parametrize("height", [0.01, 0.25])
def test_on_is_the_landmarks_own_top(known, height):
    scene = {MUG: SMALL, BOWL: solid(0.5, 0.1, (0.1, 0.15, height))}
    motion = best(known, "put the mug on the bowl", scene)
    assert motion.positions[-1] == pytest.approx([0.5, 0.1, height + 0.03], abs=0.002)
    assert not motion.held


def test_in_goes_over_the_rim_and_down_to_the_floor(known):
    motion = best(known, "put the mug in the bowl", {MUG: SMALL, BOWL: cup(0.5, 0.1, 0.1, 0.2)})
    assert motion.positions[-1] == pytest.approx([0.5, 0.1, 0.036], abs=0.002)
    apart = np.hypot(*(motion.positions[:, :2] - [0.5, 0.1]).T)
    assert motion.positions[(apart > 0.021) & (apart < 0.075), 2].min() > 0.23


@pytest.mark.parametrize("width", [0.04, 0.4])
def test_a_gap_is_kept_between_the_surfaces(known, width):
    scene = {MUG: SMALL, BOWL: cup(0.6, 0.1, width, 0.05)}
    offset = best(known, "put the mug left of the bowl", scene).positions[-1] - [0.6, 0.1, 0.03]
    assert offset == pytest.approx([0, width / 2 + 0.025 + 0.085, 0], abs=0.03)


def test_between_is_the_middle_of_the_gap(known):
    scene = {MUG: SMALL, BOWL: cup(0.6, -0.1, 0.06, 0.1), POT: cup(0.6, 0.3, 0.3, 0.1)}
    motion = best(known, "put the mug between the bowl and the pot", scene)
    assert motion.positions[-1] == pytest.approx([0.6, 0.04, 0.03], abs=0.002)


@pytest.mark.parametrize("height", [0.06, 0.3])
def test_the_mouth_is_tipped_over_the_vessel_whatever_the_height(known, height):
    scene = {MUG: cup(0.4, -0.3, 0.05, height), BOWL: cup(0.5, 0.1, 0.12, 0.15)}
    motion = best(known, "pour the mug into the bowl", scene)
    axes = matrices(motion.orientations)[:, :, 2]
    mouths = (motion.positions + axes * height / 2)[axes[:, 2] < 0.2]
    assert len(mouths)
    assert np.hypot(*(mouths[:, :2] - [0.5, 0.1]).T).max() < 0.06
    assert mouths[:, 2].min() > 0.15
    assert motion.positions[-1] == pytest.approx(motion.positions[0], abs=0.002)
    assert axes[-1] == pytest.approx(UP, abs=0.01)


@pytest.mark.parametrize("sloppy", range(3))
def test_a_lesson_that_only_grazed_the_landmark_is_not_imitated(tmp_path, sloppy):
    def over(number):
        shares, aside = np.linspace(0, 1, 60), 0.048 * (number == sloppy)
        arch = np.outer(np.sin(np.pi * shares), [aside, 0, 0.15 + 0.03 * number])
        path = np.array([0.5, -0.2, 0.02]) + np.outer(shares, [0, 0.4, 0]) + arch
        tracks = {MUG: Track(2 * shares, path), BOWL: Track([0], [[0.5, 0, 0.02]])}
        bodies = {MUG: Body(size=(0.04, 0.04, 0.04)), BOWL: Body(size=(0.1, 0.1, 0.04))}
        return Episode(str(number), tracks, "fly the mug over the bowl", bodies=bodies)

    taught(tmp_path, 1, ["lift"])
    (model := Model(tmp_path / "verbs.model")).teach(map(over, range(3)))
    scene = {MUG: SMALL, BOWL: cup(0.5, 0.1, 0.2, 0.08)}
    motion = best(model.interpreter(), "fly the mug over the bowl", scene)
    assert np.hypot(*(motion.positions[:, :2] - [0.5, 0.1]).T).min() < 0.03


def test_a_shake_keeps_its_strokes(known):
    heights = best(known, "shake the mug", {MUG: SMALL}).positions[:, 2]
    turns = heights[np.flatnonzero(np.diff(np.sign(np.diff(heights)))) + 1]
    strokes = abs(np.diff(turns))
    assert ((strokes > 0.04) & (strokes < 0.12)).sum() >= 5


def test_a_spoon_circles_within_a_small_bowl(known):
    scene = {SPOON: solid(0.4, -0.3, (0.3, 0.02, 0.01), yaw=1), BOWL: cup(0.5, 0.1, 0.12, 0.06)}
    motion = best(known, "use the spoon to stir the bowl", scene)
    shafts = matrices(motion.orientations)[:, :, 0]
    tips = motion.positions - 0.15 * shafts * np.sign(shafts[:, 2:])
    ring = (tips - [0.5, 0.1, 0])[(tips[:, 2] < 0.04) & (abs(shafts[:, 2]) > 0.8)] @ [1, 1j, 0]
    ring = ring[abs(ring) < 0.06]
    assert np.ptp(np.unwrap(np.angle(ring - ring.mean()))) > 2.5 * 2 * np.pi


def test_a_fixed_place_is_in_the_frame_that_the_lessons_were_tracked_in(known):
    def end(tracker):
        intent = Intent(known, "hand me the mug", {MUG: SMALL}, tracker=tracker)
        motion = next(intent.motions({MUG: SMALL}))
        assert motion.held
        return motion.positions[-1]

    assert end(None) == pytest.approx([1, 0, 0.3], abs=0.06)
    assert end(Pose((0.5, -0.7, 0), about(UP, np.pi / 2))) == pytest.approx(
        [0.5, 0.3, 0.3], abs=0.06
    )


@pytest.mark.parametrize(
    ("sentence", "scene", "cause"),
    [
        ("take the mug off the bowl", {}, f"{MUG} is not on {BOWL}"),
        ("put the mug in the bowl", {BOWL: solid(0.5, 0.1, (0.2, 0.2, 0.1))}, "not open"),
        ("put the mug in the bowl", {MUG: cup(0.3, -0.3, 0.15, 0.1)}, "does not fit"),
        ("put the mug in the bowl", {POT: cup(0.5, 0.1, 0.08, 0.1, 0.006)}, f"{POT} is in the way"),
        ("lift the bowl", {MUG: cup(0.5, 0.1, 0.05, 0.06, 0.006)}, f"{MUG} lies in {BOWL}"),
        ("put the mug on the mug", {}, "sentence|twice"),
    ],
)
def test_what_cannot_be_done_is_refused_by_its_cause(known, sentence, scene, cause):
    with pytest.raises(MotionError, match=cause):
        best(known, sentence, {MUG: SMALL, BOWL: cup(0.5, 0.1, 0.1, 0.08)} | scene)


def test_one_lesson_is_followed_where_it_is_clear_and_asked_about_where_not(tmp_path):
    taught(tmp_path, 1, ["put_on", "lift"])
    times, model = np.linspace(0, 2, 60), Model(tmp_path / "verbs.model")
    path = np.array([0.4, 0, 0.03]) + np.outer(np.sin(times * np.pi / 4) ** 2, [0.15, 0.15, 0])
    model.teach([Episode("slid", {MUG: Track(times, path)}, "park the mug")])
    known = model.interpreter()
    scene = {MUG: SMALL, BOWL: solid(0.5, 0.1, (0.2, 0.2, 0.1))}
    assert best(known, "put the mug on the bowl", scene).positions[-1, 2] == pytest.approx(0.13)
    assert best(known, "lift the mug", scene).positions[-1, :2] == pytest.approx([0.4, -0.3])
    plan = planned(known, Episode("e", {MUG: Track([0], [SMALL.position])}, "park the mug"))
    assert not plan.sure
    assert "the same place in the room" in plan.question
    assert np.ptp(plan.tracks.tracks[MUG].positions, axis=0).max() > 0.2


def verdict(known, sentence, scene, done):
    """On a run in which the thing went as it would for the sentence `done`."""
    intent, run = Intent(known, sentence, scene), best(known, done, scene)
    end = scene[run.thing]._replace(position=run.positions[-1], orientation=run.orientations[-1])
    meant = next(intent.motions(scene))
    return intent.verdict(meant, tracks_of(run, scene), scene | {run.thing: end})


@pytest.mark.parametrize(
    ("sentence", "done", "fault"),
    [
        ("put the mug in the bowl", "put the mug next to the bowl", "is not in"),
        ("put the mug left of the bowl", "put the mug next to the bowl", "from its goal"),
        ("pour the mug into the bowl", "shake the mug", "not tipped"),
        ("turn the mug over", "shake the mug", "leans by 180°"),
        ("shake the mug", "pour the mug into the bowl", "to and fro"),
        ("lift the mug", "shake the mug", "too low"),
        ("use the mug to tap the bowl", "shake the mug", "did not get over"),
    ],
)
def test_a_verdict_says_which_part_failed(known, sentence, done, fault):
    scene = {MUG: SMALL, BOWL: cup(0.5, 0.1, 0.2, 0.08)}
    assert fault in verdict(known, sentence, scene, done)
    if "tap" not in sentence:  # a bowl has no top to tap
        assert verdict(known, sentence, scene, sentence) is None


def test_a_disturbed_bystander_fails_a_run(known):
    scene = {MUG: SMALL, POT: cup(0.7, 0.3, 0.2, 0.1)}
    intent, motion = Intent(known, "shake the mug", scene), best(known, "shake the mug", scene)
    after = scene | {POT: cup(0.72, 0.3, 0.2, 0.1)}
    assert intent.verdict(motion, tracks_of(motion, scene), after) == f"I moved {POT} by 2.0 cm"


def test_a_held_thing_is_set_down_clear_of_what_is_below_it():
    scene = {MUG: cup(0.5, 0, 0.06, 0.08, 0.3), POT: cup(0.5, 0, 0.2, 0.1)}
    end = next(set_down(MUG, scene, 0.0, scene[MUG].position)).positions[-1]
    assert end[2] == pytest.approx(0.04)
    assert np.hypot(end[0] - 0.5, end[1]) > 0.13


@pytest.mark.parametrize("verb", VERBS)
def test_a_bare_sentence_gets_a_layout_in_which_it_can_be_done(known, verb):
    [lesson] = kitchen.demonstrate(1, 3, verbs=[verb])
    plan = planned(known, layout(known, lesson.sentence))
    assert (plan.sure, plan.question) == (True, None)
    assert plan.steps[0][1:] == kitchen.true_roles(lesson)


@pytest.mark.parametrize("preset", ["default", "thesis"])
@pytest.mark.parametrize("dimension", [2, 3])
def test_lessons_with_positions_alone_are_performed(tmp_path, preset, dimension):
    def reduced(episode):
        tracks = {n: Track(t.times, t.positions[:, :dimension]) for n, t in episode.tracks.items()}
        return replace(episode, tracks=tracks)

    model = Model(tmp_path / "verbs.model", preset)
    model.teach(map(reduced, table.demonstrate(4)))
    places = {"block1": [[0.4, -0.2, 0.02]], "block3": [[0.5, 0.0, 0.05]]}
    bodies = {"block3": Body(size=(0.1, 0.1, 0.1))}
    episode = Episode("e", {n: Track([0], at) for n, at in places.items()}, bodies=bodies)
    scene = scene_of(episode, lambda _: Body())
    motion = best(model.interpreter(), "put the red block on the blue block", scene)
    assert motion.positions[-1] == pytest.approx([0.5, 0, 0.12], abs=0.003)
    assert motion.orientations[-1] == pytest.approx(UNTURNED)
