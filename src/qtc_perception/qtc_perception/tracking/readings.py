"""Trackers' messages as rows of readings, whether they came live or from a bag."""

import math
from collections.abc import Iterable, Iterator, Sequence
from typing import Any, NamedTuple, Self

import numpy as np
from numpy.typing import NDArray

from grounding_base.stamps import seconds_of
from qtc_perception.compiled import compiled
from qtc_perception.frames import Pose, Reading

TRANSFORMS = ("tf2_msgs/msg/TFMessage", "tf/msg/tfMessage")
STAMPED_POSE = "geometry_msgs/msg/PoseStamped"
# A `Reading` with numbers for its frames, and that of the message that held it.
ROW = np.dtype(
    [("message", "i8"), ("frame", "i8"), ("parent", "i8"), ("time", "f8"), ("pose", "f8", 7)]
)
Rows = NDArray[Any]


class Readings(NamedTuple):
    names: list[str]  # of the frames that the rows count
    rows: Rows  # (n,), in the order of their messages

    @classmethod
    def of(cls, readings: Iterable[Reading]) -> Self:
        """Those of one message."""
        names: list[str] = []
        rows = []
        for frame, parent, time, (position, orientation) in readings:
            rows.append((0, len(names), len(names) + 1, time, (*position, *orientation)))
            names += frame, parent
        return cls(names, np.array(rows, ROW))

    @classmethod
    def joined(cls, parts: Sequence[Self]) -> Self:
        numbers: dict[str, int] = {}
        own = np.array([numbers.setdefault(n, len(numbers)) for p in parts for n in p.names], int)
        rows = np.concatenate([part.rows for part in parts], dtype=ROW)
        starts = np.cumsum([0, *(len(part.names) for part in parts[:-1])])
        shifts = np.repeat(starts, [len(part.rows) for part in parts])
        for field in ("frame", "parent"):
            rows[field] = own[rows[field] + shifts]
        return cls(list(numbers), rows.take(np.argsort(rows["message"], kind="stable")))

    def seen(self, scale: float) -> Self:
        """Without hidden bodies, and in metres. One unit of the tracker is `scale` metres."""
        return self._replace(rows=self.rows[: _keep_seen(self.rows, scale)])


@compiled
def _keep_seen(rows: Rows, scale: float) -> int:
    count = 0
    for row in rows:
        x, y, z, w, i, j, k = pose = row["pose"]
        norm = math.sqrt(w * w + i * i + j * j + k * k)
        # Motion capture puts a hidden body at the origin, with a zero quaternion.
        if math.isfinite(x + y + z + norm) and (norm or x or y or z):
            for axis in range(7):
                pose[axis] = pose[axis] * scale if axis < 3 else pose[axis] / (norm or 1.0)
            pose[3] += not norm
            rows[count] = row
            count += 1
    return count


def names_objects(kind: str) -> bool:
    """Whether this type of message holds poses, other than as transforms."""
    return kind == STAMPED_POSE or kind.endswith("/RigidBodies")


def edge(topic: str, frame: str | None, parent: str) -> tuple[str, str]:
    """The ids of a frame and its parent. A pose that names no frame goes by its topic."""
    frame = topic.removesuffix("/pose") or topic if frame is None else frame
    return frame.lstrip("/"), parent.lstrip("/") or "world"


def readings(topic: str, message: Any, received: float, scale: float) -> Readings:
    """What was really seen, in metres. A message with no stamp counts from when it was received."""
    return Readings.of(
        Reading(
            *edge(topic, frame, header.frame_id),
            seconds_of(header.stamp) or received,
            Pose((point.x, point.y, point.z), (turn.w, turn.x, turn.y, turn.z)),
        )
        for frame, header, point, turn in _parts(message)
    ).seen(scale)


def _parts(message: Any) -> Iterator[tuple[str | None, Any, Any, Any]]:
    if hasattr(message, "transforms"):
        for one in message.transforms:
            yield one.child_frame_id, one.header, one.transform.translation, one.transform.rotation
    elif hasattr(message, "rigidbodies"):
        for body in message.rigidbodies:
            yield body.rigid_body_name, message.header, body.pose.position, body.pose.orientation
    else:
        yield None, message.header, message.pose.position, message.pose.orientation
