import sqlite3
from contextlib import closing, suppress

import numpy as np
import pytest
from rosbags import rosbag1, rosbag2
from rosbags.typesys import Stores, get_types_from_msg, get_typestore

from grounding_base.errors import RecordingError
from qtc_perception.tracking.readings import Readings, readings
from qtc_perception.tracks import Episode, Track
from track_recording.bags.bag_salvage import Channel, Raw
from track_recording.bags.packed_poses import unpacked
from track_recording.recordings import read, write

START = 1_790_000_000
TIMES = np.arange(300) / 30
# The mug goes out from second 1 to 3, and comes back from 6 to 8.
MUG = np.outer(np.interp(TIMES, [1, 3, 6, 8], [0, 0.4, 0.4, 0]), [1, 0, 0])
TIN = np.array([0.5, 0.1, 0])
SHIFT = np.array([0, 0, 1.0])  # of the camera in the world
TF, POSE, TEXT = "tf2_msgs/msg/TFMessage", "geometry_msgs/msg/PoseStamped", "std_msgs/msg/String"
BODIES = "mocap4r2_msgs/msg/RigidBodies"


class Types:
    def __init__(self, ros1):
        self.ros1 = ros1
        self.store = get_typestore(Stores.ROS1_NOETIC if ros1 else Stores.ROS2_JAZZY)
        for name, text in (
            (TF, "geometry_msgs/TransformStamped[] transforms"),
            ("mocap4r2_msgs/msg/RigidBody", "string rigid_body_name\ngeometry_msgs/Pose pose"),
            (BODIES, "std_msgs/Header header\nRigidBody[] rigidbodies"),
        ):
            self.store.register(get_types_from_msg(text, name))

    def __getattr__(self, name):
        return next(kind for key, kind in self.store.types.items() if key.endswith(f"/{name}"))

    def header(self, time, frame="camera"):
        stamp = self.Time(START + int(time), round(time % 1 * 1e9))
        return self.Header(*[0] * self.ros1, stamp, frame)

    def pose(self, position):
        return self.Pose(self.Point(*position), self.Quaternion(0, 0, 0, 1))

    def tf(self, header, **positions):
        turn = self.Quaternion(0, 0, 0, 1)
        return self.TFMessage(
            [
                self.TransformStamped(header, name, self.Transform(self.Vector3(*at), turn))
                for name, at in positions.items()
            ]
        )


def foreign_bag(folder, storage, source="tf", sentences=()):
    """As someone else's recorder would write it, with a camera image that cannot be decoded."""
    make = Types(storage == "ros1")
    rows = [(0.5, "/tf_static", TF, make.tf(make.header(0, "world"), camera=SHIFT))]
    rows += [(time, "/sentence", TEXT, make.String(text)) for time, text in sentences]
    for time, mug in zip(TIMES, MUG, strict=True):
        header, places = make.header(time), {"mug": mug, "tin": TIN}
        bodies = [make.RigidBody(name, make.pose(at)) for name, at in places.items()]
        rows += {
            "tf": [(time, "/tf", TF, make.tf(header, **places))],
            "bodies": [(time, "/rigid_bodies", BODIES, make.RigidBodies(header, bodies))],
            "poses": [
                (time, f"/{b.rigid_body_name}/pose", POSE, make.PoseStamped(header, b.pose))
                for b in bodies
            ],
        }[source]
        rows.append((time, "/image", "sensor_msgs/msg/Image", None))
    if make.ros1:
        writer, encode = rosbag1.Writer(folder / "lab.bag"), make.store.serialize_ros1
    else:
        plugin = rosbag2.StoragePlugin[storage.upper()]
        writer, encode = (
            rosbag2.Writer(folder / "lab", version=8, storage_plugin=plugin),
            make.store.serialize_cdr,
        )
    with writer:
        topics = {
            t: writer.add_connection(t, kind, typestore=make.store)
            for t, kind in {row[1:3] for row in rows}
        }
        for time, topic, kind, message in sorted(rows, key=lambda row: row[0]):
            data = b"\xff" * 20_000 if message is None else encode(message, kind)
            writer.write(topics[topic], START * 10**9 + round(time * 1e9), data)
    return writer.path


