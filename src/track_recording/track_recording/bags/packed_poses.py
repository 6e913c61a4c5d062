"""Poses straight from the bytes of many tf or PoseStamped messages, and into them.

As objects, an hour of them takes a minute to decode. Both types are a stamp, one or two names and
seven doubles, so it is enough to find where those lie.
"""

from collections.abc import Sequence

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
from numpy.typing import NDArray

from qtc_perception.compiled import compiled
from qtc_perception.tracking.readings import ROW, STAMPED_POSE, TRANSFORMS, Readings, edge
from qtc_perception.tracks import Floats, Ints
from track_recording.bags.bag_salvage import Raw

Bytes = NDArray[np.uint8]
LITTLE_ENDIAN_CDR = b"\x00\x01"
POSE_BYTES = 56
# For each pose: its message, a hash of its names, and where its parts begin or end.
MESSAGE, HASH, STAMP, PARENT, PARENT_END, FRAME, FRAME_END, POSE = range(COLUMNS := 8)


def is_packed(raw: Raw) -> bool:
    standard = raw.channel.kind in (*TRANSFORMS, STAMPED_POSE)
    return standard and (raw.channel.ros1 or raw.data[:2] == LITTLE_ENDIAN_CDR)


def unpacked(messages: Sequence[Raw], numbers: Sequence[int], scale: float) -> Readings:
    """As `readings` would give them. The messages are of one channel, and have these numbers."""
    topic, kind, _, ros1 = messages[0].channel
    data = b"".join(raw.data for raw in messages)
    octets, ends = np.frombuffer(data, np.uint8), np.cumsum([len(raw.data) for raw in messages])
    found = _locate(octets, ends, kind in TRANSFORMS, ros1)
    rows, names = np.empty(len(found), ROW), list[str]()
    if len(found):
        _, examples, edges = np.unique(found[:, HASH], return_index=True, return_inverse=True)
        for spans in found[examples][:, [FRAME, FRAME_END, PARENT, PARENT_END]].reshape(-1, 2, 2):
            frame, parent = (data[start:end].decode().rstrip("\0") for start, end in spans)
            names += edge(topic, frame if kind in TRANSFORMS else None, parent)
        rows["frame"], rows["parent"] = 2 * edges, 2 * edges + 1
        rows["message"] = np.take(numbers, found[:, MESSAGE])
        stamps = sliding_window_view(octets, 8)[found[:, STAMP]].view("<i4")
        times, received = stamps[:, 0] + stamps[:, 1] / 1e9, [raw.received for raw in messages]
        rows["time"] = np.where(times, times, np.take(received, found[:, MESSAGE]))
        poses = sliding_window_view(octets, POSE_BYTES)[found[:, POSE]].view("<f8")
        rows["pose"] = poses[:, [0, 1, 2, 6, 3, 4, 5]]  # ROS puts w last
    return Readings(names, rows).seen(scale)


def filled(template: bytes, stamps: Ints, poses: Floats) -> Bytes:
    """(n, bytes): a ROS 2 tf message of k transforms, with each of (n, 2) stamps and (n, k, 7)
    poses in turn, whose numbers are in the message's order."""
    octets = np.frombuffer(template, np.uint8)
    messages = np.tile(octets, (len(stamps), 1))
    for k, found in enumerate(_locate(octets, np.array([len(octets)]), True, False)):
        messages[:, found[STAMP] :][:, :8] = stamps.astype("<i4", "C").view(np.uint8)
        messages[:, found[POSE] :][:, :POSE_BYTES] = poses[:, k].astype("<f8", "C").view(np.uint8)
    return messages


@compiled
def _locate(data: Bytes, ends: Ints, transforms: bool, ros1: bool) -> Ints:
    """(poses, COLUMNS). ROS 2 aligns each number to its size, after a header of four bytes.
    ROS 1 aligns nothing, and has a sequence number before each stamp."""
    found, count = np.zeros((len(data) // POSE_BYTES + 1, COLUMNS), np.int64), 0
    for message, end in enumerate(ends):
        at = origin = (ends[message - 1] if message else 0) + 4 * (not ros1)
        poses, at = (_count(data, at, end), at + 4) if transforms else (1, at)
        for _ in range(poses):
            row, at = found[count], at + 4 * ros1
            row[MESSAGE], row[STAMP], at = message, at, at + 8
            for column in range(PARENT, POSE if transforms else FRAME, 2):
                at += (origin - at) % 4 * (not ros1)
                row[column], row[column + 1] = at + 4, at + 4 + _count(data, at, end)
                for octet in data[at : row[column + 1]]:
                    row[HASH] = (row[HASH] ^ octet) * 0x100000001B3 + 1
                at = row[column + 1]
            row[POSE] = at + (origin - at) % 8 * (not ros1)
            at, count = row[POSE] + POSE_BYTES, count + 1
            if at > end:
                raise ValueError("a pose is cut short")
    return found[:count]


@compiled
def _count(data: Bytes, at: int, end: int) -> int:
    if at + 4 > end:
        raise ValueError("a pose is cut short")
    count = 0
    for place in range(4):
        count |= int(data[at + place]) << 8 * place
    return count
