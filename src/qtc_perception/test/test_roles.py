"""Hands, roles and cutting, on small scenes made of straight strokes."""

from dataclasses import replace

import numpy as np
import pytest

from grounding_base.errors import RecordingError
from qtc_perception.agency.agents import agents
from qtc_perception.agency.roles import likely_roles, second_landmarks
from qtc_perception.bodies import Body, Shape
from qtc_perception.declarations import Declaration
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.rotations import UNTURNED, about
from qtc_perception.streams.cutting import Cutter, actions
from qtc_perception.tracks import Episode, Roles, Track

UP, GRIP = np.array([0, 0, 1.0]), np.array([-0.04, 0, 0.05])
HOME, PLATE, FAR = (0.1, -0.2, 0.15), (0.5, -0.1, 0.01), (0.7, 0.4, 0.05)
# The mug's place at each second.
MUG = np.array([(0.4, 0.2, 0.04)] * 3 + [(0.45, 0.05, 0.16)] + [(0.5, -0.1, 0.06)] * 3)


def scene(turns=None, **places):
    """Each object stands at one place, or passes through one a second, with 1 mm of noise."""
    random, places = np.random.default_rng(0), {n: np.atleast_2d(p) for n, p in places.items()}
    times, tracks = np.arange(0, max(7, *map(len, places.values())) - 1, 1 / 30), {}
    for name, points in places.items():
        path = np.column_stack([np.interp(times, np.arange(len(x)), x) for x in points.T])
        angles = (turns or {}).get(name)
        turned = None
        if angles is not None:
            turned = about(UP, random.normal(np.interp(times, range(len(angles)), angles), 0.01))
            turned *= random.choice([-1, 1], (len(times), 1))
        tracks[name] = Track(times, random.normal(path, 0.001), turned)
    return Episode("scene", tracks)


def visiting(thing):
    return np.array([HOME, HOME, *(thing[2:5] + GRIP), HOME, HOME])


def waving(seconds):
    return np.random.default_rng(1).uniform((0, 0.3, 0.1), (0.2, 0.6, 0.4), (seconds, 3))


def test_a_hand_is_found_by_its_motion_and_not_by_its_id():
    episode = scene(mug=visiting(MUG), hand=MUG, plate=PLATE, far=FAR)
    assert agents(episode) == ("mug",)
    assert likely_roles(episode) == [Roles("hand", "plate"), Roles("hand", "far")]


def test_a_hand_and_one_thing_give_no_landmark():
    assert likely_roles(scene(a=visiting(MUG), b=MUG)) == [Roles("b")]


def test_a_second_hand_that_wanders_takes_no_part():
    episode = scene(a=visiting(MUG), b=waving(7), mug=MUG, plate=PLATE)
    assert agents(episode) == ("a", "b")
    assert {name for roles in likely_roles(episode) for name in roles} == {"mug", "plate", None}


def test_both_readings_are_offered_for_what_may_ride_on_a_thing():
    episode = scene(top=MUG + 0.06 * UP, tray=MUG, plate=PLATE)
    assert agents(episode) == ()
    readings = likely_roles(episode)
    assert readings[0] == Roles("tray", "plate")
    assert Roles("top", "plate") in readings


@pytest.mark.parametrize("height", [0.02, 0.1])
@pytest.mark.parametrize("end", [0.55, 0.3])
def test_a_pusher_is_no_hand(height, end):
    pusher = [(x, 0, height) for x in (0.2, 0.2, 0.36, 0.55, end)]
    pushed = [(x, 0, 0.02) for x in (0.4, 0.4, 0.4, 0.59)]
    episode = scene(pusher=pusher, pushed=pushed, far=FAR, near=(0.3, 0.1, 0.02))
    assert agents(episode) == ()
    assert Roles("pusher", "pushed") in likely_roles(episode)
    if end > 0.5 or height < 0.05:
        assert likely_roles(episode)[0] == Roles("pusher", "pushed")


def test_a_tool_in_a_hand_is_the_trajector():
    tool = np.array([(x, 0, 0.02) for x in (0.2, 0.2, 0.2, 0.36, 0.55)])
    pushed = [(x, 0, 0.02) for x in (0.4, 0.4, 0.4, 0.4, 0.59)]
    episode = scene(a=visiting(tool), tool=tool, pushed=pushed, far=FAR)
    assert agents(episode) == ("a",)
    assert likely_roles(episode)[0] == Roles("tool", "pushed")


def test_a_thing_that_is_knocked_over_is_no_hand():
    tool = np.array([(x, 0, 0.1) for x in (0.2, 0.2, 0.2, 0.36, 0.3)])
    bottle = [(0.4, 0, 0.12)] * 4 + [(0.52, 0, 0.03)]
    assert agents(scene(a=visiting(tool), tool=tool, bottle=bottle)) == ("a",)


def test_smoothed_noise_makes_no_hand():
    episode, random = scene(a=visiting(MUG), mug=MUG, plate=PLATE), np.random.default_rng(2)
    times, tracks = np.arange(0, 6, 1 / 120), {}
    for name, track in episode.tracks.items():
        slow = Track(track.times[::2], random.normal(track.positions[::2], 0.0025))
        tracks[name] = Track(times, slow.at(times))
    assert agents(Episode("", tracks)) == ("a",)


