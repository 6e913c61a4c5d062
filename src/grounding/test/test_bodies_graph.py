from dataclasses import replace
from itertools import count

import pytest

pytest.importorskip("grounding_msgs.msg", reason="the workspace is not built and sourced")

from grounding_msgs.msg import TrackedObjects
from rclpy.serialization import deserialize_message, serialize_message
from visualization_msgs.msg import Marker, MarkerArray

from coordinator.conversions import description_message
from grounding import Body, Description, Episode, GroundingError, Shape, Track
from grounding_base.conversions import time_message
from qtc_perception.conversions import (
    SnapshotWriter,
    demonstration,
    episode_from,
    snapshot_from,
    tf_message,
)
from qtc_perception.declarations import Declaration
from qtc_perception.frames import IDENTITY, Pose, Snapshot

CUP = Body(Shape.CUP, (0.08, 0.09, 0.1), ("41", "c3"))
SCENE = Episode(
    "between",
    {name: Track([1.0], [[k, 0, 0]]) for k, name in enumerate("abcde")},
    trajector="a",
    landmark="c",
    second_landmark="b",
    agents=("d",),
    bystanders=("e",),
    bodies={"a": CUP, "b": Body()},
    called=(("z", "the spoon"),),
    flaw="cut short",
)


def sent(message):
    return deserialize_message(serialize_message(message), type(message))


def test_a_demonstration_holds_the_whole_episode():
    received = episode_from(sent(demonstration(SCENE)))
    assert vars(replace(received, tracks=SCENE.tracks)) == vars(SCENE)


def test_a_description_holds_the_second_landmark():
    seen = Description("e", "put a between c and b", "a", "c", 1.0, 2.0, [], second_landmark="b")
    assert sent(description_message(seen, partial=False)).utterance.second_landmark == "b"


def test_a_faulty_demonstration_names_its_track():
    message = demonstration(SCENE)
    message.tracks[1].size = [1.0]
    with pytest.raises(GroundingError, match="the track of b: a size is three lengths"):
        episode_from(message)


def test_a_reused_message_follows_the_objects_in_view():
    write, declared = SnapshotWriter(3), {"a": Declaration(CUP), "b": Declaration(role="agent")}
    for names in ("abc", "ba", "c", "a"):
        snapshot = Snapshot(1.0, dict.fromkeys(names, IDENTITY), declared=declared)
        received = snapshot_from(sent(write(snapshot, "world")))
        assert received.declared == {n: declared[n] for n in names if n in declared}


def test_the_trackers_file_reaches_the_objects_topic_and_the_markers(graph):
    (graph.folder / "tracker.yaml").write_text(
        "objects: {mug: {shape: cup, size: [0.08, 0.09, 0.1], labels: [41, c3]},"
        " tin: {shape: cylinder}, hand: {role: agent}}"
    )
    graph.start("qtc_perception", "tracker", config="tracker.yaml")
    graph.start("coordinator", "markers")
    tracked, drawn = graph.listen(TrackedObjects, "objects"), graph.listen(MarkerArray, "markers")
    poses = dict.fromkeys(("mug", "tin", "hand"), Pose((0.1, 0.2, 0.3), (0.6, 0.8, 0, 0)))
    ticks = count(1)

    def shown():
        graph.publish("/tf", tf_message(time_message(next(ticks) / 30), "world", poses))
        return tracked and drawn

    graph.until(shown)
    assert snapshot_from(tracked[-1]).declared == {
        "mug": Declaration(CUP),
        "tin": Declaration(Body(Shape.CYLINDER)),
        "hand": Declaration(role="agent"),
    }
    markers = {marker.ns: marker for marker in drawn[-1].markers}
    mug, tin, hand = (markers[f"objects/{name}"] for name in poses)
    assert (mug.type, tin.type, hand.type) == (Marker.TRIANGLE_LIST, Marker.CYLINDER, Marker.CUBE)
    assert (mug.scale.x, mug.scale.y, mug.scale.z, tin.scale.x) == (0.08, 0.09, 0.1, 0.04)
    assert (mug.pose.orientation.w, mug.pose.orientation.x) == pytest.approx((0.6, 0.8))
    assert {point.z for point in mug.points} == {-0.5, 0.5}
