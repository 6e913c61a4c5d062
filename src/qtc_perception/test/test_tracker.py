import math
from pathlib import Path
from types import SimpleNamespace as Fields

import numpy as np
import pytest
from transforms3d.euler import euler2quat

from grounding_base.errors import RecordingError
from qtc_perception.frames import Pose, Reading, Snapshot
from qtc_perception.streams.watching import Watch
from qtc_perception.tracking.readings import Readings, readings
from qtc_perception.tracking.tracker import Tracker
from qtc_perception.tracking.tracker_config import TrackerConfig

UPRIGHT = (1.0, 0.0, 0.0, 0.0)


def at(frame, time, position, parent="world", turn=UPRIGHT):
    return Reading(frame, parent, time, Pose(position, tuple(turn)))


def configured(folder, text):
    (folder / "tracker.yaml").write_text(text)
    return TrackerConfig.load(folder / "tracker.yaml")


def tracked(tracker, messages, name="tag"):
    snapshots = [s for message in messages for s in tracker.feed(Readings.of(message))]
    return np.array([s.poses[name].position for s in snapshots if name in s.poses])


def test_a_tag_in_an_optical_frame_comes_out_in_the_world(tmp_path):
    static = "static: [{parent: table, child: camera, xyz: [0.5, 0, 1], rpy: [3.14159265, 0, 0]}]"
    tracker = Tracker(configured(tmp_path, static))
    tracker.fix(Readings.of([at("optical", 0, (0, 0, 0), "camera", euler2quat(0, 0, math.pi / 2))]))
    [position] = tracked(tracker, [[at("tag", 1, (0.1, 0, 0.9), "optical")]])
    assert (tracker.world, position) == ("table", pytest.approx([0.5, -0.1, 0.1], abs=1e-6))


def test_a_moving_camera_is_interpolated_to_the_tags_stamp():
    camera = [[at("camera", 1, (0, 0, 0))], [at("camera", 2, (1, 0, 0), turn=(0, 0, 0, 1))]]
    tracker = Tracker(TrackerConfig(objects=("tag*",)))
    [position] = tracked(tracker, [*camera, [at("tag", 1.5, (1, 0, 0), "camera")]])
    assert position == pytest.approx([0.5, 1, 0])
    assert tracker.objects == ["tag"]


def test_the_world_need_not_be_the_root():
    tracker = Tracker(TrackerConfig(world="base"))
    tracker.fix(Readings.of([at("base", 0, (1, 0, 0), turn=euler2quat(0, 0, math.pi / 2))]))
    assert tracked(tracker, [[at("tag", 1, (1, 2, 0))]])[0] == pytest.approx([2, 0, 0])
    assert tracker.feed(Readings.of([at("stray", 1, (0, 0, 0), "elsewhere")])) == []
    assert tracker.unplaced == ["stray"]


@pytest.mark.parametrize("up", ["x", "-x", "y", "-y", "z", "-z"])
def test_the_up_axis_becomes_z(up):
    upward = np.eye(3)["xyz".index(up[-1])] * (-1 if up[0] == "-" else 1)
    [position] = tracked(Tracker(TrackerConfig(up=up)), [[at("tag", 1, tuple(upward))]])
    assert position == pytest.approx([0, 0, 1])


def pose_message(position, xyzw, sec=5):
    point, turn = (Fields(**dict(zip("xyzw", v, strict=False))) for v in (position, xyzw))
    header = Fields(stamp=Fields(sec=sec, nanosec=0), frame_id="/mocap")
    return Fields(header=header, pose=Fields(position=point, orientation=turn))


def test_messages_in_millimetres_with_ros_quaternions():
    names, [row] = readings("/mug/pose", pose_message((100, 0, 0), (0, 0, 2, 0), sec=0), 7.0, 0.001)
    assert (names, row["time"], list(row["pose"])) == (["mug", "mocap"], 7, [0.1, 0, 0, 0, 0, 0, 1])


@pytest.mark.parametrize("hidden", [((0, 0, 0), (0, 0, 0, 0)), ((math.nan, 0, 0), (0, 0, 0, 1))])
def test_a_hidden_body_is_not_at_the_origin(hidden):
    assert not len(readings("/mug/pose", pose_message(*hidden), 0.0, 1.0).rows)


