"""Verbs from the simulated kitchen: poses, shapes, hands, two landmarks, and lessons that slip."""

from dataclasses import replace
from functools import cache

import numpy as np
import pytest

from coordinator.model import Model
from qtc_perception.rotations import about, product
from qtc_perception.tracks import Track
from sim_tutor import kitchen, table
from sim_tutor.kitchen_things import NAMES

VERBS = "put_on", "put_in", "between", "pour", "shake", "turn_over", "rotate", "lift"


@cache
def shown(performers, seed=0, verbs=VERBS):
    return list(kitchen.demonstrate(performers, seed, verbs=verbs))


def named(path, lessons):
    model = Model(path)
    for thing, words in NAMES.items():
        model.name(thing, words)
    model.teach(lessons)
    return model


@pytest.fixture(scope="module")
def model(tmp_path_factory):
    return named(tmp_path_factory.mktemp("kitchen") / "verbs.model", shown(5))


def share_right(model, episodes):
    said = zip(model.describe(episodes), episodes, strict=True)
    return np.mean([seen.sentence in kitchen.right_sentences(e) for seen, e in said])


def turned(episode, change):
    """`change` gives an object's orientations, from its id and those that it has."""
    tracks = episode.tracks.items()
    return replace(
        episode, tracks={n: replace(t, orientations=change(n, t.orientations)) for n, t in tracks}
    )


def chances(model, episodes):
    return [guess.probability for seen in model.describe(episodes) for guess in seen.ranking[:2]]


def test_new_cooks_are_described_with_no_roles_given(model):
    assert share_right(model, shown(4, 1)) >= 0.93


def test_between_names_both_landmarks(model):
    episodes = shown(4, 1, ("between",))
    for seen, episode in zip(model.describe(episodes), episodes, strict=True):
        assert {seen.landmark, seen.second_landmark} == set(kitchen.true_roles(episode).landmarks)
    other_way = [replace(e, sentence=kitchen.right_sentences(e)[1]) for e in episodes]
    assert model.match(episodes + other_way) == [True] * 8


def test_a_quaternions_sign_changes_nothing(model):
    flipped = [turned(e, lambda _, q: q * np.sign(q[:, [1]])) for e in shown(1, 1)]
    assert chances(model, flipped) == pytest.approx(chances(model, shown(1, 1)))


def test_a_marker_may_sit_anywhere_round_a_round_thing(model):
    def remounted(episode):
        twist = about(np.array([0, 0, 1.0]), 2.0)
        round_ones = {name for name, body in episode.bodies.items() if body.shape.round}
        return turned(episode, lambda n, q: product(q, twist) if n in round_ones else q)

    wanted = chances(model, shown(1, 1))
    assert chances(model, list(map(remounted, shown(1, 1)))) == pytest.approx(wanted, abs=0.02)


def test_orientation_may_be_missing_for_some_objects(model):
    def only_the_trajector(episode):
        own = kitchen.true_roles(episode).trajector
        return turned(episode, lambda name, q: q if name == own else None)

    assert share_right(model, list(map(only_the_trajector, shown(2, 1)))) >= 0.9
    upright = shown(3, 1, ("put_on", "put_in", "lift"))
    assert share_right(model, [turned(e, lambda *_: None) for e in upright]) >= 0.85


def test_a_repeated_stroke_is_a_loop_of_phases(model):
    known = model.interpreter()
    loops = known.verb("shake X").phases.loops
    assert loops
    for loop in loops:
        assert 2.5 < loop.cycles < 8
        assert 0.015 < loop.radius < 0.06
        assert loop.upward > 0.8
    assert known.verb("lift X").phases.loops == []


def test_one_example_names_repeats_and_leaves_other_motion_unnamed(tmp_path):
    taught, others = ("put_on", "pour", "lift"), ("stir", "shake", "rotate", "push_to", "take_out")
    model = named(tmp_path / "verbs.model", shown(1, 0, taught))
    assert share_right(model, shown(6, 1, taught)) >= 0.8
    said = model.describe(shown(4, 1, others))
    assert np.mean([seen.sentence is None for seen in said]) >= 0.8
    assert all(seen.ranking[0].probability < 0.5 for seen in said if seen.sentence is None)


