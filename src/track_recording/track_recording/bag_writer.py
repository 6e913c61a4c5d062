"""Writes a demonstration as an MCAP bag of standard messages, whole or not at all."""

import json
from collections import defaultdict
from pathlib import Path
from tempfile import TemporaryDirectory

from rosbags.rosbag2 import StoragePlugin, Writer

from grounding_base.errors import RecordingError
from grounding_base.files import sync
from grounding_base.stamps import stamp_of
from qtc_perception.readings import TRANSFORMS
from qtc_perception.tracks import Episode
from track_recording.bag_storage import jazzy

STRING = "std_msgs/msg/String"
# A JSON object with the episode's name, dimension, performer and roles.
LABELS = "/grounding/take"


def write_bag(episode: Episode, bag: Path, frame: str = "world") -> None:
    """`bag` is a new folder. Objects go on /tf, in `frame`, and the sentence on /sentence."""
    if bag.exists():
        raise RecordingError(f"{bag} exists already; choose a new name")
    try:
        bag.parent.mkdir(parents=True, exist_ok=True)
        with TemporaryDirectory(prefix=".writing-", dir=bag.parent) as scratch:
            draft = Path(scratch) / bag.name
            with Writer(draft, version=8, storage_plugin=StoragePlugin.MCAP) as writer:
                _fill(writer, episode, frame)
            for file in draft.iterdir():
                sync(file)
            draft.rename(bag)
    except OSError as error:
        raise RecordingError(f"cannot write {bag}: {error.strerror}") from error


def _fill(writer: Writer, episode: Episode, frame: str) -> None:
    store = jazzy()
    make = {name.rsplit("/", 1)[1]: kind for name, kind in store.types.items() if _needed(name)}
    # A stamp cannot be negative, and one of 0 means that there is none.
    shift = 0.0 if episode.start > 0 else 1 - episode.start
    moments = defaultdict(list)
    for name, track in episode.tracks.items():
        for time, position in zip(
            track.times.tolist(), track.at(track.times).tolist(), strict=True
        ):
            moments[stamp_of(time + shift)].append((name, position))
    topics = {
        topic: writer.add_connection(topic, kind, typestore=store)
        for topic, kind in ((LABELS, STRING), ("/sentence", STRING), ("/tf", TRANSFORMS[0]))
    }

    def write(topic: str, stamp: tuple[int, int], message: object) -> None:
        data = store.serialize_cdr(message, topics[topic].msgtype)
        writer.write(topics[topic], stamp[0] * 10**9 + stamp[1], data)

    labels = {key: getattr(episode, key) for key in ("performer", "trajector", "landmark")}
    labels |= {"episode": episode.name, "dimension": str(episode.dimension)}
    write(LABELS, min(moments), make["String"](json.dumps(labels)))
    write("/sentence", min(moments), make["String"](episode.sentence or ""))
    upright = make["Quaternion"](0.0, 0.0, 0.0, 1.0)
    for stamp, objects in sorted(moments.items()):
        header = make["Header"](make["Time"](*stamp), frame)
        transforms = [
            make["TransformStamped"](header, name, make["Transform"](make["Vector3"](*at), upright))
            for name, at in objects
        ]
        write("/tf", stamp, make["TFMessage"](transforms))


def _needed(kind: str) -> bool:
    return kind.startswith(("builtin_interfaces/", "geometry_msgs/", "std_msgs/", "tf2_msgs/"))