@pytest.mark.parametrize("speed", [0.0, 0.3, 1.5])
def test_one_frame_jumps_go_and_real_motion_stays(speed):
    times = np.delete(np.arange(60), np.s_[::8]) / 30  # one frame in eight is dropped
    path = np.outer(np.maximum(times - 0.5, 0) * speed, [1, 0, 0])
    path += np.random.default_rng(0).normal(0, 0.001, path.shape)
    seen = path.copy()
    seen[[5, 31], 1] += 0.03
    messages = [[at("tag", time, tuple(place))] for time, place in zip(times, seen, strict=True)]
    assert np.array_equal(tracked(Tracker(TrackerConfig()), messages), np.delete(path, [5, 31], 0))


def test_stale_objects_repeats_and_time_jumping_back():
    tracker = Tracker(TrackerConfig())
    [first] = tracker.feed(Readings.of([at("a", 10, (0, 0, 0)), at("b", 10, (1, 0, 0))]))
    [later] = tracker.feed(Readings.of([at("a", 12, (0, 0, 0)), at("b", 10, (1, 0, 0))]))
    assert (list(later.poses), later.stale, later.timeline) == (["a"], ["b"], first.timeline)
    assert tracker.feed(Readings.of([at("a", 11.9, (0, 0, 0))])) == []
    [looped] = tracker.feed(Readings.of([at("a", 1, (5, 0, 0))]))
    assert (looped.time, looped.stale, looped.timeline) == (1, [], first.timeline + 1)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_the_file_may_be_saved_on_windows_or_pasted_from_a_page(tmp_path, encoding):
    (tmp_path / "a.yaml").write_bytes("objects:\xa0[würfel]\r\nup: y\r\n".encode(encoding))
    assert TrackerConfig.load(tmp_path / "a.yaml") == TrackerConfig(("würfel",), up="y")


def test_the_shipped_file_holds_the_defaults():
    assert TrackerConfig.load(Path(__file__).parents[3] / "launch/tracker.yaml") == TrackerConfig()


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("object: [a]", "unknown setting 'object'"),
        ("up: sky", "up is 'sky'"),
        ("scale: -1", "scale is -1"),
        ("static: [{child: a}]", "static is"),
        ("objects: [a", "not YAML"),
    ],
)
def test_a_bad_setting_is_named(tmp_path, text, cause):
    with pytest.raises(RecordingError, match=cause):
        configured(tmp_path, text)


def test_a_stream_is_cut_at_rests_but_not_at_pauses_or_fiddling():
    moments = {0: 0, 2: 0, 3: 0.2, 3.6: 0.2, 4.5: 0.4, 7: 0.4, 7.3: 0.415, 10: 0.415, 11: 0, 13: 0}
    watch, actions = Watch(0.01, 1.0), []
    for time in np.arange(0, 13, 1 / 30):
        x = np.interp(time, list(moments), list(moments.values()))
        actions.append(watch.push(Snapshot(time, {"a": Pose((x, 0, 0), UPRIGHT)})))
    spans = [(action.start, action.end) for action in actions if action]
    assert np.ravel(spans) == pytest.approx([2, 4.5, 10, 11], abs=0.45)


def test_poses_above_the_highest_rate_are_thinned_and_reported():
    tracker = Tracker(TrackerConfig())
    flood = [Reading("mug", "world", 1 + i / 20_000, Pose((0, 0, 0), UPRIGHT)) for i in range(2000)]
    assert sum(len(tracker.feed(Readings.of([reading]))) for reading in flood) == 200
    assert (tracker.thinned(), tracker.thinned()) == (["mug"], [])


@pytest.mark.parametrize("seed", range(5))
def test_a_whole_recording_is_tracked_as_its_messages_are_one_by_one(seed):
    random, messages = np.random.default_rng(seed), []
    edges = ("a", "camera"), ("camera", "table"), ("b", "table")
    for number, time in enumerate(1 + random.choice([0.03, 0.0001, 0.2, -0.01], 200).cumsum()):
        turn = euler2quat(0, 0.3, time)
        noise = random.choice([0.001, 0.05], p=[0.9, 0.1])
        seen = [at(f, time, random.normal(time / 9, noise, 3), up, turn) for f, up in edges]
        messages.append(Readings.of(one for one in seen if random.random() < 0.8))
        messages[-1].rows["message"] = number
    config = TrackerConfig(("a", "b", "bowl"), "table", static=(at("bowl", 0, (1, 2, 3), "table"),))
    names, rows = Tracker(config).track(Readings.joined(messages))
    for name in config.objects:
        whole = rows["pose"][rows["frame"] == names.index(name), :3]
        live = Tracker(config)
        snapshots = [s for message in messages for s in live.feed(Readings.joined([message]))]
        assert len(whole) > 50
        assert np.array_equal(whole, [s.poses[name].position for s in snapshots if name in s.poses])
