"""Poses, snapshots and episodes as ROS messages."""

from array import array
from collections.abc import Mapping

import numpy as np
from builtin_interfaces.msg import Time
from geometry_msgs.msg import Pose as PoseMessage
from geometry_msgs.msg import TransformStamped
from grounding_msgs import msg
from std_msgs.msg import Header
from tf2_msgs.msg import TFMessage

from grounding_base.conversions import doubles, time_message
from grounding_base.errors import RecordingError
from grounding_base.stamps import seconds_of
from qtc_perception.declaration_arrays import DeclarationArrays, declared_in
from qtc_perception.declarations import UNDECLARED, Declaration, declarations_of, episode_fields
from qtc_perception.frames import Pose, Snapshot
from qtc_perception.tracks import Episode, Track


def _fill_pose(point: PoseMessage, turn: PoseMessage, pose: Pose) -> None:
    """Set a position's and an orientation's fields."""
    point.x, point.y, point.z = map(float, pose.position)
    turn.w, turn.x, turn.y, turn.z = map(float, pose.orientation)


def tf_message(stamp: Time, parent: str, poses: Mapping[str, Pose]) -> TFMessage:
    header, message = Header(stamp=stamp, frame_id=parent), TFMessage()
    for name, pose in poses.items():
        message.transforms.append(one := TransformStamped(header=header, child_frame_id=name))
        _fill_pose(one.transform.translation, one.transform.rotation, pose)
    return message


class SnapshotWriter:
    """Reuses its messages, since building them costs more than all of the tracking."""

    def __init__(self, dimension: int) -> None:
        self._message = msg.TrackedObjects(dimension=dimension)
        self._poses: list[PoseMessage] = []
        self._declared: list[Declaration] = []  # as the message holds them

    def __call__(self, snapshot: Snapshot, frame: str) -> msg.TrackedObjects:
        message, count = self._message, len(snapshot.poses)
        self._poses += [PoseMessage() for _ in range(count - len(self._poses))]
        for target, pose in zip(self._poses, snapshot.poses.values(), strict=False):
            _fill_pose(target.position, target.orientation, pose)
        message.header.stamp, message.header.frame_id = time_message(snapshot.time), frame
        message.timeline, message.stale = snapshot.timeline % 2**32, snapshot.stale
        message.ids, message.poses = list(snapshot.poses), self._poses[:count]
        if (
            declared := [snapshot.declared.get(n, UNDECLARED) for n in snapshot.poses]
        ) != self._declared:
            self._declared, arrays = declared, DeclarationArrays.of(tuple(declared))
            message.shapes, message.labels = arrays.shapes, arrays.labels
            message.sizes, message.roles = array("d", arrays.sizes), arrays.roles
        return message


def pose_from(pose: PoseMessage) -> Pose:
    point, turn = pose.position, pose.orientation
    return Pose((point.x, point.y, point.z), (turn.w, turn.x, turn.y, turn.z))


def snapshot_from(message: msg.TrackedObjects) -> Snapshot:
    poses = dict(zip(message.ids, map(pose_from, message.poses), strict=False))
    arrays = DeclarationArrays(
        tuple(message.shapes), message.sizes.tobytes(), tuple(message.labels), tuple(message.roles)
    )
    time, declared = seconds_of(message.header.stamp), declared_in(tuple(message.ids), arrays)
    return Snapshot(time, poses, message.timeline, message.stale, declared)


def demonstration(episode: Episode) -> msg.Demonstration:
    said = msg.Utterance(
        sentence=episode.sentence or "",
        trajector=episode.trajector or "",
        landmark=episode.landmark or "",
        second_landmark=episode.second_landmark or "",
    )
    declared = declarations_of(episode)
    return msg.Demonstration(
        name=episode.name,
        performer=episode.performer or "",
        utterance=said,
        tracks=[
            _track_message(name, track, declared.get(name, UNDECLARED))
            for name, track in episode.tracks.items()
        ],
        source=episode.source,
        flaw=episode.flaw or "",
        named=[thing for thing, _ in episode.called],
        names=[name for _, name in episode.called],
    )


def _track_message(name: str, track: Track, declared: Declaration) -> msg.Track:
    message = msg.Track(
        id=name,
        times=doubles(track.times),
        coordinates=doubles(track.positions),
        **declared.plain(),
    )
    if track.orientations is not None:
        message.orientations = doubles(np.roll(track.orientations, -1, axis=1))  # ROS puts w last
    return message


def _track_from(message: msg.Track) -> Track:
    count = len(message.times)
    if not count or len(message.coordinates) % count:
        raise RecordingError(f"the track of {message.id} needs 2 or 3 coordinates for each time")
    if len(message.orientations) not in (0, 4 * count):
        raise RecordingError(f"the track of {message.id} needs a quaternion for each time, or none")
    turns = np.roll(np.reshape(message.orientations, (-1, 4)), 1, axis=1)
    positions = np.reshape(message.coordinates, (count, -1))
    return Track(np.array(message.times), positions, turns if len(turns) else None)


def _declaration_from(message: msg.Track) -> Declaration:
    plain = {field: getattr(message, field) for field in ("shape", "labels", "role")}
    try:
        return Declaration.from_plain(plain | {"size": tuple(message.size)})
    except RecordingError as error:
        raise RecordingError(f"the track of {message.id}: {error}") from error


def episode_from(message: msg.Demonstration) -> Episode:
    if len(message.named) != len(message.names):
        raise RecordingError("a demonstration needs one of names for each id in named")
    said = message.utterance
    return Episode(
        message.name,
        {track.id: _track_from(track) for track in message.tracks},
        said.sentence or None,
        message.performer or None,
        source=message.source,
        flaw=message.flaw or None,
        called=tuple(zip(message.named, message.names, strict=True)),
        trajector=said.trajector or None,
        landmark=said.landmark or None,
        second_landmark=said.second_landmark or None,
        **episode_fields({track.id: _declaration_from(track) for track in message.tracks}),
    )
