import sqlite3
import threading
from dataclasses import replace

import numpy as np
import pytest

from action_hmm.mean_paths import mean_paths
from coordinator.answering.describing import UNFAMILIAR
from coordinator.model import Model
from qtc_perception.streams.cutting import actions
from qtc_perception.streams.watching import Watch
from qtc_perception.tracking.tracker import Pose, Snapshot
from qtc_perception.tracks import Episode, Track
from sim_tutor.game import play
from sim_tutor.stream import stream
from sim_tutor.table import demonstrate


def unmarked(episodes):
    return [replace(episode, trajector=None, landmark=None) for episode in episodes]


def moving(waypoints, sentence=None, seed=0, others=((0, 0, 0),), mover="a"):
    """`mover` goes through the waypoints, among objects that stand still."""
    random, points = np.random.default_rng(seed), np.array(waypoints, float)
    phase = np.clip(np.linspace(-0.1, 1.1, 120), 0, 1) * (len(points) - 1)
    path = np.column_stack([np.interp(phase, np.arange(len(points)), x) for x in points.T])
    paths = {mover: path} | {f"o{i}": np.tile(at, (120, 1)) for i, at in enumerate(others)}
    tracks = {n: Track(np.arange(120) / 30, random.normal(p, 5e-4)) for n, p in paths.items()}
    return Episode(f"take{seed}", tracks, sentence)


def ring(radius, start=0.2):
    angles = np.linspace(0, 2 * np.pi, 24)
    return [(start, 0, 0), *(radius * np.c_[np.cos(angles), np.sin(angles), 0 * angles])]


@pytest.fixture(scope="module")
def table(tmp_path_factory):
    model = Model(tmp_path_factory.mktemp("table") / "verbs.model")
    model.teach(unmarked(demonstrate(8, bystanders=3, noise=0.001)))
    return model


def test_roles_are_found_among_ten_objects(table):
    tests = list(demonstrate(3, seed=5, bystanders=3, noise=0.001))
    said = table.describe(unmarked(tests))
    assert sum(s.sentence == e.sentence for s, e in zip(said, tests, strict=True)) >= 22
    crowded = list(demonstrate(2, seed=6, bystanders=8, noise=0.001))
    found = [(s.trajector, s.landmark) for s in table.describe(unmarked(crowded))]
    assert sum(f == (e.trajector, e.landmark) for f, e in zip(found, crowded, strict=True)) >= 15


def test_a_guess_made_before_the_names_were_known_is_set_right(tmp_path):
    lessons = list(demonstrate(5, bystanders=8, noise=0.001))
    model, fewer = Model(tmp_path / "a.model"), Model(tmp_path / "b.model")
    model.teach(unmarked(lessons))
    assert [(e.trajector, e.landmark) for e in model.lessons()] == [
        (e.trajector, e.landmark) for e in lessons
    ]
    assert len(model.inventory().verbs) == 8
    model.forget([lessons[0].name])
    fewer.teach(unmarked(lessons[1:]))
    assert model.describe(lessons[:8]) == fewer.describe(lessons[:8])


def test_a_verb_with_one_object_among_bystanders(tmp_path):
    def bounce(seed, mover):
        at = np.random.default_rng(seed).uniform(0.15, 0.3, 3) * [1, 1, 0]
        hops = [at + np.array([0, 0, height]) for height in (0, 0.1, 0, 0.1, 0)]
        name = {"a": "ball", "b": "cube"}[mover]
        return moving(hops, f"the {name} bounces", seed, [(0, 0, 0), (0.5, 0, 0)], mover)

    model = Model(tmp_path / "verbs.model")
    model.teach(bounce(seed, "ab"[seed % 2]) for seed in range(4))
    model.teach(moving(ring(0.1), "the ball circles the tin", seed) for seed in range(4, 7))
    [seen] = model.describe([bounce(9, "b")])
    assert (seen.sentence, seen.trajector, seen.landmark) == ("the cube bounces", "b", None)


def test_a_stream_is_cut_and_named(table):
    recording, acts = stream(25, seed=3, blocks=5)
    said = table.describe([recording], uncut=True)
    assert len(said) == len(acts)
    assert all(s.start < (a.start + a.end) / 2 < s.end for s, a in zip(said, acts, strict=True))
    assert sum(s.sentence == a.sentence for s, a in zip(said, acts, strict=True)) >= 22


def test_a_live_stream_is_cut_as_a_recording_is():
    recording, _ = stream(5, seed=4, blocks=4, noise=0.003)
    watch, live = Watch(0.01, 1.0), []
    for i, time in enumerate(recording.tracks["block1"].times):
        poses = {n: Pose(tuple(t.positions[i]), (0, 0, 0, 1)) for n, t in recording.tracks.items()}
        live.append(watch.push(Snapshot(time, poses)))
    spans = [(part.start, part.end) for part in (*live, watch.flush()) if part]
    assert len(spans) == 5
    assert spans == [(part.start, part.end) for part in actions(recording, 0.01, 1.0)]


