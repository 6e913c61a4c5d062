"""Poses, snapshots and episodes as ROS messages."""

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

    def __call__(self, snapshot: Snapshot, frame: str) -> msg.TrackedObjects:
        message, count = self._message, len(snapshot.poses)
        self._poses += [PoseMessage() for _ in range(count - len(self._poses))]
        for target, pose in zip(self._poses, snapshot.poses.values(), strict=False):
            _fill_pose(target.position, target.orientation, pose)
        message.header.stamp, message.header.frame_id = time_message(snapshot.time), frame
        message.timeline, message.stale = snapshot.timeline % 2**32, snapshot.stale
        message.ids, message.poses = list(snapshot.poses), self._poses[:count]
        return message


def pose_from(pose: PoseMessage) -> Pose:
    point, turn = pose.position, pose.orientation
    return Pose((point.x, point.y, point.z), (turn.w, turn.x, turn.y, turn.z))


def snapshot_from(message: msg.TrackedObjects) -> Snapshot:
    poses = dict(zip(message.ids, map(pose_from, message.poses), strict=False))
    return Snapshot(seconds_of(message.header.stamp), poses, message.timeline, message.stale)


def demonstration(episode: Episode) -> msg.Demonstration:
    said = msg.Utterance(
        sentence=episode.sentence or "",
        trajector=episode.trajector or "",
        landmark=episode.landmark or "",
    )
    tracks = [
        msg.Track(id=name, times=doubles(track.times), coordinates=doubles(track.positions))
        for name, track in episode.tracks.items()
    ]
    return msg.Demonstration(
        name=episode.name,
        performer=episode.performer or "",
        utterance=said,
        tracks=tracks,
        source=episode.source,
    )


def episode_from(message: msg.Demonstration) -> Episode:
    tracks = {}
    for track in message.tracks:
        if not track.times or len(track.coordinates) % len(track.times):
            raise RecordingError(f"the track of {track.id} needs 2 or 3 coordinates for each time")
        positions = np.array(track.coordinates).reshape(len(track.times), -1)
        tracks[track.id] = Track(np.array(track.times), positions)
    said = message.utterance
    labels = (
        text or None for text in (said.sentence, message.performer, said.trajector, said.landmark)
    )
    sentence, performer, trajector, landmark = labels
    return Episode(message.name, tracks, sentence, performer, trajector, landmark, message.source)