def assert_tracks(episode, at_least=300):
    count = len(episode.tracks["mug"].times)
    assert count >= at_least
    assert episode.tracks["mug"].positions == pytest.approx(MUG[:count] + SHIFT)
    assert episode.tracks["mug"].times - START == pytest.approx(TIMES[:count], abs=1e-5)
    assert episode.tracks["tin"].positions[0] == pytest.approx(TIN + SHIFT)


@pytest.mark.parametrize("source", ["tf", "poses", "bodies"])
@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_a_bag_with_no_sentence_is_one_episode_in_its_root_frame(tmp_path, storage, source):
    [episode] = read(foreign_bag(tmp_path, storage, source))
    assert (episode.name, episode.sentence) == ("lab", None)
    assert_tracks(episode)


@pytest.mark.parametrize("kept", [1.0, 0.7])
@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_a_killed_recorders_bag_is_read_as_far_as_it_goes(tmp_path, storage, kept):
    file = foreign_bag(tmp_path, storage)
    if file.is_dir():
        (file / "metadata.yaml").unlink()
        [file] = file.iterdir()
    file.write_bytes(file.read_bytes()[: int(kept * file.stat().st_size)])
    [episode] = read(tmp_path)
    assert_tracks(episode, at_least=300 if kept == 1 else 100)


def test_a_bag_with_no_type_definitions(tmp_path):
    bag = foreign_bag(tmp_path, "sqlite3")
    with closing(sqlite3.connect(bag / "lab.db3")) as database, database:
        database.execute("DELETE FROM message_definitions")
    assert_tracks(read(bag)[0])


def assert_out_and_back(episodes):
    assert [(e.name, e.sentence) for e in episodes] == [("lab-1", "out"), ("lab-2", "back")]
    ends = [e.tracks["mug"].positions[[0, -1], 0] for e in episodes]
    assert np.ravel(ends) == pytest.approx([0, 0.4, 0.4, 0])


@pytest.mark.parametrize("times", [(0.2, 5.0), (2.0, 7.0), (4.9, 9.5)])
def test_sentences_on_a_topic_find_their_motions(tmp_path, times):
    sentences = zip(times, ("out", "back"), strict=True)
    assert_out_and_back(read(foreign_bag(tmp_path, "mcap", sentences=sentences)))


@pytest.mark.parametrize("origin", [0, START])
def test_sentences_from_a_side_table(tmp_path, origin):
    bag, table = foreign_bag(tmp_path, "mcap"), tmp_path / "lab.sentences.csv"
    table.write_text(
        f"Start;End;Sentence\n{origin},5;{origin + 4};out\n{origin + 5};{origin + 9};back\n"
    )
    assert_out_and_back(read(tmp_path))
    table.write_text("start,end,sentence\n50,60,late\n")
    with pytest.raises(RecordingError, match="no pose while 'late'"):
        read(bag, sentences=table)


def test_the_tracker_file_applies_to_bags(tmp_path):
    bag, config = foreign_bag(tmp_path, "mcap"), tmp_path / "tracker.yaml"
    config.write_text("{objects: [mug], world: camera, scale: 0.5, planar: true}")
    [episode] = read(bag, tracker=config)
    assert list(episode.tracks) == ["mug"]
    assert episode.tracks["mug"].positions == pytest.approx(MUG[:, :2] / 2)
    config.write_text("world: moon")
    with pytest.raises(RecordingError, match="no transform from mug, tin to moon"):
        read(bag, tracker=config)


@pytest.mark.parametrize("dimension", [2, 3])
def test_our_own_bags_read_back_unchanged(tmp_path, dimension):
    jumpy = Track(START + TIMES, np.random.default_rng(0).normal(size=(300, dimension)))
    still = Track([START + 1.0], [TIN[:dimension]])
    episode = Episode("take/1", {"a": jumpy, "b": still}, "größer", "p1", "a", "b")
    write([episode], tmp_path / "bags")
    [back] = read(tmp_path / "bags")
    for field in ("name", "sentence", "performer", "trajector", "landmark"):
        assert getattr(back, field) == getattr(episode, field)
    for name, track in episode.tracks.items():
        assert np.array_equal(back.tracks[name].times, track.times)
        assert np.array_equal(back.tracks[name].positions, track.positions)
    with pytest.raises(RecordingError, match="exists already"):
        write([episode], tmp_path / "bags")