def test_declared_roles_are_obeyed():
    episode = scene(a=visiting(MUG), mug=MUG, plate=PLATE, far=FAR)
    readings = likely_roles(replace(episode, bystanders=("a", "plate")))
    assert readings == [Roles("mug", "far"), Roles("far", "mug")]
    assert likely_roles(replace(episode, agents=("plate",)))[0] == Roles("mug", "far")
    assert likely_roles(replace(episode, landmark="far"))[0] == Roles("mug", "far")
    assert likely_roles(replace(episode, landmark="mug")) == [Roles("a", "mug")]
    marked = replace(episode, trajector="a")
    assert agents(marked) == ()
    assert likely_roles(marked)[0] == Roles("a", "mug")
    assert likely_roles(replace(episode, agents=("a",)), {"a", "mug"}) == [Roles("mug")]
    assert likely_roles(episode, {"a", "mug"})[0] == Roles("a", "mug")
    with pytest.raises(RecordingError, match="one object must act"):
        likely_roles(replace(episode, bystanders=tuple(episode.tracks)))


def test_an_agent_that_is_all_that_moves_is_the_trajector():
    episode = scene(a=visiting(MUG), idle=HOME, plate=PLATE, far=FAR)
    readings = likely_roles(replace(episode, agents=("a", "idle")))
    assert readings == [Roles("a", "plate"), Roles("a", "far")]


def test_what_turns_in_place_is_the_trajector():
    lid, turns = np.array([(0.5, 0, 0.12)] * 7), {"lid": [0, 0, 0, 1, 2], "jar": [0]}
    things = {"lid": lid, "jar": (0.5, 0, 0.055), "far": FAR}
    assert likely_roles(scene(turns, **things))[0] == Roles("lid", "jar")
    held = scene(turns, a=visiting(lid), **things)
    assert agents(held) == ("a",)
    assert likely_roles(held)[0] == Roles("lid", "jar")


def test_the_nearest_surface_is_the_partner():
    episode = scene(mug=MUG[:4], tray=(0.45, -0.2, 0.1), egg=(0.6, 0.05, 0.1))
    assert likely_roles(episode)[0].landmark == "egg"
    sizes = {"mug": (0.08,) * 3, "tray": (0.4, 0.4, 0.2), "egg": (0.03,) * 3}
    bodies = {name: Body(Shape.BOX, size) for name, size in sizes.items()}
    assert likely_roles(replace(episode, bodies=bodies))[0].landmark == "tray"


def test_two_landmarks():
    episode = scene(a=visiting(MUG), mug=MUG, b=(0.38, -0.1, 0.05), c=(0.65, -0.1, 0.05), far=FAR)
    both = [Roles("mug", "b", "c"), Roles("mug", "c", "b")]
    assert likely_roles(episode, {"mug", "b", "c"}) == both
    assert second_landmarks(episode, Roles("mug", "b"))[:2] == both
    assert second_landmarks(replace(episode, landmark="c"), Roles("mug", "c"))[0] == both[1]
    marked = replace(episode, landmark="c", second_landmark="b")
    assert likely_roles(marked) == likely_roles(replace(marked, trajector="mug")) == both[1:]


def live(recording):
    cutter, ended = Cutter(0.01, 1.0), []
    declared = dict.fromkeys(recording.agents, Declaration(role="agent"))
    for i, time in enumerate(next(iter(recording.tracks.values())).times):
        poses = {
            name: Pose(t.positions[i], UNTURNED if t.orientations is None else t.orientations[i])
            for name, t in recording.tracks.items()
        }
        ended.append(cutter.push(Snapshot(time, poses, declared=declared)))
    return [span for span in (*ended, cutter.flush()) if span]


def recorded(recording):
    return [(part.start, part.end) for part in actions(recording, 0.01, 1.0)]


@pytest.mark.parametrize("cut", [live, recorded])
def test_a_turn_is_an_action_and_a_flipped_marker_is_none(cut):
    recording = scene({"lid": [0, 0, 0, 1.5]}, lid=PLATE, far=FAR)
    assert np.allclose(cut(recording), [(1.7, 3.4)], atol=0.3)
    track = scene({"lid": [0]}, lid=PLATE).tracks["lid"]
    track.orientations[[40, 41, 42, 100]] = about(UP, 1.0)
    assert cut(Episode("", {"lid": track})) == []


@pytest.mark.parametrize("declared", [(), ("a", "b")])
@pytest.mark.parametrize("cut", [live, recorded])
def test_hands_that_never_rest_neither_make_nor_prolong_an_action(cut, declared):
    hand = np.vstack([visiting(MUG), waving(7) * [1, -1, 1], visiting(MUG[::-1])])
    mug = np.vstack([MUG, MUG[[-1] * 7], MUG[::-1]])
    recording = replace(scene(a=hand, b=waving(21), mug=mug, plate=PLATE), agents=declared)
    assert np.allclose(cut(recording), [(1.7, 4.4), (15.7, 18.4)], atol=0.4)
    assert [part.agents for part in actions(recording, 0.01, 1.0)] == [("a", "b")] * 2


@pytest.mark.parametrize("cut", [live, recorded])
def test_a_hand_with_no_thing_in_view_makes_actions(cut):
    assert len(cut(replace(scene(a=visiting(MUG)), agents=("a",)))) == 1


@pytest.mark.parametrize("cut", [live, recorded])
def test_a_thing_that_rode_on_another_keeps_its_actions(cut):
    lifted = MUG[[-1] * 7] + np.outer([0, 0, 0, 0.2, 0, 0, 0], UP)
    mug = np.vstack([MUG, lifted, MUG[::-1]])
    plate = np.vstack([[PLATE] * 7, lifted - 0.05 * UP, [PLATE]])
    assert len(cut(scene(mug=mug, plate=plate))) == 3