def block_lessons(verb, count, seed=0):
    return [episode for episode in table.demonstrate(count, seed=seed) if verb in episode.name]


@pytest.fixture
def blocks(tmp_path):
    model = Model(tmp_path / "blocks.model")
    model.teach(table.demonstrate(3))
    return model


def course(model, sentence):
    modes = model.interpreter().verb(model.understand(sentence).action).modes
    return modes.courses / modes.recent[:, None, None]


@pytest.mark.parametrize("shown_instead", ["away", "tap", "around", "push"])
def test_a_mislabelled_take_is_set_aside(blocks, shown_instead):
    [slip] = block_lessons(shown_instead, 1, 3)
    names = (table.NAMES[name] for name in (slip.trajector, slip.landmark))
    sentence = table.COMMANDS["onto"].format(*names)
    before = course(blocks, sentence)
    taught = blocks.teach([replace(slip, sentence=sentence)])
    [note] = taught.notes
    assert slip.name in note
    assert "set aside" in note
    assert course(blocks, sentence) == pytest.approx(before)
    assert blocks.advice()[0].lessons == taught.lessons


def test_a_take_that_ends_on_the_wrong_side_is_set_aside(blocks):
    [lesson] = block_lessons("behind", 1, 3)
    middle = lesson.tracks[lesson.landmark].positions[0] * [2, 0, 0]
    mirrored = {
        name: Track(track.times, middle + track.positions * [-1, 1, 1])
        for name, track in lesson.tracks.items()
    }
    [note] = blocks.teach([replace(lesson, tracks=mirrored)]).notes
    assert "where it ends along x" in note


def test_a_sentence_with_its_objects_swapped_is_set_aside(blocks):
    [slip] = block_lessons("onto", 1, 3)
    names = (table.NAMES[name] for name in (slip.landmark, slip.trajector))
    sentence = table.COMMANDS["onto"].format(*names)
    before = course(blocks, sentence), blocks.understand(sentence)
    [note] = blocks.teach([replace(slip, sentence=sentence, trajector=None, landmark=None)]).notes
    assert "set aside" in note
    assert course(blocks, sentence) == pytest.approx(before[0])
    assert blocks.understand(sentence) == before[1]


def test_a_bad_last_sample_is_left_out(blocks, tmp_path):
    [lesson] = block_lessons("behind", 1, 3)
    track = lesson.tracks[lesson.trajector]
    lost = Track(track.times, np.vstack([track.positions[:-1], np.zeros(3)]))
    [note] = blocks.teach([replace(lesson, tracks=lesson.tracks | {lesson.trajector: lost})]).notes
    assert "without 1 sample" in note
    clean = Model(tmp_path / "clean.model")
    clean.teach([*table.demonstrate(3), lesson])
    wanted = course(clean, lesson.sentence)
    assert course(blocks, lesson.sentence) == pytest.approx(wanted, abs=0.005)


def test_a_mode_that_is_shown_rarely_stays(tmp_path):
    def anticlockwise(episode):
        own, other = (episode.tracks[name].positions for name in episode.marks[:2])
        return np.diff(np.unwrap(np.angle((own - other) @ [1, 1j, 0]))).sum() > 0

    circles = block_lessons("around", 260)
    rare, usual = ([e for e in circles if anticlockwise(e) == sense] for sense in (True, False))
    model = Model(tmp_path / "verbs.model")
    model.teach([*table.demonstrate(3, seed=5), *rare[:4], *usual])
    assert len(usual) > 90
    said = [seen.sentence for seen in model.describe(rare[4:14])]
    assert said == [episode.sentence for episode in rare[4:14]]
    windings = model.interpreter().verb("move X around Y").modes.windings
    assert windings.min() < 0 < windings.max()


def test_names_that_a_recording_carries_are_adopted(blocks):
    [lesson] = block_lessons("onto", 1, 3)
    blocks.teach([replace(lesson, called=(("tag_9", "the tin"), ("block1", "the brick")))])
    meaning = blocks.understand("put the tin on the red block")
    assert (meaning.trajector, meaning.landmark) == ("tag_9", "block1")
    assert blocks.understand("put the brick on the tin").unknown == ["brick"]
