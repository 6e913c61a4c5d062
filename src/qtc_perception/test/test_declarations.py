"""Bodies and roles from the tracker's file to episodes."""

import numpy as np
import pytest

from grounding_base.errors import RecordingError
from qtc_perception.bodies import Body, Shape
from qtc_perception.declaration_arrays import DeclarationArrays, declared_in
from qtc_perception.declarations import UNDECLARED, Declaration
from qtc_perception.frames import Pose, Reading
from qtc_perception.rotations import about
from qtc_perception.streams.history import History
from qtc_perception.streams.watching import Watch
from qtc_perception.tracking.readings import Readings
from qtc_perception.tracking.tracker import Tracker
from qtc_perception.tracking.tracker_config import TrackerConfig

KITCHEN = """
objects:
  "*": {size: [0.04, 0.04, 0.04]}
  "tag_*": {labels: 7}
  tag_1: {shape: Cup, size: [0.08, 8e-2, 0.1], labels: [41, c3]}
  hand: {role: agent}
  lamp: {role: bystander}
  dot:
"""
CUP = Body(Shape.CUP, (0.08, 0.08, 0.1), ("41", "c3"))


def tracker(tmp_path, text):
    (tmp_path / "tracker.yaml").write_text(text)
    return Tracker(TrackerConfig.load(tmp_path / "tracker.yaml"))


def feed(tracker, time, **poses):
    readings = (Reading(name, "world", time, pose) for name, pose in poses.items())
    return tracker.feed(Readings.of(readings))


def seen(tracker, **poses):
    history = History()
    for snapshot in feed(tracker, 1.0, **poses):
        history.add(snapshot)
    return history


def test_a_watched_action_has_the_body_and_role_that_fit_each_object_best(tmp_path):
    tracking, watch, actions = tracker(tmp_path, KITCHEN), Watch(0.01, 1.0), []
    others = dict.fromkeys(("tag_2", "hand", "lamp", "dot", "tin"), Pose((1, 1, 0)))
    for time in np.arange(1, 6, 1 / 30):
        pose = Pose((0.2 * np.clip(time - 2, 0, 1), 0, 0))
        actions += map(watch.push, feed(tracking, time, tag_1=pose, **others))
    [action] = filter(None, actions)
    cube = Body(size=(0.04,) * 3)
    assert action.bodies == {"tag_1": CUP, "tag_2": Body(labels=("7",)), "tin": cube}
    assert (action.agents, action.bystanders) == (("hand",), ("lamp",))


def test_a_list_may_mix_frames_with_and_without_settings(tmp_path):
    tracking = tracker(tmp_path, "objects:\n- mug\n- hand: {role: agent}")
    poses = dict.fromkeys(("mug", "hand", "elbow"), Pose((1, 0, 0)))
    episode = seen(tracking, **poses).episode("a", 3)
    assert (set(episode.tracks), episode.agents) == ({"mug", "hand"}, ("hand",))


def test_a_marked_object_loses_its_declared_role(tmp_path):
    history = seen(tracker(tmp_path, KITCHEN), hand=Pose((1, 0, 0)))
    assert history.episode("a", 3, trajector="hand").agents == ()
    assert history.episode("a", 3, start=2.0) is None


def test_a_cup_stands_upright_where_y_is_up(tmp_path):
    text = "up: y\nobjects: {a: {shape: cup}, b: {shape: cup}, c: {shape: cup, up: z}}"
    spun = Pose((1, 0, 0), tuple(about(np.array([0, 1, 0]), 0.5)))
    z_up = Pose((1, 0, 0), tuple(about(np.array([1, 0, 0]), -np.pi / 2)))
    tracks = seen(tracker(tmp_path, text), a=spun, b=Pose((1, 0, 0)), c=z_up).tracks(3)
    assert tracks["a"].orientations[0] == pytest.approx(about(np.array([0, 0, 1]), 0.5))
    assert tracks["b"].orientations is None
    assert tracks["c"].orientations is None  # upright and unturned


def test_a_static_frame_puts_a_body_below_its_marker(tmp_path):
    text = "objects: {mug: {shape: cup}}\nstatic: [{parent: tag, child: mug, xyz: [0, 0, -0.05]}]"
    episode = seen(tracker(tmp_path, text), tag=Pose((1, 0, 0.1))).episode("a", 3)
    assert episode.tracks["mug"].positions[0] == pytest.approx([1, 0, 0.05])
    assert episode.bodies == {"mug": Body(Shape.CUP)}


@pytest.mark.parametrize(
    ("settings", "complaint"),
    [
        ("{shape: ball}", "unknown shape 'ball'"),
        ("{size: 0.04}", "give three lengths"),
        ("{size: [1, 2]}", "give three lengths"),
        ("{size: [1, 2, -3]}", "three lengths of 0 or more"),
        ("{role: trajector}", "use agent or bystander"),
        ("{labels: [[1]]}", "give a list of ids"),
        ("{colour: red}", "unknown setting 'colour'"),
        ("{marker: [0, 0, 1]}", "under static"),
        ("{up: w}", "up is 'w'"),
        ("cup", "write its settings as"),
    ],
)
def test_a_faulty_setting_names_its_object(tmp_path, settings, complaint):
    with pytest.raises(RecordingError, match=f"tracker.yaml, object mug: .*{complaint}"):
        tracker(tmp_path, f"objects: {{mug: {settings}}}")


def test_declarations_go_through_flat_arrays():
    known = {"a": Declaration(CUP), "b": Declaration(Body(), "agent")}
    arrays = DeclarationArrays.of((known["a"], UNDECLARED, known["b"]))
    assert declared_in(("a", "none", "b"), arrays) == known
    assert DeclarationArrays.of((UNDECLARED,) * 3) == DeclarationArrays()


def test_a_faulty_declaration_in_a_message_is_reported_and_left_out(caplog):
    arrays = DeclarationArrays(shapes=("ball", "cup"))
    assert declared_in(("a", "b"), arrays) == {"b": Declaration(Body(Shape.CUP))}
    assert declared_in(("a",), arrays) == {}
    assert "of a are ignored: unknown shape 'ball'" in caplog.text
    assert "do not match its ids" in caplog.text
