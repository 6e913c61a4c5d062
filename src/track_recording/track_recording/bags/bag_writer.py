"""Writes a demonstration as an MCAP bag of standard messages, whole or not at all."""

import json
from collections import defaultdict
from functools import cache
from itertools import pairwise
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
from rosbags.rosbag2 import StoragePlugin, Writer

from grounding_base.errors import RecordingError
from grounding_base.files import sync
from grounding_base.stamps import stamp_of
from qtc_perception.declarations import declarations_of
from qtc_perception.rotations import UNTURNED
from qtc_perception.tracking.readings import TRANSFORMS
from qtc_perception.tracks import Episode, Floats, Roles, Track
from track_recording.bags.bag_storage import jazzy
from track_recording.bags.packed_poses import Bytes, filled

STRING = "std_msgs/msg/String"
# A JSON object with the episode's name, dimension, performer, roles, bodies and names, and
# which objects have an orientation. The others' is the identity on /tf.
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


def warm_up_writing() -> None:
    """Compiles ahead, so that a recorder does not stall on its first take."""
    _transforms(Episode("", {"": Track(np.ones(1), np.ones((1, 3)))}), "")


def _fill(writer: Writer, episode: Episode, frame: str) -> None:
    transforms = _transforms(episode, frame)
    labels = {key: getattr(episode, key) for key in ("performer", *Roles._fields, "called")}
    labels |= {"episode": episode.name, "dimension": str(episode.dimension)}
    labels["objects"] = {name: one.plain() for name, one in declarations_of(episode).items()}
    labels["oriented"] = [
        n for n, track in episode.tracks.items() if track.orientations is not None
    ]
    for topic, text in ((LABELS, json.dumps(labels)), ("/sentence", episode.sentence or "")):
        data = jazzy().serialize_cdr(_kinds()["String"](text), STRING, little_endian=True)
        writer.write(writer.add_connection(topic, STRING, **_about(STRING)), transforms[0][0], data)
    tf = writer.add_connection("/tf", TRANSFORMS[0], **_about(TRANSFORMS[0]))
    for nanoseconds, message in transforms:
        writer.write(tf, nanoseconds, message.data)


def _transforms(episode: Episode, frame: str) -> list[tuple[int, Bytes]]:
    """One message for each time, in order, with its stamp in nanoseconds."""
    names, tracks = list(episode.tracks), episode.tracks.values()
    # A stamp cannot be negative, and one of 0 means that there is none.
    shift = 0.0 if episode.start > 0 else 1 - episode.start
    times = np.concatenate([track.times for track in tracks]) + shift
    if times.max() >= 2**31:
        raise RecordingError(f"{episode.place}: a bag holds no time past 2038; write CSV")
    order = np.argsort(times, kind="stable")
    owners = np.repeat(np.arange(len(names)), [len(track.times) for track in tracks])[
        order
    ].tolist()
    poses = np.concatenate([_poses(track) for track in tracks])[order]
    moments, starts = np.unique(times[order], return_index=True)
    stamps, layouts = np.array([stamp_of(time) for time in moments.tolist()]), defaultdict(list)
    for number, (start, end) in enumerate(pairwise([*starts.tolist(), len(times)])):
        layouts[tuple(owners[start:end])].append(number)
    messages: dict[int, Bytes] = {}
    for present, numbers in layouts.items():
        template = _template([names[owner] for owner in present], frame)
        own = poses[starts[numbers][:, None] + np.arange(len(present))]
        messages.update(zip(numbers, filled(template, stamps[numbers], own), strict=True))
    return [(time, messages[i]) for i, time in enumerate((stamps @ [10**9, 1]).tolist())]


def _poses(track: Track) -> Floats:
    """(n, 7): x y z, then the quaternion x y z w."""
    turns = np.broadcast_to(
        UNTURNED if track.orientations is None else track.orientations, (len(track.times), 4)
    )
    return np.hstack([track.at(track.times), np.roll(turns, -1, axis=1)])


def _template(names: list[str], frame: str) -> bytes:
    make = _kinds()
    header = make["Header"](make["Time"](0, 0), frame)
    unmoved = make["Transform"](make["Vector3"](0, 0, 0), make["Quaternion"](0, 0, 0, 1))
    message = make["TFMessage"]([make["TransformStamped"](header, name, unmoved) for name in names])
    return bytes(jazzy().serialize_cdr(message, TRANSFORMS[0], little_endian=True))


@cache
def _kinds() -> dict[str, Any]:
    packages = "builtin_interfaces/", "geometry_msgs/", "std_msgs/", "tf2_msgs/"
    return {
        Path(name).name: kind for name, kind in jazzy().types.items() if name.startswith(packages)
    }


@cache
def _about(kind: str) -> dict[str, Any]:
    definition, _ = jazzy().generate_msgdef(kind, ros_version=2)
    return {"msgdef": definition, "rihs01": jazzy().hash_rihs01(kind)}
