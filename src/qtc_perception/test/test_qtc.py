import math

import numpy as np
import pytest

from grounding_base.errors import RecordingError
from qtc_perception.agency.roles import likely_roles
from qtc_perception.dead_band import follow, moves, steady
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.qtc import Variant, compress, relations, spell, states
from qtc_perception.streams.scene_relations import SceneRelations
from qtc_perception.tracks import Episode, Pair, Roles, Track


def episode(*paths, marked=True):
    tracks = {f"o{i}": Track(np.arange(len(p)) / 30, np.array(p)) for i, p in enumerate(paths)}
    return Episode("e", tracks, trajector="o0", landmark="o1") if marked else Episode("e", tracks)


def wander(seed, dimension=2):
    return np.random.default_rng(seed).normal(0, 0.02, (2, 80, dimension)).cumsum(axis=1)


@pytest.mark.parametrize(
    ("variant", "state"), [("b1", "-+"), ("b2", "-++"), ("c1", "-+--"), ("c2", "-+--+-")]
)
def test_the_thesis_figure_2_3(variant, state):
    toward_and_left, away_and_left = [(0, 0), (3, 2)], [(10, 0), (11, -1)]
    assert states(episode(toward_and_left, away_and_left), variant, raw=True) == [state]


def test_three_dimensions_add_a_vertical_sign():
    lift = [(0, 0, 0), (0, 0, 1), (1, 0, 1), (1, 0, 0)]
    assert states(episode(lift, [(5, 0, 0)]), raw=True) == ["0000+", "-0000", "0000-"]


@pytest.mark.parametrize("seed", range(5))
def test_symmetries(seed):
    first, second = wander(seed)
    plain = states(episode(first, second), "c2", raw=True)
    turn = 7 * np.array([[0.6, -0.8], [0.8, 0.6]])
    flip = str.maketrans("+-", "-+")
    assert states(episode(first @ turn + 3, second @ turn + 3), "c2", raw=True) == plain
    mirrored = states(episode(first * [1, -1], second * [1, -1]), "c2", raw=True)
    assert mirrored == [s[:2] + s[2:4].translate(flip) + s[4:] for s in plain]
    swapped = states(episode(second, first), "c2", raw=True)
    assert swapped == [s[1] + s[0] + s[3] + s[2] + s[4:].translate(flip) for s in plain]


@pytest.mark.parametrize("seed", range(5))
def test_a_jittering_object_stays_at_rest(seed):
    noise = np.random.default_rng(seed).normal(0, 0.002, (2, 300, 2))
    approach = np.linspace((0, 0), (0.4, 0), 300)
    resting = [state[1] + state[3] for state in states(episode(approach, noise[0] + (0.5, 0)))]
    assert resting.count("00") >= 0.97 * len(resting)
    assert not moves(steady(episode(noise[0], noise[1] + 0.2).pair(Roles("o0", "o1"))))
    assert not moves(steady(episode(noise[0], marked=False).pair(Roles("o0", None))))


@pytest.mark.parametrize("length", [1, 5, 35, 36, 37, 100, 5000])
def test_runs_are_compressed_by_equation_3_4(length):
    sequence = np.array([7] * length + [3, 7])
    kept = sequence[compress(sequence, np.array([-1, 0]))]
    assert kept.tolist() == [7] * int(min(length, 10 * math.log(length + 1))) + [3, 7]


@pytest.mark.parametrize("seed", range(3))
def test_a_stream_equals_its_batch(seed):
    first, second = wander(seed, 3)
    stream, heard = SceneRelations(Variant.C2, 3, 0.01), []
    for time, (a, b) in enumerate(zip(first, second, strict=True)):
        poses = {"a": Pose(a, (1, 0, 0, 0)), "b": Pose(b, (1, 0, 0, 0))}
        heard += stream.push(Snapshot(time, poses))[2]
    steadied = (follow(path, 0.01, path[0].copy()) for path in (first, second))
    batch = spell(relations(Pair(np.arange(80.0), *steadied, 3), Variant.C2))
    assert [s for s in heard if s != "0000000"] == [s for s in batch if s != "0000000"]


def test_the_pusher_is_the_trajector_among_bystanders():
    pusher = np.linspace((0, 0), (0.5, 0), 50)
    pushed = np.maximum(pusher + np.array([0.04, 0]), (0.2, 0))
    scene = episode([(0.1, 0.08)], pushed, pusher, [(0.9, 0.9)], marked=False)
    assert likely_roles(scene)[0] == Roles("o2", "o1")


def test_objects_need_not_share_timestamps():
    tracks = {"a": Track([0, 2], [(0, 0), (2, 0)]), "b": Track([1], [(5, 5)])}
    pair = Episode("e", tracks).pair(Roles("a", "b"))
    assert pair.trajector[:, 0].tolist() == [0, 1, 2]
    assert pair.landmark.tolist() == [[5, 5, 0]] * 3


@pytest.mark.parametrize(
    ("times", "positions", "cause"),
    [([0], [(0,)], "shape"), ([0], [(0, np.nan)], "NaN"), ([1, 1], [(0, 0)] * 2, "increase")],
)
def test_a_bad_track_is_refused(times, positions, cause):
    with pytest.raises(RecordingError, match=cause):
        Track(times, positions)