@pytest.mark.parametrize(("rest", "count"), [(0.6, 1), (1.0, 2)])
def test_a_rest_of_a_second_ends_an_action(rest, count):
    times = np.arange(0, 8, 1 / 30)
    x = np.interp(times, [1, 2, 2 + rest, 3 + rest], [0, 0.3, 0.3, 0.6])
    assert len(actions(Episode("", {"a": Track(times, np.c_[x, 0 * x])}), 0.01, 1.0)) == count


def test_a_recording_without_motion_still_gets_its_line(table):
    [seen] = table.describe([moving([(0.2, 0, 0)] * 2)], uncut=True)
    assert (seen.sentence, seen.reason) == (None, "nothing moves")


def test_unfamiliar_motion_is_left_unnamed(table):
    zigzag = [(0.2 - 0.05 * i, 0.15 + 0.1 * (i % 2), 0.1 * (i % 3 == 1)) for i in range(10)]
    [seen] = table.describe([moving(zigzag)])
    assert (seen.sentence, seen.reason, len(seen.ranking)) == (None, UNFAMILIAR, 8)


@pytest.mark.parametrize("start", [0.06, 0.2, 0.5, 1.0])
def test_the_start_never_makes_an_action_unfamiliar(table, start):
    phase = np.linspace(0, np.pi, 15)
    hop = np.c_[start * (1 + np.cos(phase)) / 2, 0 * phase, 0.09 * np.sin(phase) + phase / 78]
    said = table.describe([moving(ring(0.1, start)), moving(hop)])
    assert [table.understand(s.sentence or "").action or s.sentence for s in said] == [
        "move a around o0",
        "put a on o0",
    ]


def test_the_rest_of_the_path_is_foreseen(table):
    [seen] = table.describe([moving(ring(0.1)[:14])], partial=True)
    rest = np.array(seen.rest)
    assert seen.ranking[0].action == "move X around Y"
    assert rest[0] == pytest.approx(ring(0.1)[13], abs=0.005)
    assert rest[:, 1].min() < -0.07
    assert rest[-1] == pytest.approx([0.1, 0, 0], abs=0.04)


def test_a_verb_that_drifts_is_followed(tmp_path):
    model, radii = Model(tmp_path / "verbs.model"), np.linspace(0.06, 0.2, 120)
    model.teach(moving(ring(r, 0.3), "it circles", seed) for seed, r in enumerate(radii))
    known = model.interpreter()
    verb = known.verb(known.synonyms.verbs[0][0])
    path = mean_paths(verb, np.array([0.3, 0, 0]), np.zeros(3))[0]
    assert np.linalg.norm(path[24:], axis=1).mean() == pytest.approx(0.2, abs=0.02)
    assert model.describe([moving(ring(0.21, 0.3), seed=999)])[0].sentence


def test_an_answer_does_not_wait_for_a_long_lesson(tmp_path):
    path, lessons, answers = tmp_path / "verbs.model", list(play(4, 150)), []
    Model(path).teach(lessons[:40])

    def ask_meanwhile(done, total):
        if done == total:
            with pytest.raises(sqlite3.OperationalError, match="locked"):
                sqlite3.connect(path, timeout=0).execute("BEGIN IMMEDIATE")
            asking = threading.Thread(
                target=lambda: answers.extend(Model(path).describe(lessons[:1]))
            )
            asking.start()
            asking.join(30)
            assert answers

    Model(path).teach(lessons[40:], ask_meanwhile)


def test_advice_names_a_slip_a_thin_verb_and_verbs_that_look_alike(tmp_path, table):
    assert {hint.kind for hint in table.advice()} <= {"alike"}
    lessons = list(demonstrate(6))
    slip = replace(lessons[-6], sentence=lessons[-6].sentence.replace("around", "away from"))
    model = Model(tmp_path / "verbs.model")
    model.teach([*lessons[:-6], slip])
    model.teach([moving(ring(0.1)[:12], "shake it")])
    for seed, (mover, words) in enumerate(5 * [("a", "up it goes"), ("b", "raise")]):
        model.teach([moving([(0.2, 0, 0), (0.2, 0, 0.2)], words, seed, mover=mover)])
    hints = {hint.kind: hint for hint in model.advice()}
    assert hints["mislabelled"].lessons == [43]
    assert "move X around Y" in hints["mislabelled"].text
    assert "shake it" in hints["few"].text
    assert "raise" in hints["alike"].text