@pytest.mark.parametrize("name", ["a.mcap", "a.db3", "a.bag"])
@pytest.mark.parametrize("content", [b"", b"some text"])
def test_a_file_that_is_no_bag(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(RecordingError, match="not a bag"):
        read(tmp_path / name)


def test_a_bag_with_too_many_poses_is_refused(tmp_path, monkeypatch):
    monkeypatch.setattr("track_recording.bags.bag_contents.MOST_POSES", 100)
    with pytest.raises(RecordingError, match="over 100 poses"):
        read(foreign_bag(tmp_path, "mcap"))


@pytest.mark.parametrize("storage", ["mcap", "sqlite3", "ros1"])
def test_a_mangled_bag_is_read_or_refused_but_never_crashes(tmp_path, storage):
    bag, random = foreign_bag(tmp_path, storage), np.random.default_rng(0)
    file = bag if bag.is_file() else next(f for f in bag.iterdir() if f.suffix != ".yaml")
    whole, outcomes = np.frombuffer(file.read_bytes(), np.uint8), set()
    for trial in range(12):
        mangled = whole[: random.integers(len(whole)) + 1 if trial % 2 else None].copy()
        mangled[random.integers(len(mangled), size=2**trial // 8 + 1)] = random.integers(256)
        file.write_bytes(mangled.tobytes())
        try:
            outcomes.add(len(read(bag)))
        except RecordingError:
            outcomes.add("refused")
    assert outcomes <= {1, "refused"}


@pytest.mark.parametrize("kind", [TF, POSE])
@pytest.mark.parametrize("ros1", [False, True])
def test_poses_from_bytes_are_those_that_rosbags_decodes(ros1, kind):
    make, random, raws, wanted = Types(ros1), np.random.default_rng(0), [], []
    encode = make.store.serialize_ros1 if ros1 else make.store.serialize_cdr
    for number, count in enumerate([0, 300, *random.integers(4, size=40)]):
        header = make.header(number / 7, "/käfig"[: number % 7])
        if number % 5 == 0:
            header.stamp = make.Time(0, 0)
        places = {"ö" * (i % 3) + str(i) * (i % 5 + 1): random.normal(size=3) for i in range(count)}
        message = make.PoseStamped(header, make.pose(random.normal(size=3)))
        message.pose.orientation = make.Quaternion(*random.normal(size=4))
        message = make.tf(header, **places) if kind == TF else message
        raws.append(Raw(Channel("/a/pose", kind, "", ros1), number, bytes(encode(message, kind))))
        wanted.append(readings("/a/pose", message, number, 0.5))
        wanted[-1].rows["message"] = number

    def spelled(names, rows):
        return [(m, names[f], names[p], t, list(pose)) for m, f, p, t, pose in rows.tolist()]

    assert spelled(*unpacked(raws, range(len(raws)), 0.5)) == spelled(*Readings.joined(wanted))
    for _ in range(300):  # compiled code checks no index by itself
        data = np.frombuffer(raws[1].data, np.uint8)[: random.integers(1, 400)].copy()
        data[random.integers(len(data))] = random.integers(256)
        with suppress(ValueError):
            assert len(unpacked([raws[1]._replace(data=data.tobytes())], [0], 1.0).rows) < 7


def test_poses_that_are_thinned_are_reported(tmp_path, caplog):
    times = START + np.arange(400) / 8000
    write([Episode("fast", {"mug": Track(times, np.zeros((400, 3)))})], tmp_path / "bags")
    assert len(read(tmp_path / "bags")[0].tracks["mug"].times) == 100
    assert "mug are thinned to 2000 a second" in caplog.text
